#include "level/shapes/bvh.h"

#include "base/core/sort.h"

static uint32_t leaves_for(int64_t piece_count)
{
    uint32_t leaves = 1;
    while (leaves < piece_count) leaves *= 2;
    return leaves;
}

size_t bvh_size(int64_t piece_count)
{
    return (size_t)piece_count * sizeof(uint64_t) + 2 * (size_t)leaves_for(piece_count) * sizeof(Box);
}

/* Along a Z-order curve, on which neighbours mostly stay together. */
static uint64_t morton_code(Box piece, Box bounds)
{
    const Vec2 size = vec_sub(bounds.high, bounds.low);
    const Vec2 at =
        vec_scale(vec_sub(box_center(piece), bounds.low), UINT16_MAX / max_float(max_float(size.x, size.y), 1));
    const uint64_t x = (uint64_t)clamp_float(at.x, 0, UINT16_MAX);
    const uint64_t y = (uint64_t)clamp_float(at.y, 0, UINT16_MAX);
    uint64_t place = 0;
    for (uint32_t bit = 0; bit < 16; bit++) place |= (x >> bit & 1U) << (2 * bit) | (y >> bit & 1U) << (2 * bit + 1);
    return place;
}

Bvh bvh_build(void *storage, const Piece *pieces, int32_t count, Box bounds)
{
    uint64_t *order = storage;
    const Bvh bvh = {pieces, order, (Box *)(order + count), leaves_for(count)};
    for (int32_t i = 0; i < count; i++) order[i] = morton_code(pieces[i].bounds, bounds) << 32U | (uint32_t)i;
    sort_keys(order, count);
    const Box nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    Box *boxes = bvh.boxes;
    for (uint32_t leaf = bvh.leaves; leaf - bvh.leaves < bvh.leaves; leaf++)
        boxes[leaf] = leaf - bvh.leaves < (uint32_t)count ? bvh_piece(&bvh, leaf)->bounds : nowhere;
    for (size_t node = bvh.leaves - 1; node > 0; node--) boxes[node] = box_union(boxes[2 * node], boxes[2 * node + 1]);
    return bvh;
}

static float squared_distance_to(const Box *box, Vec2 point)
{
    return vec_distance_squared(box_clamp(*box, point), point);
}

Vec2 bvh_nearest(const Bvh *bvh, Vec2 point)
{
    /* A good guess first, which rules out most of the others. */
    uint32_t leaf = 1;
    while (leaf < bvh->leaves) {
        leaf *= 2;
        leaf += squared_distance_to(&bvh->boxes[leaf + 1], point) < squared_distance_to(&bvh->boxes[leaf], point);
    }
    Vec2 best = piece_nearest(bvh_piece(bvh, leaf), point);
    float least = vec_distance_squared(best, point);
    for (uint32_t node = 1; node;) {
        const bool may_be_nearer = node != leaf && squared_distance_to(&bvh->boxes[node], point) < least;
        if (may_be_nearer && node >= bvh->leaves) {
            const Vec2 nearest = piece_nearest(bvh_piece(bvh, node), point);
            if (vec_distance_squared(nearest, point) < least) best = nearest;
            least = vec_distance_squared(best, point);
        }
        node = may_be_nearer && node < bvh->leaves ? 2 * node : bvh_skip(node);
    }
    return best;
}
