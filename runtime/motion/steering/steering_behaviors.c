#include "motion/steering/steering_behaviors.h"

#include "crowd/store/crowd_search.h"

static BehaviorFunction *const ALONE[THRONG_BEHAVIOR_COUNT] = {
    [THRONG_BEHAVIOR_WANDER] = steer_wander,           [THRONG_BEHAVIOR_AVOID_OBSTACLES] = steer_avoid_obstacles,
    [THRONG_BEHAVIOR_FOLLOW_PATH] = steer_follow_path, [THRONG_BEHAVIOR_FOLLOW_WALL] = steer_follow_wall,
    [THRONG_BEHAVIOR_FOLLOW_FLOW] = steer_follow_flow, [THRONG_BEHAVIOR_CONTAIN] = steer_contain,
};

static TargetedFunction *const TARGETED[THRONG_BEHAVIOR_COUNT] = {
    [THRONG_BEHAVIOR_SEEK] = steer_seek,
    [THRONG_BEHAVIOR_FLEE] = steer_flee,
    [THRONG_BEHAVIOR_ARRIVE] = steer_arrive,
    [THRONG_BEHAVIOR_PURSUE] = steer_pursue,
    [THRONG_BEHAVIOR_EVADE] = steer_evade,
    [THRONG_BEHAVIOR_FOLLOW_LEADER] = steer_follow_leader,
    [THRONG_BEHAVIOR_OFFSET_PURSUIT] = steer_offset_pursuit,
    [THRONG_BEHAVIOR_INTERPOSE] = steer_interpose,
    [THRONG_BEHAVIOR_HIDE] = steer_hide,
    [THRONG_BEHAVIOR_MATCH_VELOCITY] = steer_match_velocity,
};

/* Over this outer share of its sight a target's pull fades, so that nobody twitches at the edge. */
static const float FADING = 0.2F;

typedef struct NearestSearch {
    const Mover *mover;
    Box surface; /* the slot of the mover's */
    int32_t nearest;
    float least; /* squared */
} NearestSearch;

static bool consider(void *context, int32_t slot, Vec2 position)
{
    NearestSearch *search = context;
    const float squared = vec_distance_squared(position, search->mover->position);
    const bool nearer = squared < search->least || (squared == search->least && slot < search->nearest);
    if (!nearer || slot == search->mover->slot || !box_contains(search->surface, position)) return true;
    search->nearest = slot;
    search->least = squared;
    return true;
}

/* Of the behaviour's kinds, or else of the bodies. 0 if there is none in sight. */
static int32_t find_nearest(const Crowd *crowd, const Mover *mover, const Behavior *behavior)
{
    NearestSearch search = {mover, floors_slot_box(crowd->floors, mover->position),
                            .least = behavior->sight * behavior->sight};
    if (!behavior->kinds) {
        for (int32_t i = 0; i < crowd->bodies.count; i++)
            consider(&search, crowd->bodies.items[i].slot, crowd_position(crowd, crowd->bodies.items[i].slot));
        return search.nearest;
    }
    float reach = crowd_likely_reach(crowd, behavior->kinds);
    for (;;) {
        reach = min_float(reach, behavior->sight);
        crowd_visit_kinds(crowd, behavior->kinds, box_around(mover->position, reach), consider, &search);
        if (search.least <= reach * reach) return search.nearest;
        reach *= SEARCH_GROWTH;
    }
}

/* Steering knows no ways, so a target on another floor counts as lying above or below where it is. A behaviour that
 * goes by sight sees no farther than over a seam. */
static bool is_out_of_sight(const Crowd *crowd, const Mover *mover, const Behavior *behavior, Vec2 position)
{
    return crowd->floors && behavior->sight < INFINITY &&
           floors_way_length(crowd->floors, mover->position, position) >= behavior->sight;
}

static bool locate_agent(const Crowd *crowd, const Mover *mover, const Behavior *behavior, int32_t slot,
                         BehaviorTarget *out)
{
    if (slot == 0 || slot == mover->slot) return false;
    const Vec2 own = crowd_position(crowd, slot);
    if (is_out_of_sight(crowd, mover, behavior, own)) return false;
    const Vec2 position = floors_seen_from(crowd->floors, mover->position, own);
    *out = (BehaviorTarget){position, crowd_velocity(crowd, slot), slot, vec_distance(position, mover->position)};
    return out->distance < behavior->sight;
}

bool find_behavior_target(const Crowd *crowd, const Mover *mover, const Behavior *behavior, const Place *place,
                          BehaviorTarget *out)
{
    *out = (BehaviorTarget){.position = place->point};
    if (place->type == PLACE_AGENT || place->type == PLACE_NONE) {
        const int32_t slot = place->agent ? crowd_slot(crowd, place->agent) : find_nearest(crowd, mover, behavior);
        return locate_agent(crowd, mover, behavior, slot, out);
    }
    if (place->type != PLACE_POINT) {
        const Region *region = place_region(crowd->things, place);
        if (!region) return false;
        out->position = region_nearest_seen_from(crowd->floors, region, mover->position, mover->position);
        if (place->name && !floors_on_one_surface(crowd->floors, mover->position, box_center(region_bounds(region))) &&
            is_out_of_sight(crowd, mover, behavior, box_center(region_bounds(region))))
            return false;
    } else {
        out->position = floors_seen_from(crowd->floors, mover->position, place->point);
    }
    out->distance = vec_distance(out->position, mover->position);
    return out->distance < behavior->sight;
}

static SteeringOutput scaled(SteeringOutput output, float scale)
{
    return (SteeringOutput){vec_scale(output.delta_v, scale), output.gain * scale, output.range};
}

static SteeringOutput targeted_output(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                                      const BehaviorTarget *target)
{
    const float fade = min_float((1 - target->distance / behavior->sight) / FADING, 1);
    return scaled(TARGETED[behavior->type](crowd, mover, behavior, target), behavior->weight * fade);
}

static bool has_fixed_velocity(const Behavior *behavior)
{
    return behavior->type == THRONG_BEHAVIOR_MATCH_VELOCITY && behavior->target.type == PLACE_NONE &&
           !vec_is_zero(behavior->vector);
}

bool behavior_takes_nearest(const Behavior *behavior)
{
    return TARGETED[behavior->type] && behavior->target.type == PLACE_NONE && !has_fixed_velocity(behavior);
}

SteeringOutput behavior_output_for(const Crowd *crowd, const Mover *mover, const Behavior *behavior, int32_t nearest)
{
    BehaviorTarget target;
    return locate_agent(crowd, mover, behavior, nearest, &target) ? targeted_output(crowd, mover, behavior, &target)
                                                                  : (SteeringOutput){0};
}

SteeringOutput behavior_output(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    const Crowd *crowd = pass->crowd;
    const ThrongBehavior type = behavior->type;
    const float weight = behavior->weight;
    if (weight == 0 || mover->silent & 1U << type) return (SteeringOutput){0};
    if (type <= THRONG_BEHAVIOR_COHESION)
        return (SteeringOutput){mover->flock[type], type == THRONG_BEHAVIOR_ALIGNMENT ? mover->alignment_gain : 0, 0};
    if (type == THRONG_BEHAVIOR_PUSH)
        return (SteeringOutput){
            .delta_v = vec_scale(push_on(&crowd->pushes, mover->slot), weight / (mover->mass * mover->rate))};
    if (has_fixed_velocity(behavior)) return scaled(steer_for_velocity(mover, behavior->vector), weight);
    if (ALONE[type]) return scaled(ALONE[type](pass, mover, behavior), weight);

    BehaviorTarget target;
    if (!TARGETED[type] || !find_behavior_target(crowd, mover, behavior, &behavior->target, &target))
        return (SteeringOutput){0};
    return targeted_output(crowd, mover, behavior, &target);
}

void face_row(const SteeringPass *pass, int32_t row_index)
{
    const Crowd *crowd = pass->crowd;
    const Columns *c = &crowd->store.now;
    const GridRow *row = &crowd->grid.rows.items[row_index];
    for (int32_t index = row->first; index < row_end(row); index++) {
        if (!(due_lanes(&pass->schedule, row_index, index) >> (uint32_t)index % LANES & 1U)) continue;
        const Steering *steering = crowd->profiles.by_id.items[c->profile[index]]->traits.steering;
        if (!steering || !(steering->uses & BEHAVIOR_BIT(FACE)) || c->slot[index] == 0) continue;
        Behavior own;
        const Behavior *face = agent_behavior(crowd, c->slot[index], steering->by_type[THRONG_BEHAVIOR_FACE], &own);
        const Mover mover = {.slot = c->slot[index], .position = column_position(c, index)};
        BehaviorTarget target;
        if (find_behavior_target(crowd, &mover, face, &face->target, &target) && target.distance > 0)
            c->facing[index] = vec_angle(vec_sub(target.position, mover.position));
    }
}
