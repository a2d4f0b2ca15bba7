#include "motion/reservations/refuge.h"

#include "base/core/heap.h"
#include "base/core/sort.h"
#include "motion/reservations/course.h"

static const float SPARE = 0.15F; /* m left between a refuge and those who pass it */
/* Times its length, that a step costs more: through someone who stands in a gap, against those who hold the ground, and
 * past where they are going to stop, since they would then be in the way in their turn. */
static const float THROUGH_COST = 12, AGAINST_COST = 40, SHUT_IN_COST = 4000;
/* m of walking that it is worth to avoid a refuge: which others want to pass, and which is taken on open ground. */
static const float WANTED_COST = 8, CROWDED_COST = 1.5F;
static const float LEAST_CELL = 0.35F;  /* m */
static const float CELLS_ALONG = 1.42F; /* in a step along a passage, so that it leaves its cell at any angle */
static const float PARALLEL = 0.995F;   /* a cosine */

enum { MOST_NODES = 1024, NODE_BUCKETS = 2 * MOST_NODES, MOST_QUEUED = 4 * MOST_NODES, DIRECTIONS = 8 };

/* In cells. */
static const Vec2 STEPS[DIRECTIONS] = {{1.1F, 0}, {0, 1.1F}, {-1.1F, 0}, {0, -1.1F},
                                       {1, 1},    {-1, 1},   {-1, -1},   {1, -1}};

typedef struct Search {
    Reservations *reservations;
    Ticket *ticket;
    const AreaMask *mask; /* NULL for one who begins on barred ground */
    Vec2 origin;
    float radius, cell;
    bool homeward;
} Search;

static void enqueue(Reservations *reservations, uint64_t key)
{
    if (reservations->heap.count < MOST_QUEUED) heap_push(reservations->heap.items, &reservations->heap.count, key);
}

static int32_t cell_of(const Search *search, Vec2 point)
{
    const Vec2 cells = vec_scale(vec_sub(point, search->origin), 1 / search->cell);
    return (int32_t)floorf(cells.y + 0.5F) * 4 * MOST_NODES + (int32_t)floorf(cells.x + 0.5F);
}

/* Where the number of a cell's node is, counted from 1, or is to go. */
static int32_t *node_number(const Reservations *reservations, int32_t cell)
{
    int32_t *numbers = reservations->nodes_by_cell.items;
    uint32_t bucket = (uint32_t)((uint64_t)(uint32_t)cell * 0x9E3779B97F4A7C15U >> 32U) % NODE_BUCKETS;
    while (numbers[bucket] && reservations->nodes.items[numbers[bucket] - 1].cell != cell)
        bucket = (bucket + 1) % NODE_BUCKETS;
    return &numbers[bucket];
}

static void reach(const Search *search, Vec2 at, float cost, int32_t parent, bool drives)
{
    Reservations *reservations = search->reservations;
    const int32_t cell = cell_of(search, at);
    int32_t *number = node_number(reservations, cell);
    if (*number ? reservations->nodes.items[*number - 1].closed || reservations->nodes.items[*number - 1].cost <= cost
                : reservations->nodes.count == MOST_NODES)
        return;
    if (!*number) *number = ++reservations->nodes.count;
    reservations->nodes.items[*number - 1] = (SearchNode){at, {0, 0}, cost, cell, parent, false, drives};
    enqueue(reservations,
            sort_key(cost + (search->homeward ? vec_distance(at, search->ticket->home) : 0), *number - 1));
}

static bool search_begin(Search *search, Reservations *reservations, Ticket *ticket, bool homeward)
{
    const Crowd *crowd = reservations->crowd;
    if (!ARRAY_RESERVE(crowd->memory, reservations->nodes, MOST_NODES) ||
        !ARRAY_RESERVE(crowd->memory, reservations->nodes_by_cell, NODE_BUCKETS) ||
        !ARRAY_RESERVE(crowd->memory, reservations->heap, MOST_QUEUED))
        return false;
    memset(reservations->nodes_by_cell.items, 0, NODE_BUCKETS * sizeof(int32_t));
    reservations->nodes.count = reservations->heap.count = 0;
    const Agent *agent = &crowd->agents[ticket_slot(ticket)];
    const Vec2 origin = crowd_position(crowd, ticket_slot(ticket));
    const AreaMask *mask = &agent->profile->mask;
    const float radius = agent_radius(agent);
    *search = (Search){.reservations = reservations,
                       .ticket = ticket,
                       .mask = mask_is_restricted(mask) && level_allows(crowd->level, mask, origin) ? mask : NULL,
                       .origin = origin,
                       .radius = radius,
                       .cell = max_float(0.8F * radius, LEAST_CELL),
                       .homeward = homeward};
    reach(search, origin, 0, -1, false);
    return true;
}

/* The next node to be closed, or -1. */
static int32_t search_next(const Search *search)
{
    Reservations *reservations = search->reservations;
    while (reservations->heap.count > 0) {
        const int32_t node = (int32_t)(uint32_t)heap_pop(reservations->heap.items, &reservations->heap.count);
        if (reservations->nodes.items[node].closed) continue;
        reservations->nodes.items[node].closed = true;
        reservations->work += 2;
        return node;
    }
    return -1;
}

bool refuge_is_taken(const Reservations *reservations, const Ticket *ticket, Vec2 point)
{
    const Crowd *crowd = reservations->crowd;
    const float radius = agent_radius(&crowd->agents[ticket_slot(ticket)]);
    return course_is_stood_on(reservations, ticket, point) ||
           marks_touched(&reservations->marks, crowd->level, MARK_REFUGE, point, radius, false);
}

/* The gap that a node is in, whichever way one faces there. */
static Gap find_gap(const Search *search, SearchNode *node)
{
    const Reservations *reservations = search->reservations;
    Vec2 heading = node->parent >= 0 ? reservations->nodes.items[node->parent].axis : vec(0, 0);
    if (vec_is_zero(heading)) heading = vec(0.96F, 0.28F);
    Gap gap = course_gap(reservations, search->ticket, node->at, heading);
    if (gap.width == 0) gap = course_gap(reservations, search->ticket, node->at, vec_right(heading));
    if (gap.width > 0) node->axis = gap.axis;
    return gap;
}

/* Whether somebody who goes that way, and could not be passed, is going to stop there. */
static bool is_end_of_course(const Search *search, Vec2 at, const Gap *gap)
{
    MarkScan scan = mark_scan_start(&search->reservations->marks, MARKS_TAKEN, gap->middle, 0.5F * gap->width);
    for (const Mark *mark; (mark = mark_scan_next(&scan));)
        if (mark->ends && mark_is_too_narrow(mark, search->radius) && vec_dot(mark->gap.axis, gap->axis) > 0 &&
            vec_distance(mark->end, at) < mark->radius + search->radius)
            return true;
    return false;
}

/* What a step through a gap costs, along its axis. */
typedef struct StepCost {
    float per_metre; /* beyond its length */
    bool against;
} StepCost;

static StepCost step_cost(const Search *search, Vec2 at, const Gap *gap, bool taken)
{
    const Marks *marks = &search->reservations->marks;
    if (search->homeward || gap->width == 0) return (StepCost){0};
    if (marks_oppose(marks, MARK_ESCAPE, gap, search->radius, true)) return (StepCost){INFINITY, true};
    const bool against = marks_oppose(marks, MARK_HELD, gap, search->radius, true);
    return (StepCost){(taken ? THROUGH_COST : 0) + (against ? AGAINST_COST : 0) +
                          (is_end_of_course(search, at, gap) ? SHUT_IN_COST : 0),
                      against};
}

/* Between parallel walls there are only two ways to go. */
static void expand(const Search *search, int32_t number, Gap gap)
{
    Reservations *reservations = search->reservations;
    const Level *level = reservations->crowd->level;
    const SearchNode node = reservations->nodes.items[number];
    const bool straight =
        node.parent >= 0 && fabsf(vec_dot(node.axis, reservations->nodes.items[node.parent].axis)) > PARALLEL;
    const bool taken = gap.width > 0 && !search->homeward && refuge_is_taken(reservations, search->ticket, node.at);
    const Gap back = {gap.middle, vec_scale(gap.axis, -1), gap.width};
    const StepCost costs[] = {step_cost(search, node.at, &back, taken), step_cost(search, node.at, &gap, taken)};
    for (int32_t i = 0; i < (straight ? 2 : DIRECTIONS); i++) {
        const Vec2 step = straight ? vec_scale(i ? gap.axis : back.axis, CELLS_ALONG) : STEPS[i];
        const Vec2 aim = vec_along(straight ? gap.middle : node.at, step, search->cell);
        const int32_t known = *node_number(reservations, cell_of(search, aim));
        if (known && reservations->nodes.items[known - 1].closed) continue;
        float clearance;
        const Vec2 to = level_move(level, node.at, aim, search->radius, &clearance);
        reservations->work++;
        const float along = vec_dot(vec_sub(to, node.at), gap.axis);
        const StepCost cost = costs[along > 0];
        if (cost.per_metre == INFINITY || (search->mask && !level_allows(level, search->mask, to))) continue;
        reach(search, to, node.cost + vec_distance(node.at, to) + cost.per_metre * fabsf(along), number,
              (cost.against && fabsf(along) > 0.5F * search->cell) || (node.drives && straight));
    }
}

/* A way that is too long for one course is cut off, and searched again from there. */
static bool take_course(const Search *search, int32_t last)
{
    const Reservations *reservations = search->reservations;
    const SearchNode *nodes = reservations->nodes.items;
    Course *course = &search->ticket->course;
    int32_t count = 0;
    for (int32_t node = last; node >= 0; node = nodes[node].parent) count++;
    if (!ARRAY_RESERVE(reservations->crowd->memory, course->points, min_int(count, MOST_COURSE_POINTS))) return false;
    course->cut_off = count > MOST_COURSE_POINTS;
    course->ends = !course->cut_off;
    for (; count > MOST_COURSE_POINTS; count--) last = nodes[last].parent;
    course->points.count = count;
    course->next = 0;
    CoursePoint *points = course->points.items;
    for (int32_t i = count - 1; i >= 0; i--, last = nodes[last].parent) points[i].at = nodes[last].at;
    for (int32_t i = 0; i < count; i++) {
        const Vec2 heading = vec_unit(vec_sub(points[min_int(i + 1, count - 1)].at, points[max_int(i - 1, 0)].at));
        points[i].gap =
            count > 1 ? course_gap(reservations, search->ticket, points[i].at, heading) : (Gap){.middle = points[i].at};
    }
    return true;
}

/* In metres of walking; infinite where it is none. */
static float cost_of_refuge(const Search *search, Vec2 at, Gap gap)
{
    const Marks *marks = &search->reservations->marks;
    const Level *level = search->reservations->crowd->level;
    if (marks_touched(marks, level, MARKS_TAKEN, at, search->radius + SPARE, false)) return INFINITY;
    const float crowded = !refuge_is_taken(search->reservations, search->ticket, at) ? 0
                          : gap.width > 0                                            ? INFINITY
                                                                                     : CROWDED_COST;
    return crowded + (marks_touched(marks, level, MARKS_ASKED, at, search->radius + SPARE, false) ? WANTED_COST : 0);
}

bool refuge_find(Reservations *reservations, Ticket *ticket)
{
    Search search;
    if (!search_begin(&search, reservations, ticket, false)) return false;
    int32_t best = -1;
    float least = INFINITY;
    for (int32_t number; (number = search_next(&search)) >= 0 && reservations->nodes.items[number].cost < least;) {
        SearchNode *node = &reservations->nodes.items[number];
        const Gap gap = find_gap(&search, node);
        const float cost = node->drives ? INFINITY : node->cost + cost_of_refuge(&search, node->at, gap);
        if (cost < least) {
            least = cost;
            best = number;
        }
        expand(&search, number, gap);
    }
    return best >= 0 && take_course(&search, best);
}

bool refuge_find_way_home(Reservations *reservations, Ticket *ticket)
{
    Search search;
    if (!search_begin(&search, reservations, ticket, true)) return false;
    for (int32_t number; (number = search_next(&search)) >= 0;) {
        SearchNode *node = &reservations->nodes.items[number];
        if (vec_distance(node->at, ticket->home) < 1.5F * search.cell &&
            level_in_sight(reservations->crowd->level, node->at, ticket->home))
            return take_course(&search, number);
        expand(&search, number, find_gap(&search, node));
    }
    return false;
}
