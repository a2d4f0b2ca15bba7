#include "motion/orders/detours.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "motion/following/detour_walking.h"
#include "motion/following/progress_watch.h"
#include "motion/orders/making_way.h"

static const float CELL = 2.0F;      /* m: a crowd is counted in squares, each of which becomes a disc */
static const float CELL_DISC = 1.2F; /* m */
/* Added to the cost of a metre, for ground that they cover wholly. */
static const float PARKED_COST = 10, JAMMED_COST = 60;
static const float LEAST_COST = 1.0F;   /* that is worth a disc */
static const float WORTH_A_SEARCH = 14; /* m that they add to the way ahead, for one who still gets on */
static const float PATH_AHEAD = 8.0F;   /* m along a designer's path, to where the walker joins it again */

enum {
    CELLS = 24, /* across what it looks at */
    LEAST_INTERVAL = 3 * THRONG_TICKS_PER_SECOND,
    MOST_INTERVAL = 15 * THRONG_TICKS_PER_SECOND
};

/* What stands round a walker. */
typedef struct Survey {
    const Crowd *crowd;
    Lane lane;
    float costs[CELLS][CELLS];
    CostDisc discs[MOST_DISCS]; /* the nearest, in order */
    int32_t count;
} Survey;

static void add_disc(Survey *survey, CostDisc disc)
{
    const float distance = vec_distance_squared(disc.center, survey->lane.from);
    int32_t place = survey->count;
    for (; place > 0 && vec_distance_squared(survey->discs[place - 1].center, survey->lane.from) > distance; place--)
        if (place < MOST_DISCS) survey->discs[place] = survey->discs[place - 1];
    if (place < MOST_DISCS) survey->discs[place] = disc;
    survey->count = min_int(survey->count + 1, MOST_DISCS);
}

static int32_t cell_of(float offset) { return clamp_int((int32_t)(offset / CELL + 0.5F * CELLS), 0, CELLS - 1); }
static float cell_offset(int32_t cell) { return ((float)cell + 0.5F - 0.5F * CELLS) * CELL; }

static bool survey_agent(void *context, int32_t slot, Vec2 position)
{
    Survey *survey = context;
    const Crowd *crowd = survey->crowd;
    const Agent *other = &crowd->agents[slot];
    const float radius = agent_radius(other);
    if (slot == survey->lane.slot || !crowd_in_columns(crowd, slot)) return true;
    if (is_fixed_for(crowd, slot, survey->lane.slot)) {
        add_disc(survey, (CostDisc){position, radius + SKIN, MOST_DISC_COST});
        return true;
    }
    const bool parked = !other->body && !order_presses_on(&other->order) && !agent_roams(crowd, slot) &&
                        !is_much_smaller(other, &crowd->agents[survey->lane.slot]) &&
                        other->order.target != crowd->agents[survey->lane.slot].order.target;
    /* Going round its own queue would only bring it to the same head. */
    const bool jams = other->order.phase == PHASE_BLOCKED && !goes_same_way(crowd, slot, &survey->lane);
    const float cost = jams ? JAMMED_COST : parked ? PARKED_COST : 0;
    const Vec2 offset = vec_sub(position, survey->lane.from);
    survey->costs[cell_of(offset.y)][cell_of(offset.x)] += cost * PI * radius * radius / (CELL * CELL);
    return true;
}

static void survey_costs(Survey *survey)
{
    crowd_visit(survey->crowd, box_around(survey->lane.from, 0.5F * CELLS * CELL), survey_agent, survey);
    /* A crowd only slows the walker, so it takes the place of nothing that would stop it. */
    Survey crowds = {.lane = survey->lane};
    for (int32_t y = 0; y < CELLS; y++)
        for (int32_t x = 0; x < CELLS; x++)
            if (survey->costs[y][x] >= LEAST_COST)
                add_disc(&crowds, (CostDisc){vec_add(survey->lane.from, vec(cell_offset(x), cell_offset(y))), CELL_DISC,
                                             1 + floorf(survey->costs[y][x])});
    for (int32_t i = 0; i < crowds.count && survey->count < MOST_DISCS; i++) add_disc(survey, crowds.discs[i]);
}

/* What the discs add to the next few metres. A few who stand about are quicker to pass than to search a way round. */
static float cost_ahead(const Survey *survey)
{
    const Lane *lane = &survey->lane;
    float cost = 0;
    for (const CostDisc *disc = survey->discs; disc < survey->discs + survey->count; disc++)
        if (lane_holds(lane, disc->center, disc->radius, PATH_AHEAD)) cost += (disc->cost - 1) * 2 * disc->radius;
    return cost;
}

/* To powers of two, so that neighbouring discs merge into one ground, which is far quicker to bake. */
static void round_costs(Survey *survey)
{
    for (CostDisc *disc = survey->discs; disc < survey->discs + survey->count; disc++) {
        float rounded = 2;
        while (1.5F * rounded < disc->cost) rounded *= 2;
        disc->cost = min_float(rounded, MOST_DISC_COST);
    }
}

static bool aim_request(const Crowd *crowd, const Agent *agent, RouteRequest *request)
{
    const Order *order = &agent->order;
    if (order->means == MEANS_PATH) {
        const Path *path = order->target->path;
        request->to = path_point(path, order->path.sample + (int32_t)(PATH_AHEAD / path->step), order->path.side);
        return true;
    }
    if (!order_makes_for_spot(order)) {
        request->region = target_is_region(order->target) ? order->target->region : NULL;
        request->within = order->within;
    }
    return order_destination(crowd, agent, request->from, &request->to);
}

/* With less left than any disc lies from the goal, the walker's ordinary way cannot lead through one. */
static float rejoining_distance(const RouteRequest *request)
{
    float least = vec_distance(request->from, request->to);
    for (const CostDisc *disc = request->discs; disc < request->discs + request->disc_count; disc++) {
        const Vec2 goal = request->region ? region_nearest(request->region, disc->center) : request->to;
        least = min_float(least, vec_distance(disc->center, goal) - disc->radius - request->radius);
    }
    return max_float(least - request->within, 0);
}

/* One detour is searched at a time, so a jam of any size holds up other routes by no more than that. */
static bool is_searching(const Orders *orders)
{
    const Agent *last = &orders->crowd->agents[orders->last_detour];
    return orders->last_detour && last->profile && last->order.progress.detour &&
           routes_state(orders->routes, last->order.progress.detour - 1) == ROUTE_PENDING;
}

bool detour_request(Orders *orders, int32_t slot)
{
    const Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Progress *progress = &agent->order.progress;
    const uint32_t interval = (uint32_t)clamp_int(progress->held_ticks / 2, LEAST_INTERVAL, MOST_INTERVAL);
    if (agent->order.verb == VERB_BE_LED || (uint32_t)crowd->tick - progress->planned_tick < interval ||
        is_searching(orders))
        return false;
    RouteRequest request = {.from = crowd_position(crowd, slot),
                            .radius = agent_radius(agent),
                            .mask = &agent->profile->mask,
                            .hero = agent->tier == THRONG_TIER_HERO};
    if (!aim_request(crowd, agent, &request)) return false;
    Survey survey = {.crowd = crowd, .lane = lane_of(crowd, slot)};
    survey_costs(&survey);
    progress->planned_tick = (uint32_t)crowd->tick;
    if (progress->held_ticks < HELD_BLOCKED && cost_ahead(&survey) < WORTH_A_SEARCH) return false;
    round_costs(&survey);
    request.discs = survey.discs;
    request.disc_count = survey.count;

    detour_drop(orders, slot);
    progress->detour = routes_request(orders->routes, &request) + 1;
    progress->rejoins_at = rejoining_distance(&request);
    orders->last_detour = slot;
    return true;
}

void detour_drop(Orders *orders, int32_t slot)
{
    Progress *progress = &orders->crowd->agents[slot].order.progress;
    if (progress->detour) routes_release(orders->routes, progress->detour - 1);
    progress->detour = 0;
    progress->cursor = (RouteCursor){0};
}
