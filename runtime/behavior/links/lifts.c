#include "behavior/links/lifts.h"

#include "behavior/links/ride_queues.h"
#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"

enum {
    DOOR_TICKS = THRONG_TICKS_PER_SECOND,
    UNLOADING_TICKS = 5 * THRONG_TICKS_PER_SECOND,
    LOADING_TICKS = 12 * THRONG_TICKS_PER_SECOND
};

static int32_t direction_of(const Rider *rider) { return rider->to > rider->from ? 1 : -1; }

/* Places lie in rows over the car. */
static Vec2 place_in_car(const Crowd *crowd, const Link *link, const Rider *rider)
{
    const Box box = region_bounds(link->shape);
    const Vec2 size = vec_sub(box.high, box.low);
    const int32_t columns =
        clamp_int((int32_t)(sqrtf((float)link->capacity * size.x / size.y) + 0.5F), 1, link->capacity);
    const int32_t rows = (link->capacity + columns - 1) / columns;
    const int32_t row = rider->place / columns;
    const Vec2 real = {box.low.x + size.x * ((float)(rider->place % columns) + 0.5F) / (float)columns,
                       box.low.y + size.y * ((float)row + 0.5F) / (float)rows};
    const float radius = agent_radius(&crowd->agents[id_slot(rider->agent)]);
    Vec2 place = vec_add(region_nearest(link->shape, real), link->surface.slot.shift);
    level_free_spot(crowd->level, place, radius, 2 * radius, &place);
    place =
        vec_add(vec_sub(place, link->surface.slot.shift), surface_shift(crowd->floors, link->stops[rider->from].floor));
    level_free_spot(crowd->level, place, radius, 2 * radius, &place);
    return place;
}

/* The farthest that is free, so that those who come later need not push past. */
static void choose_place(const Crowd *crowd, const Link *link, Rider *rider)
{
    const Vec2 at = crowd_position(crowd, id_slot(rider->agent));
    int32_t best = 0;
    float farthest = -1;
    for (rider->place = 0; rider->place < link->capacity; rider->place++) {
        bool taken = false;
        EACH_RIDER(other, link) taken |= other->stage > RIDE_WAITING && other->place == rider->place;
        const float distance = taken ? -1 : vec_distance(place_in_car(crowd, link, rider), at);
        best = distance > farthest ? rider->place : best;
        farthest = max_float(distance, farthest);
    }
    rider->place = best;
}

static bool is_in_car(const Crowd *crowd, const Link *link, int32_t slot, float within)
{
    return distance_to_car(crowd->floors, link, link->car.stop, crowd_position(crowd, slot)) <= within;
}

/* With riders it goes on to the next stop at which anyone gets off or on. Else it goes to whoever has waited longest.
 */
static void choose_stop(const Crowd *crowd, Link *link)
{
    Car *car = &link->car;
    const int32_t aboard = riders_at_stage(link, RIDE_RIDING);
    int32_t steps = INT32_MAX;
    EACH_RIDER(rider, link) {
        const int32_t ahead = ((rider->stage == RIDE_RIDING ? rider->to : rider->from) - car->stop) * car->direction;
        const bool joins = aboard < link->capacity && direction_of(rider) == car->direction;
        if (aboard > 0 && ahead > 0 && (rider->stage == RIDE_RIDING || joins)) steps = min_int(steps, ahead);
    }
    car->stage = car->riders.count > 0 ? CAR_MOVING : CAR_IDLE;
    if (steps < INT32_MAX) {
        car->stop += steps * car->direction;
    } else if (car->riders.count > 0) {
        const Rider *first = car->riders.items;
        EACH_RIDER(rider, link)
            if (rider->stage == RIDE_RIDING) first = rider;
        car->stop = first->stage == RIDE_RIDING ? first->to : first->from;
        car->direction = direction_of(first);
    }
    car->until = (uint32_t)crowd->tick + (car->z == link->stops[car->stop].z ? 0 : DOOR_TICKS);
}

static void unload(Links *links, Link *link)
{
    const Crowd *crowd = links->crowd;
    Car *car = &link->car;
    car->stage = CAR_UNLOADING;
    car->until = (uint32_t)crowd->tick;
    for (int32_t i = car->riders.count - 1; i >= 0; i--) {
        const Rider *rider = &car->riders.items[i];
        if (rider->stage != RIDE_RIDING || rider->to != car->stop) continue;
        rider_alight(links, link, rider,
                     floors_real_position(crowd->floors, crowd_position(crowd, id_slot(rider->agent))));
        car->until = (uint32_t)crowd->tick + UNLOADING_TICKS;
    }
}

typedef struct CarVisit {
    const Crowd *crowd;
    const Link *link;
} CarVisit;

static bool is_not_leaving(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    const CarVisit *visit = context;
    const Agent *agent = &visit->crowd->agents[slot];
    return agent->ride_control != CONTROL_NONE || !order_is_walking(&agent->order) ||
           !is_in_car(visit->crowd, visit->link, slot, 0);
}

static bool has_emptied(const Crowd *crowd, const Link *link)
{
    const Box box = region_bounds(link->shape);
    const Vec2 shift = surface_shift(crowd->floors, link->stops[link->car.stop].floor);
    return crowd_visit(crowd, box_shifted(box, shift), is_not_leaving, &(CarVisit){crowd, link});
}

/* The list is in the order in which they came. An empty car goes the way of the first. */
static void call_riders(const Crowd *crowd, Link *link)
{
    Car *car = &link->car;
    int32_t taken = car->riders.count - riders_at_stage(link, RIDE_WAITING);
    EACH_RIDER(rider, link) {
        if (taken == link->capacity || rider->stage != RIDE_WAITING || rider->from != car->stop) continue;
        if (taken == 0) car->direction = direction_of(rider);
        if (direction_of(rider) != car->direction) continue;
        choose_place(crowd, link, rider);
        rider->stage = RIDE_CALLED;
        taken++;
    }
}

/* Whoever has not made it goes to the back of the queue. */
static void close_doors(Crowd *crowd, Link *link)
{
    for (int32_t i = 0, left = link->car.riders.count; left > 0; left--) {
        Rider *rider = &link->car.riders.items[i];
        const int32_t slot = id_slot(rider->agent);
        if (rider->stage == RIDE_CALLED && !is_in_car(crowd, link, slot, BY_THE_CAR)) {
            rider_requeue(link, i);
            continue;
        }
        if (rider->stage == RIDE_CALLED) {
            Vec2 real = floors_real_position(crowd->floors, crowd_position(crowd, slot));
            if (!level_fits(crowd->level, vec_add(real, link->surface.slot.shift), agent_radius(&crowd->agents[slot])))
                real = floors_real_position(crowd->floors, place_in_car(crowd, link, rider));
            rider_embark(crowd, link, rider, real);
        }
        i++;
    }
    choose_stop(crowd, link);
}

static void load(Crowd *crowd, Link *link)
{
    const bool is_late = tick_is_reached(link->car.until, crowd->tick);
    /* Those who come up meanwhile are let in during the first half. */
    if (!tick_is_reached(link->car.until - LOADING_TICKS / 2, crowd->tick)) call_riders(crowd, link);
    bool all_in = true;
    EACH_RIDER(rider, link) {
        if (rider->stage != RIDE_CALLED) continue;
        const int32_t slot = id_slot(rider->agent);
        const Vec2 real = floors_real_position(crowd->floors, crowd_position(crowd, slot));
        all_in &= rider_walk_up(crowd, rider, place_in_car(crowd, link, rider)) ||
                  (is_in_car(crowd, link, slot, 0) && level_fits(crowd->level, vec_add(real, link->surface.slot.shift),
                                                                 agent_radius(&crowd->agents[slot])));
    }
    if (all_in || is_late) close_doors(crowd, link);
}

void lift_step(Links *links, Link *link)
{
    const Crowd *crowd = links->crowd;
    Car *car = &link->car;
    const bool is_due = tick_is_reached(car->until, crowd->tick);
    if (car->stage == CAR_IDLE) choose_stop(crowd, link);
    if (car->stage == CAR_MOVING && is_due && car->z == link->stops[car->stop].z) unload(links, link);
    else if (car->stage == CAR_UNLOADING && (is_due || has_emptied(crowd, link))) {
        car->stage = CAR_LOADING;
        car->until = (uint32_t)crowd->tick + LOADING_TICKS;
    }
    if (car->stage == CAR_LOADING) load(links->crowd, link);
}

void lift_move(const Crowd *crowd, Link *link)
{
    Car *car = &link->car;
    if (car->stage != CAR_MOVING || !tick_is_reached(car->until, crowd->tick)) return;
    const float most = link->speed * TICK_SECONDS;
    const float left = link->stops[car->stop].z - car->z;
    car->climb = clamp_float(left, -most, most);
    car->z = fabsf(left) <= most ? link->stops[car->stop].z : car->z + car->climb;
    if (car->climb != 0 && fabsf(left) <= most) car->until = (uint32_t)crowd->tick + DOOR_TICKS;
}
