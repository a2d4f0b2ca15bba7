#include "nav/graph/goal.h"

#include "level/shapes/region_pieces.h"
#include "level/walls/walls.h"

/* In metres. */
static const float MESH_MARGIN = 0.12F;    /* by which the mesh may keep farther from a wall than the body must */
static const float DEPTHS[] = {2, 16, 64}; /* to which a goal may lie inside an obstacle */
static const float FAR_SIDE_COST = 2; /* by which a side with one wall in the way may be farther than one with two */
static const float NUDGE = 0.01F;
static const float INSIDE_REACH = 0.05F; /* so that whoever stops at a way's end is within it */

enum { RANDOM_SAMPLES = 4, MOST_CORNER_SAMPLES = 8, PROJECTIONS = 3 };

static Vec2 sample_of(const Piece *piece, int32_t sample, Random *random)
{
    if (sample < RANDOM_SAMPLES) return piece_random_point(piece, random);
    const int32_t turn = sample - RANDOM_SAMPLES;
    const Vec2 corner = piece->corners[turn * piece->corner_count / MOST_CORNER_SAMPLES];
    return vec_along(corner, vec_from_angle(2 * PI * (float)turn / MOST_CORNER_SAMPLES), piece->radius);
}

/* How near the body can get to the piece, as far as samples tell, and where. Infinite if it lies too deep. */
static float shortfall_of(const Terrain *terrain, const Piece *piece, Vec2 *out_spot)
{
    const bool is_point = piece->corner_count == 1 && piece->radius == 0;
    const int32_t samples = is_point ? 1 : RANDOM_SAMPLES + MOST_CORNER_SAMPLES;
    Random random = {0};
    for (int32_t i = 0; i < samples; i++)
        if (terrain_fits(terrain, sample_of(piece, i, &random))) return 0;
    float least = INFINITY;
    for (int32_t depth = 0; depth < COUNT_OF(DEPTHS) && least == INFINITY; depth++) {
        for (int32_t i = RANDOM_SAMPLES; i < RANDOM_SAMPLES + (is_point ? 1 : MOST_CORNER_SAMPLES); i++) {
            const Vec2 sample = sample_of(piece, i, &random);
            const float reach = min_float(terrain->radius + DEPTHS[depth], least);
            Vec2 spot;
            if ((depth > 0 && terrain_is_open(terrain, sample)) || !terrain_free_spot(terrain, sample, reach, &spot))
                continue;
            least = vec_distance(spot, piece_nearest(piece, spot));
            *out_spot = spot;
        }
    }
    return least;
}

static bool is_clear_to(const Terrain *terrain, Vec2 from, Vec2 end)
{
    const LevelView view = terrain_view(terrain);
    return terrain_is_open(terrain, end) ? view_in_sight(terrain->level, view, from, end)
                                         : !view_passes_through(terrain->level, view, from, end);
}

static bool has_open_side(const Terrain *terrain, Vec2 point, float reach)
{
    for (int32_t i = 0; i < MOST_CORNER_SAMPLES; i++) {
        const Vec2 side = vec_along(point, vec_from_angle(2 * PI * (float)i / MOST_CORNER_SAMPLES), reach);
        if (terrain_fits(terrain, side) && is_clear_to(terrain, side, point)) return true;
    }
    return false;
}

NavGoal nav_goal_make(const Terrain *terrain, const Region *region, Vec2 point, float within)
{
    int32_t count = 1;
    const Piece single = piece_make(&point, 1, 0);
    const Piece *pieces = region ? region_pieces(region, &count) : &single;
    NavGoal goal = {region, point, max_float(within - INSIDE_REACH, 0), max_float(within - INSIDE_REACH, MESH_MARGIN),
                    .through = 0};
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        Vec2 spot = point;
        const float shortfall = shortfall_of(terrain, piece, &spot);
        if (shortfall == 0 || shortfall == INFINITY) continue;
        const Vec2 nearest = piece_nearest(piece, spot);
        const bool far_side = !terrain_is_open(terrain, nearest) && !is_clear_to(terrain, spot, nearest);
        if (far_side && !has_open_side(terrain, nearest, shortfall + FAR_SIDE_COST))
            goal.through = max_float(goal.through, shortfall + MESH_MARGIN);
        goal.stop = max_float(goal.stop, shortfall);
        goal.reach = max_float(goal.reach, shortfall + MESH_MARGIN + (far_side ? FAR_SIDE_COST : 0));
    }
    return goal;
}

/* A goal's outline often lies on a wall, or on the edge of an area. A point just within it says on which side. */
static bool has_clear_line(const NavGoal *goal, const Terrain *terrain, Vec2 from, Vec2 nearest)
{
    const Level *level = terrain->level;
    const Vec2 heading = vec_unit(vec_sub(nearest, from));
    Vec2 end = vec_along(nearest, heading, NUDGE);
    if (!goal->region || !region_contains(goal->region, end)) end = vec_along(nearest, heading, -NUDGE);
    /* Only a distance that was asked for reaches over barred ground, and not the mesh's margin. */
    if (goal->reach <= MESH_MARGIN && !level_allows(level, &terrain->mask, end)) return false;
    if (goal->reach > MESH_MARGIN && view_toll_between(level, terrain_toll_view(terrain), from, end, NUDGE) > 0)
        return false;
    return is_clear_to(terrain, from, end) ||
           (vec_distance(from, nearest) <= goal->through && !terrain_is_open(terrain, end));
}

bool nav_goal_is_met(const NavGoal *goal, const Terrain *terrain, Vec2 point)
{
    const Vec2 nearest = nav_goal_nearest(goal, point);
    const float distance = vec_distance(nearest, point);
    return distance <= goal->reach + NUDGE && level_allows(terrain->level, &terrain->mask, point) &&
           (distance == 0 || goal->any_line || has_clear_line(goal, terrain, point, nearest));
}

Vec2 nav_goal_straight_end(const NavGoal *goal, Vec2 from)
{
    const Vec2 nearest = nav_goal_nearest(goal, from);
    return vec_add(nearest, vec_limit(vec_sub(from, nearest), goal->stop));
}

/* Projects to and fro between the two, from the middle and then from each corner, since the line from the trapezoid's
 * nearest point may not be clear. */
bool nav_goal_site(const NavGoal *goal, const Terrain *terrain, const Tile *tile, int32_t trapezoid, Vec2 *out_site)
{
    const Trapezoid *own = &tile->graph->trapezoids[trapezoid];
    const Vec2 origin = tile_origin(tile);
    const Box local = {{min_float(own->left[0], own->left[1]), own->y[0]},
                       {max_float(own->right[0], own->right[1]), own->y[1]}};
    const Box box = box_grow((Box){vec_add(origin, local.low), vec_add(origin, local.high)}, goal->reach + NUDGE);
    if (own->barred || !(goal->region ? bvh_next(region_bvh(goal->region), box, &(uint32_t){1}) != NULL
                                      : box_contains(box, goal->point)))
        return false;
    const Vec2 middle = trapezoid_middle(own);
    const Vec2 starts[] = {middle,
                           {own->left[0], own->y[0]},
                           {own->right[0], own->y[0]},
                           {own->left[1], own->y[1]},
                           {own->right[1], own->y[1]}};
    for (int32_t i = 0; i < COUNT_OF(starts); i++) {
        Vec2 site = starts[i];
        for (int32_t k = 0; k < PROJECTIONS; k++) {
            const Vec2 from = vec_add(origin, site);
            const Vec2 toward = k == 0 ? nav_goal_straight_end(goal, from) : nav_goal_nearest(goal, from);
            site = trapezoid_clamp(own, vec_sub(toward, origin));
            /* The very outline may count as barred, or as inside a small body's wall. */
            *out_site = vec_add(site, vec_limit(vec_sub(middle, site), NUDGE / 2));
            if (nav_goal_is_met(goal, terrain, vec_add(origin, *out_site))) return true;
        }
    }
    return false;
}

void nav_goal_visit_tiles(const NavGoal *goal, const Terrain *terrain, GoalTileVisitor *visit, void *context)
{
    int32_t count = 1;
    const Piece single = piece_make(&goal->point, 1, 0);
    const Piece *pieces = goal->region ? region_pieces(goal->region, &count) : &single;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        const Box box = box_common(box_grow(piece->bounds, goal->reach), level_bounds(terrain->level));
        for (int32_t y = tile_index(box.low.y); y <= tile_index(box.high.y); y++)
            for (int32_t x = tile_index(box.low.x); x <= tile_index(box.high.x); x++) {
                const Vec2 middle = box_center(tile_box(x, y));
                if (vec_distance(piece_nearest(piece, middle), middle) <= goal->reach + HALF_DIAGONAL * TILE_METRES)
                    visit(context, x, y);
            }
    }
}
