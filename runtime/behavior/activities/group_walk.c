/* How a group walks, after Moussaïd et al. (2010): abreast, slower for each member, and in a crush bent into a V whose
 * middle hangs back. */
#include "behavior/activities/group_walk.h"

#include "behavior/activities/group.h"
#include "behavior/activities/group_changes.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/visit.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "motion/orders/spots.h"

static const float SLOWING = 0.033F;    /* share of the pace that each companion costs */
static const float CATCHING_UP = 1.3F;  /* of the group's speed, at most */
static const float SHOULDER_GAP = 0.2F; /* m between two abreast, with room to spare */
static const float FILE_GAP = 0.4F;     /* m between two in file */
static const float CROWD_REACH = 2.0F;  /* m to each side, of the square in which others are counted */
static const float CRUSH_FROM = 0.25F, CRUSH_FULL = 0.9F; /* others per m² */
static const float EASING = 0.15F;      /* share of a change in heading or crush that one step takes up */
static const float LAGGING = 1.0F;      /* m behind its place, from where the others slow down */
static const float FAR_BEHIND = 4.0F;   /* and where they stop */
static const float STROLLING = 0.3F;    /* m/s */
static const float MOVED_ON = 1.5F;     /* m that a leader shuffles before those who stand by follow */
static const float BY_THE_FIELD = 3.0F; /* m from the leader, within which the same field leads the same way */

enum { ROW = 4, STEPS_TO_GIVE_UP = 400 };

typedef struct Party {
    Activities *activities;
    Crowd *crowd;
    Activity *leader;
    Agent *head; /* the leader's */
    AgentMotion motion;
    int32_t count;
    int32_t slots[THRONG_MAX_GROUP]; /* those who are there, the leader included */
    float speed, breadth;            /* of the slowest and the broadest */
} Party;

static float free_speed(const Crowd *crowd, int32_t slot)
{
    return crowd->agents[slot].numbers[THRONG_TRAIT_SPEED] * agent_usual_pace(crowd, slot);
}

static void set_speed(Crowd *crowd, Activity *activity, float speed)
{
    lead_set_pace(crowd, activity, speed / max_float(free_speed(crowd, activity->slot), 0.01F));
}

/* Someone who has been given another routine, or cannot keep up, goes on alone. */
static bool let_one_go(Activities *activities, const Activity *leader)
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

static Party muster(Activities *activities, Activity *leader)
{
    Crowd *crowd = activities->crowd;
    Party party = {activities,       crowd, leader, &crowd->agents[leader->slot], crowd_motion(crowd, leader->slot),
                   .speed = INFINITY};
    int32_t slots[THRONG_MAX_GROUP];
    for (int32_t i = 0, count = group_list(activities, leader->slot, slots); i < count; i++) {
        const Activity *member = activity_of(activities, slots[i]);
        if (i > 0 && (member->group.away || member->reaction.stage > REACTION_NOTICING)) continue;
        party.slots[party.count++] = slots[i];
        party.speed = min_float(party.speed, free_speed(crowd, slots[i]));
        party.breadth = max_float(party.breadth, 2 * agent_radius(&crowd->agents[slots[i]]) +
                                                     agent_trait(crowd, slots[i], THRONG_TRAIT_PERSONAL_SPACE));
    }
    party.speed *= 1 - SLOWING * (float)(party.count - 1);
    return party;
}

static bool count_head(void *context, int32_t slot, Vec2 position)
{
    (void)slot, (void)position;
    ++*(int32_t *)context;
    return true;
}

static void feel_the_crowd(const Party *party)
{
    GroupMembership *group = &party->leader->group;
    const Vec2 ahead = vec_along(party->motion.position, group->heading, 0.5F * CROWD_REACH);
    int32_t heads = -party->count;
    crowd_visit(party->crowd, box_around(ahead, CROWD_REACH), count_head, &heads);
    const float density = (float)heads / (4 * CROWD_REACH * CROWD_REACH);
    group->crowding +=
        EASING * (clamp_float((density - CRUSH_FROM) / (CRUSH_FULL - CRUSH_FROM), 0, 1) - group->crowding);
}

/* The leader is in the first row. Each row takes its places as it stands from left to right, so that nobody crosses. */
static void sort_rows(Party *party)
{
    const Vec2 right = vec_right(party->leader->group.heading);
    for (int32_t i = 1; i < party->count; i++)
        for (int32_t at = i; at % ROW > 0; at--) {
            const int32_t slot = party->slots[at];
            if (vec_dot(vec_sub(crowd_position(party->crowd, slot), crowd_position(party->crowd, party->slots[at - 1])),
                        right) >= 0)
                break;
            party->slots[at] = party->slots[at - 1];
            party->slots[at - 1] = slot;
        }
}

static Vec2 place_in_line(const Party *party, int32_t index)
{
    const GroupMembership *group = &party->leader->group;
    const int32_t row = index / ROW;
    const int32_t in_row = min_int(party->count - row * ROW, ROW);
    const float gap = (party->breadth + SHOULDER_GAP) * (1 - 0.35F * group->crowding);
    const float aside = gap * ((float)(index % ROW) - 0.5F * (float)(in_row - 1));
    /* A pair has no middle, so one of them falls back. */
    const float bend = group->crowding * (in_row == 2 ? aside : 1.2F * fabsf(aside));
    return vec_along(vec_scale(vec_right(group->heading), aside), group->heading,
                     bend - (float)row * 2 * (party->breadth + FILE_GAP));
}

static bool share_order(const Party *party, int32_t slot)
{
    const Target *target = party->head->order.target;
    return target && target_has_region(target) &&
           order_go(party->activities->orders, slot, &target->place, party->head->order.within);
}

/* Someone who makes for a spot slows as they near it, so the spot is put as far ahead as keeps them at that velocity.
 */
static Vec2 lead_ahead(const Party *party, int32_t slot)
{
    const Walker walker = {.agent = &party->crowd->agents[slot], .speed = INFINITY};
    return vec_scale(party->leader->group.heading,
                     max_float(vec_dot(party->motion.velocity, party->leader->group.heading), 0) /
                         braking_speed(&walker, 1));
}

static bool step_to(const Party *party, Activity *member, Vec2 spot)
{
    Crowd *crowd = party->crowd;
    const Agent *agent = &crowd->agents[member->slot];
    /* Seen from both, or a wall would part them. */
    if (!crowd_can_walk(crowd, member->slot, party->motion.position, spot) ||
        !crowd_can_walk(crowd, member->slot, crowd_position(crowd, member->slot), spot))
        return false;
    if (agent->order.target != party->head->order.target) share_order(party, member->slot);
    return lead_straight_to(party->activities, member, spot);
}

/* On the leader's own field, and so far on that it should not go farther. Calling it back would have it pace to and
 * fro. */
static bool has_gone_ahead(const Party *party, int32_t slot)
{
    const Agent *agent = &party->crowd->agents[slot];
    const AgentMotion motion = crowd_motion(party->crowd, slot);
    const Vec2 lead = vec_sub(motion.position, party->motion.position);
    const float distance = vec_length(lead);
    return party->head->order.means == MEANS_FIELD && agent->order.means == MEANS_FIELD &&
           agent->order.target == party->head->order.target && distance > 0.6F * BY_THE_FIELD &&
           distance < 2 * BY_THE_FIELD && vec_dot(lead, vec_from_angle(motion.heading)) > 0.3F * distance;
}

/* Beside the leader if there is room, else behind, else by any way that leads there. Returns whether it waits ahead. */
static bool follow(const Party *party, Activity *member, Vec2 place, int32_t in_file)
{
    Crowd *crowd = party->crowd;
    const Vec2 head = party->motion.position;
    const bool waits = has_gone_ahead(party, member->slot);
    const bool may_share_field = waits || (party->head->order.means == MEANS_FIELD &&
                                           vec_distance(crowd_position(crowd, member->slot), head) < BY_THE_FIELD);
    const bool strolls = may_share_field && !crowd_in_columns(crowd, member->slot);
    const Vec2 ahead = lead_ahead(party, member->slot);
    const Vec2 behind = vec_along(head, party->leader->group.heading, -(float)in_file * (party->breadth + FILE_GAP));
    member->group.stage = GROUP_WALKING;
    member->led = true;
    const bool steps =
        !strolls && (step_to(party, member, vec_add(place, ahead)) || step_to(party, member, vec_add(behind, ahead)));
    const float pace = strolls ? 1 : CATCHING_UP;
    set_speed(crowd, member, waits && !steps ? 0 : party->speed * pace);
    if (!steps && (!may_share_field || !share_order(party, member->slot))) lead_to(party->activities, member, head);
    return waits && !steps;
}

static void walk(Party *party)
{
    Crowd *crowd = party->crowd;
    GroupMembership *group = &party->leader->group;
    const bool in_columns = crowd_in_columns(crowd, party->leader->slot);
    const Vec2 preferred = in_columns ? vec(crowd->store.now.preferred_vx[crowd->entries[party->leader->slot]],
                                            crowd->store.now.preferred_vy[crowd->entries[party->leader->slot]])
                                      : party->motion.velocity;
    if (vec_length(preferred) > 0.05F)
        group->heading = vec_from_angle(vec_angle(group->heading) +
                                        (in_columns ? 2 * EASING : 1) *
                                            angle_wrap(vec_angle(preferred) - vec_angle(group->heading)));
    if (in_columns) feel_the_crowd(party);
    sort_rows(party);

    Vec2 origin = party->motion.position;
    for (int32_t i = 0; i < party->count; i++)
        if (party->slots[i] == party->leader->slot) origin = vec_sub(origin, place_in_line(party, i));
    float lag = 0;
    for (int32_t i = 0, in_file = 0; i < party->count; i++) {
        Activity *member = activity_of(party->activities, party->slots[i]);
        if (member == party->leader) continue;
        const Vec2 place = vec_add(origin, place_in_line(party, i));
        const Vec2 to_place = vec_sub(place, crowd_position(crowd, member->slot));
        const bool waits = follow(party, member, place, ++in_file);
        const bool in_front = vec_dot(to_place, group->heading) < -0.7F * vec_length(to_place) &&
                              crowd->agents[member->slot].order.target == party->head->order.target;
        const float behind = in_front || waits ? 0 : vec_length(to_place) - 0.3F * (float)in_file;
        member->group.lost =
            behind > 0.8F * FAR_BEHIND ? (uint16_t)(member->group.lost + (in_columns ? 1 : BACKGROUND_SLEEP + 1)) : 0;
        lag = max_float(lag, behind);
    }
    if (party->leader->reaction.stage <= REACTION_NOTICING)
        set_speed(crowd, party->leader, party->speed * clamp_float((FAR_BEHIND - lag) / (FAR_BEHIND - LAGGING), 0, 1));
}

static void find_place_to_stand(const Party *party, Activity *member, Vec2 anchor)
{
    Crowd *crowd = party->crowd;
    GroupMembership *group = &member->group;
    const GoalVisit *visit = &party->leader->visit;
    const Target *target = party->head->order.target;
    group->stage = GROUP_STANDING_BY;
    group->anchor = anchor;
    group->spot = crowd_position(crowd, member->slot);
    if (visit->goal && !visit->spot_only) spot_find_aside(crowd, member->slot, visit->goal, anchor, &group->spot);
    else
        spot_find_beside(crowd, member->slot, target && target_has_region(target) ? target->region : NULL, anchor,
                         &group->spot);
    lead_set_pace(crowd, member, 1);
    member->stopped = false;
}

static void stand_by(const Party *party, Activity *member)
{
    Crowd *crowd = party->crowd;
    GroupMembership *group = &member->group;
    const Agent *head = party->head;
    const GoalVisit *visit = &party->leader->visit;
    const Vec2 anchor = head->order.has_spot ? head->order.spot : party->motion.position;
    if (group->stage == GROUP_WALKING || (!visit_has_turn(visit) && vec_distance(anchor, group->anchor) > MOVED_ON))
        find_place_to_stand(party, member, anchor);
    const float left = vec_distance(crowd_position(crowd, member->slot), group->spot);
    if (!member->stopped || left > 2 * MOVED_ON) {
        lead_to(party->activities, member, group->spot);
        member->stopped = left < 0.3F;
        return;
    }
    if (group->stage == GROUP_STANDING_BY && head->order.phase == PHASE_HOLDING && head->order.target) {
        group->stage = GROUP_ARRIVED;
        const Vec2 at = crowd_position(crowd, member->slot);
        share_order(party, member->slot);
        order_stand_on(crowd, member->slot, left < MOVED_ON ? group->spot : at, PHASE_HOLDING);
        crowd_report(crowd, member->slot, THRONG_EVENT_ARRIVED, name_text(head->order.target->place.name));
    }
    const bool shares_gaze = head->gaze == GAZE_POINT && visit->stage != THRONG_USE_QUEUING;
    lead_look_at(crowd, member, shares_gaze ? head->gaze_point : anchor);
}

void group_step(Activities *activities, Activity *leader)
{
    if (leader->group.away || let_one_go(activities, leader)) return;
    Party party = muster(activities, leader);
    const bool roams = party.head->order.phase == PHASE_IDLE && vec_length(party.motion.velocity) > STROLLING;
    const bool at_goal = leader->visit.stage >= THRONG_USE_QUEUING && !leader->visit.spot_only;
    if (!at_goal && (order_is_walking(&party.head->order) || roams)) {
        walk(&party);
        return;
    }
    if (leader->reaction.stage <= REACTION_NOTICING) lead_set_pace(activities->crowd, leader, 1);
    for (int32_t i = 1; i < party.count; i++) stand_by(&party, activity_of(activities, party.slots[i]));
}
