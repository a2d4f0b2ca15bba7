/* The calls that read an agent, and that name traits and behaviours. */
#include "behavior/population/pins.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/bodies.h"
#include "crowd/store/entries.h"
#include "world/api/checks.h"
#include "world/debug/inspection.h"
#include "world/draw/instance_records.h"
#include "world/readers/behavior_specs.h"
#include "world/readers/defs.h"
#include "world/readers/read_traits.h"

bool throng_agent_alive(ThrongWorld *world, ThrongAgentId id)
{
    return world_enter(world) == THRONG_OK && crowd_slot(&world->crowd, id);
}

static void write_position(const Crowd *crowd, int32_t slot, double *xy)
{
    const Vec2 at = floors_real_position(crowd->floors, crowd_position(crowd, slot));
    xy[0] = units_x_out(&crowd->units, at.x);
    xy[1] = units_y_out(&crowd->units, at.y);
    if (crowd_in_columns(crowd, slot) && crowd->store.now.mode[crowd->entries[slot]] == MODE_BODY)
        body_read_exact_position(crowd, slot, xy);
}

ThrongStatus throng_agent_position(ThrongWorld *world, ThrongAgentId id, double *out_xy)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_xy);
    write_position(&world->crowd, slot, out_xy);
    return THRONG_OK;
}

ThrongStatus throng_agent_info(ThrongWorld *world, ThrongAgentId id, ThrongAgentInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const Crowd *crowd = &world->crowd;
    const Agent *agent = &crowd->agents[slot];
    const AgentMotion motion = crowd_motion(crowd, slot);
    const Knock *knock = knock_of(&crowd->knocks, slot);
    const Vec2 velocity = knock ? vec_add(motion.velocity, knock->velocity) : motion.velocity;
    double xy[2];
    write_position(crowd, slot, xy);
    const FlightPose *flight =
        crowd_is_flying(crowd, slot) ? flyer_pose_at(&crowd->flyers, crowd->entries[slot]) : NULL;
    const Location location = crowd_location_at(crowd, slot, motion.position);
    const Target *target = order_wanted_target(&world->orders, slot);
    const ThrongAgentInfo filled = {
        .z = units_length_out(&crowd->units, location.z + (flight ? flight->altitude : 0)),
        .vz = flight ? units_length_out(&crowd->units, flight->climb) : 0,
        .floor = location_name(crowd->floors, location),
        .status = order_status(&agent->order),
        .x = xy[0],
        .y = xy[1],
        .vx = units_length_out(&crowd->units, velocity.x),
        .vy = units_length_out(&crowd->units, velocity.y),
        .heading = motion.heading,
        .kind = name_text(agent->profile->kind->name),
        .goal = target ? name_text(target->place.name) : NULL,
        .tier = agent->tier,
        .wanted_tier = agent->wanted_tier,
        .body = agent->body,
        .pinned = agent->pinned,
        .pin = name_text(pin_name(crowd, slot)),
    };
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_agent_trait(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key, double *out_value)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_value);
    TRY(check_number(&world->error, "key", (int32_t)key, 0, THRONG_TRAIT_COUNT - 1));
    *out_value = trait_out(&world->reader, key, agent_trait(&world->crowd, slot, key));
    if (key == THRONG_TRAIT_TINT) *out_value = WIDE_PICK(world->simd, look_of)(&world->activities, slot).tint;
    return THRONG_OK;
}

ThrongStatus throng_agent_traits(ThrongWorld *world, ThrongAgentId id, ThrongTraitsDef *traits)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const Traits *own = &world->crowd.agents[slot].profile->traits;
    const ThrongSteeringDef *steering = own->steering ? &own->steering->def : NULL;
    if (steering && world->crowd.floors) {
        if (!world->debug_draw) world->debug_draw = NEW(&world->memory, DebugDrawState, 1);
        steering = world->debug_draw ? inspect_steering(world->crowd.floors, own->steering, world->debug_draw) : NULL;
        if (!steering) return FAIL_MEMORY(&world->error);
    }
    const ThrongTraitsDef filled = {
        .tags = own->tags ? own->tags->texts : NULL,
        .areas = own->areas ? own->areas->texts : NULL,
        .avoid_areas = own->avoid_areas ? own->avoid_areas->texts : NULL,
        .steering = steering,
        .routine = own->routine ? &own->routine->def : NULL,
        .flying = own->flight.hash ? &own->flight.def : NULL,
        .avoidance = traits_avoidance(own),
        .contacts = own->contacts ? own->contacts : THRONG_SWITCH_ON,
        .role = name_text(own->role),
        .behavior = name_text(own->behavior),
    };
    return def_write(traits, &filled, sizeof filled, &world->error);
}

const char *throng_behavior_name(ThrongBehavior behavior) { return behavior_key(behavior); }

const char *throng_trait_name(ThrongTraitKey key)
{
    return (uint32_t)key < THRONG_TRAIT_COUNT ? TRAIT_SPECS[key].key : NULL;
}

bool throng_trait_is_length(ThrongTraitKey key)
{
    return (uint32_t)key < THRONG_TRAIT_COUNT && TRAIT_SPECS[key].unit == TRAIT_UNIT_LENGTH;
}
