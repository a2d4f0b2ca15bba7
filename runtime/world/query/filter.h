/* Finds the agents that match a filter. Bodies never do. */
#ifndef THRONG_QUERY_FILTER_H
#define THRONG_QUERY_FILTER_H

#include "world/readers/read_columns.h"

typedef struct AgentFilter {
    const Crowd *crowd;
    ThrongSimd simd;
    ThrongFilterDef def;
    const NameList *kinds, *tags;
    Place within;
    const Region *region;
    float radius;
    Box box; /* bounds the positions that can match */
    /* With floors, those three are real, unless `within` is a name or lies on a floor of its own. */
    bool in_plane;
    int32_t surface; /* that all who match are on, or NO_SURFACE for any */
    float height;    /* unless it is NaN, they may also be past one of its seams, at about this height */
    Vec2 shift;      /* that a position has had added */
    bool narrows;    /* see Candidates */
    Vec2 seen;
    float least_cosine; /* of the angle between an agent's heading and the way to what it sees; -1 for any */
    ColumnAmount below[THRONG_MAX_COLUMNS], above[THRONG_MAX_COLUMNS]; /* as many as the def says */
} AgentFilter;

typedef ARRAY(int32_t) SlotList;

/* NULL matches everybody. A filter that has been read needs a release. */
ThrongStatus filter_read(const Reader *reader, const ThrongFilterDef *given, AgentFilter *filter);
static inline void filter_release(AgentFilter *filter) { region_release(filter->within.region); }

/* Unless it says a floor already, narrows it to the one that a point of the plane is on. */
void filter_keep_near(AgentFilter *filter, Vec2 point);

bool filter_matches(const AgentFilter *filter, int32_t slot, Vec2 position);
/* Returns how many match and are in sight of the centre. It narrows the filter to the disc, but may list some who are
 * outside. `out_slots` has room for one more than the population, and gets their slots in no particular order. */
int32_t filter_list_around(AgentFilter *filter, Vec2 center, float radius, int32_t *out_slots);
/* Reads, lists and releases. */
ThrongStatus filter_collect(const Reader *reader, const ThrongFilterDef *given, SlotList *slots);
/* Of two equally near, the lower id. When nobody matches it is 0, at an infinite distance. It narrows the
 * filter, and `slots` is scratch as for `filter_list_around`. */
ThrongAgentId filter_nearest(AgentFilter *filter, Vec2 from, int32_t *slots, float *out_distance);

/* People per m². */
float density_around(const Crowd *crowd, Vec2 point);

#endif
