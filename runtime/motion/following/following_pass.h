/* What path following reads and writes. */
#ifndef THRONG_FOLLOWING_FOLLOWING_PASS_H
#define THRONG_FOLLOWING_FOLLOWING_PASS_H

#include "crowd/columns/row_schedule.h"
#include "motion/following/route_follower.h"
#include "motion/following/ticket.h"

/* Of the crowd it writes only the lists of results, and the records and columns of the agents that it decides for. */
typedef struct FollowingPass {
    const Crowd *crowd;
    const Fields *fields;
    const RouteFollowers *followers; /* it moves each agent's own cursor on */
    const Ticket *tickets;
    const Vec2 *headings; /* by a field's code */
    RowSchedule schedule;
    bool fields_lag; /* some field is behind the level */
    /* A field changes slowly, so those who only follow one may keep a preferred velocity for two steps, unless steering
     * would mix into it twice.
     */
    bool may_keep_preferred;
} FollowingPass;

#endif
