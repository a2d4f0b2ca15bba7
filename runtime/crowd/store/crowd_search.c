#include "crowd/store/crowd_search.h"

typedef struct AgentVisit {
    const Columns *columns;
    AgentVisitor *visit;
    void *context;
} AgentVisit;

static bool visit_index(void *context, int32_t index)
{
    const AgentVisit *visit = context;
    const int32_t slot = visit->columns->slot[index];
    return !slot || visit->visit(visit->context, slot, column_position(visit->columns, index));
}

static bool visit_background_agent(void *context, const BackgroundAgent *background_agent, Vec2 position)
{
    const AgentVisit *visit = context;
    return visit->visit(visit->context, background_agent->slot, position);
}

bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context)
{
    AgentVisit each = {&crowd->store.now, visit, context};
    return grid_visit(&crowd->grid, &crowd->store, box, visit_index, &each) &&
           background_visit(&crowd->background, crowd->tick, box, visit_background_agent, &each);
}

static bool are_rare(const Profiles *profiles, const NameList *kinds)
{
    for (int32_t i = 0; kinds && i < kinds->count; i++) {
        const Kind *kind = profiles_kind(profiles, kinds->names[i]);
        if (kind && kind->flyers > FEW_FLYERS) return false;
    }
    return kinds != NULL;
}

static bool visit_one(const Flyers *flyers, int32_t index, Box box, AgentVisitor *visit, void *context)
{
    const Vec2 at = flyers->poses[index].position;
    return !box_contains(box, at) || visit(context, flyers->items[index].slot, at);
}

bool crowd_visit_flyers(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context)
{
    const Flyers *flyers = &crowd->flyers;
    const FlyerGrid *grid = &flyers->grid;
    if (flyers->count == 0) return true;
    if (grid->stale || are_rare(&crowd->profiles, kinds)) {
        for (int32_t i = 0; i < (grid->stale ? flyers->count : grid->rare_count); i++)
            if (!visit_one(flyers, grid->stale ? i : grid->rare[i], box, visit, context)) return false;
        return true;
    }
    const int32_t lowest = (int32_t)(grid->keys[flyers->count - 1] >> (32U + FLYER_X_BITS));
    for (int32_t row = flyers_row(grid, box.low.y); row <= min_int(flyers_row(grid, box.high.y), lowest); row++) {
        const uint64_t end = flyers_key(grid, row, box.high.x) + FLYER_KEY_STEP;
        for (int32_t place = flyers_seek(flyers, flyers_key(grid, row, box.low.x));
             place < flyers->count && grid->keys[place] < end; place++)
            if (!visit_one(flyers, (int32_t)(uint32_t)grid->keys[place], box, visit, context)) return false;
    }
    return true;
}

static bool are_all_aloft(const Profiles *profiles, const NameList *kinds)
{
    for (int32_t i = 0; kinds && i < kinds->count; i++) {
        const Kind *kind = profiles_kind(profiles, kinds->names[i]);
        if (kind && kind->grounded) return false;
    }
    return kinds != NULL;
}

bool crowd_may_have_on_ground(const Crowd *crowd, const NameList *kinds)
{
    return crowd->flyers.waiting || !are_all_aloft(&crowd->profiles, kinds);
}

bool crowd_visit_all(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context)
{
    return (!crowd_may_have_on_ground(crowd, kinds) || crowd_visit(crowd, box, visit, context)) &&
           crowd_visit_flyers(crowd, box, kinds, visit, context);
}

bool crowd_locate(const Crowd *crowd, const Place *place, Vec2 from, Vec2 *out_point)
{
    const Region *region = place_region(crowd->things, place);
    const int32_t slot = place->type == PLACE_AGENT ? crowd_slot(crowd, place->agent) : 0;
    *out_point = place->point;
    if (region) *out_point = region_nearest(region, from);
    if (slot) *out_point = crowd_position(crowd, slot);
    return region || slot || place->type == PLACE_POINT;
}

bool crowd_can_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to)
{
    const Agent *agent = &crowd->agents[slot];
    const AreaMask *mask = &agent->profile->mask;
    return level_sweep(crowd->level, from, to, agent_radius(agent)) == 1 && level_allows(crowd->level, mask, to) &&
           level_allows(crowd->level, mask, vec_lerp(from, to, 0.5F));
}
