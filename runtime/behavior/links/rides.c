#include "behavior/links/rides.h"

#include "behavior/links/narrow_flights.h"
#include "behavior/links/ride_queues.h"
#include "behavior/population/displacement.h"
#include "crowd/defs/model.h"
#include "crowd/floors/link_ways.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"

/* In metres. */
static const float ON_THE_STOP = 0.3F;
static const float BY_THE_CAR = 1.2F;  /* from which the background gets on, and anybody whom time runs out for */
static const float LEAST_NEW_WAIT = 8; /* by which the cost of a queue must have changed, for ways to be found anew */
static const float JUMP_HEIGHT = 0.4F;
static const float TURN_SECONDS = 1; /* that one takes to step up to a link */

/* In ticks. */
enum {
    DOOR_TICKS = THRONG_TICKS_PER_SECOND,
    UNLOADING_TICKS = 5 * THRONG_TICKS_PER_SECOND,
    LOADING_TICKS = 12 * THRONG_TICKS_PER_SECOND,
    WAIT_REVIEW_TICKS = 2 * THRONG_TICKS_PER_SECOND
};

static int32_t count_at_stage(const Link *link, RideStage stage)
{
    int32_t count = 0;
    EACH_RIDER(rider, link) count += rider->stage == stage;
    return count;
}

static Vec2 real_stop(const Floors *floors, const Link *link, int32_t stop)
{
    return vec_sub(link->stops[stop].at, surface_shift(floors, link->stops[stop].floor));
}

/* Returns whether it is there. */
static bool walk_up(Crowd *crowd, Rider *rider, Vec2 place)
{
    const int32_t slot = id_slot(rider->agent);
    const Vec2 at = crowd_position(crowd, slot);
    const bool straight = crowd_in_columns(crowd, slot) && crowd_can_walk(crowd, slot, at, place);
    rider_control(crowd, slot, straight ? CONTROL_STEPS : CONTROL_WALKS, place);
    return vec_distance(at, place) < (crowd_in_columns(crowd, slot) ? ON_THE_STOP : BY_THE_CAR);
}

static void embark(Links *links, Link *link, Rider *rider, Vec2 real)
{
    Crowd *crowd = links->crowd;
    const int32_t slot = id_slot(rider->agent);
    agent_teleport(crowd, slot, vec_add(real, link->surface.slot.shift));
    rider_control(crowd, slot, CONTROL_STANDS, real);
    rider->stage = RIDE_RIDING;
    rider->since = (uint32_t)crowd->tick;
    crowd_report(crowd, slot, THRONG_EVENT_LINKING, link->surface.name->text);
}

static void alight(Links *links, Link *link, const Rider *rider, Vec2 real)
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

/* ---- Lifts ---- */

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
    const int32_t aboard = count_at_stage(link, RIDE_RIDING);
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
        alight(links, link, rider, floors_real_position(crowd->floors, crowd_position(crowd, id_slot(rider->agent))));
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
    int32_t taken = car->riders.count - count_at_stage(link, RIDE_WAITING);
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
static void close_doors(Links *links, Link *link)
{
    Crowd *crowd = links->crowd;
    for (int32_t i = 0, left = link->car.riders.count; left > 0; left--) {
        Rider rider = link->car.riders.items[i];
        const int32_t slot = id_slot(rider.agent);
        if (rider.stage == RIDE_CALLED && !is_in_car(crowd, link, slot, BY_THE_CAR)) {
            rider.stage = RIDE_WAITING;
            rider_drop(link, i);
            link->car.riders.items[link->car.riders.count++] = rider;
            continue;
        }
        if (rider.stage == RIDE_CALLED) {
            Vec2 real = floors_real_position(crowd->floors, crowd_position(crowd, slot));
            if (!level_fits(crowd->level, vec_add(real, link->surface.slot.shift), agent_radius(&crowd->agents[slot])))
                real = floors_real_position(crowd->floors, place_in_car(crowd, link, &rider));
            embark(links, link, &link->car.riders.items[i], real);
        }
        i++;
    }
    choose_stop(crowd, link);
}

static void load(Links *links, Link *link)
{
    Crowd *crowd = links->crowd;
    const bool is_late = tick_is_reached(link->car.until, crowd->tick);
    /* Those who come up meanwhile are let in during the first half. */
    if (!tick_is_reached(link->car.until - LOADING_TICKS / 2, crowd->tick)) call_riders(crowd, link);
    bool all_in = true;
    EACH_RIDER(rider, link) {
        if (rider->stage != RIDE_CALLED) continue;
        const int32_t slot = id_slot(rider->agent);
        const Vec2 real = floors_real_position(crowd->floors, crowd_position(crowd, slot));
        all_in &= walk_up(crowd, rider, place_in_car(crowd, link, rider)) ||
                  (is_in_car(crowd, link, slot, 0) && level_fits(crowd->level, vec_add(real, link->surface.slot.shift),
                                                                 agent_radius(&crowd->agents[slot])));
    }
    if (all_in || is_late) close_doors(links, link);
}

static void step_lift(Links *links, Link *link)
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
    if (car->stage == CAR_LOADING) load(links, link);
}

static void move_lift(const Crowd *crowd, Link *link)
{
    Car *car = &link->car;
    if (car->stage != CAR_MOVING || !tick_is_reached(car->until, crowd->tick)) return;
    const float most = link->speed * TICK_SECONDS;
    const float left = link->stops[car->stop].z - car->z;
    car->climb = clamp_float(left, -most, most);
    car->z = fabsf(left) <= most ? link->stops[car->stop].z : car->z + car->climb;
    if (car->climb != 0 && fabsf(left) <= most) car->until = (uint32_t)crowd->tick + DOOR_TICKS;
}

/* ---- From point to point ---- */

/* The next walks up while the last is still on the way. */
static void step_hop(Links *links, Link *link)
{
    Crowd *crowd = links->crowd;
    Rider *next = NULL;
    EACH_RIDER(rider, link)
        if (!next && rider->stage != RIDE_RIDING) next = rider;
    if (!next) return;
    const int32_t slot = id_slot(next->agent);
    if (next->stage == RIDE_WAITING || count_at_stage(link, RIDE_RIDING) > 0) next->since = (uint32_t)crowd->tick;
    next->stage = RIDE_CALLED;
    Vec2 place = link->stops[next->from].at;
    level_free_spot(crowd->level, place, agent_radius(&crowd->agents[slot]), 1, &place);
    const bool is_late = tick_is_reached(next->since + UNLOADING_TICKS, crowd->tick);
    const Vec2 at = crowd_position(crowd, slot);
    if (walk_up(crowd, next, place) || (is_late && vec_distance(at, place) < BY_THE_CAR)) {
        if (count_at_stage(link, RIDE_RIDING) > 0) return;
        const Vec2 origin = real_stop(crowd->floors, link, 0);
        link->car.offset = vec_sub(floors_real_position(crowd->floors, at), origin);
        link->car.z = link->stops[next->from].z;
        embark(links, link, next, origin);
    } else if (is_late) {
        Rider late = *next;
        late.stage = RIDE_WAITING;
        rider_drop(link, (int32_t)(next - link->car.riders.items));
        link->car.riders.items[link->car.riders.count++] = late;
    }
}

static void move_hop(Links *links, Link *link)
{
    const Crowd *crowd = links->crowd;
    Car *car = &link->car;
    const Rider *riding = NULL;
    EACH_RIDER(rider, link)
        if (rider->stage == RIDE_RIDING) riding = rider;
    if (!riding || !crowd_slot(crowd, riding->agent) ||
        crowd->tiers.frozen[crowd->agents[id_slot(riding->agent)].tier] ||
        surface_link(crowd->floors, floors_surface_at(crowd->floors, crowd_position(crowd, id_slot(riding->agent)))) !=
            link)
        return;
    const Vec2 end = real_stop(crowd->floors, link, riding->to);
    const float ticks = (float)max_int(ticks_from_seconds(link->duration), 1);
    const float done = (float)((uint32_t)crowd->tick - riding->since);
    if (link->scripted ? riding->finished : done >= ticks) {
        alight(links, link, riding, end);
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

/* ---- Both ---- */

/* Returns whether ways are to count another length for its queue. */
static bool review_wait(Link *link)
{
    const bool is_lift = link->type == THRONG_LINK_LIFT;
    const float round = is_lift ? 2 * LIFT_STOP_SECONDS + 1.5F * ride_seconds(link, 0, link->stop_count - 1)
                                : max_float(link->duration, TURN_SECONDS);
    const int32_t loads = count_at_stage(link, RIDE_WAITING) / (is_lift ? link->capacity : 1);
    const float wait = WALKING_PACE_OF_WAYS * round * (float)loads;
    const bool matters = fabsf(wait - link->car.wait) > max_float(LEAST_NEW_WAIT, 0.3F * link->car.wait);
    if (!matters && (link->car.riders.count > 0 || link->car.wait == 0)) return false;
    link->car.wait = wait;
    return true;
}

void rides_tick(Links *links)
{
    Crowd *crowd = links->crowd;
    Floors *floors = crowd->floors;
    const bool steps = crowd->tick % STEER_TICKS == 0;
    Link *const end = floors->links.items + floors->links.count;
    for (Link *link = floors->links.items; link < end; link++) {
        link->car.step = vec(0, 0);
        link->car.climb = 0;
        if (link->type == THRONG_LINK_LIFT) move_lift(crowd, link);
        else if (!link_is_flight(link)) move_hop(links, link);
        if (steps) ride_queue_prune(links, link);
    }
    const bool reviews = crowd->tick % WAIT_REVIEW_TICKS == 0 && floors_reserve_crossings(floors, links->level);
    bool waits_changed = false;
    for (Link *link = floors->links.items; steps && link < end; link++) {
        if (!link_is_flight(link) || flight_takes_turns(crowd, link)) ride_queue_enlist(links, link);
        if (link_is_flight(link)) flight_give_turns(crowd, link);
        else (link->type == THRONG_LINK_LIFT ? step_lift : step_hop)(links, link);
        ride_queue_direct(links, link);
        waits_changed |= reviews && !link_is_flight(link) && review_wait(link);
    }
    if (waits_changed) floors_set_crossings(floors, links->level);
}

void rides_finish(Crowd *crowd, int32_t slot)
{
    const Link *link = crowd->floors
                           ? surface_link(crowd->floors, floors_surface_at(crowd->floors, crowd_position(crowd, slot)))
                           : NULL;
    if (!link) return;
    EACH_RIDER(rider, link) rider->finished |= rider->agent == crowd_id(crowd, slot);
}

void ride_release_all(Crowd *crowd, Link *link)
{
    EACH_RIDER(rider, link)
        if (crowd_slot(crowd, rider->agent)) rider_release(crowd, link, rider);
    link->car.riders.count = 0;
}
