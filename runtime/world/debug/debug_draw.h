/* What the overlays draw with. Points and radii are metres here, and widths are pixels. */
#ifndef THRONG_DEBUG_DEBUG_DRAW_H
#define THRONG_DEBUG_DEBUG_DRAW_H

#include "nav/graph/navmesh_view.h"
#include "world/debug/debug_view.h"

enum { LABEL_BYTES = 96, MOST_LABELS = 256 };

/* Everything that overlays keep between calls. None of it is simulation state. */
typedef struct Sketchbook {
    ARRAY(ThrongMark) marks;
    ARRAY(uint64_t) keys;
    ARRAY(int32_t) subjects;
    ARRAY(float) cells;
    ARRAY(int32_t) tallies;
    char labels[MOST_LABELS][LABEL_BYTES];
    NavmeshView *navmesh_view;
    uint64_t flow_target; /* the hash of the one whose field was last shown */
    struct Trails *trails;
    struct Timings *timings;
} Sketchbook;

typedef struct LegendEntry {
    const char *label;
    uint32_t color;
} LegendEntry;

/* An entry that the legend leaves empty stands for the steering behaviour of that number. */
LegendEntry legend_entry(const LegendEntry *legend, int32_t entry);

/* One call's drawing. */
typedef struct Sketch {
    const DebugView *world;
    const Crowd *crowd; /* the world's */
    Memory *memory;
    Sketchbook *book;
    ThrongViewDef frame; /* the view, as the host gave it */
    Box view, ground;    /* the second is the part of the first that is on the level, and may be inside out */
    float pixel;         /* m */
    float lag;           /* s by which drawing is ahead of the last tick; not above 0 */
    int32_t only;        /* a slot, or 0 for everybody */
    const Kind *kind;    /* or NULL for any */
    int32_t max_agents;

    ThrongOverlay overlay;     /* in hand */
    const LegendEntry *legend; /* its own */
    int32_t room;              /* for its marks */
    int32_t label_count;
    uint32_t cut_short;
    bool out_of_memory;
} Sketch;

/* How a mark looks. Its colour is that of an entry in the legend of the overlay in hand. */
typedef struct Ink {
    int32_t entry;
    float opacity, width;
} Ink;

/* NULL is fine for both. The first is for when the level goes, as in a restore. */
void sketchbook_forget_level(Sketchbook *book);
void sketchbook_free(Sketchbook *book, Memory *memory);

/* Whom an overlay is about: the one agent, or up to so many of those in view, from its middle outward. The slots last
 * until the next call. */
typedef struct Subjects {
    const int32_t *slots;
    int32_t count;
} Subjects;

Subjects sketch_subjects(Sketch *sketch, int32_t most);
/* For what would be a tangle if drawn for all: the few of each profile with the lowest slots, among those who pass. */
Subjects sketch_few(Sketch *sketch, bool (*passes)(const Crowd *crowd, int32_t slot));

/* Where the agent is drawn. */
Vec2 sketch_position(const Sketch *sketch, int32_t slot);
static inline void sketch_cut_short(Sketch *sketch) { sketch->cut_short |= 1U << sketch->overlay; }
static inline bool sketch_sees_ground(const Sketch *sketch)
{
    return sketch->ground.low.x < sketch->ground.high.x && sketch->ground.low.y < sketch->ground.high.y;
}

/* Square cells over a box. Their side is a power of two, and they keep their places as the box moves. */
typedef struct Lattice {
    Vec2 origin;
    float spacing;
    int32_t columns, rows;
} Lattice;

/* With a side of at least `finest`, and not many more cells than `most`. */
Lattice lattice_over(Box box, float finest, int32_t most);
static inline Vec2 lattice_point(const Lattice *lattice, float column, float row)
{
    return vec_along(lattice->origin, vec(column, row), lattice->spacing);
}

/* A mark for the caller to place, or NULL when there is no room. */
ThrongMark *sketch_mark(Sketch *sketch, ThrongMarkShape shape, Ink ink);
/* The same, of text. */
ThrongMark *sketch_words(Sketch *sketch, int32_t entry, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* NULL is fine. */
void sketch_place(const Sketch *sketch, ThrongMark *mark, Vec2 point);

/* These leave out what is not in view. */
void sketch_line(Sketch *sketch, Ink ink, Vec2 from, Vec2 to);
void sketch_arrow(Sketch *sketch, Ink ink, Vec2 from, Vec2 to);
void sketch_triangle(Sketch *sketch, Ink ink, Vec2 a, Vec2 b, Vec2 c);
void sketch_box(Sketch *sketch, Ink ink, Box box);
void sketch_ring(Sketch *sketch, Ink ink, Vec2 center, float radius);
void sketch_disc(Sketch *sketch, Ink ink, Vec2 center, float radius);

#define SKETCH_LABEL(sketch, entry, point, ...)                                                                        \
    (box_contains((sketch)->view, point) ? sketch_place(sketch, sketch_words(sketch, entry, __VA_ARGS__), point)       \
                                         : (void)0)

#endif
