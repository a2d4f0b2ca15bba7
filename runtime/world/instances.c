/* What a host draws. All of it may run beside a tick in flight. */
#include "base/sort.h"
#include "crowd/flyers.h"
#include "crowd/model.h"
#include "crowd/tiers.h"
#include "world/read.h"

static const float STRIDE = 1024.0F / 768; /* m for a left and a right step; it divides STRIDE_WRAP */

/* Clothes: muted, so that a crowd reads as one and its members still differ. */
static const uint32_t TINTS[] = {0xB5483A, 0xD9823B, 0xE0B94F, 0x7C9A4A, 0x3F7F6B, 0x4C93A8, 0x3D5F94, 0x2F3D5C,
                                 0x7A5A96, 0xC4708A, 0x8A5A3C, 0xC9B391, 0xE8E2D4, 0x8D949B, 0x4A4F57, 0x96303F};

static const float LEVEL_REACHES[] = {15, 40, 80}; /* m from a focus */
static const float FAR_STEP = 0.7F; /* m: about half a second's walk, by which the stride of the far moves on */

enum { LEVEL_FAR = 2, TURN_TICKS = 10 };

typedef struct Drawn {
    Vec2 position;
    float heading, speed, walked, radius;
    int32_t slot, profile;
    ThrongTier tier;
    bool body;
    float altitude, bank;
} Drawn;

static Drawn draw_lane(const Crowd *crowd, int32_t lane, float alpha)
{
    const Columns *c = &crowd->store.now;
    const Vec2 velocity = lane_velocity(c, lane);
    const float speed = vec_length(velocity);
    const Agent *agent = &crowd->agents[c->slot[lane]];
    const bool body = c->response[lane] == 0 && agent->body;
    const bool hero = crowd->tiers.counts[THRONG_TIER_HERO] > 0 && agent->tier == THRONG_TIER_HERO;
    /* A body is drawn where the game has put it, which is no tick's doing. */
    const float lag = body ? 0 : (alpha - 1) * TICK_SECONDS;
    return (Drawn){vec_along(lane_position(c, lane), velocity, lag),
                   angle_wrap(c->pose.heading[lane] + c->pose.turn[lane] * (alpha - 1)),
                   speed,
                   c->pose.stride[lane] + speed * lag,
                   c->radius[lane],
                   c->slot[lane],
                   c->profile[lane],
                   hero ? THRONG_TIER_HERO : THRONG_TIER_MID,
                   .body = body};
}

static Drawn draw_stroller(const Crowd *crowd, const Chunk *chunk, int32_t i, float alpha)
{
    const Segments *segments = &chunk->segments[chunk->current];
    const Vec2 velocity = segment_velocity(segments, i);
    const float speed = vec_length(velocity);
    const float ticks = (float)(int32_t)((uint32_t)crowd->tick - segments->start[i]) + alpha - 1;
    const float seconds = min_float(ticks, (float)segments->ticks) * TICK_SECONDS;
    const float turn_left = max_float(1 - ticks / (float)min_int(segments->ticks, TURN_TICKS), 0);
    return (Drawn){vec_along(vec(segments->x[i], segments->y[i]), velocity, seconds),
                   angle_wrap(segment_heading(segments, i) - segments->turn[i] * turn_left),
                   speed,
                   segments->stride[i] + speed * seconds,
                   chunk->radius[i],
                   chunk->slot[i],
                   chunk->profile[i],
                   THRONG_TIER_BACKGROUND,
                   .body = false};
}

/* A wingbeat counts as a stride. */
static Drawn draw_flyer(const Crowd *crowd, int32_t index, float alpha)
{
    const Flyer *flyer = &crowd->flyers.items[index];
    const FlightPose *pose = &crowd->flyers.poses[index];
    const float lag = crowd->tiers.frozen[THRONG_TIER_MID] ? 0 : (alpha - 1) * TICK_SECONDS;
    return (Drawn){vec_along(pose->position, pose->velocity, lag),
                   angle_wrap(vec_angle(pose->facing) + pose->turn * lag),
                   pose->speed,
                   (pose->beat + flyer->beat_rate * lag) * STRIDE,
                   flyer->radius,
                   flyer->slot,
                   flyer->profile,
                   THRONG_TIER_MID,
                   .altitude = max_float(pose->altitude + pose->climb * lag, LEAST_ALTITUDE),
                   .bank = flight_bank(pose)};
}

ThrongStatus throng_agent_drawn(ThrongWorld *world, ThrongAgentId id, double *out_xy_heading)
{
    int32_t slot;
    TRY(world_peek(world));
    TRY(world_find_agent(world, id, &slot));
    NEED(world, out_xy_heading);
    const Crowd *crowd = &world->crowd;
    const int32_t lane = crowd->lane_of[slot];
    const float alpha = clock_alpha(&world->clock);
    const Drawn drawn = lane >= 0 ? draw_lane(crowd, lane, alpha)
                        : entry_is_flyer(lane)
                            ? draw_flyer(crowd, flyer_index(crowd, slot), alpha)
                            : draw_stroller(crowd, chunk_at(&crowd->background, lane), index_at(lane), alpha);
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

/* Without a focus, everybody is near. */
uint8_t level_of_detail(const Tiers *tiers, Vec2 position)
{
    const float distance = tiers->focus_bits ? tiers_focus_distance(tiers, position) : 0;
    uint8_t level = 0;
    for (int32_t i = 0; i < COUNT_OF(LEVEL_REACHES); i++) level += distance >= LEVEL_REACHES[i];
    return level;
}

static bool gather(Gathering *gathering, const Drawn *drawn)
{
    if (!box_contains(box_grow(gathering->view, drawn->radius), drawn->position)) return true;
    ThrongWorld *world = gathering->world;
    const Crowd *crowd = &world->crowd;
    const ThrongAgentId id = crowd_id(crowd, drawn->slot);
    const uint64_t look = hash_mix(crowd->seed, id);
    const uint8_t level = level_of_detail(&crowd->tiers, drawn->position);
    const bool smooth = level < LEVEL_FAR || drawn->altitude > 0;
    const float walked = smooth ? drawn->walked : FAR_STEP * (float)(int32_t)(drawn->walked / FAR_STEP);
    const float strides = walked * (1 / STRIDE) + 8 + hash_unit(look);
    const ThrongInstance instance = {
        .id = (double)(int64_t)id,
        .x = (float)units_x_out(&crowd->units, drawn->position.x),
        .y = (float)units_y_out(&crowd->units, drawn->position.y),
        .z = (float)units_length_out(&crowd->units, drawn->altitude),
        .heading = drawn->heading,
        .bank = drawn->bank,
        .speed = (float)units_length_out(&crowd->units, drawn->speed),
        .radius = (float)units_length_out(&crowd->units, drawn->radius),
        .phase = strides - (float)(int32_t)strides,
        .tint = TINTS[(look >> 16U) % COUNT_OF(TINTS)],
        .kind = drawn->body ? -1 : crowd->profiles.by_id.items[drawn->profile]->kind->number,
        .variant = (uint8_t)look,
        .accessory = (uint8_t)(look >> 8U),
        .level = level,
        .tier = (uint8_t)drawn->tier,
    };
    gathering->out_of_memory = !ARRAY_PUSH(&world->memory, world->instances, instance);
    return !gathering->out_of_memory;
}

static bool gather_lane(void *context, int32_t lane)
{
    Gathering *gathering = context;
    const Crowd *crowd = &gathering->world->crowd;
    if (!crowd->store.now.slot[lane]) return true;
    const Drawn drawn = draw_lane(crowd, lane, gathering->alpha);
    return gather(gathering, &drawn);
}

static bool gather_stroller(void *context, const Chunk *chunk, int32_t i, Vec2 position)
{
    (void)position;
    Gathering *gathering = context;
    const Drawn drawn = draw_stroller(&gathering->world->crowd, chunk, i, gathering->alpha);
    return gather(gathering, &drawn);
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

    const Crowd *crowd = &world->crowd;
    const Box near =
        box_grow(gathering.view,
                 crowd_widest(crowd) + travel_between_sorts(max_float(crowd->grid.fastest, crowd->background.fastest)));
    world->instances.count = 0;
    if (grid_visit(&crowd->grid, &crowd->store, near, gather_lane, &gathering))
        background_visit(&crowd->background, crowd->tick, near, gather_stroller, &gathering);
    for (int32_t index = 0; index < crowd->flyers.count && !gathering.out_of_memory; index++) {
        const Drawn drawn = draw_flyer(crowd, index, gathering.alpha);
        gather(&gathering, &drawn);
    }
    if (!playbacks_draw(world, gathering.view, gathering.alpha)) gathering.out_of_memory = true;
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
