#include "nav/graph/terrain.h"

#include "level/shapes/geometry.h"

/* In metres. To clip barred ground is a fault, and to clip dear ground only a small error. */
static const float FINEST_MASKED_STRIDE = 0.04F, FINEST_STRIDE = 0.25F;

bool mask_copy(Memory *memory, const AreaMask *mask, MaskKeys *keys, AreaMask *out_mask)
{
    *out_mask = (AreaMask){.passes = mask ? mask->passes : 0};
    if (!mask || !mask_is_restricted(mask)) return true;
    if (!ARRAY_RESERVE(memory, *keys, mask->only_count + mask->avoid_count)) return false;
    uint64_t *avoid = keys->items + mask->only_count;
    for (int32_t i = 0; i < mask->only_count; i++) keys->items[i] = mask->only[i];
    for (int32_t i = 0; i < mask->avoid_count; i++) avoid[i] = mask->avoid[i];
    *out_mask = (AreaMask){keys->items, avoid, mask->only_count, mask->avoid_count, mask->passes};
    return true;
}

bool terrain_has_disc_in(const Terrain *terrain, Box box, bool insides)
{
    const Vec2 middle = box_center(box);
    for (int32_t i = 0; i < terrain->disc_count; i++) {
        const Vec2 center = terrain->discs[i].center;
        const float reach = terrain->discs[i].radius + terrain->radius;
        if (vec_distance_squared(box_clamp(box, center), center) >= reach * reach) continue;
        const Vec2 farthest = {center.x < middle.x ? box.high.x : box.low.x,
                               center.y < middle.y ? box.high.y : box.low.y};
        if (insides || vec_distance_squared(farthest, center) >= reach * reach) return true;
    }
    return false;
}

bool terrain_is_uniform(const Terrain *terrain, Box box)
{
    return level_ground_is_uniform(terrain->level, &terrain->mask, box) && !terrain_has_disc_in(terrain, box, false);
}

bool terrain_is_direct(const Terrain *terrain, Vec2 from, Vec2 to)
{
    for (int32_t i = 0; i < terrain->disc_count; i++)
        if (vec_length(segment_offset(from, to, terrain->discs[i].center)) < terrain->discs[i].radius + terrain->radius)
            return false;
    return level_is_direct(terrain->level, &terrain->mask, from, to, terrain->radius);
}

float terrain_cost(const Terrain *terrain, Vec2 point)
{
    if (!level_allows(terrain->level, &terrain->mask, point)) return BARRED_COST;
    float cost = level_cost(terrain->level, point);
    for (int32_t i = 0; i < terrain->disc_count; i++) {
        const CostDisc *disc = &terrain->discs[i];
        const float reach = disc->radius + terrain->radius;
        if (vec_distance_squared(point, disc->center) < reach * reach && disc->cost > cost) cost = disc->cost;
    }
    return cost;
}

float terrain_dearest_cost(const Terrain *terrain, Box box)
{
    const Vec2 corners[] = {box.low, box.high, {box.low.x, box.high.y}, {box.high.x, box.low.y}};
    float dearest = terrain_cost(terrain, box_center(box));
    for (int32_t i = 0; i < COUNT_OF(corners); i++) dearest = max_float(dearest, terrain_cost(terrain, corners[i]));
    for (int32_t i = 0; i < COUNT_OF(corners) && dearest < BARRED_COST; i += 2)
        if (level_line_is_avoided(terrain->level, &terrain->mask, corners[i], corners[i + 1])) return BARRED_COST;
    return dearest;
}

Vec2 terrain_direction_in(const Terrain *terrain, Box box)
{
    const Vec2 points[] = {box_center(box), box.low, box.high, {box.low.x, box.high.y}, {box.high.x, box.low.y}};
    Vec2 direction = {0, 0};
    for (int32_t i = 0; i < COUNT_OF(points) && vec_is_zero(direction); i++)
        direction = level_direction(terrain->level, points[i]);
    return direction;
}

/* Strides grow over even ground and shrink toward the outlines of areas. */
TerrainLineCost terrain_line_cost(const Terrain *terrain, Vec2 from, Vec2 to)
{
    const bool masked = mask_is_restricted(&terrain->mask);
    const float length = vec_distance(from, to);
    const Vec2 heading = vec_unit(vec_sub(to, from));
    if (level_line_is_against(terrain->level, from, to)) return (TerrainLineCost){INFINITY, 1};
    TerrainLineCost line = {0};
    for (float done = 0, stride = length; done < length; line.strides++) {
        const float next = min_float(done + stride, length);
        const Vec2 a = vec_along(from, heading, done);
        const Vec2 b = vec_along(from, heading, next);
        const Box box = box_union((Box){a, a}, (Box){b, b});
        const bool even = terrain_is_uniform(terrain, box);
        if (!even && stride > (masked ? FINEST_MASKED_STRIDE : FINEST_STRIDE)) {
            stride *= 0.5F;
            continue;
        }
        const float rate = terrain_cost(terrain, vec_lerp(a, b, 0.5F));
        if ((even || !masked ? rate : terrain_dearest_cost(terrain, box)) == BARRED_COST)
            return (TerrainLineCost){INFINITY, line.strides};
        line.cost += rate * (next - done);
        done = next;
        if (even) stride *= 2;
    }
    return line;
}

static float radius_less(const Terrain *terrain, float slack)
{
    return max_float(terrain->radius - slack, 0.5F * terrain->radius);
}

float terrain_toll(const Terrain *terrain, Vec2 from, Vec2 to, float slack)
{
    return view_toll_between(terrain->level, terrain_toll_view(terrain), from, to, radius_less(terrain, slack));
}

bool terrain_in_sight(const Terrain *terrain, Vec2 from, Vec2 to, float slack)
{
    return view_cast(terrain->level, terrain_view(terrain), from, to, radius_less(terrain, slack)) >= 1;
}
