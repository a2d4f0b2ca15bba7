/* The follow_flow behaviour, and the flow fields that are held for it. */
#include "crowd/store/crowd_search.h"
#include "motion/steering/steering_behaviors.h"

enum { TICKS_BETWEEN_FLOW_CHECKS = 15 };

static const Behavior *flow_of(const Profile *profile)
{
    const Steering *steering = profile->traits.steering;
    return steering && steering->uses & BEHAVIOR_BIT(FOLLOW_FLOW) ? steering->by_type[THRONG_BEHAVIOR_FOLLOW_FLOW]
                                                                  : NULL;
}

/* 0 for a profile that needs no field. */
static uint64_t flow_owner(const Crowd *crowd, const Profile *profile)
{
    const Behavior *flow = flow_of(profile);
    return flow && place_region(crowd->things, &flow->target)
               ? hash_mix(profile->hash, profile->traits.steering->shared.hash) | 1U
               : 0;
}

SteeringOutput steer_follow_flow(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    const Crowd *crowd = pass->crowd;
    const SteeringState *state = pass->state;
    const int32_t id = mover->profile->id;
    const Region *goal = place_region(crowd->things, &behavior->target);
    if (!goal) return (SteeringOutput){0};
    Vec2 direction;
    Flow flow = FLOW_PENDING;
    if (id < state->flows.count && state->flows.items[id].owner == flow_owner(crowd, mover->profile))
        flow = fields_flow(pass->fields, state->flows.items[id].field, mover->position, mover->radius, &direction);
    if (flow == FLOW_ONWARD || flow == FLOW_NEAR) return steer_along(mover, direction);
    if (flow != FLOW_PENDING) return (SteeringOutput){0};
    const Vec2 nearest = region_nearest(goal, mover->position);
    const bool in_sight = level_is_direct(crowd->level, &mover->profile->mask, mover->position, nearest, mover->radius);
    return in_sight ? steer_along(mover, vec_sub(nearest, mover->position)) : (SteeringOutput){0};
}

/* A profile's agents share a field, made for the widest of them. Without memory they go without until the next tick. */
static void hold_flows(SteeringState *state, const Crowd *crowd, Fields *fields)
{
    const int32_t count = crowd->profiles.by_id.count;
    if (!ARRAY_RESERVE(crowd->memory, state->flows, count)) return;
    state->flows.count = count;
    HeldFlow *flows = state->flows.items;
    const Columns *c = &crowd->store.now;
    for (int32_t id = 0; id < count; id++) flows[id].widest = 0;
    for (int32_t index = 0; index < crowd->store.used; index++)
        flows[c->profile[index]].widest = max_float(flows[c->profile[index]].widest, c->radius[index]);

    for (int32_t id = 0; id < count; id++) {
        const Profile *profile = crowd->profiles.by_id.items[id];
        const uint64_t owner = flow_owner(crowd, profile);
        const float radius = flows[id].widest > 0 ? flows[id].widest : DEFAULT_RADIUS;
        const FieldId field = owner ? fields_acquire(fields, place_region(crowd->things, &flow_of(profile)->target),
                                                     radius, &profile->mask)
                                    : NO_FIELD;
        if (flows[id].owner) fields_release(fields, flows[id].field);
        flows[id].owner = field == NO_FIELD ? 0 : owner;
        flows[id].field = field;
    }
}

/* So that a field which has cut anyone off changes to a table, and that table reaches everyone. */
static void report_positions(const SteeringState *state, const Crowd *crowd, Fields *fields)
{
    const Columns *c = &crowd->store.now;
    for (int32_t index = 0; index < crowd->store.used; index++) {
        if (!c->slot[index] || c->profile[index] >= state->flows.count) continue;
        const HeldFlow *flow = &state->flows.items[c->profile[index]];
        if (flow->owner && fields_may_miss_a_way(fields, flow->field))
            fields_report_position(fields, flow->field, column_position(c, index), c->radius[index]);
    }
}

static void make_rosters(Crowd *crowd, const Steering *steering)
{
    for (const Behavior *behavior = steering->behaviors; behavior < steering->behaviors + steering->count; behavior++)
        if (behavior->kinds && !(1U << behavior->type & FLOCKING_BITS))
            crowd_make_rosters(crowd, &crowd->profiles, ROSTER_OF_KIND, behavior->kinds);
}

void steering_prepare(SteeringState *state, Crowd *crowd, Fields *fields)
{
    if (crowd->profiles.steered == 0 && state->uses == 0) return;
    bool outdated = false;
    state->uses = 0;
    for (int32_t id = 0; id < crowd->profiles.by_id.count; id++) {
        const Profile *profile = crowd->profiles.by_id.items[id];
        if (profile->traits.steering) state->uses |= profile->traits.steering->uses;
        if (profile->traits.steering) make_rosters(crowd, profile->traits.steering);
        outdated |= flow_owner(crowd, profile) != (id < state->flows.count ? state->flows.items[id].owner : 0);
    }
    /* Goals move and agents grow. */
    const bool due = state->uses & BEHAVIOR_BIT(FOLLOW_FLOW) && crowd->tick % TICKS_BETWEEN_FLOW_CHECKS == 0;
    if (outdated || due) hold_flows(state, crowd, fields);
    if (due && fields_want_reports(fields)) report_positions(state, crowd, fields);
}
