#include "lib/scene/heap.h"

#include "lib/explain/memory/operand.h"
#include "lib/scene/fold.h"
#include "lib/scene/heap_tree.h"
#include "lib/scene/words.h"

#define HOLDERS_NAMED 4u

static struct heap_tree tree;
static int8_t box_of[HEAP_NODES];

static int add_box(struct heap_scene *scene, uint16_t node, int parent)
{
    struct box *box = &scene->boxes[scene->box_count];
    *box = (struct box){
        {BAND_BLOCK, scene->heap.search.moment, scene->rows + scene->row_count, .count = 0},
        .number = scene->heap.nodes[node].block->number,
        .parent = parent,
        .is_successor = is_successor(&tree, node)};
    return scene->box_count++;
}

static void fill_box(struct heap_scene *scene, struct box *box, const struct heap_node *node)
{
    struct field fields[FIELD_LIMIT];
    box->node = node;
    box->band.base = node->block->object.address;
    box->band.count = block_fields(box->band.moment, node, fields);
    for (uint32_t i = 0; i < box->band.count; i++)
        scene->rows[scene->row_count++] = field_row(&box->band, &fields[i]);
}

static bool is_fold(const struct heap_scene *scene, int box)
{
    return box != NO_BOX && !scene->boxes[box].node;
}

/* All that is hidden right under one box shares a fold. */
static int fold_under(struct heap_scene *scene, uint16_t node, int parent)
{
    if (is_fold(scene, parent))
        return parent;
    for (int i = parent + 1; i < scene->box_count; i++)
        if (scene->boxes[i].parent == parent && !scene->boxes[i].node)
            return i;
    return add_box(scene, node, parent);
}

static void add_boxes(struct heap_scene *scene)
{
    for (uint32_t i = 0; i < tree.count; i++) {
        uint16_t node = tree.order[i];
        const struct branch *branch = &tree.branches[node];
        int parent = branch->parent == NO_NODE ? NO_BOX : box_of[branch->parent];
        int box = (branch->is_hidden ? fold_under : add_box)(scene, node, parent);
        box_of[node] = (int8_t)box;
        scene->boxes[box].folded += branch->is_hidden;
        scene->folded += branch->is_hidden;
        if (!branch->is_hidden)
            fill_box(scene, &scene->boxes[box], &scene->heap.nodes[node]);
    }
}

static const struct row *row_in(const struct heap_scene *scene, int box, word_t address)
{
    return box == NO_BOX
               ? NULL
               : row_at(scene->boxes[box].band.rows, scene->boxes[box].band.count, address);
}

/* Of a fold's pointers, only those along the tree are drawn. */
static void add_arrow(struct heap_scene *scene, const struct heap_link *link)
{
    const struct pointer *pointer = &link->pointer;
    struct heap_arrow arrow = {pointer, link->from == NO_NODE ? NO_BOX : box_of[link->from],
                               link->to == NO_NODE ? NO_BOX : box_of[link->to], NULL, NULL};
    if (!pointer->holder || scene->arrow_count == HEAP_ARROWS ||
        (is_fold(scene, arrow.from) &&
         (arrow.to == NO_BOX || (scene->boxes[arrow.to].parent != arrow.from &&
                                 scene->boxes[arrow.from].parent != arrow.to))))
        return;
    arrow.from_row = row_in(scene, arrow.from, pointer->holder);
    if (arrow.to != NO_BOX && pointer->target != scene->heap.nodes[link->to].block->object.address)
        arrow.to_row = row_in(scene, arrow.to, pointer->target);
    for (const struct heap_arrow *old = scene->arrows; old < scene->arrows + scene->arrow_count;
         old++)
        if (old->from == arrow.from && old->to == arrow.to && old->from_row == arrow.from_row &&
            (arrow.from != NO_BOX ||
             (is_fold(scene, arrow.to) && pointer->holder - old->pointer->holder < PAGE_SIZE)))
            return;
    scene->arrows[scene->arrow_count++] = arrow;
}

static void add_frames(struct heap *heap, const struct moment *moment)
{
    struct shown shown;
    for (shown_begin(&shown, moment, MOST_BUDGET); shown_next_stack(&shown);)
        while (shown_next_frame(&shown))
            heap_add_frame(heap, &shown.frame);
}

void heap_scene_build(struct heap_scene *scene, const struct moment *moment,
                      const struct frame *only, unsigned most)
{
    struct heap *heap = &scene->heap;
    scene->box_count = scene->arrow_count = 0;
    scene->row_count = scene->folded = 0;
    if (!moment->recording->blocks.count)
        return;
    heap_begin(heap, moment);
    search_globals(&heap->search);
    if (only)
        heap_add_frame(heap, only);
    else
        add_frames(heap, moment);
    heap_finish(heap);
    heap_tree_plant(&tree, heap);
    scene->is_as_before = scene->is_steady && heap_tree_recall(&tree, heap);
    heap_tree_fold(&tree, heap, most, scene->opened);
    add_boxes(scene);
    for (uint32_t i = 0; i < heap->root_count; i++)
        add_arrow(scene, &heap->links[i]);
    for (uint32_t i = 0; i < tree.count; i++)
        FOR_EACH_LINK (link, heap, tree.order[i])
            add_arrow(scene, link);
}

bool heap_scene_joins(const struct heap_scene *scene, word_t address, word_t size)
{
    for (const struct heap_arrow *arrow = scene->arrows; arrow < scene->arrows + scene->arrow_count;
         arrow++)
        if ((arrow->from == NO_BOX && arrow->pointer->holder - address < size) ||
            (arrow->to == NO_BOX && arrow->pointer->target - address < size))
            return true;
    return false;
}

void box_title(struct text *text, const struct heap_scene *scene, const struct box *box)
{
    if (!box->node) {
        text_add(text, scene->heap.is_cut ? "at least " : "");
        add_count(text, box->folded, "more block");
        return;
    }
    const struct map *map = &box->band.moment->recording->map;
    word_t size = box->node->block->object.size;
    text_printf(text, "block %u: ", box->node->block->number);
    if (box->node->type != MAP_NONE && size < map->types[box->node->type].size)
        text_add(text, "part of ");
    if (!block_type(text, map, box->node))
        add_count(text, size, "byte");
}

bool box_holders(struct text *text, const struct heap_scene *scene, const struct box *box,
                 bool is_short)
{
    const struct heap *heap = &scene->heap;
    bool has_register = false;
    text->wording = is_short ? WORDS_NO_OWNER : 0;
    for (uint32_t i = 0, count = 0; i < heap->root_count && count <= HOLDERS_NAMED; i++) {
        const struct pointer *pointer = &heap->links[i].pointer;
        if (&heap->nodes[heap->links[i].to] != box->node)
            continue;
        text_add(text, count ? ", " : "");
        has_register |= !pointer->holder;
        if (count++ == HOLDERS_NAMED)
            text_add(text, "...");
        else if (pointer->holder)
            add_operand_name(text, box->band.moment,
                             (struct operand){pointer->holder, WORD, false});
        else
            text_add(text, register_name(pointer->reg));
    }
    text->wording = 0;
    return has_register;
}

void field_brief(struct text *text, const struct heap_scene *scene, const struct row *row)
{
    const struct heap_arrow *arrow = scene->arrows, *end = arrow + scene->arrow_count;
    while (arrow < end && arrow->from_row != row)
        arrow++;
    const struct map *map = &row->band->moment->recording->map;
    if (arrow < end && row->size == WORD &&
        (row->type == MAP_NONE || map->types[row->type].kind != TYPE_UNION))
        text_printf(text, "0x%" PRIxWORD, arrow->pointer->target);
    else
        row_value(text, row);
}
