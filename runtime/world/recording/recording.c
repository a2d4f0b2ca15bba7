#include "world/recording/recording.h"

#include <string.h>

static ThrongStatus check_signature(const uint8_t *bytes, size_t count, Error *error)
{
    if (count == 0) return FAIL(error, THRONG_ERROR_INVALID, "byte 0: it is empty");
    if (memcmp(bytes, RECORDING_SIGNATURE, count < SIGNATURE_BYTES ? count : SIGNATURE_BYTES) != 0)
        return FAIL(error, THRONG_ERROR_INVALID, "byte 0: it is not a throng recording");
    if (count > THRONG_MAX_RECORDING_BYTES)
        return FAIL(error, THRONG_ERROR_LIMIT, "it is too large: %zu bytes, and the limit is %d", count,
                    THRONG_MAX_RECORDING_BYTES);
    if (count < SIGNATURE_BYTES + 4)
        return FAIL(error, THRONG_ERROR_INVALID, "byte %zu: it is truncated in its header", count);
    const uint32_t version = take_u32(&(ChunkReader){.at = bytes + SIGNATURE_BYTES, .end = bytes + count});
    if (version >= 1 && version <= RECORDING_VERSION) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_INVALID,
                "byte %d: its format is version %u, %s; this throng reads up to version %d", SIGNATURE_BYTES, version,
                version ? "which is newer" : "which is corrupt", RECORDING_VERSION);
}

/* Lengths come first, so that a truncated file is refused without reading it all. */
static ThrongStatus check_chunks(const uint8_t *bytes, size_t count, const CrcTables *crc, Error *error)
{
    ChunkReader reader = {.at = bytes + SIGNATURE_BYTES + 4, .end = bytes + count};
    for (bool ended = false; !ended;) {
        const uint8_t *chunk = reader.at;
        const size_t place = (size_t)(chunk - bytes);
        if (reader_left(&reader) < CHUNK_OVERHEAD)
            return FAIL(error, THRONG_ERROR_INVALID, "byte %zu: it is truncated, and lacks its end", place);
        ended = memcmp(chunk, "DONE", TAG_BYTES) == 0;
        reader.at += TAG_BYTES;
        const uint32_t size = take_u32(&reader);
        if (size > reader_left(&reader) - 4)
            return FAIL(error, THRONG_ERROR_INVALID,
                        "byte %zu: it is truncated or corrupt: a chunk of %u bytes begins, and %zu are left", place,
                        size, reader_left(&reader) - 4);
        reader.at += size;
        const uint32_t stored = take_u32(&reader);
        if (crc && stored != crc_of(crc, chunk, CHUNK_HEAD_BYTES + (size_t)size))
            return FAIL(error, THRONG_ERROR_INVALID, "byte %zu: it is corrupt: this chunk's checksum is wrong", place);
    }
    if (reader_left(&reader) == 0) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_INVALID, "byte %zu: it is corrupt: bytes follow its end",
                count - reader_left(&reader));
}

ThrongStatus recording_open(const Memory *allocator, const uint8_t *bytes, size_t count,
                            ThrongRecording **out_recording, Error *error)
{
    CrcTables crc;
    crc_tables_init(&crc);
    TRY(check_signature(bytes, count, error));
    TRY(check_chunks(bytes, count, NULL, error));
    TRY(check_chunks(bytes, count, &crc, error));

    Memory memory = *allocator;
    ThrongRecording *recording = NEW(&memory, ThrongRecording, 1);
    if (!recording) return FAIL_MEMORY(error);
    recording->memory = memory;
    atomic_init(&recording->users, 1);
    recording->bytes = NEW(&recording->memory, uint8_t, count);
    if (recording->bytes) memcpy(recording->bytes, bytes, count);
    const ThrongStatus status = recording->bytes ? recording_parse(recording, count, error) : FAIL_MEMORY(error);
    if (status == THRONG_OK) *out_recording = recording;
    else recording_release(recording);
    return status;
}

void recording_retain(ThrongRecording *recording) { atomic_fetch_add(&recording->users, 1); }

void recording_release(ThrongRecording *recording)
{
    if (!recording || atomic_fetch_sub(&recording->users, 1) > 1) return;
    Memory memory = recording->memory;
    ARRAY_FREE(&memory, recording->kinds);
    ARRAY_FREE(&memory, recording->frames);
    ARRAY_FREE(&memory, recording->things);
    ARRAY_FREE(&memory, recording->shapes);
    ARRAY_FREE(&memory, recording->points);
    ARRAY_FREE(&memory, recording->layouts);
    ARRAY_FREE(&memory, recording->shape_users);
    for (int32_t i = 0; i < recording->blocks.count; i++) memory_free(&memory, recording->blocks.items[i]);
    ARRAY_FREE(&memory, recording->blocks);
    memory_free(&memory, recording->bytes);
    memory_free(&memory, recording);
}

int32_t recording_frame_at(const ThrongRecording *recording, double tick)
{
    int32_t low = 0;
    for (int32_t high = recording->frames.count; high - low > 1;) {
        const int32_t middle = low + (high - low) / 2;
        if (recording->frames.items[middle].tick <= tick) low = middle;
        else high = middle;
    }
    return low;
}

int32_t recording_layout_at(const ThrongRecording *recording, double tick)
{
    int32_t low = -1;
    for (int32_t high = recording->layouts.count; high - low > 1;) {
        const int32_t middle = low + (high - low) / 2;
        if (recording->layouts.items[middle].tick <= tick) low = middle;
        else high = middle;
    }
    return low;
}

void recording_decode(const ThrongRecording *recording, int32_t index, const RecordedFrame *before,
                      RecordedFrame *out_frame)
{
    const FrameEntry *entry = &recording->frames.items[index];
    ChunkReader reader = {.at = recording->bytes + entry->start, .end = recording->bytes + entry->start + entry->size};
    frame_read(&reader, NULL, recording->version, FIRST_NAMED_KIND + recording->kinds.count,
               entry->key == index ? &(RecordedFrame){0} : before, out_frame);
}
