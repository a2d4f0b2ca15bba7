#include "behavior/activities/wayfinding.h"

#include "behavior/activities/direction_choice.h"
#include "behavior/activities/leading.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/entries.h"

/* What a way can score for each of its merits. */
static const float FOR_BEARING = 1.0F, FOR_WIDTH = 2.2F, FOR_DEPTH = 0.7F, FOR_KEEPING_ON = 0.35F, FOR_NOVELTY = 1.3F;

static const float WIDE = 5.0F;        /* m between the walls of a way that could not be more inviting */
static const float RECALL = 4.0F;      /* m from where it has been, within which a place looks familiar */
static const float GOAL_SIGHT = 15.0F; /* m */
static const float NEXT_LEG = 1.5F;    /* m before the end of a leg, where it would begin to slow down */
static const float LOOKS = 0.3F;       /* chance of a stop after each leg, for the most curious */
static const float GLANCE = 1.1F;      /* radians to either side */
static const double LOOK_SECONDS = 3;

enum { LEGS_UNTIL_ASKING = 24 /* that bring it no nearer */ };

typedef struct Bearings {
    const Level *level;
    const Trail *trail;
    Vec2 heading;
    Vec2 to_goal; /* zero for an explorer */
} Bearings;

static Trail *trail_of(const Activities *activities, const Person *person)
{
    return &activities->trails.items[person->trip.trail - 1];
}

static bool have_trail(Activities *activities, Person *person)
{
    if (person->trip.trail) return true;
    if (!activities->free_trail) {
        if (!ARRAY_PUSH(activities->crowd->memory, activities->trails, (Trail){0})) return false;
        activities->free_trail = activities->trails.count;
    }
    person->trip.trail = activities->free_trail;
    activities->free_trail = trail_of(activities, person)->next_free;
    trail_of(activities, person)->count = 0;
    return true;
}

void trip_forget(Activities *activities, Person *person)
{
    if (!person->trip.trail) return;
    trail_of(activities, person)->next_free = activities->free_trail;
    activities->free_trail = person->trip.trail;
}

static float familiarity_of(const Trail *trail, Vec2 point)
{
    float sum = 0;
    for (int32_t i = 0; i < min_int(trail->count, TRAIL_LENGTH); i++)
        sum += max_float(0, 1 - vec_distance_squared(trail->points[i], point) / (RECALL * RECALL));
    return sum;
}

static float width_at(const Level *level, Vec2 point, Vec2 direction)
{
    const SideWalls flanks = level_side_walls(level, point, direction, WIDE);
    const float left = vec_length(flanks.left);
    const float right = vec_length(flanks.right);
    /* Brushing along a wall makes any way feel narrow. */
    return 0.6F * min_float(left + right, WIDE) + 0.4F * min_float(2 * min_float(left, right), WIDE);
}

static float appeal_at_most(const void *context, Vec2 direction)
{
    const Bearings *bearings = context;
    return FOR_BEARING * vec_dot(direction, bearings->to_goal) +
           FOR_KEEPING_ON * vec_dot(direction, bearings->heading) + FOR_WIDTH + FOR_DEPTH;
}

static float appeal(const void *context, const Prospect *way)
{
    const Bearings *bearings = context;
    const Vec2 middle = vec_lerp(way->from, way->end, 0.6F);
    const Vec2 beyond = vec_along(way->from, way->direction, way->depth);
    const float width = min_float(width_at(bearings->level, middle, way->direction),
                                  width_at(bearings->level, way->end, way->direction));
    const float familiar = familiarity_of(bearings->trail, way->end) + 0.5F * familiarity_of(bearings->trail, beyond);
    return appeal_at_most(context, way->direction) - FOR_WIDTH * (1 - width / WIDE) -
           FOR_DEPTH * (1 - way->depth / OUTLOOK_METRES) - FOR_NOVELTY * familiar;
}

static bool take_leg(Activities *activities, Person *person, Vec2 to_goal)
{
    Crowd *crowd = activities->crowd;
    Trip *trip = &person->trip;
    Trail *trail = trail_of(activities, person);
    const Vec2 at = crowd_position(crowd, person->slot);
    const Bearings bearings = {crowd->level, trail, trip->heading, to_goal};
    Vec2 end;
    const Taste taste = {vec_along(vec_scale(to_goal, FOR_BEARING), trip->heading, FOR_KEEPING_ON), appeal_at_most,
                         appeal, &bearings};
    if (!outlook_choose(crowd, person->slot, &taste, &end)) return false;
    trail->points[trail->count++ % TRAIL_LENGTH] = at;
    trip->heading = vec_unit(vec_sub(end, at));
    trip->stage = TRIP_WALKING;
    return person_step(activities, person, end);
}

static void stop_to_look(Crowd *crowd, Person *person)
{
    person->trip.stage = TRIP_LOOKING;
    person->trip.look_until = tick_after(crowd, LOOK_SECONDS);
    person_pause(crowd, person);
}

/* To one side, and then the other. */
static void look_around(Crowd *crowd, const Person *person)
{
    const bool first_half = (int32_t)(person->trip.look_until - tick_after(crowd, LOOK_SECONDS / 2)) > 0;
    const Vec2 way = vec_from_angle(vec_angle(person->trip.heading) + (first_half ? -GLANCE : GLANCE));
    person_look_at(crowd, person, vec_along(crowd_position(crowd, person->slot), way, OUTLOOK_METRES));
}

/* Walks or looks, and returns whether it is time for the next leg. */
static bool is_ready_for_a_leg(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[person->slot];
    if (person->trip.stage == TRIP_LOOKING) {
        look_around(crowd, person);
        return tick_has_come(crowd, person->trip.look_until);
    }
    if (person->halted || !order_is_approaching(&agent->order)) return true;
    const float left = vec_distance(crowd_position(crowd, person->slot), agent->order.spot);
    const Trail *trail = trail_of(activities, person);
    const float leg = vec_distance(trail->points[(trail->count - 1) % TRAIL_LENGTH], agent->order.spot);
    if (left > min_float(NEXT_LEG, 0.4F * leg)) return false;
    if (hash_unit(crowd_random_bits(crowd, person->slot)) >=
        LOOKS * agent_trait(crowd, person->slot, THRONG_TRAIT_CURIOSITY))
        return true;
    stop_to_look(crowd, person);
    return false;
}

static bool set_out(Activities *activities, Person *person)
{
    Trip *trip = &person->trip;
    if (!have_trail(activities, person)) return false;
    trip->stage = TRIP_WALKING;
    trip->heading = vec_from_angle(crowd_motion(activities->crowd, person->slot).heading);
    trip->nearest = INFINITY;
    trip->legs_lost = 0;
    person->halted = true;
    return true;
}

bool trip_explore(Activities *activities, int32_t slot, double seconds)
{
    Person *person = person_make(activities, slot);
    if (!person || !set_out(activities, person)) return false;
    order_stop(activities->orders, slot);
    person->trip.exploring = true;
    person->trip.explore_until = tick_after(activities->crowd, seconds);
    return true;
}

static TripProgress explore(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    if (!is_ready_for_a_leg(activities, person)) return TRIP_ON;
    if (tick_has_come(crowd, person->trip.explore_until)) return TRIP_EXPLORED;
    if (!take_leg(activities, person, vec(0, 0))) stop_to_look(crowd, person);
    return TRIP_ON;
}

void trip_end(Person *person)
{
    person->trip.stage = TRIP_NONE;
    person->trip.exploring = false;
    person->trip.order = 0;
}

void trip_take_up(Activities *activities, Person *person, const Trip *trip)
{
    Crowd *crowd = activities->crowd;
    person->trip = *trip;
    if (trip->stage == TRIP_WALKING) person_step(activities, person, crowd->agents[person->slot].order.spot);
    if (trip->stage == TRIP_LOOKING) person_pause(crowd, person);
}

/* Each place is one that it knows, or one that it does not. */
static bool knows_the_way(const Crowd *crowd, int32_t slot)
{
    const uint64_t draw =
        hash_mix(hash_mix(crowd->seed, crowd_id(crowd, slot)), crowd->agents[slot].order.target->hash);
    return hash_unit(draw) < agent_trait(crowd, slot, THRONG_TRAIT_FAMILIARITY);
}

/* The goal is in sight, or it is round the corner, or there is no way at all, which its order will report. */
static bool is_done_searching(const Activities *activities, const Person *person, Vec2 goal)
{
    const Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[person->slot];
    const Vec2 at = crowd_position(crowd, person->slot);
    Vec2 direction;
    const Flow flow = agent->order.field == NO_FIELD ? FLOW_PENDING
                                                     : fields_flow(activities->orders->fields, agent->order.field, at,
                                                                   agent_radius(agent), &direction);
    return (flow != FLOW_ONWARD && flow != FLOW_PENDING) || vec_distance(at, goal) <= agent->order.within ||
           (vec_distance(at, goal) < GOAL_SIGHT && person_is_near(crowd, person, goal, GOAL_SIGHT));
}

static bool search(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Trip *trip = &person->trip;
    const Vec2 at = crowd_position(crowd, person->slot);
    const Vec2 goal = region_nearest(crowd->agents[person->slot].order.target->region, at);
    if (!trip->stranger || is_done_searching(activities, person, goal)) return false;
    if (!is_ready_for_a_leg(activities, person)) return true;
    const float distance = vec_distance(at, goal);
    trip->legs_lost = distance < trip->nearest - 1 ? 0 : trip->legs_lost + 1;
    trip->nearest = min_float(trip->nearest, distance);
    return trip->legs_lost < LEGS_UNTIL_ASKING && take_leg(activities, person, vec_unit(vec_sub(goal, at)));
}

TripProgress trip_go_on(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    Trip *trip = &person->trip;
    const Agent *agent = &crowd->agents[person->slot];
    if (trip->exploring) return explore(activities, person);
    const Target *target = agent->order.target;
    const bool has_goal = target && target_has_region(target) && !crowd_is_flying(crowd, person->slot);
    if (trip->stage != TRIP_NONE && !(has_goal && target->hash == trip->order)) {
        trip_end(person);
        person->led = false;
    }
    if (trip->stranger && has_goal && target->hash != trip->order && agent->order.means == MEANS_FIELD &&
        !person->led) {
        trip->order = target->hash;
        if (!knows_the_way(crowd, person->slot) && set_out(activities, person)) trail_of(activities, person)->count = 0;
    }
    if (trip->stage == TRIP_NONE) return TRIP_OFF;
    if (search(activities, person)) return TRIP_ON;
    trip->stage = TRIP_NONE;
    person_release(activities, person);
    return TRIP_OFF;
}

uint64_t trip_hash(const Activities *activities, const Person *person, uint64_t hash)
{
    const Trip *trip = &person->trip;
    const Trail *trail = trip->trail ? trail_of(activities, person) : NULL;
    for (int32_t i = 0; trail && i < min_int(trail->count, TRAIL_LENGTH); i++)
        hash = hash_double(hash_double(hash, trail->points[i].x), trail->points[i].y);
    const uint64_t parts[] = {trip->order,      trip->stage,         trip->legs_lost,
                              trip->look_until, trip->explore_until, trip->exploring};
    return hash_words(hash, parts, COUNT_OF(parts));
}
