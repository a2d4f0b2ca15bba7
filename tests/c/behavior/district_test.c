/* Districts and crowd-aware goals, through throng.h. */
#include "support/town.h"

/* The east side of the town is the district "east", to which its spawner belongs. */
static ThrongWorld *town_with_district(double load_within)
{
    Town town;
    town_init(&town);
    DEF(District, district, east);
    east.name = "east";
    east.shapes = RECT(20, 0, 20, 20);
    east.shape_count = 1;
    east.load_within = load_within;
    town.scene.districts = &east;
    town.scene.district_count = town.scene.spawner_count = 1;
    town.spawner.at = AT_SHAPE(east.shapes);
    town.spawner.district = "east";
    town.spawner.prefill = true;
    return world_of(&town.scene, NULL);
}

static bool is_loaded(ThrongWorld *world)
{
    bool loaded;
    OK(throng_world_district_loaded(world, "east", &loaded));
    return loaded;
}

START_TEST(unloading_reports_the_removals_and_then_itself)
{
    ThrongWorld *world = town_with_district(INFINITY);
    OK(throng_world_step(world, 1));
    const ThrongAgentId guard = spawn_at(world, "guard", 2, 2);
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    OK(throng_world_listen(world, THRONG_EVENT_UNLOADED, true));
    OK(throng_world_load_district(world, "east", false));
    int32_t count;
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert_int_eq(count, 41);
    ck_assert_str_eq(events[0].name, "unloaded");
    ck_assert(events[40].type == THRONG_EVENT_UNLOADED && events[40].agent == 0);
    ck_assert_str_eq(events[40].name, "east");
    run_seconds(world, 2);
    ck_assert(count_of(world, NULL) == 1 && throng_agent_alive(world, guard) && !is_loaded(world));

    OK(throng_world_load_district(world, "east", true));
    OK(throng_world_step(world, 3));
    ck_assert_int_eq(count_of(world, NULL), 41);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_focus_loads_and_unloads_with_a_margin)
{
    ThrongWorld *world = town_with_district(5);
    const struct {
        double x;
        bool loaded;
    } walk[] = {{14, false}, {16, true}, {12, true}, {10, false}, {14, false}, {30, true}};
    for (int32_t i = 0; i < LENGTH(walk); i++) {
        OK(throng_world_set_focus(world, 0, walk[i].x, 10));
        OK(throng_world_step(world, 3));
        ck_assert(is_loaded(world) == walk[i].loaded && (count_of(world, NULL) > 0) == walk[i].loaded);
    }
    throng_world_destroy(world);
}
END_TEST

START_TEST(bad_defs_and_names_are_refused)
{
    ThrongWorld *world = town_with_district(5);
    REFUSED(UNKNOWN_NAME, "no district is named 'north'", throng_world_load_district(world, "north", true));
    REFUSED(INVALID, "out_loaded", throng_world_district_loaded(world, "east", NULL));
    DEF(District, district, north);
    north.name = "north";
    REFUSED(INVALID, "districts.north.shape", throng_world_set_district(world, &north));
    north.load_within = NAN;
    REFUSED(INVALID, "districts.north.load_within", throng_world_set_district(world, &north));
    DEF(Goal, goal, goal);
    goal.name = "east";
    goal.crowd_aware = -1;
    REFUSED(INVALID, "goals.east.crowd_aware", throng_world_set_goal(world, &goal));
    throng_world_destroy(world);
}
END_TEST

/* Returns the hash after a crowd has pressed toward the gate for some seconds, the last five without allocating. */
static uint64_t press_at_gate(int32_t threads)
{
    Town town;
    town_init(&town);
    town.goals[TOWN_EAST].crowd_aware = 1;
    DEF(World, world, options);
    options.threads = threads;
    ThrongWorld *world = world_of(&town.scene, &options);
    DEF(Spawn, spawn, crowd);
    crowd.at = AT_SHAPE(RECT(12, 6, 7, 8));
    crowd.goal = AT_NAME("east");
    OK(throng_agent_spawn_many(world, &crowd, 120, NULL));
    run_seconds(world, 8);
    const double allocations = stats_of(world).allocations;
    run_seconds(world, 5);
    ck_assert(stats_of(world).allocations == allocations);
    const uint64_t hash = throng_world_hash(world);
    throng_world_destroy(world);
    return hash;
}

START_TEST(a_crowd_aware_goal_is_deterministic_and_allocates_nothing_once_running)
{
    ck_assert_uint_eq(press_at_gate(1), press_at_gate(3));
}
END_TEST

SUITE("districts", unloading_reports_the_removals_and_then_itself, a_focus_loads_and_unloads_with_a_margin,
      bad_defs_and_names_are_refused, a_crowd_aware_goal_is_deterministic_and_allocates_nothing_once_running)
