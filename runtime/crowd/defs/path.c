#include "crowd/defs/path.h"

static const float STEP = 0.5F;     /* m */
static const float ROUNDING = 0.5F; /* m before a corner that its curve begins, plus one and a half widths */

enum { CURVE_PARTS = 8, MOST_SAMPLES = 1 << 20 };

typedef struct Baker {
    const Units *units;
    const double *points;
    int32_t corners;
    bool loop;
    float rounding;
    Vec2 last;
    double length;
    Path *path; /* NULL while measuring */
} Baker;

static Vec2 corner(const Baker *baker, int32_t index)
{
    const size_t at =
        (size_t)(baker->loop ? (index + baker->corners) % baker->corners : clamp_int(index, 0, baker->corners - 1));
    return units_point_in(baker->units, baker->points[2 * at], baker->points[2 * at + 1]);
}

static void line_to(Baker *baker, Vec2 to, int32_t capacity)
{
    const float length = vec_distance(baker->last, to);
    Path *path = baker->path;
    while (path && length > 0 && path->count < capacity && (double)path->count * path->step <= baker->length + length) {
        const float share = (float)((double)path->count * path->step - baker->length) / length;
        path->samples[path->count++] = vec_lerp(baker->last, to, share);
    }
    baker->length += length;
    baker->last = to;
}

static Vec2 toward(const Baker *baker, int32_t from, int32_t to)
{
    const Vec2 half = vec_scale(vec_sub(corner(baker, to), corner(baker, from)), 0.5F);
    return vec_add(corner(baker, from), vec_limit(half, baker->rounding));
}

/* Each corner is a quadratic Bézier curve, which stays inside the designer's outline. */
static void trace(Baker *baker, int32_t capacity)
{
    baker->length = 0;
    baker->last = baker->loop ? toward(baker, 0, 1) : corner(baker, 0);
    for (int32_t i = 1; i < baker->corners + (baker->loop ? 1 : -1); i++)
        for (int32_t part = 0; part <= CURVE_PARTS; part++) {
            const float t = (float)part / CURVE_PARTS;
            const Vec2 apex = corner(baker, i);
            line_to(baker,
                    vec_lerp(vec_lerp(toward(baker, i, i - 1), apex, t), vec_lerp(apex, toward(baker, i, i + 1), t), t),
                    capacity);
        }
    if (!baker->loop) line_to(baker, corner(baker, baker->corners - 1), capacity);
}

Path *path_bake(Memory *memory, const Units *units, const Region *line)
{
    int32_t shape_count;
    const ThrongShape *shape = region_shapes(line, &shape_count);
    const double *end = shape->points + 2 * ((size_t)shape->point_count - 1);
    const bool loop = shape->point_count > 2 && end[0] == shape->points[0] && end[1] == shape->points[1];
    const float width = units_length_in(units, shape->width);
    Baker baker = {units, shape->points, shape->point_count - loop, loop, .rounding = ROUNDING + 1.5F * width};
    trace(&baker, 0);

    const int32_t steps = (int32_t)fmin(ceil(baker.length / STEP) + 1, MOST_SAMPLES);
    const int32_t count = steps + !loop;
    Path *path = baker.path = memory_take(memory, 1, sizeof(Path) + (size_t)count * sizeof(Vec2));
    if (!path) return NULL;
    *path = (Path){.step = max_float((float)baker.length / (float)steps, 1e-3F), .width = width, .loop = loop};
    trace(&baker, count);
    while (path->count < count) path->samples[path->count++] = baker.last;
    return path;
}

int32_t path_sample_index(const Path *path, int32_t sample)
{
    return path->loop ? (sample + path->count) % path->count : clamp_int(sample, 0, path->count - 1);
}

int32_t path_nearest_sample(const Path *path, Vec2 point)
{
    int32_t nearest = 0;
    for (int32_t sample = 1; sample < path->count; sample++)
        if (vec_distance_squared(path->samples[sample], point) < vec_distance_squared(path->samples[nearest], point))
            nearest = sample;
    return nearest;
}

Vec2 path_heading(const Path *path, int32_t sample)
{
    return vec_unit(vec_sub(path->samples[path_sample_index(path, sample + 1)],
                            path->samples[path_sample_index(path, sample - 1)]));
}

Vec2 path_point(const Path *path, int32_t sample, float side)
{
    sample = path_sample_index(path, sample);
    return vec_along(path->samples[sample], vec_right(path_heading(path, sample)), 0.5F * path->width * side);
}
