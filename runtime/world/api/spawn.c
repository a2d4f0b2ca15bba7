/* The calls that make agents and bodies, put them somewhere, and remove them. */
#include "behavior/links/seams.h"
#include "behavior/population/displacement.h"
#include "behavior/population/placement.h"
#include "behavior/population/spawner.h"
#include "crowd/store/bodies.h"
#include "crowd/store/entries.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/readers/read_traits.h"

static const float BODY_RADIUS = 0.3F;

typedef struct SpawnRequest {
    SpawnBatch batch;
    Traits own;
    Place at;
} SpawnRequest;

static ThrongStatus check_population(ThrongWorld *world, int32_t more)
{
    if (more <= THRONG_MAX_AGENTS - world->crowd.population) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_LIMIT, "count: %d more would pass the limit of %d agents", more,
                THRONG_MAX_AGENTS);
}

static ThrongStatus read_spawn_request(ThrongWorld *world, SpawnRequest *request, const ThrongSpawnDef *given,
                                       int32_t count)
{
    SpawnBatch *batch = &request->batch;
    READ_DEF(ThrongSpawnDef, def, DEFAULT_DEFS.spawn, given, 0, &world->error);
    Kind *kind;
    TRY(check_number(&world->error, "count", count, 0, INFINITY));
    TRY(check_population(world, count));
    TRY(check_tier(&world->reader, def.tier));
    if (def.tier == THRONG_TIER_HERO) TRY_UNDER(&world->error, check_hero_limit(&world->reader, count), "tier: ");
    TRY(read_kind(&world->reader, def.kind, &kind));
    if (!isnan(def.heading)) TRY(check_number(&world->error, "heading", def.heading, -1e6, 1e6));
    if (def.at.type == THRONG_PLACE_NONE) return FAIL(&world->error, THRONG_ERROR_INVALID, "at: must be given");
    TRY(read_place(&world->reader, "at", &def.at, &request->at));
    if (request->at.type == PLACE_POINT) TRY(check_on_map(&world->reader, "at", request->at.point));
    const Reader beside = reader_for_newcomers(&world->reader, &request->at);
    TRY(read_place(&beside, "goal", &def.goal, &batch->goal));
    TRY(read_traits(&world->reader, def.traits, &request->own));

    batch->own = &request->own;
    batch->tier = def.tier;
    batch->heading = angle_wrap((float)def.heading);
    batch->profile = profiles_acquire(&world->crowd.profiles, kind, &request->own);
    return batch->profile && population_reserve(&world->crowd, count, def.tier) ? THRONG_OK
                                                                                : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_agent_spawn_many(ThrongWorld *world, const ThrongSpawnDef *def, int32_t count,
                                     ThrongAgentId *out_ids)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    SpawnRequest request = {0};
    ThrongStatus status = read_spawn_request(world, &request, def, count);
    if (status == THRONG_OK)
        status = spawn_many(&world->population, &request.batch, &request.at, count, &world->error, out_ids);
    if (status == THRONG_ERROR_NO_ROOM && request.batch.profile) /* It may have a plainer reason. */
        (void)check_place_reaches_floor(&world->reader, "at", &def->at);

    if (request.batch.profile) profiles_release(&world->crowd.profiles, request.batch.profile);
    traits_release(&request.own, &world->memory);
    region_release(request.at.region);
    region_release(request.batch.goal.region);
    return status;
}

ThrongStatus throng_agent_spawn(ThrongWorld *world, const ThrongSpawnDef *def, ThrongAgentId *out_id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    return throng_agent_spawn_many(world, def, 1, out_id);
}

ThrongStatus throng_agent_remove(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    const int32_t slot = crowd_slot(&world->crowd, id);
    if (slot) population_remove(&world->population, slot, "removed");
    return THRONG_OK;
}

/* `slot` is of the agent whose floor it is on unless it says another, or 0. */
static ThrongStatus read_spot(ThrongWorld *world, const char *key, const ThrongPlace *place, int32_t slot,
                              Vec2 *out_point)
{
    NEED(world, place);
    const Reader reader = slot ? reader_beside(&world->reader, crowd_position(&world->crowd, slot)) : world->reader;
    TRY(read_point_or_agent(&reader, key, place, out_point, &(int32_t){0}));
    return check_on_map(&reader, key, *out_point);
}

static void note_exact_position(Crowd *crowd, int32_t slot, const ThrongPlace *place)
{
    if (place->type != THRONG_PLACE_AGENT) body_set_exact_position(crowd, slot, place->x, place->y);
}

ThrongStatus throng_agent_teleport(ThrongWorld *world, ThrongAgentId id, double x, double y)
{
    const ThrongPlace place = point_place(x, y);
    return throng_agent_teleport_at(world, id, &place);
}

ThrongStatus throng_agent_teleport_at(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    Vec2 to;
    TRY(world_enter_agent(world, id, &slot));
    TRY(read_spot(world, "point", place, slot, &to));
    Crowd *crowd = &world->crowd;
    Agent *agent = &crowd->agents[slot];
    if (!crowd_is_flying(crowd, slot))
        TRY(placement_clear_of_walls(crowd, "point", to, agent_radius(agent), &world->error, &to));
    agent_teleport(crowd, slot, to);
    return THRONG_OK;
}

ThrongStatus throng_body_create(ThrongWorld *world, double x, double y, double radius, ThrongAgentId *out_id)
{
    const ThrongPlace place = point_place(x, y);
    return throng_body_create_at(world, &place, radius, out_id);
}

ThrongStatus throng_body_create_at(ThrongWorld *world, const ThrongPlace *place, double radius, ThrongAgentId *out_id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    Vec2 at;
    float metres = BODY_RADIUS;
    TRY(check_population(world, 1));
    TRY(read_spot(world, "at", place, 0, &at));
    TRY(check_place_reaches_floor(&world->reader, "at", place));
    if (radius != 0) TRY(read_radius(&world->reader, radius, &metres));
    const int32_t slot = population_add_body(&world->population, at, metres);
    if (!slot) return FAIL_MEMORY(&world->error);
    *out_id = crowd_id(&world->crowd, slot);
    note_exact_position(&world->crowd, slot, place);
    return THRONG_OK;
}

static ThrongStatus enter_body(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    TRY(world_enter_agent(world, id, out_slot));
    if (world->crowd.agents[*out_slot].body) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_STATE, "agent %llu is not a body; teleport it, or give it an order",
                (unsigned long long)id);
}

/* A game that moves a body a step at a time walks it up and down stairs, as if it had slid there. */
static bool steps_on_its_surface(const ThrongWorld *world, int32_t slot, const ThrongPlace *place, Vec2 *out_point)
{
    static const float LONGEST_STEP = 1; /* m */
    const Crowd *crowd = &world->crowd;
    if (!crowd->floors || !place || place->type != THRONG_PLACE_POINT || place_has_floor_fields(place)) return false;
    const Vec2 from = crowd_position(crowd, slot);
    *out_point = vec_add(units_point_in(&crowd->units, place->x, place->y),
                         surface_shift(crowd->floors, floors_surface_at(crowd->floors, from)));
    return vec_distance(from, *out_point) < LONGEST_STEP && level_is_open(crowd->level, *out_point);
}

ThrongStatus throng_body_move(ThrongWorld *world, ThrongAgentId id, double x, double y)
{
    const ThrongPlace place = point_place(x, y);
    return throng_body_move_at(world, id, &place);
}

ThrongStatus throng_body_move_at(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    Vec2 to;
    TRY(enter_body(world, id, &slot));
    if (!steps_on_its_surface(world, slot, place, &to)) TRY(read_spot(world, "point", place, slot, &to));
    crowd_relocate(&world->crowd, slot, to);
    seams_cross_body(&world->links, slot);
    note_exact_position(&world->crowd, slot, place);
    return THRONG_OK;
}

ThrongStatus throng_body_slide(ThrongWorld *world, ThrongAgentId id, double dx, double dy)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    Vec2 step;
    TRY(enter_body(world, id, &slot));
    TRY(read_length(&world->reader, "dx", dx, -THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS, &step.x));
    TRY(read_length(&world->reader, "dy", dy, -THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS, &step.y));
    crowd_relocate(&world->crowd, slot, body_slide(&world->crowd, slot, step));
    seams_cross_body(&world->links, slot);
    return THRONG_OK;
}
