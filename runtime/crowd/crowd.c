#include "crowd/crowd.h"

#include "crowd/model.h"
#include "crowd/orders.h"

enum { NO_LANE = -1 };

static const float DEFAULT_TRAITS[THRONG_TRAIT_COUNT] = {
    [THRONG_TRAIT_RADIUS] = DEFAULT_RADIUS,
    [THRONG_TRAIT_SPEED] = 1.4F,
    [THRONG_TRAIT_PRIORITY] = 0.5F,
};

bool crowd_init(Crowd *crowd, Memory *memory, uint64_t seed)
{
    crowd->memory = crowd->targets.memory = memory;
    crowd->seed = seed;
    for (int code = 0; code < FLOW_HEADINGS; code++)
        crowd->flow_headings[code] = vec_from_angle((float)code * (2 * PI / FLOW_HEADINGS));
    if (!profiles_init(&crowd->profiles, memory) || !crowd_reserve(crowd, 1)) return false;
    crowd->lane_of[crowd->slot_count++] = NO_LANE;
    return true;
}

bool crowd_open_level(Crowd *crowd, Box bounds)
{
    crowd->level = level_create(crowd->memory, bounds);
    crowd->fields = crowd->level ? fields_create(crowd->memory, crowd->level) : NULL;
    return crowd->fields && crowd_cover(crowd, bounds);
}

void crowd_close_level(Crowd *crowd)
{
    if (crowd->fields) fields_destroy(crowd->fields);
    if (crowd->level) level_destroy(crowd->level);
    crowd->fields = NULL;
    crowd->level = NULL;
}

void crowd_free(Crowd *crowd)
{
    Memory *memory = crowd->memory;
    crowd_close_level(crowd);
    targets_free(&crowd->targets);
    profiles_free(&crowd->profiles);
    grid_free(&crowd->grid, memory);
    store_free(&crowd->store, memory);
    memory_free(memory, crowd->agents);
    memory_free(memory, crowd->lane_of);
    memory_free(memory, crowd->generations);
    memory_free(memory, crowd->free_slots);
    ARRAY_FREE(memory, crowd->bodies);
    ARRAY_FREE(memory, crowd->newsworthy);
    ARRAY_FREE(memory, crowd->news_counts);
    ARRAY_FREE(memory, crowd->events);
}

bool crowd_cover(Crowd *crowd, Box bounds)
{
    const int32_t rows = grid_rows_for(bounds);
    return ARRAY_RESERVE(crowd->memory, crowd->news_counts, rows) &&
           ARRAY_RESERVE(crowd->memory, crowd->newsworthy, crowd->population + (int64_t)LANES * rows) &&
           grid_cover(&crowd->grid, &crowd->store, crowd->memory, bounds, crowd->population);
}

static bool reserve_slots(Crowd *crowd, int32_t needed)
{
    if (needed <= crowd->slot_capacity) return true;
    int32_t grown[4] = {crowd->slot_capacity, crowd->slot_capacity, crowd->slot_capacity, crowd->slot_capacity};
    if (!memory_reserve(crowd->memory, &crowd->agents, &grown[0], needed, sizeof(Agent)) ||
        !memory_reserve(crowd->memory, &crowd->lane_of, &grown[1], needed, sizeof(int32_t)) ||
        !memory_reserve(crowd->memory, &crowd->generations, &grown[2], needed, sizeof(uint32_t)) ||
        !memory_reserve(crowd->memory, &crowd->free_slots, &grown[3], needed, sizeof(int32_t)))
        return false;
    crowd->slot_capacity = grown[0];
    return true;
}

bool crowd_reserve(Crowd *crowd, int32_t more)
{
    const int32_t slots = crowd->slot_count + max_int(0, more - crowd->free_count);
    const int64_t lanes = (int64_t)crowd->population + more + (int64_t)LANES * crowd->grid.row_count;
    return slots <= 1 << SLOT_BITS && reserve_slots(crowd, slots) &&
           ARRAY_RESERVE(crowd->memory, crowd->newsworthy, lanes) &&
           grid_reserve(&crowd->grid, &crowd->store, crowd->memory, crowd->population + more, more);
}

ThrongAgentId crowd_next_id(const Crowd *crowd)
{
    return crowd_id(crowd, crowd->free_count ? crowd->free_slots[crowd->free_count - 1] : crowd->slot_count);
}

float crowd_draw_trait(const Crowd *crowd, const Traits *traits, ThrongAgentId id, ThrongTraitKey key)
{
    if (!(traits->given & 1U << key)) return DEFAULT_TRAITS[key];
    const Range range = traits->numbers[key];
    return range.low + (range.high - range.low) * hash_unit(hash_mix(hash_mix(~crowd->seed, id), key));
}

void crowd_update_traits(Crowd *crowd, int32_t slot, const Traits *own)
{
    Agent *agent = &crowd->agents[slot];
    const Traits *inherited = &agent->profile->traits;
    const uint32_t overriding = own ? own->given : 0;
    for (ThrongTraitKey key = 0; key < THRONG_TRAIT_COUNT; key++) {
        const Traits *source = overriding & 1U << key ? own : inherited;
        if (source == own || !(agent->overridden & 1U << key))
            agent->numbers[key] = crowd_draw_trait(crowd, source, crowd_id(crowd, slot), key);
    }
    agent->overridden |= overriding;
    const float pace = max_float(agent_speed(agent), 0.5F);
    if (!((agent->overridden | inherited->given) & 1U << THRONG_TRAIT_ACCELERATION))
        agent->numbers[THRONG_TRAIT_ACCELERATION] = RESPONSE * pace;

    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot];
    if (agent_radius(agent) > c->radius[lane] || agent_speed(agent) > c->speed[lane]) {
        grid_note_traits(&crowd->grid, agent_radius(agent), agent_speed(agent));
        c->room[lane] = 0;
    }
    c->radius[lane] = agent_radius(agent);
    c->speed[lane] = agent_speed(agent);
    c->profile[lane] = agent->profile->id;
    if (agent->body) return;
    c->response[lane] = min_float(1, agent->numbers[THRONG_TRAIT_ACCELERATION] / pace * TICK_SECONDS);
    c->guide[lane] = GUIDE_ORDER;
}

int32_t crowd_add(Crowd *crowd, Profile *profile, const Traits *own, Vec2 at, float heading)
{
    const int32_t slot = crowd->free_count ? crowd->free_slots[--crowd->free_count] : crowd->slot_count++;
    const int32_t lane = crowd->store.used++;
    crowd->population++;
    crowd->lane_of[slot] = lane;
    crowd->agents[slot] = (Agent){.profile = profile, .spot = at, .field = NO_FIELD, .gait = GAIT_PLANTED};
    profile->users++;

    const Columns *c = &crowd->store.now;
    columns_make_ghost(c, lane);
    c->slot[lane] = slot;
    c->pose.x[lane] = at.x;
    c->pose.y[lane] = at.y;
    c->pose.heading[lane] = c->facing[lane] = heading;
    crowd_update_traits(crowd, slot, own);
    c->rank[lane] = crowd->agents[slot].numbers[THRONG_TRAIT_PRIORITY];
    grid_add_newcomer(&crowd->grid, &crowd->store);
    return slot;
}

static void forget_body(Crowd *crowd, int32_t slot)
{
    const int32_t index = crowd->agents[slot].body_index;
    crowd->bodies.items[index] = crowd->bodies.items[--crowd->bodies.count];
    crowd->agents[crowd->bodies.items[index].slot].body_index = index;
}

void crowd_remove(Crowd *crowd, int32_t slot, const char *reason)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->body) forget_body(crowd, slot);
    else crowd_report(crowd, slot, THRONG_EVENT_REMOVED, reason);
    if (agent->spawner) agent->spawner->population--;
    order_drop(crowd, slot);
    profiles_release(&crowd->profiles, agent->profile);
    agent->profile = NULL;
    columns_make_ghost(&crowd->store.now, crowd->lane_of[slot]);
    crowd->lane_of[slot] = NO_LANE;
    crowd->population--;
    /* A slot that has run out of generations is retired, so that no id ever comes back. */
    if (++crowd->generations[slot] < 1U << (uint32_t)GENERATION_BITS) crowd->free_slots[crowd->free_count++] = slot;
}

void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to)
{
    grid_relocate(&crowd->grid, &crowd->store, crowd->lane_of[slot], to);
    crowd->store.now.room[crowd->lane_of[slot]] = 0;
}

void crowd_halt(Crowd *crowd, int32_t slot)
{
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot];
    c->pose.vx[lane] = c->pose.vy[lane] = c->want_x[lane] = c->want_y[lane] = 0;
}

void crowd_put_beside_walls(Crowd *crowd, int32_t slot)
{
    const Vec2 position = crowd_position(crowd, slot);
    const Agent *agent = &crowd->agents[slot];
    crowd->store.now.room[crowd->lane_of[slot]] = 0;
    if (agent->body || level_fits(crowd->level, position, agent_radius(agent) - 2e-3F)) return;
    Vec2 spot;
    for (int32_t reach = 2; reach < 4 * THRONG_MAX_LEVEL_METERS; reach *= 4) {
        if (!level_free_spot(crowd->level, position, agent_radius(agent), (float)reach, &spot)) continue;
        crowd_relocate(crowd, slot, spot);
        order_after_jump(crowd, slot);
        return;
    }
}

static bool list_slot(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    Crowd *crowd = context;
    crowd->newsworthy.items[crowd->newsworthy.count++] = (uint64_t)slot;
    return true;
}

void crowd_clear_walls(Crowd *crowd, Box box)
{
    /* Listed first, as the grid must not change under a visit. Between ticks the news list is free. */
    crowd->newsworthy.count = 0;
    crowd_visit(crowd, box_grow(box, crowd->grid.widest + MOST_ROOM), list_slot, crowd);
    for (int32_t i = 0; i < crowd->newsworthy.count; i++)
        crowd_put_beside_walls(crowd, (int32_t)crowd->newsworthy.items[i]);
}

void crowd_report(Crowd *crowd, int32_t slot, ThrongEventType type, const char *name)
{
    static const char *const NO_TAGS[] = {NULL};
    if (!(crowd->listened & 1U << type)) return;
    const Profile *profile = crowd->agents[slot].profile;
    const Vec2 at = crowd_position(crowd, slot);
    const ThrongEvent event = {
        .agent = crowd_id(crowd, slot),
        .type = type,
        .x = units_x_out(&crowd->units, at.x),
        .y = units_y_out(&crowd->units, at.y),
        .name = name,
        .kind = name_text(profile->kind->name),
        .tags = profile->traits.tags ? profile->traits.tags->texts : NO_TAGS,
    };
    (void)ARRAY_PUSH(crowd->memory, crowd->events, event);
}

typedef struct Visit {
    const Columns *columns;
    AgentVisitor *visit;
    void *context;
} Visit;

static bool visit_lane(void *context, int32_t lane)
{
    const Visit *visit = context;
    return visit->visit(visit->context, visit->columns->slot[lane], lane_position(visit->columns, lane));
}

bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context)
{
    return grid_visit(&crowd->grid, &crowd->store, box, visit_lane, &(Visit){&crowd->store.now, visit, context});
}
