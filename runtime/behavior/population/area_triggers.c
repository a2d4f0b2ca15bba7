#include "behavior/population/area_triggers.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"

/* A crossing sorts as its agent's id, then whether it is inward, then its area's index. */
enum { ID_SHIFT = AREA_BITS + 1 };

typedef enum InsideState { OCCUPANCY_NONE, OCCUPANCY_WAS_INSIDE, OCCUPANCY_STILL_INSIDE } InsideState;

typedef struct AreaScan {
    Crowd *crowd;
    AreaTriggers *triggers;
    const Region *region;
    int32_t area;
} AreaScan;

static bool note_crossing(const AreaScan *scan, ThrongAgentId id, bool inward)
{
    const uint64_t key = id << (uint32_t)ID_SHIFT | (uint64_t)inward << (uint32_t)AREA_BITS | (uint32_t)scan->area;
    return ARRAY_PUSH(scan->crowd->memory, scan->triggers->crossings, key);
}

/* If memory runs out, the agent counts as outside, and enters on a later tick. */
static bool note_inside(void *context, int32_t slot, Vec2 position)
{
    const AreaScan *scan = context;
    if (!region_contains(scan->region, position)) return true;
    uint8_t *occupancy = &scan->triggers->occupancies.items[slot];
    AreaOccupants *area = &scan->triggers->areas.items[scan->area];
    const ThrongAgentId id = crowd_id(scan->crowd, slot);
    if (*occupancy == OCCUPANCY_NONE) {
        if (!ARRAY_RESERVE(scan->crowd->memory, area->inside, area->inside.count + 1) || !note_crossing(scan, id, true))
            return true;
        area->inside.items[area->inside.count++] = id;
    }
    *occupancy = OCCUPANCY_STILL_INSIDE;
    return true;
}

static void scan_area(AreaScan *scan)
{
    const Crowd *crowd = scan->crowd;
    AreaOccupants *area = &scan->triggers->areas.items[scan->area];
    uint8_t *occupancies = scan->triggers->occupancies.items;
    int32_t kept = 0;
    for (int32_t i = 0; i < area->inside.count; i++) {
        const int32_t slot = crowd_slot(crowd, area->inside.items[i]);
        if (!slot) continue;
        occupancies[slot] = OCCUPANCY_WAS_INSIDE;
        area->inside.items[kept++] = area->inside.items[i];
    }
    area->inside.count = kept;
    if (scan->region) crowd_visit_all(crowd, region_bounds(scan->region), NULL, note_inside, scan);
    kept = 0;
    for (int32_t i = 0; i < area->inside.count; i++) {
        const ThrongAgentId id = area->inside.items[i];
        if (occupancies[id_slot(id)] == OCCUPANCY_STILL_INSIDE || !note_crossing(scan, id, false))
            area->inside.items[kept++] = id;
        occupancies[id_slot(id)] = OCCUPANCY_NONE;
    }
    area->inside.count = kept;
}

/* One that has been removed stays until its occupants have left it. Returns how many of those there are. */
static int32_t drop_removed_areas(AreaTriggers *triggers, const Things *things, Memory *memory)
{
    int32_t kept = 0;
    int32_t removed = 0;
    for (int32_t i = 0; i < triggers->areas.count; i++) {
        AreaOccupants area = triggers->areas.items[i];
        const bool exists = thing_named(things, area.area, THRONG_THING_AREA);
        removed += !exists && area.inside.count > 0;
        if (exists || area.inside.count > 0) triggers->areas.items[kept++] = area;
        else ARRAY_FREE(memory, area.inside);
    }
    triggers->areas.count = kept;
    return removed;
}

static void add_area(AreaTriggers *triggers, Memory *memory, const Name *name)
{
    int32_t low = 0;
    for (int32_t high = triggers->areas.count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        const int order = strcmp(triggers->areas.items[middle].area->text, name->text);
        if (order == 0) return;
        if (order < 0) low = middle + 1;
        else high = middle;
    }
    const int32_t count = triggers->areas.count;
    if (count == MOST_WATCHED_AREAS || !ARRAY_RESERVE(memory, triggers->areas, count + 1)) return;
    AreaOccupants *place = triggers->areas.items + low;
    memmove(place + 1, place, (size_t)(count - low) * sizeof *place);
    *place = (AreaOccupants){.area = name};
    triggers->areas.count++;
}

static void find_crossings(AreaTriggers *triggers, Crowd *crowd)
{
    const int32_t area_count = crowd->things->lists[THRONG_THING_AREA].count;
    triggers->crossings.count = 0;
    triggers->linked = false;
    const int32_t removed = drop_removed_areas(triggers, crowd->things, crowd->memory);
    for (int32_t i = 0; i < area_count && triggers->areas.count - removed < area_count; i++)
        add_area(triggers, crowd->memory, crowd->things->lists[THRONG_THING_AREA].items[i]->name);
    if (!ARRAY_RESERVE(crowd->memory, triggers->occupancies, crowd->slot_capacity)) return;
    for (int32_t i = 0; i < triggers->areas.count; i++) {
        const Thing *area = thing_named(crowd->things, triggers->areas.items[i].area, THRONG_THING_AREA);
        scan_area(&(AreaScan){crowd, triggers, area ? area->region : NULL, i});
    }
}

void area_triggers_follow_listeners(AreaTriggers *triggers, Crowd *crowd)
{
    const bool wanted = crowd->events.listened & (1U << THRONG_EVENT_ENTERED | 1U << THRONG_EVENT_LEFT);
    if (wanted == triggers->enabled) return;
    triggers->enabled = wanted;
    if (wanted) find_crossings(triggers, crowd);
    else area_triggers_free(triggers, crowd->memory);
}

void area_triggers_tick(AreaTriggers *triggers, Crowd *crowd)
{
    if (!triggers->enabled) return;
    find_crossings(triggers, crowd);
    sort_keys(triggers->crossings.items, triggers->crossings.count);
    for (int32_t i = 0; i < triggers->crossings.count; i++) {
        const uint64_t key = triggers->crossings.items[i];
        const Name *area = triggers->areas.items[key & ((1U << (uint32_t)AREA_BITS) - 1)].area;
        const ThrongEventType type = key >> (uint32_t)AREA_BITS & 1U ? THRONG_EVENT_ENTERED : THRONG_EVENT_LEFT;
        crowd_report(crowd, id_slot(key >> (uint32_t)ID_SHIFT), type, area->text);
    }
}

/* From the last area back, so that each agent's list is in order of name. */
static bool link_occupants(AreaTriggers *triggers, const Crowd *crowd)
{
    if (!ARRAY_RESERVE(crowd->memory, triggers->first_links, crowd->slot_capacity)) return false;
    int32_t *first = triggers->first_links.items;
    triggers->first_links.count = crowd->slot_count;
    memset(first, 0, (size_t)crowd->slot_count * sizeof *first);
    triggers->links.count = 0;
    for (int32_t area = triggers->areas.count - 1; area >= 0; area--)
        for (int32_t i = 0; i < triggers->areas.items[area].inside.count; i++) {
            const int32_t slot = crowd_slot(crowd, triggers->areas.items[area].inside.items[i]);
            if (!slot) continue;
            if (!ARRAY_PUSH(crowd->memory, triggers->links, ((AreaLink){area, first[slot]}))) return false;
            first[slot] = triggers->links.count;
        }
    return true;
}

void area_triggers_remove_agent(AreaTriggers *triggers, Crowd *crowd, int32_t slot)
{
    if (triggers->areas.count == 0) return;
    if (!triggers->linked) triggers->linked = link_occupants(triggers, crowd);
    if (!triggers->linked || slot >= triggers->first_links.count) return;
    for (int32_t *link = &triggers->first_links.items[slot]; *link; *link = triggers->links.items[*link - 1].next) {
        const Name *area = triggers->areas.items[triggers->links.items[*link - 1].area].area;
        crowd_report(crowd, slot, THRONG_EVENT_LEFT, area->text);
    }
}

void area_triggers_free(AreaTriggers *triggers, Memory *memory)
{
    for (int32_t i = 0; i < triggers->areas.count; i++) ARRAY_FREE(memory, triggers->areas.items[i].inside);
    ARRAY_FREE(memory, triggers->areas);
    ARRAY_FREE(memory, triggers->occupancies);
    ARRAY_FREE(memory, triggers->crossings);
    ARRAY_FREE(memory, triggers->first_links);
    ARRAY_FREE(memory, triggers->links);
}
