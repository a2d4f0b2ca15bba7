#include "world/recording/playbacks.h"

#include "crowd/columns/gait.h"
#include "world/recording/recording.h"

#include <string.h>

static const float JUMP = 2; /* m: a move between frames that exceeds what its speed explains by this is a teleport */

struct Playback {
    int32_t id;
    int32_t id_prefix; /* from 1; the top bits of its ids, so that no two instances share one */
    ThrongRecording *recording;
    ThrongPlaybackDef def; /* its `time` is that at `since_tick` */
    int64_t since_tick;
    Vec2 turn, shift; /* from the recording's metres to the world's */

    int32_t shown; /* the surface that the view in hand is of, or NO_SURFACE */
    int32_t index; /* of `frame`, or -1 */
    RecordedFrame frame, next;
    int32_t *kinds;                    /* the world's number for each of the recording's */
    uint8_t floors[THRONG_MAX_FLOORS]; /* likewise, for `frame` */
};

/* In the recording's ticks, `lag` ticks of the world from now. */
static double position_of(const Playback *playback, int64_t now, double lag)
{
    const ThrongPlaybackDef *def = &playback->def;
    const double length = recording_ticks(playback->recording);
    double elapsed = (double)(now - playback->since_tick);
    /* Drawing lags the tick, but must not show what came before a seek. */
    elapsed = elapsed >= 0 ? fmax(elapsed + lag, 0) : elapsed + lag;
    double tick = def->time * THRONG_TICKS_PER_SECOND + (def->paused ? 0 : elapsed * def->speed);
    if (fabs(tick - floor(tick + 0.5)) < 1e-6) tick = floor(tick + 0.5); /* seconds do not hold ticks exactly */
    if (def->loop && length > 0) tick -= length * floor(tick / length);
    return fmin(fmax(tick, 0), length);
}

static void decode_next(Playback *playback, int32_t index)
{
    const RecordedFrame spare = playback->frame;
    playback->frame = playback->next;
    playback->next = spare;
    playback->next.count = 0;
    if (index < playback->recording->frames.count)
        recording_decode(playback->recording, index, &playback->frame, &playback->next);
}

static void seek_frame(Playback *playback, int32_t index)
{
    const int32_t key = playback->recording->frames.items[index].key;
    if (playback->index < 0 || playback->index > index || playback->index < key - 1) {
        decode_next(playback, key);
        playback->index = key - 1;
    }
    for (; playback->index < index; playback->index++) decode_next(playback, playback->index + 2);
}

/* By name, and on every call, since a reload may bring a kind that was missing. */
static void match_kinds(const WorldView *world, Playback *playback)
{
    playback->kinds[KIND_OF_BODY] = -1;
    for (int32_t i = 0; i < playback->recording->kinds.count; i++) {
        const Name *name = names_find(world->names, playback->recording->kinds.items[i]);
        const Kind *kind = name ? profiles_kind(&world->crowd->profiles, name) : NULL;
        playback->kinds[FIRST_NAMED_KIND + i] = kind ? kind->number : 0;
    }
}

/* Likewise. Those on a floor that the world lacks are on its ground. */
static void match_floors(const WorldView *world, Playback *playback, int32_t tick)
{
    const Floors *floors = world->crowd->floors;
    const int32_t index = recording_layout_at(playback->recording, tick);
    memset(playback->floors, GROUND_FLOOR, sizeof playback->floors);
    for (int32_t i = 0; floors && index >= 0 && i < playback->recording->layouts.items[index].floor_count; i++) {
        const Name *name = names_find(world->names, playback->recording->layouts.items[index].floors[i].name);
        const int32_t surface = floors_surface_named(floors, name);
        if (surface != NO_SURFACE && !surface_link(floors, surface)) playback->floors[i] = (uint8_t)surface;
    }
}

/* A recording has only the nearer floor of someone on a flight, who is shown with the other too. */
static bool is_in_view_of(const Floors *floors, int32_t shown, int32_t floor, Vec2 real, float z)
{
    static const float ON_THE_STEPS = 0.3F; /* m */
    if (shown == NO_SURFACE || shown == floor) return true;
    const Surface *surface = floors_surface(floors, shown);
    for (int32_t i = surface->first_seam; i < surface->first_seam + surface->seam_count; i++) {
        const int32_t flight = surface_link(floors, shown) ? shown : floors->seams.items[i].other;
        const Link *link = surface_link(floors, flight);
        if (!link) continue;
        const Quad footprint = flight_footprint(link);
        if (quad_depth(&footprint, real) > 0 && fabsf(surface_height(floors, flight, real) - z) < ON_THE_STEPS)
            return true;
    }
    return false;
}

static Vec2 transformed(const Playback *playback, Vec2 point)
{
    return vec_add(vec_turn(point, playback->turn), playback->shift);
}

/* Also on every call, since a restore may move the world's origin. */
static void update_transform(const WorldView *world, Playback *playback)
{
    const ThrongPlaybackDef *def = &playback->def;
    const ThrongRecording *recording = playback->recording;
    const Units *recorded = &recording->units;
    const Units *units = &world->crowd->units;
    const double middle_x = recording->x + recording->w / 2;
    const double middle_y = recording->y + recording->h / 2;
    const double scale = units->meter / recorded->meter;
    playback->turn = def->angle == 0 ? vec(1, 0) : vec_from_angle(angle_wrap((float)def->angle));
    playback->shift = vec_sub(units_point_in(units, middle_x * scale + def->x, middle_y * scale + def->y),
                              vec_turn(units_point_in(recorded, middle_x, middle_y), playback->turn));
}

static Box transformed_extent(const Playback *playback)
{
    const Box box = playback->recording->extent;
    const Vec2 corners[] = {box.high, vec(box.low.x, box.high.y), vec(box.high.x, box.low.y)};
    Box extent = box_around(transformed(playback, box.low), 0);
    for (int32_t i = 0; i < COUNT_OF(corners); i++)
        extent = box_union(extent, box_around(transformed(playback, corners[i]), 0));
    return extent;
}

static float change_of(const FrameSample *from, const FrameSample *to, SampleChannel channel)
{
    return (float)channel_wrap(channel, (uint32_t)to->values[channel] - (uint32_t)from->values[channel]);
}

static float between(const FrameSample *from, const FrameSample *to, SampleChannel channel, float share)
{
    return (float)from->values[channel] + share * change_of(from, to, channel);
}

static bool is_teleport(const FrameSample *from, const FrameSample *to, float seconds)
{
    const float speed = (float)max_int(from->values[CHANNEL_SPEED], to->values[CHANNEL_SPEED]) / CENTIMETRES;
    const float reach = (JUMP + 2 * speed * seconds) * MILLIMETRES;
    const Vec2 move = vec(change_of(from, to, CHANNEL_X), change_of(from, to, CHANNEL_Y));
    return vec_dot(move, move) > reach * reach;
}

/* A stride only goes forward, however much of it passes between two frames. */
static float phase_between(const FrameSample *from, const FrameSample *to, float share)
{
    const float change = change_of(from, to, CHANNEL_PHASE) / PHASE_STEPS;
    const float phase = 1 + (float)from->values[CHANNEL_PHASE] / PHASE_STEPS + share * (change + (change < -0.05F));
    return phase - (float)(int32_t)phase;
}

/* Version 1 has only the speed to go by. */
static ThrongActivity activity_in(const FrameSample *sample, SampleState state)
{
    const float speed = (float)sample->values[CHANNEL_SPEED] / CENTIMETRES;
    if (state.activity) return (ThrongActivity)state.activity;
    if (speed > STARTS_RUNNING && !state.flying) return THRONG_ACTIVITY_RUN;
    return speed > STOPS_WALKING ? THRONG_ACTIVITY_WALK : THRONG_ACTIVITY_STAND;
}

static bool draw_sample(InstanceList *list, const WorldView *world, const Playback *playback,
                        const InstanceRequest *request, const FrameSample *from, const FrameSample *to, float share)
{
    const SampleIdentity *identity = &from->identity;
    const float radius = (float)identity->radius / MILLIMETRES;
    const Vec2 recorded = vec(between(from, to, CHANNEL_X, share), between(from, to, CHANNEL_Y, share));
    const Vec2 position = transformed(playback, vec_scale(recorded, 1.0F / MILLIMETRES));
    if (!box_contains(box_grow(request->view, radius), position)) return true;
    const Floors *floors = world->crowd->floors;
    const SampleState state = sample_state(from, playback->recording->version);
    const uint8_t floor = playback->floors[state.floor];
    const float z = between(from, to, CHANNEL_Z, share) / MILLIMETRES;
    if (!is_in_view_of(floors, playback->shown, floor, position, z)) return true;
    const Units *units = &request->units;
    const float angle_step = 2 * PI / ANGLE_STEPS;
    const float pace = playback->def.paused ? 1 : fabsf((float)playback->def.speed);
    const ThrongInstance instance = {
        .id = (double)(int64_t)((uint64_t)playback->id_prefix << (uint32_t)SAMPLE_ID_BITS | sample_id(from)),
        .x = (float)units_x_out(units, position.x),
        .y = (float)units_y_out(units, position.y),
        .z = (float)units_length_out(units, z),
        .heading = angle_wrap(between(from, to, CHANNEL_HEADING, share) * angle_step + (float)playback->def.angle),
        .bank = between(from, to, CHANNEL_BANK, share) * angle_step,
        .speed = (float)units_length_out(units, between(from, to, CHANNEL_SPEED, share) / CENTIMETRES * pace),
        .radius = (float)units_length_out(units, radius),
        .phase = phase_between(from, to, share),
        .tint = (uint32_t)identity->tint & 0xFFFFFFU,
        .flags =
            (identity->tint >= TINT_SET ? THRONG_INSTANCE_TINTED : 0) + (state.flying ? THRONG_INSTANCE_FLYING : 0),
        .floor = floor,
        .kind = playback->kinds[identity->kind],
        .variant = identity->variant,
        .accessory = identity->accessory,
        .level = level_of_detail(&world->crowd->tiers, floors ? surface_point(floors, floor, position) : position),
        .tier = identity->tier,
        .activity = (uint8_t)activity_in(from, state),
        .animation = state.animation,
    };
    return ARRAY_PUSH(world->crowd->memory, *list, instance);
}

static bool draw_playback(InstanceList *list, const WorldView *world, Playback *playback,
                          const InstanceRequest *request)
{
    update_transform(world, playback);
    if (!box_overlaps(transformed_extent(playback), request->view)) return true;
    const ThrongRecording *recording = playback->recording;
    const double tick = position_of(playback, world->crowd->tick, (double)request->alpha - 1);
    seek_frame(playback, recording_frame_at(recording, tick));
    match_kinds(world, playback);
    const FrameEntry *entry = &recording->frames.items[playback->index];
    match_floors(world, playback, entry->tick);
    playback->shown = request->floor ? floors_surface_named(world->crowd->floors, request->floor) : NO_SURFACE;
    const int32_t gap = playback->index + 1 < recording->frames.count ? entry[1].tick - entry->tick : 1;
    const float share = (float)((tick - entry->tick) / gap);

    const RecordedFrame *next = &playback->next;
    int32_t passed = 0;
    for (int32_t i = 0; i < playback->frame.count; i++) {
        const FrameSample *from = &playback->frame.items[i];
        while (passed < next->count && next->items[passed].identity.slot < from->identity.slot) passed++;
        const bool goes_on = passed < next->count && sample_id(&next->items[passed]) == sample_id(from) &&
                             !is_teleport(from, &next->items[passed], (float)gap * TICK_SECONDS);
        if (!draw_sample(list, world, playback, request, from, goes_on ? &next->items[passed] : from, share))
            return false;
    }
    return true;
}

bool playbacks_draw(Playbacks *playbacks, const WorldView *world, InstanceRequest *request, InstanceList *list)
{
    for (int32_t i = 0; i < playbacks->running.count; i++)
        if (!draw_playback(list, world, playbacks->running.items[i], request)) return false;
    request->records = list->items;
    request->count = list->count;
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

static int32_t free_id_prefix(const Playbacks *playbacks)
{
    bool taken[THRONG_MAX_PLAYBACKS + 1] = {0};
    for (int32_t i = 0; i < playbacks->running.count; i++) taken[playbacks->running.items[i]->id_prefix] = true;
    int32_t id_prefix = 1;
    while (taken[id_prefix]) id_prefix++;
    return id_prefix;
}

ThrongStatus playbacks_start(Playbacks *playbacks, Memory *memory, ThrongRecording *recording,
                             const ThrongPlaybackDef *def, int64_t tick, Error *error, ThrongPlaybackId *out_id)
{
    if (playbacks->running.count == THRONG_MAX_PLAYBACKS)
        return FAIL(error, THRONG_ERROR_LIMIT, "at most %d recordings play at once", THRONG_MAX_PLAYBACKS);

    Playback *playback = NEW(memory, Playback, 1);
    if (!playback) return FAIL_MEMORY(error);
    recording_retain(recording);
    *playback = (Playback){.id_prefix = free_id_prefix(playbacks), .recording = recording, .index = -1};
    playback->kinds = NEW(memory, int32_t, FIRST_NAMED_KIND + recording->kinds.count);
    if (!playback->kinds || !ARRAY_RESERVE(memory, playback->frame, recording->most_people) ||
        !ARRAY_RESERVE(memory, playback->next, recording->most_people) ||
        !ARRAY_PUSH(memory, playbacks->running, playback)) {
        free_playback(memory, playback);
        return FAIL_MEMORY(error);
    }
    playback_set(playback, def, tick);
    *out_id = playback->id = ++playbacks->last_id;
    return THRONG_OK;
}

int32_t playbacks_find(const Playbacks *playbacks, ThrongPlaybackId id)
{
    for (int32_t i = 0; i < playbacks->running.count; i++)
        if (playbacks->running.items[i]->id == id) return i;
    return -1;
}

ThrongPlaybackDef playback_get(const Playback *playback, int64_t tick)
{
    ThrongPlaybackDef def = playback->def;
    def.time = position_of(playback, tick, 0) / THRONG_TICKS_PER_SECOND;
    return def;
}

void playback_set(Playback *playback, const ThrongPlaybackDef *def, int64_t tick)
{
    playback->def = *def;
    playback->since_tick = tick;
}

void playbacks_stop(Playbacks *playbacks, Memory *memory, int32_t index)
{
    Playback **items = playbacks->running.items;
    free_playback(memory, items[index]);
    for (playbacks->running.count--; index < playbacks->running.count; index++) items[index] = items[index + 1];
}

void playbacks_free(Playbacks *playbacks, Memory *memory)
{
    for (int32_t i = 0; i < playbacks->running.count; i++) free_playback(memory, playbacks->running.items[i]);
    ARRAY_FREE(memory, playbacks->running);
}
