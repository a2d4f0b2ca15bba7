/* Applying scenes, and changing their things while the world runs. */
#include "support/town.h"

#include <stdio.h>

/* Applies the town with one thing wrong, and without its crate, which must still be there afterwards. */
#define SPOILT(error, mention, spoil)                                                                                  \
    do {                                                                                                               \
        Town town;                                                                                                     \
        town_init(&town);                                                                                              \
        town.scene.spawner_count = 1;                                                                                  \
        town.obstacles[TOWN_CRATE].open = true;                                                                        \
        (spoil);                                                                                                       \
        REFUSED(error, mention, throng_world_apply(world, &town.scene));                                               \
        ck_assert(!walkable_at(world, 6, 15));                                                                         \
    } while (0)

START_TEST(a_bad_level_is_refused_whole)
{
    ThrongWorld *world = town_world();
    const double line[] = {1, 1, 2, 2};
    const ThrongShape sliver = {THRONG_SHAPE_POLYGON, .point_count = 2, .points = line};
    SPOILT(INVALID, "-40", town.scene.w = -40);
    SPOILT(INVALID, "nan", town.scene.y = NAN);
    SPOILT(INVALID, "meter", town.scene.meter = 0);
    SPOILT(INVALID, "goal", town.scene.goal_count = -1);
    SPOILT(INVALID, "area", town.scene.areas = NULL);
    SPOILT(INVALID, "gate", town.obstacles[TOWN_GATE].debounce = -1);
    SPOILT(INVALID, "obstacles", town.obstacles[TOWN_ROCK].shapes = &sliver);
    SPOILT(INVALID, "lawn.cost", town.areas[TOWN_LAWN].cost = 0);
    SPOILT(INVALID, "well", town.goals[TOWN_WELL].shapes = RECT(1, 1, -2, 2));
    SPOILT(INVALID, "well", town.goals[TOWN_WELL].shapes = RECT(1, INFINITY, 2, 2));
    SPOILT(INVALID, "well", town.goals[TOWN_WELL].shape_count = 0);
    SPOILT(INVALID, "lawn", town.areas[TOWN_ROAD].name = "lawn");
    SPOILT(INVALID, "name", town.areas[TOWN_ROAD].name = NULL);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_bad_kind_is_refused_whole)
{
    ThrongWorld *world = town_world();
    const ThrongTrait huge = {THRONG_TRAIT_RADIUS, {50, 50}};
    const ThrongTrait backward = {THRONG_TRAIT_SPEED, {2, 1}};
    const ThrongTrait unknown = {THRONG_TRAIT_COUNT, {1, 1}};
    const double weights[] = {1, -1};
    SPOILT(INVALID, "guard.radius", town.traits[TOWN_GUARD].numbers = &huge);
    SPOILT(INVALID, "guard.speed", town.traits[TOWN_GUARD].numbers = &backward);
    SPOILT(INVALID, "guard", town.traits[TOWN_GUARD].numbers = &unknown);
    SPOILT(INVALID, "guard", town.kinds[TOWN_GARDENER].name = "guard");
    SPOILT(INVALID, "nan", town.behaviors[0].weight = NAN);
    SPOILT(INVALID, "radius", town.behaviors[0].radius = 21);
    SPOILT(INVALID, "shopper", town.behaviors[0].behavior = THRONG_BEHAVIOR_COUNT);
    SPOILT(INVALID, "linger", town.shopping.linger.low = -1);
    SPOILT(INVALID, "-1", town.shopping.weights = weights);
    SPOILT(UNKNOWN_NAME, "moor", town.traits[TOWN_GARDENER].areas = NAMES("moor"));
    SPOILT(UNKNOWN_NAME, "pier", town.shopping.goals = NAMES("well", "pier"));
    SPOILT(UNKNOWN_NAME, "east", town.scene.goal_count = TOWN_EAST);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_bad_spawner_is_refused_whole)
{
    ThrongWorld *world = town_world();
    SPOILT(UNKNOWN_NAME, "spawners.square.kind", town.spawner.kind = "pasenger");
    SPOILT(UNKNOWN_NAME, "pier", town.spawner.at = AT_NAME("pier"));
    SPOILT(UNKNOWN_NAME, "pier", town.spawner.enter = AT_NAME("pier"));
    SPOILT(UNKNOWN_NAME, "pier", town.spawner.goal = AT_NAME("pier"));
    SPOILT(INVALID, "square.at", town.spawner.at.type = THRONG_PLACE_NONE);
    SPOILT(INVALID, "count", town.spawner.count = -1);
    SPOILT(INVALID, "burst", town.spawner.burst = 5);
    SPOILT(INVALID, "rate", town.spawner.rate = NAN);
    SPOILT(INVALID, "after", town.spawner.after = -1);
    SPOILT(INVALID, "tier", town.spawner.tier = (ThrongTier)9);
    throng_world_destroy(world);
}
END_TEST

START_TEST(things_read_back_as_they_were_given)
{
    ThrongWorld *world = town_world();
    const int32_t counts[THRONG_THING_COUNT] = {TOWN_OBSTACLES, TOWN_AREAS, TOWN_GOALS, TOWN_KINDS, 0};
    ThrongThingInfo info = {.size = sizeof info};
    for (ThrongThing thing = 0; thing < THRONG_THING_COUNT; thing++) {
        ck_assert_int_eq(throng_world_thing_count(world, thing), counts[thing]);
        for (int32_t i = 0; i < counts[thing]; i++) {
            OK(throng_world_thing_at(world, thing, i, &info));
            ck_assert(info.name || thing == THRONG_THING_OBSTACLE);
            ck_assert((info.shape_count > 0) == (thing < THRONG_THING_KIND));
        }
        REFUSED(INVALID, "", throng_world_thing_at(world, thing, counts[thing], &info));
        REFUSED(INVALID, "", throng_world_thing_at(world, thing, -1, &info));
        REFUSED(UNKNOWN_NAME, "pier", throng_world_thing_named(world, thing, "pier", &info));
    }
    REFUSED(INVALID, "", throng_world_thing_at(world, THRONG_THING_COUNT, 0, &info));
    OK(throng_world_thing_named(world, THRONG_THING_OBSTACLE, "gate", &info));
    ck_assert(info.open);
    ck_assert_double_eq(info.shapes[0].x, 19.9);
    throng_world_destroy(world);
}
END_TEST

START_TEST(applying_the_same_scene_again_changes_nothing)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *world = world_of(&town.scene, NULL);
    ThrongWorld *untouched = world_of(&town.scene, NULL);
    for (int32_t i = 0; i < 10; i++) {
        run_seconds(world, 1.1);
        run_seconds(untouched, 1.1);
        OK(throng_world_apply(world, &town.scene));
    }
    ck_assert_uint_eq(throng_world_hash(world), throng_world_hash(untouched));
    throng_world_destroy(world);
    throng_world_destroy(untouched);
}
END_TEST

START_TEST(a_new_scene_keeps_what_calls_made)
{
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, NULL);
    const ThrongAgentId plain = spawn_at(world, "guard", 3, 3);
    const ThrongAgentId own = spawn_at(world, "guard", 3, 6);
    set_trait(world, own, THRONG_TRAIT_RADIUS, 0.5);
    OK(throng_world_set_door(world, "gate", false));
    DEF(Obstacle, obstacle, cart);
    cart.name = "cart";
    cart.shapes = RECT(14, 14, 2, 2);
    cart.shape_count = 1;
    OK(throng_world_set_obstacle(world, &cart));

    town.traits[TOWN_GUARD].numbers = &(ThrongTrait){THRONG_TRAIT_RADIUS, {0.4, 0.4}};
    town.scene.obstacle_count = TOWN_CRATE;
    OK(throng_world_apply(world, &town.scene));
    ck_assert(walkable_at(world, 6, 15));
    ck_assert(!walkable_at(world, 15, 15));
    ck_assert(!walkable_at(world, 20, 10));
    ck_assert_double_eq_tol(trait_of(world, plain, THRONG_TRAIT_RADIUS), 0.4, 1e-6);
    ck_assert_double_eq_tol(trait_of(world, own, THRONG_TRAIT_RADIUS), 0.5, 1e-6);
    ck_assert_double_lt(distance_from(world, plain, 3, 3), 1e-6);
    throng_world_destroy(world);
}
END_TEST

START_TEST(agents_outlive_the_scene_that_made_them)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *world = world_of(&town.scene, NULL);
    run_seconds(world, 15);
    const int32_t before = count_of(world, NULL);
    DEF(Scene, scene, smaller);
    smaller.w = smaller.h = 12;
    OK(throng_world_apply(world, &smaller));
    run_seconds(world, 5);
    ck_assert_int_gt(before, 30);
    ck_assert_int_eq(count_within(world, AT_SHAPE(RECT(0, 0, 12, 12))), before);
    throng_world_destroy(world);
}
END_TEST

START_TEST(an_obstacle_comes_moves_and_goes)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 15, 15);
    const uint32_t version = throng_world_level_version(world);
    DEF(Obstacle, obstacle, cart);
    cart.shapes = RECT(14, 14, 2, 2);
    cart.shape_count = 1;
    REFUSED(INVALID, "name", throng_world_set_obstacle(world, &cart));
    ck_assert_uint_eq(throng_world_level_version(world), version);

    cart.name = "cart";
    OK(throng_world_set_obstacle(world, &cart));
    ck_assert_uint_ne(throng_world_level_version(world), version);
    OK(throng_world_step(world, 1));
    ck_assert_double_gt(distance_from(world, id, 15, 15), 1.2);

    cart.shapes = RECT(2, 2, 2, 2);
    OK(throng_world_set_obstacle(world, &cart));
    ck_assert(walkable_at(world, 15, 15) && !walkable_at(world, 3, 3));
    OK(throng_world_remove_thing(world, THRONG_THING_OBSTACLE, "cart"));
    ck_assert(walkable_at(world, 3, 3));
    REFUSED(UNKNOWN_NAME, "cart", throng_world_remove_thing(world, THRONG_THING_OBSTACLE, "cart"));
    throng_world_destroy(world);
}
END_TEST

START_TEST(walkers_follow_a_goal_that_moves_and_stop_when_it_goes)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 10);
    DEF(Goal, goal, flag);
    flag.name = "flag";
    flag.shapes = RECT(35, 9, 1, 1);
    flag.shape_count = 1;
    OK(throng_world_set_goal(world, &flag));
    OK(throng_agent_go(world, id, &AT_NAME("flag"), 0));
    run_seconds(world, 2);
    flag.shapes = RECT(3, 2, 1, 1);
    OK(throng_world_set_goal(world, &flag));
    ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 20));
    ck_assert_double_lt(distance_from(world, id, 3.5, 2.5), 1.2);

    OK(throng_agent_teleport(world, id, 18, 18));
    OK(throng_agent_go(world, id, &AT_NAME("flag"), 0));
    run_seconds(world, 1);
    OK(throng_world_remove_thing(world, THRONG_THING_GOAL, "flag"));
    run_seconds(world, 3);
    ck_assert_int_ne(info_of(world, id).status, THRONG_AGENT_MOVING);
    REFUSED(UNKNOWN_NAME, "flag", throng_agent_go(world, id, &AT_NAME("flag"), 0));
    throng_world_destroy(world);
}
END_TEST

/* Whether someone who crosses the west side from top to bottom sets foot in the middle of a bog on the way. */
static bool crosses_bog(double cost, bool avoid)
{
    ThrongWorld *world = town_world();
    DEF(Area, area, bog);
    bog.name = "bog";
    bog.shapes = RECT(12, 8, 5, 4);
    bog.shape_count = 1;
    bog.cost = cost;
    OK(throng_world_set_area(world, &bog));
    const ThrongAgentId id = spawn_at(world, NULL, 14.5, 18);
    DEF(Traits, traits, traits);
    traits.avoid_areas = avoid ? NAMES("bog") : NULL;
    set_traits(world, id, &traits);
    OK(throng_agent_go(world, id, &AT_NAME("lawn"), 0));
    bool waded = false;
    for (int32_t second = 0; second < 20; second++) {
        run_seconds(world, 1);
        waded |= count_within(world, AT_SHAPE(RECT(12.5, 8.5, 4, 3))) > 0;
    }
    ck_assert_int_eq(info_of(world, id).status, THRONG_AGENT_ARRIVED);
    throng_world_destroy(world);
    return waded;
}

START_TEST(walkers_skirt_a_costly_or_forbidden_area)
{
    ck_assert(crosses_bog(1, false));
    ck_assert(!crosses_bog(10, false));
    ck_assert(!crosses_bog(1, true));
}
END_TEST

START_TEST(a_shut_door_is_solid_at_once_and_puts_people_aside)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId caught = spawn_at(world, NULL, 20, 10);
    OK(throng_world_set_door(world, "gate", false));
    ck_assert(!walkable_at(world, 20, 10));
    OK(throng_world_step(world, 1));
    ck_assert_double_gt(fabs(info_of(world, caught).x - 20), 0.34);
    ck_assert_double_lt(distance_from(world, caught, 20, 10), 1);
    REFUSED(UNKNOWN_NAME, "hatch", throng_world_set_door(world, "hatch", true));
    throng_world_destroy(world);
}
END_TEST

START_TEST(routes_follow_a_door_after_its_debounce)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 10);
    OK(throng_agent_go(world, id, &AT_NAME("stall"), 0));
    run_seconds(world, 1);
    OK(throng_world_set_door(world, "gate", false));
    ck_assert(!run_until(world, id, THRONG_AGENT_UNREACHABLE, 1.9));
    ck_assert(run_until(world, id, THRONG_AGENT_UNREACHABLE, 2));
    run_seconds(world, 20);
    ck_assert_double_lt(info_of(world, id).x, 20);

    OK(throng_world_set_door(world, "gate", true));
    ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 30));
    ck_assert_double_gt(info_of(world, id).x, 29);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_renamed_kind_takes_its_agents_along_and_is_listed)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, "guard", 3, 10);
    Town town;
    town_init(&town);
    town.kinds[TOWN_GUARD].name = "sentry";
    OK(throng_world_apply(world, &town.scene));
    ck_assert_str_eq(info_of(world, id).kind, "sentry");
    ThrongRenameInfo rename = {.size = sizeof rename};
    OK(throng_world_rename_at(world, 0, &rename));
    ck_assert(rename.thing == THRONG_THING_KIND && !strcmp(rename.from, "guard") && !strcmp(rename.to, "sentry"));
    REFUSED(INVALID, "index", throng_world_rename_at(world, 1, &rename));
    OK(throng_world_apply(world, &town.scene));
    ck_assert_int_eq(throng_world_rename_count(world), 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(names_in_use_or_on_loan_outlast_those_that_are_freed)
{
    ThrongWorld *world = town_world();
    DEF(Traits, traits, traits);
    traits.tags = NAMES("doomed");
    const ThrongAgentId id = spawn_at(world, "guard", 3, 10);
    set_traits(world, id, &traits);
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    OK(throng_agent_remove(world, id));
    int32_t count;
    const ThrongEvent *removal = throng_world_events(world, &count);
    const char *first_kind = throng_world_kind_name(world, 1);

    char name[32];
    DEF(Kind, kind, kind);
    kind.name = name;
    for (int32_t i = 0; i < 3000; i++) {
        (void)snprintf(name, sizeof name, "kind %d", i);
        OK(throng_world_set_kind(world, &kind));
        OK(throng_world_remove_thing(world, THRONG_THING_KIND, name));
        if (i % 10 == 0) OK(throng_world_step(world, 1));
    }
    ck_assert_str_eq(removal->tags[0], "doomed");
    ck_assert_ptr_eq(throng_world_kind_name(world, 1), first_kind);
    ck_assert_ptr_null(throng_world_kind_name(world, 1000));
    throng_world_destroy(world);
}
END_TEST

SUITE("scene", a_renamed_kind_takes_its_agents_along_and_is_listed,
      names_in_use_or_on_loan_outlast_those_that_are_freed, a_bad_level_is_refused_whole, a_bad_kind_is_refused_whole,
      a_bad_spawner_is_refused_whole, things_read_back_as_they_were_given,
      applying_the_same_scene_again_changes_nothing, a_new_scene_keeps_what_calls_made,
      agents_outlive_the_scene_that_made_them, an_obstacle_comes_moves_and_goes,
      walkers_follow_a_goal_that_moves_and_stop_when_it_goes, walkers_skirt_a_costly_or_forbidden_area,
      a_shut_door_is_solid_at_once_and_puts_people_aside, routes_follow_a_door_after_its_debounce)
