#include "nav/graph/tile.h"

enum { CELLS_PER_PORTAL = 4 * CELLS_PER_METRE + 1 };

enum {
    WORK_PER_TILE = 150,
    ROWS_PER_WORK = 6,
    WORK_PER_AREA_CELL = 2,
    WORK_PER_CORNER = 20,
    WORK_PER_LOOKUP = 4,
    WORK_PER_WAY = 4,
    WORK_PER_TURN = 12
};

bool tile_context_init(TileContext *context, Memory *memory)
{
    context->memory = memory;
    context->query = detour_query_create();
    return context->query != NULL;
}

void tile_context_free(TileContext *context)
{
    detour_query_destroy(context->query);
    contours_free(&context->tracer, context->memory);
    ARRAY_FREE(context->memory, context->portals);
    ARRAY_FREE(context->memory, context->component_of);
    ARRAY_FREE(context->memory, context->stack);
    ARRAY_FREE(context->memory, context->learned);
}

static Vec2 tile_origin(int32_t x, int32_t y) { return vec((float)(x * TILE_METRES), (float)(y * TILE_METRES)); }

/* Labels the polygons, and returns the number of components. */
static int32_t find_components(TileContext *context, const DetourMesh *polygons)
{
    const int32_t count = detour_polygon_count(polygons);
    int32_t *component_of = context->component_of.items;
    int32_t *stack = context->stack.items;
    for (int32_t i = 0; i < count; i++) component_of[i] = -1;
    int32_t components = 0;
    for (int32_t seed = 0; seed < count; seed++) {
        if (component_of[seed] >= 0 || detour_ground(polygons, seed) == TILE_GROUND_BARRED) continue;
        component_of[seed] = components;
        stack[0] = seed;
        for (int32_t depth = 1; depth > 0;) {
            int32_t neighbours[POLYGON_SIDES];
            for (int32_t i = detour_neighbours(polygons, stack[--depth], neighbours); i-- > 0;) {
                if (component_of[neighbours[i]] >= 0 || detour_ground(polygons, neighbours[i]) == TILE_GROUND_BARRED)
                    continue;
                component_of[neighbours[i]] = components;
                stack[depth++] = neighbours[i];
            }
        }
        components++;
    }
    return components;
}

typedef struct RasterCell {
    int32_t x, y;
} RasterCell;

static RasterCell border_cell(TileBorder border, int32_t along)
{
    const int32_t across = border == BORDER_EAST || border == BORDER_SOUTH ? TILE_CELLS : 0;
    return border == BORDER_WEST || border == BORDER_EAST ? (RasterCell){across, along} : (RasterCell){along, across};
}

static uint8_t border_ground(const TileRaster *raster, TileBorder border, int32_t along)
{
    const RasterCell cell = border_cell(border, along);
    return tile_raster_ground(raster, cell.x, cell.y);
}

/* Spreads portals over one opening, unless it lies inside an obstacle. */
static bool add_portals(TileContext *context, TileBorder border, int32_t begin, int32_t end)
{
    const TileRaster *raster = &context->raster;
    const int32_t count = (end - begin + CELLS_PER_PORTAL - 1) / CELLS_PER_PORTAL;
    for (int32_t i = 0; i < count; i++) {
        const RasterCell cell = border_cell(border, begin + (end - begin) * (2 * i + 1) / (2 * count));
        DetourPoint place = {((float)cell.x + 0.5F) * CELL_METRES, ((float)cell.y + 0.5F) * CELL_METRES, 0};
        /* The contour is exact along the tile's very edge. */
        float *across = border == BORDER_WEST || border == BORDER_EAST ? &place.x : &place.y;
        *across += (border == BORDER_WEST || border == BORDER_NORTH ? -0.5F : 0.5F) * CELL_METRES;
        context->work += WORK_PER_LOOKUP;
        const bool barred = tile_raster_ground(raster, cell.x, cell.y) == TILE_GROUND_BARRED;
        if (!detour_nearest(context->query, &place, 0.25F * CELL_METRES, barred)) continue;
        const TilePortal portal = {
            .point = tile_raster_center(raster, cell.x, cell.y), .polygon = place.polygon, .border = border};
        if (!ARRAY_PUSH(context->memory, context->portals, portal)) return false;
    }
    return true;
}

static bool find_portals(TileContext *context)
{
    context->portals.count = 0;
    for (TileBorder border = BORDER_WEST; border < BORDER_NONE; border++) {
        for (int32_t begin = 0, end = 0; begin < RASTER_CELLS; begin = end) {
            const uint8_t ground = border_ground(&context->raster, border, begin);
            while (end < RASTER_CELLS && border_ground(&context->raster, border, end) == ground) end++;
            if (ground != TILE_GROUND_WALL && !add_portals(context, border, begin, end)) return false;
        }
    }
    return true;
}

static void attach(TilePortal *portal, Tile *tile)
{
    const int32_t component = tile->component_of[portal->polygon];
    portal->tile = tile;
    portal->component = component < 0 ? NULL : &tile->components[component];
}

/* The tile and its arrays make one block. */
static Tile *assemble(TileContext *context, DetourMesh *polygons)
{
    const TileRaster *raster = &context->raster;
    const size_t polygon_count = (size_t)detour_polygon_count(polygons);
    if (!ARRAY_RESERVE(context->memory, context->component_of, (int64_t)polygon_count) ||
        !ARRAY_RESERVE(context->memory, context->stack, (int64_t)polygon_count) ||
        !detour_query_use(context->query, polygons) || !find_portals(context))
        return NULL;
    const size_t components = (size_t)find_components(context, polygons);
    const size_t portals = (size_t)context->portals.count;
    const size_t floats = portals * portals + (size_t)raster->ground_count;
    const size_t bytes = portals * sizeof(TilePortal) + components * sizeof(TileComponent) + floats * sizeof(float) +
                         polygon_count * sizeof(int32_t);
    Tile *tile = memory_take(context->memory, 1, sizeof(Tile) + bytes);
    if (!tile) return NULL;
    tile->bytes = bytes + detour_bytes(polygons);
    tile->polygons = polygons;
    tile->portals = (TilePortal *)(tile + 1);
    tile->portal_count = context->portals.count;
    tile->components = (TileComponent *)(tile->portals + portals);
    tile->crossing_costs = (float *)(tile->components + components);
    float *costs = tile->crossing_costs + portals * portals;
    tile->component_of = (int32_t *)(costs + raster->ground_count);

    memcpy(tile->component_of, context->component_of.items, polygon_count * sizeof(int32_t));
    tile->grounds = (DetourGrounds){costs, raster->ground_count, BARRED_COST, raster->even};
    for (int32_t i = 0; i < raster->ground_count; i++) {
        costs[i] = raster->costs[i];
        tile->grounds.least = min_float(tile->grounds.least, costs[i]);
    }
    for (int32_t i = 0; i < tile->portal_count; i++) {
        tile->portals[i] = context->portals.items[i];
        attach(&tile->portals[i], tile);
    }
    return tile;
}

static Tile *build(TileContext *context)
{
    const ContourTracer *tracer = &context->tracer;
    if (tracer->contours.count == 0 || tracer->corners.count > DETOUR_MOST_CORNERS)
        return NEW(context->memory, Tile, 1);
    DetourMesh *polygons =
        detour_build(tracer->contours.items, tracer->contours.count, tracer->corners.items, RASTER_CELLS, CELL_METRES);
    if (!polygons) return NULL;
    Tile *tile = assemble(context, polygons);
    if (tile) context->memory->bytes += detour_bytes(polygons);
    else detour_free(polygons);
    return tile;
}

Tile *tile_bake(TileContext *context, const Terrain *terrain, int32_t x, int32_t y)
{
    TileRaster *raster = &context->raster;
    tile_raster_draw(raster, terrain, tile_origin(x, y));
    Tile *tile = contours_trace(&context->tracer, context->memory, raster) ? build(context) : NULL;
    context->work += WORK_PER_TILE + raster->rows_drawn / ROWS_PER_WORK +
                     raster->area_cells_drawn * WORK_PER_AREA_CELL + context->tracer.corners.count * WORK_PER_CORNER;
    if (!tile) {
        context->out_of_memory = true;
        return NULL;
    }
    context->tile_bytes += sizeof *tile + tile->bytes;
    tile->x = x;
    tile->y = y;
    tile->baked_at = context->work;
    return tile;
}

void tile_free(TileContext *context, Tile *tile)
{
    Memory *memory = context->memory;
    context->tile_bytes -= sizeof *tile + tile->bytes;
    if (tile->polygons) memory->bytes -= detour_bytes(tile->polygons);
    detour_free(tile->polygons);
    memory_free(memory, tile);
}

static bool use_tile(TileContext *context, const Tile *tile)
{
    if (!detour_query_use(context->query, tile->polygons)) context->out_of_memory = true;
    return !context->out_of_memory;
}

static DetourPoint detour_point_in(const Tile *tile, Vec2 point, int32_t polygon)
{
    const Vec2 local = vec_sub(point, tile_origin(tile->x, tile->y));
    return (DetourPoint){local.x, local.y, polygon};
}

static Vec2 point_of(const Tile *tile, DetourPoint place)
{
    return vec_add(tile_origin(tile->x, tile->y), vec(place.x, place.y));
}

bool tile_locate(TileContext *context, Tile *tile, Vec2 point, float reach, bool barred, TilePortal *out_place)
{
    DetourPoint place = detour_point_in(tile, point, 0);
    context->work += WORK_PER_LOOKUP;
    if (!tile->polygons || !use_tile(context, tile) || !detour_nearest(context->query, &place, reach, barred))
        return false;
    *out_place = (TilePortal){.point = point_of(tile, place), .polygon = place.polygon, .border = BORDER_NONE};
    attach(out_place, tile);
    return true;
}

static int32_t find_way(TileContext *context, const TilePortal *from, const TilePortal *to)
{
    const Tile *tile = from->tile;
    if (!use_tile(context, tile)) return 0;
    const DetourPoint start = detour_point_in(tile, from->point, from->polygon);
    const DetourPoint end = detour_point_in(tile, to->point, to->polygon);
    const int32_t turns = detour_find_way(context->query, &tile->grounds, &start, &end);
    context->work += WORK_PER_WAY + WORK_PER_TURN * max_int(turns - 2, 0);
    return turns;
}

static float *remembered_cost(const TilePortal *from, const TilePortal *to)
{
    const Tile *tile = from->tile;
    if (from->border == BORDER_NONE || to->border == BORDER_NONE) return NULL;
    return &tile->crossing_costs[(from - tile->portals) * tile->portal_count + (to - tile->portals)];
}

float tile_known_cost(const TilePortal *from, const TilePortal *to)
{
    const float *cost = remembered_cost(from, to);
    return cost ? *cost : 0;
}

float tile_cost(TileContext *context, const TilePortal *from, const TilePortal *to)
{
    const Tile *tile = from->tile;
    const int32_t turns = find_way(context, from, to);
    float cost = turns > 0 ? 0 : INFINITY;
    for (int32_t i = 1; i < turns; i++) {
        const DetourPoint a = detour_turn(context->query, i - 1);
        const DetourPoint b = detour_turn(context->query, i);
        cost +=
            vec_distance(vec(a.x, a.y), vec(b.x, b.y)) * tile->grounds.costs[detour_ground(tile->polygons, a.polygon)];
    }
    float *remembered = remembered_cost(from, to);
    if (remembered && *remembered == 0 && !ARRAY_PUSH(context->memory, context->learned, remembered))
        context->out_of_memory = true;
    if (remembered && !context->out_of_memory) *remembered = cost;
    return cost;
}

void tile_trace_back(TileContext *context, const TilePortal *from, const TilePortal *to, Polyline *points)
{
    /* The last turn is the first of the way that was added before. */
    for (int32_t turn = find_way(context, from, to) - 2; turn >= 0; turn--) {
        const Vec2 point = point_of(from->tile, detour_turn(context->query, turn));
        if (!ARRAY_PUSH(context->memory, *points, point)) context->out_of_memory = true;
    }
}
