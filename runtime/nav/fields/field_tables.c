/* Reading a goal's table: the body finds the first turn of its way, looks on past portals for as long as it can see,
 * and gives corners a berth. */
#include "nav/fields/field_tables.h"

#include "level/walls/crossings.h"
#include "level/walls/gates.h"
#include "level/walls/walls.h"

/* In metres. */
static const float FOOTING_REACHES[] = {0.1F, FOOTING_REACH};
static const float ARRIVAL_TOLERANCE = 0.05F;
static const float LOOK_AHEAD = 20;
static const float BERTHS[] = {0.5F, 0.15F};
static const float REACHED = 0.06F;

static const float ONWARD = 0.1F;
static const float STEP = 0.4F; /* that a body may go between two looks at its way */

static const Vec2 WIDEST_TURN = {0.342F, 0.94F}; /* 70 degrees */

enum { MOST_TURNS = 8 };

void field_tables_free(FieldTables *tables, Memory *memory)
{
    tile_cache_free(&tables->cache);
    search_free(&tables->search, memory);
    for (int32_t i = 0; i < URGENCIES; i++) ARRAY_FREE(memory, tables->queues[i].requests);
}

void field_table_destroy(FieldTable *table, Memory *memory)
{
    if (!table) return;
    goal_table_free(&table->current, memory);
    goal_table_free(&table->previous, memory);
    memory_free(memory, table);
}

static Footing footing_within(const TileCache *cache, const NavMesh *mesh, Vec2 point, float reach, bool barred,
                              TilePlace *out_place)
{
    Footing footing = FOOTING_NONE;
    const Box box = box_around(point, reach == FOOTING_REACHES[0] ? 0 : reach);
    for (int32_t y = tile_index(box.low.y); y <= tile_index(box.high.y); y++)
        for (int32_t x = tile_index(box.low.x); x <= tile_index(box.high.x); x++) {
            Tile *tile = tile_cache_find(cache, mesh, x, y);
            if (!tile) return FOOTING_NOT_BAKED;
            if (tile_locate(tile, &mesh->terrain, point, barred, &reach, out_place)) footing = FOOTING_FOUND;
        }
    return footing;
}

Footing table_footing(const TileCache *cache, const NavMesh *mesh, Vec2 point, TilePlace *out_place)
{
    if (!mesh) return FOOTING_NOT_BAKED;
    const bool barred = !level_allows(mesh->terrain.level, &mesh->terrain.mask, point);
    Footing footing = FOOTING_NONE;
    for (int32_t i = 0; i < COUNT_OF(FOOTING_REACHES) && footing == FOOTING_NONE; i++)
        footing = footing_within(cache, mesh, point, FOOTING_REACHES[i], barred, out_place);
    return footing == FOOTING_NONE ? footing_within(cache, mesh, point, FOOTING_REACHES[1], !barred, out_place)
                                   : footing;
}

bool table_has_served(const GoalTable *table, const TilePlace *place)
{
    const int32_t row = goal_table_find(table, place->tile->x, place->tile->y);
    return row != NO_ROW && (table->rows.items[row].served & component_bit(place));
}

static Flow head_for(const TableQuery *query, Vec2 target, Flow flow, Vec2 *out_direction)
{
    const Vec2 offset = vec_sub(target, query->point);
    *out_direction = vec_dot(offset, offset) > 1e-12F ? vec_unit(offset) : vec(1, 0);
    if (query->out_straight) *query->out_straight = vec_length(offset);
    return flow;
}

/* Whether the body can go straight there, on ground that costs no more than so much a metre. */
static bool can_walk(const TableQuery *query, Vec2 to, float rate)
{
    const Terrain *body = &query->body;
    return view_is_clear(body->level, VIEW_LIVE, query->point, to, body->radius, &(Work){0}) &&
           (body->level->areas.count == 0 ||
            terrain_line_cost(body, query->point, to).cost <= 1.001F * rate * vec_distance(query->point, to));
}

/* Zero unless the turn is a corner. */
static Vec2 outward_at(const WayCursor *turn)
{
    const TileNode *node = turn->node == NO_NODE ? NULL : &turn->tile->graph->nodes[turn->node];
    return node && node->is_corner ? node->outward : vec(0, 0);
}

/* Whether the turn is a corner that stands in the line to the next. */
static bool is_in_the_way(const TableQuery *query, const WayCursor *turn, Vec2 next)
{
    const Vec2 line = vec_sub(next, query->point);
    return vec_cross(line, vec_sub(turn->point, query->point)) * vec_cross(line, outward_at(turn)) > 0;
}

/* The turns that the body might see, and one more. */
typedef struct Turns {
    WayCursor items[MOST_TURNS + 1];
    int32_t count, open_count;
} Turns;

static void list_turns(const TableQuery *query, const GoalTable *table, const NavMesh *mesh, WayCursor cursor,
                       Turns *turns)
{
    turns->items[0] = cursor;
    turns->count = turns->open_count = 1;
    while (turns->count == turns->open_count && !way_is_at_crossing(&cursor) &&
           goal_table_advance(table, query->cache, mesh, &cursor)) {
        const WayCursor *last = &turns->items[turns->count - 1];
        turns->open_count += turns->count < MOST_TURNS && vec_distance(last->point, query->point) < LOOK_AHEAD &&
                             !is_in_the_way(query, last, cursor.point);
        turns->items[turns->count++] = cursor;
    }
}

/* A point just past the first turn, from which the way goes on to the next. */
static Vec2 past_first_turn(const Turns *turns)
{
    const WayCursor *first = &turns->items[0];
    Vec2 outward = first->node == NO_NODE ? vec(0, 0) : first->tile->graph->nodes[first->node].outward;
    if (first->node != NO_NODE && first->node == first->exit && !way_is_at_crossing(first))
        outward = vec((float)(tile_beyond_x(first->tile, first->exit) - first->tile->x),
                      (float)(tile_beyond_y(first->tile, first->exit) - first->tile->y));
    const Vec2 beside = vec_along(first->point, outward, MESH_SLACK);
    for (int32_t i = 1; i < turns->count; i++)
        if (vec_distance(turns->items[i].point, first->point) > CELL_METRES)
            return vec_add(beside, vec_limit(vec_sub(turns->items[i].point, first->point), ONWARD));
    return beside;
}

/* Whether the line stays in the tile, or leaves it by the border that the way does. In another, the cost may be higher.
 */
static bool keeps_to_way(const TableQuery *query, const WayCursor *way, Vec2 to)
{
    const Box box = tile_box(way->tile->x, way->tile->y);
    const Vec2 from = box_clamp(box, query->point);
    const Vec2 line = vec_sub(to, from);
    const Vec2 inside = vec_sub(box_clamp(box, to), from);
    const float across = box.low.x <= to.x && to.x <= box.high.x ? 1 : inside.x / line.x;
    const float down = box.low.y <= to.y && to.y <= box.high.y ? 1 : inside.y / line.y;
    if (across == 1 && down == 1) return true;
    const TileBorder border =
        across < down ? (line.x < 0 ? BORDER_WEST : BORDER_EAST) : (line.y < 0 ? BORDER_NORTH : BORDER_SOUTH);
    return way->exit != NO_NODE && way->tile->graph->portals[way->exit].border == border;
}

/* The farthest turn that the body can walk to, with a berth if it is a corner. */
static bool find_short_cut(const TableQuery *query, const Turns *turns, float rate, Vec2 *out_aim)
{
    for (int32_t i = turns->open_count - 1; i >= 0; i--) {
        const WayCursor *turn = &turns->items[i];
        const Vec2 outward = outward_at(turn);
        const float distance = vec_distance(turn->point, query->point);
        if (distance < BERTHS[1]) continue;
        if (query->spread > 0 && !vec_is_zero(outward)) {
            const Vec2 far = vec_along(turn->point, outward, 2 * query->spread);
            const float room =
                query->spread * level_sweep(query->body.level, turn->point, far, 0.9F * query->body.radius);
            *out_aim = vec_along(turn->point, outward, min_float(BERTHS[1] + query->lane * room, 0.9F * distance));
            if (keeps_to_way(query, turns->items, *out_aim) && can_walk(query, *out_aim, rate)) return true;
        }
        for (int32_t k = 0; k < (vec_is_zero(outward) ? i > 0 : COUNT_OF(BERTHS)); k++) {
            *out_aim = vec_along(turn->point, outward, min_float(BERTHS[k], 0.5F * distance));
            if (keeps_to_way(query, turns->items, *out_aim) && can_walk(query, *out_aim, rate)) return true;
        }
    }
    return false;
}

/* A short cut never turns the body so far from its first turn that the cost left would rise, so it cannot circle. */
static Vec2 aim_along(const TableQuery *query, const GoalTable *table, const TilePlace *place, WayCursor cursor)
{
    const Trapezoid *ground = place_trapezoid(place);
    Turns turns;
    list_turns(query, table, place->tile->mesh, cursor, &turns);
    Vec2 sure = past_first_turn(&turns);
    const Vec2 footing = place_point(place);
    if (vec_distance(footing, query->point) > CELL_METRES / 2 &&
        !terrain_in_sight(&query->body, query->point, sure, CELL_METRES / 2))
        sure = vec_add(footing, vec_limit(vec_sub(sure, footing), ONWARD));
    Vec2 aim;
    if (ground->barred || !find_short_cut(query, &turns, ground->cost, &aim)) return sure;
    const Vec2 heading = vec_unit(vec_sub(sure, query->point));
    const Vec2 wanted = vec_unit(vec_sub(aim, query->point));
    if (vec_dot(heading, wanted) >= WIDEST_TURN.x) return aim;
    const Vec2 widest = {WIDEST_TURN.x, vec_cross(heading, wanted) < 0 ? -WIDEST_TURN.y : WIDEST_TURN.y};
    aim = vec_along(query->point, vec_turn(heading, widest), BERTHS[0]);
    return keeps_to_way(query, &cursor, aim) && can_walk(query, aim, ground->cost) ? aim : sure;
}

/* The nearest place within a step on allowed ground, of any cost but that. */
static bool find_other_ground(const TableQuery *query, Tile *tile, float cost, TilePlace *out_place)
{
    const Vec2 local = vec_sub(query->point, tile_origin(tile));
    float least = STEP;
    for (int32_t i = 0; i < tile->graph->trapezoid_count && tile->graph->trapezoids[i].y[0] < local.y + STEP; i++) {
        const Trapezoid *trapezoid = &tile->graph->trapezoids[i];
        if (trapezoid->cost == cost || trapezoid->barred || trapezoid->toll > 0 || trapezoid->y[1] < local.y - STEP)
            continue;
        const Vec2 nearest = trapezoid_clamp(trapezoid, local);
        if (vec_distance(nearest, local) >= least) continue;
        least = vec_distance(nearest, local);
        *out_place = (TilePlace){tile, i, nearest};
    }
    return least < STEP;
}

static void consider_place(const TableQuery *query, const GoalTable *table, const TilePlace *other, float rate,
                           TilePlace *place, WayCursor *way)
{
    WayCursor own = goal_table_way(table, other);
    const Vec2 to = place_point(other);
    own.cost += vec_distance(query->point, to) * max_float(rate, place_trapezoid(other)->cost);
    if (own.cost >= way->cost || !terrain_in_sight(&query->body, query->point, to, MESH_SLACK) ||
        terrain_line_cost(&query->body, query->point, to).cost == INFINITY)
        return;
    *way = own;
    *place = *other;
}

/* The graph crosses a tile's border or an area's outline only here and there, so the cost may jump across one. A body
 * that has just stepped over to the dearer side goes on as if it had not. */
static WayCursor best_way_around(const TableQuery *query, const GoalTable *table, TilePlace *place)
{
    WayCursor way = goal_table_way(table, place);
    const TilePlace footing = *place;
    const Trapezoid *ground = place_trapezoid(&footing);
    const NavMesh *mesh = footing.tile->mesh;
    const Box box = box_around(query->point, STEP);
    for (int32_t y = tile_index(box.low.y); y <= tile_index(box.high.y) && !ground->barred; y++)
        for (int32_t x = tile_index(box.low.x); x <= tile_index(box.high.x); x++) {
            Tile *tile =
                x == footing.tile->x && y == footing.tile->y ? footing.tile : tile_cache_find(query->cache, mesh, x, y);
            TilePlace other = footing;
            if (tile && tile != footing.tile &&
                tile_locate(tile, &mesh->terrain, query->point, false, &(float){STEP}, &other))
                consider_place(query, table, &other, ground->cost, place, &way);
            if (tile && query->body.level->areas.count > 0 && find_other_ground(query, tile, ground->cost, &other))
                consider_place(query, table, &other, ground->cost, place, &way);
        }
    return way;
}

static WayCursor way_from(const TableQuery *query, TilePlace *place, const GoalTable **out_table)
{
    *out_table = &query->table->current;
    const WayCursor way = best_way_around(query, *out_table, place);
    if (way.cost < INFINITY || table_has_served(*out_table, place)) return way;
    *out_table = &query->table->previous;
    return best_way_around(query, *out_table, place);
}

/* For a goal that is near. Returns whether that settles it. */
static bool approach(const TableQuery *query, Vec2 nearest, float distance, Flow *out_flow, Vec2 *out_direction)
{
    const Terrain *body = &query->body;
    const Region *region = query->spec->goal;
    if (terrain_is_direct(body, query->point, nearest)) {
        *out_flow = distance <= FLOW_NEAR_METRES ? FLOW_NEAR : FLOW_ONWARD;
        if (distance <= (region_area(region) > 0 ? 2 * body->level->slop : ARRIVAL_TOLERANCE)) *out_flow = FLOW_AT_GOAL;
        else head_for(query, nearest, *out_flow, out_direction);
        return true;
    }
    const GoalTable *table = query->table ? &query->table->current : NULL;
    if (!table || !query->table->has_goal || distance > table->goal.reach + ARRIVAL_TOLERANCE ||
        !nav_goal_is_met(&table->goal, body,
                         vec_add(nearest, vec_limit(vec_sub(query->point, nearest), table->goal.reach))))
        return false;
    /* It lies in or against a wall, and the body goes on for as long as that brings it nearer. */
    float clearance;
    const Vec2 end = level_move(body->level, query->point, nearest, body->radius, &clearance);
    const bool gains = vec_distance(end, nearest) < max_float(distance - ARRIVAL_TOLERANCE, body->level->slop);
    *out_flow = gains ? head_for(query, nearest, FLOW_NEAR, out_direction) : FLOW_AT_GOAL;
    return true;
}

/* Whether a search has found no way, on a level that has not changed since, or did so only just. */
static bool is_cut_off(const FieldTable *table, const TilePlace *place)
{
    return table->debounce <= 0 && (!table->outdated || table->age < TABLE_REST_TICKS) &&
           table_has_served(&table->current, place);
}

static bool is_waiting(const FieldTable *table, Vec2 point)
{
    const int32_t row = goal_table_find(&table->current, tile_index(point.x), tile_index(point.y));
    return row != NO_ROW && table->current.rows.items[row].asked;
}

Flow table_flow(const TableQuery *query, Vec2 *out_direction)
{
    const FieldSpec *spec = query->spec;
    const FieldTable *table = query->table;
    const Vec2 nearest = region_nearest(spec->goal, query->point);
    const float distance = vec_distance(nearest, query->point);
    Flow flow;

    if (distance == 0 && level_allows(query->body.level, &spec->mask, query->point)) return FLOW_AT_GOAL;
    const float sight = table ? max_float(TABLE_SIGHT, table->current.goal.reach + 1) : TABLE_SIGHT;
    if (distance <= sight && approach(query, nearest, distance, &flow, out_direction)) return flow;

    if (!table || query->cache->changes_seen != query->body.level->version) return FLOW_PENDING;
    TilePlace place;
    const NavMesh *mesh = tile_cache_find_mesh(query->cache, spec->radius, &spec->mask);
    const Footing footing = table_footing(query->cache, mesh, query->point, &place);
    if (footing != FOOTING_FOUND) return footing == FOOTING_NONE ? FLOW_UNREACHABLE : FLOW_PENDING;
    const GoalTable *used;
    WayCursor way = way_from(query, &place, &used);
    if (way.cost < INFINITY) {
        flow = way.cost <= FLOW_NEAR_METRES * place_trapezoid(&place)->cost ? FLOW_NEAR : FLOW_ONWARD;
        /* A way ends a little off the goal, from where its nearest point may be another, behind a wall. */
        if (way.node == NO_NODE && vec_distance(way.point, query->point) < REACHED) return FLOW_AT_GOAL;
        return head_for(query, aim_along(query, used, &place, way), flow, out_direction);
    }
    if (!is_waiting(table, query->point)) return is_cut_off(table, &place) ? FLOW_UNREACHABLE : FLOW_PENDING;

    /* While it waits its turn, it leaves its tile on the side that faces the goal. */
    if (distance <= TABLE_SIGHT || table_has_served(&table->current, &place) ||
        !level_in_one_slot(query->body.level, query->point, nearest))
        return FLOW_PENDING;
    way = way_toward(&place, nearest);
    if (way.cost == INFINITY) return FLOW_PENDING;
    flow = head_for(query, aim_along(query, &(GoalTable){0}, &place, way), FLOW_ONWARD, out_direction);
    if (query->out_straight) *query->out_straight = 0; /* its real way may come at any moment */
    return flow;
}

/* False while it is not known. */
static bool find_way_ahead(const TableQuery *query, TilePlace *out_place, const GoalTable **out_table,
                           WayCursor *out_way)
{
    const NavMesh *mesh = tile_cache_find_mesh(query->cache, query->spec->radius, &query->spec->mask);
    if (!query->table || query->cache->changes_seen != query->body.level->version ||
        table_footing(query->cache, mesh, query->point, out_place) != FOOTING_FOUND)
        return false;
    *out_way = way_from(query, out_place, out_table);
    return out_way->cost < INFINITY;
}

float table_cost_left(const TableQuery *query)
{
    TilePlace place;
    const GoalTable *used;
    WayCursor way;
    return find_way_ahead(query, &place, &used, &way) ? way.cost : INFINITY;
}

bool table_crossing_ahead(const TableQuery *query, float reach, Vec2 out_ends[2])
{
    TilePlace place;
    const GoalTable *used;
    WayCursor way;
    if (!find_way_ahead(query, &place, &used, &way)) return false;
    for (Vec2 from = query->point; way.cost < INFINITY;) {
        reach -= max_float(vec_distance(from, way.point), CELL_METRES);
        from = way.point;
        if (reach < 0) return false;
        if (way_is_at_crossing(&way)) {
            out_ends[0] = way.point;
            out_ends[1] = way.tile->graph->portals[way.exit].other_end;
            return true;
        }
        if (!goal_table_advance(used, query->cache, place.tile->mesh, &way)) return false;
    }
    return false;
}

int32_t table_gate_ahead(const TableQuery *query, float reach)
{
    const Level *level = query->body.level;
    const FieldSpec *spec = query->spec;
    TilePlace place;
    const GoalTable *used;
    WayCursor way;
    if (!find_way_ahead(query, &place, &used, &way)) return UNKNOWN_GATE;
    Vec2 from = query->point;
    bool in_toll = place_trapezoid(&place)->toll > 0;
    do {
        const float length = vec_distance(from, way.point);
        if (way.node != NO_NODE)
            in_toll = way.tile->graph->trapezoids[way.tile->graph->nodes[way.node].trapezoid].toll > 0;
        /* A way enters a toll where a body would touch the gate, give or take the mesh's slack. */
        const Vec2 to = vec_add(from, vec_limit(vec_sub(way.point, from), reach));
        const int32_t gate =
            in_toll ? level_gate_on_line(level, &spec->mask, from, to, spec->radius + MESH_SLACK) : NO_GATE;
        if (gate != NO_GATE) return gate;
        reach -= max_float(length, CELL_METRES);
        from = way.point;
    } while (reach > 0 && !way_is_at_crossing(&way) && goal_table_advance(used, query->cache, place.tile->mesh, &way));
    return NO_GATE;
}
