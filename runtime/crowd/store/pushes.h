/* The host's own forces on agents. It is all zeros in a world that has had none. */
#ifndef THRONG_STORE_PUSHES_H
#define THRONG_STORE_PUSHES_H

#include "base/core/maths.h"
#include "base/core/memory.h"

typedef struct Pushes {
    ARRAY(Vec2) forces; /* by slot, as far as the last slot that has had one */
    int32_t pushed;     /* those that are not zero */
} Pushes;

static inline Vec2 push_on(const Pushes *pushes, int32_t slot)
{
    return slot < pushes->forces.count ? pushes->forces.items[slot] : vec(0, 0);
}

static inline bool is_pushed(const Pushes *pushes, int32_t slot)
{
    return pushes->pushed > 0 && !vec_is_zero(push_on(pushes, slot));
}

/* After this succeeds, any slot below that one can be pushed. */
bool pushes_reserve(Pushes *pushes, Memory *memory, int32_t slots);
/* Zero takes the push away, and needs no reserve. */
void push_set(Pushes *pushes, int32_t slot, Vec2 force);

#endif
