/* The cache of fields, and the order in which they are solved. */
#include "level/fields.h"

#include "level/solver.h"

enum {
    REBUILD_WORK = 200000, /* a tick */
    URGENT_WORK = 900000,  /* a tick, while someone has no field to go by */
    MOST_IDLE_BYTES = 48 << 20,
    MOST_IDLE_FIELDS = 256,
    MOST_SOLVERS = 4, /* at once, in fields_finish */
    NO_FIELD = -1
};

/* A free slot has no goal. */
typedef struct Field {
    Question question;
    uint32_t *keys; /* of the mask */
    uint64_t hash;  /* of the question */
    Solution solution;
    int32_t holders;
    uint64_t released; /* when, in releases */
    bool doubted;      /* taken from the cache after the level changed, so that its "unreachable" means nothing */
} Field;

typedef enum JobStage { JOB_NONE, JOB_PREPARING, JOB_RUNNING, JOB_DONE } JobStage;

struct Fields {
    Memory *memory;
    Level *level;
    ARRAY(Field) fields;
    ARRAY(FlowMap) maps;
    ARRAY(Raster *) rasters;
    uint64_t releases, trimmed_at;
    uint8_t pending_code;

    JobStage stage;
    FieldId job;
    Raster *raster;
    bool job_is_urgent;
    Work work, work_done; /* left of this tick's, and spent on this job */
    Solver solver;
};

Fields *fields_create(Memory *memory, Level *level)
{
    Fields *fields = NEW(memory, Fields, 1);
    if (!fields) return NULL;
    fields->memory = memory;
    fields->level = level;
    fields->pending_code = CODE_PENDING;
    fields->job = NO_FIELD;
    return fields;
}

static void end_job(Fields *fields)
{
    solution_free(&fields->solver.solution, fields->memory);
    fields->stage = JOB_NONE;
    fields->job = NO_FIELD;
    fields->raster = NULL;
    fields->work_done = 0;
}

static void free_field(Fields *fields, FieldId id)
{
    Field *field = &fields->fields.items[id];
    if (id == fields->job) end_job(fields);
    region_release(field->question.goal);
    memory_free(fields->memory, field->keys);
    solution_free(&field->solution, fields->memory);
    *field = (Field){0};
    fields->maps.items[id] = (FlowMap){.codes = &fields->pending_code, .width = 1, .height = 1};
}

static void free_raster(Fields *fields, Raster *raster)
{
    raster_free(raster, fields->memory);
    memory_free(fields->memory, raster);
}

void fields_destroy(Fields *fields)
{
    if (!fields) return;
    for (FieldId id = 0; id < fields->fields.count; id++) free_field(fields, id);
    for (int32_t i = 0; i < fields->rasters.count; i++) free_raster(fields, fields->rasters.items[i]);
    solver_free(&fields->solver, fields->memory);
    ARRAY_FREE(fields->memory, fields->fields);
    ARRAY_FREE(fields->memory, fields->maps);
    ARRAY_FREE(fields->memory, fields->rasters);
    memory_free(fields->memory, fields);
}

static uint64_t hash_question(const Question *question)
{
    const AreaMask *mask = &question->mask;
    uint64_t hash = hash_mix(hash_double(region_hash(question->goal), question->radius), (uint64_t)mask->only_count);
    for (int32_t i = 0; i < mask->only_count; i++) hash = hash_mix(hash, mask->only[i]);
    for (int32_t i = 0; i < mask->avoid_count; i++) hash = hash_mix(hash, mask->avoid[i]);
    return hash;
}

static bool same_keys(const uint32_t *a, int32_t a_count, const uint32_t *b, int32_t b_count)
{
    return a_count == b_count && (a_count == 0 || memcmp(a, b, (size_t)a_count * sizeof *a) == 0);
}

static bool same_question(const Question *a, const Question *b)
{
    return a->radius == b->radius && region_equal(a->goal, b->goal) &&
           same_keys(a->mask.only, a->mask.only_count, b->mask.only, b->mask.only_count) &&
           same_keys(a->mask.avoid, a->mask.avoid_count, b->mask.avoid, b->mask.avoid_count);
}

static FieldId add_field(Fields *fields, const Question *question, uint64_t hash)
{
    FieldId id = 0;
    while (id < fields->fields.count && fields->fields.items[id].question.goal) id++;
    if (!ARRAY_RESERVE(fields->memory, fields->fields, id + 1) || !ARRAY_RESERVE(fields->memory, fields->maps, id + 1))
        return NO_FIELD;
    const AreaMask *mask = &question->mask;
    uint32_t *keys = NEW(fields->memory, uint32_t, mask->only_count + mask->avoid_count);
    if (!keys) return NO_FIELD;
    for (int32_t i = 0; i < mask->only_count; i++) keys[i] = mask->only[i];
    for (int32_t i = 0; i < mask->avoid_count; i++) keys[mask->only_count + i] = mask->avoid[i];
    const AreaMask kept = {keys, keys + mask->only_count, mask->only_count, mask->avoid_count};
    fields->fields.count = fields->maps.count = max_int(fields->fields.count, id + 1);
    free_field(fields, id);
    fields->fields.items[id] =
        (Field){{region_retain(question->goal), question->radius, kept}, keys, hash, .holders = 1};
    return id;
}

FieldId fields_acquire(Fields *fields, Region *goal, float radius, const AreaMask *mask)
{
    const Question question = {goal, raster_class_radius(radius), *mask};
    const uint64_t hash = hash_question(&question);
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        if (field->hash != hash || !field->question.goal || !same_question(&field->question, &question)) continue;
        if (field->holders++ == 0) field->doubted = field->solution.version != fields->level->version;
        return id;
    }
    return add_field(fields, &question, hash);
}

void fields_release(Fields *fields, FieldId field)
{
    if (--fields->fields.items[field].holders == 0) fields->fields.items[field].released = ++fields->releases;
}

/* Frees the idle fields that have no solution, and the longest idle if there are too many. Returns whether there were.
 */
static bool evict_field(Fields *fields)
{
    int64_t bytes = 0;
    int32_t count = 0;
    FieldId oldest = NO_FIELD;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (!field->question.goal || field->holders > 0) continue;
        if (!field->solution.codes) {
            free_field(fields, id);
            continue;
        }
        count++;
        bytes += passages_node_count(field->solution.passages);
        if (oldest == NO_FIELD || field->released < fields->fields.items[oldest].released) oldest = id;
    }
    if (bytes <= MOST_IDLE_BYTES && count <= MOST_IDLE_FIELDS) return false;
    free_field(fields, oldest);
    return true;
}

static void trim_cache(Fields *fields)
{
    if (fields->trimmed_at == fields->releases) return;
    fields->trimmed_at = fields->releases;
    while (evict_field(fields)) {
    }
    for (int32_t i = fields->rasters.count - 1; i >= 0; i--) {
        Raster *raster = fields->rasters.items[i];
        bool used = false;
        for (FieldId id = 0; id < fields->fields.count && !used; id++)
            used = fields->fields.items[id].question.radius == raster->radius;
        if (used) continue;
        free_raster(fields, raster);
        fields->rasters.items[i] = fields->rasters.items[--fields->rasters.count];
    }
}

static Raster *raster_for(Fields *fields, float radius)
{
    for (int32_t i = 0; i < fields->rasters.count; i++)
        if (fields->rasters.items[i]->radius == radius) return fields->rasters.items[i];
    if (!ARRAY_RESERVE(fields->memory, fields->rasters, fields->rasters.count + 1)) return NULL;
    Raster *raster = NEW(fields->memory, Raster, 1);
    if (!raster) return NULL;
    raster->radius = radius;
    fields->rasters.items[fields->rasters.count++] = raster;
    return raster;
}

static bool is_urgent(const Field *field) { return field->holders > 0 && (!field->solution.codes || field->doubted); }

static bool is_older_than(const Field *field, uint64_t version)
{
    return field->holders > 0 && field->solution.version < version;
}

/* The one with the oldest solution, of either the urgent fields or the others that are due. Ties go to the one with
 * the most holders. */
static FieldId next_in_line(const Fields *fields, bool urgent)
{
    const Field *best = NULL;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (is_urgent(field) != urgent || (!urgent && !is_older_than(field, fields->level->due_version))) continue;
        if (!best || field->solution.version < best->solution.version ||
            (field->solution.version == best->solution.version && field->holders > best->holders))
            best = field;
    }
    return best ? (FieldId)(best - fields->fields.items) : NO_FIELD;
}

/* Urgent fields and rebuilds take turns, so that neither can starve the other. */
static void choose_job(Fields *fields, FieldId urgent)
{
    const FieldId due = next_in_line(fields, false);
    const bool take_urgent = urgent != NO_FIELD && (due == NO_FIELD || !fields->job_is_urgent);
    const FieldId id = take_urgent ? urgent : due;
    if (id == NO_FIELD) return;
    fields->raster = raster_for(fields, fields->fields.items[id].question.radius);
    if (!fields->raster) return;
    /* Rebuilds keep to one settled level while they may, and so share its rasters. */
    if (take_urgent || fields->level->settled_version < fields->level->due_version) level_settle(fields->level);
    fields->job = id;
    fields->job_is_urgent = take_urgent;
    fields->stage = JOB_PREPARING;
}

bool fields_plan(Fields *fields)
{
    trim_cache(fields);
    if (fields->level->settled_version < fields->level->bounds_version) end_job(fields);
    const FieldId urgent = next_in_line(fields, true);
    if (fields->stage == JOB_NONE) choose_job(fields, urgent);
    if (fields->stage == JOB_NONE) return false;

    fields->work = urgent == NO_FIELD ? REBUILD_WORK : URGENT_WORK;
    fields->work_done += fields->work;
    if (fields->stage == JOB_PREPARING && raster_prepare(fields->raster, fields->level, &fields->work) &&
        solver_start(&fields->solver, fields->level, fields->raster, &fields->fields.items[fields->job].question))
        fields->stage = JOB_RUNNING;
    return fields->stage == JOB_RUNNING;
}

void fields_work(Fields *fields)
{
    if (fields->stage == JOB_RUNNING && raster_draw(fields->raster, fields->level, &fields->work) &&
        solver_run(&fields->solver, &fields->work))
        fields->stage = JOB_DONE;
}

static void adopt_solution(Fields *fields, FieldId id, Solver *solver)
{
    Field *field = &fields->fields.items[id];
    solution_free(&field->solution, fields->memory);
    field->solution = solver->solution;
    field->doubted = false;
    solver->solution = (Solution){0};
    const Grid *grid = &field->solution.passages->grid;
    fields->maps.items[id] =
        (FlowMap){field->solution.codes, grid->origin, grid->cells_per_metre, grid->width, grid->height};
}

void fields_publish(Fields *fields)
{
    if (fields->stage != JOB_DONE) return;
    adopt_solution(fields, fields->job, &fields->solver);
    end_job(fields);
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

static bool start_whole(Fields *fields, FieldId id, Solver *solver)
{
    const Question *question = &fields->fields.items[id].question;
    Raster *raster = raster_for(fields, question->radius);
    Work work = INT64_MAX;
    return raster && raster_prepare(raster, fields->level, &work) && raster_draw(raster, fields->level, &work) &&
           solver_start(solver, fields->level, raster, question);
}

void fields_finish(Fields *fields, Pool *pool)
{
    end_job(fields);
    level_settle(fields->level);
    const int32_t most = min_int(pool_threads(pool), MOST_SOLVERS);
    Batch batch = {.solvers = NEW(fields->memory, Solver, most)};
    if (!batch.solvers) return;
    for (FieldId id = 0; id < fields->fields.count;) {
        for (batch.count = 0; batch.count < most && id < fields->fields.count; id++)
            if (is_older_than(&fields->fields.items[id], fields->level->version) &&
                start_whole(fields, id, &batch.solvers[batch.count]))
                batch.ids[batch.count++] = id;
        pool_run(pool, batch.count, solve_whole, &batch);
        for (int32_t i = 0; i < batch.count; i++) adopt_solution(fields, batch.ids[i], &batch.solvers[i]);
    }
    for (int32_t i = 0; i < most; i++) solver_free(&batch.solvers[i], fields->memory);
    memory_free(fields->memory, batch.solvers);
}

int32_t fields_count(const Fields *fields)
{
    int32_t count = 0;
    for (FieldId id = 0; id < fields->fields.count; id++) count += fields->fields.items[id].question.goal != NULL;
    return count;
}

int32_t fields_pending(const Fields *fields)
{
    int32_t count = 0;
    for (FieldId id = 0; id < fields->fields.count; id++)
        count += is_older_than(&fields->fields.items[id], fields->level->version);
    return count;
}

uint64_t fields_hash(const Fields *fields, uint64_t hash)
{
    const Level *level = fields->level;
    const int64_t ticks_until_due = level->due_version == level->version ? 0 : level->ticks_until_due;
    const int64_t schedule[] = {fields->job, fields->job_is_urgent, fields->work_done, ticks_until_due};
    for (int32_t i = 0; i < COUNT_OF(schedule); i++) hash = hash_mix(hash, (uint64_t)schedule[i]);
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (!field->question.goal) continue;
        hash = hash_mix(hash_mix(hash, field->hash), (uint64_t)field->holders);
        hash = hash_mix(hash, field->solution.codes ? 1 + level->version - field->solution.version : 0);
    }
    return hash;
}

Flow fields_flow(const Fields *fields, FieldId field, Vec2 point, float radius, Vec2 *out_direction)
{
    const Field *own = &fields->fields.items[field];
    *out_direction = vec(0, 0);
    if (!own->solution.codes) return FLOW_PENDING;
    const Flow flow = solution_flow(&own->solution, &own->question, fields->level, point, radius, out_direction);
    return flow == FLOW_UNREACHABLE && own->doubted ? FLOW_PENDING : flow;
}

const FlowMap *fields_maps(const Fields *fields) { return fields->maps.items; }
