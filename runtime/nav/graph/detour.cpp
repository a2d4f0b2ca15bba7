#include "nav/graph/detour.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourNode.h>
#include <Recast.h>
#include <RecastAlloc.h>

struct DetourQuery {
    dtNavMeshQuery *detour;
    const dtNavMesh *mesh;
    int capacity; /* in polygons */
    dtPolyRef *corridor, *turn_polygons;
    float *turns;
};

namespace
{

enum { FLAG_ALLOWED = 1, FLAG_BARRED = 2, LEAST_CAPACITY = 256, TURNS_PER_POLYGON = 2 };

template <typename Item> Item *take(int count)
{
    return static_cast<Item *>(rcAlloc(sizeof(Item) * static_cast<size_t>(count), RC_ALLOC_PERM));
}

const dtNavMesh *unwrap(const DetourMesh *mesh) { return reinterpret_cast<const dtNavMesh *>(mesh); }
const dtMeshTile *only_tile(const dtNavMesh *mesh) { return mesh->getTile(0); }

dtPolyRef reference(const dtNavMesh *mesh, int32_t polygon)
{
    return mesh->getPolyRefBase(only_tile(mesh)) | static_cast<dtPolyRef>(polygon);
}

bool build_polygons(const Contour *contours, int32_t count, ContourVertex *corners, rcContourSet &set,
                    rcPolyMesh &polygons)
{
    set.conts = take<rcContour>(count);
    if (!set.conts) return false;
    for (int32_t i = 0; i < count; i++) {
        const Contour &contour = contours[i];
        set.conts[i] = {&corners[contour.first_corner].x, contour.corner_count, nullptr, 0, 1, contour.ground};
    }
    set.nconts = count;
    rcContext silent(false);
    const bool built = rcBuildPolyMesh(&silent, set, POLYGON_SIDES, polygons);
    set.nconts = 0; /* the corners are only lent, so the set must not free them */
    return built;
}

dtNavMesh *build_navmesh(rcPolyMesh &polygons)
{
    for (int i = 0; i < polygons.npolys; i++)
        polygons.flags[i] = polygons.areas[i] == TILE_GROUND_BARRED ? FLAG_BARRED : FLAG_ALLOWED;

    dtNavMeshCreateParams params = {};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyFlags = polygons.flags;
    params.polyAreas = polygons.areas;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    rcVcopy(params.bmax, polygons.bmax);
    params.cs = polygons.cs;
    params.ch = params.walkableHeight = params.walkableRadius = params.walkableClimb = 1;

    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size)) return nullptr;
    dtNavMesh *mesh = dtAllocNavMesh();
    const dtStatus status = mesh ? mesh->init(data, size, DT_TILE_FREE_DATA) : DT_FAILURE;
    if (dtStatusSucceed(status)) return mesh;
    if (dtStatusDetail(status, DT_OUT_OF_MEMORY)) {
        /* Its destructor would walk tiles that are missing, or not yet cleared. */
        dtFree(const_cast<dtMeshTile *>(only_tile(mesh))); // NOLINT(cppcoreguidelines-pro-type-const-cast)
        dtFree(mesh);
    } else {
        dtFreeNavMesh(mesh);
    }
    dtFree(data);
    return nullptr;
}

void free_buffers(DetourQuery *query)
{
    rcFree(query->corridor);
    rcFree(query->turn_polygons);
    rcFree(query->turns);
    query->capacity = 0;
}

int most_turns(int capacity) { return (capacity + 1) * TURNS_PER_POLYGON; }

/* Detour asserts, rather than fails, when it cannot allocate its pools of nodes. So the memory is tried for first. */
bool has_room_for_nodes(int count)
{
    void *trial = dtAlloc(4 * sizeof(dtNode) * static_cast<size_t>(count), DT_ALLOC_TEMP);
    dtFree(trial);
    return trial != nullptr;
}

/* Returns the number of polygons, or 0 unless they reach the end. */
int find_corridor(DetourQuery *query, const dtQueryFilter &filter, bool even, const dtPolyRef ends[2],
                  const float *from, const float *to)
{
    int count = 0;
    const auto reaches = [&](dtStatus status) {
        return dtStatusSucceed(status) && !dtStatusDetail(status, DT_STATUS_DETAIL_MASK) && count > 0 &&
               query->corridor[count - 1] == ends[1];
    };
    const dtNavMeshQuery &detour = *query->detour;
    float share = 0;
    float normal[3];
    if (even &&
        reaches(detour.raycast(ends[0], from, to, &filter, &share, normal, query->corridor, &count, query->capacity)))
        return count;
    if (reaches(detour.findPath(ends[0], ends[1], from, to, &filter, query->corridor, &count, query->capacity)))
        return count;
    return 0;
}

} // namespace

void *detour_allocate(void * /*context*/, size_t size) { return rcAlloc(size, RC_ALLOC_PERM); }
void detour_release(void * /*context*/, void *block, size_t /*size*/) { rcFree(block); }

DetourMesh *detour_build(const Contour *contours, int32_t count, ContourVertex *corners, int32_t side_cells, float cell)
{
    rcContourSet set;
    set.width = set.height = side_cells;
    set.cs = cell;
    set.ch = set.bmax[1] = 1;
    set.bmax[0] = set.bmax[2] = static_cast<float>(side_cells) * cell;
    rcPolyMesh polygons;
    if (!build_polygons(contours, count, corners, set, polygons)) return nullptr;
    return reinterpret_cast<DetourMesh *>(build_navmesh(polygons));
}

void detour_free(DetourMesh *mesh) { dtFreeNavMesh(reinterpret_cast<dtNavMesh *>(mesh)); }

size_t detour_bytes(const DetourMesh *mesh)
{
    return sizeof(dtNavMesh) + sizeof(dtMeshTile) + static_cast<size_t>(only_tile(unwrap(mesh))->dataSize);
}

int32_t detour_polygon_count(const DetourMesh *mesh) { return only_tile(unwrap(mesh))->header->polyCount; }

uint8_t detour_ground(const DetourMesh *mesh, int32_t polygon)
{
    return only_tile(unwrap(mesh))->polys[polygon].getArea();
}

int32_t detour_neighbours(const DetourMesh *mesh, int32_t polygon, int32_t *out_polygons)
{
    const dtPoly &poly = only_tile(unwrap(mesh))->polys[polygon];
    int32_t count = 0;
    for (int side = 0; side < poly.vertCount; side++)
        if (poly.neis[side] != 0) out_polygons[count++] = poly.neis[side] - 1;
    return count;
}

DetourQuery *detour_query_create(void)
{
    auto *query = take<DetourQuery>(1);
    if (!query) return nullptr;
    *query = DetourQuery();
    query->detour = dtAllocNavMeshQuery();
    if (query->detour) return query;
    rcFree(query);
    return nullptr;
}

void detour_query_destroy(DetourQuery *query)
{
    if (!query) return;
    dtFreeNavMeshQuery(query->detour);
    free_buffers(query);
    rcFree(query);
}

bool detour_query_use(DetourQuery *query, const DetourMesh *mesh)
{
    const int needed = detour_polygon_count(mesh) + 1;
    if (needed > query->capacity) {
        free_buffers(query);
        const int capacity = rcMax<int>(needed, LEAST_CAPACITY);
        query->corridor = take<dtPolyRef>(capacity);
        query->turn_polygons = take<dtPolyRef>(most_turns(capacity));
        query->turns = take<float>(3 * most_turns(capacity));
        if (!query->corridor || !query->turn_polygons || !query->turns || !has_room_for_nodes(capacity)) return false;
        query->capacity = capacity;
    }
    query->mesh = unwrap(mesh);
    return dtStatusSucceed(query->detour->init(query->mesh, query->capacity));
}

bool detour_nearest(const DetourQuery *query, DetourPoint *place, float reach, bool barred)
{
    dtQueryFilter filter;
    filter.setIncludeFlags(barred ? FLAG_BARRED : FLAG_ALLOWED);
    const float center[3] = {place->x, 0, place->y};
    const float extents[3] = {reach, 1, reach};
    dtPolyRef found = 0;
    float nearest[3];
    if (dtStatusFailed(query->detour->findNearestPoly(center, extents, &filter, &found, nearest)) || !found)
        return false;
    if (rcVdistSqr(center, nearest) > reach * reach) return false;
    *place = {nearest[0], nearest[2], static_cast<int32_t>(query->mesh->decodePolyIdPoly(found))};
    return true;
}

int32_t detour_find_way(DetourQuery *query, const DetourGrounds *grounds, const DetourPoint *from,
                        const DetourPoint *to)
{
    dtQueryFilter filter;
    filter.setIncludeFlags(FLAG_ALLOWED | only_tile(query->mesh)->polys[from->polygon].flags);
    /* Detour's heuristic takes it that no metre costs less than 1. */
    for (int ground = 0; ground < grounds->count; ground++)
        filter.setAreaCost(ground, grounds->costs[ground] / grounds->least);

    const float start[3] = {from->x, 0, from->y};
    const float end[3] = {to->x, 0, to->y};
    const dtPolyRef ends[2] = {reference(query->mesh, from->polygon), reference(query->mesh, to->polygon)};
    const int polygons = find_corridor(query, filter, grounds->even, ends, start, end);
    if (polygons == 0) return 0;
    int turns = 0;
    const dtStatus status = query->detour->findStraightPath(
        start, end, query->corridor, polygons, query->turns, nullptr, query->turn_polygons, &turns,
        most_turns(query->capacity), DT_STRAIGHTPATH_AREA_CROSSINGS);
    if (dtStatusFailed(status) || dtStatusDetail(status, DT_STATUS_DETAIL_MASK)) return 0;
    /* Detour names no polygon for a turn that it takes to be the end. */
    for (int turn = 0; turn < turns; turn++)
        if (query->turn_polygons[turn] == 0) query->turn_polygons[turn] = ends[1];
    return turns;
}

DetourPoint detour_turn(const DetourQuery *query, int32_t turn)
{
    const float *point = query->turns + static_cast<ptrdiff_t>(3) * turn;
    return {point[0], point[2], static_cast<int32_t>(query->mesh->decodePolyIdPoly(query->turn_polygons[turn]))};
}

int32_t detour_corners(const DetourMesh *mesh, int32_t polygon, DetourPoint *out_corners)
{
    const dtMeshTile *tile = only_tile(unwrap(mesh));
    const dtPoly &poly = tile->polys[polygon];
    for (int i = 0; i < poly.vertCount; i++) {
        const float *corner = tile->verts + static_cast<ptrdiff_t>(3) * poly.verts[i];
        out_corners[i] = {corner[0], corner[2], polygon};
    }
    return poly.vertCount;
}
