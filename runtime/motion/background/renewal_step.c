#include "motion/background/renewal_step.h"

#include "crowd/defs/model.h"
#include "motion/background/renewal.h"
#include "motion/following/gate_watch.h"
#include "motion/following/path_following.h"

static const float LOOK_STEP = 1;        /* m between two looks at the areas */
static const float SAME_COURSE = 1e-4F;  /* the sine of an angle that is only rounding */
static const float FACING = 0.99F;       /* the cosine of the angle within which it makes straight for something */
static const float BRAKING_SECONDS = 1;  /* of its walk, before a point where it stops */
static const float TRUSTED_SHARE = 0.1F; /* of the way to a point, that it follows a field between two reviews */

enum {
    MOST_STRAIGHT_SEGMENTS = 10,
    LONGEST_COURSE = 8 * THRONG_TICKS_PER_SECOND,
    FAR_OFF = 1 << 21 /* ticks; half of what a segment's timing holds */
};

static uint32_t tick_after_walking(const Crowd *crowd, const BackgroundAgent *background_agent, float metres,
                                   int32_t most)
{
    const float ticks = metres / (max_float(background_agent->speed, WALKING_SPEED) * TICK_SECONDS);
    return (uint32_t)crowd->tick + (uint32_t)clamp_float(ticks, 0, (float)most);
}

static bool is_on_a_field(const Crowd *crowd, const Agent *agent)
{
    const Order *order = &agent->order;
    return order->means == MEANS_FIELD && order->field != NO_FIELD && order_status(order) == THRONG_AGENT_MOVING &&
           !crowd->tiers.frozen[THRONG_TIER_BACKGROUND];
}

void renewal_note_order(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    if (agent->tier != THRONG_TIER_BACKGROUND || crowd_is_flying(crowd, slot) || !is_on_a_field(crowd, agent) ||
        !target_is_region(agent->order.target) || agent->order.within > 0)
        return;
    BackgroundAgent *background_agent = background_agent_at(&crowd->background, crowd->entries[slot]);
    background_agent->field = agent->order.field;
    background_agent->review = (uint32_t)crowd->tick + FAR_OFF;
}

/* Metres that it may follow a field's headings before it has to check where to stop. */
static float trusted_distance(const Agent *agent, Vec2 from)
{
    const Target *target = agent->order.target;
    if (target->place.type == PLACE_POINT)
        return TRUSTED_SHARE * (vec_distance(target->place.point, from) - agent->order.within);
    if (!target_has_region(target)) return 0;
    return 0.5F * (vec_distance(region_nearest(target->region, from), from) - agent->order.within);
}

Decision renewal_consult(const FollowingPass *pass, const Renewal *renewal)
{
    const Crowd *crowd = pass->crowd;
    BackgroundAgent *background_agent = renewal->background_agent;
    Agent *agent = &crowd->agents[background_agent->slot];
    const Walker walker = {agent,
                           background_agent->slot,
                           renewal->position,
                           renewal->velocity,
                           background_agent->radius,
                           background_agent->speed,
                           0,
                           .segment_seconds = renewal->seconds};
    Decision decision = decide(pass, &walker);
    if (crowd_gate_wait(crowd, walker.slot)) watch_gates(pass, &walker, false, &decision);
    /* Its group has to see to it. */
    if (background_agent->leader && !decision.result) decision.result = agent->result = RESULT_WAKE;
    background_agent->leader = 0;
    agent->order.steps++;
    background_agent->field = NO_FIELD;
    background_agent->review = (uint32_t)crowd->tick;
    const bool on_headings =
        !decision.result && is_on_a_field(crowd, agent) &&
        flow_rough_code(&fields_maps(pass->fields)[agent->order.field], renewal->position) < FLOW_HEADINGS;
    if (decision.plain || on_headings) {
        background_agent->field = agent->order.field;
        background_agent->review =
            decision.plain
                ? background_agent->review + FAR_OFF
                : tick_after_walking(crowd, background_agent, trusted_distance(agent, walker.position), FAR_OFF);
    }
    if (!decision.plain || on_headings) decision.straight = 0;
    decision.plain = on_headings;
    return decision;
}

bool renewal_go_straight(const Crowd *crowd, const Renewal *renewal, float metres)
{
    BackgroundAgent *background_agent = renewal->background_agent;
    const float step = background_agent->speed * renewal->seconds;
    if (metres <= step) return false;
    const Region *goal = crowd->agents[background_agent->slot].order.target->region;
    const float to_goal = vec_distance(region_nearest(goal, renewal->position), renewal->position);
    metres = min_float(metres, to_goal - FLOW_NEAR_METRES);
    if (metres <= step) return false;
    background_agent->field = NO_FIELD;
    /* The segment that begins just before the review goes a step farther. Whoever is renewed more often is nearer a
     * focus, and should hear sooner of a new way. */
    background_agent->review =
        tick_after_walking(crowd, background_agent, metres - step,
                           (int32_t)(MOST_STRAIGHT_SEGMENTS * renewal->seconds * THRONG_TICKS_PER_SECOND));
    return true;
}

/* Whether nothing but its waking tick or a call of background_wake can give it cause to move. */
static bool may_sleep(const Crowd *crowd, const Agent *agent)
{
    const Order *order = &agent->order;
    if (agent->gaze == GAZE_AGENT) return false;
    if (crowd->tiers.frozen[THRONG_TIER_BACKGROUND]) return true;
    return !order_is_walking(order) && !order->at_gate && !order->returning && order->phase != PHASE_FAILED &&
           !(order->phase == PHASE_WAITING && order_is_dealt(order)) && order->verb != VERB_CHASE;
}

/* Metres that it can go straight before it has to look again; the segment that begins just before may go a step
 * farther. */
static float straight_distance(const Crowd *crowd, const Renewal *renewal, Vec2 heading)
{
    const BackgroundAgent *background_agent = renewal->background_agent;
    const Order *order = &crowd->agents[background_agent->slot].order;
    const Target *target = order->target;
    const float step = background_agent->speed * renewal->seconds;
    const float braking = step + background_agent->speed * BRAKING_SECONDS;
    if (order_is_approaching(order)) return vec_distance(order->spot, renewal->position) - braking;
    if (order_claims_spot(order)) return 0;
    if (order->means == MEANS_STRAIGHT && target->place.type == PLACE_POINT) {
        const Walker walker = {.agent = &crowd->agents[background_agent->slot], .radius = background_agent->radius};
        return vec_distance(target->place.point, renewal->position) - gathering_radius(crowd, &walker) - braking;
    }
    if (order->means != MEANS_FIELD || !target_has_region(target) || order->within > 0) return 0;
    const Vec2 door = region_nearest(target->region, renewal->position);
    const float distance = vec_distance(door, renewal->position);
    if (distance > 2 * FLOW_NEAR_METRES || vec_dot(vec_sub(door, renewal->position), heading) < FACING * distance)
        return 0;
    /* The step into an exit is metered. */
    const bool walks_in = order->verb != VERB_LEAVE && region_contains(target->region, vec_along(door, heading, step));
    return walks_in ? distance : distance - step;
}

void renewal_hold_course(const Crowd *crowd, const Renewal *renewal, Vec2 preferred, Vec2 velocity)
{
    BackgroundAgent *background_agent = renewal->background_agent;
    const Agent *agent = &crowd->agents[background_agent->slot];
    if (agent->result || background_agent->field != NO_FIELD) return;
    if (vec_dot(velocity, velocity) == 0) {
        if (!may_sleep(crowd, agent)) return;
        const uint32_t latest = (uint32_t)crowd->tick + FAR_OFF;
        background_agent->review =
            agent->wake_tick && tick_is_reached(agent->wake_tick, latest) ? agent->wake_tick : latest;
    } else if (order_is_walking(&agent->order) &&
               fabsf(vec_cross(preferred, velocity)) < SAME_COURSE * vec_dot(preferred, velocity)) {
        const float metres = straight_distance(crowd, renewal, vec_unit(velocity));
        background_agent->review = tick_after_walking(crowd, background_agent, metres, LONGEST_COURSE);
    }
}

bool renewal_avoids_areas(const Crowd *crowd, const BackgroundAgent *background_agent)
{
    return mask_is_restricted(&crowd->profiles.by_id.items[background_agent->profile]->mask);
}

float renewal_distance_to_side(const Crowd *crowd, const BackgroundAgent *background_agent, Vec2 from, Vec2 side)
{
    const AreaMask *mask = &crowd->profiles.by_id.items[background_agent->profile]->mask;
    const float open = WIDEST_STREET * level_sweep(crowd->level, from, vec_along(from, side, WIDEST_STREET), 0);
    for (int32_t step = 1; renewal_avoids_areas(crowd, background_agent) && (float)step * LOOK_STEP < open; step++)
        if (!level_allows(crowd->level, mask, vec_along(from, side, (float)step * LOOK_STEP)))
            return ((float)step - 0.5F) * LOOK_STEP;
    return open;
}
