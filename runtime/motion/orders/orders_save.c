#include "motion/orders/orders_save.h"

#include "crowd/defs/defs_save.h"
#include "nav/fields/fields_save.h"

static const Saved FOLLOWER[] = {
    SAVED(RouteFollower, route),         SAVED(RouteFollower, asked),          SAVED(RouteFollower, cursor.station),
    SAVED_POINT(RouteFollower, to),      SAVED_POINT(RouteFollower, asked_to), SAVED(RouteFollower, version),
    SAVED(RouteFollower, asked_version), SAVED(RouteFollower, next_spare),     SAVED(RouteFollower, asked_again),
};

static void archive_followers(Archive *archive, RouteFollowers *followers, const SavedRoutes *routes)
{
    const Crowd *crowd = followers->crowd;
    ARCHIVE_OPEN_ARRAY(archive, "journeys", followers->list);
    const RouteFollower *list = followers->list.items;
    ARCHIVE_RECORDS(archive, followers->list.items, followers->list.count, FOLLOWER);
    ARCHIVE_VALUE(archive, "spare", followers->spare, 0, 0);
    if (archive_loaded(archive)) {
        const ArchiveClaims claims = archive_claims(archive, "journey", followers->list.count);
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

static void retain_fields(Archive *archive, const Orders *orders)
{
    for (int32_t slot = 1; slot < orders->crowd->slot_count && archive_ok(archive); slot++) {
        const FieldId field = orders->crowd->agents[slot].order.field;
        if (!orders->crowd->agents[slot].profile || field == NO_FIELD) continue;
        if (fields_retain_saved(orders->fields, field)) fields_watch(orders->fields, field, true);
        else archive_require(archive, false, "slot %d follows field %d, which does not exist", slot, field);
    }
}

static void restore_spot_claims(Archive *archive, Crowd *crowd)
{
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !order_claims_spot(&agent->order)) continue;
        archive_require(archive, agent->order.target != NULL, "slot %d claims a spot of no target", slot);
        if (archive_ok(archive)) archive_have(archive, spot_restore_claim(crowd, slot));
    }
}

void orders_archive(Archive *archive, Orders *orders, const SavedRoutes *routes)
{
    if (archive_loaded(archive)) retain_fields(archive, orders);
    if (archive_loaded(archive)) restore_spot_claims(archive, orders->crowd);
    archive_followers(archive, &orders->followers, routes);
}
