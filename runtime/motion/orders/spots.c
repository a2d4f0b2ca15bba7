#include "motion/orders/spots.h"

#include "crowd/defs/model.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/tiers/tiers.h"

static const float STANDING_GAP = 0.15F; /* m between two who stand */
static const float VISIT_REACH = 20.0F;  /* m: the farthest that a visitor looks for a spot in sight */
static const float AISLE_WIDTH = 0.65F;  /* m left free beside a goal and its queue */
static const float COUNTER_REACH = 2.0F; /* m: a visitor turns to a wall this near, taking it for the counter */
static const float WAITING_DEPTH = 5.0F; /* m: the farthest that one who joins a waiting crowd pushes into it */

enum { TRIES = 8 };

typedef struct SpotSearch {
    Crowd *crowd;
    int32_t slot;
    const Agent *agent;
    float radius;
    float gap;
    Vec2 from, spot;
    Random random;
    const int32_t *group; /* slots that do not count as in the way */
    int32_t group_count;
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
    const bool has_spot =
        !other->body && (other->order.has_spot || order_is_dealt(&other->order) || order_is_approaching(&other->order));
    if (slot == search->slot || (!has_spot && order_is_walking(&other->order))) return true;
    for (int32_t i = 0; i < search->group_count; i++)
        if (search->group[i] == slot) return true;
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
    const float depth = min_float(distance, WAITING_DEPTH);
    const float turn = distance > depth ? PI * depth / distance : PI;
    for (int attempt = 1; attempt <= 8 * TRIES; attempt++) {
        const Vec2 direction = vec_from_angle(vec_angle(outward) + random_between(&search.random, -0.6F, 0.6F) * turn);
        const Vec2 spot =
            vec_along(center, direction, 1 + (distance - depth) + 1.3F * depth * (float)attempt / (8 * TRIES));
        /* In a large crowd nearly every spot is plainly taken, which is the quickest thing to find out. */
        if (take(&search, spot, 2 * search.radius + search.gap, &(Vec2){0}) && is_out_of_the_way(&search, goal, spot) &&
            take(&search, spot, 2 * depth, out_spot))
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

bool spot_is_walkable(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 spot)
{
    return level_fits(crowd->level, spot, agent_radius(&crowd->agents[slot])) &&
           crowd_can_walk(crowd, slot, from, spot);
}

bool spot_is_free(Crowd *crowd, const int32_t *group, int32_t count, Vec2 spot)
{
    const Agent *agent = &crowd->agents[group[0]];
    SpotSearch search = {
        crowd, group[0], agent, agent_radius(agent), .spot = spot, .group = group, .group_count = count};
    return tiers_is_remote(crowd, agent, spot) ||
           crowd_visit(crowd, box_around(spot, FLOW_NEAR_METRES), leaves_room, &search);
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
