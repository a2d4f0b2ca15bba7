#include "nav/graph/navmesh_view.h"

#include "nav/graph/tile_cache.h"

struct NavmeshView {
    Memory *owner;
    Memory memory; /* apart from the world's, since an atlas caps itself by what its memory holds */
    Atlas atlas;
};

NavmeshView *navmesh_view_create(Memory *memory)
{
    NavmeshView *navmesh_view = NEW(memory, NavmeshView, 1);
    if (!navmesh_view) return NULL;
    navmesh_view->owner = memory;
    navmesh_view->memory =
        (Memory){.allocate = memory->allocate, .release = memory->release, .context = memory->context};
    if (workshop_init(&navmesh_view->atlas.workshop, &navmesh_view->memory)) return navmesh_view;
    navmesh_view_destroy(navmesh_view);
    return NULL;
}

void navmesh_view_destroy(NavmeshView *navmesh_view)
{
    if (!navmesh_view) return;
    atlas_free(&navmesh_view->atlas);
    memory_free(navmesh_view->owner, navmesh_view);
}

static void visit_tile(const Tile *tile, PolygonVisitor *visit, void *context)
{
    const Vec2 origin = vec_scale(vec((float)tile->x, (float)tile->y), TILE_METRES);
    for (int32_t polygon = 0; tile->polygons && polygon < detour_polygon_count(tile->polygons); polygon++) {
        DetourSpot spots[POLYGON_SIDES];
        Vec2 corners[POLYGON_SIDES];
        const int32_t count = detour_corners(tile->polygons, polygon, spots);
        for (int32_t i = 0; i < count; i++) corners[i] = vec_add(origin, vec(spots[i].x, spots[i].y));
        const uint8_t ground = detour_ground(tile->polygons, polygon);
        visit(context, corners, count, ground == GROUND_BARRED ? INFINITY : tile->grounds.costs[ground]);
    }
}

bool navmesh_view_visit(NavmeshView *navmesh_view, const NavmeshViewRequest *request, PolygonVisitor *visit,
                        void *context)
{
    Atlas *atlas = &navmesh_view->atlas;
    atlas->workshop.starved = false;
    atlas_refresh(atlas, request->level);
    Mesh *mesh = atlas_mesh(atlas, &(Terrain){request->level, *request->mask, request->radius});
    if (!mesh) return false;
    for (int32_t y = tile_index(request->box.low.y); y <= tile_index(request->box.high.y); y++) {
        for (int32_t x = tile_index(request->box.low.x); x <= tile_index(request->box.high.x); x++) {
            const Tile *tile = atlas_tile(atlas, mesh, x, y);
            if (!tile) return false;
            visit_tile(tile, visit, context);
        }
    }
    return true;
}
