/* Context steering: behaviours mark a ring of directions as interesting or dangerous, and the agent takes the most
 * interesting of the safest. A sum of forces can point into a wall, or come to nothing; a choice cannot. */
#include "steering/mix.h"

enum { SLOTS = 16 };

static const float TOLERANCE = 0.1F;      /* danger by which a direction may exceed the least, and still be taken */
static const float WALL_DANGER = 1000;    /* above that of any threat */
static const float WALL_DISTANCE = 0.3F;  /* m, and */
static const float WALL_LOOKAHEAD = 0.6F; /* s: how far off walls count, unless avoid_obstacles says */
static const float BEHIND = -0.2F;        /* the cosine from which a turn is a turning back */

typedef struct Ring {
    Vec2 directions[SLOTS];
    float interest[SLOTS], danger[SLOTS];
    float strongest[SLOTS]; /* the greatest interest that one urge has in the slot, */
    Urge leaders[SLOTS];    /* and that urge */
} Ring;

static Vec2 desired_by(const Mover *mover, Urge urge) { return vec_along(mover->velocity, urge.change, 1 / urge.grip); }

static void mark(Ring *ring, const Mover *mover, Urge urge, bool is_threat)
{
    const Vec2 way = vec_unit(desired_by(mover, urge));
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        const float cosine = vec_dot(way, ring->directions[slot]);
        const float interest = urge.grip * (1 + cosine) * (1 + cosine);
        ring->interest[slot] += interest;
        if (is_threat) ring->danger[slot] = max_float(ring->danger[slot], -cosine * min_float(urge.grip, 1));
        if (interest < ring->strongest[slot]) continue;
        ring->strongest[slot] = interest;
        ring->leaders[slot] = urge;
    }
}

static float wall_danger(const Crowd *crowd, const Mover *mover, Urge leader, Vec2 direction)
{
    const Behavior *whiskers = mover->steering->by_type[THRONG_BEHAVIOR_AVOID_OBSTACLES];
    const float pace = vec_length(desired_by(mover, leader));
    float reach = whiskers ? whiskers->distance + whiskers->lookahead * pace : WALL_DISTANCE + WALL_LOOKAHEAD * pace;
    if (leader.range > 0) reach = min_float(reach, leader.range);
    const Vec2 end = vec_along(mover->position, direction, reach);
    return WALL_DANGER * (1 - level_sweep(crowd->level, mover->position, end, mover->radius));
}

/* Among those no more dangerous than `bearable`, and at least `onward` along the heading. -1 if there is none. */
static int32_t best_slot(const Ring *ring, Vec2 heading, float bearable, float onward)
{
    int32_t best = -1;
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        if (ring->danger[slot] > bearable || vec_dot(ring->directions[slot], heading) < onward) continue;
        if (best < 0 || ring->interest[slot] > ring->interest[best]) best = slot;
    }
    return best;
}

/* At the top of the parabola through the slot and its neighbours, so that the heading does not move in steps. */
static Vec2 between_slots(const Ring *ring, int32_t slot, float bearable)
{
    const int32_t before = (slot + SLOTS - 1) % SLOTS;
    const int32_t after = (slot + 1) % SLOTS;
    const float bend = 2 * ring->interest[slot] - ring->interest[before] - ring->interest[after];
    if (bend <= 0) return ring->directions[slot];
    const float shift = clamp_float((ring->interest[after] - ring->interest[before]) / (2 * bend), -0.5F, 0.5F);
    const int32_t toward = shift < 0 ? before : after;
    if (ring->danger[toward] > bearable) return ring->directions[slot];
    return vec_unit(vec_lerp(ring->directions[slot], ring->directions[toward], fabsf(shift)));
}

/* Returns whether any urge wants a velocity. */
static bool fill_ring(Ring *ring, const Crowd *crowd, const Mover *mover, Mix *mix)
{
    bool any = false;
    for (int32_t slot = 0; slot < SLOTS; slot++)
        ring->directions[slot] = crowd->flow_headings[(size_t)slot * (FLOW_HEADINGS / SLOTS)];
    for (int32_t i = 0; i < mover->steering->count; i++) {
        const ThrongBehavior type = mover->steering->behaviors[i].type;
        if (type == THRONG_BEHAVIOR_AVOID_OBSTACLES) mix->shares[i] = 0; /* the ring keeps off walls in its place */
        if (mix->urges[i].grip == 0) continue;
        mark(ring, mover, mix->urges[i], type == THRONG_BEHAVIOR_FLEE || type == THRONG_BEHAVIOR_EVADE);
        any = true;
    }
    for (int32_t slot = 0; any && !mover->airborne && slot < SLOTS; slot++)
        ring->danger[slot] += wall_danger(crowd, mover, ring->leaders[slot], ring->directions[slot]);
    return any;
}

Urge context_choose(const Crowd *crowd, const Mover *mover, Mix *mix)
{
    Ring ring = {0};
    if (!fill_ring(&ring, crowd, mover, mix)) return (Urge){0};
    float bearable = INFINITY;
    for (int32_t slot = 0; slot < SLOTS; slot++) bearable = min_float(bearable, ring.danger[slot] + TOLERANCE);

    /* Barred from the best way, it keeps going round on the side that it has taken, or it would dither. */
    int32_t slot = best_slot(&ring, mover->heading, INFINITY, -INFINITY);
    if (ring.danger[slot] > bearable) {
        const bool moving = vec_length(mover->velocity) > HEADING_SPEED;
        slot = moving ? best_slot(&ring, mover->heading, bearable, BEHIND) : -1;
        if (slot < 0) slot = best_slot(&ring, mover->heading, bearable, -INFINITY);
    }
    const float pace = vec_length(desired_by(mover, ring.leaders[slot]));
    return (Urge){vec_sub(vec_scale(between_slots(&ring, slot, bearable), pace), mover->velocity), 1, 0};
}
