/* How a group walks, after Moussaïd et al. (2010): abreast, slower for each member, and in a dense crowd bent into a V
 * whose middle hangs back. */
#include "behavior/activities/group_walk.h"

#include "behavior/activities/group.h"
#include "behavior/activities/group_changes.h"
#include "behavior/activities/group_ring.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/seats.h"
#include "behavior/activities/visit.h"
#include "crowd/defs/model.h"
#include "crowd/floors/across_seams.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "motion/background/companions.h"
#include "motion/orders/gate_waits.h"
#include "motion/orders/spots.h"

static const float SLOWING = 0.033F;    /* share of the pace that each companion costs */
static const float CATCHING_UP = 1.3F;  /* of the group's speed, at most */
static const float SHOULDER_GAP = 0.2F; /* m between two abreast, with room to spare */
static const float FILE_GAP = 0.4F;     /* m between two in file */
static const float CROWD_REACH = 2.0F;  /* m to each side, of the square in which others are counted */
static const float CROWDING_FROM = 0.25F, CROWDING_FULL = 0.9F; /* others per m² */
static const float EASING = 0.15F;       /* share of a change in heading or crowding that one step takes up */
static const float SLIGHT_TURN = 0.9F;   /* the cosine of an angle whose chord is as good as its arc */
static const float LAGGING = 1.0F;       /* m behind its place, from where the others slow down */
static const float FAR_BEHIND = 4.0F;    /* and where they stop */
static const float OUT_OF_REACH = 15.0F; /* and where they go on, and leave it to follow */
static const float FILE_LENGTH = 3.0F;   /* m that count as no lag, while it takes turns */
static const float ROAMING_SPEED = 0.3F; /* m/s */
static const float MOVED_ON = 1.5F;      /* m that a leader shuffles before those who stand by follow */
static const float OFF_THE_RING = 0.3F;  /* m, likewise, before a ring forms anew */
static const float BY_THE_FIELD = 3.0F;  /* m from the leader, within which the same field leads the same way */

enum { ROW = 4, STEPS_TO_GIVE_UP = 400 };

typedef struct WalkingGroup {
    Activities *activities;
    Crowd *crowd;
    Activity *leader;
    Agent *leader_agent; /* the leader's */
    AgentMotion motion;
    int32_t count;
    int32_t slots[THRONG_MAX_GROUP]; /* those who are there, the leader included */
    float speed, breadth;            /* of the slowest and the broadest */
    float clearance;                 /* m round the leader in which there is no wall, or 0 */
} WalkingGroup;

static float free_speed(const Crowd *crowd, int32_t slot)
{
    return crowd->agents[slot].numbers[THRONG_TRAIT_SPEED] * agent_usual_pace(crowd, slot);
}

static void set_speed(Crowd *crowd, Activity *activity, float speed)
{
    lead_set_pace(crowd, activity, speed / max_float(free_speed(crowd, activity->slot), 0.01F));
}

/* Someone who has been given another routine, or cannot keep up, goes on alone. */
static bool drop_one_member(Activities *activities, const Activity *leader)
{
    Crowd *crowd = activities->crowd;
    const Routine *routine = crowd->agents[leader->slot].profile->traits.routine;
    for (Activity *member = activity_of(activities, leader->group.next); member != leader;
         member = activity_of(activities, member->group.next)) {
        member->group.routine_changed &= crowd->agents[member->slot].profile->traits.routine != routine;
        if (member->group.away ||
            !(member->group.routine_changed || member->group.lost >= STEPS_TO_GIVE_UP || member->unreachable))
            continue;
        member->unreachable = false;
        group_leave(activities, member);
        return true;
    }
    return false;
}

static WalkingGroup gather_members(Activities *activities, Activity *leader)
{
    Crowd *crowd = activities->crowd;
    WalkingGroup walking = {
        activities, crowd, leader, &crowd->agents[leader->slot], crowd_motion(crowd, leader->slot), .speed = INFINITY};
    int32_t slots[THRONG_MAX_GROUP];
    for (int32_t i = 0, count = group_list(activities, leader->slot, slots); i < count; i++) {
        const Activity *member = activity_of(activities, slots[i]);
        if (i > 0 && (member->group.away || member->reaction.stage > REACTION_NOTICING)) continue;
        walking.slots[walking.count++] = slots[i];
        walking.speed = min_float(walking.speed, free_speed(crowd, slots[i]));
        walking.breadth = max_float(walking.breadth, 2 * agent_radius(&crowd->agents[slots[i]]) +
                                                         agent_trait(crowd, slots[i], THRONG_TRAIT_PERSONAL_SPACE));
    }
    walking.speed *= 1 - SLOWING * (float)(walking.count - 1);
    return walking;
}

static bool count_agent(void *context, int32_t slot, Vec2 position)
{
    (void)slot, (void)position;
    ++*(int32_t *)context;
    return true;
}

static void measure_crowding(const WalkingGroup *walking)
{
    enum { STEPS_APART = 3 }; /* it changes slowly */
    if ((walking->crowd->tick / STEER_TICKS + walking->leader->slot) % STEPS_APART != 0) return;
    GroupMembership *group = &walking->leader->group;
    const Vec2 ahead = vec_along(walking->motion.position, group->heading, 0.5F * CROWD_REACH);
    int32_t others = -walking->count;
    crowd_visit(walking->crowd, box_around(ahead, CROWD_REACH), count_agent, &others);
    const float density = (float)others / (4 * CROWD_REACH * CROWD_REACH);
    group->crowding +=
        STEPS_APART * EASING *
        (clamp_float((density - CROWDING_FROM) / (CROWDING_FULL - CROWDING_FROM), 0, 1) - group->crowding);
}

/* The leader is in the first row. Each row takes its places as it stands from left to right, so that nobody crosses. */
static void sort_rows(WalkingGroup *walking)
{
    const Vec2 right = vec_right(walking->leader->group.heading);
    for (int32_t i = 1; i < walking->count; i++)
        for (int32_t at = i; at % ROW > 0; at--) {
            const int32_t slot = walking->slots[at];
            if (vec_dot(vec_sub(crowd_position(walking->crowd, slot),
                                crowd_position(walking->crowd, walking->slots[at - 1])),
                        right) >= 0)
                break;
            walking->slots[at] = walking->slots[at - 1];
            walking->slots[at - 1] = slot;
        }
}

static Vec2 place_in_group(const WalkingGroup *walking, int32_t index)
{
    const GroupMembership *group = &walking->leader->group;
    const int32_t row = index / ROW;
    const int32_t in_row = min_int(walking->count - row * ROW, ROW);
    const float gap = (walking->breadth + SHOULDER_GAP) * (1 - 0.35F * group->crowding);
    const float aside = gap * ((float)(index % ROW) - 0.5F * (float)(in_row - 1));
    /* A pair has no middle, so one of them falls back. */
    const float bend = group->crowding * (in_row == 2 ? aside : 1.2F * fabsf(aside));
    return vec_along(vec_scale(vec_right(group->heading), aside), group->heading,
                     bend - (float)row * 2 * (walking->breadth + FILE_GAP));
}

/* From 1. It does not go by the rows' order, which two in file would change by every sway, and swap for ever. */
static int32_t place_in_file(const WalkingGroup *walking, int32_t slot)
{
    int32_t place = 1;
    for (int32_t i = 0; i < walking->count; i++)
        place += walking->slots[i] < slot && walking->slots[i] != walking->leader->slot;
    return place;
}

static bool share_order(const WalkingGroup *walking, int32_t slot)
{
    const Target *target = walking->leader_agent->order.target;
    return target && target_has_region(target) &&
           order_go(walking->activities->orders, slot, &target->place, walking->leader_agent->order.within);
}

/* Someone who makes for a spot slows as they near it, so the spot is put as far ahead as keeps them at that velocity.
 */
static Vec2 lead_ahead(const WalkingGroup *walking, int32_t slot)
{
    const Walker walker = {.agent = &walking->crowd->agents[slot], .speed = INFINITY};
    return vec_scale(walking->leader->group.heading,
                     max_float(vec_dot(walking->motion.velocity, walking->leader->group.heading), 0) /
                         braking_speed(&walker, 1));
}

static bool can_walk(const WalkingGroup *walking, int32_t slot, Vec2 from, Vec2 to)
{
    const Vec2 leader_at = walking->motion.position;
    const float farthest = sqrtf(max_float(vec_distance_squared(from, leader_at), vec_distance_squared(to, leader_at)));
    return farthest + walking->breadth < walking->clearance ? crowd_may_walk(walking->crowd, slot, from, to)
                                                            : crowd_can_walk(walking->crowd, slot, from, to);
}

static bool step_to(const WalkingGroup *walking, Activity *member, Vec2 spot)
{
    Crowd *crowd = walking->crowd;
    const Agent *agent = &crowd->agents[member->slot];
    /* Seen from both, or a wall would part them. */
    if (!can_walk(walking, member->slot, walking->motion.position, spot) ||
        !can_walk(walking, member->slot, crowd_position(crowd, member->slot), spot))
        return false;
    if (agent->order.target != walking->leader_agent->order.target) share_order(walking, member->slot);
    return lead_straight_to(walking->activities, member, spot);
}

/* On the leader's own field, and so far on that it should not go farther. Calling it back would have it pace to and
 * fro. */
static bool has_gone_ahead(const WalkingGroup *walking, int32_t slot)
{
    const Agent *agent = &walking->crowd->agents[slot];
    const AgentMotion motion = crowd_motion(walking->crowd, slot);
    const Vec2 lead = vec_sub(motion.position, walking->motion.position);
    const float distance = vec_length(lead);
    return walking->leader_agent->order.means == MEANS_FIELD && agent->order.means == MEANS_FIELD &&
           agent->order.target == walking->leader_agent->order.target && distance > 0.6F * BY_THE_FIELD &&
           distance < 2 * BY_THE_FIELD && vec_dot(lead, vec_from_angle(motion.heading)) > 0.3F * distance;
}

/* Of a target in several parts, such as two exits, each would take the nearest. */
static bool would_part_ways(const WalkingGroup *walking, int32_t slot)
{
    const Target *target = walking->leader_agent->order.target;
    if (!target_has_region(target)) return false;
    const Vec2 at = crowd_position(walking->crowd, slot);
    const Vec2 leader_at = walking->motion.position;
    return vec_distance(region_nearest(target->region, at), region_nearest(target->region, leader_at)) >
           vec_distance(at, leader_at) + BY_THE_FIELD;
}

static bool is_nearer_to_target(const WalkingGroup *walking, int32_t slot)
{
    const Target *target = walking->leader_agent->order.target;
    if (!target_has_region(target)) return false;
    const Vec2 at = crowd_position(walking->crowd, slot);
    const Vec2 leader_at = walking->motion.position;
    return vec_distance(region_nearest(target->region, at), at) <
           vec_distance(region_nearest(target->region, leader_at), leader_at);
}

/* By its own way. False if the leader's target is none that it can share. */
static bool make_for_target(const WalkingGroup *walking, Activity *member)
{
    const Target *target = walking->leader_agent->order.target;
    /* Beside a point, which is the leader's alone. */
    if (target && target->place.type == PLACE_POINT)
        lead_to(walking->activities, member, vec_along(target->place.point, vec(-1, 0), ON_THE_SPOT));
    else if (!share_order(walking, member->slot)) return false;
    member->group.stage = GROUP_WALKING;
    member->led = true;
    return true;
}

/* A narrow place has no room for a shape, and its turns go by each one's own way, so all make for the leader's target.
 */
static bool file_through(const WalkingGroup *walking, Activity *member)
{
    const Agent *leader = walking->leader_agent;
    const Target *target = leader->order.target;
    if (!target || !(leader->ticket || walking->crowd->agents[member->slot].ticket) ||
        would_part_ways(walking, member->slot))
        return false;
    if (!make_for_target(walking, member)) return false;
    const Vec2 to_leader = vec_sub(walking->motion.position, crowd_position(walking->crowd, member->slot));
    const bool behind = vec_dot(to_leader, walking->leader->group.heading) > 0;
    set_speed(walking->crowd, member, walking->speed * (behind ? CATCHING_UP : 1));
    return true;
}

static bool is_parted_by_link(const WalkingGroup *walking, int32_t slot)
{
    const Crowd *crowd = walking->crowd;
    return crowd->floors &&
           (walking->leader_agent->ride_control || crowd->agents[slot].ride_control ||
            !floors_on_one_surface(crowd->floors, walking->motion.position, crowd_position(crowd, slot)));
}

/* Each crosses a seam, and queues for a link, by its own way. Whoever is through first waits for those who still queue
 * or ride, once it is clear of the link. Returns how far the member lags. */
static float cross_apart(const WalkingGroup *walking, Activity *member)
{
    Crowd *crowd = walking->crowd;
    const Floors *floors = crowd->floors;
    const Vec2 leader_at = walking->motion.position;
    const Vec2 at = crowd_position(crowd, member->slot);
    const Vec2 to_leader = vec_sub(leader_at, floors_seen_from(floors, leader_at, at));
    const float away = vec_length(to_leader);
    const bool rides = crowd->agents[member->slot].ride_control;
    const bool leader_rides = walking->leader_agent->ride_control;
    const bool apart = !floors_on_one_surface(floors, leader_at, at);
    if (!make_for_target(walking, member) && !rides && !leader_rides) lead_to(walking->activities, member, leader_at);
    member->group.stage = GROUP_WALKING;
    member->group.lost = 0;
    const bool behind = vec_dot(to_leader, walking->leader->group.heading) > 0;
    const bool waits = leader_rides && !rides && apart && away > FAR_BEHIND;
    set_speed(crowd, member, waits ? 0 : walking->speed * (behind && !leader_rides ? CATCHING_UP : 1));
    return leader_rides || !apart || !behind || away > OUT_OF_REACH ? 0 : away - (rides ? 0 : LAGGING);
}

/* Beside the leader if there is room, else behind, else by any way that leads there. Returns whether it waits ahead. */
static bool follow(const WalkingGroup *walking, Activity *member, Vec2 place, int32_t in_file)
{
    Crowd *crowd = walking->crowd;
    const Vec2 leader_at = walking->motion.position;
    const bool waits = has_gone_ahead(walking, member->slot);
    const bool may_share_field = waits || (walking->leader_agent->order.means == MEANS_FIELD &&
                                           vec_distance(crowd_position(crowd, member->slot), leader_at) < BY_THE_FIELD);
    const bool in_background = may_share_field && !crowd_in_columns(crowd, member->slot);
    const Vec2 ahead = lead_ahead(walking, member->slot);
    const Vec2 behind =
        vec_along(leader_at, walking->leader->group.heading, -(float)in_file * (walking->breadth + FILE_GAP));
    member->group.stage = GROUP_WALKING;
    member->led = true;
    const bool steps = !in_background && (step_to(walking, member, vec_add(place, ahead)) ||
                                          step_to(walking, member, vec_add(behind, ahead)));
    const float pace = in_background ? 1 : CATCHING_UP;
    set_speed(crowd, member, waits && !steps ? 0 : walking->speed * pace);
    if (!steps && (!may_share_field || !share_order(walking, member->slot)))
        lead_to(walking->activities, member, leader_at);
    return waits && !steps;
}

static void wait_together(const WalkingGroup *walking)
{
    Crowd *crowd = walking->crowd;
    const int32_t gate = awaited_gate(crowd, walking->leader->slot);
    for (int32_t i = 0; gate != NO_GATE && i < walking->count; i++)
        if (walking->slots[i] != walking->leader->slot &&
            vec_distance(crowd_position(crowd, walking->slots[i]), walking->motion.position) < BY_THE_FIELD)
            gate_wait_along(crowd, walking->slots[i], gate);
}

static bool is_only_walking(const Activity *member)
{
    return !member->reaction.incident && !member->reaction.stage && !member->vacating.goal && !member->seat.goal;
}

static bool is_together_in_background(const WalkingGroup *walking)
{
    const Crowd *crowd = walking->crowd;
    const Order *order = &walking->leader_agent->order;
    if (!order_presses_on(order) || vec_is_zero(walking->motion.velocity)) return false;
    for (int32_t i = 0; i < walking->count; i++) {
        const int32_t slot = walking->slots[i];
        if (crowd_in_columns(crowd, slot) || crowd_is_flying(crowd, slot) || crowd->agents[slot].order.at_gate ||
            crowd->agents[slot].ride_control || !is_only_walking(activity_of(walking->activities, slot)) ||
            vec_distance(crowd_position(crowd, slot), walking->motion.position) > BY_THE_FIELD)
            return false;
    }
    return true;
}

static bool may_sleep(const Activity *leader)
{
    return !leader->visit.goal && !leader->wayfinding.stranger && !leader->wayfinding.stage;
}

/* Has the companions' renewals keep them in their places. Their orders serve only if that fails. */
static bool attach_companions(const WalkingGroup *walking)
{
    Crowd *crowd = walking->crowd;
    Activities *activities = walking->activities;
    const int32_t leader = walking->leader->slot;
    const Vec2 heading = walking->leader->group.heading;
    Vec2 origin = vec(0, 0);
    for (int32_t i = 0; i < walking->count; i++) {
        const int32_t slot = walking->slots[i];
        const Order *order = &crowd->agents[slot].order;
        const bool shares = order->target == walking->leader_agent->order.target && order->phase == PHASE_MOVING;
        if (slot == leader) origin = place_in_group(walking, i);
        else if (!shares && !share_order(walking, slot)) return false;
    }
    /* Groups that were made together must not all wake together. */
    const int32_t sleep =
        GROUP_SLEEP - (int32_t)(hash_mix((uint64_t)crowd->tick, (uint64_t)leader) % (GROUP_SLEEP / 2));
    const bool sleeps = may_sleep(walking->leader);
    for (int32_t i = 0; i < walking->count; i++) {
        const int32_t slot = walking->slots[i];
        Activity *member = activity_of(activities, slot);
        set_speed(crowd, member, walking->speed);
        /* A companion's own steps have nothing to do. */
        if (sleeps)
            activities->sleeps.items[crowd->agents[slot].activity] = slot == leader ? (uint8_t)sleep : UINT8_MAX;
        if (slot == leader) continue;
        member->group.stage = GROUP_WALKING;
        member->group.lost = 0;
        member->led = true;
        const Vec2 place = vec_sub(place_in_group(walking, i), origin);
        companion_attach(crowd, slot, leader, vec(vec_cross(heading, place), -vec_dot(heading, place)),
                         2 * GROUP_SLEEP * STEER_TICKS);
    }
    return true;
}

/* Both are unit vectors. */
static Vec2 eased_toward(Vec2 heading, Vec2 wanted)
{
    if (vec_dot(heading, wanted) > SLIGHT_TURN) return vec_unit(vec_lerp(heading, wanted, 2 * EASING));
    const float angle = vec_angle(heading);
    return vec_from_angle(angle + 2 * EASING * angle_wrap(vec_angle(wanted) - angle));
}

static void walk(WalkingGroup *walking)
{
    Crowd *crowd = walking->crowd;
    GroupMembership *group = &walking->leader->group;
    const bool in_columns = crowd_in_columns(crowd, walking->leader->slot);
    const Vec2 preferred = in_columns ? vec(crowd->store.now.preferred_vx[crowd->entries[walking->leader->slot]],
                                            crowd->store.now.preferred_vy[crowd->entries[walking->leader->slot]])
                                      : walking->motion.velocity;
    if (vec_length(preferred) > 0.05F)
        group->heading = in_columns ? eased_toward(group->heading, vec_unit(preferred)) : vec_unit(preferred);
    if (in_columns) measure_crowding(walking);
    /* At a gate some places are out of reach, and two would trade theirs for ever. */
    if (!walking->leader_agent->order.at_gate) sort_rows(walking);
    if (!in_columns && is_together_in_background(walking) && attach_companions(walking)) return;

    level_clearances(crowd->level, &walking->motion.position, 1, &walking->clearance);
    Vec2 origin = walking->motion.position;
    for (int32_t i = 0; i < walking->count; i++)
        if (walking->slots[i] == walking->leader->slot) origin = vec_sub(origin, place_in_group(walking, i));
    float lag = 0;
    for (int32_t i = 0; i < walking->count; i++) {
        Activity *member = activity_of(walking->activities, walking->slots[i]);
        if (member == walking->leader) continue;
        /* Its own steps have nothing to do until the leader's next. */
        if (in_columns && crowd_in_columns(crowd, member->slot) && is_only_walking(member))
            walking->activities->sleeps.items[crowd->agents[member->slot].activity] = 2 * BACKGROUND_SLEEP;
        if (is_parted_by_link(walking, member->slot)) {
            lag = max_float(lag, cross_apart(walking, member));
            continue;
        }
        if (file_through(walking, member)) {
            const float away = vec_distance(walking->motion.position, crowd_position(crowd, member->slot));
            if (!walking->leader_agent->ticket && away < OUT_OF_REACH && !is_nearer_to_target(walking, member->slot))
                lag = max_float(lag, away - FILE_LENGTH);
            continue;
        }
        const Vec2 place = vec_add(origin, place_in_group(walking, i));
        const Vec2 to_place = vec_sub(place, crowd_position(crowd, member->slot));
        const int32_t in_file = place_in_file(walking, member->slot);
        const bool waits = follow(walking, member, place, in_file);
        const bool in_front = vec_dot(to_place, group->heading) < -0.7F * vec_length(to_place) &&
                              crowd->agents[member->slot].order.target == walking->leader_agent->order.target;
        const float behind = in_front || waits ? 0 : vec_length(to_place) - 0.3F * (float)in_file;
        member->group.lost = behind > 0.8F * FAR_BEHIND && !crowd->agents[member->slot].order.at_gate
                                 ? (uint16_t)(member->group.lost + (in_columns ? 1 : BACKGROUND_SLEEP + 1))
                                 : 0;
        if (behind < OUT_OF_REACH) lag = max_float(lag, behind);
    }
    if (walking->leader->reaction.stage <= REACTION_NOTICING)
        set_speed(crowd, walking->leader,
                  walking->speed * clamp_float((FAR_BEHIND - lag) / (FAR_BEHIND - LAGGING), 0, 1));
}

static void set_off_to_stand(Crowd *crowd, Activity *member)
{
    if (member->group.stage == GROUP_WALKING) member->group.stage = GROUP_STANDING_BY;
    lead_set_pace(crowd, member, 1);
    member->stopped = false;
}

static void find_place_to_stand(const WalkingGroup *walking, Activity *member, Vec2 anchor)
{
    Crowd *crowd = walking->crowd;
    GroupMembership *group = &member->group;
    const GoalVisit *visit = &walking->leader->visit;
    const Target *target = walking->leader_agent->order.target;
    group->stage = GROUP_STANDING_BY;
    group->anchor = anchor;
    group->spot = crowd_position(crowd, member->slot);
    if (seat_is_in_use(walking->activities, member)) group->spot = member->seat.spot;
    else if (visit->goal && !visit->spot_only) spot_find_aside(crowd, member->slot, visit->goal, anchor, &group->spot);
    else
        spot_find_beside(crowd, member->slot, target && target_has_region(target) ? target->region : NULL, anchor,
                         &group->spot);
    set_off_to_stand(crowd, member);
}

/* Returns whether it has got to its spot. */
static bool go_and_stand(const WalkingGroup *walking, Activity *member)
{
    Crowd *crowd = walking->crowd;
    GroupMembership *group = &member->group;
    const Order *leaders = &walking->leader_agent->order;
    const Vec2 at = crowd_position(crowd, member->slot);
    const float left = vec_distance(at, group->spot);
    if (!member->stopped || left > 2 * MOVED_ON) {
        lead_to(walking->activities, member, group->spot);
        member->stopped = left < 0.3F;
        return false;
    }
    const bool arrives = group->stage == GROUP_STANDING_BY;
    if (leaders->phase != PHASE_HOLDING || !leaders->target || leaders->cut_off ||
        (!arrives && crowd->agents[member->slot].order.phase == PHASE_HOLDING))
        return true;
    group->stage = GROUP_ARRIVED;
    share_order(walking, member->slot);
    order_stand_on(crowd, member->slot, left < MOVED_ON ? group->spot : at, PHASE_HOLDING);
    if (arrives) crowd_report(crowd, member->slot, THRONG_EVENT_ARRIVED, name_text(leaders->target->place.name));
    return true;
}

static void stand_by(const WalkingGroup *walking, Activity *member, Vec2 anchor)
{
    const GroupMembership *group = &member->group;
    const Agent *leader_agent = walking->leader_agent;
    const GoalVisit *visit = &walking->leader->visit;
    if (group->stage == GROUP_WALKING || (!visit_has_turn(visit) && vec_distance(anchor, group->anchor) > MOVED_ON))
        find_place_to_stand(walking, member, anchor);
    if (!go_and_stand(walking, member)) return;
    const bool shares_gaze =
        leader_agent->gaze == GAZE_POINT && visit->stage != THRONG_USE_QUEUING && !walking->leader->seat.goal;
    if (seat_is_in_use(walking->activities, member)) member->stopped = seat_keep(walking->activities, member);
    else lead_look_at(walking->crowd, member, shares_gaze ? leader_agent->gaze_point : anchor);
}

static void talk(const WalkingGroup *walking, Vec2 anchor)
{
    Activities *activities = walking->activities;
    const GroupMembership *leaders = &walking->leader->group;
    bool formed = vec_distance(anchor, leaders->anchor) < OFF_THE_RING;
    for (int32_t i = 0; i < walking->count; i++)
        formed &= activity_of(activities, walking->slots[i])->group.ring_size == walking->count;
    if (!formed) group_form_ring(activities, walking->slots, walking->count, anchor, walking->breadth);
    for (int32_t i = 0; i < walking->count; i++) {
        Activity *member = activity_of(activities, walking->slots[i]);
        if (i > 0 && !formed) set_off_to_stand(walking->crowd, member);
        if (i == 0 || go_and_stand(walking, member)) lead_look_at(walking->crowd, member, leaders->spot);
    }
}

void group_step(Activities *activities, Activity *leader)
{
    if (leader->group.away || drop_one_member(activities, leader)) return;
    WalkingGroup walking = gather_members(activities, leader);
    for (int32_t i = 1; i < walking.count; i++) {
        companion_detach(activities->crowd, walking.slots[i]);
        uint8_t *sleep = &activities->sleeps.items[activities->crowd->agents[walking.slots[i]].activity];
        *sleep = crowd_in_columns(activities->crowd, walking.slots[i]) ? 0 : (uint8_t)min_int(*sleep, BACKGROUND_SLEEP);
    }
    const Order *order = &walking.leader_agent->order;
    const bool roams = order->phase == PHASE_IDLE && vec_length(walking.motion.velocity) > ROAMING_SPEED;
    const bool at_goal = leader->visit.stage >= THRONG_USE_QUEUING && !leader->visit.spot_only;
    const bool walks = !at_goal && (order_is_walking(order) || roams);
    const bool talks = !walks && walking.count > 1 && group_lingers(activities->crowd, leader);
    for (int32_t i = 0; !talks && i < walking.count; i++)
        activity_of(activities, walking.slots[i])->group.ring_size = 0;
    if (walks) {
        walk(&walking);
        wait_together(&walking);
        return;
    }
    if (leader->reaction.stage <= REACTION_NOTICING) lead_set_pace(activities->crowd, leader, 1);
    const Vec2 anchor = order->has_spot ? order->spot : walking.motion.position;
    if (talks) talk(&walking, anchor);
    for (int32_t i = 1; !talks && i < walking.count; i++)
        stand_by(&walking, activity_of(activities, walking.slots[i]), anchor);
}
