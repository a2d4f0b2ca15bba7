/* Debug draw: the marks that overlays are made of. Points and radii are metres here, and widths are pixels. */
#ifndef THRONG_DEBUG_DEBUG_DRAW_H
#define THRONG_DEBUG_DEBUG_DRAW_H

#include "nav/graph/navmesh_view.h"
#include "world/debug/debug_view.h"

enum { LABEL_BYTES = 96, MOST_LABELS = 256 };

/* Everything that overlays and inspection keep between calls. None of it is simulation state. */
typedef struct DebugDrawState {
    ARRAY(ThrongMark) marks;
    ARRAY(uint64_t) keys;
    ARRAY(int32_t) selected;
    ARRAY(float) cells;
    ARRAY(int32_t) tallies;
    char labels[MOST_LABELS][LABEL_BYTES];
    NavmeshView *navmesh_view;
    uint64_t flow_target; /* the hash of the target whose field was last shown */
    struct Trails *trails;
    struct Timings *timings;
    /* The last steering that was read back, in real coordinates. */
    ThrongSteeringDef steering;
    ThrongBehaviorDef behaviors[THRONG_BEHAVIOR_COUNT];
    Region *regions[2 * THRONG_BEHAVIOR_COUNT];
} DebugDrawState;

typedef struct LegendEntry {
    const char *label;
    uint32_t color;
} LegendEntry;

/* An entry that the legend leaves empty stands for the steering behaviour of that number. */
LegendEntry legend_entry(const LegendEntry *legend, int32_t entry);

/* The state of one call for overlays. */
typedef struct DebugDraw {
    const DebugView *world;
    const Crowd *crowd; /* the world's */
    Memory *memory;
    DebugDrawState *state;
    ThrongViewDef frame; /* the view, as the host gave it */
    const Name *floor;   /* that it shows, or NULL for all */
    /* Each overlay is drawn once for each surface. These are for the one in hand, in the plane. */
    Box view, ground; /* the second is the part of the first that is on the level, and is inverted if there is none */
    Box slot;         /* marks that lie elsewhere are left out */
    Vec2 shift;       /* from real coordinates */
    int32_t surfaces_drawn; /* before it */
    float pixel;            /* m */
    float lag;              /* s from the last tick to the moment that is drawn; 0 or negative */
    int32_t only_slot;      /* or 0 for everybody */
    const Kind *kind;       /* or NULL for any */
    int32_t max_agents;

    ThrongOverlay overlay;     /* the one being drawn */
    const LegendEntry *legend; /* that overlay's */
    int32_t marks_left;        /* for that overlay */
    int32_t label_count;
    uint32_t cut_short;
    bool out_of_memory;
} DebugDraw;

/* How a mark looks. Its colour is that of an entry in the legend of the overlay being drawn. */
typedef struct MarkStyle {
    int32_t entry;
    float opacity, width;
} MarkStyle;

/* NULL is fine for both. The first is for when the level goes, as in a restore. */
void debug_draw_forget_level(DebugDrawState *state);
void debug_draw_free(DebugDrawState *state, Memory *memory);

/* The agents that an overlay shows: the one that was asked for, or up to `most` of those in view, from its middle
 * outward. The slots last until the next call. */
typedef struct AgentSelection {
    const int32_t *slots;
    int32_t count;
} AgentSelection;

AgentSelection debug_select_agents(DebugDraw *draw, int32_t most);
/* For marks that would be unreadable if drawn for all: of those who pass the test, the few of each profile with the
 * lowest slots. */
AgentSelection debug_select_few(DebugDraw *draw, bool (*passes)(const Crowd *crowd, int32_t slot));

/* Where the agent is drawn. */
Vec2 debug_agent_position(const DebugDraw *draw, int32_t slot);
static inline void debug_cut_short(DebugDraw *draw) { draw->cut_short |= 1U << draw->overlay; }
static inline bool debug_sees_ground(const DebugDraw *draw)
{
    return draw->ground.low.x < draw->ground.high.x && draw->ground.low.y < draw->ground.high.y;
}

/* Square cells over a box. Their side is a power of two, and they keep their places as the box moves. */
typedef struct DebugGrid {
    Vec2 origin;
    float spacing;
    int32_t columns, rows;
} DebugGrid;

/* With a side of at least `finest`, and not many more cells than `most`. */
DebugGrid debug_grid_over(Box box, float finest, int32_t most);
static inline Vec2 debug_grid_point(const DebugGrid *grid, float column, float row)
{
    return vec_along(grid->origin, vec(column, row), grid->spacing);
}

/* A mark for the caller to place, or NULL when the overlay has reached its limit. */
ThrongMark *debug_draw_mark(DebugDraw *draw, ThrongMarkShape shape, MarkStyle style);
/* The same, of text. */
ThrongMark *debug_draw_text(DebugDraw *draw, int32_t entry, const char *format, ...) PRINTF_LIKE(3, 4);
/* NULL is fine. */
void debug_place_mark(const DebugDraw *draw, ThrongMark *mark, Vec2 point);

/* These leave out what is not in view. */
void debug_draw_line(DebugDraw *draw, MarkStyle style, Vec2 from, Vec2 to);
void debug_draw_arrow(DebugDraw *draw, MarkStyle style, Vec2 from, Vec2 to);
void debug_draw_triangle(DebugDraw *draw, MarkStyle style, Vec2 a, Vec2 b, Vec2 c);
void debug_draw_box(DebugDraw *draw, MarkStyle style, Box box);
void debug_draw_ring(DebugDraw *draw, MarkStyle style, Vec2 center, float radius);
void debug_draw_disc(DebugDraw *draw, MarkStyle style, Vec2 center, float radius);

#define DEBUG_DRAW_LABEL(draw, entry, point, ...)                                                                      \
    (box_contains(box_common((draw)->view, (draw)->slot), point)                                                       \
         ? debug_place_mark(draw, debug_draw_text(draw, entry, __VA_ARGS__), point)                                    \
         : (void)0)

#endif
