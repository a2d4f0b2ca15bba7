/* Path following at the end of an order: what counts as there, when to ask for a spot, and walking to it. */
#ifndef THRONG_FOLLOWING_ARRIVING_H
#define THRONG_FOLLOWING_ARRIVING_H

#include "motion/following/following_pass.h"

/* m: how far someone followed may move before those around it have to. */
#define LEFT_BEHIND 0.6F
/* m: how far inside a shape a spot lies, so that a nudge leaves its holder inside. */
#define EDGE_MARGIN 0.17F

/* Steering steps, the same on the way to a point as on the way to a spot. */
enum { STALL_STOPS = 10, STALL_GIVES_UP = 100, STEPS_BETWEEN_LOOKS = 5 };

/* False once it is an agent who has gone, or a name that means nothing. */
bool target_exists(const Crowd *crowd, const Target *target);
/* The nearest point of a target that exists. That of a path is its end. */
Vec2 target_nearest(const Crowd *crowd, const Target *target, Vec2 from);
/* Where an agent is, or the spot that it has been pushed off. */
Vec2 followed_place(const Crowd *crowd, const Target *target);
/* Whether it is an agent who moves too fast to gather round. */
bool target_is_moving(const Crowd *crowd, const Target *target);

/* Whether no wall is between them, but for the face of an obstacle that the target lies in. */
bool has_clear_line(const Level *level, Vec2 from, Vec2 target);
/* For an order with `within`. */
bool is_in_range(const Crowd *crowd, const Agent *agent, Vec2 at);
/* In range, in its shape, or as near as a body gets to one that is buried. */
bool is_at_target(const Crowd *crowd, const Fields *fields, const Agent *agent, Vec2 at);

/* A point of a region, moved in from its edge by about that margin. */
Vec2 away_from_edge(const Region *region, Vec2 point);
bool is_on_edge(const Order *order, Vec2 point);

/* For one who stands on a spot that it was dealt, and has yet to arrive. */
bool may_stop_waiting(const Crowd *crowd, const Agent *agent, Vec2 at);

/* Whether two who share a target are so alike that either's spot would do for the other. */
bool share_spots(const Agent *a, const Agent *b);
/* The slot of someone just ahead with whom it would pay to swap spots, or 0. */
int32_t holder_in_the_way(const Crowd *crowd, int32_t slot, Vec2 preferred);

/* For a walker that has no spot: whether it is time to ask for one, or to stop where it is since none was left. */
OrderResult review_claim(const FollowingPass *pass, const Walker *walker);
/* For one that has been dealt a spot, whether it has arrived or not. */
Decision walk_to_dealt_spot(const FollowingPass *pass, const Walker *walker);
/* For one that has a spot by an agent: what to do as that agent moves. */
OrderResult watch_gathered_round(const Crowd *crowd, const Walker *walker);

#endif
