#include "nav/routes/string_pulling.h"

/* Each pass runs the other way from the one before, so there is an odd number of them. */
typedef enum PullingPass { PASS_SETTLE, PASS_SKIP, PASS_SLIDE, PASS_CHAMFER, PASS_REFRACT } PullingPass;
static const PullingPass PASSES[] = {PASS_SETTLE, PASS_SKIP,    PASS_SLIDE,   PASS_SLIDE, PASS_CHAMFER,
                                     PASS_SLIDE,  PASS_REFRACT, PASS_REFRACT, PASS_SKIP};

enum { WORK_PER_LINE = 3, METRES_PER_WORK = 4 };

static const float TOUCH = 0.01F;     /* how far a shortcut may brush into a wall */
static const float LEAST_MOVE = 0.2F; /* a turn that cannot move so far is taut */
static const float NUDGE = 0.03F;
static const float SAME_POINT = 0.002F;

/* A turn, between the last point kept and the next. */
typedef struct Bend {
    TileContext *context;
    const Terrain *terrain;
    Vec2 before, turn, after;
    bool backward; /* this pass runs from the way's end */
} Bend;

static Vec2 off_walls(const Terrain *terrain, Vec2 turn)
{
    Vec2 moved;
    const Terrain by_gates = terrain_shunning_tolls(terrain, true);
    return terrain_free_spot(&by_gates, turn, 4 * MESH_SLACK, &moved) ||
                   (level_has_gates(terrain->level) && terrain_free_spot(terrain, turn, 4 * MESH_SLACK, &moved))
               ? moved
               : turn;
}

/* A turn may lie a little inside a wall's reach, or on the very outline of dearer ground. */
static Vec2 settle(const Bend *bend)
{
    static const Vec2 DIAGONALS[] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const Terrain *terrain = bend->terrain;
    const Vec2 turn = bend->turn;
    if (terrain_is_uniform(terrain, box_around(turn, NUDGE))) return off_walls(terrain, turn);
    const float dearest = terrain_dearest_cost(terrain, box_around(turn, NUDGE));
    Vec2 cheaper = vec(0, 0);
    for (int32_t i = 0; i < COUNT_OF(DIAGONALS); i++)
        if (terrain_cost(terrain, vec_along(turn, DIAGONALS[i], NUDGE)) < dearest)
            cheaper = vec_add(cheaper, DIAGONALS[i]);
    const Vec2 nudged = off_walls(terrain, vec_along(turn, vec_unit(cheaper), 2 * NUDGE));
    /* The nudge may be wider than a small body, and draw a leg across a corner. */
    const LevelView view = terrain_view(terrain);
    const bool crosses =
        terrain->radius < 2 * NUDGE + MESH_SLACK && !(view_in_sight(terrain->level, view, bend->before, nudged) &&
                                                      view_in_sight(terrain->level, view, nudged, bend->after));
    return crosses ? off_walls(terrain, turn) : nudged;
}

static float line_cost(const Bend *bend, Vec2 from, Vec2 to)
{
    const TerrainLineCost line =
        terrain_line_cost(bend->terrain, bend->backward ? to : from, bend->backward ? from : to);
    bend->context->work += line.strides;
    return line.cost;
}

static float cost_by(const Bend *bend, Vec2 from, Vec2 turn, Vec2 to)
{
    return line_cost(bend, from, turn) + line_cost(bend, turn, to);
}

static bool in_sight(const Bend *bend, Vec2 from, Vec2 to)
{
    bend->context->work += WORK_PER_LINE + (int32_t)vec_distance(from, to) / METRES_PER_WORK;
    return terrain_in_sight(bend->terrain, from, to, TOUCH);
}

static float toll_by(const Bend *bend, Vec2 from, Vec2 turn, Vec2 to, float slack)
{
    return terrain_toll(bend->terrain, from, turn, slack) + terrain_toll(bend->terrain, turn, to, slack);
}

/* Whether to go straight between a point before the turn and one after it. */
static bool may_cut(const Bend *bend, Vec2 from, Vec2 to)
{
    if (!in_sight(bend, from, to) ||
        terrain_toll(bend->terrain, from, to, TOUCH) > 1.0001F * toll_by(bend, from, bend->turn, to, TOLL_SLACK))
        return false;
    const float cost = line_cost(bend, from, to);
    return cost < INFINITY && cost <= cost_by(bend, from, bend->turn, to) * 1.0001F;
}

/* The graph crosses an area's outline only here and there. This draws the leg after the turn out
 * backward, for as long as that pays. */
static Vec2 refract(const Bend *bend)
{
    Vec2 turn = bend->turn;
    const Vec2 back = vec_unit(vec_sub(turn, bend->after));
    const float length = vec_distance(bend->before, turn);
    if (terrain_cost(bend->terrain, vec_lerp(bend->before, turn, 0.5F)) <=
        terrain_cost(bend->terrain, vec_lerp(turn, bend->after, 0.5F)))
        return turn;
    float least = cost_by(bend, bend->before, turn, bend->after);
    for (int32_t parts = 2; length > LEAST_MOVE * (float)parts;) {
        const Vec2 moved = vec_along(turn, back, length / (float)parts);
        const float cost = cost_by(bend, bend->before, moved, bend->after);
        if (cost >= least || !in_sight(bend, turn, moved) || !in_sight(bend, bend->before, moved) ||
            toll_by(bend, bend->before, moved, bend->after, TOUCH) >
                toll_by(bend, bend->before, turn, bend->after, TOLL_SLACK)) {
            parts *= 2;
            continue;
        }
        least = cost;
        turn = moved;
    }
    return turn;
}

/* The two ends of a cut that reaches so far from the turn. A slide keeps the first where it is. */
static void cut_ends(const Bend *bend, PullingPass pass, float reach, Vec2 ends[2])
{
    const Vec2 back = vec_sub(bend->before, bend->turn);
    ends[0] = pass == PASS_SLIDE ? bend->before : vec_along(bend->turn, vec_unit(back), reach);
    ends[1] = vec_along(bend->turn, vec_unit(vec_sub(bend->after, bend->turn)), reach);
}

/* The farthest reach that may be cut, or 0. */
static float deepest_cut(const Bend *bend, PullingPass pass)
{
    float blocked = vec_distance(bend->turn, bend->after);
    if (pass == PASS_CHAMFER) blocked = min_float(blocked, vec_distance(bend->turn, bend->before));
    float clear = 0;
    for (float reach = LEAST_MOVE; blocked - clear > LEAST_MOVE;) {
        Vec2 ends[2];
        cut_ends(bend, pass, reach, ends);
        if (may_cut(bend, ends[0], ends[1])) clear = reach;
        else blocked = reach;
        reach = min_float(4 * clear, 0.5F * (clear + blocked));
    }
    return clear;
}

/* Writes what replaces the turn, and returns how many points that is. */
static int32_t rework(const Bend *bend, PullingPass pass, Vec2 out_points[2])
{
    out_points[0] = bend->turn;
    if (pass == PASS_SETTLE || pass == PASS_REFRACT) {
        bend->context->work += WORK_PER_LINE;
        out_points[0] = pass == PASS_SETTLE ? settle(bend) : refract(bend);
        return 1;
    }
    if (min_float(vec_distance(bend->before, bend->turn), vec_distance(bend->turn, bend->after)) < SAME_POINT) return 0;
    if (pass != PASS_CHAMFER && may_cut(bend, bend->before, bend->after)) return 0;
    /* A turn on an area's outline stays whole, to be refracted. */
    if (pass == PASS_CHAMFER && !terrain_is_uniform(bend->terrain, box_around(bend->turn, LEAST_MOVE))) return 1;
    const float reach = pass == PASS_SKIP ? 0 : deepest_cut(bend, pass);
    if (reach == 0) return 1;
    cut_ends(bend, pass, reach, out_points);
    if (pass == PASS_CHAMFER) return 2;
    out_points[0] = out_points[1];
    return 1;
}

void string_puller_begin(StringPuller *puller)
{
    puller->pass = puller->turn = puller->next.count = 0;
    for (Vec2 *first = puller->way.items, *last = first + puller->way.count - 1; first < last; first++, last--) {
        const Vec2 point = *first;
        *first = *last;
        *last = point;
    }
}

static bool end_pass(StringPuller *puller)
{
    const Polyline made = puller->next;
    puller->next = puller->way;
    puller->way = made;
    puller->turn = puller->next.count = 0;
    return ++puller->pass == COUNT_OF(PASSES);
}

bool string_puller_step(StringPuller *puller, TileContext *context, const Terrain *terrain)
{
    Polyline *next = &puller->next;
    if (!ARRAY_RESERVE(context->memory, *next, next->count + 2)) {
        context->out_of_memory = true;
        return false;
    }
    const int32_t at = puller->way.count - 1 - puller->turn++;
    const Vec2 *turn = &puller->way.items[at];
    if (at == 0 || next->count == 0) {
        next->items[next->count++] = *turn;
        return at == 0 && end_pass(puller);
    }
    const Bend bend = {context, terrain, next->items[next->count - 1], turn[0], turn[-1], puller->pass % 2 == 1};
    next->count += rework(&bend, PASSES[puller->pass], &next->items[next->count]);
    return false;
}

void string_puller_free(StringPuller *puller, Memory *memory)
{
    ARRAY_FREE(memory, puller->way);
    ARRAY_FREE(memory, puller->next);
}
