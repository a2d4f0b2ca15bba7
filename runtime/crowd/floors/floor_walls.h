/* Shapes in the plane: the walls that keep people on each surface, and the regions of things that lie on one. */
#ifndef THRONG_FLOORS_FLOOR_WALLS_H
#define THRONG_FLOORS_FLOOR_WALLS_H

#include "crowd/floors/floors.h"

#define LONGEST_LANDING 0.5F /* m by which a flight may end short of its floor */

/* These give surfaces their walls, once they are laid out. Those that are as in `old`, which may be NULL, share its. */
ThrongStatus floors_make_walls(Floors *floors, const Floors *old, Error *error);
ThrongStatus surface_make_walls(Floors *floors, int32_t number, Error *error);

typedef enum Fitting {
    FIT_GROUND, /* what would leave the slot is cut off, and so is what lies past a seam */
    FIT_WALL    /* an obstacle, which those who come over a seam must also meet */
} Fitting;

/* Where a real region lies on that surface; the same region if that changes nothing. The caller releases it. */
ThrongStatus surface_fit_region(const Floors *floors, int32_t surface, Region *real, Fitting fitting, Error *error,
                                Region **out_region);

/* The same shapes, elsewhere. */
ThrongStatus region_move(const Floors *floors, const Region *region, Vec2 shift, Error *error, Region **out_region);

#endif
