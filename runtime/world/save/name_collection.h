/* Frees the names that a world no longer uses, by mark and sweep. A name is in use if a snapshot would refer to it, so
 * the saved tables are the one list of references, and whoever holds a name counts none. */
#ifndef THRONG_SAVE_NAME_COLLECTION_H
#define THRONG_SAVE_NAME_COLLECTION_H

#include "world/step/world.h"

/* Before a tick, when no call holds a name. It never changes the run. */
void names_collect_if_due(ThrongWorld *world);

#endif
