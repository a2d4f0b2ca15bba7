/* The inside of a region, for code that needs its pieces. */
#ifndef THRONG_SHAPES_REGION_PIECES_H
#define THRONG_SHAPES_REGION_PIECES_H

#include "base/core/memory.h"
#include "level/shapes/bvh.h"
#include "level/shapes/shapes.h"

/* Its arrays follow it in the same block. */
typedef struct Region {
    Memory *memory;
    int64_t references;
    PieceList list;
    Bvh bvh;
    ThrongShape *shapes;
    double *coordinates; /* of the shapes' points */
    int64_t shape_count, coordinate_count;
    uint64_t hash;
    Box bounds;
    float area, length;
    float crowd_weight;
} Region;

static inline const Piece *region_pieces(const Region *region, int32_t *out_count)
{
    *out_count = (int32_t)region->list.piece_count;
    return region->list.pieces;
}

static inline const Bvh *region_bvh(const Region *region) { return &region->bvh; }

#endif
