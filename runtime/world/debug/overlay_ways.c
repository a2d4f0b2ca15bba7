/* Overlays of how agents find their way: fields, the navmesh and routes. */
#include "world/debug/overlays.h"

/* ---- Flow fields ---- */

enum {
    FLOW_ENTRY_ONWARD,
    FLOW_ENTRY_NEAR,
    FLOW_ENTRY_GOAL,
    FLOW_ENTRY_PENDING,
    FLOW_ENTRY_CUT_OFF,
    MOST_ARROWS = 6000
};

static const LegendEntry FLOW[] = {{"the way to the goal", 0x7FD8FF},
                                   {"nearly there", 0x8CF0B0},
                                   {"at the goal", 0x3FE06A},
                                   {"not solved yet", 0xB0B8C4},
                                   {"no way from here", 0xFF4545}};

/* A field that somebody follows, and the place that it leads to. */
typedef struct FollowedField {
    FieldId field;
    const Place *place;
} FollowedField;

static FollowedField followed_field(const SteeringPass *pass, int32_t slot)
{
    const Agent *agent = &pass->crowd->agents[slot];
    if (agent->order.field != NO_FIELD && agent->order.target)
        return (FollowedField){agent->order.field, &agent->order.target->place};
    const Steering *steering = agent->profile->traits.steering;
    const Behavior *behavior = steering ? steering->by_type[THRONG_BEHAVIOR_FOLLOW_FLOW] : NULL;
    const int32_t id = agent->profile->id;
    if (!behavior || id >= pass->state->flows.count || !pass->state->flows.items[id].owner)
        return (FollowedField){NO_FIELD, NULL};
    return (FollowedField){pass->state->flows.items[id].field, &behavior->target};
}

/* Someone on the field that most in view follow, or 0. The last field is kept while it is in use, to avoid flicker.
 */
static int32_t pick_follower(DebugDraw *draw)
{
    DebugDrawState *state = draw->state;
    const uint32_t cut_short = draw->cut_short;
    const AgentSelection selected = debug_select_agents(draw, draw->max_agents);
    draw->cut_short = cut_short;
    state->tallies.count = 0;
    int32_t best = 0;
    int32_t most = 0;
    for (int32_t i = 0; i < selected.count; i++) {
        const FollowedField followed = followed_field(&draw->world->steering, selected.slots[i]);
        if (followed.field == NO_FIELD) continue;
        if (place_hash(followed.place) == state->flow_target) return selected.slots[i];
        while (state->tallies.count <= followed.field && !draw->out_of_memory)
            draw->out_of_memory = !ARRAY_PUSH(draw->memory, state->tallies, 0);
        if (draw->out_of_memory) return 0;
        if (++state->tallies.items[followed.field] <= most) continue;
        most = state->tallies.items[followed.field];
        best = selected.slots[i];
    }
    if (best) state->flow_target = place_hash(followed_field(&draw->world->steering, best).place);
    return best;
}

static void draw_flow_at(DebugDraw *draw, FieldId field, float radius, Vec2 point, float spacing)
{
    if (!level_is_open(draw->crowd->level, point)) return;
    Vec2 way;
    const Flow flow = fields_flow(draw->world->steering.fields, field, point, radius, &way);
    if (flow == FLOW_ONWARD || flow == FLOW_NEAR) {
        const Vec2 half = vec_scale(way, 0.36F * spacing);
        debug_draw_arrow(draw, (MarkStyle){flow == FLOW_NEAR ? FLOW_ENTRY_NEAR : FLOW_ENTRY_ONWARD, 0.85F, 1.1F},
                         vec_sub(point, half), vec_add(point, half));
        return;
    }
    const int32_t entry = flow == FLOW_AT_GOAL   ? FLOW_ENTRY_GOAL
                          : flow == FLOW_PENDING ? FLOW_ENTRY_PENDING
                                                 : FLOW_ENTRY_CUT_OFF;
    debug_draw_disc(draw, (MarkStyle){entry, 0.9F, 0}, point, 2 * draw->pixel);
}

static void draw_flow(DebugDraw *draw)
{
    const int32_t slot = debug_sees_ground(draw) ? pick_follower(draw) : 0;
    if (!slot) return;
    const FollowedField followed = followed_field(&draw->world->steering, slot);
    const float radius = agent_radius(&draw->crowd->agents[slot]);
    const DebugGrid grid = debug_grid_over(draw->ground, 15 * draw->pixel, MOST_ARROWS);
    for (int32_t row = 0; row < grid.rows; row++)
        for (int32_t column = 0; column < grid.columns; column++)
            draw_flow_at(draw, followed.field, radius, debug_grid_point(&grid, (float)column + 0.5F, (float)row + 0.5F),
                         grid.spacing);

    const Place *place = followed.place;
    const Region *region = place_region(draw->crowd->things, place);
    if (region && !box_overlaps(region_bounds(region), draw->slot)) return;
    const Vec2 middle = box_center(draw->ground);
    const Vec2 end =
        box_clamp(box_grow(draw->view, -12 * draw->pixel), region ? region_nearest(region, middle) : middle);
    if (place->type == PLACE_EXITS) DEBUG_DRAW_LABEL(draw, FLOW_ENTRY_GOAL, end, "to the exits");
    else if (place->name) DEBUG_DRAW_LABEL(draw, FLOW_ENTRY_GOAL, end, "to %s", place->name->text);
}

DEFINE_OVERLAY(OVERLAY_FLOW, "flow", draw_flow, FLOW);

/* ---- The navmesh ---- */

static const float MESH_REACH = 72; /* m from the middle of the view: a hundred tiles */

enum { MESH_OPEN, MESH_COSTLY, MESH_CHEAP, MESH_BARRED };

static const LegendEntry NAVMESH[] = {
    {"walkable", 0x4FC8F0}, {"costlier", 0xFFB040}, {"cheaper", 0x6CE88C}, {"barred", 0xFF5555}};

static void draw_polygon(void *context, const Vec2 *corners, int32_t count, float cost)
{
    DebugDraw *draw = context;
    const int32_t entry = isinf(cost) ? MESH_BARRED : cost > 1 ? MESH_COSTLY : cost < 1 ? MESH_CHEAP : MESH_OPEN;
    for (int32_t i = 2; i < count; i++)
        debug_draw_triangle(draw, (MarkStyle){entry, 0.22F, 0}, corners[0], corners[i - 1], corners[i]);
    for (int32_t i = 0; i < count; i++)
        debug_draw_line(draw, (MarkStyle){entry, 0.55F, 1}, corners[i], corners[(i + 1) % count]);
}

static void draw_portal(void *context, Vec2 point)
{
    DebugDraw *draw = context;
    debug_draw_disc(draw, (MarkStyle){MESH_OPEN, 0.9F, 0}, point, 2.5F * draw->pixel);
}

static void draw_navmesh(DebugDraw *draw)
{
    if (!debug_sees_ground(draw)) return;
    AreaMask mask = {0};
    NavmeshViewRequest request = {draw->crowd->level, &mask, DEFAULT_RADIUS, draw->ground};
    if (draw->only_slot) {
        mask = draw->crowd->agents[draw->only_slot].profile->mask;
        request.radius = agent_radius(&draw->crowd->agents[draw->only_slot]);
    } else if (draw->kind) {
        const Traits *traits = &draw->kind->traits;
        mask = profiles_mask(&draw->crowd->profiles, traits);
        request.radius = traits_widest_radius(traits);
    }
    const Box most = box_around(box_center(request.box), MESH_REACH);
    if (!box_contains(most, request.box.low)) debug_cut_short(draw);
    request.box = box_common(request.box, most);

    DebugDrawState *state = draw->state;
    if (!state->navmesh_view) state->navmesh_view = navmesh_view_create(draw->memory);
    draw->out_of_memory |=
        !state->navmesh_view ||
        !navmesh_view_visit(state->navmesh_view, &request, &(NavmeshVisitor){draw_polygon, draw_portal, draw});
}

DEFINE_OVERLAY(OVERLAY_NAVMESH, "navmesh", draw_navmesh, NAVMESH);

/* ---- Routes ---- */

static const float TRACE_STEP = 0.4F; /* m */

enum { WAY_ROUTE, WAY_CORRIDOR, WAY_STRAIGHT, WAY_FIELD, WAY_PATH, WAY_SQUAD, MOST_STEPS = 600 };

static const LegendEntry ROUTES[] = {{"route", 0xFFD84A},        {"its corridor", 0xFFAE3C},
                                     {"in sight", 0xFFFFFF},     {"by a field", 0x7FD8FF},
                                     {"along a path", 0xB8F060}, {"a squad's track", 0xD890FF}};

/* A line across a corridor. */
typedef struct CrossSection {
    Vec2 left, right;
} CrossSection;

static void draw_leg(DebugDraw *draw, int32_t entry, CrossSection from, CrossSection to)
{
    debug_draw_triangle(draw, (MarkStyle){entry, 0.16F, 0}, from.left, from.right, to.right);
    debug_draw_triangle(draw, (MarkStyle){entry, 0.16F, 0}, from.left, to.right, to.left);
    debug_draw_line(draw, (MarkStyle){entry, 0.55F, 1}, from.left, to.left);
    debug_draw_line(draw, (MarkStyle){entry, 0.55F, 1}, from.right, to.right);
}

static void draw_end(DebugDraw *draw, int32_t entry, Vec2 point)
{
    debug_draw_ring(draw, (MarkStyle){entry, 1, 1.6F}, point, 4 * draw->pixel);
}

static void draw_route(DebugDraw *draw, RouteId route, RouteCursor cursor, Vec2 at)
{
    const Routes *routes = draw->world->routes;
    CrossSection before;
    CrossSection section;
    if (route < 0 || routes_state(routes, route) != ROUTE_FOUND ||
        !routes_station(routes, route, cursor.station, &before.left, &before.right))
        return;
    for (int32_t i = 1;
         i <= MOST_STEPS && routes_station(routes, route, cursor.station + i, &section.left, &section.right); i++) {
        const Vec2 middle = vec_lerp(section.left, section.right, 0.5F);
        draw_leg(draw, WAY_CORRIDOR, before, section);
        debug_draw_line(draw, (MarkStyle){WAY_ROUTE, 0.95F, 1.6F}, at, middle);
        before = section;
        at = middle;
    }
    draw_end(draw, WAY_ROUTE, routes_end(routes, route));
}

static void draw_field_line(DebugDraw *draw, const Agent *agent, Vec2 at)
{
    const MarkStyle style = {WAY_FIELD, 0.9F, draw->only_slot ? 2 : 1.4F};
    Vec2 drawn = at;
    Flow flow = FLOW_ONWARD;
    for (int32_t step = 0; step < MOST_STEPS; step++) {
        Vec2 way;
        flow = fields_flow(draw->world->steering.fields, agent->order.field, at, agent_radius(agent), &way);
        if (flow != FLOW_ONWARD && flow != FLOW_NEAR) break;
        at = vec_along(at, way, TRACE_STEP);
        const Floors *floors = draw->crowd->floors;
        const Seam *seam = floors ? surface_seam_passed(floors, floors_surface_at(floors, at), at) : NULL;
        if (!seam && vec_distance(drawn, at) < 6 * draw->pixel) continue;
        debug_draw_line(draw, style, drawn, at);
        drawn = at = seam ? vec_add(at, seam->shift) : at;
    }
    debug_draw_line(draw, style, drawn, at);
    if (flow == FLOW_AT_GOAL) draw_end(draw, WAY_FIELD, at);
}

static void draw_path(DebugDraw *draw, const Agent *agent, Vec2 at)
{
    const Path *path = agent->order.target->path;
    for (int32_t i = 1; path && i <= min_int(path->count, MOST_STEPS); i++) {
        const Vec2 point =
            path_point(path, path_sample_index(path, agent->order.path.sample + i), agent->order.path.side);
        if (vec_distance(at, point) < 6 * draw->pixel) continue;
        debug_draw_line(draw, (MarkStyle){WAY_PATH, 0.8F, 1.4F}, at, point);
        at = point;
    }
}

static CrossSection section_of(const TrackSample *sample)
{
    const Vec2 right = vec_right(sample->heading);
    return (CrossSection){vec_along(sample->point, right, sample->funnel.left),
                          vec_along(sample->point, right, sample->funnel.right)};
}

static void draw_track(DebugDraw *draw, const Squad *squad)
{
    const TrackSample *samples = squad->track.samples.items;
    if (!squad->marching) return;
    for (int32_t i = 1; i < squad->track.measured; i++) {
        draw_leg(draw, WAY_SQUAD, section_of(&samples[i - 1]), section_of(&samples[i]));
        debug_draw_line(draw, (MarkStyle){WAY_SQUAD, 1, 1.6F}, samples[i - 1].point, samples[i].point);
    }
    draw_route(draw, squad->order.way.route, squad->order.way.cursor, track_end(&squad->track));
}

/* A squad's track is drawn for its first member, unless one agent is asked for. */
static void draw_own_way(DebugDraw *draw, int32_t slot)
{
    const Crowd *crowd = draw->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Vec2 at = debug_agent_position(draw, slot);
    const Squad *squad = squads_find(draw->world->squads, agent_squad(agent));
    Vec2 point = agent->order.spot;
    if (squad) {
        if (draw->only_slot || squad->members.items[0].id == crowd_id(crowd, slot)) draw_track(draw, squad);
    } else if (!order_is_walking(&agent->order)) {
        return;
    } else if (agent->order.means == MEANS_ROUTE && agent->order.follower) {
        const RouteFollower *follower = &draw->world->following.followers->list.items[agent->order.follower - 1];
        draw_route(draw, follower->route, follower->cursor, at);
    } else if (order_is_approaching(&agent->order) ||
               (agent->order.means == MEANS_STRAIGHT && order_point(crowd, agent, &point))) {
        debug_draw_line(draw, (MarkStyle){WAY_STRAIGHT, 0.7F, 1.2F}, at, point);
        draw_end(draw, WAY_STRAIGHT, point);
    }
}

static bool shares_its_way(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return order_is_walking(&agent->order) && !agent_squad(agent) &&
           (agent->order.means == MEANS_PATH || (agent->order.means == MEANS_FIELD && agent->order.field != NO_FIELD));
}

static void draw_routes(DebugDraw *draw)
{
    const AgentSelection few = debug_select_few(draw, shares_its_way);
    for (int32_t i = 0; i < few.count; i++) {
        const Agent *agent = &draw->crowd->agents[few.slots[i]];
        (agent->order.means == MEANS_PATH ? draw_path : draw_field_line)(draw, agent,
                                                                         debug_agent_position(draw, few.slots[i]));
    }
    const AgentSelection all = debug_select_agents(draw, draw->max_agents);
    for (int32_t i = 0; i < all.count && draw->marks_left > 0; i++) draw_own_way(draw, all.slots[i]);
}

DEFINE_OVERLAY(OVERLAY_ROUTES, "routes", draw_routes, ROUTES);
