/* The calls that give an agent an order. */
#include "behavior/activities/host_orders.h"
#include "behavior/activities/routine.h"
#include "world/api/checks.h"

static ThrongStatus read_given_place(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, Place *out_place)
{
    NEED(world, place);
    if (place->type == THRONG_PLACE_NONE) return FAIL(&world->error, THRONG_ERROR_INVALID, "place: must be given");
    if (place->type == THRONG_PLACE_AGENT && place->agent == id)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "place: cannot be the agent itself");
    const Reader reader = reader_beside(&world->reader, crowd_position(&world->crowd, id_slot(id)));
    return read_place(&reader, "place", place, out_place);
}

static ThrongStatus give_order(ThrongWorld *world, int32_t slot, const Place *place, float within, bool partial)
{
    return host_order_go(&world->activities, slot, place, within, partial) ? THRONG_OK : FAIL_MEMORY(&world->error);
}

static ThrongStatus go(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, double within, bool partial)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    float metres;
    Place target;
    TRY(world_enter_walker(world, id, &slot));
    TRY(read_length(&world->reader, "within", within, 0, INFINITY, &metres));
    TRY(read_given_place(world, id, place, &target));
    const ThrongStatus status = give_order(world, slot, &target, metres, partial);
    region_release(target.region);
    return status;
}

ThrongStatus throng_agent_go(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, double within)
{
    return go(world, id, place, within, false);
}

ThrongStatus throng_agent_go_partial(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, double within)
{
    return go(world, id, place, within, true);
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
    return give_order(world, slot, &place, 0, false);
}

ThrongStatus throng_agent_stop(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    host_order_stop(&world->activities, slot);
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
    Place target;
    TRY(world_enter_agent(world, id, &slot));
    TRY(read_given_place(world, id, place, &target));
    host_order_face(&world->crowd, slot, &target);
    region_release(target.region);
    return THRONG_OK;
}
