/* Avoidance and moving: the passes that turn preferred velocities into new poses. They read no agent's record. */
#ifndef THRONG_PHYSICS_PHYSICS_H
#define THRONG_PHYSICS_PHYSICS_H

#include "crowd/columns/row_schedule.h"
#include "crowd/defs/profiles.h"

typedef struct PhysicsPass {
    ColumnStore *store;
    Grid *grid;
    const Profiles *profiles;
    const Level *level;
    const Things *things; /* for the borders of areas */
    RowSchedule schedule;
    bool has_proxies;
} PhysicsPass;

/* One row's share of a pass. Rows run at once, so it writes only to its own agents, and avoidance only to those that
 * are due. */
typedef void PhysicsRow(const PhysicsPass *pass, int32_t row);

/* Renews the `veer` and `shoulders` columns, on some of the row's turns. It runs before avoid_row. */
WIDE_DECLARE(PhysicsRow, anticipate_row);

/* Bends each preferred velocity around the neighbours, into the target velocity. */
WIDE_DECLARE(PhysicsRow, avoid_row);

/* For agents of another model, avoid_row copies the preferred velocity unbent. These run after it, each for its own. */
WIDE_DECLARE(PhysicsRow, orca_row);
WIDE_DECLARE(PhysicsRow, social_force_row);

/* Integrates, pushes overlapping bodies apart, and gives walls the last word. It reads the store's present pose and
 * writes its spare one. */
WIDE_DECLARE(PhysicsRow, move_row);

#endif
