/* The traits that a kind gives its agents, or that one agent overrides, in metres and seconds. */
#ifndef THRONG_DEFS_TRAITS_H
#define THRONG_DEFS_TRAITS_H

#include "crowd/defs/behaviors.h"
#include "crowd/defs/flight_traits.h"
#include "level/walls/level.h"

#define DEFAULT_RADIUS 0.25F

typedef enum TraitUnit {
    TRAIT_UNIT_PLAIN, /* the same in every scene */
    TRAIT_UNIT_CODE,  /* one whole number, and no range */
    TRAIT_UNIT_LENGTH /* has metres in it, so the host gives it in the scene's unit */
} TraitUnit;

/* The one table of numeric traits: constant, key, least, most, unit and default. It drives checking, snapshots and the
 * Lua binding. A key is also a tag in snapshots, so it never changes. A new trait is a new row at the end.
 *
 * Each agent stores its own values of the first four. The rest are seldom read, so they are drawn from its profile on
 * demand. The default acceleration depends on the speed: see agent_draw_numbers. */
/* clang-format off */
#define KEPT_TRAIT_ROWS(ROW) \
    ROW(THRONG_TRAIT_RADIUS,         "radius",         0.05, 5,    TRAIT_UNIT_LENGTH, DEFAULT_RADIUS) \
    ROW(THRONG_TRAIT_SPEED,          "speed",          0,    50,   TRAIT_UNIT_LENGTH, 1.4F) \
    ROW(THRONG_TRAIT_ACCELERATION,   "acceleration",   0.1,  1000, TRAIT_UNIT_LENGTH, 0) \
    ROW(THRONG_TRAIT_PRIORITY,       "priority",       0,    1,    TRAIT_UNIT_PLAIN,  0.5F)
#define TRAIT_ROWS(ROW) \
    KEPT_TRAIT_ROWS(ROW) \
    ROW(THRONG_TRAIT_PATIENCE,       "patience",       0,    1e9,  TRAIT_UNIT_PLAIN,  INFINITY) \
    ROW(THRONG_TRAIT_ASSERTIVENESS,  "assertiveness",  0,    1,    TRAIT_UNIT_PLAIN,  0.5F) \
    ROW(THRONG_TRAIT_PERSONAL_SPACE, "personal_space", 0,    2,    TRAIT_UNIT_LENGTH, 0) \
    ROW(THRONG_TRAIT_AGE,            "age",            1,    110,  TRAIT_UNIT_PLAIN,  30) \
    ROW(THRONG_TRAIT_FAMILIARITY,    "familiarity",    0,    1,    TRAIT_UNIT_PLAIN,  1) \
    ROW(THRONG_TRAIT_CURIOSITY,      "curiosity",      0,    1,    TRAIT_UNIT_PLAIN,  0.5F) \
    ROW(THRONG_TRAIT_TINT,           "tint",           0,    0xFFFFFF, TRAIT_UNIT_CODE, 0) \
    ROW(THRONG_TRAIT_ANIMATION,      "animation",      0,    255,  TRAIT_UNIT_CODE,   0) \
    ROW(THRONG_TRAIT_COURAGE,        "courage",        0,    1,    TRAIT_UNIT_PLAIN,  0) \
    ROW(THRONG_TRAIT_TURN_RATE,      "turn_rate",      0.01, 1000, TRAIT_UNIT_PLAIN,  INFINITY)
/* clang-format on */

enum { KEPT_TRAITS = THRONG_TRAIT_PATIENCE };

typedef struct TraitSpec {
    const char *key;
    double least, most; /* in metres and seconds */
    TraitUnit unit;
    float default_value;
} TraitSpec;

/* The rows, by ThrongTraitKey. */
extern const TraitSpec TRAIT_SPECS[THRONG_TRAIT_COUNT];

/* An agent's value within a range is a hash of its id and a salt. These are fixed, so that a new trait changes
 * nobody's mass, and the traits' own salts skip them. */
enum { MASS_SALT = 10, MAX_FORCE_SALT = 11, STEERING_SALT = 200 };

static inline uint32_t trait_salt(ThrongTraitKey key) { return (uint32_t)key < MASS_SALT ? key : key + 2; }

typedef struct TraitRange {
    float low, high;
} TraitRange;

typedef struct Routine {
    SharedHeader shared;
    const NameList *goals, *exits; /* never NULL */
    ThrongRoutineDef def;          /* as given */
    double weights[];
} Routine;

/* What a kind or a call gives to the scene's named columns. */
typedef struct ColumnValue {
    Name *column;
    TraitRange range;
} ColumnValue;

typedef struct ColumnValues {
    SharedHeader shared;
    int32_t count;
    ColumnValue items[];
} ColumnValues;

#define MOST_IN_COLUMN 1e30F

/* NULL is "not given". */
typedef struct Traits {
    uint32_t given; /* a bit for each of the numbers */
    TraitRange numbers[THRONG_TRAIT_COUNT];
    const NameList *tags, *areas, *avoid_areas;
    Steering *steering;
    TraitRange mass, max_force; /* zeros are "not given" */
    Routine *routine;
    const Name *role, *behavior;
    ThrongAvoidance avoidance;
    ThrongSwitch contacts;
    FlightTraits flight;
    ColumnValues *columns; /* an agent stores its own, so these are never among a profile's overrides */
} Traits;

static inline bool traits_give(const Traits *traits, ThrongTraitKey key) { return traits->given & 1U << key; }

/* Some of the traits, by their keys. */
typedef struct TraitSet {
    uint32_t numbers; /* a bit for each ThrongTraitKey */
    uint32_t others;  /* and for each of the rest */
} TraitSet;

static inline ThrongAvoidance traits_avoidance(const Traits *traits)
{
    return traits->avoidance ? traits->avoidance : THRONG_AVOIDANCE_DEFAULT;
}

/* The largest radius that an agent with these traits can have. */
static inline float traits_widest_radius(const Traits *traits)
{
    return traits->given & 1U << THRONG_TRAIT_RADIUS ? traits->numbers[THRONG_TRAIT_RADIUS].high : DEFAULT_RADIUS;
}

/* `base` with whatever `over` gives. The result borrows from both. */
Traits traits_overlay(const Traits *base, const Traits *over);
/* False if no trait has that key. */
bool trait_set_add(TraitSet *set, const char *key);
/* Makes those of the set "not given". It releases nothing. */
void traits_drop(Traits *traits, TraitSet set);
AreaMask traits_mask(const Traits *traits);
uint64_t traits_hash(const Traits *traits);
void traits_retain(const Traits *traits);
void traits_release(const Traits *traits, Memory *memory);

#endif
