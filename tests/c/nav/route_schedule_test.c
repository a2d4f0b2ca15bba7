#include "nav/routes/request_queue.h"
#include "nav/routes/routes_save.h"
#include "support/route_fixture.h"

enum { HEROES = 50 };

static RouteId ask(RouteFixture *fixture, Vec2 from, Vec2 to, bool hero)
{
    const RouteId route = routes_request(fixture->routes, &(RouteRequest){.from = from, to, 0.3F, NULL, hero});
    ck_assert_int_ge(route, 0);
    return route;
}

/* Pillars, and a room round the centre. Returns its door, which is shut. */
static int32_t open_hall(RouteFixture *fixture, int32_t threads)
{
    route_fixture_open(fixture, 256, 256, threads);
    for (int32_t y = -124; y < 128; y += 8)
        for (int32_t x = -124; x < 128; x += 8)
            fixture_wall(&fixture->base, fixture_circle(&fixture->base, vec((float)x, (float)y), 0.7));
    route_fixture_block(fixture, -10, -10, 20, 0.2);
    route_fixture_block(fixture, -10, 9.8, 20, 0.2);
    route_fixture_block(fixture, 9.8, -10, 0.2, 20);
    route_fixture_block(fixture, -10, -10, 0.2, 9);
    route_fixture_block(fixture, -10, 1, 0.2, 9);
    return route_fixture_block(fixture, -10, -1, 0.2, 2);
}

static Vec2 hero_spot(int32_t hero) { return vec_scale(vec_from_angle((float)hero), 30 + 1.8F * (float)hero); }

START_TEST(a_sealed_room_is_known_at_once_until_it_opens)
{
    RouteFixture fixture;
    const int32_t door = open_hall(&fixture, 1);
    RouteId routes[HEROES];
    uint64_t allocations = 0;
    for (int32_t tick = 0; tick < 30; tick++) {
        if (tick == 15) allocations = fixture.base.memory.allocations;
        for (int32_t i = 0; i < HEROES; i++) routes[i] = ask(&fixture, hero_spot(i), vec(0, 0), true);
        route_fixture_tick(&fixture);
        for (int32_t i = 0; i < HEROES; i++) {
            if (tick >= 14) ck_assert_int_eq(routes_state(fixture.routes, routes[i]), ROUTE_UNREACHABLE);
            routes_release(fixture.routes, routes[i]);
        }
    }
    ck_assert_uint_eq(fixture.base.memory.allocations, allocations);

    const uint64_t version = routes_version(fixture.routes);
    level_set_solid(fixture.base.level, door, false);
    ck_assert_uint_ne(routes_version(fixture.routes), version);
    const RouteId route = ask(&fixture, hero_spot(HEROES), vec(0, 0), true);
    ck_assert_int_le(route_fixture_await(&fixture, route), 30);
    ck_assert_int_eq(routes_state(fixture.routes, route), ROUTE_FOUND);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(one_who_is_sealed_in_is_told_at_once)
{
    RouteFixture fixture;
    open_hall(&fixture, 1);
    const RouteId route = ask(&fixture, vec(0, 0), vec(100, 96), true);
    ck_assert_int_le(route_fixture_await(&fixture, route), 5);
    ck_assert_int_eq(routes_state(fixture.routes, route), ROUTE_UNREACHABLE);
    const RouteId inside = route_fixture_route(&fixture, (RouteRequest){.from = {2, 2}, {6, 6}, 0.3F, NULL, true});
    ck_assert_int_eq(routes_state(fixture.routes, inside), ROUTE_FOUND);
    route_fixture_close(&fixture);
}
END_TEST

static int32_t ticks_for_a_hero(int32_t others)
{
    RouteFixture fixture;
    open_hall(&fixture, 1);
    for (int32_t i = 0; i < others; i++) ask(&fixture, hero_spot(i % HEROES), hero_spot((i + 3) % HEROES), false);
    const int32_t ticks = route_fixture_await(&fixture, ask(&fixture, vec(-100, -96), vec(100, 96), true));
    ck_assert_int_ge(routes_pending(fixture.routes), others / 2);
    route_fixture_close(&fixture);
    return ticks;
}

START_TEST(no_crowd_delays_a_hero) { ck_assert_int_eq(ticks_for_a_hero(1000), ticks_for_a_hero(0)); }
END_TEST

static uint64_t hash_of_a_run(int32_t threads, bool with_queries)
{
    RouteFixture fixture;
    const int32_t door = open_hall(&fixture, threads);
    RouteId routes[HEROES];
    for (int32_t i = 0; i < HEROES; i++)
        routes[i] = ask(&fixture, hero_spot(i), i % 3 ? hero_spot(i + 3) : vec(0, 0), i % 2);
    uint64_t hash = 0;
    for (int32_t tick = 0; routes_pending(fixture.routes) > 0; tick++) {
        if (tick % 7 == 0) level_set_solid(fixture.base.level, door, tick % 2);
        if (with_queries && tick < 20)
            route_fixture_path(&fixture, (RouteRequest){.from = hero_spot(tick), {0, 0}, 0.3F, NULL, true});
        route_fixture_tick(&fixture);
        Archive archive = {.hashing = true, .hash = hash};
        routes_archive(&archive, fixture.routes);
        hash = archive.hash;
    }
    for (int32_t i = 0; i < HEROES; i++) {
        if (routes_state(fixture.routes, routes[i]) != ROUTE_FOUND) continue;
        const RouteWalker walker = {hero_spot(i), 0.3F, 1.4F, 0.5F};
        hash = hash_double(hash, routes_follow(fixture.routes, routes[i], &(RouteCursor){0}, &walker).distance_left);
    }
    route_fixture_close(&fixture);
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
    RouteFixture fixture;
    const int32_t door = open_hall(&fixture, 1);
    level_set_solid(fixture.base.level, door, false);
    const RouteId through = route_fixture_route(&fixture, (RouteRequest){.from = {-30, 8}, {0, 0}, 0.3F, NULL, true});
    const RouteId past = route_fixture_route(&fixture, (RouteRequest){.from = {-16, -30}, {-16, 30}, 0.3F, NULL, true});
    ck_assert(routes_is_clear(fixture.routes, through, &(RouteCursor){0}));
    level_set_solid(fixture.base.level, door, true);
    ck_assert(!routes_is_clear(fixture.routes, through, &(RouteCursor){0}));
    ck_assert(routes_is_clear(fixture.routes, past, &(RouteCursor){0}));
    RouteCursor beyond = {0};
    routes_follow(fixture.routes, through, &beyond, &(RouteWalker){{-5, 0}, 0.3F, 1.4F, 0});
    ck_assert(routes_is_clear(fixture.routes, through, &beyond));
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(an_obstacle_that_moves_every_tick_starves_nobody)
{
    RouteFixture fixture;
    open_hall(&fixture, 1);
    const RouteId across = ask(&fixture, vec(-120, -96), vec(120, 96), false);
    const RouteId sealed = ask(&fixture, vec(-120, -96), vec(0, 0), false);
    for (int32_t tick = 0; tick < 150; tick++) {
        const int32_t cart = route_fixture_block(&fixture, -60 + 0.1 * tick, -48, 2, 1);
        route_fixture_tick(&fixture);
        level_remove_obstacle(fixture.base.level, cart);
    }
    ck_assert_int_eq(routes_state(fixture.routes, across), ROUTE_FOUND);
    ck_assert_int_eq(routes_state(fixture.routes, sealed), ROUTE_UNREACHABLE);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_route_released_in_mid_search_leaves_the_next_its_own_answer)
{
    RouteFixture fixture;
    open_hall(&fixture, 1);
    const RouteId dropped = ask(&fixture, vec(-120, -96), vec(120, 96), false);
    route_fixture_tick(&fixture);
    ck_assert_int_eq(routes_state(fixture.routes, dropped), ROUTE_PENDING);
    routes_release(fixture.routes, dropped);
    const RouteId route = ask(&fixture, vec(-120, -96), vec(-96, -88), false);
    route_fixture_await(&fixture, route);
    ck_assert_float_eq(vec_distance(routes_end(fixture.routes, route), vec(-96, -88)), 0);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(an_answer_that_is_not_yet_published_goes_with_its_route)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 20, 20, 1);
    const RouteId dropped = ask(&fixture, vec(0, 0), vec(5, 0), true);
    ck_assert_int_eq(routes_plan(fixture.routes), 1);
    routes_work(fixture.routes, 0);
    routes_release(fixture.routes, dropped);
    const RouteId route = ask(&fixture, vec(0, 0), vec(-5, 0), true);
    routes_publish(fixture.routes);
    ck_assert_int_eq(route_fixture_await(&fixture, route), 1);
    ck_assert_float_eq(routes_end(fixture.routes, route).x, -5);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_job_that_finds_no_memory_waits)
{
    RouteFixture fixture;
    open_hall(&fixture, 1);
    Ledger *ledger = &fixture.base.ledger;
    ledger->fail_from = ledger->fail_to = ledger->requests + 1;
    ck_assert_int_eq(routes_request(fixture.routes, &(RouteRequest){.radius = 0.3F}), -1);
    const RouteId first = ask(&fixture, vec(-30, 0), vec(30, 0), true);
    const RouteId second = ask(&fixture, vec(-30, 0), vec(0, 32), true);
    ledger->fail_to = ledger->requests + 1000;
    for (int32_t tick = 0; tick < 20; tick++) route_fixture_tick(&fixture);
    ck_assert_int_eq(routes_pending(fixture.routes), 2);
    ledger->fail_to = 0;
    route_fixture_await(&fixture, second);
    ck_assert_float_eq(routes_end(fixture.routes, first).x, 30);
    ck_assert_float_eq(routes_end(fixture.routes, second).y, 32);
    route_fixture_close(&fixture);
}
END_TEST

/* Returns whether that request was ever made. */
static bool finds_a_way_despite_failing(long request)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 30, 30, 1);
    route_fixture_block(&fixture, 0, -15, 1, 25);
    Ledger ledger = ledger_open();
    ledger.fail_from = ledger.fail_to = request;
    fixture.routes->queues[QUEUE_HEROES].memory = (Memory){.allocate = ledger_allocate, ledger_release, &ledger};
    const CostDisc disc = {{3, 5}, 1, 10};
    const RouteId route = routes_request(
        fixture.routes, &(RouteRequest){.from = {-5, 0}, {5, 0}, 0.3F, NULL, true, .discs = &disc, .disc_count = 1});
    route_fixture_await(&fixture, route);
    ck_assert_int_eq(routes_state(fixture.routes, route), ROUTE_FOUND);
    ck_assert_int_eq(fixture.base.memory.refused, ledger.requests >= request);
    route_fixture_close(&fixture);
    ledger_assert_empty(&ledger);
    return ledger.requests >= request;
}

START_TEST(a_search_that_runs_out_of_memory_anywhere_never_says_unreachable)
{
    long request = 1;
    while (finds_a_way_despite_failing(request)) request++;
    ck_assert_int_gt(request, 30);
}
END_TEST

START_TEST(a_city_is_baked_only_where_it_is_needed_and_under_a_cap)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 2000, 2000, 1);
    for (int32_t y = -994; y < 1000; y += 50)
        for (int32_t x = -994; x < 1000; x += 50) route_fixture_block(&fixture, x, y, 38, 38);
    route_fixture_route(&fixture, (RouteRequest){.from = {0, 0}, {100, 150}, 0.25F, NULL, true});
    ck_assert_uint_lt(routes_mesh_bytes(fixture.routes), 1U << 20U);

    Random random = {.seed = vary_seed(5)};
    for (int32_t hero = 0; hero < 100; hero++) {
        float corners[4];
        for (int32_t i = 0; i < 4; i++) corners[i] = 50 * floorf(random_between(&random, -19, 20));
        const RouteRequest request = {
            .from = {corners[0], corners[1]}, {corners[2], corners[3]}, 0.2F + 0.05F * (float)(hero % 3), NULL, true};
        ck_assert_int_eq(routes_state(fixture.routes, route_fixture_route(&fixture, request)), ROUTE_FOUND);
    }
    route_fixture_tick(&fixture);
    ck_assert_uint_le(routes_mesh_bytes(fixture.routes), 32U << 20U);
    route_fixture_close(&fixture);
}
END_TEST

SUITE("route schedule", a_sealed_room_is_known_at_once_until_it_opens, one_who_is_sealed_in_is_told_at_once,
      no_crowd_delays_a_hero, neither_threads_nor_queries_change_the_run,
      a_door_that_shuts_spoils_only_the_routes_that_have_yet_to_pass_it,
      an_obstacle_that_moves_every_tick_starves_nobody, a_route_released_in_mid_search_leaves_the_next_its_own_answer,
      an_answer_that_is_not_yet_published_goes_with_its_route, a_job_that_finds_no_memory_waits,
      a_search_that_runs_out_of_memory_anywhere_never_says_unreachable,
      a_city_is_baked_only_where_it_is_needed_and_under_a_cap)
