#include "behavior/links/point_links.h"

#include "behavior/links/riders.h"
#include "crowd/defs/model.h"

static const float JUMP_HEIGHT = 0.4F; /* m */
enum { WALK_UP_TICKS = 5 * THRONG_TICKS_PER_SECOND };

static Vec2 real_stop(const Floors *floors, const Link *link, int32_t stop)
{
    return vec_sub(link->stops[stop].at, surface_shift(floors, link->stops[stop].floor));
}

/* The next walks up while the last is still on the way. */
void point_link_step(Links *links, Link *link)
{
    Crowd *crowd = links->crowd;
    Rider *next = NULL;
    EACH_RIDER(rider, link)
        if (!next && rider->stage != RIDE_RIDING) next = rider;
    if (!next) return;
    const int32_t slot = id_slot(next->agent);
    if (next->stage == RIDE_WAITING || riders_at_stage(link, RIDE_RIDING) > 0) next->since = (uint32_t)crowd->tick;
    next->stage = RIDE_CALLED;
    Vec2 place = link->stops[next->from].at;
    level_free_spot(crowd->level, place, agent_radius(&crowd->agents[slot]), 1, &place);
    const bool is_late = tick_is_reached(next->since + WALK_UP_TICKS, crowd->tick);
    const Vec2 at = crowd_position(crowd, slot);
    if (rider_walk_up(crowd, next, place) || (is_late && vec_distance(at, place) < BY_THE_CAR)) {
        if (riders_at_stage(link, RIDE_RIDING) > 0) return;
        const Vec2 origin = real_stop(crowd->floors, link, 0);
        link->car.offset = vec_sub(floors_real_position(crowd->floors, at), origin);
        link->car.z = link->stops[next->from].z;
        rider_embark(crowd, link, next, origin);
    } else if (is_late) {
        rider_requeue(link, (int32_t)(next - link->car.riders.items));
    }
}

void point_link_move(Links *links, Link *link)
{
    const Crowd *crowd = links->crowd;
    Car *car = &link->car;
    const Rider *riding = NULL;
    EACH_RIDER(rider, link)
        if (rider->stage == RIDE_RIDING) riding = rider;
    if (!riding || !crowd_slot(crowd, riding->agent) ||
        crowd->tiers.frozen[crowd->agents[id_slot(riding->agent)].tier] ||
        floors_link_at(crowd->floors, crowd_position(crowd, id_slot(riding->agent))) != link)
        return;
    const Vec2 end = real_stop(crowd->floors, link, riding->to);
    const float ticks = (float)max_int(ticks_from_seconds(link->duration), 1);
    const float done = (float)((uint32_t)crowd->tick - riding->since);
    if (link->scripted ? riding->finished : done >= ticks) {
        rider_alight(links, link, riding, end);
    } else if (link->type != THRONG_LINK_PORTAL && done <= ticks) {
        const Vec2 left = vec_sub(vec_sub(end, real_stop(crowd->floors, link, 0)), car->offset);
        const float share = done / ticks;
        const float from = link->stops[riding->from].z;
        const float arc = link->type == THRONG_LINK_JUMP ? 4 * JUMP_HEIGHT * share * (1 - share) : 0;
        car->step = vec_scale(left, 1 / (ticks - done + 1));
        car->climb = from + share * (link->stops[riding->to].z - from) + arc - car->z;
        car->offset = vec_add(car->offset, car->step);
        car->z += car->climb;
    }
}
