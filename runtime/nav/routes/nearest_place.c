#include "nav/routes/nearest_place.h"

/* In metres. */
static const float PRECISION = 0.15F;
static const float LEAST_GAIN = 0.02F; /* so that of places that are all as near, it keeps the first that it comes to */
static const float INSET = 0.03F;      /* from the mesh's edge, which may count as barred */

enum { PROJECTIONS = 3 };

static float distance_to_goal(const NearestPlace *nearest, Vec2 point)
{
    return vec_distance(nav_goal_nearest(&nearest->goal, point), point);
}

/* Takes the best of all that connects with the place within its tile. */
static void improve(NearestPlace *nearest, const PortalSearch *search, const TilePlace *place)
{
    const TileGraph *graph = place->tile->graph;
    const Vec2 origin = tile_origin(place->tile);
    for (const Trapezoid *own = graph->trapezoids; own < graph->trapezoids + graph->trapezoid_count; own++) {
        if (own->component != place_trapezoid(place)->component || own->barred) continue;
        Vec2 site = place->point;
        for (int32_t i = 0; i < PROJECTIONS; i++)
            site = trapezoid_clamp(own, vec_sub(nav_goal_nearest(&nearest->goal, vec_add(origin, site)), origin));
        const float distance = distance_to_goal(nearest, vec_add(origin, site));
        if (distance > nearest->distance - LEAST_GAIN) continue;
        nearest->distance = distance;
        nearest->best = vec_add(origin, vec_add(site, vec_limit(vec_sub(trapezoid_middle(own), site), INSET)));
    }
    search->cache->context.work += graph->trapezoid_count;
}

/* It doubles the distance outward from the goal, where a search that fails is the cheapest, and then halves it. */
static bool search_again(NearestPlace *nearest, PortalSearch *search, bool confirming)
{
    if (nearest->distance - nearest->too_near < 1.1F * PRECISION) return true;
    const float between = min_float(2 * nearest->too_near + 1, 0.5F * (nearest->too_near + nearest->distance));
    nearest->confirming = confirming;
    nearest->goal.stop = nearest->goal.reach = confirming ? nearest->distance - PRECISION : between;
    goal_table_clear(search->table);
    search_set_goal(search, nearest->goal);
    search_begin(search);
    return false;
}

bool nearest_place_begin(NearestPlace *nearest, PortalSearch *search, const Region *region, Vec2 point)
{
    *nearest = (NearestPlace){{region, point, .any_line = true}, place_point(&search->start), .too_near = 0};
    nearest->distance = distance_to_goal(nearest, nearest->best);
    improve(nearest, search, &search->start);
    return search_again(nearest, search, false);
}

static void take_way(NearestPlace *nearest, const PortalSearch *search)
{
    WayCursor way = goal_table_way(search->table, &search->start);
    while (goal_table_advance(search->table, search->cache, search->mesh, &way)) search->cache->context.work++;
    Tile *tile = tile_cache_find(search->cache, search->mesh, way.tile->x, way.tile->y);
    TilePlace end;
    if (tile && tile_locate(tile, &search->mesh->terrain, way.point, false, &(float){PRECISION}, &end))
        improve(nearest, search, &end);
    if (nearest->distance <= nearest->goal.reach) return;
    nearest->distance = nearest->goal.reach;
    nearest->best = way.point;
}

bool nearest_place_step(NearestPlace *nearest, PortalSearch *search)
{
    const SearchState state = search_step(search);
    if (state == SEARCH_GOING) return false;
    if (state == SEARCH_FOUND) take_way(nearest, search);
    else nearest->too_near = nearest->goal.reach;
    return search->cache->context.out_of_memory ||
           search_again(nearest, search, state == SEARCH_FOUND && !nearest->confirming);
}
