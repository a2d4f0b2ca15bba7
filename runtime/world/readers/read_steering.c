#include "world/readers/read_steering.h"

#include "motion/steering/steering_behaviors.h"
#include "world/readers/behavior_specs.h"
#include "world/readers/defs.h"
#include "world/readers/reader.h"

#define ALL_ROUND (2 * PI)
#define MOST_VIEW (ALL_ROUND + 0.01)

static const float MOST_SEARCH = 20;        /* m: how far anyone looks for neighbours or walls */
static const float DEFAULT_SEARCH = 10;     /* m: how far they look by default for the nearest agent of some kinds */
static const Vec2 DEFAULT_OFFSET = {-1, 1}; /* m forward and right: the default for offset pursuit */

enum { LEAST_WHISKERS = 3, MOST_WHISKERS = 5 };
enum { MOST_WEIGHT = 1000, MOST_DISTANCE = 100, MOST_LOOKAHEAD = 60, MOST_JITTER = 100 }; /* in metres and seconds */

/* A steering that is being built. Its defs, behaviours and points follow it in one block of memory. */
typedef struct SteeringBuilder {
    const Reader *reader;
    Steering *steering;
    ThrongBehaviorDef *defs;
    double *points;
    int64_t ranks[THRONG_BEHAVIOR_COUNT]; /* of the behaviours so far */
} SteeringBuilder;

/* NaN keeps the default. */
static ThrongStatus read_parameter(const Reader *reader, const char *key, double value, double most, float *parameter)
{
    if (isnan(value)) return THRONG_OK;
    TRY(check_number(reader->error, key, value, 0, most));
    *parameter = (float)value;
    return THRONG_OK;
}

/* Raises the figure to the high end of its range, if it has one. `most` and the ends are in the host's unit. */
static ThrongStatus read_spread(const Reader *reader, const char *key, ThrongRange range, double most, double unit,
                                float *figure, float *out_spread)
{
    if (isnan(range.high)) return THRONG_OK;
    TRY(check_range(reader->error, key, range, 0, most));
    *figure = (float)(range.high / unit);
    *out_spread = *figure - (float)(range.low / unit);
    return THRONG_OK;
}

static ThrongStatus read_spreads(const Reader *reader, const ThrongBehaviorDef *def, double most_radius,
                                 Behavior *behavior)
{
    const double meter = reader->units->meter;
    BehaviorSpreads *spreads = &behavior->spreads;
#define READ_SPREAD(key, most, unit)                                                                                   \
    read_spread(reader, #key, (ThrongRange){def->key, def->key##_high}, most, unit, &behavior->key, &spreads->key)
    TRY(READ_SPREAD(weight, MOST_WEIGHT, 1));
    if (def->radius_high != 0) TRY(READ_SPREAD(radius, most_radius * meter, meter));
    TRY(READ_SPREAD(field_of_view, MOST_VIEW, 1));
    TRY(READ_SPREAD(distance, MOST_DISTANCE * meter, meter));
    TRY(READ_SPREAD(lookahead, MOST_LOOKAHEAD, 1));
    TRY(READ_SPREAD(jitter, MOST_JITTER, 1));
#undef READ_SPREAD
    behavior->varies = spreads->weight > 0 || spreads->radius > 0 || spreads->field_of_view > 0 ||
                       spreads->distance > 0 || spreads->lookahead > 0 || spreads->jitter > 0;
    return THRONG_OK;
}

static ThrongStatus read_parameters(const Reader *reader, const ThrongBehaviorDef *def, Behavior *behavior)
{
    const Units *units = reader->units;
    const double most_radius = BEHAVIOR_SPECS[def->behavior].searches ? MOST_SEARCH : 2 * THRONG_MAX_LEVEL_METERS;
    const double most_vector = 1000 * units->meter;
    TRY(check_number(reader->error, "weight", def->weight, 0, MOST_WEIGHT));
    if (def->radius != 0) TRY(read_length(reader, "radius", def->radius, 0, most_radius, &behavior->radius));
    else if (def->kinds && isinf(behavior->radius)) behavior->radius = DEFAULT_SEARCH;
    if (!isnan(def->distance))
        TRY(read_length(reader, "distance", def->distance, 0, MOST_DISTANCE, &behavior->distance));
    TRY(read_parameter(reader, "lookahead", def->lookahead, MOST_LOOKAHEAD, &behavior->lookahead));
    TRY(read_parameter(reader, "jitter", def->jitter, MOST_JITTER, &behavior->jitter));
    TRY(read_parameter(reader, "field_of_view", def->field_of_view, MOST_VIEW, &behavior->field_of_view));
    TRY(check_number(reader->error, "x", def->x, -most_vector, most_vector));
    TRY(check_number(reader->error, "y", def->y, -most_vector, most_vector));
    TRY(check_number(reader->error, "whiskers", def->whiskers, LEAST_WHISKERS, MOST_WHISKERS));
    behavior->weight = (float)def->weight;
    TRY(read_spreads(reader, def, most_radius, behavior));
    behavior->sight = def->kinds ? MOST_SEARCH : INFINITY;
    behavior->radius_is_sight = isinf(BEHAVIOR_SPECS[def->behavior].radius);
    if (behavior->radius_is_sight) behavior->sight = behavior->radius;
    behavior->view_cosine = view_cosine_of(behavior->field_of_view);
    behavior->vector = vec(units_length_in(units, def->x), units_length_in(units, def->y));
    if (def->behavior == THRONG_BEHAVIOR_OFFSET_PURSUIT && def->x == 0 && def->y == 0)
        behavior->vector = DEFAULT_OFFSET;
    behavior->whiskers = def->whiskers;
    if (def->behavior == THRONG_BEHAVIOR_AVOID_OBSTACLES) behavior->whisker_spread = whiskers_spread(behavior);
    behavior->loop = def->loop;
    behavior->left = def->left;
    return THRONG_OK;
}

/* Afterwards `given` points to nothing of the host's, and lies in the plane. */
static ThrongStatus keep_place(const Reader *reader, const char *key, ThrongPlace *given, Place *out_place)
{
    TRY(read_place(reader, key, given, out_place));
    if (place_says_floor(given))
        *given =
            (ThrongPlace){out_place->region ? THRONG_PLACE_SHAPES : THRONG_PLACE_POINT, .x = given->x, .y = given->y};
    if (given->type == THRONG_PLACE_POINT && reader_floors(reader))
        *given =
            point_place(units_x_out(reader->units, out_place->point.x), units_y_out(reader->units, out_place->point.y));
    given->name = name_text(out_place->name);
    given->shapes = out_place->region ? region_shapes(out_place->region, &given->shape_count) : NULL;
    return THRONG_OK;
}

static ThrongStatus read_path(SteeringBuilder *builder, ThrongBehaviorDef *def, Behavior *behavior)
{
    const Reader *reader = builder->reader;
    const bool named = def->target.type == THRONG_PLACE_NAME;
    if (named) TRY(read_name(reader, "target", def->target.name, THRONG_THING_PATH, &behavior->target.name));
    behavior->target.type = named ? PLACE_NAME : PLACE_NONE;
    def->target =
        (ThrongPlace){named ? THRONG_PLACE_NAME : THRONG_PLACE_NONE, .name = name_text(behavior->target.name)};
    def->other = (ThrongPlace){0};
    if (named ? def->point_count > 0 : def->point_count < 2)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "points: give two or more, or else name a path as the target");
    Vec2 point;
    for (size_t i = 0; i < (size_t)def->point_count; i++)
        TRY(read_real_point(reader, "points", def->points[2 * i], def->points[2 * i + 1], &point));
    def->points = named ? NULL : memcpy(builder->points, def->points, (size_t)def->point_count * 2 * sizeof(double));
    behavior->points = def->points;
    behavior->point_count = def->point_count;
    return THRONG_OK;
}

static ThrongStatus read_targets(SteeringBuilder *builder, ThrongBehaviorDef *def, Behavior *behavior)
{
    const Reader *reader = builder->reader;
    if (def->kinds) TRY(read_names(reader, "kinds", def->kinds, THRONG_THING_KIND, &behavior->kinds));
    def->kinds = behavior->kinds ? behavior->kinds->texts : NULL;
    if (def->behavior == THRONG_BEHAVIOR_FOLLOW_PATH) return read_path(builder, def, behavior);
    def->points = NULL;
    def->point_count = 0;
    TRY(keep_place(reader, "target", &def->target, &behavior->target));
    TRY(keep_place(reader, "other", &def->other, &behavior->other));

    const PlaceType target = behavior->target.type;
    if (def->behavior == THRONG_BEHAVIOR_INTERPOSE && behavior->other.type == PLACE_NONE)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "other: must be given, to stand between it and the target");
    if (def->behavior == THRONG_BEHAVIOR_FOLLOW_FLOW && (target == PLACE_NONE || target == PLACE_AGENT))
        return FAIL(reader->error, THRONG_ERROR_INVALID, "target: must be a point, a shape, a goal or an area");
    if (def->behavior == THRONG_BEHAVIOR_MATCH_VELOCITY && target != PLACE_NONE && target != PLACE_AGENT)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "target: must be an agent; for a fixed velocity, give that");
    if (def->behavior == THRONG_BEHAVIOR_FOLLOW_FLOW && target == PLACE_POINT) {
        behavior->target.region = region_create_point(reader->memory, behavior->target.point);
        if (!behavior->target.region) return FAIL_MEMORY(reader->error);
    }
    return THRONG_OK;
}

static uint64_t hash_behavior(const Behavior *behavior, int64_t rank)
{
    const float parameters[] = {behavior->weight, behavior->radius,        behavior->distance, behavior->lookahead,
                                behavior->jitter, behavior->field_of_view, behavior->vector.x, behavior->vector.y};
    uint64_t hash = hash_mix(hash_mix(behavior->type, (uint64_t)rank), behavior->kinds ? behavior->kinds->hash : 0);
    hash = hash_mix(hash, 4U * (uint32_t)behavior->whiskers + 2U * behavior->loop + behavior->left);
    hash = hash_floats(hash, parameters, COUNT_OF(parameters));
    const BehaviorSpreads *own = &behavior->spreads;
    const float spreads[] = {own->weight, own->radius, own->field_of_view, own->distance, own->lookahead, own->jitter};
    if (behavior->varies) hash = hash_floats(hash, spreads, COUNT_OF(spreads));
    for (int32_t i = 0; i < 2 * behavior->point_count; i++) hash = hash_double(hash, behavior->points[i]);
    return hash_mix(hash_mix(hash, place_hash(&behavior->target)), place_hash(&behavior->other));
}

/* Inserts a behaviour at its rank, with its defaults. Those that were given a rank go before all the others. */
static Behavior *add_behavior(SteeringBuilder *builder, ThrongBehavior type, int32_t given_rank)
{
    Steering *steering = builder->steering;
    const BehaviorSpec *spec = &BEHAVIOR_SPECS[type];
    const int64_t rank = (given_rank > 0 ? given_rank : INT32_MAX + 1LL) * (THRONG_BEHAVIOR_COUNT + 1LL) + spec->rank;
    int32_t index = steering->count++;
    for (; index > 0 && builder->ranks[index - 1] > rank; index--) {
        builder->ranks[index] = builder->ranks[index - 1];
        steering->behaviors[index] = steering->behaviors[index - 1];
    }
    builder->ranks[index] = rank;
    steering->behaviors[index] = (Behavior){
        .type = type,
        .weight = 1,
        .radius = spec->radius,
        .distance = spec->distance,
        .lookahead = spec->lookahead,
        .jitter = 2,
        .field_of_view = type == THRONG_BEHAVIOR_AVOID_OBSTACLES ? PI / 3 : ALL_ROUND,
    };
    return &steering->behaviors[index];
}

static ThrongStatus read_behavior(SteeringBuilder *builder, ThrongBehaviorDef *def)
{
    TRY(check_number(builder->reader->error, "rank", def->rank, 0, INFINITY));
    Behavior *behavior = add_behavior(builder, def->behavior, def->rank);
    TRY(read_parameters(builder->reader, def, behavior));
    TRY(read_targets(builder, def, behavior));
    if (behavior->weight > 0) builder->steering->uses |= 1U << def->behavior;
    return THRONG_OK;
}

static void index_behaviors(const SteeringBuilder *builder)
{
    Steering *steering = builder->steering;
    for (int32_t i = 0; i < steering->count; i++) {
        const Behavior *behavior = steering->by_type[steering->behaviors[i].type] = &steering->behaviors[i];
        const uint64_t hash = hash_behavior(behavior, builder->ranks[i]);
        steering->shared.hash = hash_mix(steering->shared.hash, hash);
        if (behavior->varies) steering->varies |= steering->uses & 1U << behavior->type;
        if (!(steering->uses & FLOCKING_BITS & 1U << behavior->type)) continue;
        steering->search_varies |= behavior->spreads.radius > 0 || behavior->spreads.field_of_view > 0;
        steering->reach = max_float(steering->reach, behavior->radius);
        steering->flock_hash = hash_mix(steering->flock_hash, hash);
    }
}

/* Copies the defs at the size that this library knows, and says which behaviours they are and how long the path is. */
static ThrongStatus copy_defs(const Reader *reader, const ThrongSteeringDef *steering, ThrongBehaviorDef *out_defs,
                              uint32_t *out_types, size_t *out_points)
{
    for (int32_t i = 0; i < steering->behavior_count; i++) {
        READ_DEF(ThrongBehaviorDef, def, DEFAULT_DEFS.behavior, steering->behaviors, i, reader->error);
        const char *key = behavior_key(def.behavior);
        if (!key)
            return FAIL(reader->error, THRONG_ERROR_INVALID, "behavior: there is no behaviour %d", (int)def.behavior);
        if (*out_types & 1U << def.behavior)
            return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: is given twice", key);
        *out_types |= 1U << def.behavior;
        out_defs[i] = def;
        if (def.behavior != THRONG_BEHAVIOR_FOLLOW_PATH) continue;
        TRY_UNDER(reader->error, check_count(reader, "points", def.point_count, def.points), "%s.", key);
        TRY_UNDER(reader->error, check_number(reader->error, "points", def.point_count, 0, THRONG_MAX_SHAPE_POINTS),
                  "%s.", key);
        *out_points = (size_t)def.point_count;
    }
    return THRONG_OK;
}

static bool begin_steering(SteeringBuilder *builder, const ThrongSteeringDef *def, size_t points)
{
    const size_t count = (size_t)def->behavior_count;
    const size_t size = sizeof(Steering) + count * sizeof(ThrongBehaviorDef) + (count + 2) * sizeof(Behavior) +
                        points * 2 * sizeof(double);
    Steering *steering = builder->steering = memory_take(builder->reader->memory, 1, size);
    if (!steering) return false;
    builder->defs = (ThrongBehaviorDef *)(steering + 1);
    steering->behaviors = (Behavior *)(builder->defs + count);
    builder->points = (double *)(steering->behaviors + count + 2);
    steering->shared = (SharedHeader){1, hash_mix(0, def->mixer)};
    steering->mixer = def->mixer;
    steering->def = *def;
    steering->def.behaviors = builder->defs;
    return true;
}

ThrongStatus read_steering(const Reader *reader, const ThrongSteeringDef *given, Steering **out_steering)
{
    READ_DEF(ThrongSteeringDef, def, DEFAULT_DEFS.steering, given, 0, reader->error);
    TRY(check_count(reader, "behaviors", def.behavior_count, def.behaviors));
    if ((uint32_t)def.mixer > THRONG_MIXER_CONTEXT)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "mixer: there is no mixer %d", (int)def.mixer);
    ThrongBehaviorDef defs[THRONG_BEHAVIOR_COUNT];
    uint32_t types = 0;
    size_t points = 0;
    TRY(copy_defs(reader, &def, defs, &types, &points));

    SteeringBuilder builder = {.reader = reader};
    if (!begin_steering(&builder, &def, points)) return FAIL_MEMORY(reader->error);
    *out_steering = builder.steering;
    for (int32_t i = 0; i < def.behavior_count; i++) {
        builder.defs[i] = defs[i];
        TRY_UNDER(reader->error, read_behavior(&builder, &builder.defs[i]), "%s.",
                  BEHAVIOR_SPECS[defs[i].behavior].key);
    }
    if (!(types & BEHAVIOR_BIT(ORDER))) add_behavior(&builder, THRONG_BEHAVIOR_ORDER, 0);
    if (!(types & BEHAVIOR_BIT(PUSH))) add_behavior(&builder, THRONG_BEHAVIOR_PUSH, 0);
    index_behaviors(&builder);
    return THRONG_OK;
}
