/* A toll is due while its gate is shut. For one that keeps switching, as a traffic light does, it stays due in between,
 * so that fields are not solved over and over, and nobody turns to and fro between it and a detour. */
#include "world/scene/gate_edits.h"

#include "level/walls/gates.h"

enum { MANY_SWITCHES = 4, CALM_TICKS = 30 * THRONG_TICKS_PER_SECOND };

static bool is_gate(const Thing *thing) { return thing->gate.toll > 0; }

ThrongStatus gate_take_pass(Crowd *crowd, Thing *thing, Error *error)
{
    if (!is_gate(thing) || thing->gate.pass) return THRONG_OK;
    thing->gate.pass = profiles_find_pass(&crowd->profiles, thing->gate.by);
    if (!thing->gate.pass)
        return FAIL(error, THRONG_ERROR_LIMIT, "obstacles%s%s.passable.by: a world holds at most %d different lists",
                    thing->name ? "." : "", thing->name ? name_text(thing->name) : "", LAST_PASS - PASS_OF_ALL);
    profiles_count_gate(&crowd->profiles, thing->gate.pass, thing->gate.by, 1);
    return THRONG_OK;
}

void gate_release(Crowd *crowd, const Thing *thing)
{
    if (thing->gate.pass) profiles_count_gate(&crowd->profiles, thing->gate.pass, thing->gate.by, -1);
}

static uint32_t ticks_since_switch(const Crowd *crowd, const ThingGate *gate)
{
    return (uint32_t)crowd->tick - gate->switched_tick;
}

static void count_switch(const Crowd *crowd, ThingGate *gate)
{
    if (gate->switches == 0 || ticks_since_switch(crowd, gate) > 0)
        gate->switches = (uint8_t)min_int(gate->switches + 1, MANY_SWITCHES);
    gate->switched_tick = (uint32_t)crowd->tick;
}

static void update_toll(Level *level, const Thing *thing)
{
    level_set_toll(level, thing->handle, !thing->open || thing->gate.switches == MANY_SWITCHES);
}

void gate_stage(const Crowd *crowd, Level *level, Thing *thing, const Thing *old)
{
    if (!is_gate(thing)) return;
    if (old) {
        thing->gate.switches = old->gate.switches;
        thing->gate.switched_tick = old->gate.switched_tick;
        if (old->open != thing->open) count_switch(crowd, &thing->gate);
    }
    level_set_gate(level, thing->handle, thing->gate.pass, thing->gate.toll);
    gate_set_name(level, thing->handle, name_text(thing->name));
    update_toll(level, thing);
}

void gate_note_switch(const Crowd *crowd, Level *level, Thing *thing)
{
    if (!is_gate(thing)) return;
    count_switch(crowd, &thing->gate);
    update_toll(level, thing);
}

/* A slight toll hardly bends a way, so it is kept through longer rests. */
static uint32_t ticks_until_calm(const ThingGate *gate)
{
    const float slight = 4; /* m */
    return (uint32_t)(CALM_TICKS * clamp_float(slight / gate->toll, 1, 4));
}

void gates_tick(Crowd *crowd, Level *level)
{
    if (!level_has_gates(level)) return;
    /* Without memory the newest agents do not wait, until there is some. */
    if (ARRAY_RESERVE(crowd->memory, crowd->gate_waits, crowd->slot_capacity))
        crowd->gate_waits.count = crowd->slot_count;
    if (crowd->tick % THRONG_TICKS_PER_SECOND != 0) return;
    for (int32_t i = 0; i < crowd->things->lists[THRONG_THING_OBSTACLE].count; i++) {
        Thing *thing = crowd->things->lists[THRONG_THING_OBSTACLE].items[i];
        if (thing->gate.switches == 0 || ticks_since_switch(crowd, &thing->gate) <= ticks_until_calm(&thing->gate))
            continue;
        thing->gate.switches = 0;
        update_toll(level, thing);
    }
}
