/* Overlays of the last few seconds: where agents have been, and what the ticks have cost. Asking for one starts its
 * recording. */
#include "crowd/store/crowd_search.h"
#include "world/debug/overlays.h"

/* ---- Trails ---- */

enum {
    MOST_TRAILS = 1024,
    TRAIL_POINTS = 32,
    TICKS_PER_POINT = 6,
    UNASKED_TICKS = 60 * THRONG_TICKS_PER_SECOND, /* after which recording stops */
    SEEN_BITS = 1U << 16U
};

static const float SLOW = 0.4F; /* shares of an agent's own speed */
static const float SLOWED = 0.75F;

enum { TRAIL_FREE, TRAIL_SLOWED, TRAIL_SLOW };

static const LegendEntry TRAILS[] = {{"at its own speed", 0x7FE8FF}, {"slowed", 0xFFD84A}, {"held up", 0xFF5555}};

typedef struct Trail {
    ThrongAgentId id;
    int32_t count;
    Vec2 points[TRAIL_POINTS]; /* the newest first */
} Trail;

typedef struct Trails {
    Box view; /* that was last asked for */
    int64_t asked_tick, last_tick;
    int32_t count;
    Trail items[MOST_TRAILS + 1]; /* the last is for the one agent that was asked for */
    uint8_t seen[SEEN_BITS / 8];  /* by slot, wrapping, so in a huge crowd a few must wait for a trail */
} Trails;

/* Returns whether the slot had been noted already. */
static bool note_seen(Trails *trails, int32_t slot)
{
    uint8_t *byte = &trails->seen[(uint32_t)slot % SEEN_BITS / 8];
    const uint8_t bit = (uint8_t)(1U << (uint32_t)slot % 8);
    const bool seen = *byte & bit;
    *byte |= bit;
    return seen;
}

typedef struct TrailStarter {
    Trails *trails;
    const Crowd *crowd;
} TrailStarter;

static bool start_trail(void *context, int32_t slot, Vec2 position)
{
    const TrailStarter *starter = context;
    Trails *trails = starter->trails;
    if (trails->count == MOST_TRAILS) return false;
    if (!note_seen(trails, slot))
        trails->items[trails->count++] = (Trail){crowd_id(starter->crowd, slot), 1, {position}};
    return true;
}

static void extend(Trail *trail, Vec2 point)
{
    memmove(trail->points + 1, trail->points, (TRAIL_POINTS - 1) * sizeof(Vec2));
    trail->points[0] = point;
    trail->count = min_int(trail->count + 1, TRAIL_POINTS);
}

void trails_record(DebugDrawState *state, const Crowd *crowd)
{
    Trails *trails = state->trails;
    if (!trails || crowd->tick - trails->asked_tick > UNASKED_TICKS) return;
    Trail *own = &trails->items[MOST_TRAILS];
    if (crowd->tick != trails->last_tick + 1) trails->count = own->count = 0;
    trails->last_tick = crowd->tick;
    if (crowd->tick % TICKS_PER_POINT != 0) return;

    if (crowd_slot(crowd, own->id)) extend(own, crowd_position(crowd, id_slot(own->id)));
    memset(trails->seen, 0, sizeof trails->seen);
    for (int32_t i = trails->count - 1; i >= 0; i--) {
        Trail *trail = &trails->items[i];
        const int32_t slot = crowd_slot(crowd, trail->id);
        if (slot) extend(trail, crowd_position(crowd, slot));
        if (slot && (box_contains(trails->view, trail->points[0]) ||
                     box_contains(trails->view, trail->points[trail->count - 1])))
            note_seen(trails, slot);
        else *trail = trails->items[--trails->count];
    }
    /* From the middle of the view outward, in case there are not enough trails for all. */
    const Vec2 size = vec_sub(trails->view.high, trails->view.low);
    const Vec2 middle = vec_along(trails->view.low, size, 0.5F);
    for (uint32_t halvings = 6; halvings > 0 && size.x > 0 && size.y > 0; halvings--) {
        const Box box = box_around(middle, max_float(size.x, size.y) / (float)(1U << halvings));
        if (!crowd_visit_all(crowd, box_common(box, trails->view), NULL, start_trail, &(TrailStarter){trails, crowd}))
            return;
    }
}

static void draw_trail(DebugDraw *draw, const Trail *trail)
{
    const int32_t slot = crowd_slot(draw->crowd, trail->id);
    if (!slot || (draw->kind && draw->crowd->agents[slot].profile->kind != draw->kind)) return;
    const float stride = max_float(agent_speed(&draw->crowd->agents[slot]), 0.1F) * TICKS_PER_POINT * TICK_SECONDS;
    Vec2 drawn = debug_agent_position(draw, slot);
    for (int32_t i = 1; i < trail->count; i++) {
        const Floors *floors = draw->crowd->floors;
        const float pace = floors_way_length(floors, trail->points[i - 1], trail->points[i]) / stride;
        if (pace * stride > 3 * stride + 2) return; /* it was teleported */
        if (vec_distance(drawn, trail->points[i]) < 4 * draw->pixel) continue;
        const int32_t entry = pace < SLOW ? TRAIL_SLOW : pace < SLOWED ? TRAIL_SLOWED : TRAIL_FREE;
        const float opacity = 0.85F * (1 - (float)i / TRAIL_POINTS);
        debug_draw_line(draw, (MarkStyle){entry, opacity, draw->only_slot ? 2.4F : 1.4F}, drawn,
                        floors_carry_over(floors, drawn, trail->points[i]));
        drawn = trail->points[i];
    }
}

static void draw_trails(DebugDraw *draw)
{
    DebugDrawState *state = draw->state;
    if (!state->trails) state->trails = NEW(draw->memory, Trails, 1);
    Trails *trails = state->trails;
    draw->out_of_memory |= !trails;
    if (!trails) return;
    Trail *own = &trails->items[MOST_TRAILS];
    if (trails->last_tick != draw->crowd->tick) trails->count = own->count = 0;
    trails->asked_tick = trails->last_tick = draw->crowd->tick;
    if (!draw->only_slot) {
        if (draw->surfaces_drawn == 0 || box_is_empty(trails->view)) trails->view = draw->ground;
        else if (debug_sees_ground(draw)) trails->view = box_union(trails->view, draw->ground);
        if (trails->count == MOST_TRAILS) debug_cut_short(draw);
        for (int32_t i = 0; i < trails->count; i++) draw_trail(draw, &trails->items[i]);
        return;
    }
    const ThrongAgentId id = crowd_id(draw->crowd, draw->only_slot);
    if (own->id != id) {
        *own = (Trail){.id = id};
        for (int32_t i = 0; i < trails->count; i++)
            if (trails->items[i].id == id) *own = trails->items[i];
    }
    draw_trail(draw, own);
}

DEFINE_OVERLAY(OVERLAY_TRAILS, "trails", draw_trails, TRAILS);

/* ---- Time per pass ---- */

enum { TIMED_TICKS = 120, TIMING_BUDGET = PASS_COUNT, TIMING_PANEL };

/* Pixels. */
static const double BAR = 3;
static const double GRAPH_HEIGHT = 110;
static const double HEADING = 26;
static const double PADDING = 10;

static const LegendEntry TIMING[] = {
    [PASS_ADMIT] = {"admit", 0xB88CFF},     [PASS_SORT] = {"sort", 0x4590FF},
    [PASS_FOLLOW] = {"aim", 0x3FE0E0},      [PASS_AVOID] = {"avoid", 0x3FE06A},
    [PASS_MOVE] = {"move", 0xFFE030},       [PASS_BACKGROUND] = {"background", 0xFF9A2E},
    [PASS_FLIGHT] = {"flight", 0xFFA8D8},   [PASS_REPORT] = {"report", 0xB0B8C4},
    [TIMING_BUDGET] = {"budget", 0xFF4545}, [TIMING_PANEL] = {"", 0x171B22},
};

typedef struct Timings {
    int64_t recorded;
    float ms[TIMED_TICKS][PASS_COUNT];
} Timings;

void timings_record(DebugDrawState *state, int64_t tick, const double pass_ms[PASS_COUNT])
{
    Timings *timings = state->timings;
    if (!timings || tick == 1) return; /* the first tick sets the scene up */
    for (TickPass pass = 0; pass < PASS_COUNT; pass++)
        timings->ms[timings->recorded % TIMED_TICKS][pass] = (float)pass_ms[pass];
    timings->recorded++;
}

/* Pixels to the right of and above the graph's bottom left corner. */
static void place_in_graph(const DebugDraw *draw, ThrongMark *mark, double x, double y, double x2, double y2)
{
    if (!mark) return;
    const double pixel = units_length_out(&draw->crowd->units, draw->pixel);
    const double left = draw->frame.x + draw->frame.w - (TIMED_TICKS * BAR + 2 * PADDING) * pixel;
    const double bottom = draw->frame.y + draw->frame.h - 2 * PADDING * pixel;
    mark->x = left + x * pixel;
    mark->y = bottom - y * pixel;
    mark->x2 = left + x2 * pixel;
    mark->y2 = bottom - y2 * pixel;
}

static void draw_bars(DebugDraw *draw, const Timings *timings, int32_t ticks, double pixels_per_ms)
{
    for (int32_t age = 0; age < ticks; age++) {
        const float *ms = timings->ms[(timings->recorded - 1 - age) % TIMED_TICKS];
        const double right = (TIMED_TICKS - age) * BAR;
        double bottom = 0;
        for (TickPass pass = 0; pass < PASS_COUNT; pass++) {
            const double top = fmin(bottom + ms[pass] * pixels_per_ms, GRAPH_HEIGHT);
            if (top - bottom < 0.1) continue;
            place_in_graph(draw, debug_draw_mark(draw, THRONG_MARK_BOX, (MarkStyle){(int32_t)pass, 1, 0}), right - BAR,
                           top, right, bottom);
            bottom = top;
        }
    }
}

static void draw_timing(DebugDraw *draw)
{
    DebugDrawState *state = draw->state;
    if (!state->timings) state->timings = NEW(draw->memory, Timings, 1);
    const Timings *timings = state->timings;
    draw->out_of_memory |= !timings;
    if (!timings) return;
    const int32_t ticks = timings->recorded < TIMED_TICKS ? (int32_t)timings->recorded : TIMED_TICKS;
    double mean = 0;
    double worst = 0;
    for (int32_t tick = 0; tick < ticks; tick++) {
        double total = 0;
        for (TickPass pass = 0; pass < PASS_COUNT; pass++) total += timings->ms[tick][pass];
        mean += total / ticks;
        worst = fmax(worst, total);
    }
    const double budget = draw->world->budget_ms;
    double top = 1.0 / 64; /* ms; it moves in steps, so that the graph holds still */
    while (top < fmax(2 * mean, 1.1 * budget)) top *= 2;

    const double width = TIMED_TICKS * BAR;
    place_in_graph(draw, debug_draw_mark(draw, THRONG_MARK_BOX, (MarkStyle){TIMING_PANEL, 0.92F, 0}), -PADDING,
                   GRAPH_HEIGHT + HEADING + PADDING, width + PADDING, -PADDING);
    draw_bars(draw, timings, ticks, GRAPH_HEIGHT / top);
    place_in_graph(draw, debug_draw_mark(draw, THRONG_MARK_LINE, (MarkStyle){PASS_REPORT, 0.4F, 1}), 0, GRAPH_HEIGHT,
                   width, GRAPH_HEIGHT);
    place_in_graph(draw,
                   debug_draw_text(draw, PASS_REPORT, "mean %.2f ms, worst %.2f, top line %.3g", mean, worst, top),
                   width / 2, GRAPH_HEIGHT + HEADING * 0.7, 0, 0);
    if (budget == 0) return;
    const double line = GRAPH_HEIGHT * budget / top;
    place_in_graph(draw, debug_draw_mark(draw, THRONG_MARK_LINE, (MarkStyle){TIMING_BUDGET, 1, 1.5F}), 0, line, width,
                   line);
    place_in_graph(draw, debug_draw_text(draw, TIMING_BUDGET, "budget %.3g ms", budget), 56, line - 12, 0, 0);
}

DEFINE_OVERLAY(OVERLAY_TIMING, "timing", draw_timing, TIMING);
