/* Encodes a frame, which is everybody at one moment in whole numbers, as its difference from the frame before. */
#ifndef THRONG_RECORDING_FRAMES_H
#define THRONG_RECORDING_FRAMES_H

#include "world/recording/chunks.h"

typedef enum SampleChannel {
    CHANNEL_X, /* mm from the recording's origin */
    CHANNEL_Y,
    CHANNEL_Z,
    CHANNEL_PHASE,   /* PHASE_STEPS to a stride */
    CHANNEL_HEADING, /* ANGLE_STEPS to a turn */
    CHANNEL_BANK,
    CHANNEL_SPEED, /* cm/s */
    CHANNEL_STATE, /* a SampleState; version 1 lacks it */
    CHANNEL_COUNT
} SampleChannel;

enum { MILLIMETRES = 1000, CENTIMETRES = 100, PHASE_STEPS = 128, ANGLE_STEPS = 512 };

enum { TINT_SET = 1 << 24 };

/* An id is a generation above a slot, and no two in a frame share a slot. */
enum { SAMPLE_SLOT_BITS = 24, SAMPLE_ID_BITS = 46 };

/* When any of this changes, the agent is written as leaving and arriving again in the same frame. */
typedef struct SampleIdentity {
    int32_t slot, generation;
    int32_t kind;   /* 0 for a body, 1 for the default kind, then the recording's kinds in order */
    int32_t radius; /* mm */
    int32_t tint;   /* 0xRRGGBB, plus TINT_SET for an instance that is tinted */
    uint8_t variant, accessory, tier, padding;
} SampleIdentity;

enum { KIND_OF_BODY, KIND_BY_DEFAULT, FIRST_NAMED_KIND };

typedef struct FrameSample {
    SampleIdentity identity;
    int32_t values[CHANNEL_COUNT];
    int32_t changes[CHANNEL_HEADING]; /* since the frame before, for the channels that are extrapolated */
} FrameSample;

/* In order of slot. */
typedef ARRAY(FrameSample) RecordedFrame;

static inline uint64_t sample_id(const FrameSample *sample)
{
    return (uint64_t)sample->identity.generation << (uint32_t)SAMPLE_SLOT_BITS | (uint32_t)sample->identity.slot;
}

/* Wraps the phase and the angles to one turn about zero. Other channels keep the number as it is. */
static inline int32_t channel_wrap(SampleChannel channel, uint32_t number)
{
    if (channel < CHANNEL_PHASE || channel > CHANNEL_BANK) return (int32_t)number;
    const uint32_t turn = channel == CHANNEL_PHASE ? PHASE_STEPS : ANGLE_STEPS;
    return (int32_t)((number + turn / 2) & (turn - 1)) - (int32_t)(turn / 2);
}

/* What seldom changes, and shares a channel. */
typedef struct SampleState {
    uint8_t activity, animation, floor;
    bool flying;
} SampleState;

SampleState sample_state(const FrameSample *sample, int32_t version);

/* `instance` is in metres from the origin. */
FrameSample sample_of(const ThrongInstance *instance, int32_t kind);

/* For a key frame, `before` is empty. Also fills in the changes of `frame`. */
void frame_write(ChunkWriter *writer, const RecordedFrame *before, RecordedFrame *frame);

/* False when memory runs out; a fault is left in the input. Kinds must be under `kind_count`. */
bool frame_read(ChunkReader *reader, Memory *memory, int32_t version, int32_t kind_count, const RecordedFrame *before,
                RecordedFrame *out_frame);

#endif
