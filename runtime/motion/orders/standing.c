/* The aim of someone who stands: to step back after giving way, to look at something, and to know when to go on. */
#include "crowd/defs/model.h"
#include "crowd/tiers/tiers.h"
#include "motion/orders/orders.h"
#include "motion/orders/path_following.h"
#include "motion/orders/roaming.h"
#include "motion/orders/route_follower.h"

static const float OFF_SPOT = 0.15F; /* m: pushed farther than this, one steps back */
static const float BACK_ON_SPOT = 0.06F;
static const float RETURN_RATE = 1.0F; /* m/s per metre left */
static const float LEFT_BEHIND = 0.6F; /* m: beyond the crowd around someone followed */
static const float NEAR_POINT = 3.0F;  /* m */

enum { STALL_GIVES_UP_SPOT = 100, STEPS_BETWEEN_RETRIES = 5 };

typedef struct Claim {
    const Crowd *crowd;
    const Walker *walker;
} Claim;

/* Other threads change neither the gait nor the spot of those who are planted. */
static bool leaves_spot_free(void *context, int32_t slot, Vec2 position)
{
    const Claim *claim = context;
    const Agent *other = &claim->crowd->agents[slot];
    if (slot == claim->walker->slot || other->body || !agent_is_planted(other)) return true;
    const Vec2 spot = claim->walker->agent->spot;
    const float both = claim->walker->radius + agent_radius(other);
    return vec_distance(other->spot, spot) > both - SKIN || vec_distance(position, spot) > 2 * both;
}

static Aim keep_spot(const Crowd *crowd, const Walker *walker)
{
    Agent *agent = walker->agent;
    const Vec2 offset = vec_sub(agent->spot, walker->position);
    const float distance = vec_length(offset);
    const bool steps_in = agent->settling == SETTLING_STEPPING_IN;
    agent->returning = distance > (agent->returning ? BACK_ON_SPOT : OFF_SPOT);
    if (!agent->returning) {
        agent->settling = SETTLING_BACK;
        return (Aim){.news = steps_in ? NEWS_AT_REST : NEWS_NONE};
    }
    if (agent->tier == THRONG_TIER_BACKGROUND &&
        level_sweep(crowd->level, walker->position, agent->spot, walker->radius) < 1)
        return (Aim){.news = NEWS_SPOT_LOST};
    /* Shoved back from a door, one would slide along the wrong side of the wall. */
    if (agent->target && agent->target->users > 1 && distance > 2 * walker->radius &&
        level_sweep(crowd->level, walker->position, agent->spot, 0) < 1)
        return (Aim){.news = NEWS_SPOT_LOST};

    const Box near = box_around(agent->spot, 2 * (walker->radius + crowd_widest(crowd)));
    const bool hemmed_in = (distance < 2 * OFF_SPOT || steps_in) && walker->stall >= STALL_BLOCKED;
    /* With nobody more to make room for, a spot far through the crowd is not worth pushing to. */
    const bool needless = agent->settling == SETTLING_MAKING_ROOM && distance > LEFT_BEHIND &&
                          walker->stall >= STALL_NOTICED && agent->target && agent->target->users > 1 &&
                          agent->target->settled == agent->target->users;
    if (hemmed_in || needless || walker->stall >= STALL_GIVES_UP_SPOT ||
        (!tiers_is_remote(crowd, agent, agent->spot) &&
         !crowd_visit(crowd, near, leaves_spot_free, &(Claim){crowd, walker})))
        return (Aim){.news = NEWS_SPOT_LOST};
    const float pace = min_float(0.7F * walker->speed, RETURN_RATE * distance);
    return (Aim){.wish = vec_scale(offset, pace / distance)};
}

static bool may_take_spot(const Walker *walker)
{
    const Target *target = walker->agent->target;
    const bool more_to_come =
        target && !walker->agent->on_routine && target->settled > 0 && target->settled < target->users;
    return !more_to_come && vec_dot(walker->velocity, walker->velocity) == 0;
}

static News watch_followed(const Crowd *crowd, const Walker *walker)
{
    Vec2 point;
    if (!aim_point(crowd, walker->agent, &point)) return NEWS_TARGET_GONE;
    const bool moved_on = vec_distance(point, walker->agent->met_at) > LEFT_BEHIND;
    const bool behind = vec_distance(point, walker->position) > aim_crowd_radius(crowd, walker) + LEFT_BEHIND;
    return moved_on && behind ? NEWS_UNDER_WAY : NEWS_NONE;
}

static News watch_for_a_way(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    const bool may_retry = (agent->steps + walker->slot) % STEPS_BETWEEN_RETRIES == 0;
    Vec2 point;
    if (!aim_point(crowd, agent, &point)) return NEWS_TARGET_GONE;
    if (agent->journey) return journey_watch(crowd, walker, point, may_retry);
    if (!may_retry || agent->field == NO_FIELD) return NEWS_NONE;
    if (agent->target->place.type == PLACE_AGENT) {
        const Region *led_to = agent->target->region;
        if (agent->field_mark != field_mark(led_to) || vec_distance(region_nearest(led_to, point), point) > FIELD_DRIFT)
            return NEWS_NEEDS_FIELD;
    }
    Vec2 direction;
    const Flow flow = fields_flow(crowd->fields, agent->field, walker->position, walker->radius, &direction);
    /* At the goal and yet cut off means that the goal is buried. */
    return flow != FLOW_ONWARD && flow != FLOW_NEAR ? NEWS_NONE : NEWS_UNDER_WAY;
}

/* Where it would be in the way if the rest had a door to come through. */
static bool is_adrift_near_point(const Walker *walker)
{
    const Place *place = &walker->agent->target->place;
    return place->type == PLACE_POINT && walker->agent->gait == GAIT_LOOSE &&
           vec_distance(place->point, walker->position) < NEAR_POINT;
}

/* Whether one who has arrived in a goal is being jostled by those still to come, and might stand farther in. */
static bool is_in_the_way(const Walker *walker)
{
    const Agent *agent = walker->agent;
    if (!agent->target || agent->status != THRONG_AGENT_ARRIVED || agent->on_routine || agent->within > 0 ||
        agent->person)
        return false;
    const bool jostled = agent->gait == GAIT_LOOSE || vec_dot(walker->velocity, walker->velocity) > 0;
    const bool near_spot = agent->gait == GAIT_LOOSE || vec_distance(agent->spot, walker->position) < LEFT_BEHIND;
    return agent->steps % STEPS_BETWEEN_RETRIES == STEPS_BETWEEN_RETRIES - 1 && near_spot && jostled &&
           (!agent->returning || walker->stall > 0) && agent->target->settled < agent->target->users &&
           (target_has_room(walker->agent->target, walker->radius) || is_adrift_near_point(walker));
}

static News reason_to_go_on(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    if (agent->wake_tick && tick_is_reached(agent->wake_tick, crowd->tick)) return NEWS_WAKE;
    if (agent->status == THRONG_AGENT_UNREACHABLE) return watch_for_a_way(crowd, walker);
    if (agent->target && agent->target->place.type == PLACE_AGENT) return watch_followed(crowd, walker);
    return is_in_the_way(walker) ? NEWS_IN_THE_WAY : NEWS_NONE;
}

Vec2 aim_gaze(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    const int32_t watched = agent->gaze == GAZE_AGENT ? crowd_slot(crowd, agent->gaze_agent) : 0;
    if (!watched && agent->gaze != GAZE_POINT) return vec(0, 0);
    const Vec2 point = watched ? crowd_position(crowd, watched) : agent->gaze_point;
    return vec_scale(vec_unit(vec_sub(point, walker->position)), GAZE_SPEED);
}

Aim aim_standing(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    Aim aim = {0};
    if (agent_roams(crowd, walker->slot)) aim.news = agent->gait == GAIT_PLANTED ? NEWS_SPOT_LOST : NEWS_NONE;
    else if (agent->gait == GAIT_PLANTED) aim = keep_spot(crowd, walker);
    else if (may_take_spot(walker)) aim.news = NEWS_AT_REST;

    const News reason = reason_to_go_on(crowd, walker);
    if (reason) aim.news = reason;
    if (!agent->returning) aim.wish = aim_gaze(crowd, walker);
    return aim;
}

int32_t aim_nap(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    const bool settled = agent->gait == GAIT_PLANTED && !agent->returning && vec_is_zero(walker->velocity);
    if (!settled || walker->stall != 0 || agent->status == THRONG_AGENT_UNREACHABLE) return 0;
    const bool watchful =
        agent->person || agent->gaze == GAZE_AGENT || (agent->target && agent->target->place.type == PLACE_AGENT);
    if (watchful || agent->profile->traits.steering || is_pushed(&crowd->steering, walker->slot)) return 0;
    /* Naps differ, so that a crowd that stopped together does not stir together. */
    const int32_t longest = LONGEST_NAP - walker->slot % (LONGEST_NAP / 2);
    if (!agent->wake_tick) return longest;
    return min_int((int32_t)(agent->wake_tick - (uint32_t)crowd->tick) / crowd->tiers.mid_ticks - 1, longest);
}
