/* The defaults of def structs, and copying them at whatever size the host was built with. */
#ifndef THRONG_READERS_DEFS_H
#define THRONG_READERS_DEFS_H

#include "base/core/error.h"

typedef struct DefaultDefs {
    ThrongBehaviorDef behavior;
    ThrongSteeringDef steering;
    ThrongRoutineDef routine;
    ThrongFlightDef flight;
    ThrongTraitsDef traits;
    ThrongObstacleDef obstacle;
    ThrongAreaDef area;
    ThrongGoalDef goal;
    ThrongKindDef kind;
    ThrongSpawnerDef spawner;
    ThrongPathDef path;
    ThrongPathQueryDef path_query;
    ThrongTiersDef tiers;
    ThrongDistrictDef district;
    ThrongFloorDef floor;
    ThrongSeamDef seam;
    ThrongLinkDef link;
    ThrongFormationDef formation;
    ThrongSquadDef squad;
    ThrongSquadOrderDef squad_order;
    ThrongSceneDef scene;
    ThrongWorldDef world;
    ThrongSpawnDef spawn;
    ThrongChangeDef change;
    ThrongIncidentDef incident;
    ThrongFilterDef filter;
    ThrongBlastDef blast;
    ThrongCastDef cast;
    ThrongRecorderDef recorder;
    ThrongRecordingDef recording;
    ThrongPlaybackDef playback;
    ThrongOverlayDef overlay;
    ThrongViewDef view;
} DefaultDefs;

extern const DefaultDefs DEFAULT_DEFS;

/* Fills a def of the host's, which is `size` bytes long, with its defaults. */
void def_init(void *def, uint32_t size, const void *defaults, size_t defaults_size);

/* Copies item `index` of an array of defs over `defaults`, as far as both know the struct. */
ThrongStatus def_read(void *defaults, size_t size, const void *items, int32_t index, Error *error);

/* Declares `name` and reads into it. */
#define READ_DEF(Type, name, defaults, items, index, error)                                                            \
    Type name = defaults; /* NOLINT(bugprone-macro-parentheses) */                                                     \
    TRY(def_read(&(name), sizeof(name), items, index, error))

/* Fills a struct of the host's, whose `size` is set, as far as both know it. */
ThrongStatus def_write(void *out, const void *filled, size_t size, Error *error);

#endif
