#include "world/debug/debug_draw.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "world/readers/behavior_specs.h"

#include <stdarg.h>
#include <stdio.h>

static const float HEAD_PIXELS = 5.5F;
static const float SHORTEST_ARROW = 2.5F; /* pixels */
static const float FIRST_REACH = 4;       /* m */
static const float VIEW_MARGIN = 1;       /* m beyond the view, from where an agent's marks reach into it */

enum {
    FEW = 6,
    SURPLUS = 4,      /* at most this many times the wanted number are gathered, to pick the nearest from */
    MOST_SEEN = 50000 /* bounds the search for a rare kind */
};

void debug_draw_forget_level(DebugDrawState *state)
{
    if (!state) return;
    navmesh_view_destroy(state->navmesh_view);
    state->navmesh_view = NULL;
}

void debug_draw_free(DebugDrawState *state, Memory *memory)
{
    if (!state) return;
    ARRAY_FREE(memory, state->marks);
    ARRAY_FREE(memory, state->keys);
    ARRAY_FREE(memory, state->selected);
    ARRAY_FREE(memory, state->cells);
    ARRAY_FREE(memory, state->tallies);
    navmesh_view_destroy(state->navmesh_view);
    for (int32_t i = 0; i < COUNT_OF(state->regions); i++) region_release(state->regions[i]);
    memory_free(memory, state->trails);
    memory_free(memory, state->timings);
    memory_free(memory, state);
}

typedef struct AgentSearch {
    const DebugDraw *draw;
    Vec2 middle;
    uint64_t *keys;
    int32_t count, capacity, seen;
} AgentSearch;

static bool add_candidate(void *context, int32_t slot, Vec2 position)
{
    AgentSearch *search = context;
    const Agent *agent = &search->draw->crowd->agents[slot];
    const Kind *kind = search->draw->kind;
    if (!agent->body && (!kind || agent->profile->kind == kind))
        search->keys[search->count++] = sort_key(vec_distance_squared(position, search->middle), slot);
    return search->count < search->capacity && ++search->seen < MOST_SEEN + search->capacity;
}

/* Looks in ever larger boxes, so that the cost follows how many are wanted and not how many are in view. */
static bool search_outward(AgentSearch *search, int32_t most)
{
    const Box view = box_grow(search->draw->ground, VIEW_MARGIN);
    const float farthest = max_float(view.high.x - view.low.x, view.high.y - view.low.y) / 2;
    search->middle = box_center(view);
    float reach = FIRST_REACH;
    while (true) {
        search->count = search->seen = 0;
        const Box box = box_common(box_around(search->middle, reach), view);
        if (!crowd_visit_all(search->draw->crowd, box, NULL, add_candidate, search)) return false;
        if (reach >= farthest) return search->count <= most;
        if (search->count > most) return false;
        reach *= 1.5F;
    }
}

AgentSelection debug_select_agents(DebugDraw *draw, int32_t most)
{
    if (draw->only_slot) return (AgentSelection){&draw->only_slot, 1};
    if (most == 0 || !debug_sees_ground(draw)) return (AgentSelection){0};
    DebugDrawState *state = draw->state;
    Memory *memory = draw->memory;
    const int32_t capacity = min_int(SURPLUS * most, draw->crowd->population) + 1;
    if (!ARRAY_RESERVE(memory, state->keys, 2 * (int64_t)capacity) ||
        !ARRAY_RESERVE(memory, state->selected, capacity)) {
        draw->out_of_memory = true;
        return (AgentSelection){0};
    }
    AgentSearch search = {draw, .keys = state->keys.items, .capacity = capacity};
    if (!search_outward(&search, most)) debug_cut_short(draw);
    const uint64_t *sorted = sort_keys_by_value(search.keys, search.keys + capacity, search.count);
    const int32_t count = min_int(search.count, most);
    for (int32_t i = 0; i < count; i++) state->selected.items[i] = (int32_t)(uint32_t)sorted[i];
    return (AgentSelection){state->selected.items, count};
}

AgentSelection debug_select_few(DebugDraw *draw, bool (*passes)(const Crowd *crowd, int32_t slot))
{
    const AgentSelection all = debug_select_agents(draw, draw->max_agents);
    if (draw->only_slot) return (AgentSelection){all.slots, passes(draw->crowd, draw->only_slot)};
    uint64_t *keys = draw->state->keys.items;
    int32_t *few = draw->state->selected.items;
    int32_t passed = 0;
    for (int32_t i = 0; i < all.count; i++) {
        const uint64_t profile = (uint64_t)draw->crowd->agents[all.slots[i]].profile->id;
        if (passes(draw->crowd, all.slots[i])) keys[passed++] = profile << 32U | (uint32_t)all.slots[i];
    }
    sort_keys(keys, passed);
    int32_t count = 0;
    for (int32_t i = 0; i < passed; i++)
        if (i < FEW || keys[i - FEW] >> 32U != keys[i] >> 32U) few[count++] = (int32_t)(uint32_t)keys[i];
    return (AgentSelection){few, count};
}

Vec2 debug_agent_position(const DebugDraw *draw, int32_t slot)
{
    const float lag = draw->crowd->agents[slot].body ? 0 : draw->lag;
    const Vec2 own = vec_along(crowd_position(draw->crowd, slot), crowd_velocity(draw->crowd, slot), lag);
    const Knock *knock = knock_of(&draw->crowd->knocks, slot);
    return knock ? vec_along(own, knock->step, lag * THRONG_TICKS_PER_SECOND) : own;
}

DebugGrid debug_grid_over(Box box, float finest, int32_t most)
{
    const Vec2 size = vec_sub(box.high, box.low);
    const float fitting = max_float(sqrtf(size.x * size.y / (float)most), (size.x + size.y) / (float)most);
    float spacing = 1.0F / 32;
    while (spacing < max_float(finest, fitting)) spacing *= 2;
    const Vec2 origin = vec(floorf(box.low.x / spacing) * spacing, floorf(box.low.y / spacing) * spacing);
    return (DebugGrid){origin, spacing, (int32_t)((box.high.x - origin.x) / spacing) + 1,
                       (int32_t)((box.high.y - origin.y) / spacing) + 1};
}

LegendEntry legend_entry(const LegendEntry *legend, int32_t entry)
{
    if (legend[entry].label) return legend[entry];
    return (LegendEntry){BEHAVIOR_SPECS[entry].key, BEHAVIOR_SPECS[entry].color};
}

ThrongMark *debug_draw_mark(DebugDraw *draw, ThrongMarkShape shape, MarkStyle style)
{
    if (draw->marks_left == 0) {
        debug_cut_short(draw);
        return NULL;
    }
    const ThrongMark mark = {.shape = (uint8_t)shape,
                             .overlay = (uint8_t)draw->overlay,
                             .entry = (uint8_t)style.entry,
                             .color = legend_entry(draw->legend, style.entry).color,
                             .opacity = style.opacity,
                             .width = style.width};
    DebugDrawState *state = draw->state;
    if (!ARRAY_PUSH(draw->memory, state->marks, mark)) {
        draw->out_of_memory = true;
        return NULL;
    }
    draw->marks_left--;
    return &state->marks.items[state->marks.count - 1];
}

ThrongMark *debug_draw_text(DebugDraw *draw, int32_t entry, const char *format, ...)
{
    if (draw->label_count == MOST_LABELS) {
        debug_cut_short(draw);
        return NULL;
    }
    ThrongMark *mark = debug_draw_mark(draw, THRONG_MARK_TEXT, (MarkStyle){entry, 1, 0});
    if (!mark) return NULL;
    char *text = draw->state->labels[draw->label_count++];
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

void debug_place_mark(const DebugDraw *draw, ThrongMark *mark, Vec2 point)
{
    if (!mark) return;
    mark->x = units_x_out(&draw->crowd->units, point.x - draw->shift.x);
    mark->y = units_y_out(&draw->crowd->units, point.y - draw->shift.y);
}

static void add_corners(DebugDraw *draw, ThrongMarkShape shape, MarkStyle style, Vec2 a, Vec2 b, Vec2 c)
{
    const Box bounds = box_union((Box){a, a}, box_union((Box){b, b}, (Box){c, c}));
    if (!box_overlaps(box_grow(bounds, style.width * draw->pixel), draw->view) ||
        !box_contains(draw->slot, bounds.low) || !box_contains(draw->slot, bounds.high))
        return;
    ThrongMark *mark = debug_draw_mark(draw, shape, style);
    if (!mark) return;
    const Units *units = &draw->crowd->units;
    debug_place_mark(draw, mark, a);
    mark->x2 = units_x_out(units, b.x - draw->shift.x);
    mark->y2 = units_y_out(units, b.y - draw->shift.y);
    mark->x3 = units_x_out(units, c.x - draw->shift.x);
    mark->y3 = units_y_out(units, c.y - draw->shift.y);
}

void debug_draw_line(DebugDraw *draw, MarkStyle style, Vec2 from, Vec2 to)
{
    add_corners(draw, THRONG_MARK_LINE, style, from, to, to);
}

void debug_draw_triangle(DebugDraw *draw, MarkStyle style, Vec2 a, Vec2 b, Vec2 c)
{
    add_corners(draw, THRONG_MARK_TRIANGLE, style, a, b, c);
}

void debug_draw_box(DebugDraw *draw, MarkStyle style, Box box)
{
    add_corners(draw, THRONG_MARK_BOX, style, box.low, box.high, box.high);
}

void debug_draw_arrow(DebugDraw *draw, MarkStyle style, Vec2 from, Vec2 to)
{
    const float length = vec_distance(from, to);
    if (!(length >= SHORTEST_ARROW * draw->pixel)) return;
    const float head = min_float((HEAD_PIXELS + style.width) * draw->pixel, 0.55F * length);
    const Vec2 way = vec_unit(vec_sub(to, from));
    const Vec2 neck = vec_along(to, way, -head);
    const Vec2 barb = vec_scale(vec_right(way), 0.45F * head);
    debug_draw_line(draw, style, from, neck);
    debug_draw_triangle(draw, style, to, vec_add(neck, barb), vec_sub(neck, barb));
}

static void add_circle(DebugDraw *draw, ThrongMarkShape shape, MarkStyle style, Vec2 center, float radius)
{
    if (!box_overlaps(box_around(center, radius + style.width * draw->pixel), draw->view) ||
        !box_contains(draw->slot, center))
        return;
    ThrongMark *mark = debug_draw_mark(draw, shape, style);
    if (!mark) return;
    debug_place_mark(draw, mark, center);
    mark->radius = units_length_out(&draw->crowd->units, radius);
}

void debug_draw_ring(DebugDraw *draw, MarkStyle style, Vec2 center, float radius)
{
    add_circle(draw, THRONG_MARK_RING, style, center, radius);
}

void debug_draw_disc(DebugDraw *draw, MarkStyle style, Vec2 center, float radius)
{
    add_circle(draw, THRONG_MARK_DISC, style, center, radius);
}
