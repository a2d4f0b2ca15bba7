/* The behaviours that pick a way at random or along a path. Neither keeps anything between steps. */
#include "motion/steering/steering_behaviors.h"

/* m: going against a segment of path counts as being this much farther from it, which settles crossings. */
static const float WRONG_WAY = 0.75F;
static const float LEAST_LEAD = 0.3F; /* m along a path */

SteeringOutput steer_wander(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    const float angle = wander_angle(pass->crowd, crowd_id(pass->crowd, mover->slot), behavior->jitter);
    const Vec2 point = vec_scale(vec_from_angle(angle), behavior->radius);
    return steer_along(mover, vec_turn(vec(behavior->distance + point.x, point.y), mover->heading));
}

typedef struct Polyline {
    const Units *units;
    const double *points; /* as the host gave them */
    int32_t count;
    bool loop;
    float radius;
    Vec2 shift; /* to the mover's surface */
} Polyline;

/* So many metres along the segment that begins at that corner. */
typedef struct PolylinePoint {
    int32_t segment;
    float along;
} PolylinePoint;

/* One of a scene's paths is a line, which ends where it begins if it is a loop. False if it has been removed. */
static bool find_polyline(const Crowd *crowd, const Mover *mover, const Behavior *behavior, Polyline *out_polyline)
{
    const Vec2 shift = vec_sub(mover->position, floors_real_position(crowd->floors, mover->position));
    *out_polyline =
        (Polyline){&crowd->units, behavior->points, behavior->point_count, behavior->loop, behavior->radius, shift};
    if (behavior->points) return true;
    const Thing *path = thing_named(crowd->things, behavior->target.name, THRONG_THING_PATH);
    if (!path) return false;
    int32_t shape_count;
    const ThrongShape *line = region_shapes(thing_real_region(path), &shape_count);
    const double *end = line->points + 2 * ((size_t)line->point_count - 1);
    out_polyline->points = line->points;
    out_polyline->count = line->point_count;
    out_polyline->loop |= end[0] == line->points[0] && end[1] == line->points[1];
    if (behavior->radius == 0) out_polyline->radius = units_length_in(&crowd->units, line->width / 2);
    return true;
}

static Vec2 corner_of(const Polyline *polyline, int32_t index)
{
    const double *point = polyline->points + 2 * (size_t)index;
    return vec_add(units_point_in(polyline->units, point[0], point[1]), polyline->shift);
}

static Vec2 segment_of(const Polyline *polyline, int32_t index)
{
    return vec_sub(corner_of(polyline, index + 1 < polyline->count ? index + 1 : 0), corner_of(polyline, index));
}

static PolylinePoint nearest_point(const Polyline *polyline, const Mover *mover)
{
    const Vec2 going = vec_scale(mover->velocity, WRONG_WAY / 2 / max_float(mover->speed, 1e-3F));
    PolylinePoint nearest = {0, 0};
    float least = INFINITY;
    for (int32_t i = 0; i < polyline->count - !polyline->loop; i++) {
        const Vec2 segment = segment_of(polyline, i);
        const float length = vec_length(segment);
        if (length == 0) continue;
        const Vec2 direction = vec_scale(segment, 1 / length);
        const Vec2 offset = vec_sub(mover->position, corner_of(polyline, i));
        const float along = clamp_float(vec_dot(offset, direction), 0, length);
        const float cost = vec_length(vec_along(offset, direction, -along)) - vec_dot(direction, going);
        if (cost >= least) continue;
        least = cost;
        nearest = (PolylinePoint){i, along};
    }
    return nearest;
}

/* Returns false at the end of an open polyline. */
static bool advance(const Polyline *polyline, PolylinePoint *point, float metres)
{
    point->along += metres;
    for (int32_t passed = 0; passed < polyline->count; passed++) {
        const float length = vec_length(segment_of(polyline, point->segment));
        if (point->along <= length) break;
        if (!polyline->loop && point->segment == polyline->count - 2) return false;
        *point = (PolylinePoint){(point->segment + 1) % polyline->count, point->along - length};
    }
    return true;
}

SteeringOutput steer_follow_path(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    Polyline polyline;
    if (!find_polyline(pass->crowd, mover, behavior, &polyline)) return (SteeringOutput){0};
    const PolylinePoint here = nearest_point(&polyline, mover);
    const float aside = vec_cross(vec_unit(segment_of(&polyline, here.segment)),
                                  vec_sub(mover->position, corner_of(&polyline, here.segment)));
    PolylinePoint next = here;
    if (!advance(&polyline, &next, max_float(behavior->lookahead * mover->speed, LEAST_LEAD)))
        return steer_to_rest(mover, corner_of(&polyline, polyline.count - 1), vec(0, 0), 0);
    const Vec2 direction = vec_unit(segment_of(&polyline, next.segment));
    const float most_offset = max_float(polyline.radius - mover->radius, 0);
    const Vec2 middle = vec_along(corner_of(&polyline, next.segment), direction, next.along);
    const Vec2 ahead = vec_along(middle, vec_right(direction), clamp_float(aside, -most_offset, most_offset));
    return steer_along(mover, vec_sub(ahead, mover->position));
}
