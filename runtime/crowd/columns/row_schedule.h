/* Which rows steer on one tick. They take turns, so that no tick carries them all; heroes steer more often. */
#ifndef THRONG_COLUMNS_ROW_SCHEDULE_H
#define THRONG_COLUMNS_ROW_SCHEDULE_H

#include "crowd/columns/grid.h"
#include "crowd/defs/model.h"

/* m/s: anyone faster decides on light turns too, unless its way is known to be straight. */
#define FASTEST_KEPT 3.5F

typedef struct RowSchedule {
    const Grid *grid;
    int64_t tick;
    int32_t mid_ticks; /* between two turns of a row */
    int32_t turn;
    bool heroes_steer;
} RowSchedule;

static inline bool row_has_turn(const RowSchedule *schedule, int32_t row)
{
    return row % schedule->mid_ticks == schedule->turn;
}

static inline bool row_steers(const RowSchedule *schedule, int32_t row)
{
    return row_has_turn(schedule, row) || (schedule->heroes_steer && schedule->grid->rows.items[row].has_hero);
}

/* At the default rate a row's turns are full and light in alternation. On a light one, whoever can keeps what it
 * decided on the last. */
static inline bool turns_alternate(const RowSchedule *schedule) { return schedule->mid_ticks == STEER_TICKS; }

/* Counts a row's turns. Stretches of rows are out of step, so that all ticks cost the same; they are long, because
 * whoever passes into the next has to look round on a light turn. */
static inline int64_t row_turn_number(const RowSchedule *schedule, int32_t row)
{
    enum { ROWS_IN_STEP = 12 };
    return schedule->tick / schedule->mid_ticks + row / ROWS_IN_STEP;
}

static inline bool row_turn_is_light(const RowSchedule *schedule, int32_t row)
{
    return turns_alternate(schedule) && row_turn_number(schedule, row) % 2 == 1;
}

/* A bit for each lane of the block that steers on this tick: all on the row's turn, and otherwise the heroes. */
static inline uint32_t due_lanes(const RowSchedule *schedule, int32_t row, int32_t block)
{
    return row_has_turn(schedule, row) ? (1U << (uint32_t)LANES) - 1 : schedule->grid->hero_lanes[block / LANES];
}

#endif
