/* The level's crossings, and the points at which a body of some size can take them. */
#ifndef THRONG_WALLS_CROSSINGS_H
#define THRONG_WALLS_CROSSINGS_H

#include "level/walls/level_state.h"

/* After this succeeds, setting that many cannot fail. */
bool level_reserve_crossings(Level *level, int32_t crossings, int32_t slots);
/* Replaces them all. Those that stay the same are no change to the level. */
void level_set_crossings(Level *level, const Crossing *crossings, int32_t count);
void level_add_crossings(Level *level, const Crossing *crossings, int32_t count);
void level_set_slots(Level *level, const PlaneSlot *slots, int32_t count);

uint64_t crossing_hash(const Crossing *crossing);

/* It may hold for a while after the last has been removed. */
static inline bool level_has_floors(const Level *level) { return level->slots.count > 0; }

static inline Vec2 level_real_position(const Level *level, Vec2 point)
{
    if (!level_has_floors(level)) return point;
    return vec_sub(point, level->slots.items[plane_slot_at(level->slots.items, level->slots.count, point)].shift);
}

/* Whether both lie on one floor, or on one link. Otherwise the distance between them means nothing. */
static inline bool level_in_one_slot(const Level *level, Vec2 a, Vec2 b)
{
    return !level_has_floors(level) || plane_slot_at(level->slots.items, level->slots.count, a) ==
                                           plane_slot_at(level->slots.items, level->slots.count, b);
}

/* The least that any crossing costs for each real metre that it saves, and at most 1. */
float level_least_crossing_cost(const Level *level);

/* Whether the view, which is live or settled and has its passes, shows it. */
static inline bool crossing_is_in(const LevelCrossing *crossing, LevelView view)
{
    return (crossing->views & view) && (view & pass_bit(crossing->way.pass));
}

/* It holds every point at which the crossing is taken. */
Box crossing_bounds(const Crossing *crossing);

/* Visits points about that far apart, at which the body fits on both sides. Those of a seam lie some way past it, so
 * that a walker who makes for one has crossed before it is there. Returns the number of places that it tried. */
typedef void CrossingVisitor(void *context, const Crossing *crossing, Vec2 from, Vec2 to);
int32_t crossing_visit_points(const Level *level, LevelView view, const Crossing *crossing, float radius, float spacing,
                              CrossingVisitor *visit, void *context);

#endif
