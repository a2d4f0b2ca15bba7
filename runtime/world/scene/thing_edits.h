/* Things change in steps, so that a whole scene can be refused with nothing changed: whatever can fail comes before
 * thing_commit. */
#ifndef THRONG_SCENE_THING_EDITS_H
#define THRONG_SCENE_THING_EDITS_H

#include "crowd/defs/things.h"
#include "level/walls/index_cost.h"

static inline int32_t things_limit(ThrongThing type) { return type == THRONG_THING_OBSTACLE ? 2000000 : 65536; }

/* Refuses a world that would have so many of a type. */
ThrongStatus things_check_count(ThrongWorld *world, ThrongThing type, int64_t count);

/* The name that item `index` of an array of defs gives, which may be NULL. */
ThrongStatus thing_read_name(ThrongWorld *world, ThrongThing type, const void *defs, int32_t index,
                             const char **out_text);

/* Checks item `index`, and makes a thing that is not yet part of the world. */
ThrongStatus thing_read(ThrongWorld *world, ThrongThing type, const void *defs, int32_t index, Thing **out_thing);

/* Adds an obstacle, which was item `index`, to the burden, and refuses one that is too much. */
ThrongStatus thing_weigh(ThrongWorld *world, const Thing *thing, int32_t index, IndexCost *index_cost);

/* Enters a weighed obstacle or an area into the level; a door takes over the state of the one it replaces. */
ThrongStatus thing_stage(ThrongWorld *world, Thing *thing);

/* For a thing that is not in the world's lists. NULL is fine. */
void thing_free(ThrongWorld *world, Thing *thing);

/* Replaces the thing of the same name, if any. Its list must have room. */
void thing_commit(ThrongWorld *world, Thing *thing);
void thing_remove(ThrongWorld *world, Thing *thing);

/* `word` is what the message calls it; NULL for its type's own. */
ThrongStatus thing_find(ThrongWorld *world, ThrongThing type, const char *word, const char *name, Thing **out_thing);

/* Brings agents up to date after things of those types, a bit to each, have been committed or removed. */
void things_settle(ThrongWorld *world, uint32_t types);

#endif
