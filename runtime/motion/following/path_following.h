/* The aim pass: the velocity that each agent would take if it were alone. */
#ifndef THRONG_FOLLOWING_PATH_FOLLOWING_H
#define THRONG_FOLLOWING_PATH_FOLLOWING_H

#include "motion/following/following_pass.h"

/* Lanes that go through each stage together, so that their cache misses overlap. */
enum { FOLLOWING_BATCH = MOST_CLEARANCES };

/* One row's share of the pass. Rows run at once, so it writes only to the lanes that are due. */
typedef void FollowRow(const FollowingPass *pass, int32_t row);
WIDE_DECLARE(FollowRow, follow_row);
/* For those whom it cannot aim from the columns alone. */
OrderResult decide_at_index(const FollowingPass *pass, int32_t lane, bool on_turn);
/* For those whom it can, when they are near a wall or have just been in a narrow passage. It uses the list up. */
void review_ranks(const Crowd *crowd, int32_t *lanes, int32_t count);
/* For a plain walker whose cell has no heading. False when it needs decide_at_index after all. */
bool decide_by_field(const FollowingPass *pass, int32_t lane);

/* Of the agent's record it changes only what no other agent's aim reads.  */
Decision decide(const FollowingPass *pass, const Walker *walker);

#endif
