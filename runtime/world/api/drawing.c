/* The calls for what a host draws. All but throng_agent_activity may run beside a tick in flight. */
#include "world/api/checks.h"
#include "world/draw/floor_records.h"
#include "world/draw/instances.h"
#include "world/draw/shown_activity.h"
#include "world/readers/defs.h"

ThrongStatus throng_agent_drawn(ThrongWorld *world, ThrongAgentId id, double *out_xy_heading)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_peek(world));
    TRY(read_agent_id(&world->reader, id, &slot));
    NEED(world, out_xy_heading);
    const Crowd *crowd = &world->crowd;
    const float alpha = clock_alpha(&world->clock);
    DrawnPose drawn = WIDE_PICK(world->simd, interpolate_pose)(crowd, slot, alpha);
    const Knock *knock = knock_of(&crowd->knocks, slot);
    if (knock) drawn.position = vec_add(drawn.position, knock_drawn_offset(knock, alpha));
    drawn.position = drawn_location(crowd->floors, drawn.position, alpha).real;
    out_xy_heading[0] = units_x_out(&crowd->units, drawn.position.x);
    out_xy_heading[1] = units_y_out(&crowd->units, drawn.position.y);
    out_xy_heading[2] = drawn.heading;
    return THRONG_OK;
}

ThrongStatus throng_agent_activity(ThrongWorld *world, ThrongAgentId id, ThrongActivity *out_activity)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot)); /* a game may act on it, so it must not depend on pipelining */
    NEED(world, out_activity);
    *out_activity = knock_of(&world->crowd.knocks, slot)
                        ? THRONG_ACTIVITY_STAGGER
                        : activity_on_surface(world->crowd.floors, crowd_location(&world->crowd, slot).surface,
                                              WIDE_PICK(world->simd, look_of)(&world->activities, slot).activity);
    return THRONG_OK;
}

const char *throng_activity_name(ThrongActivity activity) { return activity_name(activity); }

static ThrongStatus read_view(ThrongWorld *world, const ThrongViewDef *view, InstanceRequest *request)
{
    if (view->alpha >= 0 || isnan(view->alpha)) TRY(check_number(&world->error, "alpha", view->alpha, 0, 1));
    request->alpha = view->alpha < 0 ? clock_alpha(&world->clock) : (float)view->alpha;
    if (!isfinite(view->origin_x) || !isfinite(view->origin_y))
        return FAIL(&world->error, THRONG_ERROR_INVALID, "origin: must be finite");
    request->units.origin_x -= view->origin_x;
    request->units.origin_y -= view->origin_y;
    int32_t surface = GROUND_FLOOR;
    if (view->floor) TRY(read_surface(&world->reader, view->floor, &surface));
    if (view->floor && world->crowd.floors) request->floor = floors_surface(world->crowd.floors, surface)->name;
    request->view = whole_view();
    if (view->whole) return THRONG_OK;
    Vec2 size;
    TRY(read_real_point(&world->reader, "view", view->x, view->y, &request->view.low));
    TRY(read_length(&world->reader, "w", view->w, 0, INFINITY, &size.x));
    TRY(read_length(&world->reader, "h", view->h, 0, INFINITY, &size.y));
    request->view.high = vec_add(request->view.low, size);
    return THRONG_OK;
}

static bool write_view(ThrongWorld *world, InstanceRequest *request, bool sorted, ThrongInstance *buffer,
                       int32_t capacity)
{
    const WorldView source = world_view(world);
    InstanceBuffers *buffers = &world->instances;
    if (world->playbacks.running.count == 0)
        return instances_collect(buffers, &source, request, sorted, buffer, capacity);
    return instances_collect(buffers, &source, request, false, buffer, 0) &&
           playbacks_draw(&world->playbacks, &source, request, &buffers->list) &&
           (!sorted || instances_sort_by_y(buffers, request, buffer, capacity));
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
    InstanceRequest request = {.crowd = &world->crowd,
                               .activities = &world->activities,
                               .units = world->crowd.units,
                               .focus_bits = world->crowd.tiers.focus_bits};
    TRY(read_view(world, &def, &request));
    TRY(check_number(&world->error, "capacity", def.capacity, 0, INFINITY));
    ThrongInstance *buffer = def.buffer;
    const int32_t capacity = buffer ? def.capacity : 0;

    if (!write_view(world, &request, def.sort_y, buffer, capacity)) return FAIL_MEMORY(&world->error);
    if (buffer && request.records != buffer && request.count <= capacity) {
        if (request.count > 0) memcpy(buffer, request.records, (size_t)request.count * sizeof *buffer);
        request.records = buffer;
    }
    *out_instances = request.records;
    *out_count = request.count;
    return THRONG_OK;
}

const char *throng_world_kind_name(const ThrongWorld *world, int32_t kind)
{
    if (!world || kind < 0 || kind >= world->crowd.profiles.kinds.count) return NULL;
    return name_text(world->crowd.profiles.kinds.items[kind]->name);
}
