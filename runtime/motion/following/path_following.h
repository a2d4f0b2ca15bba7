/* Path following: finds each agent's preferred velocity, the one that it would take if it were alone. */
#ifndef THRONG_FOLLOWING_PATH_FOLLOWING_H
#define THRONG_FOLLOWING_PATH_FOLLOWING_H

#include "motion/following/following_pass.h"

/* Agents that go through each stage together, so that their cache misses overlap. */
enum { FOLLOWING_BATCH = MOST_CLEARANCES };

/* Added to a slot, this says whose turn it is among those who decide on only some steps. */
static inline int32_t steady_step(const FollowingPass *pass)
{
    return (int32_t)(pass->schedule.tick / pass->schedule.mid_ticks % LONGEST_STEADY);
}

/* One row's share of the pass. Rows run at once, so it writes only to the agents that are due. */
typedef void FollowRow(const FollowingPass *pass, int32_t row);
WIDE_DECLARE(FollowRow, follow_row);
/* For an agent whose columns are not enough to decide from. */
OrderResult decide_at_index(const FollowingPass *pass, int32_t index, bool on_turn);
/* For a plain walker whose cell has no heading. False when it needs decide_at_index after all. */
bool decide_by_field(const FollowingPass *pass, int32_t index);

/* Of the agent's record it changes only what no other agent's path following reads.  */
Decision decide(const FollowingPass *pass, const Walker *walker);

#endif
