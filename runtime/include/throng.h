/* throng: a crowd runtime for games. This header is the whole C interface; docs/c-api.md walks through it.
 *
 * Units: seconds, radians, and lengths in the scene's unit (metres unless ThrongSceneDef.meter says otherwise).
 * x runs right and y down; heading 0 is +x and grows clockwise.
 *
 * Errors: a call that returns a ThrongStatus other than THRONG_OK has changed nothing, and throng_world_error
 * says why.
 *
 * Defs: a struct that begins with `size` only ever grows at its end. Fill it with its init function, passing
 * sizeof, and then set what differs. The library copies what it needs before the call returns.
 *
 * Other structs keep their size. Those that the library fills grow into their `reserved` space, which is zero.
 * Enums grow at their end, so be ready for values that this header does not have.
 *
 * Paths are UTF-8, on Windows too.
 *
 * Lists of names end with NULL. A name that the library hands out lasts while anything in the world has it, and at
 * least until the next tick begins. Those in events last as long as their array.
 *
 * Threads: worlds are independent, and each takes calls from one thread at a time. */
#ifndef THRONG_H
#define THRONG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(THRONG_EXPORTS) /* only while the DLL itself is compiled */
#define THRONG_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define THRONG_API __attribute__((visibility("default")))
#else
#define THRONG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

enum {
    THRONG_ABI_VERSION = 3, /* grows with every addition; a library serves every program built for an older one */
    THRONG_TICKS_PER_SECOND = 30,
    THRONG_MAX_CATCH_UP = 8, /* ticks that one update may run; time beyond them is dropped */
    THRONG_MAX_THREADS = 64,
    THRONG_MAX_AGENTS = 16000000,
    THRONG_MAX_LEVEL_METERS = 20000, /* along each side */
    THRONG_MAX_OBSTACLES = 2000000,
    THRONG_MAX_SHAPE_POINTS = 100000
};

typedef enum ThrongStatus {
    THRONG_OK = 0,
    THRONG_ERROR_INVALID,      /* a value is missing, not finite or out of range */
    THRONG_ERROR_UNKNOWN_NAME, /* no kind, goal, area or door has that name */
    THRONG_ERROR_GONE,         /* the agent was removed, or never existed */
    THRONG_ERROR_NO_ROOM,      /* off the map, or no free spot nearby */
    THRONG_ERROR_LIMIT,        /* past one of the stated limits */
    THRONG_ERROR_STATE,        /* the call makes no sense for this world or agent right now */
    THRONG_ERROR_UNSUPPORTED,  /* this processor lacks the back end */
    THRONG_ERROR_THREAD,       /* a worker could not start */
    THRONG_ERROR_MEMORY,
    THRONG_ERROR_FILE /* a file could not be read or written */
} ThrongStatus;

typedef struct ThrongWorld ThrongWorld;

/* Slot and generation, under 2^46. 0 is never an agent, and a removed agent's id stays dead. */
typedef uint64_t ThrongAgentId;

/* Each agent draws its own value between the two. */
typedef struct ThrongRange {
    double low, high;
} ThrongRange;

THRONG_API int32_t throng_abi_version(void);
THRONG_API const char *throng_version(void);
THRONG_API const char *throng_status_text(ThrongStatus status);

/* ---- Shapes and places ---- */

typedef enum ThrongShapeType {
    THRONG_SHAPE_RECT,    /* x, y (top left), w, h */
    THRONG_SHAPE_CIRCLE,  /* x, y, radius */
    THRONG_SHAPE_POLYGON, /* points: any simple outline, in either winding */
    THRONG_SHAPE_LINE     /* points, width: flat at its ends and round at its bends */
} ThrongShapeType;

typedef struct ThrongShape {
    ThrongShapeType type;
    int32_t point_count;
    const double *points; /* x1, y1, x2, y2, ... */
    double x, y, w, h, radius, width;
} ThrongShape;

typedef enum ThrongPlaceType {
    THRONG_PLACE_NONE,
    THRONG_PLACE_POINT,  /* x, y */
    THRONG_PLACE_SHAPES, /* the union of shapes */
    THRONG_PLACE_NAME,   /* a goal or, failing that, an area or the ground of a path */
    THRONG_PLACE_AGENT,  /* followed while it moves, when it is a target */
    THRONG_PLACE_PATH,   /* as a target only: walked along from its nearest point. A name, or else one line shape */
    /* As POINT and SHAPES, but on the floor or link that `name` says, or if that is NULL on the surface nearest to z.
     * Those two are on the agent's own floor in an order, on every floor in a filter, and otherwise on "ground". A
     * level with floors refuses them if they have a name or a z. */
    THRONG_PLACE_FLOOR_POINT,
    THRONG_PLACE_FLOOR_SHAPES
} ThrongPlaceType;

typedef struct ThrongPlace {
    ThrongPlaceType type;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
#ifdef __GNUC__ /* a union without a name is C11, which compilers take in C99 too */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#endif
    union {
        ThrongAgentId agent;
        double z;
    };
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
    double x, y;
} ThrongPlace;

/* The floor that a thing is on: that of the name, or else the one whose surface is nearest to z, or else "ground". */
typedef struct ThrongFloorRef {
    const char *name;
    double z;
    bool by_z; /* says that a z of 0 is meant; any other z counts without it */
} ThrongFloorRef;

/* ---- Traits: what a kind says of its agents, and what one agent may override ---- */

typedef enum ThrongTraitKey {
    THRONG_TRAIT_RADIUS,         /* 0.05 to 5 m; 0.25 m by default */
    THRONG_TRAIT_SPEED,          /* 0 to 50 m/s when walking freely; 1.4 m/s */
    THRONG_TRAIT_ACCELERATION,   /* 0.1 to 1000 m/s² when setting off; three times the speed, per second */
    THRONG_TRAIT_PRIORITY,       /* 0 to 1: the lower gives way to the higher; 0.5 */
    THRONG_TRAIT_PATIENCE,       /* seconds that it will wait in a queue; no limit by default */
    THRONG_TRAIT_ASSERTIVENESS,  /* 0 to 1: walks faster, and is the priority unless that is given; 0.5 */
    THRONG_TRAIT_PERSONAL_SPACE, /* 0 to 2 m more that it keeps to others in queues, groups and goals; 0 */
    THRONG_TRAIT_AGE,            /* 1 to 110 years: scales the speed, which is that at 30; 30 */
    THRONG_TRAIT_FAMILIARITY,    /* 0 to 1: the share of places to which it knows the way; 1 */
    THRONG_TRAIT_CURIOSITY,      /* 0 to 1: how likely it is to stop and look; 0.5 */
    THRONG_TRAIT_TINT,           /* 0xRRGGBB, for its instance; each agent draws one by default. It takes no range */
    THRONG_TRAIT_ANIMATION,      /* 0 to 255, the game's own, for its instance; 0. Likewise */
    THRONG_TRAIT_COURAGE,        /* 0 to 1: how likely it is to take no notice of a scare; 0 */
    THRONG_TRAIT_TURN_RATE,      /* 0.01 to 1000 radians a second: it moves only along its heading; none */
    THRONG_TRAIT_COUNT
} ThrongTraitKey;

typedef struct ThrongTrait {
    ThrongTraitKey key;
    ThrongRange value;
} ThrongTrait;

/* "personal_space" for THRONG_TRAIT_PERSONAL_SPACE; NULL if there is no such trait. */
THRONG_API const char *throng_trait_name(ThrongTraitKey key);
/* Whether the trait is given in the scene's unit of length, as a radius or a speed is. */
THRONG_API bool throng_trait_is_length(ThrongTraitKey key);

/* docs/steering.md defines each, and lists the parameters that it takes. */
typedef enum ThrongBehavior {
    THRONG_BEHAVIOR_SEPARATION,
    THRONG_BEHAVIOR_ALIGNMENT,
    THRONG_BEHAVIOR_COHESION,
    THRONG_BEHAVIOR_SEEK,
    THRONG_BEHAVIOR_FLEE,
    THRONG_BEHAVIOR_ARRIVE,
    THRONG_BEHAVIOR_PURSUE,
    THRONG_BEHAVIOR_EVADE,
    THRONG_BEHAVIOR_WANDER,
    THRONG_BEHAVIOR_AVOID_OBSTACLES,
    THRONG_BEHAVIOR_FOLLOW_PATH,
    THRONG_BEHAVIOR_FOLLOW_WALL,
    THRONG_BEHAVIOR_FOLLOW_FLOW,
    THRONG_BEHAVIOR_FOLLOW_LEADER,
    THRONG_BEHAVIOR_OFFSET_PURSUIT,
    THRONG_BEHAVIOR_INTERPOSE,
    THRONG_BEHAVIOR_HIDE,
    THRONG_BEHAVIOR_CONTAIN,
    THRONG_BEHAVIOR_MATCH_VELOCITY,
    THRONG_BEHAVIOR_FACE,
    THRONG_BEHAVIOR_ORDER, /* the agent's order, and */
    THRONG_BEHAVIOR_PUSH, /* the host's own force: both are always mixed in, and a def only sets their weight or rank */
    THRONG_BEHAVIOR_COUNT
} ThrongBehavior;

/* A behaviour ignores the parameters that are not its own. NaN, where it is the default, picks the behaviour's own. */
typedef struct ThrongBehaviorDef {
    uint32_t size;
    ThrongBehavior behavior;
    double weight;            /* 1 */
    double radius;            /* how far it looks, mostly; 0 picks the behaviour's default */
    ThrongPlace target;       /* NONE takes the nearest agent of `kinds`, or without them the nearest body */
    ThrongPlace other;        /* interpose */
    const char *const *kinds; /* also the flockmates; NULL for everybody */
    double field_of_view;     /* from edge to edge; NaN */
    double distance;          /* NaN */
    double lookahead;         /* seconds; NaN */
    double jitter;            /* wander: radians a second; NaN */
    double x, y;              /* offset_pursuit: forward and right. match_velocity without a target: the velocity */
    const double *points;     /* follow_path: x1, y1, x2, y2, ..., unless `target` names a path */
    int32_t point_count;
    int32_t whiskers; /* avoid_obstacles: 3 to 5; 3 */
    int32_t rank;     /* for the priority mixer, from 1; those with 0 come after, in the default order */
    bool loop;        /* follow_path */
    bool left;        /* follow_wall: keeps the wall on its left, not its right */
    /* With one of these, each agent draws its own value, from the figure above up to this. All are NaN. */
    double weight_high, radius_high, field_of_view_high, distance_high, lookahead_high, jitter_high;
} ThrongBehaviorDef;

typedef enum ThrongMixer {
    THRONG_MIXER_WEIGHTED, /* adds the forces up */
    THRONG_MIXER_PRIORITY, /* takes them by rank until max_force is spent */
    THRONG_MIXER_CONTEXT   /* takes the most interesting direction that is not dangerous */
} ThrongMixer;

/* Steering adds to an agent's order, or moves it alone when it has none. No behaviour may come twice. */
typedef struct ThrongSteeringDef {
    uint32_t size;
    int32_t behavior_count;
    const ThrongBehaviorDef *behaviors;
    ThrongMixer mixer;
} ThrongSteeringDef;

/* "avoid_obstacles" for THRONG_BEHAVIOR_AVOID_OBSTACLES; NULL if there is no such behaviour. */
THRONG_API const char *throng_behavior_name(ThrongBehavior behavior);

/* Visits goals, lingers at each, then leaves. One with neither visits nor exits does nothing. */
typedef struct ThrongRoutineDef {
    uint32_t size;
    bool in_order;            /* take the goals one after another, instead of drawing them by weight */
    const char *const *goals; /* goals or areas */
    const double *weights;    /* one per goal; NULL gives them equal weights */
    ThrongRange stops;        /* visits before leaving; 0 makes one per goal, or unlimited visits without exits */
    ThrongRange linger;       /* seconds at each stop */
    const char *const *exits; /* the agent takes the nearest that it can reach, and is removed there */
    ThrongRange explore;      /* seconds of roaming before the first stop; without stops or exits, it roams for ever */
} ThrongRoutineDef;

/* How an agent gets round others; docs/avoidance.md says when to pick which. */
typedef enum ThrongAvoidance {
    THRONG_AVOIDANCE_NOT_GIVEN,
    THRONG_AVOIDANCE_DEFAULT,
    THRONG_AVOIDANCE_ORCA,
    THRONG_AVOIDANCE_SOCIAL_FORCE,
    THRONG_AVOIDANCE_NONE,
    THRONG_AVOIDANCE_COUNT
} ThrongAvoidance;

typedef enum ThrongSwitch { THRONG_SWITCH_NOT_GIVEN, THRONG_SWITCH_ON, THRONG_SWITCH_OFF } ThrongSwitch;

/* A flyer passes over walkers and over obstacles lower than itself; docs/flight.md has the rest. */
typedef struct ThrongFlightDef {
    uint32_t size;
    double low, high;  /* the altitudes that it keeps between; with `high` at 0, the default, it walks */
    double min_speed;  /* negative, the default, picks half of its speed */
    double turn_rate;  /* radians a second at most, 0.05 to 30; 2 */
    double climb_rate; /* up or down, at most; negative, the default, picks 0.3 of its speed and at least 1 m/s */
} ThrongFlightDef;

THRONG_API void throng_flight_def_init(ThrongFlightDef *def, uint32_t size);

/* A column is a number that every agent has, such as its health. It is stored as a float, within 1e30 of 0. */
enum { THRONG_MAX_COLUMNS = 64 };

typedef struct ThrongColumn {
    const char *name;
    ThrongRange value;
} ThrongColumn;

/* Whatever is left out, or NULL, stays as it was. */
typedef struct ThrongTraitsDef {
    uint32_t size;
    int32_t number_count;
    const ThrongTrait *numbers;
    const char *const *tags;
    const char *const *areas; /* walks only inside these; an empty list lifts the limit */
    const char *const *avoid_areas;
    const ThrongSteeringDef *steering;
    const ThrongRoutineDef *routine;
    const char *role;     /* for formations */
    const char *behavior; /* names a script of the host's; the library only keeps it. "" is none */
    ThrongAvoidance avoidance;
    ThrongSwitch contacts; /* whether it pushes others and is pushed; on. Walls stop it either way */
    /* Steering accelerates an agent by at most max_force / mass. By default the mass is 1, and max_force is as much as
     * the agent's acceleration. */
    const ThrongRange *mass, *max_force;
    const ThrongFlightDef *flying;
    const ThrongColumn *columns; /* of the scene's; throng_agent_column reads them back */
    int32_t column_count;
} ThrongTraitsDef;

THRONG_API void throng_behavior_def_init(ThrongBehaviorDef *def, uint32_t size);
THRONG_API void throng_steering_def_init(ThrongSteeringDef *def, uint32_t size);
THRONG_API void throng_routine_def_init(ThrongRoutineDef *def, uint32_t size);
THRONG_API void throng_traits_def_init(ThrongTraitsDef *def, uint32_t size);

/* ---- Scenes ---- */

/* One with a name is a door. */
typedef struct ThrongObstacleDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double debounce; /* seconds from a change until fields start to follow it; 2 */
    bool open;
    double height;         /* flyers below it go round; it may be infinite. Negative, the default, picks 3 m */
    bool transparent;      /* it stops feet, and not sight or shots: water, or a fence */
    double cost;           /* with `passable`: what a way through adds. Negative, the default, picks 20 m */
    const char *const *by; /* likewise: the tags of those who may pass; NULL for all */
    bool passable;         /* while it is shut, ways may still lead through it, and people wait before it */
    ThrongFloorRef floor;
} ThrongObstacleDef;

typedef struct ThrongAreaDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double cost; /* of a metre here, against 1 outside any area; 0.1 to 100 */
    ThrongFloorRef floor;
    double speed;                    /* multiplies the pace here, 0.05 to 4; 1. Ways heed `cost` alone */
    double direction_x, direction_y; /* unless both are 0, nobody goes against this */
    double carry_x, carry_y;         /* the velocity of the ground, as on a moving walkway */
} ThrongAreaDef;

/* What an agent is seen to do, for picking its animation. */
typedef enum ThrongActivity {
    THRONG_ACTIVITY_STAND = 1,
    THRONG_ACTIVITY_WALK,
    THRONG_ACTIVITY_RUN,
    THRONG_ACTIVITY_QUEUE,
    THRONG_ACTIVITY_USE,
    THRONG_ACTIVITY_SIT,
    THRONG_ACTIVITY_TALK,
    THRONG_ACTIVITY_WATCH,
    THRONG_ACTIVITY_FLEE,
    THRONG_ACTIVITY_STAGGER,
    THRONG_ACTIVITY_CLIMB,
    THRONG_ACTIVITY_COUNT
} ThrongActivity;

enum { THRONG_MAX_SPOTS = 10000 }; /* of one goal */

typedef struct ThrongGoalDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double crowd_aware; /* how much paths to it avoid jams and counterflow: 0, the default, to 10; 1 suits most */
    /* With any of these, routines and throng_agent_use take turns at the goal. A plain order only goes there. */
    const ThrongShape *queue; /* a line from its head to its tail; without one, people wait around the goal */
    ThrongRange duration;     /* seconds that a use takes; 0 leaves that to the routine's linger */
    int32_t capacity;         /* users at a time; 0 is 1 with a queue, and no limit without */
    bool scripted;            /* a use also lasts until throng_agent_finish_use */
    /* Seats or counters: x, y and heading of each, or NaN for no heading. Each user takes one, so their number is the
     * capacity unless that is less. A goal with spots needs no shapes. */
    const double *spots;
    int32_t spot_count;
    ThrongActivity activity; /* that its users show; 0 is USE. With any other, each of a group takes a spot */
    bool closed;             /* routines pass it over, nobody leaves by it, and its users and its queue move on */
    ThrongFloorRef floor;
} ThrongGoalDef;

typedef struct ThrongKindDef {
    uint32_t size;
    const char *name;
    const ThrongTraitsDef *traits;
} ThrongKindDef;

typedef enum ThrongTier { THRONG_TIER_AUTO, THRONG_TIER_HERO, THRONG_TIER_MID, THRONG_TIER_BACKGROUND } ThrongTier;

/* Gives either `count` or `burst`. Nobody is placed on top of another, in a wall, or where their kind may not walk. */
typedef struct ThrongSpawnerDef {
    uint32_t size;
    const char *name;
    const char *kind;  /* NULL for the default kind */
    ThrongPlace at;    /* not an agent */
    ThrongPlace enter; /* where replacements appear, once `count` has been reached; NONE uses `at` */
    ThrongPlace goal;  /* an order for each newcomer; NONE leaves them to their routine */
    int32_t count;     /* a population that is kept up */
    int32_t burst;     /* so many at a time, not replaced */
    double every;      /* seconds between bursts; 0 makes one burst */
    double after;      /* seconds before it starts */
    double rate;       /* most agents a second; 0 fills count in 2 s, or a burst within 1 s; at least 10 */
    ThrongTier tier;
    bool enabled;         /* true */
    bool prefill;         /* place the first `count` at once, so that the scene opens on a full crowd */
    const char *district; /* it runs only while this is loaded, and starts filling again each time; NULL for always */
    const double *groups; /* the shares of groups of one, two, three...; at most THRONG_MAX_GROUP of them */
    int32_t group_count;
    double every_high;    /* if above `every`, each interval is drawn from between the two */
    int32_t burst_high;   /* likewise for the size of each burst */
    ThrongFloorRef floor; /* of those of its places that say none */
} ThrongSpawnerDef;

/* A line to walk along, with its corners rounded. Followers spread over its width. */
typedef struct ThrongPathDef {
    uint32_t size;
    int32_t point_count;
    const double *points; /* x1, y1, x2, y2, ... */
    const char *name;
    double width;
    bool loop;
    ThrongFloorRef floor;
} ThrongPathDef;

/* An agent whose tier is AUTO is in the mid tier near a focus, and in the background away from all of them. While
 * both distances are -1, the nearest 2,000 are in the mid tier too, however far off. */
typedef struct ThrongTiersDef {
    uint32_t size;
    double promote, demote;    /* distances from a focus; -1, the default, is 12 m in and half as far again out */
    int32_t max_hero, max_mid; /* -1, the default, is no cap */
    double hero_rate, mid_rate, background_rate; /* decisions a second, rounded to whole ticks; 30, 10 and 2 */
    double budget_ms; /* for one tick; 0, the default, is none. With one, runs no longer repeat */
} ThrongTiersDef;

/* A part of the level that loads and unloads. It starts loaded. */
typedef struct ThrongDistrictDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    /* It loads when a focus comes this near, and unloads when all are farther by a tenth of it, and at least 4 m.
     * Infinite by default. */
    double load_within;
    ThrongFloorRef floor;
} ThrongDistrictDef;

enum {
    THRONG_MAX_FLOORS = 256, /* "ground" included */
    THRONG_MAX_LINKS = 4096, /* and as many seams */
    THRONG_MAX_LIFT_FLOORS = 64,
    THRONG_MAX_HEIGHTS = 16000000 /* of one floor */
};

/* Every level has the floor "ground", which is all of it at z = 0 unless a def of that name says otherwise. */
typedef struct ThrongFloorDef {
    uint32_t size;
    int32_t shape_count; /* nobody walks off their union; with none, the floor is as large as the level */
    const ThrongShape *shapes;
    const char *name;
    double z;
    bool even_odd; /* the shapes are outlines, so that one inside another is a hole */
    /* Uneven ground: heights above z at the centres of square cells, row by row from the corner at grid_x, grid_y.
     * They are interpolated, so they must go on for a cell past the floor's edge. What is not such a floor hides. */
    const float *heights;
    int32_t columns, rows;
    double grid_x, grid_y, cell;
} ThrongFloorDef;

/* Where one surface that overlaps itself, such as a mesh, has been cut into floors. It runs from wall to wall. Past it,
 * within the rectangle of that depth, each floor has a copy of the other's ground and none of its own. */
typedef struct ThrongSeamDef {
    uint32_t size;
    double x, y, x2, y2;
    const char *left, *right; /* floors, looking from x, y to x2, y2. Looking along +x, the right has the greater y */
    double depth;             /* 0.5 to 8 m, and more than anybody's radius; 1.5 m is good */
} ThrongSeamDef;

typedef enum ThrongLinkType {
    THRONG_LINK_STAIRS, /* these three are ground between two edges */
    THRONG_LINK_RAMP,
    THRONG_LINK_ESCALATOR,
    THRONG_LINK_LIFT,
    THRONG_LINK_JUMP, /* these three lead from point to point, one person at a time */
    THRONG_LINK_LADDER,
    THRONG_LINK_PORTAL,
    THRONG_LINK_TYPE_COUNT
} ThrongLinkType;

typedef struct ThrongLinkEnd {
    double x, y, x2, y2; /* an edge; a point has only the first two */
    ThrongFloorRef floor;
} ThrongLinkEnd;

/* A way from floor to floor, or across a gap in one. docs/floors.md describes each type. */
typedef struct ThrongLinkDef {
    uint32_t size;
    ThrongLinkType type;
    const char *name;
    ThrongLinkEnd from, to;
    const ThrongShape *shapes; /* a lift has these three in place of its ends: its car, */
    int32_t shape_count;
    const char *const *floors; /* those that it stops at, or NULL for all that the car's middle is on, */
    int32_t capacity;          /* and how many ride at a time; 0 picks 2.5 a m², and 4 are the most */
    double speed;              /* of an escalator along its slope, or of a lift; 0 picks 0.5 and 1.5 m/s */
    double duration;           /* seconds from point to point; negative, the default, picks one by type and length */
    double cost;               /* a length that ways count on top of the time that it takes */
    const char *const *by;     /* the tags of those who may take it; NULL for all */
    bool open;                 /* true. Those who are on it when it shuts get off */
    bool both_ways;            /* from point to point */
    bool scripted;             /* likewise: a crossing lasts until throng_agent_finish_link */
} ThrongLinkDef;

typedef enum ThrongPattern {
    THRONG_PATTERN_SLOTS, /* the def's own */
    THRONG_PATTERN_LINE,
    THRONG_PATTERN_COLUMN,
    THRONG_PATTERN_WEDGE,
    THRONG_PATTERN_BOX,
    THRONG_PATTERN_CIRCLE
} ThrongPattern;

typedef struct ThrongSlot {
    double forward, right; /* of the anchor */
    const char *role;      /* who has first claim to it, or NULL */
} ThrongSlot;

/* A pattern, which fits any number, or slots. Members for whom there is no slot follow behind. */
typedef struct ThrongFormationDef {
    uint32_t size;
    ThrongPattern pattern;
    const char *name; /* in a scene */
    int32_t slot_count;
    int32_t width; /* members abreast in a line, column or box; 0 picks all, one, or a square's side */
    const ThrongSlot *slots;
    double spacing; /* between neighbours; 0 picks 1.2 m, and more for large members */
    /* The roles that go to those parts when no slot names them; NULL picks "tank", "medic" and "ranged". */
    const char *const *front, *const *center, *const *rear;
} ThrongFormationDef;

typedef struct ThrongSceneDef {
    uint32_t size;
    double x, y, w, h; /* the level; its edge is a wall */
    double meter;      /* units in a metre; 1. Fixed by the first scene */
    int32_t obstacle_count, area_count, goal_count, kind_count, spawner_count;
    const ThrongObstacleDef *obstacles;
    const ThrongAreaDef *areas;
    const ThrongGoalDef *goals;
    const ThrongKindDef *kinds;
    const ThrongSpawnerDef *spawners;
    const ThrongTiersDef *tiers; /* NULL for the defaults */
    int32_t path_count;
    const ThrongPathDef *paths;
    int32_t district_count;
    const ThrongDistrictDef *districts;
    int32_t formation_count;
    const ThrongFormationDef *formations;
    const ThrongColumn *columns; /* with their defaults */
    int32_t column_count;
    int32_t floor_count, seam_count, link_count;
    const ThrongFloorDef *floors;
    const ThrongSeamDef *seams;
    const ThrongLinkDef *links;
} ThrongSceneDef;

THRONG_API void throng_obstacle_def_init(ThrongObstacleDef *def, uint32_t size);
THRONG_API void throng_area_def_init(ThrongAreaDef *def, uint32_t size);
THRONG_API void throng_goal_def_init(ThrongGoalDef *def, uint32_t size);
THRONG_API void throng_kind_def_init(ThrongKindDef *def, uint32_t size);
THRONG_API void throng_spawner_def_init(ThrongSpawnerDef *def, uint32_t size);
THRONG_API void throng_path_def_init(ThrongPathDef *def, uint32_t size);
THRONG_API void throng_tiers_def_init(ThrongTiersDef *def, uint32_t size);
THRONG_API void throng_district_def_init(ThrongDistrictDef *def, uint32_t size);
THRONG_API void throng_formation_def_init(ThrongFormationDef *def, uint32_t size);
THRONG_API void throng_floor_def_init(ThrongFloorDef *def, uint32_t size);
THRONG_API void throng_seam_def_init(ThrongSeamDef *def, uint32_t size);
THRONG_API void throng_link_def_init(ThrongLinkDef *def, uint32_t size);
THRONG_API void throng_scene_def_init(ThrongSceneDef *def, uint32_t size);

/* ---- Worlds ---- */

typedef enum ThrongSimd {
    THRONG_SIMD_BEST,
    THRONG_SIMD_SCALAR,
    THRONG_SIMD_SSE2,
    THRONG_SIMD_AVX2,
    THRONG_SIMD_NEON,
    THRONG_SIMD_AVX512
} ThrongSimd;

/* Returns `size` bytes aligned to 64, or NULL. It is only called on the thread that calls the world. */
typedef void *ThrongAllocate(void *context, size_t size);
typedef void ThrongRelease(void *context, void *block, size_t size);

/* The host's job system. Both calls come only from the thread that calls the world, and never from inside a task.
 * The first has `task(argument)` run once, on any thread and at any time, and returns a handle of the host's own. It
 * may also run the task at once and return NULL. The second returns when that handle's task has, and is called once for
 * each handle. A world has at most `threads` - 1 handles at a time. */
typedef void ThrongTask(void *argument);
typedef void *ThrongEnqueueTask(void *context, ThrongTask *task, void *argument);
typedef void ThrongFinishTask(void *context, void *handle);

typedef struct ThrongWorldDef {
    uint32_t size;
    int32_t threads; /* the caller's included; 0 picks one per core, up to 8, or as many as can start */
    uint64_t seed;
    ThrongSimd simd;
    ThrongAllocate *allocate; /* give both or neither */
    ThrongRelease *release;
    void *allocator_context;
    ThrongEnqueueTask *enqueue_task; /* give both or neither; with them, the world starts no thread */
    ThrongFinishTask *finish_task;
    void *task_context;
} ThrongWorldDef;

THRONG_API void throng_world_def_init(ThrongWorldDef *def, uint32_t size);

/* `def` may be NULL. The world takes other calls once a scene has been applied. After a failure there is
 * no world to ask for the error, so ask throng_world_def_error, and if that gives NULL, throng_status_text. */
THRONG_API ThrongStatus throng_world_create(const ThrongWorldDef *def, ThrongWorld **out_world);
/* What is wrong with a def, such as "finish_task: must be given together with enqueue_task", or NULL if nothing is. */
THRONG_API const char *throng_world_def_error(const ThrongWorldDef *def);
THRONG_API void throng_world_destroy(ThrongWorld *world);

/* Why the last refused call was refused, such as "spawners.ferry.kind: no kind is named 'pasenger'". */
THRONG_API const char *throng_world_error(const ThrongWorld *world);

/* Checks the whole scene, then matches it to the last one by name, and unnamed obstacles by geometry. Agents, the
 * states of doors, and whatever was made through the calls below stay as they are. A thing that has plainly been
 * renamed goes on under its new name, with its agents: see throng_world_rename_at. */
THRONG_API ThrongStatus throng_world_apply(ThrongWorld *world, const ThrongSceneDef *scene);

typedef enum ThrongThing {
    THRONG_THING_OBSTACLE,
    THRONG_THING_AREA,
    THRONG_THING_GOAL,
    THRONG_THING_KIND,
    THRONG_THING_SPAWNER,
    THRONG_THING_PATH,
    THRONG_THING_DISTRICT,
    THRONG_THING_COUNT
} ThrongThing;

/* Each adds a named thing, or changes the one of that name. */
THRONG_API ThrongStatus throng_world_set_obstacle(ThrongWorld *world, const ThrongObstacleDef *def);
THRONG_API ThrongStatus throng_world_set_area(ThrongWorld *world, const ThrongAreaDef *def);
THRONG_API ThrongStatus throng_world_set_goal(ThrongWorld *world, const ThrongGoalDef *def);
THRONG_API ThrongStatus throng_world_set_kind(ThrongWorld *world, const ThrongKindDef *def);
THRONG_API ThrongStatus throng_world_set_spawner(ThrongWorld *world, const ThrongSpawnerDef *def);
THRONG_API ThrongStatus throng_world_set_path(ThrongWorld *world, const ThrongPathDef *def);
THRONG_API ThrongStatus throng_world_set_district(ThrongWorld *world, const ThrongDistrictDef *def);
THRONG_API ThrongStatus throng_world_remove_thing(ThrongWorld *world, ThrongThing thing, const char *name);

/* A shut door is solid at once, and whoever stood in it is put to one side. */
THRONG_API ThrongStatus throng_world_set_door(ThrongWorld *world, const char *name, bool open);

/* Holds until a focus next crosses the district's distance. Unloading stops its spawners, and removes the agents in it
 * and those of its spawners who are far from every focus, but never a pinned one or a body. */
THRONG_API ThrongStatus throng_world_load_district(ThrongWorld *world, const char *name, bool loaded);
THRONG_API ThrongStatus throng_world_district_loaded(ThrongWorld *world, const char *name, bool *out_loaded);

/* What an obstacle, area or goal looks like now. The shapes last until it changes. */
typedef struct ThrongThingInfo {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes; /* none for kinds and spawners */
    const char *name;          /* NULL for an unnamed obstacle */
    double cost;               /* areas, and passable obstacles */
    bool open;                 /* obstacles and goals; the rest are for obstacles */
    const char *const *by;     /* NULL unless it is passable by some tags only */
    bool passable, transparent;
    const char *floor;                                        /* NULL for kinds and spawners */
    double speed, direction_x, direction_y, carry_x, carry_y; /* areas */
} ThrongThingInfo;

/* Things are numbered from 0; numbers change when things come and go. `info->size` is the caller's to set. */
THRONG_API int32_t throng_world_thing_count(const ThrongWorld *world, ThrongThing thing);
THRONG_API ThrongStatus throng_world_thing_at(ThrongWorld *world, ThrongThing thing, int32_t index,
                                              ThrongThingInfo *info);
THRONG_API ThrongStatus throng_world_thing_named(ThrongWorld *world, ThrongThing thing, const char *name,
                                                 ThrongThingInfo *info);

/* A thing that the last scene to be applied has renamed. Without `to`, it is a kind or a spawner that may have been:
 * the scene dropped it while it had agents and has new ones, of which none is plainly the same. Tell the designer. */
typedef struct ThrongRenameInfo {
    uint32_t size;
    ThrongThing thing;
    const char *from, *to;
} ThrongRenameInfo;

THRONG_API int32_t throng_world_rename_count(const ThrongWorld *world);
/* They are numbered from 0. `info->size` is the caller's to set. */
THRONG_API ThrongStatus throng_world_rename_at(ThrongWorld *world, int32_t index, ThrongRenameInfo *info);

/* Changes whenever an obstacle, door, area, goal, floor or link does, so that a host knows when to redraw the level. */
THRONG_API uint32_t throng_world_level_version(const ThrongWorld *world);

/* ---- Floors and links: docs/floors.md describes them ---- */

/* Floors are numbered from 0, which is "ground", and then by z; links by name. These fill in a def, whose `size` is the
 * caller's to set, with its defaults worked out and its floors named. It lasts until the level's version changes. */
THRONG_API int32_t throng_world_floor_count(const ThrongWorld *world);
THRONG_API ThrongStatus throng_world_floor_at(ThrongWorld *world, int32_t index, ThrongFloorDef *out_def);
THRONG_API int32_t throng_world_seam_count(const ThrongWorld *world);
THRONG_API ThrongStatus throng_world_seam_at(ThrongWorld *world, int32_t index, ThrongSeamDef *out_def);
THRONG_API int32_t throng_world_link_count(const ThrongWorld *world);
THRONG_API ThrongStatus throng_world_link_at(ThrongWorld *world, int32_t index, ThrongLinkDef *out_def);

/* Adds a link, or changes the one of that name. throng_world_set_door opens and shuts one. */
THRONG_API ThrongStatus throng_world_set_link(ThrongWorld *world, const ThrongLinkDef *def);
THRONG_API ThrongStatus throng_world_remove_link(ThrongWorld *world, const char *name);

typedef struct ThrongLinkInfo {
    uint32_t size;           /* the caller's to set */
    int32_t riders, waiting; /* where people take turns, which on a flight is if it is too narrow to pass */
    double z;                /* of a lift's car */
} ThrongLinkInfo;

THRONG_API ThrongStatus throng_world_link_info(ThrongWorld *world, const char *name, ThrongLinkInfo *info);

/* Ends the crossing of a scripted link. It does nothing to an agent who is on none. */
THRONG_API ThrongStatus throng_agent_finish_link(ThrongWorld *world, ThrongAgentId id);

typedef struct ThrongSurface {
    uint32_t size;     /* the caller's to set */
    const char *floor; /* or the link that the place is on */
    double z;
} ThrongSurface;

/* What a point or an agent stands on. */
THRONG_API ThrongStatus throng_world_surface(ThrongWorld *world, const ThrongPlace *place, ThrongSurface *out_surface);

/* ---- Time ---- */

/* Runs that many ticks. One that lacks memory postpones work and may lose events. The next call that would run a tick
 * then returns THRONG_ERROR_MEMORY instead, once. */
THRONG_API ThrongStatus throng_world_step(ThrongWorld *world, int32_t ticks);

/* Adds real time to the clock, and says how many ticks are now due, at most THRONG_MAX_CATCH_UP. The host runs them. */
THRONG_API ThrongStatus throng_world_elapse(ThrongWorld *world, double seconds, int32_t *out_due);

/* Elapses, and runs the ticks that are due. */
THRONG_API ThrongStatus throng_world_update(ThrongWorld *world, double seconds);

/* Starts a tick on the workers and returns. Until it is finished, throng_world_instances, throng_agent_drawn,
 * throng_world_stats, throng_world_elapse, throng_world_tick and the calls that read things and names see the tick
 * before, with this one's newcomers, and never wait. Every other call finishes it first. */
THRONG_API ThrongStatus throng_world_begin_tick(ThrongWorld *world);
THRONG_API ThrongStatus throng_world_finish_tick(ThrongWorld *world);

/* Finished ticks. */
THRONG_API int64_t throng_world_tick(const ThrongWorld *world);

/* Equal for equal runs, at any thread count and on any back end. */
THRONG_API uint64_t throng_world_hash(ThrongWorld *world);

/* XXH3 of 64 bits, with which a host adds its own state to that. It is 0 for NULL. */
THRONG_API uint64_t throng_hash_bytes(const void *bytes, size_t size);

/* From 0 up to, but not including, 1. Seeded, and part of the world's state. */
THRONG_API double throng_world_random(ThrongWorld *world);

/* ---- Snapshots ---- */

enum {
    THRONG_SNAPSHOT_VERSION = 2, /* a library opens this and every older one */
    THRONG_MAX_SNAPSHOT_BYTES = 2000000000
};

/* Saves the whole simulation, with `extra` bytes of the host's own, which may be none. Equal worlds give equal bytes.
 * They belong to the world, and last until its next save. */
THRONG_API ThrongStatus throng_world_save(ThrongWorld *world, const void *extra, size_t extra_size,
                                          const void **out_bytes, size_t *out_size);

/* Puts the world back as it was, scene and seed included; it need not have a scene. Its threads, back end and clock
 * stay, and so does what the host listens for. The bytes are not trusted. One from a newer release is refused with
 * THRONG_ERROR_UNSUPPORTED. */
THRONG_API ThrongStatus throng_world_restore(ThrongWorld *world, const void *bytes, size_t size);

typedef struct ThrongSnapshotInfo {
    uint32_t size; /* the caller's to set */
    int32_t version;
    int64_t tick;
    const void *extra; /* within the snapshot, at any alignment */
    size_t extra_size;
    bool same_scene; /* as the world's last. If not, apply that after restoring, and a patched game opens an old save */
} ThrongSnapshotInfo;

/* Checks the header and the checksum, and changes nothing. */
THRONG_API ThrongStatus throng_world_inspect_snapshot(ThrongWorld *world, const void *bytes, size_t size,
                                                      ThrongSnapshotInfo *info);

/* ---- Agents ---- */

typedef enum ThrongAgentStatus {
    THRONG_AGENT_IDLE,
    THRONG_AGENT_MOVING,
    THRONG_AGENT_ARRIVED,
    THRONG_AGENT_BLOCKED, /* has made no progress for some seconds, and is still trying */
    THRONG_AGENT_UNREACHABLE,
    THRONG_AGENT_WAITING /* before a passable obstacle that is shut */
} ThrongAgentStatus;

typedef struct ThrongSpawnDef {
    uint32_t size;
    ThrongTier tier;
    ThrongPlace at;   /* a point in a wall moves to the nearest free spot within 2 m */
    ThrongPlace goal; /* an order; NONE leaves the agent to its routine */
    const char *kind; /* NULL for the default kind */
    const ThrongTraitsDef *traits;
    double heading; /* NaN, the default, draws one */
} ThrongSpawnDef;

THRONG_API void throng_spawn_def_init(ThrongSpawnDef *def, uint32_t size);

THRONG_API ThrongStatus throng_agent_spawn(ThrongWorld *world, const ThrongSpawnDef *def, ThrongAgentId *out_id);

/* Spreads `count` agents over the place, or around a point, with none on top of another. Too many for it fail with
 * THRONG_ERROR_NO_ROOM. `out_ids` has room for them all, or is NULL. */
THRONG_API ThrongStatus throng_agent_spawn_many(ThrongWorld *world, const ThrongSpawnDef *def, int32_t count,
                                                ThrongAgentId *out_ids);

/* Removing an agent that is already gone is no error. */
THRONG_API ThrongStatus throng_agent_remove(ThrongWorld *world, ThrongAgentId id);
THRONG_API bool throng_agent_alive(ThrongWorld *world, ThrongAgentId id);

typedef struct ThrongAgentInfo {
    uint32_t size; /* the caller's to set */
    ThrongAgentStatus status;
    double x, y, vx, vy, heading;
    const char *kind; /* NULL for the default kind */
    const char *goal; /* the name that it is heading for or has reached, or NULL */
    ThrongTier tier;  /* where it is now; never AUTO */
    ThrongTier wanted_tier;
    bool body;
    bool pinned;
    const char *pin;   /* its name, or NULL */
    double z, vz;      /* the height of its feet, and a flyer's climb */
    const char *floor; /* or the link that it is on */
} ThrongAgentInfo;

THRONG_API ThrongStatus throng_agent_info(ThrongWorld *world, ThrongAgentId id, ThrongAgentInfo *info);

/* Writes x and y. */
THRONG_API ThrongStatus throng_agent_position(ThrongWorld *world, ThrongAgentId id, double *out_xy);

/* Writes x, y and heading, interpolated between the last two ticks by the clock. */
THRONG_API ThrongStatus throng_agent_drawn(ThrongWorld *world, ThrongAgentId id, double *out_xy_heading);

/* The agent's own value, drawn from its range. */
THRONG_API ThrongStatus throng_agent_trait(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key, double *out_value);

/* Every trait but the numbers; `traits->size` is the caller's to set. They last until the next change to the world. */
THRONG_API ThrongStatus throng_agent_traits(ThrongWorld *world, ThrongAgentId id, ThrongTraitsDef *traits);

/* A new routine starts from its beginning, and takes over from any order. Overrides outlast a change of kind. */
typedef struct ThrongChangeDef {
    uint32_t size;
    const char *kind; /* NULL keeps it */
    const ThrongTraitsDef *traits;
    bool set_tier;
    ThrongTier tier;
} ThrongChangeDef;

THRONG_API void throng_change_def_init(ThrongChangeDef *def, uint32_t size);
THRONG_API ThrongStatus throng_agent_set(ThrongWorld *world, ThrongAgentId id, const ThrongChangeDef *change);
/* Drops overrides, so that the agent has its kind's values again. A key is a column, a throng_trait_name, "tier", or
 * a field of ThrongTraitsDef such as "tags". */
THRONG_API ThrongStatus throng_agent_unset(ThrongWorld *world, ThrongAgentId id, const char *const *keys);

/* Orders. The latest wins, and suspends the agent's routine until throng_agent_resume.
 * `within` is how near counts as there; 0 is right there. */
THRONG_API ThrongStatus throng_agent_go(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, double within);
/* The same, but with no way there it walks to the nearest place that it can reach, still as THRONG_AGENT_UNREACHABLE.
 */
THRONG_API ThrongStatus throng_agent_go_partial(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place,
                                                double within);
/* NULL takes the exits of the agent's routine. */
THRONG_API ThrongStatus throng_agent_leave(ThrongWorld *world, ThrongAgentId id, const char *const *exits);
THRONG_API ThrongStatus throng_agent_stop(ThrongWorld *world, ThrongAgentId id);
THRONG_API ThrongStatus throng_agent_resume(ThrongWorld *world, ThrongAgentId id);

/* Turns toward the place whenever it stands, until its next order. */
THRONG_API ThrongStatus throng_agent_face(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place);

/* Keeps its order. A point in a wall moves to the nearest ground within 2 m, and a taken one to the nearest free spot.
 */
THRONG_API ThrongStatus throng_agent_teleport(ThrongWorld *world, ThrongAgentId id, double x, double y);
/* Each call that ends in _at is the one before it, but takes a place: a point on any floor, or an agent. */
THRONG_API ThrongStatus throng_agent_teleport_at(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place);

/* The host's own force, mixed with the agent's steering until it is changed; 0, 0 ends it. */
THRONG_API ThrongStatus throng_agent_push(ThrongWorld *world, ThrongAgentId id, double x, double y);
/* The same for many: `forces` holds x and y for each. */
THRONG_API ThrongStatus throng_world_push(ThrongWorld *world, const ThrongAgentId *ids, const double *forces,
                                          int32_t count);

/* The agent's own, drawn from their ranges. */
THRONG_API ThrongStatus throng_agent_mass(ThrongWorld *world, ThrongAgentId id, double *out_mass,
                                          double *out_max_force);

typedef struct ThrongForce {
    ThrongBehavior behavior;
    double x, y;  /* what it asks for, weighted */
    double share; /* of that, which the mixer keeps */
    uint64_t reserved[2];
} ThrongForce;

/* Works out the force of each of the agent's behaviours in the current state, in order of priority; there are at most
 * THRONG_BEHAVIOR_COUNT. `out_total` gets x and y of the mixer's result, or is NULL. It changes nothing. */
THRONG_API ThrongStatus throng_agent_forces(ThrongWorld *world, ThrongAgentId id, ThrongForce *out_forces,
                                            int32_t capacity, int32_t *out_count, double *out_total);

/* A body is an agent that only the game moves. People walk round it, and filters leave it out.
 * A radius of 0 picks 0.3 m. */
THRONG_API ThrongStatus throng_body_create(ThrongWorld *world, double x, double y, double radius,
                                           ThrongAgentId *out_id);
THRONG_API ThrongStatus throng_body_create_at(ThrongWorld *world, const ThrongPlace *place, double radius,
                                              ThrongAgentId *out_id);
/* To exactly there, anywhere on the map. */
THRONG_API ThrongStatus throng_body_move(ThrongWorld *world, ThrongAgentId id, double x, double y);
THRONG_API ThrongStatus throng_body_move_at(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place);
/* By that much, sliding along walls and people, and up and down stairs. */
THRONG_API ThrongStatus throng_body_slide(ThrongWorld *world, ThrongAgentId id, double dx, double dy);

/* ---- Tiers, pins and cutscenes ---- */

/* Where a player is; `index` counts from 0, up to 63. It is simulation input. */
THRONG_API ThrongStatus throng_world_set_focus(ThrongWorld *world, int32_t index, double x, double y);
THRONG_API ThrongStatus throng_world_set_focus_at(ThrongWorld *world, int32_t index, const ThrongPlace *place);
THRONG_API ThrongStatus throng_world_clear_focus(ThrongWorld *world, int32_t index);

/* Makes the agent a hero whom no routine or district removes. `name` may be NULL, and must not be on another. */
THRONG_API ThrongStatus throng_agent_pin(ThrongWorld *world, ThrongAgentId id, const char *name);
/* Removes the pin, and resumes the agent's routine. */
THRONG_API ThrongStatus throng_agent_release(ThrongWorld *world, ThrongAgentId id);
/* 0 when nobody has that pin. */
THRONG_API ThrongAgentId throng_world_pinned(ThrongWorld *world, const char *name);

/* Those of a frozen tier stand like bodies and keep their orders, while the other tiers go on. */
THRONG_API ThrongStatus throng_world_freeze(ThrongWorld *world, ThrongTier tier, bool frozen);

/* ---- Squads: docs/formations.md describes them ---- */

/* From 1 up; a disbanded squad's id stays dead. */
typedef int32_t ThrongSquadId;

enum {
    THRONG_MAX_SQUAD = 1000, /* members */
    THRONG_ANY_SQUAD = -1,   /* these two are for filters */
    THRONG_NO_SQUAD = -2
};

typedef struct ThrongSquadDef {
    uint32_t size;
    int32_t member_count;
    const ThrongAgentId *members;
    /* Stands on the anchor; 0 for none. One who is not a member, or a body, is followed wherever it goes. */
    ThrongAgentId leader;
    const char *formation; /* the scene's, or "line", "column", "wedge", "box" or "circle"; NULL is "box" */
    const ThrongFormationDef *own_formation; /* in place of a named one */
    double heading;                          /* NaN, the default, uses `facing` */
    ThrongPlace facing;                      /* NONE faces whichever way moves the members least */
} ThrongSquadDef;

typedef struct ThrongSquadOrderDef {
    uint32_t size;
    ThrongPlace place;
    double within;      /* how near the anchor has to come */
    double heading;     /* at the end; NaN, the default, uses `facing` */
    ThrongPlace facing; /* NONE faces the way they came */
} ThrongSquadOrderDef;

typedef enum ThrongSquadShape { THRONG_SQUAD_FULL, THRONG_SQUAD_COMPRESSED, THRONG_SQUAD_FILE } ThrongSquadShape;

typedef struct ThrongSquadInfo {
    uint32_t size; /* the caller's to set */
    ThrongAgentStatus status;
    ThrongSquadShape shape;
    int32_t member_count;
    uint32_t orders; /* changes whenever a new order replaces the last */
    ThrongAgentId leader;
    const char *formation; /* NULL for its own */
    double x, y, heading;  /* of the anchor */
    const char *floor;     /* or link, likewise */
} ThrongSquadInfo;

THRONG_API void throng_squad_def_init(ThrongSquadDef *def, uint32_t size);
THRONG_API void throng_squad_order_def_init(ThrongSquadOrderDef *def, uint32_t size);

/* Joining is an order, and any other order takes the agent out again. The members form up where they are. */
THRONG_API ThrongStatus throng_squad_create(ThrongWorld *world, const ThrongSquadDef *def, ThrongSquadId *out_id);
THRONG_API ThrongStatus throng_squad_add(ThrongWorld *world, ThrongSquadId id, const ThrongAgentId *agents,
                                         int32_t count);
/* Those who leave in these two ways stand until their next order. Neither fails for one that has left already. */
THRONG_API ThrongStatus throng_squad_remove(ThrongWorld *world, ThrongSquadId id, ThrongAgentId agent);
THRONG_API ThrongStatus throng_squad_disband(ThrongWorld *world, ThrongSquadId id);
THRONG_API bool throng_squad_alive(ThrongWorld *world, ThrongSquadId id);

THRONG_API ThrongStatus throng_squad_set_leader(ThrongWorld *world, ThrongSquadId id, ThrongAgentId leader);
/* By name, unless `own` is given. */
THRONG_API ThrongStatus throng_squad_set_formation(ThrongWorld *world, ThrongSquadId id, const char *name,
                                                   const ThrongFormationDef *own);

/* Takes along a leader who was being followed, or parts from it if it is a body. */
THRONG_API ThrongStatus throng_squad_go(ThrongWorld *world, ThrongSquadId id, const ThrongSquadOrderDef *order);
THRONG_API ThrongStatus throng_squad_stop(ThrongWorld *world, ThrongSquadId id);

THRONG_API ThrongStatus throng_squad_info(ThrongWorld *world, ThrongSquadId id, ThrongSquadInfo *info);
/* Writes as many as fit, in the order in which they joined. */
THRONG_API ThrongStatus throng_squad_members(ThrongWorld *world, ThrongSquadId id, ThrongAgentId *out_ids,
                                             int32_t capacity);
/* Writes four numbers: x and y of where the agent should be now, then forward and right of its slot. */
THRONG_API ThrongStatus throng_squad_slot(ThrongWorld *world, ThrongSquadId id, ThrongAgentId agent, double *out_slot);
/* The id is 0 when it is in none. */
THRONG_API ThrongStatus throng_agent_squad(ThrongWorld *world, ThrongAgentId id, ThrongSquadId *out_squad);
/* Lists the squads in id order: start after 0, and stop at 0. */
THRONG_API ThrongSquadId throng_world_next_squad(ThrongWorld *world, ThrongSquadId after);

/* Writes a pattern's slots for that many, about their centre. A spacing of 0 picks 1.2. */
THRONG_API ThrongStatus throng_formation_lay_out(const ThrongFormationDef *def, int32_t count, ThrongSlot *out_slots);

/* ---- Places that are used in turn ---- */

typedef enum ThrongUseStage {
    THRONG_USE_NONE,
    THRONG_USE_APPROACHING,
    THRONG_USE_QUEUING,
    THRONG_USE_CALLED, /* has its turn, and is walking up */
    THRONG_USE_USING
} ThrongUseStage;

/* An order: walk to the goal, wait for a turn, and use it. THRONG_EVENT_USED, GAVE_UP or UNREACHABLE ends it. */
THRONG_API ThrongStatus throng_agent_use(ThrongWorld *world, ThrongAgentId id, const char *goal);

/* Ends the use of a scripted goal, once its duration is over. Until then orders do not cost the agent its turn. */
THRONG_API ThrongStatus throng_agent_finish_use(ThrongWorld *world, ThrongAgentId id);
/* Gives up its place or its turn, if it has one, and steps aside. At a scripted goal it keeps its latest order. */
THRONG_API ThrongStatus throng_agent_quit_use(ThrongWorld *world, ThrongAgentId id);

typedef struct ThrongUseInfo {
    uint32_t size; /* the caller's to set */
    ThrongUseStage stage;
    const char *goal; /* NULL with THRONG_USE_NONE */
    int32_t ahead;    /* how many are before it in the queue */
} ThrongUseInfo;

THRONG_API ThrongStatus throng_agent_use_info(ThrongWorld *world, ThrongAgentId id, ThrongUseInfo *info);

/* Those who have their turn at the goal, in id order, and then its queue from the head on. The array is the world's,
 * and lasts until the next call to this function or to throng_world_find. */
THRONG_API ThrongStatus throng_world_queue(ThrongWorld *world, const char *goal, const ThrongAgentId **out_ids,
                                           int32_t *out_users, int32_t *out_waiting);
/* Those who are on their way to take a turn there, in id order. It shares that array. */
THRONG_API ThrongStatus throng_world_approaching(ThrongWorld *world, const char *goal, const ThrongAgentId **out_ids,
                                                 int32_t *out_count);

/* ---- Groups, spectacles and scares: docs/people.md describes them ---- */

enum { THRONG_MAX_GROUP = 8 };

/* The others keep beside the first, wherever it is sent. Each leaves the group that it was in. */
THRONG_API ThrongStatus throng_group_create(ThrongWorld *world, const ThrongAgentId *ids, int32_t count);
/* Its group with the leader first, or the agent alone. `out_ids` has room for THRONG_MAX_GROUP. */
THRONG_API ThrongStatus throng_agent_group(ThrongWorld *world, ThrongAgentId id, ThrongAgentId *out_ids,
                                           int32_t *out_count);

/* Whether an agent or a body has two or more people close by who move as it does. `out_count` may be NULL. */
THRONG_API ThrongStatus throng_agent_blending(ThrongWorld *world, ThrongAgentId id, bool *out_blending,
                                              int32_t *out_count);

typedef enum ThrongIncidentType { THRONG_INCIDENT_SPECTACLE, THRONG_INCIDENT_SCARE } ThrongIncidentType;

/* People gather round it or run from it, and afterwards take up their orders again. 0 picks a default. */
typedef struct ThrongIncidentDef {
    uint32_t size;
    ThrongIncidentType type;
    double x, y;
    double radius;     /* within which it is noticed; 15 m for a spectacle, 10 m for a scare */
    double duration;   /* 30 s and 5 s; it may be infinite */
    double ring;       /* the radius that onlookers leave free; 2 m */
    ThrongPlace place; /* in place of x and y, unless it is NONE. An agent is followed, and a shape gives its middle */
    const char *const *exits; /* a scare: the scared leave by the nearest of these goals, and are removed there */
    double contagion;         /* a scare: whoever sees a scared person this near takes fright too; 0 is never */
    int32_t capacity;         /* a spectacle: the most onlookers; 0 is no limit */
} ThrongIncidentDef;

/* From 1 up; the id of one that is over stays dead. */
typedef uint32_t ThrongIncidentId;

typedef struct ThrongIncidentInfo {
    uint32_t size; /* the caller's to set */
    int32_t count; /* of those who watch it or are scared by it, even after its end */
    double x, y;   /* while it is alive */
    bool alive;
} ThrongIncidentInfo;

typedef enum ThrongMood { THRONG_MOOD_CALM, THRONG_MOOD_WATCHING, THRONG_MOOD_SCARED } ThrongMood;

THRONG_API void throng_incident_def_init(ThrongIncidentDef *def, uint32_t size);
THRONG_API ThrongStatus throng_world_add_incident(ThrongWorld *world, const ThrongIncidentDef *incident);
/* The same, and gives its id. */
THRONG_API ThrongStatus throng_incident_create(ThrongWorld *world, const ThrongIncidentDef *incident,
                                               ThrongIncidentId *out_id);
/* None of these three fails for one that is over. Stopping also calls back those who are on their way to an exit. */
THRONG_API ThrongStatus throng_incident_stop(ThrongWorld *world, ThrongIncidentId id);
THRONG_API ThrongStatus throng_incident_move(ThrongWorld *world, ThrongIncidentId id, const ThrongPlace *place);
THRONG_API ThrongStatus throng_incident_info(ThrongWorld *world, ThrongIncidentId id, ThrongIncidentInfo *info);
/* Stops every incident. */
THRONG_API ThrongStatus throng_world_calm(ThrongWorld *world);
THRONG_API ThrongStatus throng_agent_mood(ThrongWorld *world, ThrongAgentId id, ThrongMood *out_mood);

/* ---- Queries: none of them changes the run ---- */

typedef struct ThrongColumnAmount {
    const char *column;
    double amount;
} ThrongColumnAmount;

/* An agent matches when it meets every part that is given. A NULL filter matches all. */
typedef struct ThrongFilterDef {
    uint32_t size;
    const char *const *kinds; /* any of them */
    const char *const *tags;  /* any of them */
    uint32_t tiers;           /* bits of 1 << ThrongTier; 0 for any */
    uint32_t statuses;        /* bits of 1 << ThrongAgentStatus; 0 for any */
    ThrongPlace within;
    double radius; /* widens `within`; a point or an agent needs one */
    int32_t except_count;
    const ThrongAgentId *except;
    bool by_pin, pinned;                     /* with `by_pin`, only the pinned or only the others */
    ThrongSquadId squad;                     /* or THRONG_ANY_SQUAD or THRONG_NO_SQUAD; 0 for any */
    const ThrongColumnAmount *below, *above; /* each column is less, or more, than its amount */
    int32_t below_count, above_count;
    ThrongPlace sees;     /* a point or an agent, with no wall between but transparent ones */
    double field_of_view; /* from edge to edge: the agent also faces `sees`. NaN, the default, is all round */
    const char *floor;    /* or link; NULL for any */
} ThrongFilterDef;

THRONG_API void throng_filter_def_init(ThrongFilterDef *def, uint32_t size);

THRONG_API ThrongStatus throng_world_count(ThrongWorld *world, const ThrongFilterDef *filter, int32_t *out_count);

/* In id order. The array is the world's, and lasts until the next call to this function. */
THRONG_API ThrongStatus throng_world_find(ThrongWorld *world, const ThrongFilterDef *filter,
                                          const ThrongAgentId **out_ids, int32_t *out_count);

/* The id is 0 when nobody matches. */
THRONG_API ThrongStatus throng_world_nearest(ThrongWorld *world, double x, double y, const ThrongFilterDef *filter,
                                             ThrongAgentId *out_id, double *out_distance);

THRONG_API ThrongStatus throng_world_nearest_at(ThrongWorld *world, const ThrongPlace *place,
                                                const ThrongFilterDef *filter, ThrongAgentId *out_id,
                                                double *out_distance);

/* throng_agent_set for all who match. `out_count` may be NULL. */
THRONG_API ThrongStatus throng_world_set(ThrongWorld *world, const ThrongFilterDef *filter,
                                         const ThrongChangeDef *change, int32_t *out_count);

/* On the map and outside every solid obstacle. With a kind, also inside its areas. */
THRONG_API ThrongStatus throng_world_walkable(ThrongWorld *world, double x, double y, const char *kind,
                                              bool *out_walkable);
THRONG_API ThrongStatus throng_world_walkable_at(ThrongWorld *world, const ThrongPlace *place, const char *kind,
                                                 bool *out_walkable);

/* People per square metre, whatever the scene's unit, over the 2 m around the point. */
THRONG_API ThrongStatus throng_world_density(ThrongWorld *world, double x, double y, double *out_density);
THRONG_API ThrongStatus throng_world_density_at(ThrongWorld *world, const ThrongPlace *place, double *out_density);

typedef struct ThrongRayHit {
    uint32_t size; /* the caller's to set */
    bool hit;
    double x, y, normal_x, normal_y;
} ThrongRayHit;

THRONG_API ThrongStatus throng_world_raycast(ThrongWorld *world, double from_x, double from_y, double to_x, double to_y,
                                             ThrongRayHit *out_hit);
/* The ray stays on the floor that it starts on. */
THRONG_API ThrongStatus throng_world_raycast_at(ThrongWorld *world, const ThrongPlace *from, double to_x, double to_y,
                                                ThrongRayHit *out_hit);

typedef struct ThrongPathQueryDef {
    uint32_t size;
    double from_x, from_y, to_x, to_y;
    double radius;        /* 0 takes the kind's */
    const char *kind;     /* for its size and areas; NULL for the default kind */
    ThrongPlace from, to; /* points or agents; each stands in for its x and y above, unless it is NONE */
} ThrongPathQueryDef;

typedef struct ThrongWay {
    uint32_t size;         /* the caller's to set */
    int32_t point_count;   /* 0 when there is no way */
    const double *points;  /* x1, y1, x2, y2, ...; the world's, until the next call to throng_world_path */
    double length;         /* as seen from above */
    const double *heights; /* the z of each point */
} ThrongWay;

THRONG_API void throng_path_query_def_init(ThrongPathQueryDef *def, uint32_t size);

/* The shortest way for a body of that size, all of it or none. */
THRONG_API ThrongStatus throng_world_path(ThrongWorld *world, const ThrongPathQueryDef *query, ThrongWay *out_way);

/* ---- Combat: docs/combat.md describes it ---- */

THRONG_API ThrongStatus throng_agent_column(ThrongWorld *world, ThrongAgentId id, const char *column,
                                            double *out_value);

/* These add to columns: of one agent, or of all who match. `out_count` may be NULL. */
THRONG_API ThrongStatus throng_agent_add(ThrongWorld *world, ThrongAgentId id, const ThrongColumnAmount *amounts,
                                         int32_t count);
THRONG_API ThrongStatus throng_world_add(ThrongWorld *world, const ThrongFilterDef *filter,
                                         const ThrongColumnAmount *amounts, int32_t count, int32_t *out_count);

/* A knock, as the change of velocity of a mass of 1. It fades within about a second, and the agent keeps its order.
 * Knocks add up, to at most 100 m/s. */
THRONG_API ThrongStatus throng_agent_impulse(ThrongWorld *world, ThrongAgentId id, double vx, double vy);

typedef struct ThrongBlastDef {
    uint32_t size;
    ThrongPlace at; /* a point, or an agent, who is spared */
    double radius;
    double speed;                  /* of the impulse at the centre; it falls to 0 at `radius` */
    const ThrongFilterDef *filter; /* NULL for everybody */
} ThrongBlastDef;

THRONG_API void throng_blast_def_init(ThrongBlastDef *def, uint32_t size);

/* An outward impulse for all in sight of the centre. `out_count` may be NULL. */
THRONG_API ThrongStatus throng_world_blast(ThrongWorld *world, const ThrongBlastDef *blast, int32_t *out_count);

typedef struct ThrongCastDef {
    uint32_t size;
    ThrongPlace from, to;          /* points or agents. The one that it comes from is not hit */
    double radius;                 /* of the disc that is cast; 0 casts a ray */
    const ThrongFilterDef *filter; /* of those who can be hit; NULL for everybody */
} ThrongCastDef;

typedef struct ThrongCastHit {
    uint32_t size; /* the caller's to set */
    bool hit;
    double x, y;         /* on the segment: where the centre of the disc stops */
    ThrongAgentId agent; /* 0 for a wall */
} ThrongCastHit;

THRONG_API void throng_cast_def_init(ThrongCastDef *def, uint32_t size);

/* Finds the first person or wall on the segment. It passes bodies and transparent obstacles, and changes nothing. */
THRONG_API ThrongStatus throng_world_cast(ThrongWorld *world, const ThrongCastDef *cast, ThrongCastHit *out_hit);

/* ---- Events ---- */

typedef enum ThrongEventType {
    THRONG_EVENT_SPAWNED,
    THRONG_EVENT_REMOVED, /* name: "removed" by a call, "left" by an exit, or "unloaded" with a district */
    THRONG_EVENT_ARRIVED, /* name: the goal's, or NULL */
    THRONG_EVENT_BLOCKED,
    THRONG_EVENT_UNREACHABLE, /* name: the goal's, or NULL */
    THRONG_EVENT_PROMOTED,    /* name: the new tier, "hero" or "mid" */
    THRONG_EVENT_DEMOTED,     /* name: "mid" or "background" */
    THRONG_EVENT_ENTERED,     /* name: the area's. Bodies enter and leave too */
    THRONG_EVENT_LEFT,        /* name: the area's. Not for an agent or an area that was removed */
    THRONG_EVENT_LOADED,      /* of no agent; name: the district's */
    THRONG_EVENT_UNLOADED,    /* likewise, after the removals */
    THRONG_EVENT_QUEUED,      /* name: the goal's, for these four */
    THRONG_EVENT_USING,
    THRONG_EVENT_USED,
    THRONG_EVENT_GAVE_UP, /* out of patience, or the goal is closed */
    THRONG_EVENT_TOUCHED, /* other: the body that it has come into contact with */
    THRONG_EVENT_WAITING, /* name: the passable obstacle's, or NULL */
    THRONG_EVENT_MOOD,    /* name: the new one, "calm", "watching" or "scared" */
    THRONG_EVENT_LINKING, /* name: the link's, as the agent gets onto it */
    THRONG_EVENT_LINKED,  /* and off it */
    THRONG_EVENT_TYPE_COUNT
} ThrongEventType;

/* It describes the agent as it was then, since the agent may be gone by now. */
typedef struct ThrongEvent {
    ThrongAgentId agent;
    ThrongEventType type;
    double x, y;
    const char *name;
    const char *kind;        /* NULL for the default kind */
    const char *const *tags; /* never NULL */
    ThrongAgentId other;     /* a second agent, or 0 */
    const char *floor;       /* or link; NULL on a level that has only "ground" */
} ThrongEvent;

/* Only events that are listened for are queued; at first none are. */
THRONG_API ThrongStatus throng_world_listen(ThrongWorld *world, ThrongEventType type, bool listen);

/* How many are waiting; it takes none. */
THRONG_API int32_t throng_world_event_count(ThrongWorld *world);

/* Takes the events queued since the last call: oldest first. A tick reports those who spawned, and
 * then the rest in id order.
 * The array is the world's, and lasts until the next call to this function. */
THRONG_API const ThrongEvent *throng_world_events(ThrongWorld *world, int32_t *out_count);

/* For a host that saves while it handles that array: the last `count` in it are yet to be handled. A snapshot then
 * holds them at the head of its queue. Taking events, or a restore, sets the count back to 0. */
THRONG_API ThrongStatus throng_world_set_unhandled_events(ThrongWorld *world, int32_t count);

/* ---- Scripts: what a host needs in order to run them ---- */

typedef enum ThrongNoticeType {
    THRONG_NOTICE_TRAITS,       /* it is new, or its traits have changed, and its behaviour may be among them */
    THRONG_NOTICE_BEHAVIOR_SET, /* a call has given it a behaviour, even the same one, or none */
    THRONG_NOTICE_ORDERED,      /* a call has given it an order or a routine */
    THRONG_NOTICE_RESUMED,      /* it has dropped its order, and is back on its routine if it has one */
    THRONG_NOTICE_ARRIVED,
    THRONG_NOTICE_UNREACHABLE,
    THRONG_NOTICE_TARGET_GONE,
    THRONG_NOTICE_REMOVED
} ThrongNoticeType;

/* Unlike events, notices are queued for chosen agents alone, so a few scripts cost nothing in a large crowd. */
typedef struct ThrongNotice {
    ThrongAgentId agent;
    const char *behavior; /* NULL for none */
    ThrongNoticeType type;
    uint32_t reserved[3];
} ThrongNotice;

/* Watches every agent that has a behaviour, now or later. It may come before the first scene. */
THRONG_API ThrongStatus throng_world_watch_behaviors(ThrongWorld *world);
THRONG_API ThrongStatus throng_agent_watch(ThrongWorld *world, ThrongAgentId id, bool watch);

/* Takes the oldest. False when there is none. */
THRONG_API bool throng_world_take_notice(ThrongWorld *world, ThrongNotice *out_notice);

/* ---- Drawing ---- */

typedef struct ThrongViewDef {
    uint32_t size;
    bool whole;  /* true, the default: everybody. With false, x, y, w and h count */
    bool sort_y; /* top to bottom, for depth */
    double x, y, w, h;
    double alpha; /* 0 is the tick before last and 1 the last; negative, the default, follows the clock */
    struct ThrongInstance *buffer; /* if it has room for them, the records are written here and not copied later */
    int32_t capacity;              /* of the buffer, in records */
    double origin_x, origin_y;     /* the point that instances count from, since floats are coarse far from (0, 0) */
    const char *floor;             /* only those on it, and on the links that end there; NULL for all */
} ThrongViewDef;

enum {
    THRONG_INSTANCE_TINTED = 1, /* its tint is the trait's, and was not drawn */
    THRONG_INSTANCE_FLYING = 2
};

typedef struct ThrongInstance {
    double id;           /* a ThrongAgentId, which a double holds exactly */
    float x, y, z;       /* z is the height of its feet */
    float heading, bank; /* a positive bank has the right wing down */
    float speed, radius;
    float phase;       /* of the stride, 0 to 1; it advances with the distance walked. Or of a wingbeat */
    uint32_t tint;     /* 0xRRGGBB */
    int32_t kind;      /* for throng_world_kind_name; 0 is the default kind, and -1 a body */
    uint8_t variant;   /* 0 to 255, fixed for the agent's life: take it modulo your number of sprites */
    uint8_t accessory; /* likewise */
    uint8_t level;     /* of detail, from the nearest focus: 0 under 15 m, 1 under 40, 2 under 80, then 3 */
    uint8_t tier;      /* a ThrongTier */
    uint8_t activity;  /* a ThrongActivity */
    uint8_t animation; /* its trait of that name */
    uint8_t flags;
    uint8_t floor; /* for throng_world_floor_at; on a link, that of its nearer end */
} ThrongInstance;

/* "sit" for THRONG_ACTIVITY_SIT; NULL if there is no such activity. */
THRONG_API const char *throng_activity_name(ThrongActivity activity);
/* As in its instance at the last tick. */
THRONG_API ThrongStatus throng_agent_activity(ThrongWorld *world, ThrongAgentId id, ThrongActivity *out_activity);

THRONG_API void throng_view_def_init(ThrongViewDef *def, uint32_t size);

/* Everybody whose body reaches into the view, bodies included. `view` may be NULL.
 * The array is the view's buffer or else the world's, which lasts until the next call to this function. */
THRONG_API ThrongStatus throng_world_instances(ThrongWorld *world, const ThrongViewDef *view,
                                               const ThrongInstance **out_instances, int32_t *out_count);

/* A kind keeps its number while it is defined or has agents. Only in a world that has had over 256 kinds may a new one
 * take the number of one that is gone. NULL for the default kind and for bodies. */
THRONG_API const char *throng_world_kind_name(const ThrongWorld *world, int32_t kind);

/* ---- Surveys: for tools that judge a crowd. Neither call changes the run ---- */

typedef enum ThrongPurpose {
    THRONG_PURPOSE_NONE,    /* it stands, at its target or without one */
    THRONG_PURPOSE_WAITING, /* in a queue, using a goal, stopping to look, or frozen */
    THRONG_PURPOSE_ORDER,   /* on its way to a place */
    THRONG_PURPOSE_PATH,
    THRONG_PURPOSE_LED,     /* by its squad or group, an incident, or its search for the way */
    THRONG_PURPOSE_STEERING /* steering alone moves it */
} ThrongPurpose;

/* Walls and neighbours are measured only among the walkers of the hero and mid tiers. Bodies are no neighbours. */
typedef struct ThrongReading {
    double x, y;
    double target_x, target_y; /* the nearest point of its order's place, or of its steering's target */
    float vx, vy, radius, free_speed;
    float wall;    /* from its edge to the nearest, up to 0.6 m */
    float overlap; /* the deepest, as a share of both radii together; not while being pushed apart after a promotion */
    int32_t kind;  /* as in ThrongInstance */
    uint32_t behaviors; /* bits of 1 << ThrongBehavior */
    uint8_t neighbors;  /* others with less than a body's width between them and it; at most 64 */
    uint8_t touching;   /* those of them with less than a fifth of that */
    uint8_t purpose;    /* a ThrongPurpose */
    uint8_t status;     /* a ThrongAgentStatus */
    uint8_t tier;       /* a ThrongTier */
    bool alive;         /* when false, all the rest is zero */
    bool flying, has_target;
    bool own_steering;           /* a call has given it steering in place of its kind's */
    uint8_t floor, target_floor; /* as in ThrongInstance */
    uint8_t reserved[5];
} ThrongReading;

/* Writes a reading for each of the ids. */
THRONG_API ThrongStatus throng_world_survey(ThrongWorld *world, const ThrongAgentId *ids, int32_t count,
                                            ThrongReading *out_readings);

typedef struct ThrongSpawnerInfo {
    uint32_t size;      /* the caller's to set */
    int32_t population; /* of its own, alive now */
    int32_t missing;    /* of its count or its bursts */
    bool running;       /* it is enabled and past `after`, and no district or cap on heroes holds it back */
    bool replacing;     /* it spawns at `enter` by now */
    const char *kind;   /* NULL for the default kind */
    double rate;        /* most agents a second */
    double x, y;        /* near the middle of where it spawns */
    const char *floor;  /* or link, there */
} ThrongSpawnerInfo;

THRONG_API ThrongStatus throng_world_spawner_info(ThrongWorld *world, const char *name, ThrongSpawnerInfo *info);

/* ---- Recordings: docs/recordings.md. Neither recording nor playing changes the run, a hash or a snapshot ---- */

enum { THRONG_MAX_RECORDING_BYTES = 2000000000, THRONG_MAX_NOTES_BYTES = 4000000, THRONG_MAX_PLAYBACKS = 127 };

/* Each belongs to one world. 0 is never one. */
typedef int32_t ThrongRecorderId;
typedef int32_t ThrongPlaybackId;

typedef enum ThrongFormat {
    THRONG_FORMAT_RECORDING,
    THRONG_FORMAT_TRAJECTORIES /* the text that PedPy loads, in metres */
} ThrongFormat;

typedef struct ThrongRecorderDef {
    uint32_t size;
    ThrongFormat format;
    const char *file;  /* written whole or not at all; NULL keeps the bytes in memory */
    const char *notes; /* any text of the host's, which a recording keeps */
    double max_bytes;  /* it takes no frame that would go past this; 0 picks the limit */
    int32_t rate;      /* frames a second, a divisor of 30; 0 picks 10 for a recording and 30 for trajectories */
} ThrongRecorderDef;

typedef struct ThrongRecorderInfo {
    uint32_t size; /* the caller's to set */
    int32_t frames;
    double seconds;
    double byte_count;
    const uint8_t *bytes; /* once one without a file is finished; they last until the next such, or the world's end */
    bool full;            /* it has reached max_bytes, and ends there */
} ThrongRecorderInfo;

THRONG_API void throng_recorder_def_init(ThrongRecorderDef *def, uint32_t size);

/* From now on, frames are taken as ticks begin. `def` may be NULL. A file that cannot be written is refused here. */
THRONG_API ThrongStatus throng_world_record(ThrongWorld *world, const ThrongRecorderDef *def, ThrongRecorderId *out_id);

/* Fails once the recorder has, as on a full disk. `info` may be NULL. */
THRONG_API ThrongStatus throng_recorder_info(ThrongWorld *world, ThrongRecorderId id, ThrongRecorderInfo *info);

/* Ends the recorder, even if its file fails. Destroying the world finishes files too. `info` may be NULL. */
THRONG_API ThrongStatus throng_recorder_finish(ThrongWorld *world, ThrongRecorderId id, ThrongRecorderInfo *info);
THRONG_API ThrongStatus throng_recorder_discard(ThrongWorld *world, ThrongRecorderId id);

/* It never changes, so any number of worlds and threads may share it. */
typedef struct ThrongRecording ThrongRecording;

typedef struct ThrongRecordingDef {
    uint32_t size;
    const void *bytes; /* untrusted; they are copied */
    size_t byte_count;
    ThrongAllocate *allocate; /* give both or neither. Its last user releases it, on that user's thread */
    ThrongRelease *release;
    void *allocator_context;
} ThrongRecordingDef;

/* What it points to lasts as long as the recording. */
typedef struct ThrongRecordingInfo {
    uint32_t size; /* the caller's to set */
    int32_t version, rate, frames, most_people;
    int32_t thing_count, kind_count;
    const char *const *kinds; /* kind_count of them, with no NULL after */
    const char *notes;
    double seconds;
    double x, y, w, h, meter; /* of its level */
} ThrongRecordingInfo;

/* An obstacle, area or goal of a recording's level. One that changes, as a door does, ends there and another begins. */
typedef struct ThrongRecordedThing {
    uint32_t size; /* the caller's to set */
    ThrongThing thing;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name; /* NULL for an unnamed obstacle */
    double cost;
    double begins, ends; /* seconds; the second may be infinite */
    bool open;
    const char *floor;
    double speed, direction_x, direction_y, carry_x, carry_y; /* of an area */
} ThrongRecordedThing;

/* The floors, seams and links of a recording's level at one time, as a scene would give them. A flat level has none. */
typedef struct ThrongRecordedFloors {
    uint32_t size; /* the caller's to set */
    int32_t floor_count, seam_count, link_count;
    const ThrongFloorDef *floors; /* in each array, the defs lie as far apart as their `size` says */
    const ThrongSeamDef *seams;
    const ThrongLinkDef *links;
    double begins, ends; /* seconds for which they hold; the second may be infinite */
} ThrongRecordedFloors;

THRONG_API void throng_recording_def_init(ThrongRecordingDef *def, uint32_t size);

/* Checks all of it. If it is refused, `out_message`, which may be NULL, gets the place and the cause. */
THRONG_API ThrongStatus throng_recording_open(const ThrongRecordingDef *def, ThrongRecording **out_recording,
                                              char *out_message, size_t message_size);
/* Where it is playing, it plays on. NULL is fine. */
THRONG_API void throng_recording_close(ThrongRecording *recording);
THRONG_API ThrongStatus throng_recording_info(const ThrongRecording *recording, ThrongRecordingInfo *info);
THRONG_API ThrongStatus throng_recording_thing_at(const ThrongRecording *recording, int32_t index,
                                                  ThrongRecordedThing *info);
THRONG_API ThrongStatus throng_recording_floors(const ThrongRecording *recording, double seconds,
                                                ThrongRecordedFloors *info);

typedef struct ThrongPlaybackDef {
    uint32_t size;
    bool loop; /* without it, the last frame stays visible */
    bool paused;
    double time;  /* seconds into the recording */
    double speed; /* 1; a negative one plays backward */
    double angle; /* turns the crowd about the middle of the recording's level, */
    double x, y;  /* and then this moves it */
} ThrongPlaybackDef;

THRONG_API void throng_playback_def_init(ThrongPlaybackDef *def, uint32_t size);

/* Adds the recorded crowd to what throng_world_instances gives, with ids from 2^46 up that name no agent, and with the
 * world's kinds of the same names, or else the default kind. It follows the world's tick. `def` may be NULL. */
THRONG_API ThrongStatus throng_world_play(ThrongWorld *world, ThrongRecording *recording, const ThrongPlaybackDef *def,
                                          ThrongPlaybackId *out_id);

/* To seek, pause or move one: get its def, whose `size` is the caller's to set, change it, and set it. */
THRONG_API ThrongStatus throng_playback_get(ThrongWorld *world, ThrongPlaybackId id, ThrongPlaybackDef *out_def);
THRONG_API ThrongStatus throng_playback_set(ThrongWorld *world, ThrongPlaybackId id, const ThrongPlaybackDef *def);
THRONG_API ThrongStatus throng_playback_stop(ThrongWorld *world, ThrongPlaybackId id);

/* ---- Overlays and inspection: docs/overlays.md describes them. None of this changes the run ---- */

/* From the bottom of a picture to its top. */
typedef enum ThrongOverlay {
    THRONG_OVERLAY_DENSITY,
    THRONG_OVERLAY_NAVMESH,
    THRONG_OVERLAY_MASKS,
    THRONG_OVERLAY_FLOW,
    THRONG_OVERLAY_TRAILS,
    THRONG_OVERLAY_ROUTES,
    THRONG_OVERLAY_TIERS,
    THRONG_OVERLAY_QUEUES,
    THRONG_OVERLAY_SLOTS,
    THRONG_OVERLAY_NEIGHBORS,
    THRONG_OVERLAY_CONTEXT,
    THRONG_OVERLAY_WHISKERS,
    THRONG_OVERLAY_FORCES,
    THRONG_OVERLAY_TIMING, /* a graph in the view's bottom right corner */
    THRONG_OVERLAY_INCIDENTS,
    THRONG_OVERLAY_COUNT
} ThrongOverlay;

typedef enum ThrongMarkShape {
    THRONG_MARK_LINE,     /* from x, y to x2, y2, with a width */
    THRONG_MARK_TRIANGLE, /* filled, between the three points */
    THRONG_MARK_BOX,      /* filled, from its top left at x, y to its bottom right at x2, y2 */
    THRONG_MARK_RING,     /* around x, y, with a radius and a width */
    THRONG_MARK_DISC,     /* the same, filled */
    THRONG_MARK_TEXT      /* centred on x, y */
} ThrongMarkShape;

typedef struct ThrongMark {
    double x, y, x2, y2, x3, y3, radius; /* in the scene's unit */
    const char *text;                    /* NULL for any other shape */
    float width;                         /* in pixels */
    float opacity;
    uint32_t color;  /* 0xRRGGBB */
    uint8_t shape;   /* a ThrongMarkShape */
    uint8_t overlay; /* a ThrongOverlay */
    uint8_t entry;   /* of that overlay's legend */
    uint8_t reserved[9];
} ThrongMark;

typedef struct ThrongOverlayDef {
    uint32_t size;
    uint32_t overlays;         /* bits of 1 << ThrongOverlay */
    const ThrongViewDef *view; /* NULL for the whole level */
    ThrongAgentId agent;       /* only this one; 0 for everybody */
    const char *kind;          /* only these; NULL for any */
    double pixel;              /* the scene's units in a pixel of the screen; 0 takes the view to be 1280 across */
    int32_t max_agents;        /* that an overlay looks at, from the view's middle outward; 1000 */
    int32_t max_marks;         /* for each overlay; 30000 */
} ThrongOverlayDef;

typedef struct ThrongMarks {
    uint32_t size; /* the caller's to set */
    int32_t count;
    const ThrongMark *marks; /* in the order in which to draw them; the world's, until the next call for overlays */
    uint32_t cut_short;      /* a bit for each overlay of which a cap has left something out */
} ThrongMarks;

THRONG_API void throng_overlay_def_init(ThrongOverlayDef *def, uint32_t size);

/* Trails and timing are recorded from the first call that asks for them; trails until a minute after the last. */
THRONG_API ThrongStatus throng_world_overlays(ThrongWorld *world, const ThrongOverlayDef *request,
                                              ThrongMarks *out_marks);

/* "forces" for THRONG_OVERLAY_FORCES; NULL if there is no such overlay. */
THRONG_API const char *throng_overlay_name(ThrongOverlay overlay);
/* What a colour means: entries count from 0 until it returns NULL, and "" is a backdrop. `out_color` may be NULL. */
THRONG_API const char *throng_overlay_legend(ThrongOverlay overlay, int32_t entry, uint32_t *out_color);

typedef enum ThrongOrderType {
    THRONG_ORDER_NONE,
    THRONG_ORDER_GO,
    THRONG_ORDER_FOLLOW, /* a path */
    THRONG_ORDER_LEAVE,
    THRONG_ORDER_SQUAD
} ThrongOrderType;

/* How an agent that is walking finds its way. */
typedef enum ThrongGuidance {
    THRONG_GUIDANCE_NONE,
    THRONG_GUIDANCE_STRAIGHT,
    THRONG_GUIDANCE_FIELD,
    THRONG_GUIDANCE_ROUTE,
    THRONG_GUIDANCE_PATH,
    THRONG_GUIDANCE_SQUAD
} ThrongGuidance;

typedef struct ThrongOrderInfo {
    uint32_t size; /* the caller's to set */
    ThrongOrderType type;
    ThrongGuidance guidance;
    bool on_routine;         /* its routine is in control */
    const char *name;        /* of its goal, area or path, or NULL */
    ThrongAgentId agent;     /* whom it goes to, or 0 */
    double x, y;             /* where it goes; of a shape, the nearest point */
    double lingers;          /* seconds until its routine goes on, or 0 */
    double wish_x, wish_y;   /* its preferred velocity, as of its last decision, */
    double dodge_x, dodge_y; /* and what avoiding others adds to that */
    const char *floor;       /* or link, of where it goes; NULL if it goes nowhere */
} ThrongOrderInfo;

THRONG_API ThrongStatus throng_agent_order_info(ThrongWorld *world, ThrongAgentId id, ThrongOrderInfo *info);

/* ---- Files and the clock: for bindings to languages whose own differ between systems ---- */

typedef struct ThrongFile {
    int64_t size;   /* bytes; -1 for a pipe or a device */
    int64_t handle; /* the system's */
    bool is_open;
} ThrongFile;

/* Opens a file to read. On a failure these calls put the reason in `out_message`, which may be NULL. */
THRONG_API ThrongStatus throng_file_open(const char *path, ThrongFile *out_file, char *out_message,
                                         size_t message_size);
/* It may read fewer bytes than there is room for, and reads none only at the end. */
THRONG_API ThrongStatus throng_file_read(ThrongFile *file, void *bytes, size_t room, size_t *out_count,
                                         char *out_message, size_t message_size);
/* A closed one is fine. */
THRONG_API void throng_file_close(ThrongFile *file);

/* Replaces the file whole or not at all, even if the power fails. That suits a snapshot. */
THRONG_API ThrongStatus throng_file_write(const char *path, const void *bytes, size_t count, char *out_message,
                                          size_t message_size);

/* Writes the names in a folder that have the ending, in any order and each with its NUL, as far as they fit. Returns
 * the bytes that all of them need. A folder that cannot be read has none. */
THRONG_API size_t throng_folder_list(const char *path, const char *ending, char *out_names, size_t size);

/* The processor time that this thread has used. On Windows, which counts that in steps of 16 ms, it is real time. */
THRONG_API double throng_thread_milliseconds(void);

/* ---- Statistics ---- */

typedef struct ThrongStats {
    uint32_t size; /* the caller's to set */
    int32_t agents, hero, mid, background, bodies;
    int32_t fields, fields_pending;
    int32_t threads;
    ThrongSimd simd;
    double bytes;       /* held by the world */
    double allocations; /* since it was created */
    /* Wall-clock milliseconds a tick, smoothed over about a second. */
    double tick_ms, admit_ms, sort_ms, aim_ms, avoid_ms, move_ms, report_ms;
    double background_ms;
    int32_t routes_pending;
    bool shedding;       /* the budget is reducing the work now */
    double shed_demoted; /* agents that it has demoted, in all */
    double shed_skipped; /* ticks on which it has postponed part of the background, in all */
    int32_t flyers;      /* they are among `agents` and `mid` too */
    double flight_ms;
} ThrongStats;

THRONG_API ThrongStatus throng_world_stats(const ThrongWorld *world, ThrongStats *stats);

#ifdef __cplusplus
}
#endif
#endif
