/* Floors, seams and links as a host would give them, with their defaults worked out. They point into the Floors. */
#ifndef THRONG_FLOORS_FLOOR_DEFS_H
#define THRONG_FLOORS_FLOOR_DEFS_H

#include "crowd/floors/floors.h"

/* It takes NULL, whose one floor is "ground". */
ThrongFloorDef floors_floor_def(const Floors *floors, int32_t index);
ThrongSeamDef floors_seam_def(const Floors *floors, int32_t index);
ThrongLinkDef floors_link_def(const Floors *floors, int32_t index);

uint64_t floors_seams_hash(const Floors *floors);

#endif
