#include "world/draw/instances.h"

#include "base/core/monitor.h"
#include "crowd/tiers/tiers.h"
#include "world/draw/depth_sort.h"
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
                               .end_band = VIEW_BANDS,
                               .records = list->items};
    if (world->crowd->population > 0) write_records(world, &request);
    add_knocks(&request);
    list->count = request.count;
    return true;
}

bool instances_sort_by_y(InstanceBuffers *buffers, InstanceRequest *request, ThrongInstance *buffer, int32_t capacity)
{
    Memory *memory = request->crowd->memory;
    const int32_t count = request->count;
    if (count == 0) return true;
    if (!ARRAY_EXTEND(memory, buffers->keys, 2 * (int64_t)buffers->list.capacity) ||
        (count > capacity && !ARRAY_EXTEND(memory, buffers->scratch, buffers->list.capacity)))
        return false;
    ThrongInstance *sorted = count <= capacity ? buffer : buffers->scratch.items;
    records_sort_by_y(sorted, request->records, count, buffers->keys.items);
    request->records = sorted;
    return true;
}

/* ---- Collecting ---- */

/* Bands that one thread writes, and sorts while they are still in its cache. */
typedef struct ViewStrip {
    int32_t first_band, end_band;
    int32_t count;
    atomic_int uncounted; /* 0 once it has that */
} ViewStrip;

/* Threads claim the strips from the top. A strip's place is known once all above it have been counted, so its records
 * go by way of the thread's scratch unless that is so already. */
typedef struct Collection {
    const WorldView *world;
    const InstanceRequest *request;
    const InstanceBuffers *buffers;
    bool by_y;
    ViewStrip strips[VIEW_BANDS];
    int32_t strip_count;
    int32_t most, largest; /* records that there may be: in all, and in one strip */
    atomic_int next;
} Collection;

static int32_t count_bands(const Collection *collection, int32_t first, int32_t end)
{
    InstanceRequest request = *collection->request;
    request.first_band = first;
    request.end_band = end;
    write_records(collection->world, &request);
    return request.count;
}

/* The bands of different floors lie at different heights on the screen, so a level with floors is one strip. */
static void cut_strips(Collection *collection)
{
    enum { STRIP_RECORDS = 2500 };
    const Crowd *crowd = collection->world->crowd;
    const int32_t step = crowd->floors || crowd->population < 2 * STRIP_RECORDS ? VIEW_BANDS : 1;
    for (int32_t first = 0, end = step, count = 0; end <= VIEW_BANDS; end += step) {
        count += count_bands(collection, end - step, end);
        if (count < STRIP_RECORDS && end < VIEW_BANDS) continue;
        collection->strips[collection->strip_count++] = (ViewStrip){first, end, .uncounted = 1};
        collection->most = min_int(collection->most + count, crowd->population);
        collection->largest = min_int(max_int(collection->largest, count), crowd->population);
        first = end;
        count = 0;
    }
}

/* How many records lie above the strip. Unless it waits, that is -1 while some have yet to be counted. */
static int32_t place_of(const Collection *collection, const ViewStrip *strip, bool waits)
{
    int32_t place = 0;
    for (const ViewStrip *above = collection->strips; above < strip; above++) {
        if (!waits && atomic_load(&above->uncounted)) return -1;
        spin_until_zero(&above->uncounted);
        place += above->count;
    }
    return place;
}

/* Returns false when none is left. `room` says which part of the scratch is the caller's. */
static bool write_next_strip(Collection *collection, int32_t room)
{
    const int32_t number = atomic_fetch_add(&collection->next, 1);
    if (number >= collection->strip_count) return false;
    ViewStrip *strip = &collection->strips[number];
    ThrongInstance *const out = collection->request->records;
    const ptrdiff_t own = (ptrdiff_t)room * collection->largest;
    const int32_t place = collection->by_y ? -1 : place_of(collection, strip, false);

    InstanceRequest request = *collection->request;
    request.first_band = strip->first_band;
    request.end_band = strip->end_band;
    request.records = place >= 0 ? out + place : collection->buffers->scratch.items + own;
    write_records(collection->world, &request);
    strip->count = request.count;
    atomic_store(&strip->uncounted, 0);
    add_knocks(&request);
    if (place >= 0) return true;

    ThrongInstance *to = out + place_of(collection, strip, true);
    if (collection->by_y)
        records_sort_by_y(to, request.records, request.count, collection->buffers->keys.items + 2 * own);
    else memcpy(to, request.records, (size_t)request.count * sizeof *to);
    return true;
}

static void write_strips(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    while (write_next_strip(context, task)) continue;
}

/* The count in a view varies a little, so spare capacity keeps a steady frame from allocating. */
static bool make_room(Memory *memory, InstanceList *list, int32_t most)
{
    return most <= list->capacity || ARRAY_EXTEND(memory, *list, most + most / 2);
}

bool instances_collect(InstanceBuffers *buffers, const WorldView *world, InstanceRequest *request, bool by_y,
                       ThrongInstance *buffer, int32_t capacity)
{
    Memory *memory = world->crowd->memory;
    Collection collection = {world, request, buffers, .by_y = by_y};
    cut_strips(&collection);
    const int32_t most = collection.most;
    const bool direct = most <= capacity && capacity > 0;
    const int32_t threads = pool_threads(world->pool);
    if ((!direct && !make_room(memory, &buffers->list, most)) ||
        ((by_y || threads > 1) && !make_room(memory, &buffers->scratch, most)) ||
        (by_y && !ARRAY_EXTEND(memory, buffers->keys, 2 * (int64_t)buffers->scratch.capacity)))
        return false;
    request->records = direct ? buffer : buffers->list.items;

    if (most > 0) {
        bool more = true;
        while (more && !pool_try_join(world->pool)) more = write_next_strip(&collection, 0);
        const int32_t left = min_int(collection.strip_count - atomic_load(&collection.next), threads);
        if (more) pool_run(world->pool, min_int(left, most / collection.largest), write_strips, &collection);
    }
    for (const ViewStrip *strip = collection.strips; strip < collection.strips + collection.strip_count; strip++) {
        if (by_y) records_merge_by_y(request->records, request->count, strip->count, buffers->scratch.items);
        request->count += strip->count;
    }
    if (!direct) buffers->list.count = request->count;
    return true;
}

void instance_buffers_free(InstanceBuffers *buffers, Memory *memory)
{
    ARRAY_FREE(memory, buffers->list);
    ARRAY_FREE(memory, buffers->scratch);
    ARRAY_FREE(memory, buffers->keys);
}
