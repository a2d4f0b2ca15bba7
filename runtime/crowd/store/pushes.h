/* What steering keeps from tick to tick. It is all zeros in a world that does not steer. */
#ifndef THRONG_STORE_PUSHES_H
#define THRONG_STORE_PUSHES_H

#include "nav/fields/fields.h"

typedef struct HeldFlow {
    uint64_t owner; /* a hash of the profile and its steering; 0 while it holds no field */
    FieldId field;
    float widest; /* of the profile's agents */
} HeldFlow;

typedef struct SteeringState {
    uint32_t uses;         /* a BEHAVIOR_BIT for each that anybody has in this tick */
    ARRAY(Vec2) pushes;    /* the host's own forces, by slot, as far as the last slot that has had one */
    int32_t pushed;        /* those of them that are not zero */
    ARRAY(HeldFlow) flows; /* for follow_flow, by profile */
} SteeringState;

static inline Vec2 push_on(const SteeringState *state, int32_t slot)
{
    return slot < state->pushes.count ? state->pushes.items[slot] : vec(0, 0);
}

static inline bool is_pushed(const SteeringState *state, int32_t slot)
{
    return state->pushed > 0 && !vec_is_zero(push_on(state, slot));
}

/* After this succeeds, any slot below that one can be pushed. */
bool pushes_reserve(SteeringState *state, Memory *memory, int32_t slots);
/* Zero takes the push away, and needs no reserve. */
void push_set(SteeringState *state, int32_t slot, Vec2 force);

uint64_t steering_state_hash(const SteeringState *state, uint64_t hash);
void steering_state_free(SteeringState *state, Memory *memory);

#endif
