#include "world/readers/read_thing.h"

#include "behavior/population/spawner.h"
#include "crowd/floors/floor_walls.h"
#include "level/walls/gates.h"
#include "world/readers/defs.h"
#include "world/readers/read_traits.h"
#include "world/readers/reader.h"

static const double LEAST_DEFAULT_RATE = 10; /* agents a second */
static const float DEFAULT_HEIGHT = 3;       /* m: one storey */
static const float DEFAULT_TOLL = 20;        /* m */
static const double SPOT_RADIUS = 0.3;       /* m: of the ground round each spot of a goal without a shape */

typedef union AnyDef {
    ThrongObstacleDef obstacle;
    ThrongAreaDef area;
    ThrongGoalDef goal;
    ThrongKindDef kind;
    ThrongSpawnerDef spawner;
    ThrongPathDef path;
    ThrongDistrictDef district;
} AnyDef;

static ThrongStatus read_any(const Reader *reader, ThrongThing type, const void *defs, int32_t index, AnyDef *def,
                             const char **out_text)
{
    const char *const *name = NULL;
    switch (type) {
    case THRONG_THING_OBSTACLE: def->obstacle = DEFAULT_DEFS.obstacle, name = &def->obstacle.name; break;
    case THRONG_THING_AREA: def->area = DEFAULT_DEFS.area, name = &def->area.name; break;
    case THRONG_THING_GOAL: def->goal = DEFAULT_DEFS.goal, name = &def->goal.name; break;
    case THRONG_THING_KIND: def->kind = DEFAULT_DEFS.kind, name = &def->kind.name; break;
    case THRONG_THING_PATH: def->path = DEFAULT_DEFS.path, name = &def->path.name; break;
    case THRONG_THING_DISTRICT: def->district = DEFAULT_DEFS.district, name = &def->district.name; break;
    default: def->spawner = DEFAULT_DEFS.spawner, name = &def->spawner.name; break;
    }
    TRY(def_read(def, def->kind.size, defs, index, reader->error));
    *out_text = *name;
    if (*name ? **name != '\0' : type == THRONG_THING_OBSTACLE) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "name: must be given");
}

ThrongStatus thing_read_name(const Reader *reader, ThrongThing type, const void *defs, int32_t index,
                             const char **out_text)
{
    AnyDef def;
    TRY_UNDER(reader->error, read_any(reader, type, defs, index, &def, out_text), "%ss[%d].", thing_word(type),
              index + 1);
    return THRONG_OK;
}

static ThrongStatus read_region(const Reader *reader, const ThrongShape *shapes, int32_t count, Thing *thing)
{
    TRY(region_create(reader->memory, reader->units, shapes, count, reader->error, &thing->region));
    thing->hash = region_hash(thing->region);
    return THRONG_OK;
}

static ThrongStatus read_gate(const Reader *reader, const ThrongObstacleDef *def, Thing *thing)
{
    float toll = DEFAULT_TOLL;
    if (!(def->cost < 0)) TRY(read_length(reader, "passable.cost", def->cost, 0, INFINITY, &toll));
    thing->gate.toll = clamp_float(toll, LEAST_TOLL, MOST_TOLL);
    thing->gate.by = def->by ? names_add_list(reader->names, def->by) : NULL;
    if (def->by && !thing->gate.by) return FAIL_MEMORY(reader->error);
    thing->hash = hash_mix(hash_double(thing->hash, thing->gate.toll), def->by ? thing->gate.by->hash : 0);
    return THRONG_OK;
}

static ThrongStatus read_obstacle(const Reader *reader, const ThrongObstacleDef *def, Thing *thing)
{
    thing->height = def->height < 0 ? DEFAULT_HEIGHT : INFINITY;
    if (!(def->height < 0) && def->height != INFINITY)
        TRY(read_length(reader, "height", def->height, 0, INFINITY, &thing->height));
    TRY(check_number(reader->error, "debounce", def->debounce, 0, INFINITY));
    TRY(read_region(reader, def->shapes, def->shape_count, thing));
    thing->open = thing->declared_open = def->open;
    thing->debounce_ticks = ticks_from_seconds(def->debounce);
    thing->hash = hash_mix(hash_mix(thing->hash, def->open), (uint64_t)thing->debounce_ticks);
    thing->hash = hash_double(thing->hash, thing->height);
    thing->transparent = def->transparent;
    if (def->transparent) thing->hash = hash_mix(thing->hash, true);
    return def->passable ? read_gate(reader, def, thing) : THRONG_OK;
}

static ThrongStatus read_area(const Reader *reader, const ThrongAreaDef *def, Thing *thing)
{
    TRY(check_number(reader->error, "cost", def->cost, 0.1, 100));
    TRY(read_region(reader, def->shapes, def->shape_count, thing));
    thing->cost = (float)def->cost;
    thing->hash = hash_double(thing->hash, def->cost);
    TRY(check_number(reader->error, "speed", def->speed, 0.05, MOST_GROUND_PACE));
    AreaEffects *effects = &thing->effects;
    effects->speed = (float)def->speed;
    TRY(check_number(reader->error, "direction", def->direction_x, -1e12, 1e12));
    TRY(check_number(reader->error, "direction", def->direction_y, -1e12, 1e12));
    effects->direction = vec_unit(vec((float)def->direction_x, (float)def->direction_y));
    TRY(read_length(reader, "carry", def->carry_x, -MOST_CARRY, MOST_CARRY, &effects->carry.x));
    TRY(read_length(reader, "carry", def->carry_y, -MOST_CARRY, MOST_CARRY, &effects->carry.y));
    const float numbers[] = {effects->speed, effects->direction.x, effects->direction.y, effects->carry.x,
                             effects->carry.y};
    if (area_has_effects(effects)) thing->hash = hash_floats(thing->hash, numbers, COUNT_OF(numbers));
    return THRONG_OK;
}

/* A loop is kept as a line that ends where it begins. */
static ThrongStatus read_path(const Reader *reader, const ThrongPathDef *def, Thing *thing)
{
    TRY(check_count(reader, "points", def->point_count, def->points));
    if (def->point_count < 2 || def->point_count > THRONG_MAX_SHAPE_POINTS)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "points: must be from 2 to %d points, not %d",
                    THRONG_MAX_SHAPE_POINTS, def->point_count);
    const size_t numbers = 2 * (size_t)def->point_count;
    double *points = NEW(reader->memory, double, numbers + 2);
    if (!points) return FAIL_MEMORY(reader->error);
    memcpy(points, def->points, numbers * sizeof *points);
    memcpy(points + numbers, def->points, 2 * sizeof *points);
    const bool closes = def->loop && (points[0] != points[numbers - 2] || points[1] != points[numbers - 1]);
    const ThrongShape line = {THRONG_SHAPE_LINE, def->point_count + closes, points, .width = def->width};
    const ThrongStatus status = read_region(reader, &line, 1, thing);
    memory_free(reader->memory, points);
    return status;
}

static ThrongStatus read_queue(const Reader *reader, const ThrongShape *queue, GoalRules *rules)
{
    for (const double *xy = queue->points; xy < queue->points + 2 * (size_t)queue->point_count; xy += 2) {
        Vec2 point;
        TRY(read_real_point(reader, "queue", xy[0], xy[1], &point));
        const float step = rules->point_count ? vec_distance(point, rules->points[rules->point_count - 1]) : 0;
        if (rules->point_count && step < 1e-3F) continue;
        rules->length += step;
        rules->points[rules->point_count++] = point;
    }
    if (rules->point_count >= 2) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "queue: its head and its tail must lie apart");
}

static ThrongStatus read_spots(const Reader *reader, const ThrongGoalDef *def, Thing *thing)
{
    GoalRules *rules = thing->rules;
    if (def->capacity > def->spot_count)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "capacity: must be at most the number of spots, %d, not %d",
                    def->spot_count, def->capacity);
    rules->spots = NEW(reader->memory, GoalSpot, def->spot_count);
    if (!rules->spots) return FAIL_MEMORY(reader->error);
    rules->spot_count = def->spot_count;
    rules->capacity = def->capacity ? def->capacity : def->spot_count;
    for (int32_t i = 0; i < def->spot_count; i++) {
        const double *given = def->spots + 3 * (size_t)i;
        GoalSpot *spot = &rules->spots[i];
        TRY(read_real_point(reader, "spots", given[0], given[1], &spot->at));
        if (!isnan(given[2])) spot->facing = vec_from_angle(angle_wrap((float)given[2]));
        const double numbers[] = {spot->at.x, spot->at.y, spot->facing.x, spot->facing.y};
        for (int32_t n = 0; n < COUNT_OF(numbers); n++) thing->hash = hash_double(thing->hash, numbers[n]);
    }
    return THRONG_OK;
}

/* Its capacity, duration, queue and spots, if it has any. */
static ThrongStatus read_goal_rules(const Reader *reader, const ThrongGoalDef *def, Thing *thing)
{
    const ThrongShape *queue = def->queue;
    TRY(check_number(reader->error, "capacity", def->capacity, 0, INFINITY));
    TRY(check_range(reader->error, "duration", def->duration, 0, INFINITY));
    if (!queue && !def->capacity && def->duration.high == 0 && !def->scripted && !def->spot_count && !def->activity)
        return THRONG_OK;
    if (queue && (queue->type != THRONG_SHAPE_LINE || !queue->points))
        return FAIL(reader->error, THRONG_ERROR_INVALID, "queue: must be a line, from its head to its tail");
    const int32_t points = queue ? queue->point_count : 0;
    if (queue) TRY(check_number(reader->error, "queue.point_count", points, 2, THRONG_MAX_SHAPE_POINTS));

    GoalRules *rules = thing->rules = memory_take(reader->memory, 1, sizeof(GoalRules) + (size_t)points * sizeof(Vec2));
    if (!rules) return FAIL_MEMORY(reader->error);
    const int32_t default_capacity = queue ? 1 : INT32_MAX;
    *rules = (GoalRules){def->capacity ? def->capacity : default_capacity, def->duration, .scripted = def->scripted,
                         .activity = (uint8_t)(def->activity ? def->activity : THRONG_ACTIVITY_USE)};
    if (def->activity) thing->hash = hash_mix(thing->hash, def->activity);
    if (def->spot_count) TRY(read_spots(reader, def, thing));
    if (queue) TRY(read_queue(reader, queue, rules));

    uint64_t hash = hash_mix(hash_mix(thing->hash, (uint64_t)rules->capacity), rules->scripted);
    for (int32_t i = 0; i < rules->point_count; i++)
        hash = hash_double(hash_double(hash, rules->points[i].x), rules->points[i].y);
    thing->hash = hash_double(hash_double(hash, def->duration.low), def->duration.high);
    return THRONG_OK;
}

static ThrongStatus check_spots(const Reader *reader, const ThrongGoalDef *def)
{
    TRY(check_count(reader, "spots", def->spot_count, def->spots));
    if (def->spot_count > THRONG_MAX_SPOTS)
        return FAIL(reader->error, THRONG_ERROR_LIMIT, "spots: a goal has at most %d, not %d", THRONG_MAX_SPOTS,
                    def->spot_count);
    for (int32_t i = 0; i < def->spot_count; i++) {
        const double *given = def->spots + 3 * (size_t)i;
        TRY_UNDER(reader->error, check_number(reader->error, "x", given[0], -INFINITY, INFINITY), "spots[%d].", i + 1);
        TRY_UNDER(reader->error, check_number(reader->error, "y", given[1], -INFINITY, INFINITY), "spots[%d].", i + 1);
        if (!isnan(given[2]))
            TRY_UNDER(reader->error, check_number(reader->error, "heading", given[2], -1e3, 1e3), "spots[%d].", i + 1);
    }
    return THRONG_OK;
}

static ThrongStatus read_region_of_spots(const Reader *reader, const ThrongGoalDef *def, Thing *thing)
{
    ThrongShape *discs = NEW(reader->memory, ThrongShape, def->spot_count);
    if (!discs) return FAIL_MEMORY(reader->error);
    for (size_t i = 0; i < (size_t)def->spot_count; i++)
        discs[i] = (ThrongShape){THRONG_SHAPE_CIRCLE, .x = def->spots[3 * i], .y = def->spots[3 * i + 1],
                                 .radius = SPOT_RADIUS * reader->units->meter};
    const ThrongStatus status = read_region(reader, discs, def->spot_count, thing);
    memory_free(reader->memory, discs);
    return status;
}

static ThrongStatus read_goal(const Reader *reader, const ThrongGoalDef *def, Thing *thing)
{
    TRY(check_number(reader->error, "crowd_aware", def->crowd_aware, 0, 10));
    TRY(check_number(reader->error, "activity", (int32_t)def->activity, 0, THRONG_ACTIVITY_COUNT - 1));
    TRY(check_spots(reader, def));
    if (def->shape_count == 0 && def->spot_count > 0) TRY(read_region_of_spots(reader, def, thing));
    else TRY(read_region(reader, def->shapes, def->shape_count, thing));
    region_set_crowd_weight(thing->region, (float)def->crowd_aware);
    thing->closed = def->closed;
    thing->hash = def->closed ? ~region_hash(thing->region) : region_hash(thing->region);
    return THRONG_OK;
}

static ThrongStatus read_district(const Reader *reader, const ThrongDistrictDef *def, Thing *thing)
{
    if (def->load_within != INFINITY) TRY(check_number(reader->error, "load_within", def->load_within, 0, INFINITY));
    TRY(read_region(reader, def->shapes, def->shape_count, thing));
    thing->district = NEW(reader->memory, District, 1);
    if (!thing->district) return FAIL_MEMORY(reader->error);
    *thing->district = (District){.load_within = (float)(def->load_within / reader->units->meter), .loaded = true};
    thing->hash = hash_double(thing->hash, def->load_within);
    return THRONG_OK;
}

static ThrongStatus read_kind_traits(const Reader *reader, const ThrongKindDef *def, Thing *thing)
{
    thing->traits = NEW(reader->memory, Traits, 1);
    if (!thing->traits || !profiles_add_kind(reader->profiles, thing->name)) return FAIL_MEMORY(reader->error);
    TRY(read_traits(reader, def->traits, thing->traits));
    thing->hash = traits_hash(thing->traits);
    return THRONG_OK;
}

static ThrongStatus check_spawner_numbers(Error *error, const ThrongSpawnerDef *def)
{
    TRY(check_number(error, "count", def->count, 0, THRONG_MAX_AGENTS));
    TRY(check_number(error, "burst", def->burst, 0, THRONG_MAX_AGENTS));
    TRY(check_number(error, "every", def->every, 0, INFINITY));
    TRY(check_number(error, "burst", def->burst_high, 0, THRONG_MAX_AGENTS));
    TRY(check_number(error, "every", def->every_high, 0, INFINITY));
    TRY(check_number(error, "after", def->after, 0, INFINITY));
    TRY(check_number(error, "rate", def->rate, 0, INFINITY));
    if (def->count && (def->burst || def->burst_high))
        return FAIL(error, THRONG_ERROR_INVALID, "burst: cannot be given together with count");
    if (def->at.type == THRONG_PLACE_NONE) return FAIL(error, THRONG_ERROR_INVALID, "at: must be given");
    if (def->at.type == THRONG_PLACE_AGENT || def->enter.type == THRONG_PLACE_AGENT)
        return FAIL(error, THRONG_ERROR_INVALID, "%s: cannot be an agent",
                    def->at.type == THRONG_PLACE_AGENT ? "at" : "enter");
    return THRONG_OK;
}

/* Fills a population in two seconds, and a burst in under one, or well before the next burst. */
static double default_rate(const ThrongSpawnerDef *def)
{
    const double burst_seconds = def->every > 0 ? fmin(0.9, 0.5 * def->every) : 0.9;
    const int32_t burst = max_int(def->burst, def->burst_high);
    return fmax(LEAST_DEFAULT_RATE, fmin(0.5 * def->count + burst / burst_seconds, 1e12));
}

/* Raises `burst` and `every_ticks` to the high ends of their ranges. */
static void read_burst_ranges(const ThrongSpawnerDef *def, Thing *thing)
{
    Spawner *spawner = thing->spawner;
    if (def->every_high > 0) spawner->every_ticks = max_int(spawner->every_ticks, 1);
    spawner->burst_spread = max_int(def->burst_high - spawner->burst, 0);
    spawner->every_spread = max_int(ticks_from_seconds(def->every_high) - spawner->every_ticks, 0);
    spawner->burst += spawner->burst_spread;
    spawner->every_ticks += spawner->every_spread;
    if (spawner->burst_spread || spawner->every_spread)
        thing->hash = hash_mix(hash_mix(thing->hash, (uint64_t)spawner->burst_spread), (uint64_t)spawner->every_spread);
}

static ThrongStatus read_spawner(const Reader *reader, const ThrongSpawnerDef *def, Thing *thing)
{
    TRY(check_spawner_numbers(reader->error, def));
    TRY(check_tier(reader, def->tier));
    Spawner *spawner = thing->spawner = NEW(reader->memory, Spawner, 1);
    if (!spawner) return FAIL_MEMORY(reader->error);
    *spawner = (Spawner){
        .name = thing->name,
        .count = def->count,
        .burst = def->burst,
        .every_ticks = def->every > 0 ? max_int(1, ticks_from_seconds(def->every)) : 0,
        .after_ticks = ticks_from_seconds(def->after),
        .rate = def->rate > 0 ? def->rate : default_rate(def),
        .tier = def->tier,
        .enabled = def->enabled,
        .prefill = def->prefill,
    };
    if (def->kind) TRY(read_name(reader, "kind", def->kind, THRONG_THING_KIND, &spawner->kind));
    if (def->district) TRY(read_name(reader, "district", def->district, THRONG_THING_DISTRICT, &spawner->district));
    Reader on_floor;
    TRY(reader_on_floor(reader, def->floor, &on_floor));
    TRY(read_place(&on_floor, "at", &def->at, &spawner->at));
    TRY(read_place(&on_floor, "enter", &def->enter, &spawner->enter));
    TRY(check_place_reaches_floor(&on_floor, "at", &def->at));
    TRY(check_place_reaches_floor(&on_floor, "enter", &def->enter));
    on_floor = reader_for_newcomers(&on_floor, &spawner->at);
    TRY(read_place(&on_floor, "goal", &def->goal, &spawner->goal));
    TRY(check_place_reaches_floor(&on_floor, "goal", &def->goal));

    const uint64_t parts[] = {place_hash(&spawner->at),
                              place_hash(&spawner->enter),
                              place_hash(&spawner->goal),
                              spawner->kind ? spawner->kind->hash : 0,
                              spawner->district ? spawner->district->hash : 0,
                              (uint64_t)def->count,
                              (uint64_t)def->burst,
                              (uint64_t)spawner->every_ticks,
                              (uint64_t)spawner->after_ticks,
                              def->tier,
                              def->enabled,
                              def->prefill};
    thing->hash = hash_double(0, spawner->rate);
    thing->hash = hash_words(thing->hash, parts, COUNT_OF(parts));
    read_burst_ranges(def, thing);
    return THRONG_OK;
}

static ThrongStatus read_groups(const Reader *reader, const ThrongSpawnerDef *def, Thing *thing)
{
    TRY(check_count(reader, "groups", def->group_count, def->groups));
    if (def->group_count > THRONG_MAX_GROUP)
        return FAIL(reader->error, THRONG_ERROR_LIMIT, "groups: a group has at most %d members, not %d",
                    THRONG_MAX_GROUP, def->group_count);
    double total = 0;
    for (int32_t i = 0; i < def->group_count; i++) {
        TRY(check_number(reader->error, "groups", def->groups[i], 0, 1e12));
        total += def->groups[i];
        thing->hash = hash_double(thing->hash, def->groups[i]);
    }
    if (def->group_count > 0 && total == 0)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "groups: some share must be above 0");
    for (int32_t i = 0; i < def->group_count; i++) thing->spawner->groups[i] = (float)(def->groups[i] / total);
    return THRONG_OK;
}

static ThrongStatus fill_thing(const Reader *reader, const AnyDef *def, Thing *thing)
{
    switch (thing->type) {
    case THRONG_THING_OBSTACLE: return read_obstacle(reader, &def->obstacle, thing);
    case THRONG_THING_AREA: return read_area(reader, &def->area, thing);
    case THRONG_THING_GOAL:
        TRY(read_goal(reader, &def->goal, thing));
        return read_goal_rules(reader, &def->goal, thing);
    case THRONG_THING_KIND: return read_kind_traits(reader, &def->kind, thing);
    case THRONG_THING_PATH: return read_path(reader, &def->path, thing);
    case THRONG_THING_DISTRICT: return read_district(reader, &def->district, thing);
    default: TRY(read_spawner(reader, &def->spawner, thing)); return read_groups(reader, &def->spawner, thing);
    }
}

ThrongStatus thing_fit_region(const Floors *floors, int32_t surface, const Thing *thing, Error *error,
                              Region **out_region)
{
    Region *real = thing_real_region(thing);
    if (!floors) return *out_region = region_retain(real), THRONG_OK;
    if (thing->type == THRONG_THING_PATH)
        return region_move(floors, real, floors_surface(floors, surface)->slot.shift, error, out_region);
    return surface_fit_region(floors, surface, real, thing->type == THRONG_THING_OBSTACLE ? FIT_WALL : FIT_GROUND,
                              error, out_region);
}

void thing_set_region(Thing *thing, Region *region)
{
    Region *real = region_retain(thing_real_region(thing));
    region_release(thing->real);
    region_release(thing->region);
    thing->region = region;
    thing->real = real == region ? NULL : real;
    if (!thing->real) region_release(real);
}

void thing_set_shift(Thing *thing, Vec2 shift)
{
    GoalRules *rules = thing->rules;
    const Vec2 more = vec_sub(shift, thing->shift);
    thing->shift = shift;
    for (int32_t i = 0; rules && i < rules->point_count; i++) rules->points[i] = vec_add(rules->points[i], more);
    for (int32_t i = 0; rules && i < rules->spot_count; i++) rules->spots[i].at = vec_add(rules->spots[i].at, more);
}

static ThrongFloorRef floor_of(const AnyDef *def, ThrongThing type)
{
    switch (type) {
    case THRONG_THING_OBSTACLE: return def->obstacle.floor;
    case THRONG_THING_AREA: return def->area.floor;
    case THRONG_THING_GOAL: return def->goal.floor;
    case THRONG_THING_PATH: return def->path.floor;
    default: return def->district.floor;
    }
}

/* Walls and districts may lie beside a floor, since nobody is meant to stand in them. */
static ThrongStatus check_thing_reaches_floor(const Reader *reader, int32_t surface, const Thing *thing)
{
    if (thing->type == THRONG_THING_OBSTACLE || thing->type == THRONG_THING_DISTRICT) return THRONG_OK;
    const GoalRules *rules = thing->rules;
    for (int32_t i = 0; rules && i < rules->spot_count; i++)
        TRY(check_reaches_floor(reader, "spots", surface, NULL, rules->spots[i].at));
    const char *key = thing->type == THRONG_THING_PATH ? "points" : "shape";
    TRY(check_reaches_floor(reader, key, surface, thing->region, vec(0, 0)));
    return rules && rules->point_count ? check_reaches_floor(reader, "queue", surface, NULL, rules->points[0])
                                       : THRONG_OK;
}

/* Its hash stays that of its def, wherever the floor lies in the plane. */
static ThrongStatus put_on_floor(const Reader *reader, const AnyDef *def, Thing *thing)
{
    const Floors *floors = reader_floors(reader);
    Reader on_floor;
    TRY(reader_on_floor(reader, floor_of(def, thing->type), &on_floor));
    if (!floors) return THRONG_OK;
    const int32_t surface = reader_surface(&on_floor, region_middle(thing->region));
    TRY(check_thing_reaches_floor(reader, surface, thing));
    if (surface != GROUND_FLOOR) {
        thing->floor = floors_surface(floors, surface)->name;
        thing->hash = hash_mix(thing->hash, thing->floor->hash);
    }
    Region *region;
    TRY(thing_fit_region(floors, surface, thing, reader->error, &region));
    thing_set_region(thing, region);
    thing_set_shift(thing, floors_surface(floors, surface)->slot.shift);
    return THRONG_OK;
}

ThrongStatus thing_read(const Reader *reader, ThrongThing type, const void *defs, int32_t index, Thing **out_thing)
{
    AnyDef def;
    const char *text;
    TRY(read_any(reader, type, defs, index, &def, &text));
    Name *name = text ? names_add(reader->names, text) : NULL;
    Thing *thing = !text || name ? NEW(reader->memory, Thing, 1) : NULL;
    if (!thing) return FAIL_MEMORY(reader->error);
    *thing = (Thing){.type = type, .name = name, .handle = -1};

    ThrongStatus status = fill_thing(reader, &def, thing);
    if (status == THRONG_OK && thing->region) status = put_on_floor(reader, &def, thing);
    if (status == THRONG_OK) {
        *out_thing = thing;
        return status;
    }
    if (text) error_prefix(reader->error, "%ss.%s.", thing_word(type), text);
    else error_prefix(reader->error, "%ss[%d].", thing_word(type), index + 1);
    thing_free(thing, reader->memory);
    return status;
}

void thing_free(Thing *thing, Memory *memory)
{
    if (!thing) return;
    if (thing->traits) traits_release(thing->traits, memory);
    if (thing->spawner) {
        region_release(thing->spawner->at.region);
        region_release(thing->spawner->enter.region);
        region_release(thing->spawner->goal.region);
    }
    region_release(thing->region);
    region_release(thing->real);
    memory_free(memory, thing->traits);
    memory_free(memory, thing->spawner);
    memory_free(memory, thing->district);
    if (thing->rules) memory_free(memory, thing->rules->spots);
    memory_free(memory, thing->rules);
    memory_free(memory, thing);
}
