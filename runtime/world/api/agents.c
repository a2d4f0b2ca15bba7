/* The calls that read an agent, change its traits, and give it orders. */
#include "behavior/activities/activities.h"
#include "behavior/activities/routine.h"
#include "behavior/population/pins.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/bodies.h"
#include "crowd/store/entries.h"
#include "world/scene/behavior_specs.h"
#include "world/scene/defs.h"
#include "world/scene/read_traits.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

bool throng_agent_alive(ThrongWorld *world, ThrongAgentId id)
{
    return world_enter(world) == THRONG_OK && crowd_slot(&world->crowd, id);
}

static void write_position(const Crowd *crowd, int32_t slot, double *xy)
{
    const Vec2 at = crowd_position(crowd, slot);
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
    double xy[2];
    write_position(crowd, slot, xy);
    const FlightPose *aloft = crowd_is_flying(crowd, slot) ? flyer_pose_at(&crowd->flyers, crowd->entries[slot]) : NULL;
    const ThrongAgentInfo filled = {
        .z = aloft ? units_length_out(&crowd->units, aloft->altitude) : 0,
        .vz = aloft ? units_length_out(&crowd->units, aloft->climb) : 0,
        .status = order_status(&agent->order),
        .x = xy[0],
        .y = xy[1],
        .vx = units_length_out(&crowd->units, motion.velocity.x),
        .vy = units_length_out(&crowd->units, motion.velocity.y),
        .heading = motion.heading,
        .kind = name_text(agent->profile->kind->name),
        .goal = agent->order.target ? name_text(agent->order.target->place.name) : NULL,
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
    return THRONG_OK;
}

ThrongStatus throng_agent_traits(ThrongWorld *world, ThrongAgentId id, ThrongTraitsDef *traits)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    const Traits *has = &world->crowd.agents[slot].profile->traits;
    const ThrongTraitsDef filled = {
        .tags = has->tags ? has->tags->texts : NULL,
        .areas = has->areas ? has->areas->texts : NULL,
        .avoid_areas = has->avoid_areas ? has->avoid_areas->texts : NULL,
        .steering = has->steering ? &has->steering->def : NULL,
        .routine = has->routine ? &has->routine->def : NULL,
        .flying = has->flight.hash ? &has->flight.def : NULL,
        .avoidance = traits_avoidance(has),
        .contacts = has->contacts ? has->contacts : THRONG_SWITCH_ON,
        .role = name_text(has->role),
        .behavior = name_text(has->behavior),
    };
    return def_write(traits, &filled, sizeof filled, &world->error);
}

ThrongStatus world_enter_walker(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    TRY(world_enter_agent(world, id, out_slot));
    if (!world->crowd.agents[*out_slot].body) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_STATE, "agent %llu is a body, which only the game moves",
                (unsigned long long)id);
}

static ThrongStatus read_given_place(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, Place *out_place)
{
    NEED(world, place);
    if (place->type == THRONG_PLACE_NONE) return FAIL(&world->error, THRONG_ERROR_INVALID, "place: must be given");
    if (place->type == THRONG_PLACE_AGENT && place->agent == id)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "place: cannot be the agent itself");
    return read_place(&world->reader, "place", place, out_place);
}

static ThrongStatus give_order(ThrongWorld *world, int32_t slot, const Place *place, float within)
{
    if (!order_is_repeated_at_target(&world->crowd, slot, place, within) &&
        !order_go(&world->orders, slot, place, within))
        return FAIL_MEMORY(&world->error);
    activities_yield_to_order(&world->activities, slot, SOURCE_HOST);
    return THRONG_OK;
}

ThrongStatus throng_agent_go(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, double within)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    float metres;
    Place target;
    TRY(world_enter_walker(world, id, &slot));
    TRY(read_length(&world->reader, "within", within, 0, INFINITY, &metres));
    TRY(read_given_place(world, id, place, &target));
    const ThrongStatus status = give_order(world, slot, &target, metres);
    region_release(target.region);
    return status;
}

ThrongStatus throng_agent_leave(ThrongWorld *world, ThrongAgentId id, const char *const *exits)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    const Routine *routine = world->crowd.agents[slot].profile->traits.routine;
    Place place = {PLACE_EXITS, .exits = routine ? routine->exits : NULL};
    if (exits) TRY(read_names(&world->reader, "exits", exits, THRONG_THING_GOAL, &place.exits));
    if (!place.exits || place.exits->count == 0)
        return FAIL(&world->error, exits ? THRONG_ERROR_INVALID : THRONG_ERROR_STATE, "exits: name at least one%s",
                    exits ? "" : ", as the agent's routine has none");
    return give_order(world, slot, &place, 0);
}

ThrongStatus throng_agent_stop(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    order_stop(&world->orders, slot);
    activities_yield_to_order(&world->activities, slot, SOURCE_HOST);
    return THRONG_OK;
}

ThrongStatus throng_agent_resume(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    if (!agent_is_on_routine(&world->crowd.agents[slot])) routine_continue(&world->activities, slot);
    return THRONG_OK;
}

ThrongStatus throng_agent_face(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    Place sight;
    TRY(world_enter_agent(world, id, &slot));
    TRY(read_given_place(world, id, place, &sight));
    Crowd *crowd = &world->crowd;
    Agent *agent = &crowd->agents[slot];
    const Vec2 from = crowd_position(crowd, slot);
    const Region *region = place_region(&world->things, &sight);
    if (region) {
        const Box box = region_bounds(region);
        sight.point = region_contains(region, from) ? box_center(box) : region_nearest(region, from);
    }
    region_release(sight.region);
    agent->gaze = sight.type == PLACE_AGENT ? GAZE_AGENT : GAZE_POINT;
    agent->gaze_agent = sight.agent;
    agent->gaze_point = sight.point;
    crowd_wake(crowd, slot);
    if (agent->body) crowd->store.now.facing[crowd->entries[slot]] = vec_angle(vec_sub(sight.point, from));
    return THRONG_OK;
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
