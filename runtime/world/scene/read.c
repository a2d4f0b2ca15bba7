#include "world/scene/read.h"

#include "world/step/world.h"

static const double FARTHEST = 1e7; /* m from the level's centre */

const char *thing_word(ThrongThing type)
{
    static const char *const WORDS[THRONG_THING_COUNT] = {"obstacle", "area", "goal",    "kind",
                                                          "spawner",  "path", "district"};
    return WORDS[type];
}

ThrongStatus check_range(Error *error, const char *key, ThrongRange range, double low, double high)
{
    TRY(check_number(error, key, range.low, low, high));
    TRY(check_number(error, key, range.high, low, high));
    if (range.low <= range.high) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_INVALID, "%s: must run from low to high, not from %g to %g", key, range.low,
                range.high);
}

ThrongStatus read_length(ThrongWorld *world, const char *key, double value, double low, double high, float *out_metres)
{
    const Units *units = &world->crowd.units;
    TRY(check_number(&world->error, key, value, low * units->meter, high * units->meter));
    *out_metres = (float)fmin(value / units->meter, FARTHEST);
    return THRONG_OK;
}

ThrongStatus read_point(ThrongWorld *world, const char *key, double x, double y, Vec2 *out_point)
{
    const Units *units = &world->crowd.units;
    if (!isfinite(x) || !isfinite(y))
        return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: must be finite, not %g, %g", key, isnan(x) ? NAN : x,
                    isnan(y) ? NAN : y);
    if (fmax(fabs(x - units->origin_x), fabs(y - units->origin_y)) > FARTHEST * units->meter)
        return FAIL(&world->error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is far off the map", key, x, y);
    *out_point = units_point_in(units, x, y);
    return THRONG_OK;
}

ThrongStatus check_on_map(ThrongWorld *world, const char *key, Vec2 point)
{
    const Units *units = &world->crowd.units;
    if (box_contains(level_bounds(world->level), point)) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is off the map", key, units_x_out(units, point.x),
                units_y_out(units, point.y));
}

ThrongStatus read_point_on_map(ThrongWorld *world, const char *key, double x, double y, Vec2 *out_point)
{
    TRY(read_point(world, key, x, y, out_point));
    return check_on_map(world, key, *out_point);
}

ThrongStatus check_count(ThrongWorld *world, const char *key, int32_t count, const void *items)
{
    if (count < 0) return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: cannot be %d in number", key, count);
    if (count > 0 && !items) return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: must not be NULL", key);
    return THRONG_OK;
}

ThrongStatus check_tier(ThrongWorld *world, ThrongTier tier)
{
    if ((uint32_t)tier <= THRONG_TIER_BACKGROUND) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_INVALID, "tier: there is no tier %d", (int)tier);
}

static bool has_thing(const ThrongWorld *world, const Name *name, ThrongThing type)
{
    return name && (world->restoring || will_have_thing(&world->declarations, &world->things, name, type));
}

ThrongStatus read_name(ThrongWorld *world, const char *key, const char *text, ThrongThing type, Name **out_name)
{
    if (!text) return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: must not be NULL", key);
    const bool or_area = type == THRONG_THING_GOAL;
    *out_name = names_find(&world->names, text);
    if (has_thing(world, *out_name, type) ||
        (or_area && (has_thing(world, *out_name, THRONG_THING_AREA) || has_thing(world, *out_name, THRONG_THING_PATH))))
        return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_UNKNOWN_NAME, "%s: no %s is named '%s'", key,
                or_area ? "goal or area" : thing_word(type), text);
}

ThrongStatus read_names(ThrongWorld *world, const char *key, const char *const *texts, ThrongThing type,
                        const NameList **out_list)
{
    Name *name;
    for (const char *const *text = texts; *text; text++) TRY(read_name(world, key, *text, type, &name));
    *out_list = names_add_list(&world->names, texts);
    return *out_list ? THRONG_OK : FAIL_MEMORY(&world->error);
}

ThrongStatus read_kind(ThrongWorld *world, const char *text, Kind **out_kind)
{
    Name *name = NULL;
    if (text) TRY(read_name(world, "kind", text, THRONG_THING_KIND, &name));
    *out_kind = profiles_kind(&world->crowd.profiles, name);
    return THRONG_OK;
}

ThrongStatus read_place(ThrongWorld *world, const char *key, const ThrongPlace *given, Place *out_place)
{
    *out_place = (Place){.type = PLACE_NONE};
    int32_t slot;
    switch (given->type) {
    case THRONG_PLACE_NONE: return THRONG_OK;
    case THRONG_PLACE_POINT:
        out_place->type = PLACE_POINT;
        return read_point(world, key, given->x, given->y, &out_place->point);
    case THRONG_PLACE_PATH:
        out_place->type = PLACE_PATH;
        if (given->name) return read_name(world, key, given->name, THRONG_THING_PATH, &out_place->name);
        if (given->shape_count != 1 || !given->shapes || given->shapes->type != THRONG_SHAPE_LINE)
            return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: a path must be a name or one line", key);
        /* fall through */
    case THRONG_PLACE_SHAPES:
        if (given->type == THRONG_PLACE_SHAPES) out_place->type = PLACE_REGION;
        TRY_UNDER(world,
                  region_create(&world->memory, &world->crowd.units, given->shapes, given->shape_count, &world->error,
                                &out_place->region),
                  "%s.", key);
        return THRONG_OK;
    case THRONG_PLACE_NAME:
        out_place->type = PLACE_NAME;
        return read_name(world, key, given->name, THRONG_THING_GOAL, &out_place->name);
    case THRONG_PLACE_AGENT:
        if (!world->restoring) TRY_UNDER(world, world_find_agent(world, given->agent, &slot), "%s: ", key);
        *out_place = (Place){PLACE_AGENT, .agent = given->agent};
        if (!world->restoring) out_place->point = crowd_position(&world->crowd, slot);
        return THRONG_OK;
    }
    return FAIL(&world->error, THRONG_ERROR_INVALID, "%s: there is no type of place %d", key, (int)given->type);
}
