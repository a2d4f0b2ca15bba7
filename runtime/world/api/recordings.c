/* The calls that open a recording, read it and play it. */
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/recording/recording.h"

#include <stdio.h>

static ThrongStatus open_def(const ThrongRecordingDef *given, ThrongRecording **out_recording, Error *error)
{
    if (!out_recording) return FAIL(error, THRONG_ERROR_INVALID, "out_recording: must not be NULL");
    *out_recording = NULL;
    READ_DEF(ThrongRecordingDef, def, DEFAULT_DEFS.recording, given, 0, error);
    if (!def.bytes && def.byte_count > 0) return FAIL(error, THRONG_ERROR_INVALID, "bytes: must not be NULL");
    if (!def.allocate != !def.release) return FAIL(error, THRONG_ERROR_INVALID, "allocate: needs release as well");
    const Memory allocator = {.allocate = def.allocate, .release = def.release, .context = def.allocator_context};
    return recording_open(&allocator, def.bytes, def.byte_count, out_recording, error);
}

ThrongStatus throng_recording_open(const ThrongRecordingDef *def, ThrongRecording **out_recording, char *out_message,
                                   size_t message_size)
{
    USE_DEFAULT_FLOAT_MODE();
    Error error = {0};
    const ThrongStatus status = open_def(def, out_recording, &error);
    if (out_message) (void)snprintf(out_message, message_size, "%s", error.text);
    return status;
}

void throng_recording_close(ThrongRecording *recording) { recording_release(recording); }

static double in_seconds(int32_t tick) { return tick == INT32_MAX ? INFINITY : (double)tick / THRONG_TICKS_PER_SECOND; }

ThrongStatus throng_recording_info(const ThrongRecording *recording, ThrongRecordingInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!recording) return THRONG_ERROR_INVALID;
    const ThrongRecordingInfo filled = {
        .version = recording->version,
        .rate = recording->rate,
        .frames = recording->frames.count,
        .most_people = recording->most_people,
        .thing_count = recording->things.count,
        .kind_count = recording->kinds.count,
        .kinds = recording->kinds.items,
        .notes = recording->notes,
        .seconds = in_seconds(recording_ticks(recording)),
        .x = recording->x,
        .y = recording->y,
        .w = recording->w,
        .h = recording->h,
        .meter = recording->units.meter,
    };
    Error ignored;
    return def_write(info, &filled, sizeof filled, &ignored);
}

ThrongStatus throng_recording_thing_at(const ThrongRecording *recording, int32_t index, ThrongRecordedThing *info)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!recording || index < 0 || index >= recording->things.count) return THRONG_ERROR_INVALID;
    const RecordedThing *thing = &recording->things.items[index];
    const ThrongRecordedThing filled = {
        .thing = thing->type,
        .shape_count = thing->shape_count,
        .shapes = recording->shapes.items + thing->first_shape,
        .name = thing->name,
        .cost = thing->cost,
        .open = thing->open,
        .begins = in_seconds(thing->from_tick),
        .ends = in_seconds(thing->until_tick),
        .floor = thing->floor,
        .speed = thing->speed,
        .direction_x = thing->direction[0],
        .direction_y = thing->direction[1],
        .carry_x = thing->carry[0],
        .carry_y = thing->carry[1],
    };
    Error ignored;
    return def_write(info, &filled, sizeof filled, &ignored);
}

ThrongStatus throng_recording_floors(const ThrongRecording *recording, double seconds, ThrongRecordedFloors *info)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!recording || isnan(seconds)) return THRONG_ERROR_INVALID;
    /* Seconds do not hold ticks exactly, and this must agree with the times of things. */
    double tick = floor(seconds * THRONG_TICKS_PER_SECOND + 0.5);
    if (tick / THRONG_TICKS_PER_SECOND > seconds) tick--;
    const int32_t index = recording_layout_at(recording, tick);
    const RecordedLayout layout = index >= 0 ? recording->layouts.items[index] : (RecordedLayout){0};
    const ThrongRecordedFloors filled = {
        .floor_count = layout.floor_count,
        .seam_count = layout.seam_count,
        .link_count = layout.link_count,
        .floors = layout.floors,
        .seams = layout.seams,
        .links = layout.links,
        .begins = in_seconds(layout.tick),
        .ends = index + 1 < recording->layouts.count ? in_seconds(recording->layouts.items[index + 1].tick) : INFINITY,
    };
    Error ignored;
    return def_write(info, &filled, sizeof filled, &ignored);
}

static const double MOST_SPEED = 1000;

static ThrongStatus read_def(ThrongWorld *world, const ThrongPlaybackDef *given, ThrongPlaybackDef *def)
{
    Error *error = &world->error;
    *def = DEFAULT_DEFS.playback;
    if (given) TRY(def_read(def, sizeof *def, given, 0, error));
    const double farthest = 1e11 * world->crowd.units.meter;
    TRY(check_number(error, "time", def->time, -1e9, 1e9));
    TRY(check_number(error, "speed", def->speed, -MOST_SPEED, MOST_SPEED));
    TRY(check_number(error, "offset.x", def->x, -farthest, farthest));
    TRY(check_number(error, "offset.y", def->y, -farthest, farthest));
    return check_number(error, "angle", def->angle, -1000, 1000);
}

ThrongStatus throng_world_play(ThrongWorld *world, ThrongRecording *recording, const ThrongPlaybackDef *given,
                               ThrongPlaybackId *out_id)
{
    USE_DEFAULT_FLOAT_MODE();
    ThrongPlaybackDef def;
    TRY(world_enter(world));
    NEED(world, recording);
    NEED(world, out_id);
    TRY(read_def(world, given, &def));
    return playbacks_start(&world->playbacks, &world->memory, recording, &def, world->crowd.tick, &world->error,
                           out_id);
}

static ThrongStatus find_playback(ThrongWorld *world, ThrongPlaybackId id, int32_t *out_index)
{
    TRY(world_peek(world));
    *out_index = playbacks_find(&world->playbacks, id);
    if (*out_index >= 0) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_GONE, "the playback has been stopped");
}

ThrongStatus throng_playback_get(ThrongWorld *world, ThrongPlaybackId id, ThrongPlaybackDef *out_def)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(find_playback(world, id, &index));
    const ThrongPlaybackDef def = playback_get(world->playbacks.running.items[index], world->crowd.tick);
    return def_write(out_def, &def, sizeof def, &world->error);
}

ThrongStatus throng_playback_set(ThrongWorld *world, ThrongPlaybackId id, const ThrongPlaybackDef *given)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    ThrongPlaybackDef def;
    TRY(find_playback(world, id, &index));
    TRY(read_def(world, given, &def));
    playback_set(world->playbacks.running.items[index], &def, world->crowd.tick);
    return THRONG_OK;
}

ThrongStatus throng_playback_stop(ThrongWorld *world, ThrongPlaybackId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(find_playback(world, id, &index));
    playbacks_stop(&world->playbacks, &world->memory, index);
    return THRONG_OK;
}
