#include "crowd/background/bottlenecks.h"

#include "level/shapes/geometry.h"
#include "level/walls/walls.h"

#include <string.h>

static const float NARROWEST = 0.1F; /* m */
static const float TOUCHING = 0.01F; /* m */
static const float CENTRED = 0.99F;  /* no third wall comes nearer its middle than this share of half its width */
static const float SQUARE = 0.02F;   /* the cosine of an angle that is right but for rounding */

enum { SEEN_WALLS = 256 };
enum { FEW = 256 /* that a list starts with, so that a small level allocates once */ };

typedef struct BottleneckSearch {
    BottleneckList *list;
    Memory *memory;
    const Level *level;
    Box box;
    RecentWalls *recent;
    int32_t first;         /* in the list */
    Wall seen[SEEN_WALLS]; /* by hash, as the level's index gives most walls several times */
} BottleneckSearch;

typedef struct Opposite {
    Bottleneck line; /* from the corner */
    float width;     /* 0 for none */
} Opposite;

/* A corner of an outline, or the centre of a round wall. */
typedef struct Corner {
    Vec2 at;
    float radius;
    Vec2 side, other_side; /* unit vectors along the walls that meet there, or zero */
    bool is_flat;          /* a wall goes straight on through it, as between two tiles */
    float reach;           /* m that it looks across */
    Opposite nearest[4];   /* in each quarter */
} Corner;

static int compare(const Bottleneck *a, const Bottleneck *b)
{
    const float gaps[] = {a->a.x - b->a.x, a->a.y - b->a.y, a->b.x - b->b.x, a->b.y - b->b.y};
    for (int32_t i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] != 0) return gaps[i] < 0 ? -1 : 1;
    return 0;
}

static void add_if_open(const BottleneckSearch *search, Vec2 from, Vec2 to)
{
    const bool in_order = from.x < to.x || (from.x == to.x && from.y < to.y);
    const Bottleneck found = in_order ? (Bottleneck){from, to} : (Bottleneck){to, from};
    BottleneckList *list = search->list;
    if (!box_overlaps(wall_bounds(&(Wall){from, to, 0}), search->box) ||
        !view_fits_again(search->level, VIEW_LIVE, vec_lerp(found.a, found.b, 0.5F),
                         0.5F * CENTRED * vec_distance(from, to), search->recent))
        return;
    int32_t at = search->first;
    for (int32_t end = list->count; at < end;) {
        const int32_t middle = (at + end) / 2;
        if (compare(&list->items[middle], &found) < 0) at = middle + 1;
        else end = middle;
    }
    if ((at < list->count && compare(&found, &list->items[at]) == 0) ||
        !ARRAY_RESERVE(search->memory, *list, max_int(list->count + 1, FEW)))
        return;
    memmove(&list->items[at + 1], &list->items[at], (size_t)(list->count++ - at) * sizeof found);
    list->items[at] = found;
}

/* An end comes back exactly, so that two corners find the same line between them. */
static Vec2 nearest_on_segment(Vec2 a, Vec2 b, Vec2 point)
{
    const Vec2 nearest = vec_sub(point, segment_offset(a, b, point));
    if (vec_distance_squared(nearest, a) < TOUCHING * TOUCHING) return a;
    return vec_distance_squared(nearest, b) < TOUCHING * TOUCHING ? b : nearest;
}

static void look_across(void *context, Vec2 a, Vec2 b, float radius)
{
    Corner *corner = context;
    const Vec2 nearest = nearest_on_segment(a, b, corner->at);
    const Vec2 offset = vec_sub(nearest, corner->at);
    const float distance = vec_length(offset);
    const float width = distance - radius - corner->radius;
    if (width < NARROWEST || width > corner->reach ||
        max_float(vec_dot(offset, corner->side), vec_dot(offset, corner->other_side)) > SQUARE * distance)
        return;
    Opposite *best = &corner->nearest[2 * (offset.x > offset.y) + (offset.x > -offset.y)];
    const Bottleneck line = {vec_along(corner->at, offset, corner->radius / distance),
                             vec_along(nearest, offset, -radius / distance)};
    if (best->width == 0 || width < best->width || (width == best->width && compare(&line, &best->line) < 0))
        *best = (Opposite){line, width};
}

/* Of the walls that end in the corner, the one that leaves it the least view is its other side. */
static void meet_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    Corner *corner = context;
    if (radius > 0) return;
    const Vec2 behind = vec_along(corner->at, corner->side, -4 * TOUCHING);
    corner->is_flat |= vec_length(segment_offset(a, b, behind)) < 0.01F * TOUCHING;
    if (b.x != corner->at.x || b.y != corner->at.y) return;
    const Vec2 side = vec_unit(vec_sub(a, b));
    const Vec2 kept = corner->other_side;
    const float gain = vec_dot(kept, corner->side) - vec_dot(side, corner->side);
    if (vec_is_zero(kept) || gain > 0 || (gain == 0 && vec_cross(kept, side) > 0)) corner->other_side = side;
}

static bool was_seen(BottleneckSearch *search, Wall wall)
{
    const int32_t place = (int32_t)(7 * wall.a.x + 131 * wall.a.y + 29 * wall.b.x + 53 * wall.b.y);
    Wall *seen = &search->seen[(uint32_t)place % SEEN_WALLS];
    const bool same =
        compare(&(Bottleneck){seen->a, seen->b}, &(Bottleneck){wall.a, wall.b}) == 0 && seen->radius == wall.radius;
    *seen = wall;
    return same;
}

/* Every corner of an outline begins one of its walls. */
static void look_from_corner(void *context, Vec2 a, Vec2 b, float radius)
{
    /* In clutter a wide look would meet hundreds of walls, and the narrow gaps are the ones that count. */
    static const float REACHES[] = {2, WIDEST_BOTTLENECK};
    BottleneckSearch *search = context;
    if (!box_contains(box_grow(search->box, WIDEST_BOTTLENECK + radius), a) || was_seen(search, (Wall){a, b, radius}))
        return;
    Corner corner = {a, radius, .side = vec_unit(vec_sub(b, a))};
    if (radius == 0) level_visit_walls(search->level, box_around(a, 5 * TOUCHING), meet_wall, &corner);
    bool done = corner.is_flat;
    for (int32_t i = 0; i < COUNT_OF(REACHES) && !done; i++) {
        corner.reach = REACHES[i];
        level_visit_walls(search->level, box_around(a, corner.reach + radius), look_across, &corner);
        for (const Opposite *found = corner.nearest; found < corner.nearest + COUNT_OF(corner.nearest); found++) {
            if (found->width > 0) add_if_open(search, found->line.a, found->line.b);
            done |= found->width > 0;
        }
    }
}

void bottlenecks_find(BottleneckList *list, Memory *memory, const Level *level, Box box)
{
    BottleneckSearch search = {list, memory, level, box, &(RecentWalls){.count = 0}, .first = list->count};
    level_visit_walls(level, box_grow(box, WIDEST_BOTTLENECK), look_from_corner, &search);
}

static uint64_t key_of(const Bottleneck *bottleneck)
{
    uint32_t words[4];
    memcpy(words, bottleneck, sizeof words);
    return hash_mix(hash_mix((uint64_t)words[0] << 32U | words[1], 0), (uint64_t)words[2] << 32U | words[3]);
}

/* Of the first whose key is no less. */
static int32_t meter_place(const MeterList *meters, uint64_t key)
{
    int32_t low = 0;
    for (int32_t high = meters->count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (meters->items[middle].key < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

const BottleneckMeter *meter_find(const MeterList *meters, const Bottleneck *bottleneck)
{
    const uint64_t key = key_of(bottleneck);
    const int32_t at = meter_place(meters, key);
    return at < meters->count && meters->items[at].key == key ? &meters->items[at] : NULL;
}

BottleneckMeter meter_as_of(const BottleneckMeter *meter, int64_t tick)
{
    const float seconds = (float)((uint32_t)tick - meter->tick) * TICK_SECONDS;
    const float kept = max_float(0, 1 - seconds / BACKLOG_SECONDS);
    return (BottleneckMeter){meter->key,
                             (uint32_t)tick,
                             max_float(0, meter->busy - seconds),
                             {meter->backlog[0] * kept, meter->backlog[1] * kept}};
}

BottleneckMeter *meter_use(MeterList *meters, Memory *memory, const Bottleneck *bottleneck, int64_t tick)
{
    const uint64_t key = key_of(bottleneck);
    const int32_t at = meter_place(meters, key);
    if (at == meters->count || meters->items[at].key != key) {
        if (!ARRAY_RESERVE(memory, *meters, max_int(meters->count + 1, FEW))) return NULL;
        memmove(&meters->items[at + 1], &meters->items[at], (size_t)(meters->count++ - at) * sizeof *meters->items);
        meters->items[at] = (BottleneckMeter){.key = key};
    }
    meters->items[at] = meter_as_of(&meters->items[at], tick);
    return &meters->items[at];
}

void meters_prune(MeterList *meters, int64_t tick)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < meters->count; i++) {
        const BottleneckMeter now = meter_as_of(&meters->items[i], tick);
        if (now.busy > 0 || now.backlog[0] > 0 || now.backlog[1] > 0) meters->items[kept++] = meters->items[i];
    }
    meters->count = kept;
}
