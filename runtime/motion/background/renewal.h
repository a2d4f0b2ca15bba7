/* Renews the background's segments, each twice a second. */
#ifndef THRONG_BACKGROUND_RENEWAL_H
#define THRONG_BACKGROUND_RENEWAL_H

#include "motion/following/following_pass.h"

/* A tick calls these in order: plan and publish on the calling thread, and work once for each task that plan returns,
 * on any threads. Plan stops after about `quota` strollers, and those left over wait for the next tick. */
int32_t renewal_plan(Crowd *crowd, int32_t quota, bool *out_cut_short);
typedef void RenewalWork(const FollowingPass *pass, int32_t task);
WIDE_DECLARE(RenewalWork, renewal_work);
/* Appends the ids of those with news. */
void renewal_publish(Crowd *crowd);

/* For an agent that has just been given an order: spares a stroller the look at its record, if its field will do. */
void renewal_set_off(Crowd *crowd, int32_t slot);

/* Before a sort: counts the agents of the columns into the density grid, and gives them a shadow to avoid for each
 * stroller among them. A shadow is a lane with no slot, which lasts until the next sort. */
void proxies_add(Crowd *crowd);

#endif
