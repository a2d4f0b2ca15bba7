/* A designer's path, baked into short even steps with its corners rounded into curves. */
#ifndef THRONG_DEFS_PATH_H
#define THRONG_DEFS_PATH_H

#include "level/shapes/region.h"

typedef struct Path {
    int32_t count;
    float step, width; /* m */
    bool loop;
    Vec2 samples[];
} Path;

/* From the region's first shape, a line; one that ends where it begins is a loop. NULL when memory runs out. */
Path *path_bake(Memory *memory, const Units *units, const Region *line);

/* Any sample index, wrapped round a loop or held at an open path's ends. */
int32_t path_sample_index(const Path *path, int32_t sample);
int32_t path_nearest_sample(const Path *path, Vec2 point);
Vec2 path_heading(const Path *path, int32_t sample);
/* `side` runs from -1 at the left edge to 1 at the right. */
Vec2 path_point(const Path *path, int32_t sample, float side);

#endif
