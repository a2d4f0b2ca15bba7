#include "crowd/store/entries.h"

#include "crowd/defs/model.h"
#include "crowd/store/flyers.h"

AgentMotion crowd_motion(const Crowd *crowd, int32_t slot)
{
    const int32_t lane = crowd->entries[slot];
    const Columns *c = &crowd->store.now;
    if (lane >= 0)
        return (AgentMotion){column_position(c, lane), column_velocity(c, lane), c->pose.heading[lane],
                             c->pose.stride[lane]};
    if (entry_is_flyer(lane)) {
        const FlightPose *pose = flyer_pose_at(&crowd->flyers, lane);
        return (AgentMotion){pose->position, pose->velocity, vec_angle(pose->facing), 0};
    }
    const Background *background = &crowd->background;
    const BackgroundSegment *segment = segment_at(background, lane);
    return (AgentMotion){segment_position(background, segment, crowd->tick), segment->velocity, segment->heading,
                         segment->stride +
                             vec_length(segment->velocity) * seconds_walked(background, segment, crowd->tick)};
}

int32_t crowd_open_index(Crowd *crowd, int32_t slot, const AgentMotion *motion)
{
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->entries[slot] = crowd->store.used++;
    columns_make_padding(c, lane);
    c->slot[lane] = slot;
    c->generation[lane] = (int32_t)crowd->generations[slot];
    c->pose.x[lane] = motion->position.x;
    c->pose.y[lane] = motion->position.y;
    c->pose.vx[lane] = c->preferred_vx[lane] = c->target_vx[lane] = motion->velocity.x;
    c->pose.vy[lane] = c->preferred_vy[lane] = c->target_vy[lane] = motion->velocity.y;
    c->pose.heading[lane] = c->facing[lane] = motion->heading;
    c->pose.stride[lane] = motion->stride;
    c->rank[lane] = crowd->agents[slot].numbers[THRONG_TRAIT_PRIORITY];
    grid_add_newcomer(&crowd->grid, &crowd->store);
    return lane;
}

void crowd_open_segment(Crowd *crowd, int32_t slot, const AgentMotion *motion)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 velocity = crowd->tiers.frozen[THRONG_TIER_BACKGROUND] ? vec(0, 0) : motion->velocity;
    const BackgroundSegment segment = {
        .origin = motion->position,
        .velocity = segment_clear_velocity(crowd->level, motion->position, vec_limit(velocity, agent_speed(agent)),
                                           agent_radius(agent), background_seconds(&crowd->background)),
        .stride = motion->stride,
        .heading = motion->heading,
        .timing = timing_of(crowd->tick) | TURN_STEPS,
    };
    const BackgroundAgent background_agent = {
        .slot = slot,
        .generation = crowd->generations[slot],
        .profile = agent->profile->id,
        .radius = agent_radius(agent),
        .speed = agent_speed(agent),
        .field = NO_FIELD,
        .review = (uint32_t)crowd->tick,
    };
    background_put(&crowd->background, &background_agent, &segment, crowd->entries);
}

void crowd_close_entry(Crowd *crowd, int32_t slot)
{
    if (crowd_in_columns(crowd, slot)) grid_vacate(&crowd->grid, &crowd->store, crowd->entries[slot]);
    else if (crowd_is_flying(crowd, slot)) flyer_forget(crowd, slot);
    else background_take(&crowd->background, crowd->entries[slot], crowd->entries);
}

/* For anyone who has no lane. A flyer takes the position and its traits, and flies on. */
static void restart_segment(Crowd *crowd, int32_t slot, AgentMotion motion)
{
    if (crowd_is_flying(crowd, slot)) {
        flyer_refresh(crowd, slot);
        flyer_relocate(crowd, slot, motion.position);
        return;
    }
    background_take(&crowd->background, crowd->entries[slot], crowd->entries);
    crowd_open_segment(crowd, slot, &motion);
}

void crowd_set_pace(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->entries[slot];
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
    const int32_t lane = crowd->entries[slot];
    if (agent_radius(agent) > c->radius[lane] || agent_speed(agent) > c->speed[lane])
        grid_note_traits(&crowd->grid, agent_radius(agent), agent_speed(agent));
    grid_wake(&crowd->grid, lane);
    c->clearance[lane] = 0;
    c->radius[lane] = agent_radius(agent);
    c->profile[lane] = agent->profile->id;
    crowd_set_pace(crowd, slot);
    if (agent->body) return;
    c->mode[lane] = MODE_ORDER;
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) c->mass[lane] = NO_CONTACT_MASS;
    if (crowd->tiers.frozen[agent->tier]) crowd_halt(crowd, slot);
}

void crowd_wake(Crowd *crowd, int32_t slot)
{
    const int32_t lane = crowd->entries[slot];
    if (entry_is_flyer(lane)) return;
    if (lane < 0) background_wake(&crowd->background, lane, crowd->tick);
    else if (!crowd->agents[slot].body) crowd->store.now.mode[lane] = MODE_ORDER;
}

void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to)
{
    if (crowd_in_columns(crowd, slot)) {
        grid_relocate(&crowd->grid, &crowd->store, crowd->entries[slot], to);
        crowd->store.now.clearance[crowd->entries[slot]] = 0;
        return;
    }
    AgentMotion motion = crowd_motion(crowd, slot);
    motion.position = to;
    restart_segment(crowd, slot, motion);
}

void crowd_halt(Crowd *crowd, int32_t slot)
{
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->entries[slot];
    if (lane >= 0) {
        c->pose.vx[lane] = c->pose.vy[lane] = c->target_vx[lane] = c->target_vy[lane] = 0;
        grid_wake(&crowd->grid, lane);
        return;
    }
    AgentMotion motion = crowd_motion(crowd, slot);
    motion.velocity = vec(0, 0);
    restart_segment(crowd, slot, motion);
}
