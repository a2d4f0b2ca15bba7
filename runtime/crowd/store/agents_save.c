/* The agents' records, and what hangs on them: free slots, bodies, journeys and pushes. */
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"
#include "nav/fields/fields_save.h"

/* The margins allow for rounding to a float. */
#define SAVED_NUMBER(trait, key, least, most, ...)                                                                     \
    SAVED_AS(key, Agent, numbers[trait], 0.99999 * (least), 1.00001 * (most)),

static const Saved AGENT[] = {
    SAVED_REFERENCE(Agent, profile, CATALOG_PROFILES),
    {"target", offsetof(Agent, order.target), sizeof(void *), VALUE_REFERENCE, 0, 0, CATALOG_TARGETS},
    SAVED_REFERENCE(Agent, spawner, CATALOG_NAMES),
    SAVED(Agent, gaze_agent),
    SAVED_POINT(Agent, gaze_point),
    SAVED_AS("spot", Agent, order.spot, -MOST_METRES, MOST_METRES),
    SAVED_AS("met_at", Agent, order.follow.met_at, -MOST_METRES,
             MOST_METRES),        /* and the rest of its union: as a float, a station is tiny */
    KEPT_TRAIT_ROWS(SAVED_NUMBER) /* each row ends with a comma */
    SAVED_AS("within", Agent, order.within, 0, MOST_METRES),
    SAVED_AS("journey", Agent, order.follower, 0, MOST_COUNT),
    SAVED_AS("field", Agent, order.field, NO_FIELD, MOST_COUNT),
    SAVED_AS("field_mark", Agent, order.field_hash, 0, 0),
    SAVED(Agent, draws),
    SAVED(Agent, wake_tick),
    SAVED_AS("ordered_tick", Agent, order.given_tick, 0, 0),
    SAVED_IN(Agent, stops_made, 0, MOST_COUNT),
    SAVED(Agent, last_stop), /* or body_index */
    SAVED_AS("steps", Agent, order.steps, 0, 0),
    SAVED_AS("tenure", Agent, passage_steps, 0, 0),
    SAVED_AS("held_up", Agent, passage_stalls, 0, 0),
    SAVED_AS("verdict_mark", Agent, order.failed_at, 0, 0),
    SAVED_AS("claim", Agent, order.spot_claim, 0, SPOT_INSIDE),
    SAVED_AS("dealt_among", Agent, order.dealt_among, 0, 0),
    SAVED(Agent, overridden),
    SAVED_AS("news", Agent, result, 0, RESULT_ON_SPOT),
    SAVED_IN(Agent, gaze, 0, GAZE_AGENT),
    SAVED_IN(Agent, tier, 0, THRONG_TIER_BACKGROUND),
    SAVED_IN(Agent, wanted_tier, 0, THRONG_TIER_BACKGROUND),
    SAVED_AS("mid_holds", Agent, mid_requests, 0, 0),
    SAVED_AS("has_tenure", Agent, has_hysteresis, 0, 0),
    SAVED(Agent, pinned),
    SAVED_AS("returning", Agent, order.returning, 0, 0),
    SAVED(Agent, body),
    SAVED_AS("watched", Agent, wants_notices, 0, 0),
};

/* A snapshot holds the phase as a status and a gait. */
typedef struct SavedPhase {
    uint8_t status, gait;
    bool on_routine;
} SavedPhase;

enum { GAIT_LOOSE, GAIT_PLANTED, GAIT_TO_SPOT = 8 };
static const uint8_t GAITS[] = {
    [MEANS_UNDECIDED] = 3, [MEANS_STRAIGHT] = 4, [MEANS_FIELD] = 5, [MEANS_ROUTE] = 6, [MEANS_PATH] = 7};
static const Saved PHASE[] = {SAVED_IN(SavedPhase, status, 0, THRONG_AGENT_UNREACHABLE),
                              SAVED_IN(SavedPhase, gait, 0, GAIT_TO_SPOT), SAVED(SavedPhase, on_routine)};

static SavedPhase describe_phase(const Order *order)
{
    const uint8_t gait = order->has_spot               ? GAIT_PLANTED
                         : order_is_approaching(order) ? GAIT_TO_SPOT
                                                       : GAITS[order->means];
    return (SavedPhase){(uint8_t)order_status(order), gait, order->source == SOURCE_ROUTINE};
}

static void load_phase(Order *order, SavedPhase saved)
{
    static const uint8_t PHASES[] = {[THRONG_AGENT_IDLE] = PHASE_IDLE,
                                     [THRONG_AGENT_MOVING] = PHASE_MOVING,
                                     [THRONG_AGENT_BLOCKED] = PHASE_BLOCKED,
                                     [THRONG_AGENT_ARRIVED] = PHASE_HOLDING,
                                     [THRONG_AGENT_UNREACHABLE] = PHASE_FAILED};
    order->verb = (uint8_t)order_verb_for(order->target);
    order->source = saved.on_routine ? SOURCE_ROUTINE : order->verb == VERB_BE_LED ? SOURCE_SQUAD : SOURCE_HOST;
    order->phase = PHASES[saved.status];
    order->has_spot = saved.gait == GAIT_PLANTED;
    if (order_is_under_way(order) && order->has_spot) order->phase = PHASE_WAITING;
    if (order_is_under_way(order) && saved.gait == GAIT_TO_SPOT) order->phase = PHASE_APPROACHING;
    order->means = MEANS_NONE;
    for (OrderMeans means = MEANS_UNDECIDED; means <= MEANS_PATH; means++)
        if (GAITS[means] == saved.gait) order->means = (uint8_t)means;
}

static const Saved BODY[] = {SAVED(CrowdBody, slot), SAVED(CrowdBody, x), SAVED(CrowdBody, y)};

/* What the aim pass takes for granted. */
static bool order_is_whole(const Agent *agent)
{
    const Target *target = agent->order.target;
    if (!target)
        return !order_is_under_way(&agent->order) && agent->order.means == MEANS_NONE &&
               agent->order.field == NO_FIELD && !agent->order.follower && agent->order.phase != PHASE_FAILED;
    if (agent->body) return false;
    if (target->place.type == PLACE_PATH)
        return target->path && (agent->order.means != MEANS_PATH ||
                                (agent->order.path.sample >= 0 && agent->order.path.sample < MOST_COUNT));
    return agent->order.means != MEANS_PATH && (target->region || target_is_point(target));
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

    if (agent->order.target) {
        agent->order.target->users++;
        agent->order.target->arrived += agent->order.phase == PHASE_HOLDING;
    }
}

static void admit_agents(Archive *archive, Crowd *crowd, const int8_t *paces, const SavedPhase *phases)
{
    int32_t bodies = 0;
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++) {
        Agent *agent = &crowd->agents[slot];
        agent->pace = (int)paces[slot - 1];
        crowd->entries[slot] = NO_ENTRY;
        if (!agent->profile) agent->order.target = NULL;
        load_phase(&agent->order, phases[slot - 1]);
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
    SavedPhase *phases = SCRATCH(archive, SavedPhase, count);
    if (paces && phases && archive_have(archive, crowd_reserve_slots(crowd, count + 1))) {
        if (archive->loading) crowd->slot_count = count + 1;
        if (archive->loading && count > 0) crowd->agents[1] = (Agent){0}; /* the defaults, for all */
        for (int32_t i = 0; !archive->loading && i < count; i++) paces[i] = (int8_t)crowd->agents[i + 1].pace;
        for (int32_t i = 0; !archive->loading && i < count; i++)
            phases[i] = describe_phase(&crowd->agents[i + 1].order);
        ARCHIVE_RECORDS(archive, crowd->agents + 1, count, AGENT);
        ARCHIVE_RECORDS(archive, phases, count, PHASE);
        ARCHIVE_VALUES(archive, "pace", paces, count, -PACE_STEPS, INT8_MAX);
        ARCHIVE_VALUES(archive, "generation", crowd->generations + 1, count, 0, 1U << (uint32_t)GENERATION_BITS);
        archive_free_slots(archive, crowd);
        ARCHIVE_ARRAY(archive, "bodies", crowd->bodies, BODY);
        if (archive_loaded(archive)) admit_agents(archive, crowd, paces, phases);
    }
    archive_close(archive);
}
