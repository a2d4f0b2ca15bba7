/* A host's own allocator: who calls it, when, and what happens when it fails. */
#include "ledger.h"
#include "town.h"

#include <limits.h>

static ThrongWorldDef def_on(Ledger *ledger, int32_t threads)
{
    DEF(World, world, def);
    def.threads = threads;
    def.allocate = ledger_allocate;
    def.release = ledger_release;
    def.allocator_context = ledger;
    return def;
}

START_TEST(half_an_allocator_is_refused)
{
    Ledger ledger = ledger_open();
    ThrongWorldDef def = def_on(&ledger, 1);
    def.release = NULL;
    ThrongWorld *world = NULL;
    ck_assert_int_eq(throng_world_create(&def, &world), THRONG_ERROR_INVALID);
    ck_assert_int_eq(ledger.requests, 0);
}
END_TEST

START_TEST(a_steady_tick_allocates_nothing_and_all_is_given_back)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = def_on(&ledger, 2);
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *world = world_of(&town.scene, &def);
    ThrongWorld *plain = world_of(&town.scene, NULL);
    run_seconds(world, 120);
    const long warm = ledger.requests;
    run_seconds(world, 120);
    ck_assert_int_eq(ledger.requests, warm);
    ck_assert_double_eq(stats_of(world).allocations, (double)ledger.requests);
    ck_assert_double_eq(stats_of(world).bytes, (double)ledger.bytes);

    run_seconds(plain, 240);
    ck_assert_uint_eq(throng_world_hash(world), throng_world_hash(plain));
    throng_world_destroy(plain);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
}
END_TEST

START_TEST(orders_and_overrides_do_not_pile_up)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = def_on(&ledger, 1);
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, &def);
    size_t halfway = 0;
    for (int32_t i = 0; i < 4000; i++) {
        const ThrongAgentId id = spawn_at(world, "guard", 3, 3);
        set_trait(world, id, THRONG_TRAIT_SPEED, 1 + i * 1e-4);
        OK(throng_agent_go(world, id, &AT_POINT(8, 3 + i * 1e-3), 0));
        OK(throng_world_step(world, 1));
        OK(throng_agent_remove(world, id));
        if (i == 2000) halfway = ledger.bytes;
    }
    ck_assert_uint_le(ledger.bytes, halfway);
    throng_world_destroy(world);
}
END_TEST

static void expect_starved(ThrongWorld *world, ThrongStatus status, uint64_t hash, int line)
{
    expect_refusal(world, status, &(Refusal){THRONG_ERROR_MEMORY, "memory", hash, __FILE__, line});
}

/* The call succeeds, or else runs out of memory, changes nothing, and succeeds when there is memory again. */
#define STUBBORNLY(call)                                                                                               \
    do {                                                                                                               \
        const uint64_t hash = throng_world_hash(world);                                                                \
        const ThrongStatus status = (call);                                                                            \
        if (status == THRONG_OK) break;                                                                                \
        expect_starved(world, status, hash, __LINE__);                                                                 \
        ledger->fail_to = 0;                                                                                           \
        OK(call);                                                                                                      \
    } while (0)

static void change_the_level(ThrongWorld *world, Ledger *ledger, Town *town)
{
    town->obstacles[TOWN_CRATE].name = "cart";
    town->areas[TOWN_ROAD].cost = 3;
    town->goals[TOWN_WELL].name = "pump";
    town->spawner.name = "ferry";
    STUBBORNLY(throng_world_set_door(world, "gate", false));
    STUBBORNLY(throng_world_set_obstacle(world, &town->obstacles[TOWN_CRATE]));
    STUBBORNLY(throng_world_set_area(world, &town->areas[TOWN_ROAD]));
    STUBBORNLY(throng_world_set_goal(world, &town->goals[TOWN_WELL]));
    STUBBORNLY(throng_world_set_spawner(world, &town->spawner));
    STUBBORNLY(throng_world_remove_thing(world, THRONG_THING_OBSTACLE, "cart"));
    town_init(town);
    town->scene.obstacle_count--;
    STUBBORNLY(throng_world_apply(world, &town->scene));
}

static void direct_the_crowd(ThrongWorld *world, Ledger *ledger, const Town *town)
{
    ThrongAgentId id = 0, body = 0;
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_NAME("lawn");
    spawn.goal = AT_POINT(35, 5);
    STUBBORNLY(throng_agent_spawn_many(world, &spawn, 20, NULL));
    spawn.traits = &town->traits[TOWN_GUARD];
    STUBBORNLY(throng_agent_spawn(world, &spawn, &id));
    STUBBORNLY(throng_body_create(world, 3, 3, 0, &body));
    STUBBORNLY(throng_agent_go(world, id, &AT_SHAPE(RECT(2, 17, 2, 2)), 0));
    STUBBORNLY(throng_agent_face(world, id, &AT_AGENT(body)));
    STUBBORNLY(throng_agent_leave(world, id, NAMES("east", "road")));
    DEF(Change, change, change);
    change.traits = &town->traits[TOWN_SHOPPER];
    DEF(Filter, filter, filter);
    filter.within = AT_SHAPE(RECT(10, 0, 3, 6));
    STUBBORNLY(throng_world_set(world, &filter, &change, NULL));
    STUBBORNLY(throng_agent_remove(world, body));

    const ThrongAgentId *ids = NULL;
    const ThrongInstance *instances = NULL;
    int32_t count = 0;
    DEF(View, view, view);
    view.sort_y = true;
    STUBBORNLY(throng_world_find(world, &filter, &ids, &count));
    STUBBORNLY(throng_world_instances(world, &view, &instances, &count));
}

/* Makes every call that allocates. Returns the hash at the end. */
static uint64_t play_on(Ledger *ledger)
{
    const ThrongWorldDef def = def_on(ledger, 1);
    ThrongWorld *world = NULL;
    const ThrongStatus created = throng_world_create(&def, &world);
    if (created != THRONG_OK) {
        ck_assert_int_eq(created, THRONG_ERROR_MEMORY);
        ledger->fail_to = 0;
        ck_assert_int_eq(throng_world_create(&def, &world), THRONG_OK);
    }
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    STUBBORNLY(throng_world_apply(world, &town.scene));
    for (ThrongEventType type = 0; type < THRONG_EVENT_TYPE_COUNT; type++)
        STUBBORNLY(throng_world_listen(world, type, true));
    direct_the_crowd(world, ledger, &town);
    for (int32_t tick = 0; tick < 12; tick++) {
        if (tick == 6) change_the_level(world, ledger, &town);
        STUBBORNLY(throng_world_step(world, 1));
    }
    const uint64_t hash = throng_world_hash(world);
    throng_world_destroy(world);
    ledger_assert_empty(ledger);
    return hash;
}

START_TEST(memory_may_run_out_at_any_allocation)
{
    Ledger ample = ledger_open();
    play_on(&ample);
    ck_assert_int_gt(ample.requests, 20);
    for (long request = 1; request <= ample.requests; request++) {
        Ledger ledger = ledger_open();
        ledger.fail_from = request;
        ledger.fail_to = LONG_MAX;
        play_on(&ledger);
    }
}
END_TEST

SUITE("allocator", half_an_allocator_is_refused, a_steady_tick_allocates_nothing_and_all_is_given_back,
      orders_and_overrides_do_not_pile_up, memory_may_run_out_at_any_allocation)
