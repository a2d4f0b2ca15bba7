/* The state of the agents by slot, with the free slots, the bodies and the pushes. */
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"

/* The margins allow for rounding to a float. */
#define SAVED_NUMBER(trait, key, least, most, ...)                                                                     \
    SAVED_AS(key, Agent, numbers[trait], 0.99999 * (least), 1.00001 * (most)),

static const Saved AGENT[] = {
    SAVED_REFERENCE(Agent, profile, CATALOG_PROFILES),
    SAVED_REFERENCE(Agent, order.target, CATALOG_TARGETS),
    SAVED_IN(Agent, order.verb, 0, LAST_VERB),
    SAVED_IN(Agent, order.source, 0, SOURCE_VISIT),
    SAVED_IN(Agent, order.phase, 0, PHASE_FAILED),
    SAVED_IN(Agent, order.means, 0, MEANS_PATH),
    SAVED_POINT(Agent, order.spot),
    SAVED_IN(Agent, order.within, 0, MOST_METRES),
    SAVED(Agent, order.given_tick),
    SAVED(Agent, order.steps),
    SAVED_IN(Agent, order.spot_claim, 0, SPOT_INSIDE),
    SAVED(Agent, order.dealt_among),
    SAVED(Agent, order.has_spot),
    SAVED(Agent, order.returning),
    SAVED(Agent, order.at_gate),
    SAVED(Agent, order.partial),
    SAVED(Agent, order.cut_off),
    KEPT_TRAIT_ROWS(SAVED_NUMBER) /* each row ends with a comma */
    SAVED(Agent, overridden),
    SAVED_REFERENCE(Agent, spawner, CATALOG_NAMES),
    SAVED_IN(Agent, gaze, 0, GAZE_AGENT),
    SAVED(Agent, gaze_agent),
    SAVED_POINT(Agent, gaze_point),
    SAVED(Agent, draws),
    SAVED(Agent, wake_tick),
    SAVED_IN(Agent, stops_made, 0, MOST_COUNT),
    SAVED(Agent, last_stop), /* or body_index */
    SAVED_IN(Agent, ticket, 0, MOST_COUNT),
    SAVED_IN(Agent, tier, 0, THRONG_TIER_BACKGROUND),
    SAVED_IN(Agent, wanted_tier, 0, THRONG_TIER_BACKGROUND),
    SAVED(Agent, mid_requests),
    SAVED(Agent, has_hysteresis),
    SAVED(Agent, has_turn_rate),
    SAVED(Agent, pinned),
    SAVED(Agent, body),
    SAVED(Agent, seated),
    SAVED_IN(Agent, ride_control, 0, CONTROL_STEPS),
    SAVED_UNHASHED(Agent, wants_notices, 0, 0),
};

static const Saved MOTION[] = {
    SAVED_AS("motion.position", AgentMotion, position, -MOST_METRES, MOST_METRES),
    SAVED_AS("motion.velocity", AgentMotion, velocity, -MOST_SPEED, MOST_SPEED),
    SAVED_AS("motion.heading", AgentMotion, heading, -1e3, 1e3),
    SAVED_AS("motion.stride", AgentMotion, stride, -1e8, 1e8),
};

/* What an Agent holds in a union or in bits. Of its order, the members of other verbs are zero. */
typedef struct Unpacked {
    struct {
        struct {
            Vec2 met_at;
        } follow;
        struct {
            float along; /* m */
            float side;
        } path;
        struct {
            Vec2 velocity;
        } led;
    } order;
    int32_t ground_pace;
    int8_t pace;
} Unpacked;

static const Saved UNPACKED[] = {
    SAVED_POINT(Unpacked, order.follow.met_at),
    SAVED_IN(Unpacked, order.path.along, 0, MOST_FLOAT),
    SAVED_POINT(Unpacked, order.path.side),
    SAVED_POINT(Unpacked, order.led.velocity),
    SAVED_IN(Unpacked, pace, -PACE_STEPS, INT8_MAX),
    SAVED_IN(Unpacked, ground_pace, -GROUND_PACE_STEPS, (MOST_GROUND_PACE - 1) * GROUND_PACE_STEPS),
};

static const Saved BODY[] = {SAVED(CrowdBody, slot), SAVED(CrowdBody, x), SAVED(CrowdBody, y)};

static inline void get_motion(void *source, int32_t index, void *out_record)
{
    const Crowd *crowd = source;
    const Columns *c = &crowd->store.now;
    const int32_t entry = crowd->entries[index + 1];
    AgentMotion *motion = out_record;
    if (entry >= 0)
        *motion = (AgentMotion){column_position(c, entry), column_velocity(c, entry), c->pose.heading[entry],
                                c->pose.stride[entry]};
    else *motion = entry != NO_ENTRY && !entry_is_flyer(entry) ? crowd_motion(crowd, index + 1) : (AgentMotion){0};
}

static inline void get_unpacked(void *source, int32_t index, void *out_record)
{
    const Agent *agent = &((const Crowd *)source)->agents[index + 1];
    const Order *order = &agent->order;
    Unpacked *saved = out_record;
    *saved = (Unpacked){.pace = (int8_t)agent->pace, .ground_pace = agent->ground_pace};
    if (order->verb == VERB_CHASE) saved->order.follow.met_at = order->follow.met_at;
    if (order->verb == VERB_BE_LED) saved->order.led.velocity = order->led.velocity;
    if (order->verb != VERB_WALK_PATH) return;
    saved->order.path.along = (float)order->path.sample * order->target->path->step;
    saved->order.path.side = order->path.side;
}

void order_place_on_path(Order *order, float along, float side)
{
    const Path *path = order->target ? order->target->path : NULL;
    if (!path) return; /* agents_admit refuses it */
    /* One who is off its path may have a sample from before the path was shortened. */
    const double last = order->means == MEANS_PATH ? path->count - 1 : MOST_COUNT;
    order->path.sample = (int32_t)fmin((double)along / path->step + 0.5, last);
    order->path.side = side;
}

static inline void put_unpacked(Archive *archive, void *source, int32_t index, const void *record)
{
    (void)archive;
    Agent *agent = &((Crowd *)source)->agents[index + 1];
    Order *order = &agent->order;
    const Unpacked *saved = record;
    agent->pace = (int)saved->pace;
    agent->ground_pace = (int16_t)saved->ground_pace;
    if (order->verb == VERB_CHASE) order->follow.met_at = saved->order.follow.met_at;
    if (order->verb == VERB_BE_LED) order->led.velocity = saved->order.led.velocity;
    if (order->verb == VERB_WALK_PATH) order_place_on_path(order, saved->order.path.along, saved->order.path.side);
}

/* What path following takes for granted. */
static bool order_is_whole(const Agent *agent)
{
    const Order *order = &agent->order;
    const Target *target = order->target;
    if (order->verb != order_verb_for(target) || (order->at_gate && !order_is_under_way(order))) return false;
    if (!target) return !order_is_under_way(order) && order->means == MEANS_NONE && order->phase != PHASE_FAILED;
    if (agent->body) return false;
    if (order->verb == VERB_WALK_PATH) return target->path != NULL;
    /* Exits that are all shut have no region, and the order ends on the next tick. */
    return order->means != MEANS_PATH && (target->region || target_is_point(target) || order->verb == VERB_LEAVE);
}

/* Counts it among those who hold what it refers to. */
static void admit_agent(Archive *archive, Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (!agent->profile->kind || !order_is_whole(agent) ||
        agent->tier == (agent->body ? THRONG_TIER_BACKGROUND : THRONG_TIER_AUTO) ||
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

void agents_admit(Archive *archive, Crowd *crowd)
{
    if (!archive_loaded(archive)) return;
    archive_open(archive, "agents");
    int32_t bodies = 0;
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++) {
        Agent *agent = &crowd->agents[slot];
        crowd->entries[slot] = NO_ENTRY;
        if (!agent->profile) {
            agent->order.target = NULL;
            agent->order.verb = VERB_STAND;
            continue;
        }
        admit_agent(archive, crowd, slot);
        if (!agent->body) continue;
        bodies++;
        const int32_t index = agent->body_index;
        archive_require(archive, index >= 0 && index < crowd->bodies.count && crowd->bodies.items[index].slot == slot,
                        "slot %d is not among the bodies", slot);
    }
    archive_require(archive, bodies == crowd->bodies.count, "some of its bodies are not there");
    archive_require(archive, crowd->population <= THRONG_MAX_AGENTS, "it has too many agents");
    archive_close(archive);
}

static void check_free_slots(Archive *archive, const Crowd *crowd)
{
    const ArchiveClaims claims = archive_claims(archive, "slot", crowd->free_count ? crowd->slot_count : 0);
    for (int32_t i = 0; i < crowd->free_count && archive_ok(archive); i++) {
        const int32_t slot = crowd->free_slots[i];
        archive_claim(archive, &claims, slot);
        archive_require(archive,
                        !crowd->agents[slot].profile && !(crowd->generations[slot] >> (uint32_t)GENERATION_BITS),
                        "slot %d is not free", slot);
    }
}

static void archive_free_slots(Archive *archive, Crowd *crowd)
{
    const int32_t count = archive_open_list(archive, "free", crowd->free_count, crowd->slot_count - 1);
    if (archive->loading) crowd->free_count = count;
    ARCHIVE_VALUES(archive, "slot", crowd->free_slots, crowd->free_count, 1, crowd->slot_count - 1);
    if (archive_loaded(archive)) check_free_slots(archive, crowd);
    archive_close(archive);
}

AgentMotion *agents_archive(Archive *archive, Crowd *crowd)
{
    const int32_t count = archive_open_list(archive, "agents", crowd->slot_count - 1, (1 << SLOT_BITS) - 1);
    AgentMotion *motions = NULL;
    if (archive_have(archive, crowd_reserve_slots(crowd, count + 1))) {
        if (archive->loading) crowd->slot_count = count + 1;
        if (archive->loading && count > 0) crowd->agents[1] = (Agent){.order.field = NO_FIELD}; /* for all */
        ARCHIVE_RECORDS(archive, crowd->agents + 1, count, AGENT);
        ARCHIVE_EXCHANGE(archive, Unpacked, get_unpacked, put_unpacked, crowd, count, UNPACKED);
        motions = ARCHIVE_GATHER(archive, AgentMotion, get_motion, crowd, count, MOTION);
        ARCHIVE_VALUES(archive, "generation", crowd->generations + 1, count, 0, 1U << (uint32_t)GENERATION_BITS);
        archive_free_slots(archive, crowd);
        ARCHIVE_ARRAY(archive, "bodies", crowd->bodies, BODY);
    }
    archive_close(archive);
    return motions;
}

void pushes_archive(Archive *archive, Crowd *crowd)
{
    /* The list keeps its length when the pushes have ended. */
    if (archive->hashing && crowd->pushes.pushed == 0) return;
    ARCHIVE_VALUE_ARRAY(archive, "pushes", crowd->pushes.forces, 0, 0);
    for (int32_t slot = 0; archive_loaded(archive) && slot < crowd->pushes.forces.count; slot++) {
        if (vec_is_zero(crowd->pushes.forces.items[slot])) continue;
        crowd->pushes.pushed++;
        archive_require(archive, slot_is_alive(crowd, slot), "slot %d is pushed, but is nobody's", slot);
    }
}
