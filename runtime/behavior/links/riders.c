#include "behavior/links/riders.h"

#include "behavior/population/displacement.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"

static const float ON_THE_STOP = 0.3F; /* m */

int32_t riders_at_stage(const Link *link, RideStage stage)
{
    int32_t count = 0;
    EACH_RIDER(rider, link) count += rider->stage == stage;
    return count;
}

void rider_control(Crowd *crowd, int32_t slot, RideControl control, Vec2 point)
{
    Agent *agent = &crowd->agents[slot];
    if (control == CONTROL_STEPS) {
        agent->order.progress.manoeuvre = MANOEUVRE_NONE;
        agent->order.progress.aside = point;
    }
    if (agent->ride_control == control) return;
    agent->ride_control = (uint8_t)control;
    if (control == CONTROL_STANDS && !crowd_in_columns(crowd, slot)) crowd_halt(crowd, slot);
    crowd_wake(crowd, slot);
}

void rider_release(Crowd *crowd, const Link *link, const Rider *rider)
{
    const int32_t slot = id_slot(rider->agent);
    rider_control(crowd, slot, CONTROL_NONE, vec(0, 0));
    if (rider->stage == RIDE_RIDING) crowd_report(crowd, slot, THRONG_EVENT_LINKED, link->surface.name->text);
}

void rider_drop(Link *link, int32_t index)
{
    Rider *riders = link->car.riders.items;
    memmove(riders + index, riders + index + 1, (size_t)(--link->car.riders.count - index) * sizeof *riders);
}

void rider_requeue(Link *link, int32_t index)
{
    Rider rider = link->car.riders.items[index];
    rider.stage = RIDE_WAITING;
    rider_drop(link, index);
    link->car.riders.items[link->car.riders.count++] = rider;
}

bool rider_walk_up(Crowd *crowd, const Rider *rider, Vec2 place)
{
    const int32_t slot = id_slot(rider->agent);
    const Vec2 at = crowd_position(crowd, slot);
    const bool straight = crowd_in_columns(crowd, slot) && crowd_can_walk(crowd, slot, at, place);
    rider_control(crowd, slot, straight ? CONTROL_STEPS : CONTROL_WALKS, place);
    return vec_distance(at, place) < (crowd_in_columns(crowd, slot) ? ON_THE_STOP : BY_THE_CAR);
}

void rider_embark(Crowd *crowd, const Link *link, Rider *rider, Vec2 real)
{
    const int32_t slot = id_slot(rider->agent);
    agent_teleport(crowd, slot, vec_add(real, link->surface.slot.shift));
    rider_control(crowd, slot, CONTROL_STANDS, real);
    rider->stage = RIDE_RIDING;
    rider->since = (uint32_t)crowd->tick;
    crowd_report(crowd, slot, THRONG_EVENT_LINKING, link->surface.name->text);
}

void rider_alight(Links *links, Link *link, const Rider *rider, Vec2 real)
{
    Crowd *crowd = links->crowd;
    const int32_t slot = id_slot(rider->agent);
    Vec2 at = surface_point(crowd->floors, link->stops[rider->to].floor, real);
    const float radius = agent_radius(&crowd->agents[slot]);
    level_free_spot(crowd->level, at, radius, BY_THE_CAR + radius, &at);
    follower_drop(&links->orders->followers, slot);
    agent_teleport(crowd, slot, at);
    order_ask_the_way(links->orders, slot);
    crowd_report(crowd, slot, THRONG_EVENT_LINKED, link->surface.name->text);
    rider_drop(link, (int32_t)(rider - link->car.riders.items));
}
