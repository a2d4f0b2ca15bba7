/* What a host draws. All of it may run beside a tick in flight. */
#include "base/sort.h"
#include "crowd/model.h"
#include "world/read.h"

static const float STRIDE = 1024.0F / 768; /* m for a left and a right step; it divides STRIDE_WRAP */

/* Clothes: muted, so that a crowd reads as one and its members still differ. */
static const uint32_t TINTS[] = {0xB5483A, 0xD9823B, 0xE0B94F, 0x7C9A4A, 0x3F7F6B, 0x4C93A8, 0x3D5F94, 0x2F3D5C,
                                 0x7A5A96, 0xC4708A, 0x8A5A3C, 0xC9B391, 0xE8E2D4, 0x8D949B, 0x4A4F57, 0x96303F};

typedef struct Drawn {
    Vec2 position;
    float heading, speed, walked;
} Drawn;

static Drawn draw_lane(const Crowd *crowd, int32_t lane, float alpha)
{
    const Columns *c = &crowd->store.now;
    const Vec2 velocity = lane_velocity(c, lane);
    const float speed = vec_length(velocity);
    /* A body is drawn where the game has put it, which is no tick's doing. */
    const float lag = c->response[lane] > 0 ? (alpha - 1) * TICK_SECONDS : 0;
    return (Drawn){vec_along(lane_position(c, lane), velocity, lag),
                   angle_wrap(c->pose.heading[lane] + c->pose.turn[lane] * (alpha - 1)), speed,
                   c->pose.stride[lane] + speed * lag};
}

ThrongStatus throng_agent_drawn(ThrongWorld *world, ThrongAgentId id, double *out_xy_heading)
{
    int32_t slot;
    TRY(world_peek(world));
    TRY(world_find_agent(world, id, &slot));
    NEED(world, out_xy_heading);
    const Crowd *crowd = &world->crowd;
    const Drawn drawn = draw_lane(crowd, crowd->lane_of[slot], clock_alpha(&world->clock));
    out_xy_heading[0] = units_x_out(&crowd->units, drawn.position.x);
    out_xy_heading[1] = units_y_out(&crowd->units, drawn.position.y);
    out_xy_heading[2] = drawn.heading;
    return THRONG_OK;
}

typedef struct Gathering {
    ThrongWorld *world;
    Box view;
    float alpha;
    bool out_of_memory;
} Gathering;

static bool gather_lane(void *context, int32_t lane)
{
    Gathering *gathering = context;
    ThrongWorld *world = gathering->world;
    const Crowd *crowd = &world->crowd;
    const Columns *c = &crowd->store.now;
    const Drawn drawn = draw_lane(crowd, lane, gathering->alpha);
    if (!box_contains(box_grow(gathering->view, c->radius[lane]), drawn.position)) return true;

    const ThrongAgentId id = crowd_id(crowd, c->slot[lane]);
    const uint64_t look = hash_mix(crowd->seed, id);
    const float strides = drawn.walked * (1 / STRIDE) + 1 + hash_unit(look);
    const ThrongInstance instance = {
        .id = (double)(int64_t)id,
        .x = (float)units_x_out(&crowd->units, drawn.position.x),
        .y = (float)units_y_out(&crowd->units, drawn.position.y),
        .heading = drawn.heading,
        .speed = (float)units_length_out(&crowd->units, drawn.speed),
        .radius = (float)units_length_out(&crowd->units, c->radius[lane]),
        .phase = strides - floorf(strides),
        .tint = TINTS[(look >> 16U) % COUNT_OF(TINTS)],
        .kind = c->response[lane] > 0 ? crowd->profiles.by_id.items[c->profile[lane]]->kind->number : -1,
        .variant = (uint8_t)look,
        .accessory = (uint8_t)(look >> 8U),
        .tier = THRONG_TIER_MID,
    };
    gathering->out_of_memory = !ARRAY_PUSH(&world->memory, world->instances, instance);
    return !gathering->out_of_memory;
}

static ThrongStatus read_view(ThrongWorld *world, const ThrongViewDef *view, Gathering *gathering)
{
    if (view->alpha >= 0 || isnan(view->alpha)) TRY(check_number(&world->error, "alpha", view->alpha, 0, 1));
    gathering->alpha = view->alpha < 0 ? clock_alpha(&world->clock) : (float)view->alpha;
    gathering->view = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS);
    if (view->whole) return THRONG_OK;
    Vec2 size;
    TRY(read_point(world, "view", view->x, view->y, &gathering->view.low));
    TRY(read_length(world, "w", view->w, 0, INFINITY, &size.x));
    TRY(read_length(world, "h", view->h, 0, INFINITY, &size.y));
    gathering->view.high = vec_add(gathering->view.low, size);
    return THRONG_OK;
}

static bool sort_by_y(ThrongWorld *world)
{
    const int32_t count = world->instances.count;
    if (!ARRAY_RESERVE(&world->memory, world->keys, 2 * (int64_t)count) ||
        !ARRAY_RESERVE(&world->memory, world->sorted_instances, count))
        return false;
    for (int32_t i = 0; i < count; i++) world->keys.items[i] = sort_key(world->instances.items[i].y, i);
    const uint64_t *sorted = sort_keys_by_value(world->keys.items, world->keys.items + count, count);
    for (int32_t i = 0; i < count; i++) world->sorted_instances.items[i] = world->instances.items[(uint32_t)sorted[i]];
    return true;
}

ThrongStatus throng_world_instances(ThrongWorld *world, const ThrongViewDef *view, const ThrongInstance **out_instances,
                                    int32_t *out_count)
{
    TRY(world_peek(world));
    NEED(world, out_instances);
    NEED(world, out_count);
    ThrongViewDef def;
    throng_view_def_init(&def, sizeof def);
    if (view) TRY(def_read(&def, sizeof def, view, 0, &world->error));
    Gathering gathering = {.world = world};
    TRY(read_view(world, &def, &gathering));

    const Grid *grid = &world->crowd.grid;
    world->instances.count = 0;
    grid_visit(grid, &world->crowd.store, box_grow(gathering.view, grid->widest + travel_between_sorts(grid->fastest)),
               gather_lane, &gathering);
    const bool sorts = def.sort_y && world->instances.count > 0;
    if (gathering.out_of_memory || (sorts && !sort_by_y(world))) return FAIL_MEMORY(&world->error);
    *out_instances = sorts ? world->sorted_instances.items : world->instances.items;
    *out_count = world->instances.count;
    return THRONG_OK;
}

const char *throng_world_kind_name(const ThrongWorld *world, int32_t kind)
{
    if (!world || kind < 0 || kind >= world->crowd.profiles.kinds.count) return NULL;
    return name_text(world->crowd.profiles.kinds.items[kind]->name);
}
