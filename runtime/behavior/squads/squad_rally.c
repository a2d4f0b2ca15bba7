/* A track lies on one surface. Where a squad's way goes over a seam or by a link, it breaks ranks: the anchor is put on
 * open ground beyond, each member gets there by a route of its own, and they rally round it before they march on. */
#include "behavior/squads/squad_parts.h"

static const float CLEAR_OF_LINK = 3; /* m from where the way comes out to the rear rank */
static const float NEXT_CROSSING = 4; /* m that a way must go on past a rally, for that to be worth it */

bool squad_track_meets_crossing(const Orders *orders, const Squad *squad)
{
    const SquadRoute *way = &squad->order.way;
    const Vec2 end = track_end(&squad->track);
    Vec2 ends[2];
    return orders->crowd->floors && squad->order.extension == EXTEND_BY_ROUTE &&
           routes_crossing_ahead(orders->routes, way->route, way->cursor, end, CLEAR_OF_LINK, ends) &&
           vec_distance(end, ends[0]) < CLEAR_OF_LINK;
}

/* A stretch of a route that lies on one surface, by its stations. */
typedef struct Leg {
    int32_t first, end;
    float length;
} Leg;

static bool find_station(const Routes *routes, RouteId route, int32_t index, Vec2 *out_point)
{
    Vec2 outer;
    return routes_station(routes, route, index, out_point, &outer);
}

/* It is empty past the route's end. */
static Leg leg_from(const Orders *orders, RouteId route, int32_t first)
{
    Leg leg = {first, first, 0};
    Vec2 last = {0};
    for (Vec2 point; find_station(orders->routes, route, leg.end, &point); leg.end++) {
        if (leg.end > first && routes_station_crosses(orders->routes, route, leg.end - 1)) break;
        if (leg.end > first) leg.length += vec_distance(last, point);
        last = point;
    }
    return leg;
}

static bool is_on_floor(const Orders *orders, RouteId route, Leg leg)
{
    const Floors *floors = orders->crowd->floors;
    Vec2 point;
    return find_station(orders->routes, route, leg.first, &point) && !floors_link_at(floors, point);
}

void squad_break_ranks(Squads *squads, Squad *squad, float short_by)
{
    const Orders *orders = squads->orders;
    SquadOrder *order = &squad->order;
    const RouteId route = order->way.route;
    float left = CLEAR_OF_LINK + max_float(-squad->outline.low.x, 0);
    Leg leg = leg_from(orders, route, leg_from(orders, route, order->way.cursor.station).end);
    Leg next = leg_from(orders, route, leg.end);
    while (next.end > next.first && !(leg.length > left + NEXT_CROSSING && is_on_floor(orders, route, leg))) {
        leg = next;
        next = leg_from(orders, route, leg.end);
    }
    if (next.end == next.first) left = min_float(left, leg.length - short_by);

    Vec2 heading = squad->heading;
    find_station(orders->routes, route, leg.first, &squad->anchor);
    Vec2 point;
    for (int32_t i = leg.first + 1; i < leg.end && left > 0 && find_station(orders->routes, route, i, &point); i++) {
        const Vec2 step = vec_limit(vec_sub(point, squad->anchor), left);
        if (!vec_is_zero(step)) heading = vec_unit(step);
        left -= vec_distance(point, squad->anchor);
        squad->anchor = vec_add(squad->anchor, step);
    }
    squad_route_drop(squads->orders, &order->way);
    order->extension = EXTEND_NONE;
    order->needs_way = order->rallying = true;
    squad->status = THRONG_AGENT_MOVING;
    squad->heading = heading; /* so that each keeps its slot, and the front rank goes first */
    squad_halt(squads, squad, heading);
}

bool squad_has_rallied(const Crowd *crowd, const Squad *squad)
{
    EACH_MEMBER(member, squad)
        if (member->stuck < STUCK_GIVEN_UP &&
            vec_distance(member_position(crowd, member), member->slot_position) > SEPARATED_DISTANCE / 2)
            return false;
    return true;
}
