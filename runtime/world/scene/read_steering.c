#include "world/scene/read_steering.h"

#include "world/scene/defs.h"
#include "world/scene/read.h"
#include "world/step/world.h"

#define ANYWHERE INFINITY
#define ALL_ROUND (2 * PI)

static const float MOST_SEARCH = 20; /* m: how far anyone looks for neighbours or walls */
static const float SEARCH = 10;      /* m: how far they look for the nearest of some kinds, unless told */
static const Vec2 WINGMAN = {-1, 1}; /* m forward and right: the offset that is pursued, unless told */

enum { LEAST_WHISKERS = 3, MOST_WHISKERS = 5 };

typedef struct BehaviorRule {
    const char *key;
    int32_t rank;  /* for the priority mixer */
    bool searches; /* its radius is one that costs time */
    float radius;  /* ANYWHERE for those whose radius is their sight */
    float distance, lookahead;
} BehaviorRule;

static const BehaviorRule RULES[THRONG_BEHAVIOR_COUNT] = {
    [THRONG_BEHAVIOR_AVOID_OBSTACLES] = {"avoid_obstacles", 1, .distance = 0.3F, .lookahead = 1.2F},
    [THRONG_BEHAVIOR_CONTAIN] = {"contain", 2, .radius = 5, .lookahead = 1.5F},
    [THRONG_BEHAVIOR_PUSH] = {"push", .rank = 3},
    [THRONG_BEHAVIOR_SEPARATION] = {"separation", 4, true, .radius = 0.8F},
    [THRONG_BEHAVIOR_EVADE] = {"evade", 5, .radius = ANYWHERE, .lookahead = 2},
    [THRONG_BEHAVIOR_FLEE] = {"flee", 6, .radius = ANYWHERE},
    [THRONG_BEHAVIOR_HIDE] = {"hide", 7, true, .radius = 15, .distance = 0.5F, .lookahead = 2},
    [THRONG_BEHAVIOR_ORDER] = {"order", .rank = 8},
    [THRONG_BEHAVIOR_INTERPOSE] = {"interpose", .rank = 9},
    [THRONG_BEHAVIOR_PURSUE] = {"pursue", 10, .radius = ANYWHERE, .lookahead = 10},
    [THRONG_BEHAVIOR_OFFSET_PURSUIT] = {"offset_pursuit", 11, .radius = ANYWHERE},
    [THRONG_BEHAVIOR_FOLLOW_LEADER] = {"follow_leader", 12, .radius = ANYWHERE, .distance = 1.5F, .lookahead = 2},
    [THRONG_BEHAVIOR_ARRIVE] = {"arrive", 13, .radius = 2},
    [THRONG_BEHAVIOR_SEEK] = {"seek", 14, .radius = ANYWHERE},
    [THRONG_BEHAVIOR_FOLLOW_PATH] = {"follow_path", 15, .lookahead = 0.8F},
    [THRONG_BEHAVIOR_FOLLOW_FLOW] = {"follow_flow", .rank = 16},
    [THRONG_BEHAVIOR_FOLLOW_WALL] = {"follow_wall", 17, true, .radius = 5, .distance = 0.5F, .lookahead = 0.4F},
    [THRONG_BEHAVIOR_MATCH_VELOCITY] = {"match_velocity", 18, .radius = ANYWHERE},
    [THRONG_BEHAVIOR_ALIGNMENT] = {"alignment", 19, true, .radius = 2},
    [THRONG_BEHAVIOR_COHESION] = {"cohesion", 20, true, .radius = 2.5F},
    [THRONG_BEHAVIOR_WANDER] = {"wander", 21, .radius = 0.6F, .distance = 2},
    [THRONG_BEHAVIOR_FACE] = {"face", 22, .radius = ANYWHERE},
};

const char *throng_behavior_name(ThrongBehavior behavior)
{
    return (uint32_t)behavior < THRONG_BEHAVIOR_COUNT ? RULES[behavior].key : NULL;
}

/* A steering in the making. Its defs, behaviours and points follow it in one block of memory. */
typedef struct Reading {
    ThrongWorld *world;
    Steering *steering;
    ThrongBehaviorDef *defs;
    double *points;
    int64_t ranks[THRONG_BEHAVIOR_COUNT]; /* of the behaviours so far */
} Reading;

/* NaN keeps the default. */
static ThrongStatus read_figure(ThrongWorld *world, const char *key, double value, double most, float *figure)
{
    if (isnan(value)) return THRONG_OK;
    TRY(check_number(&world->error, key, value, 0, most));
    *figure = (float)value;
    return THRONG_OK;
}

static ThrongStatus read_figures(ThrongWorld *world, const ThrongBehaviorDef *def, Behavior *behavior)
{
    const Units *units = &world->crowd.units;
    const double most_radius = RULES[def->behavior].searches ? MOST_SEARCH : 2 * THRONG_MAX_LEVEL_METERS;
    const double most_vector = 1000 * units->meter;
    TRY(check_number(&world->error, "weight", def->weight, 0, 1000));
    if (def->radius != 0) TRY(read_length(world, "radius", def->radius, 0, most_radius, &behavior->radius));
    else if (def->kinds && isinf(behavior->radius)) behavior->radius = SEARCH;
    if (!isnan(def->distance)) TRY(read_length(world, "distance", def->distance, 0, 100, &behavior->distance));
    TRY(read_figure(world, "lookahead", def->lookahead, 60, &behavior->lookahead));
    TRY(read_figure(world, "jitter", def->jitter, 100, &behavior->jitter));
    TRY(read_figure(world, "field_of_view", def->field_of_view, ALL_ROUND + 0.01, &behavior->field_of_view));
    TRY(check_number(&world->error, "x", def->x, -most_vector, most_vector));
    TRY(check_number(&world->error, "y", def->y, -most_vector, most_vector));
    TRY(check_number(&world->error, "whiskers", def->whiskers, LEAST_WHISKERS, MOST_WHISKERS));
    behavior->weight = (float)def->weight;
    behavior->sight = def->kinds ? MOST_SEARCH : ANYWHERE;
    if (isinf(RULES[def->behavior].radius)) behavior->sight = behavior->radius;
    behavior->view_cosine = behavior->field_of_view < ALL_ROUND ? vec_from_angle(behavior->field_of_view / 2).x : -1;
    behavior->vector = vec(units_length_in(units, def->x), units_length_in(units, def->y));
    if (def->behavior == THRONG_BEHAVIOR_OFFSET_PURSUIT && def->x == 0 && def->y == 0) behavior->vector = WINGMAN;
    behavior->whiskers = def->whiskers;
    behavior->loop = def->loop;
    behavior->left = def->left;
    return THRONG_OK;
}

/* Afterwards `given` points to nothing of the host's. */
static ThrongStatus keep_place(ThrongWorld *world, const char *key, ThrongPlace *given, Place *out_place)
{
    TRY(read_place(world, key, given, out_place));
    given->name = name_text(out_place->name);
    given->shapes = out_place->region ? region_shapes(out_place->region, &given->shape_count) : NULL;
    return THRONG_OK;
}

static ThrongStatus read_path(Reading *reading, ThrongBehaviorDef *def, Behavior *behavior)
{
    ThrongWorld *world = reading->world;
    const bool named = def->target.type == THRONG_PLACE_NAME;
    if (named) TRY(read_name(world, "target", def->target.name, THRONG_THING_PATH, &behavior->target.name));
    behavior->target.type = named ? PLACE_NAME : PLACE_NONE;
    def->target =
        (ThrongPlace){named ? THRONG_PLACE_NAME : THRONG_PLACE_NONE, .name = name_text(behavior->target.name)};
    def->other = (ThrongPlace){0};
    if (named ? def->point_count > 0 : def->point_count < 2)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "points: give two or more, or else name a path as the target");
    Vec2 point;
    for (size_t i = 0; i < (size_t)def->point_count; i++)
        TRY(read_point(world, "points", def->points[2 * i], def->points[2 * i + 1], &point));
    def->points = named ? NULL : memcpy(reading->points, def->points, (size_t)def->point_count * 2 * sizeof(double));
    behavior->points = def->points;
    behavior->point_count = def->point_count;
    return THRONG_OK;
}

static ThrongStatus read_targets(Reading *reading, ThrongBehaviorDef *def, Behavior *behavior)
{
    ThrongWorld *world = reading->world;
    if (def->kinds) TRY(read_names(world, "kinds", def->kinds, THRONG_THING_KIND, &behavior->kinds));
    def->kinds = behavior->kinds ? behavior->kinds->texts : NULL;
    if (def->behavior == THRONG_BEHAVIOR_FOLLOW_PATH) return read_path(reading, def, behavior);
    def->points = NULL;
    def->point_count = 0;
    TRY(keep_place(world, "target", &def->target, &behavior->target));
    TRY(keep_place(world, "other", &def->other, &behavior->other));

    const PlaceType target = behavior->target.type;
    if (def->behavior == THRONG_BEHAVIOR_INTERPOSE && behavior->other.type == PLACE_NONE)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "other: must be given, to stand between it and the target");
    if (def->behavior == THRONG_BEHAVIOR_FOLLOW_FLOW && (target == PLACE_NONE || target == PLACE_AGENT))
        return FAIL(&world->error, THRONG_ERROR_INVALID, "target: must be a point, a shape, a goal or an area");
    if (def->behavior == THRONG_BEHAVIOR_MATCH_VELOCITY && target != PLACE_NONE && target != PLACE_AGENT)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "target: must be an agent; for a fixed velocity, give that");
    if (def->behavior == THRONG_BEHAVIOR_FOLLOW_FLOW && target == PLACE_POINT) {
        behavior->target.region = region_create_point(&world->memory, behavior->target.point);
        if (!behavior->target.region) return FAIL_MEMORY(&world->error);
    }
    return THRONG_OK;
}

static uint64_t hash_behavior(const Behavior *behavior, int64_t rank)
{
    const float figures[] = {behavior->weight, behavior->radius,        behavior->distance, behavior->lookahead,
                             behavior->jitter, behavior->field_of_view, behavior->vector.x, behavior->vector.y};
    uint64_t hash = hash_mix(hash_mix(behavior->type, (uint64_t)rank), behavior->kinds ? behavior->kinds->hash : 0);
    hash = hash_mix(hash, 4U * (uint32_t)behavior->whiskers + 2U * behavior->loop + behavior->left);
    hash = hash_floats(hash, figures, COUNT_OF(figures));
    for (int32_t i = 0; i < 2 * behavior->point_count; i++) hash = hash_double(hash, behavior->points[i]);
    return hash_mix(hash_mix(hash, place_hash(&behavior->target)), place_hash(&behavior->other));
}

/* Makes room for one at its rank, with its defaults. Those that were given a rank go before all the others. */
static Behavior *add_behavior(Reading *reading, ThrongBehavior type, int32_t given_rank)
{
    Steering *steering = reading->steering;
    const BehaviorRule *rule = &RULES[type];
    const int64_t rank = (given_rank > 0 ? given_rank : INT32_MAX + 1LL) * (THRONG_BEHAVIOR_COUNT + 1LL) + rule->rank;
    int32_t index = steering->count++;
    for (; index > 0 && reading->ranks[index - 1] > rank; index--) {
        reading->ranks[index] = reading->ranks[index - 1];
        steering->behaviors[index] = steering->behaviors[index - 1];
    }
    reading->ranks[index] = rank;
    steering->behaviors[index] = (Behavior){
        .type = type,
        .weight = 1,
        .radius = rule->radius,
        .distance = rule->distance,
        .lookahead = rule->lookahead,
        .jitter = 2,
        .field_of_view = type == THRONG_BEHAVIOR_AVOID_OBSTACLES ? PI / 3 : ALL_ROUND,
    };
    return &steering->behaviors[index];
}

static ThrongStatus read_behavior(Reading *reading, ThrongBehaviorDef *def)
{
    TRY(check_number(&reading->world->error, "rank", def->rank, 0, INFINITY));
    Behavior *behavior = add_behavior(reading, def->behavior, def->rank);
    TRY(read_figures(reading->world, def, behavior));
    TRY(read_targets(reading, def, behavior));
    if (behavior->weight > 0) reading->steering->uses |= 1U << def->behavior;
    return THRONG_OK;
}

static void index_behaviors(const Reading *reading)
{
    Steering *steering = reading->steering;
    for (int32_t i = 0; i < steering->count; i++) {
        const Behavior *behavior = steering->by_type[steering->behaviors[i].type] = &steering->behaviors[i];
        const uint64_t hash = hash_behavior(behavior, reading->ranks[i]);
        steering->shared.hash = hash_mix(steering->shared.hash, hash);
        if (!(steering->uses & FLOCKING_BITS & 1U << behavior->type)) continue;
        steering->reach = max_float(steering->reach, behavior->radius);
        steering->flock_hash = hash_mix(steering->flock_hash, hash);
    }
}

/* Copies the defs at the size that this library knows, and says which behaviours they are and how long the path is. */
static ThrongStatus copy_defs(ThrongWorld *world, const ThrongSteeringDef *steering, ThrongBehaviorDef *out_defs,
                              uint32_t *out_types, size_t *out_points)
{
    for (int32_t i = 0; i < steering->behavior_count; i++) {
        READ_DEF(ThrongBehaviorDef, def, throng_behavior_def_init, steering->behaviors, i, &world->error);
        const char *key = throng_behavior_name(def.behavior);
        if (!key)
            return FAIL(&world->error, THRONG_ERROR_INVALID, "behavior: there is no behaviour %d", (int)def.behavior);
        if (*out_types & 1U << def.behavior)
            return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: is given twice", key);
        *out_types |= 1U << def.behavior;
        out_defs[i] = def;
        if (def.behavior != THRONG_BEHAVIOR_FOLLOW_PATH) continue;
        TRY_UNDER(world, check_count(world, "points", def.point_count, def.points), "%s.", key);
        TRY_UNDER(world, check_number(&world->error, "points", def.point_count, 0, THRONG_MAX_SHAPE_POINTS), "%s.",
                  key);
        *out_points = (size_t)def.point_count;
    }
    return THRONG_OK;
}

static bool begin_steering(Reading *reading, const ThrongSteeringDef *def, size_t points)
{
    const size_t count = (size_t)def->behavior_count;
    const size_t size = sizeof(Steering) + count * sizeof(ThrongBehaviorDef) + (count + 2) * sizeof(Behavior) +
                        points * 2 * sizeof(double);
    Steering *steering = reading->steering = memory_take(&reading->world->memory, 1, size);
    if (!steering) return false;
    reading->defs = (ThrongBehaviorDef *)(steering + 1);
    steering->behaviors = (Behavior *)(reading->defs + count);
    reading->points = (double *)(steering->behaviors + count + 2);
    steering->shared = (SharedHeader){1, hash_mix(0, def->mixer)};
    steering->mixer = def->mixer;
    steering->def = *def;
    steering->def.behaviors = reading->defs;
    return true;
}

static ThrongStatus read_steering(ThrongWorld *world, const ThrongSteeringDef *given, Steering **out_steering)
{
    READ_DEF(ThrongSteeringDef, def, throng_steering_def_init, given, 0, &world->error);
    TRY(check_count(world, "behaviors", def.behavior_count, def.behaviors));
    if ((uint32_t)def.mixer > THRONG_MIXER_CONTEXT)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "mixer: there is no mixer %d", (int)def.mixer);
    ThrongBehaviorDef defs[THRONG_BEHAVIOR_COUNT];
    uint32_t types = 0;
    size_t points = 0;
    TRY(copy_defs(world, &def, defs, &types, &points));

    Reading reading = {.world = world};
    if (!begin_steering(&reading, &def, points)) return FAIL_MEMORY(&world->error);
    *out_steering = reading.steering;
    for (int32_t i = 0; i < def.behavior_count; i++) {
        reading.defs[i] = defs[i];
        TRY_UNDER(world, read_behavior(&reading, &reading.defs[i]), "%s.", RULES[defs[i].behavior].key);
    }
    if (!(types & BEHAVIOR_BIT(ORDER))) add_behavior(&reading, THRONG_BEHAVIOR_ORDER, 0);
    if (!(types & BEHAVIOR_BIT(PUSH))) add_behavior(&reading, THRONG_BEHAVIOR_PUSH, 0);
    index_behaviors(&reading);
    return THRONG_OK;
}

static ThrongStatus read_limit(ThrongWorld *world, const char *key, const ThrongRange *given, double unit,
                               TraitRange *range)
{
    if (!given) return THRONG_OK;
    TRY(check_range(&world->error, key, *given, 1e-3 * unit, 1e9 * unit));
    *range = (TraitRange){(float)(given->low / unit), (float)(given->high / unit)};
    return THRONG_OK;
}

ThrongStatus read_steering_traits(ThrongWorld *world, const ThrongTraitsDef *def, Traits *traits)
{
    TRY(read_limit(world, "mass", def->mass, 1, &traits->mass));
    TRY(read_limit(world, "max_force", def->max_force, world->crowd.units.meter, &traits->max_force));
    if (def->steering) TRY_UNDER(world, read_steering(world, def->steering, &traits->steering), "steering.");
    return THRONG_OK;
}
