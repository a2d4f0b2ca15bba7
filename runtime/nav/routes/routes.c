#include "nav/routes/routes.h"

#include "base/core/prefetch.h"
#include "nav/routes/request_queue.h"

enum { LEAST_STATIONS = 64 };

static const int64_t WORK_PER_TICK[QUEUE_COUNT] = {10000, 5000};
static const int64_t ENDLESS_WORK = INT64_MAX / 4;

Routes *routes_create(Memory *memory, const Level *level)
{
    Routes *routes = NEW(memory, Routes, 1);
    if (!routes) return NULL;
    *routes = (Routes){.memory = memory, .level = level, .first_free = NONE};
    const Memory recast = {.allocate = detour_allocate, .release = detour_release};
    for (int32_t i = 0; i < DESK_COUNT; i++) routes->desks[i] = (Desk){.memory = recast, .first = NONE, .last = NONE};
    return routes;
}

void routes_destroy(Routes *routes)
{
    if (!routes) return;
    for (Desk *desk = routes->desks; desk < routes->desks + DESK_COUNT; desk++) {
        planner_destroy(desk->planner);
        ARRAY_FREE(&desk->memory, desk->answers);
        ARRAY_FREE(&desk->memory, desk->stations);
    }
    for (int32_t i = 0; i < routes->slots.count; i++) {
        ARRAY_FREE(routes->memory, routes->slots.items[i].keys);
        ARRAY_FREE(routes->memory, routes->slots.items[i].stations);
    }
    ARRAY_FREE(routes->memory, routes->slots);
    memory_free(routes->memory, routes);
}

static Job job_for(const Routes *routes, const RouteRequest *request)
{
    return (Job){{routes->level, request->mask ? *request->mask : (AreaMask){0}, request->radius},
                 request->from,
                 request->to,
                 false};
}

RouteId routes_request(Routes *routes, const RouteRequest *request)
{
    if (routes->first_free == NONE) {
        if (!ARRAY_PUSH(routes->memory, routes->slots, (Route){.next = NONE})) return NONE;
        routes->first_free = routes->slots.count - 1;
    }
    const RouteId id = routes->first_free;
    Route *route = &routes->slots.items[id];
    route->job = job_for(routes, request);
    route->job.wants_corridor = true;
    if (!mask_copy(routes->memory, request->mask, &route->keys, &route->job.terrain.mask)) return NONE;
    routes->first_free = route->next;

    route->state = ROUTE_PENDING;
    route->desk = request->hero ? DESK_HEROES : DESK_OTHERS;
    Desk *desk = &routes->desks[route->desk];
    route->previous = desk->last;
    route->next = NONE;
    *(desk->last == NONE ? &desk->first : &routes->slots.items[desk->last].next) = id;
    desk->last = id;
    routes->pending++;
    return id;
}

static void leave_queue(Routes *routes, const Route *route)
{
    Desk *desk = &routes->desks[route->desk];
    *(route->previous == NONE ? &desk->first : &routes->slots.items[route->previous].next) = route->next;
    *(route->next == NONE ? &desk->last : &routes->slots.items[route->next].previous) = route->previous;
    routes->pending--;
}

void routes_release(Routes *routes, RouteId route)
{
    Route *slot = &routes->slots.items[route];
    if (slot->state == ROUTE_PENDING) {
        const Desk *desk = &routes->desks[slot->desk];
        if (desk->served == route && desk->planner) desk->planner->stage = STAGE_IDLE;
        for (int32_t i = 0; i < desk->answers.count; i++)
            if (desk->answers.items[i].route == route) desk->answers.items[i].route = NONE;
        leave_queue(routes, slot);
    }
    slot->next = routes->first_free;
    routes->first_free = route;
}

RouteState routes_state(const Routes *routes, RouteId route) { return routes->slots.items[route].state; }

static Corridor corridor_of(const Routes *routes, RouteId route)
{
    const Route *slot = &routes->slots.items[route];
    return (Corridor){slot->stations.items, slot->stations.count};
}

Vec2 routes_end(const Routes *routes, RouteId route)
{
    const Corridor corridor = corridor_of(routes, route);
    return corridor.stations[corridor.count - 1].inner;
}

/* The others' queue works harder the longer it is, since fields would cost those who wait far more. */
static int64_t work_for_tick(const Routes *routes, int32_t queue)
{
    enum { BACKLOG_STEP = 32, MOST_STEPS = 3 };
    const int32_t backlog = queue == DESK_OTHERS ? min_int(routes->pending, MOST_STEPS * BACKLOG_STEP) : 0;
    return WORK_PER_TICK[queue] * (BACKLOG_STEP + backlog) / BACKLOG_STEP;
}

int32_t routes_plan(Routes *routes)
{
    routes->task_count = 0;
    for (int32_t i = 0; i < DESK_COUNT; i++) {
        Desk *desk = &routes->desks[i];
        /* An idle planner keeps up with the level, whose log of changes is short. */
        if (desk->planner && desk->planner->stage == STAGE_IDLE) atlas_refresh(&desk->planner->atlas, routes->level);
        if (i >= QUEUE_COUNT) continue;
        desk->credit = (desk->credit < 0 ? desk->credit : 0) + work_for_tick(routes, i);
        if (desk->first != NONE && desk->credit > 0) routes->tasks[routes->task_count++] = i;
    }
    return routes->task_count;
}

static Planner *planner_of(Desk *desk)
{
    if (!desk->planner) desk->planner = planner_create(&desk->memory);
    return desk->planner;
}

static bool keep_answer(Desk *desk)
{
    const Planner *planner = desk->planner;
    if (planner->stage == STAGE_STARVED) return false;
    const Corridor corridor = planner_corridor(planner);
    const Answer answer = {desk->served, desk->stations.count, planner->stage == STAGE_FOUND ? corridor.count : 0,
                           planner->atlas.changes_seen};
    if (!ARRAY_RESERVE(&desk->memory, desk->stations, answer.first_station + answer.station_count)) return false;
    for (int32_t i = 0; i < answer.station_count; i++)
        desk->stations.items[desk->stations.count++] = corridor.stations[i];
    return ARRAY_PUSH(&desk->memory, desk->answers, answer);
}

void routes_work(Routes *routes, int32_t task)
{
    Desk *desk = &routes->desks[routes->tasks[task]];
    Planner *planner = planner_of(desk);
    desk->memory.refused |= !planner;
    if (!planner) return;
    const int64_t until = planner_work(planner) + desk->credit;
    for (RouteId id = desk->first; id != NONE && planner_work(planner) < until; id = routes->slots.items[id].next) {
        desk->served = id;
        if (planner->stage == STAGE_IDLE) planner_begin(planner, &routes->slots.items[id].job);
        if (!planner_run(planner, until)) break;
        const bool kept = keep_answer(desk);
        planner->stage = STAGE_IDLE;
        desk->memory.refused |= !kept;
        if (!kept) break;
    }
    desk->credit = until - planner_work(planner);
}

/* Slots pass from short routes to long ones, so they grow in big steps and soon stop. */
static bool make_room_for(Memory *memory, Route *route, int32_t stations)
{
    return stations <= route->stations.capacity ||
           ARRAY_RESERVE(memory, route->stations, max_int(2 * stations, LEAST_STATIONS));
}

static void publish_answers(Routes *routes, Desk *desk)
{
    for (int32_t i = 0; i < desk->answers.count; i++) {
        const Answer *answer = &desk->answers.items[i];
        if (answer->route == NONE) continue;
        Route *route = &routes->slots.items[answer->route];
        if (!make_room_for(routes->memory, route, answer->station_count)) {
            desk->planner->stage = STAGE_IDLE; /* the queue starts again from this one */
            break;
        }
        route->stations.count = answer->station_count;
        for (int32_t k = 0; k < answer->station_count; k++)
            route->stations.items[k] = desk->stations.items[answer->first_station + k];
        route->changes_seen = answer->changes_seen;
        route->state = answer->station_count > 0 ? ROUTE_FOUND : ROUTE_UNREACHABLE;
        leave_queue(routes, route);
    }
    desk->answers.count = desk->stations.count = 0;
}

void routes_publish(Routes *routes)
{
    for (Desk *desk = routes->desks; desk < routes->desks + DESK_COUNT; desk++) {
        publish_answers(routes, desk);
        desk->published_bytes = desk->memory.bytes;
        routes->memory->refused |= desk->memory.refused && desk != &routes->desks[DESK_QUERIES];
        desk->memory.refused = false;
    }
}

static void work_task(void *routes, int32_t task, int32_t worker)
{
    (void)worker;
    routes_work(routes, task);
}

void routes_finish(Routes *routes, Pool *pool)
{
    for (int32_t i = 0; i < QUEUE_COUNT; i++) routes->desks[i].credit = 0;
    const int32_t tasks = routes_plan(routes);
    for (int32_t i = 0; i < QUEUE_COUNT; i++) routes->desks[i].credit = ENDLESS_WORK;
    pool_run(pool, tasks, work_task, routes);
    routes_publish(routes);
}

int32_t routes_pending(const Routes *routes) { return routes->pending; }

size_t routes_mesh_bytes(const Routes *routes)
{
    size_t bytes = 0;
    for (int32_t i = 0; i < DESK_COUNT; i++) bytes += routes->desks[i].published_bytes;
    return bytes;
}

uint64_t routes_hash(const Routes *routes, uint64_t hash)
{
    for (const Desk *desk = routes->desks; desk < routes->desks + QUEUE_COUNT; desk++) {
        hash = hash_mix(hash, desk->planner ? (uint64_t)planner_work(desk->planner) : 0);
        for (RouteId id = desk->first; id != NONE; id = routes->slots.items[id].next)
            hash = hash_mix(hash, (uint64_t)id);
    }
    return hash;
}

RouteGuidance routes_follow(const Routes *routes, RouteId route, RouteCursor *cursor, const RouteWalker *walker)
{
    return corridor_follow(corridor_of(routes, route), routes->level, cursor, walker);
}

void routes_prefetch(const Routes *routes, RouteId route, const RouteCursor *cursor)
{
    enum { STATIONS = 4 }; /* from the one before the cursor */
    const Route *slot = &routes->slots.items[route];
    if (!cursor) prefetch(&slot->stations);
    else
        prefetch_bytes(slot->stations.items + clamp_int(cursor->station - 1, 0, slot->stations.count),
                       STATIONS * sizeof(Station));
}

uint64_t routes_version(const Routes *routes) { return level_change_count(routes->level); }

bool routes_is_clear(const Routes *routes, RouteId route, const RouteCursor *cursor)
{
    const Route *slot = &routes->slots.items[route];
    return corridor_is_clear(corridor_of(routes, route), &slot->job.terrain, cursor->station, slot->changes_seen);
}

bool routes_path(Routes *routes, const RouteRequest *request, RoutePath *out_path)
{
    Planner *planner = planner_of(&routes->desks[DESK_QUERIES]);
    if (!planner) return false;
    const Job job = job_for(routes, request);
    planner_begin(planner, &job);
    planner_run(planner, ENDLESS_WORK);
    const Stage outcome = planner->stage;
    planner->stage = STAGE_IDLE;
    const Points *way = &planner->shortener.way;
    *out_path = (RoutePath){way->items, outcome == STAGE_FOUND ? way->count : 0, 0};
    for (int32_t i = 1; i < out_path->count; i++) out_path->length += vec_distance(way->items[i - 1], way->items[i]);
    return outcome != STAGE_STARVED;
}

bool routes_station(const Routes *routes, RouteId route, int32_t index, Vec2 *out_left, Vec2 *out_right)
{
    const Corridor corridor = corridor_of(routes, route);
    if (index >= corridor.count) return false;
    *out_left = corridor.stations[index].inner;
    *out_right = corridor.stations[index].outer;
    return true;
}
