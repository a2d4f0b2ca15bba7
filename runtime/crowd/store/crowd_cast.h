/* The first agent that a ray or a moving disc meets, in any of the three stores. It knows no walls. */
#ifndef THRONG_STORE_CROWD_CAST_H
#define THRONG_STORE_CROWD_CAST_H

#include "crowd/store/crowd_search.h"

typedef struct CrowdCast {
    Vec2 from, direction; /* a unit vector */
    float radius;
    AgentVisitor *accepts; /* says whether an agent can be hit */
    void *context;
    float length; /* m: how far it may go, and afterwards how far it went */
    int32_t slot; /* afterwards, of whom it hit; 0 for nobody */
} CrowdCast;

/* It hits one who covers `from` at once. One whom only the rim of the disc overlaps there is hit if they are ahead. */
void crowd_cast(const Crowd *crowd, ThrongSimd simd, CrowdCast *cast);

#endif
