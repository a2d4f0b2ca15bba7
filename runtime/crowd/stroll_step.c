#include "crowd/stroll_step.h"

#include "crowd/model.h"

static const float LEAST_PACE = 0.5F;  /* of their speed: flow then grows with density, so strollers cannot jam */
static const float JOSTLING = 1.1F;    /* on the density, for the pace that others lose in avoiding each other */
static const float UNHINDERED = 0.85F; /* people per m² below which pace_in_crowd is 1 */
static const float SPREADING = 0.35F;  /* sideways share of the pace per person and m² of difference left to right */
static const float MOST_DRIFT = 0.3F;  /* sideways share of the pace */
static const float SWAY = 0.12F;       /* likewise, of a slow sway that keeps two from sharing a line for long */
static const float STEADINESS = 0.3F;  /* share of the last velocity that is kept */

static const float WIDEST_STREET = 20;   /* m */
static const float LEAST_BERTH = 0.2F;   /* m between a body and the side of its street */
static const float MOST_BERTH = 3;       /* m: with a wall on one side only, each keeps some distance up to this */
static const float SIDESTEP_RATE = 0.4F; /* share of the way to its lane that a second covers */
static const float LOOK_STEP = 1;        /* m between two looks at the field or the areas */

enum { SPELL_TICKS = 128, MOST_BEND = FLOW_HEADINGS / 12 };

static inline float density_at(const Background *background, Vec2 point)
{
    const float heads = background->crowding[plot_index(background, plot_of(background, point))];
    return heads * background->plots_per_metre * background->plots_per_metre;
}

/* One so fast may have come near a cell whose plots another thread is counting. */
static bool outruns_plots(const Background *background, const Renewal *renewal)
{
    const float most = (PLOTS_PER_SIDE - 2) / (background->plots_per_metre * background_seconds(background));
    return vec_dot(renewal->velocity, renewal->velocity) > most * most;
}

static float pace_among_others(const Background *background, const Renewal *renewal, Vec2 heading)
{
    if (outruns_plots(background, renewal)) return 1;
    const float itself = background->plots_per_metre * background->plots_per_metre;
    const float around = density_at(background, renewal->position) +
                         density_at(background, vec_along(renewal->position, heading, 1 / background->plots_per_metre));
    const float density = 0.5F * JOSTLING * (around - itself);
    return density < UNHINDERED ? 1 : max_float(LEAST_PACE, pace_in_crowd(density));
}

static bool has_limits(const AreaMask *mask) { return mask->only_count > 0 || mask->avoid_count > 0; }

/* To a wall or to barred ground; `reach` if there is neither. */
static float distance_to_side(const Level *level, const Renewal *renewal, Vec2 side, float reach)
{
    const float open = reach * level_sweep(level, renewal->position, vec_along(renewal->position, side, reach), 0);
    for (int32_t step = 1; has_limits(renewal->mask) && (float)step * LOOK_STEP < open; step++)
        if (!level_allows(level, renewal->mask, vec_along(renewal->position, side, (float)step * LOOK_STEP)))
            return ((float)step - 0.5F) * LOOK_STEP;
    return open;
}

/* Metres to the right. Fields draw everyone to the inside of each corner, so each has a lane of their own to go back
 * to.
 */
static float offset_of_own_lane(const Level *level, const Renewal *renewal, Vec2 heading)
{
    const float share = hash_unit(hash_mix(1, (uint64_t)renewal->slot));
    const float margin = renewal->radius + LEAST_BERTH;
    const float left = distance_to_side(level, renewal, vec_scale(vec_right(heading), -1), WIDEST_STREET);
    const float reach = max_float(WIDEST_STREET - left, margin + MOST_BERTH);
    const float right = distance_to_side(level, renewal, vec_right(heading), reach);
    if (left < WIDEST_STREET && right < reach) {
        const float lanes = max_float(left + right - 2 * margin, 0);
        return 0.5F * (right - left) + (share - 0.5F) * lanes;
    }
    const float berth = margin + share * MOST_BERTH;
    return max_float(berth - left, 0) - max_float(berth - right, 0);
}

/* Sideways, as a share of the pace: to its lane in a street, and elsewhere away from the more crowded side. */
static float drift_of(const Crowd *crowd, const Renewal *renewal, Vec2 heading, float speed)
{
    const Background *background = &crowd->background;
    const uint64_t time = (uint64_t)crowd->tick + 37 * (uint64_t)renewal->slot;
    if (time % SPELL_TICKS < (uint64_t)background->segment_ticks)
        *renewal->sidestep = offset_of_own_lane(crowd->level, renewal, heading);
    const float sway = SWAY * (2 * hash_unit(hash_mix((uint64_t)renewal->slot << 32U, time / SPELL_TICKS)) - 1);
    if (*renewal->sidestep != 0) {
        const float drift = clamp_float(SIDESTEP_RATE * *renewal->sidestep / speed, -MOST_DRIFT, MOST_DRIFT);
        *renewal->sidestep -= drift * speed * background_seconds(background);
        return drift;
    }
    if (outruns_plots(background, renewal)) return sway;
    const Vec2 aside = vec_scale(vec_right(heading), 1 / background->plots_per_metre);
    const float crowding = density_at(background, vec_sub(renewal->position, aside)) -
                           density_at(background, vec_add(renewal->position, aside));
    return clamp_float(SPREADING * crowding + sway, -MOST_DRIFT, MOST_DRIFT);
}

static bool field_runs_straight(const Renewal *renewal, Vec2 end, float length)
{
    const int32_t looks = (int32_t)(length / LOOK_STEP) + 1;
    for (int32_t look = looks; look > 0; look--) {
        const Vec2 point = look == looks ? end : vec_lerp(renewal->position, end, (float)look / (float)looks);
        const int32_t code = flow_code(renewal->map, point);
        const int32_t bend = code > renewal->code ? code - renewal->code : renewal->code - code;
        if (code >= FLOW_HEADINGS || (bend > MOST_BEND && bend < FLOW_HEADINGS - MOST_BEND)) return false;
    }
    return true;
}

static bool is_clear(const Level *level, const Renewal *renewal, Vec2 end, float length)
{
    if (has_limits(renewal->mask) && !level_allows(level, renewal->mask, end)) return false;
    if (*renewal->room > length) return true;
    level_move(level, renewal->position, renewal->position, renewal->radius, renewal->room);
    *renewal->room = min_float(*renewal->room, MOST_ROOM);
    return *renewal->room > length || level_sweep(level, renewal->position, end, renewal->radius) == 1;
}

Vec2 stroll_step(const Crowd *crowd, const Renewal *renewal)
{
    const float pace = renewal->pace;
    if (pace <= WALKING_SPEED) return vec(0, 0);
    const Vec2 heading = renewal->heading;
    const float speed = pace * pace_among_others(&crowd->background, renewal, heading);
    const Vec2 onward = vec_scale(heading, speed);
    if (!renewal->map) return stroll_trace(crowd, renewal, onward);

    const float drift = drift_of(crowd, renewal, heading, speed);
    Vec2 velocity = vec_scale(vec_along(onward, vec_right(onward), drift), 1 - 0.5F * drift * drift);
    if (vec_dot(renewal->velocity, heading) > 0) velocity = vec_lerp(velocity, renewal->velocity, STEADINESS);
    const float seconds = background_seconds(&crowd->background);
    const Vec2 end = vec_along(renewal->position, velocity, seconds);
    const float length = vec_length(velocity) * seconds;
    if (field_runs_straight(renewal, end, pace * seconds) && is_clear(crowd->level, renewal, end, length))
        return velocity;
    return stroll_trace(crowd, renewal, onward);
}
