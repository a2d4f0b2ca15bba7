#include "crowd/routine.h"

#include "crowd/orders.h"

enum { NO_STOP = -1 };

static const double PAUSE_SECONDS = 1.5; /* before trying something else */
static const float COUNTER_REACH = 2.0F; /* m: a visitor turns to a wall this near, taking it for the counter */

static void wake_after(Crowd *crowd, Agent *agent, double seconds)
{
    const uint32_t tick = (uint32_t)crowd->tick + (uint32_t)ticks_from_seconds(seconds);
    agent->wake_tick = tick ? tick : 1;
}

/* Drawn from the id, so that it follows a change of the routine without reshuffling anybody. */
static int32_t stops_due(const Crowd *crowd, int32_t slot, const Routine *routine)
{
    const ThrongRange stops = routine->def.stops;
    if (stops.high == 0) return routine->exits->count ? routine->goals->count : INT32_MAX;
    const double unit = hash_unit(hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), THRONG_TRAIT_COUNT + 100));
    return (int32_t)(floor(stops.low) + unit * (floor(stops.high) - floor(stops.low) + 1));
}

static double weight_of(const Routine *routine, int32_t stop, int32_t excluded)
{
    return stop != excluded && name_region(routine->goals->names[stop]) ? routine->weights[stop] : 0;
}

static int32_t draw_stop(const Routine *routine, int32_t excluded, double unit)
{
    double total = 0;
    for (int32_t stop = 0; stop < routine->goals->count; stop++) total += weight_of(routine, stop, excluded);
    double left = unit * total;
    for (int32_t stop = 0; stop < routine->goals->count; stop++) {
        left -= weight_of(routine, stop, excluded);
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
        const int32_t another = draw_stop(routine, agent->last_stop, unit);
        return another != NO_STOP ? another : draw_stop(routine, NO_STOP, unit);
    }
    for (int32_t skipped = 0; skipped < count && agent->stops_made < due; skipped++, agent->stops_made++)
        if (name_region(routine->goals->names[agent->stops_made % count])) return agent->stops_made % count;
    return NO_STOP;
}

static bool has_exit(const Routine *routine)
{
    for (int32_t i = 0; i < routine->exits->count; i++)
        if (name_region(routine->exits->names[i])) return true;
    return false;
}

void routine_start(Crowd *crowd, int32_t slot)
{
    crowd->agents[slot].stops_made = 0;
    crowd->agents[slot].last_stop = NO_STOP;
    routine_go_on(crowd, slot);
}

void routine_go_on(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Routine *routine = agent->profile->traits.routine;
    if (!agent->on_routine) notices_add(crowd, slot, THRONG_NOTICE_RESUMED);
    agent->on_routine = true;
    /* It may be sent where it has just failed to go, and must then find that out anew. */
    if (agent->status == THRONG_AGENT_UNREACHABLE) order_stop(crowd, slot);
    const int32_t stop = routine ? choose_stop(crowd, slot, routine) : NO_STOP;
    if (stop != NO_STOP && order_go(crowd, slot, &(Place){PLACE_NAME, .name = routine->goals->names[stop]}, 0)) return;
    if (stop == NO_STOP && routine && has_exit(routine) &&
        order_go(crowd, slot, &(Place){PLACE_EXITS, .exits = routine->exits}, 0))
        return;
    if (agent->target) order_stop(crowd, slot);
    /* Its goals may come back, or memory. */
    if (routine) wake_after(crowd, agent, PAUSE_SECONDS);
}

static void count_stop(Agent *agent)
{
    const NameList *goals = agent->profile->traits.routine->goals;
    agent->stops_made++;
    for (int32_t stop = 0; stop < goals->count; stop++)
        if (goals->names[stop] == agent->target->place.name) agent->last_stop = stop;
}

static void face_the_counter(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Vec2 at = agent->gait == GAIT_PLANTED ? agent->spot : crowd_position(crowd, slot);
    const Flanks walls = level_flanks(crowd->level, at, vec(0.8F, 0.6F), COUNTER_REACH);
    const Vec2 nearest = vec_length(walls.left) < vec_length(walls.right) ? walls.left : walls.right;
    const Box goal = region_bounds(agent->target->region);
    const bool at_counter = vec_length(nearest) < 0.99F * COUNTER_REACH;
    agent->gaze = GAZE_POINT;
    agent->gaze_point =
        at_counter ? vec_along(at, vec_unit(nearest), COUNTER_REACH) : vec_lerp(goal.low, goal.high, 0.5F);
}

void routine_linger(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Routine *routine = agent->profile->traits.routine;
    if (!routine) return;
    const ThrongRange linger = routine->def.linger;
    count_stop(agent);
    wake_after(crowd, agent, linger.low + (linger.high - linger.low) * hash_unit(crowd_random_bits(crowd, slot)));
    if (linger.high > 0 && agent->target->region) face_the_counter(crowd, slot);
}

void routine_skip(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (!agent->profile->traits.routine) return;
    count_stop(agent);
    wake_after(crowd, agent, PAUSE_SECONDS);
}
