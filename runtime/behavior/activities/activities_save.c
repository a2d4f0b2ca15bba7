/* Activities's records, with their lines, groups and trails, and the incidents that they react to. */
#include "behavior/activities/activities_save.h"

#include "behavior/activities/queue.h"
#include "behavior/activities/visit.h"
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"

static const Saved PERSON[] = {
    SAVED(Person, slot),
    SAVED(Person, next_free),
    SAVED_IN(Person, pace, 0, 100),
    SAVED(Person, led),
    SAVED(Person, halted),
    SAVED(Person, stranded),
    SAVED(Person, company.leader),
    SAVED(Person, company.next),
    SAVED_IN(Person, company.heading, -2, 2),
    SAVED_IN(Person, company.crush, -1, 2),
    SAVED_POINT(Person, company.spot),
    SAVED_POINT(Person, company.anchor),
    SAVED(Person, company.lost),
    SAVED_IN(Person, company.stage, 0, COMPANY_ARRIVED),
    SAVED(Person, company.away),
    SAVED(Person, company.restless),
    SAVED(Person, company.is_guide),
    SAVED(Person, reaction.incident),
    SAVED(Person, reaction.until),
    SAVED_POINT(Person, reaction.danger),
    SAVED(Person, reaction.far),
    SAVED_POINT(Person, reaction.home),
    SAVED_POINT(Person, reaction.gaze_point),
    SAVED_IN(Person, reaction.gaze, 0, GAZE_AGENT),
    SAVED_IN(Person, reaction.status, 0, THRONG_AGENT_UNREACHABLE),
    SAVED_IN(Person, reaction.stage, 0, REACTION_RETURNING),
    SAVED(Person, reaction.scared),
    SAVED(Person, reaction.has_moved),
    SAVED(Person, reaction.had_post),
    SAVED(Person, reaction.replan),
    SAVED(Person, trip.order),
    SAVED_IN(Person, trip.heading, -2, 2),
    SAVED_IN(Person, trip.nearest, 0, INFINITY),
    SAVED(Person, trip.look_until),
    SAVED(Person, trip.explore_until),
    SAVED(Person, trip.trail),
    SAVED_IN(Person, trip.stage, 0, TRIP_LOOKING),
    SAVED(Person, trip.legs_lost),
    SAVED(Person, trip.stranger),
    SAVED(Person, trip.exploring),
    SAVED_REFERENCE(Person, visit.goal, CATALOG_NAMES),
    SAVED_POINT(Person, visit.spot),
    SAVED(Person, visit.along),
    SAVED(Person, visit.ahead),
    SAVED(Person, visit.behind),
    SAVED(Person, visit.until),
    SAVED_IN(Person, visit.stage, 0, THRONG_USE_USING),
    SAVED(Person, visit.by_routine),
    SAVED(Person, visit.browsing),
    SAVED(Person, visit.scripted),
    SAVED_REFERENCE(Person, departure.goal, CATALOG_NAMES),
    SAVED(Person, departure.since),
    SAVED(Person, departure.has_turn),
    SAVED(Person, departure.stepping),
    SAVED(Person, departure.ordered),
};

static const Saved TRAIL[] = {SAVED_IN(Trail, count, 0, MOST_COUNT), SAVED(Trail, next_free),
                              SAVED_POINT(Trail, points)};

static const Saved INCIDENT[] = {
    SAVED(Incident, serial),
    SAVED_POINT(Incident, at),
    SAVED_IN(Incident, radius, 0, MOST_METRES),
    SAVED_IN(Incident, ring, 0, MOST_METRES),
    SAVED_IN(Incident, age, 0, MOST_COUNT),
    SAVED_IN(Incident, ticks, 0, INT32_MAX),
    SAVED(Incident, scare),
};

static const Saved PEOPLE[] = {SAVED(Activities, first_free), SAVED(Activities, free_trail),
                               SAVED(Activities, incident_count)};

static const Person *person_in(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    return slot_is_alive(crowd, slot) && crowd->agents[slot].person ? person_of(activities, slot) : NULL;
}

static void hand_out_records(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    const ArchiveClaims records = archive_claims(archive, "person", activities->persons.count);
    const ArchiveClaims trails = archive_claims(archive, "trail", activities->trails.count);
    for (int32_t i = activities->first_free; i && archive_claim(archive, &records, i);
         i = activities->persons.items[i].next_free) {
        archive_require(archive, !activities->persons.items[i].slot, "person %d is both free and in use", i);
        activities->free_count++;
    }
    for (int32_t i = activities->free_trail; i && archive_claim(archive, &trails, i - 1);)
        i = activities->trails.items[i - 1].next_free;
    for (int32_t i = 0; i < activities->persons.count; i++) {
        const Person *person = &activities->persons.items[i];
        if (!person->slot) continue;
        if (!archive_require(archive,
                             i > 0 && slot_is_alive(crowd, person->slot) && !crowd->agents[person->slot].person,
                             "person %d is nobody's, or has a twin", i))
            return;
        crowd->agents[person->slot].person = i;
        if (person->trip.trail) archive_claim(archive, &trails, person->trip.trail - 1);
        archive_require(archive, person->trip.trail || !(person->trip.stage || person->trip.exploring),
                        "person %d has no trail", i);
    }
}

/* Its ring comes back to it by way of its leader, and all on it agree on who that is. */
static bool group_is_whole(const Activities *activities, const Person *person)
{
    const int32_t leader = person->company.leader;
    bool met_leader = false;
    const Person *member = person;
    for (int32_t size = 1; size <= THRONG_MAX_GROUP; size++) {
        met_leader |= member->slot == leader;
        member = person_in(activities, member->company.next);
        if (!member || member->company.leader != leader) return false;
        if (member == person) return met_leader && size > 1;
    }
    return false;
}

static bool waits_for(const Person *person, const Name *goal)
{
    return person && person->visit.stage == THRONG_USE_QUEUING && person->visit.goal == goal;
}

/* Returns how many are in the line that it heads. */
static int32_t form_line(Archive *archive, Activities *activities, Name *goal, const Person *head)
{
    Line *line = line_of(activities, goal);
    if (!archive_require(archive, !line->first, "there are two lines at '%s'", goal->text)) return 0;
    line->first = line->last = head->slot;
    line->waiting = 1;
    for (const Person *next = head; next->visit.behind; line->waiting++) {
        next = person_in(activities, next->visit.behind);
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
    for (int32_t i = 1; i < activities->persons.count; i++) {
        const Person *person = &activities->persons.items[i];
        const GoalVisit *visit = &person->visit;
        if (!person->slot) continue;
        archive_require(archive, !person->company.leader || group_is_whole(activities, person),
                        "the group of person %d is broken", i);
        if (!archive_require(archive, !crowd->agents[person->slot].body || person->company.leader,
                             "person %d is a body", i) ||
            !archive_require(
                archive,
                (visit->goal ? crowd->agents[person->slot].order.target || visit->scripted : !visit->stage) &&
                    (person->departure.goal || !person->departure.has_turn),
                "person %d visits no goal", i))
            return;
        const Name *goals[] = {visit->goal, person->departure.goal};
        for (int32_t n = 0; n < COUNT_OF(goals); n++)
            if (goals[n] && !archive_have(archive, BY_NAME_RESERVE(archive->memory, activities->lines, goals[n])))
                return;
        if (person->departure.goal) line_of(activities, person->departure.goal)->users += person->departure.has_turn;
        if (!visit->goal) continue;
        line_of(activities, visit->goal)->users += visit_has_turn(visit);
        if (visit->stage == THRONG_USE_QUEUING)
            outside_lines += 1 - (visit->ahead ? 0 : form_line(archive, activities, visit->goal, person));
    }
    archive_require(archive, outside_lines == 0, "%d who wait are in no line", outside_lines);
}

void people_archive(Archive *archive, Activities *activities)
{
    Crowd *crowd = activities->crowd;
    ARCHIVE_OPEN_ARRAY(archive, "people", activities->persons);
    const int32_t count = activities->persons.count;
    archive_require(archive, count <= 1 << SLOT_BITS, "there are too many");
    archive_have(archive, ARRAY_RESERVE(crowd->memory, activities->naps, count));
    ARCHIVE_RECORDS(archive, activities->persons.items, count, PERSON);
    ARCHIVE_VALUES(archive, "nap", activities->naps.items, count, 0, 0);
    ARCHIVE_RECORD(archive, activities, PEOPLE);
    ARCHIVE_ARRAY(archive, "trails", activities->trails, TRAIL);
    ARCHIVE_ARRAY(archive, "incidents", activities->incidents, INCIDENT);
    if (archive_loaded(archive)) hand_out_records(archive, activities);
    if (archive_loaded(archive)) link_people(archive, activities);
    archive_close(archive);
}
