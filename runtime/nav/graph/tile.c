#include "nav/graph/tile.h"

enum { WORK_PER_TILE = 25, WORK_PER_GRAPH = 100, ROWS_PER_WORK = 6, WORK_PER_AREA_CELL = 2 };

void tile_context_free(TileContext *context)
{
    baker_free(&context->baker, context->memory);
    memory_free(context->memory, context->plain);
}

static bool is_plain(const TileRaster *raster)
{
    return raster->rows_drawn == 0 && !raster->has_tolls && !raster->has_crossings && raster->even &&
           vec_is_zero(raster->directions[raster->grounds[0][0]]) && raster->costs[raster->grounds[0][0]] == 1 &&
           terrain_is_open(raster->terrain, tile_raster_center(raster, 0, 0));
}

static TileGraph *graph_of_raster(TileContext *context)
{
    if (is_plain(&context->baker.raster)) {
        /* Its work is not counted, so that none depends on whether it was there. */
        if (!context->plain) context->plain = baker_bake(&context->baker, context->memory, &(int64_t){0});
        return context->plain;
    }
    context->work += WORK_PER_GRAPH;
    return baker_bake(&context->baker, context->memory, &context->work);
}

static size_t record_bytes(const TileGraph *graph)
{
    return sizeof(Tile) + (size_t)graph->component_count * sizeof(uint64_t);
}

static size_t tile_bytes(const TileContext *context, const TileGraph *graph)
{
    enum { BLOCK_OVERHEAD = 96 };
    return BLOCK_OVERHEAD + record_bytes(graph) + (graph == context->plain ? 0 : BLOCK_OVERHEAD + graph->bytes);
}

/* Takes the graph over, which is NULL if there was no memory for it. */
static Tile *tile_of_graph(TileContext *context, const TileGraph *graph, int32_t x, int32_t y)
{
    Tile *tile = graph ? memory_take(context->memory, 1, record_bytes(graph)) : NULL;
    if (!tile) {
        if (graph != context->plain) memory_free(context->memory, graph);
        context->out_of_memory = true;
        return NULL;
    }
    *tile = (Tile){.graph = graph, .x = x, .y = y, .baked_at = context->work};
    context->tile_bytes += tile_bytes(context, graph);
    return tile;
}

Tile *tile_bake(TileContext *context, const Terrain *terrain, int32_t x, int32_t y)
{
    TileRaster *raster = &context->baker.raster;
    tile_raster_draw(raster, terrain, tile_corner(x, y));
    context->work += WORK_PER_TILE + raster->rows_drawn / ROWS_PER_WORK + raster->area_cells_drawn * WORK_PER_AREA_CELL;
    return tile_of_graph(context, graph_of_raster(context), x, y);
}

Tile *tile_copy(TileContext *context, const TileContext *owner, const Tile *tile)
{
    if (tile->graph != owner->plain)
        return tile_of_graph(context, tile_graph_copy(tile->graph, context->memory), tile->x, tile->y);
    if (!context->plain) context->plain = tile_graph_copy(owner->plain, context->memory);
    return tile_of_graph(context, context->plain, tile->x, tile->y);
}

void tile_free(TileContext *context, Tile *tile)
{
    context->tile_bytes -= tile_bytes(context, tile->graph);
    if (tile->graph != context->plain) memory_free(context->memory, tile->graph);
    memory_free(context->memory, tile);
}

bool tile_locate(Tile *tile, const Terrain *terrain, Vec2 point, bool barred, float *reach, TilePlace *out_place)
{
    const Vec2 origin = tile_origin(tile);
    const Vec2 local = vec_sub(point, origin);
    /* A body that only brushes a gate has paid none of its toll. */
    const float unpaid = max_float(terrain->radius - 2 * MESH_SLACK, 0.5F * terrain->radius);
    const bool in_toll =
        tile->graph->has_tolls && view_toll_at(terrain->level, terrain_toll_view(terrain), point, unpaid) > 0;
    bool found = false;
    for (int32_t i = 0; i<tile->graph->trapezoid_count && * reach> 0; i++) {
        const Trapezoid *trapezoid = &tile->graph->trapezoids[i];
        if (trapezoid->y[0] > local.y + *reach) break; /* they are in the order of their tops */
        if (trapezoid->y[1] < local.y - *reach || trapezoid->barred != barred || (trapezoid->toll > 0 && !in_toll))
            continue;
        const Vec2 nearest = trapezoid_clamp(trapezoid, local);
        const float distance = vec_distance(nearest, local);
        /* Within its own radius, a body has no wall. */
        if (distance >= *reach ||
            (distance > terrain->radius && !terrain_in_sight(terrain, point, vec_add(origin, nearest), MESH_SLACK)))
            continue;
        *reach = distance;
        *out_place = (TilePlace){tile, i, nearest};
        found = true;
    }
    return found;
}
