#include "nav/graph/baker.h"

#include "base/core/random.h"
#include "level/walls/crossings.h"

enum { CELLS_PER_PORTAL = 4 * CELLS_PER_METRE + 1, CELLS_PER_TRANSITION = CELLS_PER_METRE };
enum { MOST_TILE_CORNERS = 16000 }; /* with the portals; the rest of the nodes are for transitions between grounds */
enum { ROOM_FOR_TRANSITIONS = 4 * RASTER_CELLS / CELLS_PER_TRANSITION }; /* nodes of one contact, at most */
enum { SQUARES = TILE_METRES + 1, CORNERS_PER_SQUARE = 24 };             /* of 1 m, in a tile that has more */
enum { RUNS_PER_WORK = 3, CONES_PER_WORK = 4, EDGES_PER_WORK = 12 };

/* No two transitions between the same patches are nearer, in metres. */
static const float TRANSITION_SPACING = 0.95F;
static const float SEAM_SPACING = 1.2F;   /* m between the portals along a seam */
static const float PORTAL_REACH = 0.3F;   /* m from one of those to the mesh */
static const float SHORTEST_EDGE = 1e-3F; /* m */

typedef struct Bake {
    TileBaker *baker;
    Memory *memory;
    TileGraph graph; /* on the baker's arrays */
    int64_t work;
    bool failed;
} Bake;

#define APPEND(bake, array, item) ((bake)->failed |= !ARRAY_PUSH((bake)->memory, (bake)->baker->array, item))

static float metres(int32_t cells) { return (float)cells * CELL_METRES; }

/* ---- Trapezoids ---- */

static int32_t *set_link(TrapezoidLabels *labels, int32_t item, bool patch)
{
    return patch ? &labels[item].patch : &labels[item].component;
}

/* A set's root is its first member. */
static int32_t root_of(TrapezoidLabels *labels, int32_t item, bool patch)
{
    for (int32_t *link; *(link = set_link(labels, item, patch)) != item; item = *link)
        *link = *set_link(labels, *link, patch);
    return item;
}

static void unite(TrapezoidLabels *labels, const int32_t pair[2], bool patch)
{
    const int32_t a = root_of(labels, pair[0], patch);
    const int32_t b = root_of(labels, pair[1], patch);
    *set_link(labels, max_int(a, b), patch) = min_int(a, b);
}

static bool is_on_one_ground(const TrapezoidTracer *tracer, const TrapezoidContact *contact)
{
    return tracer->trapezoids.items[contact->pair[0]].ground == tracer->trapezoids.items[contact->pair[1]].ground;
}

static void label_trapezoids(TileBaker *baker)
{
    const TrapezoidTracer *tracer = &baker->tracer;
    const TracedTrapezoid *traced = tracer->trapezoids.items;
    TrapezoidLabels *labels = baker->labels.items;
    for (int32_t i = 0; i < tracer->trapezoids.count; i++) labels[i] = (TrapezoidLabels){i, i, -1};
    for (int32_t i = 0; i < tracer->contacts.count; i++) {
        const int32_t *pair = tracer->contacts.items[i].pair;
        if (is_on_one_ground(tracer, &tracer->contacts.items[i])) unite(labels, pair, true);
        if ((traced[pair[0]].ground == TILE_GROUND_BARRED) == (traced[pair[1]].ground == TILE_GROUND_BARRED))
            unite(labels, pair, false);
    }
}

/* The raster's obstacles are hollow, so one look at each component tells whether it is inside one. */
static void keep_open_trapezoids(Bake *bake)
{
    TileBaker *baker = bake->baker;
    const TileRaster *raster = &baker->raster;
    TrapezoidLabels *labels = baker->labels.items;
    for (int32_t i = 0; i < baker->tracer.trapezoids.count && !bake->failed; i++) {
        const TracedTrapezoid *traced = &baker->tracer.trapezoids.items[i];
        const TracedSide *left = &traced->sides[LEFT_SIDE];
        const TracedSide *right = &traced->sides[RIGHT_SIDE];
        const int32_t root = root_of(labels, i, false);
        if (root < i ? labels[root].kept_as < 0
                     : !terrain_is_open(raster->terrain, tile_raster_center(raster, left->top_x, traced->top)))
            continue;
        const bool barred = traced->ground == TILE_GROUND_BARRED;
        const Trapezoid trapezoid = {.y = {metres(traced->top), metres(traced->bottom)},
                                     .left = {metres(left->top_x), metres(left->bottom_x)},
                                     .right = {metres(right->top_x), metres(right->bottom_x)},
                                     .cost = barred ? ESCAPE_COST : raster->costs[traced->ground],
                                     .toll = raster->tolls[traced->ground],
                                     .direction = raster->directions[traced->ground],
                                     .component = root < i ? baker->trapezoids.items[labels[root].kept_as].component
                                                           : bake->graph.component_count++,
                                     .barred = barred};
        labels[i].kept_as = baker->trapezoids.count;
        APPEND(bake, trapezoids, trapezoid);
    }
}

static bool is_opening(const TileBaker *baker, const TrapezoidContact *contact)
{
    return baker->labels.items[contact->pair[0]].kept_as >= 0 && is_on_one_ground(&baker->tracer, contact);
}

/* A counting sort, in which each trapezoid's two starts run down from its ends. */
static void list_openings(Bake *bake)
{
    TileBaker *baker = bake->baker;
    const TrapezoidContact *contacts = baker->tracer.contacts.items;
    const TrapezoidLabels *labels = baker->labels.items;
    Trapezoid *trapezoids = baker->trapezoids.items;
    for (int32_t i = 0; i < baker->tracer.contacts.count; i++)
        for (int32_t k = 0; k < 2 && is_opening(baker, &contacts[i]); k++)
            trapezoids[labels[contacts[i].pair[k]].kept_as].first_opening[k == 0 ? DOWNWARD : UPWARD]++;
    int32_t count = 0;
    for (int32_t i = 0; i < baker->trapezoids.count; i++)
        for (int32_t way = UPWARD; way <= DOWNWARD + 1; way++)
            trapezoids[i].first_opening[way] = count += trapezoids[i].first_opening[way];
    bake->failed |= !ARRAY_RESERVE(bake->memory, baker->openings, count);
    if (bake->failed) return;
    baker->openings.count = count;
    for (int32_t i = 0; i < baker->tracer.contacts.count; i++)
        for (int32_t k = 0; k < 2 && is_opening(baker, &contacts[i]); k++) {
            Trapezoid *own = &trapezoids[labels[contacts[i].pair[k]].kept_as];
            baker->openings.items[--own->first_opening[k == 0 ? DOWNWARD : UPWARD]] = (TileOpening){
                metres(contacts[i].left), metres(contacts[i].right), labels[contacts[i].pair[1 - k]].kept_as};
        }
}

/* ---- Nodes ---- */

static BakedNode node_on(TileBaker *baker, int32_t traced, Vec2 point)
{
    const int32_t trapezoid = baker->labels.items[traced].kept_as;
    return (BakedNode){.node = {trapezoid_clamp(&baker->trapezoids.items[trapezoid], point), .trapezoid = trapezoid},
                       .also_on = -1,
                       .across = NO_NODE,
                       .patch = root_of(baker->labels.items, traced, true),
                       .seen_from = NO_NODE};
}

typedef struct RasterCell {
    int32_t x, y;
} RasterCell;

static RasterCell border_cell(TileBorder border, int32_t along)
{
    const int32_t across = border >= BORDER_EAST ? TILE_CELLS : 0;
    return border == BORDER_WEST || border == BORDER_EAST ? (RasterCell){across, along} : (RasterCell){along, across};
}

static uint8_t border_ground(const TileRaster *raster, TileBorder border, int32_t along)
{
    const RasterCell cell = border_cell(border, along);
    return tile_raster_ground(raster, cell.x, cell.y);
}

/* Spreads portals over one gap in the border. */
static void add_portals(Bake *bake, TileBorder border, int32_t begin, int32_t end)
{
    TileBaker *baker = bake->baker;
    const int32_t count = (end - begin + CELLS_PER_PORTAL - 1) / CELLS_PER_PORTAL;
    for (int32_t i = 0; i < count; i++) {
        const int32_t along = begin + (end - begin) * (2 * i + 1) / (2 * count);
        const RasterCell cell = border_cell(border, along);
        const int32_t traced = trapezoids_at(&baker->tracer, cell.x, cell.y);
        if (baker->labels.items[traced].kept_as < 0) return;
        const BakedNode node =
            node_on(baker, traced, vec(metres(cell.x) + CELL_METRES / 2, metres(cell.y) + CELL_METRES / 2));
        const Trapezoid *trapezoid = &baker->trapezoids.items[node.node.trapezoid];
        APPEND(bake, nodes, node);
        APPEND(bake, portals, ((TilePortal){border, along, trapezoid->component, .barred = trapezoid->barred}));
    }
}

/* The nearest traced trapezoid that is kept, or -1. */
static int32_t trapezoid_near(const TileBaker *baker, Vec2 point)
{
    int32_t nearest = -1;
    float least = PORTAL_REACH;
    for (int32_t i = 0; i < baker->tracer.trapezoids.count && least > 0; i++) {
        const int32_t kept = baker->labels.items[i].kept_as;
        const float distance =
            kept < 0 ? INFINITY : vec_distance(trapezoid_clamp(&baker->trapezoids.items[kept], point), point);
        nearest = distance < least ? i : nearest;
        least = min_float(distance, least);
    }
    return nearest;
}

static void add_crossing_portals(void *context, const Crossing *crossing, Vec2 from, Vec2 to)
{
    enum { MOST_PORTALS = 1024 };
    Bake *bake = context;
    TileBaker *baker = bake->baker;
    const Vec2 ends[] = {from, to};
    const uint64_t hash = hash_floats(crossing->pass, (float[]){from.x, from.y, to.x, to.y}, 4);
    for (int32_t end = 0; end < 2 && baker->portals.count < MOST_PORTALS; end++) {
        const Vec2 corner = {floorf(ends[end].x / TILE_METRES) * TILE_METRES,
                             floorf(ends[end].y / TILE_METRES) * TILE_METRES};
        const Vec2 local = vec_sub(ends[end], baker->raster.origin);
        const int32_t traced = vec_is_zero(vec_sub(corner, baker->raster.origin)) ? trapezoid_near(baker, local) : -1;
        if (traced < 0) continue;
        BakedNode node = node_on(baker, traced, local);
        const Trapezoid *trapezoid = &baker->trapezoids.items[node.node.trapezoid];
        if (trapezoid->barred) continue;
        node.node.outward = crossing->onward;
        APPEND(bake, nodes, node);
        APPEND(bake, portals,
               ((TilePortal){end ? CROSSING_END : CROSSING_START, (int32_t)(hash >> 33U), trapezoid->component,
                             .other_end = ends[1 - end], end ? 0 : crossing->cost}));
    }
}

static void find_portals(Bake *bake)
{
    const TileRaster *raster = &bake->baker->raster;
    for (TileBorder border = BORDER_WEST; border < BORDERS; border++) {
        for (int32_t begin = 0, end = 0; begin < RASTER_CELLS; begin = end) {
            const uint8_t ground = border_ground(raster, border, begin);
            while (end < RASTER_CELLS && border_ground(raster, border, end) == ground) end++;
            if (ground != TILE_GROUND_WALL) add_portals(bake, border, begin, end);
        }
        bake->graph.first_portal[border + 1] = bake->baker->portals.count;
    }
    const Terrain *terrain = raster->terrain;
    for (int32_t i = 0; raster->has_crossings && i < terrain->level->crossings.count; i++) {
        const LevelCrossing *crossing = &terrain->level->crossings.items[i];
        if (tile_raster_meets(raster, crossing))
            bake->work += crossing_visit_points(terrain->level, terrain_view(terrain), &crossing->way, terrain->radius,
                                                SEAM_SPACING, add_crossing_portals, bake);
    }
}

/* One end of an opening is a corner, unless the outline runs straight on there or turns inward. */
static void add_corner(Bake *bake, const TrapezoidContact *opening, int32_t side)
{
    TileBaker *baker = bake->baker;
    const TracedTrapezoid *upper = &baker->tracer.trapezoids.items[opening->pair[0]];
    const TracedTrapezoid *lower = &baker->tracer.trapezoids.items[opening->pair[1]];
    const int32_t x = side == LEFT_SIDE ? opening->left : opening->right;
    const Vec2 level = {side == LEFT_SIDE ? -1.0F : 1.0F, 0};
    const Vec2 up = {(float)(upper->sides[side].top_x - x), (float)(upper->top - upper->bottom)};
    const Vec2 down = {(float)(lower->sides[side].bottom_x - x), (float)(lower->bottom - lower->top)};
    BakedNode corner = node_on(baker, opening->pair[0], vec(metres(x), metres(opening->top)));
    corner.walls[0] = upper->sides[side].bottom_x == x ? up : level;
    corner.walls[1] = lower->sides[side].top_x == x ? down : level;
    if (vec_cross(corner.walls[0], corner.walls[1]) * level.x <= 0) return;
    for (int32_t i = 0; i < 2; i++) corner.walls[i] = vec_unit(corner.walls[i]);
    corner.node.outward = vec_unit(vec_scale(vec_add(corner.walls[0], corner.walls[1]), -1));
    corner.node.is_corner = true;
    corner.also_on = baker->labels.items[opening->pair[1]].kept_as;
    APPEND(bake, nodes, corner);
}

static bool has_transition_near(const TileBaker *baker, int32_t first, const BakedNode pair[2])
{
    for (int32_t i = baker->nodes.count - 1; i >= first; i--) {
        const BakedNode *node = &baker->nodes.items[i];
        if (node->patch == pair[0].patch && baker->nodes.items[node->across].patch == pair[1].patch &&
            vec_distance_squared(node->node.point, pair[0].node.point) < TRANSITION_SPACING * TRANSITION_SPACING)
            return true;
    }
    return false;
}

/* `first` is the first node of any transition. */
static void add_transitions(Bake *bake, const TrapezoidContact *contact, int32_t first)
{
    TileBaker *baker = bake->baker;
    const Vec2 from = {metres(contact->left), metres(contact->top)};
    const Vec2 to = {metres(contact->right), metres(contact->bottom)};
    const int32_t count =
        max_int((contact->right - contact->left + contact->bottom - contact->top) / CELLS_PER_TRANSITION, 1);
    for (int32_t i = 0; i < count && !bake->failed; i++) {
        const Vec2 point = vec_lerp(from, to, ((float)i + 0.5F) / (float)count);
        BakedNode pair[2] = {node_on(baker, contact->pair[0], point), node_on(baker, contact->pair[1], point)};
        bake->work++;
        if (has_transition_near(baker, first, pair)) continue;
        pair[0].node.outward = contact->top == contact->bottom ? vec(0, 1) : vec(1, 0);
        pair[1].node.outward = vec_scale(pair[0].node.outward, -1);
        pair[0].across = baker->nodes.count + 1;
        pair[1].across = baker->nodes.count;
        APPEND(bake, nodes, pair[0]);
        APPEND(bake, nodes, pair[1]);
    }
}

static int32_t square_of(const BakedNode *corner)
{
    const Vec2 point = corner->node.point;
    return clamp_int((int32_t)point.y, 0, SQUARES - 1) * SQUARES + clamp_int((int32_t)point.x, 0, SQUARES - 1);
}

/* Keeps an even share of the corners of each crowded square. Ways may then bend at a corner in any direction, since the
 * one that a taut way would touch next may be gone. */
static void thin_corners(TileBaker *baker)
{
    int32_t counts[SQUARES * SQUARES] = {0};
    int32_t credits[SQUARES * SQUARES] = {0};
    BakedNode *nodes = baker->nodes.items;
    int32_t kept = baker->portals.count;
    for (int32_t i = kept; i < baker->nodes.count; i++) counts[square_of(&nodes[i])]++;
    for (int32_t i = kept; i < baker->nodes.count; i++) {
        const int32_t square = square_of(&nodes[i]);
        credits[square] += CORNERS_PER_SQUARE;
        if (credits[square] < counts[square]) continue;
        credits[square] -= counts[square];
        nodes[i].walls[0] = nodes[i].walls[1] = vec(0, 0);
        nodes[kept++] = nodes[i];
    }
    baker->nodes.count = kept;
}

static void find_nodes(Bake *bake)
{
    TileBaker *baker = bake->baker;
    const TrapezoidContact *contacts = baker->tracer.contacts.items;
    find_portals(bake);
    for (int32_t i = 0; i < baker->tracer.contacts.count; i++)
        for (int32_t side = LEFT_SIDE; side <= RIGHT_SIDE && is_opening(baker, &contacts[i]); side++)
            add_corner(bake, &contacts[i], side);
    if (baker->nodes.count > MOST_TILE_CORNERS) thin_corners(baker);
    const int32_t first = baker->nodes.count;
    for (int32_t i = 0;
         i < baker->tracer.contacts.count && baker->nodes.count <= MOST_TILE_NODES - ROOM_FOR_TRANSITIONS; i++)
        if (!is_on_one_ground(&baker->tracer, &contacts[i]) && baker->labels.items[contacts[i].pair[0]].kept_as >= 0 &&
            baker->labels.items[contacts[i].pair[1]].kept_as >= 0)
            add_transitions(bake, &contacts[i], first);
}

static void list_members(Bake *bake)
{
    TileBaker *baker = bake->baker;
    Trapezoid *trapezoids = baker->trapezoids.items;
    const BakedNode *nodes = baker->nodes.items;
    for (int32_t i = 0; i < baker->nodes.count; i++) {
        trapezoids[nodes[i].node.trapezoid].end_member++;
        if (nodes[i].also_on >= 0) trapezoids[nodes[i].also_on].end_member++;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < baker->trapezoids.count; i++)
        trapezoids[i].first_member = trapezoids[i].end_member = count += trapezoids[i].end_member;
    bake->failed |= !ARRAY_RESERVE(bake->memory, baker->members, count);
    if (bake->failed) return;
    baker->members.count = count;
    for (int32_t i = 0; i < baker->nodes.count; i++) {
        baker->members.items[--trapezoids[nodes[i].node.trapezoid].first_member] = (int16_t)i;
        if (nodes[i].also_on >= 0) baker->members.items[--trapezoids[nodes[i].also_on].first_member] = (int16_t)i;
    }
}

/* ---- Edges ---- */

/* A best way only touches a corner, with both its walls to one side. */
static bool is_tangent(const BakedNode *node, Vec2 line)
{
    const float first = vec_cross(line, node->walls[0]);
    const float second = vec_cross(line, node->walls[1]);
    return min_float(first, second) > -2 * SIGHT_SLACK || max_float(first, second) < 2 * SIGHT_SLACK;
}

/* Returns the number of cones that it looked through. */
static int32_t find_edges_to(Bake *bake, int32_t number, Sight *sight)
{
    TileBaker *baker = bake->baker;
    BakedNode *nodes = baker->nodes.items;
    BakedNode *own = &nodes[number];
    own->node.first_edge = baker->edges.count;
    own->seen_from = number;
    int32_t cones = 0;
    sight_begin(sight, &bake->graph, own->node.trapezoid, own->node.point);
    for (const Trapezoid *seen; (seen = sight_next(sight)); cones++) {
        for (int32_t i = seen->first_member; i < seen->end_member; i++) {
            BakedNode *other = &nodes[baker->members.items[i]];
            if (other->seen_from == number || !sight_includes(sight, other->node.point)) continue;
            other->seen_from = number;
            const Vec2 line = vec_sub(other->node.point, own->node.point);
            if (!is_tangent(own, line) || !is_tangent(other, line) || !trapezoid_allows(seen, vec_scale(line, -1)))
                continue;
            const float cost = max_float(vec_length(line), SHORTEST_EDGE) * seen->cost;
            APPEND(bake, edges, ((TileEdge){baker->members.items[i], cost}));
        }
    }
    const Trapezoid *ground = &baker->trapezoids.items[own->node.trapezoid];
    if (own->across != NO_NODE && !ground->barred) {
        const TileNode *from = &nodes[own->across].node;
        const Trapezoid *before = &baker->trapezoids.items[from->trapezoid];
        if (trapezoid_allows(before, from->outward) && trapezoid_allows(ground, from->outward))
            APPEND(bake, edges, ((TileEdge){own->across, CELL_METRES + 0.5F * fabsf(ground->toll - before->toll)}));
    }
    own->node.end_edge = baker->edges.count;
    return cones;
}

static void find_edges(Bake *bake)
{
    TileBaker *baker = bake->baker;
    bake->graph.trapezoids = baker->trapezoids.items;
    bake->graph.openings = baker->openings.items;
    Sight sight;
    int64_t cones = 0;
    for (int32_t i = 0; i < baker->nodes.count && !bake->failed; i++) cones += find_edges_to(bake, i, &sight);
    bake->work += cones / CONES_PER_WORK + baker->edges.count / EDGES_PER_WORK;
}

/* ---- The block ---- */

/* Returns where an array goes, and copies it there if it exists already. */
static void *place(char **cursor, const void *items, size_t bytes)
{
    void *start = *cursor;
    if (items && bytes > 0) memcpy(start, items, bytes);
    *cursor += bytes;
    return start;
}

#define BYTES_OF(array) ((size_t)(array).count * sizeof *(array).items)

static TileGraph *assemble(Bake *bake)
{
    const TileBaker *baker = bake->baker;
    const size_t nodes = (size_t)baker->nodes.count;
    const size_t ways = nodes * (size_t)baker->portals.count;
    const size_t bytes = sizeof(TileGraph) + BYTES_OF(baker->trapezoids) + BYTES_OF(baker->openings) +
                         nodes * sizeof(TileNode) + BYTES_OF(baker->edges) + BYTES_OF(baker->portals) +
                         ways * (sizeof(float) + sizeof(int16_t)) + BYTES_OF(baker->members);
    TileGraph *graph = memory_take_scratch(bake->memory, 1, bytes);
    if (!graph) return NULL;
    *graph = bake->graph;
    graph->trapezoid_count = baker->trapezoids.count;
    graph->node_count = baker->nodes.count;
    graph->portal_count = baker->portals.count;
    graph->bytes = bytes;
    char *cursor = (char *)(graph + 1);
    graph->trapezoids = place(&cursor, baker->trapezoids.items, BYTES_OF(baker->trapezoids));
    graph->openings = place(&cursor, baker->openings.items, BYTES_OF(baker->openings));
    graph->nodes = place(&cursor, NULL, nodes * sizeof(TileNode));
    graph->edges = place(&cursor, baker->edges.items, BYTES_OF(baker->edges));
    graph->portals = place(&cursor, baker->portals.items, BYTES_OF(baker->portals));
    graph->costs = place(&cursor, NULL, ways * sizeof(float));
    graph->next = place(&cursor, NULL, ways * sizeof(int16_t));
    graph->members = place(&cursor, baker->members.items, BYTES_OF(baker->members));
    for (size_t i = 0; i < nodes; i++) graph->nodes[i] = baker->nodes.items[i].node;
    return graph;
}

/* A tile with discs serves one search, which leaves it by few of its portals, and takes each as a step of its own. An
 * even one may be the plain graph, which all searches share. */
static void find_ways_to_portals(Bake *bake, TileGraph *graph)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)graph->portal_count * graph->node_count; i++) graph->costs[i] = INFINITY;
    if (bake->baker->raster.terrain->disc_count > 0 && !bake->baker->raster.even) return;
    int64_t edges = 0;
    for (int32_t portal = 0; portal < graph->portal_count; portal++)
        edges += tile_graph_find_ways_to(graph, portal, bake->baker->heap.items);
    bake->work += edges / EDGES_PER_WORK;
}

static uint64_t hash_point(uint64_t hash, Vec2 point) { return hash_double(hash, point.x + 1024.0 * point.y); }

static void take_hashes(TileGraph *graph)
{
    uint64_t hash = 0;
    for (const TilePortal *portal = graph->portals; portal < graph->portals + graph->portal_count; portal++)
        hash = hash_mix(hash, ((uint64_t)portal->along * BORDERS + portal->border) * 2 + portal->barred);
    graph->layout = (uint32_t)hash;
    for (int32_t portal = 0; portal < graph->portal_count; portal++) {
        /* To the nearest half metre, since a change elsewhere in the tile can move a corner by a cell. */
        uint64_t sum = (uint64_t)graph->portals[portal].cost;
        for (int32_t other = 0; other < graph->portal_count; other++)
            sum = 31 * sum + (uint64_t)min_float(2 * tile_graph_costs_to(graph, portal)[other] + 0.25F, 1e9F);
        hash = hash_mix(hash, sum);
    }
    graph->transits = (uint32_t)hash;
    for (int32_t i = 0; i < graph->node_count; i++) hash = hash_point(hash, graph->nodes[i].point);
    for (const Trapezoid *own = graph->trapezoids; own < graph->trapezoids + graph->trapezoid_count; own++)
        hash = hash_point(hash, vec(own->left[0] + own->right[1] + own->cost + own->toll, own->y[1]));
    graph->digest = (uint32_t)hash;
}

static void start_afresh(Bake *bake)
{
    TileBaker *baker = bake->baker;
    bake->graph = (TileGraph){.has_tolls = baker->raster.has_tolls};
    baker->trapezoids.count = baker->openings.count = baker->portals.count = 0;
    baker->nodes.count = baker->members.count = baker->edges.count = 0;
}

TileGraph *baker_bake(TileBaker *baker, Memory *memory, int64_t *work)
{
    Bake bake = {.baker = baker, .memory = memory};
    start_afresh(&bake);
    if (!trapezoids_trace(&baker->tracer, memory, &baker->raster) ||
        !ARRAY_RESERVE(memory, baker->labels, baker->tracer.trapezoids.count))
        return NULL;
    label_trapezoids(baker);
    keep_open_trapezoids(&bake);
    if (!bake.failed) list_openings(&bake);
    if (!bake.failed) find_nodes(&bake);
    if (!bake.failed) list_members(&bake);
    find_edges(&bake);
    if (bake.failed || !ARRAY_RESERVE(memory, baker->heap, baker->nodes.count + baker->edges.count)) return NULL;
    TileGraph *graph = assemble(&bake);
    if (!graph) return NULL;
    find_ways_to_portals(&bake, graph);
    take_hashes(graph);
    *work += bake.work + baker->tracer.runs.count / RUNS_PER_WORK;
    return graph;
}

void baker_free(TileBaker *baker, Memory *memory)
{
    trapezoids_free(&baker->tracer, memory);
    ARRAY_FREE(memory, baker->labels);
    ARRAY_FREE(memory, baker->trapezoids);
    ARRAY_FREE(memory, baker->openings);
    ARRAY_FREE(memory, baker->portals);
    ARRAY_FREE(memory, baker->nodes);
    ARRAY_FREE(memory, baker->members);
    ARRAY_FREE(memory, baker->edges);
    ARRAY_FREE(memory, baker->heap);
}
