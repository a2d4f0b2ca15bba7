/* Where an agent is and how it moves, whichever tier stores it. */
#include "crowd/defs/model.h"
#include "crowd/store/flyers.h"
#include "motion/background/renewal.h"
#include "motion/orders/orders.h"

Motion crowd_motion(const Crowd *crowd, int32_t slot)
{
    const int32_t lane = crowd->lane_of[slot];
    const Columns *c = &crowd->store.now;
    if (lane >= 0)
        return (Motion){lane_position(c, lane), lane_velocity(c, lane), c->pose.heading[lane], c->pose.stride[lane]};
    if (entry_is_flyer(lane)) {
        const FlightPose *pose = pose_at(&crowd->flyers, lane);
        return (Motion){pose->position, pose->velocity, vec_angle(pose->facing), 0};
    }
    const Background *background = &crowd->background;
    const Segment *segment = segment_at(background, lane);
    return (Motion){segment_position(background, segment, crowd->tick), segment->velocity, segment->heading,
                    segment->stride + vec_length(segment->velocity) * seconds_walked(background, segment, crowd->tick)};
}

int32_t crowd_open_lane(Crowd *crowd, int32_t slot, const Motion *motion)
{
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot] = crowd->store.used++;
    columns_make_ghost(c, lane);
    c->slot[lane] = slot;
    c->generation[lane] = (int32_t)crowd->generations[slot];
    c->pose.x[lane] = motion->position.x;
    c->pose.y[lane] = motion->position.y;
    c->pose.vx[lane] = c->wish_x[lane] = c->want_x[lane] = motion->velocity.x;
    c->pose.vy[lane] = c->wish_y[lane] = c->want_y[lane] = motion->velocity.y;
    c->pose.heading[lane] = c->facing[lane] = motion->heading;
    c->pose.stride[lane] = motion->stride;
    c->rank[lane] = crowd->agents[slot].numbers[THRONG_TRAIT_PRIORITY];
    grid_add_newcomer(&crowd->grid, &crowd->store);
    return lane;
}

void crowd_open_segment(Crowd *crowd, int32_t slot, const Motion *motion)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 velocity = crowd->tiers.frozen[THRONG_TIER_BACKGROUND] ? vec(0, 0) : motion->velocity;
    const Segment segment = {
        .origin = motion->position,
        .velocity = stroll_clear_velocity(crowd, motion->position, vec_limit(velocity, agent_speed(agent)),
                                          agent_radius(agent), background_seconds(&crowd->background)),
        .stride = motion->stride,
        .heading = motion->heading,
        .timing = timing_of(crowd->tick) | TURN_STEPS,
    };
    const Stroller stroller = {
        .slot = slot,
        .generation = crowd->generations[slot],
        .profile = agent->profile->id,
        .radius = agent_radius(agent),
        .speed = agent_speed(agent),
        .field = NO_FIELD,
        .review = (uint32_t)crowd->tick,
    };
    background_put(&crowd->background, &stroller, &segment, crowd->lane_of);
}

void crowd_close_entry(Crowd *crowd, int32_t slot)
{
    if (crowd_in_columns(crowd, slot)) grid_vacate(&crowd->grid, &crowd->store, crowd->lane_of[slot]);
    else if (crowd_is_flying(crowd, slot)) flyer_forget(crowd, slot);
    else background_take(&crowd->background, crowd->lane_of[slot], crowd->lane_of);
}

/* For anyone who has no lane. A flyer takes the position and its traits, and flies on. */
static void restart_segment(Crowd *crowd, int32_t slot, Motion motion)
{
    if (crowd_is_flying(crowd, slot)) {
        flyer_refresh(crowd, slot);
        flyer_relocate(crowd, slot, motion.position);
        return;
    }
    background_take(&crowd->background, crowd->lane_of[slot], crowd->lane_of);
    crowd_open_segment(crowd, slot, &motion);
}

void crowd_set_pace(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot];
    const bool still = agent->body || crowd->tiers.frozen[agent->tier];
    c->speed[lane] = agent_speed(agent);
    c->response[lane] = still ? 0 : min_float(1, agent_response(agent) * TICK_SECONDS);
}

void crowd_refresh(Crowd *crowd, int32_t slot)
{
    if (!crowd_in_columns(crowd, slot)) {
        restart_segment(crowd, slot, crowd_motion(crowd, slot));
        return;
    }
    const Agent *agent = &crowd->agents[slot];
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot];
    if (agent_radius(agent) > c->radius[lane] || agent_speed(agent) > c->speed[lane])
        grid_note_traits(&crowd->grid, agent_radius(agent), agent_speed(agent));
    grid_jolt(&crowd->grid, lane);
    c->room[lane] = 0;
    c->radius[lane] = agent_radius(agent);
    c->profile[lane] = agent->profile->id;
    crowd_set_pace(crowd, slot);
    if (agent->body) return;
    c->guide[lane] = GUIDE_ORDER;
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) c->mass[lane] = PHANTOM_MASS;
    if (crowd->tiers.frozen[agent->tier]) crowd_halt(crowd, slot);
}

void crowd_wake(Crowd *crowd, int32_t slot)
{
    const int32_t lane = crowd->lane_of[slot];
    if (entry_is_flyer(lane)) return;
    if (lane < 0) background_wake(&crowd->background, lane, crowd->tick);
    else if (!crowd->agents[slot].body) crowd->store.now.guide[lane] = GUIDE_ORDER;
}

void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to)
{
    if (crowd_in_columns(crowd, slot)) {
        grid_relocate(&crowd->grid, &crowd->store, crowd->lane_of[slot], to);
        crowd->store.now.room[crowd->lane_of[slot]] = 0;
        return;
    }
    Motion motion = crowd_motion(crowd, slot);
    motion.position = to;
    restart_segment(crowd, slot, motion);
}

void crowd_halt(Crowd *crowd, int32_t slot)
{
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot];
    if (lane >= 0) {
        c->pose.vx[lane] = c->pose.vy[lane] = c->want_x[lane] = c->want_y[lane] = 0;
        grid_jolt(&crowd->grid, lane);
        return;
    }
    Motion motion = crowd_motion(crowd, slot);
    motion.velocity = vec(0, 0);
    restart_segment(crowd, slot, motion);
}

void crowd_put_beside_walls(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 position = crowd_position(crowd, slot);
    Vec2 spot = position;
    bool fits =
        agent->body || crowd_is_flying(crowd, slot) || level_fits(crowd->level, position, agent_radius(agent) - 2e-3F);
    for (int32_t reach = 2; !fits && reach < 4 * THRONG_MAX_LEVEL_METERS; reach *= 4)
        fits = level_free_spot(crowd->level, position, agent_radius(agent), (float)reach, &spot);
    /* Even to where it is: that has it look at the walls again. */
    crowd_relocate(crowd, slot, fits ? spot : position);
    if (fits && vec_distance_squared(spot, position) > 0) order_after_jump(crowd, slot);
}

static bool list_slot(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    Crowd *crowd = context;
    crowd->newsworthy.items[crowd->newsworthy.count++] = (uint64_t)slot;
    return true;
}

void crowd_clear_walls(Crowd *crowd, Box box)
{
    /* Listed first, as nothing may move under a visit. Between ticks the news list is free. */
    const float reach =
        max_float(MOST_ROOM, crowd->background.fastest * background_longest_seconds(&crowd->background));
    crowd->newsworthy.count = 0;
    crowd_visit(crowd, box_grow(box, crowd_widest(crowd) + reach), list_slot, crowd);
    for (int32_t i = 0; i < crowd->newsworthy.count; i++)
        crowd_put_beside_walls(crowd, (int32_t)crowd->newsworthy.items[i]);
    if (crowd->flyers.count > 0) flyers_follow_level(&crowd->flyers, crowd->level);
}

typedef struct Visit {
    const Columns *columns;
    AgentVisitor *visit;
    void *context;
} Visit;

static bool visit_lane(void *context, int32_t lane)
{
    const Visit *visit = context;
    const int32_t slot = visit->columns->slot[lane];
    return !slot || visit->visit(visit->context, slot, lane_position(visit->columns, lane));
}

static bool visit_stroller(void *context, const Stroller *stroller, Vec2 position)
{
    const Visit *visit = context;
    return visit->visit(visit->context, stroller->slot, position);
}

bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context)
{
    Visit each = {&crowd->store.now, visit, context};
    return grid_visit(&crowd->grid, &crowd->store, box, visit_lane, &each) &&
           background_visit(&crowd->background, crowd->tick, box, visit_stroller, &each);
}

bool crowd_locate(const Crowd *crowd, const Place *place, Vec2 from, Vec2 *out_point)
{
    const Region *region = place_region(place);
    const int32_t slot = place->type == PLACE_AGENT ? crowd_slot(crowd, place->agent) : 0;
    *out_point = place->point;
    if (region) *out_point = region_nearest(region, from);
    if (slot) *out_point = crowd_position(crowd, slot);
    return region || slot || place->type == PLACE_POINT;
}
