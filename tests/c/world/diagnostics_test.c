/* What a tool that judges a crowd reads of its agents and its spawners. */
#include "support/town.h"

static ThrongReading reading_of(ThrongWorld *world, ThrongAgentId id)
{
    ThrongReading reading;
    OK(throng_world_survey(world, &id, 1, &reading));
    return reading;
}

static ThrongSpawnerInfo spawner_info(ThrongWorld *world)
{
    ThrongSpawnerInfo info = {.size = sizeof info};
    OK(throng_world_spawner_info(world, "square", &info));
    return info;
}

START_TEST(a_reading_measures_walls_and_neighbours)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId by_crate = spawn_at(world, "guard", 6, 13.5);
    const ThrongAgentId middle = spawn_at(world, "guard", 5, 5);
    const ThrongAgentId touching = spawn_at(world, "guard", 5.7, 5);
    spawn_at(world, "guard", 3.9, 5);
    spawn_at(world, "guard", 5, 6.3);
    OK(throng_world_step(world, 1));

    ThrongReading readings[3];
    const uint64_t hash = throng_world_hash(world);
    OK(throng_world_survey(world, (ThrongAgentId[]){by_crate, middle, touching}, LENGTH(readings), readings));
    ck_assert_uint_eq(throng_world_hash(world), hash);
    ck_assert_double_eq_tol(readings[0].y, 13.5, 1e-3);
    ck_assert_float_eq_tol(readings[0].radius, 0.3F, 1e-3F);
    ck_assert_float_eq_tol(readings[0].wall, 0.2F, 1e-2F);
    ck_assert_int_eq(readings[0].neighbors, 0);
    ck_assert_str_eq(throng_world_kind_name(world, readings[0].kind), "guard");
    ck_assert_float_eq(readings[1].wall, 0.6F);
    ck_assert_int_eq(readings[1].neighbors, 2);
    ck_assert_int_eq(readings[1].touching, 1);
    ck_assert_float_eq(readings[1].overlap, 0);
    ck_assert_int_eq(readings[2].neighbors, 1);

    set_trait(world, touching, THRONG_TRAIT_RADIUS, 0.5);
    ck_assert_float_eq_tol(reading_of(world, middle).overlap, 1 - 0.7F / 0.8F, 1e-2F);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_reading_says_where_an_agent_is_going_and_why)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, "guard", 3, 10);
    const ThrongAgentId other = spawn_at(world, "guard", 8, 3);
    ThrongReading reading = reading_of(world, id);
    ck_assert(reading.alive && !reading.has_target && !reading.flying);
    ck_assert_int_eq(reading.purpose, THRONG_PURPOSE_NONE);

    OK(throng_agent_go(world, id, &AT_NAME("well"), 0));
    run_seconds(world, 2);
    reading = reading_of(world, id);
    ck_assert_int_eq(reading.purpose, THRONG_PURPOSE_ORDER);
    ck_assert(reading.has_target);
    ck_assert_double_eq_tol(reading.target_x, 10, 1e-3);
    ck_assert_double_eq_tol(reading.target_y, reading.y, 1e-3);
    ck_assert_float_eq_tol(reading.vx, reading.free_speed, 0.1F);

    OK(throng_agent_go(world, id, &AT_AGENT(other), 1));
    run_seconds(world, 0.5);
    reading = reading_of(world, id);
    ck_assert_double_eq_tol(hypot(reading.target_x - 8, reading.target_y - 3), 0, 1e-3);

    DEF(Behavior, behavior, seek);
    seek.behavior = THRONG_BEHAVIOR_SEEK;
    seek.target = AT_POINT(15, 12);
    DEF(Steering, steering, steering);
    steering.behaviors = &seek;
    steering.behavior_count = 1;
    DEF(Traits, traits, traits);
    traits.steering = &steering;
    set_traits(world, other, &traits);
    reading = reading_of(world, other);
    ck_assert_int_eq(reading.purpose, THRONG_PURPOSE_STEERING);
    ck_assert_uint_eq(reading.behaviors, 1U << THRONG_BEHAVIOR_SEEK);
    ck_assert_double_eq_tol(hypot(reading.target_x - 15, reading.target_y - 12), 0, 1e-3);
    throng_world_destroy(world);
}
END_TEST

START_TEST(removed_agents_read_as_zero_and_bad_calls_are_refused)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, "guard", 3, 10);
    OK(throng_agent_remove(world, id));
    ThrongReading reading = {.x = 1, .radius = 1, .alive = true};
    OK(throng_world_survey(world, &id, 1, &reading));
    ck_assert(!reading.alive && reading.x == 0 && reading.radius == 0);

    OK(throng_world_survey(world, NULL, 0, NULL));
    REFUSED(INVALID, "count", throng_world_survey(world, &id, -1, &reading));
    REFUSED(INVALID, "ids", throng_world_survey(world, NULL, 1, &reading));
    REFUSED(INVALID, "out_readings", throng_world_survey(world, &id, 1, NULL));
    ThrongSpawnerInfo info = {.size = sizeof info};
    REFUSED(INVALID, "name", throng_world_spawner_info(world, NULL, &info));
    REFUSED(UNKNOWN_NAME, "'square'", throng_world_spawner_info(world, "square", &info));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_spawner_tells_how_far_it_has_come)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    town.spawner.kind = "guard";
    town.spawner.after = 1;
    town.spawner.rate = 10;
    town.spawner.enter = AT_NAME("road");
    ThrongWorld *world = world_of(&town.scene, NULL);
    ThrongSpawnerInfo info = spawner_info(world);
    ck_assert(!info.running && !info.replacing);
    ck_assert_int_eq(info.missing, 40);
    ck_assert_str_eq(info.kind, "guard");
    ck_assert_double_eq(info.rate, 10);
    ck_assert(info.x == 10 && info.y == 10);

    run_seconds(world, 3);
    info = spawner_info(world);
    ck_assert(info.running && !info.replacing);
    ck_assert_double_eq_tol(info.population, 20, 1.5);
    ck_assert_int_eq(info.missing, 40 - count_of(world, NULL));

    run_seconds(world, 3);
    info = spawner_info(world);
    ck_assert(info.replacing && info.missing == 0 && info.x == 30 && info.y == 1);

    town.spawner.enabled = false;
    OK(throng_world_set_spawner(world, &town.spawner));
    ck_assert(!spawner_info(world).running);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_burst_that_does_not_fit_is_missing)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    town.spawner.kind = "guard";
    town.spawner.at = AT_NAME("well");
    town.spawner.count = 0;
    town.spawner.burst = 100;
    ThrongWorld *world = world_of(&town.scene, NULL);
    run_seconds(world, 2);
    const ThrongSpawnerInfo info = spawner_info(world);
    ck_assert_int_gt(info.missing, 50);
    ck_assert_int_eq(info.missing, 100 - count_of(world, NULL));
    throng_world_destroy(world);
}
END_TEST

SUITE("survey", a_reading_measures_walls_and_neighbours, a_reading_says_where_an_agent_is_going_and_why,
      removed_agents_read_as_zero_and_bad_calls_are_refused, a_spawner_tells_how_far_it_has_come,
      a_burst_that_does_not_fit_is_missing)
