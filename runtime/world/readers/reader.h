/* Checks what the host gives, and converts it to metres, slots and interned names. Each message begins with its key. */
#ifndef THRONG_READERS_READER_H
#define THRONG_READERS_READER_H

#include "crowd/store/crowd.h"
#include "world/readers/declarations.h"

typedef struct Reader {
    Error *error;
    Memory *memory;
    Names *names;
    Profiles *profiles; /* reading a kind gives it a number */
    const Units *units;
    const Things *things;
    const Declarations *declarations;
    const Crowd *crowd; /* for agents' ids and positions, and the level's bounds */
    ThrongSimd simd;    /* for filters */
    bool restoring;     /* a snapshot may name things and agents that were gone when it was saved */
    bool keeps_real;    /* places are not put on their floors */
    /* Where places go that say no floor; see floors_surface_under. With `exactly`, on that very surface. */
    int32_t surface;
    float height;
    bool has_height, by_height, exactly;
} Reader;

/* Like TRY, and on failure puts a key's path before the message. */
#define TRY_UNDER(error, call, ...)                                                                                    \
    do {                                                                                                               \
        const ThrongStatus nested = (call);                                                                            \
        if (nested != THRONG_OK) return error_prefix(error, __VA_ARGS__), nested;                                      \
    } while (0)

/* The limits are in metres, and the message speaks in the scene's unit. */
ThrongStatus read_length(const Reader *reader, const char *key, double value, double low, double high,
                         float *out_metres);
/* Those that the level has, or will have once the scene that is being checked has been applied. NULL if it is flat. */
static inline const Floors *reader_floors(const Reader *reader)
{
    return reader->declarations->staging ? reader->declarations->staged_floors : reader->crowd->floors;
}

/* Copies that put places on another floor: that of a point of the plane, or the one that the host has said. */
Reader reader_beside(const Reader *reader, Vec2 point);
ThrongStatus reader_on_floor(const Reader *reader, ThrongFloorRef floor, Reader *out_reader);
/* For the order of those who appear at that place. */
Reader reader_for_newcomers(const Reader *reader, const Place *at);
/* The surface that it would put a real point on. */
int32_t reader_surface(const Reader *reader, Vec2 real);
/* A floor or any link. On a flat level "ground" is surface 0. */
ThrongStatus read_surface(const Reader *reader, const char *text, int32_t *out_surface);
/* NULL for none. */
Link *find_link(const Reader *reader, const char *text);

/* It may lie off the map, and is not put on any floor. */
ThrongStatus read_real_point(const Reader *reader, const char *key, double x, double y, Vec2 *out_point);
ThrongStatus check_on_map(const Reader *reader, const char *key, Vec2 point);
/* Refuses a real region, or without one a real point, that lies wholly beside the shape of that surface's floor. */
ThrongStatus check_reaches_floor(const Reader *reader, const char *key, int32_t surface, const Region *region,
                                 Vec2 point);
/* The same for a point or shapes, on the floor where read_place puts them. */
ThrongStatus check_place_reaches_floor(const Reader *reader, const char *key, const ThrongPlace *given);
ThrongStatus check_count(const Reader *reader, const char *key, int32_t count, const void *items);
ThrongStatus check_range(Error *error, const char *key, ThrongRange range, double low, double high);
ThrongStatus check_tier(const Reader *reader, ThrongTier tier);

/* The name of a thing that exists. Asking for a goal also finds an area. */
ThrongStatus read_name(const Reader *reader, const char *key, const char *text, ThrongThing type, Name **out_name);
ThrongStatus read_names(const Reader *reader, const char *key, const char *const *texts, ThrongThing type,
                        const NameList **out_list);
/* NULL is the default kind. */
ThrongStatus read_kind(const Reader *reader, const char *text, Kind **out_kind);

static inline bool place_says_floor(const ThrongPlace *place)
{
    return place->type == THRONG_PLACE_FLOOR_POINT || place->type == THRONG_PLACE_FLOOR_SHAPES;
}

static inline bool place_has_floor_fields(const ThrongPlace *place) { return place->name || place->z != 0; }

static inline bool floor_is_by_z(ThrongFloorRef floor) { return floor.by_z || floor.z != 0; }

static inline ThrongPlace point_place(double x, double y) { return (ThrongPlace){THRONG_PLACE_POINT, .x = x, .y = y}; }

/* The caller releases the place's region. */
ThrongStatus read_place(const Reader *reader, const char *key, const ThrongPlace *given, Place *out_place);

/* A place that is a point, or an agent, whose slot it then gives; otherwise the slot is 0. */
ThrongStatus read_point_or_agent(const Reader *reader, const char *key, const ThrongPlace *given, Vec2 *out_point,
                                 int32_t *out_slot);

/* The slot of a living agent. */
ThrongStatus read_agent_id(const Reader *reader, ThrongAgentId id, int32_t *out_slot);
/* Refuses that many more heroes if they would pass the scene's cap. */
ThrongStatus check_hero_limit(const Reader *reader, int32_t more);

ThrongStatus check_thing_type(const Reader *reader, ThrongThing type);
/* `word` is what the message calls it; NULL takes thing_word. */
ThrongStatus find_thing(const Reader *reader, ThrongThing type, const char *word, const char *name, Thing **out_thing);
/* "obstacle" for THRONG_THING_OBSTACLE. */
const char *thing_word(ThrongThing type);

#endif
