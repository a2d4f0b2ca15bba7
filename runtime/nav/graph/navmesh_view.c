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
    view->cache.context.memory = &view->memory;
    return view;
}

void navmesh_view_destroy(NavmeshView *view)
{
    if (!view) return;
    tile_cache_free(&view->cache);
    memory_free(view->owner, view);
}

static void visit_tile(const Tile *tile, const NavmeshVisitor *visitor)
{
    const TileGraph *graph = tile->graph;
    const Vec2 origin = tile_origin(tile);
    for (const Trapezoid *own = graph->trapezoids; own < graph->trapezoids + graph->trapezoid_count; own++) {
        Vec2 corners[] = {{own->left[0], own->y[0]},
                          {own->left[1], own->y[1]},
                          {own->right[1], own->y[1]},
                          {own->right[0], own->y[0]}};
        for (int32_t i = 0; i < COUNT_OF(corners); i++) corners[i] = vec_add(origin, corners[i]);
        visitor->polygon(visitor->context, corners, COUNT_OF(corners), own->barred ? INFINITY : own->cost + own->toll);
    }
    /* The other two borders are those of the next tiles. */
    for (int32_t i = 0; i < graph->first_portal[BORDER_EAST]; i++)
        if (!graph->portals[i].barred) visitor->portal(visitor->context, vec_add(origin, graph->nodes[i].point));
}

bool navmesh_view_visit(NavmeshView *view, const NavmeshViewRequest *request, const NavmeshVisitor *visitor)
{
    TileCache *cache = &view->cache;
    cache->context.out_of_memory = false;
    tile_cache_refresh(cache, request->level);
    NavMesh *mesh =
        tile_cache_mesh(cache, &(Terrain){.level = request->level, *request->mask, size_class_radius(request->radius)});
    if (!mesh) return false;
    for (int32_t y = tile_index(request->box.low.y); y <= tile_index(request->box.high.y); y++) {
        for (int32_t x = tile_index(request->box.low.x); x <= tile_index(request->box.high.x); x++) {
            const Tile *tile = tile_cache_tile(cache, mesh, x, y);
            if (!tile) return false;
            visit_tile(tile, visitor);
        }
    }
    return true;
}
