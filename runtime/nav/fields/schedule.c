/* Which fields are solved when. */
#include "nav/fields/flow.h"
#include "nav/fields/table_requests.h"

enum {
    LEAST_WORK = 200000,  /* a tick */
    URGENT_WORK = 900000, /* a tick, while someone has no usable field */
    LIGHT_WORK = 200000,  /* the same, for small fields that are coarse or lead to one who is chased */
    LIGHT_JOB = 10 * LIGHT_WORK,
    MOST_WORK = 1000000,
    RUSH_WORK = 2000000,       /* while a crowd stands that is too large for tables */
    LARGE_WORK = 500000,       /* at most, for rebuilds of large fields: they last long enough to slow every frame */
    ASSESSING_WORK = 200000,   /* of a tick's budget, at most, for finding out what changes mean */
    PREPARING_WORK = 200000,   /* the same, for the part of jobs that falls to the calling thread */
    JOB_WORK = 300000,         /* a job takes up this much of the budget, unless it needs less */
    SHORT_BACKLOG = 5000000,   /* of new fields, which their users just wait for */
    WAIT_PER_USER = 10000,     /* longer, up to SHORT_REBUILDS, since a table costs a crowd more than the wait does */
    SHORT_REBUILDS = 30000000, /* the same, while they have the old ones */
    FEW_USERS = 16,            /* who do in any case, since their field comes last */
    BACKLOG_TICKS = 10,        /* in which the budget tries to clear a backlog */
    NODE_WORK = 40,            /* for one node through all stages, on average */
    LARGE_NODES = 500000,      /* such fields keep to the first job, for the memory that solving takes */
    REPORT_PRIORITY = 16,      /* against 1 for a user */
    MANY_USERS = 2048,
    SAMPLED_USERS = 8, /* one in so many */
    MOST_SOLVERS = 4   /* at once, in fields_finish */
};

static int32_t busy_jobs(const Fields *fields)
{
    int32_t count = 0;
    for (int32_t i = 0; i < FIELD_JOBS; i++) count += fields->jobs[i].stage != JOB_NONE;
    return count;
}

static bool has_job(const Fields *fields, FieldId id)
{
    for (int32_t i = 0; i < FIELD_JOBS; i++)
        if (fields->jobs[i].stage != JOB_NONE && fields->jobs[i].field == id) return true;
    return false;
}

static void end_jobs(Fields *fields)
{
    for (int32_t i = 0; i < FIELD_JOBS; i++) field_job_end(&fields->jobs[i], fields->memory);
}

static bool is_urgent(const Field *field)
{
    return field->users > 0 && field->coarseness > 0 &&
           (!field->solution.codes || (field->maybe_stale && field->needed));
}

static bool is_due(const Field *field) { return field->users > 0 && (field->needed || field->behind_crowd); }

/* Finds out what the changes to the level mean for the field. */
static void assess_changes(Fields *fields, Field *field, Work *work)
{
    const ImpactQuery query = {fields->level, &field->spec, &field->solution, &fields->cut_node_queue, work};
    if (pending_changes_update(&field->pending, &query)) {
        field->solution.version = fields->level->version;
    } else {
        pending_changes_free(&field->pending, fields->memory);
        field->needed = fields->level->version;
    }
}

static void review(Fields *fields, FieldId id, Work *work)
{
    Field *field = &fields->fields.items[id];
    const Level *level = fields->level;
    if (!field->solution.codes || field->needed) return;
    if (field->solution.version < (field->maybe_stale ? level->version : level->due_version)) {
        if (*work <= 0 || has_job(fields, id)) return;
        assess_changes(fields, field, work);
    }
    if (field->pending.affects_anyone && field->users > field->watched) field->needed = field->solution.version;
    if (!field->needed) field->maybe_stale = false;
}

typedef struct Backlog {
    int32_t rebuilds, waiting; /* the waiting ones have no usable solution */
    int32_t waiting_lightly;   /* those of them for which LIGHT_WORK will do */
    Work new_work, all_work;
    Work brief_work; /* the part of those two that is for the chased, and comes all the time */
    bool crowd_aware, behind_crowd, crowd_stands;
} Backlog;

static Work work_of_job(Box bounds, int32_t coarseness)
{
    const CellGrid grid = raster_grid(bounds, coarseness);
    return (Work)cell_grid_size(&grid) * NODE_WORK;
}

bool schedule_admit(Fields *fields)
{
    fields->backlog += work_of_job(fields->level->bounds, 1);
    return fields->backlog > SHORT_BACKLOG;
}

static FieldDemand count_demand(Fields *fields, bool at_once)
{
    FieldDemand demand = {fields->allowance, .sizes = &fields->sizes, at_once};
    for (FieldId id = 0; id < fields->fields.count; id++) {
        demand.fields += fields->fields.items[id].users > 0;
        demand.users += fields->fields.items[id].users;
    }
    return demand;
}

static bool must_be_whole(const Field *field) { return field->crowd_aware || field->users > field->watched; }

static FieldUse use_of(const Field *field, const FieldDemand *demand)
{
    if (must_be_whole(field)) return USE_WHOLE_ONLY;
    const bool has_finest = field->solution.codes && field->solution.coarseness == 1;
    return demand->at_once || has_finest || field->brief ? USE_LASTING : USE_UNTRIED;
}

/* A whole field that is no longer earned is kept until it would have to be solved again. */
static void choose_resolution(Fields *fields, FieldId id, const FieldDemand *demand)
{
    Field *field = &fields->fields.items[id];
    if (field->users == 0 || has_job(fields, id)) return;
    field->coarseness = resolution_for(fields->level, demand, &field->spec, field->users, use_of(field, demand));
    if (field->coarseness > 0 && field->brief && !mask_is_restricted(&field->spec.mask))
        field->coarseness = max_int(field->coarseness, resolution_for_brief_use(fields->level, demand, field->users));
    if (field->coarseness > 0) return;
    if (field->needed) field_cache_drop_solution(fields, id);
    if (!field->solution.codes && !field->on_table) field_cache_set_on_table(fields, id, true);
}

/* How many of those who follow any field are about one of them. In a busy place all spread, whatever their goals. */
static int32_t usual_company(Box bounds, int64_t users)
{
    const float about = 300; /* m² */
    const float most = 40;
    return (int32_t)min_float(
        (float)users * min_float(about / ((bounds.high.x - bounds.low.x) * (bounds.high.y - bounds.low.y)), 1), most);
}

static Backlog review_all(Fields *fields, Work *work)
{
    const FieldDemand demand = count_demand(fields, false);
    const int32_t company = usual_company(fields->level->bounds, demand.users);
    Backlog backlog = {0};
    fields->any_is_brief = false;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        if (field->users == 0) continue;
        fields->maps.items[id].spread = spread_of(max_int(field->users, company));
        fields->any_is_brief |= field->brief;
        review(fields, id, work);
        if (is_due(field) || !field->solution.codes) choose_resolution(fields, id, &demand);
        /* It grows with the wait, so that every field's turn comes. */
        if (is_due(field)) field->priority += field->users;
        backlog.crowd_aware |= field->crowd_aware;
        backlog.behind_crowd |= field->behind_crowd;
        if (!field->needed && !is_urgent(field)) continue;
        const Work job = work_of_job(fields->level->bounds, field->coarseness);
        backlog.rebuilds++;
        backlog.waiting += is_urgent(field);
        const bool is_light = is_urgent(field) && (field->brief || field->coarseness > 1) && job <= LIGHT_JOB;
        backlog.waiting_lightly += is_light;
        backlog.brief_work += is_light && field->brief ? job : 0;
        backlog.new_work += is_urgent(field) ? job : 0;
        backlog.all_work += job;
    }
    return backlog;
}

static bool is_slow_to_come(const Field *field, const Backlog *backlog)
{
    if (!is_urgent(field)) return backlog->all_work > SHORT_REBUILDS;
    return backlog->new_work > SHORT_REBUILDS || backlog->new_work > SHORT_BACKLOG + (Work)field->users * WAIT_PER_USER;
}

/* Those who would wait long for a whole field read a table meanwhile. */
static void choose_tables(Fields *fields, Backlog *backlog)
{
    int64_t borrowers = 0;
    fields->backlog = backlog->new_work;
    fields->wants_reports = false;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (field->users == 0) continue;
        const bool has_begun = field->table && field->table->has_goal;
        const bool waits = (is_urgent(field) || field->needed) && (has_begun || is_slow_to_come(field, backlog));
        const bool borrows =
            waits && (has_begun || field->users <= FEW_USERS || borrowers + field->users <= MOST_BORROWERS);
        borrowers += borrows ? field->users : 0;
        backlog->crowd_stands |= waits && !borrows && is_urgent(field);
        const bool in_doubt = field_may_miss_a_way(field);
        const bool on_table =
            borrows || (!field->solution.codes && field->coarseness == 0) || (in_doubt && field->on_table);
        if (on_table != field->on_table) field_cache_set_on_table(fields, id, on_table);
        fields->wants_reports |= on_table || in_doubt || field->pending.affects_anyone;
    }
}

/* Of either the urgent fields, the new ones and the most held first, or the others that are due. */
static FieldId next_to_solve(const Fields *fields, bool urgent)
{
    FieldId best = NO_FIELD;
    int64_t highest = -1;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (is_urgent(field) != urgent || (!urgent && !is_due(field)) || has_job(fields, id)) continue;
        const int64_t priority = field->solution.codes ? field->priority : (int64_t)INT32_MAX + field->users;
        if (priority <= highest) continue;
        highest = priority;
        best = id;
    }
    return best;
}

static bool is_being_drawn(const Fields *fields, const Raster *raster)
{
    for (int32_t i = 0; i < FIELD_JOBS; i++)
        if (fields->jobs[i].raster == raster) return !raster_is_ready(raster, fields->level);
    return false;
}

static bool is_large(Box bounds, int32_t coarseness)
{
    return work_of_job(bounds, coarseness) > (Work)LARGE_NODES * NODE_WORK;
}

/* Urgent fields and rebuilds take turns, so that neither can starve the other. Returns whether it started a job. */
static bool start_job(Fields *fields, FieldJob *job)
{
    Level *level = fields->level;
    const FieldId urgent = next_to_solve(fields, true);
    const FieldId due = next_to_solve(fields, false);
    const bool take_urgent = urgent != NO_FIELD && (due == NO_FIELD || !fields->last_was_urgent ||
                                                    (job > fields->jobs && is_large(level->bounds, 1)));
    const FieldId id = take_urgent ? urgent : due;
    if (id == NO_FIELD) return false;
    const Field *field = &fields->fields.items[id];
    const int32_t coarseness = field->coarseness;
    if (job > fields->jobs && is_large(level->bounds, coarseness)) return false;
    /* Jobs keep to one settled level while they may, and so share its rasters. It cannot move on under any of them. */
    const bool must_settle = level->settled_version < (take_urgent ? level->version : field->needed);
    if (busy_jobs(fields) == 0 && (must_settle || level->settled_version < level->due_version)) level_settle(level);
    else if (must_settle) return false;
    Raster *raster = field_cache_raster(fields, field->spec.radius, coarseness, field->spec.mask.passes);
    if (!raster || is_being_drawn(fields, raster)) return false;
    job->stage = JOB_PREPARING;
    job->field = id;
    job->raster = raster;

    fields->last_was_urgent = take_urgent;
    return true;
}

/* How much of the budget the job's job takes up. */
static Work load_of(const Fields *fields, const FieldJob *job)
{
    if (job->stage == JOB_NONE) return 0;
    const Work work = work_of_job(fields->level->bounds, job->raster->coarseness);
    return work < JOB_WORK ? work : JOB_WORK;
}

static void start_jobs(Fields *fields)
{
    Work load = 0;
    for (const FieldJob *job = fields->jobs; job < fields->jobs + FIELD_JOBS; job++) load += load_of(fields, job);
    for (FieldJob *job = fields->jobs; job < fields->jobs + FIELD_JOBS; job++) {
        if (job->stage != JOB_NONE) continue;
        if ((load > 0 && load + JOB_WORK > fields->budget) || !start_job(fields, job)) return;
        load += load_of(fields, job);
    }
}

static bool start_solver(Fields *fields, FieldSolver *solver, const Raster *raster, FieldId id)
{
    const Field *field = &fields->fields.items[id];
    const bool by_traffic = field->crowd_aware && fields->congestion.crowded;
    return solver_start(solver, fields->level, raster, &field->spec, by_traffic ? &fields->congestion : NULL);
}

static void prepare_job(Fields *fields, FieldJob *job, Work *allowed)
{
    const Work given = job->work < *allowed ? job->work : *allowed;
    Work left = given;
    if (raster_prepare(job->raster, fields->level, &left) &&
        start_solver(fields, &job->solver, job->raster, job->field))
        job->stage = JOB_RUNNING;
    job->work -= given - left;
    *allowed -= given - left;
}

static int32_t hand_out_work(Fields *fields, Work work)
{
    const Work share = work / max_int(busy_jobs(fields), 1);
    Work preparing = PREPARING_WORK;
    int32_t count = 0;
    for (FieldJob *job = fields->jobs; job < fields->jobs + FIELD_JOBS && share > 0; job++) {
        if (job->stage == JOB_NONE) continue;
        job->work = share;
        job->work_done += share;
        if (job->stage == JOB_PREPARING) prepare_job(fields, job, &preparing);
        if (job->stage == JOB_RUNNING) fields->running[count++] = job;
    }
    return count;
}

static void set_budget(Fields *fields, const Backlog *backlog)
{
    const Box bounds = fields->level->bounds;
    const bool urgent = backlog->waiting > 0;
    Work wanted = (backlog->all_work - backlog->brief_work) / BACKLOG_TICKS;
    const Work urgent_work = backlog->waiting > backlog->waiting_lightly ? URGENT_WORK : LIGHT_WORK;
    if (urgent && wanted < urgent_work) wanted = urgent_work;
    if (backlog->rebuilds > 0 && wanted < fields->budget) wanted = fields->budget;
    const Work most = is_large(bounds, 1) && !urgent ? LARGE_WORK : MOST_WORK;
    fields->budget = wanted < LEAST_WORK ? LEAST_WORK : wanted;
    if (fields->budget > most) fields->budget = most;
    if (backlog->crowd_stands) fields->budget = RUSH_WORK;
}

int32_t fields_plan(Fields *fields)
{
    field_cache_trim(fields);
    if (fields->level->settled_version < fields->level->bounds_version) end_jobs(fields);
    Work assessing = ASSESSING_WORK;
    Backlog backlog = review_all(fields, &assessing);
    choose_tables(fields, &backlog);
    fields->wants_traffic = backlog.crowd_aware && !backlog.behind_crowd;
    fields->congestion.ticks += fields->congestion.ticks < INT32_MAX;
    if (backlog.rebuilds == 0 && !backlog.behind_crowd && busy_jobs(fields) == 0) {
        fields->budget = 0;
        return 0;
    }
    set_budget(fields, &backlog);
    start_jobs(fields);
    return hand_out_work(fields, fields->budget - (ASSESSING_WORK - assessing));
}

void fields_search(Fields *fields)
{
    FieldTables *tables = &fields->tables;
    tables->memory = memory_branch(fields->memory);
    tables->cache.context.memory = &tables->memory;
    table_requests_work(fields, false);
    tables->cache.context.memory = fields->memory;
}

void fields_work(Fields *fields, int32_t task)
{
    FieldJob *job = fields->running[task];
    if (raster_draw(job->raster, fields->level, &job->work) && solver_run(&job->solver, &job->work))
        job->stage = JOB_DONE;
}

void fields_publish(Fields *fields)
{
    memory_merge(fields->memory, &fields->tables.memory);
    for (FieldJob *job = fields->jobs; job < fields->jobs + FIELD_JOBS; job++) {
        if (job->stage != JOB_DONE) continue;
        field_cache_adopt(fields, job->field, &job->solver);

        field_job_end(job, fields->memory);
    }
}

bool fields_want_reports(const Fields *fields) { return fields->wants_reports; }

bool fields_want_report(const Fields *fields, FieldId id, int64_t turn)
{
    const Field *field = &fields->fields.items[id];
    return field->on_table || field_may_miss_a_way(field) ||
           (field->pending.affects_anyone &&
            (field->users < MANY_USERS || (turn % SAMPLED_USERS == 0 && !field->needed)));
}

bool fields_may_miss_a_way(const Fields *fields, FieldId id) { return field_may_miss_a_way(&fields->fields.items[id]); }

void fields_report_position(Fields *fields, FieldId id, Vec2 point, float radius)
{
    Field *field = &fields->fields.items[id];
    if (!field->on_table && field_may_miss_a_way(field) &&
        solution_flow(&field->solution, &field->spec, fields->level, point, radius, &(Vec2){0}) == FLOW_UNREACHABLE)
        field_cache_set_on_table(fields, id, true);
    if (field->on_table) table_requests_report(fields, id, point);
    if (!pending_changes_affect(&field->pending, &field->solution, fields->level, point, radius)) return;
    field->needed = field->solution.version;
    field->priority += REPORT_PRIORITY;
}

/* At least. A larger crowd is dearer to count, and its jams are slower to change. */
static int32_t ticks_between_counts(int32_t population) { return clamp_int(population / 128, 45, 180); }

bool fields_open_traffic(Fields *fields, int32_t population, Box *out_box)
{
    if (!fields->wants_traffic ||
        (fields->congestion.next_row == 0 && fields->congestion.ticks < ticks_between_counts(population)))
        return false;
    /* Counting and solving take turns, so that the traffic holds still under a job. */
    for (const FieldJob *job = fields->jobs; job < fields->jobs + FIELD_JOBS; job++)
        if (job->stage != JOB_NONE && fields->fields.items[job->field].crowd_aware) return false;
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

/* Whether solving it again could change anybody's way. The fewer its users, the more must have changed. */
static bool is_behind_crowd(const Fields *fields, FieldId id)
{
    const float least = 12;   /* about what a metre's depth of standing crowd costs, across a street of 3 m */
    const float share = 0.2F; /* of the whole cost */
    const float company = 32; /* users */
    const Field *field = &fields->fields.items[id];
    if (field->users == 0 || !field->solution.codes || !fields->congestion.crowded)
        return field->shaped_by_crowd || fields->congestion.crowded;
    const TrafficChange change = congestion_change(&fields->congestion, field->shaped_by_crowd ? &field->traffic : NULL,
                                                   &fields->maps.items[id], fields->headings);
    const float weight = region_crowd_weight(field->spec.goal) * sqrtf(min_float((float)field->users / company, 1));
    return change.changed > share * change.now + least / weight;
}

void fields_close_traffic(Fields *fields)
{
    if (!congestion_close_strip(&fields->congestion)) return;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        if (field->crowd_aware) field->behind_crowd = is_behind_crowd(fields, id);
    }
}

typedef struct SolverBatch {
    FieldSolver *solvers;
    FieldId ids[MOST_SOLVERS];
    int32_t count;
} SolverBatch;

static void solve_to_the_end(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    solver_run(&((SolverBatch *)context)->solvers[task], &(Work){INT64_MAX});
}

/* Resolutions are chosen by an estimate, which can miss most of the waypoints. A raster shows the true size, so a field
 * that is not needed goes on a table once those before it have used up the allowance, of which `cells` are left. */
static bool start_at_once(Fields *fields, FieldId id, FieldSolver *solver, int64_t *cells)
{
    enum { CELLS_PER_WAYPOINT = 6 }; /* that take as long to solve */
    Field *field = &fields->fields.items[id];
    Raster *raster = field_cache_raster(fields, field->spec.radius, field->coarseness, field->spec.mask.passes);
    Work work = INT64_MAX;
    if (!raster || !raster_prepare(raster, fields->level, &work) || !raster_draw(raster, fields->level, &work))
        return false;
    *cells -= cell_grid_size(&raster->passages->grid) + (int64_t)CELLS_PER_WAYPOINT * raster->passages->waypoints.count;
    if (*cells >= 0 || field->solution.codes || resolution_needs_field(field->users, must_be_whole(field)))
        return start_solver(fields, solver, raster, id);
    field->coarseness = 0;
    field_cache_set_on_table(fields, id, true);
    return false;
}

static bool lags(const Field *field, const Level *level)
{
    return field->users > 0 && field->coarseness > 0 && (field->needed || field->solution.version < level->version);
}

void fields_finish(Fields *fields, Pool *pool)
{
    end_jobs(fields);
    level_settle(fields->level);
    const int32_t most = min_int(pool_threads(pool), MOST_SOLVERS);
    SolverBatch batch = {.solvers = NEW(fields->memory, FieldSolver, most)};
    if (!batch.solvers) return;
    const FieldDemand demand = count_demand(fields, true);
    for (FieldId id = 0; id < fields->fields.count; id++) choose_resolution(fields, id, &demand);
    int64_t cells = fields->allowance;
    for (FieldId id = 0; id < fields->fields.count;) {
        for (batch.count = 0; batch.count < most && id < fields->fields.count; id++)
            if (lags(&fields->fields.items[id], fields->level) &&
                start_at_once(fields, id, &batch.solvers[batch.count], &cells))
                batch.ids[batch.count++] = id;
        pool_run(pool, batch.count, solve_to_the_end, &batch);
        for (int32_t i = 0; i < batch.count; i++) field_cache_adopt(fields, batch.ids[i], &batch.solvers[i]);
    }
    for (int32_t i = 0; i < most; i++) solver_free(&batch.solvers[i], fields->memory);
    memory_free(fields->memory, batch.solvers);
    table_requests_work(fields, true);
}

int32_t fields_pending(const Fields *fields)
{
    int32_t count = 0;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        count += lags(field, fields->level) || (field->users > 0 && field->table && field->table->asked_rows > 0);
    }
    return count;
}
