#include "nav/routes/planner.h"

#include "nav/routes/shared_route.h"

enum {
    MOST_ATTEMPTS = 3, /* so that a level that changes every tick still gets answers */
    MOST_SLIDES = 12,
    WORK_PER_JOB = 20,
    WORK_PER_TURN = 2
};

static const float EXACT_METRES = 100;
static const float CROSSING_METRES = 1;
static const float END_STRIDE = 0.25F; /* m between two looks at whether a way has met its goal */
static const float SNAP_METRES = 2;    /* beyond the radius; a way that ends farther off would be a partial one */

Planner *planner_create(Memory *memory)
{
    Planner *planner = NEW(memory, Planner, 1);
    if (!planner) return NULL;
    planner->cache.context.memory = memory;
    planner->search = (PortalSearch){
        .cache = &planner->cache, .table = &planner->table, .exact_metres = EXACT_METRES, .exact_ends = true};
    return planner;
}

void planner_destroy(Planner *planner)
{
    if (!planner) return;
    Memory *memory = planner->cache.context.memory;
    ARRAY_FREE(memory, planner->intervals);
    ARRAY_FREE(memory, planner->whole_way);
    ARRAY_FREE(memory, planner->whole_corridor);
    corridor_builder_free(&planner->builder, memory);
    string_puller_free(&planner->puller, memory);
    search_free(&planner->search, memory);
    goal_table_free(&planner->table, memory);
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
    if (!box_contains(box_grow(level_bounds(terrain->level), reach), point)) return false;
    /* A point in a shut gate is one to wait for. */
    if (!level_is_open(terrain->level, point) && terrain_is_open(terrain, point))
        return terrain_free_spot(terrain, point, reach, out_spot);
    if (!level_free_spot(terrain->level, point, terrain->radius, reach, out_spot)) return false;
    *out_spot = edge_toward(terrain, *out_spot, point);
    return true;
}

static void add_point(Planner *planner, Vec2 point)
{
    TileContext *context = &planner->cache.context;
    if (!ARRAY_PUSH(context->memory, planner->puller.way, point)) context->out_of_memory = true;
}

static void keep_part(Planner *planner)
{
    TileContext *context = &planner->cache.context;
    const Polyline *way = &planner->puller.way;
    for (int32_t i = 0; i < way->count; i++)
        context->out_of_memory |= !ARRAY_PUSH(context->memory, planner->whole_way, way->items[i]);
    if (!planner->job.wants_corridor) return;
    const CorridorStation *stations = planner->builder.stations.items;
    const int32_t count = planner->builder.stations.count;
    /* Nobody is to brake for a crossing, even at the very end. */
    const float more = stations->distance_left + CROSSING_METRES;
    for (int32_t i = 0; i < planner->whole_corridor.count; i++) planner->whole_corridor.items[i].distance_left += more;
    for (int32_t i = 0; i < count; i++) {
        CorridorStation station = stations[i];
        station.crosses = planner->at_crossing && i == count - 1;
        context->out_of_memory |= !ARRAY_PUSH(context->memory, planner->whole_corridor, station);
    }
}

static PlannerStage after_part(Planner *planner)
{
    if (planner->at_crossing || planner->whole_way.count > 0) keep_part(planner);
    if (!planner->at_crossing) return PLANNER_FOUND;
    planner->puller.way.count = 0;
    planner->at_crossing = false;
    /* Only a change to the level can have taken the other end away, and then the job starts over. */
    const bool goes_on = goal_table_advance(&planner->table, &planner->cache, planner->search.mesh, &planner->tracing);
    return goes_on ? PLANNER_TRACE : PLANNER_UNREACHABLE;
}

static PlannerStage after_pulling(Planner *planner)
{
    const PlannerJob *job = &planner->job;
    const Polyline *way = &planner->puller.way;
    CorridorBuilder *builder = &planner->builder;
    TileContext *context = &planner->cache.context;
    corridor_builder_begin(builder);
    if (job->shared_width == 0) return job->wants_corridor ? PLANNER_CORRIDOR : after_part(planner);
    context->out_of_memory |= !ARRAY_RESERVE(context->memory, builder->stations, way->count);
    if (context->out_of_memory) return PLANNER_OUT_OF_MEMORY;
    shared_route_lay(way, &job->terrain, job->shared_width, builder->stations.items, &context->work);
    builder->stations.count = way->count;
    return after_part(planner);
}

static bool ends_on_point(const PlannerJob *job) { return !job->region && job->within == 0; }

/* A goal with some width may lie on several islands, and tiles with discs know none. */
static bool may_use_islands(const Planner *planner)
{
    return ends_on_point(&planner->job) && planner->job.terrain.disc_count == 0;
}

static PlannerStage after_searching(Planner *planner, SearchState state)
{
    if (state == SEARCH_GOING) return PLANNER_SEARCH;
    if (state == SEARCH_UNREACHABLE) {
        if (may_use_islands(planner) && !planner->cache.context.out_of_memory) search_name_island(&planner->search);
        return PLANNER_UNREACHABLE;
    }
    planner->tracing = goal_table_way(&planner->table, &planner->search.start);
    add_point(planner, planner->start);
    add_point(planner, place_point(&planner->search.start));
    return PLANNER_TRACE;
}

static NavMesh *choose_mesh(Planner *planner)
{
    Terrain of_class = planner->job.terrain;
    of_class.radius = size_class_radius(of_class.radius);
    return planner->search.mesh = tile_cache_mesh(&planner->cache, &of_class);
}

/* The answer is a way that has only its end. */
static PlannerStage after_seeking_nearest(Planner *planner, bool done)
{
    if (!done) return PLANNER_NEAREST;
    add_point(planner, planner->nearest.best);
    add_point(planner, planner->nearest.best);
    return after_pulling(planner);
}

static PlannerStage seek_nearest(Planner *planner)
{
    const PlannerJob *job = &planner->job;
    PortalSearch *search = &planner->search;
    if (!choose_mesh(planner) ||
        !(tile_cache_locate(&planner->cache, search->mesh, &job->terrain, planner->start, false, &search->start) ||
          tile_cache_locate(&planner->cache, search->mesh, &job->terrain, planner->start, true, &search->start)))
        return PLANNER_UNREACHABLE;
    return after_seeking_nearest(planner, nearest_place_begin(&planner->nearest, search, job->region, job->to));
}

/* Gives the search its mesh, goal and start. False when there is plainly no way. */
static bool prepare_search(Planner *planner, NavGoal goal)
{
    const Terrain *terrain = &planner->job.terrain;
    TileCache *cache = &planner->cache;
    PortalSearch *search = &planner->search;
    NavMesh *mesh = choose_mesh(planner);
    if (!mesh) return false;
    goal_table_clear(&planner->table);
    uint64_t island = 0;
    if (ends_on_point(&planner->job)) {
        TilePlace end;
        if (!tile_cache_locate(cache, mesh, terrain, planner->end, false, &end)) return false;
        search_set_goal_place(search, &end);
        island = island_of(&end);
    } else {
        search_set_goal(search, goal);
    }
    const bool barred = !level_allows(terrain->level, &terrain->mask, planner->start);
    const bool compares = may_use_islands(planner) && !barred;
    /* Every tile of an island that has a number is baked. */
    if (compares && island != 0 && !tile_cache_covers(cache, mesh, planner->start)) return false;
    return (tile_cache_locate(cache, mesh, terrain, planner->start, barred, &search->start) ||
            tile_cache_locate(cache, mesh, terrain, planner->start, !barred, &search->start)) &&
           (!compares || place_trapezoid(&search->start)->barred || island_of(&search->start) == island);
}

/* Sets `end` to where a straight walk would end, and returns whether a way may end there. */
static bool find_straight_end(Planner *planner, NavGoal *out_goal)
{
    const PlannerJob *job = &planner->job;
    const Terrain *terrain = &job->terrain;
    if (ends_on_point(job))
        return snap(terrain, job->to, &planner->end) && level_allows(terrain->level, &terrain->mask, planner->end);
    *out_goal = nav_goal_make(terrain, job->region, job->to, job->within);
    planner->end = nav_goal_straight_end(out_goal, planner->start);
    return nav_goal_is_met(out_goal, terrain, planner->end);
}

static PlannerStage start(Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    tile_cache_refresh(&planner->cache, terrain->level);
    planner->cache.context.work += WORK_PER_JOB;
    planner->attempts++;
    planner->puller.way.count = planner->whole_way.count = planner->whole_corridor.count = 0;
    planner->at_crossing = false;
    if (!snap(terrain, planner->job.from, &planner->start)) return PLANNER_UNREACHABLE;
    if (planner->job.nearest_only) return seek_nearest(planner);
    NavGoal goal = {0};
    const bool has_end = find_straight_end(planner, &goal);
    if (has_end && terrain_is_direct(terrain, planner->start, planner->end) &&
        level_is_open(terrain->level, planner->start)) {
        add_point(planner, planner->start);
        add_point(planner, planner->end);
        return after_pulling(planner);
    }
    if ((!has_end && ends_on_point(&planner->job)) || !prepare_search(planner, goal)) return PLANNER_UNREACHABLE;
    search_begin(&planner->search);
    return PLANNER_SEARCH;
}

static PlannerStage trace(Planner *planner)
{
    WayCursor *cursor = &planner->tracing;
    add_point(planner, cursor->point);
    planner->cache.context.work += WORK_PER_TURN;
    planner->at_crossing = way_is_at_crossing(cursor);
    if (!planner->at_crossing && goal_table_advance(&planner->table, &planner->cache, planner->search.mesh, cursor))
        return PLANNER_TRACE;
    if (!planner->at_crossing && ends_on_point(&planner->job)) add_point(planner, planner->end);
    if (planner->puller.way.count == 1) add_point(planner, cursor->point);
    string_puller_begin(&planner->puller);
    return PLANNER_PULL;
}

/* The graph knows only some points of a goal with any width, so the taut way may meet it sooner, or stop just short. */
static void end_at_goal(Planner *planner)
{
    const Terrain *terrain = &planner->job.terrain;
    const NavGoal *goal = &planner->table.goal;
    Polyline *way = &planner->puller.way;
    for (int32_t leg = 1; leg < way->count; leg++) {
        const Vec2 line = vec_sub(way->items[leg], way->items[leg - 1]);
        for (float done = 0; done < vec_length(line); planner->cache.context.work++) {
            const Vec2 point = vec_along(way->items[leg - 1], vec_unit(line), done);
            const float short_by = vec_distance(nav_goal_nearest(goal, point), point) - goal->stop;
            done += max_float(short_by, END_STRIDE);
            if (short_by > 0 || !nav_goal_is_met(goal, terrain, point)) continue;
            way->items[leg] = point;
            way->count = leg + 1;
            return;
        }
    }
    const Vec2 last = way->items[way->count - 1];
    const Vec2 nearer = edge_toward(terrain, last, nav_goal_straight_end(goal, last));
    if (vec_distance(nearer, last) > MESH_SLACK / 2 && nav_goal_is_met(goal, terrain, nearer))
        add_point(planner, nearer);
}

static PlannerStage step(Planner *planner)
{
    TileContext *context = &planner->cache.context;
    const Terrain *terrain = &planner->job.terrain;
    switch (planner->stage) {
    case PLANNER_START: return start(planner);
    case PLANNER_SEARCH: return after_searching(planner, search_step(&planner->search));
    case PLANNER_NEAREST:
        return after_seeking_nearest(planner, nearest_place_step(&planner->nearest, &planner->search));
    case PLANNER_TRACE: return trace(planner);
    case PLANNER_PULL:
        if (!string_puller_step(&planner->puller, context, terrain)) return PLANNER_PULL;
        if (!planner->at_crossing && !ends_on_point(&planner->job)) end_at_goal(planner);
        return after_pulling(planner);
    default:
        return corridor_builder_step(&planner->builder, context, terrain, &planner->puller.way) ? after_part(planner)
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
        planner->intervals.count = 0;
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
