/* Adds events and notices of agents to the crowd's queue. Without memory they are dropped. */
#ifndef THRONG_STORE_REPORTS_H
#define THRONG_STORE_REPORTS_H

#include "crowd/store/crowd.h"

void crowd_report(Crowd *crowd, int32_t slot, ThrongEventType type, const char *name);
/* The same for an event of two agents. */
void crowd_report_pair(Crowd *crowd, int32_t slot, ThrongEventType type, ThrongAgentId other);

/* Does nothing unless the host wants notices of the agent. */
void notices_add(Crowd *crowd, int32_t slot, ThrongNoticeType type);
/* For when the agent is new, or its profile has changed. */
void notices_follow_profile(Crowd *crowd, int32_t slot);
/* For when a call has given the agent these traits. */
void notices_follow_change(Crowd *crowd, int32_t slot, const Traits *given);

bool notices_take(Notices *notices, ThrongNotice *out_notice);

#endif
