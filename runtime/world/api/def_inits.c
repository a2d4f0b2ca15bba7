/* The calls that fill a def with its defaults. */
#include "world/readers/defs.h"

#define DEFINE_INIT(name, Type)                                                                                        \
    void throng_##name##_def_init(Type *def, uint32_t size) /* NOLINT(bugprone-macro-parentheses) */                   \
    {                                                                                                                  \
        def_init(def, size, &DEFAULT_DEFS.name, sizeof DEFAULT_DEFS.name);                                             \
    }

DEFINE_INIT(behavior, ThrongBehaviorDef)
DEFINE_INIT(steering, ThrongSteeringDef)
DEFINE_INIT(routine, ThrongRoutineDef)
DEFINE_INIT(flight, ThrongFlightDef)
DEFINE_INIT(traits, ThrongTraitsDef)
DEFINE_INIT(obstacle, ThrongObstacleDef)
DEFINE_INIT(area, ThrongAreaDef)
DEFINE_INIT(goal, ThrongGoalDef)
DEFINE_INIT(kind, ThrongKindDef)
DEFINE_INIT(spawner, ThrongSpawnerDef)
DEFINE_INIT(path, ThrongPathDef)
DEFINE_INIT(path_query, ThrongPathQueryDef)
DEFINE_INIT(tiers, ThrongTiersDef)
DEFINE_INIT(district, ThrongDistrictDef)
DEFINE_INIT(floor, ThrongFloorDef)
DEFINE_INIT(seam, ThrongSeamDef)
DEFINE_INIT(link, ThrongLinkDef)
DEFINE_INIT(formation, ThrongFormationDef)
DEFINE_INIT(squad, ThrongSquadDef)
DEFINE_INIT(squad_order, ThrongSquadOrderDef)
DEFINE_INIT(scene, ThrongSceneDef)
DEFINE_INIT(world, ThrongWorldDef)
DEFINE_INIT(spawn, ThrongSpawnDef)
DEFINE_INIT(change, ThrongChangeDef)
DEFINE_INIT(incident, ThrongIncidentDef)
DEFINE_INIT(filter, ThrongFilterDef)
DEFINE_INIT(blast, ThrongBlastDef)
DEFINE_INIT(cast, ThrongCastDef)
DEFINE_INIT(recorder, ThrongRecorderDef)
DEFINE_INIT(recording, ThrongRecordingDef)
DEFINE_INIT(playback, ThrongPlaybackDef)
DEFINE_INIT(overlay, ThrongOverlayDef)
DEFINE_INIT(view, ThrongViewDef)
