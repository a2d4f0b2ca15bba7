/* The background's cache: its cells, and its agents in an order in which putting them back fills the same chunks. */
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"

#define MOST_SEGMENT_SPEED 1e3F /* m/s */

static const Saved PACING[] = {
    SAVED_IN(Background, phase, 0, MOST_COUNT),
    SAVED_IN(Background, cursor, 0, MOST_CELLS_ACROSS),
};

static const Saved LAYOUT[] = {
    SAVED_POINT(Background, origin),
    SAVED_IN(Background, subcells_per_metre, 0.01, 10),
    SAVED_IN(Background, columns, 1, MOST_CELLS_ACROSS),
    SAVED_IN(Background, rows, 1, MOST_CELLS_ACROSS),
};

static const Saved EXTREMES[] = {SAVED_IN(Background, widest, 0, 5.001), SAVED_IN(Background, fastest, 0, 200)};

static const Saved METER[] = {
    SAVED(BottleneckMeter, key),
    SAVED(BottleneckMeter, tick),
    SAVED_IN(BottleneckMeter, busy, 0, MOST_FLOAT),
    SAVED_IN(BottleneckMeter, backlog, 0, MOST_FLOAT),
};

static const Saved STREAM[] = {SAVED(Stream, x), SAVED(Stream, y)};

typedef struct SavedEntry {
    BackgroundAgent agent;
    BackgroundSegment segment;
} SavedEntry;

/* The state has the velocity. */
static const Saved ENTRY[] = {
    SAVED(SavedEntry, agent.slot),
    SAVED_IN(SavedEntry, agent.speed, 0, 200),
    SAVED(SavedEntry, agent.field),
    SAVED(SavedEntry, agent.review),
    SAVED(SavedEntry, agent.leader),
    SAVED_POINT(SavedEntry, segment.origin),
    SAVED_IN(SavedEntry, segment.stride, -1e8, 1e8),
    SAVED_IN(SavedEntry, segment.heading, -1e3, 1e3),
    SAVED_IN(SavedEntry, segment.offset_error, -1e3, 1e3),
    SAVED(SavedEntry, segment.timing),
};

static const Saved REST[] = {SAVED(BackgroundCell, asleep), SAVED_IN(BackgroundCell, rounds, 1, LONGEST_ROUNDS),
                             SAVED(BackgroundCell, calm), SAVED(BackgroundCell, busy), SAVED(BackgroundCell, review)};

/* A cell's first chunk was filled last. */
static void list_entries(const Background *background, SavedEntry *entries)
{
    const BackgroundChunk *chunks = background->chunks.items;
    for (int32_t cell = 0; cell < background->columns * background->rows; cell++) {
        entries += background->cells[cell].count;
        SavedEntry *next = entries;
        for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = chunks[at].next)
            for (int32_t i = chunks[at].count; i-- > 0;)
                *--next = (SavedEntry){background_agents_of(background, at)[i], segments_of(background, at)[i]};
    }
}

typedef struct EntrySource {
    const Crowd *crowd;
    int32_t slot;
} EntrySource;

static void get_next_by_slot(void *source, int32_t number, void *out_record)
{
    (void)number;
    EntrySource *next = source;
    const Background *background = &next->crowd->background;
    int32_t entry = NO_ENTRY;
    while (entry >= NO_ENTRY || entry_is_flyer(entry)) entry = next->crowd->entries[++next->slot];
    *(SavedEntry *)out_record = (SavedEntry){*background_agent_at(background, entry), *segment_at(background, entry)};
}

static void put_entry(Crowd *crowd, SavedEntry *entry)
{
    const Agent *agent = &crowd->agents[entry->agent.slot];
    entry->agent.generation = crowd->generations[entry->agent.slot];
    entry->agent.profile = agent->profile->id;
    entry->agent.radius = agent_radius(agent);
    background_put(&crowd->background, &entry->agent, &entry->segment, crowd->entries);
}

static void put_back(Archive *archive, Crowd *crowd, SavedEntry *entry, const AgentMotion *motions)
{
    const int32_t slot = entry->agent.slot;
    const Agent *agent = agent_to_store(archive, crowd, slot);
    if (!agent) return;
    const Vec2 velocity = entry->segment.velocity = motions[slot - 1].velocity;
    if (agent->tier == THRONG_TIER_BACKGROUND &&
        max_float(fabsf(velocity.x), fabsf(velocity.y)) <= MOST_SEGMENT_SPEED &&
        (entry->agent.field == NO_FIELD || entry->agent.field == agent->order.field))
        put_entry(crowd, entry);
    else archive_require(archive, false, "the segment of slot %d is at odds with its record", slot);
}

static void archive_rest(Archive *archive, Background *background)
{
    const int32_t count = background->columns * background->rows;
    BackgroundCell *cells = SCRATCH(archive, BackgroundCell, count);
    if (cells && !archive->loading) memcpy(cells, background->cells, (size_t)count * sizeof *cells);
    archive_open(archive, "cells");
    ARCHIVE_RECORDS(archive, cells, count, REST);
    archive_close(archive);
    for (int32_t i = 0; cells && i < count && archive_loaded(archive); i++) {
        background->cells[i].asleep = cells[i].asleep;
        background->cells[i].rounds = cells[i].rounds;
        background->cells[i].calm = cells[i].calm;
        background->cells[i].busy = cells[i].busy;
        background->cells[i].review = cells[i].review;
    }
}

/* The level's bounds may have changed since the cells were laid out. */
static void archive_layout(Archive *archive, Crowd *crowd, int32_t count)
{
    Background *background = &crowd->background;
    Background saved = *background;
    ARCHIVE_RECORD(archive, &saved, LAYOUT);
    if (!archive_loaded(archive)) return;
    const Box as_many = {.high = vec_scale(vec((float)saved.columns, (float)saved.rows), LEAST_CELL_METRES)};
    archive_have(archive, background_reserve(background, crowd->memory, as_many, count));
    background->origin = saved.origin;
    background->subcells_per_metre = saved.subcells_per_metre;
}

static void archive_subcells(Archive *archive, Background *background)
{
    const int32_t cells = background->columns * background->rows;
    ARCHIVE_VALUES(archive, "crowding", background->crowding, cells * SUBCELLS, 0, 0);
    ARCHIVE_VALUES(archive, "mid", background->mid, cells * SUBCELLS, 0, 0);
    archive_open(archive, "streams");
    ARCHIVE_RECORDS(archive, background->streams, cells * SUBCELLS, STREAM);
    archive_close(archive);
    if (archive_loaded(archive)) background_mark_all(background);
}

static void archive_cells(Archive *archive, Crowd *crowd, int32_t count, const AgentMotion *motions)
{
    Background *background = &crowd->background;
    bool laid_out = background->cells != NULL;
    ARCHIVE_VALUE(archive, "laid_out", laid_out, 0, 0);
    if (!archive_require(archive, laid_out || count == 0, "it has agents but no cells") || !laid_out) return;
    archive_layout(archive, crowd, count);
    SavedEntry *entries = SCRATCH(archive, SavedEntry, count);
    if (entries && background->cells && !archive->loading) list_entries(background, entries);
    archive_open(archive, "entries");
    ARCHIVE_RECORDS(archive, entries, count, ENTRY);
    for (int32_t i = 0; entries && i < count && archive_loaded(archive); i++)
        put_back(archive, crowd, &entries[i], motions);
    archive_close(archive);
    ARCHIVE_RECORD(archive, background, EXTREMES);
    archive_subcells(archive, background);
    archive_rest(archive, background);
}

void background_archive(Archive *archive, Crowd *crowd, const AgentMotion *motions)
{
    const int32_t count = archive_open_list(archive, "background", crowd->background.count, crowd->population);
    ARCHIVE_RECORD(archive, &crowd->background, PACING);
    ARCHIVE_ARRAY(archive, "meters", crowd->background.meters, METER);
    EntrySource source = {crowd, 0};
    if (archive->hashing) ARCHIVE_GATHER(archive, SavedEntry, get_next_by_slot, &source, count, ENTRY);
    else archive_cells(archive, crowd, count, motions);
    archive_close(archive);
}

/* It keeps its velocity. Where a wall is ahead, the segment is dated back so that it ends short of that. */
static BackgroundSegment segment_through(const Crowd *crowd, const Agent *agent, const AgentMotion *motion)
{
    const Background *background = &crowd->background;
    const Vec2 velocity = vec_limit(motion->velocity, 2 * agent_speed(agent));
    const Vec2 end = vec_along(motion->position, velocity, background_seconds(background));
    const float open = level_sweep(crowd->level, motion->position, end, agent_radius(agent) - SEGMENT_GRAZE);
    const int32_t age = background->segment_ticks - (int32_t)(open * (float)background->segment_ticks);
    const float seconds = (float)age * TICK_SECONDS;
    return (BackgroundSegment){.origin = vec_along(motion->position, velocity, -seconds),
                               .velocity = velocity,
                               .stride = motion->stride - vec_length(velocity) * seconds,
                               .heading = motion->heading,
                               .timing = timing_of(crowd->tick - age) | TURN_STEPS};
}

void background_insert_saved(Archive *archive, Crowd *crowd, const AgentMotion *motions)
{
    const int32_t count = crowd->tiers.counts[THRONG_TIER_BACKGROUND];
    if (count == 0 || !archive_have(archive, background_reserve(&crowd->background, crowd->memory,
                                                                level_bounds(crowd->level), count)))
        return;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || agent->tier != THRONG_TIER_BACKGROUND) continue;
        put_entry(crowd,
                  &(SavedEntry){
                      {.slot = slot, .speed = agent_speed(agent), .field = NO_FIELD, .review = (uint32_t)crowd->tick},
                      segment_through(crowd, agent, &motions[slot - 1])});
    }
}
