/* A frame is everybody at one moment, in whole numbers. It is written as its difference from the frame before, and a
 * key frame as its difference from an empty one. */
#ifndef THRONG_RECORDING_FRAMES_H
#define THRONG_RECORDING_FRAMES_H

#include "world/recording/chunks.h"

typedef enum Channel {
    CHANNEL_X, /* mm from the recording's origin */
    CHANNEL_Y,
    CHANNEL_Z,
    CHANNEL_PHASE,   /* PHASE_STEPS to a stride */
    CHANNEL_HEADING, /* ANGLE_STEPS to a turn */
    CHANNEL_BANK,
    CHANNEL_SPEED, /* cm/s */
    CHANNEL_COUNT
} Channel;

enum { MILLIMETRES = 1000, CENTIMETRES = 100, PHASE_STEPS = 128, ANGLE_STEPS = 512 };

/* An id is a generation above a slot, and no two in a frame share a slot. */
enum { SAMPLE_SLOT_BITS = 24, SAMPLE_ID_BITS = 46 };

/* Someone to whom any of this changes leaves, and arrives anew in the same frame. */
typedef struct Identity {
    int32_t slot, generation;
    int32_t kind;   /* 0 for a body, 1 for the default kind, then the recording's kinds in order */
    int32_t radius; /* mm */
    int32_t tint;
    uint8_t variant, accessory, tier, padding;
} Identity;

enum { KIND_OF_BODY, KIND_BY_DEFAULT, FIRST_NAMED_KIND };

typedef struct Sample {
    Identity identity;
    int32_t values[CHANNEL_COUNT];
    int32_t changes[CHANNEL_HEADING]; /* since the frame before, for the channels that are expected to go on so */
} Sample;

/* In order of slot. */
typedef ARRAY(Sample) Frame;

static inline uint64_t sample_id(const Sample *sample)
{
    return (uint64_t)sample->identity.generation << (uint32_t)SAMPLE_SLOT_BITS | (uint32_t)sample->identity.slot;
}

/* The value that a channel holds for a number: those that go round keep to one turn, about zero. */
static inline int32_t channel_wrap(Channel channel, uint32_t number)
{
    if (channel < CHANNEL_PHASE || channel > CHANNEL_BANK) return (int32_t)number;
    const uint32_t turn = channel == CHANNEL_PHASE ? PHASE_STEPS : ANGLE_STEPS;
    return (int32_t)((number + turn / 2) & (turn - 1)) - (int32_t)(turn / 2);
}

/* `instance` is in metres from the origin. */
Sample sample_of(const ThrongInstance *instance, int32_t kind);

/* Also fills in the changes of `frame`. */
void frame_write(Output *output, const Frame *before, Frame *frame);

/* False when memory runs out; a fault is left in the input. Kinds must be under `kind_count`. */
bool frame_read(Input *input, Memory *memory, int32_t kind_count, const Frame *before, Frame *out_frame);

#endif
