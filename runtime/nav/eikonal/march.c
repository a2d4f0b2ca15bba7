/* Fast marching with a ring of buckets for a queue. A node's cost is worked out from its finished neighbours when its
 * bucket comes up; if that is too early, it moves to a later one. So each node is in the queue once, and the queue
 * lives in the same four bytes a node as the costs do. */
#include "level/walls/areas.h"
#include "level/walls/gates.h"
#include "nav/eikonal/solver.h"

/* On the cheapest ground. The order within a bucket can turn a heading by up to 1/32 rad. */
#define BUCKETS_PER_CELL 32.0F
#define SOONEST 0.7F      /* a node costs at least this many cells more than its cheapest neighbour */
#define EDGE_COST 1.05F   /* so that the grid, with its finer headings, is used where it will do */
#define EDGE_RECHECK 0.5F /* cells: a short edge may yet bring a better cost than a long one has */
enum { NODES_PER_STEP = 1024 };

/* What the inner loop reads, copied out of the solver so that it can stay in registers. */
typedef struct Front {
    FieldSolver *solver;
    const Passages *passages;
    const RasterNode *nodes;
    const uint16_t *ground;      /* NULL when all of it is plain */
    bool crowd_aware;            /* then there is ground too */
    const uint8_t *barred_sides; /* NULL without one-way areas; with them there is ground too */
    uint32_t *times, *buckets;
    uint32_t *parked; /* NULL without tolls */
    uint8_t *codes;
    int32_t width, cell_count, queued;
    int64_t bucket;
    float buckets_per_time, near_time;
    bool escaping;
    Work work;
} Front;

static Front load_front(FieldSolver *solver, Work work)
{
    const SolverProgress *progress = &solver->progress;
    const CellGrid *grid = &solver->solution.passages->grid;
    const bool escaping = progress->stage >= SOLVER_START_ESCAPE;
    return (Front){.solver = solver,
                   .passages = solver->solution.passages,
                   .nodes = solver->raster->nodes.items,
                   .ground = progress->has_ground ? solver->ground.items : NULL,
                   .barred_sides = progress->has_one_ways ? solver->barred_sides.items : NULL,
                   .crowd_aware = solver->congestion && !escaping,
                   .times = solver->times.items,
                   .buckets = solver->buckets,
                   .parked = solver->solution.passages->toll_view ? solver->parked.items : NULL,
                   .codes = solver->solution.codes,
                   .width = grid->width,
                   .cell_count = cell_grid_size(grid),
                   .queued = progress->queued,
                   .bucket = progress->bucket,
                   .buckets_per_time = escaping ? BUCKETS_PER_CELL : BUCKETS_PER_CELL / solver->solution.cheapest,
                   .near_time = escaping ? 0 : max_float(FLOW_NEAR_METRES * grid->cells_per_metre, 2),
                   .escaping = escaping,
                   .work = work};
}

static Work store_front(const Front *front)
{
    front->solver->progress.queued = front->queued;
    front->solver->progress.bucket = front->bucket;
    return front->work;
}

static inline float time_of(uint32_t bits)
{
    float time;
    bits = bits < TIME_UNSEEN ? bits : TIME_UNSEEN;
    memcpy(&time, &bits, sizeof time);
    return time;
}

/* How many buckets on from this one, within the ring. */
static inline int32_t wait_for(const Front *front, float time)
{
    const int64_t wait = (int64_t)min_float(time * front->buckets_per_time, 1e15F) - front->bucket;
    return wait < 0 ? 0 : (int32_t)(wait < BUCKETS ? wait : BUCKETS - 1);
}

static inline void enqueue(Front *front, int32_t node, int32_t wait)
{
    uint32_t *bucket = &front->buckets[(uint64_t)(front->bucket + wait) % BUCKETS];
    front->times[node] = TIME_QUEUED | *bucket;
    *bucket = (uint32_t)node;
    front->queued++;
}

static inline void open_node(Front *front, int32_t node, int32_t wait)
{
    if (front->times[node] == TIME_UNSEEN) enqueue(front, node, wait);
}

/* A node whose way so far pays a toll may get a far better one from any neighbour. So it leaves the queue, for them to
 * open it again, and is only opened at that time if they have not. */
static void park(Front *front, int32_t node, int32_t wait)
{
    uint32_t *link = &front->parked[BUCKETS + node];
    uint32_t *bucket = &front->parked[(uint64_t)(front->bucket + wait) % BUCKETS];
    front->times[node] = TIME_UNSEEN;
    if (*link) return;
    *link = TIME_QUEUED | *bucket;
    *bucket = (uint32_t)node;
    front->queued++;
}

static inline void open_parked(Front *front)
{
    uint32_t *bucket = &front->parked[(uint64_t)front->bucket % BUCKETS];
    for (int32_t node; (node = (int32_t)*bucket); front->queued--) {
        *bucket = front->parked[BUCKETS + node] - TIME_QUEUED;
        front->parked[BUCKETS + node] = 0;
        open_node(front, node, 0);
    }
}

/* With no branch, since a bucket's nodes lie all round the front, and none could be predicted. */
static inline void open_sides(Front *front, int32_t cell, uint32_t flags, int32_t wait)
{
    const int32_t steps[SIDES] = {
        [SIDE_EAST] = 1, [SIDE_SOUTH] = front->width, [SIDE_WEST] = -1, [SIDE_NORTH] = -front->width};
    uint32_t *bucket = &front->buckets[(uint64_t)(front->bucket + wait) % BUCKETS];
    uint32_t first = *bucket;
#pragma GCC unroll 4
    for (CellSide side = 0; side < SIDES; side++) {
        const int32_t other = cell + (flags & (1U << side) ? 0 : steps[side]); /* its own time is known */
        const uint32_t time = front->times[other];
        const uint32_t unseen = -(uint32_t)(time == TIME_UNSEEN);
        front->times[other] = time ^ ((time ^ (TIME_QUEUED | first)) & unseen);
        first ^= (first ^ (uint32_t)other) & unseen;
        front->queued += (int32_t)(unseen & 1U);
    }
    *bucket = first;
}

static bool has_passage(const Front *front, int32_t node)
{
    return node >= front->cell_count || (front->nodes[node].flags & NODE_HAS_PASSAGE);
}

static void open_neighbors(Front *front, int32_t node)
{
    if (node < front->cell_count) open_sides(front, node, front->nodes[node].flags, 0);
    if (!has_passage(front, node)) return;
    const PassageEdge *edges = front->passages->edges.items;
    int32_t edge = front->passages->waypoints.items[passages_waypoint_of(front->passages, node)].first_edge;
    for (; edge; edge = edges[edge].next) open_node(front, edges[edge].node, 0);
}

static int32_t cell_of(const Front *front, int32_t node)
{
    return node < front->cell_count ? node
                                    : cell_grid_at(&front->passages->grid, passages_position(front->passages, node));
}

static inline uint32_t ground_of(const Front *front, int32_t cell) { return front->ground ? front->ground[cell] : 0; }

/* The cost of a node by way of its neighbours, and the step from it that gives that cost. */
typedef struct Descent {
    float time;
    float major, minor; /* the parts of the step along the two axes; they make a unit vector, but for their signs */
    bool steep;         /* the major one is along y */
    bool west, north;
} Descent;

static inline Descent descend_from(uint32_t east, uint32_t south, uint32_t west, uint32_t north, float cost)
{
    const float x = time_of(west < east ? west : east);
    const float y = time_of(north < south ? north : south);
    const float least = min_float(x, y);
    /* Worked from the difference, which stays exact far from the goal. */
    const float lag = min_float(max_float(x, y) - least, cost) / cost;
    const float major = (lag + sqrtf(2 - lag * lag)) / 2;
    const float minor = major - lag;
    return (Descent){least + major * cost, major,        minor, (unsigned)(y <= x) & (unsigned)(minor < major),
                     west < east,          north < south};
}

static inline Descent descend(const Front *front, int32_t cell, uint32_t flags, float cost)
{
    const uint32_t *times = front->times;
    return descend_from(flags & (1U << SIDE_EAST) ? TIME_NEVER : times[cell + 1],
                        flags & (1U << SIDE_SOUTH) ? TIME_NEVER : times[cell + front->width],
                        flags & (1U << SIDE_WEST) ? TIME_NEVER : times[cell - 1],
                        flags & (1U << SIDE_NORTH) ? TIME_NEVER : times[cell - front->width], cost);
}

static Descent descend_with_tolls(const Front *front, int32_t cell, uint32_t flags, float cost)
{
    const CellGrid *grid = &front->passages->grid;
    const EdgeTolls *tolls = front->solver->raster->tolls.items;
    uint32_t times[SIDES];
    for (CellSide side = 0; side < SIDES; side++) {
        const int32_t other = cell_grid_neighbor(grid, cell, side);
        const float toll = (float)tolls[min_int(cell, other)].steps[side % 2] * TOLL_STEP * grid->cells_per_metre;
        times[side] = flags & (1U << side) ? TIME_NEVER : time_bits(time_of(front->times[other]) + toll);
    }
    return descend_from(times[SIDE_EAST], times[SIDE_SOUTH], times[SIDE_WEST], times[SIDE_NORTH], cost);
}

static inline int32_t mirrored_if(bool wanted, int32_t code, int32_t sum)
{
    return code + (-(int32_t)wanted & (sum - 2 * code));
}

static inline uint8_t heading_code(const Descent *descent)
{
    /* An arcsine, within a fifth of a code up to 45 degrees. */
    const float sine = descent->minor;
    const float angle = sine * (1 + sine * sine * (0.16F + sine * sine * 0.123F));
    int32_t code = (int32_t)(angle * (FLOW_HEADINGS / (2 * PI)) + 0.5F);
    code = mirrored_if(descent->steep, code, FLOW_HEADINGS / 4);
    code = mirrored_if(descent->west, code, FLOW_HEADINGS / 2);
    return (uint8_t)mirrored_if((unsigned)descent->north & (unsigned)(code != 0), code, FLOW_HEADINGS);
}

static inline uint8_t descent_code(const Descent *descent, uint32_t flags, bool near)
{
    if (!near && !(flags & NODE_NO_HEADING)) return heading_code(descent);
    const CellSide across = descent->west ? SIDE_WEST : SIDE_EAST;
    const CellSide down = descent->north ? SIDE_NORTH : SIDE_SOUTH;
    return (uint8_t)((near ? CODE_NEAR_SIDE : CODE_SIDE) + (descent->steep ? down : across));
}

/* Barred ground is left for a second march, the escape, which visits nothing else. */
static inline bool set_aside(Front *front, int32_t node, uint32_t ground)
{
    if (((ground & GROUND_BARRED) != 0) == front->escaping) return false;
    front->times[node] = TIME_BARRED;
    front->solver->progress.met_barred = true;
    front->solver->solution.cut_by_areas |= front->escaping;
    return true;
}

static const Traffic *traffic_at(const FieldSolver *solver, Vec2 point)
{
    return &solver->congestion->traffic[cell_grid_at(&solver->congestion->grid, point)];
}

/* How many times dearer the crowd makes a step that way. */
static float crowd_factor(const FieldSolver *solver, const Traffic *traffic, Vec2 heading)
{
    return traffic_hinders(traffic) ? 1 + region_crowd_weight(solver->spec.goal) * traffic_cost(traffic, heading) : 1;
}

/* The heading is that of a first descent, on ground as dear as a standing crowd would make it. */
static inline float cell_crowd_factor(Front *front, int32_t cell, RasterNode node, float area_cost)
{
    const Traffic *traffic = traffic_at(front->solver, passages_position(front->passages, cell));
    front->work -= WORK_STEP;
    if (!traffic_hinders(traffic)) return 1;
    front->work -= WORK_NODE;
    const float cost = area_cost * raster_node_cost(node) * crowd_factor(front->solver, traffic, vec(0, 0));
    const Descent descent = descend(front, cell, node.flags, cost);
    if (!(descent.time < INFINITY)) return 1;
    const Vec2 step = descent.steep ? vec(descent.minor, descent.major) : vec(descent.major, descent.minor);
    const Vec2 heading = {descent.west ? -step.x : step.x, descent.north ? -step.y : step.y};
    return crowd_factor(front->solver, traffic, heading);
}

static inline void visit_cell(Front *front, int32_t cell)
{
    RasterNode node = front->nodes[cell];
    const uint32_t walls = node.flags;
    float area_cost = 1;
    if (front->ground) {
        if (set_aside(front, cell, front->ground[cell])) return;
        if (front->barred_sides && front->barred_sides[cell]) {
            node.flags |= front->barred_sides[cell];
            front->times[cell] = TIME_UNSEEN;
            if (!(descend(front, cell, node.flags, 1).time < INFINITY)) return;
        }
        if (!front->escaping) area_cost = ground_cost(front->ground[cell]);
        if (front->crowd_aware) area_cost *= cell_crowd_factor(front, cell, node, area_cost);
    }
    const Descent descent = descend(front, cell, node.flags, area_cost * raster_node_cost(node));
    const int32_t wait = wait_for(front, descent.time);
    if (wait > 0) {
        enqueue(front, cell, wait);
        return;
    }
    front->times[cell] = time_bits(descent.time);
    front->codes[cell] = descent_code(&descent, node.flags, descent.time < front->near_time * area_cost);
    open_sides(front, cell, walls, (int32_t)(SOONEST * BUCKETS_PER_CELL));
}

static float edge_time(const Front *front, Vec2 from, Vec2 to)
{
    const CellGrid *grid = &front->passages->grid;
    if (front->barred_sides && view_line_is_against(front->solver->level, VIEW_SETTLED, from, to)) return INFINITY;
    float cost = 0;
    for (int32_t third = 0; third < 3; third++) {
        const int32_t cell = cell_grid_at(grid, vec_lerp(from, to, ((float)third + 0.5F) / 3));
        const uint32_t ground = front->escaping ? 0 : ground_of(front, cell);
        if (ground & GROUND_BARRED) return INFINITY;
        cost += ground_cost(ground) * raster_node_cost(front->nodes[cell]);
    }
    if (front->crowd_aware)
        cost *= crowd_factor(front->solver, traffic_at(front->solver, from), vec_unit(vec_sub(to, from)));
    const float time = cost * (EDGE_COST / 3) * vec_distance(from, to) * grid->cells_per_metre;
    if (!front->parked) return time;
    const Level *level = front->solver->level;
    const float radius = front->passages->radius - level->slop;
    return time + view_toll_between(level, front->passages->toll_view, from, to, radius) * grid->cells_per_metre;
}

static __attribute__((noinline)) void visit_passage_node(Front *front, int32_t node)
{
    const Passages *passages = front->passages;
    const int32_t cell = cell_of(front, node);
    if (set_aside(front, node, ground_of(front, cell))) return;
    float area_cost = front->escaping ? 1 : ground_cost(ground_of(front, cell));
    RasterNode own = front->nodes[cell];
    if (front->barred_sides) own.flags |= front->barred_sides[cell];
    if (front->crowd_aware && node == cell) area_cost *= cell_crowd_factor(front, cell, own, area_cost);
    Descent descent = {.time = INFINITY};
    const float cost = area_cost * raster_node_cost(own);
    if (node == cell)
        descent =
            front->parked ? descend_with_tolls(front, cell, own.flags, cost) : descend(front, cell, own.flags, cost);

    const int32_t waypoint = passages_waypoint_of(passages, node);
    int32_t next = 0;
    for (int32_t edge = passages->waypoints.items[waypoint].first_edge; edge; edge = passages->edges.items[edge].next) {
        const int32_t other = passages->edges.items[edge].node;
        front->work -= WORK_CORNER;
        if (time_of(front->times[other]) >= descent.time) continue;
        const float crossing = passages->edges.items[edge].crossing_cost * passages->grid.cells_per_metre;
        const float time =
            time_of(front->times[other]) + (crossing > 0 ? crossing
                                                         : edge_time(front, passages->waypoints.items[waypoint].at,
                                                                     passages_position(passages, other)));
        front->work -= WORK_NODE;
        if (time >= descent.time) continue;
        descent.time = time;
        next = other;
    }
    const int32_t wait = wait_for(front, descent.time);
    const bool near = descent.time < front->near_time * area_cost;
    if (descent.time == INFINITY) {
        front->times[node] = TIME_UNSEEN; /* its only way so far is over barred ground */
    } else if (wait > 0 && front->parked) {
        park(front, node, wait);
    } else if (wait > 0) {
        enqueue(front, node,
                min_int(wait, 1 + (int32_t)min_float(EDGE_RECHECK * area_cost * front->buckets_per_time, BUCKETS)));
    } else {
        front->times[node] = time_bits(descent.time);
        front->codes[node] = next ? (near ? CODE_NEAR_PASSAGE : CODE_PASSAGE) : descent_code(&descent, own.flags, near);
        front->solver->solution.next_nodes[waypoint] = next;
        open_neighbors(front, node);
    }
}

bool solver_march(FieldSolver *solver, Work *work)
{
    Front front = load_front(solver, *work);
    while (front.queued > 0 && front.work > 0) {
        uint32_t *bucket = &front.buckets[(uint64_t)front.bucket % BUCKETS];
        const int32_t node = (int32_t)*bucket;
        if (!node) {
            front.bucket++;
            front.work--;
            if (front.parked) open_parked(&front);
            continue;
        }
        *bucket = front.times[node] - TIME_QUEUED;
        front.queued--;
        front.work -= WORK_NODE;
        if (has_passage(&front, node)) {
            Front copy = front; /* so that `front` never has its address taken */
            visit_passage_node(&copy, node);
            front.queued = copy.queued;
            front.work = copy.work;
        } else {
            visit_cell(&front, node);
        }
    }
    *work = store_front(&front);
    return front.queued > 0;
}

bool solver_start_front(FieldSolver *solver, Work *work)
{
    SolverProgress *progress = &solver->progress;
    progress->bucket = 0;
    Front front = load_front(solver, *work);
    if (front.escaping && !progress->met_barred) return false;
    const CellSpan nodes = front.escaping ? (CellSpan){0, passages_node_count(front.passages) - 1} : progress->seeds;
    if (nodes.first > nodes.last) return false;
    const int32_t first = nodes.first + progress->cursor.step;
    const int32_t last = min_int(first + NODES_PER_STEP - 1, nodes.last);
    for (int32_t node = first; node <= last; node++) {
        const uint32_t time = front.times[node];
        if (time == TIME_BARRED) {
            enqueue(&front, node, 0);
        } else if (time < TIME_UNSEEN && front.escaping) {
            front.times[node] = time_bits(0);
        } else if (time < TIME_UNSEEN) {
            open_neighbors(&front, node);
            front.work -= WORK_STEP;
        }
    }
    front.work -= last - first + 1;
    progress->cursor.step += NODES_PER_STEP;
    *work = store_front(&front);
    return last < nodes.last;
}
