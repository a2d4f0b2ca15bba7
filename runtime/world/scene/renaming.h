/* Carries renames out: all that referred to a thing by its old name comes to refer to the new one. */
#ifndef THRONG_SCENE_RENAMING_H
#define THRONG_SCENE_RENAMING_H

#include "world/scene/thing_edits.h"

typedef struct MovedTarget {
    Target *target;
    Place place;
} MovedTarget;

typedef struct RewrittenKind {
    Thing *thing;
    Traits traits;
} RewrittenKind;

typedef struct RewrittenList {
    const NameList *from, *to;
} RewrittenList;

/* All zeros, apart from the editor, is one with nothing to do. */
typedef struct Renaming {
    SceneEditor *editor;
    Renames renames;
    Profile *changing; /* a list of the profiles that have been given a successor */
    ARRAY(MovedTarget) targets;
    ARRAY(RewrittenKind) kinds; /* those that calls made or changed */
    ARRAY(RewrittenList) exits; /* of scares */
} Renaming;

/* Before a new thing is staged in the level: gives it what the level needs of the one that it renames, if any. */
void renaming_inherit(const Renaming *renaming, Thing *thing);
/* All that can fail. The world stays as it is. */
ThrongStatus renaming_stage(Renaming *renaming);
/* Before the scene's things are committed, which then replace their predecessors as they would after any edit. Returns
 * the types whose agents have to be brought up to date, a bit for each. */
uint32_t renaming_commit(Renaming *renaming);
/* thing_commit, except that what calls did to a thing stands if the scene has changed only its name. Returns the thing
 * that the world then has. */
Thing *renaming_commit_thing(const Renaming *renaming, Thing *thing);
void renaming_free(Renaming *renaming);

#endif
