/* Overlays and inspection from C. tests/lua/world/overlays_spec.lua checks what each overlay draws. */
#include "support/ledger.h"
#include "support/town.h"

enum { EVERY_OVERLAY = (1U << THRONG_OVERLAY_COUNT) - 1 };

static ThrongWorld *busy_town(const ThrongWorldDef *def)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    return world_of(&town.scene, def);
}

START_TEST(overlays_change_nothing_beside_a_tick_in_flight)
{
    DEF(World, world, threaded);
    threaded.threads = 3;
    ThrongWorld *plain = busy_town(NULL);
    ThrongWorld *world = busy_town(&threaded);
    DEF(Overlay, overlay, request);
    request.overlays = EVERY_OVERLAY;
    request.pixel = 0.25;
    ThrongMarks marks = {.size = sizeof marks};
    for (int32_t tick = 0; tick < 90; tick++) {
        OK(throng_world_step(plain, 1));
        OK(throng_world_begin_tick(world));
        OK(throng_world_overlays(world, &request, &marks));
        ck_assert_uint_eq(throng_world_hash(world), throng_world_hash(plain));
    }
    ck_assert_int_gt(marks.count, 100);
    for (int32_t i = 0; i < marks.count; i++) {
        const ThrongMark *mark = &marks.marks[i];
        uint32_t color = 0;
        ck_assert_ptr_nonnull(throng_overlay_legend(mark->overlay, mark->entry, &color));
        ck_assert(color == mark->color && (mark->text != NULL) == (mark->shape == THRONG_MARK_TEXT));
        ck_assert(isfinite(mark->x + mark->y + mark->x2 + mark->y2 + mark->x3 + mark->y3 + mark->radius));
        ck_assert(i == 0 || mark->overlay >= mark[-1].overlay);
    }
    throng_world_destroy(world);
    throng_world_destroy(plain);
}
END_TEST

START_TEST(a_bad_request_is_refused)
{
    ThrongWorld *world = town_world();
    ThrongMarks marks = {.size = sizeof marks};
    DEF(Overlay, overlay, good);
    DEF(View, view, view);
    ThrongOverlayDef request = good;
    REFUSED(INVALID, "def", throng_world_overlays(world, NULL, &marks));
    REFUSED(INVALID, "out_marks", throng_world_overlays(world, &request, NULL));
    request.overlays = EVERY_OVERLAY + 1;
    REFUSED(INVALID, "overlays", throng_world_overlays(world, &request, &marks));
    request = good;
    request.max_marks = 0;
    REFUSED(INVALID, "max_marks", throng_world_overlays(world, &request, &marks));
    request = good;
    request.agent = 77;
    REFUSED(GONE, "77", throng_world_overlays(world, &request, &marks));
    request = good;
    request.view = &view;
    view.whole = false;
    view.w = NAN;
    REFUSED(INVALID, "w", throng_world_overlays(world, &request, &marks));
    const ThrongAgentId id = spawn_at(world, NULL, 3, 3);
    REFUSED(INVALID, "NULL", throng_agent_order_info(world, id, NULL));
    ck_assert_str_eq(throng_overlay_name(THRONG_OVERLAY_FORCES), "forces");
    ck_assert(!throng_overlay_name(THRONG_OVERLAY_COUNT) && !throng_overlay_legend(THRONG_OVERLAY_FLOW, -1, NULL));
    throng_world_destroy(world);
}
END_TEST

START_TEST(overlays_survive_running_out_of_memory)
{
    DEF(Overlay, overlay, request);
    DEF(View, view, corner);
    corner.whole = false;
    corner.w = corner.h = 3.5;
    request.view = &corner;
    request.overlays = EVERY_OVERLAY;
    request.pixel = 0.1;
    int32_t refusals = 0;
    for (ThrongStatus status = THRONG_ERROR_MEMORY; status != THRONG_OK; refusals++) {
        Ledger ledger = ledger_open();
        const ThrongWorldDef def = ledger_world_def(&ledger, 1);
        ThrongWorld *world = busy_town(&def);
        spawn_at(world, "guard", 3, 3);
        ledger.fail_from = ledger.fail_to = ledger.requests + 1 + refusals;
        ThrongMarks marks = {.size = sizeof marks};
        status = throng_world_overlays(world, &request, &marks);
        ck_assert(status == THRONG_OK || status == THRONG_ERROR_MEMORY);
        ledger.fail_from = ledger.fail_to = 0;
        OK(throng_world_overlays(world, &request, &marks));
        throng_world_destroy(world);
        ledger_assert_empty(&ledger);
    }
    ck_assert_int_gt(refusals, 10);
}
END_TEST

SUITE("overlay", overlays_change_nothing_beside_a_tick_in_flight, a_bad_request_is_refused,
      overlays_survive_running_out_of_memory)
