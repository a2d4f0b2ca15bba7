#include "behavior/activities/visit_steps.h"

#include "behavior/activities/leading.h"
#include "behavior/activities/queue.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/reports.h"
#include "motion/orders/spots.h"

static const float NEAR_ENOUGH = 1.5F; /* m from its spot, for someone who can get no nearer */
enum {
    DITHER_TICKS = 6,  /* after a use, in which the next order may come before it steps aside unasked */
    VACATE_TICKS = 90, /* at most, that a turn lasts while its user walks out of the goal */
    ASIDE_TICKS = 240
};

/* The routine goes on as if it had made the stop; anybody else stands. */
static void conclude(Activities *activities, Person *person, ThrongEventType outcome)
{
    Crowd *crowd = activities->crowd;
    const GoalVisit visit = person->visit;
    const int32_t slot = person->slot;
    visit_end(activities, person);
    crowd_report(crowd, slot, outcome, visit.goal->text);
    if (outcome != THRONG_EVENT_USED) order_stop(activities->orders, slot);
    if (!visit.by_routine) return;
    routine_leave_stop(activities, slot, visit.goal, outcome != THRONG_EVENT_UNREACHABLE);
    person->departure.ordered = crowd->agents[slot].order.target != NULL;
}

static void call_up(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Name *goal = person->visit.goal;
    if (person->visit.stage == THRONG_USE_QUEUING) line_leave(activities, person);
    line_of(activities, goal)->users++;
    visit_send_to_spot(activities, person, spot_for_user(crowd, person->slot, name_region(crowd->things, goal)));
}

static bool has_room(const Activities *activities, const Name *goal)
{
    return line_of(activities, goal)->users < terms_of(activities->crowd->things, goal)->capacity;
}

static bool is_at_goal(const Activities *activities, const Person *person)
{
    const Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[person->slot];
    Vec2 direction;
    if (person->halted || agent->order.field == NO_FIELD) return person->halted;
    const Flow flow = fields_flow(activities->orders->fields, agent->order.field, crowd_position(crowd, person->slot),
                                  agent_radius(agent), &direction);
    return flow == FLOW_NEAR || flow == FLOW_AT_GOAL;
}

static void approach(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &person->visit;
    if (!has_room(activities, visit->goal) || line_of(activities, visit->goal)->first) {
        if (!line_approach(activities, person)) return;
        visit->stage = THRONG_USE_QUEUING;
        visit->until = tick_after(crowd, agent_trait(crowd, person->slot, THRONG_TRAIT_PATIENCE));
        line_join(activities, person);
        line_wait(activities, person);
        crowd_report(crowd, person->slot, THRONG_EVENT_QUEUED, visit->goal->text);
    } else if (is_at_goal(activities, person)) {
        call_up(activities, person);
    } else if (person->led) {
        const Place goal = {PLACE_NAME, .name = visit->goal};
        person->led = !order_go(activities->orders, person->slot, &goal, 0);
        person->halted = false;
    }
}

static void wait_in_line(Activities *activities, Person *person)
{
    if (!person->visit.ahead && has_room(activities, person->visit.goal)) call_up(activities, person);
    else if (tick_has_come(activities->crowd, person->visit.until)) conclude(activities, person, THRONG_EVENT_GAVE_UP);
    else line_wait(activities, person);
}

static double duration_of(Crowd *crowd, const Person *person)
{
    const Routine *routine = crowd->agents[person->slot].profile->traits.routine;
    ThrongRange range = terms_of(crowd->things, person->visit.goal)->duration;
    if (range.high == 0 && person->visit.by_routine && routine) range = routine->def.linger;
    return person_draw(crowd, person->slot, range);
}

static void begin_use(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &person->visit;
    const int32_t slot = person->slot;
    const Vec2 at = crowd_position(crowd, slot);
    const Place goal = {PLACE_NAME, .name = visit->goal};
    if (!order_go(activities->orders, slot, &goal, 0)) return;
    order_stand_on(crowd, slot,
                   vec_distance(at, visit->spot) < NEAR_ENOUGH && person_sees(crowd, person, visit->spot) ? visit->spot
                                                                                                          : at,
                   PHASE_HOLDING);
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, visit->goal->text);
    if (visit->browsing) {
        visit_end(activities, person);
        routine_linger(crowd, slot);
        return;
    }
    spot_face_the_counter(crowd, slot);
    visit->stage = THRONG_USE_USING;
    visit->until = tick_after(crowd, duration_of(crowd, person));
    visit->scripted = terms_of(crowd->things, visit->goal)->scripted;
    person->led = false;
    crowd_report(crowd, slot, THRONG_EVENT_USING, visit->goal->text);
}

static void walk_up(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    const GoalVisit *visit = &person->visit;
    const float left = vec_distance(crowd_position(crowd, person->slot), visit->spot);
    const bool there = left < 0.3F || (person->halted && left < NEAR_ENOUGH);
    if (there || tick_has_come(crowd, visit->until)) begin_use(activities, person);
    else person_lead(activities, person, visit->spot);
}

/* The spot is cut off, though the goal is not. */
static void settle_for_here(Crowd *crowd, Person *person)
{
    const Vec2 at = crowd_position(crowd, person->slot);
    person->stranded = false;
    if (spot_find_in_sight(crowd, person->slot, name_region(crowd->things, person->visit.goal), &person->visit.spot) ||
        vec_distance(at, region_nearest(name_region(crowd->things, person->visit.goal), at)) > 2 * FLOW_NEAR_METRES)
        person->stranded = !person_sees(crowd, person, person->visit.spot);
    else person->visit.spot = at;
}

void visit_go_on(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &person->visit;
    const bool gone = !name_region(crowd->things, visit->goal);
    if (!gone && person->stranded && visit->stage == THRONG_USE_CALLED) settle_for_here(crowd, person);
    if (gone && !crowd->agents[person->slot].order.target && visit->stage != THRONG_USE_USING) {
        visit_end(activities, person); /* its order has told of that already */
        return;
    }
    if (gone || person->stranded) {
        conclude(activities, person, visit->stage == THRONG_USE_USING ? THRONG_EVENT_USED : THRONG_EVENT_UNREACHABLE);
        return;
    }
    switch ((ThrongUseStage)visit->stage) {
    case THRONG_USE_APPROACHING: approach(activities, person); break;
    case THRONG_USE_QUEUING: wait_in_line(activities, person); break;
    case THRONG_USE_CALLED: walk_up(activities, person); break;
    default:
        visit->scripted &= terms_of(crowd->things, visit->goal)->scripted;
        if (!visit->scripted && tick_has_come(crowd, visit->until)) conclude(activities, person, THRONG_EVENT_USED);
    }
}

/* Whoever is left standing in the goal or on the queue would be in everybody's way. */
static void step_aside(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Departure *departure = &person->departure;
    Vec2 spot;
    departure->ordered = true;
    departure->stepping =
        terms_of(crowd->things, departure->goal)->capacity != INT32_MAX &&
        spot_find_aside(crowd, person->slot, departure->goal, crowd_position(crowd, person->slot), &spot) &&
        person_step(activities, person, spot);
}

static void end_step(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[person->slot];
    const bool at_goal = agent->order.target && agent->order.target->place.type == PLACE_NAME;
    person->departure.stepping = person->led = false;
    if (agent_is_on_routine(agent)) routine_go_on(activities, person->slot);
    else if (at_goal)
        order_stand_on(crowd, person->slot, person->halted ? agent->order.spot : crowd_position(crowd, person->slot),
                       PHASE_HOLDING);
    else order_stop(activities->orders, person->slot);
}

void departure_go_on(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Departure *departure = &person->departure;
    const Region *region = name_region(crowd->things, departure->goal);
    const uint32_t ticks = (uint32_t)crowd->tick - departure->since;
    if (region && !departure->ordered && ticks >= DITHER_TICKS) step_aside(activities, person);
    if (departure->has_turn &&
        (!region || ticks >= VACATE_TICKS || !region_contains(region, crowd_position(crowd, person->slot)))) {
        line_of(activities, departure->goal)->users--;
        departure->has_turn = false;
    }
    if (departure->stepping && (person->halted || ticks >= ASIDE_TICKS)) end_step(activities, person);
    if (!departure->has_turn && !departure->stepping && (departure->ordered || !region))
        departure_end(activities, person);
}
