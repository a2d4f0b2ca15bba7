#include "world/query/filter.h"

#include "behavior/squads/squad_state.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "world/query/candidates.h"
#include "world/query/sight.h"
#include "world/readers/defs.h"

static const float SAME_HEIGHT = 2;      /* m */
static const float DENSITY_REACH = 2.0F; /* m */

/* ---- Reading ---- */

static ThrongStatus read_sight(const Reader *reader, const ThrongFilterDef *def, AgentFilter *filter)
{
    int32_t slot;
    if (def->sees.type) TRY(read_point_or_agent(reader, "sees", &def->sees, &filter->seen, &slot));
    if (isnan(def->field_of_view)) return THRONG_OK;
    if (!def->sees.type)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "field_of_view: needs 'sees', the point that they face");
    TRY(check_number(reader->error, "field_of_view", def->field_of_view, 0, 2 * PI));
    if (def->field_of_view < 2 * PI - 1e-3F) filter->least_cosine = vec_from_angle((float)def->field_of_view / 2).x;
    return THRONG_OK;
}

void filter_keep_near(AgentFilter *filter, Vec2 point)
{
    if (!filter->crowd->floors || filter->surface != NO_SURFACE) return;
    const Location location = floors_locate(filter->crowd->floors, point);
    filter->surface = location.surface;
    filter->height = location.z;
}

static ThrongStatus read_within(const Reader *reader, const ThrongPlace *given, AgentFilter *filter)
{
    const Floors *floors = reader->crowd->floors;
    Reader real = *reader;
    real.restoring = true; /* which puts nothing on a floor */
    const bool on_every_floor = given->type == THRONG_PLACE_POINT || given->type == THRONG_PLACE_SHAPES;
    TRY(read_place(on_every_floor ? &real : reader, "within", given, &filter->within));
    filter->region = place_region(reader->things, &filter->within);
    if (!floors || on_every_floor || given->type == THRONG_PLACE_NONE) return THRONG_OK;
    filter->in_plane = filter->region != NULL;
    if (filter->in_plane) return THRONG_OK;
    filter_keep_near(filter, filter->within.point);
    filter->within.point = floors_real_position(floors, filter->within.point);
    return THRONG_OK;
}

ThrongStatus filter_read(const Reader *reader, const ThrongFilterDef *given, AgentFilter *filter)
{
    memset(filter, 0, offsetof(AgentFilter, below)); /* clearing the amounts too would double the cost of a cast */
    filter->crowd = reader->crowd;
    filter->simd = reader->simd;
    filter->box = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS);
    filter->least_cosine = -1;
    filter->surface = NO_SURFACE;
    filter->height = NAN;
    if (!given) return THRONG_OK;
    READ_DEF(ThrongFilterDef, def, DEFAULT_DEFS.filter, given, 0, reader->error);
    filter->def = def;
    TRY(check_count(reader, "except", def.except_count, def.except));
    TRY(read_length(reader, "radius", def.radius, 0, INFINITY, &filter->radius));
    if (def.kinds) TRY(read_names(reader, "kind", def.kinds, THRONG_THING_KIND, &filter->kinds));
    if (def.tags) filter->tags = names_add_list(reader->names, def.tags);
    if (def.tags && !filter->tags) return FAIL_MEMORY(reader->error);
    crowd_make_rosters(reader->crowd, reader->profiles, ROSTER_OF_KIND, filter->kinds);
    crowd_make_rosters(reader->crowd, reader->profiles, ROSTER_OF_TAG, filter->tags);
    TRY_UNDER(reader->error, read_column_amounts(reader, def.below, def.below_count, INFINITY, filter->below),
              "below: ");
    TRY_UNDER(reader->error, read_column_amounts(reader, def.above, def.above_count, INFINITY, filter->above),
              "above: ");
    TRY(read_sight(reader, &def, filter));
    if (def.floor) TRY(read_surface(reader, def.floor, &filter->surface));
    if ((def.within.type == THRONG_PLACE_POINT || def.within.type == THRONG_PLACE_FLOOR_POINT ||
         def.within.type == THRONG_PLACE_AGENT) &&
        def.radius == 0)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "within: a point or an agent needs a radius");
    TRY(read_within(reader, &def.within, filter));
    if (filter->region) filter->box = box_grow(region_bounds(filter->region), filter->radius);
    else if (filter->within.type != PLACE_NONE) filter->box = box_around(filter->within.point, filter->radius);
    return THRONG_OK;
}

/* ---- The parts of a filter, by what they read ---- */

static bool has_any_tag(const Profile *profile, const NameList *tags)
{
    for (int32_t i = 0; i < tags->count; i++)
        if (name_list_has(profile->traits.tags, tags->names[i])) return true;
    return false;
}

static bool is_within(const AgentFilter *filter, Vec2 position)
{
    if (filter->within.type == PLACE_NONE) return true;
    if (filter->region) position = vec_sub(position, filter->shift);
    if (filter->region && filter->radius == 0) return region_contains(filter->region, position);
    return vec_distance(filter->region ? region_nearest(filter->region, position) : filter->within.point, position) <=
           filter->radius;
}

static bool profile_matches(const AgentFilter *filter, const Profile *profile)
{
    return (!filter->kinds || name_list_has(filter->kinds, profile->kind->name)) &&
           (!filter->tags || has_any_tag(profile, filter->tags));
}

static bool reads_record(const ThrongFilterDef *def)
{
    return def->statuses || def->tiers || def->by_pin || def->squad || def->except_count;
}

static bool record_matches(const AgentFilter *filter, int32_t slot)
{
    const Agent *agent = &filter->crowd->agents[slot];
    const ThrongFilterDef *def = &filter->def;
    if (agent->body || (def->statuses && !(def->statuses & 1U << order_status(&agent->order)))) return false;
    if ((def->tiers && !(def->tiers & 1U << agent->tier)) || (def->by_pin && def->pinned != agent->pinned))
        return false;
    if (def->squad && !agent_matches_squad(agent, def->squad)) return false;
    for (int32_t i = 0; i < def->except_count; i++)
        if (def->except[i] == crowd_id(filter->crowd, slot)) return false;
    return profile_matches(filter, agent->profile);
}

/* Keeps those whose value is less than the amount, once both are multiplied by `sign`. */
static int32_t keep_below(const Crowd *crowd, ColumnAmount bound, float sign, int32_t *slots, int32_t count)
{
    const float *values = crowd->named_columns.items[bound.column].values.items;
    const float amount = sign * bound.amount;
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = slots[kept] = slots[i];
        kept += sign * values[slot] < amount;
    }
    return kept;
}

static int32_t keep_by_columns(const AgentFilter *filter, int32_t *slots, int32_t count)
{
    for (int32_t i = 0; i < filter->def.below_count; i++)
        count = keep_below(filter->crowd, filter->below[i], 1, slots, count);
    for (int32_t i = 0; i < filter->def.above_count; i++)
        count = keep_below(filter->crowd, filter->above[i], -1, slots, count);
    return count;
}

static bool faces(const AgentFilter *filter, int32_t slot, Vec2 position)
{
    if (filter->least_cosine == -1) return true;
    const Vec2 way = vec_sub(filter->seen, position);
    const Vec2 heading = vec_from_angle(crowd_motion(filter->crowd, slot).heading);
    return vec_dot(way, heading) >= filter->least_cosine * vec_length(way);
}

static bool is_on_its_floor(const AgentFilter *filter, Location location)
{
    return filter->surface == NO_SURFACE || location.surface == filter->surface ||
           fabsf(location.z - filter->height) < SAME_HEIGHT;
}

bool filter_matches(const AgentFilter *filter, int32_t slot, Vec2 position)
{
    const Floors *floors = filter->crowd->floors;
    const Location location = floors ? crowd_location_at(filter->crowd, slot, position) : (Location){.real = position};
    return record_matches(filter, slot) && keep_by_columns(filter, (int32_t[]){slot}, 1) &&
           is_on_its_floor(filter, location) && is_within(filter, filter->in_plane ? position : location.real) &&
           faces(filter, slot, position) &&
           (!filter->def.sees.type || is_in_sight_of(filter->crowd->level, position, filter->seen));
}

/* ---- Listing ----
 *
 * A first pass lists candidates. Later passes thin the list, for only those parts of the filter that are given. */

static uint64_t matching_profiles(const AgentFilter *filter)
{
    const Profiles *profiles = &filter->crowd->profiles;
    uint64_t bits = UINT64_MAX;
    for (int32_t id = 0; (filter->kinds || filter->tags) && id < min_int(profiles->by_id.count, KNOWN_PROFILES); id++)
        if (profiles->by_id.items[id]->kind && !profile_matches(filter, profiles->by_id.items[id]))
            bits ^= (uint64_t)1 << (uint32_t)id;
    return bits;
}

/* With no branch, as a mixed crowd would have it mispredicted. */
static inline void list_if(Candidates *list, bool wanted, int32_t slot, int32_t profile)
{
    list->slots[list->count] = slot;
    list->count += (int32_t)(list->profiles >> (uint32_t)min_int(profile, KNOWN_PROFILES) & (uint64_t)wanted);
}

static inline bool is_in_disc(const Candidates *list, Vec2 position)
{
    return vec_distance(list->center, position) <= list->radius;
}

/* Padding and proxies have no slot. */
static inline bool is_person(const Columns *c, int32_t index)
{
    return (unsigned)(c->slot[index] != 0) & (unsigned)(c->mode[index] != MODE_BODY);
}

static void list_chunk(Candidates *out, const Crowd *crowd, int32_t chunk)
{
    Candidates list = *out;
    const Background *background = &crowd->background;
    const BackgroundSegment *segments = segments_of(background, chunk);
    const BackgroundAgent *agents = background_agents_of(background, chunk);
    const int32_t count = background->chunks.items[chunk].count;
    const float reach = list.radius + background_farthest_walked(background);
    if (list.radius == INFINITY)
        for (int32_t i = 0; i < count; i++) list_if(&list, true, agents[i].slot, agents[i].profile);
    else
        for (int32_t i = 0; i < count; i++)
            if (vec_distance_squared(segments[i].origin, list.center) <= reach * reach)
                list_if(&list, is_in_disc(&list, segment_position(background, &segments[i], crowd->tick)),
                        agents[i].slot, agents[i].profile);
    out->count = list.count;
}

typedef struct Listing {
    const Crowd *crowd;
    Candidates *list;
} Listing;

static bool list_newcomer(void *context, int32_t index)
{
    const Listing *listing = context;
    const Columns *c = &listing->crowd->store.now;
    list_if(listing->list, is_person(c, index) && is_in_disc(listing->list, column_position(c, index)), c->slot[index],
            c->profile[index]);
    return true;
}

static bool list_slot(void *context, int32_t slot, Vec2 position)
{
    const Listing *listing = context;
    list_if(listing->list, is_in_disc(listing->list, position), slot, listing->crowd->agents[slot].profile->id);
    return true;
}

static bool list_enrolled(void *context, int32_t slot, Vec2 position)
{
    return ((const Listing *)context)->crowd->agents[slot].body || list_slot(context, slot, position);
}

/* Returns false if they are too many, and so are to be searched for. */
static bool list_from_rosters(Candidates *list, const AgentFilter *filter, RosterType type, const NameList *names)
{
    const Crowd *crowd = filter->crowd;
    return crowd_prefers_rosters(crowd, type, names, filter->box) &&
           crowd_visit_rosters(crowd, type, names, filter->box, list_enrolled, &(Listing){crowd, list});
}

static void list_on_ground(Candidates *list, const AgentFilter *filter)
{
    const Crowd *crowd = filter->crowd;
    const Grid *grid = &crowd->grid;
    const Box box = filter->box;
    WIDE_PICK(filter->simd, candidates_list_rows)(list, grid, &crowd->store.now, box);
    if (grid->sorted < crowd->store.used)
        grid_visit_newcomers(grid, &crowd->store, box, list_newcomer, &(Listing){crowd, list});

    const Background *background = &crowd->background;
    if (background->count == 0) return;
    const CellRange range = background_cells_reaching(background, box);
    for (int32_t row = range.rows.first; row <= range.rows.last; row++)
        for (int32_t column = range.columns.first; column <= range.columns.last; column++)
            for (int32_t at = background->cells[row * background->columns + column].chunk; at != NO_CHUNK;
                 at = background->chunks.items[at].next)
                list_chunk(list, crowd, at);
}

static bool needs_record(const AgentFilter *filter)
{
    return reads_record(&filter->def) ||
           ((filter->kinds || filter->tags) && filter->crowd->profiles.by_id.count > KNOWN_PROFILES);
}

static bool needs_pose(const AgentFilter *filter) { return filter->region || filter->least_cosine > -1; }

static bool lists_only_matches(const AgentFilter *filter)
{
    return !needs_record(filter) && !needs_pose(filter) && filter->def.below_count == 0 &&
           filter->def.above_count == 0 && !filter->def.sees.type && !filter->crowd->floors;
}

static int32_t keep_by_agent(const AgentFilter *filter, int32_t *slots, int32_t count)
{
    const Crowd *crowd = filter->crowd;
    const bool by_record = needs_record(filter);
    const bool by_pose = needs_pose(filter);
    if (!by_record && !by_pose) return count;
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = slots[i];
        if (by_record && !record_matches(filter, slot)) continue;
        const Vec2 at = by_pose ? crowd_position(crowd, slot) : vec(0, 0);
        if (!by_pose || (box_contains(filter->box, at) && is_within(filter, at) && faces(filter, slot, at)))
            slots[kept++] = slot;
    }
    return kept;
}

static int32_t list_in_plane(const AgentFilter *filter, int32_t *out_slots)
{
    const Crowd *crowd = filter->crowd;
    const bool is_disc = !filter->region && filter->within.type != PLACE_NONE;
    Candidates list = {matching_profiles(filter), filter->within.point, is_disc ? filter->radius : INFINITY,
                       .narrows = filter->narrows};
    list.slots = out_slots;
    if (!list_from_rosters(&list, filter, ROSTER_OF_KIND, filter->kinds) &&
        !list_from_rosters(&list, filter, ROSTER_OF_TAG, filter->tags)) {
        if (crowd_may_have_on_ground(crowd, filter->kinds)) list_on_ground(&list, filter);
        crowd_visit_flyers(crowd, filter->box, filter->kinds, list_slot, &(Listing){crowd, &list});
    }
    const int32_t count = keep_by_agent(filter, out_slots, keep_by_columns(filter, out_slots, list.count));
    return filter->def.sees.type ? keep_in_sight(crowd, filter->seen, filter->box, out_slots, count) : count;
}

static bool may_match_on(const AgentFilter *filter, int32_t surface)
{
    const Floors *floors = filter->crowd->floors;
    const Surface *own = floors_surface(floors, surface);
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count; i++)
        if (floors->seams.items[i].other == filter->surface) return true;
    return filter->surface == NO_SURFACE || filter->surface == surface;
}

static int32_t list_on_surface(const AgentFilter *filter, int32_t surface, int32_t *out_slots)
{
    const Floors *floors = filter->crowd->floors;
    const Box box = filter->in_plane ? box_common(filter->box, floors_surface(floors, surface)->slot.box)
                                     : surface_box(floors, surface, filter->box);
    if (box_is_empty(box) || !may_match_on(filter, surface)) return 0;
    const Vec2 middle = floors_real_position(floors, box_center(box));
    if (filter->in_plane && filter->radius > 0 &&
        !floors_on_one_surface(floors, region_nearest(filter->region, box_center(box)),
                               surface_point(floors, surface, middle)))
        return 0;
    AgentFilter part = *filter;
    part.box = box;
    part.shift = filter->in_plane ? vec(0, 0) : surface_shift(floors, surface);
    part.within.point = vec_add(part.within.point, part.shift);
    const int32_t count = list_in_plane(&part, out_slots);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const Vec2 at = crowd_position(filter->crowd, out_slots[i]);
        out_slots[kept] = out_slots[i];
        kept += floors_surface_at(floors, at) == surface &&
                (filter->surface == NO_SURFACE ||
                 is_on_its_floor(filter, crowd_location_at(filter->crowd, out_slots[i], at)));
    }
    return kept;
}

static int32_t filter_list(const AgentFilter *filter, int32_t *out_slots)
{
    const Floors *floors = filter->crowd->floors;
    if (!floors || (filter->within.type == PLACE_NONE && filter->surface == NO_SURFACE &&
                    filter->box.high.x > THRONG_MAX_LEVEL_METERS))
        return list_in_plane(filter, out_slots);
    int32_t count = 0;
    for (int32_t surface = 0; surface < floors_surface_count(floors); surface++)
        count += list_on_surface(filter, surface, out_slots + count);
    return count;
}

/* In the coordinates of the filter's box. */
static Vec2 point_for(const AgentFilter *filter, Vec2 point)
{
    return filter->in_plane ? point : floors_real_position(filter->crowd->floors, point);
}

int32_t filter_list_around(AgentFilter *filter, Vec2 center, float radius, int32_t *out_slots)
{
    filter_keep_near(filter, center);
    filter->box = box_common(filter->box, box_around(point_for(filter, center), radius));
    if (filter->within.type == PLACE_NONE) {
        filter->within = (Place){PLACE_POINT, .point = point_for(filter, center)};
        filter->radius = radius;
    }
    const Box box = filter->crowd->floors ? box_around(center, radius) : filter->box;
    int32_t count = filter_list(filter, out_slots);
    for (int32_t i = count - 1; filter->crowd->floors && i >= 0; i--)
        if (!floors_on_one_surface(filter->crowd->floors, center, crowd_position(filter->crowd, out_slots[i])))
            out_slots[i] = out_slots[--count];
    return keep_in_sight(filter->crowd, center, box, out_slots, count);
}

ThrongStatus filter_collect(const Reader *reader, const ThrongFilterDef *given, SlotList *slots)
{
    if (!ARRAY_RESERVE(reader->memory, *slots, reader->crowd->population + 1)) return FAIL_MEMORY(reader->error);
    AgentFilter filter;
    TRY(filter_read(reader, given, &filter));
    slots->count = filter_list(&filter, slots->items);
    filter_release(&filter);
    return THRONG_OK;
}

typedef struct HeadCount {
    const Crowd *crowd;
    Vec2 point;
    int32_t count;
} HeadCount;

static bool count_if_near(void *context, int32_t slot, Vec2 position)
{
    HeadCount *heads = context;
    heads->count += !heads->crowd->agents[slot].body && vec_distance(heads->point, position) <= DENSITY_REACH;
    return true;
}

float density_around(const Crowd *crowd, Vec2 point)
{
    HeadCount heads = {crowd, point, 0};
    crowd_visit(crowd, box_around(point, DENSITY_REACH), count_if_near, &heads);
    return (float)heads.count / (PI * DENSITY_REACH * DENSITY_REACH);
}

static ThrongAgentId nearest_of(const Crowd *crowd, Location from, const int32_t *slots, int32_t count,
                                float *out_distance)
{
    ThrongAgentId nearest = 0;
    *out_distance = INFINITY;
    for (int32_t i = 0; i < count; i++) {
        const Location at =
            crowd->floors ? crowd_location(crowd, slots[i]) : (Location){.real = crowd_position(crowd, slots[i])};
        const float distance = sqrtf(vec_distance_squared(at.real, from.real) + (at.z - from.z) * (at.z - from.z));
        const ThrongAgentId id = crowd_id(crowd, slots[i]);
        if (distance < *out_distance || (distance == *out_distance && id < nearest)) nearest = id;
        *out_distance = min_float(distance, *out_distance);
    }
    return nearest;
}

enum { LEAST_REACH = 2, MOST_REACH = 16 }; /* m, of the first search for the nearest */

/* m: a box that reaches so far holds a few dozen, if they stand as thinly all round the point as along its row. To
 * search a smaller one would cost hardly less. */
static int32_t first_reach(const Crowd *crowd, Vec2 from)
{
    enum { AGENTS_IN_BOX = 48, SAMPLED = 4 };
    const Grid *grid = &crowd->grid;
    const GridRow *row = &grid->rows.items[grid_row_of(grid, from.y)];
    if (crowd->floors || crowd->background.count > 0 || row->count < 2 * SAMPLED) return LEAST_REACH;
    const int32_t middle = clamp_int(grid_seek(grid, row, from.x), row->first + SAMPLED, row_end(row) - SAMPLED);
    const float area_each =
        ROW_HEIGHT * (grid->sorted_x[middle + SAMPLED - 1] - grid->sorted_x[middle - SAMPLED]) / (2 * SAMPLED - 1);
    return (int32_t)clamp_float(sqrtf(AGENTS_IN_BOX * area_each) / 2, LEAST_REACH, MOST_REACH);
}

ThrongAgentId filter_nearest(AgentFilter *filter, Vec2 from, int32_t *slots, float *out_distance)
{
    const Location location = floors_locate(filter->crowd->floors, from);
    if (filter->in_plane) return nearest_of(filter->crowd, location, slots, filter_list(filter, slots), out_distance);
    from = location.real;
    const Box whole = filter->box;
    const Box all = box_common(whole, crowd_bounds(filter->crowd));
    if (filter->within.type == PLACE_NONE) {
        filter->within = (Place){PLACE_POINT, .point = from};
        filter->radius = INFINITY;
    }
    const bool is_centred = !filter->region && vec_is_zero(vec_sub(filter->within.point, from));
    const float radius = filter->radius;
    filter->narrows = is_centred && lists_only_matches(filter);
    const bool is_all_in_rows = filter->crowd->background.count == 0 && filter->crowd->flyers.count == 0;
    int32_t first =
        filter->narrows && is_all_in_rows && radius < MOST_REACH ? MOST_REACH : first_reach(filter->crowd, from);
    if (is_centred && radius <= 2 * (float)first) first = (int32_t)radius + 1; /* one search, in place of two */
    for (int32_t reach = first;; reach *= 4) {
        const Box near = box_around(from, (float)reach);
        filter->box = box_common(near, whole);
        if (is_centred) filter->radius = min_float(radius, 1.5F * (float)reach); /* which takes in the box's corners */
        const bool is_empty = filter->box.low.x > filter->box.high.x || filter->box.low.y > filter->box.high.y;
        const int32_t count = is_empty ? 0 : filter_list(filter, slots);
        const ThrongAgentId nearest = nearest_of(filter->crowd, location, slots, count, out_distance);
        if (*out_distance <= (float)reach || (is_centred && radius <= (float)reach) ||
            (box_contains(near, all.low) && box_contains(near, all.high)))
            return nearest;
    }
}
