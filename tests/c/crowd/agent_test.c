/* Agents and bodies: their lives, traits and orders. */
#include "support/town.h"

START_TEST(a_newcomer_has_the_stated_defaults)
{
    ThrongWorld *world = town_world();
    DEF(Spawn, spawn, def);
    def.at = AT_POINT(3, 4);
    def.heading = 1;
    ThrongAgentId id = 0;
    OK(throng_agent_spawn(world, &def, &id));
    ck_assert(id != 0 && id < UINT64_C(1) << 46U);
    run_seconds(world, 1);
    const ThrongAgentInfo info = info_of(world, id);
    ck_assert_int_eq(info.status, THRONG_AGENT_IDLE);
    ck_assert(info.x == 3 && info.y == 4 && info.vx == 0 && info.vy == 0);
    ck_assert_double_eq_tol(info.heading, 1, 1e-3);
    ck_assert(!info.kind && !info.goal && !info.body);
    ck_assert(info.wanted_tier == THRONG_TIER_AUTO && info.tier != THRONG_TIER_AUTO);
    const double defaults[] = {0.25, 1.4, 4.2, 0.5};
    for (ThrongTraitKey key = THRONG_TRAIT_RADIUS; key <= THRONG_TRAIT_PRIORITY; key++)
        ck_assert_double_eq_tol(trait_of(world, id, key), defaults[key], 1e-6);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_bad_spawn_makes_nobody)
{
    ThrongWorld *world = town_world();
    DEF(Spawn, spawn, def);
    ThrongAgentId id = 0;
    REFUSED(INVALID, "at", throng_agent_spawn(world, &def, &id));
    def.at = AT_POINT(NAN, 3);
    REFUSED(INVALID, "nan", throng_agent_spawn(world, &def, &id));
    def.at = AT_POINT(90, 3);
    REFUSED(NO_ROOM, "90", throng_agent_spawn(world, &def, &id));
    def.at = AT_NAME("pier");
    REFUSED(UNKNOWN_NAME, "pier", throng_agent_spawn(world, &def, &id));
    def.at = AT_NAME("lawn");
    REFUSED(INVALID, "-1", throng_agent_spawn_many(world, &def, -1, NULL));
    ck_assert_int_ne(throng_agent_spawn_many(world, &def, THRONG_MAX_AGENTS + 1, NULL), THRONG_OK);
    def.goal = AT_NAME("pier");
    REFUSED(UNKNOWN_NAME, "pier", throng_agent_spawn_many(world, &def, 5, NULL));
    def.goal = AT_NAME("well");
    def.heading = INFINITY;
    REFUSED(INVALID, "heading", throng_agent_spawn(world, &def, &id));
    def.heading = 0;
    def.kind = "ghost";
    REFUSED(UNKNOWN_NAME, "ghost", throng_agent_spawn(world, &def, &id));
    ck_assert_int_eq(count_of(world, NULL), 0);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_spawn_in_a_wall_moves_up_to_two_metres)
{
    ThrongWorld *world = town_world();
    const ThrongAgentInfo moved = info_of(world, spawn_at(world, NULL, 5.2, 15));
    ck_assert_double_eq_tol(moved.x, 4.6, 0.151);
    ck_assert_double_eq_tol(moved.y, 15, 0.3);

    DEF(Obstacle, obstacle, hall);
    hall.name = "hall";
    hall.shapes = RECT(2, 2, 6, 6);
    hall.shape_count = 1;
    OK(throng_world_set_obstacle(world, &hall));
    DEF(Spawn, spawn, def);
    def.at = AT_POINT(5, 5);
    ThrongAgentId id = 0;
    REFUSED(NO_ROOM, "", throng_agent_spawn(world, &def, &id));
    throng_world_destroy(world);
}
END_TEST

START_TEST(many_spread_over_a_place_or_around_a_point)
{
    ThrongWorld *world = town_world();
    DEF(Spawn, spawn, def);
    def.at = AT_NAME("lawn");
    def.kind = "shopper";
    ThrongAgentId ids[40];
    OK(throng_agent_spawn_many(world, &def, LENGTH(ids), ids));
    ck_assert_int_eq(count_within(world, def.at), LENGTH(ids));
    double slowest = INFINITY, fastest = 0;
    for (int32_t i = 0; i < LENGTH(ids); i++) {
        slowest = fmin(slowest, trait_of(world, ids[i], THRONG_TRAIT_SPEED));
        fastest = fmax(fastest, trait_of(world, ids[i], THRONG_TRAIT_SPEED));
    }
    ck_assert_double_eq_tol(slowest, 1.15, 0.0501);
    ck_assert_double_eq_tol(fastest, 1.45, 0.0501);

    def.at = AT_POINT(28, 9);
    OK(throng_agent_spawn_many(world, &def, 30, NULL));
    ck_assert_int_eq(count_within(world, AT_SHAPE(RECT(23, 4, 10, 10))), 30);
    ck_assert_double_gt(narrowest_gap(world), -1e-3);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_removed_agents_id_stays_dead)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId dead = spawn_at(world, NULL, 3, 3);
    OK(throng_agent_remove(world, dead));
    for (int32_t i = 0; i < 5000; i++) {
        const ThrongAgentId heir = spawn_at(world, NULL, 3, 3);
        ck_assert_uint_ne(heir, dead);
        OK(throng_agent_remove(world, heir));
    }
    const ThrongAgentId alive = spawn_at(world, NULL, 3, 3);
    const ThrongAgentId gone[] = {dead, 0, UINT64_MAX};
    for (const ThrongAgentId *id = gone; id < gone + LENGTH(gone); id++) {
        double out[3];
        DEF(Change, change, change);
        DEF(Traits, traits, traits);
        ck_assert(!throng_agent_alive(world, *id));
        REFUSED(GONE, "", throng_agent_info(world, *id, &(ThrongAgentInfo){.size = sizeof(ThrongAgentInfo)}));
        REFUSED(GONE, "", throng_agent_position(world, *id, out));
        REFUSED(GONE, "", throng_agent_drawn(world, *id, out));
        REFUSED(GONE, "", throng_agent_trait(world, *id, THRONG_TRAIT_SPEED, out));
        REFUSED(GONE, "", throng_agent_traits(world, *id, &traits));
        REFUSED(GONE, "", throng_agent_set(world, *id, &change));
        REFUSED(GONE, "", throng_agent_go(world, *id, &AT_NAME("well"), 0));
        REFUSED(GONE, "", throng_agent_go(world, alive, &AT_AGENT(*id), 0));
        REFUSED(GONE, "", throng_agent_leave(world, *id, NAMES("west")));
        REFUSED(GONE, "", throng_agent_stop(world, *id));
        REFUSED(GONE, "", throng_agent_resume(world, *id));
        REFUSED(GONE, "", throng_agent_face(world, *id, &AT_NAME("well")));
        REFUSED(GONE, "", throng_agent_teleport(world, *id, 3, 3));
        REFUSED(GONE, "", throng_body_move(world, *id, 3, 3));
        REFUSED(GONE, "", throng_body_slide(world, *id, 1, 0));
    }
    OK(throng_agent_remove(world, dead));
    ck_assert(throng_agent_alive(world, alive));
    throng_world_destroy(world);
}
END_TEST

START_TEST(overrides_outlast_a_change_of_kind)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, "gardener", 12, 3);
    set_trait(world, id, THRONG_TRAIT_SPEED, 3);
    DEF(Traits, traits, traits);
    traits.behavior = "patrol";
    DEF(Change, change, change);
    change.kind = "guard";
    change.traits = &traits;
    change.set_tier = true;
    change.tier = THRONG_TIER_MID;
    OK(throng_agent_set(world, id, &change));
    ck_assert_str_eq(info_of(world, id).kind, "guard");
    ck_assert_int_eq(info_of(world, id).wanted_tier, THRONG_TIER_MID);
    ck_assert_double_eq(trait_of(world, id, THRONG_TRAIT_SPEED), 3);
    ck_assert_double_eq_tol(trait_of(world, id, THRONG_TRAIT_RADIUS), 0.3, 1e-6);

    ThrongTraitsDef read = {.size = sizeof read};
    OK(throng_agent_traits(world, id, &read));
    ck_assert_str_eq(read.role, "tank");
    ck_assert_str_eq(read.behavior, "patrol");
    ck_assert(read.tags[0] && read.tags[1] && !read.tags[2]);

    change.kind = "shopper";
    traits.numbers = &(ThrongTrait){THRONG_TRAIT_PRIORITY, {2, 2}};
    traits.number_count = 1;
    REFUSED(INVALID, "priority", throng_agent_set(world, id, &change));
    ck_assert_str_eq(info_of(world, id).kind, "guard");
    REFUSED(INVALID, "", throng_agent_trait(world, id, THRONG_TRAIT_COUNT, &(double){0}));
    ck_assert_str_eq(throng_trait_name(THRONG_TRAIT_PERSONAL_SPACE), "personal_space");
    ck_assert_ptr_null(throng_trait_name(THRONG_TRAIT_COUNT));
    ck_assert(throng_trait_is_length(THRONG_TRAIT_SPEED));
    ck_assert(!throng_trait_is_length(THRONG_TRAIT_AGE) && !throng_trait_is_length(THRONG_TRAIT_COUNT));
    throng_world_destroy(world);
}
END_TEST

START_TEST(an_order_leads_to_any_sort_of_place)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 3);
    const ThrongAgentId friend = spawn_at(world, NULL, 3, 18);
    const struct {
        ThrongPlace place;
        double within, x, y, nearest, farthest;
    } orders[] = {{AT_POINT(8, 3), 0, 8, 3, 0, 0.2},
                  {AT_POINT(25, 3), 0, 25, 3, 0, 0.2},
                  {AT_POINT(35, 3), 3, 35, 3, 2, 3.1},
                  {AT_NAME("well"), 0, 11, 10, 0, 1.7},
                  {AT_SHAPE(RECT(2, 2, 1, 1)), 0, 2.5, 2.5, 0, 1},
                  {AT_AGENT(friend), 0, 3, 18, 0.4, 1.5}};
    for (int32_t i = 0; i < LENGTH(orders); i++) {
        OK(throng_agent_go(world, id, &orders[i].place, orders[i].within));
        ck_assert_int_eq(info_of(world, id).status, THRONG_AGENT_MOVING);
        ck_assert_msg(run_until(world, id, THRONG_AGENT_ARRIVED, 30), "order %d never ended", i);
        run_seconds(world, 1);
        const double distance = distance_from(world, id, orders[i].x, orders[i].y);
        ck_assert_msg(distance >= orders[i].nearest && distance <= orders[i].farthest, "order %d: %g m", i, distance);
        ck_assert_pstr_eq(info_of(world, id).goal, orders[i].place.name);
    }
    OK(throng_agent_teleport(world, friend, 15, 18));
    run_seconds(world, 15);
    ck_assert_double_lt(distance_from(world, id, 15, 18), 1.5);
    OK(throng_agent_remove(world, friend));
    run_seconds(world, 1);
    ck_assert_int_ne(info_of(world, id).status, THRONG_AGENT_MOVING);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_bad_order_leaves_the_last_one_standing)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 3);
    OK(throng_agent_go(world, id, &AT_NAME("well"), 0));
    REFUSED(UNKNOWN_NAME, "pier", throng_agent_go(world, id, &AT_NAME("pier"), 0));
    REFUSED(INVALID, "nan", throng_agent_go(world, id, &AT_POINT(1, NAN), 0));
    REFUSED(INVALID, "within", throng_agent_go(world, id, &AT_POINT(1, 1), -1));
    REFUSED(INVALID, "", throng_agent_go(world, id, &(ThrongPlace){.type = (ThrongPlaceType)9}, 0));
    REFUSED(UNKNOWN_NAME, "pier", throng_agent_leave(world, id, NAMES("west", "pier")));
    REFUSED(UNKNOWN_NAME, "pier", throng_agent_face(world, id, &AT_NAME("pier")));
    REFUSED(NO_ROOM, "", throng_agent_teleport(world, id, -50, 3));
    REFUSED(INVALID, "inf", throng_agent_teleport(world, id, INFINITY, 3));
    REFUSED(STATE, "body", throng_body_move(world, id, 5, 5));
    ck_assert_int_ne(throng_agent_leave(world, id, NULL), THRONG_OK);

    OK(throng_agent_teleport(world, id, 6, 15.8));
    ck_assert_double_gt(info_of(world, id).y, 16.24);
    ck_assert(run_until(world, id, THRONG_AGENT_ARRIVED, 15));
    ck_assert_str_eq(info_of(world, id).goal, "well");
    throng_world_destroy(world);
}
END_TEST

START_TEST(an_agent_stops_turns_and_leaves_when_told)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 10);
    OK(throng_agent_go(world, id, &AT_NAME("east"), 0));
    run_seconds(world, 2);
    ck_assert_double_eq_tol(info_of(world, id).vx, 1.4, 0.05);
    OK(throng_agent_stop(world, id));
    OK(throng_agent_face(world, id, &AT_POINT(info_of(world, id).x + 0.3, 19)));
    run_seconds(world, 3);
    const ThrongAgentInfo info = info_of(world, id);
    ck_assert_int_eq(info.status, THRONG_AGENT_IDLE);
    ck_assert_double_lt(hypot(info.vx, info.vy), 0.01);
    ck_assert_double_eq_tol(info.heading, atan2(1, 0), 0.15);

    OK(throng_agent_leave(world, id, NAMES("east", "west")));
    run_seconds(world, 8);
    ck_assert(!throng_agent_alive(world, id));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_body_is_exactly_where_the_game_puts_it)
{
    ThrongWorld *world = town_world();
    ThrongAgentId body = 0;
    REFUSED(INVALID, "radius", throng_body_create(world, 3, 3, -1, &body));
    REFUSED(NO_ROOM, "", throng_body_create(world, 90, 3, 0, &body));
    OK(throng_body_create(world, 12, 12, 0, &body));
    ck_assert(info_of(world, body).body);
    ck_assert_double_eq_tol(trait_of(world, body, THRONG_TRAIT_RADIUS), 0.3, 1e-6);
    DEF(Spawn, spawn, fans);
    fans.at = AT_NAME("lawn");
    fans.goal = AT_AGENT(body);
    OK(throng_agent_spawn_many(world, &fans, 30, NULL));
    run_seconds(world, 15);
    ck_assert_double_eq(distance_from(world, body, 12, 12), 0);
    ck_assert_int_eq(count_of(world, NULL), 30);

    OK(throng_body_move(world, body, 6, 15));
    run_seconds(world, 1);
    ck_assert_double_eq(distance_from(world, body, 6, 15), 0);
    REFUSED(INVALID, "nan", throng_body_move(world, body, NAN, 1));
    REFUSED(INVALID, "nan", throng_body_slide(world, body, 1, NAN));
    REFUSED(STATE, "body", throng_agent_go(world, body, &AT_NAME("well"), 0));
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_sliding_body_stops_at_walls_and_people)
{
    ThrongWorld *world = town_world();
    ThrongAgentId body = 0;
    OK(throng_body_create(world, 18, 3, 0.5, &body));
    OK(throng_body_slide(world, body, 10, 2));
    ck_assert_double_lt(distance_from(world, body, 19.4, 5), 0.05);

    spawn_at(world, NULL, 8, 8);
    OK(throng_body_move(world, body, 3, 8));
    OK(throng_body_slide(world, body, 5, 0));
    ck_assert_double_eq_tol(distance_from(world, body, 8, 8), 0.75, 0.1);
    throng_world_destroy(world);
}
END_TEST

/* How far apart two idle agents end up, from that far, when steered by one behaviour. */
static double distance_after(ThrongBehavior behavior, double apart)
{
    ThrongWorld *world = town_world();
    DEF(Behavior, behavior, only);
    only.behavior = behavior;
    only.radius = 4;
    DEF(Steering, steering, steering);
    steering.behaviors = &only;
    steering.behavior_count = 1;
    DEF(Traits, traits, traits);
    traits.steering = &steering;
    const ThrongAgentId pair[] = {spawn_at(world, NULL, 8, 8), spawn_at(world, NULL, 8 + apart, 8)};
    set_traits(world, pair[0], &traits);
    set_traits(world, pair[1], &traits);
    run_seconds(world, 5);
    const ThrongAgentInfo first = info_of(world, pair[0]);
    const double distance = distance_from(world, pair[1], first.x, first.y);
    throng_world_destroy(world);
    return distance;
}

START_TEST(steering_moves_those_without_an_order)
{
    ck_assert_double_gt(distance_after(THRONG_BEHAVIOR_SEPARATION, 1), 2);
    ck_assert_double_lt(distance_after(THRONG_BEHAVIOR_COHESION, 3), 2);
}
END_TEST

SUITE("agent", a_newcomer_has_the_stated_defaults, a_bad_spawn_makes_nobody, a_spawn_in_a_wall_moves_up_to_two_metres,
      many_spread_over_a_place_or_around_a_point, a_removed_agents_id_stays_dead, overrides_outlast_a_change_of_kind,
      an_order_leads_to_any_sort_of_place, a_bad_order_leaves_the_last_one_standing,
      an_agent_stops_turns_and_leaves_when_told, a_body_is_exactly_where_the_game_puts_it,
      a_sliding_body_stops_at_walls_and_people, steering_moves_those_without_an_order)
