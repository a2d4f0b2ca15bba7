/* Checks formations, and gives those of a scene to the squads. */
#ifndef THRONG_SCENE_FORMATIONS_H
#define THRONG_SCENE_FORMATIONS_H

#include "behavior/squads/squad.h"
#include "world/readers/reader.h"

/* The formation of that def or, without one, of that name. The caller releases it. */
ThrongStatus formation_pick(const Reader *reader, Squads *squads, const char *name, const ThrongFormationDef *def,
                            Formation **out_formation);

/* Reads a scene's formations into `staged`, and reserves memory for them in the squads that will take them. */
ThrongStatus formations_stage(const Reader *reader, Squads *squads, const ThrongSceneDef *scene, FormationList *staged);
/* Leaves the world's old ones in `staged`. A squad whose formation is no longer in the scene keeps it. */
void formations_commit(Squads *squads, FormationList *staged);

/* The slots of a pattern for that many members, as throng_formation_lay_out gives them. */
ThrongStatus formation_write_slots(const ThrongFormationDef *def, int32_t count, ThrongSlot *out_slots);

#endif
