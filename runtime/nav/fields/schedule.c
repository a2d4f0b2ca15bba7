/* Which fields are solved when. */
#include "nav/fields/field_cache.h"

enum {
    LEAST_WORK = 200000,  /* a tick */
    URGENT_WORK = 900000, /* a tick, while someone has no field to go by */
    MOST_WORK = 1000000,
    RUSH_WORK = 2000000, /* while so many fields are waited for that a crowd is standing */
    RUSH_FIELDS = 64,
    LARGE_WORK = 500000,     /* at most, for rebuilds of large fields: they last long enough to weigh on every frame */
    APPRAISAL_WORK = 200000, /* of a tick's budget, at most, for finding out what changes mean */
    PREPARING_WORK = 200000, /* the same, for the part of jobs that falls to the calling thread */
    LANE_WORK = 300000,      /* a job takes up this much of the budget, unless it needs less */
    BACKLOG_TICKS = 10,      /* in which the budget tries to clear a backlog */
    DRAFT_TICKS = 300,       /* for which a draft's rebuild gives way to fields that are urgent */
    NODE_WORK = 40,          /* all told, as a rule */
    LARGE_NODES = 500000,    /* such fields keep to the first lane, for the memory that solving takes */
    SIGHTING_PRIORITY = 16,  /* against 1 for a holder */
    MANY_HOLDERS = 2048,
    SAMPLED_HOLDERS = 8, /* one in so many */
    MOST_SOLVERS = 4     /* at once, in fields_finish */
};

void lane_end_job(Lane *lane, Memory *memory)
{
    solution_free(&lane->solver.solution, memory);
    lane->stage = JOB_NONE;
    lane->raster = NULL;
    lane->work_done = 0;
}

static int32_t busy_lanes(const Fields *fields)
{
    int32_t count = 0;
    for (int32_t i = 0; i < LANES; i++) count += fields->lanes[i].stage != JOB_NONE;
    return count;
}

static bool is_in_hand(const Fields *fields, FieldId id)
{
    for (int32_t i = 0; i < LANES; i++)
        if (fields->lanes[i].stage != JOB_NONE && fields->lanes[i].field == id) return true;
    return false;
}

static void end_jobs(Fields *fields)
{
    for (int32_t i = 0; i < LANES; i++) lane_end_job(&fields->lanes[i], fields->memory);
}

static bool is_urgent(const Field *field)
{
    return field->holders > 0 && (!field->solution.codes || (field->doubted && field->needed));
}

static bool is_due(const Field *field)
{
    return field->holders > 0 && (field->needed || field->behind_crowd || field->draft);
}

/* Finds out what the changes to the level mean for the field. */
static void appraise(Fields *fields, Field *field, Work *work)
{
    const Appraisal appraisal = {fields->level, &field->question, &field->solution, &fields->shadow_queue, work};
    if (doubts_update(&field->doubts, &appraisal)) {
        field->solution.version = fields->level->version;
    } else {
        doubts_free(&field->doubts, fields->memory);
        field->needed = fields->level->version;
    }
}

static void review(Fields *fields, FieldId id, Work *work)
{
    Field *field = &fields->fields.items[id];
    const Level *level = fields->level;
    if (!field->solution.codes || field->needed) return;
    if (field->solution.version < (field->doubted ? level->version : level->due_version)) {
        if (*work <= 0 || is_in_hand(fields, id)) return;
        appraise(fields, field, work);
    }
    if (field->doubts.weighty && field->holders > field->watched) field->needed = field->solution.version;
    if (!field->needed) field->doubted = false;
}

typedef struct Backlog {
    Demand demand;
    int32_t rebuilds;
    bool crowd_aware, behind_crowd;
} Backlog;

static void count_demand(Demand *demand, const Field *field)
{
    demand->fields += field->holders > 0;
    demand->waiting += is_urgent(field);
    demand->drafts += field->holders > 0 && field->draft;
    demand->holders += field->holders;
}

static Backlog review_all(Fields *fields, Work *work)
{
    Backlog backlog = {.demand = {fields->allowance, .sizes = &fields->sizes}};
    fields->wants_sightings = false;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        if (field->holders == 0) continue;
        review(fields, id, work);
        /* It grows with the wait, so that every field's turn comes. */
        if (is_due(field)) field->priority += field->holders;
        fields->wants_sightings |= field->doubts.weighty;
        backlog.rebuilds += field->needed || field->draft || !field->solution.codes;
        count_demand(&backlog.demand, field);
        backlog.crowd_aware |= field->crowd_aware;
        backlog.behind_crowd |= field->behind_crowd;
    }
    return backlog;
}

/* Of either the urgent fields, the new ones and the most held first, or the others that are due. */
static FieldId next_in_line(const Fields *fields, bool urgent)
{
    FieldId best = NO_FIELD;
    int64_t highest = -1;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (is_urgent(field) != urgent || (!urgent && !is_due(field)) || is_in_hand(fields, id)) continue;
        const int64_t priority = field->solution.codes ? field->priority : (int64_t)INT32_MAX + field->holders;
        if (priority <= highest) continue;
        highest = priority;
        best = id;
    }
    return best;
}

static bool is_being_drawn(const Fields *fields, const Raster *raster)
{
    for (int32_t i = 0; i < LANES; i++)
        if (fields->lanes[i].raster == raster) return !raster_is_ready(raster, fields->level);
    return false;
}

static bool can_wait(const Field *field)
{
    return !field->needed && field->draft && field->priority < (int64_t)DRAFT_TICKS * field->holders;
}

static Work work_of_job(Box bounds, int32_t coarseness)
{
    const CellGrid grid = raster_grid(bounds, coarseness);
    return (Work)cell_grid_size(&grid) * NODE_WORK;
}

static bool is_large(Box bounds, int32_t coarseness)
{
    return work_of_job(bounds, coarseness) > (Work)LARGE_NODES * NODE_WORK;
}

/* Urgent fields and rebuilds take turns, so that neither can starve the other. Returns whether it started a job. */
static bool start_job(Fields *fields, Lane *lane, Demand *demand)
{
    Level *level = fields->level;
    const FieldId urgent = next_in_line(fields, true);
    const FieldId due = next_in_line(fields, false);
    const bool take_urgent =
        urgent != NO_FIELD && (due == NO_FIELD || !fields->last_was_urgent || can_wait(&fields->fields.items[due]) ||
                               (lane > fields->lanes && is_large(level->bounds, 1)));
    const FieldId id = take_urgent ? urgent : due;
    if (id == NO_FIELD) return false;
    const Field *field = &fields->fields.items[id];
    const int32_t lasting = grain_to_keep(level, demand, &field->question, field->holders);
    const int32_t coarseness = take_urgent ? max_int(lasting, grain_to_draft(level, demand)) : lasting;
    if (lane > fields->lanes && is_large(level->bounds, coarseness)) return false;
    /* Jobs keep to one settled level while they may, and so share its rasters. It cannot move on under any of them. */
    const bool must_settle = level->settled_version < (take_urgent ? level->version : field->needed);
    if (busy_lanes(fields) == 0 && (must_settle || level->settled_version < level->due_version)) level_settle(level);
    else if (must_settle) return false;
    Raster *raster = cache_raster(fields, field->question.radius, coarseness);
    if (!raster || is_being_drawn(fields, raster)) return false;
    lane->stage = JOB_PREPARING;
    lane->field = id;
    lane->raster = raster;
    lane->draft = coarseness > lasting;
    fields->last_was_urgent = take_urgent;
    return true;
}

/* How much of the budget the lane's job takes up. */
static Work load_of(const Fields *fields, const Lane *lane)
{
    if (lane->stage == JOB_NONE) return 0;
    const Work work = work_of_job(fields->level->bounds, lane->raster->coarseness);
    return work < LANE_WORK ? work : LANE_WORK;
}

static void start_jobs(Fields *fields, Demand *demand)
{
    Work load = 0;
    for (const Lane *lane = fields->lanes; lane < fields->lanes + LANES; lane++) load += load_of(fields, lane);
    for (Lane *lane = fields->lanes; lane < fields->lanes + LANES; lane++) {
        if (lane->stage != JOB_NONE) continue;
        if ((load > 0 && load + LANE_WORK > fields->budget) || !start_job(fields, lane, demand)) return;
        load += load_of(fields, lane);
    }
}

static bool start_solver(Fields *fields, Solver *solver, const Raster *raster, FieldId id)
{
    const Field *field = &fields->fields.items[id];
    const bool by_traffic = field->crowd_aware && fields->congestion.crowded;
    return solver_start(solver, fields->level, raster, &field->question, by_traffic ? &fields->congestion : NULL);
}

static void prepare_job(Fields *fields, Lane *lane, Work *allowed)
{
    const Work given = lane->work < *allowed ? lane->work : *allowed;
    Work left = given;
    if (raster_prepare(lane->raster, fields->level, &left) &&
        start_solver(fields, &lane->solver, lane->raster, lane->field))
        lane->stage = JOB_RUNNING;
    lane->work -= given - left;
    *allowed -= given - left;
}

static int32_t hand_out_work(Fields *fields, Work work)
{
    const Work share = work / max_int(busy_lanes(fields), 1);
    Work preparing = PREPARING_WORK;
    int32_t count = 0;
    for (Lane *lane = fields->lanes; lane < fields->lanes + LANES && share > 0; lane++) {
        if (lane->stage == JOB_NONE) continue;
        lane->work = share;
        lane->work_done += share;
        if (lane->stage == JOB_PREPARING) prepare_job(fields, lane, &preparing);
        if (lane->stage == JOB_RUNNING) fields->running[count++] = lane;
    }
    return count;
}

static void set_budget(Fields *fields, const Backlog *backlog)
{
    const Box bounds = fields->level->bounds;
    const bool urgent = backlog->demand.waiting > 0;
    Work wanted = backlog->rebuilds * work_of_job(bounds, 1) / BACKLOG_TICKS;
    if (urgent && wanted < URGENT_WORK) wanted = URGENT_WORK;
    if (backlog->rebuilds > 0 && wanted < fields->budget) wanted = fields->budget;
    const Work most = is_large(bounds, 1) && !urgent ? LARGE_WORK : MOST_WORK;
    fields->budget = wanted < LEAST_WORK ? LEAST_WORK : wanted;
    if (fields->budget > most) fields->budget = most;
    if (backlog->demand.waiting >= RUSH_FIELDS) fields->budget = RUSH_WORK;
}

int32_t fields_plan(Fields *fields)
{
    cache_trim(fields);
    if (fields->level->settled_version < fields->level->bounds_version) end_jobs(fields);
    Work appraising = APPRAISAL_WORK;
    Backlog backlog = review_all(fields, &appraising);
    fields->wants_traffic = backlog.crowd_aware && !backlog.behind_crowd;
    fields->congestion.ticks += fields->congestion.ticks < INT32_MAX;
    if (backlog.rebuilds == 0 && !backlog.behind_crowd && busy_lanes(fields) == 0) {
        fields->budget = 0;
        return 0;
    }
    set_budget(fields, &backlog);
    start_jobs(fields, &backlog.demand);
    return hand_out_work(fields, fields->budget - (APPRAISAL_WORK - appraising));
}

void fields_work(Fields *fields, int32_t task)
{
    Lane *lane = fields->running[task];
    if (raster_draw(lane->raster, fields->level, &lane->work) && solver_run(&lane->solver, &lane->work))
        lane->stage = JOB_DONE;
}

void fields_publish(Fields *fields)
{
    for (Lane *lane = fields->lanes; lane < fields->lanes + LANES; lane++) {
        if (lane->stage != JOB_DONE) continue;
        cache_adopt(fields, lane->field, &lane->solver);
        fields->fields.items[lane->field].draft = lane->draft;
        lane_end_job(lane, fields->memory);
    }
}

bool fields_want_reports(const Fields *fields) { return fields->wants_sightings; }

bool fields_want_report(const Fields *fields, FieldId id, int64_t turn)
{
    const Field *field = &fields->fields.items[id];
    return field->doubts.weighty && (field->holders < MANY_HOLDERS || (turn % SAMPLED_HOLDERS == 0 && !field->needed));
}

void fields_report_position(Fields *fields, FieldId id, Vec2 point, float radius)
{
    Field *field = &fields->fields.items[id];
    if (!doubts_concern(&field->doubts, &field->solution, fields->level, point, radius)) return;
    field->needed = field->solution.version;
    field->priority += SIGHTING_PRIORITY;
}

bool fields_open_traffic(Fields *fields, int32_t population, Box *out_box)
{
    if (!fields->wants_traffic) return false;
    /* Counting and solving take turns, so that the traffic holds still under a job. */
    for (const Lane *lane = fields->lanes; lane < fields->lanes + LANES; lane++)
        if (lane->stage != JOB_NONE && fields->fields.items[lane->field].crowd_aware) return false;
    const Box bounds = fields->level->bounds;
    const CellGrid grid = cell_grid_over(bounds, max_float(2 * raster_grid(bounds, 1).cell, 1));
    Congestion *congestion = &fields->congestion;
    return congestion_cover(congestion, fields->memory, grid) &&
           congestion_open_strip(congestion, fields->memory, population, out_box);
}

void fields_count_traffic(Fields *fields, Vec2 point, Vec2 velocity)
{
    congestion_count(&fields->congestion, point, velocity);
}

void fields_close_traffic(Fields *fields)
{
    if (!congestion_close_strip(&fields->congestion)) return;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        if (field->crowd_aware) field->behind_crowd = fields->congestion.crowded || field->shaped_by_crowd;
    }
}

typedef struct Batch {
    Solver *solvers;
    FieldId ids[MOST_SOLVERS];
    int32_t count;
} Batch;

static void solve_whole(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    solver_run(&((Batch *)context)->solvers[task], &(Work){INT64_MAX});
}

static bool start_whole(Fields *fields, FieldId id, Demand *demand, Solver *solver)
{
    const Field *field = &fields->fields.items[id];
    const int32_t coarseness = grain_to_keep(fields->level, demand, &field->question, field->holders);
    Raster *raster = cache_raster(fields, field->question.radius, coarseness);
    Work work = INT64_MAX;
    return raster && raster_prepare(raster, fields->level, &work) && raster_draw(raster, fields->level, &work) &&
           start_solver(fields, solver, raster, id);
}

static bool lags(const Field *field, const Level *level)
{
    return field->holders > 0 && (field->needed || field->draft || field->solution.version < level->version);
}

void fields_finish(Fields *fields, Pool *pool)
{
    end_jobs(fields);
    level_settle(fields->level);
    const int32_t most = min_int(pool_threads(pool), MOST_SOLVERS);
    Batch batch = {.solvers = NEW(fields->memory, Solver, most)};
    if (!batch.solvers) return;
    Demand demand = {fields->allowance, .sizes = &fields->sizes};
    for (FieldId id = 0; id < fields->fields.count; id++) count_demand(&demand, &fields->fields.items[id]);
    for (FieldId id = 0; id < fields->fields.count;) {
        for (batch.count = 0; batch.count < most && id < fields->fields.count; id++)
            if (lags(&fields->fields.items[id], fields->level) &&
                start_whole(fields, id, &demand, &batch.solvers[batch.count]))
                batch.ids[batch.count++] = id;
        pool_run(pool, batch.count, solve_whole, &batch);
        for (int32_t i = 0; i < batch.count; i++) cache_adopt(fields, batch.ids[i], &batch.solvers[i]);
    }
    for (int32_t i = 0; i < most; i++) solver_free(&batch.solvers[i], fields->memory);
    memory_free(fields->memory, batch.solvers);
}

int32_t fields_pending(const Fields *fields)
{
    int32_t count = 0;
    for (FieldId id = 0; id < fields->fields.count; id++) count += lags(&fields->fields.items[id], fields->level);
    return count;
}

uint64_t fields_hash(const Fields *fields, uint64_t hash)
{
    const Level *level = fields->level;
    const uint64_t schedule[] = {fields->budget, fields->last_was_urgent, fields->congestion.next_row,
                                 level->due_version == level->version ? 0 : level->ticks_until_due};
    hash = hash_words(hash, schedule, COUNT_OF(schedule));
    for (const Lane *lane = fields->lanes; lane < fields->lanes + LANES; lane++)
        if (lane->stage != JOB_NONE) hash = hash_words(hash, (uint64_t[]){lane->field, lane->work_done}, 2);
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (!field->question.goal) continue;
        const int64_t lag = field->solution.codes ? 1 + (int64_t)(level->version - field->solution.version) : 0;
        const uint64_t parts[] = {field->holders,      lag,
                                  field->priority,     field->doubts.list.count,
                                  field->behind_crowd, field->solution.coarseness};
        hash = hash_words(hash_mix(hash, field->hash), parts, COUNT_OF(parts));
    }
    return hash;
}
