/* A bounding volume hierarchy over a region's pieces, so that a goal of many parts answers about as fast as one. */
#ifndef THRONG_SHAPES_BVH_H
#define THRONG_SHAPES_BVH_H

#include "level/shapes/piece.h"

/* Node n has the children 2n and 2n + 1. The root is 1, and the leaves start at `leaves`. */
typedef struct Bvh {
    const Piece *pieces;
    uint64_t *order; /* the low half of each is the piece at that leaf */
    Box *boxes;
    uint32_t leaves;
} Bvh;

size_t bvh_size(int64_t piece_count);
/* In `storage`, which has that size. */
Bvh bvh_build(void *storage, const Piece *pieces, int32_t count, Box bounds);

static inline const Piece *bvh_piece(const Bvh *bvh, uint32_t leaf)
{
    return &bvh->pieces[(uint32_t)bvh->order[leaf - bvh->leaves]];
}

/* The node after all that lies under this one, or 0. */
static inline uint32_t bvh_skip(uint32_t node)
{
    node = (node + 1) >> (uint32_t)__builtin_ctz(node + 1);
    return node == 1 ? 0 : node;
}

/* The next piece whose bounds overlap the box, or NULL. `node` starts at 1, and the box may shrink between calls. */
static inline const Piece *bvh_next(const Bvh *bvh, Box box, uint32_t *node)
{
    for (uint32_t at = *node; at;) {
        if (!box_overlaps(bvh->boxes[at], box)) {
            at = bvh_skip(at);
        } else if (at < bvh->leaves) {
            at *= 2;
        } else {
            *node = bvh_skip(at);
            return bvh_piece(bvh, at);
        }
    }
    return NULL;
}

/* The point itself when it lies inside a piece. */
Vec2 bvh_nearest(const Bvh *bvh, Vec2 point);

#endif
