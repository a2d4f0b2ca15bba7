/* Mends the checksums of what it is given, so that damage reaches the parser behind them, and then plays whatever is
 * accepted. Both libFuzzer and the seeded target call it. */
#include "world/recording/chunks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool recording_try(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition) abort();
}

static void mend_checksums(uint8_t *bytes, size_t size)
{
    CrcTables crc;
    crc_tables_init(&crc);
    for (size_t at = SIGNATURE_BYTES + 4; at + CHUNK_OVERHEAD <= size;) {
        const size_t payload = take_u32(&(ChunkReader){.at = bytes + at + TAG_BYTES, .end = bytes + size});
        if (payload > size - at - CHUNK_OVERHEAD) return;
        const uint32_t checksum = crc_of(&crc, bytes + at, CHUNK_HEAD_BYTES + payload);
        at += CHUNK_HEAD_BYTES + payload;
        for (uint32_t i = 0; i < 4; i++) bytes[at++] = (uint8_t)(checksum >> 8 * i);
    }
}

static void read_shapes(const ThrongShape *shapes, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < 2 * shapes[i].point_count; k++) require(isfinite(shapes[i].points[k]));
}

static void read_names(const char *const *names)
{
    for (; names && *names; names++) require(strlen(*names) > 0);
}

static void read_floors(const ThrongRecording *recording)
{
    ThrongRecordedFloors all = {.size = sizeof all};
    do {
        const double time = all.ends;
        require(throng_recording_floors(recording, time, &all) == THRONG_OK && all.begins <= time && time < all.ends);
        for (int32_t i = 0; i < all.floor_count; i++) {
            const ThrongFloorDef *floor = &all.floors[i];
            read_names((const char *[]){floor->name, NULL});
            read_shapes(floor->shapes, floor->shape_count);
            for (int32_t k = 0; k < floor->columns * floor->rows; k++) require(isfinite(floor->heights[k]));
        }
        for (int32_t i = 0; i < all.seam_count; i++)
            read_names((const char *[]){all.seams[i].left, all.seams[i].right, NULL});
        for (int32_t i = 0; i < all.link_count; i++) {
            read_shapes(all.links[i].shapes, all.links[i].shape_count);
            read_names(all.links[i].floors);
            read_names(all.links[i].by);
        }
    } while (isfinite(all.ends));
}

static void read_level(const ThrongRecording *recording, int32_t thing_count)
{
    for (int32_t i = 0; i < thing_count; i++) {
        ThrongRecordedThing thing = {.size = sizeof thing};
        require(throng_recording_thing_at(recording, i, &thing) == THRONG_OK && thing.begins <= thing.ends);
        require(!thing.name || strlen(thing.name) > 0);
        read_names((const char *[]){thing.floor, NULL});
        read_shapes(thing.shapes, thing.shape_count);
    }
}

static void draw(ThrongWorld *world, int32_t most_people)
{
    const ThrongInstance *instances;
    int32_t count;
    require(throng_world_instances(world, NULL, &instances, &count) == THRONG_OK && count <= most_people);
    for (const ThrongInstance *one = instances; one < instances + count; one++) {
        require(isfinite(one->x + one->y + one->z + one->heading + one->bank + one->speed));
        require(one->radius > 0 && one->floor == 0 && one->speed >= 0 && one->phase >= 0 && one->phase < 1);
        require(one->kind >= -1 && one->kind <= 0 && one->id >= 0x1p46 && one->id < 0x1p47);
    }
}

static void play(ThrongRecording *recording, const ThrongRecordingInfo *info)
{
    static ThrongWorld *world;
    if (!world) {
        require(throng_world_create(&(ThrongWorldDef){.size = sizeof(ThrongWorldDef), .threads = 1}, &world) ==
                THRONG_OK);
        const ThrongSceneDef scene = {.size = sizeof scene, .w = 20, .h = 20, .meter = 1};
        require(throng_world_apply(world, &scene) == THRONG_OK);
    }
    static const double SHARES[] = {0, 0.013, 0.5, 0.52, 1, 0.99, 0.3};
    ThrongPlaybackId playback;
    require(throng_world_play(world, recording, NULL, &playback) == THRONG_OK);
    for (int32_t i = 0; i < COUNT_OF(SHARES); i++) {
        const ThrongPlaybackDef def = {.size = sizeof def, .time = SHARES[i] * info->seconds, .speed = 1};
        require(throng_playback_set(world, playback, &def) == THRONG_OK);
        draw(world, info->most_people);
    }
    require(throng_playback_stop(world, playback) == THRONG_OK);
}

bool recording_try(const uint8_t *data, size_t size)
{
    uint8_t *bytes = malloc(size + !size);
    require(bytes);
    memcpy(bytes, data, size);
    mend_checksums(bytes, size);
    const ThrongRecordingDef def = {.size = sizeof def, .bytes = bytes, .byte_count = size};
    ThrongRecording *recording;
    char message[256];
    const ThrongStatus status = throng_recording_open(&def, &recording, message, sizeof message);
    free(bytes);
    if (status == THRONG_OK) {
        ThrongRecordingInfo info = {.size = sizeof info};
        require(throng_recording_info(recording, &info) == THRONG_OK);
        read_level(recording, info.thing_count);
        read_floors(recording);
        play(recording, &info);
        throng_recording_close(recording);
    } else {
        require(status == THRONG_ERROR_INVALID && strncmp(message, "byte ", 5) == 0);
    }
    return status == THRONG_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    recording_try(data, size);
    return 0;
}
