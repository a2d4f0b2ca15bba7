/* The numbers that a snapshot's state holds, and the units that it counts in. Changing one misreads every old save. */
#include "behavior/squads/squad.h"
#include "support/town.h"

#define IN_ORDER(...) expect_in_order((const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})), #__VA_ARGS__)

static void expect_in_order(const int *values, int32_t count, const char *names)
{
    for (int32_t i = 0; i < count; i++) ck_assert_msg(values[i] == i, "number %d has moved, of %s", i, names);
}

/* throng.h's are held by tests/promise. */
START_TEST(enums_keep_their_numbers)
{
    IN_ORDER(VERB_STAND, VERB_GO, VERB_CHASE, VERB_WALK_PATH, VERB_LEAVE, VERB_BE_LED);
    IN_ORDER(SOURCE_HOST, SOURCE_ROUTINE, SOURCE_SQUAD, SOURCE_REACTION, SOURCE_GROUP, SOURCE_WAYFINDING, SOURCE_VISIT);
    IN_ORDER(PHASE_IDLE, PHASE_MOVING, PHASE_BLOCKED, PHASE_WAITING, PHASE_APPROACHING, PHASE_HOLDING, PHASE_FAILED);
    IN_ORDER(MEANS_NONE, MEANS_UNDECIDED, MEANS_STRAIGHT, MEANS_FIELD, MEANS_ROUTE, MEANS_PATH);
    IN_ORDER(SPOT_NONE, SPOT_REFUSED, SPOT_ASKED, SPOT_AROUND, SPOT_INSIDE);
    IN_ORDER(GAZE_NONE, GAZE_POINT, GAZE_AGENT);
    IN_ORDER(PLACE_NONE, PLACE_POINT, PLACE_REGION, PLACE_NAME, PLACE_AGENT, PLACE_EXITS, PLACE_PATH, PLACE_SQUAD);
    IN_ORDER(PROXIMITY_UNKNOWN, PROXIMITY_NEAR, PROXIMITY_FAR);
    IN_ORDER(WAYFINDING_NONE, WAYFINDING_WALKING, WAYFINDING_LOOKING);
    IN_ORDER(GROUP_WALKING, GROUP_STANDING_BY, GROUP_ARRIVED);
    IN_ORDER(REACTION_NONE, REACTION_NOTICING, REACTION_MOVING, REACTION_WATCHING, REACTION_CALMING,
             REACTION_RETURNING);
    IN_ORDER(EXTEND_NONE, EXTEND_STRAIGHT, EXTEND_BY_ROUTE);
}
END_TEST

START_TEST(units_keep_their_sizes)
{
    ck_assert_int_eq(SLOT_BITS, 24);
    ck_assert_int_eq(GENERATION_BITS, 22);
    ck_assert_int_eq(PACE_STEPS, 64);
    ck_assert_int_eq(MOST_FOCI, 64);
    ck_assert_int_eq(BREADCRUMB_COUNT, 64);
    ck_assert_float_eq(TRACK_STEP, 0.5F);
}
END_TEST

SUITE("snapshot_numbers", enums_keep_their_numbers, units_keep_their_sizes)
