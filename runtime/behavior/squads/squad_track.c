#include "behavior/squads/squad_track.h"

enum {
    SMOOTHING = 4, /* stakes on each side that a heading is taken over */
    THROAT = 2     /* stakes before a narrow place that count as being as narrow */
};

static const float WALL_MARGIN = 0.1F; /* m kept from a wall where there is the room */
static const float FAN_SLOPE = 1.0F;   /* m that a flank spreads, per metre, after a narrow place */
static const float INSIDE_BEND = 0.7F; /* of a bend's radius: farther in, posts would run backward */

static int32_t stake_before(const Track *track, float along)
{
    return (int32_t)(clamp_float(along, 0, track_length(track)) * (1 / TRACK_STEP));
}

/* How far a body can go straight, as to walls and barred ground. */
static float free_run(const Gauge *gauge, Vec2 from, Vec2 direction, float most, float radius)
{
    const float run = most * level_sweep(gauge->level, from, vec_along(from, direction, most), radius);
    if (!mask_bars_ground(gauge->mask)) return run;
    const float stride = 0.5F * TRACK_STEP;
    for (int32_t i = 1; stride * (float)(i - 1) < run; i++)
        if (!level_allows(gauge->level, gauge->mask, vec_along(from, direction, stride * (float)i)))
            return stride * (float)(i - 1);
    return run;
}

static bool add_stake(Track *track, Vec2 point, Vec2 heading)
{
    if (track->stakes.count == track->stakes.capacity) return false;
    track->stakes.items[track->stakes.count++] = (Stake){.point = point, .heading = heading};
    return true;
}

void track_start(Track *track, const Gauge *gauge, Vec2 point, Vec2 heading, float behind)
{
    const float run = free_run(gauge, point, vec_scale(heading, -1), behind, gauge->radius);
    track->stakes.count = track->surveyed = 0;
    for (int32_t back = min_int((int32_t)(run / TRACK_STEP), track->stakes.capacity / 2); back >= 0; back--)
        add_stake(track, vec_along(point, heading, -TRACK_STEP * (float)back), heading);
}

bool track_step(Track *track, const Gauge *gauge, Vec2 direction)
{
    float room;
    const Vec2 from = track_end(track);
    const Vec2 to = level_move(gauge->level, from, vec_along(from, direction, TRACK_STEP), gauge->radius, &room);
    return vec_distance(from, to) > 0.1F * TRACK_STEP && add_stake(track, to, direction);
}

void track_run_on(Track *track, const Gauge *gauge, Vec2 direction, float length)
{
    const int32_t wanted = (int32_t)ceilf((length - track_length(track)) / TRACK_STEP);
    if (wanted <= 0) return;
    const Vec2 from = track_end(track);
    const float run = free_run(gauge, from, direction, TRACK_STEP * (float)wanted, gauge->radius);
    for (int32_t i = 1; TRACK_STEP * (float)i <= run; i++)
        if (!add_stake(track, vec_along(from, direction, TRACK_STEP * (float)i), direction)) return;
}

void track_cut(Track *track, float along)
{
    track->stakes.count = stake_before(track, along) + 1;
    track->surveyed = clamp_int(track->stakes.count - SMOOTHING, 0, track->surveyed);
}

float track_forget(Track *track, float along)
{
    const int32_t dropped = stake_before(track, along);
    track->stakes.count -= dropped;
    track->surveyed = max_int(track->surveyed - dropped, 0);
    memmove(track->stakes.items, track->stakes.items + dropped, (size_t)track->stakes.count * sizeof(Stake));
    return TRACK_STEP * (float)dropped;
}

static void survey_stake(Track *track, const Gauge *gauge, int32_t index)
{
    Stake *stakes = track->stakes.items;
    Stake *stake = &stakes[index];
    const Vec2 chord = vec_sub(stakes[min_int(index + SMOOTHING, track->stakes.count - 1)].point,
                               stakes[max_int(index - SMOOTHING, 0)].point);
    if (vec_length(chord) > 0.5F * TRACK_STEP) stake->heading = vec_unit(chord);

    /* A probe as wide as the step misses no thin wall between two stakes. */
    const float wide = max_float(gauge->radius, 0.5F * TRACK_STEP) + WALL_MARGIN;
    const float probe = level_fits(gauge->level, stake->point, wide) ? wide : gauge->radius;
    const Vec2 right = vec_right(stake->heading);
    stake->room = (Span){-free_run(gauge, stake->point, vec_scale(right, -1), gauge->reach, probe),
                         free_run(gauge, stake->point, right, gauge->reach, probe)};

    const float bend = index ? vec_cross(stakes[index - 1].heading, stake->heading) / TRACK_STEP : 0;
    if (bend * stake->room.right > INSIDE_BEND) stake->room.right = INSIDE_BEND / bend;
    if (bend * stake->room.left > INSIDE_BEND) stake->room.left = INSIDE_BEND / bend;
}

static void narrow_to(Span *span, Span limit, float slack)
{
    span->left = max_float(span->left, limit.left - slack);
    span->right = min_float(span->right, limit.right + slack);
}

void track_survey(Track *track, const Gauge *gauge)
{
    Stake *stakes = track->stakes.items;
    const int32_t count = track->stakes.count;
    for (int32_t i = track->surveyed; i < count; i++) survey_stake(track, gauge, i);
    track->surveyed = max_int(count - SMOOTHING, 0);
    for (int32_t i = 0; i < count; i++) {
        stakes[i].funnel = stakes[i].room;
        for (int32_t k = i + 1; k <= min_int(i + THROAT, count - 1); k++)
            narrow_to(&stakes[i].funnel, stakes[k].room, 0);
        if (i > 0) narrow_to(&stakes[i].funnel, stakes[i - 1].funnel, FAN_SLOPE * TRACK_STEP);
    }
    for (int32_t i = count - 2; i >= 0; i--)
        narrow_to(&stakes[i].funnel, stakes[i + 1].funnel, FUNNEL_SLOPE * TRACK_STEP);
}

static Span span_between(Span a, Span b, float share)
{
    return (Span){a.left + (b.left - a.left) * share, a.right + (b.right - a.right) * share};
}

Stake track_at(const Track *track, float along)
{
    const int32_t index = stake_before(track, along);
    const Stake *from = &track->stakes.items[index];
    if (index == track->stakes.count - 1) return *from;
    const Stake *to = from + 1;
    const float share = max_float(along * (1 / TRACK_STEP) - (float)index, 0);
    return (Stake){vec_lerp(from->point, to->point, share), vec_lerp(from->heading, to->heading, share),
                   span_between(from->room, to->room, share), span_between(from->funnel, to->funnel, share)};
}

/* With a level, only of those in sight. -1 for none. */
static int32_t nearest_stake(const Track *track, const Level *level, Vec2 point)
{
    int32_t nearest = -1;
    float least = INFINITY;
    for (int32_t i = 0; i < track->stakes.count; i++) {
        const Vec2 stake = track->stakes.items[i].point;
        if (vec_distance_squared(stake, point) >= least || (level && level_sweep(level, point, stake, 0) < 1)) continue;
        least = vec_distance_squared(stake, point);
        nearest = i;
    }
    return nearest;
}

float track_project(const Track *track, const Level *level, Vec2 point)
{
    const Stake *stakes = track->stakes.items;
    int32_t nearest = nearest_stake(track, NULL, point);
    if (level_sweep(level, point, stakes[nearest].point, 0) < 1)
        nearest = max_int(nearest_stake(track, level, point), 0);
    const float beyond = vec_dot(vec_sub(point, stakes[nearest].point), stakes[nearest].heading);
    return clamp_float(TRACK_STEP * (float)nearest + clamp_float(beyond, -TRACK_STEP, TRACK_STEP), 0,
                       track_length(track));
}

float track_narrowest(const Track *track, float from, float to)
{
    float narrowest = INFINITY;
    for (int32_t i = stake_before(track, from), last = stake_before(track, to); i <= last; i++)
        narrowest = min_float(narrowest, span_width(track->stakes.items[i].funnel));
    return narrowest;
}

bool track_is_clear(const Track *track, const Gauge *gauge, float from)
{
    const Stake *stakes = track->stakes.items;
    for (int32_t i = stake_before(track, from); i + 1 < track->stakes.count; i++)
        if (!level_fits(gauge->level, stakes[i + 1].point, 0.8F * gauge->radius) ||
            level_sweep(gauge->level, stakes[i].point, stakes[i + 1].point, 0) < 1)
            return false;
    return true;
}
