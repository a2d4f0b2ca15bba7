#include "motion/following/gaps.h"

#include "crowd/defs/borders.h"
#include "crowd/defs/model.h"

static const float FACING = -0.3F; /* the cosine under which two walls face each other, rather than make a corner */

enum { STEPS_BETWEEN_JAM_LOOKS = 10 };

Gap gap_at(const Level *level, Vec2 point, Vec2 heading, float widest)
{
    const SideWalls sides = level_side_walls(level, point, heading, widest);
    const float width = vec_distance(sides.left, sides.right);
    if (width >= widest ||
        vec_dot(sides.left, sides.right) >= FACING * vec_length(sides.left) * vec_length(sides.right))
        return (Gap){point, heading, 0};
    const Vec2 axis = vec_right(vec_unit(vec_sub(sides.left, sides.right)));
    return (Gap){vec_add(point, vec_lerp(sides.left, sides.right, 0.5F)), axis, width};
}

static bool may_be_jammed(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    return c->stall[index] >= STALL_BLOCKED &&
           (crowd->tick / crowd->tiers.mid_ticks + c->slot[index]) % STEPS_BETWEEN_JAM_LOOKS == 0;
}

static bool is_in_gap(const Crowd *crowd, int32_t index, float widest)
{
    const Columns *c = &crowd->store.now;
    const Vec2 preferred = vec(c->preferred_vx[index], c->preferred_vy[index]);
    return vec_length(preferred) > WALKING_SPEED &&
           gap_at(crowd->level, column_position(c, index), vec_unit(preferred), widest).width > 0;
}

bool gap_is_noticed(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    if (may_be_jammed(crowd, index)) return is_in_gap(crowd, index, LOCKING_WIDTH * c->radius[index]);
    return c->clearance[index] < c->radius[index] + 0.5F * PASSING_MARGIN && gaps_notice(crowd, &index, 1);
}

/* The `clearance` column falls with each step in any direction, so it may be far below the true clearance. */
int32_t gaps_notice(const Crowd *crowd, int32_t *indices, int32_t count)
{
    const Columns *c = &crowd->store.now;
    Vec2 points[MOST_CLEARANCES];
    float distances[MOST_CLEARANCES];
    for (int32_t i = 0; i < count; i++) points[i] = column_position(c, indices[i]);
    if (count > 0) level_clearances(crowd->level, points, count, distances);
    int32_t near_walls = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t index = indices[near_walls] = indices[i];
        const float clearance = min_float(distances[i] - c->radius[index], CLEARANCE_CAP);
        if (!has_borders(column_profile(crowd, index))) c->clearance[index] = max_float(c->clearance[index], clearance);
        near_walls += clearance < c->radius[index] + 0.5F * PASSING_MARGIN;
    }
    int32_t noticed = 0;
    for (int32_t i = 0; i < near_walls; i++) {
        const int32_t index = indices[noticed] = indices[i];
        noticed += is_in_gap(crowd, index, width_to_pass(c->radius[index], c->radius[index])) &&
                   !crowd->agents[c->slot[index]].claim;
    }
    return noticed;
}
