/* Checks what the host gives and turns it into the runtime's own terms. Each message begins with its key. */
#ifndef THRONG_SCENE_READ_H
#define THRONG_SCENE_READ_H

#include "crowd/defs/profiles.h"

/* Like TRY, and on failure puts a key's path before the message. */
#define TRY_UNDER(world, call, ...)                                                                                    \
    do {                                                                                                               \
        const ThrongStatus nested = (call);                                                                            \
        if (nested != THRONG_OK) return error_prefix(&(world)->error, __VA_ARGS__), nested;                            \
    } while (0)

/* The limits are in metres, and the message speaks in the scene's unit. */
ThrongStatus read_length(ThrongWorld *world, const char *key, double value, double low, double high, float *out_metres);
/* It may lie off the map. */
ThrongStatus read_point(ThrongWorld *world, const char *key, double x, double y, Vec2 *out_point);
ThrongStatus read_point_on_map(ThrongWorld *world, const char *key, double x, double y, Vec2 *out_point);
ThrongStatus check_on_map(ThrongWorld *world, const char *key, Vec2 point);
ThrongStatus check_count(ThrongWorld *world, const char *key, int32_t count, const void *items);
ThrongStatus check_range(Error *error, const char *key, ThrongRange range, double low, double high);
ThrongStatus check_tier(ThrongWorld *world, ThrongTier tier);

/* The name of a thing that exists. Asking for a goal also finds an area. */
ThrongStatus read_name(ThrongWorld *world, const char *key, const char *text, ThrongThing type, Name **out_name);
ThrongStatus read_names(ThrongWorld *world, const char *key, const char *const *texts, ThrongThing type,
                        const NameList **out_list);
/* NULL is the default kind. */
ThrongStatus read_kind(ThrongWorld *world, const char *text, Kind **out_kind);

/* The caller releases the place's region. */
ThrongStatus read_place(ThrongWorld *world, const char *key, const ThrongPlace *given, Place *out_place);

/* `def` may be NULL. The caller releases the traits, which on failure are empty. */
ThrongStatus read_traits(ThrongWorld *world, const ThrongTraitsDef *def, Traits *out_traits);
/* A trait as the interface gives it. */
double trait_out(const ThrongWorld *world, ThrongTraitKey key, float value);

/* The goal's capacity, duration and queue, if it has any. The thing then owns them, also on failure. */
ThrongStatus read_goal_rules(ThrongWorld *world, const ThrongGoalDef *def, Thing *thing);
/* Into the thing's spawner, and its hash. */
ThrongStatus read_groups(ThrongWorld *world, const ThrongSpawnerDef *def, Thing *thing);

const char *thing_word(ThrongThing type);

#endif
