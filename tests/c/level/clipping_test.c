/* Boolean operations on polygons, against testing each point in each layer. */
#include "level/shapes/clipping.h"
#include "level/shapes/quadrilateral.h"
#include "support/level_fixture.h"

enum { SHAPES = 9, LAYERS = 3 };

static bool first_two_but_not_third(uint32_t layers) { return (layers & 3U) && !(layers & 4U); }

/* On a grid every other time, so that edges lie on each other and corners meet. */
static Quad random_quad(Random *random, bool on_grid)
{
    const Vec2 at = vec(10 * random_unit(random), 10 * random_unit(random));
    const Vec2 side = vec(1 + 4 * random_unit(random), 4 * random_unit(random) - 2);
    if (on_grid) return quad_of_box(box_around(vec(floorf(at.x), floorf(at.y)), floorf(side.x)));
    const Vec2 across = vec_add(at, vec_right(side));
    return quad_make(at, vec_add(at, side), vec_add(across, side), across);
}

START_TEST(the_result_covers_what_the_rule_says)
{
    Random random = {vary_seed(1), 0};
    for (int32_t round = 0; round < 60; round++) {
        Memory memory = {0};
        ShapeList list = {&memory, .units = &(Units){.meter = 1}};
        Clipper clipper = {.out = &list};
        Quad quads[SHAPES];
        for (int32_t i = 0; i < SHAPES; i++) {
            quads[i] = random_quad(&random, round % 2);
            clipper_add_polygon(&clipper, i % LAYERS, quads[i].corners, 4);
        }
        clipper_run(&clipper, first_two_but_not_third);
        Region *region = NULL;
        ck_assert_int_eq(shape_list_finish(&list, &(Error){0}, &region), THRONG_OK);
        for (int32_t k = 0; k < 300; k++) {
            const Vec2 point = vec(16 * random_unit(&random) - 3, 16 * random_unit(&random) - 3);
            uint32_t layers = 0;
            bool on_an_edge = false;
            for (int32_t i = 0; i < SHAPES; i++) {
                layers |= (uint32_t)(quad_depth(&quads[i], point) > 0) << (uint32_t)(i % LAYERS);
                on_an_edge |= fabsf(quad_depth(&quads[i], point)) < 0.02F;
            }
            ck_assert(on_an_edge || (region && region_contains(region, point)) == first_two_but_not_third(layers));
        }
        region_release(region);
        ck_assert_uint_eq(memory.bytes, 0);
    }
}
END_TEST

SUITE("level clipping", the_result_covers_what_the_rule_says)
