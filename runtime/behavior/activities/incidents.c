#include "behavior/activities/incidents.h"

#include "behavior/activities/group.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"

static const float SAFE = 1.15F;   /* times a scare's radius: from here on each stops at a distance of their own */
static const float HEARD = 0.5F;   /* share of a scare's radius within which walls do not hide it */
static const float BOLTING = 7.0F; /* m, at least, that someone runs who has only seen another scared */
static const ThrongRange STARTLE_SECONDS = {0, 0.4}, CATCHING_SECONDS = {0.15, 0.5}, NOTICE_SECONDS = {0.2, 2.5};

enum {
    TICKS_BETWEEN_LOOKS = 15,
    TICKS_BETWEEN_SPREADS = 9,
    SPREADING_TICKS = 15 * THRONG_TICKS_PER_SECOND, /* after a scare's end. Newcomers would keep a panic up for ever */
    RINGS = 4 /* in which a spectacle with a capacity is noticed, from the inside out */
};

ThrongMood reaction_mood(const Reaction *reaction)
{
    if (reaction->stage <= REACTION_NOTICING || reaction->stage == REACTION_RETURNING) return THRONG_MOOD_CALM;
    return reaction->scared ? THRONG_MOOD_SCARED : THRONG_MOOD_WATCHING;
}

static void report_change(Crowd *crowd, const Activity *activity, ThrongMood before)
{
    static const char *const NAMES[] = {"calm", "watching", "scared"};
    const ThrongMood mood = reaction_mood(&activity->reaction);
    if (mood != before) crowd_report(crowd, activity->slot, THRONG_EVENT_MOOD, NAMES[mood]);
}

void reaction_set_stage(Crowd *crowd, Activity *activity, ReactionStage stage)
{
    const ThrongMood before = reaction_mood(&activity->reaction);
    activity->reaction.stage = (uint8_t)stage;
    report_change(crowd, activity, before);
}

static void reaction_set_scared(Crowd *crowd, Activity *activity, bool scared)
{
    const ThrongMood before = reaction_mood(&activity->reaction);
    activity->reaction.scared = scared;
    report_change(crowd, activity, before);
}

void reaction_drop_order(Activities *activities, Activity *activity)
{
    targets_release(&activities->orders->targets, activity->reaction.target);
    activity->reaction.target = NULL;
    activity->reaction.exits = NULL;
}

Incident *incident_of(const Activities *activities, uint32_t serial)
{
    for (int32_t i = 0; i < activities->incidents.count; i++)
        if (activities->incidents.items[i].serial == serial) return &activities->incidents.items[i];
    return NULL;
}

void incident_move(Incident *incident, Vec2 at, ThrongAgentId agent)
{
    incident->has_moved |= vec_distance_squared(at, incident->at) > 0;
    incident->at = at;
    incident->agent = agent;
}

void incidents_stop(Activities *activities, uint32_t serial)
{
    int32_t kept = 0;
    for (int32_t i = 0; serial && i < activities->incidents.count; i++)
        if (activities->incidents.items[i].serial != serial)
            activities->incidents.items[kept++] = activities->incidents.items[i];
    activities->incidents.count = kept;
    for (int32_t i = 1; i < activities->records.count; i++) {
        Reaction *reaction = &activities->records.items[i].reaction;
        if (!serial || reaction->incident == serial) reaction->exits = NULL;
    }
}

int32_t incident_head_count(const Activities *activities, uint32_t serial)
{
    int32_t count = 0;
    for (int32_t i = 1; i < activities->records.count; i++) {
        const Reaction *reaction = &activities->records.items[i].reaction;
        count += reaction->incident == serial && reaction_mood(reaction) != THRONG_MOOD_CALM;
    }
    return count;
}

static float own_share(const Crowd *crowd, int32_t slot, uint32_t serial)
{
    return hash_unit(hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), (uint64_t)serial << 32U));
}

/* Whoever walks a path keeps to it. */
bool agent_may_react(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return !agent->body && !agent->pinned && !crowd_is_flying(crowd, slot) &&
           order_may_interrupt(SOURCE_REACTION, agent->order.source) && agent->order.verb != VERB_WALK_PATH &&
           agent->numbers[THRONG_TRAIT_SPEED] > 0;
}

float safe_distance(const Crowd *crowd, int32_t slot, const Incident *incident)
{
    return incident->radius * (SAFE + 0.35F * own_share(crowd, slot, incident->serial));
}

bool incident_shows_at(const Crowd *crowd, const Incident *incident, Vec2 position)
{
    const Floors *floors = crowd->floors;
    if (incident->scare && floors_way_length(floors, position, incident->at) < HEARD * incident->radius) return true;
    /* The incident itself may be on a stage, or in a wall. */
    const Vec2 outward = vec_sub(floors_seen_from(floors, incident->at, position), incident->at);
    const Vec2 edge = vec_add(incident->at, vec_limit(outward, incident->ring));
    return crowd_can_see(crowd, position, floors_on_one_surface(floors, edge, incident->at) ? edge : incident->at);
}

/* Of two scares that stand still the newer counts, or those between them would run to and fro. */
static bool is_news(const Reaction *reaction, const Incident *incident)
{
    if (reaction->incident < incident->serial || (incident->scare && !reaction->scared)) return true;
    return incident->scare && incident->has_moved && reaction->incident != incident->serial &&
           reaction->stage != REACTION_NOTICING && reaction->stage != REACTION_MOVING;
}

static bool can_notice(const Activities *activities, int32_t slot, const Incident *incident)
{
    const Crowd *crowd = activities->crowd;
    if (!agent_may_react(crowd, slot) || crowd_id(crowd, slot) == incident->agent) return false;
    if (incident->scare && own_share(crowd, slot, ~incident->serial) < agent_trait(crowd, slot, THRONG_TRAIT_COURAGE))
        return false;
    if (!crowd->agents[slot].activity) return true;
    const Activity *activity = activity_of(activities, slot);
    const Reaction *reaction = &activity->reaction;
    if (activity->visit.scripted || reaction_has_order(reaction) || !is_news(reaction, incident)) return false;
    if (incident->scare) return true;
    const GoalVisit *turn = activity->seat.goal && group_is_companion(activity)
                                ? &activity_of(activities, activity->group.leader)->visit
                                : &activity->visit;
    return reaction->stage == REACTION_NONE && turn->stage < THRONG_USE_QUEUING;
}

/* A group stops to watch, or walks on, as one. */
static bool is_drawn(const Activities *activities, int32_t slot, const Incident *incident)
{
    const Crowd *crowd = activities->crowd;
    if (crowd->agents[slot].activity && group_is_companion(activity_of(activities, slot)))
        slot = activity_of(activities, slot)->group.leader;
    return own_share(crowd, slot, incident->serial) < agent_trait(crowd, slot, THRONG_TRAIT_CURIOSITY);
}

/* NULL when memory runs out. */
static Reaction *take_notice(Activities *activities, int32_t slot, const Incident *incident, ThrongRange delay)
{
    Crowd *crowd = activities->crowd;
    Activity *activity = activity_open(activities, slot);
    if (!activity) return NULL;
    Reaction *reaction = &activity->reaction;
    reaction->incident = incident->serial;
    reaction->danger = incident->at;
    reaction->far = safe_distance(crowd, slot, incident);
    reaction->exits = incident->exits;
    reaction->secondhand = reaction->cornered = false;
    reaction->until = tick_after(crowd, draw_from_range(crowd, slot, delay));
    reaction_set_scared(crowd, activity, incident->scare);
    reaction_set_stage(crowd, activity, reaction->stage > REACTION_NOTICING ? REACTION_MOVING : REACTION_NOTICING);
    activity->stopped |= reaction->stage == REACTION_MOVING;
    return reaction;
}

typedef struct IncidentVisit {
    Activities *activities;
    const Incident *incident;
    float reach;
    int32_t room; /* for more onlookers, under a capacity */
} IncidentVisit;

/* A group comes whole or not at all. */
static bool notice_if_room(IncidentVisit *visit, int32_t slot)
{
    Activities *activities = visit->activities;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t members = group_list(activities, slot, slots);
    const bool alone = members == 1 || activity_of(activities, slot)->group.away;
    if (alone) slots[0] = slot;
    if (slots[0] != slot) return true;
    int32_t count = 1;
    for (int32_t i = 1; !alone && i < members; i++)
        if (group_is_companion(activity_of(activities, slots[i])) && can_notice(activities, slots[i], visit->incident))
            slots[count++] = slots[i];
    if (count > visit->room) return true;
    visit->room -= count;
    for (int32_t i = 0; i < count; i++)
        if (!take_notice(activities, slots[i], visit->incident, NOTICE_SECONDS)) return false;
    return visit->room > 0;
}

static bool notice(void *context, int32_t slot, Vec2 position)
{
    IncidentVisit *visit = context;
    Activities *activities = visit->activities;
    const Incident *incident = visit->incident;
    const Floors *floors = activities->crowd->floors;
    /* Onlookers would block the stairs. */
    if (!incident->scare && !floors_on_one_surface(floors, position, incident->at)) return true;
    if (floors_way_length(floors, position, incident->at) > visit->reach || !can_notice(activities, slot, incident) ||
        (!incident->scare && !is_drawn(activities, slot, incident)) ||
        !incident_shows_at(activities->crowd, incident, position))
        return true;
    if (incident->capacity) return notice_if_room(visit, slot);
    return take_notice(activities, slot, incident, incident->scare ? STARTLE_SECONDS : NOTICE_SECONDS) != NULL;
}

static void let_notice(Activities *activities, const Incident *incident)
{
    IncidentVisit visit = {activities, incident, .room = incident->capacity};
    for (int32_t i = 1; incident->capacity && i < activities->records.count; i++) {
        const Reaction *reaction = &activities->records.items[i].reaction;
        visit.room -= reaction->incident == incident->serial &&
                      (reaction->stage == REACTION_NOTICING || reaction_mood(reaction) != THRONG_MOOD_CALM);
    }
    for (int32_t ring = incident->capacity ? 1 : RINGS; ring <= RINGS && (!incident->capacity || visit.room > 0);
         ring++) {
        visit.reach = incident->radius * (float)ring / RINGS;
        crowd_visit_around(activities->crowd, incident->at, visit.reach, notice, &visit);
    }
}

typedef struct Carrier {
    Activities *activities;
    const Incident *incident;
    Vec2 at, danger;
} Carrier;

static bool catch_fright(void *context, int32_t slot, Vec2 position)
{
    const Carrier *carrier = context;
    const Incident *incident = carrier->incident;
    const Crowd *crowd = carrier->activities->crowd;
    if (floors_way_length(crowd->floors, position, carrier->at) > incident->contagion ||
        !can_notice(carrier->activities, slot, incident) || !crowd_can_see(crowd, position, carrier->at))
        return true;
    Reaction *reaction = take_notice(carrier->activities, slot, incident, CATCHING_SECONDS);
    if (!reaction) return false;
    /* Round a corner, all that it knows is where the other has come from. */
    reaction->secondhand = true;
    reaction->danger = crowd_can_see(crowd, position, carrier->danger) ? carrier->danger : carrier->at;
    reaction->far = floors_distance(crowd->floors, position, reaction->danger) +
                    BOLTING * (1 + own_share(crowd, slot, incident->serial));
    if (vec_distance(reaction->danger, incident->at) == 0)
        reaction->far = max_float(reaction->far, safe_distance(crowd, slot, incident));
    return true;
}

/* Each of the scared is looked at on one tick in so many. Those who catch their fright here are not yet in the mood,
 * so the order of the records does not carry a panic any farther. */
static void spread(Activities *activities, const Incident *incident)
{
    const Crowd *crowd = activities->crowd;
    for (int32_t i = 1 + (int32_t)(crowd->tick % TICKS_BETWEEN_SPREADS); i < activities->records.count;
         i += TICKS_BETWEEN_SPREADS) {
        const Activity *activity = &activities->records.items[i];
        const Reaction *reaction = &activity->reaction;
        if (reaction->incident != incident->serial || reaction_mood(reaction) != THRONG_MOOD_SCARED ||
            reaction->stage == REACTION_CALMING ||
            (reaction->secondhand && reaction->stage == REACTION_MOVING && !tick_has_come(crowd, reaction->until)))
            continue;
        Carrier carrier = {activities, incident, crowd_position(crowd, activity->slot), reaction->danger};
        crowd_visit_around(crowd, carrier.at, incident->contagion, catch_fright, &carrier);
    }
}

void incidents_tick(Activities *activities)
{
    const Crowd *crowd = activities->crowd;
    int32_t kept = 0;
    for (int32_t i = 0; i < activities->incidents.count; i++) {
        Incident incident = activities->incidents.items[i];
        const int32_t followed = crowd_slot(crowd, incident.agent);
        if (followed && incident_is_on(&incident))
            incident_move(&incident, crowd_position(crowd, followed), incident.agent);
        if (incident.age % TICKS_BETWEEN_LOOKS == 0 && incident.age < max_int(incident.ticks, 1))
            let_notice(activities, &incident);
        if (incident.contagion > 0) spread(activities, &incident);
        if (++incident.age - (incident.contagion > 0 ? SPREADING_TICKS : 0) < incident.ticks)
            activities->incidents.items[kept++] = incident;
    }
    activities->incidents.count = kept;
}
