/* Steering through throng.h alone. The Lua specs check each behaviour. */
#include "support/ledger.h"
#include "support/town.h"

static ThrongBehaviorDef behavior_of(ThrongBehavior type, ThrongPlace target)
{
    DEF(Behavior, behavior, def);
    def.behavior = type;
    def.target = target;
    return def;
}

static ThrongStatus steer(ThrongWorld *world, ThrongAgentId id, ThrongMixer mixer, const ThrongBehaviorDef *behaviors,
                          int32_t count)
{
    DEF(Steering, steering, steering);
    steering.behaviors = behaviors;
    steering.behavior_count = count;
    steering.mixer = mixer;
    DEF(Traits, traits, traits);
    traits.steering = &steering;
    DEF(Change, change, change);
    change.traits = &traits;
    return throng_agent_set(world, id, &change);
}

START_TEST(forces_come_back_in_order_of_priority)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 5, 5);
    ThrongBehaviorDef behaviors[] = {behavior_of(THRONG_BEHAVIOR_FLEE, AT_POINT(5, 2)),
                                     behavior_of(THRONG_BEHAVIOR_SEEK, AT_POINT(8, 5))};
    behaviors[1].rank = 1;
    behaviors[1].weight = 0.75;
    OK(steer(world, id, THRONG_MIXER_PRIORITY, behaviors, 2));
    double mass, max_force, total[2];
    OK(throng_agent_mass(world, id, &mass, &max_force));

    ThrongForce forces[THRONG_BEHAVIOR_COUNT];
    int32_t count;
    OK(throng_agent_forces(world, id, forces, LENGTH(forces), &count, total));
    ck_assert_int_eq(count, 2);
    ck_assert_str_eq(throng_behavior_name(forces[0].behavior), "seek");
    ck_assert_double_eq_tol(forces[1].y, max_force, 1e-4);
    ck_assert_double_eq_tol(forces[1].share, 0.25, 1e-4);
    ck_assert_double_eq_tol(total[0], 0.75 * max_force, 1e-4);
    ck_assert_double_eq_tol(total[1], 0.25 * max_force, 1e-4);
    OK(throng_agent_forces(world, id, forces, 1, &count, NULL));
    ck_assert_int_eq(count, 1);
    throng_world_destroy(world);
}
END_TEST

START_TEST(the_hosts_points_and_shapes_are_copied)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId id = spawn_at(world, NULL, 3, 3);
    double points[] = {3, 3, 8, 3, 8, 8};
    ThrongShape pen = *RECT(1, 1, 12, 12);
    ThrongBehaviorDef behaviors[] = {behavior_of(THRONG_BEHAVIOR_FOLLOW_PATH, (ThrongPlace){0}),
                                     behavior_of(THRONG_BEHAVIOR_CONTAIN, AT_SHAPE(&pen))};
    behaviors[0].points = points;
    behaviors[0].point_count = 3;
    OK(steer(world, id, THRONG_MIXER_WEIGHTED, behaviors, 2));
    points[4] = pen.w = 0;
    run_seconds(world, 12);
    ck_assert_double_lt(distance_from(world, id, 8, 8), 0.1);
    DEF(Traits, traits, traits);
    OK(throng_agent_traits(world, id, &traits));
    ck_assert_double_eq(traits.steering->behaviors[1].target.shapes->w, 12);
    throng_world_destroy(world);
}
END_TEST

START_TEST(bad_steering_and_bad_pushes_change_nothing)
{
    ThrongWorld *world = town_world();
    const ThrongAgentId ids[] = {spawn_at(world, NULL, 3, 3), 12345};
    ThrongBehaviorDef twice[] = {behavior_of(THRONG_BEHAVIOR_SEEK, AT_NAME("well")),
                                 behavior_of(THRONG_BEHAVIOR_SEEK, AT_NAME("stall"))};
    REFUSED(INVALID, "seek: is given twice", steer(world, ids[0], THRONG_MIXER_WEIGHTED, twice, 2));
    REFUSED(INVALID, "mixer", steer(world, ids[0], (ThrongMixer)9, twice, 1));
    twice[0].behavior = THRONG_BEHAVIOR_COUNT;
    REFUSED(INVALID, "no behaviour", steer(world, ids[0], THRONG_MIXER_WEIGHTED, twice, 1));
    twice[0].behavior = THRONG_BEHAVIOR_FOLLOW_PATH;
    twice[0].point_count = 2;
    REFUSED(INVALID, "follow_path.points", steer(world, ids[0], THRONG_MIXER_WEIGHTED, twice, 1));
    REFUSED(INVALID, "x", throng_agent_push(world, ids[0], NAN, 0));
    REFUSED(GONE, "12345", throng_world_push(world, ids, (const double[]){1, 1, 1, 1}, 2));

    const uint64_t before = throng_world_hash(world);
    OK(throng_agent_push(world, ids[0], 1, 0));
    ck_assert_uint_ne(throng_world_hash(world), before);
    throng_world_destroy(world);
}
END_TEST

/* Returns whether the allocation of that number, counted from the steering on, was ever asked for. */
static bool steers_despite_failure(long failing)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = ledger_world_def(&ledger, 1);
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, &def);
    const ThrongAgentId id = spawn_at(world, NULL, 17, 4);
    run_seconds(world, 0.1);
    ledger.fail_from = ledger.fail_to = ledger.requests + failing;

    const ThrongBehaviorDef behaviors[] = {behavior_of(THRONG_BEHAVIOR_CONTAIN, AT_SHAPE(RECT(0, 0, 40, 20))),
                                           behavior_of(THRONG_BEHAVIOR_FOLLOW_FLOW, AT_POINT(24, 6))};
    if (steer(world, id, THRONG_MIXER_WEIGHTED, behaviors, 2) == THRONG_ERROR_MEMORY)
        OK(steer(world, id, THRONG_MIXER_WEIGHTED, behaviors, 2));
    if (throng_agent_push(world, id, 0, 0) == THRONG_ERROR_MEMORY) OK(throng_agent_push(world, id, 0, 0));
    int32_t refusals = run_after_shortage(world, 16);
    ck_assert_double_lt(distance_from(world, id, 24, 6), 1.5);

    const long warm = ledger.requests;
    refusals += run_after_shortage(world, 2);
    ck_assert_int_le(refusals, warm >= ledger.fail_from ? 1 : 0);
    ck_assert_int_eq(ledger.requests, warm);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    return warm >= ledger.fail_from;
}

START_TEST(steering_survives_any_failed_allocation)
{
    long failing = 1;
    while (steers_despite_failure(failing)) failing++;
    ck_assert_int_gt(failing, 5);
}
END_TEST

SUITE("steering", forces_come_back_in_order_of_priority, the_hosts_points_and_shapes_are_copied,
      bad_steering_and_bad_pushes_change_nothing, steering_survives_any_failed_allocation)
