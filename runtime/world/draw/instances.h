/* Collects and sorts the instances that a host draws. It may run beside a tick in flight. */
#ifndef THRONG_DRAW_INSTANCES_H
#define THRONG_DRAW_INSTANCES_H

#include "world/draw/instance_records.h"
#include "world/draw/world_view.h"

typedef ARRAY(ThrongInstance) InstanceList;

/* Kept from call to call, so that a steady frame allocates nothing. */
typedef struct InstanceBuffers {
    InstanceList list, scratch;
    ARRAY(uint64_t) keys;
} InstanceBuffers;

static inline Box whole_view(void) { return box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS); }

/* These three return false when memory runs out. */

/* Writes the request's records straight into the host's buffer if that is sure to hold them, or else into `list`. The
 * workers help unless they are busy with a tick, and the order is the same either way. */
bool instances_collect(InstanceBuffers *buffers, const WorldView *world, InstanceRequest *request, bool by_y,
                       ThrongInstance *buffer, int32_t capacity);
/* Moves the request's records from `list` into the host's buffer if that holds them, or else into `scratch`. */
bool instances_sort_by_y(InstanceBuffers *buffers, InstanceRequest *request, ThrongInstance *buffer, int32_t capacity);
/* Everybody at the last tick, at the highest level of detail, in those units. */
bool instances_of_everybody(const WorldView *world, Units units, InstanceList *list);

void instance_buffers_free(InstanceBuffers *buffers, Memory *memory);

/* As in ThrongInstance. */
uint8_t level_of_detail(const Tiers *tiers, Vec2 position);

#endif
