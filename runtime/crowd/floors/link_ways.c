#include "crowd/floors/link_ways.h"

#include "level/walls/crossings.h"
#include "level/walls/gates.h"

/* People take stairs at 0.8 m/s going up and 1 going down (IMO, MSC.1/Circ.1238). Seen from above that is 0.7 and 0.87,
 * against 1.34 on the level. A ramp slows only those who climb it. */
static const float STAIRS_UP = 0.52F, STAIRS_DOWN = 0.65F;
static const float RAMP_DRAG = 1.5F; /* for each unit of gradient */
static const float LEVEL = 0.05F;    /* m: stairs that rise less are plain ground */

float flight_pace(const Link *link, bool forward)
{
    const float rise = (link->stops[1].z - link->stops[0].z) * (forward ? 1.0F : -1.0F);
    if (link->type == THRONG_LINK_ESCALATOR) return 0;
    if (link->type == THRONG_LINK_RAMP)
        return max_float(1 / (1 + RAMP_DRAG * max_float(rise, 0) / flight_run(link)), STAIRS_UP);
    return rise > LEVEL ? STAIRS_UP : rise < -LEVEL ? STAIRS_DOWN : 1;
}

float ride_seconds(const Link *link, int32_t from, int32_t to)
{
    if (link->type != THRONG_LINK_LIFT) return link->duration;
    return fabsf(link->stops[to].z - link->stops[from].z) / link->speed;
}

bool seam_is_open(const Floors *floors, const Seam *seam, uint8_t *out_pass)
{
    const Link *onto = surface_link(floors, seam->other);
    const Link *link = onto ? onto : surface_link(floors, seam->surface);
    *out_pass = onto ? onto->pass : PASS_OF_ALL;
    if (!link) return true;
    const bool forward =
        (onto ? seam->twin : (int32_t)(seam - floors->seams.items)) == link->surface.first_seam + (onto ? 0 : 1);
    return (!onto || onto->open) && (forward || link->type != THRONG_LINK_ESCALATOR);
}

/* What a flight costs beyond its run is paid on stepping onto it. */
static float flight_cost(const Link *link, bool forward)
{
    const float metres = link->type == THRONG_LINK_ESCALATOR ? WALKING_PACE_OF_WAYS * flight_length(link) / link->speed
                                                             : flight_run(link) / flight_pace(link, forward);
    /* People take an escalator for the rest that it gives, though the stairs beside it are as quick. */
    const float felt = link->type == THRONG_LINK_ESCALATOR ? 0.6F * metres : metres;
    return max_float(felt - flight_run(link), 0) + link->cost;
}

static float ride_cost(const Link *link, int32_t from, int32_t to)
{
    float seconds = ride_seconds(link, from, to);
    /* On average the car has half of its shaft to come. */
    if (link->type == THRONG_LINK_LIFT)
        seconds += 2 * LIFT_STOP_SECONDS + ride_seconds(link, 0, link->stop_count - 1) / 2;
    return WALKING_PACE_OF_WAYS * seconds + link->cost + link->car.wait;
}

static int32_t most_crossings(const Floors *floors)
{
    int32_t count = floors->seams.count;
    for (int32_t i = 0; i < floors->links.count; i++)
        count += floors->links.items[i].stop_count * floors->links.items[i].stop_count;
    return count;
}

bool floors_reserve_crossings(Floors *floors, Level *level)
{
    if (!floors) return level->crossings.count == 0 || level_reserve_crossings(level, 0, 0);
    const int32_t most = most_crossings(floors);
    return ARRAY_RESERVE(floors->memory, floors->crossings, most) &&
           level_reserve_crossings(level, most, floors->slots.count);
}

static void add_crossing(Floors *floors, Crossing crossing)
{
    crossing.cost = min_float(crossing.cost, MOST_TOLL);
    floors->crossings.items[floors->crossings.count++] = crossing;
}

static void list_rides(Floors *floors, const Link *link)
{
    const bool goes_back = link->both_ways || link->type == THRONG_LINK_LIFT;
    for (int32_t from = 0; from < (goes_back ? link->stop_count : 1); from++)
        for (int32_t to = 0; to < link->stop_count; to++) {
            const Vec2 at = link->stops[from].at;
            if (to != from)
                add_crossing(floors, (Crossing){at, at, .shift = vec_sub(link->stops[to].at, at),
                                                ride_cost(link, from, to), link->pass});
        }
}

void floors_set_crossings(Floors *floors, Level *level)
{
    if (!floors) {
        level_set_crossings(level, NULL, 0);
        level_set_slots(level, NULL, 0);
        return;
    }
    floors->crossings.count = 0;
    for (const Seam *seam = floors->seams.items; seam < floors->seams.items + floors->seams.count; seam++) {
        const Link *onto = surface_link(floors, seam->other);
        const float cost = onto ? flight_cost(onto, seam->twin == onto->surface.first_seam) : 0;
        uint8_t pass;
        if (seam_is_open(floors, seam, &pass))
            add_crossing(floors, (Crossing){seam->a, seam->b, seam->onward, seam->shift, cost, pass});
    }
    for (const Link *link = floors->links.items; link < floors->links.items + floors->links.count; link++)
        if (!link_is_flight(link) && link->open) list_rides(floors, link);
    level_set_slots(level, floors->slots.items, floors->slots.count);
    level_set_crossings(level, floors->crossings.items, floors->crossings.count);
}

bool link_reserve_crossings(Floors *floors, const Link *link, Level *level)
{
    const int32_t most = link->stop_count * link->stop_count;
    return ARRAY_RESERVE(floors->memory, floors->crossings, most) &&
           level_reserve_crossings(level, most, floors_surface_count(floors));
}

void link_add_crossings(Floors *floors, const Link *link, Level *level)
{
    floors->crossings.count = 0;
    if (link->open) list_rides(floors, link);
    level_set_slots(level, floors->slots.items, floors->slots.count);
    level_add_crossings(level, floors->crossings.items, floors->crossings.count);
}
