#include "motion/following/path_walking.h"

static const float LOOK_AHEAD = 0.9F; /* s */
static const float LEAST_LOOK = 1.2F; /* m */
static const float AT_THE_END = 0.3F; /* m */

enum { STEPS_BETWEEN_LOOKS = 4, MOST_ADVANCE = 256 };

void join_path(Crowd *crowd, int32_t slot, bool farther_on)
{
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    const Path *path = order->target->path;
    const Vec2 at = crowd_position(crowd, slot);
    if (!farther_on) {
        order->path.sample = path_nearest_sample(path, at);
        const Vec2 offset = vec_sub(at, path->samples[order->path.sample]);
        const float half = 0.5F * path->width;
        const float drawn = (2 * hash_unit(crowd_random_bits(crowd, slot)) - 1) *
                            max_float(0, 1 - agent_radius(agent) / max_float(half, 1e-3F));
        order->path.side =
            vec_length(offset) < half ? vec_cross(path_heading(path, order->path.sample), offset) / half : drawn;
    }
    for (int32_t tried = 0; tried < path->count; tried++) {
        if (farther_on || tried > 0)
            order->path.sample =
                path_sample_index(path, order->path.sample + (int32_t)(2 * LEAST_LOOK / path->step) + 1);
        order->spot = path_point(path, order->path.sample, order->path.side);
        if (level_fits(crowd->level, order->spot, agent_radius(agent))) return;
        order->spot = path->samples[order->path.sample];
        if (level_fits(crowd->level, order->spot, agent_radius(agent))) return;
    }
}

static void keep_up_with_walker(const Path *path, const Walker *walker)
{
    Agent *agent = walker->agent;
    for (int32_t i = 0; i < min_int(MOST_ADVANCE, path->count); i++) {
        const Vec2 past = vec_sub(walker->position, path->samples[agent->order.path.sample]);
        if (vec_dot(past, path_heading(path, agent->order.path.sample)) < 0) return;
        agent->order.path.sample = path_sample_index(path, agent->order.path.sample + 1);
    }
}

Decision decide_along_path(const Crowd *crowd, const Walker *walker)
{
    Agent *agent = walker->agent;
    Order *order = &agent->order;
    const Path *path = order->target->path;
    keep_up_with_walker(path, walker);
    const bool in_background = agent->tier == THRONG_TIER_BACKGROUND;
    const float look = max_float(LEAST_LOOK, max_float(LOOK_AHEAD, walker->segment_seconds) * walker->speed);
    const int32_t ahead = order->path.sample + (int32_t)(look / path->step);
    Vec2 point = path_point(path, ahead, order->path.side);
    const bool looks = in_background || (order->steps + walker->slot) % STEPS_BETWEEN_LOOKS == 0;
    const bool ends = !path->loop && ahead >= path->count - 1;
    if (looks && !crowd_is_flying(crowd, walker->slot) &&
        level_sweep(crowd->level, walker->position, point, 0.5F * walker->radius) < 1) {
        order->path.side *= 0.5F;
        point = path_point(path, ahead, 0);
        if (level_sweep(crowd->level, walker->position, point, 0.5F * walker->radius) < 1)
            return (Decision){.preferred = walker->velocity, .result = RESULT_PATH_BLOCKED};
    }
    const Vec2 offset = vec_sub(point, walker->position);
    const float distance = vec_length(offset);
    if (ends && distance < AT_THE_END) return (Decision){.result = RESULT_ARRIVED};
    const float step_seconds = max_float(TICK_SECONDS, walker->segment_seconds);
    const float pace = ends ? min_float(braking_speed(walker, distance), distance / step_seconds) : walker->speed;
    return (Decision){.preferred = vec_scale(vec_unit(offset), pace)};
}
