/* Making a world, its clock, and defs from older and newer programs. */
#include "support/town.h"

START_TEST(the_library_describes_itself)
{
    ck_assert_int_eq(throng_abi_version(), THRONG_ABI_VERSION);
    ck_assert_ptr_nonnull(strchr(throng_version(), '.'));
    for (ThrongStatus a = THRONG_OK; a <= THRONG_ERROR_MEMORY; a++)
        for (ThrongStatus b = THRONG_OK; b < a; b++) ck_assert_str_ne(throng_status_text(a), throng_status_text(b));
    ck_assert_ptr_nonnull(throng_status_text((ThrongStatus)999));
}
END_TEST

START_TEST(a_bad_def_makes_no_world)
{
    DEF(World, world, good);
    ThrongWorldDef bad[] = {good, good, good, good};
    static const char *const FIELDS[] = {"threads: ", "simd: ", "size: ", "threads: "};
    bad[0].threads = -1;
    bad[1].simd = (ThrongSimd)99;
    bad[2].size = 0;
    bad[3].threads = THRONG_MAX_THREADS + 1;
    for (int32_t i = 0; i < LENGTH(bad); i++) {
        ThrongWorld *world = NULL;
        ck_assert_msg(throng_world_create(&bad[i], &world) != THRONG_OK, "def %d was accepted", i);
        ck_assert_ptr_null(world);
        ck_assert_int_eq(strncmp(throng_world_def_error(&bad[i]), FIELDS[i], strlen(FIELDS[i])), 0);
    }
    ck_assert_ptr_null(throng_world_def_error(&good));
    ck_assert_ptr_null(throng_world_def_error(NULL));
    ck_assert_int_eq(throng_world_create(&good, NULL), THRONG_ERROR_INVALID);
    throng_world_destroy(NULL);
}
END_TEST

START_TEST(a_world_without_a_scene_takes_no_other_calls)
{
    ThrongWorld *world = NULL;
    ck_assert_int_eq(throng_world_create(NULL, &world), THRONG_OK);
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_POINT(1, 1);
    ThrongAgentId id = 0;
    bool walkable = false;
    int32_t count = 0;
    REFUSED(STATE, "scene", throng_world_step(world, 1));
    REFUSED(STATE, "scene", throng_world_update(world, 1));
    REFUSED(STATE, "scene", throng_world_begin_tick(world));
    REFUSED(STATE, "scene", throng_agent_spawn(world, &spawn, &id));
    REFUSED(STATE, "scene", throng_body_create(world, 1, 1, 0, &id));
    REFUSED(STATE, "scene", throng_world_walkable(world, 1, 1, NULL, &walkable));
    REFUSED(STATE, "scene", throng_world_count(world, NULL, &count));
    ck_assert(!throng_agent_alive(world, 1));
    ck_assert_int_eq(throng_world_thing_count(world, THRONG_THING_GOAL), 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(missing_arguments_are_refused)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 3);
    ThrongAgentId out = 0;
    ck_assert_int_eq(throng_world_step(NULL, 1), THRONG_ERROR_INVALID);
    REFUSED(INVALID, "", throng_world_apply(world, NULL));
    REFUSED(INVALID, "", throng_world_set_obstacle(world, NULL));
    REFUSED(INVALID, "", throng_world_set_area(world, NULL));
    REFUSED(INVALID, "", throng_world_set_goal(world, NULL));
    REFUSED(INVALID, "", throng_world_set_spawner(world, NULL));
    REFUSED(INVALID, "", throng_world_set_door(world, NULL, true));
    REFUSED(INVALID, "", throng_world_remove_thing(world, THRONG_THING_GOAL, NULL));
    REFUSED(INVALID, "", throng_agent_spawn(world, NULL, &out));
    REFUSED(INVALID, "", throng_agent_info(world, id, NULL));
    REFUSED(INVALID, "", throng_agent_position(world, id, NULL));
    REFUSED(INVALID, "", throng_agent_set(world, id, NULL));
    REFUSED(INVALID, "", throng_agent_go(world, id, NULL, 0));
    REFUSED(INVALID, "", throng_agent_go(world, id, &AT_NAME(NULL), 0));
    REFUSED(INVALID, "", throng_agent_go(world, id, &AT_SHAPE(NULL), 0));
    REFUSED(INVALID, "", throng_world_count(world, NULL, NULL));
    REFUSED(INVALID, "", throng_world_instances(world, NULL, NULL, NULL));
    throng_world_destroy(world);
}
END_TEST

START_TEST(real_time_becomes_whole_ticks_with_bounded_catch_up)
{
    ThrongWorld *world = town_world();
    int32_t due = -1;
    OK(throng_world_elapse(world, 0.02, &due));
    ck_assert_int_eq(due, 0);
    OK(throng_world_elapse(world, 0.05, &due));
    ck_assert_int_eq(due, 2);
    ck_assert_int_eq(throng_world_tick(world), 0);
    OK(throng_world_step(world, due));

    OK(throng_world_update(world, 1e300));
    OK(throng_world_update(world, 0));
    OK(throng_world_step(world, 0));
    ck_assert_int_eq(throng_world_tick(world), 2 + THRONG_MAX_CATCH_UP);

    REFUSED(INVALID, "-1", throng_world_update(world, -1));
    REFUSED(INVALID, "nan", throng_world_update(world, NAN));
    REFUSED(INVALID, "inf", throng_world_elapse(world, INFINITY, &due));
    REFUSED(INVALID, "-1", throng_world_step(world, -1));
    throng_world_destroy(world);
}
END_TEST

START_TEST(the_frame_rate_does_not_change_the_run)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *stepped = world_of(&town.scene, NULL);
    run_seconds(stepped, 10);
    const int32_t rates[] = {10, 30, 60, 144};
    for (int32_t i = 0; i < LENGTH(rates); i++) {
        ThrongWorld *world = world_of(&town.scene, NULL);
        for (int32_t frame = 0; frame < 10 * rates[i]; frame++) OK(throng_world_update(world, 1.0 / rates[i]));
        ck_assert_int_eq(throng_world_tick(world), 300);
        ck_assert_uint_eq(throng_world_hash(world), throng_world_hash(stepped));
        throng_world_destroy(world);
    }
    throng_world_destroy(stepped);
}
END_TEST

START_TEST(random_numbers_follow_the_seed_and_are_state)
{
    Town town;
    town_init(&town);
    DEF(World, world, def);
    ThrongWorld *twins[] = {world_of(&town.scene, &def), world_of(&town.scene, &def)};
    def.seed++;
    ThrongWorld *other = world_of(&town.scene, &def);
    for (int32_t i = 0; i < 100; i++) {
        const double drawn = throng_world_random(twins[0]);
        ck_assert(drawn >= 0 && drawn < 1);
        ck_assert_uint_ne(throng_world_hash(twins[0]), throng_world_hash(twins[1]));
        ck_assert_double_eq(drawn, throng_world_random(twins[1]));
        ck_assert_double_ne(drawn, throng_world_random(other));
    }
    throng_world_destroy(twins[0]);
    throng_world_destroy(twins[1]);
    throng_world_destroy(other);
}
END_TEST

START_TEST(stats_count_what_the_world_holds)
{
    ThrongWorld *world = town_world();
    ThrongAgentId body = 0;
    OK(throng_body_create(world, 3, 3, 0, &body));
    OK(throng_agent_go(world, spawn_at(world, NULL, 3, 6), &AT_NAME("stall"), 0));
    OK(throng_agent_go(world, spawn_at(world, NULL, 3, 8), &AT_NAME("stall"), 0));
    run_seconds(world, 1);
    const ThrongStats stats = stats_of(world);
    ck_assert_int_eq(stats.agents, 2);
    ck_assert_int_eq(stats.hero + stats.mid + stats.background, 2);
    ck_assert_int_eq(stats.bodies, 1);
    ck_assert_int_ge(stats.fields, 1);
    ck_assert_int_eq(stats.threads, 1);
    ck_assert_int_ne(stats.simd, THRONG_SIMD_BEST);
    throng_world_destroy(world);
}
END_TEST

START_TEST(an_older_programs_structs_are_never_read_or_written_past_their_size)
{
    ThrongWorld *world = town_world();
    ThrongSpawnDef def;
    memset(&def, 0xFF, sizeof def);
    throng_spawn_def_init(&def, offsetof(ThrongSpawnDef, kind));
    ck_assert_uint_eq((uintptr_t)def.kind, UINTPTR_MAX);
    def.at = AT_POINT(3, 4);
    ThrongAgentId id = 0;
    OK(throng_agent_spawn(world, &def, &id));

    ThrongAgentInfo info = {.size = offsetof(ThrongAgentInfo, vx), .vx = 99};
    OK(throng_agent_info(world, id, &info));
    ck_assert_double_eq(info.y, 4);
    ck_assert_double_eq(info.vx, 99);
    ck_assert_uint_eq(info.size, offsetof(ThrongAgentInfo, vx));

    ThrongStats stats = {.size = offsetof(ThrongStats, hero), .hero = 99};
    OK(throng_world_stats(world, &stats));
    ck_assert_int_eq(stats.agents, 1);
    ck_assert_int_eq(stats.hero, 99);

    def.size = 0;
    REFUSED(INVALID, "size", throng_agent_spawn(world, &def, &id));
    throng_world_destroy(world);
}
END_TEST

START_TEST(arrays_of_defs_are_as_wide_as_their_size_says)
{
    struct {
        uint32_t size;
        int32_t shape_count;
        const ThrongShape *shapes;
        const char *name;
    } older[] = {{sizeof older[0], 1, RECT(1, 1, 2, 2), "first"}, {sizeof older[0], 1, RECT(5, 1, 2, 2), "second"}};
    struct {
        ThrongGoalDef def;
        double added;
    } newer[2];
    for (int32_t i = 0; i < LENGTH(newer); i++) {
        newer[i].added = 99;
        throng_goal_def_init(&newer[i].def, sizeof newer[i]);
        ck_assert_double_eq(newer[i].added, 0);
        newer[i].def.name = NAMES("third", "fourth")[i];
        newer[i].def.shapes = older[i].shapes;
        newer[i].def.shape_count = 1;
    }
    DEF(Scene, scene, scene);
    scene.w = scene.h = 10;
    scene.areas = (const ThrongAreaDef *)older;
    scene.goals = &newer[0].def;
    scene.area_count = scene.goal_count = 2;
    ThrongWorld *world = world_of(&scene, NULL);

    ThrongThingInfo info = {.size = sizeof info};
    OK(throng_world_thing_named(world, THRONG_THING_AREA, "second", &info));
    ck_assert_double_eq(info.cost, 1);
    OK(throng_world_thing_named(world, THRONG_THING_GOAL, "fourth", &info));
    ck_assert_double_eq(info.shapes[0].x, 5);
    throng_world_destroy(world);
}
END_TEST

/* A walker rounds a pillar on a level whose corner lies at `origin`, in units of which `meter` make a metre. */
static ThrongAgentInfo walk_in_units(double meter, double origin)
{
    DEF(Obstacle, obstacle, pillar);
    pillar.shapes = RECT(origin + 8 * meter, origin + 4 * meter, 2 * meter, 2 * meter);
    pillar.shape_count = 1;
    DEF(Scene, scene, scene);
    scene.x = scene.y = origin;
    scene.w = scene.h = 20 * meter;
    scene.meter = meter;
    scene.obstacles = &pillar;
    scene.obstacle_count = 1;
    ThrongWorld *world = world_of(&scene, NULL);

    const ThrongAgentId id = spawn_at(world, NULL, origin + 2 * meter, origin + 4.5 * meter);
    ck_assert_double_eq_tol(trait_of(world, id, THRONG_TRAIT_RADIUS), 0.25 * meter, 1e-6 * meter);
    set_trait(world, id, THRONG_TRAIT_SPEED, 2 * meter);
    OK(throng_agent_go(world, id, &AT_POINT(origin + 18 * meter, origin + 5 * meter), 0));
    run_seconds(world, 5);
    const ThrongAgentInfo info = info_of(world, id);

    scene.meter *= 2;
    ck_assert_int_ne(throng_world_apply(world, &scene), THRONG_OK);
    throng_world_destroy(world);
    return info;
}

START_TEST(a_scene_in_pixels_far_from_the_origin_runs_as_in_metres)
{
    const ThrongAgentInfo metres = walk_in_units(1, 0);
    const ThrongAgentInfo pixels = walk_in_units(32, -1e7);
    ck_assert_double_gt(metres.x, 9);
    ck_assert_double_eq_tol((pixels.x + 1e7) / 32, metres.x, 1e-6);
    ck_assert_double_eq_tol((pixels.y + 1e7) / 32, metres.y, 1e-6);
    ck_assert_double_eq_tol(pixels.vx / 32, metres.vx, 1e-6);
}
END_TEST

SUITE("world", the_library_describes_itself, a_bad_def_makes_no_world, a_world_without_a_scene_takes_no_other_calls,
      missing_arguments_are_refused, real_time_becomes_whole_ticks_with_bounded_catch_up,
      the_frame_rate_does_not_change_the_run, random_numbers_follow_the_seed_and_are_state,
      stats_count_what_the_world_holds, an_older_programs_structs_are_never_read_or_written_past_their_size,
      arrays_of_defs_are_as_wide_as_their_size_says, a_scene_in_pixels_far_from_the_origin_runs_as_in_metres)
