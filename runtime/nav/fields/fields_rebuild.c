/* Gives loaded fields their solutions, and their jobs the work that they had done. */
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

typedef struct Lender {
    const Fields *fields; /* NULL for none */
    Digests its, ours;
} Lender;

static bool same_traffic(const Field *a, const Field *b)
{
    if (!a->shaped_by_crowd || !b->shaped_by_crowd) return a->shaped_by_crowd == b->shaped_by_crowd;
    const int32_t cells = cell_grid_size(&a->traffic.grid);
    return cells > 0 && cells == cell_grid_size(&b->traffic.grid) &&
           memcmp((const void *)a->traffic.traffic, (const void *)b->traffic.traffic,
                  (size_t)cells * sizeof(Traffic)) == 0;
}

static void show_solution(Fields *fields, FieldId id, Solution solution)
{
    Field *field = &fields->fields.items[id];
    solution.version = field->solution.version;
    field->solution = solution;
    cache_show(fields, id);
}

static void borrow_solution(Fields *fields, FieldId id, Lender *lender)
{
    const Field *field = &fields->fields.items[id];
    for (FieldId other = 0; lender->fields && other < lender->fields->fields.count; other++) {
        const Field *old = &lender->fields->fields.items[other];
        if (old->hash == field->hash && old->solution.codes && old->solution.coarseness == field->solution.coarseness &&
            same_traffic(old, field) &&
            digest_at(&lender->its, old->solved_for) == digest_at(&lender->ours, field->solved_for))
            show_solution(fields, id, old->solution);
    }
}

static bool is_unsolved(const Field *field) { return field->solved_for && !field->solution.codes; }

/* Solves those from `first` on that share its level and its raster. */
static bool solve_alike(Fields *fields, FieldId first, const Level *past, Solver *solver)
{
    Raster raster = {.radius = fields->fields.items[first].question.radius,
                     fields->fields.items[first].solution.coarseness};
    bool solved = raster_prepare(&raster, past, &(Work){INT64_MAX}) && raster_draw(&raster, past, &(Work){INT64_MAX});
    for (FieldId id = first; solved && id < fields->fields.count; id++) {
        const Field *field = &fields->fields.items[id];
        if (!is_unsolved(field) || field->solved_for != past->version || field->question.radius != raster.radius ||
            field->solution.coarseness != raster.coarseness)
            continue;
        const Congestion *traffic = field->shaped_by_crowd && field->traffic.traffic ? &field->traffic : NULL;
        solved =
            solver_start(solver, past, &raster, &field->question, traffic) && solver_run(solver, &(Work){INT64_MAX});
        if (!solved) break;
        Solution solution = {0};
        solver_hand_over(solver, &solution, fields->memory);
        show_solution(fields, id, solution);
    }
    raster_free(&raster, fields->memory);
    return solved;
}

static void solve_the_rest(Archive *archive, Fields *fields)
{
    Solver *solver = &fields->lanes[0].solver;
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

/* One of another size is from a release that lays its nodes out otherwise, so the field is solved anew. */
static void cast_shadow(Archive *archive, Field *field, const Shadow *shadow)
{
    if (shadow->size != shadow_size(&field->solution)) {
        field->needed = field->solution.version;
        return;
    }
    field->doubts.shadow = NEW(archive->memory, uint8_t, shadow->size);
    if (archive_have(archive, field->doubts.shadow != NULL)) memcpy(field->doubts.shadow, shadow->bits, shadow->size);
}

static bool is_raster_for(const Raster *raster, const SavedRaster *saved)
{
    return raster->radius == saved->radius && raster->coarseness == saved->coarseness;
}

static bool borrow_raster(Fields *fields, const SavedRaster *saved, Lender *lender)
{
    const uint64_t version = fields->level->settled_version;
    for (int32_t i = 0; lender->fields && i < lender->fields->rasters.count; i++) {
        Raster *old = lender->fields->rasters.items[i];
        if (is_raster_for(old, saved) && raster_is_ready(old, fields->level) &&
            raster_is_ready(old, lender->its.level) &&
            digest_at(&lender->its, version) == digest_at(&lender->ours, version))
            return ARRAY_PUSH(fields->memory, fields->rasters, old);
    }
    return false;
}

static void replay_raster(Archive *archive, Fields *fields, const SavedRaster *saved, Lender *lender)
{
    const Level *level = fields->level;
    for (int32_t i = 0; i < fields->rasters.count; i++)
        if (!archive_require(archive, !is_raster_for(fields->rasters.items[i], saved), "a raster comes twice")) return;
    const bool begun = saved->begun && !jobs_are_void(level);
    if (begun && saved->drawn && borrow_raster(fields, saved, lender)) return;
    Raster *raster = cache_raster(fields, saved->radius, saved->coarseness);
    if (!archive_have(archive, raster != NULL) || !raster || !begun) return;
    const bool prepared = raster_prepare(raster, level, &(Work){saved->prepared ? INT64_MAX : saved->spent});
    if (archive_have(archive, saved->prepared ? prepared : raster->passages != NULL) && saved->prepared)
        raster_draw(raster, level, &(Work){saved->drawn ? INT64_MAX : saved->spent});
}

static void replay_job(Archive *archive, Fields *fields, Lane *lane, const SavedJob *saved)
{
    const Level *level = fields->level;
    const Question *question = &fields->fields.items[saved->field].question;
    lane->field = saved->field;
    lane->draft = saved->draft;
    lane->work_done = saved->work_done;
    lane->raster = cache_raster(fields, question->radius, saved->coarseness);
    if (!archive_have(archive, lane->raster != NULL) || !lane->raster) return;
    lane->stage = saved->stage;
    if (saved->stage != JOB_RUNNING || jobs_are_void(level)) return;
    if (lane->raster->version != level->settled_version || lane->raster->stage == RASTER_PASSAGES) {
        lane->stage = JOB_PREPARING;
        return;
    }
    const Congestion *traffic = saved->by_traffic && fields->congestion.traffic ? &fields->congestion : NULL;
    if (archive_have(archive, solver_start(&lane->solver, level, lane->raster, question, traffic)) &&
        raster_is_ready(lane->raster, level))
        solver_run(&lane->solver, &(Work){saved->spent});
}

void fields_rebuild(Archive *archive, Fields *fields, const SavedFields *work, const Fields *old)
{
    Lender lender = {old, {.level = old ? old->level : NULL}, {.level = fields->level}};
    for (FieldId id = 0; id < fields->fields.count; id++)
        if (is_unsolved(&fields->fields.items[id])) borrow_solution(fields, id, &lender);
    solve_the_rest(archive, fields);
    for (FieldId id = 0; id < fields->fields.count && archive_ok(archive); id++)
        if (work->shadows[id].size) cast_shadow(archive, &fields->fields.items[id], &work->shadows[id]);
    archive_have(archive, ARRAY_RESERVE(fields->memory, fields->rasters, work->raster_count));
    for (int32_t i = 0; i < work->raster_count && archive_ok(archive); i++)
        replay_raster(archive, fields, &work->rasters[i], &lender);
    for (int32_t i = 0; i < LANES && archive_ok(archive); i++)
        if (work->jobs[i].stage != JOB_NONE) replay_job(archive, fields, &fields->lanes[i], &work->jobs[i]);
}

void fields_unshare(const Fields *keeper, Fields *other)
{
    if (!keeper || !other) return;
    for (FieldId id = 0; id < other->fields.count; id++) {
        Solution *solution = &other->fields.items[id].solution;
        for (FieldId kept = 0; solution->codes && kept < keeper->fields.count; kept++)
            if (keeper->fields.items[kept].solution.codes == solution->codes) *solution = (Solution){0};
    }
    for (int32_t kept = 0; kept < keeper->rasters.count; kept++)
        for (int32_t i = other->rasters.count - 1; i >= 0; i--)
            if (other->rasters.items[i] == keeper->rasters.items[kept])
                other->rasters.items[i] = other->rasters.items[--other->rasters.count];
}
