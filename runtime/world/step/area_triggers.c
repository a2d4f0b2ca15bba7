#include "world/step/area_triggers.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"
#include "world/step/world.h"

/* A crossing sorts as its agent's id, whether it is a way in, and its area's place in the list. */
enum { ID_SHIFT = AREA_BITS + 1 };

typedef enum Mark { MARK_NONE, MARK_WAS_INSIDE, MARK_STILL_INSIDE } Mark;

typedef struct Census {
    Crowd *crowd;
    Presence *presence;
    const Region *region;
    int32_t area;
} Census;

static bool note_crossing(const Census *census, ThrongAgentId id, bool inward)
{
    const uint64_t key = id << (uint32_t)ID_SHIFT | (uint64_t)inward << (uint32_t)AREA_BITS | (uint32_t)census->area;
    return ARRAY_PUSH(census->crowd->memory, census->presence->crossings, key);
}

/* Without memory the agent is left outside, to enter on a later tick. */
static bool count_in(void *context, int32_t slot, Vec2 position)
{
    const Census *census = context;
    if (!region_contains(census->region, position)) return true;
    uint8_t *mark = &census->presence->marks.items[slot];
    AreaOccupants *area = &census->presence->areas.items[census->area];
    const ThrongAgentId id = crowd_id(census->crowd, slot);
    if (*mark == MARK_NONE) {
        if (!ARRAY_RESERVE(census->crowd->memory, area->inside, area->inside.count + 1) ||
            !note_crossing(census, id, true))
            return true;
        area->inside.items[area->inside.count++] = id;
    }
    *mark = MARK_STILL_INSIDE;
    return true;
}

static void take_census(Census *census)
{
    const Crowd *crowd = census->crowd;
    AreaOccupants *area = &census->presence->areas.items[census->area];
    uint8_t *marks = census->presence->marks.items;
    int32_t kept = 0;
    for (int32_t i = 0; i < area->inside.count; i++) {
        const int32_t slot = crowd_slot(crowd, area->inside.items[i]);
        if (!slot) continue;
        marks[slot] = MARK_WAS_INSIDE;
        area->inside.items[kept++] = area->inside.items[i];
    }
    area->inside.count = kept;
    crowd_visit_all(crowd, region_bounds(census->region), NULL, count_in, census);
    kept = 0;
    for (int32_t i = 0; i < area->inside.count; i++) {
        const ThrongAgentId id = area->inside.items[i];
        if (marks[id_slot(id)] == MARK_STILL_INSIDE || !note_crossing(census, id, false))
            area->inside.items[kept++] = id;
        marks[id_slot(id)] = MARK_NONE;
    }
    area->inside.count = kept;
}

static void drop_removed_areas(Presence *presence, const Things *things, Memory *memory)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < presence->areas.count; i++) {
        AreaOccupants area = presence->areas.items[i];
        if (thing_named(things, area.area, THRONG_THING_AREA)) presence->areas.items[kept++] = area;
        else ARRAY_FREE(memory, area.inside);
    }
    presence->areas.count = kept;
}

static void add_area(Presence *presence, Memory *memory, const Name *name)
{
    int32_t low = 0;
    for (int32_t high = presence->areas.count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        const int order = strcmp(presence->areas.items[middle].area->text, name->text);
        if (order == 0) return;
        if (order < 0) low = middle + 1;
        else high = middle;
    }
    const int32_t count = presence->areas.count;
    if (count == MOST_WATCHED_AREAS || !ARRAY_RESERVE(memory, presence->areas, count + 1)) return;
    AreaOccupants *place = presence->areas.items + low;
    memmove(place + 1, place, (size_t)(count - low) * sizeof *place);
    *place = (AreaOccupants){.area = name};
    presence->areas.count++;
}

static void find_crossings(ThrongWorld *world)
{
    Presence *presence = &world->presence;
    const int32_t area_count = world->things.lists[THRONG_THING_AREA].count;
    presence->crossings.count = 0;
    drop_removed_areas(presence, &world->things, &world->memory);
    for (int32_t i = 0; i < area_count && presence->areas.count < area_count; i++)
        add_area(presence, &world->memory, world->things.lists[THRONG_THING_AREA].items[i]->name);
    if (!ARRAY_RESERVE(&world->memory, presence->marks, world->crowd.slot_capacity)) return;
    for (int32_t i = 0; i < presence->areas.count; i++) {
        const Region *region = thing_named(&world->things, presence->areas.items[i].area, THRONG_THING_AREA)->region;
        take_census(&(Census){&world->crowd, presence, region, i});
    }
}

void presence_follow_listeners(ThrongWorld *world)
{
    const bool wanted = world->crowd.events.listened & (1U << THRONG_EVENT_ENTERED | 1U << THRONG_EVENT_LEFT);
    if (wanted == world->presence.kept) return;
    world->presence.kept = wanted;
    if (wanted) find_crossings(world);
    else presence_free(&world->presence, &world->memory);
}

void presence_tick(ThrongWorld *world)
{
    Presence *presence = &world->presence;
    if (!presence->kept) return;
    find_crossings(world);
    sort_keys(presence->crossings.items, presence->crossings.count);
    for (int32_t i = 0; i < presence->crossings.count; i++) {
        const uint64_t key = presence->crossings.items[i];
        const Name *area = presence->areas.items[key & ((1U << (uint32_t)AREA_BITS) - 1)].area;
        const ThrongEventType type = key >> (uint32_t)AREA_BITS & 1U ? THRONG_EVENT_ENTERED : THRONG_EVENT_LEFT;
        crowd_report(&world->crowd, id_slot(key >> (uint32_t)ID_SHIFT), type, area->text);
    }
}

void presence_free(Presence *presence, Memory *memory)
{
    for (int32_t i = 0; i < presence->areas.count; i++) ARRAY_FREE(memory, presence->areas.items[i].inside);
    ARRAY_FREE(memory, presence->areas);
    ARRAY_FREE(memory, presence->marks);
    ARRAY_FREE(memory, presence->crossings);
}
