#include "world/readers/defs.h"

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
    uint32_t out_size;
    TRY(size_of(out, &out_size, error));
    copy_past_size(out, filled, size, out_size);
    return THRONG_OK;
}

void def_init(void *def, uint32_t size, const void *defaults, size_t defaults_size)
{
    if (!def || size < sizeof size) return;
    memset(def, 0, size);
    memcpy(def, &size, sizeof size);
    copy_past_size(def, defaults, size, defaults_size);
}

const DefaultDefs DEFAULT_DEFS = {
    .behavior = {.size = sizeof(ThrongBehaviorDef),
                 .weight = 1,
                 .field_of_view = NAN,
                 .distance = NAN,
                 .lookahead = NAN,
                 .jitter = NAN,
                 .whiskers = 3,
                 .weight_high = NAN,
                 .radius_high = NAN,
                 .field_of_view_high = NAN,
                 .distance_high = NAN,
                 .lookahead_high = NAN,
                 .jitter_high = NAN},
    .steering = {.size = sizeof(ThrongSteeringDef)},
    .routine = {.size = sizeof(ThrongRoutineDef)},
    .flight = {.size = sizeof(ThrongFlightDef), .min_speed = -1, .turn_rate = 2, .climb_rate = -1},
    .traits = {.size = sizeof(ThrongTraitsDef)},
    .obstacle = {.size = sizeof(ThrongObstacleDef), .debounce = 2, .height = -1, .cost = -1},
    .area = {.size = sizeof(ThrongAreaDef), .cost = 1, .speed = 1},
    .goal = {.size = sizeof(ThrongGoalDef)},
    .kind = {.size = sizeof(ThrongKindDef)},
    .spawner = {.size = sizeof(ThrongSpawnerDef), .enabled = true},
    .path = {.size = sizeof(ThrongPathDef)},
    .path_query = {.size = sizeof(ThrongPathQueryDef)},
    .tiers = {.size = sizeof(ThrongTiersDef),
              .promote = -1,
              .demote = -1,
              .max_hero = -1,
              .max_mid = -1,
              .hero_rate = 30,
              .mid_rate = 10,
              .background_rate = 2},
    .district = {.size = sizeof(ThrongDistrictDef), .load_within = INFINITY},
    .floor = {.size = sizeof(ThrongFloorDef)},
    .seam = {.size = sizeof(ThrongSeamDef), .depth = 1.5},
    .link = {.size = sizeof(ThrongLinkDef), .duration = -1, .open = true},
    .formation = {.size = sizeof(ThrongFormationDef)},
    .squad = {.size = sizeof(ThrongSquadDef), .heading = NAN},
    .squad_order = {.size = sizeof(ThrongSquadOrderDef), .heading = NAN},
    .scene = {.size = sizeof(ThrongSceneDef), .meter = 1},
    .world = {.size = sizeof(ThrongWorldDef)},
    .spawn = {.size = sizeof(ThrongSpawnDef), .heading = NAN},
    .change = {.size = sizeof(ThrongChangeDef)},
    .incident = {.size = sizeof(ThrongIncidentDef)},
    .filter = {.size = sizeof(ThrongFilterDef), .field_of_view = NAN},
    .blast = {.size = sizeof(ThrongBlastDef)},
    .cast = {.size = sizeof(ThrongCastDef)},
    .recorder = {.size = sizeof(ThrongRecorderDef)},
    .recording = {.size = sizeof(ThrongRecordingDef)},
    .playback = {.size = sizeof(ThrongPlaybackDef), .speed = 1},
    .overlay = {.size = sizeof(ThrongOverlayDef), .max_agents = 1000, .max_marks = 30000},
    .view = {.size = sizeof(ThrongViewDef), .whole = true, .alpha = -1},
};
