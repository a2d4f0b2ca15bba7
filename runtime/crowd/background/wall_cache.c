#include "crowd/background/wall_cache.h"

#include "level/shapes/geometry.h"
#include "level/walls/gates.h"

#include <string.h>

static const float WIDEST_DOOR = 4; /* m */
static const float BLUNTEST = 0.6F; /* the cosine of the least turn that makes a corner */
static const float IN_WIDE_MARGIN = 1;

typedef struct WallCandidate {
    float remoteness; /* 0 within the margin, IN_WIDE_MARGIN, or else metres from the middle */
    CachedWall edge;
} WallCandidate;

typedef struct WallList {
    Box near, wide;
    int32_t count;
    WallCandidate found[WALL_CACHE_EDGES + 2]; /* in order; one past the most shows that there are too many */
} WallList;

/* The order must not depend on that of the level's index, which a restored world does not share. */
static int compare(const WallCandidate *a, const WallCandidate *b)
{
    const float gaps[] = {a->remoteness - b->remoteness,   a->edge.from.x - b->edge.from.x,
                          a->edge.from.y - b->edge.from.y, a->edge.span.x - b->edge.span.x,
                          a->edge.span.y - b->edge.span.y, a->edge.radius - b->edge.radius};
    for (int32_t i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] != 0) return gaps[i] < 0 ? -1 : 1;
    return 0;
}

static void consider(void *context, Vec2 a, Vec2 b, float radius)
{
    WallList *list = context;
    const Wall wall = {a, b, radius};
    const Vec2 span = vec_sub(b, a);
    const float square = vec_dot(span, span);
    WallCandidate candidate = {0, {a, span, square > 1e-12F ? 1 / square : 0, radius}};
    if (!box_overlaps(wall_bounds(&wall), list->wide)) {
        if (!edge_lines_a_street(&candidate.edge)) return;
        candidate.remoteness = max_float(2 * IN_WIDE_MARGIN, wall_distance(&wall, box_center(list->near)));
    } else if (!box_overlaps(wall_bounds(&wall), list->near)) {
        candidate.remoteness = IN_WIDE_MARGIN;
    }
    int32_t at = list->count;
    while (at > 0 && compare(&candidate, &list->found[at - 1]) < 0) at--;
    if (at > 0 && compare(&candidate, &list->found[at - 1]) == 0) return;
    memmove(&list->found[at + 1], &list->found[at], (size_t)(list->count - at) * sizeof candidate);
    list->found[at] = candidate;
    list->count = min_int(list->count + 1, WALL_CACHE_EDGES + 1);
}

/* The subcells that reach into the edge's bounds, and across its line, once both are grown by the clearance. */
static uint64_t subcells_beside(const CachedWall *edge, Box cell, float clearance)
{
    const float side = (cell.high.x - cell.low.x) / SUBCELLS_PER_SIDE;
    const CellGrid subcells = {cell.low, side, 1 / side, SUBCELLS_PER_SIDE, SUBCELLS_PER_SIDE};
    const Wall wall = {edge->from, vec_add(edge->from, edge->span), edge->radius + clearance};
    const CellSpan rows = cell_grid_wall_rows(&subcells, &wall);
    uint64_t bits = 0;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const CellSpan columns = cell_grid_wall_columns(&subcells, &wall, row);
        for (int32_t column = columns.first; column <= columns.last; column++)
            bits |= 1ULL << (uint32_t)(row * SUBCELLS_PER_SIDE + column);
    }
    return bits;
}

/* Among the first so many. */
static bool finds_a_gap(const WallCache *wall_cache, const Level *level, int32_t count)
{
    const CachedWall *end = wall_cache->edges + count;
    for (const CachedWall *corner = wall_cache->edges; corner < end; corner++)
        for (const CachedWall *edge = wall_cache->edges; edge < end; edge++) {
            const Vec2 offset = segment_offset(edge->from, vec_add(edge->from, edge->span), corner->from);
            const float width = vec_length(offset) - edge->radius - corner->radius;
            if (width < 0.1F || width > WIDEST_DOOR) continue;
            const Vec2 middle = vec_along(corner->from, vec_unit(offset), -corner->radius - 0.5F * width);
            if (level_fits(level, middle, 0.25F * width)) return true;
        }
    return false;
}

/* The radius of a disc that fits against the corner, or 0. None fits into a corner that is hollow. */
static float room_round(const Level *level, Vec2 at, Vec2 inward)
{
    static const float ROOMS[] = {6, 3, 1.5F}; /* m */
    for (int32_t i = 0; i < COUNT_OF(ROOMS); i++)
        if (level_fits(level, vec_along(at, inward, -ROOMS[i]), 0.95F * ROOMS[i])) return ROOMS[i];
    return 0;
}

static void list_corners(WallCache *wall_cache, const Level *level, Box cell)
{
    const CachedWall *end = wall_cache->edges + wall_cache->edge_count;
    for (const CachedWall *edge = wall_cache->edges; edge < end; edge++) {
        if (!edge_lines_a_street(edge) || !box_contains(box_grow(cell, CORNER_SIGHT), edge->from)) continue;
        for (const CachedWall *before = wall_cache->edges; before < end; before++) {
            if (!edge_lines_a_street(before) || vec_distance(vec_add(before->from, before->span), edge->from) > 0.01F ||
                vec_dot(vec_unit(before->span), vec_unit(edge->span)) > BLUNTEST)
                continue;
            const Vec2 inward = vec_unit(vec_sub(vec_unit(edge->span), vec_unit(before->span)));
            const float room = room_round(level, edge->from, inward);
            if (room > 0 && wall_cache->corner_count < WALL_CACHE_CORNERS)
                wall_cache->corners[wall_cache->corner_count++] = (CachedCorner){edge->from, inward, room};
        }
    }
}

static void mark_walled_subcells(WallCache *wall_cache, Box cell)
{
    for (int32_t rounds = 1; rounds <= LONGEST_ROUNDS; rounds *= 2) {
        uint64_t *walled = &wall_cache->walled_subcells[rounds / 2];
        *walled = wall_cache->cluttered || wall_cache->has_area_border ? UINT64_MAX : 0;
        for (int32_t i = 0; i < wall_cache_count(wall_cache, rounds); i++)
            *walled |= subcells_beside(&wall_cache->edges[i], cell, open_subcell_clearance(rounds));
    }
}

void wall_cache_fill(WallCache *wall_cache, const Level *level, Box cell)
{
    WallList list = {.near = box_grow(cell, WALL_CACHE_MARGIN), .wide = box_grow(cell, WIDE_MARGIN)};
    level_visit_walls(level, box_grow(cell, WIDEST_STREET), consider, &list);
    wall_cache->has_area_border = !level_ground_is_uniform(level, NULL, list.near);
    wall_cache->has_shut_gate = level_has_shut_gate_in(level, list.near);
    wall_cache->cluttered = list.count > WALL_CACHE_EDGES && list.found[WALL_CACHE_EDGES].remoteness == 0;
    wall_cache->edge_count = wall_cache->cluttered ? 0 : (uint8_t)min_int(list.count, WALL_CACHE_EDGES);
    wall_cache->wall_count = wall_cache->wide_count = 0;
    for (int32_t i = 0; i < wall_cache->edge_count; i++) {
        wall_cache->edges[i] = list.found[i].edge;
        wall_cache->wall_count += list.found[i].remoteness == 0;
        wall_cache->wide_count += list.found[i].remoteness <= IN_WIDE_MARGIN;
    }
    mark_walled_subcells(wall_cache, cell);
    wall_cache->has_doors =
        wall_cache->cluttered || wall_cache->has_area_border || finds_a_gap(wall_cache, level, wall_cache->wall_count);
    wall_cache->roomy = !wall_cache->has_doors && wall_cache->wide_count < WALL_CACHE_EDGES &&
                        level_ground_is_uniform(level, NULL, list.wide) && !level_has_shut_gate_in(level, list.wide) &&
                        !finds_a_gap(wall_cache, level, wall_cache->wide_count);
    wall_cache->corner_count = 0;
    if (!wall_cache->has_doors) list_corners(wall_cache, level, cell);
}
