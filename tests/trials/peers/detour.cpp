// DetourCrowd (Debian's librecast-dev) behind peer.h. Its demo's "medium" avoidance preset with a query range
// of four radii was the fastest of ten settings tried, and none of those put to the trials held more of them.
#include "peer.h"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

struct Peer {
    dtNavMesh *mesh;
    dtCrowd *crowd;
    int count;
};

namespace
{

const int TILE = 128; // cells

// Bakes one tile of a flat floor with the quads cut out of it.
void bake_tile(dtNavMesh *mesh, int tx, int ty, float cell, float width, float height, const float *quads,
               int quad_count, float radius)
{
    rcContext context(false);
    const int erode = (int)std::ceil(radius / cell - 1e-3f), border = erode + 3, side = TILE + 2 * border;
    const float low[3] = {(tx * TILE - border) * cell, -1, (ty * TILE - border) * cell};
    const float high[3] = {low[0] + side * cell, 3, low[2] + side * cell};

    rcHeightfield *solid = rcAllocHeightfield();
    rcCreateHeightfield(&context, *solid, side, side, low, high, cell, 0.2f);
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            const float px = low[0] + (x + 0.5f) * cell, pz = low[2] + (z + 0.5f) * cell;
            if (px > 0 && pz > 0 && px < width && pz < height)
                rcAddSpan(&context, *solid, x, z, 0, 5, RC_WALKABLE_AREA, 1);
        }
    rcCompactHeightfield *open = rcAllocCompactHeightfield();
    rcBuildCompactHeightfield(&context, 5, 1, *solid, *open);
    for (int q = 0; q < quad_count; q++) {
        float corners[12] = {};
        for (int k = 0; k < 4; k++) {
            corners[3 * k] = quads[8 * q + 2 * k];
            corners[3 * k + 2] = quads[8 * q + 2 * k + 1];
        }
        rcMarkConvexPolyArea(&context, corners, 4, -1, 3, RC_NULL_AREA, *open);
    }
    rcErodeWalkableArea(&context, erode, *open);
    rcBuildDistanceField(&context, *open);
    rcBuildRegions(&context, *open, border, 8, 400);
    rcContourSet *contours = rcAllocContourSet();
    rcBuildContours(&context, *open, 1.0f, 0, *contours);
    rcPolyMesh *polys = rcAllocPolyMesh();
    rcBuildPolyMesh(&context, *contours, 6, *polys);
    std::fill(polys->flags, polys->flags + polys->npolys, 1);

    dtNavMeshCreateParams params = {};
    params.verts = polys->verts;
    params.vertCount = polys->nverts;
    params.polys = polys->polys;
    params.polyAreas = polys->areas;
    params.polyFlags = polys->flags;
    params.polyCount = polys->npolys;
    params.nvp = polys->nvp;
    params.walkableHeight = 1;
    params.walkableRadius = radius;
    params.walkableClimb = 0.2f;
    params.tileX = tx;
    params.tileY = ty;
    rcVcopy(params.bmin, polys->bmin);
    rcVcopy(params.bmax, polys->bmax);
    params.cs = cell;
    params.ch = 0.2f;
    params.buildBvTree = true;
    unsigned char *data;
    int size;
    if (polys->npolys > 0 && dtCreateNavMeshData(&params, &data, &size))
        mesh->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr);

    rcFreePolyMesh(polys);
    rcFreeContourSet(contours);
    rcFreeCompactHeightfield(open);
    rcFreeHeightField(solid);
}

} // namespace

Peer *peer_create(float width, float height, const float *quads, int quad_count, int max_agents, float radius)
{
    const float cell = width * height > 5000 ? 0.25f : 0.05f;
    const int across = (int)std::ceil(width / cell / TILE), down = (int)std::ceil(height / cell / TILE);
    const dtNavMeshParams layout = {{0, -1, 0}, TILE * cell, TILE * cell, across * down, 1024};
    Peer *peer = new Peer{dtAllocNavMesh(), dtAllocCrowd(), 0};
    peer->mesh->init(&layout);
    for (int ty = 0; ty < down; ty++)
        for (int tx = 0; tx < across; tx++)
            bake_tile(peer->mesh, tx, ty, cell, width, height, quads, quad_count, radius);

    peer->crowd->init(max_agents, radius, peer->mesh);
    dtObstacleAvoidanceParams avoidance = *peer->crowd->getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f;
    avoidance.adaptiveDivs = 5;
    avoidance.adaptiveRings = 2;
    avoidance.adaptiveDepth = 2;
    peer->crowd->setObstacleAvoidanceParams(0, &avoidance);
    return peer;
}

void peer_add(Peer *peer, float x, float y, float radius, float speed, const float goal[4])
{
    dtCrowdAgentParams params = {};
    params.radius = radius;
    params.height = 1;
    params.maxAcceleration = 8;
    params.maxSpeed = speed;
    params.collisionQueryRange = radius * 4;
    params.pathOptimizationRange = radius * 30;
    params.updateFlags =
        DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    const float start[3] = {x, 0, y};
    const int agent = peer->crowd->addAgent(start, &params);
    peer->count++;

    // Detour takes a point, so aim for the nearest one well inside the goal.
    const float inset_x = std::min(goal[2] / 2, 1.0f), inset_y = std::min(goal[3] / 2, 1.0f);
    const float target[3] = {rcClamp(x, goal[0] + inset_x, goal[0] + goal[2] - inset_x), 0,
                             rcClamp(y, goal[1] + inset_y, goal[1] + goal[3] - inset_y)};
    dtPolyRef poly;
    float on_mesh[3];
    peer->crowd->getNavMeshQuery()->findNearestPoly(target, peer->crowd->getQueryHalfExtents(),
                                                    peer->crowd->getFilter(0), &poly, on_mesh);
    peer->crowd->requestMoveTarget(agent, poly, on_mesh);
}

void peer_remove(Peer *peer, int agent) { peer->crowd->removeAgent(agent); }

void peer_step(Peer *peer, float dt) { peer->crowd->update(dt, nullptr); }

void peer_positions(Peer *peer, float *xy)
{
    for (int i = 0; i < peer->count; i++) {
        xy[2 * i] = peer->crowd->getAgent(i)->npos[0];
        xy[2 * i + 1] = peer->crowd->getAgent(i)->npos[2];
    }
}

void peer_destroy(Peer *peer)
{
    dtFreeCrowd(peer->crowd);
    dtFreeNavMesh(peer->mesh);
    delete peer;
}
