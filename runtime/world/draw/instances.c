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

/* Returns how many records there may be, and makes `list` hold that many unless `capacity` does. -1 without memory. */
static int32_t make_room(InstanceBuffers *buffers, const WorldView *world, InstanceRequest *request, int32_t capacity)
{
    write_records(world, request);
    const int32_t most = min_int(request->count, world->crowd->population);
    request->count = 0;
    /* The count in a view varies a little, so spare capacity keeps a steady frame from allocating. */
    const bool has_room = most <= capacity || most <= buffers->list.capacity ||
                          ARRAY_EXTEND(request->crowd->memory, buffers->list, most + most / 2);
    return has_room ? most : -1;
}

bool instances_collect(InstanceBuffers *buffers, const WorldView *world, InstanceRequest *request,
                       ThrongInstance *buffer, int32_t capacity)
{
    const int32_t most = make_room(buffers, world, request, capacity);
    if (most < 0) return false;
    const bool direct = most <= capacity && capacity > 0;
    request->records = direct ? buffer : buffers->list.items;
    if (most > 0) write_records(world, request);
    add_knocks(request);
    if (!direct) buffers->list.count = request->count;
    return true;
}

/* Where `count` records go once they are sorted. NULL when memory runs out. */
static ThrongInstance *room_for_sorted(InstanceBuffers *buffers, Memory *memory, int32_t count, ThrongInstance *buffer,
                                       int32_t capacity)
{
    if (!ARRAY_EXTEND(memory, buffers->keys, 2 * (int64_t)buffers->list.capacity)) return NULL;
    if (count <= capacity) return buffer;
    return ARRAY_EXTEND(memory, buffers->sorted, buffers->list.capacity) ? buffers->sorted.items : NULL;
}

/* Merges the request's records into the `done` that are sorted, from the bottom up. */
static void merge_by_y(const InstanceRequest *request, uint64_t *keys, ThrongInstance *sorted, int32_t done)
{
    const ThrongInstance *records = request->records;
    int32_t left = request->count;
    for (int32_t i = 0; i < left; i++) keys[i] = sort_key(records[i].y, i);
    sort_float_keys(keys, keys + left, left);
    /* Most lie below all the others, and are copied in the order that memory is quickest in. */
    const uint64_t lowest_done = done > 0 ? sort_key(sorted[done - 1].y, 0) : 0;
    while (left > 0 && keys[left - 1] >= lowest_done) left--;
    for (int32_t i = left; i < request->count; i++) sorted[done + i] = records[(uint32_t)keys[i]];
    for (ThrongInstance *to = sorted + done + left; left > 0;) {
        const ThrongInstance *record = &records[(uint32_t)keys[left - 1]];
        const bool moves_down = done > 0 && sorted[done - 1].y > record->y;
        *--to = *(moves_down ? &sorted[done - 1] : record);
        done -= moves_down;
        left -= !moves_down;
    }
}

bool instances_sort_by_y(InstanceBuffers *buffers, InstanceRequest *request, ThrongInstance *buffer, int32_t capacity)
{
    if (request->count == 0) return true;
    ThrongInstance *sorted = room_for_sorted(buffers, request->crowd->memory, request->count, buffer, capacity);
    if (!sorted) return false;
    merge_by_y(request, buffers->keys.items, sorted, 0);
    request->records = sorted;
    return true;
}

/* A band is sorted while it is still in the cache, and overlaps the one above it only a little. */
bool instances_collect_sorted(InstanceBuffers *buffers, const WorldView *world, InstanceRequest *request,
                              ThrongInstance *buffer, int32_t capacity)
{
    enum { BAND_RECORDS = 6000, MOST_BANDS = 64 };
    const int32_t most = make_room(buffers, world, request, 0);
    request->records = buffers->list.items;
    if (most <= 0) return most == 0;
    ThrongInstance *sorted = room_for_sorted(buffers, request->crowd->memory, most, buffer, capacity);
    if (!sorted) return false;
    int32_t done = 0;
    request->bands = world->crowd->floors ? 1 : min_int(most / BAND_RECORDS + 1, MOST_BANDS);
    for (request->band = 0; request->band < request->bands; request->band++) {
        request->count = 0;
        write_records(world, request);
        add_knocks(request);
        merge_by_y(request, buffers->keys.items, sorted, done);
        done += request->count;
    }
    request->records = sorted;
    request->count = done;
    return true;
}

void instance_buffers_free(InstanceBuffers *buffers, Memory *memory)
{
    ARRAY_FREE(memory, buffers->list);
    ARRAY_FREE(memory, buffers->sorted);
    ARRAY_FREE(memory, buffers->keys);
}
