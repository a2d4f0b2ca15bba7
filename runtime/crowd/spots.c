#include "crowd/spots.h"

static const float ELBOW_ROOM = 0.15F;  /* m between two who stand */
static const float VISIT_REACH = 20.0F; /* m: the farthest that a visitor walks on for a spot */

enum { TRIES = 8 };

typedef struct Search {
    Crowd *crowd;
    int32_t slot;
    const Agent *agent;
    const Region *region;
    Vec2 from, spot;
    Random random;
} Search;

static Search begin_search(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return (Search){crowd,
                    slot,
                    agent,
                    agent->target->region,
                    crowd_position(crowd, slot),
                    .random = {crowd_random_bits(crowd, slot)}};
}

static bool leaves_room(void *context, int32_t slot, Vec2 position)
{
    const Search *search = context;
    const Agent *other = &search->crowd->agents[slot];
    const bool has_spot = !other->body && (other->gait == GAIT_PLANTED || other->gait == GAIT_TO_SPOT);
    if (slot == search->slot || (!has_spot && agent_is_walking(other))) return true;
    const float apart = agent_radius(search->agent) + agent_radius(other) + ELBOW_ROOM;
    return vec_distance_squared(has_spot ? other->spot : position, search->spot) > apart * apart;
}

/* `claimed_from` is how far away those may still be who have the spot in mind. */
static bool is_free(Search *search, Vec2 spot, float claimed_from)
{
    const Crowd *crowd = search->crowd;
    const float radius = agent_radius(search->agent);
    search->spot = spot;
    return level_fits(crowd->level, spot, radius) && level_allows(crowd->level, &search->agent->profile->mask, spot) &&
           level_sweep(crowd->level, search->from, spot, radius) == 1 &&
           crowd_visit(crowd, box_around(spot, claimed_from), leaves_room, search);
}

static Vec2 random_near(Search *search, Vec2 center, float least, float most)
{
    const Vec2 direction = vec_from_angle(random_between(&search->random, -PI, PI));
    return vec_along(center, direction, random_between(&search->random, least, most));
}

bool spot_find_inside(Crowd *crowd, int32_t slot, Vec2 *out_spot)
{
    Search search = begin_search(crowd, slot);
    const float radius = agent_radius(search.agent);
    const float depth = min_float(1 + 2 * radius * sqrtf((float)search.agent->target->users), 12);
    const Vec2 onward = vec_from_angle(crowd_motion(crowd, slot).heading);
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const float reach = 0.5F * depth * (float)(TRIES - attempt) / TRIES;
        const Vec2 spot = random_near(&search, vec_along(search.from, onward, reach), 0, 0.8F * reach);
        if (!region_contains(search.region, spot) || !is_free(&search, spot, 2 + radius)) continue;
        *out_spot = spot;
        return true;
    }
    return false;
}

bool spot_find_for_visit(Crowd *crowd, int32_t slot, Vec2 *out_spot)
{
    Search search = begin_search(crowd, slot);
    const float radius = agent_radius(search.agent);
    for (int attempt = 0; attempt < 2 * TRIES; attempt++) {
        Vec2 spot = region_random_point(search.region, &search.random);
        if (vec_distance(spot, search.from) > VISIT_REACH)
            spot = region_nearest(search.region, random_near(&search, search.from, FLOW_NEAR_METRES, VISIT_REACH));
        if (attempt >= TRIES) spot = random_near(&search, spot, radius, radius * (float)(attempt - TRIES + 2) * 0.7F);
        if (!is_free(&search, spot, FLOW_NEAR_METRES + 1)) continue;
        *out_spot = spot;
        return true;
    }
    return false;
}
