/* A region's pieces in a balanced tree of boxes, so that a goal of many parts answers about as fast as one of few. */
#ifndef THRONG_SHAPES_BVH_H
#define THRONG_SHAPES_BVH_H

#include "level/shapes/piece.h"

/* Node n has the children 2n and 2n + 1. The root is 1, and the leaves start at `leaves`. */
typedef struct Thicket {
    const Piece *pieces;
    uint64_t *order; /* the low half of each is the piece at that leaf */
    Box *boxes;
    uint32_t leaves;
} Thicket;

const Thicket *region_thicket(const Region *region);

size_t thicket_size(int64_t piece_count);
/* In `room`, which has that size. */
Thicket thicket_grow(void *room, const Piece *pieces, int32_t count, Box bounds);

static inline const Piece *thicket_piece(const Thicket *thicket, uint32_t leaf)
{
    return &thicket->pieces[(uint32_t)thicket->order[leaf - thicket->leaves]];
}

/* The node after all that lies under this one, or 0. */
static inline uint32_t thicket_skip(uint32_t node)
{
    node = (node + 1) >> (uint32_t)__builtin_ctz(node + 1);
    return node == 1 ? 0 : node;
}

/* The next piece whose bounds overlap the box, or NULL. `node` starts at 1, and the box may shrink between calls. */
static inline const Piece *thicket_next(const Thicket *thicket, Box box, uint32_t *node)
{
    for (uint32_t at = *node; at;) {
        if (!box_overlaps(thicket->boxes[at], box)) {
            at = thicket_skip(at);
        } else if (at < thicket->leaves) {
            at *= 2;
        } else {
            *node = thicket_skip(at);
            return thicket_piece(thicket, at);
        }
    }
    return NULL;
}

/* The point itself when it lies inside a piece. */
Vec2 thicket_nearest(const Thicket *thicket, Vec2 point);

#endif
