/* Those in the air. What follows from their traits is worked out again, and so is their order. */
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"
#include "crowd/store/flyers.h"

static const Saved FLYER[] = {
    SAVED(Flyer, slot),
    SAVED_IN(Flyer, turn_left, -1e3, 1e3),
    SAVED_IN(Flyer, target_speed, -1e3, 1e3),
    SAVED_IN(Flyer, target_climb, -1e3, 1e3),
    SAVED_POINT(Flyer, detour.goal),
    SAVED_IN(Flyer, detour.nearest, 0, 1e9),
    SAVED_IN(Flyer, detour.flown, 0, 1e9),
    SAVED_IN(Flyer, detour.side, -1, 1),
};

static const Saved FLYER_CACHE[] = {SAVED(Flyer, open_ticks), SAVED(Flyer, has_result)};

static const Saved POSE[] = {
    SAVED_POINT(FlightPose, position),       SAVED_IN(FlightPose, velocity, -1e3, 1e3),
    SAVED_POINT(FlightPose, altitude),       SAVED_IN(FlightPose, climb, -1e3, 1e3),
    SAVED_IN(FlightPose, facing, -1.1, 1.1), SAVED_IN(FlightPose, turn, -1e3, 1e3),
    SAVED_IN(FlightPose, speed, -1e3, 1e3),  SAVED_IN(FlightPose, beat, -1e3, 1e3),
};

static void launch(Archive *archive, Crowd *crowd, int32_t count)
{
    Flyers *flyers = &crowd->flyers;
    for (; flyers->count < count; flyers->count++) {
        const int32_t slot = flyers->items[flyers->count].slot;
        const Agent *agent = agent_to_store(archive, crowd, slot);
        if (!agent ||
            !archive_require(archive, !agent->body && agent->tier == THRONG_TIER_MID, "slot %d cannot fly", slot))
            return;
        crowd->entries[slot] = FIRST_FLYER + flyers->count;
        flyer_refresh(crowd, slot);
    }
}

void flyers_archive(Archive *archive, Crowd *crowd)
{
    Flyers *flyers = &crowd->flyers;
    const int32_t count = archive_open_list(archive, "flyers", flyers->count, crowd->population);
    ARCHIVE_VALUE(archive, "waiting", flyers->waiting, 0, 0);
    if (count > 0 && archive_have(archive, flyers_reserve(flyers, crowd->memory, count))) {
        ARCHIVE_RECORDS(archive, flyers->items, count, FLYER);
        ARCHIVE_RECORDS(archive, flyers->poses, count, POSE);
        if (archive_loaded(archive)) launch(archive, crowd, count);
    }
    archive_close(archive);
}

void flyers_resume(Crowd *crowd, bool saw_level, bool sorted)
{
    Flyers *flyers = &crowd->flyers;
    if (flyers->count == 0) return;
    skyline_update(flyers->skyline, crowd->level);
    if (!saw_level) flyers->skyline->changes = level_change_count(crowd->level) - 1;
    if (sorted) flyers_sort(flyers, &crowd->profiles, level_bounds(crowd->level));
}

static void get_flyer(void *source, int32_t index, void *out_record)
{
    *(Flyer *)out_record = ((const Flyers *)source)->items[index];
}

void flyers_archive_cache(Archive *archive, Crowd *crowd)
{
    Flyers *flyers = &crowd->flyers;
    if (flyers->count == 0) return;
    archive_open(archive, "flyers");
    bool sorted = !flyers->grid.stale;
    bool saw_level = flyers->skyline->level && flyers->skyline->changes == level_change_count(crowd->level);
    if (!archive->hashing) ARCHIVE_VALUE(archive, "sorted", sorted, 0, 0); /* a query may sort them */
    ARCHIVE_VALUE(archive, "saw_level", saw_level, 0, 0);
    const Flyer *saved = ARCHIVE_GATHER(archive, Flyer, get_flyer, flyers, flyers->count, FLYER_CACHE);
    for (int32_t i = 0; saved && i < flyers->count; i++) {
        flyers->items[i].open_ticks = saved[i].open_ticks;
        flyers->items[i].has_result = saved[i].has_result;
    }
    if (saved) flyers_resume(crowd, saw_level, sorted);
    archive_close(archive);
}
