#include "motion/following/detour_walking.h"

#include "motion/following/arriving.h"
#include "motion/following/progress_watch.h"

static const float LAST_SECONDS = 1.0F; /* of the way, which are left to its order, so that it brakes in time */
static const float DRIFT_SHARE = 0.3F;  /* of the way left, by which the goal may move */

bool order_destination(const Crowd *crowd, const Agent *agent, Vec2 from, Vec2 *out_point)
{
    const Order *order = &agent->order;
    if (!target_exists(crowd, order->target)) return false;
    *out_point = order_makes_for_spot(order) ? order->spot : target_nearest(crowd, order->target, from);
    return true;
}

/* A detour outlasts its order, so that one who is sent anew on every frame gets round too. */
static bool still_leads_there(const Crowd *crowd, const Agent *agent, Vec2 end, float left)
{
    Vec2 goal;
    return agent->order.means == MEANS_PATH ||
           (order_destination(crowd, agent, end, &goal) &&
            vec_distance(goal, end) < agent->order.within + FIELD_DRIFT + DRIFT_SHARE * left);
}

void follow_detour(const FollowingPass *pass, const Walker *walker, Decision *decision)
{
    const Crowd *crowd = pass->crowd;
    const Routes *routes = pass->followers->routes;
    Progress *progress = &walker->agent->order.progress;
    const RouteId route = progress->detour - 1;
    decision->plain = decision->steady = false;
    if (routes_state(routes, route) == ROUTE_PENDING) return;
    if (routes_state(routes, route) == ROUTE_FOUND && walker->agent->tier != THRONG_TIER_BACKGROUND) {
        const RouteWalker on_route = walker_on_route(crowd, walker);
        const RouteGuidance way = routes_follow(routes, route, &progress->cursor, &on_route);
        if (!way.lost && way.distance_left >= max_float(progress->rejoins_at, LAST_SECONDS * walker->speed) &&
            still_leads_there(crowd, walker->agent, routes_end(routes, route), way.distance_left) &&
            (!is_due_for_review(crowd, walker->slot) || routes_is_clear(routes, route, &progress->cursor))) {
            decision->preferred = vec_scale(way.direction, walker->speed);
            return;
        }
    }
    progress_end_detour(progress);
    if (!decision->result) decision->result = RESULT_REVIEW;
}
