/* The calls for spectacles and scares. */
#include "behavior/activities/incidents.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"

static const struct {
    float radius, ring; /* m */
    double seconds;
} DEFAULTS[] = {[THRONG_INCIDENT_SPECTACLE] = {15, 2, 30}, [THRONG_INCIDENT_SCARE] = {10, 1, 5}};

static ThrongStatus read_site(ThrongWorld *world, const ThrongPlace *given, Vec2 *out_point, ThrongAgentId *out_agent)
{
    Place place;
    if (given->type == THRONG_PLACE_NONE) return FAIL(&world->error, THRONG_ERROR_INVALID, "place: must be given");
    TRY(read_place(&world->reader, given->type == THRONG_PLACE_POINT ? "point" : "place", given, &place));
    const Region *region = place_region(&world->things, &place);
    *out_point = region ? region_nearest(region, box_center(region_bounds(region))) : place.point;
    *out_agent = place.agent;
    region_release(place.region);
    return check_on_map(&world->reader, "point", *out_point);
}

static ThrongStatus read_options(ThrongWorld *world, const ThrongIncidentDef *def, Incident *incident)
{
    const Reader *reader = &world->reader;
    TRY(read_length(reader, "radius", def->radius, 0, 1000, &incident->radius));
    TRY(read_length(reader, "ring", def->ring, 0, 100, &incident->ring));
    if (def->duration != INFINITY) TRY(check_number(&world->error, "duration", def->duration, 0, INFINITY));
    if (incident->scare) {
        TRY(read_length(reader, "contagion", def->contagion, 0, 50, &incident->contagion));
        if (def->exits && def->exits[0])
            TRY(read_names(reader, "exits", def->exits, THRONG_THING_GOAL, &incident->exits));
    } else {
        TRY(check_number(&world->error, "capacity", def->capacity, 0, INFINITY));
        incident->capacity = def->capacity;
    }
    if (incident->radius == 0) incident->radius = DEFAULTS[def->type].radius;
    if (incident->ring == 0) incident->ring = DEFAULTS[def->type].ring;
    incident->ticks = ticks_from_seconds(def->duration > 0 ? def->duration : DEFAULTS[def->type].seconds);
    return THRONG_OK;
}

ThrongStatus throng_incident_create(ThrongWorld *world, const ThrongIncidentDef *incident, ThrongIncidentId *out_id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    READ_DEF(ThrongIncidentDef, def, DEFAULT_DEFS.incident, incident, 0, &world->error);
    TRY(check_number(&world->error, "type", (int32_t)def.type, 0, COUNT_OF(DEFAULTS) - 1));
    Activities *activities = &world->activities;
    Incident added = {.serial = activities->incident_count + 1, .scare = def.type == THRONG_INCIDENT_SCARE};
    if (def.place.type == THRONG_PLACE_NONE) def.place = (ThrongPlace){THRONG_PLACE_POINT, .x = def.x, .y = def.y};
    TRY(read_site(world, &def.place, &added.at, &added.agent));
    TRY(read_options(world, &def, &added));
    if (!ARRAY_PUSH(&world->memory, activities->incidents, added)) return FAIL_MEMORY(&world->error);
    *out_id = ++activities->incident_count;
    return THRONG_OK;
}

ThrongStatus throng_world_add_incident(ThrongWorld *world, const ThrongIncidentDef *incident)
{
    ThrongIncidentId id;
    return throng_incident_create(world, incident, &id);
}

static ThrongStatus enter_incident(ThrongWorld *world, ThrongIncidentId id)
{
    TRY(world_enter(world));
    return id ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_INVALID, "id: 0 is never an incident");
}

ThrongStatus throng_incident_stop(ThrongWorld *world, ThrongIncidentId id)
{
    TRY(enter_incident(world, id));
    incidents_stop(&world->activities, id);
    return THRONG_OK;
}

ThrongStatus throng_incident_move(ThrongWorld *world, ThrongIncidentId id, const ThrongPlace *place)
{
    USE_DEFAULT_FLOAT_MODE();
    Vec2 at;
    ThrongAgentId agent;
    TRY(enter_incident(world, id));
    NEED(world, place);
    TRY(read_site(world, place, &at, &agent));
    Incident *incident = incident_of(&world->activities, id);
    if (incident_is_on(incident)) incident_move(incident, at, agent);
    return THRONG_OK;
}

ThrongStatus throng_incident_info(ThrongWorld *world, ThrongIncidentId id, ThrongIncidentInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(enter_incident(world, id));
    const Incident *incident = incident_of(&world->activities, id);
    ThrongIncidentInfo filled = {.count = incident_head_count(&world->activities, id),
                                 .alive = incident_is_on(incident)};
    if (filled.alive) {
        filled.x = units_x_out(&world->crowd.units, floors_real_position(world->crowd.floors, incident->at).x);
        filled.y = units_y_out(&world->crowd.units, floors_real_position(world->crowd.floors, incident->at).y);
    }
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_world_calm(ThrongWorld *world)
{
    TRY(world_enter(world));
    incidents_stop(&world->activities, 0);
    return THRONG_OK;
}

ThrongStatus throng_agent_mood(ThrongWorld *world, ThrongAgentId id, ThrongMood *out_mood)
{
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_mood);
    *out_mood = world->crowd.agents[slot].activity ? reaction_mood(&activity_of(&world->activities, slot)->reaction)
                                                   : THRONG_MOOD_CALM;
    return THRONG_OK;
}
