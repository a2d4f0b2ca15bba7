#include "crowd/store/crowd_search.h"

enum { ROSTER_READ_ALWAYS = 32 }; /* so few cost no more than finding the rows of any box */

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

static bool has_name(const Profile *profile, RosterType type, const Name *name)
{
    return type == ROSTER_OF_KIND ? profile->kind->name == name : name_list_has(profile->traits.tags, name);
}

/* Those of all kinds are made together, as a game that asks for one of a thousand kinds will ask for the others. */
const Roster *crowd_roster(const Crowd *crowd, Profiles *profiles, RosterType type, const Name *name)
{
    Rosters *rosters = &profiles->rosters;
    const Roster *roster = rosters_find(rosters, type, name);
    if (roster) return roster;
    bool begun = rosters_begin(rosters, crowd->memory, type, name);
    for (int32_t number = 1; begun && type == ROSTER_OF_KIND && number < profiles->kinds.count; number++)
        if (!rosters_find(rosters, type, profiles->kinds.items[number]->name))
            begun = rosters_begin(rosters, crowd->memory, type, profiles->kinds.items[number]->name);
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Profile *profile = crowd->agents[slot].profile;
        if (!profile || (type == ROSTER_OF_TAG && !has_name(profile, type, name))) continue;
        rosters_fill(rosters, crowd->memory, type, type == ROSTER_OF_TAG ? name : profile->kind->name, slot);
    }
    rosters_end(rosters, type);
    return rosters_find(rosters, type, name);
}

void crowd_make_rosters(const Crowd *crowd, Profiles *profiles, RosterType type, const NameList *names)
{
    for (int32_t i = 0; names && i < names->count; i++) crowd_roster(crowd, profiles, type, names->names[i]);
}

/* How many have those names, counting twice any who have two. A name without a roster counts for everybody. */
static int64_t count_named(const Crowd *crowd, RosterType type, const NameList *names)
{
    int64_t count = 0;
    for (int32_t i = 0; i < names->count; i++) {
        const Roster *roster = rosters_find(&crowd->profiles.rosters, type, names->names[i]);
        count += roster ? roster->count : crowd->population + ROSTER_CAPACITY;
    }
    return count;
}

bool crowd_prefers_rosters(const Crowd *crowd, RosterType type, const NameList *names, Box box)
{
    const int64_t count = names ? count_named(crowd, type, names) : INT64_MAX;
    if (count > ROSTER_USEFUL) return false;
    if (count <= ROSTER_READ_ALWAYS) return true;
    const Box bounds = level_bounds(crowd->level);
    const Box common = box_common(box, bounds);
    const Vec2 part = vec_sub(common.high, common.low);
    const Vec2 whole = vec_sub(bounds.high, bounds.low);
    return (float)count * whole.x * whole.y < (float)crowd->population * part.x * part.y;
}

bool crowd_visit_rosters(const Crowd *crowd, RosterType type, const NameList *names, Box box, AgentVisitor *visit,
                         void *context)
{
    for (int32_t i = 0; i < names->count; i++) {
        const Roster *roster = rosters_find(&crowd->profiles.rosters, type, names->names[i]);
        for (const int32_t *slot = roster->slots.items; slot != roster->slots.items + roster->slots.count; slot++) {
            const Vec2 position = crowd_position(crowd, *slot);
            /* The row is tested first and whole, as it rules most out with a branch that is easily foreseen. */
            bool is_new = ((unsigned)(position.y >= box.low.y) & (unsigned)(position.y <= box.high.y)) &&
                          box_contains(box, position);
            for (int32_t before = 0; is_new && before < i; before++)
                is_new = !has_name(crowd->agents[*slot].profile, type, names->names[before]);
            if (is_new && !visit(context, *slot, position)) return false;
        }
    }
    return true;
}

/* Kinds are read from the stores, since each agent's record is a cache miss. */
typedef struct KindVisit {
    const Crowd *crowd;
    const NameList *kinds;
    AgentVisitor *visit;
    void *context;
} KindVisit;

static bool visit_if_of_kind(const KindVisit *each, int32_t profile, int32_t slot, Vec2 position)
{
    return !slot || !name_list_has(each->kinds, each->crowd->profiles.by_id.items[profile]->kind->name) ||
           each->visit(each->context, slot, position);
}

static bool visit_index_of_kind(void *context, int32_t index)
{
    const Columns *c = &((const KindVisit *)context)->crowd->store.now;
    return visit_if_of_kind(context, c->profile[index], c->slot[index], column_position(c, index));
}

static bool visit_background_of_kind(void *context, const BackgroundAgent *agent, Vec2 position)
{
    return visit_if_of_kind(context, agent->profile, agent->slot, position);
}

static bool visit_flyer_of_kind(void *context, int32_t slot, Vec2 position)
{
    return visit_if_of_kind(context, ((const KindVisit *)context)->crowd->agents[slot].profile->id, slot, position);
}

bool crowd_visit_kinds(const Crowd *crowd, const NameList *kinds, Box box, AgentVisitor *visit, void *context)
{
    if (crowd_prefers_rosters(crowd, ROSTER_OF_KIND, kinds, box))
        return crowd_visit_rosters(crowd, ROSTER_OF_KIND, kinds, box, visit, context);
    KindVisit each = {crowd, kinds, visit, context};
    if (crowd_may_have_on_ground(crowd, kinds) &&
        !(grid_visit(&crowd->grid, &crowd->store, box, visit_index_of_kind, &each) &&
          background_visit(&crowd->background, crowd->tick, box, visit_background_of_kind, &each)))
        return false;
    return crowd_visit_flyers(crowd, box, kinds, visit_flyer_of_kind, &each);
}

float crowd_likely_reach(const Crowd *crowd, const NameList *kinds)
{
    const float among_all = 2; /* m, if everybody were of those kinds */
    const int64_t count = count_named(crowd, ROSTER_OF_KIND, kinds);
    if (count <= ROSTER_READ_ALWAYS) return INFINITY;
    return among_all * sqrtf(max_float((float)crowd->population / (float)count, 1));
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

bool crowd_visit_around(const Crowd *crowd, Vec2 point, float reach, AgentVisitor *visit, void *context)
{
    const Floors *floors = crowd->floors;
    const Box box = box_around(point, reach);
    if (!floors) return crowd_visit(crowd, box, visit, context);
    const Surface *own = floors_surface(floors, floors_surface_at(floors, point));
    if (!crowd_visit(crowd, box_common(box, own->slot.box), visit, context)) return false;
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count; i++) {
        const Seam *seams = floors->seams.items;
        bool is_first = box_overlaps(seams[i].bounds, box);
        for (int32_t k = own->first_seam; is_first && k < i; k++)
            is_first = seams[k].other != seams[i].other || !box_overlaps(seams[k].bounds, box);
        const Box beyond =
            box_common(box_shifted(box, seams[i].shift), floors_surface(floors, seams[i].other)->slot.box);
        if (is_first && !crowd_visit(crowd, beyond, visit, context)) return false;
    }
    return true;
}

bool crowd_can_see(const Crowd *crowd, Vec2 from, Vec2 to)
{
    if (floors_on_one_surface(crowd->floors, from, to)) return level_is_visible(crowd->level, from, to);
    const SeamWay way = floors_seam_way(crowd->floors, from, to);
    return way.seam && level_is_visible(crowd->level, from, way.over) &&
           level_is_visible(crowd->level, vec_add(way.over, way.seam->shift), to);
}

bool crowd_can_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to)
{
    return level_sweep(crowd->level, from, to, agent_radius(&crowd->agents[slot])) == 1 &&
           crowd_may_walk(crowd, slot, from, to);
}

bool crowd_may_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to)
{
    const AreaMask *mask = &crowd->agents[slot].profile->mask;
    return !level_line_is_against(crowd->level, from, to) && level_allows(crowd->level, mask, to) &&
           level_allows(crowd->level, mask, vec_lerp(from, to, 0.5F));
}
