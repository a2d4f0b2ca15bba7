#include "nav/graph/tile.h"

enum { CELLS_PER_GATE = 4 * CELLS_PER_METRE + 1 };

enum {
    WORK_PER_TILE = 150,
    ROWS_PER_WORK = 6,
    WORK_PER_PLOT = 2,
    WORK_PER_CORNER = 20,
    WORK_PER_LOOKUP = 4,
    WORK_PER_WAY = 4,
    WORK_PER_TURN = 12
};

bool workshop_init(Workshop *workshop, Memory *memory)
{
    workshop->memory = memory;
    workshop->query = detour_query_create();
    return workshop->query != NULL;
}

void workshop_free(Workshop *workshop)
{
    detour_query_destroy(workshop->query);
    outliner_free(&workshop->outliner, workshop->memory);
    ARRAY_FREE(workshop->memory, workshop->gates);
    ARRAY_FREE(workshop->memory, workshop->patch_of);
    ARRAY_FREE(workshop->memory, workshop->stack);
    ARRAY_FREE(workshop->memory, workshop->learned);
}

static Vec2 tile_origin(int32_t x, int32_t y) { return vec((float)(x * TILE_METRES), (float)(y * TILE_METRES)); }

/* Labels the polygons, and returns the number of patches. */
static int32_t find_patches(Workshop *workshop, const DetourMesh *polygons)
{
    const int32_t count = detour_polygon_count(polygons);
    int32_t *patch_of = workshop->patch_of.items;
    int32_t *stack = workshop->stack.items;
    for (int32_t i = 0; i < count; i++) patch_of[i] = -1;
    int32_t patches = 0;
    for (int32_t seed = 0; seed < count; seed++) {
        if (patch_of[seed] >= 0 || detour_ground(polygons, seed) == GROUND_BARRED) continue;
        patch_of[seed] = patches;
        stack[0] = seed;
        for (int32_t depth = 1; depth > 0;) {
            int32_t neighbours[POLYGON_SIDES];
            for (int32_t i = detour_neighbours(polygons, stack[--depth], neighbours); i-- > 0;) {
                if (patch_of[neighbours[i]] >= 0 || detour_ground(polygons, neighbours[i]) == GROUND_BARRED) continue;
                patch_of[neighbours[i]] = patches;
                stack[depth++] = neighbours[i];
            }
        }
        patches++;
    }
    return patches;
}

typedef struct Cell {
    int32_t x, y;
} Cell;

static Cell border_cell(Border border, int32_t along)
{
    const int32_t across = border == BORDER_EAST || border == BORDER_SOUTH ? TILE_CELLS : 0;
    return border == BORDER_WEST || border == BORDER_EAST ? (Cell){across, along} : (Cell){along, across};
}

static uint8_t border_ground(const Stencil *stencil, Border border, int32_t along)
{
    const Cell cell = border_cell(border, along);
    return stencil_ground(stencil, cell.x, cell.y);
}

/* Spreads gates over one opening, unless it lies inside an obstacle. */
static bool add_gates(Workshop *workshop, Border border, int32_t begin, int32_t end)
{
    const Stencil *stencil = &workshop->stencil;
    const int32_t count = (end - begin + CELLS_PER_GATE - 1) / CELLS_PER_GATE;
    for (int32_t i = 0; i < count; i++) {
        const Cell cell = border_cell(border, begin + (end - begin) * (2 * i + 1) / (2 * count));
        DetourSpot spot = {((float)cell.x + 0.5F) * CELL_METRES, ((float)cell.y + 0.5F) * CELL_METRES, 0};
        /* The outline is exact along the tile's very edge. */
        float *across = border == BORDER_WEST || border == BORDER_EAST ? &spot.x : &spot.y;
        *across += (border == BORDER_WEST || border == BORDER_NORTH ? -0.5F : 0.5F) * CELL_METRES;
        workshop->work += WORK_PER_LOOKUP;
        const bool barred = stencil_ground(stencil, cell.x, cell.y) == GROUND_BARRED;
        if (!detour_nearest(workshop->query, &spot, 0.25F * CELL_METRES, barred)) continue;
        const Gate gate = {.point = stencil_center(stencil, cell.x, cell.y), .polygon = spot.polygon, .border = border};
        if (!ARRAY_PUSH(workshop->memory, workshop->gates, gate)) return false;
    }
    return true;
}

static bool find_gates(Workshop *workshop)
{
    workshop->gates.count = 0;
    for (Border border = BORDER_WEST; border < BORDER_NONE; border++) {
        for (int32_t begin = 0, end = 0; begin < STENCIL_CELLS; begin = end) {
            const uint8_t ground = border_ground(&workshop->stencil, border, begin);
            while (end < STENCIL_CELLS && border_ground(&workshop->stencil, border, end) == ground) end++;
            if (ground != GROUND_WALL && !add_gates(workshop, border, begin, end)) return false;
        }
    }
    return true;
}

static void attach(Gate *gate, Tile *tile)
{
    const int32_t patch = tile->patch_of[gate->polygon];
    gate->tile = tile;
    gate->patch = patch < 0 ? NULL : &tile->patches[patch];
}

/* The tile and its arrays make one block. */
static Tile *assemble(Workshop *workshop, DetourMesh *polygons)
{
    const Stencil *stencil = &workshop->stencil;
    const size_t polygon_count = (size_t)detour_polygon_count(polygons);
    if (!ARRAY_RESERVE(workshop->memory, workshop->patch_of, (int64_t)polygon_count) ||
        !ARRAY_RESERVE(workshop->memory, workshop->stack, (int64_t)polygon_count) ||
        !detour_query_use(workshop->query, polygons) || !find_gates(workshop))
        return NULL;
    const size_t patches = (size_t)find_patches(workshop, polygons);
    const size_t gates = (size_t)workshop->gates.count;
    const size_t floats = gates * gates + (size_t)stencil->ground_count;
    const size_t bytes =
        gates * sizeof(Gate) + patches * sizeof(Patch) + floats * sizeof(float) + polygon_count * sizeof(int32_t);
    Tile *tile = memory_take(workshop->memory, 1, sizeof(Tile) + bytes);
    if (!tile) return NULL;
    tile->bytes = bytes + detour_bytes(polygons);
    tile->polygons = polygons;
    tile->gates = (Gate *)(tile + 1);
    tile->gate_count = workshop->gates.count;
    tile->patches = (Patch *)(tile->gates + gates);
    tile->crossing_costs = (float *)(tile->patches + patches);
    float *costs = tile->crossing_costs + gates * gates;
    tile->patch_of = (int32_t *)(costs + stencil->ground_count);

    memcpy(tile->patch_of, workshop->patch_of.items, polygon_count * sizeof(int32_t));
    tile->grounds = (DetourGrounds){costs, stencil->ground_count, BARRED_COST, stencil->even};
    for (int32_t i = 0; i < stencil->ground_count; i++) {
        costs[i] = stencil->costs[i];
        tile->grounds.least = min_float(tile->grounds.least, costs[i]);
    }
    for (int32_t i = 0; i < tile->gate_count; i++) {
        tile->gates[i] = workshop->gates.items[i];
        attach(&tile->gates[i], tile);
    }
    return tile;
}

static Tile *build(Workshop *workshop)
{
    const Outliner *outliner = &workshop->outliner;
    if (outliner->outlines.count == 0 || outliner->corners.count > DETOUR_MOST_CORNERS)
        return NEW(workshop->memory, Tile, 1);
    DetourMesh *polygons = detour_build(outliner->outlines.items, outliner->outlines.count, outliner->corners.items,
                                        STENCIL_CELLS, CELL_METRES);
    if (!polygons) return NULL;
    Tile *tile = assemble(workshop, polygons);
    if (tile) workshop->memory->bytes += detour_bytes(polygons);
    else detour_free(polygons);
    return tile;
}

Tile *tile_bake(Workshop *workshop, const Terrain *terrain, int32_t x, int32_t y)
{
    Stencil *stencil = &workshop->stencil;
    stencil_draw(stencil, terrain, tile_origin(x, y));
    Tile *tile = outliner_trace(&workshop->outliner, workshop->memory, stencil) ? build(workshop) : NULL;
    workshop->work += WORK_PER_TILE + stencil->rows_drawn / ROWS_PER_WORK + stencil->plots_drawn * WORK_PER_PLOT +
                      workshop->outliner.corners.count * WORK_PER_CORNER;
    if (!tile) {
        workshop->starved = true;
        return NULL;
    }
    workshop->tile_bytes += sizeof *tile + tile->bytes;
    tile->x = x;
    tile->y = y;
    tile->baked_at = workshop->work;
    return tile;
}

void tile_free(Workshop *workshop, Tile *tile)
{
    Memory *memory = workshop->memory;
    workshop->tile_bytes -= sizeof *tile + tile->bytes;
    if (tile->polygons) memory->bytes -= detour_bytes(tile->polygons);
    detour_free(tile->polygons);
    memory_free(memory, tile);
}

static bool use_tile(Workshop *workshop, const Tile *tile)
{
    if (!detour_query_use(workshop->query, tile->polygons)) workshop->starved = true;
    return !workshop->starved;
}

static DetourSpot spot_in(const Tile *tile, Vec2 point, int32_t polygon)
{
    const Vec2 local = vec_sub(point, tile_origin(tile->x, tile->y));
    return (DetourSpot){local.x, local.y, polygon};
}

static Vec2 point_of(const Tile *tile, DetourSpot spot)
{
    return vec_add(tile_origin(tile->x, tile->y), vec(spot.x, spot.y));
}

bool tile_locate(Workshop *workshop, Tile *tile, Vec2 point, float reach, bool barred, Gate *out_spot)
{
    DetourSpot spot = spot_in(tile, point, 0);
    workshop->work += WORK_PER_LOOKUP;
    if (!tile->polygons || !use_tile(workshop, tile) || !detour_nearest(workshop->query, &spot, reach, barred))
        return false;
    *out_spot = (Gate){.point = point_of(tile, spot), .polygon = spot.polygon, .border = BORDER_NONE};
    attach(out_spot, tile);
    return true;
}

static int32_t find_way(Workshop *workshop, const Gate *from, const Gate *to)
{
    const Tile *tile = from->tile;
    if (!use_tile(workshop, tile)) return 0;
    const DetourSpot start = spot_in(tile, from->point, from->polygon);
    const DetourSpot end = spot_in(tile, to->point, to->polygon);
    const int32_t turns = detour_find_way(workshop->query, &tile->grounds, &start, &end);
    workshop->work += WORK_PER_WAY + WORK_PER_TURN * max_int(turns - 2, 0);
    return turns;
}

static float *remembered_cost(const Gate *from, const Gate *to)
{
    const Tile *tile = from->tile;
    if (from->border == BORDER_NONE || to->border == BORDER_NONE) return NULL;
    return &tile->crossing_costs[(from - tile->gates) * tile->gate_count + (to - tile->gates)];
}

float tile_known_cost(const Gate *from, const Gate *to)
{
    const float *cost = remembered_cost(from, to);
    return cost ? *cost : 0;
}

float tile_cost(Workshop *workshop, const Gate *from, const Gate *to)
{
    const Tile *tile = from->tile;
    const int32_t turns = find_way(workshop, from, to);
    float cost = turns > 0 ? 0 : INFINITY;
    for (int32_t i = 1; i < turns; i++) {
        const DetourSpot a = detour_turn(workshop->query, i - 1);
        const DetourSpot b = detour_turn(workshop->query, i);
        cost +=
            vec_distance(vec(a.x, a.y), vec(b.x, b.y)) * tile->grounds.costs[detour_ground(tile->polygons, a.polygon)];
    }
    float *remembered = remembered_cost(from, to);
    if (remembered && *remembered == 0 && !ARRAY_PUSH(workshop->memory, workshop->learned, remembered))
        workshop->starved = true;
    if (remembered && !workshop->starved) *remembered = cost;
    return cost;
}

void tile_trace_back(Workshop *workshop, const Gate *from, const Gate *to, Points *points)
{
    /* The last turn is the first of the way that was added before. */
    for (int32_t turn = find_way(workshop, from, to) - 2; turn >= 0; turn--) {
        const Vec2 point = point_of(from->tile, detour_turn(workshop->query, turn));
        if (!ARRAY_PUSH(workshop->memory, *points, point)) workshop->starved = true;
    }
}
