/* Casts a ray or a disc against both the agents and the walls. */
#ifndef THRONG_QUERY_CAST_H
#define THRONG_QUERY_CAST_H

#include "world/query/filter.h"

typedef struct CastHit {
    bool found;
    Vec2 point;
    int32_t slot; /* 0 for a wall */
} CastHit;

/* It passes the agent in the slot `spared`, and all who do not match. */
CastHit cast_first_hit(const AgentFilter *filter, Vec2 from, Vec2 to, float radius, int32_t spared);

#endif
