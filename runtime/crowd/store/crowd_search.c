#include "crowd/store/crowd_search.h"

typedef struct Visit {
    const Columns *columns;
    AgentVisitor *visit;
    void *context;
} Visit;

static bool visit_lane(void *context, int32_t lane)
{
    const Visit *visit = context;
    const int32_t slot = visit->columns->slot[lane];
    return !slot || visit->visit(visit->context, slot, column_position(visit->columns, lane));
}

static bool visit_stroller(void *context, const BackgroundAgent *background_agent, Vec2 position)
{
    const Visit *visit = context;
    return visit->visit(visit->context, background_agent->slot, position);
}

bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context)
{
    Visit each = {&crowd->store.now, visit, context};
    return grid_visit(&crowd->grid, &crowd->store, box, visit_lane, &each) &&
           background_visit(&crowd->background, crowd->tick, box, visit_stroller, &each);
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

static bool visit_flyers(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context)
{
    const Flyers *flyers = &crowd->flyers;
    const FlyerGrid *order = &flyers->grid;
    if (flyers->count == 0) return true;
    if (order->stale || are_rare(&crowd->profiles, kinds)) {
        for (int32_t i = 0; i < (order->stale ? flyers->count : order->rare_count); i++)
            if (!visit_one(flyers, order->stale ? i : order->rare[i], box, visit, context)) return false;
        return true;
    }
    const int32_t lowest = (int32_t)(order->keys[flyers->count - 1] >> (32U + FLYER_X_BITS));
    for (int32_t row = flyers_row(order, box.low.y); row <= min_int(flyers_row(order, box.high.y), lowest); row++) {
        const uint64_t end = flyers_key(order, row, box.high.x) + FLYER_KEY_STEP;
        for (int32_t place = flyers_seek(flyers, flyers_key(order, row, box.low.x));
             place < flyers->count && order->keys[place] < end; place++)
            if (!visit_one(flyers, (int32_t)(uint32_t)order->keys[place], box, visit, context)) return false;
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

bool crowd_visit_all(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context)
{
    const bool ground_is_empty = !crowd->flyers.waiting && are_all_aloft(&crowd->profiles, kinds);
    return (ground_is_empty || crowd_visit(crowd, box, visit, context)) &&
           visit_flyers(crowd, box, kinds, visit, context);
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
