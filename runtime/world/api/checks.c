#include "world/api/checks.h"

ThrongStatus world_peek(ThrongWorld *world)
{
    if (!world) return THRONG_ERROR_INVALID;
    world_note_shortage(world);
    return world->level ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_STATE, "the world has no scene yet");
}

ThrongStatus world_enter(ThrongWorld *world)
{
    TRY(world_peek(world));
    if (world->clock.in_flight) tick_finish(world);
    return THRONG_OK;
}

ThrongStatus world_enter_agent(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    TRY(world_enter(world));
    return read_agent_id(&world->reader, id, out_slot);
}

ThrongStatus world_enter_walker(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    TRY(world_enter_agent(world, id, out_slot));
    if (!world->crowd.agents[*out_slot].body) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_STATE, "agent %llu is a body, which only the game moves",
                (unsigned long long)id);
}
