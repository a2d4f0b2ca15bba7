#include "motion/following/doorways.h"

static const float WIDEST_DOOR = 5.0F;  /* m */
static const float LEAST_STRIDE = 0.3F; /* m between two looks */
static const float STRIDE = 0.4F;       /* of the distance to the farther wall, so that no door is stepped over */
static const float BEYOND = 1.5F;       /* m past the point, where the ground has to have opened out */
static const float OPENS_OUT = 1.4F;    /* times the door's width */
static const float OPPOSITE = -0.6F;    /* the cosine beyond which two walls face each other */

/* Infinite unless both walls were in reach, and face each other. */
static float width_between(SideWalls walls, float reach)
{
    const float left = vec_length(walls.left);
    const float right = vec_length(walls.right);
    if (max_float(left, right) > 0.99F * reach || vec_dot(walls.left, walls.right) > OPPOSITE * left * right)
        return INFINITY;
    return vec_distance(walls.left, walls.right);
}

/* `gap` leads from one side of the door to the other. */
static bool opens_out(const Level *level, Vec2 at, Vec2 gap)
{
    const float right = level_sweep(level, at, vec_along(at, gap, OPENS_OUT), 0);
    return right + level_sweep(level, at, vec_along(at, gap, -OPENS_OUT), 0) >= 1;
}

bool doorway_find(const Level *level, Vec2 point, Vec2 back, float reach, float crowd_radius, Vec2 *out_middle)
{
    if (!level_is_open(level, point)) return false;
    const float widest = min_float(2 * crowd_radius, WIDEST_DOOR);
    const float beyond = BEYOND * level_sweep(level, point, vec_along(point, back, -BEYOND), LEAST_STRIDE);
    const Vec2 past = vec_along(point, back, -beyond);
    reach = min_float(reach, DOORWAY_REACH);
    reach *= level_sweep(level, point, vec_along(point, back, reach), 0);
    float along = 0;
    while (along < reach) {
        const Vec2 at = vec_along(point, back, along);
        const SideWalls walls = level_side_walls(level, at, back, widest);
        if (width_between(walls, widest) < widest && opens_out(level, past, vec_sub(walls.right, walls.left))) {
            *out_middle = vec_add(at, vec_lerp(walls.left, walls.right, 0.5F));
            return true;
        }
        along += max_float(LEAST_STRIDE, STRIDE * max_float(vec_length(walls.left), vec_length(walls.right)));
    }
    return false;
}
