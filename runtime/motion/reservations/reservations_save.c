#include "motion/reservations/reservations_save.h"

#include "crowd/defs/defs_save.h"
#include "motion/reservations/course.h"

#define MOST_GAP 100 /* m */

static const Saved TICKET[] = {
    SAVED(Ticket, agent),
    SAVED_IN(Ticket, course.next, 0, MOST_COURSE_POINTS),
    SAVED(Ticket, course.ends),
    SAVED(Ticket, course.cut_off),
    SAVED(Ticket, order_hash),
    SAVED_IN(Ticket, velocity, -200, 200),
    SAVED_POINT(Ticket, home),
    SAVED_IN(Ticket, other_radius, 0, 5.001),
    SAVED_IN(Ticket, look, 0, MOST_GAP),
    SAVED(Ticket, since),
    SAVED(Ticket, turn_ends),
    SAVED(Ticket, trace_tick),
    SAVED(Ticket, search_tick),
    SAVED(Ticket, advance_tick),
    SAVED_IN(Ticket, stage, 0, TICKET_STEPPING_OUT),
    SAVED(Ticket, stalled_steps),
    SAVED(Ticket, yielding_steps),
    SAVED(Ticket, directed),
    SAVED(Ticket, inside),
    SAVED(Ticket, displaced),
};

static const Saved COURSE_POINT[] = {
    SAVED_POINT(CoursePoint, at),
    SAVED_POINT(CoursePoint, gap.middle),
    SAVED_IN(CoursePoint, gap.axis, -2, 2),
    SAVED_IN(CoursePoint, gap.width, 0, MOST_GAP),
};

static const Saved JAM[] = {SAVED_POINT(Jam, at), SAVED_IN(Jam, width, 0, MOST_GAP), SAVED(Jam, ends)};

static void check_agents(Archive *archive, const Reservations *reservations)
{
    const Crowd *crowd = reservations->crowd;
    for (int32_t slot = 1; slot < crowd->slot_count && archive_ok(archive); slot++) {
        const int32_t number = crowd->agents[slot].profile ? crowd->agents[slot].ticket : 0;
        if (number && (number > reservations->tickets.count ||
                       reservations->tickets.items[number - 1].agent != crowd_id(crowd, slot)))
            archive_require(archive, false, "slot %d has a ticket that is not its own", slot);
    }
}

void reservations_archive(Archive *archive, Reservations *reservations)
{
    ARCHIVE_OPEN_ARRAY(archive, "tickets", reservations->tickets);
    ARCHIVE_RECORDS(archive, reservations->tickets.items, reservations->tickets.count, TICKET);
    for (int32_t i = 0; i < reservations->tickets.count && archive_ok(archive); i++) {
        Course *course = &reservations->tickets.items[i].course;
        archive_open_item(archive, i);
        ARCHIVE_ARRAY(archive, "course", course->points, COURSE_POINT);
        archive_require(archive, course->next <= course->points.count, "it is past the end of its course");
        archive_close(archive);
    }
    archive_close(archive);
    ARCHIVE_ARRAY(archive, "jams", reservations->jams, JAM);
    if (archive_loaded(archive)) check_agents(archive, reservations);
}
