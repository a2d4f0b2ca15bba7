#include "world/step/touches.h"

#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"

/* m between the two rims. Contacts hold people a little apart, and one who chases a body stops farther off still. */
static const float TOUCHING = 0.1F;
static const float CAUGHT_UP = 0.3F;
/* They have to part by more than either, so that jostling does not report the same touch over and over. */
static const float PARTED = 0.4F;

/* A key sorts as its agent's id, and then as its body's place among the bodies. */
enum { BODY_BITS = 64 - SLOT_BITS - GENERATION_BITS, MOST_WATCHED_BODIES = 1 << BODY_BITS };

static TouchingPair touch_of(const Crowd *crowd, uint64_t key)
{
    return (TouchingPair){key >> (uint32_t)BODY_BITS,
                          crowd_id(crowd, crowd->bodies.items[key % MOST_WATCHED_BODIES].slot)};
}

static bool was_touching(const Touches *touches, TouchingPair pair)
{
    const TouchingPair *pairs = touches->pairs.items;
    int32_t low = 0;
    for (int32_t high = touches->pairs.count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (pairs[middle].agent < pair.agent) low = middle + 1;
        else high = middle;
    }
    for (; low < touches->pairs.count && pairs[low].agent == pair.agent; low++)
        if (pairs[low].body == pair.body) return true;
    return false;
}

typedef struct TouchScan {
    const Crowd *crowd;
    Touches *touches;
    int32_t body_index;
    Vec2 center;
    float radius;
} TouchScan;

/* If memory runs out, the two count as apart, and touch on a later tick. */
static bool note_touch(void *context, int32_t slot, Vec2 position)
{
    const TouchScan *scan = context;
    const Crowd *crowd = scan->crowd;
    const Agent *agent = &crowd->agents[slot];
    const float gap = vec_distance(position, scan->center) - agent_radius(agent) - scan->radius;
    if (agent->body || gap > PARTED) return true;
    const uint64_t key = crowd_id(crowd, slot) << (uint32_t)BODY_BITS | (uint32_t)scan->body_index;
    const TouchingPair pair = touch_of(crowd, key);
    const bool chases = agent->order.verb == VERB_CHASE && agent->order.target->place.agent == pair.body;
    /* A thin wall may stand in the gap. */
    if (gap <= 0 || was_touching(scan->touches, pair) ||
        (gap <= (chases ? CAUGHT_UP : TOUCHING) && level_in_sight(crowd->level, position, scan->center)))
        (void)ARRAY_PUSH(crowd->memory, scan->touches->keys, key);
    return true;
}

void touches_tick(Touches *touches, Crowd *crowd)
{
    const bool listened = crowd->events.listened & 1U << THRONG_EVENT_TOUCHED;
    touches->keys.count = 0;
    for (int32_t i = 0; listened && i < min_int(crowd->bodies.count, MOST_WATCHED_BODIES); i++) {
        const int32_t body = crowd->bodies.items[i].slot;
        TouchScan scan = {crowd, touches, i, crowd_position(crowd, body), agent_radius(&crowd->agents[body])};
        crowd_visit(crowd, box_around(scan.center, scan.radius + crowd_widest(crowd) + PARTED), note_touch, &scan);
    }
    const int32_t count = touches->keys.count;
    if (!ARRAY_RESERVE(crowd->memory, touches->pairs, count)) return;
    if (count > 1) sort_keys(touches->keys.items, count);
    for (int32_t i = 0; i < count; i++) {
        const TouchingPair pair = touch_of(crowd, touches->keys.items[i]);
        if (!was_touching(touches, pair))
            crowd_report_pair(crowd, id_slot(pair.agent), THRONG_EVENT_TOUCHED, pair.body);
    }
    for (int32_t i = 0; i < count; i++) touches->pairs.items[i] = touch_of(crowd, touches->keys.items[i]);
    touches->pairs.count = count;
}

void touches_free(Touches *touches, Memory *memory)
{
    ARRAY_FREE(memory, touches->pairs);
    ARRAY_FREE(memory, touches->keys);
}
