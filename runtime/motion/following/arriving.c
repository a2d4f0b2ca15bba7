#include "motion/following/arriving.h"

#include "base/core/sort.h"
#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "level/walls/gates.h"
#include "level/walls/walls.h"

static const float MOVING_TARGET = 0.4F;   /* m/s */
static const float CLAIM_AHEAD = 3.0F;     /* m before the crowd that all will make */
static const float CROWD_OVERREACH = 4.0F; /* times its radius: how far walls may make that crowd reach */
static const float STANDS_ON = 0.3F;       /* m from its spot */
static const float ALL_BUT_THERE = 0.8F;   /* m from a spot that somebody is in the way of */
static const float SWAP_REACH = 0.7F;      /* m between two bodies */
static const float LEAST_GAIN = 0.05F;     /* m², of half the sum of two squared distances */
static const float TOUCHING = 0.15F;       /* m */
static const float SHORT_WAY = 2.5F;       /* m, over which no detour round dear ground would pay */
static const float FAR_LOOK = 12;          /* m: beyond this a look at the target is costly, and a claim can wait */

enum { STALL_SWAPS = 3, STEPS_BETWEEN_SWAPS = 3, MOST_BRAKING_STEPS = 20, STEPS_BETWEEN_FAR_CLAIMS = 8 };

bool target_exists(const Crowd *crowd, const Target *target)
{
    if (target->place.type == PLACE_AGENT) return crowd_slot(crowd, target->place.agent) != 0;
    return target_is_point(target) || target->region;
}

Vec2 target_nearest(const Crowd *crowd, const Target *target, Vec2 from)
{
    if (target->place.type == PLACE_AGENT) return sought_position(crowd, id_slot(target->place.agent));
    if (target->place.type == PLACE_PATH) return target->path->samples[target->path->count - 1];
    return target_is_point(target) ? target->place.point : region_nearest(target->region, from);
}

/* One who is only jostled will step back. */
static bool keeps_spot(const Agent *agent) { return !agent->body && agent->order.has_spot; }

Vec2 followed_place(const Crowd *crowd, const Target *target)
{
    const int32_t slot = id_slot(target->place.agent);
    const Agent *agent = &crowd->agents[slot];
    return keeps_spot(agent) && agent->ride_control != CONTROL_STANDS ? agent->order.spot
                                                                      : sought_position(crowd, slot);
}

bool target_is_moving(const Crowd *crowd, const Target *target)
{
    if (target->place.type != PLACE_AGENT) return false;
    const int32_t slot = id_slot(target->place.agent);
    if (keeps_spot(&crowd->agents[slot])) return false;
    const Vec2 velocity = crowd_velocity(crowd, slot);
    return vec_dot(velocity, velocity) > MOVING_TARGET * MOVING_TARGET;
}

bool has_clear_line(const Level *level, Vec2 from, Vec2 target)
{
    return !view_passes_through(level, VIEW_LIVE, from, target);
}

bool is_in_range(const Crowd *crowd, const Agent *agent, Vec2 at)
{
    const Vec2 nearest = target_nearest(crowd, agent->order.target, at);
    return vec_distance(at, nearest) <= arrival_distance(crowd, agent) && has_clear_line(crowd->level, at, nearest);
}

bool is_at_target(const Crowd *crowd, const Fields *fields, const Agent *agent, Vec2 at)
{
    const Order *order = &agent->order;
    if (order->within > 0) return is_in_range(crowd, agent, at);
    if (!target_has_region(order->target)) return false;
    Vec2 direction;
    return vec_distance(region_nearest(order->target->region, at), at) < 0.01F ||
           (order->field != NO_FIELD &&
            fields_flow(fields, order->field, at, agent_radius(agent), &direction) == FLOW_AT_GOAL);
}

Vec2 away_from_edge(const Region *region, Vec2 point)
{
    enum { STEPS = 4 };
    const Vec2 axes[] = {{EDGE_MARGIN, 0}, {0, EDGE_MARGIN}};
    for (int32_t i = 0; i < COUNT_OF(axes); i++)
        for (int32_t step = 0; step <= STEPS; step++) {
            const int32_t onward = region_contains(region, vec_add(point, axes[i]));
            const int32_t way = onward - region_contains(region, vec_sub(point, axes[i]));
            if (way == 0) break;
            point = vec_along(point, axes[i], (float)way / STEPS);
        }
    return point;
}

bool is_on_edge(const Order *order, Vec2 point)
{
    const Region *region = order->target->region;
    return order->within == 0 && target_has_region(order->target) &&
           vec_distance_squared(away_from_edge(region, point), point) > 0;
}

bool may_stop_waiting(const Crowd *crowd, const Agent *agent, Vec2 at)
{
    const Order *order = &agent->order;
    if (order->within > 0) return order->spot_claim == SPOT_INSIDE && is_in_range(crowd, agent, at);
    if (order->spot_claim == SPOT_INSIDE) return true;
    if (order->means != MEANS_NONE) return false;
    if (order_has_inside(order)) return order->target->entering == 0 && order_deal_is_current(order);
    return order->steps > MOST_BRAKING_STEPS ||
           (!order->returning && vec_is_zero(crowd_velocity(crowd, (int32_t)(agent - crowd->agents))));
}

/* Four to an octave. */
static uint64_t size_class(float metres) { return sort_key(metres, 0) >> 53U; }

bool share_spots(const Agent *a, const Agent *b)
{
    return size_class(agent_radius(a)) == size_class(agent_radius(b)) &&
           size_class(a->order.within) == size_class(b->order.within) &&
           (a->profile == b->profile || (size_class(standing_radius(a)) == size_class(standing_radius(b)) &&
                                         mask_equal(&a->profile->mask, &b->profile->mask)));
}

typedef struct SwapSearch {
    const Crowd *crowd;
    const Agent *agent;
    Vec2 position, heading;
    float best_gain;
    int32_t best;
} SwapSearch;

/* Every swap in the open lowers the sum of the squared distances to the spots, so they come to an end. On a route,
 * whoever stands on it is farther along. */
static bool weigh_swap(void *context, int32_t slot, Vec2 position)
{
    SwapSearch *search = context;
    const Vec2 offset = vec_sub(position, search->position);
    const float ahead = vec_dot(offset, search->heading);
    if (ahead <= 0) return true;
    const Agent *other = &search->crowd->agents[slot];
    const Order *own = &search->agent->order;
    const Order *theirs = &other->order;
    const float both = agent_radius(search->agent) + agent_radius(other);
    if (theirs->target != own->target || !order_is_dealt(theirs) || ahead > both + SWAP_REACH ||
        fabsf(vec_cross(offset, search->heading)) > both)
        return true;
    const bool stands = vec_distance(theirs->spot, position) < STANDS_ON;
    const float gain =
        own->means == MEANS_ROUTE ? (stands ? ahead : 0) : vec_dot(offset, vec_sub(own->spot, theirs->spot));
    /* Nobody is put out of range, or off a wall. In a full shape it is better to move on than to be trampled. */
    const Order *inside = own->spot_claim == SPOT_INSIDE ? own : theirs;
    const bool ousts = own->spot_claim != theirs->spot_claim && inside->phase == PHASE_HOLDING &&
                       (inside == own || own->within > 0 || !target_has_region(own->target) ||
                        !region_contains(own->target->region, inside->spot));
    if (gain <= search->best_gain || ousts || !share_spots(search->agent, other) ||
        level_sweep(search->crowd->level, search->position, theirs->spot, 0) < 1)
        return true;
    search->best_gain = gain;
    search->best = slot;
    return true;
}

int32_t holder_in_the_way(const Crowd *crowd, int32_t slot, Vec2 preferred)
{
    const Agent *agent = &crowd->agents[slot];
    SwapSearch search = {crowd, agent, crowd_position(crowd, slot), vec_unit(preferred), LEAST_GAIN, 0};
    const float half = agent_radius(agent) + 0.5F * SWAP_REACH;
    const Box ahead = box_around(vec_along(search.position, search.heading, half), half + agent_radius(agent));
    crowd_visit(crowd, ahead, weigh_swap, &search);
    return search.best;
}

typedef struct Touch {
    const Crowd *crowd;
    const Walker *walker;
} Touch;

/* One who dithers before a gap never stalls, but gets no nearer either. */
static bool has_tried_long(const Walker *walker)
{
    const Order *order = &walker->agent->order;
    return walker->stall >= STALL_GIVES_UP ||
           (order->phase == PHASE_BLOCKED && order->progress.held_ticks >= STALL_GIVES_UP * STEER_TICKS);
}

static bool is_clear_of_holder(void *context, int32_t slot, Vec2 position)
{
    const Touch *touch = context;
    const Agent *other = &touch->crowd->agents[slot];
    const Agent *agent = touch->walker->agent;
    return slot == touch->walker->slot ||
           (order_is_dealt(&agent->order) && !has_tried_long(touch->walker) && share_spots(agent, other)) ||
           other->order.target != touch->walker->agent->order.target || order_is_walking(&other->order) ||
           vec_distance(other->order.spot, position) > ALL_BUT_THERE ||
           vec_distance(position, touch->walker->position) > touch->walker->radius + agent_radius(other) + TOUCHING;
}

/* By holders that it cannot swap with, such as larger ones, or for long by any. */
static bool is_shut_out(const Crowd *crowd, const Walker *walker)
{
    const Box near = box_around(walker->position, walker->radius + crowd_widest(crowd) + TOUCHING);
    return (walker->stall >= STALL_BLOCKED - 1 || has_tried_long(walker)) &&
           !crowd_visit(crowd, near, is_clear_of_holder, &(Touch){crowd, walker});
}

static bool is_near_end_of_path(const Order *order, float reach)
{
    const Path *path = order->target->path;
    return !path->loop && (float)(path->count - 1 - order->path.sample) * path->step < reach;
}

/* One who goes straight has had its look, and the background's steps are few already. */
static bool looks_now(const Walker *walker)
{
    const Order *order = &walker->agent->order;
    return order->means == MEANS_STRAIGHT || walker->agent->tier == THRONG_TIER_BACKGROUND ||
           (order->steps + walker->slot) % STEPS_BETWEEN_FAR_CLAIMS == 0;
}

static float radius_of_arrived(const Crowd *crowd, const Walker *walker)
{
    return radius_of_crowd(crowd, walker, max_int(walker->agent->order.target->arrived, 1));
}

/* Far off, only those who are there already count. Otherwise all who jam a door on the way would be dealt spots. */
static bool may_have_reached_crowd(const Crowd *crowd, const Walker *walker, float distance)
{
    return distance <= FAR_LOOK || distance <= CROWD_OVERREACH * radius_of_arrived(crowd, walker);
}

OrderResult review_claim(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Order *order = &walker->agent->order;
    const Target *target = order->target;
    if (target->users < 2 || order->verb == VERB_LEAVE || target_is_moving(crowd, target)) return RESULT_NONE;
    if (order->spot_claim == SPOT_ASKED)
        return order->dealt_among && is_shut_out(crowd, walker) ? RESULT_SPOT_LOST : RESULT_NONE;
    const bool stalled = walker->stall >= STALL_NOTICED;
    /* The first to come shows where the way in is. Visitors pick spots of their own. */
    if (target->arrived == 0 && order_has_inside(order)) return RESULT_NONE;
    if (!stalled && (order->spot_claim == SPOT_REFUSED || agent_is_on_routine(walker->agent))) return RESULT_NONE;
    /* Chasers leave no room for those to come, or the first would walk past their prey to the far side of a horde. */
    const float crowd_radius =
        order->verb == VERB_CHASE ? radius_of_arrived(crowd, walker) : gathering_radius(crowd, walker);
    const bool has_room = target_has_room(target, walker->radius);
    const float reach = CLAIM_AHEAD + (has_room ? order->within : crowd_radius * (stalled ? CROWD_OVERREACH : 1));
    if (order->verb == VERB_WALK_PATH) return is_near_end_of_path(order, reach) ? RESULT_NEEDS_SPOT : RESULT_NONE;
    const Vec2 nearest = target_nearest(crowd, target, walker->position);
    const float distance = vec_distance(nearest, walker->position);
    if (distance > reach || (distance > FAR_LOOK && !looks_now(walker))) return RESULT_NONE;
    const bool refused = order->spot_claim == SPOT_REFUSED;
    /* From behind a wall the way may yet be long, and the target's own way is the cheaper to find. */
    const bool asks = refused ? is_shut_out(crowd, walker)
                              : order->means == MEANS_STRAIGHT ||
                                    (stalled && !has_room && may_have_reached_crowd(crowd, walker, distance)) ||
                                    has_clear_line(crowd->level, walker->position, nearest);
    /* It may be held up by those who wait at a gate, and not by the crowd at its target. */
    if (!asks || (level_has_gates(crowd->level) && level_gate_on_line(crowd->level, &walker->agent->profile->mask,
                                                                      walker->position, nearest, 0) != NO_GATE))
        return RESULT_NONE;
    return refused ? RESULT_SPOT_LOST : RESULT_NEEDS_SPOT;
}

OrderResult watch_gathered_round(const Crowd *crowd, const Walker *walker)
{
    const Order *order = &walker->agent->order;
    const Vec2 point = followed_place(crowd, order->target);
    const float moved = vec_distance(point, order->follow.met_at);
    if (moved > ON_THE_SPOT && order->spot_claim == SPOT_INSIDE && !is_in_range(crowd, walker->agent, order->spot))
        return RESULT_UNDER_WAY;
    if (moved <= LEFT_BEHIND) return RESULT_NONE;
    const bool left_behind = vec_distance(point, walker->position) > gathering_radius(crowd, walker) + LEFT_BEHIND;
    if (order->spot_claim == SPOT_INSIDE && order->phase == PHASE_HOLDING) return RESULT_NONE;
    if (left_behind || target_is_moving(crowd, order->target)) return RESULT_UNDER_WAY;
    return order->dealt_among ? RESULT_NEEDS_SPOT : RESULT_NONE;
}

static void look_for_spot(const Crowd *crowd, const Walker *walker)
{
    Order *order = &walker->agent->order;
    if (order->means != MEANS_UNDECIDED && (order->steps + walker->slot) % STEPS_BETWEEN_LOOKS != 0) return;
    /* It slides past what it only grazes, unless it is in the background. */
    const float radius = walker->radius * (walker->agent->tier == THRONG_TIER_BACKGROUND ? 0.98F : 0.6F);
    const AreaMask *mask = &walker->agent->profile->mask;
    const bool direct = vec_distance(walker->position, order->spot) < SHORT_WAY
                            ? level_sweep(crowd->level, walker->position, order->spot, radius) == 1 &&
                                  level_allows(crowd->level, mask, vec_lerp(walker->position, order->spot, 0.5F))
                            : level_is_direct(crowd->level, mask, walker->position, order->spot, radius);
    order->means = direct ? MEANS_STRAIGHT : MEANS_ROUTE;
}

static bool has_entered(const Crowd *crowd, const Walker *walker)
{
    const Order *order = &walker->agent->order;
    if (order->within > 0)
        return order->spot_claim == SPOT_INSIDE && is_in_range(crowd, walker->agent, walker->position);
    return target_has_region(order->target) && region_contains(order->target->region, walker->position);
}

/* A spot just inside has to be reached closely, to be inside at all. */
static bool is_on_spot(const Order *order, float distance)
{
    const bool has_yet_to_enter = order->spot_claim == SPOT_INSIDE && order->phase != PHASE_HOLDING;
    return distance < (has_yet_to_enter ? 0.3F * ON_THE_SPOT : ON_THE_SPOT);
}

static bool is_all_but_there(const FollowingPass *pass, const Walker *walker, float left)
{
    /* One who stops off its spot takes the room of two, which a small target can ill spare. */
    const bool room_is_dear = walker->agent->order.spot_claim == SPOT_INSIDE && left > ON_THE_SPOT;
    return left < ALL_BUT_THERE && walker->stall >= (room_is_dear ? STALL_GIVES_UP / 2 : STALL_STOPS) &&
           (walker->agent->order.spot_claim != SPOT_INSIDE || left < ON_THE_SPOT ||
            (is_at_target(pass->crowd, pass->fields, walker->agent, walker->position) &&
             !is_on_edge(&walker->agent->order, walker->position)));
}

Decision walk_to_dealt_spot(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    Order *order = &walker->agent->order;
    const Vec2 offset = vec_sub(order->spot, walker->position);
    float left = vec_length(offset);
    look_for_spot(crowd, walker);
    Decision decision = {.preferred = vec_scale(vec_unit(offset), walker->speed)};
    if (order->means == MEANS_ROUTE) decision = follower_follow(pass->followers, walker, order->spot, &left);
    decision.preferred = vec_limit(decision.preferred, braking_speed(walker, left + ON_THE_SPOT));
    const bool swaps = walker->agent->tier != THRONG_TIER_BACKGROUND && !decision.result &&
                       (order->steps + walker->slot) % STEPS_BETWEEN_SWAPS == 0 &&
                       (order->means == MEANS_STRAIGHT || walker->stall >= STALL_SWAPS);
    if (order_is_walking(order) && has_entered(crowd, walker)) decision.result = RESULT_ARRIVED;
    else if (is_on_spot(order, left)) decision.result = RESULT_ON_SPOT;
    else if (swaps && holder_in_the_way(crowd, walker->slot, decision.preferred)) decision.result = RESULT_IN_THE_WAY;
    else if (is_all_but_there(pass, walker, left) || is_shut_out(crowd, walker) ||
             (order->phase == PHASE_HOLDING && walker->stall >= STALL_GIVES_UP))
        decision.result = RESULT_SPOT_LOST;
    return decision;
}
