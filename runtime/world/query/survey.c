#include "world/query/survey.h"

#include "behavior/activities/seats.h"
#include "crowd/store/crowd_search.h"
#include "crowd/tiers/tiers.h"

static const float WALL_REACH = 0.6F;         /* m */
static const float NEAR = 2, TOUCHING = 1.2F; /* centre distance, over the sum of both radii */

enum { MOST_NEIGHBORS = 64 }; /* so that overlapping agents do not cost quadratic time */

typedef struct Neighborhood {
    const Crowd *crowd;
    int32_t index;
    ThrongReading *reading;
} Neighborhood;

static bool count_neighbor(void *context, int32_t index)
{
    const Neighborhood *around = context;
    const Columns *c = &around->crowd->store.now;
    ThrongReading *reading = around->reading;
    if (index == around->index || !c->slot[index] || around->crowd->agents[c->slot[index]].body) return true;
    const float apart = vec_distance(column_position(c, index), column_position(c, around->index)) /
                        (c->radius[index] + c->radius[around->index]);
    reading->neighbors += apart < NEAR;
    reading->touching += apart < TOUCHING;
    /* Those who squeeze past, or have just come from the background, are meant to overlap for a moment. */
    if (min_float(c->stiffness_scale[index], c->stiffness_scale[around->index]) >= 1)
        reading->overlap = max_float(reading->overlap, 1 - apart);
    return reading->neighbors < MOST_NEIGHBORS;
}

static ThrongPurpose purpose_of(const Activities *activities, const Agent *agent)
{
    const Crowd *crowd = activities->crowd;
    const Activity *activity = agent->activity ? &activities->records.items[agent->activity] : NULL;
    const Steering *steering = agent->profile->traits.steering;
    if (crowd->tiers.frozen[agent->tier] || agent->order.at_gate || agent->ride_control > CONTROL_WALKS ||
        (activity && (activity->visit.stage >= THRONG_USE_QUEUING || seat_is_occupied(activities, activity))))
        return THRONG_PURPOSE_WAITING;
    if ((activity && activity->led) || (agent->order.verb == VERB_BE_LED)) return THRONG_PURPOSE_LED;
    if (agent->order.target && order_is_under_way(&agent->order)) {
        if (!order_is_walking(&agent->order)) return THRONG_PURPOSE_WAITING;
        return agent->order.verb == VERB_WALK_PATH ? THRONG_PURPOSE_PATH : THRONG_PURPOSE_ORDER;
    }
    const bool steers = steering && steering->uses & ~(uint32_t)PASSIVE_BITS && agent->tier != THRONG_TIER_BACKGROUND;
    return steers && !order_holds_place(&agent->order) ? THRONG_PURPOSE_STEERING : THRONG_PURPOSE_NONE;
}

static bool find_target(const Crowd *crowd, const Agent *agent, ThrongPurpose purpose, Vec2 from, Vec2 *out_point)
{
    static const ThrongBehavior ATTRACTING[] = {THRONG_BEHAVIOR_ARRIVE, THRONG_BEHAVIOR_SEEK, THRONG_BEHAVIOR_PURSUE,
                                                THRONG_BEHAVIOR_FOLLOW_FLOW};
    if (purpose == THRONG_PURPOSE_STEERING) {
        const Steering *steering = agent->profile->traits.steering;
        for (size_t i = 0; i < sizeof ATTRACTING / sizeof *ATTRACTING; i++)
            if (steering->uses & 1U << ATTRACTING[i])
                return crowd_locate(crowd, &steering->by_type[ATTRACTING[i]]->target, from, out_point);
        return false;
    }
    const Target *target = agent->order.target;
    if (!target || !target_is_region(target)) return target && crowd_locate(crowd, &target->place, from, out_point);
    if (target->region) *out_point = region_nearest(target->region, from);
    return target->region != NULL;
}

ThrongReading survey_agent(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    const Units *units = &crowd->units;
    const Vec2 at = crowd_position(crowd, slot);
    const Vec2 velocity = crowd_velocity(crowd, slot);
    const ThrongPurpose purpose = purpose_of(activities, agent);
    Vec2 target = at;
    const bool has_target = find_target(crowd, agent, purpose, at, &target);
    const Location own = floors_locate(crowd->floors, at);
    const Location aim = floors_locate(crowd->floors, target);
    ThrongReading reading = {
        .x = units_x_out(units, own.real.x),
        .y = units_y_out(units, own.real.y),
        .target_x = units_x_out(units, aim.real.x),
        .target_y = units_y_out(units, aim.real.y),
        .vx = (float)units_length_out(units, velocity.x),
        .vy = (float)units_length_out(units, velocity.y),
        .radius = (float)units_length_out(units, agent_radius(agent)),
        .free_speed = (float)units_length_out(units, agent_speed(agent)),
        .wall = (float)units_length_out(units, WALL_REACH),
        .kind = agent->body ? -1 : agent->profile->kind->number,
        .behaviors = traits->steering ? traits->steering->uses : 0,
        .purpose = (uint8_t)purpose,
        .status = order_status(&agent->order),
        .tier = agent->tier,
        .alive = true,
        .flying = crowd_is_flying(crowd, slot),
        .has_target = has_target,
        .own_steering = agent->profile->own.steering != NULL,
        .floor = (uint8_t)location_floor(crowd->floors, own),
        .target_floor = (uint8_t)location_floor(crowd->floors, aim),
    };
    if (!crowd_in_columns(crowd, slot)) return reading;
    const float radius = agent_radius(agent);
    grid_visit(&crowd->grid, &crowd->store, box_around(at, NEAR * (radius + crowd->grid.widest)), count_neighbor,
               &(Neighborhood){crowd, crowd->entries[slot], &reading});
    float clearance;
    level_move(crowd->level, at, at, radius, &clearance);
    reading.wall = (float)units_length_out(units, min_float(clearance, WALL_REACH));
    return reading;
}

static bool is_running(const Crowd *crowd, const Spawner *spawner)
{
    return spawner->enabled && spawner->progress.age > spawner->after_ticks &&
           (!spawner->district || district_is_loaded(crowd->things, spawner->district)) &&
           (spawner->tier != THRONG_TIER_HERO || tiers_hero_vacancies(crowd) > 0);
}

ThrongSpawnerInfo survey_spawner(const Population *population, const Spawner *spawner)
{
    const Crowd *crowd = population->crowd;
    const bool replacing = spawner->progress.filled && spawner->enter.type != PLACE_NONE;
    const Place *place = replacing ? &spawner->enter : &spawner->at;
    const Region *region = place_region(crowd->things, place);
    Vec2 middle = place->point;
    if (region) middle = region_nearest(region, box_center(region_bounds(region)));
    const Location location = floors_locate(crowd->floors, middle);
    const int32_t alive = population_spawned(population, spawner->name);
    return (ThrongSpawnerInfo){
        .population = alive,
        .missing = spawner->burst ? spawner->progress.owed : max_int(0, spawner->count - alive),
        .running = is_running(crowd, spawner),
        .replacing = replacing,
        .kind = name_text(spawner->kind),
        .rate = spawner->rate,
        .x = units_x_out(&crowd->units, location.real.x),
        .y = units_y_out(&crowd->units, location.real.y),
        .floor = location_name(crowd->floors, location),
    };
}
