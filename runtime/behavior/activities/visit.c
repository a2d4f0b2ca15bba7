#include "behavior/activities/visit.h"

#include "behavior/activities/character.h"
#include "behavior/activities/queue.h"
#include "behavior/activities/routine.h"
#include "motion/orders/orders.h"
#include "motion/orders/spots.h"

static const float NEAR_ENOUGH = 1.5F;    /* m from its spot, for someone who can get no nearer */
static const double WALK_UP_SECONDS = 20; /* after which someone who is stuck uses the goal from where they are */

enum {
    DITHER_TICKS = 6,  /* after a use, in which the next order may come before it steps aside unasked */
    VACATE_TICKS = 90, /* at most, that a turn lasts while its user walks out of the goal */
    ASIDE_TICKS = 240
};

static Place place_of(Name *goal) { return (Place){PLACE_NAME, .name = goal}; }

static void end_departure(Person *person)
{
    if (person->departure.has_turn) person->departure.goal->line.users--;
    person->departure = (Departure){0};
}

void visit_end(Crowd *crowd, Person *person)
{
    const GoalVisit *visit = &person->visit;
    if (visit->stage == THRONG_USE_QUEUING) line_leave(crowd, person);
    if (visit->stage == THRONG_USE_QUEUING || visit_has_turn(visit)) {
        end_departure(person);
        person->departure = (Departure){visit->goal, (uint32_t)crowd->tick, .has_turn = visit_has_turn(visit)};
    }
    person->visit = (GoalVisit){0};
    person->led = person->stranded = false;
}

void visit_forget(Crowd *crowd, Person *person)
{
    visit_end(crowd, person);
    end_departure(person);
}

void visit_begin(Crowd *crowd, Person *person, Name *goal)
{
    visit_end(crowd, person);
    person->departure.ordered = true;
    person->halted = person->departure.stepping = false;
    person->visit = (GoalVisit){goal, .stage = THRONG_USE_APPROACHING,
                                .by_routine = agent_is_on_routine(&crowd->agents[person->slot])};
}

void visit_start_over(Crowd *crowd, Person *person)
{
    const GoalVisit visit = person->visit;
    const Place goal = place_of(visit.goal);
    visit_end(crowd, person);
    if (name_region(visit.goal)) order_go(crowd, person->slot, &goal, 0);
    if (!visit.browsing) visit_begin(crowd, person, visit.goal);
}

static void send_to_spot(Crowd *crowd, Person *person, Vec2 spot)
{
    const Agent *agent = &crowd->agents[person->slot];
    const float walk =
        3 * vec_distance(crowd_position(crowd, person->slot), spot) / max_float(agent_speed(agent), 0.1F);
    person->visit.stage = THRONG_USE_CALLED;
    person->visit.spot = spot;
    person->visit.until = tick_after(crowd, WALK_UP_SECONDS + walk);
    person_lead(crowd, person, spot);
}

bool visit_browse(Crowd *crowd, int32_t slot, Vec2 spot)
{
    Person *person = person_make(crowd, slot);
    if (!person) return false;
    visit_begin(crowd, person, crowd->agents[slot].order.target->place.name);
    person->visit.browsing = true;
    send_to_spot(crowd, person, spot);
    return true;
}

/* The routine goes on as if it had made the stop; anybody else stands. */
static void conclude(Crowd *crowd, Person *person, ThrongEventType outcome)
{
    const GoalVisit visit = person->visit;
    const int32_t slot = person->slot;
    visit_end(crowd, person);
    crowd_report(crowd, slot, outcome, visit.goal->text);
    if (outcome != THRONG_EVENT_USED) order_stop(crowd, slot);
    if (!visit.by_routine) return;
    routine_leave_stop(crowd, slot, visit.goal, outcome != THRONG_EVENT_UNREACHABLE);
    person->departure.ordered = crowd->agents[slot].order.target != NULL;
}

static void call_up(Crowd *crowd, Person *person)
{
    Name *goal = person->visit.goal;
    if (person->visit.stage == THRONG_USE_QUEUING) line_leave(crowd, person);
    goal->line.users++;
    send_to_spot(crowd, person, spot_for_user(crowd, person->slot, name_region(goal)));
}

static bool has_room(const Name *goal) { return goal->line.users < terms_of(goal)->capacity; }

static bool is_at_goal(const Crowd *crowd, const Person *person)
{
    const Agent *agent = &crowd->agents[person->slot];
    Vec2 direction;
    if (person->halted || agent->order.field == NO_FIELD) return person->halted;
    const Flow flow = fields_flow(crowd->fields, agent->order.field, crowd_position(crowd, person->slot),
                                  agent_radius(agent), &direction);
    return flow == FLOW_NEAR || flow == FLOW_AT_GOAL;
}

static void approach(Crowd *crowd, Person *person)
{
    GoalVisit *visit = &person->visit;
    if (!has_room(visit->goal) || visit->goal->line.first) {
        if (!line_approach(crowd, person)) return;
        visit->stage = THRONG_USE_QUEUING;
        visit->until = tick_after(crowd, character_trait(crowd, person->slot, THRONG_TRAIT_PATIENCE));
        line_join(crowd, person);
        line_wait(crowd, person);
        crowd_report(crowd, person->slot, THRONG_EVENT_QUEUED, visit->goal->text);
    } else if (is_at_goal(crowd, person)) {
        call_up(crowd, person);
    } else if (person->led) {
        const Place goal = place_of(visit->goal);
        person->led = !order_go(crowd, person->slot, &goal, 0);
        person->halted = false;
    }
}

static void wait_in_line(Crowd *crowd, Person *person)
{
    if (!person->visit.ahead && has_room(person->visit.goal)) call_up(crowd, person);
    else if (tick_has_come(crowd, person->visit.until)) conclude(crowd, person, THRONG_EVENT_GAVE_UP);
    else line_wait(crowd, person);
}

static double duration_of(Crowd *crowd, const Person *person)
{
    const Routine *routine = crowd->agents[person->slot].profile->traits.routine;
    ThrongRange range = terms_of(person->visit.goal)->duration;
    if (range.high == 0 && person->visit.by_routine && routine) range = routine->def.linger;
    return person_draw(crowd, person->slot, range);
}

static void begin_use(Crowd *crowd, Person *person)
{
    GoalVisit *visit = &person->visit;
    const int32_t slot = person->slot;
    const Vec2 at = crowd_position(crowd, slot);
    const Place goal = place_of(visit->goal);
    if (!order_go(crowd, slot, &goal, 0)) return;
    order_stand_on(crowd, slot,
                   vec_distance(at, visit->spot) < NEAR_ENOUGH && person_sees(crowd, person, visit->spot) ? visit->spot
                                                                                                          : at,
                   PHASE_HOLDING);
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, visit->goal->text);
    if (visit->browsing) {
        visit_end(crowd, person);
        routine_linger(crowd, slot);
        return;
    }
    spot_face_the_counter(crowd, slot);
    visit->stage = THRONG_USE_USING;
    visit->until = tick_after(crowd, duration_of(crowd, person));
    visit->scripted = terms_of(visit->goal)->scripted;
    person->led = false;
    crowd_report(crowd, slot, THRONG_EVENT_USING, visit->goal->text);
}

static void walk_up(Crowd *crowd, Person *person)
{
    const GoalVisit *visit = &person->visit;
    const float left = vec_distance(crowd_position(crowd, person->slot), visit->spot);
    const bool there = left < 0.3F || (person->halted && left < NEAR_ENOUGH);
    if (there || tick_has_come(crowd, visit->until)) begin_use(crowd, person);
    else person_lead(crowd, person, visit->spot);
}

/* The spot is cut off, though the goal is not. */
static void settle_for_here(Crowd *crowd, Person *person)
{
    const Vec2 at = crowd_position(crowd, person->slot);
    person->stranded = false;
    if (spot_find_in_sight(crowd, person->slot, name_region(person->visit.goal), &person->visit.spot) ||
        vec_distance(at, region_nearest(name_region(person->visit.goal), at)) > 2 * FLOW_NEAR_METRES)
        person->stranded = !person_sees(crowd, person, person->visit.spot);
    else person->visit.spot = at;
}

void visit_go_on(Crowd *crowd, Person *person)
{
    GoalVisit *visit = &person->visit;
    const bool gone = !name_region(visit->goal);
    if (!gone && person->stranded && visit->stage == THRONG_USE_CALLED) settle_for_here(crowd, person);
    if (gone && !crowd->agents[person->slot].order.target && visit->stage != THRONG_USE_USING) {
        visit_end(crowd, person); /* its order has told of that already */
        return;
    }
    if (gone || person->stranded) {
        conclude(crowd, person, visit->stage == THRONG_USE_USING ? THRONG_EVENT_USED : THRONG_EVENT_UNREACHABLE);
        return;
    }
    switch ((ThrongUseStage)visit->stage) {
    case THRONG_USE_APPROACHING: approach(crowd, person); break;
    case THRONG_USE_QUEUING: wait_in_line(crowd, person); break;
    case THRONG_USE_CALLED: walk_up(crowd, person); break;
    default:
        visit->scripted &= terms_of(visit->goal)->scripted;
        if (!visit->scripted && tick_has_come(crowd, visit->until)) conclude(crowd, person, THRONG_EVENT_USED);
    }
}

/* Whoever is left standing in the goal or on the queue would be in everybody's way. */
static void step_aside(Crowd *crowd, Person *person)
{
    Departure *departure = &person->departure;
    Vec2 spot;
    departure->ordered = true;
    departure->stepping =
        terms_of(departure->goal)->capacity != INT32_MAX &&
        spot_find_aside(crowd, person->slot, departure->goal, crowd_position(crowd, person->slot), &spot) &&
        person_step(crowd, person, spot);
}

static void end_step(Crowd *crowd, Person *person)
{
    const Agent *agent = &crowd->agents[person->slot];
    const bool at_goal = agent->order.target && agent->order.target->place.type == PLACE_NAME;
    person->departure.stepping = person->led = false;
    if (agent_is_on_routine(agent)) routine_go_on(crowd, person->slot);
    else if (at_goal)
        order_stand_on(crowd, person->slot, person->halted ? agent->order.spot : crowd_position(crowd, person->slot),
                       PHASE_HOLDING);
    else order_stop(crowd, person->slot);
}

void departure_go_on(Crowd *crowd, Person *person)
{
    Departure *departure = &person->departure;
    const Region *region = name_region(departure->goal);
    const uint32_t ticks = (uint32_t)crowd->tick - departure->since;
    if (region && !departure->ordered && ticks >= DITHER_TICKS) step_aside(crowd, person);
    if (departure->has_turn &&
        (!region || ticks >= VACATE_TICKS || !region_contains(region, crowd_position(crowd, person->slot)))) {
        departure->goal->line.users--;
        departure->has_turn = false;
    }
    if (departure->stepping && (person->halted || ticks >= ASIDE_TICKS)) end_step(crowd, person);
    if (!departure->has_turn && !departure->stepping && (departure->ordered || !region)) end_departure(person);
}

uint64_t visit_hash(const Person *person, uint64_t hash)
{
    const GoalVisit *visit = &person->visit;
    const Departure *departure = &person->departure;
    const uint64_t parts[] = {visit->goal ? visit->goal->hash : 0,
                              (uint64_t)visit->ahead,
                              visit->until,
                              visit->stage,
                              visit->scripted,
                              departure->goal ? departure->goal->hash : 0,
                              departure->since,
                              departure->has_turn};
    hash = hash_words(hash, parts, COUNT_OF(parts));
    return hash_double(hash_double(hash_double(hash, visit->along), visit->spot.x), visit->spot.y);
}
