#include "nav/routes/routes.h"

#include "base/core/prefetch.h"
#include "level/walls/crossings.h"
#include "level/walls/size_class.h"
#include "nav/routes/request_queue.h"
#include "nav/routes/shared_route.h"

enum { LEAST_STATIONS = 64, LEAST_SHARED_STATIONS = 16, EARLY_SLOTS = 32 };

static const int64_t WORK_PER_TICK[SIMULATION_QUEUES] = {10000, 5000};
static const int64_t ENDLESS_WORK = INT64_MAX / 4;

Routes *routes_create(Memory *memory, const Level *level)
{
    Routes *routes = NEW(memory, Routes, 1);
    if (!routes) return NULL;
    *routes = (Routes){.memory = memory, .level = level, .first_free = NO_ROUTE};
    for (int32_t i = 0; i < JOINABLE_ROUTES; i++) routes->joinable[i] = NO_ROUTE;
    for (int32_t i = 0; i < QUEUE_COUNT; i++) routes->queues[i] = (RequestQueue){.first = NO_ROUTE, .last = NO_ROUTE};
    return routes;
}

void routes_destroy(Routes *routes)
{
    if (!routes) return;
    for (RequestQueue *queue = routes->queues; queue < routes->queues + QUEUE_COUNT; queue++) {
        planner_destroy(queue->planner);
        ARRAY_FREE(&queue->memory, queue->results);
        ARRAY_FREE(&queue->memory, queue->stations);
    }
    for (int32_t i = 0; i < routes->slots.capacity; i++) {
        region_release(routes->slots.items[i].job.region);
        ARRAY_FREE(routes->memory, routes->slots.items[i].keys);
        ARRAY_FREE(routes->memory, routes->slots.items[i].discs);
        ARRAY_FREE(routes->memory, routes->slots.items[i].stations);
    }
    ARRAY_FREE(routes->memory, routes->slots);
    memory_free(routes->memory, routes);
}

static PlannerJob job_for(const Routes *routes, const RouteRequest *request)
{
    const Terrain terrain = {routes->level, request->mask ? *request->mask : (AreaMask){0}, request->radius,
                             request->discs, .disc_count = min_int(request->disc_count, MOST_DISCS)};
    return (PlannerJob){terrain,
                        request->from,
                        request->to,
                        request->region,
                        request->within,
                        request->shared_width,
                        .nearest_only = request->nearest_only};
}

static bool copy_discs(Memory *memory, Route *route, Terrain *terrain)
{
    if (!ARRAY_RESERVE(memory, route->discs, terrain->disc_count)) return false;
    route->discs.count = terrain->disc_count;
    for (int32_t i = 0; i < terrain->disc_count; i++) {
        route->discs.items[i] = terrain->discs[i];
        route->discs.items[i].cost = clamp_float(terrain->discs[i].cost, 1, MOST_DISC_COST);
    }
    terrain->discs = route->discs.items;
    return true;
}

/* Even a steady crowd may need one more detour than ever before, and should not allocate then. */
static bool reserve_early_slots(Routes *routes)
{
    Memory *memory = routes->memory;
    if (!ARRAY_RESERVE(memory, routes->slots, EARLY_SLOTS)) return false;
    for (Route *slot = routes->slots.items; slot < routes->slots.items + EARLY_SLOTS; slot++)
        if (!ARRAY_RESERVE(memory, slot->stations, LEAST_STATIONS) || !ARRAY_RESERVE(memory, slot->discs, MOST_DISCS))
            return false;
    return true;
}

static bool add_free_slot(Routes *routes)
{
    if ((routes->slots.count == 0 && !reserve_early_slots(routes)) ||
        !ARRAY_RESERVE(routes->memory, routes->slots, routes->slots.count + 1))
        return false;
    routes->first_free = routes->slots.count++;
    routes->slots.items[routes->first_free].next = NO_ROUTE;
    return true;
}

RouteId routes_request(Routes *routes, const RouteRequest *request)
{
    if (routes->first_free == NO_ROUTE && !add_free_slot(routes)) return NO_ROUTE;
    const RouteId id = routes->first_free;
    Route *route = &routes->slots.items[id];
    PlannerJob job = job_for(routes, request);
    job.wants_corridor = true;
    if (!mask_copy(routes->memory, request->mask, &route->keys, &job.terrain.mask) ||
        !copy_discs(routes->memory, route, &job.terrain))
        return NO_ROUTE;
    if (job.region) region_retain(job.region);
    route->job = job;
    routes->first_free = route->next;

    route->state = ROUTE_PENDING;
    route->queue = request->hero ? QUEUE_HEROES : QUEUE_OTHERS;
    RequestQueue *queue = &routes->queues[route->queue];
    route->previous = queue->last;
    route->next = NO_ROUTE;
    *(queue->last == NO_ROUTE ? &queue->first : &routes->slots.items[queue->last].next) = id;
    queue->last = id;
    routes->pending++;
    routes->pending_shared += job.shared_width > 0;
    return id;
}

static void leave_queue(Routes *routes, const Route *route)
{
    RequestQueue *queue = &routes->queues[route->queue];
    *(route->previous == NO_ROUTE ? &queue->first : &routes->slots.items[route->previous].next) = route->next;
    *(route->next == NO_ROUTE ? &queue->last : &routes->slots.items[route->next].previous) = route->previous;
    routes->pending--;
    routes->pending_shared -= route->job.shared_width > 0;
}

void routes_release(Routes *routes, RouteId route)
{
    Route *slot = &routes->slots.items[route];
    if (slot->state == ROUTE_PENDING) {
        const RequestQueue *queue = &routes->queues[slot->queue];
        if (queue->served == route && queue->planner) queue->planner->stage = PLANNER_IDLE;
        for (int32_t i = 0; i < queue->results.count; i++)
            if (queue->results.items[i].route == route) queue->results.items[i].route = NO_ROUTE;
        leave_queue(routes, slot);
    }
    for (int32_t i = 0; slot->job.shared_width > 0 && i < JOINABLE_ROUTES; i++)
        if (routes->joinable[i] == route) routes->joinable[i] = NO_ROUTE;
    region_release(slot->job.region);
    slot->job.region = NULL;
    slot->next = routes->first_free;
    routes->first_free = route;
}

RouteState routes_state(const Routes *routes, RouteId route) { return routes->slots.items[route].state; }

static Corridor corridor_of(const Routes *routes, RouteId route)
{
    const Route *slot = &routes->slots.items[route];
    return (Corridor){slot->stations.items, slot->stations.count};
}

bool routes_is_cramped(const Routes *routes, RouteId route)
{
    return routes->slots.items[route].job.shared_width > 0 && shared_route_is_cramped(corridor_of(routes, route));
}

Vec2 routes_end(const Routes *routes, RouteId route)
{
    const Corridor corridor = corridor_of(routes, route);
    return corridor.stations[corridor.count - 1].inner;
}

/* The others' queue works harder the longer it is, since fields would cost those who wait far more. Of a
 * company, most will need no search of their own. */
static int64_t work_for_tick(const Routes *routes, int32_t queue)
{
    enum { BACKLOG_STEP = 32, MOST_STEPS = 3, SHARERS_PER_SEARCH = 16 };
    const int32_t searches = routes->pending - routes->pending_shared + routes->pending_shared / SHARERS_PER_SEARCH;
    const int32_t backlog = queue == QUEUE_OTHERS ? min_int(searches, MOST_STEPS * BACKLOG_STEP) : 0;
    return WORK_PER_TICK[queue] * (BACKLOG_STEP + backlog) / BACKLOG_STEP;
}

int32_t routes_plan(Routes *routes)
{
    routes->task_count = 0;
    for (int32_t i = 0; i < QUEUE_COUNT; i++) {
        RequestQueue *queue = &routes->queues[i];
        /* An idle planner keeps up with the level, whose log of changes is short. */
        if (queue->planner && queue->planner->stage == PLANNER_IDLE)
            tile_cache_refresh(&queue->planner->cache, routes->level);
        if (i >= SIMULATION_QUEUES) continue;
        queue->credit = (queue->credit < 0 ? queue->credit : 0) + work_for_tick(routes, i);
        if (queue->first != NO_ROUTE && queue->credit > 0) routes->tasks[routes->task_count++] = i;
    }
    return routes->task_count;
}

static Planner *planner_of(RequestQueue *queue)
{
    if (!queue->planner) queue->planner = planner_create(&queue->memory);
    return queue->planner;
}

static bool keep_result(RequestQueue *queue)
{
    const Planner *planner = queue->planner;
    if (planner->stage == PLANNER_OUT_OF_MEMORY) return false;
    const Corridor corridor = planner_corridor(planner);
    const RouteResult result = {queue->served, queue->stations.count,
                                planner->stage == PLANNER_FOUND ? corridor.count : 0, planner->cache.changes_seen,
                                planner->stage == PLANNER_FOUND && planner->job.shared_width > 0 &&
                                    planner->whole_way.count == 0};
    if (!ARRAY_RESERVE(&queue->memory, queue->stations, result.first_station + result.station_count)) return false;
    for (int32_t i = 0; i < result.station_count; i++)
        queue->stations.items[queue->stations.count++] = corridor.stations[i];
    return ARRAY_PUSH(&queue->memory, queue->results, result);
}

/* The stations of a joinable route, wherever they are kept so far. */
typedef struct Joinable {
    RouteId route;
    Corridor corridor;
    uint64_t changes_seen;
} Joinable;

/* This tick's results are counted down from -1. */
static Joinable joinable_at(const Routes *routes, const RequestQueue *queue, int32_t number)
{
    if (number >= 0) {
        const RouteId id = routes->joinable[number];
        return id == NO_ROUTE ? (Joinable){.route = NO_ROUTE}
                              : (Joinable){id, corridor_of(routes, id), routes->slots.items[id].changes_seen};
    }
    const RouteResult *result = &queue->results.items[-1 - number];
    if (!result->joinable) return (Joinable){.route = NO_ROUTE};
    return (Joinable){
        result->route, {queue->stations.items + result->first_station, result->station_count}, result->changes_seen};
}

static bool leads_the_same_way(const PlannerJob *job, const PlannerJob *other)
{
    const float radius = other->terrain.radius;
    return vec_distance_squared(job->to, other->to) == 0 && job->terrain.radius <= radius &&
           size_class_radius(job->terrain.radius) == size_class_radius(radius);
}

/* Returns whether the request has its result, from the route of another. */
static bool join_another(const Routes *routes, RequestQueue *queue, const PlannerJob *job)
{
    const uint64_t changes = level_change_count(routes->level);
    for (int32_t number = -queue->results.count; number < JOINABLE_ROUTES; number++) {
        const Joinable other = joinable_at(routes, queue, number);
        if (other.route == NO_ROUTE || other.changes_seen != changes ||
            !leads_the_same_way(job, &routes->slots.items[other.route].job))
            continue;
        const int32_t station =
            shared_route_join(other.corridor, &job->terrain, job->from, &queue->planner->cache.context.work);
        if (station == NO_STATION) continue;
        const RouteResult result = {queue->served, queue->stations.count, 1 + other.corridor.count - station, changes,
                                    .joinable = false};
        if (!ARRAY_RESERVE(&queue->memory, queue->stations, result.first_station + result.station_count)) return false;
        const CorridorStation *joined = joinable_at(routes, queue, number).corridor.stations + station; /* as moved */
        queue->stations.items[queue->stations.count++] = shared_route_start(job->from, joined);
        for (int32_t i = 1; i < result.station_count; i++) queue->stations.items[queue->stations.count++] = *joined++;
        return ARRAY_PUSH(&queue->memory, queue->results, result);
    }
    return false;
}

void routes_work(Routes *routes, int32_t task)
{
    RequestQueue *queue = &routes->queues[routes->tasks[task]];
    Planner *planner = planner_of(queue);
    queue->memory.refused |= !planner;
    if (!planner) return;
    const int64_t until = planner_work(planner) + queue->credit;
    for (RouteId id = queue->first; id != NO_ROUTE && planner_work(planner) < until;
         id = routes->slots.items[id].next) {
        queue->served = id;
        const PlannerJob *job = &routes->slots.items[id].job;
        if (planner->stage == PLANNER_IDLE && job->shared_width > 0 && join_another(routes, queue, job)) continue;
        if (planner->stage == PLANNER_IDLE) planner_begin(planner, job);
        if (!planner_run(planner, until)) break;
        const bool kept = keep_result(queue);
        planner->stage = PLANNER_IDLE;
        queue->memory.refused |= !kept;
        if (!kept) break;
    }
    queue->credit = until - planner_work(planner);
}

/* Slots pass from short routes to long ones, so they grow in big steps and soon stop. */
static bool reserve_stations(Memory *memory, Route *route, int32_t stations)
{
    const int32_t least = route->job.shared_width > 0 ? LEAST_SHARED_STATIONS : LEAST_STATIONS;
    return stations <= route->stations.capacity || ARRAY_RESERVE(memory, route->stations, max_int(2 * stations, least));
}

static void publish_results(Routes *routes, RequestQueue *queue)
{
    for (int32_t i = 0; i < queue->results.count; i++) {
        const RouteResult *result = &queue->results.items[i];
        if (result->route == NO_ROUTE) continue;
        Route *route = &routes->slots.items[result->route];
        if (!reserve_stations(routes->memory, route, result->station_count)) {
            queue->planner->stage = PLANNER_IDLE; /* the queue starts again from this one */
            break;
        }
        route->stations.count = result->station_count;
        for (int32_t k = 0; k < result->station_count; k++)
            route->stations.items[k] = queue->stations.items[result->first_station + k];
        route->changes_seen = result->changes_seen;
        route->state = result->station_count > 0 ? ROUTE_FOUND : ROUTE_UNREACHABLE;
        leave_queue(routes, route);
        if (!result->joinable) continue;
        memmove(routes->joinable + 1, routes->joinable, (JOINABLE_ROUTES - 1) * sizeof *routes->joinable);
        routes->joinable[0] = result->route;
    }
    queue->results.count = queue->stations.count = 0;
}

void routes_publish(Routes *routes)
{
    for (RequestQueue *queue = routes->queues; queue < routes->queues + QUEUE_COUNT; queue++) {
        publish_results(routes, queue);
        queue->published_bytes = queue->memory.bytes;
        routes->memory->refused |= queue->memory.refused && queue != &routes->queues[QUEUE_QUERIES];
        queue->memory.refused = false;
    }
}

static void work_task(void *routes, int32_t task, int32_t worker)
{
    (void)worker;
    routes_work(routes, task);
}

void routes_finish(Routes *routes, Pool *pool)
{
    for (int32_t i = 0; i < SIMULATION_QUEUES; i++) routes->queues[i].credit = 0;
    const int32_t tasks = routes_plan(routes);
    for (int32_t i = 0; i < SIMULATION_QUEUES; i++) routes->queues[i].credit = ENDLESS_WORK;
    pool_run(pool, tasks, work_task, routes);
    routes_publish(routes);
}

int32_t routes_pending(const Routes *routes) { return routes->pending; }

size_t routes_mesh_bytes(const Routes *routes)
{
    size_t bytes = 0;
    for (int32_t i = 0; i < QUEUE_COUNT; i++) bytes += routes->queues[i].published_bytes;
    return bytes;
}

/* Moves the cursor onto the part between two crossings that the walker is on, and makes it count from there. */
static Corridor part_of(const Routes *routes, RouteId route, Vec2 position, RouteCursor *cursor, int32_t *out_first)
{
    *out_first = 0;
    if (!level_has_floors(routes->level)) return corridor_of(routes, route);
    const Corridor part =
        corridor_part(corridor_of(routes, route), routes->level, cursor->station, position, out_first);
    cursor->station = clamp_int(cursor->station - *out_first, 0, part.count - 2);
    return part;
}

RouteGuidance routes_follow(const Routes *routes, RouteId route, RouteCursor *cursor, const RouteWalker *walker)
{
    int32_t first;
    const Corridor part = part_of(routes, route, walker->position, cursor, &first);
    const PlannerJob *job = &routes->slots.items[route].job;
    const RouteGuidance guidance = job->shared_width > 0 ? shared_route_follow(part, &job->terrain, cursor, walker)
                                                         : corridor_follow(part, &job->terrain, cursor, walker);
    cursor->station += first;
    return guidance;
}

int32_t routes_gate_ahead(const Routes *routes, RouteId route, RouteCursor cursor, const RouteWalker *walker,
                          float reach)
{
    const Corridor part = part_of(routes, route, walker->position, &cursor, &(int32_t){0});
    return corridor_gate_ahead(part, &routes->slots.items[route].job.terrain, cursor, walker, reach);
}

bool routes_crossing_ahead(const Routes *routes, RouteId route, RouteCursor cursor, Vec2 position, float reach,
                           Vec2 out_ends[2])
{
    const Corridor part = part_of(routes, route, position, &cursor, &(int32_t){0});
    const CorridorStation *last = &part.stations[part.count - 1];
    if (!last->crosses || part.stations[cursor.station + 1].distance_left - last->distance_left > reach) return false;
    out_ends[0] = last[0].inner;
    out_ends[1] = last[1].inner;
    return true;
}

void routes_prefetch(const Routes *routes, RouteId route, const RouteCursor *cursor)
{
    enum { STATIONS = 4 }; /* from the one before the cursor */
    const Route *slot = &routes->slots.items[route];
    if (!cursor) prefetch_bytes(slot, sizeof *slot);
    else
        prefetch_bytes(slot->stations.items + clamp_int(cursor->station - 1, 0, slot->stations.count),
                       STATIONS * sizeof(CorridorStation));
}

bool routes_station_crosses(const Routes *routes, RouteId route, int32_t index)
{
    return corridor_of(routes, route).stations[index].crosses;
}

uint64_t routes_version(const Routes *routes) { return level_change_count(routes->level); }

bool routes_is_clear(const Routes *routes, RouteId route, const RouteCursor *cursor)
{
    return routes_is_still_clear(routes, route, cursor, 0);
}

bool routes_is_still_clear(const Routes *routes, RouteId route, const RouteCursor *cursor, uint64_t version)
{
    const Route *slot = &routes->slots.items[route];
    const uint64_t seen =
        version > slot->changes_seen && version <= routes_version(routes) ? version : slot->changes_seen;
    return corridor_is_clear(corridor_of(routes, route), &slot->job.terrain, cursor->station, seen);
}

bool routes_path(Routes *routes, const RouteRequest *request, RoutePath *out_path)
{
    Planner *planner = planner_of(&routes->queues[QUEUE_QUERIES]);
    if (!planner) return false;
    const PlannerJob job = job_for(routes, request);
    planner_begin(planner, &job);
    planner_run(planner, ENDLESS_WORK);
    const PlannerStage outcome = planner->stage;
    planner->stage = PLANNER_IDLE;
    const Polyline *way = planner_way(planner);
    *out_path = (RoutePath){way->items, outcome == PLANNER_FOUND ? way->count : 0, 0};
    for (int32_t i = 1; i < out_path->count; i++)
        out_path->length += vec_distance(level_real_position(routes->level, way->items[i - 1]),
                                         level_real_position(routes->level, way->items[i]));
    return outcome != PLANNER_OUT_OF_MEMORY;
}

bool routes_station(const Routes *routes, RouteId route, int32_t index, Vec2 *out_left, Vec2 *out_right)
{
    const Corridor corridor = corridor_of(routes, route);
    if (index >= corridor.count) return false;
    *out_left = corridor.stations[index].inner;
    *out_right = corridor.stations[index].outer;
    return true;
}
