#include "crowd/background/wall_cache.h"

#include "level/shapes/geometry.h"

#include <string.h>

typedef struct Candidate {
    float remoteness; /* 0 within the margin */
    CachedWall edge;
} Candidate;

typedef struct Survey {
    Box near;
    int32_t count;
    Candidate found[MOST_EDGES + 2]; /* in order; one past the most shows that there are too many */
} Survey;

/* The order must not depend on that of the level's index, which a restored world does not share. */
static int compare(const Candidate *a, const Candidate *b)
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
    Survey *survey = context;
    const Wall wall = {a, b, radius};
    const Vec2 span = vec_sub(b, a);
    const float square = vec_dot(span, span);
    Candidate candidate = {0, {a, span, square > 1e-12F ? 1 / square : 0, radius}};
    if (!box_overlaps(wall_bounds(&wall), survey->near)) {
        if (!edge_lines_a_street(&candidate.edge)) return;
        candidate.remoteness = max_float(1, wall_distance(&wall, box_center(survey->near)));
    }
    int32_t at = survey->count;
    while (at > 0 && compare(&candidate, &survey->found[at - 1]) < 0) at--;
    if (at > 0 && compare(&candidate, &survey->found[at - 1]) == 0) return;
    memmove(&survey->found[at + 1], &survey->found[at], (size_t)(survey->count - at) * sizeof candidate);
    survey->found[at] = candidate;
    survey->count = min_int(survey->count + 1, MOST_EDGES + 1);
}

/* Those that reach into the edge's bounds, and across its line, once both are grown by the room. */
static uint64_t plots_beside(const CachedWall *edge, Box cell, float room)
{
    const float side = (cell.high.x - cell.low.x) / SUBCELLS_PER_SIDE;
    const CellGrid plots = {cell.low, side, 1 / side, SUBCELLS_PER_SIDE, SUBCELLS_PER_SIDE};
    const Wall wall = {edge->from, vec_add(edge->from, edge->span), edge->radius + room};
    const CellSpan rows = cell_grid_wall_rows(&plots, &wall);
    uint64_t bits = 0;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const CellSpan columns = cell_grid_wall_columns(&plots, &wall, row);
        for (int32_t column = columns.first; column <= columns.last; column++)
            bits |= 1ULL << (uint32_t)(row * SUBCELLS_PER_SIDE + column);
    }
    return bits;
}

void wall_cache_fill(WallCache *wall_cache, const Level *level, Box cell)
{
    Survey survey = {.near = box_grow(cell, WALL_CACHE_MARGIN)};
    level_visit_walls(level, box_grow(cell, WIDEST_STREET), consider, &survey);
    wall_cache->uneven = !level_ground_is_uniform(level, survey.near);
    wall_cache->cluttered = survey.count > MOST_EDGES && survey.found[MOST_EDGES].remoteness == 0;
    wall_cache->walled_plots[0] = wall_cache->walled_plots[1] =
        wall_cache->cluttered || wall_cache->uneven ? UINT64_MAX : 0;
    wall_cache->edge_count = wall_cache->cluttered ? 0 : (uint8_t)min_int(survey.count, MOST_EDGES);
    wall_cache->wall_count = 0;
    for (int32_t i = 0; i < wall_cache->edge_count; i++) {
        wall_cache->edges[i] = survey.found[i].edge;
        if (survey.found[i].remoteness > 0) continue;
        wall_cache->wall_count++;
        for (int32_t length = 0; length < COUNT_OF(wall_cache->walled_plots); length++)
            wall_cache->walled_plots[length] |=
                plots_beside(&wall_cache->edges[i], cell, open_plot_clearance(length > 0));
    }
}
