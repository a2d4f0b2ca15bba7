#include "world/recording/recorders.h"

#include "base/core/sort.h"
#include "base/platform/output_file.h"
#include "world/draw/instances.h"
#include "world/readers/defs.h"
#include "world/recording/recorded_level.h"
#include "world/recording/recording.h"
#include "world/recording/trajectories.h"

_Static_assert((int)SLOT_BITS == SAMPLE_SLOT_BITS && SLOT_BITS + GENERATION_BITS == SAMPLE_ID_BITS,
               "the format of recordings holds ids in these two parts");

enum {
    FRAMES_PER_KEY = 32,
    END_BYTES = CHUNK_OVERHEAD + 4 + 4 * 8,
    WRITE_BYTES = 1 << 16 /* buffered before each write to the file */
};

struct Recorder {
    int32_t id;
    bool text;           /* trajectories */
    int32_t frame_ticks; /* from one frame to the next */
    double max_bytes;

    /* A restore may change the world's tick, its origin and the numbers of its kinds, so these are the recorder's own.
     */
    int32_t ticks;
    Units units;
    ARRAY(const char *) kinds;   /* the names, in the recording's order */
    ARRAY(int32_t) kind_indices; /* into those, by the world's number less 1 */
    int32_t kinds_written;

    int32_t frames, last_frame_tick;
    Box bounds; /* of every level so far, in metres from the origin */
    bool full;
    ThrongStatus status;
    Error error;

    RecordedFrame frame, before;
    InstanceList instances;
    ARRAY(uint64_t) keys;
    RecordedLevel level;
    CrcTables crc;
    ChunkWriter writer;
    double bytes_in_file;
    OutputFile file;
};

/* From the world's own metres to those of the recording. */
static Units shift_of(const WorldView *world, const Recorder *recorder)
{
    const Units *units = &world->crowd->units;
    const Vec2 origin = units_point_in(&recorder->units, units->origin_x, units->origin_y);
    return (Units){origin.x, origin.y, 1};
}

void recorders_mark_names(const Recorders *recorders, const Names *names)
{
    for (int32_t i = 0; i < recorders->running.count; i++) {
        const Recorder *recorder = recorders->running.items[i];
        for (int32_t kind = 0; kind < recorder->kinds.count; kind++)
            names_mark_text(names, recorder->kinds.items[kind]);
    }
}

/* The recorder keeps its names from being freed, so they compare as pointers. */
static bool update_kinds(const WorldView *world, Recorder *recorder)
{
    const Profiles *profiles = &world->crowd->profiles;
    for (int32_t i = 0; i + 1 < profiles->kinds.count; i++) {
        const char *name = name_text(profiles->kinds.items[i + 1]->name);
        if (i == recorder->kind_indices.count && !ARRAY_PUSH(world->crowd->memory, recorder->kind_indices, 0))
            return false;
        int32_t *index = &recorder->kind_indices.items[i];
        if (*index < recorder->kinds.count && recorder->kinds.items[*index] == name) continue;
        for (*index = 0; *index < recorder->kinds.count && recorder->kinds.items[*index] != name;) ++*index;
        if (*index == recorder->kinds.count && !ARRAY_PUSH(world->crowd->memory, recorder->kinds, name)) return false;
    }
    return true;
}

static bool capture(const WorldView *world, Recorder *recorder)
{
    const RecordedFrame spare = recorder->before;
    recorder->before = recorder->frame;
    recorder->frame = spare;
    recorder->frame.count = 0;
    /* In metres from the origin, floats are exact enough. */
    if (!update_kinds(world, recorder) ||
        !instances_of_everybody(world, shift_of(world, recorder), &recorder->instances))
        return false;
    const ThrongInstance *instances = recorder->instances.items;
    const int32_t count = recorder->instances.count;
    if (count == 0) return true;
    if (!ARRAY_RESERVE(world->crowd->memory, recorder->keys, 2 * (int64_t)count) ||
        !ARRAY_RESERVE(world->crowd->memory, recorder->frame, count))
        return false;
    uint64_t *keys = recorder->keys.items;
    for (int32_t i = 0; i < count; i++) keys[i] = (uint64_t)id_slot((uint64_t)instances[i].id) << 32U | (uint32_t)i;
    const uint64_t *sorted = sort_keys_by_value(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++) {
        const ThrongInstance *instance = &instances[(uint32_t)sorted[i]];
        const int32_t kind = instance->kind > 0 ? FIRST_NAMED_KIND + recorder->kind_indices.items[instance->kind - 1]
                                                : KIND_BY_DEFAULT + instance->kind;
        recorder->frame.items[i] = sample_of(instance, kind);
    }
    recorder->frame.count = count;
    return true;
}

static void write_head(Recorder *recorder, const char *notes)
{
    ChunkWriter *writer = &recorder->writer;
    put_bytes(writer, RECORDING_SIGNATURE, SIGNATURE_BYTES);
    put_u32(writer, RECORDING_VERSION);
    const int32_t start = chunk_begin(writer, "HEAD");
    put_varint(writer, (uint32_t)(THRONG_TICKS_PER_SECOND / recorder->frame_ticks));
    put_f64(writer, recorder->units.meter);
    put_f64(writer, recorder->units.origin_x);
    put_f64(writer, recorder->units.origin_y);
    put_text(writer, notes);
    chunk_end(writer, &recorder->crc, start);
}

static void write_frame(const WorldView *world, Recorder *recorder)
{
    ChunkWriter *writer = &recorder->writer;
    for (; recorder->kinds_written < recorder->kinds.count; recorder->kinds_written++) {
        const int32_t start = chunk_begin(writer, "KIND");
        put_text(writer, recorder->kinds.items[recorder->kinds_written]);
        chunk_end(writer, &recorder->crc, start);
    }
    recorded_level_write(&recorder->level, world, recorder->ticks, writer, &recorder->crc);
    const Units shift = shift_of(world, recorder);
    const Vec2 origin = vec((float)shift.origin_x, (float)shift.origin_y);
    const Box level = crowd_bounds(world->crowd);
    recorder->bounds = box_union(recorder->bounds, (Box){vec_add(level.low, origin), vec_add(level.high, origin)});

    const bool is_key = recorder->frames % FRAMES_PER_KEY == 0;
    const int32_t start = chunk_begin(writer, is_key ? "KEYF" : "MOVE");
    put_varint(writer, (uint32_t)recorder->ticks);
    frame_write(writer, is_key ? &(RecordedFrame){0} : &recorder->before, &recorder->frame);
    chunk_end(writer, &recorder->crc, start);
}

static void write_end(Recorder *recorder)
{
    ChunkWriter *writer = &recorder->writer;
    const Units *units = &recorder->units;
    const Box bounds = recorder->bounds;
    const int32_t start = chunk_begin(writer, "DONE");
    put_u32(writer, (uint32_t)recorder->frames);
    put_f64(writer, units_x_out(units, bounds.low.x));
    put_f64(writer, units_y_out(units, bounds.low.y));
    put_f64(writer, units_length_out(units, bounds.high.x - bounds.low.x));
    put_f64(writer, units_length_out(units, bounds.high.y - bounds.low.y));
    chunk_end(writer, &recorder->crc, start);
}

static ThrongStatus file_status(Recorder *recorder, bool succeeded)
{
    return succeeded ? THRONG_OK : FAIL(&recorder->error, THRONG_ERROR_FILE, "%s", recorder->file.failure);
}

static ThrongStatus flush(Recorder *recorder, int32_t least_bytes)
{
    ChunkWriter *writer = &recorder->writer;
    if (writer->failed) return FAIL_MEMORY(&recorder->error);
    if (!recorder->file.is_open || writer->bytes.count < least_bytes) return THRONG_OK;
    TRY(file_status(recorder, output_file_write(&recorder->file, writer->bytes.items, (size_t)writer->bytes.count)));
    recorder->bytes_in_file += writer->bytes.count;
    writer->bytes.count = 0;
    return THRONG_OK;
}

/* A frame that does not fit is dropped, and the recorder takes no more. */
static ThrongStatus add_frame(const WorldView *world, Recorder *recorder)
{
    ChunkWriter *writer = &recorder->writer;
    const int32_t start = writer->bytes.count;
    if (!capture(world, recorder)) return FAIL_MEMORY(&recorder->error);
    if (recorder->text) trajectories_write_frame(writer, &recorder->units, &recorder->frame, recorder->frames);
    else write_frame(world, recorder);
    recorder->full = recorder->bytes_in_file + writer->bytes.count + END_BYTES > recorder->max_bytes ||
                     recorder->kinds.count > MOST_RECORDED_KINDS ||
                     recorder->ticks > MOST_RECORDED_TICKS - THRONG_TICKS_PER_SECOND;
    if (recorder->full && recorder->frames == 0)
        return FAIL(&recorder->error, THRONG_ERROR_LIMIT, "the first frame is over the limits of a recording");
    if (recorder->full) {
        writer->bytes.count = start;
    } else {
        recorder->frames++;
        recorder->last_frame_tick = recorder->ticks;
    }
    return flush(recorder, WRITE_BYTES);
}

static bool is_recording(const Recorder *recorder) { return recorder->status == THRONG_OK && !recorder->full; }

void recorders_watch(Recorders *recorders, const WorldView *world)
{
    for (int32_t i = 0; i < recorders->running.count; i++) {
        Recorder *recorder = recorders->running.items[i];
        if (!is_recording(recorder)) continue;
        if (recorder->ticks % recorder->frame_ticks == 0) recorder->status = add_frame(world, recorder);
        recorder->ticks++;
    }
}

/* A recording ends on the very last tick. Trajectories cannot, as their frames are evenly spaced. */
static ThrongStatus complete(const WorldView *world, Recorder *recorder)
{
    TRY(recorder->status);
    if (is_recording(recorder) && (!recorder->text || recorder->ticks % recorder->frame_ticks == 0))
        TRY(add_frame(world, recorder));
    if (!recorder->text) write_end(recorder);
    TRY(flush(recorder, 0));
    return recorder->file.is_open ? file_status(recorder, output_file_commit(&recorder->file)) : THRONG_OK;
}

void recorders_remove(Recorders *recorders, Memory *memory, int32_t index)
{
    Recorder **items = recorders->running.items;
    Recorder *recorder = items[index];
    output_file_abandon(&recorder->file);
    ARRAY_FREE(memory, recorder->frame);
    ARRAY_FREE(memory, recorder->before);
    ARRAY_FREE(memory, recorder->instances);
    ARRAY_FREE(memory, recorder->keys);
    ARRAY_FREE(memory, recorder->kinds);
    ARRAY_FREE(memory, recorder->kind_indices);
    ARRAY_FREE(memory, recorder->writer.bytes);
    recorded_level_free(&recorder->level, memory);
    memory_free(memory, recorder);
    items[index] = items[--recorders->running.count];
}

void recorders_free(Recorders *recorders, Memory *memory, const WorldView *world)
{
    while (recorders->running.count > 0) {
        Recorder *recorder = recorders->running.items[0];
        if (recorder->file.is_open) (void)complete(world, recorder);
        recorders_remove(recorders, memory, 0);
    }
    ARRAY_FREE(memory, recorders->running);
    memory_free(memory, recorders->lent);
}

ThrongStatus recorders_start(Recorders *recorders, const WorldView *world, const ThrongRecorderDef *def, Error *error,
                             ThrongRecorderId *out_id)
{
    const bool has_room = ARRAY_RESERVE(world->crowd->memory, recorders->running, recorders->running.count + 1);
    Recorder *recorder = has_room ? NEW(world->crowd->memory, Recorder, 1) : NULL;
    if (!recorder) return FAIL_MEMORY(error);
    recorders->running.items[recorders->running.count++] = recorder;
    recorder->text = def->format == THRONG_FORMAT_TRAJECTORIES;
    recorder->frame_ticks = THRONG_TICKS_PER_SECOND / def->rate;
    recorder->max_bytes = def->max_bytes;
    recorder->units = world->crowd->units;
    recorder->bounds = crowd_bounds(world->crowd);
    recorder->writer.memory = world->crowd->memory;
    crc_tables_init(&recorder->crc);
    if (recorder->text) trajectories_write_header(&recorder->writer, def->rate);
    else write_head(recorder, def->notes);

    /* Writing the header at once finds a disk that is full already. */
    ThrongStatus status = def->file ? file_status(recorder, output_file_open(&recorder->file, def->file)) : THRONG_OK;
    if (status == THRONG_OK) status = flush(recorder, 0);
    if (status == THRONG_OK) {
        *out_id = recorder->id = ++recorders->last_id;
    } else {
        *error = recorder->error;
        recorders_remove(recorders, world->crowd->memory, recorders->running.count - 1);
    }
    return status;
}

int32_t recorders_find(const Recorders *recorders, ThrongRecorderId id)
{
    for (int32_t i = 0; i < recorders->running.count; i++)
        if (recorders->running.items[i]->id == id) return i;
    return -1;
}

static ThrongStatus describe(Error *error, const Recorder *recorder, const uint8_t *bytes, ThrongRecorderInfo *info)
{
    if (recorder->status != THRONG_OK) *error = recorder->error;
    TRY(recorder->status);
    const ThrongRecorderInfo filled = {
        .frames = recorder->frames,
        .seconds = (double)recorder->last_frame_tick / THRONG_TICKS_PER_SECOND,
        .byte_count = recorder->bytes_in_file + recorder->writer.bytes.count,
        .bytes = bytes,
        .full = recorder->full,
    };
    return info ? def_write(info, &filled, sizeof filled, error) : THRONG_OK;
}

ThrongStatus recorder_describe(const Recorder *recorder, Error *error, ThrongRecorderInfo *info)
{
    return describe(error, recorder, NULL, info);
}

ThrongStatus recorders_finish(Recorders *recorders, const WorldView *world, int32_t index, Error *error,
                              ThrongRecorderInfo *info)
{
    Recorder *recorder = recorders->running.items[index];
    if (recorder->status == THRONG_OK) TRY(describe(error, recorder, NULL, info)); /* a bad `info` loses nothing */
    const bool in_memory = !recorder->file.is_open;
    recorder->status = complete(world, recorder);
    const ThrongStatus status = describe(error, recorder, in_memory ? recorder->writer.bytes.items : NULL, info);
    if (status == THRONG_OK && in_memory) {
        memory_free(world->crowd->memory, recorders->lent);
        recorders->lent = recorder->writer.bytes.items;
        recorder->writer.bytes.items = NULL;
    }
    recorders_remove(recorders, world->crowd->memory, index);
    return status;
}
