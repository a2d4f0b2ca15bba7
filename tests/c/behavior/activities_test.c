#include "support/ledger.h"
#include "support/town.h"

static const double QUEUE[] = {11, 12.5, 11, 18};

/* The town, where the well serves one at a time, and the shoppers are strangers who come in groups. */
static void lively_town_init(Town *town)
{
    static const ThrongShape LINE = {.type = THRONG_SHAPE_LINE, .points = QUEUE, .point_count = 2};
    static const ThrongTrait TRAITS[] = {{THRONG_TRAIT_FAMILIARITY, {0, 1}}, {THRONG_TRAIT_PATIENCE, {5, 20}}};
    static const double GROUPS[] = {2, 1, 1};
    town_init(town);
    town->goals[TOWN_WELL].queue = &LINE;
    town->goals[TOWN_WELL].duration = (ThrongRange){2, 2};
    town->traits[TOWN_SHOPPER].numbers = TRAITS;
    town->traits[TOWN_SHOPPER].number_count = LENGTH(TRAITS);
    town->spawner.groups = GROUPS;
    town->spawner.group_count = LENGTH(GROUPS);
}

static ThrongUseInfo use_of(ThrongWorld *world, ThrongAgentId id)
{
    ThrongUseInfo info = {.size = sizeof info};
    OK(throng_agent_use_info(world, id, &info));
    return info;
}

static ThrongStatus add_incident(ThrongWorld *world, ThrongIncidentType type, double x, double y)
{
    DEF(Incident, incident, incident);
    incident.type = type;
    incident.x = x;
    incident.y = y;
    return throng_world_add_incident(world, &incident);
}

START_TEST(a_scripted_goal_serves_one_until_the_host_finishes)
{
    Town town;
    lively_town_init(&town);
    town.goals[TOWN_WELL].scripted = true;
    ThrongWorld *world = world_of(&town.scene, NULL);
    const ThrongAgentId users[] = {spawn_at(world, NULL, 11, 12), spawn_at(world, NULL, 11, 16),
                                   spawn_at(world, NULL, 11, 19)};
    for (int32_t i = 0; i < LENGTH(users); i++) OK(throng_agent_use(world, users[i], "well"));
    run_seconds(world, 20);

    const ThrongAgentId *ids;
    int32_t served;
    int32_t waiting;
    OK(throng_world_queue(world, "well", &ids, &served, &waiting));
    ck_assert(served == 1 && waiting == 2);
    for (int32_t i = 0; i < LENGTH(users); i++) ck_assert_uint_eq(ids[i], users[i]);
    ck_assert_int_eq(use_of(world, users[2]).ahead, 1);
    REFUSED(STATE, "not using", throng_agent_finish_use(world, users[1]));
    REFUSED(UNKNOWN_NAME, "wel", throng_agent_use(world, users[1], "wel"));

    OK(throng_agent_quit_use(world, users[1]));
    OK(throng_agent_finish_use(world, users[0]));
    run_seconds(world, 12);
    ck_assert_int_eq(use_of(world, users[0]).stage, THRONG_USE_NONE);
    ck_assert_int_eq(use_of(world, users[2]).stage, THRONG_USE_USING);
    ck_assert_int_eq(count_within(world, AT_NAME("well")), 1);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_group_follows_its_leader_blends_and_outlasts_a_scare)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId members[] = {spawn_at(world, NULL, 4, 10), spawn_at(world, NULL, 3, 10),
                                     spawn_at(world, NULL, 2, 10)};
    OK(throng_group_create(world, members, LENGTH(members)));
    OK(throng_agent_go(world, members[0], &AT_NAME("stall"), 0));
    run_seconds(world, 5);
    bool blending;
    OK(throng_agent_blending(world, members[0], &blending, NULL));
    ck_assert(blending);

    ThrongMood mood;
    OK(add_incident(world, THRONG_INCIDENT_SCARE, 13, 10));
    run_seconds(world, 2);
    OK(throng_agent_mood(world, members[1], &mood));
    ck_assert_int_eq(mood, THRONG_MOOD_SCARED);
    OK(throng_agent_remove(world, members[0]));
    ck_assert(run_until(world, members[2], THRONG_AGENT_ARRIVED, 90));
    ck_assert(distance_from(world, members[2], 31, 4) < 3);

    ThrongAgentId group[THRONG_MAX_GROUP];
    int32_t count;
    OK(throng_agent_group(world, members[2], group, &count));
    ck_assert(count == 2 && group[0] == members[1]);
    REFUSED(GONE, "agent", throng_group_create(world, members, 2));
    REFUSED(INVALID, "type", add_incident(world, (ThrongIncidentType)7, 5, 5));
    throng_world_destroy(world);
}
END_TEST

/* Incidents that find no memory are simply missed. Returns how many shortages the world owned up to. */
static int32_t play_a_day(ThrongWorld *world, double seconds)
{
    int32_t shortages = run_after_shortage(world, seconds);
    add_incident(world, THRONG_INCIDENT_SPECTACLE, 14, 12);
    shortages += run_after_shortage(world, seconds);
    add_incident(world, THRONG_INCIDENT_SCARE, 12, 14);
    return shortages + run_after_shortage(world, 2 * seconds);
}

START_TEST(a_lively_town_is_the_same_on_any_number_of_threads)
{
    Town town;
    lively_town_init(&town);
    town.scene.spawner_count = 1;
    uint64_t hashes[2];
    for (int32_t i = 0; i < LENGTH(hashes); i++) {
        DEF(World, world, def);
        def.threads = 1 + 2 * i;
        ThrongWorld *world = world_of(&town.scene, &def);
        ck_assert_int_eq(play_a_day(world, 10), 0);
        hashes[i] = throng_world_hash(world);
        throng_world_destroy(world);
    }
    ck_assert(hashes[0] == hashes[1]);
}
END_TEST

START_TEST(it_outlives_any_shortage_of_memory)
{
    Town town;
    lively_town_init(&town);
    town.scene.spawner_count = 1;
    for (long skipped = 0, requests = 1; skipped < requests; skipped += 1 + skipped / 16) {
        Ledger ledger = ledger_open();
        const ThrongWorldDef def = ledger_world_def(&ledger, 1);
        ThrongWorld *world = world_of(&town.scene, &def);
        const long before = ledger.requests;
        ledger.fail_from = before + 1 + skipped;
        ledger.fail_to = ledger.fail_from + 40;
        play_a_day(world, 1);
        requests = ledger.requests - before;
        ledger.fail_to = 0;
        run_after_shortage(world, 3);
        run_seconds(world, 0.1);
        ck_assert_int_ge(count_of(world, NULL), 35);
        throng_world_destroy(world);
        ledger_assert_empty(&ledger);
    }
}
END_TEST

SUITE("activities", a_scripted_goal_serves_one_until_the_host_finishes,
      a_group_follows_its_leader_blends_and_outlasts_a_scare, a_lively_town_is_the_same_on_any_number_of_threads,
      it_outlives_any_shortage_of_memory)
