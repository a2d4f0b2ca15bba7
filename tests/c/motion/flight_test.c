/* Flyers, through throng.h. */
#include "support/ledger.h"
#include "support/town.h"

#include <limits.h>

static ThrongAgentId spawn_flyers(ThrongWorld *world, double low, double high, int32_t count)
{
    DEF(Flight, flight, flight);
    DEF(Traits, traits, traits);
    DEF(Spawn, spawn, spawn);
    flight.low = low;
    flight.high = high;
    traits.flying = &flight;
    spawn.traits = &traits;
    spawn.at = AT_POINT(15, 17);
    spawn.heading = 0;
    ThrongAgentId first;
    OK(throng_agent_spawn(world, &spawn, &first));
    OK(throng_agent_spawn_many(world, &spawn, count - 1, NULL));
    return first;
}

START_TEST(a_wall_stops_only_those_below_its_height)
{
    Town town;
    town_init(&town);
    town.obstacles[TOWN_WALL].height = 6;
    ThrongWorld *world = world_of(&town.scene, NULL);
    const ThrongAgentId below = spawn_flyers(world, 4, 5.5, 1);
    const ThrongAgentId above = spawn_flyers(world, 6.5, 8, 1);
    run_seconds(world, 5);
    ck_assert_double_lt(info_of(world, below).x, 20);
    ck_assert_double_eq_tol(info_of(world, above).x, 22, 0.01);
    ck_assert_double_eq_tol(info_of(world, above).z, 7.25, 0.75);
    throng_world_destroy(world);
}
END_TEST

START_TEST(bad_flight_is_refused)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_flyers(world, 4, 5, 1);
    DEF(Flight, flight, flight);
    DEF(Traits, traits, traits);
    DEF(Change, change, change);
    change.traits = &traits;
    traits.flying = &flight;
    flight.high = NAN;
    REFUSED(INVALID, "flying.high", throng_agent_set(world, id, &change));
    flight.high = 9;
    flight.min_speed = NAN;
    REFUSED(INVALID, "flying.min_speed", throng_agent_set(world, id, &change));
    flight.min_speed = 1;
    flight.turn_rate = 0;
    REFUSED(INVALID, "flying.turn_rate", throng_agent_set(world, id, &change));
    DEF(Obstacle, obstacle, mast);
    mast = (ThrongObstacleDef){mast.size, 1, RECT(1, 1, 1, 1), "mast", .height = NAN};
    REFUSED(INVALID, "height", throng_world_set_obstacle(world, &mast));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_steady_flock_allocates_nothing)
{
    ThrongWorld *world = town_world();
    spawn_flyers(world, 4, 9, 300);
    run_seconds(world, 1);
    const double allocations = stats_of(world).allocations;
    run_seconds(world, 10);
    ck_assert_double_eq(stats_of(world).allocations, allocations);
    ck_assert_int_eq(stats_of(world).flyers, 300);
    throng_world_destroy(world);
}
END_TEST

START_TEST(one_who_finds_no_memory_takes_off_later)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = ledger_world_def(&ledger, 1);
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, &def);
    const ThrongAgentId first = spawn_flyers(world, 4, 5, 64);
    const ThrongAgentId late = spawn_at(world, NULL, 3, 3);
    ThrongTraitsDef flying = {.size = sizeof flying};
    OK(throng_agent_traits(world, first, &flying));
    ledger.fail_from = ledger.requests + 1;
    ledger.fail_to = LONG_MAX;
    set_traits(world, late, &(ThrongTraitsDef){.size = sizeof flying, .flying = flying.flying});
    ck_assert(run_after_shortage(world, 1));
    ck_assert_int_eq(stats_of(world).flyers, 64);
    ledger.fail_to = 0;
    ck_assert(run_after_shortage(world, 1));
    ck_assert_double_gt(info_of(world, late).z, 0.3);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
}
END_TEST

SUITE("flight", one_who_finds_no_memory_takes_off_later, a_wall_stops_only_those_below_its_height,
      bad_flight_is_refused, a_steady_flock_allocates_nothing)
