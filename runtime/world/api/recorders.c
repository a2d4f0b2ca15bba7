/* The calls that record a world. */
#include "world/api/checks.h"
#include "world/readers/defs.h"

enum { DEFAULT_RATE = 10, LEAST_MAX_BYTES = 1024 };

static ThrongStatus check_def(ThrongWorld *world, ThrongRecorderDef *def)
{
    Error *error = &world->error;
    TRY(check_number(error, "format", def->format, THRONG_FORMAT_RECORDING, THRONG_FORMAT_TRAJECTORIES));
    const bool text = def->format == THRONG_FORMAT_TRAJECTORIES;
    if (def->rate == 0) def->rate = text ? THRONG_TICKS_PER_SECOND : DEFAULT_RATE;
    if (def->rate < 0 || THRONG_TICKS_PER_SECOND % def->rate != 0)
        return FAIL(error, THRONG_ERROR_INVALID, "rate: must be 1, 2, 3, 5, 6, 10, 15 or 30, not %d", def->rate);
    const double most_bytes = text && def->file ? 0x1p53 : THRONG_MAX_RECORDING_BYTES;
    if (def->max_bytes == 0) def->max_bytes = most_bytes;
    TRY(check_number(error, "max_bytes", def->max_bytes, LEAST_MAX_BYTES, most_bytes));
    if (def->notes && strlen(def->notes) > THRONG_MAX_NOTES_BYTES)
        return FAIL(error, THRONG_ERROR_LIMIT, "notes: must be at most %d bytes", THRONG_MAX_NOTES_BYTES);
    return THRONG_OK;
}

ThrongStatus throng_world_record(ThrongWorld *world, const ThrongRecorderDef *given, ThrongRecorderId *out_id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    ThrongRecorderDef def = DEFAULT_DEFS.recorder;
    if (given) TRY(def_read(&def, sizeof def, given, 0, &world->error));
    TRY(check_def(world, &def));

    const WorldView view = world_view(world);
    return recorders_start(&world->recorders, &view, &def, &world->error, out_id);
}

static ThrongStatus find_recorder(ThrongWorld *world, ThrongRecorderId id, int32_t *out_index)
{
    TRY(world_peek(world));
    *out_index = recorders_find(&world->recorders, id);
    if (*out_index >= 0) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_GONE, "the recorder has ended");
}

ThrongStatus throng_recorder_info(ThrongWorld *world, ThrongRecorderId id, ThrongRecorderInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(find_recorder(world, id, &index));
    return recorder_describe(world->recorders.running.items[index], &world->error, info);
}

ThrongStatus throng_recorder_finish(ThrongWorld *world, ThrongRecorderId id, ThrongRecorderInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(world_enter(world));
    TRY(find_recorder(world, id, &index));
    const WorldView view = world_view(world);
    return recorders_finish(&world->recorders, &view, index, &world->error, info);
}

ThrongStatus throng_recorder_discard(ThrongWorld *world, ThrongRecorderId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(find_recorder(world, id, &index));
    recorders_remove(&world->recorders, &world->memory, index);
    return THRONG_OK;
}
