#include "world/recording/playbacks.h"

#include "world/recording/recording.h"
#include "world/scene/defs.h"
#include "world/step/world.h"

static const double MOST_SPEED = 1000;
static const float JUMP = 2; /* m beyond what its speed explains, from which a move between frames is a teleport */

struct Playback {
    int32_t id;
    int32_t series; /* from 1; it goes above each recorded id, so that no two on screen are alike */
    ThrongRecording *recording;
    ThrongPlaybackDef def; /* its `time` is that at `since_tick` */
    int64_t since_tick;
    Vec2 turn, shift; /* from the recording's metres to the world's */

    int32_t index; /* of `frame`, or -1 */
    Frame frame, next;
    int32_t *kinds; /* the world's number for each of the recording's */
};

/* In the recording's ticks, `lag` ticks of the world from now. */
static double position_of(const ThrongWorld *world, const Playback *playback, double lag)
{
    const ThrongPlaybackDef *def = &playback->def;
    const double length = recording_ticks(playback->recording);
    double elapsed = (double)(world->crowd.tick - playback->since_tick);
    /* Drawing lags the tick, but must not show what came before a seek. */
    elapsed = elapsed >= 0 ? fmax(elapsed + lag, 0) : elapsed + lag;
    double tick = def->time * THRONG_TICKS_PER_SECOND + (def->paused ? 0 : elapsed * def->speed);
    if (fabs(tick - floor(tick + 0.5)) < 1e-6) tick = floor(tick + 0.5); /* seconds do not hold ticks exactly */
    if (def->loop && length > 0) tick -= length * floor(tick / length);
    return fmin(fmax(tick, 0), length);
}

static void decode_next(Playback *playback, int32_t index)
{
    const Frame spare = playback->frame;
    playback->frame = playback->next;
    playback->next = spare;
    playback->next.count = 0;
    if (index < playback->recording->frames.count)
        recording_decode(playback->recording, index, &playback->frame, &playback->next);
}

static void wind_to(Playback *playback, int32_t index)
{
    const int32_t key = playback->recording->frames.items[index].key;
    if (playback->index < 0 || playback->index > index || playback->index < key - 1) {
        decode_next(playback, key);
        playback->index = key - 1;
    }
    for (; playback->index < index; playback->index++) decode_next(playback, playback->index + 2);
}

/* By name, and anew each time, since a reload may bring a kind that was missing. */
static void match_kinds(const ThrongWorld *world, Playback *playback)
{
    playback->kinds[KIND_OF_BODY] = -1;
    for (int32_t i = 0; i < playback->recording->kinds.count; i++) {
        const Name *name = names_find(&world->names, playback->recording->kinds.items[i]);
        const Kind *kind = name ? profiles_kind(&world->crowd.profiles, name) : NULL;
        playback->kinds[FIRST_NAMED_KIND + i] = kind ? kind->number : 0;
    }
}

static Vec2 placed(const Playback *playback, Vec2 point)
{
    return vec_add(vec_turn(point, playback->turn), playback->shift);
}

/* Anew each time too, since a restore may move the world's origin. */
static void find_place(const ThrongWorld *world, Playback *playback)
{
    const ThrongPlaybackDef *def = &playback->def;
    const ThrongRecording *recording = playback->recording;
    const Units *recorded = &recording->units;
    const Units *units = &world->crowd.units;
    const double middle_x = recording->x + recording->w / 2;
    const double middle_y = recording->y + recording->h / 2;
    const double scale = units->meter / recorded->meter;
    playback->turn = def->angle == 0 ? vec(1, 0) : vec_from_angle(angle_wrap((float)def->angle));
    playback->shift = vec_sub(units_point_in(units, middle_x * scale + def->x, middle_y * scale + def->y),
                              vec_turn(units_point_in(recorded, middle_x, middle_y), playback->turn));
}

static Box placed_extent(const Playback *playback)
{
    const Box box = playback->recording->extent;
    const Vec2 corners[] = {box.high, vec(box.low.x, box.high.y), vec(box.high.x, box.low.y)};
    Box extent = box_around(placed(playback, box.low), 0);
    for (int32_t i = 0; i < COUNT_OF(corners); i++)
        extent = box_union(extent, box_around(placed(playback, corners[i]), 0));
    return extent;
}

static float change_of(const Sample *from, const Sample *to, Channel channel)
{
    return (float)channel_wrap(channel, (uint32_t)to->values[channel] - (uint32_t)from->values[channel]);
}

static float between(const Sample *from, const Sample *to, Channel channel, float share)
{
    return (float)from->values[channel] + share * change_of(from, to, channel);
}

static bool is_teleport(const Sample *from, const Sample *to, float seconds)
{
    const float speed = (float)max_int(from->values[CHANNEL_SPEED], to->values[CHANNEL_SPEED]) / CENTIMETRES;
    const float reach = (JUMP + 2 * speed * seconds) * MILLIMETRES;
    const Vec2 move = vec(change_of(from, to, CHANNEL_X), change_of(from, to, CHANNEL_Y));
    return vec_dot(move, move) > reach * reach;
}

/* A stride only goes forward, however much of it passes between two frames. */
static float phase_between(const Sample *from, const Sample *to, float share)
{
    const float change = change_of(from, to, CHANNEL_PHASE) / PHASE_STEPS;
    const float phase = 1 + (float)from->values[CHANNEL_PHASE] / PHASE_STEPS + share * (change + (change < -0.05F));
    return phase - (float)(int32_t)phase;
}

static bool draw_sample(ThrongWorld *world, const Playback *playback, Box view, const Sample *from, const Sample *to,
                        float share)
{
    const Identity *identity = &from->identity;
    const float radius = (float)identity->radius / MILLIMETRES;
    const Vec2 recorded = vec(between(from, to, CHANNEL_X, share), between(from, to, CHANNEL_Y, share));
    const Vec2 position = placed(playback, vec_scale(recorded, 1.0F / MILLIMETRES));
    if (!box_contains(box_grow(view, radius), position)) return true;
    const Units *units = &world->crowd.units;
    const float angle_step = 2 * PI / ANGLE_STEPS;
    const float pace = playback->def.paused ? 1 : fabsf((float)playback->def.speed);
    const ThrongInstance instance = {
        .id = (double)(int64_t)((uint64_t)playback->series << (uint32_t)SAMPLE_ID_BITS | sample_id(from)),
        .x = (float)units_x_out(units, position.x),
        .y = (float)units_y_out(units, position.y),
        .z = (float)units_length_out(units, between(from, to, CHANNEL_Z, share) / MILLIMETRES),
        .heading = angle_wrap(between(from, to, CHANNEL_HEADING, share) * angle_step + (float)playback->def.angle),
        .bank = between(from, to, CHANNEL_BANK, share) * angle_step,
        .speed = (float)units_length_out(units, between(from, to, CHANNEL_SPEED, share) / CENTIMETRES * pace),
        .radius = (float)units_length_out(units, radius),
        .phase = phase_between(from, to, share),
        .tint = (uint32_t)identity->tint,
        .kind = playback->kinds[identity->kind],
        .variant = identity->variant,
        .accessory = identity->accessory,
        .level = level_of_detail(&world->crowd.tiers, position),
        .tier = identity->tier,
    };
    return ARRAY_PUSH(&world->memory, world->instances, instance);
}

static bool draw_playback(ThrongWorld *world, Playback *playback, Box view, float alpha)
{
    find_place(world, playback);
    if (!box_overlaps(placed_extent(playback), view)) return true;
    const ThrongRecording *recording = playback->recording;
    const double tick = position_of(world, playback, (double)alpha - 1);
    wind_to(playback, recording_frame_at(recording, tick));
    match_kinds(world, playback);
    const FrameEntry *entry = &recording->frames.items[playback->index];
    const int32_t gap = playback->index + 1 < recording->frames.count ? entry[1].tick - entry->tick : 1;
    const float share = (float)((tick - entry->tick) / gap);

    const Frame *next = &playback->next;
    int32_t passed = 0;
    for (int32_t i = 0; i < playback->frame.count; i++) {
        const Sample *from = &playback->frame.items[i];
        while (passed < next->count && next->items[passed].identity.slot < from->identity.slot) passed++;
        const bool goes_on = passed < next->count && sample_id(&next->items[passed]) == sample_id(from) &&
                             !is_teleport(from, &next->items[passed], (float)gap * TICK_SECONDS);
        if (!draw_sample(world, playback, view, from, goes_on ? &next->items[passed] : from, share)) return false;
    }
    return true;
}

bool playbacks_draw(ThrongWorld *world, Box view, float alpha)
{
    for (int32_t i = 0; i < world->playbacks.running.count; i++)
        if (!draw_playback(world, world->playbacks.running.items[i], view, alpha)) return false;
    return true;
}

static void free_playback(Memory *memory, Playback *playback)
{
    recording_release(playback->recording);
    ARRAY_FREE(memory, playback->frame);
    ARRAY_FREE(memory, playback->next);
    memory_free(memory, playback->kinds);
    memory_free(memory, playback);
}

void playbacks_free(ThrongWorld *world)
{
    for (int32_t i = 0; i < world->playbacks.running.count; i++)
        free_playback(&world->memory, world->playbacks.running.items[i]);
    ARRAY_FREE(&world->memory, world->playbacks.running);
}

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

static void direct(const ThrongWorld *world, Playback *playback, const ThrongPlaybackDef *def)
{
    playback->def = *def;
    playback->since_tick = world->crowd.tick;
}

static int32_t free_series(const Playbacks *playbacks)
{
    bool taken[THRONG_MAX_PLAYBACKS + 1] = {0};
    for (int32_t i = 0; i < playbacks->running.count; i++) taken[playbacks->running.items[i]->series] = true;
    int32_t series = 1;
    while (taken[series]) series++;
    return series;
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
    Memory *memory = &world->memory;
    Playbacks *playbacks = &world->playbacks;
    if (playbacks->running.count == THRONG_MAX_PLAYBACKS)
        return FAIL(&world->error, THRONG_ERROR_LIMIT, "at most %d recordings play at once", THRONG_MAX_PLAYBACKS);

    Playback *playback = NEW(memory, Playback, 1);
    if (!playback) return FAIL_MEMORY(&world->error);
    recording_retain(recording);
    *playback = (Playback){.series = free_series(playbacks), .recording = recording, .index = -1};
    playback->kinds = NEW(memory, int32_t, FIRST_NAMED_KIND + recording->kinds.count);
    if (!playback->kinds || !ARRAY_RESERVE(memory, playback->frame, recording->most_people) ||
        !ARRAY_RESERVE(memory, playback->next, recording->most_people) ||
        !ARRAY_PUSH(memory, playbacks->running, playback)) {
        free_playback(memory, playback);
        return FAIL_MEMORY(&world->error);
    }
    direct(world, playback, &def);
    *out_id = playback->id = ++playbacks->last_id;
    return THRONG_OK;
}

static ThrongStatus find_playback(ThrongWorld *world, ThrongPlaybackId id, int32_t *out_index)
{
    TRY(world_peek(world));
    for (*out_index = 0; *out_index < world->playbacks.running.count; ++*out_index)
        if (world->playbacks.running.items[*out_index]->id == id) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_GONE, "the playback has been stopped");
}

ThrongStatus throng_playback_get(ThrongWorld *world, ThrongPlaybackId id, ThrongPlaybackDef *out_def)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(find_playback(world, id, &index));
    const Playback *playback = world->playbacks.running.items[index];
    ThrongPlaybackDef def = playback->def;
    def.time = position_of(world, playback, 0) / THRONG_TICKS_PER_SECOND;
    return def_write(out_def, &def, sizeof def, &world->error);
}

ThrongStatus throng_playback_set(ThrongWorld *world, ThrongPlaybackId id, const ThrongPlaybackDef *given)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    ThrongPlaybackDef def;
    TRY(find_playback(world, id, &index));
    TRY(read_def(world, given, &def));
    direct(world, world->playbacks.running.items[index], &def);
    return THRONG_OK;
}

ThrongStatus throng_playback_stop(ThrongWorld *world, ThrongPlaybackId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t index;
    TRY(find_playback(world, id, &index));
    Playback **items = world->playbacks.running.items;
    free_playback(&world->memory, items[index]);
    for (world->playbacks.running.count--; index < world->playbacks.running.count; index++)
        items[index] = items[index + 1];
    return THRONG_OK;
}
