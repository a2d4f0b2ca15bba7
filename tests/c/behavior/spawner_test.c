/* Spawners, and the routines that those they make then follow. */
#include "support/town.h"

/* A town whose spawner makes guards, who stay where they are put. */
static void init_garrison(Town *town)
{
    town_init(town);
    town->scene.spawner_count = 1;
    town->spawner.kind = "guard";
}

START_TEST(a_count_is_reached_at_its_rate_and_kept_up)
{
    Town town;
    init_garrison(&town);
    town.spawner.rate = 10;
    town.spawner.enter = AT_NAME("road");
    ThrongWorld *world = world_of(&town.scene, NULL);
    run_seconds(world, 2);
    ck_assert_double_eq_tol(count_of(world, NULL), 20, 1.5);
    run_seconds(world, 10);
    ck_assert_int_eq(count_within(world, town.spawner.at), 40);

    const ThrongAgentId *ids = NULL;
    int32_t count = 0;
    OK(throng_world_find(world, NULL, &ids, &count));
    for (int32_t i = 0; i < 5; i++) OK(throng_agent_remove(world, ids[i]));
    run_seconds(world, 2);
    ck_assert_int_eq(count_of(world, NULL), 40);
    ck_assert_int_eq(count_within(world, town.spawner.enter), 5);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_prefilled_crowd_is_clear_of_walls_and_of_itself)
{
    Town town;
    init_garrison(&town);
    town.spawner.count = 250;
    town.spawner.prefill = true;
    ThrongWorld *world = world_of(&town.scene, NULL);
    OK(throng_world_step(world, 1));
    ck_assert_int_eq(count_of(world, NULL), 250);
    ck_assert_int_eq(count_within(world, AT_SHAPE(RECT(4.8, 13.8, 2.4, 2.4))), 0);
    ck_assert_double_gt(narrowest_gap(world), -1e-3);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_full_place_makes_the_spawner_wait)
{
    Town town;
    init_garrison(&town);
    town.spawner.at = AT_NAME("well");
    ThrongWorld *world = world_of(&town.scene, NULL);
    for (int32_t tick = 0; tick < 90; tick++) {
        OK(throng_world_step(world, 1));
        ck_assert_double_gt(narrowest_gap(world), -1e-3);
    }
    ck_assert_int_gt(count_of(world, NULL), 4);
    ck_assert_int_lt(count_of(world, NULL), 40);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_kind_is_placed_only_where_it_may_walk)
{
    Town town;
    init_garrison(&town);
    town.spawner.kind = "gardener";
    town.spawner.count = 20;
    ThrongWorld *world = world_of(&town.scene, NULL);
    run_seconds(world, 10);
    ck_assert_int_eq(count_within(world, AT_NAME("lawn")), 20);
    throng_world_destroy(world);
}
END_TEST

START_TEST(bursts_come_on_time_and_are_not_replaced)
{
    Town town;
    init_garrison(&town);
    town.spawner.count = 0;
    town.spawner.burst = 10;
    town.spawner.after = 3;
    town.spawner.every = 5;
    town.spawner.goal = AT_NAME("stall");
    ThrongWorld *world = world_of(&town.scene, NULL);
    run_seconds(world, 2.9);
    ck_assert_int_eq(count_of(world, NULL), 0);
    run_seconds(world, 0.6);
    ck_assert_int_lt(count_of(world, NULL), 10);
    run_seconds(world, 1.5);
    ck_assert_int_eq(count_of(world, NULL), 10);

    ThrongAgentId id = 0;
    double distance = 0;
    OK(throng_world_nearest(world, 0, 0, NULL, &id, &distance));
    ck_assert_str_eq(info_of(world, id).goal, "stall");
    OK(throng_agent_remove(world, id));
    run_seconds(world, 2.9);
    ck_assert_int_eq(count_of(world, NULL), 9);
    run_seconds(world, 3);
    ck_assert_int_eq(count_of(world, NULL), 19);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_spawner_is_added_switched_and_removed_while_running)
{
    Town town;
    init_garrison(&town);
    ThrongWorld *world = town_world();
    town.spawner.enabled = false;
    OK(throng_world_set_spawner(world, &town.spawner));
    run_seconds(world, 2);
    ck_assert_int_eq(count_of(world, NULL), 0);

    town.spawner.enabled = true;
    OK(throng_world_set_spawner(world, &town.spawner));
    run_seconds(world, 4);
    town.spawner.count = 60;
    town.spawner.rate = 10;
    OK(throng_world_set_spawner(world, &town.spawner));
    run_seconds(world, 4);
    ck_assert_int_eq(count_of(world, NULL), 60);

    town.spawner.count = 90;
    OK(throng_world_set_spawner(world, &town.spawner));
    OK(throng_world_remove_thing(world, THRONG_THING_SPAWNER, "square"));
    run_seconds(world, 2);
    ck_assert_int_eq(count_of(world, NULL), 60);
    town.spawner.kind = "ghost";
    REFUSED(UNKNOWN_NAME, "ghost", throng_world_set_spawner(world, &town.spawner));
    throng_world_destroy(world);
}
END_TEST

static ThrongWorld *world_of_shoppers(const Town *town)
{
    ThrongWorld *world = world_of(&town->scene, NULL);
    OK(throng_world_listen(world, THRONG_EVENT_ARRIVED, true));
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    return world;
}

/* Runs until the next event, which must come within a minute and alone. */
static ThrongEvent next_event(ThrongWorld *world)
{
    int32_t count = 0;
    const ThrongEvent *events = NULL;
    for (int32_t tick = 0; count == 0 && tick < 60 * THRONG_TICKS_PER_SECOND; tick++) {
        OK(throng_world_step(world, 1));
        events = throng_world_events(world, &count);
    }
    ck_assert_int_eq(count, 1);
    return events[0];
}

START_TEST(a_routine_visits_in_order_lingers_and_takes_the_nearest_exit)
{
    Town town;
    town_init(&town);
    town.shopping.in_order = true;
    town.shopping.linger = (ThrongRange){4, 4};
    ThrongWorld *world = world_of_shoppers(&town);
    const ThrongAgentId id = spawn_at(world, "shopper", 3, 3);
    ck_assert_pstr_eq(next_event(world).name, "well");
    ck_assert(!run_until(world, id, THRONG_AGENT_MOVING, 3.8));
    ck_assert(run_until(world, id, THRONG_AGENT_MOVING, 0.5));
    ck_assert_pstr_eq(next_event(world).name, "stall");

    OK(throng_world_listen(world, THRONG_EVENT_ARRIVED, false));
    const ThrongEvent left = next_event(world);
    ck_assert_pstr_eq(left.name, "left");
    ck_assert_double_gt(left.x, 38);
    ck_assert(!throng_agent_alive(world, id));
    throng_world_destroy(world);
}
END_TEST

START_TEST(goals_are_drawn_by_weight)
{
    Town town;
    town_init(&town);
    town.shopping.weights = (const double[]){3, 1};
    ThrongWorld *world = world_of(&town.scene, NULL);
    DEF(Spawn, spawn, def);
    def.kind = "shopper";
    def.at = AT_SHAPE(RECT(1, 1, 38, 18));
    ThrongAgentId ids[400];
    OK(throng_agent_spawn_many(world, &def, LENGTH(ids), ids));
    run_seconds(world, 0.5);
    int32_t thirsty = 0;
    for (int32_t i = 0; i < LENGTH(ids); i++) thirsty += strcmp(info_of(world, ids[i]).goal, "well") == 0;
    ck_assert_double_eq_tol(thirsty, 300, 30);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_routine_without_exits_never_ends)
{
    Town town;
    town_init(&town);
    town.shopping.exits = NULL;
    town.shopping.in_order = true;
    ThrongWorld *world = world_of_shoppers(&town);
    spawn_at(world, "shopper", 3, 3);
    for (int32_t visit = 0; visit < 6; visit++) ck_assert_pstr_eq(next_event(world).name, visit % 2 ? "stall" : "well");
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_leaver_passes_over_a_nearer_exit_that_is_shut_off)
{
    Town town;
    town_init(&town);
    town.obstacles[TOWN_GATE].open = false;
    town.shopping.goals = NULL;
    town.shopping.exits = NAMES("road", "west");
    ThrongWorld *world = world_of(&town.scene, NULL);
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    spawn_at(world, "shopper", 19, 1);
    ck_assert_double_lt(next_event(world).x, 2);
    throng_world_destroy(world);
}
END_TEST

START_TEST(an_order_suspends_the_routine_until_resume)
{
    Town town;
    town_init(&town);
    town.shopping.in_order = true;
    ThrongWorld *world = world_of_shoppers(&town);
    const ThrongAgentId id = spawn_at(world, "shopper", 3, 3);
    run_seconds(world, 1);
    OK(throng_agent_go(world, id, &AT_NAME("lawn"), 0));
    ck_assert_pstr_eq(next_event(world).name, "lawn");
    ck_assert(!run_until(world, id, THRONG_AGENT_MOVING, 10));
    OK(throng_agent_resume(world, id));
    ck_assert_pstr_eq(next_event(world).name, "well");

    OK(throng_agent_stop(world, id));
    DEF(Routine, routine, routine);
    routine.goals = NAMES("road");
    routine.stops = (ThrongRange){1, 1};
    routine.linger = (ThrongRange){100, 100};
    routine.exits = NAMES("west");
    DEF(Traits, traits, traits);
    traits.routine = &routine;
    set_traits(world, id, &traits);
    ck_assert_pstr_eq(next_event(world).name, "road");
    OK(throng_agent_leave(world, id, NULL));
    run_seconds(world, 40);
    ck_assert(!throng_agent_alive(world, id));
    throng_world_destroy(world);
}
END_TEST

SUITE("spawner", a_count_is_reached_at_its_rate_and_kept_up, a_prefilled_crowd_is_clear_of_walls_and_of_itself,
      a_full_place_makes_the_spawner_wait, a_kind_is_placed_only_where_it_may_walk,
      bursts_come_on_time_and_are_not_replaced, a_spawner_is_added_switched_and_removed_while_running,
      a_routine_visits_in_order_lingers_and_takes_the_nearest_exit, goals_are_drawn_by_weight,
      a_routine_without_exits_never_ends, a_leaver_passes_over_a_nearer_exit_that_is_shut_off,
      an_order_suspends_the_routine_until_resume)
