/* Taking off, landing, and finding those in the air. They belong to no tier's count, and crowd_visit leaves them out.
 */
#ifndef THRONG_STORE_FLYERS_H
#define THRONG_STORE_FLYERS_H

#include "crowd/store/crowd.h"

enum { STEP_BITS = 18 }; /* of a key's position along its row */

bool flyers_reserve(Flyers *flyers, Memory *memory, int32_t needed);

/* Takes the agent into the air or out of it, as its traits say. A newborn starts at its altitude, and any other climbs.
 * Without memory it stays as it is, and flyers_prepare tries again. */
void flyer_follow_traits(Crowd *crowd, int32_t slot, bool newborn);

/* These are for one who is in the air. */
void flyer_refresh(Crowd *crowd, int32_t slot);
void flyer_relocate(Crowd *crowd, int32_t slot, Vec2 to);
void flyer_forget(Crowd *crowd, int32_t slot);
uint64_t flyer_hash(const Crowd *crowd, int32_t slot, uint64_t hash);

/* Whoever an obstacle has appeared around, or the level's edge has passed, is put clear. There must be flyers. */
void flyers_follow_level(Flyers *flyers, const Level *level);
/* Before the middle of a tick. */
void flyers_prepare(Crowd *crowd);
void flyers_sort(Flyers *flyers, Box bounds);
/* After the middle of a tick: shows the new poses, and appends the ids of those with news. */
void flyers_publish(Crowd *crowd);

/* Like crowd_visit, and in the air too. With `kinds`, which may be NULL, it is free to leave out those of other kinds.
 */
bool crowd_visit_all(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context);

/* The least key at or beyond that x in the row, and the first place in the order that has such a key. */
static inline uint64_t flyers_key(const FlyerOrder *order, int32_t row, float x)
{
    const float step = clamp_float((x - order->origin.x) * order->steps_per_metre, 0, (1U << (uint32_t)STEP_BITS) - 2);
    return ((uint64_t)row << (uint32_t)STEP_BITS | (uint32_t)step) << 32U;
}
int32_t flyers_seek(const Flyers *flyers, uint64_t key);

/* Rows count from 1, so that every row has one on either side. */
static inline int32_t flyers_row(const FlyerOrder *order, float y)
{
    return 1 + (int32_t)clamp_float((y - order->origin.y) * order->rows_per_metre, 0, THRONG_MAX_LEVEL_METERS / 2.0F);
}

/* What takes a key past everybody at its step. */
#define NEXT_STEP ((uint64_t)1 << 32U)

static inline int32_t flyer_index(const Crowd *crowd, int32_t slot) { return crowd->lane_of[slot] - FIRST_FLYER; }

/* Radians, positive with the right wing down: the tilt at which lift pays for the turn. */
static inline float flight_bank(const FlightPose *pose) { return vec_angle(vec(9.81F, pose->speed * pose->turn)); }

#endif
