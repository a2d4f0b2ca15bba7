#include "behavior/activities/visit.h"

#include "behavior/activities/leading.h"
#include "behavior/activities/queue.h"

static const double WALK_UP_SECONDS = 20; /* after which someone who is stuck uses the goal from where they are */

void departure_end(Activities *activities, Person *person)
{
    if (person->departure.has_turn) line_of(activities, person->departure.goal)->users--;
    person->departure = (Departure){0};
}

void visit_end(Activities *activities, Person *person)
{
    const GoalVisit *visit = &person->visit;
    if (visit->stage == THRONG_USE_QUEUING) line_leave(activities, person);
    if (visit->stage == THRONG_USE_QUEUING || visit_has_turn(visit)) {
        departure_end(activities, person);
        person->departure =
            (Departure){visit->goal, (uint32_t)activities->crowd->tick, .has_turn = visit_has_turn(visit)};
    }
    person->visit = (GoalVisit){0};
    person->led = person->stranded = false;
}

void visit_forget(Activities *activities, Person *person)
{
    visit_end(activities, person);
    departure_end(activities, person);
}

Person *visit_prepare(Activities *activities, int32_t slot, const Name *goal)
{
    return BY_NAME_RESERVE(activities->crowd->memory, activities->lines, goal) ? person_make(activities, slot) : NULL;
}

void visit_begin(Activities *activities, Person *person, Name *goal)
{
    visit_end(activities, person);
    person->departure.ordered = true;
    person->halted = person->departure.stepping = false;
    person->visit = (GoalVisit){goal, .stage = THRONG_USE_APPROACHING,
                                .by_routine = agent_is_on_routine(&activities->crowd->agents[person->slot])};
}

void visit_start_over(Activities *activities, Person *person)
{
    const GoalVisit visit = person->visit;
    const Place goal = {PLACE_NAME, .name = visit.goal};
    visit_end(activities, person);
    if (name_region(activities->crowd->things, visit.goal)) order_go(activities->orders, person->slot, &goal, 0);
    if (!visit.browsing) visit_begin(activities, person, visit.goal);
}

void visit_send_to_spot(Activities *activities, Person *person, Vec2 spot)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[person->slot];
    const float walk =
        3 * vec_distance(crowd_position(crowd, person->slot), spot) / max_float(agent_speed(agent), 0.1F);
    person->visit.stage = THRONG_USE_CALLED;
    person->visit.spot = spot;
    person->visit.until = tick_after(crowd, WALK_UP_SECONDS + walk);
    person_lead(activities, person, spot);
}

bool visit_browse(Activities *activities, int32_t slot, Vec2 spot)
{
    Name *goal = activities->crowd->agents[slot].order.target->place.name;
    Person *person = visit_prepare(activities, slot, goal);
    if (!person) return false;
    visit_begin(activities, person, goal);
    person->visit.browsing = true;
    visit_send_to_spot(activities, person, spot);
    return true;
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
