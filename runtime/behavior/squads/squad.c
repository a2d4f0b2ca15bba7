#include "behavior/squads/squad.h"

#include "behavior/activities/activities.h"
#include "behavior/squads/squad_parts.h"
#include "crowd/tiers/tier_moves.h"

static const float MARCH_PACE = 0.9F;   /* of the slowest member's speed, so that all have some in hand */
static const float LEAST_SPEED = 0.05F; /* m/s: a slower member is left behind */

Squad *squads_from(const Squads *squads, ThrongSquadId id)
{
    int32_t low = 0;
    for (int32_t high = squads->list.count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (squads->list.items[middle]->id < id) low = middle + 1;
        else high = middle;
    }
    return low < squads->list.count ? squads->list.items[low] : NULL;
}

Squad *squads_find(const Squads *squads, ThrongSquadId id)
{
    Squad *squad = squads_from(squads, id);
    return squad && squad->id == id ? squad : NULL;
}

bool squad_reserve(Squads *squads, Squad *squad, const Formation *formation, int32_t members)
{
    Memory *memory = squads->crowd->memory;
    const int32_t slots = formation_most_slots(formation, max_int(members, squad->planned));
    return ARRAY_RESERVE(memory, squad->members, members) && ARRAY_RESERVE(memory, squads->slots, slots) &&
           ARRAY_RESERVE(memory, squads->columns, slots) && ARRAY_RESERVE(memory, squads->keys, 2 * slots);
}

static void destroy(Orders *orders, Squad *squad)
{
    Crowd *crowd = orders->crowd;
    squad_drop_order(orders, squad);
    EACH_MEMBER(member, squad) squad_route_drop(orders, &member->detour);
    targets_release(&orders->targets, squad->target);
    formation_release(squad->formation, crowd->memory);
    ARRAY_FREE(crowd->memory, squad->members);
    ARRAY_FREE(crowd->memory, squad->ground.only);
    ARRAY_FREE(crowd->memory, squad->ground.avoid);
    ARRAY_FREE(crowd->memory, squad->track.samples);
    memory_free(crowd->memory, squad);
}

Squad *squad_create(Squads *squads, Formation *formation, int32_t members)
{
    Crowd *crowd = squads->crowd;
    Squad *squad = NEW(crowd->memory, Squad, 1);
    if (!squad) return NULL;
    *squad = (Squad){.id = squads->last_id + 1,
                     .formation = formation_retain(formation),
                     .order.way.route = -1,
                     .heading = vec(1, 0)};
    squad->target = targets_acquire(&squads->orders->targets, &(Place){PLACE_SQUAD, .agent = squad->id});
    if (!squad->target || !squad_reserve(squads, squad, formation, members) ||
        !ARRAY_PUSH(crowd->memory, squads->list, squad)) {
        destroy(squads->orders, squad);
        return NULL;
    }
    squads->last_id++;
    return squad;
}

static void release_member(Orders *orders, const Squad *squad, SquadMember *member)
{
    squad_route_drop(orders, &member->detour);
    if (squad_commands(orders->crowd, squad, member->id)) order_stop(orders, member_slot(member));
}

void squad_disband(Squads *squads, Squad *squad)
{
    EACH_MEMBER(member, squad) release_member(squads->orders, squad, member);
    int32_t kept = 0;
    for (int32_t i = 0; i < squads->list.count; i++)
        if (squads->list.items[i] != squad) squads->list.items[kept++] = squads->list.items[i];
    squads->list.count = kept;
    destroy(squads->orders, squad);
}

void squads_free(Squads *squads)
{
    Memory *memory = squads->crowd->memory;
    for (int32_t i = 0; i < squads->list.count; i++) destroy(squads->orders, squads->list.items[i]);
    formations_free(&squads->formations, memory);
    ARRAY_FREE(memory, squads->list);
    ARRAY_FREE(memory, squads->slots);
    ARRAY_FREE(memory, squads->columns);
    ARRAY_FREE(memory, squads->keys);
}

/* Takes those who have gone off the list. Returns how far forward the hindmost of them was, or infinity for nobody. */
static float remove_departed(Orders *orders, Squad *squad)
{
    float hindmost = INFINITY;
    int32_t kept = 0;
    EACH_MEMBER(member, squad) {
        if (member_is_present(orders->crowd, squad, member)) {
            if (member != &squad->members.items[kept]) squad->members.items[kept] = *member;
            kept++;
        } else {
            hindmost = min_float(hindmost, member->slot_offset.x);
            release_member(orders, squad, member);
        }
    }
    squad->members.count = kept;
    return hindmost;
}

/* Returns whether a role or the members' size has changed. */
static bool read_traits(const Crowd *crowd, Squad *squad)
{
    bool changed = false;
    float radius = 0;
    float slowest = INFINITY;
    EACH_MEMBER(member, squad) {
        const Agent *agent = member_agent(crowd, member);
        changed |= member->role != agent->profile->traits.role;
        member->role = agent->profile->traits.role;
        radius = max_float(radius, agent_radius(agent));
        if (!agent->body && agent_speed(agent) >= LEAST_SPEED) slowest = min_float(slowest, agent_speed(agent));
    }
    changed |= radius > squad->radius;
    squad->radius = radius;
    squad->top_pace = slowest < INFINITY ? MARCH_PACE * slowest : 0;
    return changed;
}

static void reassign_slots(Squads *squads, Squad *squad, AssignMode mode)
{
    squad_assign(squads, squad, mode);
    if (!squad->marching) {
        squad_place_slots(squads, squad);
        return;
    }
    const TrackWalker walker = squad_track_walker(squads->crowd, squad);
    squad->track.measured = 0;
    track_measure(&squad->track, &walker);
}

static void fall_idle(Orders *orders, Squad *squad)
{
    squad_drop_order(orders, squad);
    squad->status = THRONG_AGENT_IDLE;
}

/* Catches up with what has happened to the members. Returns whether any are left. */
static bool review(Squads *squads, Squad *squad)
{
    const float lost_at = remove_departed(squads->orders, squad);
    if (squad->members.count == 0) {
        fall_idle(squads->orders, squad);
        squad->marching = false;
        squad->leader = 0;
        return false;
    }
    if (read_traits(squads->crowd, squad) || lost_at < INFINITY)
        reassign_slots(squads, squad,
                       lost_at < squad->outline.low.x + squad->radius ? ASSIGN_CLOSE_UP : ASSIGN_STEP_FORWARD);
    return true;
}

static SquadMember *add_member(Crowd *crowd, Squad *squad, int32_t slot)
{
    const Vec2 at = crowd_position(crowd, slot);
    SquadMember *member = &squad->members.items[squad->members.count++];
    *member = (SquadMember){
        .id = crowd_id(crowd, slot), .slot_offset = squad_offset(squad, at), .slot_position = at, .detour.route = -1};
    if (squad->marching) squad_place_on_track(crowd, squad, member);
    return member;
}

/* The squad holds its target, so the order needs no memory. */
static void take_command(Activities *activities, const Squad *squad, SquadMember *member)
{
    Crowd *crowd = activities->crowd;
    const int32_t slot = member_slot(member);
    if (member_is_led(crowd, squad, member)) return;
    order_go(activities->orders, slot, &squad->target->place, 0);
    activities_yield_to_order(activities, slot, SOURCE_SQUAD);
    tier_require_mid(crowd, slot, true); /* until the order is dropped */
    crowd->agents[slot].order.led.velocity = vec(0, 0);
}

void squad_enlist(Squads *squads, Squad *squad, int32_t slot)
{
    Crowd *crowd = squads->crowd;
    SquadMember *member = NULL;
    EACH_MEMBER(listed, squad)
        if (listed->id == crowd_id(crowd, slot)) member = listed;
    if (!member) member = add_member(crowd, squad, slot);
    member->guest = false;
    take_command(squads->activities, squad, member);
}

void squad_set_leader(Squads *squads, Squad *squad, int32_t slot)
{
    Crowd *crowd = squads->crowd;
    const ThrongAgentId id = slot ? crowd_id(crowd, slot) : 0;
    EACH_MEMBER(member, squad) member->guest &= member->id == id;
    remove_departed(squads->orders, squad);
    squad->leader = id;
    if (slot && !squad_member(crowd, squad, id)) add_member(crowd, squad, slot)->guest = true;
}

/* Returns whether it has members. */
static bool plan_anew(Orders *orders, Squad *squad)
{
    remove_departed(orders, squad);
    read_traits(orders->crowd, squad);
    squad->planned = squad->members.count;
    return squad->planned > 0;
}

static void squad_reassign(Squads *squads, Squad *squad)
{
    if (plan_anew(squads->orders, squad)) reassign_slots(squads, squad, ASSIGN_CLOSE_UP);
}

void squad_form_up(Squads *squads, Squad *squad, const SquadFacing *facing)
{
    fall_idle(squads->orders, squad);
    squad->marching = false;
    if (!plan_anew(squads->orders, squad)) return;
    squad->heading = vec(0, 0);
    squad->anchor = member_position(squads->crowd, squad->members.items);
    if (facing->place.type != PLACE_NONE) squad_center(squads, squad, vec(1, 0));
    squad_center(squads, squad, squad_final_heading(squads->crowd, squad, facing));
    reassign_slots(squads, squad, ASSIGN_FORM);
}

void squad_dismiss(Squads *squads, Squad *squad, SquadMember *member)
{
    release_member(squads->orders, squad, member);
    member->guest = false;
    review(squads, squad);
}

void squad_set_formation(Squads *squads, Squad *squad, Formation *formation)
{
    Formation *old = squad->formation;
    const bool same = formation->hash == old->hash;
    squad->formation = formation_retain(formation);
    formation_release(old, squads->crowd->memory);
    if (!same && plan_anew(squads->orders, squad)) reassign_slots(squads, squad, ASSIGN_FORM);
}

static uint64_t facing_hash(const SquadFacing *facing)
{
    return hash_double(hash_double(place_hash(&facing->place), facing->heading.x), facing->heading.y);
}

/* An order that is given anew on every frame must not start over each time. */
static bool has_that_order(const Squad *squad, const Place *place, const SquadFacing *facing, float within)
{
    const SquadOrder *order = &squad->order;
    return squad->status != THRONG_AGENT_ARRIVED && place_hash(&order->place) == place_hash(place) &&
           facing_hash(&order->facing) == facing_hash(facing) && order->within == within;
}

static void replace_place(Place *held, const Place *place)
{
    if (place->region) region_retain(place->region);
    region_release(held->region);
    *held = *place;
}

void squad_go(Squads *squads, Squad *squad, const Place *place, const SquadFacing *facing, float within)
{
    Crowd *crowd = squads->crowd;
    SquadMember *guest = squad_free_leader(crowd, squad);
    if (guest && member_agent(crowd, guest)->body) {
        squad_set_leader(squads, squad, 0);
        squad_reassign(squads, squad);
    } else if (guest) {
        take_command(squads->activities, squad, guest);
    }
    if (!review(squads, squad) || has_that_order(squad, place, facing, within)) return;
    SquadOrder *order = &squad->order;
    replace_place(&order->place, place);
    replace_place(&order->facing.place, &facing->place);
    order->facing.heading = facing->heading;
    order->within = within;
    order->tries = 0;
    order->needs_way = true;
    order->rallying = false;
    squad->order_count++;
    squad->target->place.name = place->name;
    squad->status = THRONG_AGENT_MOVING;
    EACH_MEMBER(member, squad) member_set_off(crowd, member);
}

void squad_stop(Squads *squads, Squad *squad)
{
    squad->order_count++;
    fall_idle(squads->orders, squad);
    if (review(squads, squad) && squad->marching) squad_halt(squads, squad, squad->heading);
}

static bool has_frozen_member(const Crowd *crowd, const Squad *squad)
{
    EACH_MEMBER(member, squad)
        if (crowd->tiers.frozen[member_agent(crowd, member)->tier] && member_is_led(crowd, squad, member)) return true;
    return false;
}

static void stand_by(const Crowd *crowd, Squad *squad)
{
    squad->pace = 0;
    EACH_MEMBER(member, squad)
        if (member_is_led(crowd, squad, member)) member_agent(crowd, member)->order.led.velocity = vec(0, 0);
}

void squads_tick(Squads *squads)
{
    Crowd *crowd = squads->crowd;
    for (int32_t i = 0; i < squads->list.count; i++) {
        Squad *squad = squads->list.items[i];
        if ((crowd->tick + squad->id) % STEER_TICKS != 0 || !review(squads, squad)) continue;
        squad->steps = (squad->steps + 1) % (1 << 30);
        SquadMember *leader = squad_free_leader(crowd, squad);
        if (has_frozen_member(crowd, squad)) stand_by(crowd, squad);
        else if (leader) squad_escort(squads, squad, leader);
        else squad_follow_order(squads, squad);
    }
}

bool squads_crossing_ahead(const Squads *squads, int32_t slot, float reach, Vec2 out_ends[2])
{
    const Crowd *crowd = squads->crowd;
    const Squad *squad = squads_find(squads, agent_squad(&crowd->agents[slot]));
    const SquadMember *member = squad ? squad_member(crowd, squad, crowd_id(crowd, slot)) : NULL;
    const Routes *routes = squads->orders->routes;
    return member && member->detour.route >= 0 && routes_state(routes, member->detour.route) == ROUTE_FOUND &&
           routes_crossing_ahead(routes, member->detour.route, member->detour.cursor, crowd_position(crowd, slot),
                                 reach, out_ends);
}

int32_t squad_member_count(const Crowd *crowd, const Squad *squad)
{
    int32_t count = 0;
    for (int32_t i = 0; i < squad->members.count; i++)
        count += squad_commands(crowd, squad, squad->members.items[i].id);
    return count;
}

void squad_add_members(Squads *squads, Squad *squad, const ThrongAgentId *ids, int32_t count)
{
    const int32_t before = squad_member_count(squads->crowd, squad);
    for (int32_t i = 0; i < count; i++) squad_enlist(squads, squad, id_slot(ids[i]));
    if (before > 0) squad_reassign(squads, squad);
    else squad_form_up(squads, squad, &(SquadFacing){0});
}

void squad_change_leader(Squads *squads, Squad *squad, int32_t slot)
{
    squad_set_leader(squads, squad, slot);
    if (slot && !squad_commands(squads->crowd, squad, crowd_id(squads->crowd, slot))) {
        squad->order_count++;
        squad_form_up(squads, squad, &(SquadFacing){.heading = squad->heading});
    } else {
        squad_reassign(squads, squad);
    }
}
