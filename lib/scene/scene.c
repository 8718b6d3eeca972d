#include "lib/scene/scene.h"

/* How finely a row's height is divided to tell whether two arrows meet. */
enum { ROW_LEVELS = 1 << 12, END_LEVELS = ROW_LEVELS / (4 * SCENE_ENDS) };

static struct band *add_band(struct scene *scene, enum band_kind kind)
{
    struct band *band = &scene->bands[scene->band_count++];
    *band = (struct band){kind, scene->moment, scene->rows + scene->row_count, .count = 0};
    return band;
}

static void add_row(struct scene *scene, struct row row)
{
    struct band *band = &scene->bands[scene->band_count - 1];
    row.band = band;
    scene->rows[scene->row_count++] = row;
    band->count++;
}

/* The last band's rows from number `first` of the scene on. */
static void unfold_from(struct scene *scene, uint32_t first, uint32_t room)
{
    uint32_t count = scene->row_count - first;
    uint32_t gained = unfold_rows(scene->rows + first, count, room,
                                  scene->is_tight ? SLIDE_FOLDING : PICTURE_FOLDING) -
                      count;
    scene->bands[scene->band_count - 1].count += gained;
    scene->row_count += gained;
}

static void add_remark(struct scene *scene, word_t count, const char *words)
{
    add_band(scene, BAND_REMARK);
    add_row(scene, (struct row){ROW_REMARK, .type = MAP_NONE, .remark = {words, count, 0}});
}

static void add_fold(struct scene *scene, uint32_t count, uint32_t depth)
{
    add_remark(scene, count, count == 1 ? "frame left out" : "frames left out");
    scene->rows[scene->row_count - 1].remark.depth = depth;
}

static void add_heading(struct scene *scene, struct row row)
{
    add_band(scene, BAND_REMARK);
    row.kind = ROW_HEADING;
    row.type = MAP_NONE;
    add_row(scene, row);
}

static void add_frames(struct scene *scene, struct shown *shown)
{
    while (shown_next_frame(shown)) {
        if (shown->folded)
            add_fold(scene, shown->folded, shown->frame.activation.call->depth - 1);
        if (shown->frame.library_above)
            add_remark(scene, shown->frame.library_above,
                       is_kernel(scene->moment->recording) ? "bytes, not stepped"
                                                           : "bytes of library frames");
        struct band *band = add_band(scene, BAND_FRAME);
        frame_band(band, band->rows, &shown->frame);
        scene->row_count += band->count;
        unfold_from(scene, scene->row_count - band->count, UNFOLDED_ROWS);
    }
}

static void add_stacks(struct scene *scene)
{
    struct shown shown;
    shown_begin(&shown, scene->moment, MOST_BUDGET);
    shown.opened = scene->opened;
    while (shown_next_stack(&shown)) {
        if (has_several_stacks(scene->moment))
            add_heading(scene, (struct row){.heading = {stack_title, shown.stack}});
        add_frames(scene, &shown);
    }
    if (shown.waiting > WAITING_STACKS)
        add_remark(scene, shown.waiting - WAITING_STACKS, "more stacks wait");
    if (scene->moment->state.call == NO_CALL)
        add_remark(scene, 0, "no call is in progress");
}

/* Adds what a dangling pointer points to, in the order of the addresses. */
static void add_dead_target(struct scene *scene, struct band *band, const struct row *pointer)
{
    const struct map *map = &scene->moment->recording->map;
    word_t target = pointer->target;
    if (!map_is_pointer(map, pointer->type) || !is_dead_stack(scene->moment, target) ||
        band->count == SCENE_DEAD_ROWS || row_at(band->rows, band->count, target))
        return;
    uint32_t type = map->types[pointer->type].element;
    uint32_t size = type == MAP_NONE ? 0 : map->types[type].size;
    bool fits = size && is_dead_stack(scene->moment, target + size - 1);
    struct row row = dead_row(band, target, fits ? size : 1, fits ? type : MAP_NONE);
    add_row(scene, row);
    for (uint32_t i = band->count - 1; i && band->rows[i - 1].address < target; i--) {
        band->rows[i] = band->rows[i - 1];
        band->rows[i - 1] = row;
    }
}

static uint32_t global_count(const struct scene *scene)
{
    return MIN(map_count(&scene->moment->recording->map, MAP_GLOBALS), SCENE_GLOBALS);
}

/* A global's rows, if it may hold a pointer. Valid until the next call. */
static const struct row *pointing_rows(const struct row *global, uint32_t *count)
{
    static struct row rows[COMPONENT_LIMIT(MOST_UNFOLDED)];
    *count = has_pointers(&global->band->moment->recording->map, global->type);
    if (*count) {
        *rows = *global;
        *count = unfold_rows(rows, 1, COUNT_OF(rows) - 1, PICTURE_FOLDING);
    }
    return rows;
}

static void add_dead_stack(struct scene *scene)
{
    struct band *band = add_band(scene, BAND_DEAD);
    for (const struct row *row = scene->rows; row < band->rows; row++)
        add_dead_target(scene, band, row);
    FOR_EACH_GLOBAL (global, scene->moment, 0) {
        if (!global.area && global.number >= SCENE_GLOBALS)
            continue;
        uint32_t count;
        struct row whole = global_row(band, global);
        const struct row *rows = pointing_rows(&whole, &count);
        while (count--)
            add_dead_target(scene, band, rows++);
    }
    unfold_from(scene, scene->row_count - band->count, UNFOLDED_ROWS);
    scene->band_count -= !band->count;
}

static void add_registers(struct scene *scene)
{
    struct frame frame;
    if (!frame_innermost(&frame, scene->moment))
        return;
    struct band *band = add_band(scene, BAND_REGISTERS);
    registers_band(band, band->rows, &frame);
    scene->row_count += band->count;
    scene->band_count -= !band->count;
}

static void add_trap_title(struct text *text, const struct moment *moment, uint32_t step)
{
    struct trap trap;
    trap_in_step(&trap, moment->recording, step);
    trap_title(text, &trap);
}

/* Whoever looks at a crash wants little of the kernel. */
static void add_trap(struct scene *scene)
{
    struct trap trap;
    if (!trap_at(&trap, scene->moment))
        return;
    add_heading(scene, (struct row){.heading = {add_trap_title, trap.before.step}});
    struct band *band = add_band(scene, BAND_TRAP);
    trap_band(band, band->rows, scene->moment, !is_system_call(&trap.copy.frame));
    scene->row_count += band->count;
}

static bool is_pointed_to(const struct scene *scene, const struct row *row)
{
    for (uint32_t i = 0; i < scene->row_count; i++)
        if (scene->rows[i].target - row->address < row->size)
            return true;
    return false;
}

static bool points_into_scene(const struct scene *scene, const struct row *global)
{
    uint32_t count;
    for (const struct row *row = pointing_rows(global, &count); count--; row++)
        if (row->target && scene_row_at(scene, row->target))
            return true;
    return false;
}

bool holds_frames(const struct scene *scene, const struct row *row)
{
    for (uint32_t i = 0; i < scene->band_count; i++)
        if (scene->bands[i].kind == BAND_FRAME &&
            scene->bands[i].frame.activation.call->cfa - 1 - row->address < row->size)
            return true;
    return false;
}

/* These are as much a thread's state as its stack is, so they are always drawn. */
static void add_thread_locals(struct scene *scene)
{
    uint32_t room = UNFOLDED_ROWS, count = 0;
    struct band *band = NULL;
    FOR_EACH_GLOBAL (global, scene->moment, first_thread_local(scene->moment)) {
        if (count++ >= SCENE_GLOBALS)
            continue;
        if (!band || band->area != global.area) {
            band = add_band(scene, BAND_THREAD);
            band->area = global.area;
        }
        add_row(scene, global_row(band, global));
        uint32_t end = scene->row_count;
        unfold_from(scene, end - 1, room);
        room -= scene->row_count - end;
    }
    if (count > SCENE_GLOBALS)
        add_remark(scene, count - SCENE_GLOBALS, "more thread-local variables");
}

/* Every stack of a kernel is some global, and that says nothing which its frames do not. */
static void add_globals(struct scene *scene, enum globals_shown shown)
{
    const struct map *map = &scene->moment->recording->map;
    uint32_t room = UNFOLDED_ROWS;
    for (uint32_t i = global_count(scene); i--;) {
        const struct band *last = &scene->bands[scene->band_count - 1];
        struct row row = global_row(last, global_from(scene->moment, i));
        if (shown < (row.marks & MARK_CHANGED ? GLOBALS_CHANGED : GLOBALS_ALL) &&
            !(row.marks & BOUNDS_MARKS) && !is_pointed_to(scene, &row) &&
            !points_into_scene(scene, &row) &&
            !heap_scene_joins(&scene->heap, row.address, row.size))
            continue;
        if (shown != GLOBALS_ALL && is_kernel(scene->moment->recording) &&
            holds_frames(scene, &row))
            continue;
        const struct map_section *section = map_section_at(map, row.address);
        if (last->kind != BAND_SECTION || last->section != section)
            add_band(scene, BAND_SECTION)->section = section;
        add_row(scene, row);
        uint32_t end = scene->row_count;
        if (!holds_frames(scene, &row))
            unfold_from(scene, end - 1, room);
        room -= scene->row_count - end;
    }
    if (shown == GLOBALS_ALL && !global_from(scene->moment, 0).row)
        add_remark(scene, 0, "there are no global variables");
}

/* Where an arrow runs, in levels from the top of the picture. */
struct span {
    int top, bottom, head;
};

static struct span span_of(const struct scene *scene, const struct arrow *arrow)
{
    int tail = (int)(arrow->from - scene->rows) * ROW_LEVELS + arrow->from_shift * END_LEVELS;
    int head = (int)(arrow->to - scene->rows) * ROW_LEVELS + arrow->to_shift * END_LEVELS;
    return (struct span){MIN(tail, head), MAX(tail, head), head};
}

static bool is_link(const struct arrow *arrow)
{
    return arrow->from->marks & MARK_LINK;
}

/* The chain of frame pointers gets the innermost lane, and so runs in one line. Then come the other
 * arrows from short to long, so that those that nest do not cross. */
static bool comes_first(const struct scene *scene, const struct arrow *one,
                        const struct arrow *other)
{
    struct span first = span_of(scene, one), second = span_of(scene, other);
    return is_link(one) != is_link(other) ? is_link(one)
                                          : first.bottom - first.top < second.bottom - second.top;
}

/* Arrows of one kind to one place may join. */
static bool collide(const struct scene *scene, const struct arrow *one, const struct arrow *other)
{
    if (one->lane != other->lane)
        return false;
    struct span first = span_of(scene, one), second = span_of(scene, other);
    return (first.head != second.head || is_link(one) != is_link(other)) &&
           first.top <= second.bottom && second.top <= first.bottom;
}

static void choose_lane(struct scene *scene, struct arrow *arrow)
{
    for (bool has_moved = true; has_moved;) {
        unsigned lane = arrow->lane;
        for (const struct arrow *placed = scene->arrows; placed < arrow; placed++)
            arrow->lane += collide(scene, placed, arrow);
        has_moved = arrow->lane != lane;
    }
    scene->lane_count = MAX(scene->lane_count, arrow->lane + 1);
}

/* Where one end goes among all those at a row. They are in the order that keeps their arrows from
 * crossing: those that run up, inner lanes first, and then those that run down, outer lanes first.
 */
static int end_shift(const struct scene *scene, const struct arrow *own, bool is_head)
{
    const struct row *row = is_head ? own->to : own->from;
    bool goes_up = (is_head ? own->from : own->to) < row;
    int count = 0, above = 0;
    for (const struct arrow *arrow = scene->arrows; arrow < scene->arrows + scene->arrow_count;
         arrow++) {
        bool arrives = arrow->to == row, leaves = arrow->from == row;
        bool is_up = (arrives ? arrow->from : arrow->to) < row;
        count += arrives + leaves;
        if (arrow == own)
            above += leaves && arrives && is_head;
        else if (arrives || leaves)
            above += is_up != goes_up ? is_up : (arrow < own) == goes_up;
        if (count > SCENE_ENDS)
            return is_head ? 0 : -2;
    }
    return 2 * above - (count - 1);
}

static void shift_ends(const struct scene *scene, struct arrow *arrow)
{
    arrow->from_shift = end_shift(scene, arrow, false);
    arrow->to_shift = end_shift(scene, arrow, true);
}

int heap_end_shift(const struct scene *scene, const struct row *row)
{
    int shift = 0;
    for (const struct arrow *arrow = scene->arrows; arrow < scene->arrows + scene->arrow_count;
         arrow++) {
        shift = arrow->to == row ? MIN(shift, arrow->to_shift - 2) : shift;
        shift = arrow->from == row ? MIN(shift, arrow->from_shift - 2) : shift;
    }
    return shift;
}

int row_spread(const struct scene *scene, const struct row *row)
{
    int most =
        heap_scene_joins(&scene->heap, row->address, row->size) ? -heap_end_shift(scene, row) : 0;
    for (const struct arrow *arrow = scene->arrows; arrow < scene->arrows + scene->arrow_count;
         arrow++) {
        int shift = arrow->to == row ? arrow->to_shift : arrow->from == row ? arrow->from_shift : 0;
        most = MAX(most, MAX(shift, -shift));
    }
    return most;
}

void scene_join(struct scene *scene)
{
    scene->arrow_count = scene->lane_count = 0;
    for (const struct row *row = scene->rows; row < scene->rows + scene->row_count; row++) {
        const struct row *to = row->target ? scene_row_at(scene, row->target) : NULL;
        if (!to)
            continue;
        struct arrow arrow = {.from = row, .to = to};
        struct arrow *place = &scene->arrows[scene->arrow_count++];
        for (; place > scene->arrows && comes_first(scene, &arrow, place - 1); place--)
            *place = place[-1];
        *place = arrow;
    }
    for (uint32_t i = 0; i < scene->arrow_count; i++)
        shift_ends(scene, &scene->arrows[i]);
    for (uint32_t i = 0; i < scene->arrow_count; i++)
        choose_lane(scene, &scene->arrows[i]);
}

void scene_build(struct scene *scene, const struct moment *moment, enum globals_shown globals)
{
    scene->moment = moment;
    scene->band_count = scene->row_count = scene->trimmed_rows = scene->trimmed_frames = 0;
    heap_scene_build(&scene->heap, moment, NULL, HEAP_BLOCKS);
    add_stacks(scene);
    add_dead_stack(scene);
    add_registers(scene);
    add_trap(scene);
    add_thread_locals(scene);
    add_globals(scene, globals);
    scene_join(scene);
}
