#include "support/yard.h"

const AreaMask ANYWHERE = {0};

void yard_open(Yard *yard, float width, float height)
{
    *yard = (Yard){.ledger = ledger_open()};
    yard->memory = (Memory){.allocate = ledger_allocate, .release = ledger_release, .context = &yard->ledger};
    yard->level = level_create(&yard->memory, (Box){{-width / 2, -height / 2}, {width / 2, height / 2}});
    yard->fields = fields_create(&yard->memory, yard->level);
    ck_assert(yard->level && yard->fields);
}

void yard_close(Yard *yard)
{
    fields_destroy(yard->fields);
    level_destroy(yard->level);
    for (int32_t i = 0; i < yard->regions.count; i++) region_release(yard->regions.items[i]);
    ARRAY_FREE(&yard->memory, yard->regions);
    ledger_assert_empty(&yard->ledger);
}

static Region *keep(Yard *yard, Region *region)
{
    ck_assert(region && ARRAY_PUSH(&yard->memory, yard->regions, region));
    return region;
}

Region *yard_shapes(Yard *yard, const ThrongShape *shapes, int32_t count)
{
    Region *region = NULL;
    Error error = {0};
    const ThrongStatus status = region_create(&yard->memory, &(Units){.meter = 1}, shapes, count, &error, &region);
    ck_assert_msg(status == THRONG_OK, "%s", error.text);
    return keep(yard, region);
}

Region *yard_rect(Yard *yard, double x, double y, double w, double h)
{
    return yard_shapes(yard, &(ThrongShape){THRONG_SHAPE_RECT, .x = x, .y = y, .w = w, .h = h}, 1);
}

Region *yard_circle(Yard *yard, Vec2 center, double radius)
{
    return yard_shapes(yard, &(ThrongShape){THRONG_SHAPE_CIRCLE, .x = center.x, .y = center.y, .radius = radius}, 1);
}

Region *yard_line(Yard *yard, Vec2 from, Vec2 to, double width)
{
    const double points[] = {from.x, from.y, to.x, to.y};
    return yard_shapes(yard, &(ThrongShape){THRONG_SHAPE_LINE, 2, points, .width = width}, 1);
}

Region *yard_point(Yard *yard, Vec2 point) { return keep(yard, region_create_point(&yard->memory, point)); }

int32_t yard_wall(Yard *yard, Region *region)
{
    const int32_t obstacle = level_add_obstacle(yard->level, region, true, 60);
    ck_assert_int_ge(obstacle, 0);
    return obstacle;
}

void yard_clutter(Yard *yard, Random *random, int32_t count, Vec2 center, float extent)
{
    for (int32_t i = 0; i < count; i++) {
        Vec2 at = center;
        at.x += random_between(random, -extent, extent);
        at.y += random_between(random, -extent, extent);
        const float size = random_between(random, 0.1F, 3);
        const float other = random_between(random, 0.1F, 3);
        const Vec2 end = vec_along(at, vec_from_angle(random_between(random, 0, 2 * PI)), 3 * size);
        if (i % 4 == 0) yard_wall(yard, yard_rect(yard, at.x, at.y, size, other));
        else if (i % 4 == 1) yard_wall(yard, yard_circle(yard, at, size / 2));
        else yard_wall(yard, yard_line(yard, at, end, i % 4 == 2 ? other / 3 : 0));
    }
}

void yard_tick(Yard *yard)
{
    level_tick(yard->level);
    for (int32_t task = fields_plan(yard->fields); task-- > 0;) {
        const uint64_t allocations = yard->memory.allocations;
        fields_work(yard->fields, task);
        if (yard->memory.allocations != allocations) ck_abort_msg("the work allocated");
    }
    fields_publish(yard->fields);
}

FieldId yard_field(Yard *yard, Region *goal, float radius, const AreaMask *mask)
{
    const FieldId field = fields_acquire(yard->fields, goal, radius, mask);
    ck_assert_int_ge(field, 0);
    Pool *pool;
    ck_assert_int_eq(pool_create(&yard->memory, 1, &pool), THRONG_OK);
    fields_finish(yard->fields, pool);
    pool_destroy(pool);
    return field;
}

Walk yard_walk(const Yard *yard, FieldId field, Vec2 from, float radius)
{
    Walk walk = {.end = from, .covered = {from, from}};
    for (int32_t tick = 0; tick < 30000; tick++) {
        Vec2 direction;
        walk.flow = fields_flow(yard->fields, field, walk.end, radius, &direction);
        if (walk.flow != FLOW_ONWARD && walk.flow != FLOW_NEAR) break;
        float room;
        const Vec2 next = level_move(yard->level, walk.end, vec_along(walk.end, direction, 0.05F), radius, &room);
        if (!level_fits(yard->level, next, radius - 3e-4F)) ck_abort_msg("in a wall at (%g, %g)", next.x, next.y);
        walk.length += vec_distance(next, walk.end);
        walk.covered = box_union(walk.covered, (Box){next, next});
        walk.end = next;
    }
    return walk;
}
