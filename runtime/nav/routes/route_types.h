/* The values that pass between routes and those who follow them. */
#ifndef THRONG_ROUTES_ROUTE_TYPES_H
#define THRONG_ROUTES_ROUTE_TYPES_H

#include "base/core/maths.h"

/* Small and dense, from 0; a released one is used again. */
typedef int32_t RouteId;

typedef enum RouteState {
    ROUTE_PENDING,
    ROUTE_FOUND,      /* all the way */
    ROUTE_UNREACHABLE /* as the level stood when it was searched */
} RouteState;

/* How far along its route a walker is. All zeros is the start. */
typedef struct RouteCursor {
    int32_t station;
} RouteCursor;

typedef struct RouteWalker {
    Vec2 position;
    float radius, speed;
    float side; /* 0 walks just right of a street's middle and 1 near its right wall; draw one per agent */
} RouteWalker;

typedef struct RouteGuidance {
    Vec2 direction;      /* a unit vector to the attraction point; zero when standing on the route's end */
    float distance_left; /* along the route */
    bool lost;           /* no nearby part of the route is in sight: ask for a new one */
    float straight_for;  /* m for which that direction is known to hold; often 0 */
} RouteGuidance;

#endif
