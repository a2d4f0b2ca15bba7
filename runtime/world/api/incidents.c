/* The calls for spectacles and scares. */
#include "world/scene/defs.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

static const struct {
    float radius, ring; /* m */
    double seconds;
} USUAL[] = {[THRONG_INCIDENT_SPECTACLE] = {15, 2, 30}, [THRONG_INCIDENT_SCARE] = {10, 1, 5}};

ThrongStatus throng_world_add_incident(ThrongWorld *world, const ThrongIncidentDef *incident)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    READ_DEF(ThrongIncidentDef, def, DEFAULT_DEFS.incident, incident, 0, &world->error);
    TRY(check_number(&world->error, "type", (int32_t)def.type, 0, COUNT_OF(USUAL) - 1));
    Activities *people = &world->activities;
    Incident added = {.serial = people->incident_count + 1, .scare = def.type == THRONG_INCIDENT_SCARE};
    TRY(read_point_on_map(&world->reader, "point", def.x, def.y, &added.at));
    TRY(read_length(&world->reader, "radius", def.radius, 0, 1000, &added.radius));
    TRY(read_length(&world->reader, "ring", def.ring, 0, 100, &added.ring));
    TRY(check_number(&world->error, "duration", def.duration, 0, INFINITY));
    if (added.radius == 0) added.radius = USUAL[def.type].radius;
    if (added.ring == 0) added.ring = USUAL[def.type].ring;
    added.ticks = ticks_from_seconds(def.duration > 0 ? def.duration : USUAL[def.type].seconds);
    if (!ARRAY_PUSH(&world->memory, people->incidents, added)) return FAIL_MEMORY(&world->error);
    people->incident_count++;
    return THRONG_OK;
}

ThrongStatus throng_world_calm(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    world->activities.incidents.count = 0;
    return THRONG_OK;
}

ThrongStatus throng_agent_mood(ThrongWorld *world, ThrongAgentId id, ThrongMood *out_mood)
{
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_mood);
    const Reaction *reaction =
        world->crowd.agents[slot].activity ? &activity_of(&world->activities, slot)->reaction : NULL;
    *out_mood = THRONG_MOOD_CALM;
    if (reaction && reaction->stage > REACTION_NOTICING && reaction->stage < REACTION_RETURNING)
        *out_mood = reaction->scared ? THRONG_MOOD_SCARED : THRONG_MOOD_WATCHING;
    return THRONG_OK;
}
