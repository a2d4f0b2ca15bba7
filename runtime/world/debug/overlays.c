#include "world/debug/overlays.h"

#include "crowd/floors/across_seams.h"
#include "world/draw/floor_records.h"

static const Overlay *overlay_of(ThrongOverlay overlay)
{
    static const Overlay *const OVERLAYS[THRONG_OVERLAY_COUNT] = {
        &OVERLAY_DENSITY, &OVERLAY_NAVMESH,  &OVERLAY_MASKS,  &OVERLAY_FLOW,   &OVERLAY_TRAILS,
        &OVERLAY_ROUTES,  &OVERLAY_TIERS,    &OVERLAY_QUEUES, &OVERLAY_SLOTS,  &OVERLAY_NEIGHBORS,
        &OVERLAY_CONTEXT, &OVERLAY_WHISKERS, &OVERLAY_FORCES, &OVERLAY_TIMING, &OVERLAY_INCIDENTS};
    return (uint32_t)overlay < THRONG_OVERLAY_COUNT ? OVERLAYS[overlay] : NULL;
}

const char *overlay_name(ThrongOverlay overlay) { return overlay_of(overlay) ? overlay_of(overlay)->name : NULL; }

LegendEntry overlay_legend(ThrongOverlay overlay, int32_t entry)
{
    const Overlay *found = overlay_of(overlay);
    if (!found || entry < 0 || entry >= found->legend_count) return (LegendEntry){0};
    return legend_entry(found->legend, entry);
}

/* The view is real before and after. */
static void draw_on_surfaces(DebugDraw *draw, const Overlay *overlay)
{
    const Floors *floors = draw->crowd->floors;
    const Box real = draw->view;
    draw->surfaces_drawn = 0;
    if (!floors || overlay == &OVERLAY_TIMING) {
        draw->slot = floors_slot_box(NULL, real.low);
        overlay->draw(draw);
        return;
    }
    for (int32_t surface = 0; surface < floors_surface_count(floors); surface++) {
        if (!surface_is_shown(floors, surface, draw->floor)) continue;
        draw->shift = surface_shift(floors, surface);
        draw->slot = floors_surface(floors, surface)->slot.box;
        draw->view = box_shifted(real, draw->shift);
        draw->ground = surface_box(floors, surface, box_common(real, floors->bounds));
        if (!box_overlaps(draw->view, draw->slot)) continue;
        overlay->draw(draw);
        draw->surfaces_drawn++;
    }
    draw->view = real;
    draw->shift = vec(0, 0);
}

bool overlays_draw(DebugDraw *draw, uint32_t overlays, int32_t max_marks)
{
    draw->state->marks.count = 0;
    for (draw->overlay = 0; draw->overlay < THRONG_OVERLAY_COUNT; draw->overlay++) {
        const Overlay *overlay = overlay_of(draw->overlay);
        draw->legend = overlay->legend;
        draw->marks_left = max_marks;
        if (overlays & 1U << draw->overlay) draw_on_surfaces(draw, overlay);
    }
    return !draw->out_of_memory;
}
