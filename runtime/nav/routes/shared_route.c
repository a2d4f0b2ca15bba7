#include "nav/routes/shared_route.h"

/* In metres. */
static const float BERTH = 0.3F;                      /* between a corner and the nearer edge, where there is room */
static const float LEAST_WIDTH = 0.9F;                /* between the edges at a turn, for two abreast */
static const float SAME_NARROWS = 5;                  /* the turns of one door or corner are no farther apart */
static const float TURNING_AHEAD = 1;                 /* from a turn, where a walker begins to look for the next */
static const float LOOK_AHEAD = 6;                    /* so that a look costs the same on any leg */
static const float WAYS_BACK[] = {3, 1, 0.4F, 0, -1}; /* along the leg, for one who cannot see its end */

static const float ROOM_USED = 0.7F;
static const float MOST_DETOUR = 1.1F; /* times the length that a joiner's own way is taken to have */

enum { WAYS_ONWARD = 3 }; /* the first of WAYS_BACK */
enum { MOST_NARROWS = 2 };
enum { MOST_RETREATS = 3, MOST_HIDDEN_STATIONS = 3, WORK_PER_LINE = 2, METRES_PER_WORK = 16 };

static Vec2 middle_of(const CorridorStation *station) { return vec_lerp(station->inner, station->outer, 0.5F); }

static int64_t work_of_line(Vec2 from, Vec2 to)
{
    return WORK_PER_LINE + (int32_t)vec_distance(from, to) / METRES_PER_WORK;
}

/* ---- Laying ---- */

/* Its edges lie on the bisector, on the outside of the turn. */
static CorridorStation station_at(const Terrain *terrain, const Vec2 *turn, float width)
{
    const Vec2 before = vec_unit(vec_sub(turn[0], turn[-1]));
    const Vec2 after = vec_unit(vec_sub(turn[1], turn[0]));
    const bool turns_right = vec_cross(before, after) > 0;
    const Vec2 outward = vec_scale(vec_right(vec_unit(vec_add(before, after))), turns_right ? -1 : 1);
    const float wanted = (BERTH + width) / ROOM_USED;
    const float room = wanted * view_cast(terrain->level, terrain_view(terrain), *turn,
                                          vec_along(*turn, outward, wanted), terrain->radius - TOLL_SLACK);
    const float berth = min_float(BERTH, room / 2);
    const Vec2 near = vec_along(*turn, outward, berth);
    const Vec2 far = vec_along(*turn, outward, max_float(ROOM_USED * room - berth, berth));
    return (CorridorStation){.inner = turns_right ? far : near, .outer = turns_right ? near : far};
}

static void retreat(CorridorStation *station, Vec2 turn, float kept)
{
    station->inner = vec_lerp(turn, station->inner, kept);
    station->outer = vec_lerp(turn, station->outer, kept);
}

void shared_route_lay(const Polyline *way, const Terrain *terrain, float width, CorridorStation *stations,
                      int64_t *work)
{
    const Vec2 *turns = way->items;
    const int32_t last = way->count - 1;
    for (int32_t i = 0; i <= last; i++)
        stations[i] = i > 0 && i < last ? station_at(terrain, turns + i, width)
                                        : (CorridorStation){.inner = turns[i], .outer = turns[i]};
    /* Edges that meet something draw back toward the way, which is known to be clear. */
    for (int32_t leg = 0; leg < last; leg++)
        for (int32_t retreats = 1; retreats <= MOST_RETREATS; retreats++) {
            *work += 2 * work_of_line(turns[leg], turns[leg + 1]);
            if (corridor_leg_is_clear(stations + leg, terrain)) break;
            for (int32_t end = leg; end <= leg + 1; end++)
                retreat(stations + end, turns[end], retreats < MOST_RETREATS ? 0.5F : 0);
        }
    for (int32_t i = last - 1; i >= 0; i--)
        stations[i].distance_left = shared_route_start(middle_of(stations + i), stations + i + 1).distance_left;
}

bool shared_route_is_cramped(Corridor corridor)
{
    int32_t narrows = 0;
    float last = INFINITY; /* the distance left at the latest */
    for (const CorridorStation *turn = corridor.stations + 1; turn < corridor.stations + corridor.count - 1; turn++) {
        if (vec_distance(turn->inner, turn->outer) >= LEAST_WIDTH || last - turn->distance_left < SAME_NARROWS)
            continue;
        narrows++;
        last = turn->distance_left;
    }
    return narrows > MOST_NARROWS;
}

/* ---- Joining ---- */

CorridorStation shared_route_start(Vec2 from, const CorridorStation *joined)
{
    return (CorridorStation){from, from,
                             .distance_left = joined->distance_left + vec_distance(from, middle_of(joined))};
}

static bool sees(const Terrain *terrain, Vec2 from, const CorridorStation *station, int64_t *work)
{
    *work += work_of_line(from, middle_of(station));
    return terrain_in_sight(terrain, from, middle_of(station), MESH_SLACK);
}

int32_t shared_route_join(Corridor corridor, const Terrain *terrain, Vec2 from, int64_t *work)
{
    const CorridorStation *stations = corridor.stations;
    int32_t joined = NO_STATION;
    for (int32_t i = 1; i < corridor.count && (joined == NO_STATION ? i <= MOST_HIDDEN_STATIONS : joined == i - 1); i++)
        if (sees(terrain, from, stations + i, work)) joined = i;
    if (joined == NO_STATION) return NO_STATION;
    const float least = shared_route_start(from, stations + joined).distance_left / MOST_DETOUR;
    if (least <= vec_distance(from, stations[corridor.count - 1].inner)) return joined;
    /* From beside the route's start a way can be shorter by as much as the two are apart, but seldom by half of that.
     */
    const bool is_as_short = least <= stations->distance_left - vec_distance(from, stations->inner) / 2;
    return is_as_short && sees(terrain, from, stations, work) ? joined : NO_STATION;
}

/* ---- Following ---- */

static bool can_head_for(const Terrain *body, Vec2 from, Vec2 to)
{
    return terrain_in_sight(body, from, vec_add(from, vec_limit(vec_sub(to, from), LOOK_AHEAD)), MESH_SLACK);
}

/* Near it, or past the line that halves its angle. */
static bool has_come_to_turn(const CorridorStation *turn, const RouteWalker *walker)
{
    const Vec2 at = offset_point(turn, walker->side);
    const Vec2 onward = vec_add(vec_unit(vec_sub(at, offset_point(turn - 1, walker->side))),
                                vec_unit(vec_sub(offset_point(turn + 1, walker->side), at)));
    const Vec2 offset = vec_sub(walker->position, at);
    return vec_dot(offset, offset) < TURNING_AHEAD * TURNING_AHEAD || vec_dot(offset, onward) > 0;
}

/* For one who cannot see the leg's end: a point of the leg that it does see, on its own line or another. */
static bool find_way_onto(const CorridorStation *leg, const Terrain *body, const RouteWalker *walker, int32_t tries,
                          Vec2 *out_aim)
{
    const float sides[] = {walker->side, 0.5F, 0, 1};
    for (int32_t i = 0; i < tries; i++)
        for (int32_t k = 0; k < COUNT_OF(sides); k++) {
            const Vec2 from = offset_point(leg, sides[k]);
            const Vec2 line = vec_sub(offset_point(leg + 1, sides[k]), from);
            const float beside = max_float(vec_dot(vec_sub(walker->position, from), vec_unit(line)), 0);
            *out_aim = vec_along(from, vec_unit(line), clamp_float(beside + WAYS_BACK[i], 0, vec_length(line)));
            if (terrain_in_sight(body, walker->position, *out_aim, MESH_SLACK) &&
                (i < WAYS_ONWARD || vec_distance(*out_aim, walker->position) > BERTH))
                return true;
        }
    return false;
}

typedef struct Aim {
    Vec2 point;
    bool is_found, is_turn;
} Aim;

/* Along the leg that ends at that turn. */
static Aim aim_for(const CorridorStation *turn, const Terrain *body, const RouteWalker *walker, int32_t tries)
{
    Aim aim = {.point = offset_point(turn, walker->side)};
    aim.is_turn = can_head_for(body, walker->position, aim.point);
    aim.is_found = aim.is_turn || find_way_onto(turn - 1, body, walker, tries, &aim.point);
    return aim;
}

RouteGuidance shared_route_follow(Corridor corridor, const Terrain *terrain, RouteCursor *cursor,
                                  const RouteWalker *walker)
{
    const Terrain body = {.level = terrain->level, terrain->mask, walker->radius, .shuns_tolls = true};
    const CorridorStation *end = corridor.stations + corridor.count - 1;
    const CorridorStation *turn = corridor.stations + clamp_int(cursor->station + 1, 1, corridor.count - 1);
    Aim aim = {0};
    /* It takes the next leg as soon as it can, since a crowd that all makes for one point jams there. */
    for (; turn < end && has_come_to_turn(turn, walker); turn++) {
        const Aim next = aim_for(turn + 1, &body, walker, WAYS_ONWARD);
        if (!next.is_found) break;
        aim = next;
    }
    if (!aim.is_found) aim = aim_for(turn, &body, walker, COUNT_OF(WAYS_BACK));
    cursor->station = (int32_t)(turn - corridor.stations) - 1;
    const float to_turn = vec_distance(offset_point(turn, walker->side), walker->position);
    return (RouteGuidance){vec_unit(vec_sub(aim.point, walker->position)), turn->distance_left + to_turn, !aim.is_found,
                           aim.is_turn ? clamp_float(to_turn - TURNING_AHEAD, 0, LOOK_AHEAD) : 0};
}
