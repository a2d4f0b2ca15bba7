#include "behavior/population/spawner.h"
#include "world/scene/defs.h"
#include "world/scene/read.h"
#include "world/scene/thing_edits.h"
#include "world/step/world.h"

static const double LEAST_DEFAULT_RATE = 10; /* agents a second */
static const float USUAL_HEIGHT = 3;         /* m: one storey */

typedef union AnyDef {
    ThrongObstacleDef obstacle;
    ThrongAreaDef area;
    ThrongGoalDef goal;
    ThrongKindDef kind;
    ThrongSpawnerDef spawner;
    ThrongPathDef path;
    ThrongDistrictDef district;
} AnyDef;

static ThrongStatus read_any(ThrongWorld *world, ThrongThing type, const void *defs, int32_t index, AnyDef *def,
                             const char **out_text)
{
    const char *const *name = NULL;
    switch (type) {
    case THRONG_THING_OBSTACLE:
        throng_obstacle_def_init(&def->obstacle, sizeof def->obstacle), name = &def->obstacle.name;
        break;
    case THRONG_THING_AREA: throng_area_def_init(&def->area, sizeof def->area), name = &def->area.name; break;
    case THRONG_THING_GOAL: throng_goal_def_init(&def->goal, sizeof def->goal), name = &def->goal.name; break;
    case THRONG_THING_KIND: throng_kind_def_init(&def->kind, sizeof def->kind), name = &def->kind.name; break;
    case THRONG_THING_PATH: throng_path_def_init(&def->path, sizeof def->path), name = &def->path.name; break;
    case THRONG_THING_DISTRICT:
        throng_district_def_init(&def->district, sizeof def->district), name = &def->district.name;
        break;
    default: throng_spawner_def_init(&def->spawner, sizeof def->spawner), name = &def->spawner.name; break;
    }
    TRY(def_read(def, def->kind.size, defs, index, &world->error));
    *out_text = *name;
    if (*name ? **name != '\0' : type == THRONG_THING_OBSTACLE) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_INVALID, "name: must be given");
}

ThrongStatus thing_read_name(ThrongWorld *world, ThrongThing type, const void *defs, int32_t index,
                             const char **out_text)
{
    AnyDef def;
    TRY_UNDER(world, read_any(world, type, defs, index, &def, out_text), "%ss[%d].", thing_word(type), index + 1);
    return THRONG_OK;
}

static ThrongStatus read_region(ThrongWorld *world, const ThrongShape *shapes, int32_t count, Thing *thing)
{
    TRY(region_create(&world->memory, &world->crowd.units, shapes, count, &world->error, &thing->region));
    thing->hash = region_hash(thing->region);
    return THRONG_OK;
}

static ThrongStatus read_obstacle(ThrongWorld *world, const ThrongObstacleDef *def, Thing *thing)
{
    thing->height = def->height < 0 ? USUAL_HEIGHT : INFINITY;
    if (!(def->height < 0) && def->height != INFINITY)
        TRY(read_length(world, "height", def->height, 0, INFINITY, &thing->height));
    TRY(check_number(&world->error, "debounce", def->debounce, 0, INFINITY));
    TRY(read_region(world, def->shapes, def->shape_count, thing));
    thing->open = thing->declared_open = def->open;
    thing->debounce_ticks = ticks_from_seconds(def->debounce);
    thing->hash = hash_mix(hash_mix(thing->hash, def->open), (uint64_t)thing->debounce_ticks);
    thing->hash = hash_double(thing->hash, thing->height);
    return THRONG_OK;
}

static ThrongStatus read_area(ThrongWorld *world, const ThrongAreaDef *def, Thing *thing)
{
    TRY(check_number(&world->error, "cost", def->cost, 0.1, 100));
    TRY(read_region(world, def->shapes, def->shape_count, thing));
    thing->cost = (float)def->cost;
    thing->hash = hash_double(thing->hash, def->cost);
    return THRONG_OK;
}

/* A loop is kept as a line that ends where it begins. */
static ThrongStatus read_path(ThrongWorld *world, const ThrongPathDef *def, Thing *thing)
{
    TRY(check_count(world, "points", def->point_count, def->points));
    if (def->point_count < 2 || def->point_count > THRONG_MAX_SHAPE_POINTS)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "points: must be from 2 to %d points, not %d",
                    THRONG_MAX_SHAPE_POINTS, def->point_count);
    const size_t numbers = 2 * (size_t)def->point_count;
    double *points = NEW(&world->memory, double, numbers + 2);
    if (!points) return FAIL_MEMORY(&world->error);
    memcpy(points, def->points, numbers * sizeof *points);
    memcpy(points + numbers, def->points, 2 * sizeof *points);
    const bool closes = def->loop && (points[0] != points[numbers - 2] || points[1] != points[numbers - 1]);
    const ThrongShape line = {THRONG_SHAPE_LINE, def->point_count + closes, points, .width = def->width};
    const ThrongStatus status = read_region(world, &line, 1, thing);
    memory_free(&world->memory, points);
    return status;
}

static ThrongStatus read_goal(ThrongWorld *world, const ThrongGoalDef *def, Thing *thing)
{
    TRY(check_number(&world->error, "crowd_aware", def->crowd_aware, 0, 10));
    TRY(read_region(world, def->shapes, def->shape_count, thing));
    region_set_crowd_weight(thing->region, (float)def->crowd_aware);
    thing->hash = region_hash(thing->region);
    return THRONG_OK;
}

static ThrongStatus read_district(ThrongWorld *world, const ThrongDistrictDef *def, Thing *thing)
{
    if (def->load_within != INFINITY) TRY(check_number(&world->error, "load_within", def->load_within, 0, INFINITY));
    TRY(read_region(world, def->shapes, def->shape_count, thing));
    thing->district = NEW(&world->memory, District, 1);
    if (!thing->district) return FAIL_MEMORY(&world->error);
    *thing->district = (District){.load_within = (float)(def->load_within / world->crowd.units.meter), .loaded = true};
    thing->hash = hash_double(thing->hash, def->load_within);
    return THRONG_OK;
}

static ThrongStatus read_kind_traits(ThrongWorld *world, const ThrongKindDef *def, Thing *thing)
{
    thing->traits = NEW(&world->memory, Traits, 1);
    if (!thing->traits || !profiles_add_kind(&world->crowd.profiles, thing->name)) return FAIL_MEMORY(&world->error);
    TRY(read_traits(world, def->traits, thing->traits));
    thing->hash = traits_hash(thing->traits);
    return THRONG_OK;
}

static ThrongStatus check_spawner_numbers(Error *error, const ThrongSpawnerDef *def)
{
    TRY(check_number(error, "count", def->count, 0, THRONG_MAX_AGENTS));
    TRY(check_number(error, "burst", def->burst, 0, THRONG_MAX_AGENTS));
    TRY(check_number(error, "every", def->every, 0, INFINITY));
    TRY(check_number(error, "after", def->after, 0, INFINITY));
    TRY(check_number(error, "rate", def->rate, 0, INFINITY));
    if (def->count && def->burst)
        return FAIL(error, THRONG_ERROR_INVALID, "burst: cannot be given together with count");
    if (def->at.type == THRONG_PLACE_NONE) return FAIL(error, THRONG_ERROR_INVALID, "at: must be given");
    if (def->at.type == THRONG_PLACE_AGENT || def->enter.type == THRONG_PLACE_AGENT)
        return FAIL(error, THRONG_ERROR_INVALID, "%s: cannot be an agent",
                    def->at.type == THRONG_PLACE_AGENT ? "at" : "enter");
    return THRONG_OK;
}

/* A population fills in two seconds, and a burst is out in one, or well before the next. */
static double default_rate(const ThrongSpawnerDef *def)
{
    const double burst_seconds = def->every > 0 ? fmin(0.9, 0.5 * def->every) : 0.9;
    return fmax(LEAST_DEFAULT_RATE, fmin(0.5 * def->count + def->burst / burst_seconds, 1e12));
}

static ThrongStatus read_spawner(ThrongWorld *world, const ThrongSpawnerDef *def, Thing *thing)
{
    TRY(check_spawner_numbers(&world->error, def));
    TRY(check_tier(world, def->tier));
    Spawner *spawner = thing->spawner = NEW(&world->memory, Spawner, 1);
    if (!spawner) return FAIL_MEMORY(&world->error);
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
    if (def->kind) TRY(read_name(world, "kind", def->kind, THRONG_THING_KIND, &spawner->kind));
    if (def->district) TRY(read_name(world, "district", def->district, THRONG_THING_DISTRICT, &spawner->district));
    TRY(read_place(world, "at", &def->at, &spawner->at));
    TRY(read_place(world, "enter", &def->enter, &spawner->enter));
    TRY(read_place(world, "goal", &def->goal, &spawner->goal));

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
    return THRONG_OK;
}

static ThrongStatus fill_thing(ThrongWorld *world, const AnyDef *def, Thing *thing)
{
    switch (thing->type) {
    case THRONG_THING_OBSTACLE: return read_obstacle(world, &def->obstacle, thing);
    case THRONG_THING_AREA: return read_area(world, &def->area, thing);
    case THRONG_THING_GOAL: TRY(read_goal(world, &def->goal, thing)); return read_goal_rules(world, &def->goal, thing);
    case THRONG_THING_KIND: return read_kind_traits(world, &def->kind, thing);
    case THRONG_THING_PATH: return read_path(world, &def->path, thing);
    case THRONG_THING_DISTRICT: return read_district(world, &def->district, thing);
    default: TRY(read_spawner(world, &def->spawner, thing)); return read_groups(world, &def->spawner, thing);
    }
}

ThrongStatus thing_read(ThrongWorld *world, ThrongThing type, const void *defs, int32_t index, Thing **out_thing)
{
    AnyDef def;
    const char *text;
    TRY(read_any(world, type, defs, index, &def, &text));
    Name *name = text ? names_add(&world->names, text) : NULL;
    Thing *thing = !text || name ? NEW(&world->memory, Thing, 1) : NULL;
    if (!thing) return FAIL_MEMORY(&world->error);
    *thing = (Thing){.type = type, .name = name, .handle = -1};

    const ThrongStatus status = fill_thing(world, &def, thing);
    if (status == THRONG_OK) {
        *out_thing = thing;
        return status;
    }
    if (text) error_prefix(&world->error, "%ss.%s.", thing_word(type), text);
    else error_prefix(&world->error, "%ss[%d].", thing_word(type), index + 1);
    thing_free(world, thing);
    return status;
}
