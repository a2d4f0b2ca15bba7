/* What a host reads from a world: filters, the level, events and instances. */
#include "support/town.h"

/* Two guards, a shopper and someone of no kind, along y = 8 at x = 2, 4, 6 and 8; and a body beside them. */
static ThrongWorld *line_up(ThrongAgentId ids[5])
{
    ThrongWorld *world = town_world();
    for (int32_t i = 0; i < 4; i++) ids[i] = spawn_at(world, NAMES("guard", "guard", "shopper")[i], 2 + 2 * i, 8);
    OK(throng_body_create(world, 10, 8, 0, &ids[4]));
    return world;
}

START_TEST(a_filter_matches_on_every_part_that_it_gives)
{
    ThrongAgentId ids[5];
    ThrongWorld *world = line_up(ids);
    OK(throng_agent_go(world, ids[1], &AT_NAME("well"), 0));
    OK(throng_agent_stop(world, ids[2]));
    DEF(Filter, filter, all);
    ThrongFilterDef filter = all;
    ck_assert_int_eq(count_of(world, &filter), 4);
    filter.kinds = NAMES("guard", "gardener");
    ck_assert_int_eq(count_of(world, &filter), 2);
    filter.statuses = 1U << THRONG_AGENT_MOVING;
    ck_assert_int_eq(count_of(world, &filter), 1);

    filter = all;
    filter.tags = NAMES("civilian", "armed");
    ck_assert_int_eq(count_of(world, &filter), 3);
    filter.within = AT_AGENT(ids[2]);
    filter.radius = 2.5;
    ck_assert_int_eq(count_of(world, &filter), 2);
    filter.except = &ids[2];
    filter.except_count = 1;
    ck_assert_int_eq(count_of(world, &filter), 1);

    filter = all;
    filter.tiers = 1U << info_of(world, ids[0]).tier;
    ck_assert_int_eq(count_of(world, &filter), 4);
    filter.tiers = 1U << THRONG_TIER_BACKGROUND;
    ck_assert_int_eq(count_of(world, &filter), 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_bad_query_is_refused)
{
    ThrongWorld *world = town_world();
    int32_t count = 0;
    double number = 0;
    DEF(Filter, filter, filter);
    filter.within = AT_POINT(1, 1);
    REFUSED(INVALID, "radius", throng_world_count(world, &filter, &count));
    filter.within = AT_NAME("pier");
    REFUSED(UNKNOWN_NAME, "pier", throng_world_count(world, &filter, &count));
    filter.within = AT_NAME("lawn");
    filter.kinds = NAMES("ghost");
    REFUSED(UNKNOWN_NAME, "ghost", throng_world_count(world, &filter, &count));
    REFUSED(UNKNOWN_NAME, "ghost", throng_world_walkable(world, 1, 1, "ghost", &(bool){false}));
    REFUSED(INVALID, "nan", throng_world_walkable(world, 1, NAN, NULL, &(bool){false}));
    REFUSED(INVALID, "nan", throng_world_nearest(world, NAN, 1, NULL, &(ThrongAgentId){0}, &number));
    REFUSED(INVALID, "nan", throng_world_density(world, NAN, 1, &number));
    REFUSED(INVALID, "inf",
            throng_world_raycast(world, 1, 1, INFINITY, 1, &(ThrongRayHit){.size = sizeof(ThrongRayHit)}));
    REFUSED(INVALID, "64", throng_world_set_focus(world, 64, 1, 1));
    REFUSED(INVALID, "nan", throng_world_set_focus(world, 0, NAN, 1));
    REFUSED(INVALID, "-1", throng_world_clear_focus(world, -1));
    REFUSED(INVALID, "", throng_world_listen(world, THRONG_EVENT_TYPE_COUNT, true));
    DEF(View, view, view);
    view.whole = false;
    view.w = NAN;
    REFUSED(INVALID, "nan", throng_world_instances(world, &view, &(const ThrongInstance *){NULL}, &count));
    throng_world_destroy(world);
}
END_TEST

START_TEST(find_nearest_and_set_see_the_same_people)
{
    ThrongAgentId ids[5];
    ThrongWorld *world = line_up(ids);
    OK(throng_agent_remove(world, ids[0]));
    spawn_at(world, "guard", 30, 8);
    const ThrongAgentId *found = NULL;
    int32_t count = 0;
    OK(throng_world_find(world, NULL, &found, &count));
    ck_assert_int_eq(count, 4);
    for (int32_t i = 1; i < count; i++) ck_assert_uint_lt(found[i - 1], found[i]);

    ThrongAgentId nearest = 0;
    double distance = 0;
    OK(throng_world_nearest(world, 10, 8, NULL, &nearest, &distance));
    ck_assert(nearest == ids[3] && distance == 2);
    DEF(Filter, filter, guards);
    guards.kinds = NAMES("guard");
    OK(throng_world_nearest(world, -996, 8, &guards, &nearest, &distance));
    ck_assert(nearest == ids[1] && distance == 1000);

    DEF(Change, change, retire);
    retire.kind = "ghost";
    REFUSED(UNKNOWN_NAME, "ghost", throng_world_set(world, &guards, &retire, NULL));
    retire.kind = "shopper";
    OK(throng_world_set(world, &guards, &retire, &count));
    ck_assert_int_eq(count, 2);
    OK(throng_world_nearest(world, 4, 8, &guards, &nearest, &distance));
    ck_assert_uint_eq(nearest, 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(the_level_answers_for_walls_and_masks)
{
    ThrongWorld *world = town_world();
    ck_assert(walkable_at(world, 3, 3) && walkable_at(world, 20, 10));
    ck_assert(!walkable_at(world, 20, 3) && !walkable_at(world, 27, 16) && !walkable_at(world, 34, 17));
    ck_assert(!walkable_at(world, -1, 3) && !walkable_at(world, 500, 3));
    bool on_lawn = false, off_lawn = true;
    OK(throng_world_walkable(world, 12, 3, "gardener", &on_lawn));
    OK(throng_world_walkable(world, 3, 3, "gardener", &off_lawn));
    ck_assert(on_lawn && !off_lawn);

    ThrongRayHit ray = {.size = sizeof ray};
    OK(throng_world_raycast(world, 2, 10, 38, 10, &ray));
    ck_assert(!ray.hit);
    OK(throng_world_raycast(world, 2, 15, 38, 15, &ray));
    ck_assert(ray.hit);
    ck_assert_double_lt(hypot(ray.x - 5, ray.y - 15), 1e-4);
    ck_assert_double_lt(hypot(ray.normal_x + 1, ray.normal_y), 1e-4);
    throng_world_destroy(world);
}
END_TEST

START_TEST(density_counts_people_per_square_metre)
{
    ThrongWorld *world = town_world();
    for (int32_t row = 0; row < 9; row++)
        for (int32_t column = 0; column < 9; column++) spawn_at(world, NULL, 2 + column, 2 + row);
    double crowded = 0, empty = 1;
    OK(throng_world_density(world, 6.3, 6.3, &crowded));
    OK(throng_world_density(world, 30, 10, &empty));
    ck_assert_double_eq_tol(crowded, 1, 0.15);
    ck_assert_double_eq(empty, 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_focus_is_simulation_input)
{
    ThrongWorld *world = town_world();
    const uint64_t without = throng_world_hash(world);
    OK(throng_world_set_focus(world, 63, 5, 5));
    ck_assert_uint_ne(throng_world_hash(world), without);
    OK(throng_world_clear_focus(world, 63));
    ck_assert_uint_eq(throng_world_hash(world), without);
    throng_world_destroy(world);
}
END_TEST

static void ask_everything(ThrongWorld *world, double x)
{
    const ThrongInstance *instances = NULL;
    const ThrongAgentId *ids = NULL;
    ThrongAgentId id = 0;
    int32_t count = 0;
    double number = 0;
    DEF(Filter, filter, filter);
    filter.within = AT_SHAPE(RECT(x, 2, 9, 9));
    filter.tags = NAMES("civilian", "unheard of");
    OK(throng_world_find(world, &filter, &ids, &count));
    OK(throng_world_nearest(world, x, 9, NULL, &id, &number));
    OK(throng_world_density(world, x, 9, &number));
    OK(throng_world_walkable(world, x, 3, "gardener", &(bool){false}));
    OK(throng_world_raycast(world, x, 1, 39, 19, &(ThrongRayHit){.size = sizeof(ThrongRayHit)}));
    OK(throng_world_instances(world, NULL, &instances, &count));
    for (ThrongEventType type = 0; type < THRONG_EVENT_TYPE_COUNT; type++) OK(throng_world_listen(world, type, true));
    throng_world_events(world, &count);
}

START_TEST(queries_never_change_the_run)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *asked = world_of(&town.scene, NULL);
    ThrongWorld *unasked = world_of(&town.scene, NULL);
    for (int32_t tick = 0; tick < 900; tick++) {
        ask_everything(asked, tick % 30);
        ck_assert_int_eq(throng_world_step(asked, 1), THRONG_OK);
    }
    run_seconds(unasked, 30);
    ck_assert_uint_eq(throng_world_hash(asked), throng_world_hash(unasked));
    throng_world_destroy(asked);
    throng_world_destroy(unasked);
}
END_TEST

START_TEST(events_are_queued_once_and_only_for_listeners)
{
    ThrongWorld *world = town_world();
    int32_t count = -1;
    spawn_at(world, NULL, 3, 3);
    throng_world_events(world, &count);
    ck_assert_int_eq(count, 0);

    OK(throng_world_listen(world, THRONG_EVENT_SPAWNED, true));
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    const ThrongAgentId id = spawn_at(world, "shopper", 5, 6);
    OK(throng_agent_remove(world, id));
    ck_assert_int_eq(throng_world_event_count(world), 2);
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert_int_eq(count, 2);
    /* A handler may queue more while the host still walks the array. */
    for (int32_t i = 0; i < 100; i++) spawn_at(world, NULL, 12, 12);
    ck_assert(events[0].type == THRONG_EVENT_SPAWNED && events[1].type == THRONG_EVENT_REMOVED);
    ck_assert(events[1].agent == id && events[1].x == 5 && events[1].y == 6);
    ck_assert_str_eq(events[1].name, "removed");
    ck_assert_str_eq(events[1].kind, "shopper");
    ck_assert_str_eq(events[1].tags[0], "civilian");

    events = throng_world_events(world, &count);
    ck_assert_int_eq(count, 100);
    ck_assert(!events[0].kind && !events[0].tags[0]);
    throng_world_destroy(world);
}
END_TEST

START_TEST(events_of_one_tick_come_in_id_order)
{
    ThrongWorld *world = town_world();
    OK(throng_world_listen(world, THRONG_EVENT_UNREACHABLE, true));
    OK(throng_world_set_door(world, "gate", false));
    DEF(Spawn, spawn, def);
    def.at = AT_SHAPE(RECT(1, 1, 18, 18));
    def.goal = AT_NAME("stall");
    OK(throng_agent_spawn_many(world, &def, 60, NULL));
    int32_t total = 0;
    for (int32_t tick = 0; tick < 300; tick++) {
        OK(throng_world_step(world, 1));
        int32_t count = 0;
        const ThrongEvent *events = throng_world_events(world, &count);
        for (int32_t i = 0; i < count; i++) ck_assert_str_eq(events[i].name, "stall");
        for (int32_t i = 1; i < count; i++) ck_assert_uint_lt(events[i - 1].agent, events[i].agent);
        total += count;
    }
    ck_assert_int_eq(total, 60);
    throng_world_destroy(world);
}
END_TEST

START_TEST(someone_held_up_is_blocked_and_keeps_trying)
{
    ThrongWorld *world = town_world();
    OK(throng_world_listen(world, THRONG_EVENT_BLOCKED, true));
    ThrongAgentId bouncer = 0;
    OK(throng_body_create(world, 20, 10, 0.95, &bouncer));
    const ThrongAgentId id = spawn_at(world, NULL, 16, 10);
    OK(throng_agent_go(world, id, &AT_NAME("stall"), 0));
    ck_assert(run_until(world, id, THRONG_AGENT_BLOCKED, 20));
    int32_t count = 0;
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert(count == 1 && events[0].agent == id);
    OK(throng_agent_remove(world, bouncer));
    ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 30));
    throng_world_destroy(world);
}
END_TEST

START_TEST(instances_are_culled_sorted_and_labelled)
{
    ThrongAgentId ids[5];
    ThrongWorld *world = line_up(ids);
    OK(throng_agent_teleport(world, ids[1], 4, 9));
    OK(throng_agent_teleport(world, ids[3], 8, 7));
    const ThrongInstance *seen = NULL;
    int32_t count = 0;
    OK(throng_world_instances(world, NULL, &seen, &count));
    ck_assert_int_eq(count, 5);
    for (int32_t i = 0; i < count; i++) ck_assert((seen[i].kind == -1) == (seen[i].id == (double)ids[4]));

    DEF(View, view, view);
    view.whole = false;
    view.sort_y = true;
    view.x = 4.2;
    view.w = 4;
    view.h = 20;
    OK(throng_world_instances(world, &view, &seen, &count));
    ck_assert_int_eq(count, 3);
    for (int32_t i = 0; i < count; i++) {
        ck_assert_double_eq(seen[i].id, (double)ids[3 - i]);
        ck_assert_float_eq(seen[i].y, 7 + i);
        ck_assert_pstr_eq(throng_world_kind_name(world, seen[i].kind), info_of(world, ids[3 - i]).kind);
    }
    ck_assert_float_eq(seen[2].radius, 0.3F);
    ck_assert(!throng_world_kind_name(world, -1) && !throng_world_kind_name(world, 999));
    throng_world_destroy(world);
}
END_TEST

static ThrongInstance only_instance(ThrongWorld *world, double alpha)
{
    DEF(View, view, view);
    view.alpha = alpha;
    const ThrongInstance *seen = NULL;
    int32_t count = 0;
    OK(throng_world_instances(world, &view, &seen, &count));
    ck_assert_int_eq(count, 1);
    return seen[0];
}

START_TEST(drawing_falls_between_the_last_two_ticks)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 8);
    OK(throng_agent_go(world, id, &AT_POINT(18, 8), 0));
    run_seconds(world, 2);
    const ThrongInstance before = only_instance(world, 1);
    OK(throng_world_update(world, 1.25 / THRONG_TICKS_PER_SECOND));
    const ThrongInstance after = only_instance(world, 1);
    ck_assert_double_eq_tol(after.x, info_of(world, id).x, 1e-5);
    ck_assert_double_eq_tol(only_instance(world, 0).x, before.x, 1e-5);
    ck_assert_double_eq_tol(after.speed, 1.4, 0.05);
    ck_assert(after.phase != before.phase && after.phase >= 0 && after.phase <= 1);
    ck_assert(after.tint == before.tint && after.variant == before.variant && after.accessory == before.accessory);

    double drawn[3];
    OK(throng_agent_drawn(world, id, drawn));
    ck_assert_double_eq_tol(drawn[0], before.x + 0.25 * (after.x - before.x), 1e-4);
    ck_assert_double_eq_tol(drawn[2], 0, 0.05);
    ck_assert_double_eq_tol(only_instance(world, -1).x, drawn[0], 1e-5);

    OK(throng_agent_teleport(world, id, 30, 8));
    ck_assert_float_eq(only_instance(world, 0.5).x, 30);
    throng_world_destroy(world);
}
END_TEST

SUITE("query", a_filter_matches_on_every_part_that_it_gives, a_bad_query_is_refused,
      find_nearest_and_set_see_the_same_people, the_level_answers_for_walls_and_masks,
      density_counts_people_per_square_metre, a_focus_is_simulation_input, queries_never_change_the_run,
      events_are_queued_once_and_only_for_listeners, events_of_one_tick_come_in_id_order,
      someone_held_up_is_blocked_and_keeps_trying, instances_are_culled_sorted_and_labelled,
      drawing_falls_between_the_last_two_ticks)
