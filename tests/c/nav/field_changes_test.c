/* Which changes to the level rebuild a field whose users are watched. */
#include "support/yard.h"

#define RADIUS 0.3F
#define GOAL ((Vec2){15, -8})
#define BY_NEAR_DOOR ((Vec2){-6, -8})
#define BY_FAR_DOOR ((Vec2){-2, 12})
#define IN_HUT ((Vec2){-14, 2})
enum { YARD_KEY = 1 };

/* A wall at x = 0 with two doors, and a hut to the west of it with one. */
typedef struct Farm {
    Yard yard;
    int32_t near_door, far_door, hut_door;
    FieldId field;
} Farm;

static int32_t add_door(Yard *yard, double x, double y, bool shut)
{
    return level_add_obstacle(yard->level, yard_rect(yard, x, y, 0.2, 2), shut, 0);
}

static void open_farm(Farm *farm, bool near_shut, bool far_shut, bool hut_shut)
{
    Yard *yard = &farm->yard;
    yard_open(yard, 40, 30);
    yard_wall(yard, yard_rect(yard, 0, -15, 0.2, 6));
    yard_wall(yard, yard_rect(yard, 0, -7, 0.2, 18));
    yard_wall(yard, yard_rect(yard, 0, 13, 0.2, 2));
    const double hut[] = {-9.9, 1, -9.9, -2, -18, -2, -18, 6, -9.9, 6, -9.9, 3};
    yard_wall(yard, yard_shapes(yard, &(ThrongShape){THRONG_SHAPE_LINE, 6, hut, .width = 0.2}, 1));
    farm->near_door = add_door(yard, 0, -9, near_shut);
    farm->far_door = add_door(yard, 0, 11, far_shut);
    farm->hut_door = add_door(yard, -10, 1, hut_shut);
    farm->field = yard_field(yard, yard_point(yard, GOAL), RADIUS, &ANYWHERE);
    fields_watch(yard->fields, farm->field, true);
}

/* Runs until the field has followed the level as far as a user at that point needs it to. */
static bool is_rebuilt_for(Yard *yard, FieldId field, Vec2 point)
{
    const uint8_t *codes = fields_maps(yard->fields)[field].codes;
    int32_t ticks = 0;
    do {
        yard_tick(yard);
        if (fields_want_reports(yard->fields)) fields_report_position(yard->fields, field, point, RADIUS);
    } while (fields_pending(yard->fields) > 0 && ++ticks < 1000);
    ck_assert_int_eq(fields_pending(yard->fields), 0);
    return fields_maps(yard->fields)[field].codes != codes;
}

static bool rebuilds(Farm *farm, Vec2 point) { return is_rebuilt_for(&farm->yard, farm->field, point); }

START_TEST(changes_in_a_sealed_room_rebuild_nothing)
{
    Farm farm;
    open_farm(&farm, false, false, true);
    for (int32_t move = 0; move < 100; move++) {
        const int32_t cart =
            level_add_obstacle(farm.yard.level, yard_rect(&farm.yard, -15, 0.03 * move, 1, 1), true, 0);
        ck_assert(!rebuilds(&farm, BY_NEAR_DOOR));
        level_remove_obstacle(farm.yard.level, cart);
    }
    ck_assert(!rebuilds(&farm, IN_HUT));
    ck_assert(!fields_want_reports(farm.yard.fields));
    yard_close(&farm.yard);
}
END_TEST

START_TEST(a_dead_end_matters_only_to_those_in_it)
{
    for (int32_t shut = 0; shut < 2; shut++) {
        Farm farm;
        open_farm(&farm, false, false, shut);
        level_set_solid(farm.yard.level, farm.hut_door, !shut);
        ck_assert(!rebuilds(&farm, vec(-19, 10)));
        ck_assert(!rebuilds(&farm, vec(-9, 2)));
        ck_assert(rebuilds(&farm, IN_HUT));
        ck_assert_int_eq(yard_walk(&farm.yard, farm.field, IN_HUT, RADIUS).flow,
                         shut ? FLOW_AT_GOAL : FLOW_UNREACHABLE);
        yard_close(&farm.yard);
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
            level_set_solid(farm.yard.level, farm.far_door, shut == toggle % 2);
            ck_assert(rebuilds(&farm, users[toggle]) == (toggle == 2));
        }
        ck_assert((yard_walk(&farm.yard, farm.field, BY_FAR_DOOR, RADIUS).length < 30) == shut);
        yard_close(&farm.yard);
    }
}
END_TEST

START_TEST(a_door_on_the_best_way_rebuilds_whether_it_opens_or_shuts)
{
    Farm farm;
    open_farm(&farm, true, false, true);
    for (int32_t shut = 0; shut < 2; shut++) {
        level_set_solid(farm.yard.level, farm.near_door, shut);
        ck_assert(rebuilds(&farm, BY_NEAR_DOOR));
        ck_assert((yard_walk(&farm.yard, farm.field, BY_NEAR_DOOR, RADIUS).length > 30) == shut);
    }
    yard_close(&farm.yard);
}
END_TEST

START_TEST(barred_ground_and_plain_areas_rebuild_nothing)
{
    Farm farm;
    open_farm(&farm, false, true, true);
    Yard *yard = &farm.yard;
    fields_release(yard->fields, farm.field);
    level_add_area(yard->level, YARD_KEY, yard_rect(yard, -5, 8, 10, 7), 1);
    const AreaMask mask = {.avoid = (uint64_t[]){YARD_KEY}, .avoid_count = 1};
    farm.field = yard_field(yard, yard_point(yard, GOAL), RADIUS, &mask);
    fields_watch(yard->fields, farm.field, true);
    const Vec2 outside = {-7, 12};
    level_set_solid(yard->level, farm.far_door, false);
    level_add_area(yard->level, YARD_KEY + 1, yard_rect(yard, -4, -12, 3, 9), 1);
    ck_assert(!rebuilds(&farm, outside));
    level_add_area(yard->level, YARD_KEY + 2, yard_rect(yard, -4, -12, 3, 9), 9);
    ck_assert(rebuilds(&farm, outside));
    yard_close(yard);
}
END_TEST

static void change_at_random(Yard *yard, Random *random, int32_t obstacles)
{
    const float x = random_between(random, -15, 12);
    const float y = random_between(random, -15, 12);
    const float choice = random_between(random, 0, 1);
    if (choice < 0.4F) level_set_solid(yard->level, (int32_t)random_between(random, 1, (float)obstacles), false);
    else if (choice < 0.8F) yard_clutter(yard, random, 3, vec(x, y), 1);
    else level_add_area(yard->level, YARD_KEY, yard_rect(yard, x, y, 3, 3), choice < 0.9F ? 4 : 0.5F);
}

/* The second field has the same way to go, but is never trusted with a change. */
START_TEST(a_field_that_is_kept_leads_as_well_as_a_fresh_one)
{
    int32_t kept = 0;
    for (uint64_t seed = 1; seed <= 25; seed++) {
        Yard yard;
        Random random = {seed, 0};
        yard_open(&yard, 30, 30);
        yard_clutter(&yard, &random, 70, vec(0, 0), 14);
        const FieldId field = yard_field(&yard, yard_circle(&yard, vec(13, 13), 1), RADIUS, &ANYWHERE);
        fields_watch(yard.fields, field, true);
        for (int32_t round = 0; round < 8; round++) {
            change_at_random(&yard, &random, 70);
            Vec2 point = {random_between(&random, -14, 14), random_between(&random, -14, 14)};
            if (!level_free_spot(yard.level, point, RADIUS + 0.05F, 2, &point) || is_rebuilt_for(&yard, field, point))
                continue;
            kept++;
            const Walk old = yard_walk(&yard, field, point, RADIUS);
            const FieldId twin = yard_field(&yard, yard_circle(&yard, vec(13, 13), 1.001), RADIUS, &ANYWHERE);
            const Walk fresh = yard_walk(&yard, twin, point, RADIUS);
            fields_release(yard.fields, twin);
            ck_assert_msg(old.flow == fresh.flow && old.length < 1.05F * fresh.length + 0.5F,
                          "seed %d round %d: %d after %g m, not %d after %g m", (int)seed, round, old.flow, old.length,
                          fresh.flow, fresh.length);
        }
        yard_close(&yard);
    }
    ck_assert_int_gt(kept, 40);
}
END_TEST

START_TEST(the_field_with_most_users_concerned_comes_first)
{
    Yard yard;
    yard_open(&yard, 400, 400);
    FieldId fields[3];
    const uint8_t *codes[3];
    for (int32_t i = 0; i < 3; i++) {
        fields[i] = yard_field(&yard, yard_point(&yard, vec(50, (float)i)), RADIUS, &ANYWHERE);
        fields_watch(yard.fields, fields[i], true);
        codes[i] = fields_maps(yard.fields)[fields[i]].codes;
    }
    level_add_obstacle(yard.level, yard_rect(&yard, 0, -5, 1, 10), true, 0);
    for (int32_t tick = 0; tick < 5; tick++) yard_tick(&yard);
    for (int32_t i = 0; i < 6; i++) fields_report_position(yard.fields, fields[i < 2 ? i : 2], vec(-5, 0), RADIUS);
    ck_assert_int_eq(fields_pending(yard.fields), 3);
    while (fields_pending(yard.fields) == 3) yard_tick(&yard);
    for (int32_t i = 0; i < 3; i++) ck_assert((fields_maps(yard.fields)[fields[i]].codes != codes[i]) == (i == 2));
    yard_close(&yard);
}
END_TEST

START_TEST(a_long_backlog_is_cleared_within_two_seconds)
{
    Farm farm;
    open_farm(&farm, false, false, true);
    Yard *yard = &farm.yard;
    for (int32_t i = 0; i < 30; i++) yard_field(yard, yard_point(yard, vec(10, -0.3F * (float)i)), RADIUS, &ANYWHERE);
    level_set_solid(yard->level, farm.near_door, true);
    for (int32_t tick = 0; tick < 60; tick++) yard_tick(yard);
    ck_assert_int_eq(fields_pending(yard->fields), 0);
    ck_assert(yard_walk(yard, 30, BY_NEAR_DOOR, RADIUS).length > 30);
    yard_close(yard);
}
END_TEST

START_TEST(without_memory_a_change_is_followed_all_the_same)
{
    for (long failing = 1; failing <= 8; failing++) {
        Farm farm;
        open_farm(&farm, false, false, false);
        farm.yard.ledger.fail_from = farm.yard.ledger.fail_to = farm.yard.ledger.requests + failing;
        level_set_solid(farm.yard.level, farm.hut_door, true);
        ck_assert(rebuilds(&farm, IN_HUT));
        ck_assert_int_eq(yard_walk(&farm.yard, farm.field, IN_HUT, RADIUS).flow, FLOW_UNREACHABLE);
        yard_close(&farm.yard);
    }
}
END_TEST

SUITE("level doubts", changes_in_a_sealed_room_rebuild_nothing, a_dead_end_matters_only_to_those_in_it,
      a_door_off_the_best_way_waits_for_someone_who_would_use_it,
      a_door_on_the_best_way_rebuilds_whether_it_opens_or_shuts, barred_ground_and_plain_areas_rebuild_nothing,
      a_field_that_is_kept_leads_as_well_as_a_fresh_one, the_field_with_most_users_concerned_comes_first,
      a_long_backlog_is_cleared_within_two_seconds, without_memory_a_change_is_followed_all_the_same)
