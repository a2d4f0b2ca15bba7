#include "nav/routes/planner_save.h"

#include "level/walls/past_versions.h"

static const Saved PLANNER[] = {
    SAVED(SavedPlanner, exists),
    SAVED(SavedPlanner, busy),
    SAVED_IN(SavedPlanner, attempts, 0, 100),
    SAVED_IN(SavedPlanner, work, 0, 0x1p53),
};

static const Saved INTERVAL[] = {SAVED_IN(PlannerInterval, work, 0, 0x1p53),
                                 SAVED_IN(PlannerInterval, version, 1, 0x1p53)};

static void describe(Archive *archive, const Planner *planner, SavedPlanner *saved)
{
    const bool under_way = planner_is_under_way(planner);
    *saved = (SavedPlanner){.exists = true,
                            .busy = planner->stage != PLANNER_IDLE,
                            .attempts = planner->stage == PLANNER_IDLE ? 0 : planner->attempts - under_way,
                            .work = planner_work(planner),
                            .interval_count = under_way ? planner->intervals.count : 0,
                            .intervals = planner->intervals.items};
    tile_cache_describe(archive, &planner->cache, under_way ? planner->intervals.items[0].work : INT64_MAX,
                        under_way ? planner->stamps_before : planner->cache.stamps, &saved->tiles);
}

static void check(Archive *archive, const SavedPlanner *saved, const Level *level)
{

    bool in_order =
        saved->interval_count == 0 || (saved->busy && saved->intervals[0].version == saved->tiles.changes_seen);
    for (int32_t i = 0; i < saved->interval_count; i++) {
        const PlannerInterval next = i + 1 < saved->interval_count
                                         ? saved->intervals[i + 1]
                                         : (PlannerInterval){saved->work, level_change_count(level) + 1};
        in_order &= saved->intervals[i].work <= next.work && saved->intervals[i].version < next.version;
    }
    archive_require(archive, in_order, "its versions are out of order");
}

void planner_archive(Archive *archive, Planner *planner, const Level *level, SavedPlanner *saved)
{
    if (planner) describe(archive, planner, saved);
    archive_open(archive, "planner");
    ARCHIVE_RECORD(archive, saved, PLANNER);

    saved_tiles_archive(archive, &saved->tiles, level);

    saved->interval_count = archive_open_list(archive, "intervals", saved->interval_count, INT32_MAX);
    if (archive->loading) saved->intervals = SCRATCH(archive, PlannerInterval, saved->interval_count);
    ARCHIVE_RECORDS(archive, saved->intervals, saved->interval_count, INTERVAL);
    archive_close(archive);

    if (archive_loaded(archive)) check(archive, saved, level);
    archive_close(archive);
}

/* ---- Rebuilding ---- */

uint64_t planner_baked_version(const SavedPlanner *saved, const Level *level)
{
    /* Without an attempt under way, the tiles that the level has changed under are dropped before their next use. */
    return saved->interval_count > 0 ? saved->intervals[0].version : level_change_count(level);
}

void planner_move_to(Planner *planner, const Level *level)
{
    planner->job.terrain.level = level;
    tile_cache_move_to(&planner->cache, level);
}

/* The level as of that version, in place of `*past`. NULL when memory runs out. */
static const Level *go_back(Planner *planner, const Level *level, uint64_t version, Level **past)
{
    level_destroy(*past);
    const bool is_past = version != level_change_count(level);
    *past = is_past ? level_as_of(level, version, planner->cache.context.memory) : NULL;
    const Level *then = is_past ? *past : level;
    planner_move_to(planner, then);
    return then;
}

void planner_rebuild(Planner *planner, const SavedPlanner *saved, const Level *level, const PlannerJob *job,
                     const Planner *old)
{
    Level *past = NULL;
    const Level *then = go_back(planner, level, planner_baked_version(saved, level), &past);
    if (then) tile_cache_rebuild(&planner->cache, &saved->tiles, then, old ? &old->cache : NULL);
    else tile_cache_drop_older(&planner->cache, NULL);
    if (then && job) {
        planner_begin(planner, job);
        planner->attempts = saved->attempts;
        planner_move_to(planner, then);
    }
    planner->cache.context.work = saved->interval_count > 0 ? saved->intervals[0].work : saved->work;
    for (int32_t i = 0; i < saved->interval_count && planner->stage != PLANNER_IDLE; i++) {
        if (i > 0) then = go_back(planner, level, saved->intervals[i].version, &past);
        /* Only an attempt that was saved with other constants can end here. */
        if (!then || planner_run(planner, i + 1 < saved->interval_count ? saved->intervals[i + 1].work : saved->work))
            planner->stage = PLANNER_IDLE;
    }
    planner_move_to(planner, level);
    level_destroy(past);
}
