/* Tiers, foci, pins, cutscenes and the budget. */
#include "support/town.h"
#include "world/step/world.h"

static ThrongTiersDef default_tiers(void)
{
    DEF(Tiers, tiers, tiers);
    return tiers;
}

/* The town, stretched to 200 m. */
static ThrongWorld *long_town(const ThrongTiersDef *tiers)
{
    Town town;
    town_init(&town);
    town.scene.w = 200;
    town.scene.tiers = tiers;
    return world_of(&town.scene, NULL);
}

static ThrongAgentId spawn_in(ThrongWorld *world, ThrongTier tier, double x, double y)
{
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_POINT(x, y);
    spawn.tier = tier;
    ThrongAgentId id = 0;
    OK(throng_agent_spawn(world, &spawn, &id));
    return id;
}

static ThrongTier tier_with_focus_at(ThrongWorld *world, ThrongAgentId id, double x)
{
    OK(throng_world_set_focus(world, 0, x, 10));
    run_seconds(world, 0.3);
    return info_of(world, id).tier;
}

static ThrongWorld *town_that_promotes_at_12_m(void)
{
    ThrongTiersDef tiers = default_tiers();
    tiers.promote = 12;
    return long_town(&tiers);
}

START_TEST(promotion_is_at_12_m_and_demotion_at_18)
{
    ThrongWorld *world = town_that_promotes_at_12_m();
    const ThrongAgentId id = spawn_at(world, NULL, 100, 10);
    ck_assert_int_eq(info_of(world, id).tier, THRONG_TIER_MID);
    OK(throng_world_listen(world, THRONG_EVENT_PROMOTED, true));
    OK(throng_world_listen(world, THRONG_EVENT_DEMOTED, true));
    ck_assert_int_eq(tier_with_focus_at(world, id, 117.5), THRONG_TIER_MID);
    ck_assert_int_eq(tier_with_focus_at(world, id, 118.5), THRONG_TIER_BACKGROUND);
    ck_assert_int_eq(tier_with_focus_at(world, id, 112.5), THRONG_TIER_BACKGROUND);
    ck_assert_int_eq(tier_with_focus_at(world, id, 111.5), THRONG_TIER_MID);
    ck_assert_double_lt(distance_from(world, id, 100, 10), 1e-4);

    int32_t count = 0;
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert_int_eq(count, 2);
    ck_assert(events[0].type == THRONG_EVENT_DEMOTED && strcmp(events[0].name, "background") == 0);
    ck_assert(events[1].type == THRONG_EVENT_PROMOTED && strcmp(events[1].name, "mid") == 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(each_focus_has_its_own_mid_tier_and_fixed_tiers_stay)
{
    ThrongWorld *world = town_that_promotes_at_12_m();
    const ThrongAgentId between = spawn_at(world, NULL, 100, 10);
    const ThrongAgentId east = spawn_at(world, NULL, 150, 10);
    const ThrongAgentId far_mid = spawn_in(world, THRONG_TIER_MID, 190, 10);
    const ThrongAgentId near_background = spawn_in(world, THRONG_TIER_BACKGROUND, 51, 10);
    OK(throng_world_set_focus(world, 63, 155, 10));
    ck_assert_int_eq(tier_with_focus_at(world, east, 50), THRONG_TIER_MID);
    ck_assert_int_eq(info_of(world, between).tier, THRONG_TIER_BACKGROUND);
    OK(throng_world_clear_focus(world, 63));
    ck_assert_int_eq(tier_with_focus_at(world, east, 50), THRONG_TIER_BACKGROUND);
    OK(throng_world_clear_focus(world, 0));
    run_seconds(world, 0.3);
    ck_assert_int_eq(info_of(world, between).tier, THRONG_TIER_MID);
    ck_assert_int_eq(info_of(world, far_mid).tier, THRONG_TIER_MID);
    ck_assert_int_eq(info_of(world, near_background).tier, THRONG_TIER_BACKGROUND);
    REFUSED(INVALID, "index", throng_world_set_focus(world, 64, 1, 1));
    REFUSED(INVALID, "focus", throng_world_set_focus(world, 0, NAN, 1));
    throng_world_destroy(world);
}
END_TEST

START_TEST(the_nearest_get_the_places_under_max_mid)
{
    ThrongTiersDef tiers = default_tiers();
    tiers.max_mid = 3;
    ThrongWorld *world = long_town(&tiers);
    ThrongAgentId row[10];
    for (int32_t i = 0; i < LENGTH(row); i++) row[i] = spawn_at(world, NULL, 100 + i, 10);
    ck_assert_int_eq(stats_of(world).mid, 3);
    tier_with_focus_at(world, row[0], 110);
    for (int32_t i = 0; i < LENGTH(row); i++) ck_assert_int_eq(info_of(world, row[i]).tier == THRONG_TIER_MID, i >= 7);
    tier_with_focus_at(world, row[0], 99);
    for (int32_t i = 0; i < LENGTH(row); i++) ck_assert_int_eq(info_of(world, row[i]).tier == THRONG_TIER_MID, i < 3);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_pin_makes_a_hero_who_stays_until_released)
{
    ThrongWorld *world = town_that_promotes_at_12_m();
    OK(throng_world_set_focus(world, 0, 190, 10));
    const ThrongAgentId id = spawn_at(world, "shopper", 3, 3);
    OK(throng_agent_pin(world, id, "witness"));
    run_seconds(world, 150);
    ck_assert_uint_eq(throng_world_pinned(world, "witness"), id);
    ck_assert_int_eq(info_of(world, id).tier, THRONG_TIER_HERO);
    ck_assert_str_eq(info_of(world, id).pin, "witness");

    OK(throng_agent_stop(world, id));
    OK(throng_agent_release(world, id));
    ck_assert_uint_eq(throng_world_pinned(world, "witness"), 0);
    run_seconds(world, 0.3);
    ck_assert_int_eq(info_of(world, id).tier, THRONG_TIER_BACKGROUND);
    run_seconds(world, 90);
    ck_assert(!throng_agent_alive(world, id));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_hero_past_max_hero_is_refused)
{
    ThrongTiersDef tiers = default_tiers();
    tiers.max_hero = 2;
    ThrongWorld *world = long_town(&tiers);
    const ThrongAgentId hero = spawn_in(world, THRONG_TIER_HERO, 50, 10);
    const ThrongAgentId first = spawn_at(world, NULL, 52, 10);
    const ThrongAgentId second = spawn_at(world, NULL, 54, 10);
    OK(throng_agent_pin(world, first, "thief"));
    OK(throng_agent_pin(world, hero, NULL));
    REFUSED(STATE, "thief", throng_agent_pin(world, hero, "thief"));
    REFUSED(LIMIT, "max_hero", throng_agent_pin(world, second, NULL));
    DEF(Change, change, change);
    change.set_tier = true;
    change.tier = THRONG_TIER_HERO;
    REFUSED(LIMIT, "max_hero", throng_agent_set(world, second, &change));
    REFUSED(LIMIT, "max_hero", throng_world_set(world, NULL, &change, NULL));
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_POINT(60, 10);
    spawn.tier = THRONG_TIER_HERO;
    REFUSED(LIMIT, "max_hero", throng_agent_spawn_many(world, &spawn, 1, NULL));
    OK(throng_agent_remove(world, first));
    OK(throng_agent_pin(world, second, "thief"));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_frozen_tier_stands_while_the_others_walk_on)
{
    for (ThrongTier frozen = THRONG_TIER_HERO; frozen <= THRONG_TIER_BACKGROUND; frozen++) {
        ThrongWorld *world = long_town(NULL);
        ThrongAgentId ids[THRONG_TIER_BACKGROUND + 1];
        for (ThrongTier tier = THRONG_TIER_HERO; tier <= THRONG_TIER_BACKGROUND; tier++) {
            ids[tier] = spawn_in(world, tier, 50 + 2.0 * tier, 10);
            OK(throng_agent_go(world, ids[tier], &AT_POINT(80 + 2.0 * tier, 10), 0));
        }
        run_seconds(world, 2);
        const ThrongAgentInfo before = info_of(world, ids[frozen]);
        OK(throng_world_freeze(world, frozen, true));
        run_seconds(world, 35);
        ck_assert_double_lt(distance_from(world, ids[frozen], before.x, before.y), 1e-4);
        for (ThrongTier tier = THRONG_TIER_HERO; tier <= THRONG_TIER_BACKGROUND; tier++)
            ck_assert_int_eq(info_of(world, ids[tier]).status == THRONG_AGENT_ARRIVED, tier != frozen);
        OK(throng_world_freeze(world, frozen, false));
        ck_assert(run_until(world, ids[frozen], THRONG_AGENT_ARRIVED, 35));
        REFUSED(INVALID, "tier", throng_world_freeze(world, THRONG_TIER_AUTO, true));
        throng_world_destroy(world);
    }
}
END_TEST

/* No machine meets the first budget, and every machine the second. */
START_TEST(the_budget_sheds_the_mid_tier_then_renewals_and_never_heroes)
{
    Town town;
    town_init(&town);
    ThrongTiersDef tiers = default_tiers();
    tiers.budget_ms = 1e-9;
    town.scene.tiers = &tiers;
    town.scene.w = town.scene.h = 120;
    ThrongWorld *world = world_of(&town.scene, NULL);
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(1, 25, 118, 94));
    OK(throng_agent_spawn_many(world, &spawn, 6000, NULL));
    const ThrongAgentId hero = spawn_in(world, THRONG_TIER_HERO, 50, 5);
    OK(throng_agent_go(world, hero, &AT_POINT(55, 5), 0));
    ck_assert(run_until(world, hero, THRONG_AGENT_ARRIVED, 6));
    const ThrongStats shed = stats_of(world);
    ck_assert(shed.shedding && shed.hero == 1 && shed.mid == 0 && shed.shed_demoted == 6000 && shed.shed_skipped > 0);

    tiers.budget_ms = 1e6;
    OK(throng_world_apply(world, &town.scene));
    run_seconds(world, 0.5);
    ck_assert(!stats_of(world).shedding && stats_of(world).mid == 6000);
    throng_world_destroy(world);
}
END_TEST

/* Every machine meets this budget, so the slow spell is made up. */
START_TEST(the_budget_gives_back_by_degrees_after_a_slow_spell)
{
    ThrongTiersDef tiers = default_tiers();
    tiers.budget_ms = 1e6;
    ThrongWorld *world = long_town(&tiers);
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(45, 1, 150, 18));
    OK(throng_agent_spawn_many(world, &spawn, 3000, NULL));
    for (int32_t tick = 0; tick < 10; tick++) {
        world->budget.recorded = 0;
        for (int32_t i = 0; i < BUDGET_HISTORY; i++) budget_record(&world->budget, 1e12);
        OK(throng_world_step(world, 1));
    }
    ck_assert(stats_of(world).shedding && stats_of(world).mid == 0);
    ck_assert_int_lt(world->budget.quota, INT32_MAX);

    int32_t rises = 0;
    for (int32_t second = 0, mid = 0; second < 60 && stats_of(world).shedding; second++) {
        run_seconds(world, 1);
        ck_assert_int_ge(stats_of(world).mid, mid);
        rises += stats_of(world).mid > mid;
        mid = stats_of(world).mid;
    }
    run_seconds(world, 0.5);
    ck_assert(!stats_of(world).shedding && stats_of(world).mid == 3000);
    ck_assert_int_ge(rises, 3);
    throng_world_destroy(world);
}
END_TEST

/* How often in 6 s a background agent turns, when sent somewhere else on every tick. */
static int32_t background_decisions(double rate)
{
    ThrongTiersDef tiers = default_tiers();
    tiers.background_rate = rate;
    ThrongWorld *world = long_town(&tiers);
    const ThrongAgentId id = spawn_in(world, THRONG_TIER_BACKGROUND, 104, 8);
    int32_t decisions = 0;
    for (int32_t tick = 0; tick < 6 * THRONG_TICKS_PER_SECOND; tick++) {
        const double before = info_of(world, id).vx;
        OK(throng_agent_go(world, id, &AT_POINT(104 + 7 * cos(tick * 1.3), 8 + 7 * sin(tick * 1.3)), 0));
        OK(throng_world_step(world, 1));
        decisions += info_of(world, id).vx != before;
    }
    throng_world_destroy(world);
    return decisions;
}

START_TEST(rates_set_how_often_a_tier_decides)
{
    ck_assert_int_eq(background_decisions(2), 12);
    ck_assert_int_eq(background_decisions(5), 30);
    ThrongWorld *world = long_town(NULL);
    Town town;
    town_init(&town);
    ThrongTiersDef tiers = default_tiers();
    town.scene.tiers = &tiers;
    tiers.mid_rate = 0;
    REFUSED(INVALID, "rates.mid", throng_world_apply(world, &town.scene));
    tiers = default_tiers();
    tiers.promote = 20;
    tiers.demote = 10;
    REFUSED(INVALID, "demote", throng_world_apply(world, &town.scene));
    throng_world_destroy(world);
}
END_TEST

START_TEST(every_tier_walks_paths_and_routes)
{
    static const double BEND[] = {50, 5, 70, 5, 70, 15};
    const ThrongShape line = {THRONG_SHAPE_LINE, 3, BEND, .width = 0.2};
    for (ThrongTier tier = THRONG_TIER_HERO; tier <= THRONG_TIER_BACKGROUND; tier++) {
        ThrongWorld *world = long_town(NULL);
        const ThrongAgentId id = spawn_in(world, tier, 50, 5);
        OK(throng_agent_go(world, id, &(ThrongPlace){THRONG_PLACE_PATH, 1, .shapes = &line}, 0));
        run_seconds(world, 10);
        ck_assert_double_eq_tol(info_of(world, id).y, 5, 0.2);
        ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 16));
        ck_assert_double_lt(distance_from(world, id, 70, 15), 0.6);

        OK(throng_agent_teleport(world, id, 25, 2));
        OK(throng_agent_go(world, id, &AT_POINT(15, 2), 0));
        ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 20));
        OK(throng_world_set_door(world, "gate", false));
        OK(throng_agent_go(world, id, &AT_POINT(25, 2), 0));
        ck_assert(run_until(world, id, THRONG_AGENT_UNREACHABLE, 2));
        OK(throng_world_set_door(world, "gate", true));
        ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 25));
        throng_world_destroy(world);
    }
}
END_TEST

SUITE("tiers", promotion_is_at_12_m_and_demotion_at_18, each_focus_has_its_own_mid_tier_and_fixed_tiers_stay,
      the_nearest_get_the_places_under_max_mid, a_pin_makes_a_hero_who_stays_until_released,
      a_hero_past_max_hero_is_refused, a_frozen_tier_stands_while_the_others_walk_on,
      the_budget_sheds_the_mid_tier_then_renewals_and_never_heroes, the_budget_gives_back_by_degrees_after_a_slow_spell,
      rates_set_how_often_a_tier_decides, every_tier_walks_paths_and_routes)
