#include "behavior/links/ground_effects.h"

#include "base/core/sort.h"
#include "crowd/defs/model.h"
#include "crowd/floors/link_ways.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "level/shapes/region_pieces.h"

static const float SIDEWAYS = 0.15F; /* the sine of an angle that is not yet against a one-way area */
static const float SIDE_REACHES[] = {0.1F, 0.3F, 0.6F, 1.1F}; /* m */
static const float BRUSHING = 0.35F;                          /* m from an open side */

/* One of the two is given. */
typedef struct GroundVisit {
    Links *links;
    const Thing *area;
    const Link *flight;
} GroundVisit;

static bool list_areas(Links *links)
{
    if (links->areas_version == level_change_count(links->level)) return true;
    const Things *things = links->crowd->things;
    links->areas.count = 0;
    for (int32_t i = 0; i < things->lists[THRONG_THING_AREA].count; i++) {
        const Thing *area = things->lists[THRONG_THING_AREA].items[i];
        if (area_has_effects(&area->effects) && !ARRAY_PUSH(links->crowd->memory, links->areas, area)) return false;
    }
    links->areas_version = level_change_count(links->level);
    return true;
}

static Box flight_box(const Link *flight)
{
    const Quad footprint = quad_shifted(flight_footprint(flight), flight->surface.slot.shift);
    return box_grow(quad_bounds(&footprint), 1);
}

static void visit_ground(const GroundVisit *visit, AgentVisitor *visitor)
{
    const Box box = visit->area ? region_bounds(visit->area->region) : flight_box(visit->flight);
    crowd_visit(visit->links->crowd, box, visitor, (void *)visit);
}

/* ---- Pace ---- */

static Vec2 intended_velocity(const Crowd *crowd, int32_t slot)
{
    const int32_t index = crowd->entries[slot];
    return index < 0 ? crowd_velocity(crowd, slot)
                     : vec(crowd->store.now.preferred_vx[index], crowd->store.now.preferred_vy[index]);
}

/* Where several overlap, they multiply. */
static bool note_pace(void *context, int32_t slot, Vec2 position)
{
    const GroundVisit *visit = context;
    Links *links = visit->links;
    if (visit->area && !region_contains(visit->area->region, position)) return true;
    const float pace =
        visit->area
            ? visit->area->effects.speed
            : flight_pace(visit->flight, vec_dot(intended_velocity(links->crowd, slot), visit->flight->inward[0]) >= 0);
    float *noted = &links->paces.items[slot];
    if (*noted == 0) links->slots.items[links->slots.count++] = (uint64_t)slot;
    *noted = 1 + pace * (*noted == 0 ? 1 : *noted - 1);
    return true;
}

static int16_t ground_pace_for(float noted)
{
    return (int16_t)(noted == 0 ? 0
                                : (int32_t)(min_float(noted - 1, MOST_GROUND_PACE) * GROUND_PACE_STEPS + 0.5F) -
                                      GROUND_PACE_STEPS);
}

static void list_if_changed(Links *links, int32_t slot)
{
    Agent *agent = &links->crowd->agents[slot];
    const int16_t pace = ground_pace_for(links->paces.items[slot]);
    if (!agent->profile || agent->body || agent->ground_pace == pace) return;
    agent->ground_pace = pace;
    links->crowd->with_results.items[links->crowd->with_results.count++] = (uint64_t)slot;
}

static void change_pace(Crowd *crowd, int32_t slot)
{
    if (!crowd_in_columns(crowd, slot)) {
        crowd_refresh(crowd, slot);
        return;
    }
    const Agent *agent = &crowd->agents[slot];
    grid_note_traits(&crowd->grid, crowd->entries[slot], agent_radius(agent), agent_speed(agent));
    crowd_set_pace(crowd, slot);
    crowd_wake(crowd, slot);
}

static void renew_paces(Links *links)
{
    Crowd *crowd = links->crowd;
    if (!ARRAY_RESERVE(crowd->memory, links->paces, crowd->slot_capacity) ||
        !ARRAY_RESERVE(crowd->memory, links->slots, crowd->slot_capacity) ||
        !ARRAY_RESERVE(crowd->memory, links->slowed, crowd->slot_capacity))
        return;
    links->slots.count = 0;
    for (int32_t i = 0; i < links->areas.count; i++)
        if (links->areas.items[i]->effects.speed != 1)
            visit_ground(&(GroundVisit){links, .area = links->areas.items[i]}, note_pace);
    for (int32_t i = 0; crowd->floors && i < crowd->floors->links.count; i++)
        if (link_is_flight(&crowd->floors->links.items[i]))
            visit_ground(&(GroundVisit){links, .flight = &crowd->floors->links.items[i]}, note_pace);
    /* Between ticks the list of results is free. */
    crowd->with_results.count = 0;
    for (int32_t i = 0; i < links->slowed.count; i++) list_if_changed(links, (int32_t)links->slowed.items[i]);
    for (int32_t i = 0; i < links->slots.count; i++) list_if_changed(links, (int32_t)links->slots.items[i]);
    for (int32_t i = 0; i < links->slots.count; i++) {
        links->paces.items[links->slots.items[i]] = 0;
        links->slowed.items[i] = links->slots.items[i];
    }
    links->slowed.count = links->slots.count;
    sort_keys(crowd->with_results.items, crowd->with_results.count);
    for (int32_t i = 0; i < crowd->with_results.count; i++) change_pace(crowd, (int32_t)crowd->with_results.items[i]);
}

static bool list_slowed(Links *links)
{
    const Crowd *crowd = links->crowd;
    links->slowed.count = 0;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && crowd->agents[slot].ground_pace &&
            !ARRAY_PUSH(crowd->memory, links->slowed, (uint64_t)slot))
            return false;
    return true;
}

/* ---- Being moved ---- */

static bool list_if_on_it(void *context, int32_t slot, Vec2 position)
{
    const GroundVisit *visit = context;
    if (visit->area && !region_contains(visit->area->region, position)) return true;
    return ARRAY_PUSH(visit->links->crowd->memory, visit->links->slots, (uint64_t)slot);
}

/* The step to an open side of a one-way area, or zero if none is near. */
static Vec2 way_out(const Crowd *crowd, int32_t slot, const Thing *area)
{
    const Vec2 at = crowd_position(crowd, slot);
    for (int32_t i = 0; i < 2 * COUNT_OF(SIDE_REACHES); i++) {
        const Vec2 step = vec_scale(vec_right(area->effects.direction), SIDE_REACHES[i / 2] * (i % 2 ? -1.0F : 1));
        if (!region_contains(area->region, vec_add(at, step)) &&
            level_sweep(crowd->level, at, vec_add(at, step), agent_radius(&crowd->agents[slot])) == 1)
            return step;
    }
    return vec(0, 0);
}

/* The velocity that a one-way area adds. Ways that go round it touch its sides, so it lets pass whoever only brushes
 * one, and slides out those who have cut in deeper. */
static Vec2 hold_back(const Crowd *crowd, int32_t slot, const Thing *area, Vec2 *out_slide)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 direction = area->effects.direction;
    const Vec2 velocity = crowd_velocity(crowd, slot);
    const float along = vec_dot(velocity, direction);
    if (along >= -SIDEWAYS * vec_length(velocity)) return vec(0, 0);
    const Vec2 out = way_out(crowd, slot, area);
    if (!vec_is_zero(out) && vec_length(out) < BRUSHING) return vec(0, 0);
    if (!vec_is_zero(out) && !agent->body && vec_dot(intended_velocity(crowd, slot), direction) < 0)
        *out_slide = vec_scale(vec_unit(out), max_float(-along, agent_speed(agent) / 2));
    return vec_scale(direction, -along);
}

/* `area` may be NULL. Returns how far it has moved someone in the columns. */
static float move_agent(Crowd *crowd, int32_t slot, Vec2 carry, const Thing *area)
{
    Agent *agent = &crowd->agents[slot];
    Vec2 slide = vec(0, 0);
    const Vec2 undone = area ? hold_back(crowd, slot, area, &slide) : vec(0, 0);
    if ((vec_is_zero(carry) && vec_is_zero(undone)) || crowd->tiers.frozen[agent->tier]) return 0;
    const Vec2 from = crowd_position(crowd, slot);
    const Vec2 to =
        level_move(crowd->level, from, vec_along(from, vec_add(vec_add(carry, undone), slide), TICK_SECONDS),
                   agent_radius(agent), &(float){0});
    /* Someone who stands goes along with their spot. */
    if (agent->body || (agent->order.has_spot && !order_is_walking(&agent->order)))
        agent->order.spot = vec_along(agent->order.spot, carry, TICK_SECONDS);
    const int32_t index = crowd->entries[slot];
    if (index < 0) {
        crowd_relocate(crowd, slot, to);
        return 0;
    }
    const Columns *c = &crowd->store.now;
    grid_displace(&crowd->grid, &crowd->store, index, to);
    c->clearance[index] = 0;
    if (!agent->body) c->pose.vx[index] += undone.x, c->pose.vy[index] += undone.y;
    return vec_distance(from, to);
}

static float move_all_on(const GroundVisit *visit, Vec2 carry)
{
    Links *links = visit->links;
    links->slots.count = 0;
    visit_ground(visit, list_if_on_it);
    float longest = 0;
    for (int32_t i = 0; i < links->slots.count; i++)
        longest = max_float(longest, move_agent(links->crowd, (int32_t)links->slots.items[i], carry, visit->area));
    return longest;
}

static void move_agents(Links *links)
{
    Crowd *crowd = links->crowd;
    const float slack = crowd->grid.slack;
    for (int32_t i = 0; i < links->areas.count; i++) {
        const AreaEffects *effects = &links->areas.items[i]->effects;
        if (vec_is_zero(effects->carry) && vec_is_zero(effects->direction)) continue;
        const float moved = move_all_on(&(GroundVisit){links, .area = links->areas.items[i]}, effects->carry);
        crowd->grid.slack = max_float(crowd->grid.slack, slack + 2 * moved);
    }
    for (int32_t i = 0; crowd->floors && i < crowd->floors->links.count; i++) {
        const Link *link = &crowd->floors->links.items[i];
        if (link->type != THRONG_LINK_ESCALATOR) continue;
        const Vec2 carry = vec_scale(flight_axis(link), link->speed * flight_run(link) / flight_length(link));
        const float moved = move_all_on(&(GroundVisit){links, .flight = link}, carry);
        crowd->grid.slack = max_float(crowd->grid.slack, slack + moved);
    }
}

void ground_effects_tick(Links *links)
{
    const Crowd *crowd = links->crowd;
    if (!links->slowed_known) links->slowed_known = list_slowed(links);
    if (!links->slowed_known || !list_areas(links)) return;
    if (!crowd->floors && links->areas.count == 0 && links->slowed.count == 0) return;
    move_agents(links);
    if (crowd->tick % STEER_TICKS == 0) renew_paces(links);
}
