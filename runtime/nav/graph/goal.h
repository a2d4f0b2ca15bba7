/* Where a search ends: on a point, in a region, or within some distance of either with a clear line to it. */
#ifndef THRONG_GRAPH_GOAL_H
#define THRONG_GRAPH_GOAL_H

#include "nav/graph/tile.h"

typedef struct NavGoal {
    const Region *region; /* borrowed; NULL for the point */
    Vec2 point;
    float stop;    /* m from it, where a way ends if it can */
    float reach;   /* and where it may end */
    float through; /* and the same with a second wall in the way, for a goal that has no better side */
    bool any_line; /* a way may end within reach whatever lies between */
} NavGoal;

/* A goal that the body cannot enter is reached from its nearest sides, so ways may stop farther off than `within`. */
NavGoal nav_goal_make(const Terrain *terrain, const Region *region, Vec2 point, float within);

static inline Vec2 nav_goal_nearest(const NavGoal *goal, Vec2 from)
{
    return goal->region ? region_nearest(goal->region, from) : goal->point;
}

/* Whether a way may end at the point. */
bool nav_goal_is_met(const NavGoal *goal, const Terrain *terrain, Vec2 point);

/* Where a straight walk toward the goal's nearest point first meets it. */
Vec2 nav_goal_straight_end(const NavGoal *goal, Vec2 from);

/* A point of the trapezoid at which a way may end, from the tile's corner. */
bool nav_goal_site(const NavGoal *goal, const Terrain *terrain, const Tile *tile, int32_t trapezoid, Vec2 *out_site);

/* Calls `visit` for each tile that may hold such a point; for some, more than once. */
typedef void GoalTileVisitor(void *context, int32_t x, int32_t y);
void nav_goal_visit_tiles(const NavGoal *goal, const Terrain *terrain, GoalTileVisitor *visit, void *context);

#endif
