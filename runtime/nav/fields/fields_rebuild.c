/* Gives loaded fields their solutions, and their jobs the work that they had done. */
#include "base/archive/checksum.h"
#include "level/walls/past_versions.h"
#include "nav/fields/fields_save.h"
#include "nav/fields/saved_fields.h"

/* Most fields were solved on the same version. */
typedef struct Digests {
    const Level *level;
    uint64_t version, digest;
} Digests;

static uint64_t digest_at(Digests *digests, uint64_t version)
{
    if (digests->version != version)
        *digests = (Digests){digests->level, version, level_digest(digests->level, version)};
    return digests->digest;
}

static uint64_t solution_key(const Field *field, Digests *digests)
{
    uint64_t key = hash_mix(hash_mix(field->hash, (uint64_t)field->solution.coarseness), field->shaped_by_crowd);
    const Congestion *traffic = &field->traffic;
    const size_t bytes = (size_t)cell_grid_size(&traffic->grid) * sizeof(Traffic);
    if (field->shaped_by_crowd && traffic->traffic)
        key = hash_mix(key, checksum_of_bytes((const void *)traffic->traffic, bytes));
    return hash_mix(key, digest_at(digests, field->solved_for)) | 1U;
}

static bool mark_as_saved(Fields *fields, Digests *digests)
{
    int64_t solved = 0;
    for (FieldId id = 0; id < fields->fields.count; id++) {
        Field *field = &fields->fields.items[id];
        if (field->solved_for && !field->saved_key) field->saved_key = solution_key(field, digests);
        solved += field->solved_for != 0;
    }
    return ARRAY_RESERVE(fields->memory, fields->saved_solutions, SOLUTIONS_PER_FIELD * solved);
}

bool fields_note_save(Fields *fields) { return mark_as_saved(fields, &(Digests){.level = fields->level}); }

typedef struct OldFields {
    const Fields *fields; /* NULL for none */
    Digests theirs, ours;
} OldFields;

static bool same_traffic(const Field *a, const Field *b)
{
    if (!a->shaped_by_crowd || !b->shaped_by_crowd) return a->shaped_by_crowd == b->shaped_by_crowd;
    const int32_t cells = cell_grid_size(&a->traffic.grid);
    return cells > 0 && cells == cell_grid_size(&b->traffic.grid) &&
           memcmp((const void *)a->traffic.traffic, (const void *)b->traffic.traffic,
                  (size_t)cells * sizeof(Traffic)) == 0;
}

static void show_solution(Fields *fields, FieldId id, FieldSolution solution)
{
    Field *field = &fields->fields.items[id];
    solution.version = field->solution.version;
    field->solution = solution;
    field_cache_update_map(fields, id);
}

static void share_solution(Fields *fields, FieldId id, OldFields *source)
{
    const Field *field = &fields->fields.items[id];
    for (FieldId other = 0; source->fields && other < source->fields->fields.count; other++) {
        const Field *old = &source->fields->fields.items[other];
        if (old->hash == field->hash && old->solution.codes && old->solution.coarseness == field->solution.coarseness &&
            same_traffic(old, field) &&
            digest_at(&source->theirs, old->solved_for) == digest_at(&source->ours, field->solved_for))
            show_solution(fields, id, old->solution);
    }
    if (!source->fields || field->solution.codes) return;
    const SavedSolution *saved = saved_solutions_find(&source->fields->saved_solutions, field->saved_key);
    if (saved) show_solution(fields, id, saved->solution);
}

static bool is_unsolved(const Field *field) { return field->solved_for && !field->solution.codes; }

/* Solves those from `first` on that share its level and its raster. */
static bool solve_alike(Fields *fields, FieldId first, const Level *past, FieldSolver *solver)
{
    Raster raster = {.radius = fields->fields.items[first].spec.radius,
                     fields->fields.items[first].solution.coarseness,
                     fields->fields.items[first].spec.mask.passes};
    bool solved = raster_prepare(&raster, past, &(Work){INT64_MAX}) && raster_draw(&raster, past, &(Work){INT64_MAX});
    for (FieldId id = first; solved && id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (!is_unsolved(field) || field->solved_for != past->version ||
            !raster_is_for(&raster, field->spec.radius, field->solution.coarseness, field->spec.mask.passes))
            continue;
        const Congestion *traffic = field->shaped_by_crowd && field->traffic.traffic ? &field->traffic : NULL;
        solved = solver_start(solver, past, &raster, &field->spec, traffic) && solver_run(solver, &(Work){INT64_MAX});
        if (!solved) break;
        FieldSolution solution = {0};
        solver_hand_over(solver, &solution, fields->memory);
        show_solution(fields, id, solution);
    }
    raster_free(&raster, fields->memory);
    return solved;
}

static void solve_the_rest(Archive *archive, Fields *fields)
{
    FieldSolver *solver = &fields->jobs[0].solver;
    Level *past = NULL;
    for (FieldId id = 0; id < fields->fields.count && archive_ok(archive); id++) {
        const Field *field = &fields->fields.items[id];
        if (!is_unsolved(field)) continue;
        if (!past || past->version != field->solved_for) {
            level_destroy(past);
            past = level_as_of(fields->level, field->solved_for, fields->memory);
        }
        archive_have(archive, past && solve_alike(fields, id, past, solver));
    }
    level_destroy(past);
}

/* A list of another size is of no use, so the field is solved anew. */
static void restore_cut_nodes(Archive *archive, Field *field, const SavedCutNodes *cut_nodes)
{
    if (cut_nodes->size != cut_nodes_size(&field->solution)) {
        field->needed = field->solution.version;
        return;
    }
    field->pending.cut_nodes = NEW(archive->memory, uint8_t, cut_nodes->size);
    if (archive_have(archive, field->pending.cut_nodes != NULL))
        memcpy(field->pending.cut_nodes, cut_nodes->bits, cut_nodes->size);
}

static bool is_raster_for(const Raster *raster, const SavedRaster *saved)
{
    return raster_is_for(raster, saved->radius, saved->coarseness, saved->passes);
}

static bool share_raster(Fields *fields, const SavedRaster *saved, OldFields *source)
{
    const uint64_t version = fields->level->settled_version;
    for (int32_t i = 0; source->fields && i < source->fields->rasters.count; i++) {
        Raster *old = source->fields->rasters.items[i];
        if (is_raster_for(old, saved) && raster_is_ready(old, fields->level) &&
            raster_is_ready(old, source->theirs.level) &&
            digest_at(&source->theirs, version) == digest_at(&source->ours, version))
            return ARRAY_PUSH(fields->memory, fields->rasters, old);
    }
    return false;
}

static void replay_raster(Archive *archive, Fields *fields, const SavedRaster *saved, OldFields *source)
{
    const Level *level = fields->level;
    for (int32_t i = 0; i < fields->rasters.count; i++)
        if (!archive_require(archive, !is_raster_for(fields->rasters.items[i], saved), "a raster comes twice")) return;
    const bool begun = saved->begun && !jobs_are_void(level);
    if (begun && saved->drawn && share_raster(fields, saved, source)) return;
    Raster *raster = field_cache_raster(fields, saved->radius, saved->coarseness, saved->passes);
    if (!archive_have(archive, raster != NULL) || !raster || !begun) return;
    raster->owed = saved->drawn && saved->prepared ? level->settled_version : 0;
    if (raster->owed) return;
    const bool prepared = raster_prepare(raster, level, &(Work){saved->prepared ? INT64_MAX : saved->spent});
    if (archive_have(archive, saved->prepared ? prepared : raster->passages != NULL) && saved->prepared)
        raster_draw(raster, level, &(Work){saved->drawn ? INT64_MAX : saved->spent});
}

static void replay_job(Archive *archive, Fields *fields, FieldJob *job, const SavedJob *saved)
{
    const Level *level = fields->level;
    const FieldSpec *spec = &fields->fields.items[saved->field].spec;
    job->field = saved->field;

    job->work_done = saved->work_done;
    job->raster = field_cache_raster(fields, spec->radius, saved->coarseness, spec->mask.passes);
    if (!archive_have(archive, job->raster != NULL) || !job->raster) return;
    job->stage = saved->stage;
    if (saved->stage != JOB_RUNNING || jobs_are_void(level)) return;
    if (job->raster->version != level->settled_version || job->raster->stage == RASTER_PASSAGES) {
        job->stage = JOB_PREPARING;
        return;
    }
    const Congestion *traffic = saved->by_traffic && fields->congestion.traffic ? &fields->congestion : NULL;
    if (archive_have(archive, solver_start(&job->solver, level, job->raster, spec, traffic)) &&
        raster_is_ready(job->raster, level))
        solver_run(&job->solver, &(Work){saved->spent});
}

void fields_rebuild(Archive *archive, Fields *fields, const SavedFields *work, const Fields *old)
{
    OldFields source = {old, {.level = old ? old->level : NULL}, {.level = fields->level}};
    archive_have(archive,
                 mark_as_saved(fields, &source.ours) &&
                     ARRAY_RESERVE(fields->memory, fields->saved_solutions, old ? old->saved_solutions.capacity : 0));
    for (FieldId id = 0; id < fields->fields.count; id++)
        if (is_unsolved(&fields->fields.items[id])) share_solution(fields, id, &source);
    solve_the_rest(archive, fields);
    for (FieldId id = 0; id < fields->fields.count && archive_ok(archive); id++)
        if (work->cut_nodes[id].size) restore_cut_nodes(archive, &fields->fields.items[id], &work->cut_nodes[id]);
    archive_have(archive, ARRAY_RESERVE(fields->memory, fields->rasters, work->raster_count));
    for (int32_t i = 0; i < work->raster_count && archive_ok(archive); i++)
        replay_raster(archive, fields, &work->rasters[i], &source);
    for (int32_t i = 0; i < FIELD_JOBS && archive_ok(archive); i++)
        if (work->jobs[i].stage != JOB_NONE) replay_job(archive, fields, &fields->jobs[i], &work->jobs[i]);
    if (archive_ok(archive))
        archive_have(archive, tile_cache_rebuild(&fields->tables.cache, &work->tiles, fields->level,
                                                 old ? &old->tables.cache : NULL));
}

/* Forgets the other's solution if the keeper holds it too. */
static void disown(const Fields *keeper, uint64_t key, FieldSolution *solution)
{
    const SavedSolution *saved = saved_solutions_find(&keeper->saved_solutions, key);
    if (saved && saved->solution.codes == solution->codes) *solution = (FieldSolution){0};
    for (FieldId kept = 0; solution->codes && kept < keeper->fields.count; kept++)
        if (keeper->fields.items[kept].solution.codes == solution->codes) *solution = (FieldSolution){0};
}

static bool has_field(const Fields *fields, uint64_t hash)
{
    for (FieldId id = 0; id < fields->fields.count; id++)
        if (fields->fields.items[id].hash == hash) return true;
    return false;
}

void fields_unshare(Fields *keeper, Fields *other)
{
    if (!keeper || !other) return;
    for (FieldId id = 0; id < other->fields.count; id++)
        disown(keeper, other->fields.items[id].saved_key, &other->fields.items[id].solution);
    for (int32_t i = 0; i < other->saved_solutions.count; i++) {
        SavedSolution *saved = &other->saved_solutions.items[i];
        disown(keeper, saved->key, &saved->solution);
        if (saved->solution.codes && has_field(keeper, saved->field))
            saved_solutions_keep(&keeper->saved_solutions, keeper->memory, saved->field, saved->key, &saved->solution);
    }
    for (FieldId id = 0; id < other->fields.count; id++) {
        Field *field = &other->fields.items[id];
        if (field->solution.codes && has_field(keeper, field->hash)) field_cache_retire_solution(keeper, field);
    }
    for (int32_t kept = 0; kept < keeper->rasters.count; kept++)
        for (int32_t i = other->rasters.count - 1; i >= 0; i--)
            if (other->rasters.items[i] == keeper->rasters.items[kept])
                other->rasters.items[i] = other->rasters.items[--other->rasters.count];
}
