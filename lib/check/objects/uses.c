#include "lib/check/objects/uses.h"

#include "lib/check/objects/elements.h"

#define ALIAS_DISTANCE (4u << 20) /* at least, as one entry of a page directory maps */
#define NOTED_OF_HEAP  4096u      /* bytes of one run: more than any view shows */

struct finding finding_about(const struct pass *pass, enum finding_kind kind,
                             const struct value *pointer, const struct object *object,
                             struct reach reach)
{
    struct finding finding = finding_for(pass, kind, pass->top);
    finding.address = reach.address;
    finding.size = (uint32_t)MIN(reach.size, UINT32_MAX);
    finding.is_write = reach.is_write;
    finding.detail = reach.detail;
    finding.loaded = pointer->loaded;
    if (!object)
        return finding;
    finding.object = *object;
    if (object->kind == OBJECT_BLOCK || object->kind == OBJECT_ELEMENTS)
        finding.object.ended = object_at(pass, object->row)->ended;
    if (object->call != NO_CALL &&
        recording_call(pass->recording, object->call)->end > finding.step)
        finding.call = object->call;
    return finding;
}

/* Whether the code goes straight from a finding's instruction to the step's, and stores nothing. */
static bool only_computes_since(const struct pass *pass, const struct finding *finding)
{
    const struct map_instruction *at = code_at(&pass->recording->code, finding->pc);
    while (at && at < pass->step.instruction && !is_jump(at) && at->operation != OPERATION_CALL &&
           at->operation != OPERATION_RETURN && !(at->accesses->flags & ACCESS_WRITE))
        at++;
    return at == pass->step.instruction;
}

static bool goes_on_from(const struct finding *old, const struct finding *finding)
{
    return finding->address + finding->size >= MIN(old->address, old->latest_address) &&
           finding->address <= MAX(old->address, old->latest_address) + old->size;
}

/* One mistake is one finding. Another use of what has ended adds none. Nor does an access at or
 * beside the same bytes, unless it is the first that does damage. */
static void report_once(struct pass *pass, const struct finding *finding)
{
    struct findings *findings = &pass->recording->findings;
    struct finding *end = findings->list + findings->count;
    for (struct finding *old = findings->list; old < end; old++) {
        bool is_alike = old->kind == finding->kind ||
                        (old->kind == FINDING_DEAD_FRAME_ACCESS && old->call == finding->call);
        if (old->pc == finding->pc || !is_alike || !is_same_object(&old->object, &finding->object))
            continue;
        if (finding->kind == FINDING_DANGLING_POINTER)
            return;
        if (old->kind != finding->kind || !goes_on_from(old, finding))
            continue;
        if (old->is_write || !finding->is_write)
            return;

        /* `a[i] += x` is better told as the write that it is. */
        if (old + 1 == end && old->count == 1 && old->address == finding->address &&
            only_computes_since(pass, old))
            findings->count--;
    }
    findings_add(findings, finding);
}

/* A compiler folds the 4 of `a + 4` and the 1 of `a[i - 1]` into the address, which then lies in a
 * neighbour of `a`. So an inferred object may be the wrong one, unless the code began at its start
 * and has been seen to stay in it. */
static bool may_mean_another(const struct pass *pass, const struct value *pointer,
                             const struct object *object, word_t address)
{
    if (object->has_fitted && object->is_from_start)
        return false;
    if (!object->has_fitted && !object->is_from_start)
        return true;

    /* A stored pointer may be the end of what lies below: of a variable, or of a string literal. */
    struct object there = variable_object_at(pass, address);
    bool ends_there = there.kind ? there.address + there.size == object->address
                                 : object->kind == OBJECT_GLOBAL && address < object->address;
    return is_aggregate(&pass->recording->map, &there) ||
           (ends_there && pointer->loaded && !object->has_fitted);
}

/* A kernel finds the words of its stack from the address of a parameter or a scalar. It also
 * reaches the same memory at a second address, far from the first. */
static bool is_kernel_idiom(const struct pass *pass, const struct object *object,
                            struct reach reach)
{
    const struct map *map = &pass->recording->map;
    word_t distance = reach.address - object->address;
    bool is_landmark =
        object->kind == OBJECT_VARIABLE &&
        (!is_aggregate(map, object) || map->variables[object->row].flags & VARIABLE_PARAMETER);
    return (is_landmark && !reach.is_write) ||
           MIN(distance, -distance) > object->size + ALIAS_DISTANCE;
}

/* A first member's address may stand for its struct's, as in `memset(s.name, 0, sizeof s)`. */
static bool means_struct(const struct map *map, const struct object *object, struct reach reach)
{
    if (object->member == MAP_NONE || reach.address != object->member_address ||
        (reach.detail != FOUND_PLAINLY && reach.detail != FOUND_AT_LEAST))
        return false;
    word_t whole = map->members[object->member].whole;
    word_t room = object->address + object->size - reach.address;
    return whole && reach.size <= room && (reach.size % whole == 0 || reach.size == object->size);
}

bool check_reach(struct pass *pass, const struct value *pointer, const struct object *object,
                 struct reach reach)
{
    const struct map *map = &pass->recording->map;
    struct object in_use;
    if (object->kind == OBJECT_ELEMENTS) {
        in_use = elements_in_use(pass, object, reach.address, reach.is_write);
        object = &in_use;
    }
    if (object->is_inferred && reach.address - object->address < object->size)
        object_of(pass, pointer)->has_fitted = true;
    else if (object->is_inferred && may_mean_another(pass, pointer, object, reach.address))
        return true;

    bool has_ended = object_has_ended(pass, object);
    if (!has_ended &&
        (object_holds(object, reach.address, reach.size) || means_struct(map, object, reach)))
        return true;
    if (!has_ended && is_kernel(pass->recording) && is_kernel_idiom(pass, object, reach))
        return false;
    struct finding finding = finding_about(
        pass, has_ended ? FINDING_DANGLING_POINTER : FINDING_OUT_OF_BOUNDS, pointer, object, reach);

    /* What has left all of an object is told as that. */
    struct object whole = *object;
    whole.member = MAP_NONE;
    if (!object_holds(&whole, object_start(object), 1))
        finding.object.member = MAP_NONE;
    report_once(pass, &finding);
    return false;
}

static void add_unset(struct pass *pass, struct finding *finding)
{
    const struct live_frame *owner = live_frame_at(pass, pass->stack, finding->address);
    if (owner && is_among_frames(pass, finding->address, 1) && owner->call->first <= finding->step)
        finding->call = owner->index;
    findings_add(&pass->recording->findings, finding);
}

/* The finding is at the step that first read the value, which may be long past. */
void report_unset(struct pass *pass, struct value *value, unsigned size)
{
    const struct recording *recording = pass->recording;
    uint32_t step = value->made ? value->made - 1 : pass->step.number;
    struct state then = states_get(&recording->states, step);
    const struct map_instruction *instruction = code_at(&recording->code, then.pc);
    bool is_spoiled = value->spoiled != SPOILED_NOTHING && value->spoiled != SPOILED_RESULT;
    struct finding finding = finding_for(
        pass, is_spoiled ? FINDING_CLOBBERED_REGISTER_READ : FINDING_UNINITIALIZED_READ, NULL);
    finding.step = step;
    finding.pc = then.pc;
    finding.call = then.call;
    finding.function = recording_call(recording, then.call)->function;
    finding.reg = MIN(value->spoiled, REG_NONE);
    if (value->spoiled == SPOILED_RESULT) {
        finding.detail = FOUND_NO_RESULT;
        findings_add(&pass->recording->findings, &finding);
        value->unset = 0;
        return;
    }
    for (unsigned i = instruction ? instruction->access_count : 0; i-- > 0;) {
        const struct map_access *access = &instruction->accesses[i];
        if (access->flags & ACCESS_READ && finding.reg == REG_NONE &&
            (unsigned)value->shift < access->size) {
            finding.address =
                access_address(&recording->map, access, &then) + (unsigned)value->shift;
            finding.size = MIN(size, access->size - (unsigned)value->shift);
        }
    }
    value->unset = 0;
    if (finding.address || finding.reg != REG_NONE)
        add_unset(pass, &finding);
}

void report_unset_memory(struct pass *pass, const struct value *pointer, struct reach reach)
{
    struct finding finding =
        finding_about(pass, FINDING_UNINITIALIZED_READ, pointer, object_of(pass, pointer), reach);
    add_unset(pass, &finding);
}

void count_as_written(struct pass *pass, word_t address, word_t size, enum written verdict)
{
    for (word_t end = address + size, count; address < end; address += count) {
        address += shadow_span(&pass->memory, address, end - address, true);
        count = shadow_span(&pass->memory, address, end - address, false);
        shadow_fill(&pass->memory, address, count, BYTE_SET, pass_stamp(pass));
        written_note(pass->recording, address,
                     is_on_stack(address) ? count : MIN(count, NOTED_OF_HEAP), verdict,
                     pass_stamp(pass));
    }
}

/* An address that no program can have is refused without a page fault, and so is not reported. */
void suspect_pointer(struct pass *pass, const struct value *pointer, word_t address, word_t size)
{
    const struct outcome *outcome = &pass->recording->outcome;
    bool is_there = outcome->exception == EXCEPTION_PAGE_FAULT
                        ? outcome->address - align_down(address, PAGE_SIZE) < size + PAGE_SIZE
                        : address > STACK_TOP;
    const struct object *object = object_of(pass, pointer);
    if (pass->step.passage.is_unfinished && is_there &&
        (!object || object->kind == OBJECT_LITERAL) && !pointer->is_frame && !pass->crash.loaded) {
        pass->crash.loaded = pointer->loaded;
        pass->crash.made = pointer->made;
    }
}
