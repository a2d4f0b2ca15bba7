/* Queries of gates: the obstacles that ways may lead through. A body pays half of a gate's toll where it comes to touch
 * the gate, and half where it is clear of it again. So a way through costs the same at any thickness and angle, and so
 * does one through a gap beside it that is too narrow. */
#ifndef THRONG_WALLS_GATES_H
#define THRONG_WALLS_GATES_H

#include "level/walls/level_state.h"

/* In metres. With no toll at all, ways would graze a gate's corners. */
#define LEAST_TOLL 0.5F
#define MOST_TOLL 10000.0F

enum { NO_GATE = EDGE_OBSTACLE };

/* Open or shut. It may hold for a while after the last has been removed. */
static inline bool level_has_gates(const Level *level) { return level->gate_count > 0; }

/* Whether the view, which is one of tolls, shows any. It looks at every obstacle. */
bool view_has_tolls(const Level *level, LevelView view);
/* What a body pays to go straight between the points. */
float view_toll_between(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius);
/* The sum of the tolls of all that a body there touches. */
float view_toll_at(const Level *level, LevelView view, Vec2 point, float radius);

/* Of the shut gates that the mask may pass, the nearest to `from` that a body would meet on that line, or NO_GATE. */
int32_t level_gate_on_line(const Level *level, const AreaMask *mask, Vec2 from, Vec2 to, float radius);
/* Likewise the nearest to the point. It looks at every obstacle. */
int32_t level_nearest_gate(const Level *level, const AreaMask *mask, Vec2 point);
/* Whether the outline of any shut gate may come into the box. */
bool level_has_shut_gate_in(const Level *level, Box box);

/* A number that stays the same for as long as the gate stays shut; 0 if the handle is no shut gate's. */
uint32_t gate_shut_since(const Level *level, int32_t gate);

static inline const Region *gate_region(const Level *level, int32_t gate)
{
    return level->obstacles.items[gate].region;
}

static inline const char *gate_name(const Level *level, int32_t gate) { return level->obstacles.items[gate].name; }
static inline void gate_set_name(Level *level, int32_t gate, const char *name)
{
    level->obstacles.items[gate].name = name;
}

static inline bool gate_admits(const Level *level, int32_t gate, const AreaMask *mask)
{
    return mask_has_pass(mask, level->obstacles.items[gate].pass);
}

#endif
