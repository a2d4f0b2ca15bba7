#include "behavior/population/spawn_plan.h"

#include "crowd/store/agent_traits.h"
#include "level/shapes/region_pieces.h"

static const float PACKED_COVERAGE = 0.9F; /* share of the ground that discs cover at their tightest */
static const float TIGHTENING = 1.15F;     /* at least, in the density of one lattice against the last */

enum {
    MISSES_INSIDE = 4, /* in a row, after which a place is too full for random spots */
    MISSES_BESIDE = 48 /* and after which there is no room in sight of it either */
};

static float radius_of(const SpawnPlan *plan, int32_t number)
{
    return crowd_draw_trait(plan->crowd, plan->sizes, crowd_later_id(plan->crowd, number), THRONG_TRAIT_RADIUS);
}

static float area_around(const Level *level, Box box)
{
    box = box_common(box_grow(box, PLACEMENT_REACH), level_bounds(level));
    return max_float(box.high.x - box.low.x, 0) * max_float(box.high.y - box.low.y, 0);
}

/* At most so many fit in the place and within PLACEMENT_REACH of it, whoever else is there. */
static double capacity_of(const SpawnPlan *plan, const Region *region)
{
    const Level *level = plan->crowd->level;
    double area = area_around(level, region ? region_bounds(region) : level_bounds(level));
    if (region) {
        int32_t count;
        const Piece *pieces = region_pieces(region, &count);
        double by_pieces = 0;
        for (int32_t i = 0; i < count && by_pieces < area; i++) by_pieces += area_around(level, pieces[i].bounds);
        area = fmin(area, by_pieces);
    }
    const TraitRange range = plan->sizes->numbers[THRONG_TRAIT_RADIUS];
    const float radius = traits_give(plan->sizes, THRONG_TRAIT_RADIUS) ? (range.low + range.high) / 2 : DEFAULT_RADIUS;
    return PACKED_COVERAGE * area / (PI * radius * radius);
}

/* Returns whether all have found room. */
static bool fill(SpawnPlan *plan, Placement *placement)
{
    planned_spots_clear(&plan->spots);
    placement->planned = &plan->spots;
    placement_expect_many(placement, plan->count, 1, traits_widest_radius(plan->sizes), plan->tier);
    for (int32_t misses = 0;
         plan->spots.count < plan->count && misses < (placement->spills ? MISSES_BESIDE : MISSES_INSIDE);) {
        Vec2 spot;
        const float radius = radius_of(plan, plan->spots.count);
        const PlacementResult result = placement_next(placement, radius, &spot);
        plan->has_ground |= result != PLACEMENT_NONE || !placement->region;
        if (!plan->has_ground) break;
        misses = result == PLACEMENT_FREE ? 0 : misses + 1;
        if (misses == 0) planned_spots_add(&plan->spots, spot, radius);
    }
    placement_end(placement);
    return plan->spots.count == plan->count;
}

/* Walls and others take some of a place, so each try lays its lattice out for more than the last. */
static bool fill_ever_tighter(SpawnPlan *plan, Placement placement, uint64_t seed)
{
    const float widest = traits_widest_radius(plan->sizes);
    for (float expected = (float)plan->count;;) {
        placement.spills = placement_is_tightest(&placement, plan->count, (int32_t)expected, widest);
        if (fill(plan, &placement)) return true;
        if (placement.spills || !plan->has_ground) return false;
        expected *= max_float((float)plan->count / (float)(plan->spots.count + 1), TIGHTENING);
        expected = min_float(expected, 64.0F * THRONG_MAX_AGENTS);
        placement = placement_begin(plan->crowd, plan->at, plan->profile, (int32_t)expected, widest, seed);
    }
}

ThrongStatus spawn_plan_make(SpawnPlan *plan, Error *error)
{
    const Crowd *crowd = plan->crowd;
    const uint64_t seed = hash_mix(crowd->seed, crowd_next_id(crowd));
    const float widest = traits_widest_radius(plan->sizes);
    const Placement placement = placement_begin(crowd, plan->at, plan->profile, plan->count, widest, seed);
    Vec2 spot = plan->at->point;
    if (!placement.region && !placement.airborne)
        TRY(placement_clear_of_walls(crowd, "at", spot, plan->count == 1 ? radius_of(plan, 0) : widest, error, &spot));
    const double capacity = plan->count > 1 && !placement.airborne ? capacity_of(plan, placement.region) : INFINITY;
    if (plan->count > capacity && capacity > 0)
        return FAIL(error, THRONG_ERROR_NO_ROOM,
                    "count: %d do not fit, as the place and the ground beside it hold at most %.0f; give a larger "
                    "place, or let a spawner bring them in over time",
                    plan->count, floor(capacity));
    if (!planned_spots_open(&plan->spots, crowd->memory, plan->count, 2 * widest + PLACEMENT_GAP))
        return FAIL_MEMORY(error);
    if (plan->count == 1 && plan->at->type == PLACE_POINT) {
        planned_spots_add(&plan->spots, spot, widest);
        return THRONG_OK;
    }
    if (fill_ever_tighter(plan, placement, seed)) return THRONG_OK;
    if (!plan->has_ground)
        return FAIL(error, THRONG_ERROR_NO_ROOM, "at: the place has no ground that this agent may stand on");
    return FAIL(error, THRONG_ERROR_NO_ROOM,
                "count: only %d of %d find room in the place or in sight of it; give a larger place, or let a spawner "
                "bring them in over time",
                plan->spots.count, plan->count);
}
