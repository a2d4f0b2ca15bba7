/* Choosing an avoidance model, and doing without contacts, through throng.h. */
#include "support/town.h"

static ThrongTraitsDef traits_of(ThrongWorld *world, ThrongAgentId id)
{
    ThrongTraitsDef traits = {.size = sizeof traits};
    OK(throng_agent_traits(world, id, &traits));
    return traits;
}

/* The narrowest gap between two who change places. */
static double meet(ThrongAvoidance model, ThrongSwitch contacts)
{
    ThrongWorld *world = town_world();
    DEF(Traits, traits, traits);
    traits.avoidance = model;
    traits.contacts = contacts;
    const double xs[] = {1, 9};
    ThrongAgentId ids[2];
    for (int i = 0; i < 2; i++) {
        ids[i] = spawn_at(world, NULL, xs[i], 8);
        set_traits(world, ids[i], &traits);
        OK(throng_agent_go(world, ids[i], &AT_POINT(xs[1 - i], 8), 0));
    }
    double gap = INFINITY;
    for (int tick = 0; tick < 300; tick++) {
        OK(throng_world_step(world, 1));
        gap = fmin(gap, narrowest_gap(world));
    }
    for (int i = 0; i < 2; i++) ck_assert_int_eq(info_of(world, ids[i]).status, THRONG_AGENT_ARRIVED);
    throng_world_destroy(world);
    return gap;
}

START_TEST(models_keep_bodies_apart_without_the_help_of_contacts)
{
    ck_assert_double_gt(meet(THRONG_AVOIDANCE_ORCA, THRONG_SWITCH_OFF), 0);
    ck_assert_double_gt(meet(THRONG_AVOIDANCE_SOCIAL_FORCE, THRONG_SWITCH_OFF), 0);
    ck_assert_double_lt(meet(THRONG_AVOIDANCE_NONE, THRONG_SWITCH_OFF), -0.4);
}
END_TEST

START_TEST(what_is_not_given_stays)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 2, 8);
    ck_assert_int_eq(traits_of(world, id).avoidance, THRONG_AVOIDANCE_DEFAULT);
    ck_assert_int_eq(traits_of(world, id).contacts, THRONG_SWITCH_ON);
    set_traits(world, id, &(ThrongTraitsDef){.size = sizeof(ThrongTraitsDef), .avoidance = THRONG_AVOIDANCE_ORCA});
    set_traits(world, id, &(ThrongTraitsDef){.size = sizeof(ThrongTraitsDef), .contacts = THRONG_SWITCH_OFF});
    ck_assert_int_eq(traits_of(world, id).avoidance, THRONG_AVOIDANCE_ORCA);
    ck_assert_int_eq(traits_of(world, id).contacts, THRONG_SWITCH_OFF);
    throng_world_destroy(world);
}
END_TEST

START_TEST(unknown_values_are_refused)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 2, 8);
    DEF(Traits, traits, traits);
    DEF(Change, change, change);
    change.traits = &traits;
    traits.avoidance = THRONG_AVOIDANCE_COUNT;
    REFUSED(INVALID, "avoidance", throng_agent_set(world, id, &change));
    traits.avoidance = THRONG_AVOIDANCE_NONE;
    traits.contacts = (ThrongSwitch)3;
    REFUSED(INVALID, "contacts", throng_agent_set(world, id, &change));
    throng_world_destroy(world);
}
END_TEST

SUITE("avoidance", models_keep_bodies_apart_without_the_help_of_contacts, what_is_not_given_stays,
      unknown_values_are_refused)
