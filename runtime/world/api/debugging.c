/* The calls for overlays, and for inspecting an agent's order and forces. */
#include "world/api/checks.h"
#include "world/debug/inspection.h"
#include "world/debug/overlays.h"
#include "world/readers/defs.h"

static const double DEFAULT_PIXELS = 1280; /* across a view */

enum { MOST_MARKS = 4000000 };

const char *throng_overlay_name(ThrongOverlay overlay) { return overlay_name(overlay); }

const char *throng_overlay_legend(ThrongOverlay overlay, int32_t entry, uint32_t *out_color)
{
    const LegendEntry found = overlay_legend(overlay, entry);
    if (found.label && out_color) *out_color = found.color;
    return found.label;
}

static ThrongStatus read_frame(ThrongWorld *world, const ThrongOverlayDef *def, DebugDraw *draw)
{
    const Units *units = &world->crowd.units;
    const Box bounds = crowd_bounds(&world->crowd);
    ThrongViewDef *frame = &draw->frame;
    *frame = DEFAULT_DEFS.view;
    if (def->view) TRY(def_read(frame, sizeof *frame, def->view, 0, &world->error));
    if (!(frame->alpha < 0)) TRY(check_number(&world->error, "alpha", frame->alpha, 0, 1));
    const float alpha = frame->alpha < 0 ? clock_alpha(&world->clock) : (float)frame->alpha;
    if (frame->whole) {
        frame->x = units_x_out(units, bounds.low.x);
        frame->y = units_y_out(units, bounds.low.y);
        frame->w = units_length_out(units, bounds.high.x - bounds.low.x);
        frame->h = units_length_out(units, bounds.high.y - bounds.low.y);
    }
    TRY(check_number(&world->error, "w", frame->w, 0, 1e9));
    TRY(check_number(&world->error, "h", frame->h, 0, 1e9));
    TRY(check_number(&world->error, "pixel", def->pixel, 0, 1e9));
    TRY(read_real_point(&world->reader, "view", frame->x, frame->y, &draw->view.low));
    draw->view.high = vec_add(draw->view.low, vec(units_length_in(units, frame->w), units_length_in(units, frame->h)));
    draw->pixel =
        clamp_float(units_length_in(units, def->pixel > 0 ? def->pixel : frame->w / DEFAULT_PIXELS), 1e-6F, 1e9F);
    draw->lag = (alpha - 1) * TICK_SECONDS;
    draw->ground = box_common(draw->view, bounds);
    int32_t surface = GROUND_FLOOR;
    if (frame->floor) TRY(read_surface(&world->reader, frame->floor, &surface));
    if (frame->floor && world->crowd.floors) draw->floor = floors_surface(world->crowd.floors, surface)->name;
    return THRONG_OK;
}

static ThrongStatus read_request(ThrongWorld *world, const ThrongOverlayDef *def, DebugDraw *draw)
{
    TRY(check_number(&world->error, "overlays", def->overlays, 0, (1U << (uint32_t)THRONG_OVERLAY_COUNT) - 1));
    TRY(check_number(&world->error, "max_agents", def->max_agents, 0, THRONG_MAX_AGENTS));
    TRY(check_number(&world->error, "max_marks", def->max_marks, 1, MOST_MARKS));
    TRY(read_frame(world, def, draw));
    if (def->agent) TRY(read_agent_id(&world->reader, def->agent, &draw->only_slot));
    Kind *kind = NULL;
    if (def->kind) TRY(read_kind(&world->reader, def->kind, &kind));
    draw->kind = kind;
    draw->max_agents = def->max_agents;
    return THRONG_OK;
}

ThrongStatus throng_world_overlays(ThrongWorld *world, const ThrongOverlayDef *request, ThrongMarks *out_marks)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_marks);
    READ_DEF(ThrongOverlayDef, def, DEFAULT_DEFS.overlay, request, 0, &world->error);
    const DebugView view = world_debug_view(world);
    DebugDraw draw = {.world = &view, .crowd = view.crowd, .memory = &world->memory};
    TRY(read_request(world, &def, &draw));
    if (!world->debug_draw) world->debug_draw = NEW(&world->memory, DebugDrawState, 1);
    if (!world->debug_draw) return FAIL_MEMORY(&world->error);

    draw.state = world->debug_draw;
    if (!overlays_draw(&draw, def.overlays, def.max_marks)) return FAIL_MEMORY(&world->error);
    const ThrongMarks marks = {sizeof marks, draw.state->marks.count, draw.state->marks.items, draw.cut_short};
    return def_write(out_marks, &marks, sizeof marks, &world->error);
}

ThrongStatus throng_agent_order_info(ThrongWorld *world, ThrongAgentId id, ThrongOrderInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const ThrongOrderInfo filled = inspect_order(&world->orders, slot);
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_agent_forces(ThrongWorld *world, ThrongAgentId id, ThrongForce *out_forces, int32_t capacity,
                                 int32_t *out_count, double *out_total)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    TRY(check_count(&world->reader, "out_forces", capacity, out_forces));
    NEED(world, out_count);
    const DebugView view = world_debug_view(world);
    ThrongForce total;
    *out_count = inspect_forces(&view, slot, out_forces, capacity, &total);
    if (out_total) memcpy(out_total, (const double[]){total.x, total.y}, 2 * sizeof(double));
    return THRONG_OK;
}
