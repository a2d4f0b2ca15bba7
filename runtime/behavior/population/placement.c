#include "behavior/population/placement.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "crowd/tiers/tiers.h"

static const float LOOSE_COVERAGE = 0.3F;  /* share of the ground that random spots still cover with ease */
static const float TIGHTEST_PITCH = 2.02F; /* radii */
static const float SPILL_GROWTH = 1.2F;
static const float BAND = 16; /* m */
static const float ROW_PITCH = 0.8660254F;

enum {
    TRIES_FOR_ROOM = 24,
    TRIES_FOR_GROUND = 400, /* most of a place may be wall */
    LONGEST_ROUND = 1 << 17,
    AHEAD = 12,        /* spots between two stages of prefetching */
    MOST_COMPARED = 32 /* neighbours of one spot, so that an overfull place is not quadratic */
};

Placement placement_begin(const Crowd *crowd, const Place *place, const Profile *profile, int32_t count, float radius,
                          uint64_t seed)
{
    Placement placement = {crowd,
                           &profile->mask,
                           flight_flies(&profile->traits.flight),
                           place_region(crowd->things, place),
                           place->point,
                           .random = {.seed = seed}};
    const float needed = (float)count * PI * radius * radius;
    placement.spread = max_float(4 * radius, sqrtf(needed / (PI * LOOSE_COVERAGE)));
    const float area = placement.region ? region_area(placement.region) : 0;
    if (area == 0 || needed < LOOSE_COVERAGE * area || count < TRIES_FOR_ROOM) return placement;

    placement.pitch = max_float(0.97F * sqrtf(area / ((float)count * ROW_PITCH)), TIGHTEST_PITCH * radius);
    placement.lattice = region_bounds(placement.region);
    const Vec2 size = vec_scale(vec_sub(placement.lattice.high, placement.lattice.low), 1 / placement.pitch);
    placement.lattice_columns = (int32_t)size.x + 1;
    const int64_t points = placement.lattice_columns * ((int64_t)(size.y / ROW_PITCH) + 1);
    placement.lattice_size = points <= (int64_t)TRIES_FOR_GROUND * count ? points : 0;
    return placement;
}

bool placement_is_tightest(const Placement *placement, int32_t count, int32_t expected, float radius)
{
    /* A lattice is not worth walking for a few, nor over a place that has next to no room. */
    if (!placement->region || region_area(placement->region) == 0 || count < TRIES_FOR_ROOM) return true;
    return expected / TRIES_FOR_ROOM >= count || placement->pitch == TIGHTEST_PITCH * radius;
}

void placement_expect_many(Placement *placement, int32_t count, int32_t most_together, float radius, ThrongTier wanted)
{
    const Crowd *crowd = placement->crowd;
    const bool in_background = wanted == THRONG_TIER_AUTO
                                   ? crowd->tiers.focus_bits || count > tiers_mid_vacancies(&crowd->tiers)
                                   : wanted == THRONG_TIER_BACKGROUND;
    if (!in_background || !placement->region || region_area(placement->region) == 0 || placement->airborne ||
        placement->lattice_size > 0)
        return;
    occupancy_open(&placement->occupancy, crowd, region_bounds(placement->region), count, radius + PLACEMENT_GAP);
    if (!placement->occupancy.tiles) return;
    placement->expected = count;
    placement->most_together = most_together;
    placement->drawn = NEW(crowd->memory, Vec2, min_int(count, LONGEST_ROUND));
    placement->order = NEW(crowd->memory, uint64_t, 2 * min_int(count, LONGEST_ROUND));
    if (!placement->drawn || !placement->order) placement_end(placement);
}

void placement_note(Placement *placement, Vec2 spot, float radius)
{
    occupancy_add(&placement->occupancy, spot, radius);
    placement->expected--;
}

void placement_end(Placement *placement)
{
    Memory *memory = placement->crowd->memory;
    occupancy_close(&placement->occupancy, memory);
    memory_free(memory, placement->drawn);
    memory_free(memory, placement->order);
    placement->drawn = NULL;
    placement->order = NULL;
}

typedef struct GapQuery {
    const Crowd *crowd;
    Vec2 spot;
    float radius, gap;
    int32_t compared;
} GapQuery;

static bool measure_gap(void *context, int32_t slot, Vec2 position)
{
    GapQuery *query = context;
    const float gap = vec_distance(position, query->spot) - query->radius - agent_radius(&query->crowd->agents[slot]);
    query->gap = min_float(query->gap, gap);
    return ++query->compared < MOST_COMPARED || query->gap >= 0;
}

static float gap_at(const Placement *placement, Vec2 spot, float radius)
{
    const Crowd *crowd = placement->crowd;
    GapQuery query = {crowd, spot, radius, PLACEMENT_GAP, 0};
    if (placement->planned) query.gap = planned_spots_gap(placement->planned, spot, radius, query.gap);
    if (query.gap < 0) return query.gap;
    crowd_visit(crowd, box_around(spot, radius + crowd_widest(crowd) + PLACEMENT_GAP), measure_gap, &query);
    return query.gap;
}

static bool is_ground(const Placement *placement, Vec2 spot, float radius)
{
    const Level *level = placement->crowd->level;
    return level_fits(level, spot, radius) && level_allows(level, placement->mask, spot);
}

static bool next_on_lattice(Placement *placement, float radius, Vec2 *out_spot)
{
    while (placement->lattice_next < placement->lattice_size) {
        const int64_t row = placement->lattice_next / placement->lattice_columns;
        const int64_t column = placement->lattice_next++ % placement->lattice_columns;
        const float shake = max_float(0, 0.35F * (placement->pitch - 2 * radius));
        const Vec2 cell = vec((float)column + (row % 2 ? 0.75F : 0.25F), ((float)row + 0.5F) * ROW_PITCH);
        Vec2 spot = vec_along(placement->lattice.low, cell, placement->pitch);
        spot.x += random_between(&placement->random, -shake, shake);
        spot.y += random_between(&placement->random, -shake, shake);
        if (!region_contains(placement->region, spot) || !is_ground(placement, spot, radius) ||
            gap_at(placement, spot, radius) < 0)
            continue;
        *out_spot = spot;
        return true;
    }
    return false;
}

static Vec2 draw_around(Placement *placement, Vec2 center, float reach)
{
    const Vec2 direction = vec_from_angle(random_between(&placement->random, -PI, PI));
    return vec_along(center, direction, reach * sqrtf(random_unit(&placement->random)));
}

static Vec2 draw_spot(Placement *placement)
{
    return placement->region ? region_random_point(placement->region, &placement->random)
                             : draw_around(placement, placement->center, placement->spread);
}

/* There is room anywhere in the air that is over the map. */
static PlacementResult next_in_the_air(Placement *placement, Vec2 *out_spot)
{
    for (int32_t attempt = 0; attempt < TRIES_FOR_GROUND; attempt++) {
        const Vec2 spot = draw_spot(placement);
        if (!box_contains(level_bounds(placement->crowd->level), spot)) continue;
        *out_spot = spot;
        return PLACEMENT_FREE;
    }
    return PLACEMENT_NONE;
}

static bool draw_ground(Placement *placement, float radius, Vec2 *out_spot)
{
    *out_spot = draw_spot(placement);
    const Level *level = placement->crowd->level;
    Vec2 from = *out_spot;
    if (placement->spill > 0) *out_spot = draw_around(placement, from, placement->spill);
    if (placement->region)
        return is_ground(placement, *out_spot, radius) &&
               (placement->spill == 0 || level_in_sight(level, from, *out_spot));
    return is_ground(placement, *out_spot, radius) &&
           level_free_spot(level, placement->center, radius, PLACEMENT_REACH, &from) &&
           level_in_sight(level, from, *out_spot);
}

/* A place that is thinner than a body, or lies along a wall, still has ground beside it. */
static bool nudge_to_ground(Placement *placement, float radius, Vec2 *out_spot)
{
    const Vec2 point =
        placement->region ? region_random_point(placement->region, &placement->random) : placement->center;
    const Level *level = placement->crowd->level;
    return level_is_open(level, point) && level_free_spot(level, point, radius, PLACEMENT_REACH, out_spot) &&
           level_allows(level, placement->mask, *out_spot);
}

/* No more than are sure to be tried, or the top of the place would get more than its share. They are tried band by
 * band, so that each finds the walls and the neighbours of the last in the cache. */
static void draw_round(Placement *placement)
{
    const int32_t count = clamp_int(placement->expected / placement->most_together, 1, LONGEST_ROUND);
    const Box box = region_bounds(placement->region);
    for (int32_t i = 0; i < count; i++) {
        placement->drawn[i] = draw_spot(placement);
        const Vec2 at = vec_sub(placement->drawn[i], box.low);
        placement->order[i] = sort_key(floorf(at.y / BAND) * (box.high.x - box.low.x) + at.x, i);
    }
    sort_float_keys(placement->order, placement->order + count, count);
    placement->drawn_count = count;
    placement->tried = 0;
}

/* Each of these lines is found through the one before. */
static void fetch_ahead(const Placement *placement, const uint64_t *key)
{
    const Level *level = placement->crowd->level;
    const Vec2 soon = placement->drawn[(uint32_t)key[AHEAD]];
    prefetch(&placement->drawn[(uint32_t)key[3 * AHEAD]]);
    level_prefetch_cell(level, placement->drawn[(uint32_t)key[2 * AHEAD]]);
    level_prefetch_walls(level, soon);
    level_prefetch_pieces(level, soon);
    occupancy_prefetch(&placement->occupancy, soon);
}

static bool next_by_occupancy(Placement *placement, float radius, Vec2 *out_spot)
{
    /* In order, a long run of misses is only a wide wall. */
    for (int32_t misses = 0; placement->occupancy.tiles && misses < TRIES_FOR_GROUND + placement->drawn_count;
         misses++) {
        if (placement->tried == placement->drawn_count) draw_round(placement);
        const uint64_t *key = &placement->order[placement->tried++];
        if (placement->tried + 3 * AHEAD <= placement->drawn_count) fetch_ahead(placement, key);
        Vec2 spot = placement->drawn[(uint32_t)*key];
        if (!occupancy_snap_is_free(&placement->occupancy, &spot) || !is_ground(placement, spot, radius) ||
            !region_contains(placement->region, spot))
            continue;
        *out_spot = spot;
        return true;
    }
    /* What room is left is too tight for the occupancy grid to show. */
    placement_end(placement);
    return false;
}

PlacementResult placement_next(Placement *placement, float radius, Vec2 *out_spot)
{
    if (placement->airborne) return next_in_the_air(placement, out_spot);
    if (next_on_lattice(placement, radius, out_spot)) return PLACEMENT_FREE;
    if (next_by_occupancy(placement, radius, out_spot)) {
        placement_note(placement, *out_spot, radius);
        return PLACEMENT_FREE;
    }
    float best = -INFINITY;
    int32_t grounds = 0;
    int32_t attempt = 0;
    for (; attempt < TRIES_FOR_GROUND + TRIES_FOR_ROOM && grounds < TRIES_FOR_ROOM; attempt++) {
        Vec2 spot;
        if (attempt < TRIES_FOR_GROUND ? !draw_ground(placement, radius, &spot)
                                       : !nudge_to_ground(placement, radius, &spot))
            continue;
        grounds++;
        const float gap = gap_at(placement, spot, radius);
        if (gap > best) *out_spot = spot;
        if (gap >= PLACEMENT_GAP) return PLACEMENT_FREE;
        best = max_float(best, gap);
    }
    if (best >= 0) return PLACEMENT_FREE;
    /* Around a point, walls or others may have taken the room that was reckoned with. */
    if (grounds && !placement->region) placement->spread += 0.5F * radius;
    /* Where tries run out before grounds do, it is walled in, and to look farther would only find less. */
    if (placement->spills && attempt < TRIES_FOR_GROUND) {
        placement->spread *= SPILL_GROWTH;
        placement->spill = placement->region ? SPILL_GROWTH * placement->spill + radius : 0;
    } else if (placement->spills && placement->region && placement->spill == 0) {
        placement->spill = 2 * radius;
    }
    return grounds ? PLACEMENT_CROWDED : PLACEMENT_NONE;
}

ThrongStatus placement_clear_of_walls(const Crowd *crowd, const char *key, Vec2 point, float radius, Error *error,
                                      Vec2 *out_spot)
{
    const Units *units = &crowd->units;
    *out_spot = point;
    if (level_fits(crowd->level, point, radius) ||
        level_free_spot(crowd->level, point, radius, PLACEMENT_REACH, out_spot))
        return THRONG_OK;
    return FAIL(error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is in a wall, with no free spot within %g", key,
                units_x_out(units, floors_real_position(crowd->floors, point).x),
                units_y_out(units, floors_real_position(crowd->floors, point).y),
                units_length_out(units, PLACEMENT_REACH));
}
