#include "behavior/activities/seats.h"

#include "base/core/sort.h"
#include "behavior/activities/group.h"
#include "behavior/activities/leading.h"
#include "crowd/columns/gait.h"
#include "crowd/store/entries.h"
#include "motion/orders/spots.h"

/* Spots are neighbours by the points just before them, so those at one table are nearer than those back to back. */
static const float ARMS_LENGTH = 0.6F; /* m */
/* A group is together while it is spread over at most this much more than it would be with all spots free. */
static const float SPREAD_FACTOR = 1.25F, SPREAD_SLACK = 0.35F; /* m */
static const float SPREAD_COST = 10;                            /* m that a group walks to sit a metre closer */
static const float ON_SEAT = 0.5F, KNOCKED_OFF = 0.3F;          /* m */
static const float SQUARELY = 0.15F;                            /* m */
static const float FACING = 0.99F;                              /* the cosine of the angle left */
static const float CLEAR_OF_SEAT = 0.7F;                        /* m */
static const float WALL_REACH = 1.5F; /* m from a spot in a wall, within which its user stands */
static const float FAR_AHEAD = 30;    /* m */
static const double RISING_SECONDS = 3;

enum { MOST_SETTLING_STEPS = 50 };
enum { MOST_TRIES = 64 /* free spots, from the nearest on, round which a group looks for room */ };

static GoalRules *rules_of(const Activities *activities, const Name *name)
{
    const Thing *goal = thing_named(activities->crowd->things, name, THRONG_THING_GOAL);
    return goal ? goal->rules : NULL;
}

/* Those who need a spot, the visitor first. At a counter one stands for all. */
static int32_t list_party(const Activities *activities, const Activity *visitor, int32_t out_slots[THRONG_MAX_GROUP])
{
    const GoalRules *rules = rules_of(activities, visitor->visit.goal);
    int32_t slots[THRONG_MAX_GROUP];
    const bool brings_group =
        rules->activity != THRONG_ACTIVITY_USE && visitor->group.leader == visitor->slot && !visitor->group.away;
    const int32_t members = brings_group ? group_list(activities, visitor->slot, slots) : 1;
    int32_t count = 1;
    out_slots[0] = visitor->slot;
    for (int32_t i = 1; i < members && count < min_int(rules->capacity, rules->spot_count); i++)
        if (group_is_companion(activity_of(activities, slots[i]))) out_slots[count++] = slots[i];
    return count;
}

/* The nearest few spots to one, as sort keys in order. */
typedef struct SpotCluster {
    uint64_t keys[THRONG_MAX_GROUP];
    float spread; /* m to the last */
} SpotCluster;

static Vec2 point_before(const GoalSpot *spot) { return vec_along(spot->at, spot->facing, ARMS_LENGTH); }

/* There must be that many. */
static SpotCluster cluster_round(const GoalRules *rules, int32_t first, int32_t count, bool only_free)
{
    const Vec2 center = point_before(&rules->spots[first]);
    SpotCluster cluster = {.keys = {sort_key(0, first)}};
    for (int32_t i = 1; i < count; i++) cluster.keys[i] = UINT64_MAX;
    for (int32_t i = 0; count > 1 && i < rules->spot_count; i++) {
        if (i == first || (only_free && rules->spots[i].holder)) continue;
        const uint64_t key = sort_key(vec_distance_squared(point_before(&rules->spots[i]), center), i);
        int32_t at = count - 1;
        if (key > cluster.keys[at]) continue;
        for (; at > 1 && key < cluster.keys[at - 1]; at--) cluster.keys[at] = cluster.keys[at - 1];
        cluster.keys[at] = key;
    }
    cluster.spread = vec_distance(point_before(&rules->spots[(uint32_t)cluster.keys[count - 1]]), center);
    return cluster;
}

/* The key of the nearest free spot whose key is above that one, or UINT64_MAX. */
static uint64_t next_nearest(const GoalRules *rules, Vec2 from, uint64_t after)
{
    uint64_t least = UINT64_MAX;
    for (int32_t i = 0; i < rules->spot_count; i++) {
        const uint64_t key = sort_key(vec_distance_squared(rules->spots[i].at, from), i);
        if (!rules->spots[i].holder && key > after && key < least) least = key;
    }
    return least;
}

/* With a NULL `out_cluster` it only says whether there is one. That many must be free. */
static bool find_cluster(const GoalRules *rules, Vec2 from, int32_t count, SpotCluster *out_cluster)
{
    float least = INFINITY;
    uint64_t key = 0;
    for (int32_t tries = 0; tries < MOST_TRIES; tries++) {
        key = next_nearest(rules, from, key);
        if (key == UINT64_MAX) break;
        const int32_t first = (int32_t)(uint32_t)key;
        const float walk = vec_distance(rules->spots[first].at, from);
        if (walk >= least) break;
        const SpotCluster cluster = cluster_round(rules, first, count, true);
        const float cost = walk + SPREAD_COST * cluster.spread;
        if (cost >= least ||
            cluster.spread > SPREAD_FACTOR * cluster_round(rules, first, count, false).spread + SPREAD_SLACK)
            continue;
        if (!out_cluster) return true;
        *out_cluster = cluster;
        least = cost;
    }
    return least < INFINITY;
}

bool seats_are_free(const Activities *activities, const Activity *visitor)
{
    const GoalRules *rules = rules_of(activities, visitor->visit.goal);
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = list_party(activities, visitor, slots);
    return rules->spots_held + count <= min_int(rules->capacity, rules->spot_count) &&
           (count == 1 || find_cluster(rules, crowd_position(activities->crowd, visitor->slot), count, NULL));
}

static void hold(GoalRules *rules, Activity *activity, int32_t index)
{
    activity->seat.index = index;
    rules->spots[index].holder = activity->slot;
    rules->spots_held++;
}

static void give_seat(Activities *activities, Activity *activity, Name *goal, int32_t index)
{
    const Crowd *crowd = activities->crowd;
    GoalRules *rules = rules_of(activities, goal);
    const Vec2 at = rules->spots[index].at;
    const float radius = agent_radius(&crowd->agents[activity->slot]) + 0.01F;
    seat_release(activities, activity);
    activity->seat = (Seat){goal, .declared = at, .spot = at, .until = tick_after(crowd, RISING_SECONDS)};
    Vec2 free_spot;
    /* Of a bench that is an obstacle, the front. */
    const Vec2 front = vec_along(at, rules->spots[index].facing, level_fits(crowd->level, at, 0) ? 0 : radius);
    if (!level_fits(crowd->level, at, radius) && level_free_spot(crowd->level, front, radius, WALL_REACH, &free_spot))
        activity->seat.spot = free_spot;
    hold(rules, activity, index);
}

void seats_take(Activities *activities, Activity *visitor)
{
    const Crowd *crowd = activities->crowd;
    const GoalRules *rules = rules_of(activities, visitor->visit.goal);
    int32_t slots[THRONG_MAX_GROUP];
    int32_t count = list_party(activities, visitor, slots);
    SpotCluster cluster = {0};
    if (!find_cluster(rules, crowd_position(crowd, visitor->slot), count, &cluster)) return;
    /* The farthest spot goes first, to the member nearest it, so that nobody has to climb over another. */
    for (; count > 0; count--) {
        float farthest = -1;
        int32_t spot = 0;
        int32_t member = 0;
        for (int32_t i = 0; i < count; i++) {
            const Vec2 at = rules->spots[(uint32_t)cluster.keys[i]].at;
            int32_t nearest = 0;
            for (int32_t n = 1; n < count; n++)
                if (vec_distance(crowd_position(crowd, slots[n]), at) <
                    vec_distance(crowd_position(crowd, slots[nearest]), at))
                    nearest = n;
            const float distance = vec_distance(crowd_position(crowd, slots[nearest]), at);
            if (distance <= farthest) continue;
            farthest = distance, spot = i, member = nearest;
        }
        Activity *activity = activity_of(activities, slots[member]);
        give_seat(activities, activity, visitor->visit.goal, (int32_t)(uint32_t)cluster.keys[spot]);
        if (activity != visitor) activity->group.stage = GROUP_WALKING;
        cluster.keys[spot] = cluster.keys[count - 1];
        slots[member] = slots[count - 1];
    }
}

bool seat_is_in_use(const Activities *activities, const Activity *activity)
{
    if (!activity->seat.goal || activity->reaction.stage > REACTION_NOTICING) return false;
    const GoalVisit *visit =
        &(group_is_companion(activity) ? activity_of(activities, activity->group.leader) : activity)->visit;
    return visit->goal == activity->seat.goal && visit_has_turn(visit);
}

static float distance_from_seat(const Crowd *crowd, const Activity *activity)
{
    return vec_distance(crowd_position(crowd, activity->slot), activity->seat.spot);
}

bool seat_is_occupied(const Activities *activities, const Activity *activity)
{
    const Crowd *crowd = activities->crowd;
    return activity->seat.settled && seat_is_in_use(activities, activity) &&
           !order_is_walking(&crowd->agents[activity->slot].order) && distance_from_seat(crowd, activity) < ON_SEAT;
}

/* Others may keep it from ever getting quite there. */
static void settle(const Crowd *crowd, Activity *activity, Vec2 facing)
{
    Seat *seat = &activity->seat;
    const AgentMotion motion = crowd_motion(crowd, activity->slot);
    const bool rests =
        vec_distance(motion.position, seat->spot) < SQUARELY && vec_length(motion.velocity) < STOPS_WALKING;
    const bool faces = vec_is_zero(facing) || vec_dot(vec_from_angle(motion.heading), facing) > FACING;
    seat->settling += crowd_in_columns(crowd, activity->slot) ? 1 : BACKGROUND_SLEEP + 1;
    seat->settled = (rests && faces) || seat->settling > MOST_SETTLING_STEPS;
}

bool seat_keep(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[activity->slot];
    const Order *order = &agent->order;
    const Seat *seat = &activity->seat;
    const Vec2 facing = rules_of(activities, seat->goal)->spots[seat->index].facing;
    const float distance = distance_from_seat(crowd, activity);
    const bool returns = order->has_spot && vec_distance(order->spot, seat->spot) == 0;
    if (!returns && distance > (seat->settled ? KNOCKED_OFF : 0.5F * SQUARELY) && order->target) {
        if (distance > KNOCKED_OFF && !lead_sees(crowd, activity, seat->spot)) return false;
        order_stand_on(crowd, activity->slot, seat->spot,
                       order->phase == PHASE_HOLDING ? PHASE_HOLDING : PHASE_WAITING);
    }
    if (!seat->settled) settle(crowd, activity, facing);
    agent->seated = distance < KNOCKED_OFF && !order_is_walking(order);
    const Vec2 ahead = vec_along(seat->spot, facing, FAR_AHEAD);
    if (vec_is_zero(facing)) {
        if (agent->gaze == GAZE_NONE && order->target && order->target->region)
            spot_face_the_counter(crowd, activity->slot);
    } else if (agent->gaze != GAZE_POINT || vec_distance(agent->gaze_point, ahead) > 0) {
        lead_look_at(crowd, activity, ahead);
    }
    return true;
}

void seat_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    if (seat_is_in_use(activities, activity)) {
        activity->seat.until = tick_after(crowd, RISING_SECONDS);
        return;
    }
    crowd->agents[activity->slot].seated = false;
    if (tick_has_come(crowd, activity->seat.until) || distance_from_seat(crowd, activity) > CLEAR_OF_SEAT)
        seat_release(activities, activity);
}

static bool is_holder(const GoalRules *rules, const Activity *activity)
{
    return rules && activity->seat.index < rules->spot_count &&
           rules->spots[activity->seat.index].holder == activity->slot;
}

void seat_release(Activities *activities, Activity *activity)
{
    if (!activity->seat.goal) return;
    GoalRules *rules = rules_of(activities, activity->seat.goal);
    if (is_holder(rules, activity)) {
        rules->spots[activity->seat.index].holder = 0;
        rules->spots_held--;
    }
    activities->crowd->agents[activity->slot].seated = false;
    activity->seat = (Seat){0};
}

bool seat_reclaim(Activities *activities, Activity *activity)
{
    Seat *seat = &activity->seat;
    GoalRules *rules = rules_of(activities, seat->goal);
    if (is_holder(rules, activity)) {
        /* Its floor may have moved in the plane. */
        const Vec2 at = rules->spots[seat->index].at;
        seat->spot = vec_add(seat->spot, vec_sub(at, seat->declared));
        seat->declared = at;
        return true;
    }
    for (int32_t n = 0; rules && n < rules->spot_count; n++) {
        const int32_t i = (seat->index + n) % rules->spot_count;
        if (rules->spots[i].holder || vec_distance(rules->spots[i].at, seat->declared) > 0) continue;
        hold(rules, activity, i);
        return true;
    }
    seat_release(activities, activity);
    return false;
}
