/* The list of overlays. Each overlay_*.c file draws a few of them. */
#ifndef THRONG_DEBUG_OVERLAYS_H
#define THRONG_DEBUG_OVERLAYS_H

#include "world/debug/debug_draw.h"
#include "world/debug/tick_passes.h"

typedef struct Overlay {
    const char *name;
    void (*draw)(DebugDraw *draw);
    const LegendEntry *legend;
    int32_t legend_count;
} Overlay;

#define DEFINE_OVERLAY(symbol, name, draw, legend) const Overlay symbol = {name, draw, legend, COUNT_OF(legend)}

extern const Overlay OVERLAY_FORCES, OVERLAY_WHISKERS, OVERLAY_CONTEXT, OVERLAY_NEIGHBORS, OVERLAY_FLOW,
    OVERLAY_NAVMESH, OVERLAY_ROUTES, OVERLAY_SLOTS, OVERLAY_QUEUES, OVERLAY_MASKS, OVERLAY_TIERS, OVERLAY_TRAILS,
    OVERLAY_DENSITY, OVERLAY_TIMING, OVERLAY_INCIDENTS;

/* NULL if there is no such overlay. */
const char *overlay_name(ThrongOverlay overlay);
/* Its label is NULL if there is no such entry. */
LegendEntry overlay_legend(ThrongOverlay overlay, int32_t entry);

/* Replaces the marks with those of the overlays, a bit for each. False when memory runs out. */
bool overlays_draw(DebugDraw *draw, uint32_t overlays, int32_t max_marks);

/* At the end of each tick, once overlays have been asked for. They allocate nothing. */
void trails_record(DebugDrawState *state, const Crowd *crowd);
void timings_record(DebugDrawState *state, int64_t tick, const double pass_ms[PASS_COUNT]);

#endif
