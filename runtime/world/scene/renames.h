/* Tells which of the things that a scene drops have come back in it under another name. */
#ifndef THRONG_SCENE_RENAMES_H
#define THRONG_SCENE_RENAMES_H

#include "crowd/defs/targets.h"
#include "world/readers/declarations.h"

typedef struct Rename {
    ThrongThing type;
    Name *from, *to; /* without `to`, it may have been renamed but nobody can tell to what */
    bool of_place;   /* `from` meant this thing as a place, and `to` meant no place */
    bool unedited;   /* the scene says the same of it as before */
} Rename;

typedef ARRAY(Rename) RenameList;

typedef struct Renames {
    RenameList list;
    Table index; /* places in the list, counted from 1, by the old name and by the new */
} Renames;

/* For a scene that is being checked. `changed` has its things that are new or changed, in order of type. It also lists,
 * without `to`, the kinds and spawners whose fate is unclear. False when memory runs out. */
bool renames_find(Renames *renames, Memory *memory, const Things *things, const Declarations *declarations,
                  Thing *const *changed, int32_t count);
void renames_free(Renames *renames, Memory *memory);

/* The rename that gave a thing that name, or NULL. */
const Rename *rename_to(const Renames *renames, const Name *name, ThrongThing type);
/* What the thing of that name is now called. THRONG_THING_COUNT stands for a place: a goal, an area or a path. A NULL
 * name stays NULL. */
Name *renamed(const Renames *renames, const Name *name, ThrongThing type);
Place renamed_place(const Renames *renames, Place place);

#endif
