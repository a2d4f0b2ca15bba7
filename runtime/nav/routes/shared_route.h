/* A route that one search finds for a whole company. Its corridor has a station at each turn and no others, and is as
 * wide there as the company can use. Each member joins it at the farthest turn that it sees, and walks from turn to
 * turn. */
#ifndef THRONG_ROUTES_SHARED_ROUTE_H
#define THRONG_ROUTES_SHARED_ROUTE_H

#include "nav/routes/corridor.h"

enum { NO_STATION = -1 };

/* Fills a station for each point of a taut way. `width` is the most, in metres, between the edges. These two add to
 * `work`, in the tiles' units. */
void shared_route_lay(const Polyline *way, const Terrain *terrain, float width, CorridorStation *stations,
                      int64_t *work);
/* Whether the company would have to fall into single file again and again. A field then lets it take more ways. */
bool shared_route_is_cramped(Corridor corridor);
/* The station to make for from that point, or NO_STATION if a search of its own might find a much better way. */
int32_t shared_route_join(Corridor corridor, const Terrain *terrain, Vec2 from, int64_t *work);
/* The station that begins a joiner's route, before the one that it joins at. */
CorridorStation shared_route_start(Vec2 from, const CorridorStation *joined);

/* As corridor_follow. */
RouteGuidance shared_route_follow(Corridor corridor, const Terrain *terrain, RouteCursor *cursor,
                                  const RouteWalker *walker);

#endif
