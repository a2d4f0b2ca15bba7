#include "behavior/activities/reactions.h"

#include "behavior/activities/direction_choice.h"
#include "behavior/activities/group.h"
#include "behavior/activities/incidents.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "motion/following/progress_watch.h"
#include "motion/orders/escape.h"
#include "motion/orders/spots.h"

static const float RUNNING = 2.0F;    /* times the usual pace */
static const float CLOSING_IN = 5.0F; /* m from a spectacle's ring or its crowd, where one picks a spot */
static const float AT_HOME = 0.3F;    /* m */
static const float MOVED = 1.0F;      /* m that a spectacle goes before its onlookers follow */
static const float LOST = 3.0F;       /* times its radius: beyond this they let it go */
static const float GONE_BY = 8.0F;    /* m beyond the safe distance, at which a scare that moves is no longer feared */
static const float SETTLING = 0.8F;   /* by which the safe distance shrinks, where there is no way to it */
static const float WORTH_A_WAY = 2;   /* m, at least, that an escape must gain */
static const ThrongRange CALMING_SECONDS = {1, 6};
static const double HOMING_SECONDS = 120;

/* As the agent has it, who may have run onto another surface. */
static Vec2 seen_by(const Crowd *crowd, const Activity *activity, Vec2 point)
{
    return crowd->floors ? floors_seen_from(crowd->floors, crowd_position(crowd, activity->slot), point) : point;
}

static float distance_to(const Crowd *crowd, const Activity *activity, Vec2 point)
{
    return floors_distance(crowd->floors, crowd_position(crowd, activity->slot), point);
}

/* It keeps its order, but loses its place in any queue. */
static void break_off(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Agent *agent = &crowd->agents[activity->slot];
    reaction_set_stage(crowd, activity, REACTION_MOVING);
    reaction->status =
        activity->wayfinding.exploring || activity->visit.goal ? THRONG_AGENT_MOVING : order_status(&agent->order);
    if (reaction->status == THRONG_AGENT_BLOCKED || reaction->status == THRONG_AGENT_WAITING)
        reaction->status = THRONG_AGENT_MOVING;
    reaction->had_spot = agent->order.has_spot && reaction->status != THRONG_AGENT_MOVING;
    reaction->home = reaction->had_spot ? agent->order.spot : crowd_position(crowd, activity->slot);
    reaction->has_moved = false;
    reaction->gaze = agent->gaze;
    reaction->gaze_point = agent->gaze_point;
    reaction->replan =
        agent_is_on_routine(agent) && agent->profile->traits.routine && reaction->status != THRONG_AGENT_MOVING;
    if (!reaction->scared)
        reaction->until = tick_after(crowd, agent_trait(crowd, activity->slot, THRONG_TRAIT_PATIENCE));
    if (activity->visit.goal) visit_start_over(activities, activity);
    if (!activity->wayfinding.exploring) wayfinding_end(activity);
    activity->group.stage = GROUP_WALKING;
    activity->group.ring_size = 0;
    activity->vacating.ordered = activity->led = activity->stopped = true;
    activity->vacating.stepping = false;
}

static void stand_and_watch(Crowd *crowd, Activity *activity)
{
    if (order_is_walking(&crowd->agents[activity->slot].order)) lead_pause(crowd, activity);
    lead_set_pace(crowd, activity, 1);
    lead_look_at(crowd, activity, seen_by(crowd, activity, activity->reaction.danger));
}

static float safety(const void *context, const DirectionOption *way)
{
    const Vec2 danger = *(const Vec2 *)context;
    const Vec2 beyond = vec_along(way->from, way->direction, min_float(way->depth, 0.7F * DIRECTION_REACH));
    const Vec2 first_steps = vec_along(way->from, way->direction, 1);
    return vec_distance(beyond, danger) + 3 * vec_distance(first_steps, danger);
}

/* It keeps the target of its order, to take up again. */
static void run_to(Activities *activities, Activity *activity, const Place *place, ReactionStage stage)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Order *order = &crowd->agents[activity->slot].order;
    reaction->target = order->target;
    reaction->within = order->within;
    if (reaction->target) reaction->target->users++;
    order_stop(activities->orders, activity->slot);
    order_go(activities->orders, activity->slot, place, 0);
    activity->stopped = activity->unreachable = false;
    lead_set_pace(crowd, activity, RUNNING);
    reaction_set_stage(crowd, activity, stage);
}

/* False if the map has no place that is much safer. */
static bool start_escape(Activities *activities, Activity *activity)
{
    const Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const float distance = distance_to(crowd, activity, reaction->danger);
    while (reaction->far > distance + WORTH_A_WAY) {
        Region *ring =
            escape_ring(crowd, reaction->danger, reaction->far, agent_radius(&crowd->agents[activity->slot]));
        if (ring) {
            run_to(activities, activity, &(Place){PLACE_REGION, .region = ring}, REACTION_ESCAPING);
            region_release(ring);
            return true;
        }
        reaction->far *= SETTLING;
    }
    return false;
}

/* Whether running on that way ends at a wall that is still within the scare's reach. */
static bool is_dead_end(const Crowd *crowd, const Activity *activity, Vec2 at, Vec2 end)
{
    const Vec2 beyond = vec_along(at, vec_unit(vec_sub(end, at)), DIRECTION_REACH);
    const float clear = level_sweep(crowd->level, at, beyond, agent_radius(&crowd->agents[activity->slot]));
    return clear < 1 && floors_distance(crowd->floors, vec_lerp(at, beyond, clear), activity->reaction.danger) <
                            activity->reaction.far;
}

/* A way is shared by all who flee one place. So one who has only seen others run takes theirs, if it is within the
 * scare's reach. Returns whether it knows where the danger is. */
static bool learn_of_danger(const Crowd *crowd, Activity *activity, const Incident *incident)
{
    Reaction *reaction = &activity->reaction;
    if (!reaction->secondhand) return true;
    if (!incident || distance_to(crowd, activity, incident->at) >= incident->radius) return false;
    reaction->secondhand = false;
    reaction->danger = incident->at;
    reaction->far = safe_distance(crowd, activity->slot, incident);
    return true;
}

static void flee(Activities *activities, Activity *activity, const Incident *incident)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Vec2 at = crowd_position(crowd, activity->slot);
    const bool gives_up = !incident && reaction->has_moved && activity->stopped;
    const bool safe = gives_up || distance_to(crowd, activity, reaction->danger) >= reaction->far;
    const Agent *agent = &crowd->agents[activity->slot];
    if (!safe && order_is_approaching(&agent->order) && !activity->stopped && vec_distance(at, agent->order.spot) > 2)
        return;
    const Vec2 danger = seen_by(crowd, activity, reaction->danger);
    const DirectionScorer scorer = {vec_sub(at, danger), NULL, safety, &danger};
    Vec2 end;
    const bool gains = !safe && direction_choose(crowd, activity->slot, &scorer, &end) &&
                       vec_distance(end, danger) > vec_distance(at, danger) + 0.5F;
    /* A way would soon be out of date for a danger that moves. */
    const bool is_chased = incident && incident->has_moved;
    if (!safe && !reaction->cornered && (!gains || (!is_chased && is_dead_end(crowd, activity, at, end))) &&
        learn_of_danger(crowd, activity, incident) && start_escape(activities, activity))
        return;
    if (gains && lead_straight_to(activities, activity, end)) {
        reaction->has_moved = true;
        lead_set_pace(crowd, activity, RUNNING);
        return;
    }
    reaction_set_stage(crowd, activity, REACTION_WATCHING);
}

static void take_order_back(Activities *activities, Activity *activity)
{
    const Reaction *reaction = &activity->reaction;
    order_stop(activities->orders, activity->slot);
    if (reaction->target) order_go(activities->orders, activity->slot, &reaction->target->place, reaction->within);
    else visit_end(activities, activity);
    reaction_drop_order(activities, activity);
    activity->unreachable = false;
}

/* One who has no way out scatters like anybody else. */
static void leave(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const Order *order = &crowd->agents[activity->slot].order;
    const bool called_back = !activity->reaction.exits;
    if (!called_back && !activity->unreachable && order->verb == VERB_LEAVE && order->target->region) {
        if (!order_is_walking(order)) order_set_off(crowd, activity->slot);
        return;
    }
    take_order_back(activities, activity);
    lead_pause(crowd, activity);
    reaction_set_stage(crowd, activity, called_back ? REACTION_WATCHING : REACTION_MOVING);
}

static void escape(Activities *activities, Activity *activity, const Incident *incident)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Order *order = &crowd->agents[activity->slot].order;
    const float distance = distance_to(crowd, activity, reaction->danger);
    const bool moved = incident && vec_distance(incident->at, reaction->danger) > 0.25F * incident->radius;
    const bool no_way = activity->unreachable || !order->target || (activity->stopped && distance < reaction->far);
    const bool held = order->progress.held_ticks >= HELD_NOTICED;
    const bool over =
        distance >= reaction->far || (incident ? held && distance > incident->radius : order->phase == PHASE_BLOCKED);
    if (!moved && !no_way && !over) {
        const Vec2 danger = incident ? incident->at : reaction->danger;
        const bool leads_to_safety = incident && reaction->far >= safe_distance(crowd, activity->slot, incident);
        reaction->cornered =
            !(leads_to_safety || escape_is_worth_it(activities->orders, activity->slot, danger, reaction->far)) ||
            !escape_skirt(activities->orders, activity->slot, danger, reaction->far);
        if (!reaction->cornered) return;
    }
    take_order_back(activities, activity);
    lead_pause(crowd, activity);
    if (no_way) reaction->far *= SETTLING;
    reaction_set_stage(crowd, activity, over && !moved ? REACTION_WATCHING : REACTION_MOVING);
}

/* Without the serial, it may notice the same again. */
static void lose_interest(Reaction *reaction) { reaction->incident = 0; }

static void keep_up_with_scare(Crowd *crowd, Activity *activity, const Incident *incident)
{
    Reaction *reaction = &activity->reaction;
    const Vec2 at = crowd_position(crowd, activity->slot);
    const float distance = distance_to(crowd, activity, incident->at);
    const float safe = safe_distance(crowd, activity->slot, incident);
    if (reaction->stage == REACTION_WATCHING && distance > max_float(safe, reaction->far) + GONE_BY)
        lose_interest(reaction);
    if (vec_distance(reaction->danger, incident->at) < 0.5F * MOVED) return;
    const bool threatens = distance < incident->radius && incident_shows_at(crowd, incident, at);
    if (reaction->secondhand && !threatens) return;
    reaction->secondhand = reaction->cornered = false;
    reaction->danger = incident->at;
    reaction->far = safe;
    if (threatens) reaction_set_stage(crowd, activity, REACTION_MOVING);
    /* The leg that it is on may lead toward the danger now. */
    activity->stopped |= threatens && vec_dot(crowd_velocity(crowd, activity->slot),
                                              vec_sub(at, seen_by(crowd, activity, incident->at))) <= 0;
}

static void keep_up_with_spectacle(Crowd *crowd, Activity *activity, const Incident *incident)
{
    Reaction *reaction = &activity->reaction;
    const Vec2 at = crowd_position(crowd, activity->slot);
    if (vec_distance(reaction->danger, incident->at) < MOVED) return;
    if (!floors_on_one_surface(crowd->floors, at, incident->at) ||
        vec_distance(at, incident->at) > LOST * incident->radius || !incident_shows_at(crowd, incident, at)) {
        lose_interest(reaction);
        return;
    }
    reaction->danger = incident->at;
    reaction->has_moved = false;
    activity->stopped = true;
    reaction_set_stage(crowd, activity, REACTION_MOVING);
}

static void gather(Activities *activities, Activity *activity, const Incident *incident)
{
    Crowd *crowd = activities->crowd;
    const Vec2 at = crowd_position(crowd, activity->slot);
    const Vec2 outward = vec_sub(at, incident->at);
    const float distance = vec_length(outward);
    const bool far = distance > incident->ring + CLOSING_IN;
    Vec2 spot = vec_along(incident->at, vec_unit(outward), incident->ring + 0.5F * CLOSING_IN);
    if (far && !activity->stopped) return;
    /* From afar, as far as the way is clear; whoever is stopped by the crowd watches from there. */
    if (far)
        spot = vec_lerp(at, spot,
                        level_sweep(crowd->level, at, spot, agent_radius(&crowd->agents[activity->slot]) + 0.1F));
    const bool goes = far ? !activity->reaction.has_moved && vec_distance(at, spot) > 1 &&
                                crowd_can_walk(crowd, activity->slot, at, spot)
                          : spot_find_in_ring(crowd, activity->slot, incident->at, incident->ring, &spot);
    if (!goes || !lead_straight_to(activities, activity, spot)) lead_pause(crowd, activity);
    activity->reaction.has_moved = true;
    if (!far || activity->stopped) reaction_set_stage(crowd, activity, REACTION_WATCHING);
}

static void resume(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const int32_t slot = activity->slot;
    Agent *agent = &crowd->agents[slot];
    if (reaction_has_order(reaction)) take_order_back(activities, activity);
    reaction_set_stage(crowd, activity, REACTION_NONE);
    activity->unreachable = false;
    lead_set_pace(crowd, activity, 1);
    if (group_is_companion(activity)) return;
    activity->stopped = activity->wayfinding.exploring;
    if (reaction->replan || routine_stop_is_closed(crowd, slot)) {
        routine_continue(activities, slot);
    } else if (reaction->status == THRONG_AGENT_IDLE ||
               (reaction->status == THRONG_AGENT_ARRIVED && agent->order.target)) {
        const Vec2 at = crowd_position(crowd, slot);
        if (reaction->status == THRONG_AGENT_IDLE) order_stop(activities->orders, slot);
        order_stand_on(crowd, slot, reaction->had_spot && vec_distance(at, reaction->home) < 1 ? reaction->home : at,
                       reaction->status == THRONG_AGENT_IDLE ? PHASE_IDLE : PHASE_HOLDING);
        agent->gaze = reaction->gaze;
        agent->gaze_point = reaction->gaze_point;
        crowd_wake(crowd, activity->slot);
        activity->led = false;
    } else if (!activity->wayfinding.exploring) {
        lead_release(activities, activity);
    }
}

static void go_home(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const Reaction *reaction = &activity->reaction;
    const float left = vec_distance(crowd_position(crowd, activity->slot), reaction->home);
    if (left < AT_HOME || (activity->stopped && left < 1.5F) || activity->unreachable ||
        tick_has_come(crowd, reaction->until))
        resume(activities, activity);
    else lead_to(activities, activity, reaction->home);
}

static void calm_down(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    if (!tick_has_come(crowd, reaction->until)) {
        stand_and_watch(crowd, activity);
    } else if (reaction->had_spot && !reaction->replan && !group_is_companion(activity)) {
        reaction_set_stage(crowd, activity, REACTION_RETURNING);
        reaction->until = tick_after(crowd, HOMING_SECONDS);
        activity->stopped = false;
    } else {
        resume(activities, activity);
    }
}

static void watch(Crowd *crowd, Activity *activity, const Incident *incident)
{
    Reaction *reaction = &activity->reaction;
    if (reaction->scared || activity->stopped) stand_and_watch(crowd, activity);
    /* `danger` follows a spectacle only by whole steps. */
    if (incident && !reaction->scared && activity->stopped)
        lead_look_at(crowd, activity, seen_by(crowd, activity, incident->at));
    if (incident && (reaction->scared || !tick_has_come(crowd, reaction->until))) return;
    reaction_set_stage(crowd, activity, REACTION_CALMING);
    reaction->until = tick_after(crowd, incident ? 0 : draw_from_range(crowd, activity->slot, CALMING_SECONDS));
}

bool reaction_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Incident *listed = incident_of(activities, reaction->incident);
    const Incident *incident = incident_is_on(listed) ? listed : NULL;
    if (reaction->stage > REACTION_NOTICING && !agent_may_react(crowd, activity->slot)) resume(activities, activity);
    if (incident && incident->has_moved &&
        (reaction->stage == REACTION_MOVING || reaction->stage == REACTION_WATCHING)) {
        (reaction->scared ? keep_up_with_scare : keep_up_with_spectacle)(crowd, activity, incident);
        if (!reaction->incident) incident = NULL;
    }
    switch ((ReactionStage)reaction->stage) {
    case REACTION_NONE:
        if (!listed) reaction->incident = 0;
        break;
    case REACTION_NOTICING:
        if (!agent_may_react(crowd, activity->slot) || (!incident && !reaction->scared))
            reaction_set_stage(crowd, activity, REACTION_NONE);
        else if (tick_has_come(crowd, reaction->until)) break_off(activities, activity);
        break;
    case REACTION_MOVING:
        if (reaction->exits && any_is_open(crowd->things, reaction->exits))
            run_to(activities, activity, &(Place){PLACE_EXITS, .exits = reaction->exits}, REACTION_LEAVING);
        else if (reaction->scared) flee(activities, activity, incident);
        else if (incident && floors_on_one_surface(crowd->floors, crowd_position(crowd, activity->slot), incident->at))
            gather(activities, activity, incident);
        else reaction_set_stage(crowd, activity, REACTION_WATCHING);
        break;
    case REACTION_WATCHING: watch(crowd, activity, incident); break;
    case REACTION_CALMING: calm_down(activities, activity); break;
    case REACTION_LEAVING: leave(activities, activity); break;
    case REACTION_ESCAPING: escape(activities, activity, incident); break;
    case REACTION_RETURNING: go_home(activities, activity); break;
    }
    return reaction->stage > REACTION_NOTICING;
}
