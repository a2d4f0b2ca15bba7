#include "crowd/store/entries.h"

#include "crowd/columns/gait.h"
#include "crowd/defs/model.h"
#include "crowd/store/flyers.h"

AgentMotion crowd_motion(const Crowd *crowd, int32_t slot)
{
    const int32_t entry = crowd->entries[slot];
    const Columns *c = &crowd->store.now;
    if (entry >= 0)
        return (AgentMotion){column_position(c, entry), column_velocity(c, entry), c->pose.heading[entry],
                             c->pose.stride[entry]};
    if (entry_is_flyer(entry)) {
        const FlightPose *pose = flyer_pose_at(&crowd->flyers, entry);
        return (AgentMotion){pose->position, pose->velocity, vec_angle(pose->facing), 0};
    }
    const Background *background = &crowd->background;
    const BackgroundSegment *segment = segment_at(background, entry);
    const float walked = vec_length(segment->velocity) * seconds_walked(background, segment, crowd->tick);
    return (AgentMotion){segment_position(background, segment, crowd->tick), segment->velocity,
                         segment_heading(segment, crowd->tick), stride_advance(segment->stride, walked)};
}

void crowd_prefetch_segment(const Crowd *crowd, int32_t slot)
{
    const int32_t entry = crowd->entries[slot];
    if (entry >= NO_ENTRY || entry_is_flyer(entry)) return;
    prefetch_bytes(segment_at(&crowd->background, entry), sizeof(BackgroundSegment));
    prefetch(background_agent_at(&crowd->background, entry));
}

int32_t crowd_open_index(Crowd *crowd, int32_t slot, const AgentMotion *motion)
{
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot] = crowd->store.used++;
    columns_make_padding(c, index);
    c->slot[index] = slot;
    c->generation[index] = (int32_t)crowd->generations[slot];
    c->pose.x[index] = motion->position.x;
    c->pose.y[index] = motion->position.y;
    c->pose.vx[index] = c->preferred_vx[index] = c->target_vx[index] = motion->velocity.x;
    c->pose.vy[index] = c->preferred_vy[index] = c->target_vy[index] = motion->velocity.y;
    c->pose.heading[index] = c->facing[index] = motion->heading;
    c->pose.stride[index] = motion->stride;
    c->rank[index] = crowd->agents[slot].numbers[THRONG_TRAIT_PRIORITY];
    grid_add_newcomer(&crowd->grid, &crowd->store);
    return index;
}

int32_t crowd_open_proxy(Crowd *crowd, Vec2 at, Vec2 velocity, float radius)
{
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->store.used++;
    columns_make_padding(c, index);
    c->mode[index] = MODE_PROXY;
    c->profile[index] = 0;
    c->pose.x[index] = at.x;
    c->pose.y[index] = at.y;
    c->pose.vx[index] = c->preferred_vx[index] = velocity.x;
    c->pose.vy[index] = c->preferred_vy[index] = velocity.y;
    c->radius[index] = radius;
    return index;
}

void crowd_open_segment(Crowd *crowd, int32_t slot, const AgentMotion *motion)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 velocity = crowd->tiers.frozen[THRONG_TIER_BACKGROUND] ? vec(0, 0) : motion->velocity;
    const float heading = vec_dot(velocity, velocity) > REST_SPEED * REST_SPEED ? vec_angle(velocity) : motion->heading;
    const BackgroundSegment segment = {
        .origin = motion->position,
        .velocity = segment_clear_velocity(crowd->level, motion->position, vec_limit(velocity, agent_speed(agent)),
                                           agent_radius(agent), background_seconds(&crowd->background)),
        .stride = motion->stride,
        .heading = heading,
        .timing = timing_of(crowd->tick) | timing_of_turn(angle_wrap(heading - motion->heading)),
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

/* For an agent that is not in the columns. A flyer takes the position and its traits, and flies on. */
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
    const int32_t index = crowd->entries[slot];
    const bool still = agent->body || crowd->tiers.frozen[agent->tier];
    c->speed[index] = agent_speed(agent);
    c->response[index] = still ? 0 : min_float(1, agent_response(agent) * TICK_SECONDS);
}

void crowd_refresh(Crowd *crowd, int32_t slot)
{
    if (!crowd_in_columns(crowd, slot)) {
        restart_segment(crowd, slot, crowd_motion(crowd, slot));
        return;
    }
    const Agent *agent = &crowd->agents[slot];
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    grid_note_traits(&crowd->grid, index, agent_radius(agent), agent_speed(agent));
    c->clearance[index] = 0;
    c->radius[index] = agent_radius(agent);
    c->profile[index] = agent->profile->id;
    crowd_set_pace(crowd, slot);
    if (agent->body) return;
    c->mode[index] = MODE_ORDER;
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) c->mass[index] = NO_CONTACT_MASS;
    if (crowd->tiers.frozen[agent->tier]) crowd_halt(crowd, slot);
}

void crowd_wake(Crowd *crowd, int32_t slot)
{
    const int32_t entry = crowd->entries[slot];
    if (entry_is_flyer(entry)) return;
    if (entry < 0) background_wake(&crowd->background, entry, crowd->tick);
    else if (!crowd->agents[slot].body) crowd->store.now.mode[entry] = MODE_ORDER;
}

void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to)
{
    if (crowd_in_columns(crowd, slot)) {
        /* Moving far within its row would widen every search until the next sort. */
        if (grid_would_stray(&crowd->grid, crowd->entries[slot], to) && crowd_reserve_columns(crowd, 1))
            crowd->entries[slot] = grid_make_newcomer(&crowd->grid, &crowd->store, crowd->entries[slot]);
        grid_relocate(&crowd->grid, &crowd->store, crowd->entries[slot], to);
        crowd->store.now.clearance[crowd->entries[slot]] = 0;
        if (mode_is_steady(crowd->store.now.mode[crowd->entries[slot]])) crowd_wake(crowd, slot);
        return;
    }
    AgentMotion motion = crowd_motion(crowd, slot);
    motion.position = to;
    restart_segment(crowd, slot, motion);
}

void crowd_halt(Crowd *crowd, int32_t slot)
{
    const Columns *c = &crowd->store.now;
    const int32_t entry = crowd->entries[slot];
    if (entry >= 0) {
        c->pose.vx[entry] = c->pose.vy[entry] = c->target_vx[entry] = c->target_vy[entry] = 0;
        c->avoided[entry] = 0;
        grid_wake(&crowd->grid, entry);
        return;
    }
    AgentMotion motion = crowd_motion(crowd, slot);
    motion.velocity = vec(0, 0);
    restart_segment(crowd, slot, motion);
}
