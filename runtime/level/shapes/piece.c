#include "level/shapes/piece.h"

#include "base/core/work.h"

enum { MOST_TRIES = 4096 };

static float polygon_area(const Vec2 *corners, int32_t count)
{
    double twice = 0;
    for (int32_t i = 2; i < count; i++) {
        const Vec2 a = vec_sub(corners[i - 1], corners[0]);
        const Vec2 b = vec_sub(corners[i], corners[0]);
        twice += (double)a.x * b.y - (double)a.y * b.x;
    }
    return fabsf((float)twice) / 2;
}

Piece piece_make(const Vec2 *corners, int32_t corner_count, float radius)
{
    Box bounds = box_around(corners[0], radius);
    for (int32_t i = 1; i < corner_count; i++) bounds = box_union(bounds, box_around(corners[i], 0));
    const float area = corner_count == 1 ? PI * radius * radius : polygon_area(corners, corner_count);
    bool upright = corner_count == 4 && area > 0;
    for (int32_t i = 0; upright && i < 4; i++)
        upright = corners[i].x == corners[(i + 1) % 4].x || corners[i].y == corners[(i + 1) % 4].y;
    return (Piece){corners, corner_count, radius, area, bounds, upright};
}

float piece_perimeter(const Piece *piece)
{
    float length = 2 * PI * piece->radius;
    for (int32_t i = 0; i < piece->corner_count; i++) {
        const Wall wall = piece_wall(piece, i);
        length += vec_distance(wall.a, wall.b);
    }
    return length;
}

bool piece_contains(const Piece *piece, Vec2 point)
{
    if (!box_contains(piece->bounds, point)) return false;
    if (piece->fills_bounds) return true;
    if (piece->corner_count == 1)
        return vec_distance_squared(point, piece->corners[0]) <= piece->radius * piece->radius;
    /* The ray goes the short way through a large polygon, where it meets fewer walls. */
    const Box box = piece->bounds;
    const bool upright =
        piece->corner_count > MOST_CORNERS_WITHOUT_TREE && box.high.x - box.low.x > box.high.y - box.low.y;
    const Box ray = {point, upright ? vec(point.x, box.high.y) : vec(box.high.x, point.y)};
    bool inside = false;
    EACH_WALL_NEAR(i, piece, ray) {
        const Wall wall = piece_wall(piece, i);
        const float side = vec_cross(vec_sub(wall.b, wall.a), vec_sub(point, wall.a));
        if (side == 0 && box_contains(wall_bounds(&wall), point)) return true;
        const bool starts_past = upright ? wall.a.x > point.x : wall.a.y > point.y;
        const bool ends_past = upright ? wall.b.x > point.x : wall.b.y > point.y;
        if (starts_past != ends_past && (upright ? side < 0 : side > 0) == ends_past) inside = !inside;
    }
    return inside && piece->corner_count > 2;
}

Vec2 piece_nearest(const Piece *piece, Vec2 point)
{
    if (piece->fills_bounds) return box_clamp(piece->bounds, point);
    if (piece_contains(piece, point)) return point;
    if (piece->corner_count == 1)
        return vec_along(piece->corners[0], vec_unit(vec_sub(point, piece->corners[0])), piece->radius);
    Vec2 best = vec(INFINITY, INFINITY);
    const Box near = piece_tree_near_box(piece, point, point);
    EACH_WALL_NEAR(i, piece, near) {
        const Wall wall = piece_wall(piece, i);
        const Vec2 offset = segment_offset(wall.a, wall.b, point);
        if (vec_dot(offset, offset) < vec_dot(best, best)) best = offset;
    }
    return vec_sub(point, best);
}

float piece_outline_distance(const Piece *piece, Vec2 from, Vec2 to)
{
    float least = INFINITY;
    const Box near = piece_tree_near_box(piece, from, to);
    EACH_WALL_NEAR(i, piece, near) {
        const Wall wall = piece_wall(piece, i);
        const float distance = wall_path_distance(&wall, from, to);
        const float farthest = distance < 0 ? max_float(wall_distance(&wall, from), wall_distance(&wall, to)) : 0;
        least = min_float(least, max_float(distance, max_float(-farthest, 0)));
    }
    return least;
}

static Vec2 longest_side(const Piece *piece)
{
    Vec2 longest = vec(0, 0);
    for (int32_t i = 0; i < piece->corner_count; i++) {
        const Wall wall = piece_wall(piece, i);
        if (vec_distance_squared(wall.a, wall.b) > vec_dot(longest, longest)) longest = vec_sub(wall.b, wall.a);
    }
    return longest;
}

/* Rejection sampling in a box that is turned along the longest side, so that slanted strips take no more tries. */
static Vec2 random_point_in_polygon(const Piece *piece, Random *random)
{
    const Vec2 origin = piece->corners[0];
    const Vec2 axis = vec_unit(longest_side(piece));
    Box box = {0};
    for (int32_t i = 1; i < piece->corner_count; i++) {
        const Vec2 offset = vec_sub(piece->corners[i], origin);
        box = box_union(box, box_around(vec(vec_dot(axis, offset), vec_cross(axis, offset)), 0));
    }
    for (int32_t attempt = 0; attempt < MOST_TRIES; attempt++) {
        const float along = random_between(random, box.low.x, box.high.x);
        const float across = random_between(random, box.low.y, box.high.y);
        const Vec2 point = vec_along(vec_along(origin, axis, along), vec_right(axis), across);
        if (piece_contains(piece, point)) return point;
    }
    return piece->corners[random_bits(random) % (uint64_t)piece->corner_count];
}

Vec2 piece_random_point(const Piece *piece, Random *random)
{
    if (piece->corner_count > 2) return random_point_in_polygon(piece, random);
    const float share = random_unit(random);
    if (piece->corner_count == 2) return vec_lerp(piece->corners[0], piece->corners[1], share);
    return vec_along(piece->corners[0], vec_from_angle(2 * PI * random_unit(random)), piece->radius * sqrtf(share));
}

/* Marks the first centre past x as a change between outside and inside. */
static void mark_crossing(const CellGrid *grid, float x, uint8_t *scratch, CellSpan *marked)
{
    const int32_t column =
        clamp_int(cell_grid_step(grid, x - grid->origin.x + grid->cell / 2, grid->width), 0, grid->width - 1);
    scratch[column] ^= 1U;
    *marked = (CellSpan){min_int(marked->first, column), max_int(marked->last, column)};
}

int32_t piece_fill_row(const Piece *piece, const CellGrid *grid, int32_t row, uint8_t *scratch, PieceRunPainter *paint,
                       void *context)
{
    const float y = cell_grid_center(grid, 0, row).y;
    CellSpan marked = {grid->width, -1};
    if (piece->corner_count == 1) {
        const float rise = y - piece->corners[0].y;
        const float half = sqrtf(max_float(piece->radius * piece->radius - rise * rise, 0));
        mark_crossing(grid, piece->corners[0].x - half, scratch, &marked);
        mark_crossing(grid, piece->corners[0].x + half, scratch, &marked);
    }
    const Box line = {{piece->bounds.low.x, y}, {piece->bounds.high.x, y}};
    int32_t corners = piece->corner_count - piece_wall_count(piece);
    EACH_WALL_NEAR(i, piece, line) {
        const Wall wall = piece_wall(piece, i);
        corners++;
        if (piece->corner_count <= 2 || (wall.a.y > y) == (wall.b.y > y)) continue;
        mark_crossing(grid, vec_lerp(wall.a, wall.b, (y - wall.a.y) / (wall.b.y - wall.a.y)).x, scratch, &marked);
    }
    int32_t start = -1;
    for (int32_t column = marked.first; column <= marked.last; column++) {
        if (!scratch[column]) continue;
        scratch[column] = 0;
        if (start >= 0) paint(context, row * grid->width + start, column - start);
        start = start < 0 ? column : -1;
    }
    return WORK_STEP + corners * WORK_CORNER + 2 * max_int(marked.last - marked.first, 0);
}

/* ---- The wall tree ---- */

enum { LEAF_WALLS = 8 };
static const float ROUNDING = 0.05F; /* m: more than floats lose at the farthest coordinate */

static int32_t leaf_count(int32_t corner_count)
{
    const uint32_t runs = (uint32_t)(corner_count + LEAF_WALLS - 1) / LEAF_WALLS;
    return (int32_t)(1U << (uint32_t)(32 - __builtin_clz(runs - 1)));
}

static const Box *tree_of(const Piece *piece) { return (const Box *)(piece->corners + piece->corner_count); }

int32_t piece_tree_size(int32_t corner_count)
{
    return corner_count > MOST_CORNERS_WITHOUT_TREE ? 4 * leaf_count(corner_count) : 0;
}

void piece_tree_build(const Piece *piece, Vec2 *corners)
{
    if (piece->corner_count <= MOST_CORNERS_WITHOUT_TREE) return;
    Box *tree = (Box *)(corners + piece->corner_count);
    const int32_t leaves = leaf_count(piece->corner_count);
    for (int32_t node = 0; node < 2 * leaves; node++) tree[node] = (Box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int32_t i = 0; i < piece->corner_count; i++) {
        const Wall wall = piece_wall(piece, i);
        tree[leaves + i / LEAF_WALLS] = box_union(tree[leaves + i / LEAF_WALLS], wall_bounds(&wall));
    }
    for (size_t node = (size_t)leaves - 1; node > 0; node--) tree[node] = box_union(tree[2 * node], tree[2 * node + 1]);
}

/* Infinite for a node without walls. */
static float squared_gap(Box box, Vec2 point)
{
    const Vec2 gap = vec(max_float(max_float(box.low.x - point.x, point.x - box.high.x), 0),
                         max_float(max_float(box.low.y - point.y, point.y - box.high.y), 0));
    return vec_dot(gap, gap);
}

Box piece_tree_near_box(const Piece *piece, Vec2 from, Vec2 to)
{
    if (piece->corner_count <= MOST_CORNERS_WITHOUT_TREE) return piece->bounds;
    const Box *tree = tree_of(piece);
    const size_t leaves = (size_t)leaf_count(piece->corner_count);
    size_t node = 1;
    while (node < leaves) node = 2 * node + (squared_gap(tree[2 * node + 1], from) < squared_gap(tree[2 * node], from));
    const float reach = 1.001F * vec_distance(from, piece->corners[(node - leaves) * LEAF_WALLS]) + ROUNDING;
    return box_union(box_around(from, reach), box_around(to, reach));
}

int32_t piece_tree_skip(const Piece *piece, Box box, int32_t wall)
{
    if (wall % LEAF_WALLS != 0 || wall >= piece->corner_count) return wall;
    const Box *tree = tree_of(piece);
    const int32_t leaves = leaf_count(piece->corner_count);
    for (int32_t node = leaves + wall / LEAF_WALLS;;) {
        if (box_overlaps(tree[node], box)) {
            if (node >= leaves) return (node - leaves) * LEAF_WALLS;
            node *= 2;
            continue;
        }
        while (node % 2 == 1) node /= 2;
        if (node++ == 0) return piece->corner_count;
    }
}
