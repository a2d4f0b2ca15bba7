#include "behavior/activities/visit.h"

#include "base/core/sort.h"
#include "behavior/activities/group.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/queue.h"
#include "behavior/activities/seats.h"

static const double WALK_UP_SECONDS = 20; /* after which someone who is stuck uses the goal from where they are */

void vacating_end(Activities *activities, Activity *activity)
{
    if (activity->vacating.has_turn) queue_of(activities, activity->vacating.goal)->users--;
    activity->vacating = (Vacating){0};
}

void visit_end(Activities *activities, Activity *activity)
{
    const GoalVisit *visit = &activity->visit;
    if (visit->stage == THRONG_USE_QUEUING) queue_leave(activities, activity);
    if (visit->stage == THRONG_USE_QUEUING || visit_has_turn(visit)) {
        vacating_end(activities, activity);
        activity->vacating =
            (Vacating){visit->goal, (uint32_t)activities->crowd->tick, .has_turn = visit_has_turn(visit)};
    }
    activity->visit = (GoalVisit){0};
    activity->led = activity->unreachable = false;
}

void visit_forget(Activities *activities, Activity *activity)
{
    visit_end(activities, activity);
    vacating_end(activities, activity);
    seat_release(activities, activity);
}

Activity *visit_prepare(Activities *activities, int32_t slot, const Name *goal)
{
    return BY_NAME_RESERVE(activities->crowd->memory, activities->queues, goal) ? activity_open(activities, slot)
                                                                                : NULL;
}

void visit_begin(Activities *activities, Activity *activity, Name *goal)
{
    visit_end(activities, activity);
    activity->vacating.ordered = true;
    activity->stopped = activity->vacating.stepping = false;
    activity->visit = (GoalVisit){goal, .stage = THRONG_USE_APPROACHING,
                                  .by_routine = agent_is_on_routine(&activities->crowd->agents[activity->slot])};
}

void visit_start_over(Activities *activities, Activity *activity)
{
    const GoalVisit visit = activity->visit;
    const Place goal = {PLACE_NAME, .name = visit.goal};
    visit_end(activities, activity);
    if (name_region(activities->crowd->things, visit.goal)) order_go(activities->orders, activity->slot, &goal, 0);
    if (!visit.spot_only) visit_begin(activities, activity, visit.goal);
}

void visit_send_to_spot(Activities *activities, Activity *activity, Vec2 spot)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[activity->slot];
    const float walk =
        3 * vec_distance(crowd_position(crowd, activity->slot), spot) / max_float(agent_speed(agent), 0.1F);
    activity->visit.stage = THRONG_USE_CALLED;
    activity->visit.spot = spot;
    activity->visit.until = tick_after(crowd, WALK_UP_SECONDS + walk);
    lead_to(activities, activity, spot);
}

bool visit_far_spot(Activities *activities, int32_t slot, Vec2 spot)
{
    Name *goal = activities->crowd->agents[slot].order.target->place.name;
    Activity *activity = visit_prepare(activities, slot, goal);
    if (!activity) return false;
    visit_begin(activities, activity, goal);
    activity->visit.spot_only = true;
    visit_send_to_spot(activities, activity, spot);
    return true;
}

static bool sits_with_leader(const Activities *activities, const Activity *activity)
{
    return group_is_companion(activity) && seat_is_in_use(activities, activity);
}

ThrongUseInfo visit_describe(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    const GoalVisit *visit = crowd->agents[slot].activity ? &activity_of(activities, slot)->visit : NULL;
    ThrongUseInfo filled = {0};
    if (visit && !visit->spot_only) filled = (ThrongUseInfo){.stage = visit->stage, .goal = name_text(visit->goal)};
    if (visit && sits_with_leader(activities, activity_of(activities, slot)))
        return (ThrongUseInfo){.stage = seat_is_occupied(activities, activity_of(activities, slot)) ? THRONG_USE_USING
                                                                                                    : THRONG_USE_CALLED,
                               .goal = activity_of(activities, slot)->seat.goal->text};
    for (; filled.stage == THRONG_USE_QUEUING && visit->ahead; visit = &activity_of(activities, visit->ahead)->visit)
        filled.ahead++;
    return filled;
}

int32_t visits_list(const Activities *activities, const Name *goal, ThrongAgentId *out_ids)
{
    const GoalQueue queue = queue_state(activities, goal);
    const Crowd *crowd = activities->crowd;
    int32_t count = 0;
    const int32_t most = queue.users + goal_rules(crowd->things, goal)->spots_held;
    for (int32_t i = 1; i < activities->records.count && count < most; i++) {
        const Activity *activity = &activities->records.items[i];
        if ((activity->visit.goal == goal && visit_has_turn(&activity->visit)) ||
            (activity->seat.goal == goal && sits_with_leader(activities, activity)))
            out_ids[count++] = crowd_id(crowd, activity->slot);
    }
    sort_keys(out_ids, count);
    const int32_t users = count;
    for (int32_t slot = queue.first; slot; slot = activity_of(activities, slot)->visit.behind)
        out_ids[count++] = crowd_id(crowd, slot);
    return users;
}

int32_t visits_list_approaching(const Activities *activities, const Name *goal, ThrongAgentId *out_ids)
{
    int32_t count = 0;
    for (int32_t i = 1; i < activities->records.count; i++) {
        const Activity *activity = &activities->records.items[i];
        if (activity->visit.goal == goal && activity->visit.stage == THRONG_USE_APPROACHING)
            out_ids[count++] = crowd_id(activities->crowd, activity->slot);
    }
    sort_keys(out_ids, count);
    return count;
}
