#include "motion/orders/orders_save.h"

#include "crowd/defs/defs_save.h"
#include "motion/orders/gate_waits.h"
#include "motion/orders/spot_claims.h"
#include "nav/fields/fields_save.h"

static const Saved FOLLOWER[] = {
    SAVED(RouteFollower, route),         SAVED(RouteFollower, asked),          SAVED(RouteFollower, cursor.station),
    SAVED_POINT(RouteFollower, to),      SAVED_POINT(RouteFollower, asked_to), SAVED(RouteFollower, version),
    SAVED(RouteFollower, asked_version), SAVED(RouteFollower, next_spare),     SAVED(RouteFollower, asked_again),
};

/* What an agent keeps of its field, its routes, its progress and the level's versions. */
typedef struct SavedWay {
    FieldId field;
    uint32_t field_hash;
    Vec2 field_end;
    int32_t follower;
    uint16_t failed_at;
    uint8_t result;
    Progress progress;
} SavedWay;

static const Saved WAY[] = {
    SAVED_IN(SavedWay, field, NO_FIELD, MOST_COUNT),
    SAVED(SavedWay, field_hash),
    SAVED_POINT(SavedWay, field_end),
    SAVED_IN(SavedWay, follower, 0, MOST_COUNT),
    SAVED(SavedWay, failed_at),
    SAVED_IN(SavedWay, result, 0, LAST_RESULT),
    SAVED_POINT(SavedWay, progress.mark),
    SAVED_POINT(SavedWay, progress.aside),
    SAVED(SavedWay, progress.until),
    SAVED_IN(SavedWay, progress.detour, 0, MOST_COUNT),
    SAVED(SavedWay, progress.cursor.station),
    SAVED_IN(SavedWay, progress.rejoins_at, 0, DETOUR_OVER),
    SAVED(SavedWay, progress.planned_tick),
    SAVED(SavedWay, progress.held_ticks),
    SAVED(SavedWay, progress.queue_ticks),
    SAVED(SavedWay, progress.requests),
    SAVED_IN(SavedWay, progress.manoeuvre, 0, MANOEUVRE_GO_BY),
};

static const Saved GATE_WAIT[] = {
    SAVED_IN(GateWait, gate, 0, MOST_COUNT),
    SAVED(GateWait, shut_since),
    SAVED_IN(GateWait, found, 0, MOST_COUNT),
    SAVED(GateWait, tick),
    SAVED(GateWait, planned_at),
    SAVED(GateWait, lapsed),
    SAVED(GateWait, put_aside),
    SAVED(GateWait, led),
};

static const Saved CUT_OFF[] = {
    SAVED(CutOff, agent),
    SAVED_REFERENCE(CutOff, wanted, CATALOG_TARGETS),
    SAVED_IN(CutOff, within, 0, MOST_METRES),
    SAVED_POINT(CutOff, wanted_at),
    SAVED(CutOff, tick),
    SAVED(CutOff, changes),
    SAVED(CutOff, answered),
    SAVED(CutOff, has_way),
    SAVED(CutOff, alone),
};

static const Saved PROBE[] = {
    SAVED(CutOffProbe, agent),           SAVED_IN(CutOffProbe, route, 0, MOST_COUNT),
    SAVED_POINT(CutOffProbe, wanted_at), SAVED(CutOffProbe, changes),
    SAVED(CutOffProbe, nearest_only),    SAVED(CutOffProbe, on_own_floor),
};

static bool has_field_end(const Order *order) { return order->verb == VERB_GO || order->verb == VERB_LEAVE; }

static inline void get_way(void *source, int32_t index, void *out_record)
{
    const Agent *agent = &((const Orders *)source)->crowd->agents[index + 1];
    const Order *order = &agent->order;
    SavedWay *way = out_record;
    way->field = order->field;
    way->field_hash = order->field_hash;
    way->field_end = has_field_end(order) ? order->go.field_end : vec(0, 0);
    way->follower = order->follower;
    way->failed_at = order->failed_at;
    way->result = agent->result;
    way->progress = order->progress;
}

static inline void put_way(Archive *archive, void *source, int32_t index, const void *record)
{
    const Orders *orders = source;
    const SavedWay *way = record;
    const int32_t slot = index + 1;
    Agent *agent = &orders->crowd->agents[slot];
    Order *order = &agent->order;
    order->field = way->field;
    order->field_hash = way->field_hash;
    if (has_field_end(order)) order->go.field_end = way->field_end;
    order->follower = way->follower;
    order->failed_at = way->failed_at;
    agent->result = way->result;
    order->progress = way->progress;
    if (!agent->profile) return;
    if (!order->target && (way->field != NO_FIELD || way->follower))
        archive_require(archive, false, "slot %d has a way, but no target", slot);
    if (way->field == NO_FIELD) return;
    if (fields_retain_saved(orders->fields, way->field)) fields_watch(orders->fields, way->field, true);
    else archive_require(archive, false, "slot %d follows field %d, which does not exist", slot, way->field);
}

static void archive_followers(Archive *archive, RouteFollowers *followers, const SavedRoutes *routes)
{
    const Crowd *crowd = followers->crowd;
    ARCHIVE_OPEN_ARRAY(archive, "followers", followers->list);
    const RouteFollower *list = followers->list.items;
    ARCHIVE_RECORDS(archive, followers->list.items, followers->list.count, FOLLOWER);
    ARCHIVE_VALUE(archive, "spare", followers->spare, 0, 0);
    if (archive_loaded(archive)) {
        const ArchiveClaims claims = archive_claims(archive, "follower", followers->list.count);
        for (int32_t spare = followers->spare; spare && archive_claim(archive, &claims, spare - 1);)
            spare = list[spare - 1].next_spare;
        for (const Agent *agent = crowd->agents + 1; agent < crowd->agents + crowd->slot_count; agent++) {
            if (!agent->order.follower || !agent->profile ||
                !archive_claim(archive, &claims, agent->order.follower - 1))
                continue;
            const RouteFollower *follower = &list[agent->order.follower - 1];
            routes_claim(archive, routes, follower->route, follower->cursor, true);
            routes_claim(archive, routes, follower->asked, (RouteCursor){0}, false);
        }
    }
    archive_close(archive);
}

static void archive_detours(Archive *archive, Orders *orders, const SavedRoutes *routes)
{
    const Crowd *crowd = orders->crowd;
    ARCHIVE_VALUE(archive, "last_detour", orders->last_detour, 0, crowd->slot_count);
    if (!archive_loaded(archive)) return;
    archive_require(archive, orders->last_detour < crowd->slot_count, "nobody has asked for its last detour");
    for (const Agent *agent = crowd->agents + 1; agent < crowd->agents + crowd->slot_count; agent++) {
        const Progress *progress = &agent->order.progress;
        if (agent->profile && progress->detour)
            routes_claim(archive, routes, progress->detour - 1, progress->cursor, progress->cursor.station != 0);
    }
}

/* Of several for one agent, the last is the one that holds. */
void cut_offs_archive(Archive *archive, Orders *orders)
{
    const Crowd *crowd = orders->crowd;
    CutOffs *cut_offs = &orders->cut_offs;
    ARCHIVE_ARRAY(archive, "cut_offs", cut_offs->list, CUT_OFF);
    if (!archive_loaded(archive) ||
        (cut_offs->list.count > 0 &&
         !archive_have(archive, ARRAY_RESERVE(crowd->memory, cut_offs->by_slot, crowd->slot_count))))
        return;
    for (int32_t i = 0; i < cut_offs->list.count; i++) {
        const CutOff *cut_off = &cut_offs->list.items[i];
        const OrderVerb verb = order_verb_for(cut_off->wanted);
        if (!archive_require(archive, verb == VERB_GO || verb == VERB_CHASE, "cut_offs[%d] has no place to go to", i))
            return;
        cut_off->wanted->users++;
        const int32_t slot = id_slot(cut_off->agent);
        if (slot < crowd->slot_count && crowd_id(crowd, slot) == cut_off->agent) cut_offs->by_slot.items[slot] = i + 1;
    }
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Order *order = &crowd->agents[slot].order;
        const bool goes = order->verb == VERB_GO || order->verb == VERB_CHASE;
        const bool listed = cut_offs->list.count > 0 && cut_offs->by_slot.items[slot];
        if (crowd->agents[slot].profile && (order->cut_off || order->partial))
            archive_require(archive, goes && (listed || !order->cut_off), "slot %d has a partial order to nowhere",
                            slot);
    }
}

void orders_archive(Archive *archive, Orders *orders, const SavedRoutes *routes)
{
    Crowd *crowd = orders->crowd;
    archive_open(archive, "orders");
    ARCHIVE_VALUE(archive, "solve_at_once", orders->solve_at_once, 0, 0);
    ARCHIVE_EXCHANGE(archive, SavedWay, get_way, put_way, orders, crowd->slot_count - 1, WAY);
    archive_followers(archive, &orders->followers, routes);
    archive_detours(archive, orders, routes);
    ARCHIVE_ARRAY(archive, "probes", orders->cut_offs.probes, PROBE);
    for (int32_t i = 0; i < orders->cut_offs.probes.count && archive_loaded(archive); i++)
        routes_claim(archive, routes, orders->cut_offs.probes.items[i].route, (RouteCursor){0}, false);
    ARCHIVE_ARRAY(archive, "gate_waits", crowd->gate_waits, GATE_WAIT);
    archive_require(archive, crowd->gate_waits.count <= crowd->slot_count, "more wait at gates than there are slots");
    archive_close(archive);
}

/* One who has found no way asks too, since that is how it watches for one. */
static void ask_for_way(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    const bool failed = order->phase == PHASE_FAILED;
    if (failed) order->failed_at = (uint16_t)level_change_count(crowd->level);
    if (order->verb == VERB_WALK_PATH) order->field_hash = short_region_hash(order->target->region);
    if (order->verb == VERB_BE_LED || crowd_is_flying(crowd, slot)) return;
    Vec2 point;
    if (target_is_region(order->target) || order->means == MEANS_FIELD || (failed && goes_by_field(crowd, agent)))
        order_find_field(orders, slot);
    const bool routed = order->means == MEANS_ROUTE || (failed && (order->field == NO_FIELD || order->within > 0));
    if (routed && order_point(crowd, agent, &point)) follower_request(&orders->followers, slot, point);
}

void orders_ask_again(Orders *orders)
{
    for (int32_t slot = 1; slot < orders->crowd->slot_count; slot++)
        if (orders->crowd->agents[slot].order.target) ask_for_way(orders, slot);
    for (int32_t i = 0; i < orders->cut_offs.list.count; i++) /* the level counts its changes anew */
        orders->cut_offs.list.items[i].changes = (uint16_t)(level_change_count(orders->crowd->level) - 1);
    gate_waits_resume(orders->crowd);
    orders->solve_at_once = true;
}

void orders_restore_spot_claims(Archive *archive, Crowd *crowd)
{
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !order_claims_spot(&agent->order)) continue;
        archive_require(archive, agent->order.target != NULL, "slot %d claims a spot of no target", slot);
        if (archive_ok(archive)) archive_have(archive, spot_restore_claim(crowd, slot));
    }
}
