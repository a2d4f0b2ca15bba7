#include "motion/steering/flight.h"

#include "crowd/defs/model.h"
#include "crowd/floors/across_seams.h"
#include "crowd/store/flyers.h"
#include "level/shapes/region_pieces.h"
#include "motion/following/path_walking.h"
#include "motion/steering/flight_detour.h"
#include "motion/steering/mix.h"

static const float CRUISE = 0.3F;       /* share of the gap to its full speed that a roaming flyer makes up */
static const float LEVELLING = 0.5F;    /* share of its climb that it sheds */
static const float HOMING = 0.15F;      /* m/s per metre from its preferred altitude */
static const float BAND_RATE = 0.7F;    /* m/s per metre left to the top or bottom of its band */
static const float LOOK_SECONDS = 0.7F; /* beyond the distance that it needs to turn */
static const float NEAR_ENOUGH = 1.0F;  /* m */

int32_t flight_task_count(const Crowd *crowd)
{
    return crowd->tiers.frozen[THRONG_TIER_MID] ? 0 : (crowd->flyers.count + TASK_FLYERS - 1) / TASK_FLYERS;
}

/* ---- Orders ---- */

/* Takes a decision to fly straight to the point round whatever is in the way. */
static Decision find_a_way(const Airspace *air, Flyer *flyer, const FlightPose *pose, const Order *order, Vec2 point,
                           Decision decision)
{
    const Target *target = order->target;
    const Vec2 goal = target_is_region(target) ? box_center(region_bounds(target->region)) : point;
    detour_step(&flyer->detour, air, flyer, pose, point, goal, &decision.preferred);
    if (!detour_has_failed(&flyer->detour, air)) return decision;
    flyer->detour = (FlightDetour){0};
    if (!order->partial) decision.result = RESULT_UNREACHABLE;
    return decision;
}

/* Of its parts on the flyer's floor, or else of all: exits may lie on several. */
static Vec2 nearest_on_floor(const Floors *floors, const Region *region, Vec2 at)
{
    Vec2 nearest = region_nearest(region, at);
    if (floors_on_one_surface(floors, at, nearest)) return nearest;
    int32_t count;
    const Piece *pieces = region_pieces(region, &count);
    float least = INFINITY;
    for (int32_t i = 0; i < count; i++) {
        const Vec2 point = piece_nearest(&pieces[i], at);
        if (vec_distance(point, at) >= least || !floors_on_one_surface(floors, at, point)) continue;
        least = vec_distance(point, at);
        nearest = point;
    }
    return nearest;
}

/* It keeps to the floor that it is over, and circles where it is. */
static Decision give_up_on_floor(const FlightPose *pose, const Flyer *flyer, const Order *order)
{
    return (Decision){.preferred = vec_scale(vec_right(pose->facing), flyer->min_speed),
                      .result = order_is_walking(order) ? RESULT_UNREACHABLE : RESULT_NONE};
}

/* It cannot stop, so it goes on making for its target once it has arrived, and circles there. */
static Decision decide_flying(const Crowd *crowd, const Airspace *air, Flyer *flyer, const FlightPose *pose,
                              Agent *agent)
{
    const Order *order = &agent->order;
    if (!order_is_walking(order) || order->verb == VERB_BE_LED) flyer->detour = (FlightDetour){0};
    const Target *target = order->target;
    const bool wakes = agent->wake_tick && tick_is_reached(agent->wake_tick, crowd->tick);
    if (!target || wakes) return (Decision){.preferred = pose->velocity, .result = wakes ? RESULT_WAKE : RESULT_NONE};
    if (order->verb == VERB_BE_LED) return (Decision){.preferred = order->led.velocity};
    Vec2 point = {0};
    if (target_is_point(target) ? !order_point(crowd, agent, &point) : !target->region)
        return (Decision){.preferred = pose->velocity, .result = RESULT_TARGET_GONE};
    if (order->verb == VERB_WALK_PATH) {
        const Path *path = target->path;
        if (!floors_on_one_surface(crowd->floors, pose->position, path->samples[0]))
            return give_up_on_floor(pose, flyer, order);
        const Walker walker = {agent,         flyer->slot,      pose->position, pose->velocity,
                               flyer->radius, flyer->max_speed, .stall = 0};
        const Vec2 preferred = decide_along_path(crowd, &walker).preferred;
        if (path->loop || order->path.sample < path->count - 1) return (Decision){.preferred = preferred};
        point = path->samples[path->count - 1];
    } else if (!target_is_point(target)) {
        point = nearest_on_floor(crowd->floors, target->region, pose->position);
    }
    point = floors_carry_over(crowd->floors, pose->position, point);
    if (!floors_on_one_surface(crowd->floors, pose->position, point)) return give_up_on_floor(pose, flyer, order);

    /* A point inside its tightest circle is as near as it will get. */
    const float distance = vec_distance(point, pose->position);
    const float circle = max_float(NEAR_ENOUGH, 1.1F * flyer->min_speed / flyer->turn_rate);
    const bool enters = target_is_region(target) && region_area(target->region) > circle * circle;
    const bool arrives =
        order_is_walking(order) && distance <= max_float(order->within, enters ? flyer->radius : circle);
    const float pace = min_float(flyer->max_speed, flyer->min_speed + distance * 0.3F * flyer->turn_rate);
    const Vec2 preferred = distance > 0 ? vec_scale(vec_sub(point, pose->position), pace / distance) : pose->velocity;
    if (order->phase == PHASE_FAILED && order->failed_at != (uint16_t)level_change_count(crowd->level))
        return (Decision){.preferred = preferred, .result = RESULT_UNDER_WAY};
    const Decision decision = {.preferred = preferred, .result = arrives ? RESULT_ARRIVED : RESULT_NONE};
    return order_is_walking(order) && !arrives ? find_a_way(air, flyer, pose, order, point, decision) : decision;
}

/* ---- Deciding ---- */

static void advance_to(const Flyers *flyers, int32_t *sorted, uint64_t key)
{
    if (*sorted < 0) *sorted = flyers_seek(flyers, key);
    while (*sorted < flyers->count && flyers->grid.keys[*sorted] < key) ++*sorted;
}

static const FlightWindows UNSEARCHED = {{-1, -1, -1}, {-1, -1, -1}, {-1, -1, -1}};

/* Flyers must come in the grid's order, though some may be skipped. */
static void slide_windows(FlightWindows *windows, const Flyers *flyers, Vec2 at)
{
    const FlyerGrid *grid = &flyers->grid;
    const int32_t row = flyers_row(grid, at.y);
    const uint64_t reach = flyers_key(grid, 0, grid->origin.x + grid->reach) + FLYER_KEY_STEP;
    for (int32_t i = 0; i < COUNT_OF(windows->from); i++) {
        const uint64_t own = flyers_key(grid, row + i - 1, at.x);
        const uint64_t start = flyers_key(grid, row + i - 1, -INFINITY);
        const uint64_t end = flyers_key(grid, row + i - 1, INFINITY);
        advance_to(flyers, &windows->from[i], own - start > reach ? own - reach : start);
        advance_to(flyers, &windows->middle[i], own);
        advance_to(flyers, &windows->to[i], (end - own > reach ? own + reach : end) + FLYER_KEY_STEP);
    }
}

typedef struct FlightInputs {
    Mover mover;
    float delta_climb;
    OrderResult result;
} FlightInputs;

static FlightInputs gather_inputs(const Crowd *crowd, const Airspace *air, Flyer *flyer, const FlightPose *pose,
                                  Agent *agent, FlightWindows *windows, ThrongSimd simd)
{
    const Flyers *flyers = &crowd->flyers;
    const Decision decision = decide_flying(crowd, air, flyer, pose, agent);
    FlightInputs inputs = {mover_of(crowd, flyer->slot, pose->position, pose->velocity, pose->facing), 0,
                           decision.result};
    inputs.mover.airborne = true;
    inputs.mover.step = STEER_TICKS * TICK_SECONDS;
    inputs.mover.state = agent->order.target ? MOVER_ORDERED : MOVER_ROAMING;
    inputs.mover.order = decision.preferred;
    if (flyer->reach == 0) return inputs;
    slide_windows(windows, flyers, pose->position);
    inputs.delta_climb = WIDE_PICK(simd, flock_aloft)(crowd, windows, pose, &inputs.mover);
    return inputs;
}

Mover mover_in_flight(const Crowd *crowd, int32_t slot, ThrongSimd simd)
{
    Agent copy = crowd->agents[slot];
    FlightWindows windows = UNSEARCHED;
    Flyer flyer = crowd->flyers.items[flyer_index(crowd, slot)];
    const FlightPose *pose = &crowd->flyers.poses[flyer_index(crowd, slot)];
    const Airspace air = airspace_of(&crowd->flyers, &flyer, pose);
    return gather_inputs(crowd, &air, &flyer, pose, &copy, &windows, simd).mover;
}

static bool can_fly(const Airspace *air, const FlightPose *pose, float turn, float distance, float clearance)
{
    const Vec2 to = vec_along(pose->position, vec_turn(vec_from_angle(turn), pose->facing), distance);
    return airspace_is_clear(air, to, clearance);
}

/* Returns the turn to make: the preferred one, or else the least that finds a clear way. Each bird passes a tower on
 * the side that is nearer for it, and so a flock splits. */
static float turn_clear_of_walls(const Airspace *air, const Flyer *flyer, const FlightPose *pose, float preferred_turn)
{
    const float clearance = flyer->radius + WALL_MARGIN;
    const float lead = clamp_float(preferred_turn, -SEARCH_ANGLE, SEARCH_ANGLE);
    const float side = pose->turn < 0 ? -1 : 1;
    float look = pose->speed * (LOOK_SECONDS + 1 / flyer->turn_rate) + flyer->radius;
    if (can_fly(air, pose, lead, look, clearance)) return preferred_turn;
    /* In a tight place it makes do with a shorter way. */
    for (int32_t halvings = 0; halvings < 3; halvings++) {
        for (int32_t step = 0; step <= 2 * SEARCH_STEPS; step++) {
            const int32_t away = (step + 1) / 2;
            const float turn = (step % 2 ? side : -side) * (float)away * SEARCH_ANGLE;
            if (can_fly(air, pose, turn, look, clearance)) return clamp_float(1.5F * turn, -3, 3);
        }
        look /= 2;
    }
    return side * PI / 2;
}

static float choose_climb(const Skyline *skyline, const Flyer *flyer, const FlightPose *pose,
                          const FlightInputs *inputs)
{
    const Mover *mover = &inputs->mover;
    const float steadied = 1 / max_float(mover->alignment_gain * min_float(mover->rate * mover->step, 1), 1);
    /* What is in its way may be low enough to cross. */
    const float altitude = flyer->detour.side != 0 ? flyer->high : flyer->preferred_altitude;
    const float preferred_climb =
        (1 - LEVELLING) * pose->climb + inputs->delta_climb * steadied + HOMING * (altitude - pose->altitude);
    const bool far_above =
        skyline_is_open(skyline, (Box){pose->position, pose->position}, max_float(flyer->low - WALL_MARGIN, 0));
    const float roof = far_above ? 0 : skyline_roof(skyline, pose->position);
    const float floor = roof > 0 ? max_float(flyer->low, min_float(roof + WALL_MARGIN, flyer->high)) : flyer->low;
    const float rate = min_float(BAND_RATE, flyer->response / 4);
    const float banded =
        clamp_float(preferred_climb, rate * (floor - pose->altitude), rate * (flyer->high - pose->altitude));
    /* From outside the band it makes for the inside, which it would otherwise only approach. */
    const float outside = (float)(pose->altitude < floor) - (float)(pose->altitude > flyer->high);
    return clamp_float(banded + outside * rate * WALL_MARGIN, -flyer->climb_rate, flyer->climb_rate);
}

/* Whether nothing can be in its way, beside or below it, before it decides again. */
static bool is_in_open_air(const Skyline *skyline, const Flyer *flyer, const FlightPose *pose)
{
    const float seconds = 1.01F * STEER_TICKS * TICK_SECONDS;
    const Box near = box_around(pose->position, flyer->radius + max_float(pose->speed, flyer->target_speed) * seconds);
    return skyline_is_open(skyline, near,
                           pose->altitude + min_float(min_float(pose->climb, flyer->target_climb), 0) * seconds);
}

static void decide(const SteeringPass *pass, int32_t index, FlightWindows *windows, ThrongSimd simd)
{
    const Crowd *crowd = pass->crowd;
    const Flyers *flyers = &crowd->flyers;
    const FlightPose *pose = &flyers->poses[index];
    Flyer *flyer = &flyers->items[index];
    Agent *agent = &crowd->agents[flyer->slot];
    const Airspace air = airspace_of(flyers, flyer, pose);
    const FlightInputs inputs = gather_inputs(crowd, &air, flyer, pose, agent, windows, simd);
    agent->result = (uint8_t)inputs.result;
    flyer->has_result = inputs.result != RESULT_NONE;

    const Mover *mover = &inputs.mover;
    Vec2 preferred = steer_mix(pass, mover, NULL);
    Vec2 allowed;
    if (air.is_astray && airspace_way_back(&air, crowd->things, agent->profile, &allowed))
        preferred = vec_scale(vec_unit(vec_sub(allowed, pose->position)), flyer->max_speed);
    const float preferred_turn =
        vec_angle(vec(vec_dot(mover->heading, preferred), vec_cross(mover->heading, preferred)));
    const float pace = vec_length(preferred);
    const float cruising =
        mover->state == MOVER_ROAMING && flyer->min_speed > 0 ? CRUISE * (flyer->max_speed - pace) : 0;
    flyer->turn_left = turn_clear_of_walls(&air, flyer, pose, preferred_turn);
    flyer->target_speed = max_float(pace + cruising, flyer->min_speed);
    flyer->target_climb = choose_climb(flyers->skyline, flyer, pose, &inputs);
    flyer->open_ticks = !air.mask && !air.is_astray && is_in_open_air(flyers->skyline, flyer, pose) ? STEER_TICKS : 0;
}

/* Flyers are taken in the grid's order, which is not how they are stored, so each is prefetched a little ahead. */
void flight_decide(const SteeringPass *pass, int32_t task, ThrongSimd simd)
{
    const Crowd *crowd = pass->crowd;
    const Flyers *flyers = &crowd->flyers;
    const int32_t turn = (int32_t)(crowd->tick % STEER_TICKS);
    int32_t due[TASK_FLYERS];
    int32_t count = 0;
    for (int32_t sorted = task * TASK_FLYERS; sorted < min_int((task + 1) * TASK_FLYERS, flyers->count); sorted++) {
        due[count] = (int32_t)(uint32_t)flyers->grid.keys[sorted];
        count += flyers->items[due[count]].slot % STEER_TICKS == turn;
    }
    FlightWindows windows = UNSEARCHED;
    for (int32_t i = 0; i < count; i++) {
        const int32_t soon = due[min_int(i + 2, count - 1)];
        const Agent *record = &crowd->agents[flyers->items[soon].slot];
        prefetch(&flyers->poses[soon]);
        prefetch(&record->profile);
        prefetch(&record->numbers);
        prefetch(&record->result);
        decide(pass, due[i], &windows, simd);
    }
}
