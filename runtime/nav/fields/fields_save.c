/* The cache of fields and its schedule. fields_rebuild.c makes the solutions again. */
#include "nav/fields/fields_save.h"

#include "nav/fields/saved_fields.h"

/* A call that is refused may have held a field for a moment, so releases are not hashed. */
static const Saved FIELDS[] = {
    SAVED_UNHASHED(Fields, releases, 0, 0x1p53), SAVED_UNHASHED(Fields, trimmed_at, 0, 0),
    SAVED_IN(Fields, budget, 0, MOST_COUNT),     SAVED(Fields, last_was_urgent),
    SAVED_IN(Fields, allowance, 0, INT32_MAX),   SAVED_UNHASHED(Fields, backlog, 0, 0x1p53),
};

static const Saved SPEC[] = {
    SAVED_REFERENCE(FieldSpec, goal, CATALOG_REGIONS),
    SAVED_IN(FieldSpec, radius, 0, 10),
};

static const Saved FIELD[] = {
    SAVED_UNHASHED(Field, released, 0, 0),
    SAVED(Field, needed),
    SAVED_IN(Field, priority, 0, 0x1p53),
    SAVED(Field, maybe_stale),
    SAVED(Field, behind_crowd),
    SAVED(Field, shaped_by_crowd),
    SAVED(Field, brief),
    SAVED(Field, solved_for),
    SAVED(Field, on_table),
    SAVED_IN(Field, coarseness, 0, MOST_COARSENESS),
    SAVED(Field, solution.version),
    SAVED_IN(Field, solution.coarseness, 0, MOST_COARSENESS),
    SAVED(Field, pending.openings),
    SAVED(Field, pending.cheapest),
    SAVED(Field, pending.affects_anyone),
};

static const Saved PENDING_CHANGE[] = {
    SAVED_IN(PendingChange, change.type, 0, CHANGE_TOLL),
    SAVED(PendingChange, change.added),
    SAVED(PendingChange, change.box),
    SAVED(PendingChange, change.subject),
    SAVED(PendingChange, change.key),
    SAVED_IN(PendingChange, change.cost, 0, 100),
    SAVED_IN(PendingChange, impact, 0, IMPACT_UPSTREAM),
    SAVED(PendingChange, reach),
    SAVED_IN(PendingChange, least_time, 0, INFINITY),
};

static const Saved GRID[] = {
    SAVED_IN(CellGrid, origin, -2 * THRONG_MAX_LEVEL_METERS, 2 * THRONG_MAX_LEVEL_METERS),
    SAVED_IN(CellGrid, cell, 0.1, 1000),
    SAVED_IN(CellGrid, cells_per_metre, 1e-3, 10),
    SAVED_IN(CellGrid, width, 1, 2 * THRONG_MAX_LEVEL_METERS),
    SAVED_IN(CellGrid, height, 1, 2 * THRONG_MAX_LEVEL_METERS),
};

static const Saved TRAFFIC[] = {SAVED_IN(Traffic, density, 0, 1e7), SAVED_IN(Traffic, flux, -1e7, 1e7)};

static const Saved COUNTING[] = {
    SAVED_IN(Congestion, next_row, 0, MOST_COUNT),
    SAVED_IN(Congestion, ticks, 0, INT32_MAX),
    SAVED_IN(Congestion, blend, 0, 1),
    SAVED(Congestion, crowded),
};

static const Saved RASTER[] = {
    SAVED_IN(SavedRaster, radius, 0.01, 10),
    SAVED_IN(SavedRaster, coarseness, 1, MOST_COARSENESS),
    SAVED(SavedRaster, passes),
    SAVED(SavedRaster, begun),
    SAVED(SavedRaster, prepared),
    SAVED(SavedRaster, drawn),
    SAVED_IN(SavedRaster, spent, 0, 0x1p53),
};

static const Saved JOB[] = {
    SAVED_IN(SavedJob, stage, 0, JOB_RUNNING),          SAVED_IN(SavedJob, field, 0, MOST_COUNT),
    SAVED_IN(SavedJob, coarseness, 1, MOST_COARSENESS), SAVED(SavedJob, by_traffic),
    SAVED_IN(SavedJob, work_done, 0, 0x1p53),           SAVED_UNHASHED(SavedJob, spent, 0, 0x1p53),
};

/* It is a count of the crowd, so a hash has no need of it. */
static void archive_traffic(Archive *archive, Congestion *congestion)
{
    if (archive->hashing) return;
    CellGrid grid = congestion->grid;
    const int32_t cells = archive_open_list(archive, "traffic", cell_grid_size(&grid), INT32_MAX);
    if (cells > 0) ARCHIVE_RECORD(archive, &grid, GRID);
    if (archive->loading && cells > 0 &&
        archive_require(archive, cell_grid_size(&grid) == cells, "its grid has other cells"))
        archive_have(archive, congestion_cover(congestion, archive->memory, grid));
    ARCHIVE_RECORDS(archive, congestion->traffic, cells, TRAFFIC);
    archive_close(archive);
}

/* A free slot holds a stand-in for a goal while those after it are added. */
static void add_saved_field(Archive *archive, Fields *fields, FieldId id, const FieldSpec *spec, Region *stand_in)
{
    if (!spec->goal) {
        static const uint8_t PENDING[sizeof(int32_t)] = {CODE_PENDING};
        const FlowMap none = {PENDING, PENDING, &NO_LEEWAY, .width = 1, .height = 1};
        archive_have(archive, ARRAY_PUSH(fields->memory, fields->maps, none) &&
                                  ARRAY_PUSH(fields->memory, fields->fields, (Field){.spec.goal = stand_in}));
        return;
    }
    if (!archive_require(archive, spec->radius >= 0.01F, "radius: is that of no body")) return;
    /* Rounding must not take it into the next size class. */
    const FieldId added = fields_acquire(fields, spec->goal, 0.9999F * spec->radius, &spec->mask);
    if (archive_have(archive, added != NO_FIELD) &&
        archive_require(archive, added == id, "is the same as field %d", added))
        fields->fields.items[id].users = 0;
}

static void archive_field(Archive *archive, const Level *level, Field *field, SavedCutNodes *cut_nodes)
{
    ARCHIVE_RECORD(archive, field, FIELD);
    ARCHIVE_ARRAY(archive, "pending", field->pending.list, PENDING_CHANGE);
    if (archive->hashing) return;
    if (field->pending.cut_nodes)
        *cut_nodes = (SavedCutNodes){field->pending.cut_nodes, cut_nodes_size(&field->solution)};
    archive_bytes(archive, "cut_nodes", &cut_nodes->bits, &cut_nodes->size);
    if (field->shaped_by_crowd) archive_traffic(archive, &field->traffic);
    field_table_archive(archive, field);
    archive_require(archive,
                    field->solved_for <= field->solution.version && field->solution.version <= level->version &&
                        field->needed <= level->version,
                    "its versions are out of order");
    archive_require(archive,
                    field->solved_for || !(field->solution.version || field->pending.affects_anyone ||
                                           field->pending.list.count || cut_nodes->size),
                    "it has pending changes but no solution");
    archive_require(archive, !field->solved_for || field->solution.coarseness > 0, "coarseness: must be at least 1");
    archive_require(archive, field->pending.list.count <= MOST_PENDING_CHANGES, "it has too many pending changes");
}

static void archive_cache(Archive *archive, Fields *fields, SavedFields *work)
{
    const int32_t count = archive_open_list(archive, "list", fields->fields.count, INT32_MAX);
    if (archive->loading) work->cut_nodes = SCRATCH(archive, SavedCutNodes, count);
    Region *stand_in = (Region *)fields;
    for (FieldId id = 0; id < count && archive_ok(archive); id++) {
        archive_open_item(archive, id);
        FieldSpec spec = archive->loading ? (FieldSpec){0} : fields->fields.items[id].spec;
        ARCHIVE_RECORD(archive, &spec, SPEC);
        mask_archive(archive, &spec.mask);
        if (archive_loaded(archive)) add_saved_field(archive, fields, id, &spec, stand_in);
        if (spec.goal && archive_ok(archive))
            archive_field(archive, fields->level, &fields->fields.items[id],
                          work->cut_nodes ? &work->cut_nodes[id] : &(SavedCutNodes){0});
        archive_close(archive);
    }
    for (FieldId id = 0; id < fields->fields.count; id++)
        if (fields->fields.items[id].spec.goal == stand_in) fields->fields.items[id].spec.goal = NULL;
    archive_close(archive);
}

static void get_raster(void *source, int32_t index, void *out_record)
{
    const Fields *fields = source;
    const Raster *raster = fields->rasters.items[index];
    SavedRaster *saved = out_record;
    *saved = (SavedRaster){.radius = raster->radius, raster->coarseness, raster->passes};
    if (jobs_are_void(fields->level)) return;
    saved->begun = saved->prepared = saved->drawn = raster->owed && raster->owed == fields->level->settled_version;
    if (saved->drawn || !raster->passages || raster->version != fields->level->settled_version) return;
    saved->begun = true;
    saved->prepared = raster->stage > RASTER_PASSAGES;
    saved->drawn = raster->stage == RASTER_DONE;
    saved->spent = saved->drawn ? 0 : raster->spent;
}

static SavedJob describe_job(const FieldJob *job, const Level *level)
{
    if (job->stage == JOB_NONE) return (SavedJob){.coarseness = 1};
    const bool solving = job->stage == JOB_RUNNING && !jobs_are_void(level);
    return (SavedJob){job->stage,
                      job->field,
                      job->raster->coarseness,

                      solving && job->solver.congestion,
                      job->work_done,
                      solving ? job->solver.progress.spent : 0};
}

static void check_jobs(Archive *archive, const Fields *fields, const SavedJob *jobs, int32_t count)
{
    const ArchiveClaims claims = archive_claims(archive, "field", fields->fields.count);
    for (const SavedJob *job = jobs; job < jobs + count; job++)
        if (job->stage != JOB_NONE && archive_claim(archive, &claims, job->field))
            archive_require(archive, fields->fields.items[job->field].spec.goal, "field %d is free", job->field);
}

static void archive_work(Archive *archive, Fields *fields, SavedFields *work)
{
    work->raster_count = archive_open_list(archive, "rasters", fields->rasters.count, INT32_MAX);
    /* What each job was charged stands for these in the hash. */
    if (!archive->hashing)
        work->rasters = ARCHIVE_GATHER(archive, SavedRaster, get_raster, fields, work->raster_count, RASTER);
    archive_close(archive);

    for (int32_t i = 0; i < FIELD_JOBS; i++) work->jobs[i] = describe_job(&fields->jobs[i], fields->level);
    const int32_t count = archive_open_list(archive, "jobs", FIELD_JOBS, FIELD_JOBS);
    ARCHIVE_RECORDS(archive, work->jobs, count, JOB);
    if (archive_loaded(archive)) check_jobs(archive, fields, work->jobs, count);
    archive_close(archive);
}

uint64_t fields_layout(uint64_t stamp)
{
    const float constants[] = {FIELD_JOBS, MOST_PENDING_CHANGES, MOST_COARSENESS, CELL_ALLOWANCE, USUAL_RADIUS};
    return hash_floats(stamp, constants, COUNT_OF(constants));
}

SavedFields *fields_archive(Archive *archive, Fields *fields)
{
    SavedFields *loaded = archive->loading ? SCRATCH(archive, SavedFields, 1) : NULL;
    SavedFields *work = archive->loading ? loaded : &(SavedFields){0};
    if (!work) return NULL;
    archive_open(archive, "fields");
    archive_cache(archive, fields, work);
    ARCHIVE_RECORD(archive, fields, FIELDS);
    field_tables_archive(archive, fields, &work->tiles);
    Congestion *congestion = &fields->congestion;
    archive_traffic(archive, congestion);
    ARCHIVE_RECORD(archive, congestion, COUNTING);
    archive_require(archive,
                    congestion->traffic ? congestion->next_row < congestion->grid.height : !congestion->crowded,
                    "traffic is being counted off its grid");
    archive_work(archive, fields, work);
    archive_close(archive);
    return loaded;
}

bool fields_retain_saved(Fields *fields, FieldId id)
{
    if (id < 0 || id >= fields->fields.count || !fields->fields.items[id].spec.goal) return false;
    fields->fields.items[id].users++;
    return true;
}
