/* Sends people up a flight of stairs to a cafe on a gallery.
 *
 *     cc floors.c $(pkg-config --cflags --libs throng) -o floors */
#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

enum { GUESTS = 20, SECONDS = 90 };

static bool build(ThrongWorld *world)
{
    const ThrongShape east_half = {.type = THRONG_SHAPE_RECT, .x = 20, .w = 20, .h = 20};
    ThrongFloorDef gallery;
    throng_floor_def_init(&gallery, sizeof gallery);
    gallery.name = "gallery";
    gallery.z = 4;
    gallery.shapes = &east_half;
    gallery.shape_count = 1;

    /* What names no floor is on "ground", which every level has. */
    ThrongLinkDef stairs;
    throng_link_def_init(&stairs, sizeof stairs);
    stairs.name = "stairs";
    stairs.type = THRONG_LINK_STAIRS;
    stairs.from = (ThrongLinkEnd){.x = 12, .y = 8, .x2 = 12, .y2 = 12};
    stairs.to = (ThrongLinkEnd){.x = 20, .y = 8, .x2 = 20, .y2 = 12, .floor.name = "gallery"};

    const ThrongShape tables = {.type = THRONG_SHAPE_RECT, .x = 30, .y = 4, .w = 8, .h = 12};
    ThrongGoalDef cafe;
    throng_goal_def_init(&cafe, sizeof cafe);
    cafe.name = "cafe";
    cafe.shapes = &tables;
    cafe.shape_count = 1;
    cafe.floor.name = "gallery";

    ThrongSceneDef scene;
    throng_scene_def_init(&scene, sizeof scene);
    scene.w = 40;
    scene.h = 20;
    scene.floors = &gallery;
    scene.floor_count = 1;
    scene.links = &stairs;
    scene.link_count = 1;
    scene.goals = &cafe;
    scene.goal_count = 1;
    return throng_world_apply(world, &scene) == THRONG_OK;
}

static bool play(ThrongWorld *world)
{
    const ThrongShape hall = {.type = THRONG_SHAPE_RECT, .x = 1, .y = 1, .w = 8, .h = 18};
    ThrongSpawnDef guests;
    throng_spawn_def_init(&guests, sizeof guests);
    guests.at = (ThrongPlace){.type = THRONG_PLACE_SHAPES, .shapes = &hall, .shape_count = 1};
    guests.goal = (ThrongPlace){.type = THRONG_PLACE_NAME, .name = "cafe"};

    /* A point or a shape on a floor is a type of place of its own. */
    ThrongSpawnDef waiter;
    throng_spawn_def_init(&waiter, sizeof waiter);
    waiter.at = (ThrongPlace){.type = THRONG_PLACE_FLOOR_POINT, .x = 38, .y = 2, .name = "gallery"};

    ThrongFilterDef upstairs;
    throng_filter_def_init(&upstairs, sizeof upstairs);
    upstairs.floor = "gallery";

    ThrongAgentId id;
    int32_t count;
    if (throng_agent_spawn_many(world, &guests, GUESTS, NULL) != THRONG_OK ||
        throng_agent_spawn(world, &waiter, &id) != THRONG_OK ||
        throng_world_step(world, SECONDS * THRONG_TICKS_PER_SECOND) != THRONG_OK ||
        throng_world_count(world, &upstairs, &count) != THRONG_OK)
        return false;
    printf("%d on the gallery\n", count);
    return true;
}

int main(void)
{
    ThrongWorld *world;
    if (throng_world_create(NULL, &world) != THRONG_OK) return EXIT_FAILURE;
    const bool played = build(world) && play(world);
    if (!played) (void)fprintf(stderr, "%s\n", throng_world_error(world));
    throng_world_destroy(world);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
