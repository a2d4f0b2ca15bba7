#include "motion/following/progress_watch.h"

#include "crowd/defs/model.h"

static const float STRIDE = 0.5F;          /* m along the way that count as progress */
static const float STRIDE_SECONDS = 0.75F; /* or as far as a slow walker gets in so long */
static const float MOST_SETBACK = 1.5F;    /* m that someone who was swept back has to make up */
static const float SWEPT = 0.6F;           /* m off its spot */
static const float ASIDE_RATE = 3.0F;      /* m/s per metre left */
static const float BACK_PACE = 0.7F;       /* of its speed */
static const float NEAR_ENOUGH = 0.1F;     /* m */
static const float GONE_BY = 0.25F;        /* m from its body, at which a point on its way is reached */
static const float TURNED = 0.9F;          /* a cosine */
static const float LANE_AHEAD = 0.4F;      /* m: it makes for a point so far along its new lane */

enum { STALL_PRESSED = 15 /* steering steps */, LONGEST_WAY_BACK = 15 * THRONG_TICKS_PER_SECOND };

static uint16_t later(uint16_t ticks, int32_t more) { return (uint16_t)min_int(ticks + more, UINT16_MAX); }

/* The preferred velocity points down the cost to the goal, so the distance gained along it is the cost that has been
 * saved, by any means of finding the way. Those who circle, dither or are swept about gain none. */
static void count_progress(const Crowd *crowd, const Walker *walker, Vec2 preferred)
{
    Progress *progress = &walker->agent->order.progress;
    const float pace = vec_length(preferred);
    const Vec2 moved = vec_sub(walker->position, progress->mark);
    /* Nobody has looked while its field alone was guiding it. */
    const bool out_of_date = vec_dot(moved, moved) > (MOST_SETBACK + STRIDE) * (MOST_SETBACK + STRIDE);
    if (out_of_date || vec_dot(moved, preferred) > min_float(STRIDE, STRIDE_SECONDS * walker->speed) * pace) {
        progress->mark = walker->position;
        /* A crowd that only packs tighter is no queue that moves. */
        if (progress->held_ticks < HELD_BLOCKED) progress->queue_ticks = 0;
        progress->held_ticks = 0;
        return;
    }
    /* One on a field is also looked at out of turn, near a gate or a wall, so it may have skipped none. */
    const int32_t steps = 1 + (walker->agent->order.means == MEANS_FIELD ? 0 : walker->steps_skipped);
    progress->held_ticks = later(progress->held_ticks, crowd->tiers.mid_ticks * steps);
}

static void drag_mark(Progress *progress, Vec2 position)
{
    const Vec2 back = vec_sub(progress->mark, position);
    if (vec_dot(back, back) > MOST_SETBACK * MOST_SETBACK)
        progress->mark = vec_add(position, vec_limit(back, MOST_SETBACK));
}

/* It gains nothing until it has turned, however long that takes. */
static bool is_turning_round(const Crowd *crowd, const Walker *walker, Vec2 preferred)
{
    if (!walker->agent->has_turn_rate || walker->stall > 1) return false;
    const PoseColumns *pose = &crowd->store.now.pose;
    const int32_t index = crowd->entries[walker->slot];
    const Vec2 forward = vec_from_angle(pose->heading[index]);
    return vec_cross(forward, preferred) * pose->turn[index] > 0 &&
           vec_dot(forward, preferred) < TURNED * vec_length(preferred);
}

/* In a throng that all go one way, most are only ever slowed by each other, and a review finds nobody to ask. */
static bool may_skip_review(const Crowd *crowd, const Walker *walker)
{
    enum { THRONG_USERS = 1024, SECONDS_BETWEEN = 4 };
    const Order *order = &walker->agent->order;
    return order->means == MEANS_FIELD && order->target->users >= THRONG_USERS && !order->progress.requests &&
           order->progress.held_ticks < HELD_BLOCKED &&
           (crowd->tick / THRONG_TICKS_PER_SECOND + walker->slot) % SECONDS_BETWEEN != 0;
}

static OrderResult watch_walking(const Crowd *crowd, const Walker *walker, bool directed, Vec2 preferred)
{
    Order *order = &walker->agent->order;
    Progress *progress = &order->progress;
    const bool led = order->verb == VERB_BE_LED; /* its squad watches it */
    const bool tries =
        vec_dot(preferred, preferred) > WALKING_SPEED * WALKING_SPEED && !progress_leaves_order(progress);
    progress->queue_ticks = led && walker->stall == 0 ? 0 : later(progress->queue_ticks, crowd->tiers.mid_ticks);
    /* A wait for its turn is no hold-up, and no progress either. */
    if (led || (directed && !tries)) progress->held_ticks = 1;
    else if (tries && !directed && !is_turning_round(crowd, walker, preferred))
        count_progress(crowd, walker, preferred);
    drag_mark(progress, walker->position);
    if (directed || !tries) return RESULT_NONE;
    if (order->phase == PHASE_BLOCKED && progress->held_ticks == 0) return RESULT_REVIEW;
    const bool held = walker->stall >= STALL_NOTICED || progress->held_ticks >= HELD_NOTICED || progress->requests;
    return held && is_due_for_review(crowd, walker->slot) && !may_skip_review(crowd, walker) ? RESULT_REVIEW
                                                                                             : RESULT_NONE;
}

static OrderResult watch_standing(const Crowd *crowd, const Walker *walker, bool directed)
{
    Order *order = &walker->agent->order;
    order->progress.held_ticks = order->progress.queue_ticks = order->progress.requests = 0;
    if (directed || !order->has_spot || !is_due_for_review(crowd, walker->slot)) return RESULT_NONE;
    const bool swept = order->phase != PHASE_WAITING && order->means == MEANS_NONE &&
                       walker->stall > (vec_distance(order->spot, walker->position) > SWEPT ? 0 : STALL_PRESSED);
    return swept || order->progress.manoeuvre == MANOEUVRE_STEP_ASIDE ? RESULT_REVIEW : RESULT_NONE;
}

static void advance_manoeuvre(const Crowd *crowd, const Walker *walker)
{
    Order *order = &walker->agent->order;
    Progress *progress = &order->progress;
    const bool timed_out = tick_is_reached(progress->until, crowd->tick);
    if (timed_out && progress->manoeuvre == MANOEUVRE_STEP_ASIDE && order->has_spot && order->means == MEANS_NONE) {
        progress->manoeuvre = MANOEUVRE_STEP_BACK;
        progress->until = (uint32_t)crowd->tick + LONGEST_WAY_BACK;
    } else if (timed_out ||
               (progress->manoeuvre == MANOEUVRE_STEP_BACK &&
                (!order->has_spot || order->means != MEANS_NONE ||
                 vec_distance(order->spot, walker->position) < NEAR_ENOUGH * (walker->stall > 0 ? 1.0F : 2.0F)))) {
        progress->manoeuvre = MANOEUVRE_NONE;
    }
}

static Vec2 velocity_to(const Walker *walker, Vec2 point, float speed)
{
    const Vec2 offset = vec_sub(point, walker->position);
    return vec_length(offset) < NEAR_ENOUGH ? vec(0, 0) : vec_limit(vec_scale(offset, ASIDE_RATE), speed);
}

static Vec2 velocity_to_lane(const Walker *walker, Vec2 preferred)
{
    const Vec2 way = vec_unit(preferred);
    const float across = vec_cross(way, vec_sub(walker->agent->order.progress.aside, walker->position));
    const float ahead = LANE_AHEAD + 0.5F * fabsf(across);
    return vec_scale(vec_unit(vec_along(vec_scale(way, ahead), vec_right(way), across)), vec_length(preferred));
}

static Vec2 manoeuvre_velocity(const Walker *walker, Vec2 preferred)
{
    const Order *order = &walker->agent->order;
    switch ((Manoeuvre)order->progress.manoeuvre) {
    case MANOEUVRE_STEP_ASIDE: return velocity_to(walker, order->progress.aside, walker->speed);
    case MANOEUVRE_STEP_BACK: return velocity_to(walker, order->spot, BACK_PACE * walker->speed);
    case MANOEUVRE_CHANGE_LANE: return velocity_to_lane(walker, preferred);
    case MANOEUVRE_GO_BY:
    case MANOEUVRE_NONE: break;
    }
    return preferred;
}

/* This takes the place of its way, so progress is counted along it. */
static void go_by_point(const Crowd *crowd, const Walker *walker, Decision *decision)
{
    Order *order = &walker->agent->order;
    const Vec2 offset = vec_sub(order->progress.aside, walker->position);
    const float distance = vec_length(offset);
    const bool under_way = order->phase == PHASE_MOVING || order->phase == PHASE_BLOCKED;
    if (under_way && distance > walker->radius + GONE_BY && !order->progress.detour &&
        (order->progress.held_ticks < HELD_NOTICED ||
         level_in_sight(crowd->level, walker->position, order->progress.aside))) {
        decision->preferred = vec_scale(offset, walker->speed / distance);
        return;
    }
    order->progress.manoeuvre = MANOEUVRE_NONE;
    if (under_way && order->means == MEANS_ROUTE && !decision->result) decision->result = RESULT_NEEDS_ROUTE;
}

/* These come again on the next step, and some may go on coming for as long as it is held up. */
static bool can_wait(OrderResult result)
{
    return result == RESULT_NONE || result == RESULT_NEAR_GOAL || result == RESULT_NEEDS_SPOT ||
           result == RESULT_IN_THE_WAY;
}

void watch_progress(const Crowd *crowd, const Walker *walker, bool directed, bool on_turn, Decision *decision)
{
    Agent *agent = walker->agent;
    Progress *progress = &agent->order.progress;
    const bool walks = order_is_walking(&agent->order);
    if (directed || crowd->tiers.frozen[agent->tier]) progress->manoeuvre = MANOEUVRE_NONE;
    if (crowd->tiers.frozen[agent->tier]) return;
    if (progress->manoeuvre) advance_manoeuvre(crowd, walker);
    if (progress->manoeuvre == MANOEUVRE_GO_BY) go_by_point(crowd, walker, decision);
    /* It has left its spot on purpose, and will come back. */
    if (progress_leaves_order(progress) && decision->result == RESULT_SPOT_LOST) decision->result = RESULT_NONE;

    OrderResult result = RESULT_NONE;
    if (progress->detour && (!walks || agent->order.verb == VERB_BE_LED)) {
        progress_end_detour(progress);
        result = RESULT_REVIEW;
    } else if (agent->order.at_gate) {
        progress->mark = walker->position;
        progress->held_ticks = progress->queue_ticks = progress->requests = 0;
    } else if (on_turn) {
        result = walks ? watch_walking(crowd, walker, directed, decision->preferred)
                       : watch_standing(crowd, walker, directed);
    }
    if (result && can_wait(decision->result)) decision->result = result;
    agent->result = (uint8_t)decision->result;

    if (progress->manoeuvre) decision->preferred = manoeuvre_velocity(walker, decision->preferred);
    if (decision->result || progress->manoeuvre || progress->requests || progress->held_ticks >= HELD_NOTICED)
        decision->plain = decision->steady = false;
}
