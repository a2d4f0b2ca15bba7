#include "world/readers/reader.h"

#include "crowd/floors/floor_walls.h"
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

ThrongStatus read_real_point(const Reader *reader, const char *key, double x, double y, Vec2 *out_point)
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

/* ---- Floors ---- */

Reader reader_beside(const Reader *reader, Vec2 point)
{
    Reader beside = *reader;
    if (!reader_floors(reader)) return beside;
    const Location location = floors_locate(reader_floors(reader), point);
    beside.exactly = beside.by_height = false;
    beside.surface = location.surface;
    beside.height = location.z;
    beside.has_height = true;
    return beside;
}

Reader reader_for_newcomers(const Reader *reader, const Place *at)
{
    /* The things of a scene that is being checked are not in the world yet. */
    if (at->type == PLACE_NAME && reader->declarations->staging) return *reader;
    const Region *region = place_region(reader->things, at);
    return reader_beside(reader, region && reader_floors(reader) ? region_middle(region) : at->point);
}

ThrongStatus read_surface(const Reader *reader, const char *text, int32_t *out_surface)
{
    const Name *name = names_find(reader->names, text);
    *out_surface = strcmp(text, "ground") == 0 ? GROUND_FLOOR : floors_surface_named(reader_floors(reader), name);
    if (*out_surface != NO_SURFACE) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_UNKNOWN_NAME, "floor: no floor is named '%s'", text);
}

Link *find_link(const Reader *reader, const char *text)
{
    const int32_t surface =
        text ? floors_surface_named(reader->crowd->floors, names_find(reader->names, text)) : NO_SURFACE;
    return surface == NO_SURFACE ? NULL : surface_link(reader->crowd->floors, surface);
}

ThrongStatus reader_on_floor(const Reader *reader, ThrongFloorRef floor, Reader *out_reader)
{
    *out_reader = *reader;
    if (!floor.name && !floor_is_by_z(floor)) return THRONG_OK;
    out_reader->exactly = floor.name != NULL;
    out_reader->by_height = !floor.name;
    if (!floor.name) return read_length(reader, "z", floor.z, -FARTHEST, FARTHEST, &out_reader->height);
    TRY(read_surface(reader, floor.name, &out_reader->surface));
    if (!reader_floors(reader) || surface_is_ground(reader_floors(reader), out_reader->surface)) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "floor: nothing can be put on the link '%s'", floor.name);
}

int32_t reader_surface(const Reader *reader, Vec2 real)
{
    const Floors *floors = reader_floors(reader);
    if (!floors || reader->exactly) return reader->surface;
    if (reader->by_height) return floors_surface_near(floors, real, reader->height, true);
    return floors_surface_under(floors, reader->surface, real, reader->has_height ? reader->height : NAN);
}

/* What a snapshot holds lies in the plane already. */
static const Floors *floors_to_put_on(const Reader *reader)
{
    return reader->restoring || reader->keeps_real ? NULL : reader_floors(reader);
}

static ThrongStatus read_point(const Reader *reader, const char *key, double x, double y, Vec2 *out_point)
{
    const Floors *floors = floors_to_put_on(reader);
    TRY(read_real_point(reader, key, x, y, out_point));
    if (floors) *out_point = surface_point(floors, reader_surface(reader, *out_point), *out_point);
    return THRONG_OK;
}

static ThrongStatus read_shapes(const Reader *reader, const ThrongPlace *given, Region **out_region)
{
    const Floors *floors = floors_to_put_on(reader);
    Region *real;
    TRY(region_create(reader->memory, reader->units, given->shapes, given->shape_count, reader->error, &real));
    if (!floors) return *out_region = real, THRONG_OK;
    const int32_t surface = reader_surface(reader, region_middle(real));
    const ThrongStatus status =
        given->type == THRONG_PLACE_PATH /* cut, it would no longer be one line */
            ? region_move(floors, real, floors_surface(floors, surface)->slot.shift, reader->error, out_region)
            : surface_fit_region(floors, surface, real, FIT_GROUND, reader->error, out_region);
    region_release(real);
    return status;
}

ThrongStatus check_reaches_floor(const Reader *reader, const char *key, int32_t surface, const Region *region,
                                 Vec2 point)
{
    const Floors *floors = floors_to_put_on(reader);
    if (!floors || surface_link(floors, surface)) return THRONG_OK;
    const Floor *floor = &floors->floors.items[surface];
    if (region ? floor_is_near(floor, region, LONGEST_LANDING) : floor_distance(floor, point) <= LONGEST_LANDING)
        return THRONG_OK;
    const Vec2 at = region ? region_middle(region) : point;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: at %g, %g it lies off the floor '%s'", key,
                (float)units_x_out(reader->units, at.x), (float)units_y_out(reader->units, at.y),
                floor->surface.name->text);
}

ThrongStatus check_place_reaches_floor(const Reader *reader, const char *key, const ThrongPlace *given)
{
    if (!floors_to_put_on(reader) || given->type == THRONG_PLACE_PATH) return THRONG_OK;
    Reader real = *reader;
    if (place_says_floor(given)) TRY(reader_on_floor(reader, (ThrongFloorRef){given->name, given->z, true}, &real));
    real.keeps_real = true;
    Place place;
    TRY(read_place(&real, key, given, &place));
    if (!place.region && place.type != PLACE_POINT) return THRONG_OK;
    const int32_t surface = reader_surface(&real, place.region ? region_middle(place.region) : place.point);
    const ThrongStatus status = check_reaches_floor(reader, key, surface, place.region, place.point);
    region_release(place.region);
    return status;
}

static ThrongStatus check_real_on_map(const Reader *reader, const char *key, Vec2 real)
{
    const Units *units = reader->units;
    if (box_contains(crowd_bounds(reader->crowd), real)) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is off the map", key, units_x_out(units, real.x),
                units_y_out(units, real.y));
}

ThrongStatus check_on_map(const Reader *reader, const char *key, Vec2 point)
{
    return check_real_on_map(reader, key, floors_real_position(reader->crowd->floors, point));
}

/* ---- Counts, names and places ---- */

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

/* A program that knows no floors may leave anything in the fields that its type of place does not have. */
static ThrongStatus check_says_no_floor(const Reader *reader, const char *key, const ThrongPlace *given)
{
    const bool is_point = given->type == THRONG_PLACE_POINT;
    if (!reader_floors(reader) || (!is_point && given->type != THRONG_PLACE_SHAPES) || !place_has_floor_fields(given))
        return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "%s.type: must be THRONG_PLACE_FLOOR_%s for a place with a %s",
                key, is_point ? "POINT" : "SHAPES", given->name ? "name" : "z");
}

ThrongStatus read_place(const Reader *reader, const char *key, const ThrongPlace *given, Place *out_place)
{
    *out_place = (Place){.type = PLACE_NONE};
    TRY(check_says_no_floor(reader, key, given));
    int32_t slot;
    Reader on_floor;
    if (place_says_floor(given)) {
        TRY_UNDER(reader->error, reader_on_floor(reader, (ThrongFloorRef){given->name, given->z, true}, &on_floor),
                  "%s.", key);
        reader = &on_floor;
    }
    switch (given->type) {
    case THRONG_PLACE_NONE: return THRONG_OK;
    case THRONG_PLACE_FLOOR_POINT:
    case THRONG_PLACE_POINT:
        out_place->type = PLACE_POINT;
        return read_point(reader, key, given->x, given->y, &out_place->point);
    case THRONG_PLACE_PATH:
        out_place->type = PLACE_PATH;
        if (given->name) return read_name(reader, key, given->name, THRONG_THING_PATH, &out_place->name);
        if (given->shape_count != 1 || !given->shapes || given->shapes->type != THRONG_SHAPE_LINE)
            return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: a path must be a name or one line", key);
        /* fall through */
    case THRONG_PLACE_FLOOR_SHAPES:
    case THRONG_PLACE_SHAPES:
        if (given->type != THRONG_PLACE_PATH) out_place->type = PLACE_REGION;
        TRY_UNDER(reader->error, read_shapes(reader, given, &out_place->region), "%s.", key);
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
    if (given->type == THRONG_PLACE_POINT || given->type == THRONG_PLACE_FLOOR_POINT) {
        Place place;
        TRY(read_place(reader, key, given, &place));
        *out_point = place.point;
        return THRONG_OK;
    }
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
