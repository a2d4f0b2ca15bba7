#include "behavior/activities/reactions.h"

#include "behavior/activities/direction_choice.h"
#include "behavior/activities/group.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "motion/orders/spots.h"

static const float RUNNING = 2.0F;    /* times the usual pace */
static const float SAFE = 1.15F;      /* times a scare's radius: from here on each stops at a distance of their own */
static const float HEARD = 0.5F;      /* share of a scare's radius within which walls do not hide it */
static const float CLOSING_IN = 5.0F; /* m from a spectacle's ring or its crowd, where one picks a spot */
static const float AT_HOME = 0.3F;    /* m */
static const ThrongRange STARTLE_SECONDS = {0, 0.4}, NOTICE_SECONDS = {0.2, 2.5}, CALMING_SECONDS = {1, 6};
static const double HOMING_SECONDS = 120;

enum { TICKS_BETWEEN_LOOKS = 15 };

static const Incident *incident_of(const Activities *activities, uint32_t serial)
{
    for (int32_t i = 0; i < activities->incidents.count; i++)
        if (activities->incidents.items[i].serial == serial) return &activities->incidents.items[i];
    return NULL;
}

static float own_share(const Crowd *crowd, int32_t slot, uint32_t serial)
{
    return hash_unit(hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), (uint64_t)serial << 32U));
}

/* Whoever walks a path keeps to it. */
static bool may_react(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return !agent->body && !agent->pinned && !crowd_is_flying(crowd, slot) &&
           order_may_interrupt(SOURCE_REACTION, agent->order.source) && agent->order.verb != VERB_WALK_PATH &&
           agent->numbers[THRONG_TRAIT_SPEED] > 0;
}

static bool can_notice(const Activity *activity, const Incident *incident)
{
    const Reaction *reaction = &activity->reaction;
    if (activity->visit.scripted || (reaction->incident >= incident->serial && (reaction->scared || !incident->scare)))
        return false;
    if (incident->scare) return true;
    return reaction->stage == REACTION_NONE && activity->visit.stage < THRONG_USE_QUEUING;
}

/* A group stops to watch, or walks on, as one. */
static bool is_drawn(const Activities *activities, int32_t slot, const Incident *incident)
{
    const Crowd *crowd = activities->crowd;
    if (crowd->agents[slot].activity && group_is_companion(activity_of(activities, slot)))
        slot = activity_of(activities, slot)->group.leader;
    return own_share(crowd, slot, incident->serial) < agent_trait(crowd, slot, THRONG_TRAIT_CURIOSITY);
}

typedef struct IncidentVisit {
    Activities *activities;
    const Incident *incident;
} IncidentVisit;

static bool notice(void *context, int32_t slot, Vec2 position)
{
    Activities *activities = ((IncidentVisit *)context)->activities;
    Crowd *crowd = activities->crowd;
    const Incident *incident = ((IncidentVisit *)context)->incident;
    const Agent *agent = &crowd->agents[slot];
    const float distance = vec_distance(position, incident->at);
    if (distance > incident->radius || !may_react(crowd, slot) ||
        (agent->activity && !can_notice(activity_of(activities, slot), incident)) ||
        (!incident->scare && !is_drawn(activities, slot, incident)))
        return true;
    /* The incident itself may be on a stage, or in a wall. */
    const Vec2 edge = vec_add(incident->at, vec_limit(vec_sub(position, incident->at), incident->ring));
    if (!(incident->scare && distance < HEARD * incident->radius) && !level_is_visible(crowd->level, position, edge))
        return true;
    Activity *activity = activity_open(activities, slot);
    if (!activity) return false;
    Reaction *reaction = &activity->reaction;
    reaction->incident = incident->serial;
    reaction->scared = incident->scare;
    reaction->danger = incident->at;
    reaction->far = incident->radius * (SAFE + 0.35F * own_share(crowd, slot, incident->serial));
    reaction->stage = reaction->stage > REACTION_NOTICING ? REACTION_MOVING : REACTION_NOTICING;
    reaction->until =
        tick_after(crowd, draw_from_range(crowd, slot, incident->scare ? STARTLE_SECONDS : NOTICE_SECONDS));
    activity->stopped |= reaction->stage == REACTION_MOVING;
    return true;
}

void incidents_tick(Activities *activities)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < activities->incidents.count; i++) {
        Incident incident = activities->incidents.items[i];
        if (incident.age++ % TICKS_BETWEEN_LOOKS == 0)
            crowd_visit(activities->crowd, box_around(incident.at, incident.radius), notice,
                        &(IncidentVisit){activities, &incident});
        if (incident.age < incident.ticks) activities->incidents.items[kept++] = incident;
    }
    activities->incidents.count = kept;
}

/* It keeps its order, but loses its place in any queue. */
static void break_off(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Agent *agent = &crowd->agents[activity->slot];
    reaction->stage = REACTION_MOVING;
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
    reaction->until = tick_after(crowd, agent_trait(crowd, activity->slot, THRONG_TRAIT_PATIENCE));
    if (activity->visit.goal) visit_start_over(activities, activity);
    if (!activity->wayfinding.exploring) wayfinding_end(activity);
    activity->group.stage = GROUP_WALKING;
    activity->vacating.ordered = activity->led = activity->stopped = true;
    activity->vacating.stepping = false;
}

static void stand_and_watch(Crowd *crowd, Activity *activity)
{
    if (order_is_walking(&crowd->agents[activity->slot].order)) lead_pause(crowd, activity);
    lead_set_pace(crowd, activity, 1);
    lead_look_at(crowd, activity, activity->reaction.danger);
}

static float safety(const void *context, const DirectionOption *way)
{
    const Vec2 danger = *(const Vec2 *)context;
    const Vec2 beyond = vec_along(way->from, way->direction, min_float(way->depth, 0.7F * DIRECTION_REACH));
    const Vec2 first_steps = vec_along(way->from, way->direction, 1);
    return vec_distance(beyond, danger) + 3 * vec_distance(first_steps, danger);
}

static void flee(Activities *activities, Activity *activity, bool still_on)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Vec2 at = crowd_position(crowd, activity->slot);
    const bool gives_up = !still_on && reaction->has_moved && activity->stopped;
    const bool safe = gives_up || vec_distance(at, reaction->danger) >= reaction->far;
    const Agent *agent = &crowd->agents[activity->slot];
    if (!safe && order_is_approaching(&agent->order) && !activity->stopped && vec_distance(at, agent->order.spot) > 2)
        return;
    const Vec2 danger = reaction->danger;
    const DirectionScorer scorer = {vec_sub(at, danger), NULL, safety, &danger};
    Vec2 end;
    if (!safe && direction_choose(crowd, activity->slot, &scorer, &end) &&
        vec_distance(end, danger) > vec_distance(at, danger) + 0.5F && lead_straight_to(activities, activity, end)) {
        reaction->has_moved = true;
        lead_set_pace(crowd, activity, RUNNING);
        return;
    }
    reaction->stage = REACTION_WATCHING;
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
    if (!far || activity->stopped) activity->reaction.stage = REACTION_WATCHING;
}

static void resume(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const int32_t slot = activity->slot;
    Agent *agent = &crowd->agents[slot];
    reaction->stage = REACTION_NONE;
    activity->unreachable = false;
    lead_set_pace(crowd, activity, 1);
    if (group_is_companion(activity)) return;
    activity->stopped = activity->wayfinding.exploring;
    if (reaction->replan) {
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
        reaction->stage = REACTION_RETURNING;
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
    if (incident && (reaction->scared || !tick_has_come(crowd, reaction->until))) return;
    reaction->stage = REACTION_CALMING;
    reaction->until = tick_after(crowd, incident ? 0 : draw_from_range(crowd, activity->slot, CALMING_SECONDS));
}

bool reaction_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &activity->reaction;
    const Incident *incident = incident_of(activities, reaction->incident);
    if (reaction->stage > REACTION_NOTICING && !may_react(crowd, activity->slot)) resume(activities, activity);
    switch ((ReactionStage)reaction->stage) {
    case REACTION_NONE:
        if (!incident) reaction->incident = 0;
        break;
    case REACTION_NOTICING:
        if (!may_react(crowd, activity->slot) || (!incident && !reaction->scared)) reaction->stage = REACTION_NONE;
        else if (tick_has_come(crowd, reaction->until)) break_off(activities, activity);
        break;
    case REACTION_MOVING:
        if (reaction->scared) flee(activities, activity, incident != NULL);
        else if (incident) gather(activities, activity, incident);
        else reaction->stage = REACTION_WATCHING;
        break;
    case REACTION_WATCHING: watch(crowd, activity, incident); break;
    case REACTION_CALMING: calm_down(activities, activity); break;
    case REACTION_RETURNING: go_home(activities, activity); break;
    }
    return reaction->stage > REACTION_NOTICING;
}
