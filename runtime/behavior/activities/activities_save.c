/* Activities's records, with their lines, groups and trails, and the incidents that they react to. */
#include "behavior/activities/activities_save.h"

#include "behavior/activities/queue.h"
#include "behavior/activities/visit.h"
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"

static const Saved ACTIVITY[] = {
    SAVED(Activity, slot),
    SAVED(Activity, next_free),
    SAVED_IN(Activity, pace, 0, 100),
    SAVED(Activity, led),
    SAVED_AS("halted", Activity, stopped, 0, 0),
    SAVED_AS("stranded", Activity, unreachable, 0, 0),
    SAVED_AS("company.leader", Activity, group.leader, 0, 0),
    SAVED_AS("company.next", Activity, group.next, 0, 0),
    SAVED_AS("company.heading", Activity, group.heading, -2, 2),
    SAVED_AS("company.crush", Activity, group.crowding, -1, 2),
    SAVED_AS("company.spot", Activity, group.spot, -MOST_METRES, MOST_METRES),
    SAVED_AS("company.anchor", Activity, group.anchor, -MOST_METRES, MOST_METRES),
    SAVED_AS("company.lost", Activity, group.lost, 0, 0),
    SAVED_AS("company.stage", Activity, group.stage, 0, GROUP_ARRIVED),
    SAVED_AS("company.away", Activity, group.away, 0, 0),
    SAVED_AS("company.restless", Activity, group.routine_changed, 0, 0),
    SAVED_AS("company.is_guide", Activity, group.is_appointed, 0, 0),
    SAVED(Activity, reaction.incident),
    SAVED(Activity, reaction.until),
    SAVED_POINT(Activity, reaction.danger),
    SAVED(Activity, reaction.far),
    SAVED_POINT(Activity, reaction.home),
    SAVED_POINT(Activity, reaction.gaze_point),
    SAVED_IN(Activity, reaction.gaze, 0, GAZE_AGENT),
    SAVED_IN(Activity, reaction.status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Activity, reaction.stage, 0, REACTION_RETURNING),
    SAVED(Activity, reaction.scared),
    SAVED(Activity, reaction.has_moved),
    SAVED_AS("reaction.had_post", Activity, reaction.had_spot, 0, 0),
    SAVED(Activity, reaction.replan),
    SAVED_AS("trip.order", Activity, wayfinding.order, 0, 0),
    SAVED_AS("trip.heading", Activity, wayfinding.heading, -2, 2),
    SAVED_AS("trip.nearest", Activity, wayfinding.nearest, 0, INFINITY),
    SAVED_AS("trip.look_until", Activity, wayfinding.look_until, 0, 0),
    SAVED_AS("trip.explore_until", Activity, wayfinding.explore_until, 0, 0),
    SAVED_AS("trip.trail", Activity, wayfinding.trail, 0, 0),
    SAVED_AS("trip.stage", Activity, wayfinding.stage, 0, WAYFINDING_LOOKING),
    SAVED_AS("trip.legs_lost", Activity, wayfinding.legs_lost, 0, 0),
    SAVED_AS("trip.stranger", Activity, wayfinding.stranger, 0, 0),
    SAVED_AS("trip.exploring", Activity, wayfinding.exploring, 0, 0),
    SAVED_REFERENCE(Activity, visit.goal, CATALOG_NAMES),
    SAVED_POINT(Activity, visit.spot),
    SAVED(Activity, visit.along),
    SAVED(Activity, visit.ahead),
    SAVED(Activity, visit.behind),
    SAVED(Activity, visit.until),
    SAVED_IN(Activity, visit.stage, 0, THRONG_USE_USING),
    SAVED(Activity, visit.by_routine),
    SAVED_AS("visit.browsing", Activity, visit.spot_only, 0, 0),
    SAVED(Activity, visit.scripted),
    SAVED_REFERENCE_AS("departure.goal", Activity, vacating.goal, CATALOG_NAMES),
    SAVED_AS("departure.since", Activity, vacating.since, 0, 0),
    SAVED_AS("departure.has_turn", Activity, vacating.has_turn, 0, 0),
    SAVED_AS("departure.stepping", Activity, vacating.stepping, 0, 0),
    SAVED_AS("departure.ordered", Activity, vacating.ordered, 0, 0),
};

static const Saved TRAIL[] = {SAVED_IN(Breadcrumbs, count, 0, MOST_COUNT), SAVED(Breadcrumbs, next_free),
                              SAVED_POINT(Breadcrumbs, points)};

static const Saved INCIDENT[] = {
    SAVED(Incident, serial),
    SAVED_POINT(Incident, at),
    SAVED_IN(Incident, radius, 0, MOST_METRES),
    SAVED_IN(Incident, ring, 0, MOST_METRES),
    SAVED_IN(Incident, age, 0, MOST_COUNT),
    SAVED_IN(Incident, ticks, 0, INT32_MAX),
    SAVED(Incident, scare),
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
    const ArchiveClaims records = archive_claims(archive, "person", activities->records.count);
    const ArchiveClaims trails = archive_claims(archive, "trail", activities->trails.count);
    for (int32_t i = activities->first_free; i && archive_claim(archive, &records, i);
         i = activities->records.items[i].next_free) {
        archive_require(archive, !activities->records.items[i].slot, "person %d is both free and in use", i);
        activities->free_count++;
    }
    for (int32_t i = activities->free_trail; i && archive_claim(archive, &trails, i - 1);)
        i = activities->trails.items[i - 1].next_free;
    for (int32_t i = 0; i < activities->records.count; i++) {
        const Activity *activity = &activities->records.items[i];
        if (!activity->slot) continue;
        if (!archive_require(archive,
                             i > 0 && slot_is_alive(crowd, activity->slot) && !crowd->agents[activity->slot].activity,
                             "person %d is nobody's, or has a twin", i))
            return;
        crowd->agents[activity->slot].activity = i;
        if (activity->wayfinding.trail) archive_claim(archive, &trails, activity->wayfinding.trail - 1);
        archive_require(archive,
                        activity->wayfinding.trail || !(activity->wayfinding.stage || activity->wayfinding.exploring),
                        "person %d has no trail", i);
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

/* Returns how many are in the line that it heads. */
static int32_t form_line(Archive *archive, Activities *activities, Name *goal, const Activity *head)
{
    GoalQueue *line = queue_of(activities, goal);
    if (!archive_require(archive, !line->first, "there are two lines at '%s'", goal->text)) return 0;
    line->first = line->last = head->slot;
    line->waiting = 1;
    for (const Activity *next = head; next->visit.behind; line->waiting++) {
        next = activity_in(activities, next->visit.behind);
        if (!waits_for(next, goal) || next->visit.ahead != line->last)
            return archive_require(archive, false, "the line at '%s' is broken", goal->text);
        line->last = next->slot;
    }
    return line->waiting;
}

static void link_people(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    int32_t outside_lines = 0;
    for (int32_t i = 1; i < activities->records.count; i++) {
        const Activity *activity = &activities->records.items[i];
        const GoalVisit *visit = &activity->visit;
        if (!activity->slot) continue;
        archive_require(archive, !activity->group.leader || group_is_whole(activities, activity),
                        "the group of person %d is broken", i);
        if (!archive_require(archive, !crowd->agents[activity->slot].body || activity->group.leader,
                             "person %d is a body", i) ||
            !archive_require(
                archive,
                (visit->goal ? crowd->agents[activity->slot].order.target || visit->scripted : !visit->stage) &&
                    (activity->vacating.goal || !activity->vacating.has_turn),
                "person %d visits no goal", i))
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
            outside_lines += 1 - (visit->ahead ? 0 : form_line(archive, activities, visit->goal, activity));
    }
    archive_require(archive, outside_lines == 0, "%d who wait are in no line", outside_lines);
}

void activities_archive(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    ARCHIVE_OPEN_ARRAY(archive, "people", activities->records);
    const int32_t count = activities->records.count;
    archive_require(archive, count <= 1 << SLOT_BITS, "there are too many");
    archive_have(archive, ARRAY_RESERVE(crowd->memory, activities->sleeps, count));
    ARCHIVE_RECORDS(archive, activities->records.items, count, ACTIVITY);
    ARCHIVE_VALUES(archive, "nap", activities->sleeps.items, count, 0, 0);
    ARCHIVE_RECORD(archive, activities, ACTIVITIES);
    ARCHIVE_ARRAY(archive, "trails", activities->trails, TRAIL);
    ARCHIVE_ARRAY(archive, "incidents", activities->incidents, INCIDENT);
    if (archive_loaded(archive)) hand_out_records(archive, activities);
    if (archive_loaded(archive)) link_people(archive, activities);
    archive_close(archive);
}
