#include "world/recording/frames.h"

#include "base/core/maths.h"

#include <string.h>

enum {
    MOST_SLOT = (1 << SAMPLE_SLOT_BITS) - 1,
    MOST_GENERATION = (1 << (SAMPLE_ID_BITS - SAMPLE_SLOT_BITS)) - 1,
    MOST_RADIUS = 100 * MILLIMETRES,
    MOST_REACH = 100000 * MILLIMETRES, /* from the origin, and upward */
    LEAST_ARRIVAL_BYTES = 9,
    MOST_MOTION_BYTES = 1 + CHANNEL_COUNT * MOST_VARINT_BYTES
};

static const Sample NOBODY = {0};

static int32_t in_steps(float value, double steps)
{
    const double scaled = value * steps;
    return fabs(scaled) < MOST_REACH ? (int32_t)(scaled + copysign(0.5, scaled))
           : scaled < 0              ? -MOST_REACH
                                     : MOST_REACH;
}

Sample sample_of(const ThrongInstance *instance, int32_t kind)
{
    const uint64_t id = (uint64_t)instance->id;
    return (Sample){
        .identity = {.slot = (int32_t)(id & MOST_SLOT),
                     .generation = (int32_t)(id >> (uint32_t)SAMPLE_SLOT_BITS),
                     .kind = kind,
                     .radius = clamp_int(in_steps(instance->radius, MILLIMETRES), 1, MOST_RADIUS),
                     .tint = (int32_t)instance->tint,
                     .variant = instance->variant,
                     .accessory = instance->accessory,
                     .tier = instance->tier},
        .values = {in_steps(instance->x, MILLIMETRES), in_steps(instance->y, MILLIMETRES),
                   max_int(in_steps(instance->z, MILLIMETRES), instance->z > 0),
                   channel_wrap(CHANNEL_PHASE, (uint32_t)in_steps(instance->phase, PHASE_STEPS)),
                   channel_wrap(CHANNEL_HEADING, (uint32_t)in_steps(instance->heading, ANGLE_STEPS / (2 * PI))),
                   channel_wrap(CHANNEL_BANK, (uint32_t)in_steps(instance->bank, ANGLE_STEPS / (2 * PI))),
                   in_steps(instance->speed, CENTIMETRES)}};
}

static uint32_t expected_value(const Sample *before, Channel channel)
{
    return (uint32_t)before->values[channel] + (channel < CHANNEL_HEADING ? (uint32_t)before->changes[channel] : 0);
}

/* A newcomer has no past to go on from. */
static void note_changes(const Sample *before, Sample *sample)
{
    for (Channel channel = 0; channel < CHANNEL_HEADING; channel++) {
        const uint32_t change = (uint32_t)sample->values[channel] - (uint32_t)before->values[channel];
        sample->changes[channel] = before == &NOBODY ? 0 : (int32_t)change;
    }
}

/* A byte with a bit for each channel that is not as expected, then by how much, with the sign in the lowest bit. */
static void put_motion(Output *output, const Sample *before, Sample *sample)
{
    uint8_t *start = output_room(output, MOST_MOTION_BYTES);
    if (!start) return;
    uint8_t *at = start + 1;
    uint32_t surprises = 0;
#pragma GCC unroll 7
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const int32_t miss = channel_wrap(channel, (uint32_t)sample->values[channel] - expected_value(before, channel));
        if (miss == 0) continue;
        surprises |= 1U << channel;
        at = store_varint(at, miss < 0 ? ~((uint32_t)miss << 1U) : (uint32_t)miss << 1U);
    }
    *start = (uint8_t)surprises;
    output->bytes.count += (int32_t)(at - start);
    note_changes(before, sample);
}

static void take_motion(Input *input, const Sample *before, Sample *sample)
{
    const uint32_t surprises = take_byte(input);
    if (surprises >> (uint32_t)CHANNEL_COUNT) input_refuse(input, "someone moves in an unknown channel");
    int32_t *values = sample->values;
#pragma GCC unroll 7
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const uint32_t code = surprises >> channel & 1U ? take_varint(input) : 0;
        values[channel] = channel_wrap(channel, expected_value(before, channel) + (code >> 1U ^ (0U - (code & 1U))));
    }
    note_changes(before, sample);
    if (min_int(values[CHANNEL_X], values[CHANNEL_Y]) < -MOST_REACH || values[CHANNEL_Z] < 0 ||
        max_int(max_int(values[CHANNEL_X], values[CHANNEL_Y]), values[CHANNEL_Z]) > MOST_REACH)
        input_refuse(input, "someone is underground, or over 100 km away");
    if (values[CHANNEL_SPEED] < 0) input_refuse(input, "someone's speed is negative");
}

static void put_identity(Output *output, const Identity *identity, int32_t last_slot)
{
    put_varint(output, (uint32_t)(identity->slot - last_slot - 1));
    put_varint(output, (uint32_t)identity->generation);
    put_varint(output, (uint32_t)identity->kind);
    put_varint(output, (uint32_t)identity->radius);
    put_varint(output, (uint32_t)identity->tint);
    put_bytes(output, (uint8_t[]){identity->variant, identity->accessory, identity->tier}, 3);
}

static Identity take_identity(Input *input, int32_t last_slot, int32_t kind_count)
{
    Identity identity = {0};
    identity.slot = last_slot + 1 + take_up_to(input, MOST_SLOT - last_slot - 1, "an id is out of range");
    identity.generation = take_up_to(input, MOST_GENERATION, "an id is out of range");
    identity.kind = take_up_to(input, kind_count - 1, "someone is of a kind that has not been named");
    identity.radius = take_up_to(input, MOST_RADIUS, "someone's radius is over 100 m");
    identity.tint = take_up_to(input, 0xFFFFFF, "a tint is no colour");
    identity.variant = (uint8_t)take_byte(input);
    identity.accessory = (uint8_t)take_byte(input);
    identity.tier = (uint8_t)take_byte(input);
    if (identity.radius == 0) input_refuse(input, "someone's radius is 0");
    if (identity.tier < THRONG_TIER_HERO || identity.tier > THRONG_TIER_BACKGROUND)
        input_refuse(input, "someone is in an unknown tier");
    return identity;
}

/* Finds samples in another frame, when asked in order of slot. */
typedef struct Search {
    const Frame *frame;
    int32_t next;
} Search;

static const Sample *find_same(Search *search, const Sample *sample)
{
    const Frame *frame = search->frame;
    while (search->next < frame->count && frame->items[search->next].identity.slot < sample->identity.slot)
        search->next++;
    if (search->next == frame->count) return NULL;
    const Sample *found = &frame->items[search->next];
    return memcmp(&found->identity, &sample->identity, sizeof sample->identity) == 0 ? found : NULL;
}

/* A frame is its head count, then runs that go through the frame before: so many leave, so many arrive, and so many
 * stay. */
void frame_write(Output *output, const Frame *before, Frame *frame)
{
    put_varint(output, (uint32_t)frame->count);
    Search search = {before, 0};
    int32_t passed = 0;
    for (int32_t first = 0; first < frame->count;) {
        int32_t staying = first;
        while (staying < frame->count && !find_same(&search, &frame->items[staying])) staying++;
        const int32_t resumed = staying < frame->count ? search.next : passed;
        int32_t end = staying;
        while (end < frame->count && find_same(&search, &frame->items[end]) && search.next - resumed == end - staying)
            end++;
        put_varint(output, (uint32_t)(resumed - passed));
        put_varint(output, (uint32_t)(staying - first));
        put_varint(output, (uint32_t)(end - staying));
        for (int32_t i = first; i < staying; i++) {
            put_identity(output, &frame->items[i].identity, i > 0 ? frame->items[i - 1].identity.slot : -1);
            put_motion(output, &NOBODY, &frame->items[i]);
        }
        for (int32_t i = staying; i < end; i++)
            put_motion(output, &before->items[resumed + i - staying], &frame->items[i]);
        passed = resumed + end - staying;
        first = end;
    }
}

bool frame_read(Input *input, Memory *memory, int32_t kind_count, const Frame *before, Frame *out_frame)
{
    const int32_t count = take_count(input, 1);
    out_frame->count = 0;
    if (count - before->count > (int64_t)(input_left(input) / LEAST_ARRIVAL_BYTES) || count > MOST_SLOT)
        input_refuse(input, "it counts more people than it holds");
    if (input->fault) return true;
    if (!ARRAY_RESERVE(memory, *out_frame, count)) return false;

    int32_t passed = 0;
    int32_t last_slot = -1;
    while (out_frame->count < count && !input->fault) {
        const int32_t missing = count - out_frame->count;
        passed += take_up_to(input, before->count - passed, "more people leave than were there");
        const int32_t arriving = take_up_to(input, missing, "more people arrive than it counts");
        const int32_t staying =
            take_up_to(input, min_int(missing - arriving, before->count - passed), "more people stay than were there");
        for (int32_t i = 0; i < arriving + staying && !input->fault; i++) {
            Sample *sample = &out_frame->items[out_frame->count++];
            const Sample *past = i < arriving ? &NOBODY : &before->items[passed++];
            sample->identity = i < arriving ? take_identity(input, last_slot, kind_count) : past->identity;
            if (sample->identity.slot <= last_slot) input_refuse(input, "people are out of order");
            last_slot = sample->identity.slot;
            take_motion(input, past, sample);
        }
    }
    return true;
}
