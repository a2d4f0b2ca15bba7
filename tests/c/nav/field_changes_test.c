/* Which changes to the level rebuild a field whose users are watched. */
#include "support/level_fixture.h"

#define RADIUS 0.3F
#define GOAL ((Vec2){15, -8})
#define BY_NEAR_DOOR ((Vec2){-6, -8})
#define BY_FAR_DOOR ((Vec2){-2, 12})
#define IN_HUT ((Vec2){-14, 2})
enum { LAWN_KEY = 1 };

/* A wall at x = 0 with two doors, and a hut to the west of it with one. */
typedef struct Farm {
    LevelFixture fixture;
    int32_t near_door, far_door, hut_door;
    FieldId field;
} Farm;

static int32_t add_door(LevelFixture *fixture, double x, double y, bool shut)
{
    return level_add_obstacle(fixture->level, fixture_rect(fixture, x, y, 0.2, 2), shut, 0);
}

static void open_farm(Farm *farm, bool near_shut, bool far_shut, bool hut_shut)
{
    LevelFixture *fixture = &farm->fixture;
    fixture_open(fixture, 40, 30);
    fixture_wall(fixture, fixture_rect(fixture, 0, -15, 0.2, 6));
    fixture_wall(fixture, fixture_rect(fixture, 0, -7, 0.2, 18));
    fixture_wall(fixture, fixture_rect(fixture, 0, 13, 0.2, 2));
    const double hut[] = {-9.9, 1, -9.9, -2, -18, -2, -18, 6, -9.9, 6, -9.9, 3};
    fixture_wall(fixture, fixture_shapes(fixture, &(ThrongShape){THRONG_SHAPE_LINE, 6, hut, .width = 0.2}, 1));
    farm->near_door = add_door(fixture, 0, -9, near_shut);
    farm->far_door = add_door(fixture, 0, 11, far_shut);
    farm->hut_door = add_door(fixture, -10, 1, hut_shut);
    farm->field = fixture_field(fixture, fixture_point(fixture, GOAL), RADIUS, &ANYWHERE);
    fields_watch(fixture->fields, farm->field, true);
}

/* Runs until the field has followed the level as far as a user at that point needs it to. */
static bool is_rebuilt_for(LevelFixture *fixture, FieldId field, Vec2 point)
{
    const uint8_t *codes = fields_maps(fixture->fields)[field].codes;
    int32_t ticks = 0;
    do {
        fixture_tick(fixture);
        if (fields_want_reports(fixture->fields)) fields_report_position(fixture->fields, field, point, RADIUS);
    } while (fields_pending(fixture->fields) > 0 && ++ticks < 1000);
    ck_assert_int_eq(fields_pending(fixture->fields), 0);
    return fields_maps(fixture->fields)[field].codes != codes;
}

static bool rebuilds(Farm *farm, Vec2 point) { return is_rebuilt_for(&farm->fixture, farm->field, point); }

START_TEST(changes_in_a_sealed_room_rebuild_nothing)
{
    Farm farm;
    open_farm(&farm, false, false, true);
    for (int32_t move = 0; move < 100; move++) {
        const int32_t cart =
            level_add_obstacle(farm.fixture.level, fixture_rect(&farm.fixture, -15, 0.03 * move, 1, 1), true, 0);
        ck_assert(!rebuilds(&farm, BY_NEAR_DOOR));
        level_remove_obstacle(farm.fixture.level, cart);
    }
    ck_assert(!rebuilds(&farm, IN_HUT));
    ck_assert(!fields_want_reports(farm.fixture.fields));
    fixture_close(&farm.fixture);
}
END_TEST

START_TEST(a_dead_end_matters_only_to_those_in_it)
{
    for (int32_t shut = 0; shut < 2; shut++) {
        Farm farm;
        open_farm(&farm, false, false, shut);
        level_set_solid(farm.fixture.level, farm.hut_door, !shut);
        ck_assert(!rebuilds(&farm, vec(-19, 10)));
        ck_assert(!rebuilds(&farm, vec(-9, 2)));
        ck_assert(rebuilds(&farm, IN_HUT));
        ck_assert_int_eq(fixture_walk(&farm.fixture, farm.field, IN_HUT, RADIUS).flow,
                         shut ? FLOW_AT_GOAL : FLOW_UNREACHABLE);
        fixture_close(&farm.fixture);
    }
}
END_TEST

START_TEST(a_door_off_the_best_way_waits_for_someone_who_would_use_it)
{
    for (int32_t shut = 0; shut < 2; shut++) {
        Farm farm;
        open_farm(&farm, false, shut, true);
        const Vec2 users[] = {BY_NEAR_DOOR, BY_FAR_DOOR, BY_FAR_DOOR}; /* the second toggle undoes the first */
        for (int32_t toggle = 0; toggle < 3; toggle++) {
            level_set_solid(farm.fixture.level, farm.far_door, shut == toggle % 2);
            ck_assert(rebuilds(&farm, users[toggle]) == (toggle == 2));
        }
        ck_assert((fixture_walk(&farm.fixture, farm.field, BY_FAR_DOOR, RADIUS).length < 30) == shut);
        fixture_close(&farm.fixture);
    }
}
END_TEST

START_TEST(a_door_on_the_best_way_rebuilds_whether_it_opens_or_shuts)
{
    Farm farm;
    open_farm(&farm, true, false, true);
    for (int32_t shut = 0; shut < 2; shut++) {
        level_set_solid(farm.fixture.level, farm.near_door, shut);
        ck_assert(rebuilds(&farm, BY_NEAR_DOOR));
        ck_assert((fixture_walk(&farm.fixture, farm.field, BY_NEAR_DOOR, RADIUS).length > 30) == shut);
    }
    fixture_close(&farm.fixture);
}
END_TEST

START_TEST(barred_ground_and_plain_areas_rebuild_nothing)
{
    Farm farm;
    open_farm(&farm, false, true, true);
    LevelFixture *fixture = &farm.fixture;
    fields_release(fixture->fields, farm.field);
    level_add_area(fixture->level, LAWN_KEY, fixture_rect(fixture, -5, 8, 10, 7), 1, vec(0, 0));
    const AreaMask mask = {.avoid = (uint64_t[]){LAWN_KEY}, .avoid_count = 1};
    farm.field = fixture_field(fixture, fixture_point(fixture, GOAL), RADIUS, &mask);
    fields_watch(fixture->fields, farm.field, true);
    const Vec2 outside = {-7, 12};
    level_set_solid(fixture->level, farm.far_door, false);
    level_add_area(fixture->level, LAWN_KEY + 1, fixture_rect(fixture, -4, -12, 3, 9), 1, vec(0, 0));
    ck_assert(!rebuilds(&farm, outside));
    level_add_area(fixture->level, LAWN_KEY + 2, fixture_rect(fixture, -4, -12, 3, 9), 9, vec(0, 0));
    ck_assert(rebuilds(&farm, outside));
    fixture_close(fixture);
}
END_TEST

static void change_at_random(LevelFixture *fixture, Random *random, int32_t obstacles)
{
    const float x = random_between(random, -15, 12);
    const float y = random_between(random, -15, 12);
    const float choice = random_between(random, 0, 1);
    if (choice < 0.4F) level_set_solid(fixture->level, (int32_t)random_between(random, 1, (float)obstacles), false);
    else if (choice < 0.8F) fixture_clutter(fixture, random, 3, vec(x, y), 1);
    else
        level_add_area(fixture->level, LAWN_KEY, fixture_rect(fixture, x, y, 3, 3), choice < 0.9F ? 4 : 0.5F,
                       vec(0, 0));
}

/* The second field has the same way to go, but is never trusted with a change. */
START_TEST(a_field_that_is_kept_leads_as_well_as_a_fresh_one)
{
    int32_t kept = 0;
    for (uint64_t seed = 1; seed <= 25; seed++) {
        LevelFixture fixture;
        Random random = {vary_seed(seed), 0};
        fixture_open(&fixture, 30, 30);
        fixture_clutter(&fixture, &random, 70, vec(0, 0), 14);
        const FieldId field = fixture_field(&fixture, fixture_circle(&fixture, vec(13, 13), 1), RADIUS, &ANYWHERE);
        fields_watch(fixture.fields, field, true);
        for (int32_t round = 0; round < 8; round++) {
            change_at_random(&fixture, &random, 70);
            Vec2 point = {random_between(&random, -14, 14), random_between(&random, -14, 14)};
            if (!level_free_spot(fixture.level, point, RADIUS + 0.05F, 2, &point) ||
                is_rebuilt_for(&fixture, field, point))
                continue;
            kept++;
            const Walk old = fixture_walk(&fixture, field, point, RADIUS);
            const FieldId twin =
                fixture_field(&fixture, fixture_circle(&fixture, vec(13, 13), 1.001), RADIUS, &ANYWHERE);
            const Walk fresh = fixture_walk(&fixture, twin, point, RADIUS);
            fields_release(fixture.fields, twin);
            ck_assert_msg(old.flow == fresh.flow && old.length < 1.05F * fresh.length + 0.5F,
                          "seed %d round %d: %d after %g m, not %d after %g m", (int)seed, round, old.flow, old.length,
                          fresh.flow, fresh.length);
        }
        fixture_close(&fixture);
    }
    ck_assert_int_gt(kept, 40);
}
END_TEST

START_TEST(the_field_with_most_users_affected_comes_first)
{
    LevelFixture fixture;
    fixture_open(&fixture, 200, 200);
    FieldId fields[3];
    const uint8_t *codes[3];
    for (int32_t i = 0; i < 3; i++) {
        fields[i] = fixture_field(&fixture, fixture_point(&fixture, vec(50, (float)i)), RADIUS, &ANYWHERE);
        fields_watch(fixture.fields, fields[i], true);
        codes[i] = fields_maps(fixture.fields)[fields[i]].codes;
    }
    level_add_obstacle(fixture.level, fixture_rect(&fixture, 0, -5, 1, 10), true, 0);
    for (int32_t tick = 0; tick < 5; tick++) fixture_tick(&fixture);
    for (int32_t i = 0; i < 6; i++) fields_report_position(fixture.fields, fields[i < 2 ? i : 2], vec(-5, 0), RADIUS);
    ck_assert_int_eq(fields_pending(fixture.fields), 3);
    while (fields_pending(fixture.fields) == 3) fixture_tick(&fixture);
    for (int32_t i = 0; i < 3; i++) ck_assert((fields_maps(fixture.fields)[fields[i]].codes != codes[i]) == (i == 2));
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_long_backlog_is_cleared_within_two_seconds)
{
    Farm farm;
    open_farm(&farm, false, false, true);
    LevelFixture *fixture = &farm.fixture;
    for (int32_t i = 0; i < 30; i++)
        fixture_field(fixture, fixture_point(fixture, vec(10, -0.3F * (float)i)), RADIUS, &ANYWHERE);
    level_set_solid(fixture->level, farm.near_door, true);
    for (int32_t tick = 0; tick < 60; tick++) fixture_tick(fixture);
    ck_assert_int_eq(fields_pending(fixture->fields), 0);
    ck_assert(fixture_walk(fixture, 30, BY_NEAR_DOOR, RADIUS).length > 30);
    fixture_close(fixture);
}
END_TEST

START_TEST(without_memory_a_change_is_followed_all_the_same)
{
    for (long failing = 1; failing <= 8; failing++) {
        Farm farm;
        open_farm(&farm, false, false, false);
        farm.fixture.ledger.fail_from = farm.fixture.ledger.fail_to = farm.fixture.ledger.requests + failing;
        level_set_solid(farm.fixture.level, farm.hut_door, true);
        ck_assert(rebuilds(&farm, IN_HUT));
        ck_assert_int_eq(fixture_walk(&farm.fixture, farm.field, IN_HUT, RADIUS).flow, FLOW_UNREACHABLE);
        fixture_close(&farm.fixture);
    }
}
END_TEST

SUITE("field changes", changes_in_a_sealed_room_rebuild_nothing, a_dead_end_matters_only_to_those_in_it,
      a_door_off_the_best_way_waits_for_someone_who_would_use_it,
      a_door_on_the_best_way_rebuilds_whether_it_opens_or_shuts, barred_ground_and_plain_areas_rebuild_nothing,
      a_field_that_is_kept_leads_as_well_as_a_fresh_one, the_field_with_most_users_affected_comes_first,
      a_long_backlog_is_cleared_within_two_seconds, without_memory_a_change_is_followed_all_the_same)
