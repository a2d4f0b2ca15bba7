#include "world/debug/inspection.h"

#include "crowd/floors/floor_walls.h"
#include "crowd/store/crowd_search.h"
#include "motion/following/walking.h"
#include "motion/steering/flight.h"
#include "motion/steering/mix.h"
#include "motion/steering/steering.h"

/* Path following writes to the agent's record and its route follower, so the first is copied and the second restored.
 */
static Vec2 preferred_by_order(const FollowingPass *pass, const Mover *mover)
{
    const Crowd *crowd = pass->crowd;
    Agent copy = crowd->agents[mover->slot];
    const Walker walker = {
        .agent = &copy,
        .slot = mover->slot,
        .position = mover->position,
        .velocity = mover->velocity,
        .radius = mover->radius,
        .speed = mover->speed,
    };
    if (!order_is_walking(&copy.order)) return vec(0, 0);
    RouteFollower *follower = copy.order.follower ? &pass->followers->list.items[copy.order.follower - 1] : NULL;
    const RouteFollower before = follower ? *follower : (RouteFollower){0};
    const Vec2 preferred = decide_walking(pass, &walker).preferred;
    if (follower) *follower = before;
    return preferred;
}

bool inspect_mover(const DebugView *world, int32_t slot, Mover *out_mover)
{
    const Crowd *crowd = world->crowd;
    if (crowd_is_flying(crowd, slot)) {
        *out_mover = mover_in_flight(crowd, slot, world->simd);
        return true;
    }
    if (crowd->agents[slot].body || !crowd_in_columns(crowd, slot) || mover_state(crowd, slot) == MOVER_FROZEN)
        return false;
    *out_mover = mover_at_index(crowd, crowd->entries[slot]);
    if (out_mover->steering->uses == 0 && !is_pushed(&crowd->pushes, slot)) return false;
    out_mover->order = preferred_by_order(&world->following, out_mover);
    WIDE_PICK(world->simd, flock_alone)(crowd, out_mover);
    return true;
}

DecidedVelocity inspect_velocity(const Crowd *crowd, int32_t slot)
{
    if (crowd->agents[slot].body || !crowd_in_columns(crowd, slot))
        return (DecidedVelocity){.preferred = crowd_velocity(crowd, slot)};
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    const Vec2 preferred = vec(c->preferred_vx[index], c->preferred_vy[index]);
    return (DecidedVelocity){preferred, vec_sub(vec(c->target_vx[index], c->target_vy[index]), preferred)};
}

static ThrongForce force_out(const Crowd *crowd, const Mover *mover, ThrongBehavior behavior, Vec2 change, float share)
{
    const Vec2 force = vec_scale(change, mover->mass * mover->rate);
    return (ThrongForce){.behavior = behavior,
                         .x = units_length_out(&crowd->units, force.x),
                         .y = units_length_out(&crowd->units, force.y),
                         .share = share};
}

int32_t inspect_forces(const DebugView *world, int32_t slot, ThrongForce *out_forces, int32_t capacity,
                       ThrongForce *out_total)
{
    const Crowd *crowd = world->crowd;
    Mover mover;
    SteeringMix mix;
    *out_total = (ThrongForce){0};
    if (!inspect_mover(world, slot, &mover)) return 0;
    *out_total = force_out(crowd, &mover, 0, vec_sub(steer_mix(&world->steering, &mover, &mix), mover.velocity), 1);
    int32_t count = 0;
    for (int32_t i = 0; i < mover.steering->count && count < capacity; i++) {
        const ThrongBehavior type = mover.steering->behaviors[i].type;
        if (type == THRONG_BEHAVIOR_ORDER && !order_is_walking(&crowd->agents[slot].order)) continue;
        if (type == THRONG_BEHAVIOR_PUSH && !is_pushed(&crowd->pushes, slot)) continue;
        out_forces[count++] = force_out(crowd, &mover, type, mix.outputs[i].delta_v, mix.shares[i]);
    }
    return count;
}

static ThrongGuidance guidance_of(const Agent *agent)
{
    if (agent_squad(agent)) return THRONG_GUIDANCE_SQUAD;
    if (!order_is_walking(&agent->order)) return THRONG_GUIDANCE_NONE;
    if (agent->order.progress.detour) return THRONG_GUIDANCE_ROUTE;
    switch (agent->order.means) {
    case MEANS_FIELD: return THRONG_GUIDANCE_FIELD;
    case MEANS_ROUTE: return THRONG_GUIDANCE_ROUTE;
    case MEANS_PATH: return THRONG_GUIDANCE_PATH;
    default: return THRONG_GUIDANCE_STRAIGHT;
    }
}

static ThrongOrderType order_type_of(OrderVerb verb)
{
    switch (verb) {
    case VERB_WALK_PATH: return THRONG_ORDER_FOLLOW;
    case VERB_LEAVE: return THRONG_ORDER_LEAVE;
    case VERB_BE_LED: return THRONG_ORDER_SQUAD;
    default: return THRONG_ORDER_GO;
    }
}

static void describe_target(const Crowd *crowd, int32_t slot, const Target *target, ThrongOrderInfo *info)
{
    const Agent *agent = &crowd->agents[slot];
    const Place *place = &target->place;
    info->type = order_type_of(agent->order.verb);
    info->name = name_text(place->name);
    info->agent = place->type == PLACE_AGENT ? place->agent : 0;
    Vec2 point = crowd_position(crowd, slot);
    if (target->region && !target_is_point(target))
        point = region_nearest(target->region,
                               floors_seen_from(crowd->floors, region_nearest(target->region, point), point));
    else if (agent->order.cut_off) crowd_locate(crowd, place, point, &point);
    else if (place->type == PLACE_POINT || place->type == PLACE_AGENT) order_point(crowd, agent, &point);
    const Location location = floors_locate(crowd->floors, point);
    info->x = units_x_out(&crowd->units, location.real.x);
    info->y = units_y_out(&crowd->units, location.real.y);
    info->floor = location_name(crowd->floors, location);
}

ThrongOrderInfo inspect_order(const Orders *orders, int32_t slot)
{
    const Crowd *crowd = orders->crowd;
    const Agent *agent = &crowd->agents[slot];
    const DecidedVelocity decided = inspect_velocity(crowd, slot);
    const int32_t ticks_left = agent->wake_tick ? (int32_t)(agent->wake_tick - (uint32_t)crowd->tick) : 0;
    ThrongOrderInfo filled = {
        .guidance = guidance_of(agent),
        .on_routine = agent_is_on_routine(agent) && agent->profile->traits.routine,
        .lingers = (double)max_int(ticks_left, 0) / THRONG_TICKS_PER_SECOND,
        .wish_x = units_length_out(&crowd->units, decided.preferred.x),
        .wish_y = units_length_out(&crowd->units, decided.preferred.y),
        .dodge_x = units_length_out(&crowd->units, decided.avoidance.x),
        .dodge_y = units_length_out(&crowd->units, decided.avoidance.y),
    };
    if (agent->order.target) describe_target(crowd, slot, order_wanted_target(orders, slot), &filled);
    return filled;
}

/* One on the ground stays as it is, since it may have said no floor. `kept` holds its shapes. */
static bool make_real(const Floors *floors, const Place *own, ThrongPlace *place, Region **kept)
{
    if (place->type != THRONG_PLACE_POINT && place->type != THRONG_PLACE_SHAPES) return true;
    const bool is_point = place->type == THRONG_PLACE_POINT;
    const Vec2 point = is_point ? own->point : box_center(region_bounds(own->region));
    const Surface *surface = floors_surface(floors, floors_surface_at(floors, point));
    if (floors_surface_at(floors, point) == GROUND_FLOOR) return true;
    place->type = is_point ? THRONG_PLACE_FLOOR_POINT : THRONG_PLACE_FLOOR_SHAPES;
    place->name = surface->name->text;
    if (is_point) {
        place->x -= units_length_out(&floors->units, surface->slot.shift.x);
        place->y -= units_length_out(&floors->units, surface->slot.shift.y);
        return true;
    }
    region_release(*kept);
    *kept = NULL;
    if (region_move(floors, own->region, vec_scale(surface->slot.shift, -1), &(Error){0}, kept) != THRONG_OK)
        return false;
    place->shapes = region_shapes(*kept, &place->shape_count);
    return true;
}

const ThrongSteeringDef *inspect_steering(const Floors *floors, const Steering *steering, DebugDrawState *state)
{
    state->steering = steering->def;
    state->steering.behaviors = state->behaviors;
    for (int32_t i = 0; i < steering->def.behavior_count; i++) {
        ThrongBehaviorDef *def = &state->behaviors[i];
        *def = steering->def.behaviors[i];
        const Behavior *own = steering->by_type[def->behavior];
        if (!make_real(floors, &own->target, &def->target, &state->regions[i]) ||
            !make_real(floors, &own->other, &def->other, &state->regions[THRONG_BEHAVIOR_COUNT + i]))
            return NULL;
    }
    return &state->steering;
}
