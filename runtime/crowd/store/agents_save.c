/* The agents' records, and what hangs on them: free slots, bodies, journeys and pushes. */
#include "crowd/store/crowd_save.h"

#include "nav/fields/fields_save.h"

static const Saved AGENT[] = {
    SAVED_REFERENCE(Agent, profile, CATALOG_PROFILES),
    SAVED_REFERENCE(Agent, target, CATALOG_TARGETS),
    SAVED_REFERENCE(Agent, spawner, CATALOG_NAMES),
    SAVED(Agent, gaze_agent),
    SAVED_POINT(Agent, gaze_point),
    SAVED_POINT(Agent, spot),
    SAVED_POINT(Agent, met_at), /* and the rest of its union: as a float, a station is tiny */
    SAVED_AS("radius", Agent, numbers[THRONG_TRAIT_RADIUS], 0.049, 5.001),
    SAVED_AS("speed", Agent, numbers[THRONG_TRAIT_SPEED], 0, 50.001),
    SAVED_AS("acceleration", Agent, numbers[THRONG_TRAIT_ACCELERATION], 0.099, 1000.1),
    SAVED_AS("priority", Agent, numbers[THRONG_TRAIT_PRIORITY], 0, 1.001),
    SAVED_IN(Agent, within, 0, MOST_METRES),
    SAVED_IN(Agent, journey, 0, MOST_COUNT),
    SAVED_IN(Agent, field, NO_FIELD, MOST_COUNT),
    SAVED(Agent, field_mark),
    SAVED(Agent, draws),
    SAVED(Agent, wake_tick),
    SAVED(Agent, ordered_tick),
    SAVED_IN(Agent, stops_made, 0, MOST_COUNT),
    SAVED(Agent, last_stop), /* or body_index */
    SAVED(Agent, steps),
    SAVED(Agent, tenure),
    SAVED(Agent, held_up),
    SAVED(Agent, verdict_mark),
    SAVED_IN(Agent, settling, 0, SETTLING_STEPPING_IN),
    SAVED(Agent, step_in_tries),
    SAVED(Agent, overridden),
    SAVED_IN(Agent, status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Agent, gait, 0, GAIT_TO_SPOT),
    SAVED_IN(Agent, news, 0, NEWS_WAKE),
    SAVED_IN(Agent, gaze, 0, GAZE_AGENT),
    SAVED_IN(Agent, tier, 0, THRONG_TIER_BACKGROUND),
    SAVED_IN(Agent, wanted_tier, 0, THRONG_TIER_BACKGROUND),
    SAVED(Agent, mid_holds),
    SAVED(Agent, has_tenure),
    SAVED(Agent, pinned),
    SAVED(Agent, on_routine),
    SAVED(Agent, returning),
    SAVED(Agent, body),
    SAVED(Agent, watched),
};

static const Saved BODY[] = {SAVED(Body, slot), SAVED(Body, x), SAVED(Body, y)};

/* What the aim pass takes for granted. */
static bool order_is_whole(const Agent *agent)
{
    const Target *target = agent->target;
    if (!target)
        return !agent_is_under_way(agent) && agent->gait <= GAIT_PLANTED && agent->field == NO_FIELD &&
               !agent->journey && agent->status != THRONG_AGENT_UNREACHABLE;
    if (agent->body) return false;
    if (target->place.type == PLACE_PATH)
        return target->path && (agent->gait != GAIT_PATH || (agent->station >= 0 && agent->station < MOST_COUNT));
    return agent->gait != GAIT_PATH && (target->region || target_is_point(target));
}

/* Counts it among those who hold what it refers to. */
static void admit_agent(Archive *archive, Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (!agent->profile->kind || !order_is_whole(agent) || (agent->tier == THRONG_TIER_AUTO && !agent->body) ||
        crowd->generations[slot] >> (uint32_t)GENERATION_BITS) {
        archive_require(archive, false, "slot %d has a kind, an order or a tier that makes no sense", slot);
        return;
    }
    crowd->population++;
    agent->profile->users++;
    if (agent->spawner) agent->spawner->population++;
    if (agent->target) {
        agent->target->users++;
        agent->target->settled += agent->status == THRONG_AGENT_ARRIVED;
    }
    if (agent->field == NO_FIELD) return;
    if (fields_retain_saved(crowd->fields, agent->field)) fields_watch(crowd->fields, agent->field, true);
    else archive_require(archive, false, "slot %d follows field %d, which does not exist", slot, agent->field);
}

static void admit_agents(Archive *archive, Crowd *crowd, const int8_t *paces)
{
    int32_t bodies = 0;
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++) {
        Agent *agent = &crowd->agents[slot];
        agent->pace = (int)paces[slot - 1];
        crowd->lane_of[slot] = NO_LANE;
        if (!agent->profile) agent->target = NULL;
        if (!agent->profile) continue;
        admit_agent(archive, crowd, slot);
        if (!agent->body) continue;
        bodies++;
        const int32_t index = agent->body_index;
        archive_require(archive, index >= 0 && index < crowd->bodies.count && crowd->bodies.items[index].slot == slot,
                        "slot %d is not among the bodies", slot);
    }
    archive_require(archive, bodies == crowd->bodies.count, "some of its bodies are not there");
    archive_require(archive, crowd->population <= THRONG_MAX_AGENTS, "it has too many agents");
}

static void archive_free_slots(Archive *archive, Crowd *crowd)
{
    const int32_t count = archive_open_list(archive, "free", crowd->free_count, crowd->slot_count - 1);
    if (archive->loading) crowd->free_count = count;
    ARCHIVE_VALUES(archive, "slot", crowd->free_slots, crowd->free_count, 1, crowd->slot_count - 1);
    const ArchiveClaims claims =
        archive_claims(archive, "slot", archive->loading && crowd->free_count ? crowd->slot_count : 0);
    for (int32_t i = 0; i < crowd->free_count && archive_loaded(archive); i++) {
        const int32_t slot = crowd->free_slots[i];
        archive_claim(archive, &claims, slot);
        archive_require(archive,
                        !crowd->agents[slot].profile && !(crowd->generations[slot] >> (uint32_t)GENERATION_BITS),
                        "slot %d is not free", slot);
    }
    archive_close(archive);
}

void agents_archive(Archive *archive, Crowd *crowd)
{
    const int32_t count = archive_open_list(archive, "agents", crowd->slot_count - 1, (1 << SLOT_BITS) - 1);
    int8_t *paces = SCRATCH(archive, int8_t, count); /* a bit field has no address */
    if (paces && archive_have(archive, crowd_reserve_slots(crowd, count + 1))) {
        if (archive->loading) crowd->slot_count = count + 1;
        if (archive->loading && count > 0) crowd->agents[1] = (Agent){0}; /* the defaults, for all */
        for (int32_t i = 0; !archive->loading && i < count; i++) paces[i] = (int8_t)crowd->agents[i + 1].pace;
        ARCHIVE_RECORDS(archive, crowd->agents + 1, count, AGENT);
        ARCHIVE_VALUES(archive, "pace", paces, count, -PACE_STEPS, INT8_MAX);
        ARCHIVE_VALUES(archive, "generation", crowd->generations + 1, count, 0, 1U << (uint32_t)GENERATION_BITS);
        archive_free_slots(archive, crowd);
        ARCHIVE_ARRAY(archive, "bodies", crowd->bodies, BODY);
        if (archive_loaded(archive)) admit_agents(archive, crowd, paces);
    }
    archive_close(archive);
}

static const Saved JOURNEY[] = {
    SAVED(Journey, route),         SAVED(Journey, asked),          SAVED(Journey, cursor.station),
    SAVED_POINT(Journey, to),      SAVED_POINT(Journey, asked_to), SAVED(Journey, version),
    SAVED(Journey, asked_version), SAVED(Journey, next_spare),     SAVED(Journey, asked_again),
};

void journeys_archive(Archive *archive, Crowd *crowd, const SavedRoutes *routes)
{
    ARCHIVE_OPEN_ARRAY(archive, "journeys", crowd->journeys);
    const Journey *journeys = crowd->journeys.items;
    ARCHIVE_RECORDS(archive, crowd->journeys.items, crowd->journeys.count, JOURNEY);
    ARCHIVE_VALUE(archive, "spare", crowd->spare_journey, 0, 0);
    if (archive_loaded(archive)) {
        const ArchiveClaims claims = archive_claims(archive, "journey", crowd->journeys.count);
        for (int32_t spare = crowd->spare_journey; spare && archive_claim(archive, &claims, spare - 1);)
            spare = journeys[spare - 1].next_spare;
        for (const Agent *agent = crowd->agents + 1; agent < crowd->agents + crowd->slot_count; agent++) {
            if (!agent->journey || !agent->profile || !archive_claim(archive, &claims, agent->journey - 1)) continue;
            const Journey *journey = &journeys[agent->journey - 1];
            routes_claim(archive, routes, journey->route, journey->cursor, true);
            routes_claim(archive, routes, journey->asked, (RouteCursor){0}, false);
        }
    }
    archive_close(archive);
}

static const Saved FLOW[] = {SAVED(HeldFlow, owner), SAVED(HeldFlow, field)};

void steering_state_archive(Archive *archive, Crowd *crowd)
{
    SteeringState *state = &crowd->steering;
    archive_open(archive, "steering");
    ARCHIVE_VALUE(archive, "uses", state->uses, 0, (1U << THRONG_BEHAVIOR_COUNT) - 1);
    ARCHIVE_VALUE_ARRAY(archive, "pushes", state->pushes, 0, 0);
    ARCHIVE_ARRAY(archive, "flows", state->flows, FLOW);
    for (int32_t slot = 0; archive_loaded(archive) && slot < state->pushes.count; slot++) {
        if (vec_is_zero(state->pushes.items[slot])) continue;
        state->pushed++;
        archive_require(archive, slot_is_alive(crowd, slot), "slot %d is pushed, but is nobody's", slot);
    }
    if (archive->loading)
        archive_require(archive, state->flows.count <= crowd->profiles.by_id.count, "it has more flows than profiles");
    for (int32_t id = 0; archive_loaded(archive) && id < state->flows.count; id++) {
        const HeldFlow *flow = &state->flows.items[id];
        archive_require(archive, !flow->owner || fields_retain_saved(crowd->fields, flow->field),
                        "field %d does not exist", flow->field);
    }
    archive_close(archive);
}
