#include "world/debug/debug_draw.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "world/scene/behavior_specs.h"

#include <stdarg.h>
#include <stdio.h>

static const float HEAD_PIXELS = 5.5F;
static const float SHORTEST_ARROW = 2.5F; /* pixels */
static const float FIRST_REACH = 4;       /* m */
static const float SUBJECT_MARGIN = 1;    /* m beyond the view, from where an agent's marks reach into it */

enum {
    FEW = 6,
    SURPLUS = 4,      /* times as many are gathered as wanted, at most, to pick the nearest from */
    MOST_SEEN = 50000 /* bounds the search for a rare kind */
};

void sketchbook_forget_level(Sketchbook *book)
{
    if (!book) return;
    navmesh_view_destroy(book->navmesh_view);
    book->navmesh_view = NULL;
}

void sketchbook_free(Sketchbook *book, Memory *memory)
{
    if (!book) return;
    ARRAY_FREE(memory, book->marks);
    ARRAY_FREE(memory, book->keys);
    ARRAY_FREE(memory, book->subjects);
    ARRAY_FREE(memory, book->cells);
    ARRAY_FREE(memory, book->tallies);
    navmesh_view_destroy(book->navmesh_view);
    memory_free(memory, book->trails);
    memory_free(memory, book->timings);
    memory_free(memory, book);
}

typedef struct Muster {
    const Sketch *sketch;
    Vec2 middle;
    uint64_t *keys;
    int32_t count, capacity, seen;
} Muster;

static bool muster_agent(void *context, int32_t slot, Vec2 position)
{
    Muster *muster = context;
    const Agent *agent = &muster->sketch->crowd->agents[slot];
    const Kind *kind = muster->sketch->kind;
    if (!agent->body && (!kind || agent->profile->kind == kind))
        muster->keys[muster->count++] = sort_key(vec_distance_squared(position, muster->middle), slot);
    return muster->count < muster->capacity && ++muster->seen < MOST_SEEN + muster->capacity;
}

/* Looks in ever larger boxes, so that the cost follows how many are wanted and not how many are in view. */
static bool muster_outward(Muster *muster, int32_t most)
{
    const Box view = box_grow(muster->sketch->ground, SUBJECT_MARGIN);
    const float farthest = max_float(view.high.x - view.low.x, view.high.y - view.low.y) / 2;
    muster->middle = box_center(view);
    float reach = FIRST_REACH;
    while (true) {
        muster->count = muster->seen = 0;
        const Box box = box_common(box_around(muster->middle, reach), view);
        if (!crowd_visit_all(muster->sketch->crowd, box, NULL, muster_agent, muster)) return false;
        if (reach >= farthest) return muster->count <= most;
        if (muster->count > most) return false;
        reach *= 1.5F;
    }
}

Subjects sketch_subjects(Sketch *sketch, int32_t most)
{
    if (sketch->only) return (Subjects){&sketch->only, 1};
    if (!sketch_sees_ground(sketch)) return (Subjects){0};
    Sketchbook *book = sketch->book;
    Memory *memory = sketch->memory;
    const int32_t capacity = min_int(SURPLUS * most, sketch->crowd->population) + 1;
    if (!ARRAY_RESERVE(memory, book->keys, 2 * (int64_t)capacity) || !ARRAY_RESERVE(memory, book->subjects, capacity)) {
        sketch->out_of_memory = true;
        return (Subjects){0};
    }
    Muster muster = {sketch, .keys = book->keys.items, .capacity = capacity};
    if (!muster_outward(&muster, most)) sketch_cut_short(sketch);
    const uint64_t *sorted = sort_keys_by_value(muster.keys, muster.keys + capacity, muster.count);
    const int32_t count = min_int(muster.count, most);
    for (int32_t i = 0; i < count; i++) book->subjects.items[i] = (int32_t)(uint32_t)sorted[i];
    return (Subjects){book->subjects.items, count};
}

Subjects sketch_few(Sketch *sketch, bool (*passes)(const Crowd *crowd, int32_t slot))
{
    const Subjects all = sketch_subjects(sketch, sketch->max_agents);
    if (sketch->only) return (Subjects){all.slots, passes(sketch->crowd, sketch->only)};
    uint64_t *keys = sketch->book->keys.items;
    int32_t *few = sketch->book->subjects.items;
    int32_t passed = 0;
    for (int32_t i = 0; i < all.count; i++) {
        const uint64_t profile = (uint64_t)sketch->crowd->agents[all.slots[i]].profile->id;
        if (passes(sketch->crowd, all.slots[i])) keys[passed++] = profile << 32U | (uint32_t)all.slots[i];
    }
    sort_keys(keys, passed);
    int32_t count = 0;
    for (int32_t i = 0; i < passed; i++)
        if (i < FEW || keys[i - FEW] >> 32U != keys[i] >> 32U) few[count++] = (int32_t)(uint32_t)keys[i];
    return (Subjects){few, count};
}

Vec2 sketch_position(const Sketch *sketch, int32_t slot)
{
    const float lag = sketch->crowd->agents[slot].body ? 0 : sketch->lag;
    return vec_along(crowd_position(sketch->crowd, slot), crowd_velocity(sketch->crowd, slot), lag);
}

Lattice lattice_over(Box box, float finest, int32_t most)
{
    const Vec2 size = vec_sub(box.high, box.low);
    const float fitting = max_float(sqrtf(size.x * size.y / (float)most), (size.x + size.y) / (float)most);
    float spacing = 1.0F / 32;
    while (spacing < max_float(finest, fitting)) spacing *= 2;
    const Vec2 origin = vec(floorf(box.low.x / spacing) * spacing, floorf(box.low.y / spacing) * spacing);
    return (Lattice){origin, spacing, (int32_t)((box.high.x - origin.x) / spacing) + 1,
                     (int32_t)((box.high.y - origin.y) / spacing) + 1};
}

LegendEntry legend_entry(const LegendEntry *legend, int32_t entry)
{
    if (legend[entry].label) return legend[entry];
    return (LegendEntry){BEHAVIOR_SPECS[entry].key, BEHAVIOR_SPECS[entry].color};
}

ThrongMark *sketch_mark(Sketch *sketch, ThrongMarkShape shape, Ink ink)
{
    if (sketch->room == 0) {
        sketch_cut_short(sketch);
        return NULL;
    }
    const ThrongMark mark = {.shape = (uint8_t)shape,
                             .overlay = (uint8_t)sketch->overlay,
                             .entry = (uint8_t)ink.entry,
                             .color = legend_entry(sketch->legend, ink.entry).color,
                             .opacity = ink.opacity,
                             .width = ink.width};
    Sketchbook *book = sketch->book;
    if (!ARRAY_PUSH(sketch->memory, book->marks, mark)) {
        sketch->out_of_memory = true;
        return NULL;
    }
    sketch->room--;
    return &book->marks.items[book->marks.count - 1];
}

ThrongMark *sketch_words(Sketch *sketch, int32_t entry, const char *format, ...)
{
    if (sketch->label_count == MOST_LABELS) {
        sketch_cut_short(sketch);
        return NULL;
    }
    ThrongMark *mark = sketch_mark(sketch, THRONG_MARK_TEXT, (Ink){entry, 1, 0});
    if (!mark) return NULL;
    char *text = sketch->book->labels[sketch->label_count++];
    va_list arguments;
    va_start(arguments, format);
    const int length = format_text(text, LABEL_BYTES, format, arguments);
    va_end(arguments);
    if (length >= LABEL_BYTES) { /* cut between letters, since some hosts refuse broken UTF-8 */
        int32_t end = LABEL_BYTES - 2;
        while (end > 0 && ((uint8_t)text[end] & 0xC0U) == 0x80U) end--;
        text[end] = '\0';
    }
    mark->text = text;
    return mark;
}

void sketch_place(const Sketch *sketch, ThrongMark *mark, Vec2 point)
{
    if (!mark) return;
    mark->x = units_x_out(&sketch->crowd->units, point.x);
    mark->y = units_y_out(&sketch->crowd->units, point.y);
}

static void add_corners(Sketch *sketch, ThrongMarkShape shape, Ink ink, Vec2 a, Vec2 b, Vec2 c)
{
    const Box bounds = box_union((Box){a, a}, box_union((Box){b, b}, (Box){c, c}));
    if (!box_overlaps(box_grow(bounds, ink.width * sketch->pixel), sketch->view)) return;
    ThrongMark *mark = sketch_mark(sketch, shape, ink);
    if (!mark) return;
    const Units *units = &sketch->crowd->units;
    sketch_place(sketch, mark, a);
    mark->x2 = units_x_out(units, b.x);
    mark->y2 = units_y_out(units, b.y);
    mark->x3 = units_x_out(units, c.x);
    mark->y3 = units_y_out(units, c.y);
}

void sketch_line(Sketch *sketch, Ink ink, Vec2 from, Vec2 to)
{
    add_corners(sketch, THRONG_MARK_LINE, ink, from, to, to);
}

void sketch_triangle(Sketch *sketch, Ink ink, Vec2 a, Vec2 b, Vec2 c)
{
    add_corners(sketch, THRONG_MARK_TRIANGLE, ink, a, b, c);
}

void sketch_box(Sketch *sketch, Ink ink, Box box)
{
    add_corners(sketch, THRONG_MARK_BOX, ink, box.low, box.high, box.high);
}

void sketch_arrow(Sketch *sketch, Ink ink, Vec2 from, Vec2 to)
{
    const float length = vec_distance(from, to);
    if (!(length >= SHORTEST_ARROW * sketch->pixel)) return;
    const float head = min_float((HEAD_PIXELS + ink.width) * sketch->pixel, 0.55F * length);
    const Vec2 way = vec_unit(vec_sub(to, from));
    const Vec2 neck = vec_along(to, way, -head);
    const Vec2 barb = vec_scale(vec_right(way), 0.45F * head);
    sketch_line(sketch, ink, from, neck);
    sketch_triangle(sketch, ink, to, vec_add(neck, barb), vec_sub(neck, barb));
}

static void add_circle(Sketch *sketch, ThrongMarkShape shape, Ink ink, Vec2 center, float radius)
{
    if (!box_overlaps(box_around(center, radius + ink.width * sketch->pixel), sketch->view)) return;
    ThrongMark *mark = sketch_mark(sketch, shape, ink);
    if (!mark) return;
    sketch_place(sketch, mark, center);
    mark->radius = units_length_out(&sketch->crowd->units, radius);
}

void sketch_ring(Sketch *sketch, Ink ink, Vec2 center, float radius)
{
    add_circle(sketch, THRONG_MARK_RING, ink, center, radius);
}

void sketch_disc(Sketch *sketch, Ink ink, Vec2 center, float radius)
{
    add_circle(sketch, THRONG_MARK_DISC, ink, center, radius);
}
