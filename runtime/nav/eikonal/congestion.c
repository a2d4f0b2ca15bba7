#include "nav/eikonal/congestion.h"

#include <string.h>

#define MEMORY_SECONDS 6.0F /* over which the traffic is smoothed */
#define SPREAD 1.5F         /* cells: how far from a person their share fades out */
#define FIXED_POINT 256.0F
#define WALKING_PACE 1.3F /* m/s */
#define JAM_COST 2.4F     /* a metre, for each person a m² who stands in the way */
#define JAM_DENSITY 4.0F  /* a denser crowd costs no more */

enum { FEWEST_STRIPS = 15, MOST_STRIP_CELLS = 16384, MOST_STRIP_PEOPLE = 4096 };

void congestion_free(Congestion *congestion, Memory *memory)
{
    memory_free(memory, congestion->traffic);
    ARRAY_FREE(memory, congestion->tallies);
    *congestion = (Congestion){0};
}

bool congestion_cover(Congestion *congestion, Memory *memory, CellGrid grid)
{
    const CellGrid *own = &congestion->grid;
    if (own->width == grid.width && own->height == grid.height && own->cell == grid.cell &&
        own->origin.x == grid.origin.x && own->origin.y == grid.origin.y)
        return true;
    congestion_free(congestion, memory);
    congestion->traffic = NEW(memory, Traffic, cell_grid_size(&grid));
    if (congestion->traffic) congestion->grid = grid;
    return congestion->traffic != NULL;
}

void congestion_copy(Congestion *copy, Memory *memory, const Congestion *congestion)
{
    if (congestion_cover(copy, memory, congestion->grid))
        memcpy(copy->traffic, congestion->traffic, (size_t)cell_grid_size(&copy->grid) * sizeof(Traffic));
}

bool congestion_open_strip(Congestion *congestion, Memory *memory, int32_t population, Box *out_box)
{
    const CellGrid *grid = &congestion->grid;
    const int32_t strips = max_int(cell_grid_size(grid) / MOST_STRIP_CELLS, population / MOST_STRIP_PEOPLE);
    const int32_t rows = (grid->height - 1) / max_int(strips, FEWEST_STRIPS) + 1;
    const int32_t cells = rows * grid->width;
    if (!ARRAY_RESERVE(memory, congestion->tallies, cells)) return false;
    memset(congestion->tallies.items, 0, (size_t)cells * sizeof(TrafficTally));
    if (congestion->next_row == 0) {
        const float seconds = (float)congestion->ticks * TICK_SECONDS;
        congestion->blend = seconds / (seconds + MEMORY_SECONDS);
        congestion->ticks = 0;
        congestion->crowded = false;
    }
    const CellSpan strip = {congestion->next_row, min_int(congestion->next_row + rows, grid->height) - 1};
    congestion->strip = strip;
    *out_box =
        box_grow((Box){cell_grid_center(grid, 0, strip.first), cell_grid_center(grid, grid->width - 1, strip.last)},
                 SPREAD * grid->cell);
    return true;
}

/* A quadratic B-spline: the shares of a row of cells add up to 1 wherever the person stands. */
static float share_at(float cells_away)
{
    const float distance = fabsf(cells_away);
    const float rest = max_float(SPREAD - distance, 0);
    return distance < 0.5F ? 0.75F - distance * distance : rest * rest / 2;
}

void congestion_count(Congestion *congestion, Vec2 point, Vec2 velocity)
{
    const CellGrid *grid = &congestion->grid;
    const Box near = box_around(point, grid->cell);
    const CellSpan rows = cell_grid_rows(grid, near.low.y, near.high.y);
    const CellSpan columns = cell_grid_columns(grid, near.low.x, near.high.x);
    const CellSpan strip = congestion->strip;
    for (int32_t row = max_int(rows.first, strip.first); row <= min_int(rows.last, strip.last); row++)
        for (int32_t column = columns.first; column <= columns.last; column++) {
            const Vec2 away = vec_scale(vec_sub(point, cell_grid_center(grid, column, row)), grid->cells_per_metre);
            const float share = FIXED_POINT * share_at(away.x) * share_at(away.y);
            const Vec2 flux = vec_scale(vec_limit(velocity, WALKING_PACE), share);
            TrafficTally *tally = &congestion->tallies.items[(row - strip.first) * grid->width + column];
            if (tally->people > INT32_MAX / 2) continue;
            *tally =
                (TrafficTally){tally->people + (int32_t)share, tally->x + (int32_t)flux.x, tally->y + (int32_t)flux.y};
        }
}

bool congestion_close_strip(Congestion *congestion)
{
    const CellGrid *grid = &congestion->grid;
    const float scale = grid->cells_per_metre * grid->cells_per_metre / FIXED_POINT;
    const int32_t first = congestion->strip.first * grid->width;
    const int32_t end = (congestion->strip.last + 1) * grid->width;
    for (int32_t cell = first; cell < end; cell++) {
        const TrafficTally tally = congestion->tallies.items[cell - first];
        Traffic *traffic = &congestion->traffic[cell];
        traffic->density += congestion->blend * ((float)tally.people * scale - traffic->density);
        traffic->flux =
            vec_lerp(traffic->flux, vec_scale(vec((float)tally.x, (float)tally.y), scale), congestion->blend);
        if (traffic->density < 1e-3F) *traffic = (Traffic){0}; /* it would fade into slow denormals */
        congestion->crowded |= traffic_hinders(traffic);
    }
    congestion->next_row = (congestion->strip.last + 1) % grid->height;
    return congestion->next_row == 0;
}

/* A crowd that goes the same way at a walking pace is free, and one that comes the other way costs twice as much as
 * one that stands. */
float traffic_cost(const Traffic *traffic, Vec2 heading)
{
    const float pace = clamp_float(vec_dot(traffic->flux, heading) / (traffic->density * WALKING_PACE), -1, 1);
    return JAM_COST * (min_float(traffic->density, JAM_DENSITY) - FREE_DENSITY) * (1 - pace);
}

TrafficChange congestion_change(const Congestion *congestion, const Congestion *before, const FlowMap *map,
                                const Vec2 *headings)
{
    const CellGrid *grid = &congestion->grid;
    if (before && (!before->traffic || cell_grid_size(&before->grid) != cell_grid_size(grid)))
        return (TrafficChange){0, INFINITY};
    TrafficChange sum = {0, 0};
    for (int32_t cell = 0; cell < cell_grid_size(grid); cell++) {
        const Traffic *now = &congestion->traffic[cell];
        const Traffic *then = before ? &before->traffic[cell] : &(Traffic){0};
        if (!traffic_hinders(now) && !traffic_hinders(then)) continue;
        const uint8_t code = flow_code(map, cell_grid_center(grid, cell % grid->width, cell / grid->width));
        if (code == CODE_LAST || code == CODE_CUT_OFF) continue; /* no way of its leads through there */
        const Vec2 heading = headings[code];
        const float cost = traffic_hinders(now) ? traffic_cost(now, heading) : 0;
        sum.now += cost;
        sum.changed += fabsf(cost - (traffic_hinders(then) ? traffic_cost(then, heading) : 0));
    }
    return (TrafficChange){sum.now * grid->cell * grid->cell, sum.changed * grid->cell * grid->cell};
}
