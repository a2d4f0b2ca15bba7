#include "crowd/store/flyers.h"

static const float USUAL_MIN_SPEED = 0.5F;  /* of its speed */
static const float USUAL_CLIMB_RATE = 0.3F; /* likewise */
static const float EDGE_CLEARANCE = 0.05F;  /* m */
static const float BEATS = 1.9F;            /* a second, at a radius of a metre; smaller wings beat faster */

void flyer_refresh(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    const FlightTraits *flight = &traits->flight;
    const float speed = agent_speed(agent);
    Flyer *flyer = &crowd->flyers.items[flyer_index(crowd, slot)];
    if (flyer->kind) flyer->kind->flyers--;
    flyer->kind = agent->profile->kind;
    flyer->kind->flyers++;
    flyer->profile = agent->profile->id;
    flyer->radius = agent_radius(agent);
    flyer->reach = traits->steering ? traits->steering->reach : 0;
    flyer->response = min_float(agent_response(agent), THRONG_TICKS_PER_SECOND);
    flyer->max_speed = speed;
    flyer->min_speed = flight->def.min_speed < 0 ? USUAL_MIN_SPEED * speed : min_float(flight->min_speed, speed);
    flyer->beat_rate = BEATS / sqrtf(flyer->radius);
    crowd->flyers.grid.stale = true;
    if (!flight_flies(flight)) return; /* it is waiting to land */
    flyer->turn_rate = flight->turn_rate;
    flyer->climb_rate = flight->def.climb_rate < 0 ? max_float(USUAL_CLIMB_RATE * speed, 1) : flight->climb_rate;
    flyer->low = max_float(flight->low, LEAST_ALTITUDE);
    flyer->high = max_float(flight->high, LEAST_ALTITUDE);
    const float share = hash_unit(hash_mix(hash_mix(crowd->seed, crowd_id(crowd, slot)), (uint64_t)'z'));
    flyer->preferred_altitude = flyer->low + (flyer->high - flyer->low) * share;
}

/* The nearest point within the edge of the floor that it is over. It flies over floors alone. */
static Vec2 over_floor(const Floors *floors, Vec2 point)
{
    const int32_t number = floors_surface_at(floors, point);
    const Surface *floor = floors_surface(
        floors, surface_link(floors, number) ? location_floor(floors, floors_locate(floors, point)) : number);
    const Box within = box_grow(box_common(floor->bounds, floors->bounds), -EDGE_CLEARANCE);
    if (!surface_link(floors, number)) return box_clamp(box_shifted(within, floor->slot.shift), point);
    return vec_add(box_clamp(within, floors_real_position(floors, point)), floor->slot.shift);
}

/* One who is inside an obstacle goes on top of it if that is within their band, and else beside it. */
static void clear_of_obstacles(const Crowd *crowd, int32_t index)
{
    const Flyers *flyers = &crowd->flyers;
    Flyer *flyer = &flyers->items[index];
    FlightPose *pose = &flyers->poses[index];
    flyer->open_ticks = 0;
    const Level *level = flyers->skyline->level;
    pose->position =
        crowd->floors ? over_floor(crowd->floors, pose->position) : box_clamp(level_bounds(level), pose->position);
    const float roof = skyline_roof(flyers->skyline, pose->position);
    if (roof <= pose->altitude) return;
    for (int32_t reach = 2; roof > flyer->high && reach < 4 * THRONG_MAX_LEVEL_METERS; reach *= 2)
        if (level_free_spot(level, pose->position, flyer->radius, (float)reach, &pose->position)) return;
    pose->altitude = max_float(pose->altitude, min_float(roof, flyer->high));
}

void flyers_follow_level(Crowd *crowd)
{
    Flyers *flyers = &crowd->flyers;
    const Level *level = crowd->level;
    const Skyline *skyline = flyers->skyline;
    if (skyline->level && skyline->changes == level_change_count(level)) return;
    skyline_update(flyers->skyline, level);
    for (int32_t index = 0; index < flyers->count; index++) clear_of_obstacles(crowd, index);
    flyers->grid.stale = true;
}

void flyer_relocate(Crowd *crowd, int32_t slot, Vec2 to)
{
    Flyers *flyers = &crowd->flyers;
    flyers->poses[flyer_index(crowd, slot)].position = to;
    flyers_follow_level(crowd);
    clear_of_obstacles(crowd, flyer_index(crowd, slot));
    flyers->grid.stale = true;
}

void flyer_forget(Crowd *crowd, int32_t slot)
{
    Flyers *flyers = &crowd->flyers;
    const int32_t index = flyer_index(crowd, slot);
    flyers->items[index].kind->flyers--;
    flyers->items[index] = flyers->items[--flyers->count];
    flyers->poses[index] = flyers->poses[flyers->count];
    crowd->entries[flyers->items[index].slot] = FIRST_FLYER + index;
    flyers->grid.stale = true;
}

void flyers_publish(Crowd *crowd)
{
    Flyers *flyers = &crowd->flyers;
    if (flyers->count == 0 || crowd->tiers.frozen[THRONG_TIER_MID]) return;
    FlightPose *shown = flyers->next_poses;
    flyers->next_poses = flyers->poses;
    flyers->poses = shown;
    flyers_sort(flyers, &crowd->profiles, level_bounds(crowd->level));
    for (Flyer *flyer = flyers->items; flyer < flyers->items + flyers->count; flyer++) {
        if (flyer->has_result) crowd->with_results.items[crowd->with_results.count++] = crowd_id(crowd, flyer->slot);
        flyer->has_result = false;
    }
}
