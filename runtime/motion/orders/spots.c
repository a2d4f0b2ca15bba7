#include "motion/orders/spots.h"

#include "crowd/defs/model.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/tiers/tiers.h"
#include "motion/following/doorways.h"

static const float STANDING_GAP = 0.15F;  /* m between two who stand */
static const float VISIT_REACH = 20.0F;   /* m: the farthest that a visitor looks for a spot in sight */
static const float AISLE_WIDTH = 0.65F;   /* m left free beside a goal and its queue */
static const float COUNTER_REACH = 2.0F;  /* m: a visitor turns to a wall this near, taking it for the counter */
static const float DOOR_CLEARANCE = 1.5F; /* m that a crowd leaves free past the door that it came through */
static const float STEP = 0.5F;           /* m */
static const float TIGHT = 0.25F;         /* of a goal's area */
static const float FAN = 0.95F; /* the radius of half a disc of agents, over their pitch and the root of their number */

enum { TRIES = 8 };

typedef struct SpotSearch {
    Crowd *crowd;
    int32_t slot;
    const Agent *agent;
    float radius;
    float gap;
    Vec2 from, spot;
    Random random;
} SpotSearch;

static SpotSearch begin_search(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return (SpotSearch){crowd,
                        slot,
                        agent,
                        agent_radius(agent),
                        STANDING_GAP + agent_trait(crowd, slot, THRONG_TRAIT_PERSONAL_SPACE),
                        crowd_position(crowd, slot),
                        .random = {.seed = crowd_random_bits(crowd, slot)}};
}

static bool leaves_room(void *context, int32_t slot, Vec2 position)
{
    const SpotSearch *search = context;
    const Agent *other = &search->crowd->agents[slot];
    const bool has_spot = !other->body && (other->order.has_spot || order_is_approaching(&other->order));
    if (slot == search->slot || (!has_spot && order_is_walking(&other->order))) return true;
    const float apart = search->radius + agent_radius(other) + search->gap;
    return vec_distance_squared(has_spot ? other->order.spot : position, search->spot) > apart * apart;
}

static bool is_ground(const SpotSearch *search, Vec2 spot)
{
    const Level *level = search->crowd->level;
    return level_fits(level, spot, search->radius) && level_allows(level, &search->agent->profile->mask, spot);
}

static bool is_in_sight(const SpotSearch *search, Vec2 spot)
{
    return crowd_can_walk(search->crowd, search->slot, search->from, spot);
}

/* Takes the spot if it is free. `claimed_from` is how far away those may still be who have claimed it. */
static bool take(SpotSearch *search, Vec2 spot, float claimed_from, Vec2 *out_spot)
{
    search->spot = spot;
    if (!is_ground(search, spot)) return false;
    if (!tiers_is_remote(search->crowd, search->agent, spot) &&
        !crowd_visit(search->crowd, box_around(spot, claimed_from), leaves_room, search))
        return false;
    *out_spot = spot;
    return true;
}

static Vec2 random_near(SpotSearch *search, Vec2 center, float least, float most)
{
    const Vec2 direction = vec_from_angle(random_between(&search->random, -PI, PI));
    return vec_along(center, direction, random_between(&search->random, least, most));
}

/* On the very edge, a nudge from the others would put one outside. */
static bool is_well_inside(const SpotSearch *search, Vec2 spot)
{
    const Target *target = search->agent->order.target;
    const float margin = target->users > 1 ? STANDING_GAP : 0;
    const Vec2 offsets[] = {{0, 0}, {margin, 0}, {-margin, 0}, {0, margin}, {0, -margin}};
    for (int32_t i = 0; i < COUNT_OF(offsets); i++)
        if (!region_contains(target->region, vec_add(spot, offsets[i]))) return false;
    return true;
}

/* From `depth` ahead of it, nearer and nearer. */
static bool take_ahead(SpotSearch *search, Vec2 onward, float depth, float spread, Vec2 *out_spot)
{
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const float reach = depth * (float)(TRIES - attempt) / TRIES;
        const Vec2 spot = random_near(search, vec_along(search->from, onward, reach), 0, spread * reach);
        if (is_well_inside(search, spot) && is_in_sight(search, spot) &&
            take(search, spot, max_float(2, reach) + search->radius, out_spot))
            return true;
    }
    return false;
}

bool spot_find_inside(Crowd *crowd, int32_t slot, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    const Target *target = search.agent->order.target;
    const float depth = min_float(1 + 2 * search.radius * sqrtf((float)target->users), 12);
    /* Where they will need much of the goal, the first have to go to the back of it. */
    const float pitch = 2 * search.radius + search.gap;
    const bool tight = (float)target->users * pitch * pitch > TIGHT * region_area(target->region);
    const Vec2 onward = vec_from_angle(crowd_motion(crowd, slot).heading);
    if (tight && take_ahead(&search, onward, depth, 0.6F, out_spot)) return true;
    if (take_ahead(&search, onward, 0.5F * depth, 0.8F, out_spot)) return true;
    /* One who has been shoved about at the edge may face anywhere. */
    const Box box = region_bounds(target->region);
    const Vec2 inward = vec_unit(vec_sub(box_center(box), search.from));
    return !is_well_inside(&search, search.from) && take_ahead(&search, inward, 0.5F * depth, 0.8F, out_spot);
}

static bool take_just_inside(SpotSearch *search, Vec2 *out_spot)
{
    const Region *region = search->agent->order.target->region;
    const Vec2 inward = vec_unit(vec_sub(region_nearest(region, search->from), search->from));
    search->gap = SKIN;
    for (int attempt = 0; attempt < 16 * TRIES; attempt++) {
        const float reach = search->radius * (1 + 0.1F * (float)attempt);
        const Vec2 spot = random_near(search, vec_along(search->from, inward, 0.5F * reach), 0, reach);
        if (is_well_inside(search, spot) && is_in_sight(search, spot) && take(search, spot, 2 + reach, out_spot))
            return true;
    }
    return false;
}

static StepIn step_into_region(SpotSearch *search, const Fields *fields, Vec2 *out_spot)
{
    const Order *order = &search->agent->order;
    if (is_well_inside(search, search->from)) return STEP_IN_NEEDLESS;
    if (take_just_inside(search, out_spot)) return STEP_IN_NOW;
    if (region_contains(order->target->region, search->from)) return STEP_IN_NEEDLESS;
    if (spot_find_inside(search->crowd, search->slot, out_spot)) return STEP_IN_NOW;
    if (!target_has_room(order->target, search->radius)) return STEP_IN_NEEDLESS;
    /* A doorpost may hide every gap. */
    Vec2 way;
    if (order->field == NO_FIELD || is_in_sight(search, region_nearest(order->target->region, search->from)))
        return STEP_IN_LATER;
    const Flow flow = fields_flow(fields, order->field, search->from, search->radius, &way);
    if (flow != FLOW_ONWARD && flow != FLOW_NEAR) return STEP_IN_NEEDLESS;
    float clearance;
    *out_spot =
        level_move(search->crowd->level, search->from, vec_along(search->from, way, STEP), search->radius, &clearance);
    return STEP_IN_NOW;
}

/* Those who come through a door fan out, so it may lie some way to either side of that angle from their point. */
static bool find_door(const SpotSearch *search, float angle, Vec2 *out_door)
{
    enum { DIRECTIONS = 9 };
    const Target *target = search->agent->order.target;
    if (target->users < FEWEST_TO_BLOCK) return false;
    const float crowd_radius = 0.6F * (2 * search->radius + search->gap) * sqrtf((float)target->users);
    for (int i = 0; i < DIRECTIONS; i++) {
        const int turns = i % 2 ? (i + 1) / 2 : -i / 2;
        const Vec2 back = vec_from_angle(angle + 0.2F * (float)turns);
        if (doorway_find(search->crowd->level, target->place.point, back, 2 * crowd_radius + 1, crowd_radius, out_door))
            return true;
    }
    return false;
}

/* The crowd will be half a disc about the door, and fills it from the rim inward. Each failure widens the search. */
static bool take_past_door(SpotSearch *search, Vec2 door, Vec2 *out_spot)
{
    const Target *target = search->agent->order.target;
    const float pitch = 2 * search->radius + search->gap;
    const float rim =
        min_float(DOOR_CLEARANCE + FAN * pitch * sqrtf((float)(target->users - target->arrived)), VISIT_REACH);
    const float whole = min_float(FAN * pitch * sqrtf((float)target->users), VISIT_REACH);
    const float onward = vec_angle(vec_sub(target->place.point, door));
    for (int attempt = 0; attempt < 8 * TRIES; attempt++) {
        const float slack = (float)attempt / (8 * TRIES);
        const Vec2 direction = vec_from_angle(onward + random_between(&search->random, -0.45F, 0.45F) * PI);
        const float wanted =
            rim * (1 - 0.5F * slack) + random_between(&search->random, 0, slack * (0.5F * rim + whole));
        const float reach =
            wanted * level_sweep(search->crowd->level, door, vec_along(door, direction, wanted), search->radius);
        /* Where a wall cuts the disc short, they line that first. */
        const float from_wall = reach < wanted ? slack * reach * random_between(&search->random, 0, 0.7F) : 0;
        const Vec2 spot = vec_along(door, direction, reach - from_wall - STANDING_GAP);
        if (vec_distance(spot, door) > DOOR_CLEARANCE && is_in_sight(search, spot) &&
            take(search, spot, reach + 2, out_spot))
            return true;
    }
    return false;
}

bool spot_find_past_door(Crowd *crowd, int32_t slot, Vec2 *out_spot)
{
    if (crowd->agents[slot].order.target->users < FEWEST_TO_BLOCK) return false;
    SpotSearch search = begin_search(crowd, slot);
    Vec2 door;
    return find_door(&search, crowd_motion(crowd, slot).heading + PI, &door) && take_past_door(&search, door, out_spot);
}

/* Only when there is room beyond it. */
static StepIn step_through_door(SpotSearch *search, Vec2 *out_spot)
{
    const Vec2 point = search->agent->order.target->place.point;
    Vec2 door;
    if (level_fits(search->crowd->level, search->from, DOOR_CLEARANCE) ||
        !find_door(search, vec_angle(vec_sub(search->from, point)), &door))
        return STEP_IN_NEEDLESS;
    const Vec2 inward = vec_unit(vec_sub(point, door));
    if (vec_distance(search->from, door) > 2 * DOOR_CLEARANCE ||
        vec_dot(vec_sub(search->from, door), inward) > search->radius)
        return STEP_IN_NEEDLESS;
    for (int attempt = 0; attempt < 16 * TRIES; attempt++) {
        const float reach = search->radius * (2 + 0.1F * (float)attempt);
        const Vec2 spot = random_near(search, vec_along(door, inward, reach), 0, reach - 2 * search->radius);
        if (!crowd_can_walk(search->crowd, search->slot, door, spot) || !take(search, spot, 2 + reach, out_spot))
            continue;
        if (!is_in_sight(search, spot)) *out_spot = door;
        return STEP_IN_NOW;
    }
    return STEP_IN_NEEDLESS;
}

StepIn spot_find_to_step_in(Orders *orders, int32_t slot, Vec2 *out_spot)
{
    Crowd *crowd = orders->crowd;
    const Target *target = crowd->agents[slot].order.target;
    if (!target_has_region(target) && target->place.type != PLACE_POINT) return STEP_IN_NEEDLESS;
    SpotSearch search = begin_search(crowd, slot);
    return target_has_region(target) ? step_into_region(&search, orders->fields, out_spot)
                                     : step_through_door(&search, out_spot);
}

static bool take_any(SpotSearch *search, const Region *region, int tries, Vec2 *out_spot)
{
    for (int attempt = 0; attempt < tries; attempt++)
        if (take(search, region_random_point(region, &search->random), FLOW_NEAR_METRES + 1, out_spot)) return true;
    return false;
}

bool spot_find_anywhere(Crowd *crowd, int32_t slot, const Region *region, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    return take_any(&search, region, TRIES, out_spot);
}

/* On a region that is mostly far away. Its nearest points alone would line agents up on its edges and corners. */
static Vec2 random_within_reach(SpotSearch *search, const Region *region)
{
    const Vec2 edge = region_nearest(region, random_near(search, search->from, FLOW_NEAR_METRES, VISIT_REACH));
    float scatter = 0.5F * VISIT_REACH;
    for (int attempt = 0; attempt < 2 * TRIES; attempt++) {
        const Vec2 spot = random_near(search, edge, 0.5F * scatter, scatter);
        if (region_contains(region, spot)) return spot;
        scatter *= 0.85F;
    }
    return edge;
}

bool spot_find_in_sight(Crowd *crowd, int32_t slot, const Region *region, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    for (int attempt = 0; attempt < 2 * TRIES; attempt++) {
        Vec2 spot = region_random_point(region, &search.random);
        if (vec_distance(spot, search.from) > VISIT_REACH) spot = random_within_reach(&search, region);
        if (attempt >= TRIES)
            spot = random_near(&search, spot, search.radius, search.radius * (float)(attempt - TRIES + 2) * 0.7F);
        if (is_in_sight(&search, spot) && take(&search, spot, FLOW_NEAR_METRES + 1, out_spot)) return true;
    }
    return false;
}

Vec2 spot_for_user(Crowd *crowd, int32_t slot, const Region *region)
{
    SpotSearch search = begin_search(crowd, slot);
    const Box box = region_bounds(region);
    const Vec2 middle = box_center(box);
    Vec2 spot = region_nearest(region, search.from);
    /* Not on the very edge, where a nudge would put the user outside. */
    for (int attempt = 0; attempt < 3 * TRIES; attempt++) {
        const Vec2 drawn = region_random_point(region, &search.random);
        const Vec2 inward = vec_add(drawn, vec_limit(vec_sub(middle, drawn), 0.8F * search.radius));
        if (take(&search, region_contains(region, inward) ? inward : drawn, FLOW_NEAR_METRES + 1, &spot)) return spot;
        if (attempt == TRIES) search.gap = 0;
    }
    if (!spot_find_in_sight(crowd, slot, region, &spot))
        level_free_spot(crowd->level, spot, search.radius, FLOW_NEAR_METRES, &spot);
    return spot;
}

static bool is_out_of_the_way(const SpotSearch *search, const Name *goal, Vec2 spot)
{
    const Crowd *crowd = search->crowd;
    const float from_goal = vec_distance(spot, region_nearest(name_region(crowd->things, goal), spot));
    return min_float(queue_distance(goal_rules(crowd->things, goal), spot), from_goal) > search->radius + AISLE_WIDTH &&
           is_in_sight(search, spot);
}

bool spot_find_aside(Crowd *crowd, int32_t slot, const Name *goal, Vec2 near, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    search.gap += STANDING_GAP;
    search.from = near;
    for (int attempt = 0; attempt < 8 * TRIES; attempt++) {
        const float reach = 0.3F * search.radius * (float)attempt;
        const Vec2 spot = random_near(&search, near, reach, reach);
        if (is_out_of_the_way(&search, goal, spot) && take(&search, spot, FLOW_NEAR_METRES, out_spot)) return true;
    }
    return false;
}

bool spot_find_for_waiting(Crowd *crowd, int32_t slot, const Name *goal, Vec2 center, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    const Vec2 outward = vec_sub(search.from, center);
    const float distance = vec_length(outward);
    for (int attempt = 1; attempt <= 8 * TRIES; attempt++) {
        const Vec2 direction = vec_from_angle(vec_angle(outward) + random_between(&search.random, -0.6F, 0.6F) * PI);
        const Vec2 spot = vec_along(center, direction, 1 + 1.3F * distance * (float)attempt / (8 * TRIES));
        if (is_out_of_the_way(&search, goal, spot) &&
            take(&search, spot, min_float(2 * distance, VISIT_REACH), out_spot))
            return true;
    }
    return false;
}

bool spot_find_beside(Crowd *crowd, int32_t slot, const Region *region, Vec2 companion, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    const float side = vec_angle(vec_sub(search.from, companion));
    search.from = companion;
    for (int attempt = 0; attempt < 4 * TRIES; attempt++) {
        /* First on the region, and first on its own side. */
        const float effort = (float)(attempt % (2 * TRIES)) / (2 * TRIES);
        const Vec2 direction = vec_from_angle(side + random_between(&search.random, -1, 1) * (0.5F + PI * effort));
        const Vec2 spot = vec_along(companion, direction, 2 * search.radius + search.gap + 0.1F + 0.8F * effort);
        if (region && attempt < 2 * TRIES && !region_contains(region, spot)) continue;
        if (is_in_sight(&search, spot) && take(&search, spot, FLOW_NEAR_METRES, out_spot)) return true;
    }
    return false;
}

bool spot_find_in_ring(Crowd *crowd, int32_t slot, Vec2 center, float ring, Vec2 *out_spot)
{
    SpotSearch search = begin_search(crowd, slot);
    const Vec2 outward = vec_sub(search.from, center);
    const float inmost = ring + search.radius;
    /* As far round as one gets without cutting across the ring. */
    const float round =
        max_float(vec_angle(vec(inmost, sqrtf(max_float(vec_dot(outward, outward) - inmost * inmost, 0)))), 0.5F);
    for (int attempt = 0; attempt < 6 * TRIES; attempt++) {
        const int32_t row = attempt / TRIES;
        const Vec2 direction = vec_from_angle(vec_angle(outward) + random_between(&search.random, -round, round));
        const Vec2 spot = vec_along(center, direction, inmost + (float)row * (2 * search.radius + search.gap));
        if (is_in_sight(&search, spot) && take(&search, spot, 2 * FLOW_NEAR_METRES + 1, out_spot)) return true;
    }
    return false;
}

void spot_face_the_counter(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Vec2 at = agent->order.has_spot ? agent->order.spot : crowd_position(crowd, slot);
    const SideWalls walls = level_side_walls(crowd->level, at, vec(0.8F, 0.6F), COUNTER_REACH);
    const Vec2 nearest = vec_length(walls.left) < vec_length(walls.right) ? walls.left : walls.right;
    const Box goal = region_bounds(agent->order.target->region);
    const bool at_counter = vec_length(nearest) < 0.99F * COUNTER_REACH;
    agent->gaze = GAZE_POINT;
    agent->gaze_point = at_counter ? vec_along(at, vec_unit(nearest), COUNTER_REACH) : box_center(goal);
}
