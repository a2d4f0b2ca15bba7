#include "motion/reservations/marks.h"

static const float CELL = 1.5F;                        /* m */
static const float SAME_PLACE = 0.2F;                  /* m */
static const float SAME_WAY = 0.9F, OTHER_WAY = -0.5F; /* cosines */
static const float SAME_GAP = 0.45F; /* of its width: nearer than this, two middles have no wall between them */

static int32_t cell_along(float metres) { return (int32_t)floorf(metres * (1 / CELL)); }
static int32_t cell_key(int32_t column, int32_t row) { return (int32_t)((uint32_t)row << 16U ^ (uint32_t)column); }

static int32_t *bucket_of(const Marks *marks, int32_t cell)
{
    const uint32_t mixed = (uint32_t)((uint64_t)(uint32_t)cell * 0x9E3779B97F4A7C15U >> 32U);
    return &marks->buckets.items[mixed & (uint32_t)(marks->buckets.count - 1)];
}

bool marks_reset(Marks *marks, Memory *memory, int32_t most)
{
    int32_t buckets = 16;
    while (buckets < most / 4) buckets *= 2;
    if (!ARRAY_EXTEND(memory, marks->list, most) || !ARRAY_EXTEND(memory, marks->buckets, buckets)) return false;
    memset(marks->buckets.items, 0, (size_t)buckets * sizeof(int32_t));
    marks->buckets.count = buckets;
    marks->list.count = 0;
    marks->most = most;
    marks->widest = 0;
    return true;
}

void marks_free(Marks *marks, Memory *memory)
{
    ARRAY_FREE(memory, marks->list);
    ARRAY_FREE(memory, marks->buckets);
}

static bool is_shared(const Mark *a, const Mark *b)
{
    return a->type == b->type && (a->gap.width > 0) == (b->gap.width > 0) &&
           vec_distance_squared(a->gap.middle, b->gap.middle) < SAME_PLACE * SAME_PLACE &&
           vec_dot(a->gap.axis, b->gap.axis) > SAME_WAY;
}

void marks_add(Marks *marks, const Mark *mark)
{
    const int32_t cell = cell_key(cell_along(mark->gap.middle.x), cell_along(mark->gap.middle.y));
    int32_t *bucket = bucket_of(marks, cell);
    marks->widest = max_float(marks->widest, mark_reach(mark));
    for (int32_t number = *bucket; number; number = marks->list.items[number - 1].next) {
        Mark *old = &marks->list.items[number - 1];
        if (!is_shared(old, mark)) continue;
        if (old->target != mark->target) old->target = NULL;
        if ((int32_t)(mark->turn_ends - old->turn_ends) > 0) old->turn_ends = mark->turn_ends;
        old->radius = max_float(old->radius, mark->radius);
        old->jammed |= mark->jammed;
        old->entrance |= mark->entrance;
        old->exit |= mark->exit;
        if (mark->ends) old->end = mark->end;
        old->ends |= mark->ends;
        old->passes_waiters |= mark->passes_waiters;
        old->passes |= mark->passes;
        return;
    }
    if (marks->list.count == marks->most) return;
    Mark *added = &marks->list.items[marks->list.count++];
    *added = *mark;
    added->cell = cell;
    added->next = *bucket;
    *bucket = marks->list.count;
}

MarkScan mark_scan_start(const Marks *marks, uint32_t types, Vec2 point, float distance)
{
    const int32_t first_column = cell_along(point.x - distance);
    return (MarkScan){.marks = marks,
                      .point = point,
                      .distance = distance,
                      .types = types,
                      .first_column = first_column,
                      .last_column = cell_along(point.x + distance),
                      .last_row = cell_along(point.y + distance),
                      .column = first_column - 1,
                      .row = cell_along(point.y - distance)};
}

Mark *mark_scan_next(MarkScan *scan)
{
    for (;;) {
        while (scan->next) {
            Mark *mark = &scan->marks->list.items[scan->next - 1];
            scan->next = mark->next;
            if ((mark->type & scan->types) && mark->cell == cell_key(scan->column, scan->row) &&
                vec_distance_squared(mark->gap.middle, scan->point) < scan->distance * scan->distance)
                return mark;
        }
        if (++scan->column > scan->last_column) {
            scan->column = scan->first_column;
            if (++scan->row > scan->last_row) return NULL;
        }
        scan->next = *bucket_of(scan->marks, cell_key(scan->column, scan->row));
    }
}

const Mark *marks_touched(const Marks *marks, const Level *level, uint32_t types, Vec2 point, float radius,
                          bool narrow_only)
{
    MarkScan scan = mark_scan_start(marks, types, point, marks->widest + radius);
    for (const Mark *mark; (mark = mark_scan_next(&scan));)
        if (vec_distance(mark->gap.middle, point) < mark_reach(mark) + radius &&
            (!narrow_only || mark_is_too_narrow(mark, radius)) && level_in_sight(level, point, mark->gap.middle))
            return mark;
    return NULL;
}

bool marks_oppose(const Marks *marks, uint32_t types, const Gap *gap, float radius, bool heeds_jams)
{
    MarkScan scan = mark_scan_start(marks, types, gap->middle, SAME_GAP * gap->width);
    for (const Mark *mark; (mark = mark_scan_next(&scan));)
        if (vec_dot(mark->gap.axis, gap->axis) < OTHER_WAY &&
            (mark_is_too_narrow(mark, radius) || (heeds_jams && mark->jammed)))
            return true;
    return false;
}
