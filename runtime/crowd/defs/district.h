/* A district is a named part of the level that loads and unloads, with its people and its spawners. */
#ifndef THRONG_DEFS_DISTRICT_H
#define THRONG_DEFS_DISTRICT_H

#include "crowd/defs/names.h"

/* Where the foci were when they last counted. */
typedef enum Proximity { PROXIMITY_UNKNOWN, PROXIMITY_NEAR, PROXIMITY_FAR } Proximity;

typedef struct District {
    float load_within; /* m; infinite when only calls unload it */
    Proximity proximity;
    bool loaded;
} District;

static inline void district_take_over(District *district, const District *old)
{
    district->proximity = old->proximity;
    district->loaded = old->loaded;
}

/* A name that is no longer a district's is never loaded. */
static inline bool district_is_loaded(const Name *name)
{
    const Thing *thing = name->things[THRONG_THING_DISTRICT];
    return thing && thing->district->loaded;
}

#endif
