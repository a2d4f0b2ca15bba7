/* The background: its grid of cells, and its strollers in an order in which putting them back fills the same chunks. */
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"

enum { MOST_CELLS_ACROSS = 256, LEAST_CELL_METRES = 16 };

static const Saved PACING[] = {
    SAVED_IN(Background, segment_ticks, 4, 2 * THRONG_TICKS_PER_SECOND),
    SAVED_IN(Background, phase, 0, MOST_COUNT),
    SAVED_IN(Background, cursor, 0, MOST_CELLS_ACROSS),
};

static const Saved LAYOUT[] = {
    SAVED_POINT(Background, origin),
    SAVED_AS("plots_per_metre", Background, subcells_per_metre, 0.01, 10),
    SAVED_IN(Background, columns, 1, MOST_CELLS_ACROSS),
    SAVED_IN(Background, rows, 1, MOST_CELLS_ACROSS),
};

static const Saved EXTREMES[] = {SAVED_IN(Background, widest, 0, 5.001), SAVED_IN(Background, fastest, 0, 200)};

typedef struct Walk {
    BackgroundAgent background_agent;
    BackgroundSegment segment;
} Walk;

static const Saved WALK[] = {
    SAVED_AS("origin", Walk, segment.origin, -MOST_METRES, MOST_METRES),
    SAVED_AS("velocity", Walk, segment.velocity, -1e3, 1e3),
    SAVED_AS("stride", Walk, segment.stride, -1e8, 1e8),
    SAVED_AS("heading", Walk, segment.heading, -1e3, 1e3),
    SAVED_AS("sidestep", Walk, segment.offset_error, -1e3, 1e3),
    SAVED_AS("timing", Walk, segment.timing, 0, 0),
    SAVED_AS("slot", Walk, background_agent.slot, 0, 0),
    SAVED_AS("speed", Walk, background_agent.speed, 0, 200),
    SAVED_AS("field", Walk, background_agent.field, 0, 0),
    SAVED_AS("review", Walk, background_agent.review, 0, 0),
};

static const Saved REST[] = {SAVED_AS("rests", BackgroundCell, asleep, 0, 0),
                             SAVED_AS("lasts", BackgroundCell, all_long, 0, 0), SAVED(BackgroundCell, review)};

/* A cell's first chunk was filled last. */
static void list_walks(const Background *background, Walk *walks)
{
    const BackgroundChunk *chunks = background->chunks.items;
    for (int32_t cell = 0; cell < background->columns * background->rows; cell++) {
        walks += background->cells[cell].count;
        Walk *next = walks;
        for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = chunks[at].next)
            for (int32_t i = chunks[at].count; i-- > 0;)
                *--next = (Walk){background_agents_of(background, at)[i], segments_of(background, at)[i]};
    }
}

static void put_back(Archive *archive, Crowd *crowd, Walk *walk)
{
    BackgroundAgent *background_agent = &walk->background_agent;
    const Agent *agent = agent_to_store(archive, crowd, background_agent->slot);
    if (!agent ||
        !archive_require(archive,
                         agent->tier == THRONG_TIER_BACKGROUND && !agent->body &&
                             (background_agent->field == NO_FIELD || background_agent->field == agent->order.field),
                         "the stroller of slot %d is at odds with its record", background_agent->slot))
        return;
    background_agent->generation = crowd->generations[background_agent->slot];
    background_agent->profile = agent->profile->id;
    background_agent->radius = agent_radius(agent);
    background_put(&crowd->background, background_agent, &walk->segment, crowd->entries);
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
        background->cells[i].all_long = cells[i].all_long;
        background->cells[i].review = cells[i].review;
    }
}

/* The cells were laid out over the bounds of their day. */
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

static void archive_plots(Archive *archive, Background *background)
{
    const int32_t cells = background->columns * background->rows;
    ARCHIVE_VALUES(archive, "crowding", background->crowding, cells * SUBCELLS, 0, 0);
    ARCHIVE_VALUES(archive, "mid", background->mid, cells * SUBCELLS, 0, 0);
    if (archive_loaded(archive)) background_mark_all(background);
}

void background_archive(Archive *archive, Crowd *crowd)
{
    Background *background = &crowd->background;
    const int32_t count = archive_open_list(archive, "background", background->count, crowd->population);
    ARCHIVE_RECORD(archive, background, PACING);
    bool laid_out = background->cells != NULL;
    ARCHIVE_VALUE(archive, "laid_out", laid_out, 0, 0);
    if (archive_require(archive, laid_out || count == 0, "it has strollers but no cells") && laid_out) {
        archive_layout(archive, crowd, count);
        Walk *walks = SCRATCH(archive, Walk, count);
        if (walks && background->cells && !archive->loading) list_walks(background, walks);
        archive_open(archive, "strollers");
        ARCHIVE_RECORDS(archive, walks, count, WALK);
        for (int32_t i = 0; walks && i < count && archive_loaded(archive); i++) put_back(archive, crowd, &walks[i]);
        archive_close(archive);
        ARCHIVE_RECORD(archive, background, EXTREMES);
        archive_plots(archive, background);
        archive_rest(archive, background);
    }
    archive_close(archive);
}
