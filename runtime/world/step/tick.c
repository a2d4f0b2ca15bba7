/* A tick has three parts. It begins and ends on the calling thread, where anything may change. Its middle runs on the
 * workers, perhaps while the host draws, so it never calls the host's allocator, and leaves alone all that
 * drawing reads. */
#include "world/step/tick.h"

#include "base/core/sort.h"
#include "base/platform/system.h"
#include "behavior/activities/activities.h"
#include "behavior/activities/dispatch.h"
#include "behavior/links/ground_effects.h"
#include "behavior/links/rides.h"
#include "behavior/links/seams.h"
#include "behavior/population/districts.h"
#include "behavior/population/spawner.h"
#include "behavior/population/takeoff.h"
#include "crowd/defs/model.h"
#include "crowd/store/bodies.h"
#include "crowd/store/flyers.h"
#include "crowd/tiers/tier_moves.h"
#include "crowd/tiers/tiers.h"
#include "motion/background/proxies.h"
#include "motion/background/renewal.h"
#include "motion/following/path_following.h"
#include "motion/impulses/impulses.h"
#include "motion/orders/door_choice.h"
#include "motion/orders/field_feedback.h"
#include "motion/orders/partial_orders.h"
#include "motion/steering/flight.h"
#include "motion/steering/steering.h"
#include "motion/steering/turning.h"
#include "nav/routes/routes_save.h"
#include "world/debug/overlays.h"
#include "world/scene/floor_moves.h"
#include "world/scene/gate_edits.h"

static const float MOST_SLACK = 0.4F;  /* m that calls may move agents by before the grid is sorted early */
static const float MOST_DRIFT = 0.55F; /* m that agents may walk before the next steering step sorts the grid */

/* Returns the time now. */
static double end_pass(ThrongWorld *world, TickPass pass, double started)
{
    const double now = clock_milliseconds();
    world->clock.pass_ms[pass] = now - started;
    return now;
}

/* What the middle of a tick hands to its tasks. */
typedef struct TickTasks {
    ThrongWorld *world;
    FollowingPass following;
    SteeringPass steering;
    PhysicsPass physics;
    bool avoids, moves; /* which of the two a round of physics does */
} TickTasks;

/* Steering can cost several times what a band is sized for, and threads would then wait long for the last one. */
static int32_t parts_of_band(const ThrongWorld *world) { return world->steering.uses ? 4 : 1; }

static void follow_and_steer(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    const TickTasks *tasks = context;
    const ThrongWorld *world = tasks->world;
    const Grid *grid = &world->crowd.grid;
    const bool has_steering = world->steering.uses || world->crowd.pushes.pushed;
    const int32_t parts = parts_of_band(world);
    const int32_t *band = &grid->bands.items[task / parts];
    const int32_t rows = band[1] - band[0];
    for (int32_t row = band[0] + rows * (task % parts) / parts; row < band[0] + rows * (task % parts + 1) / parts;
         row++) {
        if (grid->rows.items[row].count == 0 || !row_steers(&tasks->following.schedule, row)) continue;
        WIDE_PICK(world->simd, follow_row)(&tasks->following, row);
        if (has_steering) WIDE_PICK(world->simd, steer_row)(&tasks->steering, row);
    }
}

static void avoid(const TickTasks *tasks, int32_t row)
{
    const ThrongWorld *world = tasks->world;
    const int32_t *models = world->crowd.profiles.avoiding;
    if (models[THRONG_AVOIDANCE_DEFAULT]) WIDE_PICK(world->simd, anticipate_row)(&tasks->physics, row);
    WIDE_PICK(world->simd, avoid_row)(&tasks->physics, row);
    if (models[THRONG_AVOIDANCE_ORCA]) WIDE_PICK(world->simd, orca_row)(&tasks->physics, row);
    if (models[THRONG_AVOIDANCE_SOCIAL_FORCE]) WIDE_PICK(world->simd, social_force_row)(&tasks->physics, row);
    if (world->steering.uses & BEHAVIOR_BIT(FACE)) face_row(&tasks->steering, row);
}

static void run_physics_band(void *context, int32_t band, int32_t worker)
{
    (void)worker;
    const TickTasks *tasks = context;
    const Grid *grid = tasks->physics.grid;
    for (int32_t row = grid->bands.items[band]; row < grid->bands.items[band + 1]; row++) {
        if (grid->rows.items[row].count == 0) continue;
        if (tasks->avoids && row_steers(&tasks->physics.schedule, row)) avoid(tasks, row);
        if (tasks->moves) WIDE_PICK(tasks->world->simd, move_row)(&tasks->physics, row);
        if (tasks->moves && tasks->world->crowd.profiles.turning) turn_row(&tasks->world->crowd, row);
    }
}

static int32_t background_task_count(const WorldClock *clock)
{
    return clock->field_tasks + clock->route_tasks + clock->renewal_tasks;
}

/* Fields and routes come first, as each of their jobs is one long task. */
static void run_background_task(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    const TickTasks *tasks = context;
    const ThrongWorld *world = tasks->world;
    const int32_t way_tasks = world->clock.field_tasks + world->clock.route_tasks;
    if (task < world->clock.field_tasks) fields_work(world->fields, task);
    else if (task < way_tasks) routes_work(world->routes, task - world->clock.field_tasks);
    else WIDE_PICK(world->simd, renewal_work)(&tasks->following, task - way_tasks);
}

/* The longest come first: fields and routes, then the bands, and then the renewals. */
static void run_any_task(void *context, int32_t task, int32_t worker)
{
    const TickTasks *tasks = context;
    const int32_t band = task - tasks->world->clock.field_tasks - tasks->world->clock.route_tasks;
    const int32_t bands = grid_band_count(tasks->physics.grid);
    if (band >= 0 && band < bands) run_physics_band(context, band, worker);
    else run_background_task(context, band < 0 ? task : task - bands, worker);
}

static void run_physics(TickTasks *tasks, bool avoids, bool moves)
{
    tasks->avoids = avoids;
    tasks->moves = moves;
    pool_run(tasks->world->pool, grid_band_count(tasks->physics.grid), run_physics_band, tasks);
}

/* Of the time from the first to the last, that which came before the middle one. */
static double share_before(double first, double middle, double last)
{
    return (middle - first) / fmax(last - first, 1e-6);
}

/* None of avoiding, moving and the background reads what another writes elsewhere. So a row moves while its neighbours
 * are still in the cache, and threads that are done with one kind of task go on to the next. Now and then they run
 * separately, to measure the share of the time that each takes. */
static double move_everybody(TickTasks *tasks, double started)
{
    enum { TICKS_BETWEEN_SAMPLES = 32 };
    ThrongWorld *world = tasks->world;
    WorldClock *clock = &world->clock;
    const bool samples = world->crowd.tick % TICKS_BETWEEN_SAMPLES == 1 || clock->avoid_share == 0;
    if (samples || pool_threads(world->pool) == 1) {
        run_physics(tasks, true, !samples);
        const double avoided = samples ? clock_milliseconds() : started;
        if (samples) run_physics(tasks, false, true);
        const double moved = clock_milliseconds();
        pool_run(world->pool, background_task_count(clock), run_background_task, tasks);
        if (samples) clock->avoid_share = share_before(started, avoided, moved);
        clock->physics_share = share_before(started, moved, clock_milliseconds());
    } else {
        tasks->avoids = tasks->moves = true;
        pool_run(world->pool, background_task_count(clock) + grid_band_count(tasks->physics.grid), run_any_task, tasks);
    }
    const double now = clock_milliseconds();
    const double physics = clock->physics_share * (now - started);
    clock->pass_ms[PASS_AVOID] = clock->avoid_share * physics;
    clock->pass_ms[PASS_MOVE] = physics - clock->pass_ms[PASS_AVOID];
    clock->pass_ms[PASS_BACKGROUND] = now - started - physics;
    return now;
}

static void decide_flyers(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    const TickTasks *tasks = context;
    flight_decide(&tasks->steering, task, tasks->world->simd);
}

static void move_flyers(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    flight_move(context, task);
}

static void plan_background(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    WorldClock *clock = &world->clock;
    level_tick(world->level);
    if (level_history_is_long(crowd->level)) fields_prune_history(world->fields, routes_oldest_version(world->routes));
    steering_prepare(&world->steering, crowd, world->fields);
    if (crowd->tick == 0) orders_prepare(&world->orders);
    if (crowd->tick == 0 || world->orders.solve_at_once) {
        world->orders.solve_at_once = false;
        fields_finish(world->fields, world->pool);
        routes_finish(world->routes, world->pool);
    }
    clock->field_tasks = fields_plan(world->fields);
    field_feedback_count_traffic(&world->orders);
    clock->route_tasks = routes_plan(world->routes);
    bool cut_short;
    clock->renewal_tasks = renewal_plan(crowd, world->budget.quota, &cut_short);
    world->budget.skipped += cut_short;
}

static bool needs_sorting(const Crowd *crowd, bool step_begins)
{
    const Grid *grid = &crowd->grid;
    const bool has_proxies = crowd->background.count > 0 || crowd->background.mid_cells.count > 0 ||
                             (crowd->floors && crowd->floors->seams.count > 0);
    return grid->stale || grid->slack > MOST_SLACK ||
           (step_begins && (has_proxies || grid_displacement(grid) > MOST_DRIFT));
}

static void arrange_columns(ThrongWorld *world, bool step_begins)
{
    Crowd *crowd = &world->crowd;
    const bool sorts = needs_sorting(crowd, step_begins);
    if (!sorts && crowd->grid.sorted == crowd->store.used) return;
    if (sorts || !grid_insert_newcomers(&crowd->grid, &crowd->store, crowd->entries)) {
        proxies_add(crowd);
        if (crowd->floors) seams_add_proxies(&world->links);
        grid_sort(&crowd->grid, &crowd->store, world->pool, world->simd, crowd->entries);
    }
    tiers_mark_heroes(crowd);
}

static void tick_begin(ThrongWorld *world)
{
    const WorldView view = world_view(world);
    recorders_watch(&world->recorders, &view);
    world->memory.refused = false; /* a recorder reports its own failure */
    Crowd *crowd = &world->crowd;
    double time = clock_milliseconds();
    const bool step_begins = crowd->tick % STEER_TICKS == 0;

    if (world->editor.refit_due) things_refit(&world->editor);
    districts_review(&world->population);
    for (int32_t i = 0; step_begins && i < world->things.lists[THRONG_THING_SPAWNER].count; i++)
        spawner_run(&world->population, world->things.lists[THRONG_THING_SPAWNER].items[i]->spawner);
    if (crowd->floors && step_begins) seams_cross(&world->links);
    bodies_measure_velocities(crowd);
    flyers_prepare(crowd);
    budget_enforce(&world->budget, crowd);
    for (int32_t i = 0, promoted = tiers_review(crowd); i < promoted; i++)
        activity_wake(&world->activities, tiers_promoted(&crowd->tiers, i));
    squads_tick(&world->squads);
    gates_tick(crowd, world->level);
    plan_background(world);
    time = end_pass(world, PASS_ADMIT, time);

    arrange_columns(world, step_begins);
    end_pass(world, PASS_SORT, time);
    world_note_shortage(world);
    world->clock.in_flight = true;
}

static void search_tables(ThrongWorld *world)
{
    const double started = clock_milliseconds();
    fields_search(world->fields);
    world->clock.fields_lag = fields_pending(world->fields) > 0;
    world->clock.pass_ms[PASS_ADMIT] += clock_milliseconds() - started;
}

static void run_passes(void *context)
{
    ThrongWorld *world = context;
    TickTasks tasks = {world, world_following_pass(world), world_steering_pass(world),
                       .physics = world_physics_pass(world)};
    double time = clock_milliseconds();
    pool_run(world->pool, grid_band_count(&world->crowd.grid) * parts_of_band(world), follow_and_steer, &tasks);
    time = end_pass(world, PASS_FOLLOW, time);
    time = move_everybody(&tasks, time);
    if (world->crowd.flyers.count > 0) {
        pool_run(world->pool, flight_task_count(&world->crowd), decide_flyers, &tasks);
        pool_run(world->pool, flight_task_count(&world->crowd), move_flyers, &world->crowd.flyers);
    }
    end_pass(world, PASS_FLIGHT, time);
}

static void tick_middle(void *world)
{
    search_tables(world);
    run_passes(world);
}

/* Threads list the order results in any order, so they are sorted by id. */
static void act_on_results(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    crowd_gather_row_results(crowd);
    renewal_publish(crowd);
    flyers_publish(crowd);
    sort_keys(crowd->with_results.items, crowd->with_results.count);
    /* Acting on a result may grow the columns, which moves the list. */
    for (int32_t i = 0; i < crowd->with_results.count; i++) {
        const int32_t slot = crowd_slot(crowd, crowd->with_results.items[i]);
        if (slot && crowd->agents[slot].result == RESULT_IN_GAP) reservations_enter(&world->reservations, slot);
        else if (slot && dispatch_result(&world->activities, slot)) population_remove(&world->population, slot, "left");
    }
}

static void tick_end(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    WorldClock *clock = &world->clock;
    const double time = clock_milliseconds();
    clock->in_flight = false;
    store_swap_poses(&crowd->store);
    grid_end_tick(&crowd->grid);
    crowd->tick++;
    fields_publish(world->fields);
    routes_publish(world->routes);
    field_feedback_report_positions(&world->orders);
    act_on_results(world);
    impulses_tick(crowd);
    ground_effects_tick(&world->links);
    if (crowd->floors) rides_tick(&world->links);
    partial_orders_tick(&world->orders);
    orders_deal_spots(&world->orders);
    door_choice_tick(&world->orders);
    area_triggers_tick(&world->area_triggers, &world->crowd);
    touches_tick(&world->touches, crowd);
    clock->routes_pending = routes_pending(world->routes);
    clock->mesh_bytes = routes_mesh_bytes(world->routes);
    activities_tick(&world->activities);
    if (crowd->tick % STEER_TICKS == 0) {
        const FollowingPass following = world_following_pass(world);
        reservations_step(&world->reservations, &following);
    }
    clock->fields = fields_count(world->fields);
    clock->fields_pending = fields_pending(world->fields);
    world_note_shortage(world);
    end_pass(world, PASS_REPORT, time);

    const double total = clock_record_tick(clock, crowd->tick);
    if (crowd->tick > 1) budget_record(&world->budget, total);
    if (!world->debug_draw) return;
    trails_record(world->debug_draw, crowd);
    timings_record(world->debug_draw, crowd->tick, clock->pass_ms);
    world->memory.refused = false; /* overlays are no part of the run, so their failures are not reported */
}

void tick_run(ThrongWorld *world)
{
    world->clock.pipelined = false;
    tick_begin(world);
    tick_middle(world);
    tick_end(world);
}

void tick_launch(ThrongWorld *world)
{
    world->clock.pipelined = true;
    tick_begin(world);
    const bool has_host_allocator = world->memory.allocate != NULL;
    if (has_host_allocator) search_tables(world);
    pool_launch(world->pool, has_host_allocator ? run_passes : tick_middle, world);
}

void tick_finish(ThrongWorld *world)
{
    world_note_shortage(world);
    if (!world->clock.in_flight) return;
    USE_DEFAULT_FLOAT_MODE();
    pool_join(world->pool);
    tick_end(world);
}
