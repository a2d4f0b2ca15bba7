#include "nav/graph/navmesh_view.h"

#include "nav/graph/tile_cache.h"

struct NavmeshView {
    Memory *owner;
    Memory memory; /* apart from the world's, since a tile cache caps itself by what its memory holds */
    TileCache cache;
};

NavmeshView *navmesh_view_create(Memory *memory)
{
    NavmeshView *view = NEW(memory, NavmeshView, 1);
    if (!view) return NULL;
    view->owner = memory;
    view->memory = (Memory){.allocate = memory->allocate, .release = memory->release, .context = memory->context};
    if (tile_context_init(&view->cache.context, &view->memory)) return view;
    navmesh_view_destroy(view);
    return NULL;
}

void navmesh_view_destroy(NavmeshView *view)
{
    if (!view) return;
    tile_cache_free(&view->cache);
    memory_free(view->owner, view);
}

static void visit_tile(const Tile *tile, PolygonVisitor *visit, void *context)
{
    const Vec2 origin = vec_scale(vec((float)tile->x, (float)tile->y), TILE_METRES);
    for (int32_t polygon = 0; tile->polygons && polygon < detour_polygon_count(tile->polygons); polygon++) {
        DetourPoint places[POLYGON_SIDES];
        Vec2 corners[POLYGON_SIDES];
        const int32_t count = detour_corners(tile->polygons, polygon, places);
        for (int32_t i = 0; i < count; i++) corners[i] = vec_add(origin, vec(places[i].x, places[i].y));
        const uint8_t ground = detour_ground(tile->polygons, polygon);
        visit(context, corners, count, ground == TILE_GROUND_BARRED ? INFINITY : tile->grounds.costs[ground]);
    }
}

bool navmesh_view_visit(NavmeshView *view, const NavmeshViewRequest *request, PolygonVisitor *visit, void *context)
{
    TileCache *cache = &view->cache;
    cache->context.out_of_memory = false;
    tile_cache_refresh(cache, request->level);
    NavMesh *mesh = tile_cache_mesh(cache, &(Terrain){request->level, *request->mask, request->radius});
    if (!mesh) return false;
    for (int32_t y = tile_index(request->box.low.y); y <= tile_index(request->box.high.y); y++) {
        for (int32_t x = tile_index(request->box.low.x); x <= tile_index(request->box.high.x); x++) {
            const Tile *tile = tile_cache_tile(cache, mesh, x, y);
            if (!tile) return false;
            visit_tile(tile, visit, context);
        }
    }
    return true;
}
