#include "nav/routes/planner.h"

enum {
    MOST_ATTEMPTS = 3, /* so that a level that changes every tick still gets answers */
    MOST_SLIDES = 12,
    WORK_PER_JOB = 20
};

static const float SNAP_METRES = 2; /* beyond the radius; a way that ends farther off would be a partial one */

Planner *planner_create(Memory *memory)
{
    Planner *planner = NEW(memory, Planner, 1);
    if (!planner || tile_context_init(&planner->cache.context, memory)) return planner;
    memory_free(memory, planner);
    return NULL;
}

void planner_destroy(Planner *planner)
{
    if (!planner) return;
    Memory *memory = planner->cache.context.memory;
    ARRAY_FREE(memory, planner->intervals);
    corridor_builder_free(&planner->builder, memory);
    string_puller_free(&planner->puller, memory);
    search_free(&planner->search, memory);
    tile_cache_free(&planner->cache);
    memory_free(memory, planner);
}

void planner_begin(Planner *planner, const PlannerJob *job)
{
    planner->job = *job;
    planner->stage = PLANNER_START;
    planner->attempts = 0;
    planner->cache.context.out_of_memory = false;
}

/* Slides the body along the walls, as near to the point as that takes it. */
static Vec2 edge_toward(const Terrain *terrain, Vec2 spot, Vec2 point)
{
    for (int32_t slide = 0; slide < MOST_SLIDES && vec_distance_squared(spot, point) > 0; slide++) {
        float clearance;
        const Vec2 next = level_move(terrain->level, spot, point, terrain->radius, &clearance);
        if (vec_distance(next, point) > vec_distance(spot, point) - 0.001F) break;
        spot = next;
    }
    return spot;
}

static bool snap(const Terrain *terrain, Vec2 point, Vec2 *out_spot)
{
    const float reach = terrain->radius + SNAP_METRES;
    if (!box_contains(box_grow(level_bounds(terrain->level), reach), point) ||
        !level_free_spot(terrain->level, point, terrain->radius, reach, out_spot))
        return false;
    *out_spot = edge_toward(terrain, *out_spot, point);
    return true;
}

static void add_point(Planner *planner, Vec2 point)
{
    TileContext *context = &planner->cache.context;
    if (!ARRAY_PUSH(context->memory, planner->puller.way, point)) context->out_of_memory = true;
}

static PlannerStage after_pulling(Planner *planner)
{
    corridor_builder_begin(&planner->builder);
    return planner->job.wants_corridor ? PLANNER_CORRIDOR : PLANNER_FOUND;
}

static PlannerStage after_searching(Planner *planner, SearchState state)
{
    if (state != SEARCH_FOUND) return state == SEARCH_GOING ? PLANNER_SEARCH : PLANNER_UNREACHABLE;
    planner->tracing = &planner->search.goal;
    add_point(planner, planner->end);
    add_point(planner, planner->search.goal.point);
    return PLANNER_TRACE;
}

static bool locate_ends(Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    TileCache *cache = &planner->cache;
    NavMesh *mesh = tile_cache_mesh(cache, terrain);
    if (!mesh || !tile_cache_locate(cache, mesh, terrain, planner->end, false, &planner->search.goal)) return false;
    const bool barred = !level_allows(terrain->level, &terrain->mask, planner->start);
    /* Every tile of a flooded island is baked. */
    if (!barred && island_of(&planner->search.goal) != 0 && !tile_cache_covers(cache, mesh, planner->start))
        return false;
    return tile_cache_locate(cache, mesh, terrain, planner->start, barred, &planner->search.start) ||
           tile_cache_locate(cache, mesh, terrain, planner->start, !barred, &planner->search.start);
}

static PlannerStage start(Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    tile_cache_refresh(&planner->cache, terrain->level);
    planner->cache.context.work += WORK_PER_JOB;
    planner->attempts++;
    planner->puller.way.count = 0;
    if (!snap(terrain, planner->job.from, &planner->start) || !snap(terrain, planner->job.to, &planner->end) ||
        !level_allows(terrain->level, &terrain->mask, planner->end))
        return PLANNER_UNREACHABLE;
    if (level_is_direct(terrain->level, &terrain->mask, planner->start, planner->end, terrain->radius)) {
        add_point(planner, planner->start);
        add_point(planner, planner->end);
        return after_pulling(planner);
    }
    if (!locate_ends(planner)) return PLANNER_UNREACHABLE;
    return after_searching(planner, search_begin(&planner->search, &planner->cache));
}

static PlannerStage trace(Planner *planner)
{
    const TilePortal *portal = planner->tracing;
    if (portal == &planner->search.start) {
        add_point(planner, planner->start);
        string_puller_begin(&planner->puller);
        return PLANNER_PULL;
    }
    tile_trace_back(&planner->cache.context, portal->parent, portal->exit, &planner->puller.way);
    planner->tracing = portal->parent;
    return PLANNER_TRACE;
}

static PlannerStage step(Planner *planner)
{
    TileContext *context = &planner->cache.context;
    const Terrain *terrain = &planner->job.terrain;
    switch (planner->stage) {
    case PLANNER_START: return start(planner);
    case PLANNER_SEARCH: return after_searching(planner, search_step(&planner->search));
    case PLANNER_TRACE: return trace(planner);
    case PLANNER_PULL:
        return string_puller_step(&planner->puller, context, terrain) ? after_pulling(planner) : PLANNER_PULL;
    default:
        return corridor_builder_step(&planner->builder, context, terrain, &planner->puller.way) ? PLANNER_FOUND
                                                                                                : PLANNER_CORRIDOR;
    }
}

/* The level may have changed while the job was under way. */
static bool is_out_of_date(const Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    const uint64_t seen = planner->cache.changes_seen;
    if (planner->stage < PLANNER_FOUND || seen == level_change_count(terrain->level)) return false;
    return planner->stage == PLANNER_UNREACHABLE || !corridor_is_clear(planner_corridor(planner), terrain, 0, seen);
}

static void note_interval(Planner *planner)
{
    TileContext *context = &planner->cache.context;
    if (planner->stage == PLANNER_START) {
        planner->intervals.count = context->learned.count = 0;
        planner->stamps_before = planner->cache.stamps;
    }
    const PlannerInterval interval = {context->work, level_change_count(planner->job.terrain.level)};
    if (planner->intervals.count > 0 &&
        planner->intervals.items[planner->intervals.count - 1].version == interval.version)
        return;
    if (!ARRAY_PUSH(context->memory, planner->intervals, interval)) context->out_of_memory = true;
}

bool planner_run(Planner *planner, int64_t until)
{
    while (planner->stage < PLANNER_FOUND && planner_work(planner) < until) {
        note_interval(planner);
        planner->stage = step(planner);
        if (planner->cache.context.out_of_memory) planner->stage = PLANNER_OUT_OF_MEMORY;
        else if (planner->attempts < MOST_ATTEMPTS && is_out_of_date(planner)) planner->stage = PLANNER_START;
    }
    return planner->stage >= PLANNER_FOUND;
}
