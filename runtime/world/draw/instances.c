#include "world/draw/instances.h"

#include "base/core/sort.h"
#include "crowd/tiers/tiers.h"
#include "world/draw/floor_records.h"

uint8_t level_of_detail(const Tiers *tiers, Vec2 position)
{
    const float distance = tiers->focus_bits ? tiers_focus_distance(tiers, position) : 0;
    uint8_t level = 0;
    for (int32_t i = 0; i < COUNT_OF(LEVEL_REACHES); i++) level += distance >= LEVEL_REACHES[i];
    return level;
}

/* The kernel draws each agent by its own velocity and activity. A knock adds to the one, and replaces the other. */
static void add_knocks(const InstanceRequest *request)
{
    const Crowd *crowd = request->crowd;
    const float meter = (float)request->units.meter;
    for (int32_t i = 0; crowd->knocks.list.count > 0 && i < request->count; i++) {
        ThrongInstance *record = &request->records[i];
        const Knock *knock = knock_of(&crowd->knocks, id_slot((ThrongAgentId)(int64_t)record->id));
        if (!knock) continue;
        const Vec2 offset = knock_drawn_offset(knock, request->alpha);
        record->x += offset.x * meter;
        record->y += offset.y * meter;
        record->activity = THRONG_ACTIVITY_STAGGER;
        record->speed = vec_length(vec_add(crowd_velocity(crowd, knock->slot), knock->velocity)) * meter;
    }
}

static void write_records(const WorldView *world, InstanceRequest *request)
{
    WriteInstances *write = WIDE_PICK(world->simd, write_instances);
    if (world->crowd->floors) write_floor_instances(request, write);
    else write(request);
}

bool instances_of_everybody(const WorldView *world, Units units, InstanceList *list)
{
    if (!ARRAY_EXTEND(world->crowd->memory, *list, world->crowd->population)) return false;
    InstanceRequest request = {.crowd = world->crowd,
                               .activities = world->activities,
                               .units = units,
                               .view = whole_view(),
                               .alpha = 1,
                               .records = list->items};
    if (world->crowd->population > 0) write_records(world, &request);
    add_knocks(&request);
    list->count = request.count;
    return true;
}

bool instances_collect(InstanceBuffers *buffers, const WorldView *world, InstanceRequest *request,
                       ThrongInstance *buffer, int32_t capacity)
{
    write_records(world, request);
    const int32_t most = min_int(request->count, world->crowd->population);
    /* The count in a view varies a little, so spare capacity keeps a steady frame from allocating. */
    if (most > capacity && most > buffers->list.capacity &&
        !ARRAY_EXTEND(request->crowd->memory, buffers->list, most + most / 2))
        return false;
    const bool direct = most <= capacity && capacity > 0;
    request->records = direct ? buffer : buffers->list.items;
    request->count = 0;
    if (most > 0) write_records(world, request);
    add_knocks(request);
    if (!direct) buffers->list.count = request->count;
    return true;
}

bool instances_sort_by_y(InstanceBuffers *buffers, InstanceRequest *request, ThrongInstance *buffer, int32_t capacity)
{
    const int32_t count = request->count;
    if (count == 0) return true;
    if (!ARRAY_EXTEND(request->crowd->memory, buffers->keys, 2 * (int64_t)buffers->list.capacity) ||
        (count > capacity && !ARRAY_EXTEND(request->crowd->memory, buffers->sorted, buffers->list.capacity)))
        return false;
    const ThrongInstance *records = request->records;
    ThrongInstance *sorted = count > capacity ? buffers->sorted.items : buffer;
    uint64_t *keys = buffers->keys.items;
    for (int32_t i = 0; i < count; i++) keys[i] = sort_key(records[i].y, i);
    sort_float_keys(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++) sorted[i] = records[(uint32_t)keys[i]];
    request->records = sorted;
    return true;
}

void instance_buffers_free(InstanceBuffers *buffers, Memory *memory)
{
    ARRAY_FREE(memory, buffers->list);
    ARRAY_FREE(memory, buffers->sorted);
    ARRAY_FREE(memory, buffers->keys);
}
