/* ORCA's linear program, eight at a time: the velocity nearest to the preferred one within a set of half-planes. */
#ifndef THRONG_PHYSICS_ORCA_H
#define THRONG_PHYSICS_ORCA_H

#include "base/simd/backend.h"

enum { ORCA_MOST_PLANES = 12 };

/* A limit that rules nothing out, for a lane with fewer planes than the others. */
#define ORCA_NO_LIMIT (-1e6F)

/* For each lane, the velocities v with v · (x, y) >= limit, where (x, y) is a unit vector. */
typedef struct OrcaPlane {
    float x[LANES], y[LANES], limit[LANES];
} OrcaPlane;

typedef struct OrcaProgram {
    OrcaPlane planes[ORCA_MOST_PLANES];
    int32_t count;
    int32_t hard_count; /* so many of the first planes are never violated; standing still must keep within them */
    float preferred_vx[LANES], preferred_vy[LANES];
    float speed[LANES]; /* at most */
} OrcaProgram;

/* Where no velocity keeps within every plane, gives the one whose worst violation is least. */
typedef void OrcaSolver(const OrcaProgram *program, float out_x[LANES], float out_y[LANES]);
WIDE_DECLARE(OrcaSolver, orca_solve);

#endif
