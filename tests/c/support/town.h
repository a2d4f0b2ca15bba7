/* A small scene with one of everything, and shorthand for the suites that use throng.h alone.
 *
 * The town is 40 by 20 m. A wall at x = 20 splits it, and its one gap, y = 9 to 11, holds the open door "gate".
 *   obstacles  a crate at (5, 14) of 2 by 2, a round fountain, a triangular rock
 *   areas      "lawn" at (10, 0) of 6 by 6, "road" along the top of the east side
 *   goals      "well" at (10, 9) and "stall" at (30, 3), 2 by 2 each; the strips "west" and "east"
 *   kinds      "shopper" visits the well and the stall and leaves; "guard" stands; "gardener" keeps to the lawn */
#ifndef THRONG_TESTS_TOWN_H
#define THRONG_TESTS_TOWN_H

#include "support/suite.h"
#include "throng.h"

#include <math.h>
#include <string.h>

enum { TOWN_GATE, TOWN_WALL, TOWN_CRATE, TOWN_FOUNTAIN, TOWN_ROCK, TOWN_OBSTACLES };
enum { TOWN_LAWN, TOWN_ROAD, TOWN_AREAS };
enum { TOWN_WELL, TOWN_STALL, TOWN_WEST, TOWN_EAST, TOWN_GOALS };
enum { TOWN_SHOPPER, TOWN_GUARD, TOWN_GARDENER, TOWN_KINDS };

/* It points into itself, so it must not be copied. */
typedef struct Town {
    ThrongSceneDef scene;
    ThrongObstacleDef obstacles[TOWN_OBSTACLES];
    ThrongAreaDef areas[TOWN_AREAS];
    ThrongGoalDef goals[TOWN_GOALS];
    ThrongKindDef kinds[TOWN_KINDS];
    ThrongTraitsDef traits[TOWN_KINDS];
    ThrongRoutineDef shopping;
    ThrongSteeringDef flocking;
    ThrongBehaviorDef behaviors[THRONG_BEHAVIOR_COHESION + 1];
    ThrongSpawnerDef spawner; /* keeps up 40 shoppers, once scene.spawner_count is set to 1 */
} Town;

void town_init(Town *town);

/* `def` may be NULL, for one thread. */
ThrongWorld *world_of(const ThrongSceneDef *scene, const ThrongWorldDef *def);
ThrongWorld *town_world(void);

/* Declares a def with its defaults: DEF(Spawn, spawn, newcomer) is a ThrongSpawnDef named newcomer. */
#define DEF(Type, type, name)                                                                                          \
    Throng##Type##Def name;                                                                                            \
    throng_##type##_def_init(&(name), sizeof(name))

#define LENGTH(array) ((int32_t)(sizeof(array) / sizeof *(array)))
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RECT(left, top, width, height)                                                                                 \
    (&(ThrongShape){.type = THRONG_SHAPE_RECT, .x = (left), .y = (top), .w = (width), .h = (height)})
#define AT_POINT(at_x, at_y) ((ThrongPlace){.type = THRONG_PLACE_POINT, .x = (at_x), .y = (at_y)})
#define AT_NAME(text) ((ThrongPlace){.type = THRONG_PLACE_NAME, .name = (text)})
#define AT_AGENT(id) ((ThrongPlace){.type = THRONG_PLACE_AGENT, .agent = (id)})
#define AT_SHAPE(shape) ((ThrongPlace){.type = THRONG_PLACE_SHAPES, .shape_count = 1, .shapes = (shape)})

/* These two take the world from the variable `world`. */
#define OK(call) expect_success(world, call, __FILE__, __LINE__)

/* The call returns THRONG_ERROR_`error`, its message has `mention` in it, and the world is as it was. */
#define REFUSED(error, mention, call)                                                                                  \
    do {                                                                                                               \
        const Refusal refusal = {THRONG_ERROR_##error, mention, throng_world_hash(world), __FILE__, __LINE__};         \
        expect_refusal(world, call, &refusal);                                                                         \
    } while (0)

typedef struct Refusal {
    ThrongStatus status;
    const char *mention;
    uint64_t hash;
    const char *file;
    int line;
} Refusal;

void expect_success(const ThrongWorld *world, ThrongStatus status, const char *file, int line);
void expect_refusal(ThrongWorld *world, ThrongStatus status, const Refusal *refusal);

void run_seconds(ThrongWorld *world, double seconds);

/* The same, but the world may first refuse once, to own up to a shortage of memory. Returns whether it did. */
bool run_after_shortage(ThrongWorld *world, double seconds);

/* Runs until the agent has that status. Returns whether it came to that in time. */
bool run_until(ThrongWorld *world, ThrongAgentId id, ThrongAgentStatus status, double seconds);

ThrongAgentId spawn_at(ThrongWorld *world, const char *kind, double x, double y);
ThrongAgentInfo info_of(ThrongWorld *world, ThrongAgentId id);
double trait_of(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key);
double distance_from(ThrongWorld *world, ThrongAgentId id, double x, double y);
void set_traits(ThrongWorld *world, ThrongAgentId id, const ThrongTraitsDef *traits);
void set_trait(ThrongWorld *world, ThrongAgentId id, ThrongTraitKey key, double value);
int32_t count_of(ThrongWorld *world, const ThrongFilterDef *filter);
int32_t count_within(ThrongWorld *world, ThrongPlace place);
bool walkable_at(ThrongWorld *world, double x, double y);
ThrongStats stats_of(const ThrongWorld *world);

/* The least distance between two bodies' edges; negative when they overlap. */
double narrowest_gap(ThrongWorld *world);

#endif
