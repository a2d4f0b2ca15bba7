#include "behavior/activities/leading.h"

#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"

static const float SAME_SPOT = 0.05F; /* m */
static const float SHUFFLE = 1.2F;    /* m: someone who stands moves this far without setting off */

bool person_sees(const Crowd *crowd, const Person *person, Vec2 spot)
{
    const Agent *agent = &crowd->agents[person->slot];
    const Vec2 at = crowd_position(crowd, person->slot);
    if (vec_distance(at, spot) < 2 * SHUFFLE) return crowd_can_walk(crowd, person->slot, at, spot);
    return level_is_direct(crowd->level, &agent->profile->mask, at, spot, agent_radius(agent));
}

bool person_is_near(const Crowd *crowd, const Person *person, Vec2 point, float reach)
{
    const Vec2 at = crowd_position(crowd, person->slot);
    Vec2 hit;
    Vec2 normal;
    return vec_distance(at, point) < reach &&
           (!level_raycast(crowd->level, at, point, &hit, &normal) || vec_distance(hit, point) < SAME_SPOT);
}

bool person_step(Activities *activities, Person *person, Vec2 spot)
{
    Crowd *crowd = activities->crowd;
    if (!crowd->agents[person->slot].order.target &&
        !order_go(activities->orders, person->slot, &(Place){PLACE_POINT, .point = spot}, 0))
        return false;
    order_walk_to_spot(crowd, person->slot, spot);
    person->led = true;
    person->halted = false;
    return true;
}

static bool is_sent_near(const Agent *agent, Vec2 spot)
{
    return agent->order.target && agent->order.target->place.type == PLACE_POINT && order_is_walking(&agent->order) &&
           !order_is_approaching(&agent->order) && vec_distance(agent->order.target->place.point, spot) < SHUFFLE;
}

void person_lead(Activities *activities, Person *person, Vec2 spot)
{
    Crowd *crowd = activities->crowd;
    const int32_t slot = person->slot;
    const Agent *agent = &crowd->agents[slot];
    const bool shuffles =
        agent->order.has_spot && agent->order.target && vec_distance(crowd_position(crowd, slot), spot) < SHUFFLE;
    person->led = true;
    if (shuffles && vec_distance(agent->order.spot, spot) < SAME_SPOT) return;
    person->halted = false;
    if (!person_sees(crowd, person, spot)) {
        if (!is_sent_near(agent, spot)) order_go(activities->orders, slot, &(Place){PLACE_POINT, .point = spot}, 0);
    } else if (shuffles) {
        order_stand_on(crowd, slot, spot, PHASE_WAITING);
    } else {
        person_step(activities, person, spot);
    }
}

void person_pause(Crowd *crowd, Person *person)
{
    const Agent *agent = &crowd->agents[person->slot];
    const Motion motion = crowd_motion(crowd, person->slot);
    const bool there =
        order_is_approaching(&agent->order) && vec_distance(motion.position, agent->order.spot) < 0.5F * SHUFFLE;
    /* Where it will come to rest, so that it need not step back. */
    const Vec2 rest = vec_along(motion.position, motion.velocity,
                                crowd_in_columns(crowd, person->slot) ? 1 / agent_response(agent) : 0);
    const Vec2 here = crowd_can_walk(crowd, person->slot, motion.position, rest) ? rest : motion.position;
    order_stand_on(crowd, person->slot, there ? agent->order.spot : here,
                   agent->order.target ? PHASE_WAITING : PHASE_IDLE);
    person->led = person->halted = true;
}

void person_release(Activities *activities, Person *person)
{
    const Agent *agent = &activities->crowd->agents[person->slot];
    if (person->led && agent->order.target)
        order_go(activities->orders, person->slot, &agent->order.target->place, agent->order.within);
    person->led = person->halted = false;
}

void person_look_at(Crowd *crowd, const Person *person, Vec2 point)
{
    crowd->agents[person->slot].gaze = GAZE_POINT;
    crowd->agents[person->slot].gaze_point = point;
    crowd_wake(crowd, person->slot);
}

void person_set_pace(Crowd *crowd, Person *person, float pace)
{
    if (pace == person->pace) return;
    person->pace = pace;
    if (agent_set_pace(crowd, person->slot, pace)) crowd_refresh(crowd, person->slot);
}
