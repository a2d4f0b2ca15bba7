/* The calls for the host's own forces, and for an agent's mass. */
#include "crowd/store/entries.h"
#include "motion/steering/mover.h"
#include "world/api/checks.h"

static const double MOST_FORCE = 1e9;

static ThrongStatus check_push(ThrongWorld *world, ThrongAgentId id, const double *xy, int32_t *out_slot)
{
    const double most = MOST_FORCE * world->crowd.units.meter;
    TRY(read_agent_id(&world->reader, id, out_slot));
    TRY(check_number(&world->error, "x", xy[0], -most, most));
    TRY(check_number(&world->error, "y", xy[1], -most, most));
    if (!world->crowd.agents[*out_slot].body) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_STATE, "agent %llu is a body, which only the game moves",
                (unsigned long long)id);
}

ThrongStatus throng_world_push(ThrongWorld *world, const ThrongAgentId *ids, const double *forces, int32_t count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_count(&world->reader, "ids", count, ids));
    TRY(check_count(&world->reader, "forces", count, forces));
    Crowd *crowd = &world->crowd;
    int32_t slots = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        int32_t slot;
        TRY(check_push(world, ids[i], forces + 2 * i, &slot));
        slots = max_int(slots, slot + 1);
    }
    if (!pushes_reserve(&crowd->pushes, &world->memory, slots)) return FAIL_MEMORY(&world->error);
    for (size_t i = 0; i < (size_t)count; i++) {
        const Vec2 force =
            vec(units_length_in(&crowd->units, forces[2 * i]), units_length_in(&crowd->units, forces[2 * i + 1]));
        push_set(&crowd->pushes, id_slot(ids[i]), force);
        crowd_wake(crowd, id_slot(ids[i]));
    }
    return THRONG_OK;
}

ThrongStatus throng_agent_push(ThrongWorld *world, ThrongAgentId id, double x, double y)
{
    USE_DEFAULT_FLOAT_MODE();
    return throng_world_push(world, &id, (const double[]){x, y}, 1);
}

ThrongStatus throng_agent_mass(ThrongWorld *world, ThrongAgentId id, double *out_mass, double *out_max_force)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_mass);
    NEED(world, out_max_force);
    const Inertia inertia = inertia_of(&world->crowd, slot);
    *out_mass = inertia.mass;
    *out_max_force = units_length_out(&world->crowd.units, inertia.max_force);
    return THRONG_OK;
}
