#include "motion/background/renewal_step.h"

#include "crowd/defs/model.h"
#include "motion/background/renewal.h"
#include "motion/following/path_following.h"

static const float LOOK_STEP = 1;        /* m between two looks at the areas */
static const float SAME_COURSE = 1e-4F;  /* the sine of an angle that is only rounding */
static const float FACING = 0.99F;       /* the cosine of the angle within which it makes straight for something */
static const float BRAKING_SECONDS = 1;  /* of its walk, before a point where it stops */
static const float TRUSTED_SHARE = 0.1F; /* of the way to a point, that it follows a field between two reviews */

enum {
    LONGEST_COURSE = 8 * THRONG_TICKS_PER_SECOND,
    FAR_OFF = 1 << 21 /* ticks; half of what a segment's timing holds */
};

static uint32_t tick_after_walking(const Crowd *crowd, const Stroller *stroller, float metres, int32_t most)
{
    const float ticks = metres / (max_float(stroller->speed, WALKING_SPEED) * TICK_SECONDS);
    return (uint32_t)crowd->tick + (uint32_t)clamp_float(ticks, 0, (float)most);
}

static bool is_on_a_field(const Crowd *crowd, const Agent *agent)
{
    return agent->order.means == MEANS_FIELD && agent->order.field != NO_FIELD &&
           order_status(&agent->order) == THRONG_AGENT_MOVING && !crowd->tiers.frozen[THRONG_TIER_BACKGROUND];
}

void stroll_set_off(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    if (agent->tier != THRONG_TIER_BACKGROUND || crowd_is_flying(crowd, slot) || !is_on_a_field(crowd, agent) ||
        !target_is_region(agent->order.target) || agent->order.within > 0)
        return;
    Stroller *stroller = stroller_at(&crowd->background, crowd->lane_of[slot]);
    stroller->field = agent->order.field;
    stroller->review = (uint32_t)crowd->tick + FAR_OFF;
}

/* Metres that a field's headings can be followed by one who has to see for itself where to stop. */
static float trusted_stretch(const Agent *agent, Vec2 from)
{
    const Target *target = agent->order.target;
    if (target->place.type == PLACE_POINT)
        return TRUSTED_SHARE * (vec_distance(target->place.point, from) - agent->order.within);
    if (!target_has_region(target)) return 0;
    return 0.5F * (vec_distance(region_nearest(target->region, from), from) - agent->order.within);
}

Aim stroll_consult(const FollowingPass *pass, const Renewal *renewal)
{
    const Crowd *crowd = pass->crowd;
    Stroller *stroller = renewal->stroller;
    Agent *agent = &crowd->agents[stroller->slot];
    const Walker walker = {
        agent, stroller->slot,  renewal->position, renewal->velocity, stroller->radius, stroller->speed,
        0,     renewal->seconds};
    Aim aim = aim_agent(pass, &walker);
    agent->order.steps++;
    stroller->field = NO_FIELD;
    stroller->review = (uint32_t)crowd->tick;
    const bool on_headings =
        !aim.news && is_on_a_field(crowd, agent) &&
        flow_rough_code(&fields_maps(pass->fields)[agent->order.field], renewal->position) < FLOW_HEADINGS;
    if (aim.plain || on_headings) {
        stroller->field = agent->order.field;
        stroller->review = aim.plain
                               ? stroller->review + FAR_OFF
                               : tick_after_walking(crowd, stroller, trusted_stretch(agent, walker.position), FAR_OFF);
    }
    aim.plain = on_headings;
    return aim;
}

/* Nothing but its waking tick or a call of crowd_wake can give it cause to move. */
static bool may_rest(const Crowd *crowd, const Agent *agent)
{
    if (agent->gaze == GAZE_AGENT) return false;
    if (crowd->tiers.frozen[THRONG_TIER_BACKGROUND]) return true;
    return !order_is_walking(&agent->order) && !agent->order.returning && agent->order.phase != PHASE_FAILED &&
           !(agent->order.verb == VERB_FOLLOW);
}

/* Metres from which on it has to look again; the segment that begins just before may go a step farther. */
static float straight_stretch(const Crowd *crowd, const Renewal *renewal, Vec2 heading)
{
    const Stroller *stroller = renewal->stroller;
    const Agent *agent = &crowd->agents[stroller->slot];
    const Target *target = agent->order.target;
    const float step = stroller->speed * renewal->seconds;
    const float braking = step + stroller->speed * BRAKING_SECONDS;
    if (order_is_approaching(&agent->order)) return vec_distance(agent->order.spot, renewal->position) - braking;
    if (agent->order.means == MEANS_STRAIGHT && target->place.type == PLACE_POINT) {
        const Walker walker = {.agent = &crowd->agents[stroller->slot], .radius = stroller->radius};
        return vec_distance(target->place.point, renewal->position) - aim_crowd_radius(crowd, &walker) - braking;
    }
    if (agent->order.means != MEANS_FIELD || !target_has_region(target) || agent->order.within > 0) return 0;
    const Vec2 door = region_nearest(target->region, renewal->position);
    const float distance = vec_distance(door, renewal->position);
    if (distance > 2 * FLOW_NEAR_METRES || vec_dot(vec_sub(door, renewal->position), heading) < FACING * distance)
        return 0;
    return region_contains(target->region, vec_along(door, heading, step)) ? distance : distance - step;
}

void stroll_hold_course(const Crowd *crowd, const Renewal *renewal, Vec2 wish, Vec2 velocity)
{
    Stroller *stroller = renewal->stroller;
    const Agent *agent = &crowd->agents[stroller->slot];
    if (agent->result || stroller->field != NO_FIELD) return;
    if (vec_dot(velocity, velocity) == 0) {
        if (!may_rest(crowd, agent)) return;
        const uint32_t latest = (uint32_t)crowd->tick + FAR_OFF;
        stroller->review = agent->wake_tick && tick_is_reached(agent->wake_tick, latest) ? agent->wake_tick : latest;
    } else if (order_is_walking(&agent->order) &&
               fabsf(vec_cross(wish, velocity)) < SAME_COURSE * vec_dot(wish, velocity)) {
        const float metres = straight_stretch(crowd, renewal, vec_unit(velocity));
        stroller->review = tick_after_walking(crowd, stroller, metres, LONGEST_COURSE);
    }
}

bool stroll_has_limits(const Crowd *crowd, const Stroller *stroller)
{
    return mask_bars_ground(&crowd->profiles.by_id.items[stroller->profile]->mask);
}

float stroll_distance_to_side(const Crowd *crowd, const Stroller *stroller, Vec2 from, Vec2 side)
{
    const AreaMask *mask = &crowd->profiles.by_id.items[stroller->profile]->mask;
    const float open = WIDEST_STREET * level_sweep(crowd->level, from, vec_along(from, side, WIDEST_STREET), 0);
    for (int32_t step = 1; stroll_has_limits(crowd, stroller) && (float)step * LOOK_STEP < open; step++)
        if (!level_allows(crowd->level, mask, vec_along(from, side, (float)step * LOOK_STEP)))
            return ((float)step - 0.5F) * LOOK_STEP;
    return open;
}
