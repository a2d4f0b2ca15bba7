#include "motion/orders/spot_matching.h"

#include "base/core/prefetch.h"
#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "motion/orders/spot_claims.h"

static const float SAME_ENTRANCE = 10;     /* m along a target's edge, within which walkers are dealt spots together */
static const float COMING_BY = 2;          /* m: whoever walks freely on a line farther from an entrance has another */
static const float FREE_WALK = 0.6F;       /* m/s */
static const float COMING_FROM = 15;       /* m: room is left for those who are this near */
static const float RANGE_MARGIN = 0.2F;    /* m inside a range */
static const float HOLDER_BONUS = 0.5F;    /* pitches by which a vacancy has to be better, to move a holder */
static const float FAR_SIDE = 0.4F;        /* pitches that a spot counts as deeper, on the far side of the crowd */
static const float ALL_INSIDE = 1000;      /* m, which rank a spot inside before any other */
static const float SLICE_HOLDER_BONUS = 6; /* pitches: slices leave a rougher rim, which is not worth a stir */
static const float SAME_SIDE = 6;          /* m between newcomers to a large crowd who are dealt spots together */

enum { FEWEST_SPARE = 12, MOST_SPARE = 400, SLICE_SPARE = 60, BATCHES_PER_SLICE = 24, FETCH_AHEAD = 8 };

/* ---- Matching ---- */

static Order *order_of(const Deal *deal, const Claimant *claimant)
{
    return &deal->crowd->agents[claimant->slot].order;
}
static Claimant *claimant_at(const Deal *deal, uint64_t key) { return &deal->claimants[(uint32_t)key]; }
static LaidSpot *spot_at(const Deal *deal, uint64_t key) { return &deal->dealer->layout.spots.items[(uint32_t)key]; }

static void sort_along_longer_side(const Deal *deal, uint64_t *takers, uint64_t *spots, int32_t count)
{
    Box box = box_around(spot_at(deal, spots[0])->at, 0);
    for (int32_t i = 1; i < count; i++) box = box_union(box, box_around(spot_at(deal, spots[i])->at, 0));
    const Vec2 axis = box.high.x - box.low.x > box.high.y - box.low.y ? vec(1, 0) : vec(0, 1);
    for (int32_t i = 0; i < count; i++) {
        takers[i] = sort_key(vec_dot(claimant_at(deal, takers[i])->position, axis), (int32_t)(uint32_t)takers[i]);
        spots[i] = sort_key(vec_dot(spot_at(deal, spots[i])->at, axis), (int32_t)(uint32_t)spots[i]);
    }
    sort_keys(takers, count);
    sort_keys(spots, count);
}

/* Halves both lists at their medians, again and again, so that few ways cross. Swaps mend those that do. */
static void match(const Deal *deal, uint64_t *takers, uint64_t *spots, int32_t count)
{
    for (int64_t parts = 1; parts < count; parts *= 2)
        for (int64_t part = 0; part < parts; part++) {
            const int32_t first = (int32_t)(part * count / parts);
            const int32_t end = (int32_t)((part + 1) * count / parts);
            if (end - first > 1) sort_along_longer_side(deal, takers + first, spots + first, end - first);
        }
    for (int32_t i = 0; i < count; i++) {
        const LaidSpot *spot = spot_at(deal, spots[i]);
        Claimant *taker = claimant_at(deal, takers[i]);
        spot_give(deal->crowd, taker->slot, spot->at, spot->inside ? SPOT_INSIDE : SPOT_AROUND);
        taker->at = spot->at;
    }
}

/* Ranks what the flood has found, keeps as many as are needed, and returns how many that is. */
static int32_t choose_spots(const Deal *deal, const SpotRequest *request, Vec2 coming_from)
{
    SpotDealer *dealer = deal->dealer;
    const int32_t found = dealer->layout.spots.count;
    const float pitch = spot_pitch(request->standing_radius);
    const float bonus = deal->is_slice ? SLICE_HOLDER_BONUS : HOLDER_BONUS;
    const Vec2 near_side = vec_unit(vec_sub(coming_from, request->seed));
    for (int32_t i = 0; i < found; i++) {
        const LaidSpot *spot = spot_at(deal, (uint64_t)i);
        const float aside = 0.5F * (1 - vec_dot(vec_unit(vec_sub(spot->at, request->seed)), near_side));
        float rank = spot->depth + pitch * (spot->holder == NO_HOLDER ? FAR_SIDE * aside : -bonus);
        if (spot->inside)
            rank = (request->spare ? -vec_distance(spot->at, coming_from) : spot->depth) -
                   ALL_INSIDE * (spot->in_the_way ? 1.0F : 2.0F);
        dealer->ranking.items[i] = sort_key(rank, i);
    }
    sort_keys(dealer->ranking.items, found);
    for (int32_t i = 0; i < found; i++) {
        const LaidSpot *spot = spot_at(deal, dealer->ranking.items[i]);
        if (i >= request->count) dealer->layout.taken.items[spot->taken].radius = -1;
        else if (spot->holder != NO_HOLDER)
            deal->claimants[spot->holder].laid = (int32_t)(uint32_t)dealer->ranking.items[i];
    }
    return min_int(found, request->count);
}

/* The batch is sorted by distance from the target. Its first get the spots inside, and the others keep theirs if they
 * may. */
static void hand_out(const Deal *deal, int32_t chosen)
{
    SpotDealer *dealer = deal->dealer;
    uint64_t *ranking = dealer->ranking.items;
    int32_t inside = 0;
    while (inside < chosen && spot_at(deal, ranking[inside])->inside) inside++;
    int32_t takers = 0;
    int32_t vacancies = 0;
    for (int32_t i = 0; i < dealer->batch.count; i++) {
        const int32_t laid = claimant_at(deal, dealer->batch.items[i])->laid;
        if (i < inside && laid >= 0) dealer->vacancies.items[vacancies++] = (uint64_t)laid;
        if (i >= inside && laid < 0) dealer->takers.items[takers++] = dealer->batch.items[i];
    }
    for (int32_t i = inside; i < chosen; i++)
        if (spot_at(deal, ranking[i])->holder == NO_HOLDER) dealer->vacancies.items[vacancies++] = ranking[i];
    match(deal, dealer->batch.items, ranking, inside);
    match(deal, dealer->takers.items, dealer->vacancies.items, min_int(takers, vacancies));
}

/* ---- Batches ---- */

static bool are_dealt_together(const Deal *deal, const Claimant *a, const Claimant *b)
{
    return share_spots(&deal->crowd->agents[a->slot], &deal->crowd->agents[b->slot]);
}

static Vec2 nearest_of_target(const Deal *deal, Vec2 from) { return target_nearest(deal->crowd, deal->target, from); }

/* The nearest who is known to be in the target, or to have a way in; for a buried point, the nearest who has arrived.
 */
static bool find_way_in(const Deal *deal, const Claimant *first, const SpotRequest *request, Vec2 *out_point)
{
    const Order *own = &request->agent->order;
    const Vec2 near = first->inside ? first->position : nearest_of_target(deal, first->position);
    float least = INFINITY;
    float least_squared = INFINITY;
    for (const Claimant *other = deal->claimants; other < deal->claimants + deal->count; other++) {
        const Vec2 at = other->at;
        const float squared = vec_distance_squared(at, near);
        if (squared >= least_squared) continue; /* before its record is read */
        const Order *order = order_of(deal, other);
        if (order_has_inside(own) ? !other->inside : order->phase != PHASE_HOLDING) continue;
        const float distance = sqrtf(squared);
        if (distance >= least ||
            (order->within != own->within && own->within > 0 && !is_in_range(deal->crowd, request->agent, at)) ||
            !level_allows(deal->crowd->level, &request->agent->profile->mask, at))
            continue;
        least = distance;
        least_squared = squared;
        *out_point = at;
    }
    return least < INFINITY;
}

/* The edge of a shape, on the straight way from a point in it to the walker. */
static Vec2 find_entrance(const Deal *deal, const Claimant *first, const SpotRequest *request)
{
    const Level *level = deal->crowd->level;
    float clearance;
    const Vec2 outside = level_move(level, request->seed, first->position, request->radius, &clearance);
    const Vec2 edge = level_move(level, outside, nearest_of_target(deal, outside), request->radius, &clearance);
    const bool open = level_allows(level, &request->agent->profile->mask, edge);
    return open && is_at_target(deal->crowd, deal->fields, request->agent, edge) ? edge : request->seed;
}

typedef enum Seeding { SEED_FOUND, SEED_TOO_FAR, SEED_NONE } Seeding;

/* A point in the open is its own seed. */
static Seeding find_seed(const Deal *deal, const Claimant *first, SpotRequest *request)
{
    const Level *level = deal->crowd->level;
    const Order *order = &request->agent->order;
    const Vec2 nearest = nearest_of_target(deal, first->position);
    Vec2 point = order->verb == VERB_CHASE ? followed_place(deal->crowd, deal->target) : nearest;
    const bool in_the_open = !order_has_inside(order) && level_is_open(level, point) &&
                             level_allows(level, &request->agent->profile->mask, point);
    if (!in_the_open && !find_way_in(deal, first, request, &point)) return SEED_NONE;
    const float reach =
        SAME_ENTRANCE + order->within + spot_pitch(request->standing_radius) * sqrtf((float)deal->target->claims);
    if (vec_distance(point, nearest) > reach ||
        !level_free_spot(level, point, request->radius, 2 * request->radius + 1, &request->seed))
        return SEED_TOO_FAR;
    if (target_is_region(deal->target) && order->within == 0) request->seed = find_entrance(deal, first, request);
    return SEED_FOUND;
}

typedef struct Comers {
    const Deal *deal;
    Vec2 entrance;
    int32_t count, most;
} Comers;

static bool count_comer(void *context, int32_t slot, Vec2 position)
{
    Comers *comers = context;
    const Vec2 velocity = crowd_velocity(comers->deal->crowd, slot);
    const float speed = vec_length(velocity);
    if (speed > FREE_WALK && fabsf(vec_cross(velocity, vec_sub(comers->entrance, position))) > COMING_BY * speed)
        return true;
    const Order *order = &comers->deal->crowd->agents[slot].order;
    comers->count += order->target == comers->deal->target && order_is_walking(order) && !order_claims_spot(order);
    return comers->count < comers->most;
}

/* The background walks through those who stand, so nobody needs a way kept open, and spots need not be laid for the
 * rest. It fills the shape around a point as far in as so many would reach. */
static void move_seed_inward(const Deal *deal, int32_t count, SpotRequest *request)
{
    const Crowd *crowd = deal->crowd;
    const float pitch = spot_pitch(request->standing_radius);
    const Vec2 inward = vec_from_angle(crowd_motion(crowd, (int32_t)(request->agent - crowd->agents)).heading);
    const Vec2 from = request->seed;
    float depth = 0;
    while (depth < 0.5F * pitch * sqrtf((float)count)) {
        const Vec2 next = vec_along(from, inward, depth + 1.5F * pitch);
        if (!region_contains(deal->target->region, next) ||
            !level_allows(crowd->level, &request->agent->profile->mask, next))
            break;
        depth += pitch;
    }
    depth *= level_sweep(crowd->level, from, vec_along(from, inward, depth), request->radius);
    request->seed = vec_along(from, inward, depth);
}

/* The first into a shape or a range go deep enough to leave room for the rest. At a wall they stay, and the rest go
 * round. */
static void measure_inside(const Deal *deal, float range, SpotRequest *request)
{
    const Vec2 nearest = nearest_of_target(deal, request->seed);
    float clearance;
    const Vec2 end = level_move(deal->crowd->level, request->seed, nearest, request->radius, &clearance);
    const float shortfall = vec_distance(end, nearest_of_target(deal, end));
    const bool buried = range == 0 && shortfall > 0.01F;
    request->reach = buried ? shortfall : range - min_float(RANGE_MARGIN, 0.1F * range);
    const int32_t others = deal->target->users - deal->target->claims;
    Comers comers = {deal, request->seed, 0, deal->is_slice ? SLICE_SPARE : MOST_SPARE};
    if (others > FEWEST_SPARE && range == 0 && !buried && request->agent->tier == THRONG_TIER_BACKGROUND &&
        target_is_region(deal->target)) {
        move_seed_inward(deal, min_int(others, MOST_SPARE), request);
        return;
    }
    /* Where only a trickle is close behind, the fewest will do. */
    for (int32_t halves = 1; others > FEWEST_SPARE && halves <= 2; halves++) {
        comers.count = 0;
        crowd_visit(deal->crowd, box_around(request->seed, 0.5F * (float)halves * COMING_FROM), count_comer, &comers);
        if (comers.count < FEWEST_SPARE) break;
    }
    /* A few more would make no room for a throng that is still far off. */
    const int32_t fewest = others > MOST_SPARE ? 0 : min_int(others, FEWEST_SPARE);
    if (!buried) request->spare = max_int(comers.count, fewest) + (range == 0 ? 2 : 0);
}

/* Lists those who are like the first, and come to the same part of the target. Returns where the newcomers are. */
static Vec2 list_batch(const Deal *deal, Claimant *first, SpotRequest *request, float *out_range)
{
    SpotDealer *dealer = deal->dealer;
    const Vec2 entrance = nearest_of_target(deal, first->position);
    /* Each flood at the rim is narrow, and walking along the rim to it would jam the rest. */
    const bool by_side = deal->is_slice && first->taken < 0 && !first->inside;
    Vec2 sum = {0, 0};
    int32_t newcomers = 0;
    dealer->batch.count = 0;
    *out_range = INFINITY;
    for (Claimant *other = first; other < deal->claimants + deal->count; other++) {
        if (other->served || !are_dealt_together(deal, first, other)) continue;
        const Agent *agent = &deal->crowd->agents[other->slot];
        const Vec2 nearest = nearest_of_target(deal, other->position);
        if (vec_distance(nearest, entrance) > SAME_ENTRANCE) continue;
        if (by_side && vec_distance(other->position, first->position) > SAME_SIDE) continue;
        other->served = true;
        const int32_t number = (int32_t)(other - deal->claimants);
        dealer->batch.items[dealer->batch.count++] =
            sort_key(other->inside ? -1 : vec_distance(nearest, other->position), number);
        request->radius = max_float(request->radius, agent_radius(agent));
        request->standing_radius = max_float(request->standing_radius, standing_radius(agent));
        *out_range = min_float(*out_range, agent->order.within > 0 ? arrival_distance(deal->crowd, agent) : 0);
        if (other->taken >= 0) dealer->layout.taken.items[other->taken].holder = number;
        else sum = vec_add(sum, other->position);
        newcomers += other->taken < 0;
    }
    sort_keys(dealer->batch.items, dealer->batch.count);
    request->count = dealer->batch.count;
    return newcomers ? vec_scale(sum, 1 / (float)newcomers) : first->position;
}

/* With nobody left inside, those who wait make for the target itself again. Of those who have arrived around it, the
 * nearest is enough to show the way in. */
static void send_batch_on(const Deal *deal)
{
    for (int32_t i = 0; i < deal->dealer->batch.count; i++) {
        Claimant *claimant = claimant_at(deal, deal->dealer->batch.items[i]);
        Order *order = order_of(deal, claimant);
        if (!order_is_dealt(order) || !order_has_inside(order) || (i > 0 && order->phase == PHASE_HOLDING)) continue;
        claimant->at = claimant->position;
        order_set_spot_claim(order, SPOT_ASKED);
        order_set_phase(order, PHASE_MOVING);
        order->means = (uint8_t)order_first_means(order);
        order->has_spot = order->returning = false;
        crowd_wake(deal->crowd, claimant->slot);
    }
}

/* A local flood misses most holders. They keep their spots, unless a vacancy is nearer the target. */
static bool add_missed_holders(const Deal *deal, const SpotRequest *request)
{
    SpotLayout *layout = &deal->dealer->layout;
    for (int32_t i = 0; i < deal->dealer->batch.count; i++) {
        const int32_t index = claimant_at(deal, deal->dealer->batch.items[i])->taken;
        if (index < 0 || layout->taken.items[index].holder == NO_HOLDER) continue;
        const TakenSpot *taken = &layout->taken.items[index];
        const LaidSpot held = {taken->at, .taken = index, .holder = taken->holder};
        if (!ARRAY_PUSH(deal->crowd->memory, layout->spots, held)) return false;
    }
    for (LaidSpot *spot = layout->spots.items; spot < layout->spots.items + layout->spots.count; spot++)
        if (!spot->inside)
            spot->depth = vec_distance(spot->at, nearest_of_target(deal, spot->at)) - max_float(request->reach, 0);
    return true;
}

static bool deal_batch(Deal *deal, Claimant *first)
{
    SpotDealer *dealer = deal->dealer;
    SpotRequest request = {deal->crowd, &deal->crowd->agents[first->slot], .reach = -1, .local = deal->is_slice};
    float range;
    const Vec2 coming_from = list_batch(deal, first, &request, &range);
    const Seeding seeding = find_seed(deal, first, &request);
    if (seeding == SEED_NONE) send_batch_on(deal);
    if (seeding == SEED_FOUND) {
        if (order_has_inside(&request.agent->order)) measure_inside(deal, range, &request);
        /* Whoever stands in range may have found a hole there. */
        if (deal->skips_crowd && !(first->inside && range > 0) &&
            !spot_layout_skip_crowd(&dealer->layout, &request, coming_from)) {
            deal->hemmed_in = true;
            return true;
        }
        if (!spot_layout_flood(&dealer->layout, &request) || (deal->is_slice && !add_missed_holders(deal, &request)) ||
            !ARRAY_RESERVE(deal->crowd->memory, dealer->ranking, dealer->layout.spots.count))
            return false;
        deal->asks_again |= request.inside_only || request.at_rim;
        hand_out(deal, choose_spots(deal, &request, coming_from));
    }
    for (int32_t i = 0; i < dealer->batch.count; i++) {
        const int32_t taken = claimant_at(deal, dealer->batch.items[i])->taken;
        if (taken >= 0) dealer->layout.taken.items[taken].holder = NO_HOLDER;
    }
    return true;
}

/* ---- A deal ---- */

static bool begin_deal(Deal *deal)
{
    SpotDealer *dealer = deal->dealer;
    Crowd *crowd = deal->crowd;
    Memory *memory = crowd->memory;
    const int32_t count = deal->count;
    deal->claimants = dealer->claimants.items;
    const uint64_t *by_size = dealer->batch.items;
    for (int32_t i = 0; i < count; i++) {
        if (i + 2 * FETCH_AHEAD < count) prefetch(&crowd->entries[(uint32_t)by_size[i + 2 * FETCH_AHEAD]]);
        if (i + FETCH_AHEAD < count) crowd_prefetch_segment(crowd, (int32_t)(uint32_t)by_size[i + FETCH_AHEAD]);
        const int32_t slot = (int32_t)(uint32_t)by_size[i];
        const Agent *agent = &crowd->agents[slot];
        const Order *order = &agent->order;
        Claimant *claimant = &deal->claimants[i];
        const Vec2 position = crowd_position(crowd, slot);
        const Vec2 at = order_is_dealt(order) ? order->spot : position;
        *claimant = (Claimant){slot, position, at, -1, -1, .served = order->spot_claim == SPOT_INSIDE};
        claimant->inside = claimant->served || (order->spot_claim == SPOT_ASKED && order->phase == PHASE_HOLDING &&
                                                is_at_target(crowd, deal->fields, agent, claimant->position));
        if (!order_is_dealt(order)) continue;
        claimant->taken = dealer->layout.taken.count;
        if (!spot_layout_take(&dealer->layout, memory, order->spot, standing_radius(agent))) return false;
    }
    return true;
}

void mark_dealt(const Deal *deal, Order *order)
{
    order->dealt_among = target_deal_mark(deal->target);
    if (order->verb == VERB_CHASE) order->follow.met_at = followed_place(deal->crowd, deal->target);
}

bool deal_listed(Deal *deal)
{
    if (!begin_deal(deal)) return false;
    int32_t batches = deal->is_slice ? BATCHES_PER_SLICE : deal->count;
    for (Claimant *first = deal->claimants; first < deal->claimants + deal->count && batches > 0 && !deal->hemmed_in;
         first++) {
        if (first->served) continue;
        if (!deal_batch(deal, first)) return false;
        batches--;
    }
    if (deal->hemmed_in) return true;
    /* Asking again must come to an end. */
    bool gained = false;
    for (int32_t i = 0; i < deal->count; i++)
        gained |= deal->claimants[i].taken < 0 && order_is_dealt(order_of(deal, &deal->claimants[i]));
    deal->asks_again &= gained;
    for (int32_t i = 0; i < deal->count; i++) {
        Order *order = order_of(deal, &deal->claimants[i]);
        if (deal->claimants[i].served && (order_is_dealt(order) || !deal->asks_again)) mark_dealt(deal, order);
    }
    return true;
}
