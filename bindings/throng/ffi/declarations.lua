-- Generated from throng.h by bindings/generate_declarations.lua. Do not edit.
return {
  abi_version = 3,
  text = [[
enum {
    THRONG_ABI_VERSION = 3,
    THRONG_TICKS_PER_SECOND = 30,
    THRONG_MAX_CATCH_UP = 8,
    THRONG_MAX_THREADS = 64,
    THRONG_MAX_AGENTS = 16000000,
    THRONG_MAX_LEVEL_METERS = 20000,
    THRONG_MAX_OBSTACLES = 2000000,
    THRONG_MAX_SHAPE_POINTS = 100000
};
enum {
    THRONG_OK = 0,
    THRONG_ERROR_INVALID,
    THRONG_ERROR_UNKNOWN_NAME,
    THRONG_ERROR_GONE,
    THRONG_ERROR_NO_ROOM,
    THRONG_ERROR_LIMIT,
    THRONG_ERROR_STATE,
    THRONG_ERROR_UNSUPPORTED,
    THRONG_ERROR_THREAD,
    THRONG_ERROR_MEMORY,
    THRONG_ERROR_FILE
};
typedef int32_t ThrongStatus;
typedef struct ThrongWorld ThrongWorld;
typedef uint64_t ThrongAgentId;
typedef struct ThrongRange {
    double low, high;
} ThrongRange;
int32_t throng_abi_version(void);
const char *throng_version(void);
const char *throng_status_text(ThrongStatus status);
enum {
    THRONG_SHAPE_RECT,
    THRONG_SHAPE_CIRCLE,
    THRONG_SHAPE_POLYGON,
    THRONG_SHAPE_LINE
};
typedef int32_t ThrongShapeType;
typedef struct ThrongShape {
    ThrongShapeType type;
    int32_t point_count;
    const double *points;
    double x, y, w, h, radius, width;
} ThrongShape;
enum {
    THRONG_PLACE_NONE,
    THRONG_PLACE_POINT,
    THRONG_PLACE_SHAPES,
    THRONG_PLACE_NAME,
    THRONG_PLACE_AGENT,
    THRONG_PLACE_PATH,
    THRONG_PLACE_FLOOR_POINT,
    THRONG_PLACE_FLOOR_SHAPES
};
typedef int32_t ThrongPlaceType;
typedef struct ThrongPlace {
    ThrongPlaceType type;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    union {
        ThrongAgentId agent;
        double z;
    };
    double x, y;
} ThrongPlace;
typedef struct ThrongFloorRef {
    const char *name;
    double z;
    bool by_z;
} ThrongFloorRef;
enum {
    THRONG_TRAIT_RADIUS,
    THRONG_TRAIT_SPEED,
    THRONG_TRAIT_ACCELERATION,
    THRONG_TRAIT_PRIORITY,
    THRONG_TRAIT_PATIENCE,
    THRONG_TRAIT_ASSERTIVENESS,
    THRONG_TRAIT_PERSONAL_SPACE,
    THRONG_TRAIT_AGE,
    THRONG_TRAIT_FAMILIARITY,
    THRONG_TRAIT_CURIOSITY,
    THRONG_TRAIT_TINT,
    THRONG_TRAIT_ANIMATION,
    THRONG_TRAIT_COURAGE,
    THRONG_TRAIT_TURN_RATE,
    THRONG_TRAIT_COUNT
};
typedef int32_t ThrongTraitKey;
typedef struct ThrongTrait {
    ThrongTraitKey key;
    ThrongRange value;
} ThrongTrait;
const char *throng_trait_name(ThrongTraitKey key);
bool throng_trait_is_length(ThrongTraitKey key);
enum {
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
    THRONG_BEHAVIOR_ORDER,
    THRONG_BEHAVIOR_PUSH,
    THRONG_BEHAVIOR_COUNT
};
typedef int32_t ThrongBehavior;
typedef struct ThrongBehaviorDef {
    uint32_t size;
    ThrongBehavior behavior;
    double weight;
    double radius;
    ThrongPlace target;
    ThrongPlace other;
    const char *const *kinds;
    double field_of_view;
    double distance;
    double lookahead;
    double jitter;
    double x, y;
    const double *points;
    int32_t point_count;
    int32_t whiskers;
    int32_t rank;
    bool loop;
    bool left;
    double weight_high, radius_high, field_of_view_high, distance_high, lookahead_high, jitter_high;
} ThrongBehaviorDef;
enum {
    THRONG_MIXER_WEIGHTED,
    THRONG_MIXER_PRIORITY,
    THRONG_MIXER_CONTEXT
};
typedef int32_t ThrongMixer;
typedef struct ThrongSteeringDef {
    uint32_t size;
    int32_t behavior_count;
    const ThrongBehaviorDef *behaviors;
    ThrongMixer mixer;
} ThrongSteeringDef;
const char *throng_behavior_name(ThrongBehavior behavior);
typedef struct ThrongRoutineDef {
    uint32_t size;
    bool in_order;
    const char *const *goals;
    const double *weights;
    ThrongRange stops;
    ThrongRange linger;
    const char *const *exits;
    ThrongRange explore;
} ThrongRoutineDef;
enum {
    THRONG_AVOIDANCE_NOT_GIVEN,
    THRONG_AVOIDANCE_DEFAULT,
    THRONG_AVOIDANCE_ORCA,
    THRONG_AVOIDANCE_SOCIAL_FORCE,
    THRONG_AVOIDANCE_NONE,
    THRONG_AVOIDANCE_COUNT
};
typedef int32_t ThrongAvoidance;
enum { THRONG_SWITCH_NOT_GIVEN, THRONG_SWITCH_ON, THRONG_SWITCH_OFF };
typedef int32_t ThrongSwitch;
typedef struct ThrongFlightDef {
    uint32_t size;
    double low, high;
    double min_speed;
    double turn_rate;
    double climb_rate;
} ThrongFlightDef;
void throng_flight_def_init(ThrongFlightDef *def, uint32_t size);
enum { THRONG_MAX_COLUMNS = 64 };
typedef struct ThrongColumn {
    const char *name;
    ThrongRange value;
} ThrongColumn;
typedef struct ThrongTraitsDef {
    uint32_t size;
    int32_t number_count;
    const ThrongTrait *numbers;
    const char *const *tags;
    const char *const *areas;
    const char *const *avoid_areas;
    const ThrongSteeringDef *steering;
    const ThrongRoutineDef *routine;
    const char *role;
    const char *behavior;
    ThrongAvoidance avoidance;
    ThrongSwitch contacts;
    const ThrongRange *mass, *max_force;
    const ThrongFlightDef *flying;
    const ThrongColumn *columns;
    int32_t column_count;
} ThrongTraitsDef;
void throng_behavior_def_init(ThrongBehaviorDef *def, uint32_t size);
void throng_steering_def_init(ThrongSteeringDef *def, uint32_t size);
void throng_routine_def_init(ThrongRoutineDef *def, uint32_t size);
void throng_traits_def_init(ThrongTraitsDef *def, uint32_t size);
typedef struct ThrongObstacleDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double debounce;
    bool open;
    double height;
    bool transparent;
    double cost;
    const char *const *by;
    bool passable;
    ThrongFloorRef floor;
} ThrongObstacleDef;
typedef struct ThrongAreaDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double cost;
    ThrongFloorRef floor;
    double speed;
    double direction_x, direction_y;
    double carry_x, carry_y;
} ThrongAreaDef;
enum {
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
};
typedef int32_t ThrongActivity;
enum { THRONG_MAX_SPOTS = 10000 };
typedef struct ThrongGoalDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double crowd_aware;
    const ThrongShape *queue;
    ThrongRange duration;
    int32_t capacity;
    bool scripted;
    const double *spots;
    int32_t spot_count;
    ThrongActivity activity;
    bool closed;
    ThrongFloorRef floor;
} ThrongGoalDef;
typedef struct ThrongKindDef {
    uint32_t size;
    const char *name;
    const ThrongTraitsDef *traits;
} ThrongKindDef;
enum { THRONG_TIER_AUTO, THRONG_TIER_HERO, THRONG_TIER_MID, THRONG_TIER_BACKGROUND };
typedef int32_t ThrongTier;
typedef struct ThrongSpawnerDef {
    uint32_t size;
    const char *name;
    const char *kind;
    ThrongPlace at;
    ThrongPlace enter;
    ThrongPlace goal;
    int32_t count;
    int32_t burst;
    double every;
    double after;
    double rate;
    ThrongTier tier;
    bool enabled;
    bool prefill;
    const char *district;
    const double *groups;
    int32_t group_count;
    double every_high;
    int32_t burst_high;
    ThrongFloorRef floor;
} ThrongSpawnerDef;
typedef struct ThrongPathDef {
    uint32_t size;
    int32_t point_count;
    const double *points;
    const char *name;
    double width;
    bool loop;
    ThrongFloorRef floor;
} ThrongPathDef;
typedef struct ThrongTiersDef {
    uint32_t size;
    double promote, demote;
    int32_t max_hero, max_mid;
    double hero_rate, mid_rate, background_rate;
    double budget_ms;
} ThrongTiersDef;
typedef struct ThrongDistrictDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double load_within;
    ThrongFloorRef floor;
} ThrongDistrictDef;
enum {
    THRONG_MAX_FLOORS = 256,
    THRONG_MAX_LINKS = 4096,
    THRONG_MAX_LIFT_FLOORS = 64,
    THRONG_MAX_HEIGHTS = 16000000
};
typedef struct ThrongFloorDef {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double z;
    bool even_odd;
    const float *heights;
    int32_t columns, rows;
    double grid_x, grid_y, cell;
} ThrongFloorDef;
typedef struct ThrongSeamDef {
    uint32_t size;
    double x, y, x2, y2;
    const char *left, *right;
    double depth;
} ThrongSeamDef;
enum {
    THRONG_LINK_STAIRS,
    THRONG_LINK_RAMP,
    THRONG_LINK_ESCALATOR,
    THRONG_LINK_LIFT,
    THRONG_LINK_JUMP,
    THRONG_LINK_LADDER,
    THRONG_LINK_PORTAL,
    THRONG_LINK_TYPE_COUNT
};
typedef int32_t ThrongLinkType;
typedef struct ThrongLinkEnd {
    double x, y, x2, y2;
    ThrongFloorRef floor;
} ThrongLinkEnd;
typedef struct ThrongLinkDef {
    uint32_t size;
    ThrongLinkType type;
    const char *name;
    ThrongLinkEnd from, to;
    const ThrongShape *shapes;
    int32_t shape_count;
    const char *const *floors;
    int32_t capacity;
    double speed;
    double duration;
    double cost;
    const char *const *by;
    bool open;
    bool both_ways;
    bool scripted;
} ThrongLinkDef;
enum {
    THRONG_PATTERN_SLOTS,
    THRONG_PATTERN_LINE,
    THRONG_PATTERN_COLUMN,
    THRONG_PATTERN_WEDGE,
    THRONG_PATTERN_BOX,
    THRONG_PATTERN_CIRCLE
};
typedef int32_t ThrongPattern;
typedef struct ThrongSlot {
    double forward, right;
    const char *role;
} ThrongSlot;
typedef struct ThrongFormationDef {
    uint32_t size;
    ThrongPattern pattern;
    const char *name;
    int32_t slot_count;
    int32_t width;
    const ThrongSlot *slots;
    double spacing;
    const char *const *front, *const *center, *const *rear;
} ThrongFormationDef;
typedef struct ThrongSceneDef {
    uint32_t size;
    double x, y, w, h;
    double meter;
    int32_t obstacle_count, area_count, goal_count, kind_count, spawner_count;
    const ThrongObstacleDef *obstacles;
    const ThrongAreaDef *areas;
    const ThrongGoalDef *goals;
    const ThrongKindDef *kinds;
    const ThrongSpawnerDef *spawners;
    const ThrongTiersDef *tiers;
    int32_t path_count;
    const ThrongPathDef *paths;
    int32_t district_count;
    const ThrongDistrictDef *districts;
    int32_t formation_count;
    const ThrongFormationDef *formations;
    const ThrongColumn *columns;
    int32_t column_count;
    int32_t floor_count, seam_count, link_count;
    const ThrongFloorDef *floors;
    const ThrongSeamDef *seams;
    const ThrongLinkDef *links;
} ThrongSceneDef;
void throng_obstacle_def_init(ThrongObstacleDef *def, uint32_t size);
void throng_area_def_init(ThrongAreaDef *def, uint32_t size);
void throng_goal_def_init(ThrongGoalDef *def, uint32_t size);
void throng_kind_def_init(ThrongKindDef *def, uint32_t size);
void throng_spawner_def_init(ThrongSpawnerDef *def, uint32_t size);
void throng_path_def_init(ThrongPathDef *def, uint32_t size);
void throng_tiers_def_init(ThrongTiersDef *def, uint32_t size);
void throng_district_def_init(ThrongDistrictDef *def, uint32_t size);
void throng_formation_def_init(ThrongFormationDef *def, uint32_t size);
void throng_floor_def_init(ThrongFloorDef *def, uint32_t size);
void throng_seam_def_init(ThrongSeamDef *def, uint32_t size);
void throng_link_def_init(ThrongLinkDef *def, uint32_t size);
void throng_scene_def_init(ThrongSceneDef *def, uint32_t size);
enum {
    THRONG_SIMD_BEST,
    THRONG_SIMD_SCALAR,
    THRONG_SIMD_SSE2,
    THRONG_SIMD_AVX2,
    THRONG_SIMD_NEON,
    THRONG_SIMD_AVX512
};
typedef int32_t ThrongSimd;
typedef void *ThrongAllocate(void *context, size_t size);
typedef void ThrongRelease(void *context, void *block, size_t size);
typedef void ThrongTask(void *argument);
typedef void *ThrongEnqueueTask(void *context, ThrongTask *task, void *argument);
typedef void ThrongFinishTask(void *context, void *handle);
typedef struct ThrongWorldDef {
    uint32_t size;
    int32_t threads;
    uint64_t seed;
    ThrongSimd simd;
    ThrongAllocate *allocate;
    ThrongRelease *release;
    void *allocator_context;
    ThrongEnqueueTask *enqueue_task;
    ThrongFinishTask *finish_task;
    void *task_context;
} ThrongWorldDef;
void throng_world_def_init(ThrongWorldDef *def, uint32_t size);
ThrongStatus throng_world_create(const ThrongWorldDef *def, ThrongWorld **out_world);
const char *throng_world_def_error(const ThrongWorldDef *def);
void throng_world_destroy(ThrongWorld *world);
const char *throng_world_error(const ThrongWorld *world);
ThrongStatus throng_world_apply(ThrongWorld *world, const ThrongSceneDef *scene);
enum {
    THRONG_THING_OBSTACLE,
    THRONG_THING_AREA,
    THRONG_THING_GOAL,
    THRONG_THING_KIND,
    THRONG_THING_SPAWNER,
    THRONG_THING_PATH,
    THRONG_THING_DISTRICT,
    THRONG_THING_COUNT
};
typedef int32_t ThrongThing;
ThrongStatus throng_world_set_obstacle(ThrongWorld *world, const ThrongObstacleDef *def);
ThrongStatus throng_world_set_area(ThrongWorld *world, const ThrongAreaDef *def);
ThrongStatus throng_world_set_goal(ThrongWorld *world, const ThrongGoalDef *def);
ThrongStatus throng_world_set_kind(ThrongWorld *world, const ThrongKindDef *def);
ThrongStatus throng_world_set_spawner(ThrongWorld *world, const ThrongSpawnerDef *def);
ThrongStatus throng_world_set_path(ThrongWorld *world, const ThrongPathDef *def);
ThrongStatus throng_world_set_district(ThrongWorld *world, const ThrongDistrictDef *def);
ThrongStatus throng_world_remove_thing(ThrongWorld *world, ThrongThing thing, const char *name);
ThrongStatus throng_world_set_door(ThrongWorld *world, const char *name, bool open);
ThrongStatus throng_world_load_district(ThrongWorld *world, const char *name, bool loaded);
ThrongStatus throng_world_district_loaded(ThrongWorld *world, const char *name, bool *out_loaded);
typedef struct ThrongThingInfo {
    uint32_t size;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double cost;
    bool open;
    const char *const *by;
    bool passable, transparent;
    const char *floor;
    double speed, direction_x, direction_y, carry_x, carry_y;
} ThrongThingInfo;
int32_t throng_world_thing_count(const ThrongWorld *world, ThrongThing thing);
ThrongStatus throng_world_thing_at(ThrongWorld *world, ThrongThing thing, int32_t index,
                                              ThrongThingInfo *info);
ThrongStatus throng_world_thing_named(ThrongWorld *world, ThrongThing thing, const char *name,
                                                 ThrongThingInfo *info);
typedef struct ThrongRenameInfo {
    uint32_t size;
    ThrongThing thing;
    const char *from, *to;
} ThrongRenameInfo;
int32_t throng_world_rename_count(const ThrongWorld *world);
ThrongStatus throng_world_rename_at(ThrongWorld *world, int32_t index, ThrongRenameInfo *info);
uint32_t throng_world_level_version(const ThrongWorld *world);
int32_t throng_world_floor_count(const ThrongWorld *world);
ThrongStatus throng_world_floor_at(ThrongWorld *world, int32_t index, ThrongFloorDef *out_def);
int32_t throng_world_seam_count(const ThrongWorld *world);
ThrongStatus throng_world_seam_at(ThrongWorld *world, int32_t index, ThrongSeamDef *out_def);
int32_t throng_world_link_count(const ThrongWorld *world);
ThrongStatus throng_world_link_at(ThrongWorld *world, int32_t index, ThrongLinkDef *out_def);
ThrongStatus throng_world_set_link(ThrongWorld *world, const ThrongLinkDef *def);
ThrongStatus throng_world_remove_link(ThrongWorld *world, const char *name);
typedef struct ThrongLinkInfo {
    uint32_t size;
    int32_t riders, waiting;
    double z;
} ThrongLinkInfo;
ThrongStatus throng_world_link_info(ThrongWorld *world, const char *name, ThrongLinkInfo *info);
ThrongStatus throng_agent_finish_link(ThrongWorld *world, ThrongAgentId id);
typedef struct ThrongSurface {
    uint32_t size;
    const char *floor;
    double z;
} ThrongSurface;
ThrongStatus throng_world_surface(ThrongWorld *world, const ThrongPlace *place, ThrongSurface *out_surface);
ThrongStatus throng_world_step(ThrongWorld *world, int32_t ticks);
ThrongStatus throng_world_elapse(ThrongWorld *world, double seconds, int32_t *out_due);
ThrongStatus throng_world_update(ThrongWorld *world, double seconds);
ThrongStatus throng_world_begin_tick(ThrongWorld *world);
ThrongStatus throng_world_finish_tick(ThrongWorld *world);
int64_t throng_world_tick(const ThrongWorld *world);
uint64_t throng_world_hash(ThrongWorld *world);
uint64_t throng_hash_bytes(const void *bytes, size_t size);
double throng_world_random(ThrongWorld *world);
enum {
    THRONG_SNAPSHOT_VERSION = 2,
    THRONG_MAX_SNAPSHOT_BYTES = 2000000000
};
ThrongStatus throng_world_save(ThrongWorld *world, const void *extra, size_t extra_size,
                                          const void **out_bytes, size_t *out_size);
ThrongStatus throng_world_restore(ThrongWorld *world, const void *bytes, size_t size);
typedef struct ThrongSnapshotInfo {
    uint32_t size;
    int32_t version;
    int64_t tick;
    const void *extra;
    size_t extra_size;
    bool same_scene;
} ThrongSnapshotInfo;
ThrongStatus throng_world_inspect_snapshot(ThrongWorld *world, const void *bytes, size_t size,
                                                      ThrongSnapshotInfo *info);
enum {
    THRONG_AGENT_IDLE,
    THRONG_AGENT_MOVING,
    THRONG_AGENT_ARRIVED,
    THRONG_AGENT_BLOCKED,
    THRONG_AGENT_UNREACHABLE,
    THRONG_AGENT_WAITING
};
typedef int32_t ThrongAgentStatus;
typedef struct ThrongSpawnDef {
    uint32_t size;
    ThrongTier tier;
    ThrongPlace at;
    ThrongPlace goal;
    const char *kind;
    const ThrongTraitsDef *traits;
    double heading;
} ThrongSpawnDef;
void throng_spawn_def_init(ThrongSpawnDef *def, uint32_t size);
ThrongStatus throng_agent_spawn(ThrongWorld *world, const ThrongSpawnDef *def, ThrongAgentId *out_id);
ThrongStatus throng_agent_spawn_many(ThrongWorld *world, const ThrongSpawnDef *def, int32_t count,
                                                ThrongAgentId *out_ids);
ThrongStatus throng_agent_remove(ThrongWorld *world, ThrongAgentId id);
bool throng_agent_alive(ThrongWorld *world, ThrongAgentId id);
typedef struct ThrongAgentInfo {
    uint32_t size;
    ThrongAgentStatus status;
    double x, y, vx, vy, heading;
    const char *kind;
    const char *goal;
    ThrongTier tier;
    ThrongTier wanted_tier;
    bool body;
    bool pinned;
    const char *pin;
    double z, vz;
    const char *floor;
} ThrongAgentInfo;
ThrongStatus throng_agent_info(ThrongWorld *world, ThrongAgentId id, ThrongAgentInfo *info);
ThrongStatus throng_agent_position(ThrongWorld *world, ThrongAgentId id, double *out_xy);
ThrongStatus throng_agent_drawn(ThrongWorld *world, ThrongAgentId id, double *out_xy_heading);
ThrongStatus throng_agent_trait(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key, double *out_value);
ThrongStatus throng_agent_traits(ThrongWorld *world, ThrongAgentId id, ThrongTraitsDef *traits);
typedef struct ThrongChangeDef {
    uint32_t size;
    const char *kind;
    const ThrongTraitsDef *traits;
    bool set_tier;
    ThrongTier tier;
} ThrongChangeDef;
void throng_change_def_init(ThrongChangeDef *def, uint32_t size);
ThrongStatus throng_agent_set(ThrongWorld *world, ThrongAgentId id, const ThrongChangeDef *change);
ThrongStatus throng_agent_unset(ThrongWorld *world, ThrongAgentId id, const char *const *keys);
ThrongStatus throng_agent_go(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place, double within);
ThrongStatus throng_agent_go_partial(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place,
                                                double within);
ThrongStatus throng_agent_leave(ThrongWorld *world, ThrongAgentId id, const char *const *exits);
ThrongStatus throng_agent_stop(ThrongWorld *world, ThrongAgentId id);
ThrongStatus throng_agent_resume(ThrongWorld *world, ThrongAgentId id);
ThrongStatus throng_agent_face(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place);
ThrongStatus throng_agent_teleport(ThrongWorld *world, ThrongAgentId id, double x, double y);
ThrongStatus throng_agent_teleport_at(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place);
ThrongStatus throng_agent_push(ThrongWorld *world, ThrongAgentId id, double x, double y);
ThrongStatus throng_world_push(ThrongWorld *world, const ThrongAgentId *ids, const double *forces,
                                          int32_t count);
ThrongStatus throng_agent_mass(ThrongWorld *world, ThrongAgentId id, double *out_mass,
                                          double *out_max_force);
typedef struct ThrongForce {
    ThrongBehavior behavior;
    double x, y;
    double share;
    uint64_t reserved[2];
} ThrongForce;
ThrongStatus throng_agent_forces(ThrongWorld *world, ThrongAgentId id, ThrongForce *out_forces,
                                            int32_t capacity, int32_t *out_count, double *out_total);
ThrongStatus throng_body_create(ThrongWorld *world, double x, double y, double radius,
                                           ThrongAgentId *out_id);
ThrongStatus throng_body_create_at(ThrongWorld *world, const ThrongPlace *place, double radius,
                                              ThrongAgentId *out_id);
ThrongStatus throng_body_move(ThrongWorld *world, ThrongAgentId id, double x, double y);
ThrongStatus throng_body_move_at(ThrongWorld *world, ThrongAgentId id, const ThrongPlace *place);
ThrongStatus throng_body_slide(ThrongWorld *world, ThrongAgentId id, double dx, double dy);
ThrongStatus throng_world_set_focus(ThrongWorld *world, int32_t index, double x, double y);
ThrongStatus throng_world_set_focus_at(ThrongWorld *world, int32_t index, const ThrongPlace *place);
ThrongStatus throng_world_clear_focus(ThrongWorld *world, int32_t index);
ThrongStatus throng_agent_pin(ThrongWorld *world, ThrongAgentId id, const char *name);
ThrongStatus throng_agent_release(ThrongWorld *world, ThrongAgentId id);
ThrongAgentId throng_world_pinned(ThrongWorld *world, const char *name);
ThrongStatus throng_world_freeze(ThrongWorld *world, ThrongTier tier, bool frozen);
typedef int32_t ThrongSquadId;
enum {
    THRONG_MAX_SQUAD = 1000,
    THRONG_ANY_SQUAD = -1,
    THRONG_NO_SQUAD = -2
};
typedef struct ThrongSquadDef {
    uint32_t size;
    int32_t member_count;
    const ThrongAgentId *members;
    ThrongAgentId leader;
    const char *formation;
    const ThrongFormationDef *own_formation;
    double heading;
    ThrongPlace facing;
} ThrongSquadDef;
typedef struct ThrongSquadOrderDef {
    uint32_t size;
    ThrongPlace place;
    double within;
    double heading;
    ThrongPlace facing;
} ThrongSquadOrderDef;
enum { THRONG_SQUAD_FULL, THRONG_SQUAD_COMPRESSED, THRONG_SQUAD_FILE };
typedef int32_t ThrongSquadShape;
typedef struct ThrongSquadInfo {
    uint32_t size;
    ThrongAgentStatus status;
    ThrongSquadShape shape;
    int32_t member_count;
    uint32_t orders;
    ThrongAgentId leader;
    const char *formation;
    double x, y, heading;
    const char *floor;
} ThrongSquadInfo;
void throng_squad_def_init(ThrongSquadDef *def, uint32_t size);
void throng_squad_order_def_init(ThrongSquadOrderDef *def, uint32_t size);
ThrongStatus throng_squad_create(ThrongWorld *world, const ThrongSquadDef *def, ThrongSquadId *out_id);
ThrongStatus throng_squad_add(ThrongWorld *world, ThrongSquadId id, const ThrongAgentId *agents,
                                         int32_t count);
ThrongStatus throng_squad_remove(ThrongWorld *world, ThrongSquadId id, ThrongAgentId agent);
ThrongStatus throng_squad_disband(ThrongWorld *world, ThrongSquadId id);
bool throng_squad_alive(ThrongWorld *world, ThrongSquadId id);
ThrongStatus throng_squad_set_leader(ThrongWorld *world, ThrongSquadId id, ThrongAgentId leader);
ThrongStatus throng_squad_set_formation(ThrongWorld *world, ThrongSquadId id, const char *name,
                                                   const ThrongFormationDef *own);
ThrongStatus throng_squad_go(ThrongWorld *world, ThrongSquadId id, const ThrongSquadOrderDef *order);
ThrongStatus throng_squad_stop(ThrongWorld *world, ThrongSquadId id);
ThrongStatus throng_squad_info(ThrongWorld *world, ThrongSquadId id, ThrongSquadInfo *info);
ThrongStatus throng_squad_members(ThrongWorld *world, ThrongSquadId id, ThrongAgentId *out_ids,
                                             int32_t capacity);
ThrongStatus throng_squad_slot(ThrongWorld *world, ThrongSquadId id, ThrongAgentId agent, double *out_slot);
ThrongStatus throng_agent_squad(ThrongWorld *world, ThrongAgentId id, ThrongSquadId *out_squad);
ThrongSquadId throng_world_next_squad(ThrongWorld *world, ThrongSquadId after);
ThrongStatus throng_formation_lay_out(const ThrongFormationDef *def, int32_t count, ThrongSlot *out_slots);
enum {
    THRONG_USE_NONE,
    THRONG_USE_APPROACHING,
    THRONG_USE_QUEUING,
    THRONG_USE_CALLED,
    THRONG_USE_USING
};
typedef int32_t ThrongUseStage;
ThrongStatus throng_agent_use(ThrongWorld *world, ThrongAgentId id, const char *goal);
ThrongStatus throng_agent_finish_use(ThrongWorld *world, ThrongAgentId id);
ThrongStatus throng_agent_quit_use(ThrongWorld *world, ThrongAgentId id);
typedef struct ThrongUseInfo {
    uint32_t size;
    ThrongUseStage stage;
    const char *goal;
    int32_t ahead;
} ThrongUseInfo;
ThrongStatus throng_agent_use_info(ThrongWorld *world, ThrongAgentId id, ThrongUseInfo *info);
ThrongStatus throng_world_queue(ThrongWorld *world, const char *goal, const ThrongAgentId **out_ids,
                                           int32_t *out_users, int32_t *out_waiting);
ThrongStatus throng_world_approaching(ThrongWorld *world, const char *goal, const ThrongAgentId **out_ids,
                                                 int32_t *out_count);
enum { THRONG_MAX_GROUP = 8 };
ThrongStatus throng_group_create(ThrongWorld *world, const ThrongAgentId *ids, int32_t count);
ThrongStatus throng_agent_group(ThrongWorld *world, ThrongAgentId id, ThrongAgentId *out_ids,
                                           int32_t *out_count);
ThrongStatus throng_agent_blending(ThrongWorld *world, ThrongAgentId id, bool *out_blending,
                                              int32_t *out_count);
enum { THRONG_INCIDENT_SPECTACLE, THRONG_INCIDENT_SCARE };
typedef int32_t ThrongIncidentType;
typedef struct ThrongIncidentDef {
    uint32_t size;
    ThrongIncidentType type;
    double x, y;
    double radius;
    double duration;
    double ring;
    ThrongPlace place;
    const char *const *exits;
    double contagion;
    int32_t capacity;
} ThrongIncidentDef;
typedef uint32_t ThrongIncidentId;
typedef struct ThrongIncidentInfo {
    uint32_t size;
    int32_t count;
    double x, y;
    bool alive;
} ThrongIncidentInfo;
enum { THRONG_MOOD_CALM, THRONG_MOOD_WATCHING, THRONG_MOOD_SCARED };
typedef int32_t ThrongMood;
void throng_incident_def_init(ThrongIncidentDef *def, uint32_t size);
ThrongStatus throng_world_add_incident(ThrongWorld *world, const ThrongIncidentDef *incident);
ThrongStatus throng_incident_create(ThrongWorld *world, const ThrongIncidentDef *incident,
                                               ThrongIncidentId *out_id);
ThrongStatus throng_incident_stop(ThrongWorld *world, ThrongIncidentId id);
ThrongStatus throng_incident_move(ThrongWorld *world, ThrongIncidentId id, const ThrongPlace *place);
ThrongStatus throng_incident_info(ThrongWorld *world, ThrongIncidentId id, ThrongIncidentInfo *info);
ThrongStatus throng_world_calm(ThrongWorld *world);
ThrongStatus throng_agent_mood(ThrongWorld *world, ThrongAgentId id, ThrongMood *out_mood);
typedef struct ThrongColumnAmount {
    const char *column;
    double amount;
} ThrongColumnAmount;
typedef struct ThrongFilterDef {
    uint32_t size;
    const char *const *kinds;
    const char *const *tags;
    uint32_t tiers;
    uint32_t statuses;
    ThrongPlace within;
    double radius;
    int32_t except_count;
    const ThrongAgentId *except;
    bool by_pin, pinned;
    ThrongSquadId squad;
    const ThrongColumnAmount *below, *above;
    int32_t below_count, above_count;
    ThrongPlace sees;
    double field_of_view;
    const char *floor;
} ThrongFilterDef;
void throng_filter_def_init(ThrongFilterDef *def, uint32_t size);
ThrongStatus throng_world_count(ThrongWorld *world, const ThrongFilterDef *filter, int32_t *out_count);
ThrongStatus throng_world_find(ThrongWorld *world, const ThrongFilterDef *filter,
                                          const ThrongAgentId **out_ids, int32_t *out_count);
ThrongStatus throng_world_nearest(ThrongWorld *world, double x, double y, const ThrongFilterDef *filter,
                                             ThrongAgentId *out_id, double *out_distance);
ThrongStatus throng_world_nearest_at(ThrongWorld *world, const ThrongPlace *place,
                                                const ThrongFilterDef *filter, ThrongAgentId *out_id,
                                                double *out_distance);
ThrongStatus throng_world_set(ThrongWorld *world, const ThrongFilterDef *filter,
                                         const ThrongChangeDef *change, int32_t *out_count);
ThrongStatus throng_world_walkable(ThrongWorld *world, double x, double y, const char *kind,
                                              bool *out_walkable);
ThrongStatus throng_world_walkable_at(ThrongWorld *world, const ThrongPlace *place, const char *kind,
                                                 bool *out_walkable);
ThrongStatus throng_world_density(ThrongWorld *world, double x, double y, double *out_density);
ThrongStatus throng_world_density_at(ThrongWorld *world, const ThrongPlace *place, double *out_density);
typedef struct ThrongRayHit {
    uint32_t size;
    bool hit;
    double x, y, normal_x, normal_y;
} ThrongRayHit;
ThrongStatus throng_world_raycast(ThrongWorld *world, double from_x, double from_y, double to_x, double to_y,
                                             ThrongRayHit *out_hit);
ThrongStatus throng_world_raycast_at(ThrongWorld *world, const ThrongPlace *from, double to_x, double to_y,
                                                ThrongRayHit *out_hit);
typedef struct ThrongPathQueryDef {
    uint32_t size;
    double from_x, from_y, to_x, to_y;
    double radius;
    const char *kind;
    ThrongPlace from, to;
} ThrongPathQueryDef;
typedef struct ThrongWay {
    uint32_t size;
    int32_t point_count;
    const double *points;
    double length;
    const double *heights;
} ThrongWay;
void throng_path_query_def_init(ThrongPathQueryDef *def, uint32_t size);
ThrongStatus throng_world_path(ThrongWorld *world, const ThrongPathQueryDef *query, ThrongWay *out_way);
ThrongStatus throng_agent_column(ThrongWorld *world, ThrongAgentId id, const char *column,
                                            double *out_value);
ThrongStatus throng_agent_add(ThrongWorld *world, ThrongAgentId id, const ThrongColumnAmount *amounts,
                                         int32_t count);
ThrongStatus throng_world_add(ThrongWorld *world, const ThrongFilterDef *filter,
                                         const ThrongColumnAmount *amounts, int32_t count, int32_t *out_count);
ThrongStatus throng_agent_impulse(ThrongWorld *world, ThrongAgentId id, double vx, double vy);
typedef struct ThrongBlastDef {
    uint32_t size;
    ThrongPlace at;
    double radius;
    double speed;
    const ThrongFilterDef *filter;
} ThrongBlastDef;
void throng_blast_def_init(ThrongBlastDef *def, uint32_t size);
ThrongStatus throng_world_blast(ThrongWorld *world, const ThrongBlastDef *blast, int32_t *out_count);
typedef struct ThrongCastDef {
    uint32_t size;
    ThrongPlace from, to;
    double radius;
    const ThrongFilterDef *filter;
} ThrongCastDef;
typedef struct ThrongCastHit {
    uint32_t size;
    bool hit;
    double x, y;
    ThrongAgentId agent;
} ThrongCastHit;
void throng_cast_def_init(ThrongCastDef *def, uint32_t size);
ThrongStatus throng_world_cast(ThrongWorld *world, const ThrongCastDef *cast, ThrongCastHit *out_hit);
enum {
    THRONG_EVENT_SPAWNED,
    THRONG_EVENT_REMOVED,
    THRONG_EVENT_ARRIVED,
    THRONG_EVENT_BLOCKED,
    THRONG_EVENT_UNREACHABLE,
    THRONG_EVENT_PROMOTED,
    THRONG_EVENT_DEMOTED,
    THRONG_EVENT_ENTERED,
    THRONG_EVENT_LEFT,
    THRONG_EVENT_LOADED,
    THRONG_EVENT_UNLOADED,
    THRONG_EVENT_QUEUED,
    THRONG_EVENT_USING,
    THRONG_EVENT_USED,
    THRONG_EVENT_GAVE_UP,
    THRONG_EVENT_TOUCHED,
    THRONG_EVENT_WAITING,
    THRONG_EVENT_MOOD,
    THRONG_EVENT_LINKING,
    THRONG_EVENT_LINKED,
    THRONG_EVENT_TYPE_COUNT
};
typedef int32_t ThrongEventType;
typedef struct ThrongEvent {
    ThrongAgentId agent;
    ThrongEventType type;
    double x, y;
    const char *name;
    const char *kind;
    const char *const *tags;
    ThrongAgentId other;
    const char *floor;
} ThrongEvent;
ThrongStatus throng_world_listen(ThrongWorld *world, ThrongEventType type, bool listen);
int32_t throng_world_event_count(ThrongWorld *world);
const ThrongEvent *throng_world_events(ThrongWorld *world, int32_t *out_count);
ThrongStatus throng_world_set_unhandled_events(ThrongWorld *world, int32_t count);
enum {
    THRONG_NOTICE_TRAITS,
    THRONG_NOTICE_BEHAVIOR_SET,
    THRONG_NOTICE_ORDERED,
    THRONG_NOTICE_RESUMED,
    THRONG_NOTICE_ARRIVED,
    THRONG_NOTICE_UNREACHABLE,
    THRONG_NOTICE_TARGET_GONE,
    THRONG_NOTICE_REMOVED
};
typedef int32_t ThrongNoticeType;
typedef struct ThrongNotice {
    ThrongAgentId agent;
    const char *behavior;
    ThrongNoticeType type;
    uint32_t reserved[3];
} ThrongNotice;
ThrongStatus throng_world_watch_behaviors(ThrongWorld *world);
ThrongStatus throng_agent_watch(ThrongWorld *world, ThrongAgentId id, bool watch);
bool throng_world_take_notice(ThrongWorld *world, ThrongNotice *out_notice);
typedef struct ThrongViewDef {
    uint32_t size;
    bool whole;
    bool sort_y;
    double x, y, w, h;
    double alpha;
    struct ThrongInstance *buffer;
    int32_t capacity;
    double origin_x, origin_y;
    const char *floor;
} ThrongViewDef;
enum {
    THRONG_INSTANCE_TINTED = 1,
    THRONG_INSTANCE_FLYING = 2
};
typedef struct ThrongInstance {
    double id;
    float x, y, z;
    float heading, bank;
    float speed, radius;
    float phase;
    uint32_t tint;
    int32_t kind;
    uint8_t variant;
    uint8_t accessory;
    uint8_t level;
    uint8_t tier;
    uint8_t activity;
    uint8_t animation;
    uint8_t flags;
    uint8_t floor;
} ThrongInstance;
const char *throng_activity_name(ThrongActivity activity);
ThrongStatus throng_agent_activity(ThrongWorld *world, ThrongAgentId id, ThrongActivity *out_activity);
void throng_view_def_init(ThrongViewDef *def, uint32_t size);
ThrongStatus throng_world_instances(ThrongWorld *world, const ThrongViewDef *view,
                                               const ThrongInstance **out_instances, int32_t *out_count);
const char *throng_world_kind_name(const ThrongWorld *world, int32_t kind);
enum {
    THRONG_PURPOSE_NONE,
    THRONG_PURPOSE_WAITING,
    THRONG_PURPOSE_ORDER,
    THRONG_PURPOSE_PATH,
    THRONG_PURPOSE_LED,
    THRONG_PURPOSE_STEERING
};
typedef int32_t ThrongPurpose;
typedef struct ThrongReading {
    double x, y;
    double target_x, target_y;
    float vx, vy, radius, free_speed;
    float wall;
    float overlap;
    int32_t kind;
    uint32_t behaviors;
    uint8_t neighbors;
    uint8_t touching;
    uint8_t purpose;
    uint8_t status;
    uint8_t tier;
    bool alive;
    bool flying, has_target;
    bool own_steering;
    uint8_t floor, target_floor;
    uint8_t reserved[5];
} ThrongReading;
ThrongStatus throng_world_survey(ThrongWorld *world, const ThrongAgentId *ids, int32_t count,
                                            ThrongReading *out_readings);
typedef struct ThrongSpawnerInfo {
    uint32_t size;
    int32_t population;
    int32_t missing;
    bool running;
    bool replacing;
    const char *kind;
    double rate;
    double x, y;
    const char *floor;
} ThrongSpawnerInfo;
ThrongStatus throng_world_spawner_info(ThrongWorld *world, const char *name, ThrongSpawnerInfo *info);
enum { THRONG_MAX_RECORDING_BYTES = 2000000000, THRONG_MAX_NOTES_BYTES = 4000000, THRONG_MAX_PLAYBACKS = 127 };
typedef int32_t ThrongRecorderId;
typedef int32_t ThrongPlaybackId;
enum {
    THRONG_FORMAT_RECORDING,
    THRONG_FORMAT_TRAJECTORIES
};
typedef int32_t ThrongFormat;
typedef struct ThrongRecorderDef {
    uint32_t size;
    ThrongFormat format;
    const char *file;
    const char *notes;
    double max_bytes;
    int32_t rate;
} ThrongRecorderDef;
typedef struct ThrongRecorderInfo {
    uint32_t size;
    int32_t frames;
    double seconds;
    double byte_count;
    const uint8_t *bytes;
    bool full;
} ThrongRecorderInfo;
void throng_recorder_def_init(ThrongRecorderDef *def, uint32_t size);
ThrongStatus throng_world_record(ThrongWorld *world, const ThrongRecorderDef *def, ThrongRecorderId *out_id);
ThrongStatus throng_recorder_info(ThrongWorld *world, ThrongRecorderId id, ThrongRecorderInfo *info);
ThrongStatus throng_recorder_finish(ThrongWorld *world, ThrongRecorderId id, ThrongRecorderInfo *info);
ThrongStatus throng_recorder_discard(ThrongWorld *world, ThrongRecorderId id);
typedef struct ThrongRecording ThrongRecording;
typedef struct ThrongRecordingDef {
    uint32_t size;
    const void *bytes;
    size_t byte_count;
    ThrongAllocate *allocate;
    ThrongRelease *release;
    void *allocator_context;
} ThrongRecordingDef;
typedef struct ThrongRecordingInfo {
    uint32_t size;
    int32_t version, rate, frames, most_people;
    int32_t thing_count, kind_count;
    const char *const *kinds;
    const char *notes;
    double seconds;
    double x, y, w, h, meter;
} ThrongRecordingInfo;
typedef struct ThrongRecordedThing {
    uint32_t size;
    ThrongThing thing;
    int32_t shape_count;
    const ThrongShape *shapes;
    const char *name;
    double cost;
    double begins, ends;
    bool open;
    const char *floor;
    double speed, direction_x, direction_y, carry_x, carry_y;
} ThrongRecordedThing;
typedef struct ThrongRecordedFloors {
    uint32_t size;
    int32_t floor_count, seam_count, link_count;
    const ThrongFloorDef *floors;
    const ThrongSeamDef *seams;
    const ThrongLinkDef *links;
    double begins, ends;
} ThrongRecordedFloors;
void throng_recording_def_init(ThrongRecordingDef *def, uint32_t size);
ThrongStatus throng_recording_open(const ThrongRecordingDef *def, ThrongRecording **out_recording,
                                              char *out_message, size_t message_size);
void throng_recording_close(ThrongRecording *recording);
ThrongStatus throng_recording_info(const ThrongRecording *recording, ThrongRecordingInfo *info);
ThrongStatus throng_recording_thing_at(const ThrongRecording *recording, int32_t index,
                                                  ThrongRecordedThing *info);
ThrongStatus throng_recording_floors(const ThrongRecording *recording, double seconds,
                                                ThrongRecordedFloors *info);
typedef struct ThrongPlaybackDef {
    uint32_t size;
    bool loop;
    bool paused;
    double time;
    double speed;
    double angle;
    double x, y;
} ThrongPlaybackDef;
void throng_playback_def_init(ThrongPlaybackDef *def, uint32_t size);
ThrongStatus throng_world_play(ThrongWorld *world, ThrongRecording *recording, const ThrongPlaybackDef *def,
                                          ThrongPlaybackId *out_id);
ThrongStatus throng_playback_get(ThrongWorld *world, ThrongPlaybackId id, ThrongPlaybackDef *out_def);
ThrongStatus throng_playback_set(ThrongWorld *world, ThrongPlaybackId id, const ThrongPlaybackDef *def);
ThrongStatus throng_playback_stop(ThrongWorld *world, ThrongPlaybackId id);
enum {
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
    THRONG_OVERLAY_TIMING,
    THRONG_OVERLAY_INCIDENTS,
    THRONG_OVERLAY_COUNT
};
typedef int32_t ThrongOverlay;
enum {
    THRONG_MARK_LINE,
    THRONG_MARK_TRIANGLE,
    THRONG_MARK_BOX,
    THRONG_MARK_RING,
    THRONG_MARK_DISC,
    THRONG_MARK_TEXT
};
typedef int32_t ThrongMarkShape;
typedef struct ThrongMark {
    double x, y, x2, y2, x3, y3, radius;
    const char *text;
    float width;
    float opacity;
    uint32_t color;
    uint8_t shape;
    uint8_t overlay;
    uint8_t entry;
    uint8_t reserved[9];
} ThrongMark;
typedef struct ThrongOverlayDef {
    uint32_t size;
    uint32_t overlays;
    const ThrongViewDef *view;
    ThrongAgentId agent;
    const char *kind;
    double pixel;
    int32_t max_agents;
    int32_t max_marks;
} ThrongOverlayDef;
typedef struct ThrongMarks {
    uint32_t size;
    int32_t count;
    const ThrongMark *marks;
    uint32_t cut_short;
} ThrongMarks;
void throng_overlay_def_init(ThrongOverlayDef *def, uint32_t size);
ThrongStatus throng_world_overlays(ThrongWorld *world, const ThrongOverlayDef *request,
                                              ThrongMarks *out_marks);
const char *throng_overlay_name(ThrongOverlay overlay);
const char *throng_overlay_legend(ThrongOverlay overlay, int32_t entry, uint32_t *out_color);
enum {
    THRONG_ORDER_NONE,
    THRONG_ORDER_GO,
    THRONG_ORDER_FOLLOW,
    THRONG_ORDER_LEAVE,
    THRONG_ORDER_SQUAD
};
typedef int32_t ThrongOrderType;
enum {
    THRONG_GUIDANCE_NONE,
    THRONG_GUIDANCE_STRAIGHT,
    THRONG_GUIDANCE_FIELD,
    THRONG_GUIDANCE_ROUTE,
    THRONG_GUIDANCE_PATH,
    THRONG_GUIDANCE_SQUAD
};
typedef int32_t ThrongGuidance;
typedef struct ThrongOrderInfo {
    uint32_t size;
    ThrongOrderType type;
    ThrongGuidance guidance;
    bool on_routine;
    const char *name;
    ThrongAgentId agent;
    double x, y;
    double lingers;
    double wish_x, wish_y;
    double dodge_x, dodge_y;
    const char *floor;
} ThrongOrderInfo;
ThrongStatus throng_agent_order_info(ThrongWorld *world, ThrongAgentId id, ThrongOrderInfo *info);
typedef struct ThrongFile {
    int64_t size;
    int64_t handle;
    bool is_open;
} ThrongFile;
ThrongStatus throng_file_open(const char *path, ThrongFile *out_file, char *out_message,
                                         size_t message_size);
ThrongStatus throng_file_read(ThrongFile *file, void *bytes, size_t room, size_t *out_count,
                                         char *out_message, size_t message_size);
void throng_file_close(ThrongFile *file);
ThrongStatus throng_file_write(const char *path, const void *bytes, size_t count, char *out_message,
                                          size_t message_size);
size_t throng_folder_list(const char *path, const char *ending, char *out_names, size_t size);
double throng_thread_milliseconds(void);
typedef struct ThrongStats {
    uint32_t size;
    int32_t agents, hero, mid, background, bodies;
    int32_t fields, fields_pending;
    int32_t threads;
    ThrongSimd simd;
    double bytes;
    double allocations;
    double tick_ms, admit_ms, sort_ms, aim_ms, avoid_ms, move_ms, report_ms;
    double background_ms;
    int32_t routes_pending;
    bool shedding;
    double shed_demoted;
    double shed_skipped;
    int32_t flyers;
    double flight_ms;
} ThrongStats;
ThrongStatus throng_world_stats(const ThrongWorld *world, ThrongStats *stats);
]],
}
