/* The calls for districts. */
#include "behavior/population/districts.h"
#include "world/scene/thing_edits.h"
#include "world/step/world.h"

ThrongStatus throng_world_load_district(ThrongWorld *world, const char *name, bool loaded)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Thing *thing;
    TRY(thing_find(world, THRONG_THING_DISTRICT, NULL, name, &thing));
    district_load(&world->population, thing, loaded);
    return THRONG_OK;
}

ThrongStatus throng_world_district_loaded(ThrongWorld *world, const char *name, bool *out_loaded)
{
    TRY(world_enter(world));
    NEED(world, out_loaded);
    Thing *thing;
    TRY(thing_find(world, THRONG_THING_DISTRICT, NULL, name, &thing));
    *out_loaded = thing->district->loaded;
    return THRONG_OK;
}
