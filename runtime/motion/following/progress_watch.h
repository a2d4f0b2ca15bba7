/* Notices who is not getting anywhere, and walks the manoeuvres that motion/orders then gives them. */
#ifndef THRONG_FOLLOWING_PROGRESS_WATCH_H
#define THRONG_FOLLOWING_PROGRESS_WATCH_H

#include "motion/following/walker.h"

/* Ticks without progress. */
enum {
    HELD_NOTICED = THRONG_TICKS_PER_SECOND,
    HELD_BLOCKED = 3 * THRONG_TICKS_PER_SECOND,
    HELD_LEAVES_JAM = 18 * THRONG_TICKS_PER_SECOND,
    HELD_BACKS_OFF = 15 * THRONG_TICKS_PER_SECOND,
    HELD_SQUEEZES = 30 * THRONG_TICKS_PER_SECOND
};

/* Amends what has been decided for an agent in the columns. One who is `directed` is taking turns at a narrow place,
 * and is only watched. Time counts only `on_turn`. */
void watch_progress(const Crowd *crowd, const Walker *walker, bool directed, bool on_turn, Decision *decision);

/* Whether this is the agent's one turn in a second for a closer look. */
static inline bool is_due_for_review(const Crowd *crowd, int32_t slot)
{
    const int32_t turns = max_int(THRONG_TICKS_PER_SECOND / crowd->tiers.mid_ticks, 1);
    return (crowd->tick / crowd->tiers.mid_ticks + slot) % turns == turns / 2;
}

#endif
