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

bool is_held_up(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    return c->stall[index] >= STALL_BLOCKED || crowd->agents[c->slot[index]].order.phase == PHASE_BLOCKED;
}

static bool may_be_jammed(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    return is_held_up(crowd, index) &&
           (crowd->tick / crowd->tiers.mid_ticks + c->slot[index]) % STEPS_BETWEEN_JAM_LOOKS == 0;
}

/* On the line of its preferred velocity, that many metres on. */
static Gap gap_on_way(const Crowd *crowd, int32_t index, float ahead, float widest)
{
    const Columns *c = &crowd->store.now;
    const Vec2 preferred = vec(c->preferred_vx[index], c->preferred_vy[index]);
    if (vec_length(preferred) <= WALKING_SPEED) return (Gap){0};
    const Vec2 heading = vec_unit(preferred);
    Vec2 at = column_position(c, index);
    float clearance;
    if (ahead > 0) at = level_move(crowd->level, at, vec_along(at, heading, ahead), c->radius[index], &clearance);
    return gap_at(crowd->level, at, heading, widest);
}

Gap gap_ahead(const Crowd *crowd, int32_t index, float widest)
{
    const Gap gap = gap_on_way(crowd, index, 0, widest);
    return gap.width > 0 ? gap : gap_on_way(crowd, index, 0.5F * widest, widest);
}

bool gap_is_noticed(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    const float radius = c->radius[index];
    if (!may_be_jammed(crowd, index))
        return c->clearance[index] < radius + 0.5F * PASSING_MARGIN && gaps_notice(crowd, &index, 1);
    const float widest = max_float(LOCKING_WIDTH * radius, width_to_pass(radius, crowd->grid.widest));
    return c->clearance[index] < widest && gap_ahead(crowd, index, widest).width > 0;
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
        noticed += gap_on_way(crowd, index, 0, width_to_pass(c->radius[index], c->radius[index])).width > 0 &&
                   !crowd->agents[c->slot[index]].ticket;
    }
    return noticed;
}
