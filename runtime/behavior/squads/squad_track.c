#include "behavior/squads/squad_track.h"

enum {
    SMOOTHING = 4,     /* samples on each side that a heading is taken over */
    NARROW_LEAD_IN = 2 /* samples before a narrow place that count as being as narrow */
};

static const float WALL_MARGIN = 0.1F; /* m kept from a wall where there is the room */
static const float FAN_SLOPE = 1.0F;   /* m that a flank spreads, per metre, after a narrow place */
static const float INSIDE_BEND = 0.7F; /* of a bend's radius: farther in, slots would run backward */

static int32_t sample_before(const SquadTrack *track, float along)
{
    return (int32_t)(clamp_float(along, 0, track_length(track)) * (1 / TRACK_STEP));
}

/* How far a body can go straight, as to walls and barred ground. */
static float free_run(const TrackWalker *walker, Vec2 from, Vec2 direction, float most, float radius)
{
    const float run = most * level_sweep(walker->level, from, vec_along(from, direction, most), radius);
    if (!mask_is_restricted(walker->mask)) return run;
    const float stride = 0.5F * TRACK_STEP;
    for (int32_t i = 1; stride * (float)(i - 1) < run; i++)
        if (!level_allows(walker->level, walker->mask, vec_along(from, direction, stride * (float)i)))
            return stride * (float)(i - 1);
    return run;
}

static bool add_sample(SquadTrack *track, Vec2 point, Vec2 heading)
{
    if (track->samples.count == track->samples.capacity) return false;
    track->samples.items[track->samples.count++] = (TrackSample){.point = point, .heading = heading};
    return true;
}

void track_start(SquadTrack *track, const TrackWalker *walker, Vec2 point, Vec2 heading, float behind)
{
    const float run = free_run(walker, point, vec_scale(heading, -1), behind, walker->radius);
    track->samples.count = track->measured = 0;
    for (int32_t back = min_int((int32_t)(run / TRACK_STEP), track->samples.capacity / 2); back >= 0; back--)
        add_sample(track, vec_along(point, heading, -TRACK_STEP * (float)back), heading);
}

bool track_step(SquadTrack *track, const TrackWalker *walker, Vec2 direction)
{
    float clearance;
    const Vec2 from = track_end(track);
    const Vec2 to = level_move(walker->level, from, vec_along(from, direction, TRACK_STEP), walker->radius, &clearance);
    return vec_distance(from, to) > 0.1F * TRACK_STEP && add_sample(track, to, direction);
}

void track_run_on(SquadTrack *track, const TrackWalker *walker, Vec2 direction, float length)
{
    const int32_t wanted = (int32_t)ceilf((length - track_length(track)) / TRACK_STEP);
    if (wanted <= 0) return;
    const Vec2 from = track_end(track);
    const float run = free_run(walker, from, direction, TRACK_STEP * (float)wanted, walker->radius);
    for (int32_t i = 1; TRACK_STEP * (float)i <= run; i++)
        if (!add_sample(track, vec_along(from, direction, TRACK_STEP * (float)i), direction)) return;
}

void track_cut(SquadTrack *track, float along)
{
    track->samples.count = sample_before(track, along) + 1;
    track->measured = clamp_int(track->samples.count - SMOOTHING, 0, track->measured);
}

float track_forget(SquadTrack *track, float along)
{
    const int32_t dropped = sample_before(track, along);
    track->samples.count -= dropped;
    track->measured = max_int(track->measured - dropped, 0);
    memmove(track->samples.items, track->samples.items + dropped, (size_t)track->samples.count * sizeof(TrackSample));
    return TRACK_STEP * (float)dropped;
}

static void measure_sample(SquadTrack *track, const TrackWalker *walker, int32_t index)
{
    TrackSample *samples = track->samples.items;
    TrackSample *sample = &samples[index];
    const Vec2 chord = vec_sub(samples[min_int(index + SMOOTHING, track->samples.count - 1)].point,
                               samples[max_int(index - SMOOTHING, 0)].point);
    if (vec_length(chord) > 0.5F * TRACK_STEP) sample->heading = vec_unit(chord);

    /* A probe as wide as the step misses no thin wall between two samples. */
    const float wide = max_float(walker->radius, 0.5F * TRACK_STEP) + WALL_MARGIN;
    const float probe = level_fits(walker->level, sample->point, wide) ? wide : walker->radius;
    const Vec2 right = vec_right(sample->heading);
    sample->clearance = (TrackSpan){-free_run(walker, sample->point, vec_scale(right, -1), walker->reach, probe),
                                    free_run(walker, sample->point, right, walker->reach, probe)};

    const float bend = index ? vec_cross(samples[index - 1].heading, sample->heading) / TRACK_STEP : 0;
    if (bend * sample->clearance.right > INSIDE_BEND) sample->clearance.right = INSIDE_BEND / bend;
    if (bend * sample->clearance.left > INSIDE_BEND) sample->clearance.left = INSIDE_BEND / bend;
}

static void narrow_to(TrackSpan *span, TrackSpan limit, float slack)
{
    span->left = max_float(span->left, limit.left - slack);
    span->right = min_float(span->right, limit.right + slack);
}

void track_measure(SquadTrack *track, const TrackWalker *walker)
{
    TrackSample *samples = track->samples.items;
    const int32_t count = track->samples.count;
    for (int32_t i = track->measured; i < count; i++) measure_sample(track, walker, i);
    track->measured = max_int(count - SMOOTHING, 0);
    for (int32_t i = 0; i < count; i++) {
        samples[i].funnel = samples[i].clearance;
        for (int32_t k = i + 1; k <= min_int(i + NARROW_LEAD_IN, count - 1); k++)
            narrow_to(&samples[i].funnel, samples[k].clearance, 0);
        if (i > 0) narrow_to(&samples[i].funnel, samples[i - 1].funnel, FAN_SLOPE * TRACK_STEP);
    }
    for (int32_t i = count - 2; i >= 0; i--)
        narrow_to(&samples[i].funnel, samples[i + 1].funnel, FUNNEL_SLOPE * TRACK_STEP);
}

static TrackSpan span_between(TrackSpan a, TrackSpan b, float share)
{
    return (TrackSpan){a.left + (b.left - a.left) * share, a.right + (b.right - a.right) * share};
}

TrackSample track_at(const SquadTrack *track, float along)
{
    const int32_t index = sample_before(track, along);
    const TrackSample *from = &track->samples.items[index];
    if (index == track->samples.count - 1) return *from;
    const TrackSample *to = from + 1;
    const float share = max_float(along * (1 / TRACK_STEP) - (float)index, 0);
    return (TrackSample){vec_lerp(from->point, to->point, share), vec_lerp(from->heading, to->heading, share),
                         span_between(from->clearance, to->clearance, share),
                         span_between(from->funnel, to->funnel, share)};
}

/* With a level, only of those in sight. -1 for none. */
static int32_t nearest_sample(const SquadTrack *track, const Level *level, Vec2 point)
{
    int32_t nearest = -1;
    float least = INFINITY;
    for (int32_t i = 0; i < track->samples.count; i++) {
        const Vec2 sample = track->samples.items[i].point;
        if (vec_distance_squared(sample, point) >= least || (level && level_sweep(level, point, sample, 0) < 1))
            continue;
        least = vec_distance_squared(sample, point);
        nearest = i;
    }
    return nearest;
}

float track_project(const SquadTrack *track, const Level *level, Vec2 point)
{
    const TrackSample *samples = track->samples.items;
    int32_t nearest = nearest_sample(track, NULL, point);
    if (level_sweep(level, point, samples[nearest].point, 0) < 1)
        nearest = max_int(nearest_sample(track, level, point), 0);
    const float beyond = vec_dot(vec_sub(point, samples[nearest].point), samples[nearest].heading);
    return clamp_float(TRACK_STEP * (float)nearest + clamp_float(beyond, -TRACK_STEP, TRACK_STEP), 0,
                       track_length(track));
}

float track_narrowest(const SquadTrack *track, float from, float to)
{
    float narrowest = INFINITY;
    for (int32_t i = sample_before(track, from), last = sample_before(track, to); i <= last; i++)
        narrowest = min_float(narrowest, span_width(track->samples.items[i].funnel));
    return narrowest;
}

bool track_is_clear(const SquadTrack *track, const TrackWalker *walker, float from)
{
    const TrackSample *samples = track->samples.items;
    for (int32_t i = sample_before(track, from); i + 1 < track->samples.count; i++)
        if (!level_fits(walker->level, samples[i + 1].point, 0.8F * walker->radius) ||
            level_sweep(walker->level, samples[i].point, samples[i + 1].point, 0) < 1)
            return false;
    return true;
}
