#include "world/recording/frames.h"

#include "base/core/maths.h"

#include <string.h>

enum {
    MOST_SLOT = (1 << SAMPLE_SLOT_BITS) - 1,
    MOST_GENERATION = (1 << (SAMPLE_ID_BITS - SAMPLE_SLOT_BITS)) - 1,
    MOST_RADIUS = 100 * MILLIMETRES,
    MOST_REACH = 100000 * MILLIMETRES, /* from the origin */
    LEAST_ARRIVAL_BYTES = 9,
    MOST_MOTION_BYTES = 1 + CHANNEL_COUNT * MOST_VARINT_BYTES
};

/* Where the parts of a state begin. The activity is in the lowest bits. */
enum { ANIMATION_BIT = 5, FLYING_BIT = 13, FLOOR_BIT = 14, STATE_BITS = 22 };

static const FrameSample NO_SAMPLE = {0};

static int32_t in_steps(float value, double steps)
{
    const double scaled = value * steps;
    return fabs(scaled) < MOST_REACH ? (int32_t)(scaled + copysign(0.5, scaled))
           : scaled < 0              ? -MOST_REACH
                                     : MOST_REACH;
}

static int32_t state_of(const ThrongInstance *instance)
{
    const uint32_t flying = (instance->flags & THRONG_INSTANCE_FLYING) != 0;
    return (int32_t)(instance->activity | (uint32_t)instance->animation << ANIMATION_BIT | flying << FLYING_BIT |
                     (uint32_t)instance->floor << FLOOR_BIT);
}

SampleState sample_state(const FrameSample *sample, int32_t version)
{
    const uint32_t state = (uint32_t)sample->values[CHANNEL_STATE];
    return (SampleState){(uint8_t)(state % (1U << ANIMATION_BIT)), (uint8_t)(state >> ANIMATION_BIT),
                         (uint8_t)(state >> FLOOR_BIT),
                         version == 1 ? sample->values[CHANNEL_Z] > 0 : state >> FLYING_BIT & 1U};
}

FrameSample sample_of(const ThrongInstance *instance, int32_t kind)
{
    const uint64_t id = (uint64_t)instance->id;
    return (FrameSample){
        .identity = {.slot = (int32_t)(id & MOST_SLOT),
                     .generation = (int32_t)(id >> (uint32_t)SAMPLE_SLOT_BITS),
                     .kind = kind,
                     .radius = clamp_int(in_steps(instance->radius, MILLIMETRES), 1, MOST_RADIUS),
                     .tint = (int32_t)instance->tint | (instance->flags & THRONG_INSTANCE_TINTED ? TINT_SET : 0),
                     .variant = instance->variant,
                     .accessory = instance->accessory,
                     .tier = instance->tier},
        .values = {in_steps(instance->x, MILLIMETRES), in_steps(instance->y, MILLIMETRES),
                   in_steps(instance->z, MILLIMETRES),
                   channel_wrap(CHANNEL_PHASE, (uint32_t)in_steps(instance->phase, PHASE_STEPS)),
                   channel_wrap(CHANNEL_HEADING, (uint32_t)in_steps(instance->heading, ANGLE_STEPS / (2 * PI))),
                   channel_wrap(CHANNEL_BANK, (uint32_t)in_steps(instance->bank, ANGLE_STEPS / (2 * PI))),
                   in_steps(instance->speed, CENTIMETRES), state_of(instance)}};
}

static uint32_t predicted_value(const FrameSample *before, SampleChannel channel)
{
    return (uint32_t)before->values[channel] + (channel < CHANNEL_HEADING ? (uint32_t)before->changes[channel] : 0);
}

/* An agent that has just arrived has no change to extrapolate. */
static void note_changes(const FrameSample *before, FrameSample *sample)
{
    for (SampleChannel channel = 0; channel < CHANNEL_HEADING; channel++) {
        const uint32_t change = (uint32_t)sample->values[channel] - (uint32_t)before->values[channel];
        sample->changes[channel] = before == &NO_SAMPLE ? 0 : (int32_t)change;
    }
}

/* A byte with a bit for each channel that differs from its prediction, then each difference, with the sign in the
 * lowest bit. */
static void put_motion(ChunkWriter *writer, const FrameSample *before, FrameSample *sample)
{
    uint8_t *start = writer_reserve(writer, MOST_MOTION_BYTES);
    if (!start) return;
    uint8_t *at = start + 1;
    uint32_t mispredicted = 0;
#pragma GCC unroll 8
    for (SampleChannel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const int32_t residual =
            channel_wrap(channel, (uint32_t)sample->values[channel] - predicted_value(before, channel));
        if (residual == 0) continue;
        mispredicted |= 1U << channel;
        at = store_varint(at, residual < 0 ? ~((uint32_t)residual << 1U) : (uint32_t)residual << 1U);
    }
    *start = (uint8_t)mispredicted;
    writer->bytes.count += (int32_t)(at - start);
    note_changes(before, sample);
}

static void take_motion(ChunkReader *reader, int32_t version, const FrameSample *before, FrameSample *sample)
{
    const uint32_t mispredicted = take_byte(reader);
    if (version == 1 && mispredicted >> (uint32_t)CHANNEL_STATE)
        reader_refuse(reader, "someone moves in an unknown channel");
    int32_t *values = sample->values;
#pragma GCC unroll 8
    for (SampleChannel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const uint32_t code = mispredicted >> channel & 1U ? take_varint(reader) : 0;
        values[channel] = channel_wrap(channel, predicted_value(before, channel) + (code >> 1U ^ (0U - (code & 1U))));
    }
    note_changes(before, sample);
    if (min_int(min_int(values[CHANNEL_X], values[CHANNEL_Y]), values[CHANNEL_Z]) < -MOST_REACH ||
        max_int(max_int(values[CHANNEL_X], values[CHANNEL_Y]), values[CHANNEL_Z]) > MOST_REACH)
        reader_refuse(reader, "someone is over 100 km away");
    if (values[CHANNEL_SPEED] < 0) reader_refuse(reader, "someone's speed is negative");
    const uint32_t state = (uint32_t)values[CHANNEL_STATE];
    if (state >> STATE_BITS || state % (1U << ANIMATION_BIT) >= THRONG_ACTIVITY_COUNT)
        reader_refuse(reader, "someone's activity or floor is unknown");
}

static void put_identity(ChunkWriter *writer, const SampleIdentity *identity, int32_t last_slot)
{
    put_varint(writer, (uint32_t)(identity->slot - last_slot - 1));
    put_varint(writer, (uint32_t)identity->generation);
    put_varint(writer, (uint32_t)identity->kind);
    put_varint(writer, (uint32_t)identity->radius);
    put_varint(writer, (uint32_t)identity->tint);
    put_bytes(writer, (uint8_t[]){identity->variant, identity->accessory, identity->tier}, 3);
}

static SampleIdentity take_identity(ChunkReader *reader, int32_t last_slot, int32_t kind_count)
{
    SampleIdentity identity = {0};
    identity.slot = last_slot + 1 + take_up_to(reader, MOST_SLOT - last_slot - 1, "an id is out of range");
    identity.generation = take_up_to(reader, MOST_GENERATION, "an id is out of range");
    identity.kind = take_up_to(reader, kind_count - 1, "someone is of a kind that has not been named");
    identity.radius = take_up_to(reader, MOST_RADIUS, "someone's radius is over 100 m");
    identity.tint = take_up_to(reader, TINT_SET | 0xFFFFFF, "a tint is no colour");
    identity.variant = (uint8_t)take_byte(reader);
    identity.accessory = (uint8_t)take_byte(reader);
    identity.tier = (uint8_t)take_byte(reader);
    if (identity.radius == 0) reader_refuse(reader, "someone's radius is 0");
    if (identity.tier < THRONG_TIER_HERO || identity.tier > THRONG_TIER_BACKGROUND)
        reader_refuse(reader, "someone is in an unknown tier");
    return identity;
}

/* Finds samples in another frame, when asked in order of slot. */
typedef struct SampleCursor {
    const RecordedFrame *frame;
    int32_t next;
} SampleCursor;

static const FrameSample *find_same(SampleCursor *cursor, const FrameSample *sample)
{
    const RecordedFrame *frame = cursor->frame;
    while (cursor->next < frame->count && frame->items[cursor->next].identity.slot < sample->identity.slot)
        cursor->next++;
    if (cursor->next == frame->count) return NULL;
    const FrameSample *found = &frame->items[cursor->next];
    return memcmp(&found->identity, &sample->identity, sizeof sample->identity) == 0 ? found : NULL;
}

/* A frame is its head count, then runs that go through the frame before: so many leave, so many arrive, and so many
 * stay. */
void frame_write(ChunkWriter *writer, const RecordedFrame *before, RecordedFrame *frame)
{
    put_varint(writer, (uint32_t)frame->count);
    SampleCursor cursor = {before, 0};
    int32_t passed = 0;
    for (int32_t first = 0; first < frame->count;) {
        int32_t staying = first;
        while (staying < frame->count && !find_same(&cursor, &frame->items[staying])) staying++;
        const int32_t resumed = staying < frame->count ? cursor.next : passed;
        int32_t end = staying;
        while (end < frame->count && find_same(&cursor, &frame->items[end]) && cursor.next - resumed == end - staying)
            end++;
        put_varint(writer, (uint32_t)(resumed - passed));
        put_varint(writer, (uint32_t)(staying - first));
        put_varint(writer, (uint32_t)(end - staying));
        for (int32_t i = first; i < staying; i++) {
            put_identity(writer, &frame->items[i].identity, i > 0 ? frame->items[i - 1].identity.slot : -1);
            put_motion(writer, &NO_SAMPLE, &frame->items[i]);
        }
        for (int32_t i = staying; i < end; i++)
            put_motion(writer, &before->items[resumed + i - staying], &frame->items[i]);
        passed = resumed + end - staying;
        first = end;
    }
}

bool frame_read(ChunkReader *reader, Memory *memory, int32_t version, int32_t kind_count, const RecordedFrame *before,
                RecordedFrame *out_frame)
{
    const int32_t count = take_count(reader, 1);
    out_frame->count = 0;
    if (count - before->count > (int64_t)(reader_left(reader) / LEAST_ARRIVAL_BYTES) || count > MOST_SLOT)
        reader_refuse(reader, "it counts more people than it holds");
    if (reader->fault) return true;
    if (!ARRAY_RESERVE(memory, *out_frame, count)) return false;

    int32_t passed = 0;
    int32_t last_slot = -1;
    while (out_frame->count < count && !reader->fault) {
        const int32_t missing = count - out_frame->count;
        passed += take_up_to(reader, before->count - passed, "more people leave than were there");
        const int32_t arriving = take_up_to(reader, missing, "more people arrive than it counts");
        const int32_t staying =
            take_up_to(reader, min_int(missing - arriving, before->count - passed), "more people stay than were there");
        for (int32_t i = 0; i < arriving + staying && !reader->fault; i++) {
            FrameSample *sample = &out_frame->items[out_frame->count++];
            const FrameSample *past = i < arriving ? &NO_SAMPLE : &before->items[passed++];
            sample->identity = i < arriving ? take_identity(reader, last_slot, kind_count) : past->identity;
            if (sample->identity.slot <= last_slot) reader_refuse(reader, "people are out of order");
            last_slot = sample->identity.slot;
            take_motion(reader, version, past, sample);
        }
    }
    return true;
}
