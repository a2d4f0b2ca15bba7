/* Drives a crowd through throng.h alone, on the host's own allocator, and draws it as text.
 *
 *     cc crossing.c $(pkg-config --cflags --libs throng) -o crossing */
#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

enum { WIDTH = 60, HEIGHT = 16, WALKERS = 150, ALIGNMENT = 64, FRAMES_PER_SECOND = 60 };

#if defined(_WIN32) /* whose C library has no aligned_alloc */
#include <malloc.h>
#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)
#define aligned_free _aligned_free
#else
#define aligned_free free
#endif

typedef struct Heap {
    size_t held, peak;
} Heap;

static void *allocate(void *context, size_t size)
{
    Heap *heap = context;
    void *block = aligned_alloc(ALIGNMENT, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    if (block) heap->held += size;
    if (heap->held > heap->peak) heap->peak = heap->held;
    return block;
}

static void release(void *context, void *block, size_t size)
{
    Heap *heap = context;
    heap->held -= size;
    aligned_free(block);
}

static bool populate(ThrongWorld *world)
{
    const ThrongShape pillar = {.type = THRONG_SHAPE_CIRCLE, .x = 30, .y = 8, .radius = 4};
    ThrongObstacleDef obstacle;
    throng_obstacle_def_init(&obstacle, sizeof obstacle);
    obstacle.shapes = &pillar;
    obstacle.shape_count = 1;

    const ThrongShape far_end = {.type = THRONG_SHAPE_RECT, .x = WIDTH - 2, .w = 2, .h = HEIGHT};
    ThrongGoalDef east;
    throng_goal_def_init(&east, sizeof east);
    east.name = "east";
    east.shapes = &far_end;
    east.shape_count = 1;

    ThrongSceneDef scene;
    throng_scene_def_init(&scene, sizeof scene);
    scene.w = WIDTH;
    scene.h = HEIGHT;
    scene.obstacles = &obstacle;
    scene.obstacle_count = 1;
    scene.goals = &east;
    scene.goal_count = 1;

    const ThrongShape near_end = {.type = THRONG_SHAPE_RECT, .x = 1, .y = 1, .w = 18, .h = HEIGHT - 2};
    ThrongSpawnDef crowd;
    throng_spawn_def_init(&crowd, sizeof crowd);
    crowd.at = (ThrongPlace){.type = THRONG_PLACE_SHAPES, .shapes = &near_end, .shape_count = 1};
    crowd.goal = (ThrongPlace){.type = THRONG_PLACE_NAME, .name = "east"};

    return throng_world_apply(world, &scene) == THRONG_OK &&
           throng_world_listen(world, THRONG_EVENT_ARRIVED, true) == THRONG_OK &&
           throng_agent_spawn_many(world, &crowd, WALKERS, NULL) == THRONG_OK;
}

static bool draw(ThrongWorld *world)
{
    const ThrongInstance *people;
    int32_t count;
    if (throng_world_instances(world, NULL, &people, &count) != THRONG_OK) return false;
    bool taken[HEIGHT][WIDTH] = {{false}};
    for (int32_t i = 0; i < count; i++) taken[(int)people[i].y][(int)people[i].x] = true;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) putchar(taken[y][x] ? 'o' : '.');
        putchar('\n');
    }
    return true;
}

static bool play(ThrongWorld *world)
{
    int arrived = 0;
    for (int frame = 0; frame < 120 * FRAMES_PER_SECOND && arrived < WALKERS; frame++) {
        if (throng_world_update(world, 1.0 / FRAMES_PER_SECOND) != THRONG_OK) return false;
        int32_t count;
        const ThrongEvent *events = throng_world_events(world, &count);
        for (int32_t i = 0; i < count; i++) arrived += throng_agent_remove(world, events[i].agent) == THRONG_OK;
        if (frame == 15 * FRAMES_PER_SECOND && !draw(world)) return false;
    }
    printf("%d arrived\n", arrived);
    return true;
}

int main(void)
{
    Heap heap = {0};
    ThrongWorldDef def;
    throng_world_def_init(&def, sizeof def);
    def.allocate = allocate;
    def.release = release;
    def.allocator_context = &heap;

    ThrongWorld *world;
    const ThrongStatus status = throng_world_create(&def, &world);
    if (status != THRONG_OK) {
        const char *why = throng_world_def_error(&def);
        (void)fprintf(stderr, "%s\n", why ? why : throng_status_text(status));
        return EXIT_FAILURE;
    }
    const bool played = populate(world) && play(world);
    if (!played) (void)fprintf(stderr, "%s\n", throng_world_error(world));
    throng_world_destroy(world);
    printf("%zu kB at most, %zu bytes still held\n", heap.peak / 1000, heap.held);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
