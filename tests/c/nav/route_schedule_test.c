#include "support/course.h"

enum { HEROES = 50 };

static RouteId ask(Course *course, Vec2 from, Vec2 to, bool hero)
{
    const RouteId route = routes_request(course->routes, &(RouteRequest){from, to, 0.3F, NULL, hero});
    ck_assert_int_ge(route, 0);
    return route;
}

/* Pillars, and a room round the centre. Returns its door, which is shut. */
static int32_t open_hall(Course *course, int32_t threads)
{
    course_open(course, 256, 256, threads);
    for (int32_t y = -124; y < 128; y += 8)
        for (int32_t x = -124; x < 128; x += 8)
            yard_wall(&course->yard, yard_circle(&course->yard, vec((float)x, (float)y), 0.7));
    course_block(course, -10, -10, 20, 0.2);
    course_block(course, -10, 9.8, 20, 0.2);
    course_block(course, 9.8, -10, 0.2, 20);
    course_block(course, -10, -10, 0.2, 9);
    course_block(course, -10, 1, 0.2, 9);
    return course_block(course, -10, -1, 0.2, 2);
}

static Vec2 hero_spot(int32_t hero) { return vec_scale(vec_from_angle((float)hero), 30 + 1.8F * (float)hero); }

START_TEST(a_sealed_room_is_known_at_once_until_it_opens)
{
    Course course;
    const int32_t door = open_hall(&course, 1);
    RouteId routes[HEROES];
    uint64_t allocations = 0;
    for (int32_t tick = 0; tick < 30; tick++) {
        if (tick == 15) allocations = course.yard.memory.allocations;
        for (int32_t i = 0; i < HEROES; i++) routes[i] = ask(&course, hero_spot(i), vec(0, 0), true);
        course_tick(&course);
        for (int32_t i = 0; i < HEROES; i++) {
            if (tick >= 14) ck_assert_int_eq(routes_state(course.routes, routes[i]), ROUTE_UNREACHABLE);
            routes_release(course.routes, routes[i]);
        }
    }
    ck_assert_uint_eq(course.yard.memory.allocations, allocations);

    const uint64_t version = routes_version(course.routes);
    level_set_solid(course.yard.level, door, false);
    ck_assert_uint_ne(routes_version(course.routes), version);
    const RouteId route = ask(&course, hero_spot(HEROES), vec(0, 0), true);
    ck_assert_int_le(course_await(&course, route), 30);
    ck_assert_int_eq(routes_state(course.routes, route), ROUTE_FOUND);
    course_close(&course);
}
END_TEST

START_TEST(one_who_is_sealed_in_is_told_at_once)
{
    Course course;
    open_hall(&course, 1);
    const RouteId route = ask(&course, vec(0, 0), vec(100, 96), true);
    ck_assert_int_le(course_await(&course, route), 5);
    ck_assert_int_eq(routes_state(course.routes, route), ROUTE_UNREACHABLE);
    const RouteId inside = course_route(&course, (RouteRequest){{2, 2}, {6, 6}, 0.3F, NULL, true});
    ck_assert_int_eq(routes_state(course.routes, inside), ROUTE_FOUND);
    course_close(&course);
}
END_TEST

static int32_t ticks_for_a_hero(int32_t others)
{
    Course course;
    open_hall(&course, 1);
    for (int32_t i = 0; i < others; i++) ask(&course, hero_spot(i % HEROES), hero_spot((i + 3) % HEROES), false);
    const int32_t ticks = course_await(&course, ask(&course, vec(-100, -96), vec(100, 96), true));
    ck_assert_int_ge(routes_pending(course.routes), others / 2);
    course_close(&course);
    return ticks;
}

START_TEST(no_crowd_delays_a_hero) { ck_assert_int_eq(ticks_for_a_hero(1000), ticks_for_a_hero(0)); }
END_TEST

static uint64_t hash_of_a_run(int32_t threads, bool with_queries)
{
    Course course;
    const int32_t door = open_hall(&course, threads);
    RouteId routes[HEROES];
    for (int32_t i = 0; i < HEROES; i++)
        routes[i] = ask(&course, hero_spot(i), i % 3 ? hero_spot(i + 3) : vec(0, 0), i % 2);
    uint64_t hash = 0;
    for (int32_t tick = 0; routes_pending(course.routes) > 0; tick++) {
        if (tick % 7 == 0) level_set_solid(course.yard.level, door, tick % 2);
        if (with_queries && tick < 20) course_path(&course, (RouteRequest){hero_spot(tick), {0, 0}, 0.3F, NULL, true});
        course_tick(&course);
        hash = routes_hash(course.routes, hash);
    }
    for (int32_t i = 0; i < HEROES; i++) {
        if (routes_state(course.routes, routes[i]) != ROUTE_FOUND) continue;
        const RouteWalker walker = {hero_spot(i), 0.3F, 1.4F, 0.5F};
        hash = hash_double(hash, routes_follow(course.routes, routes[i], &(RouteCursor){0}, &walker).distance_left);
    }
    course_close(&course);
    return hash;
}

START_TEST(neither_threads_nor_queries_change_the_run)
{
    const uint64_t hash = hash_of_a_run(1, false);
    ck_assert_uint_eq(hash_of_a_run(3, false), hash);
    ck_assert_uint_eq(hash_of_a_run(1, true), hash);
}
END_TEST

START_TEST(a_door_that_shuts_spoils_only_the_routes_that_have_yet_to_pass_it)
{
    Course course;
    const int32_t door = open_hall(&course, 1);
    level_set_solid(course.yard.level, door, false);
    const RouteId through = course_route(&course, (RouteRequest){{-30, 8}, {0, 0}, 0.3F, NULL, true});
    const RouteId past = course_route(&course, (RouteRequest){{-16, -30}, {-16, 30}, 0.3F, NULL, true});
    ck_assert(routes_is_clear(course.routes, through, &(RouteCursor){0}));
    level_set_solid(course.yard.level, door, true);
    ck_assert(!routes_is_clear(course.routes, through, &(RouteCursor){0}));
    ck_assert(routes_is_clear(course.routes, past, &(RouteCursor){0}));
    RouteCursor beyond = {0};
    routes_follow(course.routes, through, &beyond, &(RouteWalker){{-5, 0}, 0.3F, 1.4F, 0});
    ck_assert(routes_is_clear(course.routes, through, &beyond));
    course_close(&course);
}
END_TEST

START_TEST(an_obstacle_that_moves_every_tick_starves_nobody)
{
    Course course;
    open_hall(&course, 1);
    const RouteId across = ask(&course, vec(-120, -96), vec(120, 96), false);
    const RouteId sealed = ask(&course, vec(-120, -96), vec(0, 0), false);
    for (int32_t tick = 0; tick < 150; tick++) {
        const int32_t cart = course_block(&course, -60 + 0.1 * tick, -48, 2, 1);
        course_tick(&course);
        level_remove_obstacle(course.yard.level, cart);
    }
    ck_assert_int_eq(routes_state(course.routes, across), ROUTE_FOUND);
    ck_assert_int_eq(routes_state(course.routes, sealed), ROUTE_UNREACHABLE);
    course_close(&course);
}
END_TEST

START_TEST(a_route_released_in_mid_search_leaves_the_next_its_own_answer)
{
    Course course;
    open_hall(&course, 1);
    const RouteId dropped = ask(&course, vec(-120, -96), vec(120, 96), false);
    course_tick(&course);
    ck_assert_int_eq(routes_state(course.routes, dropped), ROUTE_PENDING);
    routes_release(course.routes, dropped);
    const RouteId route = ask(&course, vec(-120, -96), vec(-96, -88), false);
    course_await(&course, route);
    ck_assert_float_eq(vec_distance(routes_end(course.routes, route), vec(-96, -88)), 0);
    course_close(&course);
}
END_TEST

START_TEST(an_answer_that_is_not_yet_published_goes_with_its_route)
{
    Course course;
    course_open(&course, 20, 20, 1);
    const RouteId dropped = ask(&course, vec(0, 0), vec(5, 0), true);
    ck_assert_int_eq(routes_plan(course.routes), 1);
    routes_work(course.routes, 0);
    routes_release(course.routes, dropped);
    const RouteId route = ask(&course, vec(0, 0), vec(-5, 0), true);
    routes_publish(course.routes);
    ck_assert_int_eq(course_await(&course, route), 1);
    ck_assert_float_eq(routes_end(course.routes, route).x, -5);
    course_close(&course);
}
END_TEST

START_TEST(a_job_that_finds_no_memory_waits)
{
    Course course;
    open_hall(&course, 1);
    Ledger *ledger = &course.yard.ledger;
    ledger->fail_from = ledger->fail_to = ledger->requests + 1;
    ck_assert_int_eq(routes_request(course.routes, &(RouteRequest){.radius = 0.3F}), -1);
    const RouteId first = ask(&course, vec(-30, 0), vec(30, 0), true);
    const RouteId second = ask(&course, vec(-30, 0), vec(0, 32), true);
    ledger->fail_to = ledger->requests + 1000;
    for (int32_t tick = 0; tick < 20; tick++) course_tick(&course);
    ck_assert_int_eq(routes_pending(course.routes), 2);
    ledger->fail_to = 0;
    course_await(&course, second);
    ck_assert_float_eq(routes_end(course.routes, first).x, 30);
    ck_assert_float_eq(routes_end(course.routes, second).y, 32);
    course_close(&course);
}
END_TEST

START_TEST(a_city_is_baked_only_where_it_is_needed_and_under_a_cap)
{
    Course course;
    course_open(&course, 2000, 2000, 1);
    for (int32_t y = -994; y < 1000; y += 50)
        for (int32_t x = -994; x < 1000; x += 50) course_block(&course, x, y, 38, 38);
    course_route(&course, (RouteRequest){{0, 0}, {100, 150}, 0.25F, NULL, true});
    ck_assert_uint_lt(routes_mesh_bytes(course.routes), 1U << 20U);

    Random random = {.seed = 5};
    for (int32_t hero = 0; hero < 100; hero++) {
        float corners[4];
        for (int32_t i = 0; i < 4; i++) corners[i] = 50 * floorf(random_between(&random, -19, 20));
        const RouteRequest request = {
            {corners[0], corners[1]}, {corners[2], corners[3]}, 0.2F + 0.05F * (float)(hero % 3), NULL, true};
        ck_assert_int_eq(routes_state(course.routes, course_route(&course, request)), ROUTE_FOUND);
    }
    course_tick(&course);
    ck_assert_uint_le(routes_mesh_bytes(course.routes), 32U << 20U);
    course_close(&course);
}
END_TEST

SUITE("route schedule", a_sealed_room_is_known_at_once_until_it_opens, one_who_is_sealed_in_is_told_at_once,
      no_crowd_delays_a_hero, neither_threads_nor_queries_change_the_run,
      a_door_that_shuts_spoils_only_the_routes_that_have_yet_to_pass_it,
      an_obstacle_that_moves_every_tick_starves_nobody, a_route_released_in_mid_search_leaves_the_next_its_own_answer,
      an_answer_that_is_not_yet_published_goes_with_its_route, a_job_that_finds_no_memory_waits,
      a_city_is_baked_only_where_it_is_needed_and_under_a_cap)
