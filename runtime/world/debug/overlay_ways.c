/* Overlays of how agents find their way: fields, the navmesh and routes. */
#include "world/debug/overlays.h"

/* ---- Flow fields ---- */

enum { FLOW_INK_ONWARD, FLOW_INK_NEAR, FLOW_INK_GOAL, FLOW_INK_PENDING, FLOW_INK_CUT_OFF, MOST_ARROWS = 6000 };

static const LegendEntry FLOW[] = {{"the way to the goal", 0x7FD8FF},
                                   {"nearly there", 0x8CF0B0},
                                   {"at the goal", 0x3FE06A},
                                   {"not solved yet", 0xB0B8C4},
                                   {"no way from here", 0xFF4545}};

/* A field that somebody follows, and the place that it leads to. */
typedef struct Following {
    FieldId field;
    const Place *place;
} Following;

static Following following_of(const SteeringPass *pass, int32_t slot)
{
    const Agent *agent = &pass->crowd->agents[slot];
    if (agent->order.field != NO_FIELD && agent->order.target)
        return (Following){agent->order.field, &agent->order.target->place};
    const Steering *steering = agent->profile->traits.steering;
    const Behavior *behavior = steering ? steering->by_type[THRONG_BEHAVIOR_FOLLOW_FLOW] : NULL;
    const int32_t id = agent->profile->id;
    if (!behavior || id >= pass->state->flows.count || !pass->state->flows.items[id].owner)
        return (Following){NO_FIELD, NULL};
    return (Following){pass->state->flows.items[id].field, &behavior->target};
}

/* Someone on the field that most in view follow, or 0. The last choice stands while it is in use, so as not to flicker.
 */
static int32_t pick_follower(Sketch *sketch)
{
    Sketchbook *book = sketch->book;
    const uint32_t cut_short = sketch->cut_short;
    const Subjects subjects = sketch_subjects(sketch, sketch->max_agents);
    sketch->cut_short = cut_short;
    book->tallies.count = 0;
    int32_t best = 0;
    int32_t most = 0;
    for (int32_t i = 0; i < subjects.count; i++) {
        const Following following = following_of(&sketch->world->steering, subjects.slots[i]);
        if (following.field == NO_FIELD) continue;
        if (place_hash(following.place) == book->flow_target) return subjects.slots[i];
        while (book->tallies.count <= following.field && !sketch->out_of_memory)
            sketch->out_of_memory = !ARRAY_PUSH(sketch->memory, book->tallies, 0);
        if (sketch->out_of_memory) return 0;
        if (++book->tallies.items[following.field] <= most) continue;
        most = book->tallies.items[following.field];
        best = subjects.slots[i];
    }
    if (best) book->flow_target = place_hash(following_of(&sketch->world->steering, best).place);
    return best;
}

static void draw_flow_at(Sketch *sketch, FieldId field, float radius, Vec2 point, float spacing)
{
    if (!level_is_open(sketch->crowd->level, point)) return;
    Vec2 way;
    const Flow flow = fields_flow(sketch->world->steering.fields, field, point, radius, &way);
    if (flow == FLOW_ONWARD || flow == FLOW_NEAR) {
        const Vec2 half = vec_scale(way, 0.36F * spacing);
        sketch_arrow(sketch, (Ink){flow == FLOW_NEAR ? FLOW_INK_NEAR : FLOW_INK_ONWARD, 0.85F, 1.1F},
                     vec_sub(point, half), vec_add(point, half));
        return;
    }
    const int32_t entry = flow == FLOW_AT_GOAL   ? FLOW_INK_GOAL
                          : flow == FLOW_PENDING ? FLOW_INK_PENDING
                                                 : FLOW_INK_CUT_OFF;
    sketch_disc(sketch, (Ink){entry, 0.9F, 0}, point, 2 * sketch->pixel);
}

static void draw_flow(Sketch *sketch)
{
    const int32_t slot = sketch_sees_ground(sketch) ? pick_follower(sketch) : 0;
    if (!slot) return;
    const Following following = following_of(&sketch->world->steering, slot);
    const float radius = agent_radius(&sketch->crowd->agents[slot]);
    const Lattice lattice = lattice_over(sketch->ground, 15 * sketch->pixel, MOST_ARROWS);
    for (int32_t row = 0; row < lattice.rows; row++)
        for (int32_t column = 0; column < lattice.columns; column++)
            draw_flow_at(sketch, following.field, radius,
                         lattice_point(&lattice, (float)column + 0.5F, (float)row + 0.5F), lattice.spacing);

    const Place *place = following.place;
    const Region *region = place_region(sketch->crowd->things, place);
    const Vec2 middle = box_center(sketch->ground);
    const Vec2 end =
        box_clamp(box_grow(sketch->view, -12 * sketch->pixel), region ? region_nearest(region, middle) : middle);
    if (place->type == PLACE_EXITS) SKETCH_LABEL(sketch, FLOW_INK_GOAL, end, "to the exits");
    else if (place->name) SKETCH_LABEL(sketch, FLOW_INK_GOAL, end, "to %s", place->name->text);
}

DEFINE_OVERLAY(OVERLAY_FLOW, "flow", draw_flow, FLOW);

/* ---- The navmesh ---- */

static const float MESH_REACH = 72; /* m from the middle of the view: a hundred tiles */

enum { MESH_OPEN, MESH_DEAR, MESH_CHEAP, MESH_BARRED };

static const LegendEntry NAVMESH[] = {
    {"walkable", 0x4FC8F0}, {"dearer", 0xFFB040}, {"cheaper", 0x6CE88C}, {"barred", 0xFF5555}};

static void draw_polygon(void *context, const Vec2 *corners, int32_t count, float cost)
{
    Sketch *sketch = context;
    const int32_t entry = isinf(cost) ? MESH_BARRED : cost > 1 ? MESH_DEAR : cost < 1 ? MESH_CHEAP : MESH_OPEN;
    for (int32_t i = 2; i < count; i++)
        sketch_triangle(sketch, (Ink){entry, 0.22F, 0}, corners[0], corners[i - 1], corners[i]);
    for (int32_t i = 0; i < count; i++)
        sketch_line(sketch, (Ink){entry, 0.55F, 1}, corners[i], corners[(i + 1) % count]);
}

static void draw_navmesh(Sketch *sketch)
{
    if (!sketch_sees_ground(sketch)) return;
    AreaMask mask = {0};
    NavmeshViewRequest request = {sketch->crowd->level, &mask, DEFAULT_RADIUS, sketch->ground};
    if (sketch->only) {
        mask = sketch->crowd->agents[sketch->only].profile->mask;
        request.radius = agent_radius(&sketch->crowd->agents[sketch->only]);
    } else if (sketch->kind) {
        const Traits *traits = &sketch->kind->traits;
        mask = traits_mask(traits);
        request.radius = traits_widest_radius(traits);
    }
    const Box most = box_around(box_center(request.box), MESH_REACH);
    if (!box_contains(most, request.box.low)) sketch_cut_short(sketch);
    request.box = box_common(request.box, most);

    Sketchbook *book = sketch->book;
    if (!book->navmesh_view) book->navmesh_view = navmesh_view_create(sketch->memory);
    sketch->out_of_memory |=
        !book->navmesh_view || !navmesh_view_visit(book->navmesh_view, &request, draw_polygon, sketch);
}

DEFINE_OVERLAY(OVERLAY_NAVMESH, "navmesh", draw_navmesh, NAVMESH);

/* ---- Routes ---- */

static const float TRACE_STEP = 0.4F; /* m */

enum { WAY_ROUTE, WAY_CORRIDOR, WAY_STRAIGHT, WAY_FIELD, WAY_PATH, WAY_SQUAD, MOST_STEPS = 600 };

static const LegendEntry ROUTES[] = {{"route", 0xFFD84A},        {"its corridor", 0xFFAE3C},
                                     {"in sight", 0xFFFFFF},     {"by a field", 0x7FD8FF},
                                     {"along a path", 0xB8F060}, {"a squad's track", 0xD890FF}};

/* A line across a band. */
typedef struct Rung {
    Vec2 left, right;
} Rung;

static void draw_leg(Sketch *sketch, int32_t entry, Rung from, Rung to)
{
    sketch_triangle(sketch, (Ink){entry, 0.16F, 0}, from.left, from.right, to.right);
    sketch_triangle(sketch, (Ink){entry, 0.16F, 0}, from.left, to.right, to.left);
    sketch_line(sketch, (Ink){entry, 0.55F, 1}, from.left, to.left);
    sketch_line(sketch, (Ink){entry, 0.55F, 1}, from.right, to.right);
}

static void draw_end(Sketch *sketch, int32_t entry, Vec2 point)
{
    sketch_ring(sketch, (Ink){entry, 1, 1.6F}, point, 4 * sketch->pixel);
}

static void draw_route(Sketch *sketch, RouteId route, RouteCursor cursor, Vec2 at)
{
    const Routes *routes = sketch->world->routes;
    Rung before;
    Rung rung;
    if (route < 0 || routes_state(routes, route) != ROUTE_FOUND ||
        !routes_station(routes, route, cursor.station, &before.left, &before.right))
        return;
    for (int32_t i = 1; i <= MOST_STEPS && routes_station(routes, route, cursor.station + i, &rung.left, &rung.right);
         i++) {
        const Vec2 middle = vec_lerp(rung.left, rung.right, 0.5F);
        draw_leg(sketch, WAY_CORRIDOR, before, rung);
        sketch_line(sketch, (Ink){WAY_ROUTE, 0.95F, 1.6F}, at, middle);
        before = rung;
        at = middle;
    }
    draw_end(sketch, WAY_ROUTE, routes_end(routes, route));
}

static void draw_field_line(Sketch *sketch, const Agent *agent, Vec2 at)
{
    const Ink ink = {WAY_FIELD, 0.9F, sketch->only ? 2 : 1.4F};
    Vec2 drawn = at;
    Flow flow = FLOW_ONWARD;
    for (int32_t step = 0; step < MOST_STEPS; step++) {
        Vec2 way;
        flow = fields_flow(sketch->world->steering.fields, agent->order.field, at, agent_radius(agent), &way);
        if (flow != FLOW_ONWARD && flow != FLOW_NEAR) break;
        at = vec_along(at, way, TRACE_STEP);
        if (vec_distance(drawn, at) < 6 * sketch->pixel) continue;
        sketch_line(sketch, ink, drawn, at);
        drawn = at;
    }
    sketch_line(sketch, ink, drawn, at);
    if (flow == FLOW_AT_GOAL) draw_end(sketch, WAY_FIELD, at);
}

static void draw_path(Sketch *sketch, const Agent *agent, Vec2 at)
{
    const Path *path = agent->order.target->path;
    for (int32_t i = 1; path && i <= min_int(path->count, MOST_STEPS); i++) {
        const Vec2 point =
            path_point(path, path_sample_index(path, agent->order.path.sample + i), agent->order.path.side);
        if (vec_distance(at, point) < 6 * sketch->pixel) continue;
        sketch_line(sketch, (Ink){WAY_PATH, 0.8F, 1.4F}, at, point);
        at = point;
    }
}

static Rung rung_of(const TrackSample *sample)
{
    const Vec2 right = vec_right(sample->heading);
    return (Rung){vec_along(sample->point, right, sample->funnel.left),
                  vec_along(sample->point, right, sample->funnel.right)};
}

static void draw_track(Sketch *sketch, const Squad *squad)
{
    const TrackSample *samples = squad->track.samples.items;
    if (!squad->marching) return;
    for (int32_t i = 1; i < squad->track.measured; i++) {
        draw_leg(sketch, WAY_SQUAD, rung_of(&samples[i - 1]), rung_of(&samples[i]));
        sketch_line(sketch, (Ink){WAY_SQUAD, 1, 1.6F}, samples[i - 1].point, samples[i].point);
    }
    draw_route(sketch, squad->order.way.route, squad->order.way.cursor, track_end(&squad->track));
}

/* A squad's track is drawn for its first member, unless one agent is asked for. */
static void draw_own_way(Sketch *sketch, int32_t slot)
{
    const Crowd *crowd = sketch->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Vec2 at = sketch_position(sketch, slot);
    const Squad *squad = squads_find(sketch->world->squads, agent_squad(agent));
    Vec2 point = agent->order.spot;
    if (squad) {
        if (sketch->only || squad->members.items[0].id == crowd_id(crowd, slot)) draw_track(sketch, squad);
    } else if (!order_is_walking(&agent->order)) {
        return;
    } else if (agent->order.means == MEANS_ROUTE && agent->order.follower) {
        const RouteFollower *follower = &sketch->world->following.followers->list.items[agent->order.follower - 1];
        draw_route(sketch, follower->route, follower->cursor, at);
    } else if (order_is_approaching(&agent->order) ||
               (agent->order.means == MEANS_STRAIGHT && order_point(crowd, agent, &point))) {
        sketch_line(sketch, (Ink){WAY_STRAIGHT, 0.7F, 1.2F}, at, point);
        draw_end(sketch, WAY_STRAIGHT, point);
    }
}

static bool shares_its_way(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return order_is_walking(&agent->order) && !agent_squad(agent) &&
           (agent->order.means == MEANS_PATH || (agent->order.means == MEANS_FIELD && agent->order.field != NO_FIELD));
}

static void draw_routes(Sketch *sketch)
{
    const Subjects few = sketch_few(sketch, shares_its_way);
    for (int32_t i = 0; i < few.count; i++) {
        const Agent *agent = &sketch->crowd->agents[few.slots[i]];
        (agent->order.means == MEANS_PATH ? draw_path : draw_field_line)(sketch, agent,
                                                                         sketch_position(sketch, few.slots[i]));
    }
    const Subjects all = sketch_subjects(sketch, sketch->max_agents);
    for (int32_t i = 0; i < all.count && sketch->room > 0; i++) draw_own_way(sketch, all.slots[i]);
}

DEFINE_OVERLAY(OVERLAY_ROUTES, "routes", draw_routes, ROUTES);
