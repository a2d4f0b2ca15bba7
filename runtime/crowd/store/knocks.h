/* The agents whom an impulse is carrying along. It is all zeros in a world that has had none. */
#ifndef THRONG_STORE_KNOCKS_H
#define THRONG_STORE_KNOCKS_H

#include "base/core/maths.h"
#include "base/core/memory.h"

#define MOST_KNOCK 100.0F /* m/s, which carries someone 25 m */

/* It adds to the agent's own velocity, which the passes work out as if there were no knock. */
typedef struct Knock {
    int32_t slot;
    Vec2 velocity;
    Vec2 step; /* m that it moved the agent in the last tick, for drawing */
} Knock;

typedef struct Knocks {
    ARRAY(Knock) list;
    ARRAY(int32_t) numbers; /* by slot: its place in the list, counted from 1; 0 for none */
} Knocks;

/* NULL for an agent who has none. */
static inline Knock *knock_of(const Knocks *knocks, int32_t slot)
{
    const int32_t number = slot < knocks->numbers.capacity ? knocks->numbers.items[slot] : 0;
    return number ? &knocks->list.items[number - 1] : NULL;
}

static inline Vec2 knock_velocity(const Knocks *knocks, int32_t slot)
{
    const Knock *knock = knock_of(knocks, slot);
    return knock ? knock->velocity : vec(0, 0);
}

/* m by which the agent is drawn off its place, at that share of the way from the tick before last to the last. */
static inline Vec2 knock_drawn_offset(const Knock *knock, float alpha) { return vec_scale(knock->step, alpha - 1); }

/* After this succeeds, every slot below that one can be knocked, and the list does not move. */
bool knocks_reserve(Knocks *knocks, Memory *memory, int32_t slots);
void knocks_free(Knocks *knocks, Memory *memory);

void knock_add(Knocks *knocks, int32_t slot, Vec2 velocity);
/* The last of the list takes its place. It needs no reserve. */
void knock_drop(Knocks *knocks, int32_t slot);

#endif
