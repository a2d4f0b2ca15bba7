/* Renewal: gives each background agent its next segment, by default twice a second. */
#ifndef THRONG_BACKGROUND_RENEWAL_H
#define THRONG_BACKGROUND_RENEWAL_H

#include "motion/following/following_pass.h"

/* A tick calls these in order: plan and publish on the calling thread, and work once for each task that plan returns,
 * on any threads. Plan stops after about `quota` agents, and those left over wait for the next tick. */
int32_t renewal_plan(Crowd *crowd, int32_t quota, bool *out_cut_short);
typedef void RenewalWork(const FollowingPass *pass, int32_t task);
WIDE_DECLARE(RenewalWork, renewal_work);
/* Also appends the ids of those with an order result to `with_results`. */
void renewal_publish(Crowd *crowd);

/* For an agent that has just been given an order: if its field will do, renewals need not read its record. */
void renewal_note_order(Crowd *crowd, int32_t slot);

#endif
