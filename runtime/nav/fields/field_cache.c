#include "nav/fields/field_cache.h"
#include "base/core/prefetch.h"
#include "level/walls/past_versions.h"
#include "nav/fields/flow.h"

enum { MOST_IDLE_BYTES = 48 << 20, MOST_IDLE_FIELDS = 256 };

static const uint8_t PENDING_CODES[4] = {CODE_PENDING};

Fields *fields_create(Memory *memory, Level *level)
{
    Fields *fields = NEW(memory, Fields, 1);
    if (!fields) return NULL;
    fields->memory = memory;
    fields->level = level;
    fields->allowance = CELL_ALLOWANCE;
    fields->tables.cache.context.memory = memory;
    for (int code = 0; code < FLOW_HEADINGS; code++)
        fields->headings[code] = vec_from_angle((float)code * (2 * PI / FLOW_HEADINGS));
    return fields;
}

const Vec2 *fields_headings(const Fields *fields) { return fields->headings; }

void field_job_end(FieldJob *job, Memory *memory)
{
    solution_free(&job->solver.solution, memory);
    job->stage = JOB_NONE;
    job->raster = NULL;
    job->work_done = 0;
}

void field_cache_retire_solution(Fields *keeper, Field *field)
{
    if (field->saved_key && field->solution.codes)
        saved_solutions_keep(&keeper->saved_solutions, keeper->memory, field->hash, field->saved_key, &field->solution);
    field->saved_key = 0;
}

void field_cache_drop_solution(Fields *fields, FieldId id)
{
    Field *field = &fields->fields.items[id];
    for (FieldJob *job = fields->jobs; job < fields->jobs + FIELD_JOBS; job++)
        if (job->field == id) field_job_end(job, fields->memory);
    pending_changes_free(&field->pending, fields->memory);
    field_cache_retire_solution(fields, field);
    solution_free(&field->solution, fields->memory);
    congestion_free(&field->traffic, fields->memory);
    field->needed = field->solved_for = 0;
    field->maybe_stale = false;
    field_cache_update_map(fields, id);
}

static void free_field(Fields *fields, FieldId id)
{
    Field *field = &fields->fields.items[id];
    field->saved_key = 0;
    saved_solutions_drop(&fields->saved_solutions, fields->memory, field->hash);
    field_cache_drop_solution(fields, id);
    field_table_destroy(field->table, fields->memory);
    region_release(field->spec.goal);
    memory_free(fields->memory, field->keys);
    *field = (Field){0};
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
    saved_solutions_free(&fields->saved_solutions, fields->memory);
    for (int32_t i = 0; i < fields->rasters.count; i++) free_raster(fields, fields->rasters.items[i]);
    for (int32_t i = 0; i < FIELD_JOBS; i++) solver_free(&fields->jobs[i].solver, fields->memory);
    congestion_free(&fields->congestion, fields->memory);
    field_tables_free(&fields->tables, fields->memory);
    ARRAY_FREE(fields->memory, fields->fields);
    ARRAY_FREE(fields->memory, fields->maps);
    ARRAY_FREE(fields->memory, fields->rasters);
    memory_free(fields->memory, fields);
}

static uint64_t hash_spec(const FieldSpec *spec)
{
    const AreaMask *mask = &spec->mask;
    uint64_t hash =
        hash_mix(hash_double(region_hash(spec->goal), spec->radius), (uint64_t)mask->only_count + mask->passes);
    for (int32_t i = 0; i < mask->only_count; i++) hash = hash_mix(hash, mask->only[i]);
    for (int32_t i = 0; i < mask->avoid_count; i++) hash = hash_mix(hash, mask->avoid[i]);
    return hash;
}

static bool same_spec(const FieldSpec *a, const FieldSpec *b)
{
    return a->radius == b->radius && region_equal(a->goal, b->goal) && mask_equal(&a->mask, &b->mask);
}

static FieldId add_field(Fields *fields, const FieldSpec *spec, uint64_t hash)
{
    FieldId id = 0;
    while (id < fields->fields.count && fields->fields.items[id].spec.goal) id++;
    if (!ARRAY_RESERVE(fields->memory, fields->fields, id + 1) || !ARRAY_RESERVE(fields->memory, fields->maps, id + 1))
        return NO_FIELD;
    const AreaMask *mask = &spec->mask;
    uint64_t *keys = NEW(fields->memory, uint64_t, mask->only_count + mask->avoid_count);
    if (!keys) return NO_FIELD;
    for (int32_t i = 0; i < mask->only_count; i++) keys[i] = mask->only[i];
    for (int32_t i = 0; i < mask->avoid_count; i++) keys[mask->only_count + i] = mask->avoid[i];
    const AreaMask kept = {keys, keys + mask->only_count, mask->only_count, mask->avoid_count, mask->passes};
    fields->fields.count = fields->maps.count = max_int(fields->fields.count, id + 1);
    free_field(fields, id);
    fields->fields.items[id] =
        (Field){{region_retain(spec->goal), spec->radius, kept}, keys, hash, .users = 1, .coarseness = 1};
    fields->fields.items[id].crowd_aware = region_crowd_weight(spec->goal) > 0;
    fields->fields.items[id].on_table = schedule_admit(fields);
    return id;
}

static bool matches(const Fields *fields, FieldId id, const FieldSpec *spec, uint64_t hash)
{
    const Field *field = &fields->fields.items[id];
    return field->hash == hash && field->spec.goal && same_spec(&field->spec, spec);
}

static FieldId find_field(Fields *fields, const FieldSpec *spec, uint64_t hash)
{
    FieldId *hint = &fields->hints[hash % HINTS];
    if (*hint < fields->fields.count && matches(fields, *hint, spec, hash)) return *hint;
    for (FieldId id = 0; id < fields->fields.count; id++)
        if (matches(fields, id, spec, hash)) return *hint = id;
    return NO_FIELD;
}

FieldId fields_acquire(Fields *fields, Region *goal, float radius, const AreaMask *mask)
{
    const FieldSpec spec = {goal, size_class_radius(radius), *mask};
    const uint64_t hash = hash_spec(&spec);
    const FieldId id = find_field(fields, &spec, hash);
    if (id == NO_FIELD) return add_field(fields, &spec, hash);
    Field *field = &fields->fields.items[id];
    if (field->users++ == 0) field->maybe_stale = field->needed || field->solution.version != fields->level->version;
    return id;
}

void fields_release(Fields *fields, FieldId field)
{
    if (--fields->fields.items[field].users == 0) fields->fields.items[field].released = ++fields->releases;
}

void fields_expect_brief_use(Fields *fields, FieldId field) { fields->fields.items[field].brief = true; }

bool fields_is_brief(const Fields *fields, FieldId field) { return fields->fields.items[field].brief; }
bool fields_any_is_brief(const Fields *fields) { return fields->any_is_brief; }

Vec2 fields_goal_center(const Fields *fields, FieldId field)
{
    return box_center(region_bounds(fields->fields.items[field].spec.goal));
}

void fields_watch(Fields *fields, FieldId field, bool watched)
{
    fields->fields.items[field].watched += watched ? 1 : -1;
}

static bool lies_within(const Region *goal, const Region *region)
{
    int32_t count;
    const Piece *pieces = region_pieces(goal, &count);
    for (const Piece *piece = pieces; piece < pieces + count; piece++)
        if (!region_contains(region, piece_nearest(piece, box_center(piece->bounds)))) return false;
    return true;
}

void fields_forget(Fields *fields, const Region *region)
{
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (field->spec.goal && field->users == 0 && lies_within(field->spec.goal, region)) free_field(fields, id);
    }
    fields->releases++; /* so that the next trim looks at the rasters */
}

/* Frees the idle fields that have no solution, and the longest idle if there are too many. Returns true for that. */
static bool evict_field(Fields *fields)
{
    int64_t bytes = 0;
    int32_t count = 0;
    FieldId oldest = NO_FIELD;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (!field->spec.goal || field->users > 0) continue;
        if (!field->solution.codes) {
            free_field(fields, id);
            continue;
        }
        if (field->on_table) field_cache_set_on_table(fields, id, false);
        count++;
        bytes += (int64_t)solution_size(&field->solution);
        if (oldest == NO_FIELD || field->released < fields->fields.items[oldest].released) oldest = id;
    }
    if (bytes <= MOST_IDLE_BYTES && count <= MOST_IDLE_FIELDS) return false;
    free_field(fields, oldest);
    return true;
}

void field_cache_trim(Fields *fields)
{
    if (fields->trimmed_at == fields->releases) return;
    fields->trimmed_at = fields->releases;
    while (evict_field(fields)) {
    }
    for (int32_t i = fields->rasters.count - 1; i >= 0; i--) {
        Raster *raster = fields->rasters.items[i];
        bool used = false;
        for (FieldId id = 0; id < fields->fields.count && !used; id++)
            used = fields->fields.items[id].spec.radius == raster->radius &&
                   fields->fields.items[id].spec.mask.passes == raster->passes;
        if (used) continue;
        free_raster(fields, raster);
        fields->rasters.items[i] = fields->rasters.items[--fields->rasters.count];
    }
}

/* Its work was counted before the snapshot was taken. */
static Raster *draw_if_owed(Raster *raster, const Level *level)
{
    if (raster->owed && raster->owed == level->settled_version &&
        !(raster_prepare(raster, level, &(Work){INT64_MAX}) && raster_draw(raster, level, &(Work){INT64_MAX})))
        return NULL;
    raster->owed = 0;
    return raster;
}

Raster *field_cache_raster(Fields *fields, float radius, int32_t coarseness, uint64_t passes)
{
    for (int32_t i = 0; i < fields->rasters.count; i++)
        if (raster_is_for(fields->rasters.items[i], radius, coarseness, passes))
            return draw_if_owed(fields->rasters.items[i], fields->level);
    if (!ARRAY_RESERVE(fields->memory, fields->rasters, fields->rasters.count + 1)) return NULL;
    Raster *raster = NEW(fields->memory, Raster, 1);
    if (!raster) return NULL;
    raster->radius = radius;
    raster->coarseness = coarseness;
    raster->passes = passes;
    fields->rasters.items[fields->rasters.count++] = raster;
    return raster;
}

void field_cache_update_map(Fields *fields, FieldId id)
{
    const FieldSolution *solution = &fields->fields.items[id].solution;
    if (!solution->codes || fields->fields.items[id].on_table) {
        fields->maps.items[id] = (FlowMap){PENDING_CODES, PENDING_CODES, &NO_LEEWAY, .width = 1, .height = 1};
        return;
    }
    const CellGrid *grid = &solution->passages->grid;
    fields->maps.items[id] =
        (FlowMap){solution->codes, solution->rough,       solution->leeways, spread_of(fields->fields.items[id].users),
                  grid->origin,    grid->cells_per_metre, grid->width,       grid->height};
}

void field_cache_adopt(Fields *fields, FieldId id, FieldSolver *solver)
{
    Field *field = &fields->fields.items[id];
    field_cache_retire_solution(fields, field);
    solver_hand_over(solver, &field->solution, fields->memory);
    pending_changes_free(&field->pending, fields->memory);
    field->needed = 0;
    field->priority = 0;
    field->maybe_stale = field->behind_crowd = false;
    field->shaped_by_crowd = solver->congestion != NULL;
    field->solved_for = field->solution.version;
    if (solver->congestion) congestion_copy(&field->traffic, fields->memory, solver->congestion);
    field_cache_set_on_table(fields, id, false);
}

void field_cache_set_on_table(Fields *fields, FieldId id, bool on_table)
{
    Field *field = &fields->fields.items[id];
    field->on_table = on_table;
    if (!on_table) {
        field_table_destroy(field->table, fields->memory);
        field->table = NULL;
    }
    field_cache_update_map(fields, id);
}

int32_t fields_count(const Fields *fields)
{
    int32_t count = 0;
    for (FieldId id = 0; id < fields->fields.count; id++) count += fields->fields.items[id].spec.goal != NULL;
    return count;
}

static Flow whole_flow(const Fields *fields, const Field *own, Vec2 point, float radius, Vec2 *out_direction)
{
    const Flow flow = solution_flow(&own->solution, &own->spec, fields->level, point, radius, out_direction);
    const bool in_doubt = flow == FLOW_UNREACHABLE &&
                          (own->maybe_stale || field_may_miss_a_way(own) ||
                           pending_changes_affect(&own->pending, &own->solution, fields->level, point, radius));
    return in_doubt ? FLOW_PENDING : flow;
}

static TableQuery table_query(const Fields *fields, const Field *own, Vec2 point, float radius)
{
    return (TableQuery){&fields->tables.cache,
                        own->table,
                        &own->spec,
                        {.level = fields->level, own->spec.mask, radius},
                        .point = point};
}

static Flow flow_by_table(const Fields *fields, const Field *own, const TableQuery *query, Vec2 *out_direction)
{
    const Flow flow = table_flow(query, out_direction);
    if (flow != FLOW_PENDING || !own->solution.codes) return flow;
    /* The old field serves those who have yet to be heard. */
    const Flow old = whole_flow(fields, own, query->point, query->body.radius, out_direction);
    return old == FLOW_UNREACHABLE ? FLOW_PENDING : old;
}

Flow fields_flow(const Fields *fields, FieldId field, Vec2 point, float radius, Vec2 *out_direction)
{
    const uint8_t code = flow_code(&fields->maps.items[field], point);
    *out_direction = fields->headings[code];
    if (code < FLOW_HEADINGS) return FLOW_ONWARD;
    const Field *own = &fields->fields.items[field];
    if (own->on_table) {
        const TableQuery query = table_query(fields, own, point, radius);
        return flow_by_table(fields, own, &query, out_direction);
    }
    return own->solution.codes ? whole_flow(fields, own, point, radius, out_direction) : FLOW_PENDING;
}

Vec2 meander_in_the_open(const Level *level, const AreaMask *mask, const OwnLine *line, Vec2 point, Vec2 heading)
{
    const float open = 1.4F; /* m */
    const bool may = level_fits(level, point, open) &&
                     (level->areas.count == 0 || level_ground_is_uniform(level, mask, box_around(point, open)));
    return may ? line_meander(line, heading) : heading;
}

Flow fields_own_flow(const Fields *fields, FieldId field, Vec2 point, OwnLine line, Vec2 *out_direction,
                     float *out_straight)
{
    const Field *own = &fields->fields.items[field];
    line.spread = fields->maps.items[field].spread;
    if (!own->on_table) {
        const Flow flow = fields_flow(fields, field, point, line.radius, out_direction);
        if (flow == FLOW_ONWARD)
            *out_direction = flow_own_line(&fields->maps.items[field], &line, point, *out_direction);
        return flow;
    }
    TableQuery query = table_query(fields, own, point, line.radius);
    query.out_straight = out_straight;
    if (own->users < FEWEST_TO_SPREAD) return flow_by_table(fields, own, &query, out_direction);
    query.lane = line_lane(&line);
    query.spread = line.spread;
    const Flow flow = flow_by_table(fields, own, &query, out_direction);
    if (flow == FLOW_ONWARD)
        *out_direction = meander_in_the_open(fields->level, &own->spec.mask, &line, point, *out_direction);
    return flow;
}

float fields_cost_left(const Fields *fields, FieldId field, Vec2 point, float radius)
{
    const Field *own = &fields->fields.items[field];
    const TableQuery query = table_query(fields, own, point, radius);
    if (own->on_table) return table_cost_left(&query);
    return own->solution.codes ? solution_cost_left(&own->solution, fields->level, point, radius) : INFINITY;
}

int32_t fields_gate_ahead(const Fields *fields, FieldId field, Vec2 point, float radius, float reach)
{
    const Field *own = &fields->fields.items[field];
    const TableQuery query = table_query(fields, own, point, radius);
    const int32_t gate = own->on_table ? table_gate_ahead(&query, reach) : UNKNOWN_GATE;
    if (gate != UNKNOWN_GATE || !own->solution.codes) return gate;
    return solution_gate_ahead(&own->solution, &own->spec, fields->level, point, radius, reach);
}

bool fields_crossing_ahead(const Fields *fields, FieldId field, Vec2 point, float radius, float reach, Vec2 out_ends[2])
{
    const Field *own = &fields->fields.items[field];
    const TableQuery query = table_query(fields, own, point, radius);
    if (own->on_table && (!own->solution.codes || table_flow(&query, &(Vec2){0}) != FLOW_PENDING))
        return table_crossing_ahead(&query, reach, out_ends);
    return own->solution.codes &&
           solution_crossing_ahead(&own->solution, fields->level, point, radius, reach, out_ends);
}

bool fields_must_be_asked(const Fields *fields, FieldId field) { return fields->fields.items[field].on_table; }

void fields_prefetch(const Fields *fields, FieldId field, Vec2 point)
{
    const FlowMap *map = &fields->maps.items[field];
    const int32_t cell = flow_cell(map, point);
    if (map->rough != map->codes) {
        prefetch(map->rough + cell);
        return;
    }
    prefetch(map->codes + max_int(cell - map->width, 0));
    prefetch(map->codes + min_int(cell + map->width, map->width * map->height - 1));
}

const FlowMap *fields_maps(const Fields *fields) { return fields->maps.items; }

typedef struct VersionsInUse {
    const Fields *fields;
    uint64_t oldest;
} VersionsInUse;

static bool history_entry_matters(const void *context, const HistoryEntry *entry)
{
    const VersionsInUse *in_use = context;
    for (FieldId id = 0; id < in_use->fields->fields.count; id++)
        if (history_entry_covers(entry, in_use->fields->fields.items[id].solved_for)) return true;
    return entry->until > in_use->oldest;
}

void fields_prune_history(Fields *fields, uint64_t oldest)
{
    history_prune(fields->level, history_entry_matters, &(VersionsInUse){fields, oldest});
}
