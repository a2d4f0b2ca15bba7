/* The calls about squads. */
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/scene/formations.h"

static ThrongStatus enter_squad(ThrongWorld *world, ThrongSquadId id, Squad **out_squad)
{
    TRY(world_enter(world));
    *out_squad = squads_find(&world->squads, id);
    return *out_squad ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_GONE, "squad %d is gone", id);
}

static ThrongStatus check_size(ThrongWorld *world, int64_t members)
{
    if (members <= THRONG_MAX_SQUAD) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_LIMIT, "members: a squad holds at most %d, not %lld", THRONG_MAX_SQUAD,
                (long long)members);
}

static ThrongStatus check_members(ThrongWorld *world, const ThrongAgentId *ids, int32_t count)
{
    TRY(check_count(&world->reader, "members", count, ids));
    TRY(check_size(world, count));
    for (int32_t i = 0; i < count; i++) {
        int32_t slot;
        TRY_UNDER(&world->error, read_agent_id(&world->reader, ids[i], &slot), "members[%d]: ", i + 1);
        if (world->crowd.agents[slot].body)
            return FAIL(&world->error, THRONG_ERROR_STATE,
                        "members[%d]: agent %llu is a body, which can only be a leader", i + 1,
                        (unsigned long long)ids[i]);
    }
    return THRONG_OK;
}

static ThrongStatus find_leader(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    *out_slot = 0;
    if (id) TRY_UNDER(&world->error, read_agent_id(&world->reader, id, out_slot), "leader: ");
    return THRONG_OK;
}

/* The caller releases the place's region. */
static ThrongStatus read_facing(ThrongWorld *world, const ThrongPlace *place, double heading, SquadFacing *out_facing)
{
    *out_facing = (SquadFacing){0};
    if (isnan(heading)) return read_place(&world->reader, "facing", place, &out_facing->place);
    TRY(check_number(&world->error, "facing", heading, -1e6, 1e6));
    out_facing->heading = vec_from_angle((float)remainder(heading, 2 * (double)PI));
    return THRONG_OK;
}

static ThrongStatus create(ThrongWorld *world, const ThrongSquadDef *def, const SquadFacing *facing,
                           ThrongSquadId *out_id)
{
    Squads *squads = &world->squads;
    int32_t leader;
    Formation *formation;
    TRY(check_members(world, def->members, def->member_count));
    TRY(find_leader(world, def->leader, &leader));
    if (squads->last_id == INT32_MAX)
        return FAIL(&world->error, THRONG_ERROR_LIMIT, "the world has run out of squad ids");
    TRY(formation_pick(&world->reader, &world->squads, def->formation, def->own_formation, &formation));
    Squad *squad = squad_create(squads, formation, def->member_count + 1);
    formation_release(formation, &world->memory);
    if (!squad) return FAIL_MEMORY(&world->error);
    for (int32_t i = 0; i < def->member_count; i++) squad_enlist(squads, squad, id_slot(def->members[i]));
    squad_set_leader(squads, squad, leader);
    squad_form_up(squads, squad, facing);
    *out_id = squad->id;
    return THRONG_OK;
}

ThrongStatus throng_squad_create(ThrongWorld *world, const ThrongSquadDef *def, ThrongSquadId *out_id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    READ_DEF(ThrongSquadDef, given, DEFAULT_DEFS.squad, def, 0, &world->error);
    SquadFacing facing;
    TRY(read_facing(world, &given.facing, given.heading, &facing));
    const ThrongStatus status = create(world, &given, &facing, out_id);
    region_release(facing.place.region);
    return status;
}

ThrongStatus throng_squad_disband(ThrongWorld *world, ThrongSquadId id)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Squad *squad = squads_find(&world->squads, id);
    if (squad) squad_disband(&world->squads, squad);
    return THRONG_OK;
}

bool throng_squad_alive(ThrongWorld *world, ThrongSquadId id)
{
    return world_enter(world) == THRONG_OK && squads_find(&world->squads, id);
}

static ThrongStatus reserve_members(ThrongWorld *world, Squad *squad, const Formation *formation, int32_t more)
{
    return squad_reserve(&world->squads, squad, formation, squad->members.count + more) ? THRONG_OK
                                                                                        : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_squad_add(ThrongWorld *world, ThrongSquadId id, const ThrongAgentId *agents, int32_t count)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    TRY(enter_squad(world, id, &squad));
    TRY(check_members(world, agents, count));
    const int32_t before = squad_member_count(&world->crowd, squad);
    int32_t newcomers = 0;
    for (int32_t i = 0; i < count; i++) newcomers += !squad_commands(&world->crowd, squad, agents[i]);
    if (newcomers == 0) return THRONG_OK;
    TRY(check_size(world, before + newcomers));
    TRY(reserve_members(world, squad, squad->formation, newcomers));
    squad_add_members(&world->squads, squad, agents, count);
    return THRONG_OK;
}

ThrongStatus throng_squad_remove(ThrongWorld *world, ThrongSquadId id, ThrongAgentId agent)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    TRY(enter_squad(world, id, &squad));
    SquadMember *member = squad_member(&world->crowd, squad, agent);
    if (member) squad_dismiss(&world->squads, squad, member);
    return THRONG_OK;
}

ThrongStatus throng_squad_set_leader(ThrongWorld *world, ThrongSquadId id, ThrongAgentId leader)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    int32_t slot;
    TRY(enter_squad(world, id, &squad));
    TRY(find_leader(world, leader, &slot));
    if (leader == squad->leader && (!leader || squad_member(&world->crowd, squad, leader))) return THRONG_OK;
    TRY(reserve_members(world, squad, squad->formation, 1));
    squad_change_leader(&world->squads, squad, slot);
    return THRONG_OK;
}

ThrongStatus throng_squad_set_formation(ThrongWorld *world, ThrongSquadId id, const char *name,
                                        const ThrongFormationDef *own)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    Formation *formation;
    TRY(enter_squad(world, id, &squad));
    TRY(formation_pick(&world->reader, &world->squads, name, own, &formation));
    const ThrongStatus status = reserve_members(world, squad, formation, 0);
    if (status == THRONG_OK) squad_set_formation(&world->squads, squad, formation);
    formation_release(formation, &world->memory);
    return status;
}

static ThrongStatus read_destination(ThrongWorld *world, const Squad *squad, const ThrongPlace *place, Place *out_place)
{
    if (place->type == THRONG_PLACE_NONE) return FAIL(&world->error, THRONG_ERROR_INVALID, "place: must be given");
    if (place->type == THRONG_PLACE_AGENT && squad_member(&world->crowd, squad, place->agent))
        return FAIL(&world->error, THRONG_ERROR_INVALID, "place: cannot be one of the squad's own");
    const Reader reader = reader_beside(&world->reader, squad->anchor);
    return read_place(&reader, "place", place, out_place);
}

ThrongStatus throng_squad_go(ThrongWorld *world, ThrongSquadId id, const ThrongSquadOrderDef *order)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    float within;
    Place place;
    SquadFacing facing;
    TRY(enter_squad(world, id, &squad));
    READ_DEF(ThrongSquadOrderDef, def, DEFAULT_DEFS.squad_order, order, 0, &world->error);
    TRY(read_length(&world->reader, "within", def.within, 0, INFINITY, &within));
    TRY(read_destination(world, squad, &def.place, &place));
    const ThrongStatus status = read_facing(world, &def.facing, def.heading, &facing);
    if (status == THRONG_OK) squad_go(&world->squads, squad, &place, &facing, within);
    region_release(place.region);
    region_release(facing.place.region);
    return status;
}

ThrongStatus throng_squad_stop(ThrongWorld *world, ThrongSquadId id)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    TRY(enter_squad(world, id, &squad));
    squad_stop(&world->squads, squad);
    return THRONG_OK;
}

ThrongStatus throng_squad_info(ThrongWorld *world, ThrongSquadId id, ThrongSquadInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    TRY(enter_squad(world, id, &squad));
    const Crowd *crowd = &world->crowd;
    const int32_t count = squad_member_count(crowd, squad);
    const ThrongSquadInfo filled = {
        .status = !count                                      ? THRONG_AGENT_IDLE
                  : squad_waits_at_gate(&world->crowd, squad) ? THRONG_AGENT_WAITING
                                                              : squad->status,
        .shape = squad->shape,
        .member_count = count,
        .orders = squad->order_count,
        .leader = squad_member(crowd, squad, squad->leader) ? squad->leader : 0,
        .formation = name_text(squad->formation->name),
        .x = units_x_out(&crowd->units, floors_real_position(crowd->floors, squad->anchor).x),
        .y = units_y_out(&crowd->units, floors_real_position(crowd->floors, squad->anchor).y),
        .heading = vec_angle(squad->heading),
        .floor = location_name(crowd->floors, floors_locate(crowd->floors, squad->anchor)),
    };
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_squad_members(ThrongWorld *world, ThrongSquadId id, ThrongAgentId *out_ids, int32_t capacity)
{
    Squad *squad;
    TRY(enter_squad(world, id, &squad));
    TRY(check_count(&world->reader, "out_ids", capacity, out_ids));
    for (int32_t i = 0, count = 0; i < squad->members.count && count < capacity; i++)
        if (squad_commands(&world->crowd, squad, squad->members.items[i].id))
            out_ids[count++] = squad->members.items[i].id;
    return THRONG_OK;
}

ThrongStatus throng_squad_slot(ThrongWorld *world, ThrongSquadId id, ThrongAgentId agent, double *out_slot)
{
    USE_DEFAULT_FLOAT_MODE();
    Squad *squad;
    TRY(enter_squad(world, id, &squad));
    NEED(world, out_slot);
    const Units *units = &world->crowd.units;
    const SquadMember *member = squad_member(&world->crowd, squad, agent);
    if (!member)
        return FAIL(&world->error, THRONG_ERROR_STATE, "agent %llu is not in squad %d", (unsigned long long)agent, id);
    out_slot[0] = units_x_out(units, floors_real_position(world->crowd.floors, member->slot_position).x);
    out_slot[1] = units_y_out(units, floors_real_position(world->crowd.floors, member->slot_position).y);
    out_slot[2] = units_length_out(units, member->slot_offset.x);
    out_slot[3] = units_length_out(units, member->slot_offset.y);
    return THRONG_OK;
}

ThrongStatus throng_agent_squad(ThrongWorld *world, ThrongAgentId id, ThrongSquadId *out_squad)
{
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, out_squad);
    *out_squad = agent_squad(&world->crowd.agents[slot]);
    return THRONG_OK;
}

ThrongSquadId throng_world_next_squad(ThrongWorld *world, ThrongSquadId after)
{
    const Squad *squad =
        world_enter(world) == THRONG_OK && after < INT32_MAX ? squads_from(&world->squads, after + 1) : NULL;
    return squad ? squad->id : 0;
}

ThrongStatus throng_formation_lay_out(const ThrongFormationDef *def, int32_t count, ThrongSlot *out_slots)
{
    USE_DEFAULT_FLOAT_MODE();
    return formation_write_slots(def, count, out_slots);
}
