#include "nav/routes/routes_save.h"

#include "level/walls/level_save.h"
#include "level/walls/past_versions.h"
#include "nav/graph/tile_raster.h"
#include "nav/routes/planner_save.h"
#include "nav/routes/request_queue.h"

#define FARTHEST (2.0 * THRONG_MAX_LEVEL_METERS)

struct SavedRoutes {
    Routes *routes;
    ArchiveClaims owners; /* the free ones are taken */
    SavedPlanner planners[SIMULATION_QUEUES];
};

static const Saved ROUTE[] = {
    SAVED_IN(Route, job.from, -2e7, 2e7),
    SAVED_IN(Route, job.to, -2e7, 2e7),
    SAVED_IN(Route, job.terrain.radius, 0, 10),
    SAVED_IN(Route, job.shared_width, 0, FARTHEST),
    SAVED(Route, changes_seen),
    SAVED_IN(Route, state, 0, ROUTE_UNREACHABLE),
    SAVED_IN(Route, queue, 0, SIMULATION_QUEUES - 1),
    SAVED(Route, next),
};

static const Saved GOAL[] = {
    SAVED_REFERENCE(PlannerJob, region, CATALOG_REGIONS),
    SAVED_IN(PlannerJob, within, 0, MOST_FLOAT),
    SAVED(PlannerJob, nearest_only),
};

static const Saved DISC[] = {
    SAVED_IN(CostDisc, center, -2e7, 2e7),
    SAVED(CostDisc, radius),
    SAVED_IN(CostDisc, cost, 1, MOST_DISC_COST),
};

static const Saved STATION[] = {
    SAVED_IN(CorridorStation, inner, -FARTHEST, FARTHEST),
    SAVED_IN(CorridorStation, outer, -FARTHEST, FARTHEST),
    SAVED(CorridorStation, clearance),
    SAVED(CorridorStation, look_ahead),
    SAVED(CorridorStation, distance_left),
    SAVED(CorridorStation, by_gate),
    SAVED(CorridorStation, crosses),
};

static const Saved REQUEST_QUEUE[] = {SAVED(RequestQueue, first), SAVED_IN(RequestQueue, credit, -0x1p53, 0x1p62)};

static void archive_way(Archive *archive, const Routes *routes, Route *route)
{
    AreaMask mask = route->job.terrain.mask;
    mask_archive(archive, &mask);
    if (route->state == ROUTE_FOUND) ARCHIVE_ARRAY(archive, "stations", route->stations, STATION);
    PlannerJob goal = route->job;
    if (route->state == ROUTE_PENDING) {
        ARCHIVE_RECORD(archive, &goal, GOAL);
        ARCHIVE_ARRAY(archive, "discs", route->discs, DISC);
    }
    if (!archive_loaded(archive)) return;
    route->job.region = goal.region ? region_retain(goal.region) : NULL;
    route->job.within = goal.within;
    route->job.nearest_only = goal.nearest_only;
    route->job.terrain.discs = route->discs.items;
    route->job.terrain.disc_count = min_int(route->discs.count, MOST_DISCS);
    route->job.terrain.level = routes->level;
    route->job.wants_corridor = true;
    archive_have(archive, mask_copy(routes->memory, &mask, &route->keys, &route->job.terrain.mask));
    archive_require(archive, route->state != ROUTE_FOUND || route->stations.count >= 2, "it has no two ends");
    for (int32_t i = 0; route->state == ROUTE_FOUND && i < route->stations.count; i++) {
        const CorridorStation *station = &route->stations.items[i];
        archive_require(archive, !station->crosses || (i > 0 && i + 2 < route->stations.count && !station[1].crosses),
                        "a part of it has no two ends");
    }
    archive_require(archive, route->job.terrain.radius >= 0.01F, "radius: is that of no body");
    archive_require(archive, route->changes_seen <= level_change_count(routes->level), "it is newer than the level");
}

static void link_queues(Archive *archive, Routes *routes, const ArchiveClaims *free)
{
    Route *slots = routes->slots.items;
    const ArchiveClaims queued = archive_claims(archive, "route", routes->slots.count);
    for (int32_t i = 0; i < SIMULATION_QUEUES; i++) {
        RequestQueue *queue = &routes->queues[i];
        queue->served = queue->first;
        for (RouteId id = queue->first; id != NO_ROUTE && archive_claim(archive, &queued, id); id = slots[id].next) {
            archive_require(archive, !free->taken[id] && slots[id].state == ROUTE_PENDING && slots[id].queue == i,
                            "route %d is in a queue that is not its own", id);
            slots[id].previous = queue->last;
            queue->last = id;
            routes->pending++;
            routes->pending_shared += slots[id].job.shared_width > 0;
        }
    }
    for (int32_t i = 0; i < JOINABLE_ROUTES; i++) {
        const RouteId id = routes->joinable[i];
        archive_require(archive,
                        id == NO_ROUTE || (id < routes->slots.count && !free->taken[id] &&
                                           slots[id].state == ROUTE_FOUND && slots[id].job.shared_width > 0),
                        "route %d cannot be joined", id);
    }
    for (RouteId id = 0; id < routes->slots.count && archive_ok(archive); id++)
        archive_require(archive, free->taken[id] || queued.taken[id] || slots[id].state != ROUTE_PENDING,
                        "route %d waits in no queue", id);
}

/* The routes that have been found show in the hash through those who follow them, and the tiles through the work. */
static void hash_queues(Archive *archive, Routes *routes)
{
    for (RequestQueue *queue = routes->queues; queue < routes->queues + SIMULATION_QUEUES; queue++) {
        int64_t work = queue->planner ? planner_work(queue->planner) : 0;
        ARCHIVE_VALUE(archive, "work", work, 0, 0);
        ARCHIVE_RECORD(archive, queue, REQUEST_QUEUE);
        for (RouteId id = queue->first; id != NO_ROUTE; id = routes->slots.items[id].next)
            ARCHIVE_RECORD(archive, &routes->slots.items[id], ROUTE);
    }
}

uint64_t routes_layout(uint64_t stamp)
{
    const float constants[] = {SIMULATION_QUEUES, TILE_METRES, CELLS_PER_METRE, CELLS_PER_AREA_CELL, MESH_SLACK};
    return hash_floats(stamp, constants, COUNT_OF(constants));
}

SavedRoutes *routes_archive(Archive *archive, Routes *routes)
{
    ARCHIVE_VALUES(archive, "joinable_routes", routes->joinable, JOINABLE_ROUTES, NO_ROUTE, INT32_MAX);
    if (archive->hashing) {
        hash_queues(archive, routes);
        return NULL;
    }
    SavedRoutes *saved = SCRATCH(archive, SavedRoutes, 1);
    if (!saved) return NULL;
    saved->routes = routes;
    ARCHIVE_OPEN_ARRAY(archive, "routes", routes->slots);
    Route *slots = routes->slots.items;
    ARCHIVE_RECORDS(archive, slots, routes->slots.count, ROUTE);
    ARCHIVE_VALUE(archive, "first_free", routes->first_free, 0, 0);
    saved->owners = archive_claims(archive, "route", routes->slots.count);
    for (RouteId id = routes->first_free; id != NO_ROUTE && archive_claim(archive, &saved->owners, id);)
        id = slots[id].next;
    for (RouteId id = 0; id < routes->slots.count && archive_ok(archive); id++) {
        if (saved->owners.taken[id]) continue;
        archive_open_item(archive, id);
        archive_way(archive, routes, &slots[id]);
        archive_close(archive);
    }
    for (int32_t i = 0; i < SIMULATION_QUEUES; i++) {
        RequestQueue *queue = &routes->queues[i];
        archive_open(archive, i == QUEUE_HEROES ? "heroes" : "others");
        ARCHIVE_RECORD(archive, queue, REQUEST_QUEUE);
        planner_archive(archive, queue->planner, routes->level, &saved->planners[i]);
        archive_require(archive, !saved->planners[i].busy || queue->first != NO_ROUTE, "it is busy with no route");
        archive_close(archive);
    }
    if (archive_loaded(archive)) link_queues(archive, routes, &saved->owners);
    archive_close(archive);
    return archive_ok(archive) ? saved : NULL;
}

void routes_claim(Archive *archive, const SavedRoutes *saved, RouteId id, RouteCursor cursor, bool found)
{
    if (id == NO_ROUTE || !archive_claim(archive, &saved->owners, id)) return;
    const Route *route = &saved->routes->slots.items[id];
    archive_require(archive, !found || route->state == ROUTE_FOUND, "route %d is followed, but was not found", id);
    archive_require(archive, cursor.station >= 0 && cursor.station < max_int(route->stations.count, 1),
                    "route %d has no station %d", id, cursor.station);
}

/* If its tiles are right for that version of the new level. */
static void take_planner(RequestQueue *queue, const Level *level, uint64_t version, RequestQueue *old,
                         const Level *old_level)
{
    if (!old->planner || level_digest(level, version) != level_digest(old_level, level_change_count(old_level))) return;
    Planner *planner = queue->planner = old->planner;
    old->planner = NULL;
    planner->stage = PLANNER_IDLE;
    tile_cache_refresh(&planner->cache, old_level);
    ARRAY_FREE(&old->memory, old->results);
    ARRAY_FREE(&old->memory, old->stations);
    queue->memory = old->memory;
    planner->cache.context.memory = &queue->memory;
    planner->cache.changes_seen = version;
    planner_move_to(planner, level);
}

void routes_rebuild(const SavedRoutes *saved, Routes *old)
{
    Routes *routes = saved->routes;
    const Level *level = routes->level;
    for (int32_t i = 0; i < SIMULATION_QUEUES; i++) {
        RequestQueue *queue = &routes->queues[i];
        const SavedPlanner *planner = &saved->planners[i];
        if (!planner->exists) continue;
        if (old) take_planner(queue, level, planner_baked_version(planner, level), &old->queues[i], old->level);
        if (!queue->planner) queue->planner = planner_create(&queue->memory);
        if (queue->planner)
            planner_rebuild(queue->planner, planner, level,
                            planner->busy ? &routes->slots.items[queue->first].job : NULL,
                            old ? old->queues[i].planner : NULL);
    }
    if (old)
        take_planner(&routes->queues[QUEUE_QUERIES], level, level_change_count(level), &old->queues[QUEUE_QUERIES],
                     old->level);
    routes_publish(routes);
}

uint64_t routes_oldest_version(const Routes *routes)
{
    uint64_t oldest = level_change_count(routes->level);
    for (const RequestQueue *queue = routes->queues; queue < routes->queues + SIMULATION_QUEUES; queue++)
        if (planner_is_under_way(queue->planner) && queue->planner->intervals.items[0].version < oldest)
            oldest = queue->planner->intervals.items[0].version;
    return oldest;
}
