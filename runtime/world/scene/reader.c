#include "world/scene/reader.h"

#include "crowd/tiers/tiers.h"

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

ThrongStatus read_length(const Reader *reader, const char *key, double value, double low, double high,
                         float *out_metres)
{
    const Units *units = reader->units;
    TRY(check_number(reader->error, key, value, low * units->meter, high * units->meter));
    *out_metres = (float)fmin(value / units->meter, FARTHEST);
    return THRONG_OK;
}

ThrongStatus read_point(const Reader *reader, const char *key, double x, double y, Vec2 *out_point)
{
    const Units *units = reader->units;
    if (!isfinite(x) || !isfinite(y))
        return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: must be finite, not %g, %g", key, isnan(x) ? NAN : x,
                    isnan(y) ? NAN : y);
    if (fmax(fabs(x - units->origin_x), fabs(y - units->origin_y)) > FARTHEST * units->meter)
        return FAIL(reader->error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is far off the map", key, x, y);
    *out_point = units_point_in(units, x, y);
    return THRONG_OK;
}

ThrongStatus check_on_map(const Reader *reader, const char *key, Vec2 point)
{
    const Units *units = reader->units;
    if (box_contains(level_bounds(reader->crowd->level), point)) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is off the map", key, units_x_out(units, point.x),
                units_y_out(units, point.y));
}

ThrongStatus read_point_on_map(const Reader *reader, const char *key, double x, double y, Vec2 *out_point)
{
    TRY(read_point(reader, key, x, y, out_point));
    return check_on_map(reader, key, *out_point);
}

ThrongStatus check_count(const Reader *reader, const char *key, int32_t count, const void *items)
{
    if (count < 0) return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: cannot be %d in number", key, count);
    if (count > 0 && !items) return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: must not be NULL", key);
    return THRONG_OK;
}

ThrongStatus check_tier(const Reader *reader, ThrongTier tier)
{
    if ((uint32_t)tier <= THRONG_TIER_BACKGROUND) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "tier: there is no tier %d", (int)tier);
}

static bool has_thing(const Reader *reader, const Name *name, ThrongThing type)
{
    return name && (reader->restoring || will_have_thing(reader->declarations, reader->things, name, type));
}

ThrongStatus read_name(const Reader *reader, const char *key, const char *text, ThrongThing type, Name **out_name)
{
    if (!text) return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: must not be NULL", key);
    const bool or_area = type == THRONG_THING_GOAL;
    *out_name = names_find(reader->names, text);
    if (has_thing(reader, *out_name, type) || (or_area && (has_thing(reader, *out_name, THRONG_THING_AREA) ||
                                                           has_thing(reader, *out_name, THRONG_THING_PATH))))
        return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_UNKNOWN_NAME, "%s: no %s is named '%s'", key,
                or_area ? "goal or area" : thing_word(type), text);
}

ThrongStatus read_names(const Reader *reader, const char *key, const char *const *texts, ThrongThing type,
                        const NameList **out_list)
{
    Name *name;
    for (const char *const *text = texts; *text; text++) TRY(read_name(reader, key, *text, type, &name));
    *out_list = names_add_list(reader->names, texts);
    return *out_list ? THRONG_OK : FAIL_MEMORY(reader->error);
}

ThrongStatus read_kind(const Reader *reader, const char *text, Kind **out_kind)
{
    Name *name = NULL;
    if (text) TRY(read_name(reader, "kind", text, THRONG_THING_KIND, &name));
    *out_kind = profiles_kind(reader->profiles, name);
    return THRONG_OK;
}

ThrongStatus read_place(const Reader *reader, const char *key, const ThrongPlace *given, Place *out_place)
{
    *out_place = (Place){.type = PLACE_NONE};
    int32_t slot;
    switch (given->type) {
    case THRONG_PLACE_NONE: return THRONG_OK;
    case THRONG_PLACE_POINT:
        out_place->type = PLACE_POINT;
        return read_point(reader, key, given->x, given->y, &out_place->point);
    case THRONG_PLACE_PATH:
        out_place->type = PLACE_PATH;
        if (given->name) return read_name(reader, key, given->name, THRONG_THING_PATH, &out_place->name);
        if (given->shape_count != 1 || !given->shapes || given->shapes->type != THRONG_SHAPE_LINE)
            return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: a path must be a name or one line", key);
        /* fall through */
    case THRONG_PLACE_SHAPES:
        if (given->type == THRONG_PLACE_SHAPES) out_place->type = PLACE_REGION;
        TRY_UNDER(reader->error,
                  region_create(reader->memory, reader->units, given->shapes, given->shape_count, reader->error,
                                &out_place->region),
                  "%s.", key);
        return THRONG_OK;
    case THRONG_PLACE_NAME:
        out_place->type = PLACE_NAME;
        return read_name(reader, key, given->name, THRONG_THING_GOAL, &out_place->name);
    case THRONG_PLACE_AGENT:
        if (!reader->restoring) TRY_UNDER(reader->error, read_agent_id(reader, given->agent, &slot), "%s: ", key);
        *out_place = (Place){PLACE_AGENT, .agent = given->agent};
        if (!reader->restoring) out_place->point = crowd_position(reader->crowd, slot);
        return THRONG_OK;
    }
    return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: there is no type of place %d", key, (int)given->type);
}

ThrongStatus read_point_or_agent(const Reader *reader, const char *key, const ThrongPlace *given, Vec2 *out_point,
                                 int32_t *out_slot)
{
    *out_slot = 0;
    if (given->type == THRONG_PLACE_POINT) return read_point(reader, key, given->x, given->y, out_point);
    if (given->type != THRONG_PLACE_AGENT)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: must be a point or an agent", key);
    TRY_UNDER(reader->error, read_agent_id(reader, given->agent, out_slot), "%s: ", key);
    *out_point = crowd_position(reader->crowd, *out_slot);
    return THRONG_OK;
}

ThrongStatus check_thing_type(const Reader *reader, ThrongThing type)
{
    if ((uint32_t)type < THRONG_THING_COUNT) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "thing: there is no type of thing %d", (int)type);
}

ThrongStatus find_thing(const Reader *reader, ThrongThing type, const char *word, const char *name, Thing **out_thing)
{
    TRY(check_thing_type(reader, type));
    if (!name) return FAIL(reader->error, THRONG_ERROR_INVALID, "name: must not be NULL");
    const Name *found = names_find(reader->names, name);
    *out_thing = found ? thing_named(reader->things, found, type) : NULL;
    if (*out_thing) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_UNKNOWN_NAME, "no %s is named '%s'", word ? word : thing_word(type), name);
}

ThrongStatus check_hero_limit(const Reader *reader, int32_t more)
{
    const Tiers *tiers = &reader->crowd->tiers;
    if (more <= tiers_hero_vacancies(reader->crowd)) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_LIMIT,
                "there are %d heroes already, and %d more would pass tiers.max_hero = %d",
                tiers->counts[THRONG_TIER_HERO], more, tiers->max_hero);
}

ThrongStatus read_agent_id(const Reader *reader, ThrongAgentId id, int32_t *out_slot)
{
    *out_slot = crowd_slot(reader->crowd, id);
    return *out_slot ? THRONG_OK : FAIL(reader->error, THRONG_ERROR_GONE, "agent %llu is gone", (unsigned long long)id);
}
