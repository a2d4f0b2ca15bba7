#include "support/level_fixture.h"

#include "nav/fields/field_cache.h"

const AreaMask ANYWHERE = {0};

void fixture_open(LevelFixture *fixture, float width, float height)
{
    *fixture = (LevelFixture){.ledger = ledger_open()};
    fixture->memory = (Memory){.allocate = ledger_allocate, .release = ledger_release, .context = &fixture->ledger};
    fixture->level = level_create(&fixture->memory, (Box){{-width / 2, -height / 2}, {width / 2, height / 2}});
    fixture->fields = fields_create(&fixture->memory, fixture->level);
    ck_assert(fixture->level && fixture->fields);
}

void fixture_close(LevelFixture *fixture)
{
    fields_destroy(fixture->fields);
    level_destroy(fixture->level);
    for (int32_t i = 0; i < fixture->regions.count; i++) region_release(fixture->regions.items[i]);
    ARRAY_FREE(&fixture->memory, fixture->regions);
    ledger_assert_empty(&fixture->ledger);
}

static Region *keep(LevelFixture *fixture, Region *region)
{
    ck_assert(region && ARRAY_PUSH(&fixture->memory, fixture->regions, region));
    return region;
}

Region *fixture_shapes(LevelFixture *fixture, const ThrongShape *shapes, int32_t count)
{
    Region *region = NULL;
    Error error = {0};
    const ThrongStatus status = region_create(&fixture->memory, &(Units){.meter = 1}, shapes, count, &error, &region);
    ck_assert_msg(status == THRONG_OK, "%s", error.text);
    return keep(fixture, region);
}

Region *fixture_rect(LevelFixture *fixture, double x, double y, double w, double h)
{
    return fixture_shapes(fixture, &(ThrongShape){THRONG_SHAPE_RECT, .x = x, .y = y, .w = w, .h = h}, 1);
}

Region *fixture_circle(LevelFixture *fixture, Vec2 center, double radius)
{
    return fixture_shapes(fixture, &(ThrongShape){THRONG_SHAPE_CIRCLE, .x = center.x, .y = center.y, .radius = radius},
                          1);
}

Region *fixture_line(LevelFixture *fixture, Vec2 from, Vec2 to, double width)
{
    const double points[] = {from.x, from.y, to.x, to.y};
    return fixture_shapes(fixture, &(ThrongShape){THRONG_SHAPE_LINE, 2, points, .width = width}, 1);
}

Region *fixture_point(LevelFixture *fixture, Vec2 point)
{
    return keep(fixture, region_create_point(&fixture->memory, point));
}

int32_t fixture_wall(LevelFixture *fixture, Region *region)
{
    const int32_t obstacle = level_add_obstacle(fixture->level, region, true, 60);
    ck_assert_int_ge(obstacle, 0);
    return obstacle;
}

void fixture_clutter(LevelFixture *fixture, Random *random, int32_t count, Vec2 center, float extent)
{
    for (int32_t i = 0; i < count; i++) {
        Vec2 at = center;
        at.x += random_between(random, -extent, extent);
        at.y += random_between(random, -extent, extent);
        const float size = random_between(random, 0.1F, 3);
        const float other = random_between(random, 0.1F, 3);
        const Vec2 end = vec_along(at, vec_from_angle(random_between(random, 0, 2 * PI)), 3 * size);
        if (i % 4 == 0) fixture_wall(fixture, fixture_rect(fixture, at.x, at.y, size, other));
        else if (i % 4 == 1) fixture_wall(fixture, fixture_circle(fixture, at, size / 2));
        else fixture_wall(fixture, fixture_line(fixture, at, end, i % 4 == 2 ? other / 3 : 0));
    }
}

void fixture_tick(LevelFixture *fixture)
{
    level_tick(fixture->level);
    const int32_t tasks = fields_plan(fixture->fields);
    fields_search(fixture->fields);
    for (int32_t task = tasks; task-- > 0;) {
        const uint64_t allocations = fixture->memory.allocations;
        fields_work(fixture->fields, task);
        if (fixture->memory.allocations != allocations) ck_abort_msg("the work allocated");
    }
    fields_publish(fixture->fields);
}

FieldId fixture_field(LevelFixture *fixture, Region *goal, float radius, const AreaMask *mask)
{
    const FieldId field = fields_acquire(fixture->fields, goal, radius, mask);
    ck_assert_int_ge(field, 0);

    if (fixture->fields->allowance == 0) fields_watch(fixture->fields, field, true);
    Pool *pool;
    ck_assert_int_eq(pool_create(&fixture->memory, &(ThrongWorldDef){.threads = 1}, &pool), THRONG_OK);
    fields_finish(fixture->fields, pool);
    pool_destroy(pool);
    return field;
}

Walk fixture_walk(LevelFixture *fixture, FieldId field, Vec2 from, float radius)
{
    Walk walk = {.end = from, .covered = {from, from}};
    for (int32_t tick = 0; tick < 30000; tick++) {
        Vec2 direction;
        walk.flow = fields_flow(fixture->fields, field, walk.end, radius, &direction);
        if (fields_must_be_asked(fixture->fields, field) && (tick == 0 || walk.flow == FLOW_PENDING)) {
            fields_ask(fixture->fields, field, walk.end);
            do fixture_tick(fixture);
            while (fields_pending(fixture->fields) > 0);
            continue;
        }
        if (walk.flow != FLOW_ONWARD && walk.flow != FLOW_NEAR) break;
        float clearance;
        const Vec2 next =
            level_move(fixture->level, walk.end, vec_along(walk.end, direction, 0.05F), radius, &clearance);
        if (!level_fits(fixture->level, next, radius - 3e-4F)) ck_abort_msg("in a wall at (%g, %g)", next.x, next.y);
        walk.length += vec_distance(next, walk.end);
        walk.covered = box_union(walk.covered, (Box){next, next});
        walk.end = next;
    }
    return walk;
}
