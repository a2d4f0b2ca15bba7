#include "behavior/activities/routine.h"

#include "behavior/activities/group.h"
#include "behavior/activities/interrupts.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "motion/orders/spots.h"

enum { NO_STOP = -1, EXPLORED = -2, STOPS_DRAW = 104 /* apart from the draws of the traits */ };

static const float SPOT_REACH = 60;      /* m to another part of a goal, which may have parts all over a city */
static const double PAUSE_SECONDS = 1.5; /* before trying something else */

static void wake_after(Crowd *crowd, int32_t slot, double seconds)
{
    const uint32_t tick = tick_after(crowd, seconds);
    crowd->agents[slot].wake_tick = tick ? tick : 1;
    crowd_wake(crowd, slot);
}

/* Drawn from the id, so that it follows a change of the routine without reshuffling anybody. */
static int32_t stops_due(const Crowd *crowd, int32_t slot, const Routine *routine)
{
    const ThrongRange stops = routine->def.stops;
    if (stops.high == 0) return routine->exits->count ? routine->goals->count : INT32_MAX;
    const double unit = hash_unit(hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), STOPS_DRAW));
    return (int32_t)(floor(stops.low) + unit * (floor(stops.high) - floor(stops.low) + 1));
}

static double weight_of(const Things *things, const Routine *routine, int32_t stop, int32_t excluded)
{
    return stop != excluded && open_region(things, routine->goals->names[stop]) ? routine->weights[stop] : 0;
}

static int32_t draw_stop(const Things *things, const Routine *routine, int32_t excluded, double unit)
{
    double total = 0;
    for (int32_t stop = 0; stop < routine->goals->count; stop++) total += weight_of(things, routine, stop, excluded);
    double left = unit * total;
    for (int32_t stop = 0; stop < routine->goals->count; stop++) {
        left -= weight_of(things, routine, stop, excluded);
        if (left < 0) return stop;
    }
    return NO_STOP;
}

static int32_t choose_stop(Crowd *crowd, int32_t slot, const Routine *routine)
{
    Agent *agent = &crowd->agents[slot];
    const int32_t count = routine->goals->count;
    const int32_t due = stops_due(crowd, slot, routine);
    if (count == 0 || agent->stops_made >= due) return NO_STOP;
    if (!routine->def.in_order) {
        const double unit = hash_unit(crowd_random_bits(crowd, slot));
        const int32_t another = draw_stop(crowd->things, routine, agent->last_stop, unit);
        return another != NO_STOP ? another : draw_stop(crowd->things, routine, NO_STOP, unit);
    }
    for (int32_t skipped = 0; skipped < count && agent->stops_made < due; skipped++, agent->stops_made++)
        if (open_region(crowd->things, routine->goals->names[agent->stops_made % count]))
            return agent->stops_made % count;
    return NO_STOP;
}

static bool go_to_stop(Activities *activities, int32_t slot, Name *goal)
{
    const bool in_turn = goal_has_rules(activities->crowd->things, goal);
    if (in_turn && !visit_prepare(activities, slot, goal)) return false;
    if (!order_go(activities->orders, slot, &(Place){PLACE_NAME, .name = goal}, 0)) return false;
    if (in_turn) visit_begin(activities, activity_of(activities, slot), goal);
    return true;
}

static bool explore_if_due(Activities *activities, int32_t slot, const Routine *routine)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    const bool has_begun = agent->stops_made > 0 || agent->last_stop != NO_STOP;
    if (routine->def.explore.high == 0 || (has_begun && routine->goals->count + routine->exits->count > 0))
        return false;
    return wayfinding_explore(activities, slot, draw_from_range(crowd, slot, routine->def.explore));
}

void routine_end_exploring(Activities *activities, int32_t slot)
{
    activities->crowd->agents[slot].last_stop = EXPLORED;
    routine_continue(activities, slot);
}

void routine_start(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    if (crowd->agents[slot].activity) activity_of(activities, slot)->group.routine_changed = true;
    crowd->agents[slot].stops_made = 0;
    crowd->agents[slot].last_stop = NO_STOP;
    routine_continue(activities, slot);
}

/* Returns false if it follows a group instead. */
static bool take_back(Activities *activities, int32_t slot)
{
    Activity *activity = activity_of(activities, slot);
    group_rejoin(activities, activity);
    if (group_is_companion(activity) && activity->led) return false;
    activity_end_all(activities, activity);
    return !group_is_companion(activity);
}

void routine_continue(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    const Routine *routine = agent->profile->traits.routine;
    if (!agent_is_on_routine(agent)) notices_add(crowd, slot, THRONG_NOTICE_RESUMED);
    agent->order.source = SOURCE_ROUTINE;
    if (agent->activity && !take_back(activities, slot)) return;
    /* It may be sent where it has just failed to go, and must then find that out anew. */
    if (agent->order.phase == PHASE_FAILED) order_stop(activities->orders, slot);
    if (routine && explore_if_due(activities, slot, routine)) return;
    const int32_t stop = routine ? choose_stop(crowd, slot, routine) : NO_STOP;
    if (stop != NO_STOP && go_to_stop(activities, slot, routine->goals->names[stop])) return;
    if (stop == NO_STOP && routine && any_is_open(crowd->things, routine->exits) &&
        order_go(activities->orders, slot, &(Place){PLACE_EXITS, .exits = routine->exits}, 0))
        return;
    if (agent->order.target) order_stop(activities->orders, slot);
    /* Its goals may come back, or memory. */
    if (routine) wake_after(crowd, slot, PAUSE_SECONDS);
}

/* `excluded` is kept out of the next draw: a goal that it could not reach, or has just had its turn at. */
static void count_stop(Agent *agent, const Name *excluded)
{
    const NameList *goals = agent->profile->traits.routine->goals;
    agent->stops_made++;
    agent->last_stop = NO_STOP;
    for (int32_t stop = 0; stop < goals->count; stop++)
        if (goals->names[stop] == excluded) agent->last_stop = stop;
}

void routine_approach(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    const Target *target = agent->order.target;
    Name *goal = target->place.name;
    const Vec2 at = crowd_position(crowd, slot);
    Vec2 spot;
    /* The goal may have got its rules since the agent set off. */
    if (goal && goal_has_rules(crowd->things, goal) && go_to_stop(activities, slot, goal)) return;
    if (goal && spot_find_anywhere(crowd, slot, target->region, &spot) &&
        (vec_distance(spot, at) < SPOT_REACH ||
         region_joins(target->region, region_nearest(target->region, at), spot))) {
        if (level_is_direct(crowd->level, &agent->profile->mask, at, spot, agent_radius(agent))) {
            order_walk_to_spot(crowd, slot, spot);
            return;
        }
        if (visit_far_spot(activities, slot, spot)) return;
    }
    if (spot_find_in_sight(crowd, slot, target->region, &spot)) order_walk_to_spot(crowd, slot, spot);
    else order_set_spot_claim(&agent->order, SPOT_REFUSED);
}

void routine_linger(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Routine *routine = agent->profile->traits.routine;
    if (!routine) return;
    const ThrongRange linger = routine->def.linger;
    count_stop(agent, NULL);
    wake_after(crowd, slot, draw_from_range(crowd, slot, linger));
    if (linger.high > 0 && agent->order.target->region) spot_face_the_counter(crowd, slot);
}

bool routine_stop_is_closed(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Target *target = agent->order.target;
    return agent_is_on_routine(agent) && target && target->place.type == PLACE_NAME &&
           goal_is_closed(crowd->things, target->place.name);
}

void routine_pass_over(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    const Activity *activity = agent->activity ? activity_of(activities, slot) : NULL;
    if (activity && (group_is_companion(activity) || activity->reaction.stage > REACTION_NOTICING ||
                     activity->visit.stage > THRONG_USE_APPROACHING))
        return;
    if (!agent->wake_tick) {
        routine_continue(activities, slot);
        return;
    }
    const uint32_t tick = closing_tick(crowd, slot, agent->wake_tick);
    agent->wake_tick = tick ? tick : 1;
    crowd_wake(crowd, slot);
}

void routine_skip(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (!agent->profile->traits.routine) return;
    count_stop(agent, agent->order.target->place.name);
    wake_after(crowd, slot, PAUSE_SECONDS);
}

void routine_leave_stop(Activities *activities, int32_t slot, const Name *goal, bool at_once)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    if (agent->profile->traits.routine) count_stop(agent, goal);
    if (at_once || !agent_is_on_routine(agent)) routine_continue(activities, slot);
    else wake_after(crowd, slot, PAUSE_SECONDS);
}
