/* Notices about watched agents, and the events for areas. */
#include "support/town.h"

static void expect_notice(ThrongWorld *world, ThrongAgentId id, ThrongNoticeType type)
{
    ThrongNotice notice;
    ck_assert(throng_world_take_notice(world, &notice));
    ck_assert_uint_eq(notice.agent, id);
    ck_assert_int_eq(notice.type, type);
}

static void expect_no_notice(ThrongWorld *world) { ck_assert(!throng_world_take_notice(world, &(ThrongNotice){0})); }

START_TEST(only_a_watched_agent_gives_notices)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId watched = spawn_at(world, "guard", 8, 10);
    const ThrongAgentId other = spawn_at(world, "guard", 14, 10);
    OK(throng_agent_watch(world, watched, true));
    OK(throng_agent_go(world, watched, &AT_NAME("well"), 0));
    OK(throng_agent_go(world, other, &AT_NAME("well"), 0));
    run_seconds(world, 6);
    OK(throng_agent_resume(world, watched));
    OK(throng_agent_go(world, watched, &AT_AGENT(other), 0));
    OK(throng_agent_remove(world, other));
    run_seconds(world, 1);
    OK(throng_agent_remove(world, watched));

    const ThrongNoticeType story[] = {THRONG_NOTICE_ORDERED, THRONG_NOTICE_ARRIVED,     THRONG_NOTICE_RESUMED,
                                      THRONG_NOTICE_ORDERED, THRONG_NOTICE_TARGET_GONE, THRONG_NOTICE_REMOVED};
    for (int32_t i = 0; i < LENGTH(story); i++) expect_notice(world, watched, story[i]);
    expect_no_notice(world);
    REFUSED(GONE, "is gone", throng_agent_watch(world, watched, true));
    throng_world_destroy(world);
}
END_TEST

START_TEST(behaviours_are_watched_once_the_host_asks)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, "guard", 8, 10);
    DEF(Traits, traits, traits);
    traits.behavior = "patrol";
    set_traits(world, id, &traits);
    expect_no_notice(world);

    ThrongNotice notice;
    OK(throng_world_watch_behaviors(world));
    ck_assert(throng_world_take_notice(world, &notice));
    ck_assert_str_eq(notice.behavior, "patrol");
    spawn_at(world, "shopper", 8, 12);
    expect_no_notice(world);

    traits.behavior = "";
    set_traits(world, id, &traits);
    expect_notice(world, id, THRONG_NOTICE_TRAITS);
    ck_assert(throng_world_take_notice(world, &notice));
    ck_assert_int_eq(notice.type, THRONG_NOTICE_BEHAVIOR_SET);
    ck_assert_ptr_null(notice.behavior);
    throng_world_destroy(world);
}
END_TEST

START_TEST(crossings_come_by_agent_with_left_before_entered)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId first = spawn_at(world, "guard", 12, 3);
    const ThrongAgentId second = spawn_at(world, "guard", 8, 10);
    const ThrongAgentId doomed = spawn_at(world, "guard", 14, 3);
    OK(throng_world_listen(world, THRONG_EVENT_ENTERED, true));
    OK(throng_world_listen(world, THRONG_EVENT_LEFT, true));
    OK(throng_agent_teleport(world, second, 12, 5));
    OK(throng_agent_teleport(world, first, 25, 1));
    OK(throng_agent_remove(world, doomed));
    run_seconds(world, 1);

    const ThrongEvent wanted[] = {{.agent = doomed, .type = THRONG_EVENT_LEFT, .name = "lawn"},
                                  {.agent = first, .type = THRONG_EVENT_LEFT, .name = "lawn"},
                                  {.agent = first, .type = THRONG_EVENT_ENTERED, .name = "road"},
                                  {.agent = second, .type = THRONG_EVENT_ENTERED, .name = "lawn"}};
    int32_t count = 0;
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert_int_eq(count, LENGTH(wanted));
    for (int32_t i = 0; i < LENGTH(wanted); i++) {
        ck_assert_uint_eq(events[i].agent, wanted[i].agent);
        ck_assert_int_eq(events[i].type, wanted[i].type);
        ck_assert_str_eq(events[i].name, wanted[i].name);
    }
    OK(throng_world_remove_thing(world, THRONG_THING_AREA, "lawn"));
    run_seconds(world, 1);
    events = throng_world_events(world, &count);
    ck_assert(count == 1 && events->agent == second && events->type == THRONG_EVENT_LEFT);
    throng_world_destroy(world);
}
END_TEST

SUITE("scripting", only_a_watched_agent_gives_notices, behaviours_are_watched_once_the_host_asks,
      crossings_come_by_agent_with_left_before_entered)
