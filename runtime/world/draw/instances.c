/* What a host draws. All of it may run beside a tick in flight. */
#include "base/core/sort.h"
#include "crowd/tiers/tiers.h"
#include "world/draw/instance_records.h"
#include "world/scene/defs.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

ThrongStatus throng_agent_drawn(ThrongWorld *world, ThrongAgentId id, double *out_xy_heading)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_peek(world));
    TRY(read_agent_id(&world->reader, id, &slot));
    NEED(world, out_xy_heading);
    const Crowd *crowd = &world->crowd;
    const Likeness drawn = WIDE_PICK(world->simd, portray_one)(crowd, slot, clock_alpha(&world->clock));
    out_xy_heading[0] = units_x_out(&crowd->units, drawn.position.x);
    out_xy_heading[1] = units_y_out(&crowd->units, drawn.position.y);
    out_xy_heading[2] = drawn.heading;
    return THRONG_OK;
}

uint8_t level_of_detail(const Tiers *tiers, Vec2 position)
{
    const float distance = tiers->focus_bits ? tiers_focus_distance(tiers, position) : 0;
    uint8_t level = 0;
    for (int32_t i = 0; i < COUNT_OF(LEVEL_REACHES); i++) level += distance >= LEVEL_REACHES[i];
    return level;
}

static Box whole_view(void) { return box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS); }

bool portraits_of_everybody(ThrongWorld *world, Units units, InstanceList *list)
{
    if (!ARRAY_EXTEND(&world->memory, *list, world->crowd.population)) return false;
    Sitting sitting = {
        .crowd = &world->crowd, .units = units, .view = whole_view(), .alpha = 1, .records = list->items};
    if (world->crowd.population > 0) WIDE_PICK(world->simd, portray_all)(&sitting);
    list->count = sitting.count;
    return true;
}

static ThrongStatus read_view(ThrongWorld *world, const ThrongViewDef *view, Sitting *sitting)
{
    if (view->alpha >= 0 || isnan(view->alpha)) TRY(check_number(&world->error, "alpha", view->alpha, 0, 1));
    sitting->alpha = view->alpha < 0 ? clock_alpha(&world->clock) : (float)view->alpha;
    sitting->view = whole_view();
    if (view->whole) return THRONG_OK;
    Vec2 size;
    TRY(read_point(&world->reader, "view", view->x, view->y, &sitting->view.low));
    TRY(read_length(&world->reader, "w", view->w, 0, INFINITY, &size.x));
    TRY(read_length(&world->reader, "h", view->h, 0, INFINITY, &size.y));
    sitting->view.high = vec_add(sitting->view.low, size);
    return THRONG_OK;
}

/* Into the world's array, or straight into the buffer if that is sure to have room. */
static bool portray(ThrongWorld *world, Sitting *sitting, ThrongInstance *buffer, int32_t capacity)
{
    PortrayAll *portray_all = WIDE_PICK(world->simd, portray_all);
    portray_all(sitting);
    const int32_t most = min_int(sitting->count, world->crowd.population);
    /* The count of a view wavers, and must not make a steady frame allocate. */
    if (most > capacity && most > world->instances.capacity &&
        !ARRAY_EXTEND(&world->memory, world->instances, most + most / 2))
        return false;
    const bool direct = most <= capacity && capacity > 0;
    sitting->records = direct ? buffer : world->instances.items;
    sitting->count = 0;
    if (most > 0) portray_all(sitting);
    if (direct) return true;
    world->instances.count = sitting->count;
    if (!playbacks_draw(world, sitting->view, sitting->alpha)) return false;
    sitting->records = world->instances.items;
    sitting->count = world->instances.count;
    return true;
}

static bool sort_by_y(ThrongWorld *world, Sitting *sitting, ThrongInstance *buffer, int32_t capacity)
{
    const int32_t count = sitting->count;
    if (!ARRAY_EXTEND(&world->memory, world->keys, 2 * (int64_t)world->instances.capacity) ||
        (count > capacity && !ARRAY_EXTEND(&world->memory, world->sorted_instances, world->instances.capacity)))
        return false;
    const ThrongInstance *records = sitting->records;
    ThrongInstance *sorted = count > capacity ? world->sorted_instances.items : buffer;
    uint64_t *keys = world->keys.items;
    for (int32_t i = 0; i < count; i++) keys[i] = sort_key(records[i].y, i);
    sort_float_keys(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++) sorted[i] = records[(uint32_t)keys[i]];
    sitting->records = sorted;
    return true;
}

ThrongStatus throng_world_instances(ThrongWorld *world, const ThrongViewDef *view, const ThrongInstance **out_instances,
                                    int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    NEED(world, out_instances);
    NEED(world, out_count);
    ThrongViewDef def = DEFAULT_DEFS.view;
    if (view) TRY(def_read(&def, sizeof def, view, 0, &world->error));
    Sitting sitting = {
        .crowd = &world->crowd, .units = world->crowd.units, .focus_bits = world->crowd.tiers.focus_bits};
    TRY(read_view(world, &def, &sitting));
    TRY(check_number(&world->error, "capacity", def.capacity, 0, INFINITY));
    ThrongInstance *buffer = def.buffer;
    const int32_t capacity = buffer ? def.capacity : 0;

    if (!portray(world, &sitting, buffer, def.sort_y || world->playbacks.running.count > 0 ? 0 : capacity) ||
        (def.sort_y && sitting.count > 0 && !sort_by_y(world, &sitting, buffer, capacity)))
        return FAIL_MEMORY(&world->error);
    if (buffer && sitting.records != buffer && sitting.count <= capacity) {
        if (sitting.count > 0) memcpy(buffer, sitting.records, (size_t)sitting.count * sizeof *buffer);
        sitting.records = buffer;
    }
    *out_instances = sitting.records;
    *out_count = sitting.count;
    return THRONG_OK;
}

const char *throng_world_kind_name(const ThrongWorld *world, int32_t kind)
{
    if (!world || kind < 0 || kind >= world->crowd.profiles.kinds.count) return NULL;
    return name_text(world->crowd.profiles.kinds.items[kind]->name);
}
