#include "motion/background/companions.h"

#include "crowd/store/entries.h"

static const float CATCHING_UP = 1.3F; /* of its speed, at most */
static const float CLOSING = 0.5F;     /* share of the way to its place that a second covers */
static const float ASTRAY = 3;         /* m from its place */
static const float PLACE_UNIT = 1.5F;  /* radii */

/* BackgroundAgent.leader holds the slot, and above it the place in those units, each way plus PLACE_BIAS. */
enum { PLACE_BITS = 4, PLACE_BIAS = 8, PLACE_MASK = (1 << PLACE_BITS) - 1 };

static BackgroundAgent *in_background(const Crowd *crowd, int32_t slot)
{
    const int32_t entry = crowd->entries[slot];
    return entry < NO_ENTRY && !entry_is_flyer(entry) ? background_agent_at(&crowd->background, entry) : NULL;
}

static uint32_t pack_distance(float metres, float radius)
{
    return (uint32_t)clamp_float(metres / (PLACE_UNIT * radius) + PLACE_BIAS + 0.5F, 0, PLACE_MASK);
}

static float unpack_distance(uint32_t bits, float radius)
{
    return (float)((int32_t)(bits & PLACE_MASK) - PLACE_BIAS) * (PLACE_UNIT * radius);
}

/* Unlike crowd_wake, it leaves the cell calm: a group that is looked after walks on as before. */
static void let_go(Crowd *crowd, int32_t slot)
{
    Background *background = &crowd->background;
    BackgroundCell *cell = &background->cells[background->chunks.items[entry_chunk(crowd->entries[slot])].cell];
    const bool calm = cell->calm;
    crowd_wake(crowd, slot);
    cell->calm = calm;
}

void companion_attach(Crowd *crowd, int32_t slot, int32_t leader, Vec2 place, int32_t ticks)
{
    BackgroundAgent *companion = in_background(crowd, slot);
    let_go(crowd, slot);
    const uint32_t packed =
        pack_distance(place.y, companion->radius) << PLACE_BITS | pack_distance(place.x, companion->radius);
    companion->leader = packed << SLOT_BITS | (uint32_t)leader;
    companion->review = (uint32_t)(crowd->tick + ticks);
    crowd->background.fastest = max_float(crowd->background.fastest, CATCHING_UP * companion->speed);
}

void companion_detach(Crowd *crowd, int32_t slot)
{
    const BackgroundAgent *companion = in_background(crowd, slot);
    if (companion && companion->leader) let_go(crowd, slot);
}

bool companion_velocity(const Crowd *crowd, const BackgroundAgent *companion, Vec2 position, Vec2 *out_velocity)
{
    const int32_t leader = id_slot(companion->leader);
    if (leader >= crowd->slot_count || !in_background(crowd, leader)) return false;
    const BackgroundSegment *segment = segment_at(&crowd->background, crowd->entries[leader]);
    const float speed = vec_length(segment->velocity);
    if (speed == 0) return false;
    const Vec2 forward = vec_scale(segment->velocity, 1 / speed);
    const float aside = unpack_distance(companion->leader >> SLOT_BITS, companion->radius);
    const float behind = unpack_distance(companion->leader >> (SLOT_BITS + PLACE_BITS), companion->radius);
    const Vec2 beside =
        vec_along(segment_position(&crowd->background, segment, crowd->tick), vec_right(forward), aside);
    const Vec2 offset = vec_sub(vec_along(beside, forward, -behind), position);
    /* One who is ahead slows down, and does not turn back. */
    const float along = max_float(speed + CLOSING * vec_dot(offset, forward), 0.3F * speed);
    const float across = clamp_float(CLOSING * vec_cross(forward, offset), -0.5F * along, 0.5F * along);
    *out_velocity =
        vec_limit(vec_along(vec_scale(forward, along), vec_right(forward), across), CATCHING_UP * companion->speed);
    return vec_dot(offset, offset) < ASTRAY * ASTRAY;
}
