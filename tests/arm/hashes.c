/* Prints the hashes of some scenes, on the back end and thread count given. `make test-arm` compares them between
 * processors. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

enum { SIDE = 48, CROWD = 300, TICKS = 300, REPORT_EVERY = 100 };

typedef struct Scene {
    const char *name;
    ThrongAvoidance avoidance;
    ThrongTier tier;
    bool flocks, flies, focus, routes;
} Scene;

static const Scene SCENES[] = {
    {.name = "walkers"},
    {.name = "heroes", .tier = THRONG_TIER_HERO},
    {.name = "routes", .tier = THRONG_TIER_HERO, .routes = true},
    {.name = "orca", .avoidance = THRONG_AVOIDANCE_ORCA},
    {.name = "social_force", .avoidance = THRONG_AVOIDANCE_SOCIAL_FORCE},
    {.name = "flock", .flocks = true},
    {.name = "flight", .flocks = true, .flies = true},
    {.name = "background", .tier = THRONG_TIER_BACKGROUND},
    {.name = "tiers", .focus = true},
};

static void need(ThrongWorld *world, ThrongStatus status)
{
    if (status == THRONG_OK) return;
    (void)fprintf(stderr, "%s\n", world ? throng_world_error(world) : throng_status_text(status));
    exit(EXIT_FAILURE);
}

/* A square with a pillar and a slanting wall, and a goal along its west and east sides. */
static void lay_out(ThrongWorld *world)
{
    ThrongSceneDef square;
    throng_scene_def_init(&square, sizeof square);
    square.w = square.h = SIDE;
    need(world, throng_world_apply(world, &square));

    const double slant[] = {20, 4, 27, 15};
    const ThrongShape walls[] = {{.type = THRONG_SHAPE_CIRCLE, .x = 24, .y = 26, .radius = 3},
                                 {.type = THRONG_SHAPE_LINE, .points = slant, .point_count = 2, .width = 0.3}};
    ThrongObstacleDef obstacle;
    throng_obstacle_def_init(&obstacle, sizeof obstacle);
    obstacle.name = "walls";
    obstacle.shapes = walls;
    obstacle.shape_count = 2;
    obstacle.height = 6;
    need(world, throng_world_set_obstacle(world, &obstacle));

    for (int side = 0; side < 2; side++) {
        const ThrongShape strip = {.type = THRONG_SHAPE_RECT, .x = side * (SIDE - 2), .w = 2, .h = SIDE};
        ThrongGoalDef goal;
        throng_goal_def_init(&goal, sizeof goal);
        goal.name = side ? "east" : "west";
        goal.shapes = &strip;
        goal.shape_count = 1;
        need(world, throng_world_set_goal(world, &goal));
    }
}

/* Two crowds that meet head-on, or one flock. */
static void populate(ThrongWorld *world, const Scene *scene)
{
    const ThrongBehavior urges[] = {THRONG_BEHAVIOR_SEPARATION, THRONG_BEHAVIOR_ALIGNMENT, THRONG_BEHAVIOR_COHESION,
                                    THRONG_BEHAVIOR_WANDER};
    ThrongBehaviorDef behaviors[4];
    for (int i = 0; i < 4; i++) {
        throng_behavior_def_init(&behaviors[i], sizeof behaviors[i]);
        behaviors[i].behavior = urges[i];
    }
    ThrongSteeringDef steering;
    throng_steering_def_init(&steering, sizeof steering);
    steering.behaviors = behaviors;
    ThrongFlightDef flight;
    throng_flight_def_init(&flight, sizeof flight);
    flight.low = 4;
    flight.high = 12;

    const ThrongTrait pace = {THRONG_TRAIT_SPEED, {scene->flies ? 5 : 1.1, scene->flies ? 7 : 1.6}};
    ThrongTraitsDef traits;
    throng_traits_def_init(&traits, sizeof traits);
    traits.numbers = &pace;
    traits.number_count = 1;
    traits.avoidance = scene->avoidance;
    traits.steering = scene->flocks ? &steering : NULL;
    traits.flying = scene->flies ? &flight : NULL;

    for (int side = 0; side < 2; side++) {
        const ThrongShape start = {.type = THRONG_SHAPE_RECT, .x = side ? 28 : 8, .y = 6, .w = 12, .h = 36};
        steering.behavior_count = 3 + side; /* pure flocking has a kernel of its own */
        ThrongSpawnDef spawn;
        throng_spawn_def_init(&spawn, sizeof spawn);
        spawn.at = (ThrongPlace){.type = THRONG_PLACE_SHAPES, .shapes = &start, .shape_count = 1};
        if (!scene->flocks) spawn.goal = (ThrongPlace){.type = THRONG_PLACE_NAME, .name = side ? "west" : "east"};
        if (scene->routes) spawn.goal = (ThrongPlace){.type = THRONG_PLACE_POINT, .x = side ? 18 : 30, .y = 26};
        spawn.traits = &traits;
        spawn.tier = scene->tier;
        need(world, throng_agent_spawn_many(world, &spawn, CROWD / 2, NULL));
    }
    if (scene->focus) need(world, throng_world_set_focus(world, 0, 24, 20));
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3) {
        (void)fputs("usage: hashes best|scalar|neon THREADS\n", stderr);
        return 2;
    }
    ThrongWorldDef def;
    throng_world_def_init(&def, sizeof def);
    def.seed = 7;
    def.threads = (int32_t)strtol(arguments[2], NULL, 10);
    if (strcmp(arguments[1], "scalar") == 0) def.simd = THRONG_SIMD_SCALAR;
    if (strcmp(arguments[1], "neon") == 0) def.simd = THRONG_SIMD_NEON;

    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        ThrongWorld *world;
        need(NULL, throng_world_create(&def, &world));
        lay_out(world);
        populate(world, &SCENES[i]);
        for (int tick = REPORT_EVERY; tick <= TICKS; tick += REPORT_EVERY) {
            need(world, throng_world_step(world, REPORT_EVERY));
            printf("%s, tick %d: %016" PRIx64 "\n", SCENES[i].name, tick, throng_world_hash(world));
        }
        throng_world_destroy(world);
    }
    return EXIT_SUCCESS;
}
