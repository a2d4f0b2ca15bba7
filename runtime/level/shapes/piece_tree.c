/* Node n holds the union of nodes 2n and 2n + 1, and the leaves hold RUN walls each. */
#include "level/shapes/piece_tree.h"

enum { RUN = 8 };
static const float ROUNDING = 0.05F; /* m: more than floats lose at the farthest coordinate */

static int32_t leaf_count(int32_t corner_count)
{
    const uint32_t runs = (uint32_t)(corner_count + RUN - 1) / RUN;
    return (int32_t)(1U << (uint32_t)(32 - __builtin_clz(runs - 1)));
}

static const Box *tree_of(const Piece *piece) { return (const Box *)(piece->corners + piece->corner_count); }

int32_t piece_tree_room(int32_t corner_count)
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
        tree[leaves + i / RUN] = box_union(tree[leaves + i / RUN], wall_bounds(&wall));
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

Box piece_tree_vicinity(const Piece *piece, Vec2 from, Vec2 to)
{
    if (piece->corner_count <= MOST_CORNERS_WITHOUT_TREE) return piece->bounds;
    const Box *tree = tree_of(piece);
    const size_t leaves = (size_t)leaf_count(piece->corner_count);
    size_t node = 1;
    while (node < leaves) node = 2 * node + (squared_gap(tree[2 * node + 1], from) < squared_gap(tree[2 * node], from));
    const float reach = 1.001F * vec_distance(from, piece->corners[(node - leaves) * RUN]) + ROUNDING;
    return box_union(box_around(from, reach), box_around(to, reach));
}

int32_t piece_tree_skip(const Piece *piece, Box box, int32_t wall)
{
    if (wall % RUN != 0 || wall >= piece->corner_count) return wall;
    const Box *tree = tree_of(piece);
    const int32_t leaves = leaf_count(piece->corner_count);
    for (int32_t node = leaves + wall / RUN;;) {
        if (box_overlaps(tree[node], box)) {
            if (node >= leaves) return (node - leaves) * RUN;
            node *= 2;
            continue;
        }
        while (node % 2 == 1) node /= 2;
        if (node++ == 0) return piece->corner_count;
    }
}
