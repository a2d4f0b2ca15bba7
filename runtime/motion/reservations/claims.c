#include "motion/reservations/claims.h"

#include "crowd/defs/model.h"
#include "crowd/store/entries.h"
#include "motion/reservations/course.h"
#include "motion/reservations/refuge.h"

static const float LOOK_SECONDS = 2.5F;
static const float SPARE_LOOK = 5, MOST_LOOK = 25; /* m */
static const float OFF_COURSE = 0.6F;              /* m beyond its radius */
static const float DEEP = 0.8F;                    /* m into a narrow place, from which one is inside */
static const float AT_END = 0.15F;                 /* m */

enum {
    SECOND = THRONG_TICKS_PER_SECOND,
    TRACE_TICKS = 3 * SECOND,
    IDLE_TRACE_TICKS = SECOND,
    STALLED_ESCAPE_TICKS = 3 * SECOND,
    STALLED_TURN_TICKS = 8 * SECOND
};

bool claim_is_possible(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return crowd_in_columns(crowd, slot) && !agent->body && !crowd->tiers.frozen[agent->tier] &&
           agent->profile->traits.contacts != THRONG_SWITCH_OFF && agent_speed(agent) > WALKING_SPEED &&
           !agent_roams(crowd, slot);
}

Claim *claim_open(Reservations *reservations, int32_t slot, float other_radius, float look)
{
    Crowd *crowd = reservations->crowd;
    Agent *agent = &crowd->agents[slot];
    const uint32_t now = reservations_now(reservations);
    if (!agent->claim) {
        const Claim fresh = {.agent = crowd_id(crowd, slot),
                             .other_radius = agent_radius(agent),
                             .look = min_float(max_float(look, LOOK_SECONDS * agent_speed(agent)), MOST_LOOK),
                             .since = now,
                             .turn_ends = now,
                             .trace_tick = now,
                             .search_tick = now,
                             .advance_tick = now};
        if (!ARRAY_PUSH(crowd->memory, reservations->claims, fresh)) return NULL;
        agent->claim = reservations->claims.count;
    }
    Claim *claim = &reservations->claims.items[agent->claim - 1];
    if (other_radius > claim->other_radius && claim->stage != CLAIM_STEPPING_OUT) claim->trace_tick = now;
    claim->other_radius = max_float(claim->other_radius, other_radius);
    return claim;
}

void claim_wait(const Reservations *reservations, Claim *claim)
{
    claim->stage = CLAIM_WAITING;
    claim->since = claim->advance_tick = reservations_now(reservations);
}

/* It changes when the way may have. */
static uint64_t order_hash(const Agent *agent)
{
    const Order *order = &agent->order;
    if (!order_is_walking(order)) return 0;
    return hash_mix(order->target ? order->target->hash : 0, order_is_approaching(order)) | 1U;
}

/* Whoever has only just set foot in a gap can still step back out of it. */
static bool is_deep_inside(const Reservations *reservations, const Claim *claim)
{
    const Crowd *crowd = reservations->crowd;
    const CoursePoint *first = claim->course.points.items;
    if (first->gap.width == 0 && claim->course.points.count > 1 && first[1].gap.width == 0) return false;
    float clearance;
    const Vec2 behind = level_move(crowd->level, first->at, vec_along(first->at, first->gap.axis, -DEEP),
                                   agent_radius(&crowd->agents[claim_slot(claim)]), &clearance);
    return course_gap(reservations, claim, behind, first->gap.axis).width > 0;
}

/* Returns whether the claim is still needed. */
static bool trace_walker(Reservations *reservations, const FollowingPass *pass, Claim *claim, bool new_order)
{
    const bool was_idle = claim->stage == CLAIM_NONE && claim->order_hash && !new_order;
    course_trace(reservations, pass, claim);
    const bool narrow = course_next_gap(&claim->course) >= 0;
    const bool lost = claim->course.points.count == 0;
    const int32_t ticks = lost ? STEER_TICKS : narrow ? TRACE_TICKS : IDLE_TRACE_TICKS;
    claim->trace_tick = reservations_now(reservations) + (uint32_t)ticks;
    if (!narrow) {
        claim->stage = CLAIM_NONE;
        claim->inside = false;
        return !was_idle;
    }
    /* It must not lose sight of its place in the waiting list by stepping aside. */
    const float spacing = course_spacing(agent_radius(&reservations->crowd->agents[claim_slot(claim)]));
    claim->look = clamp_float((float)course_next_gap(&claim->course) * spacing + SPARE_LOOK, claim->look, MOST_LOOK);
    if (claim->stage == CLAIM_NONE || new_order) claim->inside = is_deep_inside(reservations, claim);
    if (claim->stage == CLAIM_NONE) claim_wait(reservations, claim);
    return true;
}

static bool trace_way_home(Reservations *reservations, Claim *claim)
{
    const Order *order = &reservations->crowd->agents[claim_slot(claim)].order;
    if (order->has_spot) claim->home = order->spot;
    claim->trace_tick = reservations_now(reservations) + TRACE_TICKS;
    return refuge_find_way_home(reservations, claim);
}

static bool is_at_end(const Course *course, Vec2 position, float slack)
{
    return course->next + 2 >= course->points.count &&
           (course->points.count == 0 ||
            vec_distance(course->points.items[course->points.count - 1].at, position) < slack);
}

/* It keeps its place in the waiting list, unless it is only going home. */
static void end_escape(const Reservations *reservations, Claim *claim)
{
    if (claim->displaced) claim_wait(reservations, claim);
    claim->stage = CLAIM_WAITING;
    claim->inside = false;
    claim->course.points.count = claim->course.next = 0;
    claim->trace_tick = reservations_now(reservations);
}

/* Returns whether it has strayed from its course, or used it up. */
static bool keep_up(const Reservations *reservations, Claim *claim)
{
    const Crowd *crowd = reservations->crowd;
    const int32_t slot = claim_slot(claim);
    Course *course = &claim->course;
    const int32_t before = course->next;
    const float off = course_advance(course, crowd_position(crowd, slot));
    if (course->next > before) claim->advance_tick = reservations_now(reservations);
    if (claim->stage == CLAIM_HOLDING && course->next > before)
        claim->inside |= course->points.items[before].gap.width > 0;
    const float width = course->next < course->points.count ? course->points.items[course->next].gap.width : 0;
    return off > max_float(agent_radius(&crowd->agents[slot]) + OFF_COURSE, width) ||
           (course->cut_off && course->next > MOST_COURSE_POINTS / 2);
}

/* Returns whether the claim is still needed. */
static bool update(Reservations *reservations, const FollowingPass *pass, Claim *claim)
{
    const Crowd *crowd = reservations->crowd;
    const Agent *agent = &crowd->agents[claim_slot(claim)];
    const Vec2 position = crowd_position(crowd, claim_slot(claim));
    const uint64_t hash = order_hash(agent);
    bool outdated = keep_up(reservations, claim);
    const int32_t stalled = ticks_since(reservations, claim->advance_tick);
    if (hash && claim->displaced && claim->stage != CLAIM_STEPPING_OUT) claim->stage = CLAIM_NONE;
    if (hash) claim->displaced = false;

    if (claim->stage == CLAIM_STEPPING_OUT) {
        if (!outdated && stalled < STALLED_ESCAPE_TICKS && !is_at_end(&claim->course, position, AT_END)) return true;
        end_escape(reservations, claim);
    }
    if (!hash && !claim->displaced) return false;
    if (claim->stage == CLAIM_HOLDING && claim->displaced) {
        if (is_at_end(&claim->course, position, 2 * AT_END) || stalled > STALLED_TURN_TICKS) return false;
        if (!outdated) return true;
    } else if (claim->stage == CLAIM_HOLDING && stalled > STALLED_TURN_TICKS) {
        claim_wait(reservations, claim);
        claim->inside = false;
    } else if (claim->stage == CLAIM_HOLDING && course_next_gap(&claim->course) < 0) {
        claim->stage = CLAIM_NONE;
        claim->order_hash = 0;
    }

    const bool new_order = hash != claim->order_hash;
    outdated |= new_order || ticks_since(reservations, claim->trace_tick) >= 0;
    if (!outdated || !reservations_may_work(reservations)) return true;
    const bool needed =
        claim->displaced ? trace_way_home(reservations, claim) : trace_walker(reservations, pass, claim, new_order);
    claim->order_hash = hash;
    return needed;
}

void claims_update(Reservations *reservations, const FollowingPass *pass)
{
    Crowd *crowd = reservations->crowd;
    Claim *claims = reservations->claims.items;
    const int32_t count = reservations->claims.count;
    /* They begin somewhere else each time, in case the work runs out. */
    const int32_t first = (int32_t)(hash_mix(0, (uint64_t)crowd->tick) % (uint64_t)count);
    for (int32_t i = 0; i < count; i++) {
        Claim *claim = &claims[(first + i) % count];
        const int32_t slot = crowd_slot(crowd, claim->agent);
        if (slot && claim_is_possible(crowd, slot) && update(reservations, pass, claim)) continue;
        if (slot) crowd->agents[slot].claim = 0;
        if (slot && claim->directed) crowd_wake(crowd, slot);
        ARRAY_FREE(crowd->memory, claim->course.points);
        claim->agent = 0;
    }
    reservations->claims.count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!claims[i].agent) continue;
        claims[reservations->claims.count++] = claims[i];
        crowd->agents[claim_slot(&claims[i])].claim = reservations->claims.count;
    }
}
