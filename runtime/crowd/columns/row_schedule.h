/* Which rows steer on one tick. They take turns, so that no tick carries them all; heroes steer more often. */
#ifndef THRONG_COLUMNS_ROW_SCHEDULE_H
#define THRONG_COLUMNS_ROW_SCHEDULE_H

#include "crowd/columns/grid.h"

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

/* A bit for each lane of the block that steers on this tick: all on the row's turn, and otherwise the heroes. */
static inline uint32_t due_lanes(const RowSchedule *schedule, int32_t row, int32_t block)
{
    return row_has_turn(schedule, row) ? (1U << (uint32_t)LANES) - 1 : schedule->grid->hero_lanes[block / LANES];
}

#endif
