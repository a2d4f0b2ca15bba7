#include "motion/following/standing.h"

#include "crowd/defs/model.h"
#include "crowd/floors/across_seams.h"
#include "crowd/store/crowd_search.h"
#include "crowd/tiers/tiers.h"
#include "motion/following/arriving.h"

static const float OFF_SPOT = 0.15F; /* m: pushed farther than this, one steps back */
static const float BACK_ON_SPOT = 0.06F;
static const float CART_SLACK = 0.2F;  /* m more, for one who would have to turn for that step */
static const float RETURN_RATE = 1.0F; /* m/s per metre left */

enum { STALL_GIVES_UP_SPOT = 100, STEPS_BETWEEN_RETRIES = 5, STEPS_BETWEEN_SPOT_LOOKS = 4 };

typedef struct SpotQuery {
    const Crowd *crowd;
    const Walker *walker;
} SpotQuery;

/* Other threads change neither who has a spot nor where it is. */
static bool leaves_spot_free(void *context, int32_t slot, Vec2 position)
{
    const SpotQuery *query = context;
    const Agent *other = &query->crowd->agents[slot];
    if (slot == query->walker->slot || other->body || !other->order.has_spot) return true;
    const Vec2 spot = query->walker->agent->order.spot;
    const float both = query->walker->radius + agent_radius(other);
    return vec_distance(other->order.spot, spot) > both - SKIN || vec_distance(position, spot) > 2 * both;
}

static Decision keep_spot(const Crowd *crowd, const Walker *walker)
{
    Agent *agent = walker->agent;
    Order *order = &agent->order;
    const Vec2 offset = vec_sub(order->spot, walker->position);
    const float distance = vec_length(offset);
    const bool out_of_range = distance > BACK_ON_SPOT && order->within > 0 && order->spot_claim == SPOT_INSIDE &&
                              !is_in_range(crowd, agent, walker->position);
    const float slack = agent->has_turn_rate && !out_of_range ? CART_SLACK : 0;
    order->returning = distance > slack + (order->returning || out_of_range ? BACK_ON_SPOT : OFF_SPOT);
    if (!order->returning) return (Decision){0};
    if (order_is_dealt(order) && distance > 2 * walker->radius &&
        level_sweep(crowd->level, walker->position, order->spot, 0) < 1) {
        order->means = MEANS_UNDECIDED; /* it has been shoved round a corner, and walks back */
        return (Decision){0};
    }
    if (agent->tier == THRONG_TIER_BACKGROUND &&
        level_sweep(crowd->level, walker->position, order->spot, walker->radius) < 1)
        return (Decision){.result = RESULT_SPOT_LOST};
    /* Shoved back from a door, one would slide along the wrong side of the wall. */
    if (order->target && order->target->users > 1 && distance > 2 * walker->radius &&
        level_sweep(crowd->level, walker->position, order->spot, 0) < 1)
        return (Decision){.result = RESULT_SPOT_LOST};

    const Box near = box_around(order->spot, 2 * (walker->radius + crowd_widest(crowd)));
    const bool hemmed_in = distance < 2 * OFF_SPOT && walker->stall >= STALL_BLOCKED;
    const bool looks = agent->tier != THRONG_TIER_MID || walker_is_due(walker, STEPS_BETWEEN_SPOT_LOOKS);
    if (hemmed_in || walker->stall >= STALL_GIVES_UP_SPOT ||
        (looks && !tiers_is_remote(crowd, agent, order->spot) &&
         !crowd_visit(crowd, near, leaves_spot_free, &(SpotQuery){crowd, walker})))
        return (Decision){.result = RESULT_SPOT_LOST};
    /* One who is slow to brake would swing about its spot. */
    const float rate = RETURN_RATE * min_float(agent_response(agent) / RESPONSE, 1);
    const float pace = min_float(0.7F * walker->speed, rate * distance);
    return (Decision){.preferred = vec_scale(offset, pace / distance)};
}

/* One who has just come in keeps going until its spot is dealt. */
static Decision await_spot(const Walker *walker)
{
    const Order *order = &walker->agent->order;
    const bool asked = order->spot_claim == SPOT_ASKED && !order->dealt_among;
    const bool coasts =
        asked && order->steps < 2 && order_has_inside(order) && walker->agent->tier != THRONG_TIER_BACKGROUND;
    return (Decision){.preferred = coasts ? walker->velocity : vec(0, 0),
                      .result = !asked && vec_is_zero(walker->velocity) ? RESULT_AT_REST : RESULT_NONE};
}

static OrderResult watch_followed(const Crowd *crowd, const Walker *walker)
{
    const Order *order = &walker->agent->order;
    if (order_is_dealt(order)) return watch_gathered_round(crowd, walker);
    Vec2 point;
    if (!order_point(crowd, walker->agent, &point)) return RESULT_TARGET_GONE;
    const float moved = vec_distance(point, order->follow.met_at);
    if (order->within > 0)
        return moved > ON_THE_SPOT && !is_in_range(crowd, walker->agent, walker->position) ? RESULT_UNDER_WAY
                                                                                           : RESULT_NONE;
    const bool behind = vec_distance(point, walker->position) > arrival_distance(crowd, walker->agent) + LEFT_BEHIND;
    return moved > LEFT_BEHIND && behind ? RESULT_UNDER_WAY : RESULT_NONE;
}

static OrderResult watch_for_a_way(const FollowingPass *pass, const Walker *walker)
{
    const Agent *agent = walker->agent;
    const Order *order = &agent->order;
    const bool may_retry = (order->steps + walker->slot) % STEPS_BETWEEN_RETRIES == 0;
    Vec2 point;
    if (!order_point(pass->crowd, agent, &point)) return RESULT_TARGET_GONE;
    if (order->follower) return follower_watch(pass->followers, walker, point, may_retry);
    if (!may_retry || order->field == NO_FIELD) return RESULT_NONE;
    if (order->verb == VERB_CHASE) {
        const Region *led_to = order->target->region;
        if (order->field_hash != short_region_hash(led_to) ||
            vec_distance(box_center(region_bounds(led_to)), point) > FIELD_DRIFT)
            return RESULT_NEEDS_FIELD;
    }
    Vec2 direction;
    const Flow flow = fields_flow(pass->fields, order->field, walker->position, walker->radius, &direction);
    /* A field also ends at the wall in which its goal is buried. */
    const bool in_goal = flow == FLOW_AT_GOAL && target_is_region(order->target) && order->target->region &&
                         region_contains(order->target->region, walker->position);
    return flow == FLOW_ONWARD || flow == FLOW_NEAR || in_goal ? RESULT_UNDER_WAY : RESULT_NONE;
}

static OrderResult reason_to_go_on(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Agent *agent = walker->agent;
    if (agent->wake_tick && tick_is_reached(agent->wake_tick, crowd->tick)) return RESULT_WAKE;
    if (agent->order.phase == PHASE_FAILED) return watch_for_a_way(pass, walker);
    const OrderResult noticed = agent->order.verb == VERB_CHASE ? watch_followed(crowd, walker) : RESULT_NONE;
    if (noticed || agent->order.phase != PHASE_WAITING || !order_is_dealt(&agent->order)) return noticed;
    return may_stop_waiting(crowd, agent, walker->position) ? RESULT_ARRIVED : RESULT_NONE;
}

Vec2 gaze_velocity(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    const int32_t other = agent->gaze == GAZE_AGENT ? crowd_slot(crowd, agent->gaze_agent) : 0;
    if (!other && agent->gaze != GAZE_POINT) return vec(0, 0);
    const Vec2 point =
        floors_seen_from(crowd->floors, walker->position, other ? crowd_position(crowd, other) : agent->gaze_point);
    return vec_scale(vec_unit(vec_sub(point, walker->position)), GAZE_SPEED);
}

Decision decide_standing(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Agent *agent = walker->agent;
    if (order_is_dealt(&agent->order) && !target_exists(crowd, agent->order.target))
        return (Decision){.result = RESULT_TARGET_GONE};
    Decision decision = {0};
    if (agent_roams(crowd, walker->slot)) decision.result = agent->order.has_spot ? RESULT_SPOT_LOST : RESULT_NONE;
    else if (order_is_dealt(&agent->order) && agent->order.means != MEANS_NONE)
        decision = walk_to_dealt_spot(pass, walker);
    else if (agent->order.has_spot) decision = keep_spot(crowd, walker);
    else decision = await_spot(walker);

    const OrderResult reason = reason_to_go_on(pass, walker);
    if (reason) decision.result = reason;
    if (!agent->order.returning && vec_is_zero(decision.preferred)) decision.preferred = gaze_velocity(crowd, walker);
    return decision;
}

int32_t sleep_steps(const Crowd *crowd, const Walker *walker)
{
    const Agent *agent = walker->agent;
    const bool settled = agent->order.has_spot && !agent->order.returning && vec_is_zero(walker->velocity);
    if (!settled || walker->stall != 0 || agent->order.phase == PHASE_FAILED) return 0;
    const bool watchful =
        agent->activity || agent->gaze == GAZE_AGENT || agent->order.verb == VERB_CHASE ||
        (agent->order.phase == PHASE_WAITING && order_is_dealt(&agent->order) && agent->order.within == 0);
    if (watchful || agent->profile->traits.steering || is_pushed(&crowd->pushes, walker->slot)) return 0;
    /* Sleeps differ in length, so that a crowd that stopped together does not stir together. */
    const int32_t longest = LONGEST_SLEEP - walker->slot % (LONGEST_SLEEP / 2);
    if (!agent->wake_tick) return longest;
    return min_int((int32_t)(agent->wake_tick - (uint32_t)crowd->tick) / crowd->tiers.mid_ticks - 1, longest);
}
