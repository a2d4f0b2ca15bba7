/* The activities, with their queues, groups and trails, and the incidents that they react to. All of it is state. */
#include "behavior/activities/activities_save.h"

#include "behavior/activities/queue.h"
#include "behavior/activities/seats.h"
#include "behavior/activities/visit.h"
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"

static const Saved ACTIVITY[] = {
    SAVED(Activity, slot),
    SAVED(Activity, next_free),
    SAVED_IN(Activity, pace, 0, 100),
    SAVED(Activity, led),
    SAVED(Activity, stopped),
    SAVED(Activity, unreachable),
    SAVED(Activity, group.leader),
    SAVED(Activity, group.next),
    SAVED_IN(Activity, group.heading, -2, 2),
    SAVED_IN(Activity, group.crowding, -1, 2),
    SAVED_POINT(Activity, group.spot),
    SAVED_POINT(Activity, group.anchor),
    SAVED(Activity, group.lost),
    SAVED_IN(Activity, group.stage, 0, GROUP_ARRIVED),
    SAVED_IN(Activity, group.ring_size, 0, THRONG_MAX_GROUP),
    SAVED(Activity, group.away),
    SAVED(Activity, group.routine_changed),
    SAVED(Activity, group.is_appointed),
    SAVED(Activity, reaction.incident),
    SAVED(Activity, reaction.until),
    SAVED_POINT(Activity, reaction.danger),
    SAVED(Activity, reaction.far),
    SAVED_POINT(Activity, reaction.home),
    SAVED_POINT(Activity, reaction.gaze_point),
    SAVED_IN(Activity, reaction.gaze, 0, GAZE_AGENT),
    SAVED_IN(Activity, reaction.status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Activity, reaction.stage, 0, REACTION_ESCAPING),
    SAVED_REFERENCE(Activity, reaction.exits, CATALOG_LISTS),
    SAVED_REFERENCE(Activity, reaction.target, CATALOG_TARGETS),
    SAVED_IN(Activity, reaction.within, 0, MOST_METRES),
    SAVED(Activity, reaction.secondhand),
    SAVED(Activity, reaction.cornered),
    SAVED(Activity, reaction.scared),
    SAVED(Activity, reaction.has_moved),
    SAVED(Activity, reaction.had_spot),
    SAVED(Activity, reaction.replan),
    SAVED(Activity, wayfinding.order),
    SAVED_IN(Activity, wayfinding.heading, -2, 2),
    SAVED_IN(Activity, wayfinding.nearest, 0, INFINITY),
    SAVED(Activity, wayfinding.look_until),
    SAVED(Activity, wayfinding.explore_until),
    SAVED(Activity, wayfinding.trail),
    SAVED_IN(Activity, wayfinding.stage, 0, WAYFINDING_LOOKING),
    SAVED(Activity, wayfinding.legs_lost),
    SAVED(Activity, wayfinding.stranger),
    SAVED(Activity, wayfinding.exploring),
    SAVED_REFERENCE(Activity, visit.goal, CATALOG_NAMES),
    SAVED_POINT(Activity, visit.spot),
    SAVED(Activity, visit.along),
    SAVED(Activity, visit.ahead),
    SAVED(Activity, visit.behind),
    SAVED(Activity, visit.queued),
    SAVED(Activity, visit.until),
    SAVED_IN(Activity, visit.stage, 0, THRONG_USE_USING),
    SAVED(Activity, visit.by_routine),
    SAVED(Activity, visit.spot_only),
    SAVED(Activity, visit.scripted),
    SAVED_REFERENCE(Activity, vacating.goal, CATALOG_NAMES),
    SAVED(Activity, vacating.since),
    SAVED(Activity, vacating.has_turn),
    SAVED(Activity, vacating.stepping),
    SAVED(Activity, vacating.ordered),
    SAVED_REFERENCE(Activity, seat.goal, CATALOG_NAMES),
    SAVED_IN(Activity, seat.index, 0, THRONG_MAX_SPOTS),
    SAVED_POINT(Activity, seat.declared),
    SAVED_POINT(Activity, seat.spot),
    SAVED(Activity, seat.until),
    SAVED(Activity, seat.settling),
    SAVED(Activity, seat.settled),
};

static const Saved TRAIL[] = {SAVED_IN(Breadcrumbs, count, 0, MOST_COUNT), SAVED(Breadcrumbs, next_free),
                              SAVED_POINT(Breadcrumbs, points)};

static const Saved INCIDENT[] = {
    SAVED(Incident, serial),
    SAVED_POINT(Incident, at),
    SAVED_IN(Incident, radius, 0, MOST_METRES),
    SAVED_IN(Incident, ring, 0, MOST_METRES),
    SAVED_IN(Incident, age, 0, 2 * MOST_COUNT),
    SAVED_IN(Incident, ticks, 0, MOST_COUNT),
    SAVED(Incident, scare),
    SAVED(Incident, has_moved),
    SAVED(Incident, agent),
    SAVED_IN(Incident, contagion, 0, MOST_METRES),
    SAVED_IN(Incident, capacity, 0, INT32_MAX),
    SAVED_REFERENCE(Incident, exits, CATALOG_LISTS),
};

static const Saved ACTIVITIES[] = {SAVED(Activities, first_free), SAVED(Activities, free_trail),
                                   SAVED(Activities, incident_count)};

static const Activity *activity_in(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    return slot_is_alive(crowd, slot) && crowd->agents[slot].activity ? activity_of(activities, slot) : NULL;
}

static void hand_out_records(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    const ArchiveClaims records = archive_claims(archive, "activity", activities->records.count);
    const ArchiveClaims trails = archive_claims(archive, "trail", activities->trails.count);
    for (int32_t i = activities->first_free; i && archive_claim(archive, &records, i);
         i = activities->records.items[i].next_free) {
        archive_require(archive, !activities->records.items[i].slot, "activity %d is both free and in use", i);
        activities->free_count++;
    }
    for (int32_t i = activities->free_trail; i && archive_claim(archive, &trails, i - 1);)
        i = activities->trails.items[i - 1].next_free;
    for (int32_t i = 0; i < activities->records.count; i++) {
        const Activity *activity = &activities->records.items[i];
        if (!activity->slot) continue;
        if (!archive_require(archive,
                             i > 0 && slot_is_alive(crowd, activity->slot) && !crowd->agents[activity->slot].activity,
                             "activity %d is nobody's, or has a twin", i))
            return;
        crowd->agents[activity->slot].activity = i;
        if (activity->wayfinding.trail) archive_claim(archive, &trails, activity->wayfinding.trail - 1);
        archive_require(archive,
                        activity->wayfinding.trail || !(activity->wayfinding.stage || activity->wayfinding.exploring),
                        "activity %d has no trail", i);
    }
}

/* Its ring comes back to it by way of its leader, and all on it agree on who that is. */
static bool group_is_whole(const Activities *activities, const Activity *activity)
{
    const int32_t leader = activity->group.leader;
    bool met_leader = false;
    const Activity *member = activity;
    for (int32_t size = 1; size <= THRONG_MAX_GROUP; size++) {
        met_leader |= member->slot == leader;
        member = activity_in(activities, member->group.next);
        if (!member || member->group.leader != leader) return false;
        if (member == activity) return met_leader && size > 1;
    }
    return false;
}

static bool waits_for(const Activity *activity, const Name *goal)
{
    return activity && activity->visit.stage == THRONG_USE_QUEUING && activity->visit.goal == goal;
}

/* Returns how many are in the queue that it heads. */
static int32_t form_queue(Archive *archive, Activities *activities, Name *goal, const Activity *head)
{
    GoalQueue *queue = queue_of(activities, goal);
    if (!archive_require(archive, !queue->first, "there are two queues at '%s'", goal->text)) return 0;
    queue->first = queue->last = head->slot;
    queue->waiting = 1;
    for (const Activity *next = head; next->visit.behind; queue->waiting++) {
        next = activity_in(activities, next->visit.behind);
        if (!waits_for(next, goal) || next->visit.ahead != queue->last)
            return archive_require(archive, false, "the queue at '%s' is broken", goal->text);
        queue->last = next->slot;
    }
    return queue->waiting;
}

/* Counts it among those who hold its seat and its old target. */
static void link_holdings(Archive *archive, Activities *activities, int32_t index)
{
    Activity *activity = &activities->records.items[index];
    Target *target = activity->reaction.target;
    archive_require(archive, !activity->seat.goal || seat_reclaim(activities, activity), "activity %d has no such seat",
                    index);
    if (target && archive_require(archive, reaction_has_order(&activity->reaction) && target->place.type != PLACE_SQUAD,
                                  "activity %d keeps an order for no reason", index))
        target->users++;
}

static void link_activities(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    int32_t outside_queues = 0;
    for (int32_t i = 1; i < activities->records.count; i++) {
        const Activity *activity = &activities->records.items[i];
        const GoalVisit *visit = &activity->visit;
        if (!activity->slot) continue;
        link_holdings(archive, activities, i);
        /* Format 1 may hold a visit that had yet to notice that its goal had gone. */
        const bool needs_order = visit->goal && !visit->scripted && name_region(crowd->things, visit->goal);
        archive_require(archive, !activity->group.leader || group_is_whole(activities, activity),
                        "the group of activity %d is broken", i);
        if (!archive_require(archive, !crowd->agents[activity->slot].body || activity->group.leader,
                             "activity %d is a body", i) ||
            !archive_require(
                archive,
                (visit->goal ? crowd->agents[activity->slot].order.target || !needs_order : !visit->stage) &&
                    (activity->vacating.goal || !activity->vacating.has_turn),
                "activity %d visits no goal", i))
            return;
        const Name *goals[] = {visit->goal, activity->vacating.goal};
        for (int32_t n = 0; n < COUNT_OF(goals); n++)
            if (goals[n] && !archive_have(archive, BY_NAME_RESERVE(archive->memory, activities->queues, goals[n])))
                return;
        if (activity->vacating.goal)
            queue_of(activities, activity->vacating.goal)->users += activity->vacating.has_turn;
        if (!visit->goal) continue;
        queue_of(activities, visit->goal)->users += visit_has_turn(visit);
        if (visit->stage == THRONG_USE_QUEUING)
            outside_queues += 1 - (visit->ahead ? 0 : form_queue(archive, activities, visit->goal, activity));
    }
    archive_require(archive, outside_queues == 0, "%d who wait are in no queue", outside_queues);
}

void activities_archive(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    ARCHIVE_OPEN_ARRAY(archive, "activities", activities->records);
    const int32_t count = activities->records.count;
    archive_require(archive, count <= 1 << SLOT_BITS, "there are too many");
    archive_have(archive, ARRAY_RESERVE(crowd->memory, activities->sleeps, count));
    ARCHIVE_RECORDS(archive, activities->records.items, count, ACTIVITY);
    ARCHIVE_VALUES(archive, "sleeps", activities->sleeps.items, count, 0, 0);
    ARCHIVE_RECORD(archive, activities, ACTIVITIES);
    ARCHIVE_ARRAY(archive, "trails", activities->trails, TRAIL);
    ARCHIVE_ARRAY(archive, "incidents", activities->incidents, INCIDENT);
    if (archive_loaded(archive)) hand_out_records(archive, activities);
    if (archive_loaded(archive)) link_activities(archive, activities);
    archive_close(archive);
}
