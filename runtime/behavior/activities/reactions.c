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

static bool is_free_to_heed(const Person *person, const Incident *incident)
{
    const Reaction *reaction = &person->reaction;
    if (person->visit.scripted || (reaction->incident >= incident->serial && (reaction->scared || !incident->scare)))
        return false;
    if (incident->scare) return true;
    return reaction->stage == REACTION_NONE && person->visit.stage < THRONG_USE_QUEUING;
}

/* A group stops to watch, or walks on, as one. */
static bool is_drawn(const Activities *activities, int32_t slot, const Incident *incident)
{
    const Crowd *crowd = activities->crowd;
    if (crowd->agents[slot].person && group_is_follower(person_of(activities, slot)))
        slot = person_of(activities, slot)->company.leader;
    return own_share(crowd, slot, incident->serial) < agent_trait(crowd, slot, THRONG_TRAIT_CURIOSITY);
}

typedef struct Audience {
    Activities *activities;
    const Incident *incident;
} Audience;

static bool notice(void *context, int32_t slot, Vec2 position)
{
    Activities *activities = ((Audience *)context)->activities;
    Crowd *crowd = activities->crowd;
    const Incident *incident = ((Audience *)context)->incident;
    const Agent *agent = &crowd->agents[slot];
    const float distance = vec_distance(position, incident->at);
    if (distance > incident->radius || !may_react(crowd, slot) ||
        (agent->person && !is_free_to_heed(person_of(activities, slot), incident)) ||
        (!incident->scare && !is_drawn(activities, slot, incident)))
        return true;
    /* The incident itself may be on a stage, or in a wall. */
    const Vec2 edge = vec_add(incident->at, vec_limit(vec_sub(position, incident->at), incident->ring));
    if (!(incident->scare && distance < HEARD * incident->radius) && !level_in_sight(crowd->level, position, edge))
        return true;
    Person *person = person_make(activities, slot);
    if (!person) return false;
    Reaction *reaction = &person->reaction;
    reaction->incident = incident->serial;
    reaction->scared = incident->scare;
    reaction->danger = incident->at;
    reaction->far = incident->radius * (SAFE + 0.35F * own_share(crowd, slot, incident->serial));
    reaction->stage = reaction->stage > REACTION_NOTICING ? REACTION_MOVING : REACTION_NOTICING;
    reaction->until = tick_after(crowd, person_draw(crowd, slot, incident->scare ? STARTLE_SECONDS : NOTICE_SECONDS));
    person->halted |= reaction->stage == REACTION_MOVING;
    return true;
}

void incidents_tick(Activities *activities)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < activities->incidents.count; i++) {
        Incident incident = activities->incidents.items[i];
        if (incident.age++ % TICKS_BETWEEN_LOOKS == 0)
            crowd_visit(activities->crowd, box_around(incident.at, incident.radius), notice,
                        &(Audience){activities, &incident});
        if (incident.age < incident.ticks) activities->incidents.items[kept++] = incident;
    }
    activities->incidents.count = kept;
}

/* It keeps its order, but loses its place in any line. */
static void break_off(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &person->reaction;
    const Agent *agent = &crowd->agents[person->slot];
    reaction->stage = REACTION_MOVING;
    reaction->status = person->trip.exploring || person->visit.goal ? THRONG_AGENT_MOVING : order_status(&agent->order);
    if (reaction->status == THRONG_AGENT_BLOCKED) reaction->status = THRONG_AGENT_MOVING;
    reaction->had_post = agent->order.has_spot && reaction->status != THRONG_AGENT_MOVING;
    reaction->home = reaction->had_post ? agent->order.spot : crowd_position(crowd, person->slot);
    reaction->has_moved = false;
    reaction->gaze = agent->gaze;
    reaction->gaze_point = agent->gaze_point;
    reaction->replan =
        agent_is_on_routine(agent) && agent->profile->traits.routine && reaction->status != THRONG_AGENT_MOVING;
    reaction->until = tick_after(crowd, agent_trait(crowd, person->slot, THRONG_TRAIT_PATIENCE));
    if (person->visit.goal) visit_start_over(activities, person);
    if (!person->trip.exploring) trip_end(person);
    person->company.stage = COMPANY_WALKING;
    person->departure.ordered = person->led = person->halted = true;
    person->departure.stepping = false;
}

static void stand_and_watch(Crowd *crowd, Person *person)
{
    if (order_is_walking(&crowd->agents[person->slot].order)) person_pause(crowd, person);
    person_set_pace(crowd, person, 1);
    person_look_at(crowd, person, person->reaction.danger);
}

static float safety(const void *context, const Prospect *way)
{
    const Vec2 danger = *(const Vec2 *)context;
    const Vec2 beyond = vec_along(way->from, way->direction, min_float(way->depth, 0.7F * OUTLOOK_METRES));
    const Vec2 first_steps = vec_along(way->from, way->direction, 1);
    return vec_distance(beyond, danger) + 3 * vec_distance(first_steps, danger);
}

static void flee(Activities *activities, Person *person, bool still_on)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &person->reaction;
    const Vec2 at = crowd_position(crowd, person->slot);
    const bool gives_up = !still_on && reaction->has_moved && person->halted;
    const bool safe = gives_up || vec_distance(at, reaction->danger) >= reaction->far;
    const Agent *agent = &crowd->agents[person->slot];
    if (!safe && order_is_approaching(&agent->order) && !person->halted && vec_distance(at, agent->order.spot) > 2)
        return;
    const Vec2 danger = reaction->danger;
    const Taste taste = {vec_sub(at, danger), NULL, safety, &danger};
    Vec2 end;
    if (!safe && outlook_choose(crowd, person->slot, &taste, &end) &&
        vec_distance(end, danger) > vec_distance(at, danger) + 0.5F && person_step(activities, person, end)) {
        reaction->has_moved = true;
        person_set_pace(crowd, person, RUNNING);
        return;
    }
    reaction->stage = REACTION_WATCHING;
}

static void gather(Activities *activities, Person *person, const Incident *incident)
{
    Crowd *crowd = activities->crowd;
    const Vec2 at = crowd_position(crowd, person->slot);
    const Vec2 outward = vec_sub(at, incident->at);
    const float distance = vec_length(outward);
    const bool far = distance > incident->ring + CLOSING_IN;
    Vec2 spot = vec_along(incident->at, vec_unit(outward), incident->ring + 0.5F * CLOSING_IN);
    if (far && !person->halted) return;
    /* From afar, as far as the way is clear; whoever is stopped by the crowd watches from there. */
    if (far)
        spot =
            vec_lerp(at, spot, level_sweep(crowd->level, at, spot, agent_radius(&crowd->agents[person->slot]) + 0.1F));
    const bool goes =
        far ? !person->reaction.has_moved && vec_distance(at, spot) > 1 && crowd_can_walk(crowd, person->slot, at, spot)
            : spot_find_in_ring(crowd, person->slot, incident->at, incident->ring, &spot);
    if (!goes || !person_step(activities, person, spot)) person_pause(crowd, person);
    person->reaction.has_moved = true;
    if (!far || person->halted) person->reaction.stage = REACTION_WATCHING;
}

static void resume(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &person->reaction;
    const int32_t slot = person->slot;
    Agent *agent = &crowd->agents[slot];
    reaction->stage = REACTION_NONE;
    person->stranded = false;
    person_set_pace(crowd, person, 1);
    if (group_is_follower(person)) return;
    person->halted = person->trip.exploring;
    if (reaction->replan) {
        routine_go_on(activities, slot);
    } else if (reaction->status == THRONG_AGENT_IDLE ||
               (reaction->status == THRONG_AGENT_ARRIVED && agent->order.target)) {
        const Vec2 at = crowd_position(crowd, slot);
        if (reaction->status == THRONG_AGENT_IDLE) order_stop(activities->orders, slot);
        order_stand_on(crowd, slot, reaction->had_post && vec_distance(at, reaction->home) < 1 ? reaction->home : at,
                       reaction->status == THRONG_AGENT_IDLE ? PHASE_IDLE : PHASE_HOLDING);
        agent->gaze = reaction->gaze;
        agent->gaze_point = reaction->gaze_point;
        crowd_wake(crowd, person->slot);
        person->led = false;
    } else if (!person->trip.exploring) {
        person_release(activities, person);
    }
}

static void go_home(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    const Reaction *reaction = &person->reaction;
    const float left = vec_distance(crowd_position(crowd, person->slot), reaction->home);
    if (left < AT_HOME || (person->halted && left < 1.5F) || person->stranded || tick_has_come(crowd, reaction->until))
        resume(activities, person);
    else person_lead(activities, person, reaction->home);
}

static void calm_down(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &person->reaction;
    if (!tick_has_come(crowd, reaction->until)) {
        stand_and_watch(crowd, person);
    } else if (reaction->had_post && !reaction->replan && !group_is_follower(person)) {
        reaction->stage = REACTION_RETURNING;
        reaction->until = tick_after(crowd, HOMING_SECONDS);
        person->halted = false;
    } else {
        resume(activities, person);
    }
}

static void watch(Crowd *crowd, Person *person, const Incident *incident)
{
    Reaction *reaction = &person->reaction;
    if (reaction->scared || person->halted) stand_and_watch(crowd, person);
    if (incident && (reaction->scared || !tick_has_come(crowd, reaction->until))) return;
    reaction->stage = REACTION_CALMING;
    reaction->until = tick_after(crowd, incident ? 0 : person_draw(crowd, person->slot, CALMING_SECONDS));
}

bool reaction_go_on(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Reaction *reaction = &person->reaction;
    const Incident *incident = incident_of(activities, reaction->incident);
    if (reaction->stage > REACTION_NOTICING && !may_react(crowd, person->slot)) resume(activities, person);
    switch ((ReactionStage)reaction->stage) {
    case REACTION_NONE:
        if (!incident) reaction->incident = 0;
        break;
    case REACTION_NOTICING:
        if (!may_react(crowd, person->slot) || (!incident && !reaction->scared)) reaction->stage = REACTION_NONE;
        else if (tick_has_come(crowd, reaction->until)) break_off(activities, person);
        break;
    case REACTION_MOVING:
        if (reaction->scared) flee(activities, person, incident != NULL);
        else if (incident) gather(activities, person, incident);
        else reaction->stage = REACTION_WATCHING;
        break;
    case REACTION_WATCHING: watch(crowd, person, incident); break;
    case REACTION_CALMING: calm_down(activities, person); break;
    case REACTION_RETURNING: go_home(activities, person); break;
    }
    return reaction->stage > REACTION_NOTICING;
}

uint64_t incidents_hash(const Activities *activities, uint64_t hash)
{
    for (int32_t i = 0; i < activities->incidents.count; i++) {
        const Incident *incident = &activities->incidents.items[i];
        const double parts[] = {incident->at.x,   incident->at.y, incident->radius, incident->ring,
                                incident->serial, incident->age,  incident->ticks,  incident->scare};
        for (int32_t part = 0; part < COUNT_OF(parts); part++) hash = hash_double(hash, parts[part]);
    }
    return hash;
}

uint64_t reaction_hash(const Person *person, uint64_t hash)
{
    const Reaction *reaction = &person->reaction;
    hash = hash_mix(hash_mix(hash_mix(hash, reaction->incident), reaction->until), reaction->stage);
    return hash_double(hash_double(hash, reaction->home.x), reaction->home.y);
}
