/* Finds the agents that match a filter. Bodies never do. */
#ifndef THRONG_QUERY_FILTER_H
#define THRONG_QUERY_FILTER_H

#include "world/scene/reader.h"

typedef struct AgentFilter {
    const Crowd *crowd;
    ThrongFilterDef def;
    const NameList *kinds, *tags;
    Place within;
    const Region *region;
    float radius;
    Box box; /* bounds the positions that can match */
} AgentFilter;

typedef ARRAY(int32_t) SlotList;

/* NULL matches everybody. A filter that has been read needs a release. */
ThrongStatus filter_read(const Reader *reader, const ThrongFilterDef *given, AgentFilter *filter);
static inline void filter_release(AgentFilter *filter) { region_release(filter->within.region); }

/* Returns how many match. Unless `out_slots` is NULL it gets their slots, in no particular order. */
int32_t filter_list(const AgentFilter *filter, int32_t *out_slots);
/* Reads, lists and releases. */
ThrongStatus filter_collect(const Reader *reader, const ThrongFilterDef *given, SlotList *slots);
/* Of two equally near, the lower id. When nobody matches it is 0, at an infinite distance. */
ThrongAgentId filter_nearest(const AgentFilter *filter, Vec2 from, float *out_distance);

/* People per m². */
float density_around(const Crowd *crowd, Vec2 point);

#endif
