#include "world/scene/defs.h"

#include <math.h>
#include <string.h>

enum { LEAST_SIZE = 8, MOST_SIZE = 4096 };

static ThrongStatus size_of(const void *def, uint32_t *out_size, Error *error)
{
    if (!def) return FAIL(error, THRONG_ERROR_INVALID, "def: must not be NULL");
    memcpy(out_size, def, sizeof *out_size);
    if (*out_size >= LEAST_SIZE && *out_size <= MOST_SIZE) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_INVALID, "size: must be the size of the struct, not %u", *out_size);
}

static void copy_past_size(void *to, const void *from, size_t size, size_t other_size)
{
    const size_t shared = size < other_size ? size : other_size;
    memcpy((char *)to + sizeof(uint32_t), (const char *)from + sizeof(uint32_t), shared - sizeof(uint32_t));
}

ThrongStatus def_read(void *defaults, size_t size, const void *items, int32_t index, Error *error)
{
    uint32_t stride;
    TRY(size_of(items, &stride, error));
    const char *item = (const char *)items + (size_t)index * stride;
    uint32_t own;
    TRY(size_of(item, &own, error));
    if (own != stride) return FAIL(error, THRONG_ERROR_INVALID, "size: must be %u like the first, not %u", stride, own);
    copy_past_size(defaults, item, size, stride);
    return THRONG_OK;
}

ThrongStatus def_write(void *out, const void *filled, size_t size, Error *error)
{
    uint32_t room;
    TRY(size_of(out, &room, error));
    copy_past_size(out, filled, size, room);
    return THRONG_OK;
}

static void init_def(void *def, uint32_t size, const void *defaults, size_t defaults_size)
{
    if (!def || size < sizeof size) return;
    memset(def, 0, size);
    memcpy(def, &size, sizeof size);
    copy_past_size(def, defaults, size, defaults_size);
}

#define DEFINE_INIT(function, Type, ...)                                                                               \
    void function(Type *def, uint32_t size) /* NOLINT(bugprone-macro-parentheses) */                                   \
    {                                                                                                                  \
        static const Type DEFAULTS = {__VA_ARGS__};                                                                    \
        init_def(def, size, &DEFAULTS, sizeof DEFAULTS);                                                               \
    }

DEFINE_INIT(throng_behavior_def_init, ThrongBehaviorDef, .weight = 1, .field_of_view = NAN, .distance = NAN,
            .lookahead = NAN, .jitter = NAN, .whiskers = 3)
DEFINE_INIT(throng_steering_def_init, ThrongSteeringDef, 0)
DEFINE_INIT(throng_routine_def_init, ThrongRoutineDef, 0)
DEFINE_INIT(throng_flight_def_init, ThrongFlightDef, .min_speed = -1, .turn_rate = 2, .climb_rate = -1)
DEFINE_INIT(throng_traits_def_init, ThrongTraitsDef, 0)
DEFINE_INIT(throng_obstacle_def_init, ThrongObstacleDef, .debounce = 2, .height = -1)
DEFINE_INIT(throng_area_def_init, ThrongAreaDef, .cost = 1)
DEFINE_INIT(throng_goal_def_init, ThrongGoalDef, 0)
DEFINE_INIT(throng_kind_def_init, ThrongKindDef, 0)
DEFINE_INIT(throng_spawner_def_init, ThrongSpawnerDef, .enabled = true)
DEFINE_INIT(throng_path_def_init, ThrongPathDef, 0)
DEFINE_INIT(throng_path_query_def_init, ThrongPathQueryDef, 0)
DEFINE_INIT(throng_tiers_def_init, ThrongTiersDef, .promote = -1, .demote = -1, .max_hero = -1, .max_mid = -1,
            .hero_rate = 30, .mid_rate = 10, .background_rate = 2)
DEFINE_INIT(throng_district_def_init, ThrongDistrictDef, .load_within = INFINITY)
DEFINE_INIT(throng_formation_def_init, ThrongFormationDef, 0)
DEFINE_INIT(throng_squad_def_init, ThrongSquadDef, .heading = NAN)
DEFINE_INIT(throng_squad_order_def_init, ThrongSquadOrderDef, .heading = NAN)
DEFINE_INIT(throng_scene_def_init, ThrongSceneDef, .meter = 1)
DEFINE_INIT(throng_world_def_init, ThrongWorldDef, 0)
DEFINE_INIT(throng_spawn_def_init, ThrongSpawnDef, .heading = NAN)
DEFINE_INIT(throng_change_def_init, ThrongChangeDef, 0)
DEFINE_INIT(throng_incident_def_init, ThrongIncidentDef, 0)
DEFINE_INIT(throng_filter_def_init, ThrongFilterDef, 0)
DEFINE_INIT(throng_recorder_def_init, ThrongRecorderDef, 0)
DEFINE_INIT(throng_recording_def_init, ThrongRecordingDef, 0)
DEFINE_INIT(throng_playback_def_init, ThrongPlaybackDef, .speed = 1)
DEFINE_INIT(throng_overlay_def_init, ThrongOverlayDef, .max_agents = 1000, .max_marks = 30000)
DEFINE_INIT(throng_view_def_init, ThrongViewDef, .whole = true, .alpha = -1)
