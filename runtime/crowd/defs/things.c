#include "crowd/defs/things.h"

bool any_is_open(const Things *things, const NameList *names)
{
    for (int32_t i = 0; i < names->count; i++)
        if (open_region(things, names->names[i])) return true;
    return false;
}

bool district_is_loaded(const Things *things, const Name *name)
{
    const Thing *thing = thing_named(things, name, THRONG_THING_DISTRICT);
    return thing && thing->district->loaded;
}

bool goal_has_rules(const Things *things, const Name *goal)
{
    const Thing *thing = thing_named(things, goal, THRONG_THING_GOAL);
    return thing && thing->rules;
}

const GoalRules *goal_rules(const Things *things, const Name *goal)
{
    static const GoalRules OPEN = {.capacity = INT32_MAX, .activity = THRONG_ACTIVITY_USE};
    return goal_has_rules(things, goal) ? thing_named(things, goal, THRONG_THING_GOAL)->rules : &OPEN;
}

float queue_distance(const GoalRules *rules, Vec2 point)
{
    float least = INFINITY;
    for (const Vec2 *from = rules->points; from + 1 < rules->points + rules->point_count; from++) {
        const Vec2 step = vec_sub(from[1], from[0]);
        const float share = clamp_float(vec_dot(vec_sub(point, from[0]), step) / vec_dot(step, step), 0, 1);
        least = min_float(least, vec_distance(point, vec_along(from[0], step, share)));
    }
    return least;
}
