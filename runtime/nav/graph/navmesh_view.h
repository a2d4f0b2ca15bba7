/* The navmesh, to look at. A view bakes tiles of its own, so looking changes nothing in the simulation. */
#ifndef THRONG_GRAPH_NAVMESH_VIEW_H
#define THRONG_GRAPH_NAVMESH_VIEW_H

#include "level/walls/level.h"

typedef struct NavmeshView NavmeshView;

/* NULL when memory runs out. */
NavmeshView *navmesh_view_create(Memory *memory);
/* NULL is fine. */
void navmesh_view_destroy(NavmeshView *view);

typedef struct NavmeshViewRequest {
    const Level *level;
    const AreaMask *mask;
    float radius;
    Box box; /* every tile that reaches into it is baked, so keep it small */
} NavmeshViewRequest;

typedef struct NavmeshVisitor {
    /* A convex polygon. Its cost is that of a metre there, or infinite on barred ground. */
    void (*polygon)(void *context, const Vec2 *corners, int32_t count, float cost);
    void (*portal)(void *context, Vec2 point);
    void *context;
} NavmeshVisitor;

/* False when memory runs out. */
bool navmesh_view_visit(NavmeshView *view, const NavmeshViewRequest *request, const NavmeshVisitor *visitor);

#endif
