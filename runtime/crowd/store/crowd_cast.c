/* The columns and the background both lie in rows. A cast takes the rows, and the agents or cells in each, in the
 * direction that it travels, so that a hit cuts the rest of the search short. */
#include "crowd/store/crowd_cast.h"

#include "crowd/background/strip.h"

static const float ROUNDING = 0.01F; /* m: more than a float loses anywhere in a level */

typedef struct CastSearch {
    const Crowd *crowd;
    ThrongSimd simd;
    CrowdCast cast;
    float entry; /* m along the way to the hit so far; negative if the disc began by overlapping it */
} CastSearch;

static inline bool is_near_line(const CrowdCast *cast, Vec2 point, float reach)
{
    return fabsf(vec_cross(cast->direction, vec_sub(point, cast->from))) <= reach;
}

static void try_agent(CastSearch *search, int32_t slot, Vec2 position, float radius)
{
    CrowdCast *cast = &search->cast;
    const Vec2 offset = vec_sub(position, cast->from);
    const float along = vec_dot(offset, cast->direction);
    const float across = vec_cross(cast->direction, offset);
    const float both = radius + cast->radius;
    if (fabsf(across) > both || (along <= 0 && vec_dot(offset, offset) > radius * radius)) return;
    const float entry = along - sqrtf(both * both - across * across);
    if (entry > search->entry || (entry == search->entry && cast->slot && slot > cast->slot)) return;
    if (!slot || !cast->accepts(cast->context, slot, position)) return;
    search->entry = entry;
    cast->length = max_float(entry, 0);
    cast->slot = slot;
}

typedef struct Interval {
    float low, high;
} Interval;

/* The x of all that lies in a band of y, and within `margin` of what is left of the way. Reversed if nothing does. */
static inline Interval across_band(const CrowdCast *cast, Interval band, float margin)
{
    Interval way = {0, cast->length};
    if (fabsf(cast->direction.y) > 1e-9F) {
        const float top = (band.low - margin - cast->from.y) / cast->direction.y;
        const float bottom = (band.high + margin - cast->from.y) / cast->direction.y;
        way = (Interval){max_float(min_float(top, bottom), 0), min_float(max_float(top, bottom), way.high)};
    }
    if (way.low > way.high) return (Interval){1, 0};
    const float first = cast->from.x + cast->direction.x * way.low;
    const float last = cast->from.x + cast->direction.x * way.high;
    return (Interval){min_float(first, last) - margin, max_float(first, last) + margin};
}

/* The outermost rows also hold whoever is beyond them. */
static inline Interval band_of(int32_t row, int32_t rows, float top, float height)
{
    return (Interval){row == 0 ? -INFINITY : top + (float)row * height,
                      row == rows - 1 ? INFINITY : top + (float)(row + 1) * height};
}

static Box cast_bounds(const CrowdCast *cast, float margin)
{
    const Vec2 end = vec_along(cast->from, cast->direction, cast->length);
    return box_grow(box_union((Box){cast->from, cast->from}, (Box){end, end}), margin);
}

static void search_row(CastSearch *search, const GridRow *row, Interval band, float margin)
{
    const Grid *grid = &search->crowd->grid;
    const Columns *c = &search->crowd->store.now;
    const CrowdCast start = search->cast;
    const float reach = start.radius + grid->widest;
    const bool rightward = start.direction.x >= 0;
    const int32_t step = rightward ? 1 : -1;
    const int32_t end = rightward ? row_end(row) : row->first - 1;
    Interval x = across_band(&start, band, margin);
    if (x.low > x.high) return;
    for (int32_t index = rightward ? grid_seek(grid, row, x.low) : grid_seek(grid, row, x.high) - 1;
         index != end && grid->sorted_x[index] >= x.low && grid->sorted_x[index] <= x.high; index += step) {
        if (!is_near_line(&start, column_position(c, index), reach)) continue;
        try_agent(search, c->slot[index], column_position(c, index), c->radius[index]);
        if (search->cast.slot && search->cast.slot == c->slot[index]) x = across_band(&search->cast, band, margin);
    }
}

static void search_rows(CastSearch *search)
{
    const Grid *grid = &search->crowd->grid;
    const CrowdCast *cast = &search->cast;
    const float margin = cast->radius + grid->widest + grid_displacement(grid) + ROUNDING;
    const int32_t step = cast->direction.y >= 0 ? 1 : -1;
    const float ahead = (float)step * margin;
    for (int32_t row = grid_row_of(grid, cast->from.y - ahead);
         (grid_row_of(grid, cast->from.y + cast->direction.y * cast->length + ahead) - row) * step >= 0; row += step)
        if (grid->rows.items[row].count > 0)
            search_row(search, &grid->rows.items[row], band_of(row, grid->row_count, grid->top, ROW_HEIGHT), margin);
}

static bool try_newcomer(void *context, int32_t index)
{
    CastSearch *search = context;
    const Columns *c = &search->crowd->store.now;
    try_agent(search, c->slot[index], column_position(c, index), c->radius[index]);
    return true;
}

static void search_cell(CastSearch *search, int32_t cell)
{
    const Background *background = &search->crowd->background;
    const CrowdCast *cast = &search->cast;
    const int64_t tick = search->crowd->tick;
    const float reach = cast->radius + background->widest + ROUNDING;
    ChunkInStrip *in_strip = WIDE_PICK(search->simd, chunk_in_strip);
    for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = background->chunks.items[at].next) {
        const float half = cast->length / 2;
        const Strip strip = {vec_along(cast->from, cast->direction, half), cast->direction, half + reach, reach};
        for (uint32_t bits = in_strip(background, at, tick, &strip); bits; bits &= bits - 1) {
            const BackgroundAgent *agent = background_agents_of(background, at) + __builtin_ctz(bits);
            const BackgroundSegment *segment = segments_of(background, at) + __builtin_ctz(bits);
            try_agent(search, agent->slot, segment_position(background, segment, tick), agent->radius);
        }
    }
}

static void search_background(CastSearch *search)
{
    const Background *background = &search->crowd->background;
    const CrowdCast *cast = &search->cast;
    const float margin = cast->radius + background->widest + background_farthest_walked(background);
    const float side = SUBCELLS_PER_SIDE / background->subcells_per_metre;
    const CellRange range = background_cells(background, cast_bounds(cast, margin));
    for (int32_t i = range.rows.first; i <= range.rows.last; i++) {
        const int32_t row = cast->direction.y >= 0 ? i : range.rows.first + range.rows.last - i;
        for (int32_t j = range.columns.first; j <= range.columns.last; j++) {
            const int32_t column = cast->direction.x >= 0 ? j : range.columns.first + range.columns.last - j;
            const Interval x = across_band(cast, band_of(row, background->rows, background->origin.y, side), margin);
            if (x.low > x.high) break;
            const Interval own = band_of(column, background->columns, background->origin.x, side);
            if (x.low <= own.high && x.high >= own.low) search_cell(search, row * background->columns + column);
        }
    }
}

void crowd_cast(const Crowd *crowd, ThrongSimd simd, CrowdCast *cast)
{
    CastSearch search = {crowd, simd, *cast, cast->length};
    search.cast.slot = 0;
    if (crowd->grid.sorted > 0) search_rows(&search);
    if (crowd->grid.sorted < crowd->store.used)
        grid_visit_newcomers(&crowd->grid, &crowd->store, cast_bounds(&search.cast, cast->radius + crowd->grid.widest),
                             try_newcomer, &search);
    if (crowd->background.count > 0) search_background(&search);
    for (int32_t i = 0; i < crowd->flyers.count; i++) {
        const Flyer *flyer = &crowd->flyers.items[i];
        if (is_near_line(cast, crowd->flyers.poses[i].position, cast->radius + flyer->radius))
            try_agent(&search, flyer->slot, crowd->flyers.poses[i].position, flyer->radius);
    }
    *cast = search.cast;
}
