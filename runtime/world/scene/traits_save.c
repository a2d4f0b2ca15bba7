#include "world/scene/traits_save.h"

#include "world/readers/defs.h"
#include "world/readers/read_columns.h"
#include "world/readers/read_traits.h"
#include "world/readers/reader.h"

/* ---- Routines ---- */

static const Saved ROUTINE[] = {
    SAVED_REFERENCE(Routine, goals, CATALOG_LISTS),
    SAVED_REFERENCE(Routine, exits, CATALOG_LISTS),
    SAVED(Routine, def.in_order),
    SAVED(Routine, def.stops),
    SAVED(Routine, def.linger),
    SAVED(Routine, def.explore),
};

static void load_routine(Archive *archive, const Reader *reader)
{
    Routine saved = {0};
    saved.def = DEFAULT_DEFS.routine;
    ARCHIVE_RECORD(archive, &saved, ROUTINE);
    if (!archive_require(archive, saved.goals && saved.exits, "it lacks its goals or its exits") || !saved.goals ||
        !saved.exits)
        return;
    double *weights = SCRATCH(archive, double, saved.goals->count);
    ARCHIVE_VALUES(archive, "weights", weights, saved.goals->count, 0, 0);
    saved.def.goals = saved.goals->texts;
    saved.def.exits = saved.exits->texts;
    saved.def.weights = weights;
    Traits traits;
    const ThrongTraitsDef def = {sizeof def, .routine = &saved.def};
    if (archive_ok(archive) && archive_accept(archive, read_traits(reader, &def, &traits)))
        archive_enlist(archive, CATALOG_ROUTINES, traits.routine);
}

void routines_archive(Archive *archive, const Reader *reader)
{
    const int32_t count = archive_open_catalog(archive, "routines", CATALOG_ROUTINES);
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        if (archive->loading) {
            load_routine(archive, reader);
        } else {
            Routine *routine = archive->catalogs[CATALOG_ROUTINES].items.items[i];
            ARCHIVE_RECORD(archive, routine, ROUTINE);
            ARCHIVE_VALUES(archive, "weights", routine->weights, routine->goals->count, 0, 0);
        }
        archive_close(archive);
    }
    archive_close(archive);
}

/* ---- Steering ---- */

/* A def, with references in place of what it points to. */
typedef struct SavedBehavior {
    ThrongBehaviorDef def;
    const NameList *kinds;
    struct {
        const Name *name;
        const Region *region;
    } target, other;
} SavedBehavior;

#define SAVED_FIGURE(member) SAVED_AS(#member, SavedBehavior, def.member, NAN, NAN)
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SAVED_GIVEN_PLACE(member)                                                                                      \
    SAVED_FIGURE(member.type), SAVED_FIGURE(member.agent), SAVED_FIGURE(member.x), SAVED_FIGURE(member.y),             \
        SAVED_REFERENCE(SavedBehavior, member.name, CATALOG_NAMES),                                                    \
        SAVED_REFERENCE(SavedBehavior, member.region, CATALOG_REGIONS)
/* NOLINTEND(bugprone-macro-parentheses) */

static const Saved BEHAVIOR[] = {
    SAVED_FIGURE(behavior),
    SAVED_FIGURE(weight),
    SAVED_FIGURE(radius),
    SAVED_GIVEN_PLACE(target),
    SAVED_GIVEN_PLACE(other),
    SAVED_REFERENCE(SavedBehavior, kinds, CATALOG_LISTS),
    SAVED_FIGURE(field_of_view),
    SAVED_FIGURE(distance),
    SAVED_FIGURE(lookahead),
    SAVED_FIGURE(jitter),
    SAVED_FIGURE(x),
    SAVED_FIGURE(y),
    SAVED_FIGURE(whiskers),
    SAVED_FIGURE(rank),
    SAVED_FIGURE(weight_high),
    SAVED_FIGURE(radius_high),
    SAVED_FIGURE(field_of_view_high),
    SAVED_FIGURE(distance_high),
    SAVED_FIGURE(lookahead_high),
    SAVED_FIGURE(jitter_high),
    SAVED_AS("loop", SavedBehavior, def.loop, 0, 0),
    SAVED_AS("left", SavedBehavior, def.left, 0, 0),
};

static SavedBehavior describe_behavior(const Steering *steering, const ThrongBehaviorDef *def)
{
    const Behavior *own = steering->by_type[def->behavior];
    return (SavedBehavior){
        *def, own->kinds, {own->target.name, own->target.region}, {own->other.name, own->other.region}};
}

static void repoint_place(ThrongPlace *place, const Name *name, const Region *region)
{
    place->name = name_text(name);
    if (region) place->shapes = region_shapes(region, &place->shape_count);
}

static void load_steering(Archive *archive, const Reader *reader, ThrongSteeringDef *steering, SavedBehavior *saved,
                          const double *points, int32_t numbers)
{
    ThrongBehaviorDef defs[THRONG_BEHAVIOR_COUNT];
    for (int32_t i = 0; i < steering->behavior_count; i++) {
        defs[i] = saved[i].def;
        defs[i].kinds = saved[i].kinds ? saved[i].kinds->texts : NULL;
        defs[i].points = points;
        defs[i].point_count = numbers / 2;
        repoint_place(&defs[i].target, saved[i].target.name, saved[i].target.region);
        repoint_place(&defs[i].other, saved[i].other.name, saved[i].other.region);
    }
    const ThrongSteeringDef whole = {sizeof whole, steering->behavior_count, defs, steering->mixer};
    Traits traits;
    if (archive_accept(archive,
                       read_traits(reader, &(ThrongTraitsDef){sizeof(ThrongTraitsDef), .steering = &whole}, &traits)))
        archive_enlist(archive, CATALOG_STEERINGS, traits.steering);
}

/* `steering` is NULL when loading. */
static void archive_steering(Archive *archive, const Reader *reader, const Steering *steering)
{
    ThrongSteeringDef def = steering ? steering->def : (ThrongSteeringDef){0};
    SavedBehavior saved[THRONG_BEHAVIOR_COUNT] = {0};
    saved[0].def = DEFAULT_DEFS.behavior;
    for (int32_t i = 0; steering && i < def.behavior_count; i++)
        saved[i] = describe_behavior(steering, &def.behaviors[i]);
    ARCHIVE_VALUE(archive, "mixer", def.mixer, 0, 0);
    def.behavior_count = archive_open_list(archive, "behaviors", def.behavior_count, THRONG_BEHAVIOR_COUNT);
    ARCHIVE_RECORDS(archive, saved, def.behavior_count, BEHAVIOR);
    archive_close(archive);

    const Behavior *path = steering ? steering->by_type[THRONG_BEHAVIOR_FOLLOW_PATH] : NULL;
    const int32_t numbers =
        archive_open_list(archive, "path", path ? 2 * path->point_count : 0, 2 * THRONG_MAX_SHAPE_POINTS);
    double *points = path ? (double *)path->points : NULL;
    if (!steering && numbers > 0) points = SCRATCH(archive, double, numbers);
    ARCHIVE_VALUES(archive, "points", points, numbers, 0, 0);
    archive_close(archive);
    if (archive_loaded(archive)) load_steering(archive, reader, &def, saved, points, numbers);
}

void steerings_archive(Archive *archive, const Reader *reader)
{
    const int32_t count = archive_open_catalog(archive, "steerings", CATALOG_STEERINGS);
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        archive_steering(archive, reader,
                         archive->loading ? NULL : archive->catalogs[CATALOG_STEERINGS].items.items[i]);
        archive_close(archive);
    }
    archive_close(archive);
}

/* ---- Kinds and profiles ---- */

typedef struct SavedTraits {
    Traits traits;
    Name *name;  /* of the kind */
    bool in_use; /* a profile */
    bool flies;  /* or is told not to */
} SavedTraits;

#define SAVED_SHARED(member, catalog) SAVED_REFERENCE_AS(#member, SavedTraits, traits.member, catalog)
#define SAVED_TRAIT(member) SAVED_AS(#member, SavedTraits, traits.member, 0, 0)
#define SAVED_NUMBER(trait, key, ...)                                                                                  \
    SAVED_AS(key ".low", SavedTraits, traits.numbers[trait].low, 0, 0),                                                \
        SAVED_AS(key ".high", SavedTraits, traits.numbers[trait].high, 0, 0),

static const Saved TRAITS[] = {
    SAVED_REFERENCE(SavedTraits, name, CATALOG_NAMES),
    SAVED(SavedTraits, in_use),
    SAVED(SavedTraits, flies),
    SAVED_AS("given", SavedTraits, traits.given, 0, (1U << THRONG_TRAIT_COUNT) - 1),
    TRAIT_ROWS(SAVED_NUMBER) /* each row ends with a comma */
    SAVED_SHARED(tags, CATALOG_LISTS),
    SAVED_SHARED(areas, CATALOG_LISTS),
    SAVED_SHARED(avoid_areas, CATALOG_LISTS),
    SAVED_SHARED(steering, CATALOG_STEERINGS),
    SAVED_SHARED(routine, CATALOG_ROUTINES),
    SAVED_SHARED(role, CATALOG_NAMES),
    SAVED_SHARED(behavior, CATALOG_NAMES),
    SAVED_TRAIT(mass.low),
    SAVED_TRAIT(mass.high),
    SAVED_TRAIT(max_force.low),
    SAVED_TRAIT(max_force.high),
    SAVED_TRAIT(avoidance),
    SAVED_TRAIT(contacts),
    SAVED_TRAIT(flight.def.low),
    SAVED_TRAIT(flight.def.high),
    SAVED_AS("flight.def.min_speed", SavedTraits, traits.flight.def.min_speed, -INFINITY, INFINITY),
    SAVED_TRAIT(flight.def.turn_rate),
    SAVED_AS("flight.def.climb_rate", SavedTraits, traits.flight.def.climb_rate, -INFINITY, INFINITY),
};

/* A float may have rounded an end of the trait's range to just outside it. */
static double number_out(const Reader *reader, ThrongTraitKey key, float value)
{
    const TraitSpec *spec = &TRAIT_SPECS[key];
    if (value != (float)spec->least && value != (float)spec->most) return trait_out(reader, key, value);
    return (value == (float)spec->least ? spec->least : spec->most) * trait_scale(reader, key);
}

/* Checks the numbers, and works out the flight. The traits borrow from the catalogues. */
static bool finish_traits(Archive *archive, const Reader *reader, SavedTraits *saved)
{
    Traits *traits = &saved->traits;
    const double meter = reader->units->meter;
    const ThrongRange mass = {traits->mass.low, traits->mass.high};
    const ThrongRange force = {traits->max_force.low * meter, traits->max_force.high * meter};
    ThrongTrait numbers[THRONG_TRAIT_COUNT];
    traits->flight.def.size = sizeof traits->flight.def;
    ThrongTraitsDef def = {sizeof def,
                           .numbers = numbers,
                           .avoidance = traits->avoidance,
                           .contacts = traits->contacts,
                           .mass = mass.high > 0 ? &mass : NULL,
                           .max_force = force.high > 0 ? &force : NULL,
                           .flying = saved->flies ? &traits->flight.def : NULL};
    for (ThrongTraitKey key = 0; key < THRONG_TRAIT_COUNT; key++) {
        const TraitRange range = traits->numbers[key];
        if (traits->given & 1U << key)
            numbers[def.number_count++] =
                (ThrongTrait){key, {number_out(reader, key, range.low), number_out(reader, key, range.high)}};
    }
    Traits checked;
    if (!archive_accept(archive, read_traits(reader, &def, &checked))) return false;
    traits->flight = checked.flight;
    return true;
}

static SavedTraits describe_traits(const Traits *traits, const Kind *kind)
{
    return kind ? (SavedTraits){*traits, kind->name, true, traits->flight.hash != 0} : (SavedTraits){0};
}

static const Saved COLUMN_VALUE[] = {
    SAVED_REFERENCE(ColumnValue, column, CATALOG_NAMES),
    SAVED_IN(ColumnValue, range.low, -MOST_IN_COLUMN, MOST_IN_COLUMN),
    SAVED_IN(ColumnValue, range.high, -MOST_IN_COLUMN, MOST_IN_COLUMN),
};

/* Loading leaves the caller to release them. */
static void archive_column_values(Archive *archive, ColumnValues **own)
{
    const int32_t count = archive_open_list(archive, "values", *own ? (*own)->count : 0, THRONG_MAX_COLUMNS);
    if (archive->loading && count > 0) *own = column_values_new(archive->memory, count);
    ColumnValues *values = *own;
    if (archive_have(archive, values || count == 0) && values) {
        ARCHIVE_RECORDS(archive, values->items, count, COLUMN_VALUE);
        for (const ColumnValue *value = values->items; value < values->items + count; value++)
            archive_require(archive, value->column && value->range.low <= value->range.high, "a value makes no sense");
        if (archive_loaded(archive)) values->shared.hash = column_values_hash(values);
    }
    archive_close(archive);
}

static void archive_columns_of_kinds(Archive *archive, SavedTraits *kinds, int32_t count)
{
    while (!archive->loading && count > 0 && !kinds[count - 1].traits.columns) count--;
    if (!archive->loading && count == 0) return;
    count = archive_open_list(archive, "columns", count, count);
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        archive_column_values(archive, &kinds[i].traits.columns);
        archive_close(archive);
    }
    archive_close(archive);
}

/* The default kind is always there, and has no traits. */
static void archive_kinds(Archive *archive, const Reader *reader)
{
    Profiles *profiles = reader->profiles;
    Kind *const *kinds = profiles->kinds.items;
    int32_t count = 0;
    for (int32_t number = 1; number < profiles->kinds.count; number++)
        count += kind_is_in_use(kinds[number], reader->things);
    count = archive_open_list(archive, "kinds", count, INT32_MAX);
    SavedTraits *saved = SCRATCH(archive, SavedTraits, count);
    for (int32_t number = 1, i = 0; saved && !archive->loading && i < count; number++)
        if (kind_is_in_use(kinds[number], reader->things))
            saved[i++] = describe_traits(&kinds[number]->traits, kinds[number]);
    ARCHIVE_RECORDS(archive, saved, count, TRAITS);
    if (saved && archive_ok(archive)) archive_columns_of_kinds(archive, saved, count);
    for (int32_t i = 0; saved && i < count && archive_loaded(archive); i++) {
        Name *name = saved[i].name;
        if (archive_require(archive, name, "kind %d has no name", i) && name &&
            finish_traits(archive, reader, &saved[i]) && archive_have(archive, profiles_add_kind(profiles, name)))
            profiles_define_kind(profiles, profiles_kind(profiles, name), &saved[i].traits);
    }
    for (int32_t i = 0; saved && archive->loading && i < count; i++)
        traits_release(&(Traits){.columns = saved[i].traits.columns}, archive->memory);
    archive_close(archive);
}

/* With no free ids listed, each new profile takes the next. */
static Profile *load_profile(Archive *archive, const Reader *reader, SavedTraits *saved, int32_t id)
{
    Profiles *profiles = reader->profiles;
    if (!saved->in_use && id > 0) {
        Profile *spare = archive_have(archive, ARRAY_RESERVE(archive->memory, profiles->by_id, id + 1))
                             ? NEW(archive->memory, Profile, 1)
                             : NULL;
        if (spare) profiles->by_id.items[profiles->by_id.count++] = spare;
        return spare;
    }
    Kind *kind = profiles_kind(profiles, saved->name);
    if (!archive_require(archive, kind, "profile %d is of no kind", id) || !finish_traits(archive, reader, saved))
        return NULL;
    Profile *profile = profiles_acquire(profiles, kind, &saved->traits);
    if (profile) archive_require(archive, profile->id == id, "profile %d is the same as %d", id, profile->id);
    return profile;
}

void profiles_archive(Archive *archive, const Reader *reader)
{
    Profiles *profiles = reader->profiles;
    archive_kinds(archive, reader);
    for (int32_t id = 0; !archive->loading && id < profiles->by_id.count; id++)
        archive_enlist(archive, CATALOG_PROFILES, profiles->by_id.items[id]);
    const int32_t count = archive_open_catalog(archive, "profiles", CATALOG_PROFILES);
    SavedTraits *saved = SCRATCH(archive, SavedTraits, count);
    for (int32_t id = 0; saved && !archive->loading && id < count; id++)
        saved[id] = describe_traits(&profiles->by_id.items[id]->own, profiles->by_id.items[id]->kind);
    ARCHIVE_RECORDS(archive, saved, count, TRAITS);
    for (int32_t id = 0; saved && id < count && archive_loaded(archive); id++) {
        const Profile *profile = load_profile(archive, reader, &saved[id], id);
        if (archive_have(archive, profile != NULL)) archive_enlist(archive, CATALOG_PROFILES, profile);
    }
    /* Releasing a profile counts on room for its id. */
    archive_have(archive, ARRAY_RESERVE(archive->memory, profiles->free_ids, profiles->by_id.count));
    ARCHIVE_VALUE_ARRAY(archive, "free", profiles->free_ids, 1, count - 1);
    const ArchiveClaims claims = archive_claims(archive, "profile", count);
    for (int32_t i = 0; i < profiles->free_ids.count && archive_loaded(archive); i++) {
        const int32_t id = profiles->free_ids.items[i];
        if (archive_claim(archive, &claims, id))
            archive_require(archive, !profiles->by_id.items[id]->kind, "profile %d is not free", id);
    }
    archive_close(archive);
}
