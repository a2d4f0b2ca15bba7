/* However obstacles reach a level, a pile of vast ones is refused before it takes any memory. */
#include "support/tampering.h"
#include "support/town.h"

#include <stdlib.h>

enum { PILE = 400, LITTLE_MEMORY = 50 << 20 };
static const char MESSAGE[] = "the limit is 20000000 cells under its walls";

typedef struct Heap {
    ThrongSceneDef scene;
    ThrongObstacleDef obstacles[PILE];
    ThrongShape shapes[PILE];
} Heap;

/* Of slabs that cover a level of 4 km, but for the corner that a level of 40 by 20 m takes up. */
static void heap_init(Heap *heap, double width, double height)
{
    throng_scene_def_init(&heap->scene, sizeof heap->scene);
    heap->scene.w = width;
    heap->scene.h = height;
    heap->scene.obstacles = heap->obstacles;
    heap->scene.obstacle_count = PILE;
    for (int32_t i = 0; i < PILE; i++) {
        heap->shapes[i] = *RECT(50, 50, 3900 + 0.1 * i, 3900);
        throng_obstacle_def_init(&heap->obstacles[i], sizeof heap->obstacles[i]);
        heap->obstacles[i].shapes = &heap->shapes[i];
        heap->obstacles[i].shape_count = 1;
    }
}

/* Inserting them first would end in another status. */
static void *allocate_little(void *context, size_t size)
{
    (void)context;
    return size < LITTLE_MEMORY ? malloc(size) : NULL;
}

static void release(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    free(block);
}

static ThrongWorld *frugal_world(const ThrongSceneDef *scene)
{
    DEF(World, world, def);
    def.threads = 1;
    def.allocate = allocate_little;
    def.release = release;
    return world_of(scene, &def);
}

START_TEST(a_scene_or_a_call_cannot_pile_them_up)
{
    Heap heap;
    heap_init(&heap, 4000, 4000);
    heap.scene.obstacle_count = 1;
    ThrongWorld *world = frugal_world(&heap.scene);
    heap.scene.obstacle_count = PILE;
    REFUSED(LIMIT, MESSAGE, throng_world_apply(world, &heap.scene));
    ck_assert_ptr_nonnull(strstr(throng_world_error(world), "obstacles["));

    ThrongObstacleDef *stack = &heap.obstacles[0];
    stack->name = "stack";
    stack->open = true;
    stack->shape_count = PILE;
    REFUSED(LIMIT, "obstacles.stack: ", throng_world_set_obstacle(world, stack));
    stack->shape_count = 2;
    OK(throng_world_set_obstacle(world, stack));
    throng_world_destroy(world);
}
END_TEST

START_TEST(one_line_cannot_cross_the_level_without_end)
{
    Heap heap;
    heap_init(&heap, 4000, 4000);
    heap.scene.obstacle_count = 0;
    ThrongWorld *world = frugal_world(&heap.scene);
    static double points[THRONG_MAX_SHAPE_POINTS][2];
    for (int32_t i = 0; i < LENGTH(points); i++) {
        points[i][0] = 4000 * (i % 2);
        points[i][1] = 0.04 * i;
    }
    heap.shapes[0] = (ThrongShape){THRONG_SHAPE_LINE, .point_count = LENGTH(points), .points = points[0]};
    heap.scene.obstacle_count = 1;
    REFUSED(LIMIT, "obstacles[1]: ", throng_world_apply(world, &heap.scene));
    throng_world_destroy(world);
}
END_TEST

START_TEST(new_bounds_cannot_bring_a_pile_onto_the_map)
{
    Heap heap;
    heap_init(&heap, 40, 20);
    ThrongWorld *world = frugal_world(&heap.scene);
    heap.scene.w = heap.scene.h = 4000;
    REFUSED(LIMIT, "size: ", throng_world_apply(world, &heap.scene));

    const void *bytes;
    size_t size;
    OK(throng_world_save(world, NULL, 0, &bytes, &size));
    const Snapshot snapshot = snapshot_copy(bytes, size);
    const float small[] = {-20, -10, 20, 10};
    const float large[] = {-20, -10, 3980, 3990};
    for (uint8_t *at = snapshot.bytes; at + sizeof small <= snapshot.bytes + size; at++)
        if (memcmp(at, (const uint8_t *)small, sizeof small) == 0) memcpy(at, large, sizeof large);
    snapshot_repair(snapshot);
    REFUSED(INVALID, MESSAGE, throng_world_restore(world, snapshot.bytes, size));
    free(snapshot.bytes);
    throng_world_destroy(world);
}
END_TEST

SUITE("index cost", a_scene_or_a_call_cannot_pile_them_up, one_line_cannot_cross_the_level_without_end,
      new_bounds_cannot_bring_a_pile_onto_the_map)
