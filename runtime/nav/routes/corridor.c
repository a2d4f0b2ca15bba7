#include "nav/routes/corridor.h"

#include "level/walls/crossings.h"

enum { STATIONS_TO_FALL_BACK = 16, CHANGES_TO_LOOK_AT = 32 };

static const float LOOK_METRES = 0.8F, LOOK_SECONDS = 0.9F;
static const float FOLD_METRES = 0.5F;
static const float LEAST_LEG = 1e-3F; /* m */
static const float SHORTER_LOOK_AHEADS[] = {0.5F, 0.2F};
static const float LEAST_LOOK_TICKS = 2; /* so that a fast walker does not overshoot its attraction point */

/* The nearest point of one leg of the walker's line. */
typedef struct LegProjection {
    int32_t leg;
    Vec2 point, leg_end;
    float distance_squared;
} LegProjection;

static bool leg_is_by_gate(const CorridorStation *from) { return from[0].by_gate || from[1].by_gate; }

static inline LegProjection project_on_leg(Corridor corridor, int32_t leg, const RouteWalker *walker)
{
    const Vec2 from = offset_point(&corridor.stations[leg], walker->side);
    const Vec2 to = offset_point(&corridor.stations[leg + 1], walker->side);
    const Vec2 line = vec_sub(to, from);
    const float along = vec_dot(vec_sub(walker->position, from), line);
    const float squared = vec_dot(line, line);
    const Vec2 point = along >= squared ? to : vec_along(from, line, along > 0 ? along / squared : 0);
    return (LegProjection){leg, point, to, vec_distance_squared(point, walker->position)};
}

/* It searches ahead only as far as the line stays near: past a fold, but never to a later stretch behind a wall. */
static LegProjection find_projection(Corridor corridor, int32_t leg, const RouteWalker *walker)
{
    LegProjection best = project_on_leg(corridor, leg, walker);
    for (LegProjection next = best; next.leg + 2 < corridor.count;) {
        if (vec_distance_squared(next.leg_end, walker->position) > best.distance_squared + FOLD_METRES * FOLD_METRES)
            break;
        next = project_on_leg(corridor, next.leg + 1, walker);
        if (next.distance_squared <= best.distance_squared) best = next;
    }
    while (best.leg <= leg && best.leg > 0) {
        const LegProjection previous = project_on_leg(corridor, best.leg - 1, walker);
        if (previous.distance_squared >= best.distance_squared) break;
        best = previous;
    }
    return best;
}

typedef struct Attraction {
    Vec2 point;
    float ahead; /* of the projection, along the line */
} Attraction;

/* Where the line leaves a disc round the walker. Unlike the projection, that never jumps on the inside of a bend. */
static Attraction attraction_of(Corridor corridor, const LegProjection *projection, const RouteWalker *walker,
                                float look_ahead)
{
    const float reach_squared = look_ahead * look_ahead + projection->distance_squared;
    Attraction attraction = {projection->point, 0};
    for (int32_t i = projection->leg + 1; i < corridor.count; i++) {
        const Vec2 from = attraction.point;
        const Vec2 to = offset_point(&corridor.stations[i], walker->side);
        const float length = vec_distance(from, to);
        if (length > 0 && vec_distance_squared(to, walker->position) > reach_squared) {
            const Vec2 heading = vec_scale(vec_sub(to, from), 1 / length);
            const Vec2 offset = vec_sub(walker->position, from);
            const float aside = vec_cross(heading, offset);
            const float along = vec_dot(heading, offset) + sqrtf(max_float(reach_squared - aside * aside, 0));
            return (Attraction){vec_along(from, heading, along), attraction.ahead + along};
        }
        attraction = (Attraction){to, attraction.ahead + length};
    }
    return attraction;
}

/* A stretch of the line strays from its chord by no more than an ellipse of that length does. */
static bool is_within_clearance(const LegProjection *projection, Attraction attraction, float clearance)
{
    const float excess =
        attraction.ahead * attraction.ahead - vec_distance_squared(projection->point, attraction.point);
    return sqrtf(projection->distance_squared) + 0.5F * sqrtf(max_float(excess, 0)) <= clearance;
}

/* One who has been pushed out of the corridor makes for the farthest part of it that is in sight. */
static bool find_sight(Corridor corridor, const Terrain *route, const LegProjection *projection,
                       const RouteWalker *walker, float look_ahead, Vec2 *attraction)
{
    const Terrain terrain = {.level = route->level,
                             route->mask,
                             walker->radius,
                             .shuns_tolls = !leg_is_by_gate(&corridor.stations[projection->leg])};
    if (terrain_in_sight(&terrain, walker->position, *attraction, MESH_SLACK)) return true;
    const int32_t shorter = COUNT_OF(SHORTER_LOOK_AHEADS);
    for (int32_t i = 0; i < shorter + min_int(STATIONS_TO_FALL_BACK, projection->leg + 1); i++) {
        const Vec2 point = i < shorter
                               ? attraction_of(corridor, projection, walker, SHORTER_LOOK_AHEADS[i] * look_ahead).point
                               : offset_point(&corridor.stations[projection->leg - (i - shorter)], walker->side);
        if (!terrain_in_sight(&terrain, walker->position, point, MESH_SLACK)) continue;
        *attraction = point;
        return true;
    }
    return false;
}

static Corridor part_around(Corridor corridor, int32_t station, int32_t *out_first)
{
    int32_t first = clamp_int(station, 0, corridor.count - 1);
    int32_t last = first;
    while (first > 0 && !corridor.stations[first - 1].crosses) first--;
    while (last + 1 < corridor.count && !corridor.stations[last].crosses) last++;
    *out_first = first;
    return (Corridor){corridor.stations + first, last - first + 1};
}

Corridor corridor_part(Corridor corridor, const Level *level, int32_t station, Vec2 position, int32_t *out_first)
{
    const Corridor own = part_around(corridor, station, out_first);
    const int32_t others[] = {*out_first + own.count, *out_first - 1};
    if (level_in_one_slot(level, position, own.stations->inner)) return own;
    for (int32_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] >= 0 && others[i] < corridor.count &&
            level_in_one_slot(level, position, corridor.stations[others[i]].inner))
            return part_around(corridor, others[i], out_first);
    return own;
}

RouteGuidance corridor_follow(Corridor corridor, const Terrain *terrain, RouteCursor *cursor, const RouteWalker *walker)
{
    const LegProjection projection =
        find_projection(corridor, clamp_int(cursor->station, 0, corridor.count - 2), walker);
    cursor->station = projection.leg;
    const CorridorStation *station = &corridor.stations[projection.leg];
    const float to_next = vec_distance(projection.point, projection.leg_end);

    const float most_look_ahead = min_float(station[0].look_ahead, station[1].look_ahead + 0.5F * to_next);
    const float look_ahead = max_float(min_float(most_look_ahead, LOOK_METRES + LOOK_SECONDS * walker->speed),
                                       LEAST_LOOK_TICKS * TICK_SECONDS * walker->speed);
    Attraction attraction = attraction_of(corridor, &projection, walker, look_ahead);
    const bool lost = !is_within_clearance(&projection, attraction, station->clearance) &&
                      !find_sight(corridor, terrain, &projection, walker, look_ahead, &attraction.point);

    const float along = station[1].distance_left + to_next;
    return (RouteGuidance){vec_unit(vec_sub(attraction.point, walker->position)),
                           sqrtf(along * along + projection.distance_squared), .lost = lost};
}

int32_t corridor_gate_ahead(Corridor corridor, const Terrain *terrain, RouteCursor cursor, const RouteWalker *walker,
                            float reach)
{
    const LegProjection projection =
        find_projection(corridor, clamp_int(cursor.station, 0, corridor.count - 2), walker);
    Vec2 from = walker->position;
    for (int32_t leg = projection.leg; leg + 1 < corridor.count && reach > 0; leg++) {
        const Vec2 line = vec_limit(vec_sub(offset_point(&corridor.stations[leg + 1], walker->side), from), reach);
        const int32_t gate =
            leg_is_by_gate(&corridor.stations[leg])
                ? level_gate_on_line(terrain->level, &terrain->mask, from, vec_add(from, line), walker->radius)
                : NO_GATE;
        if (gate != NO_GATE) return gate;
        reach -= max_float(vec_length(line), LEAST_LEG);
        from = vec_add(from, line);
    }
    return NO_GATE;
}

static bool line_is_clear(const Terrain *terrain, const CorridorStation *leg, Vec2 from, Vec2 to)
{
    const Terrain own = terrain_shunning_tolls(terrain, !leg_is_by_gate(leg));
    return terrain_in_sight(&own, from, to, MESH_SLACK) && terrain_line_cost(terrain, from, to).cost < INFINITY;
}

bool corridor_leg_is_clear(const CorridorStation *from, const Terrain *terrain)
{
    return line_is_clear(terrain, from, from[0].inner, from[1].inner) &&
           line_is_clear(terrain, from, from[0].outer, from[1].outer);
}

static bool leg_is_near(const CorridorStation *from, const Box *boxes, int32_t count)
{
    Box leg = {from->inner, from->inner};
    const Vec2 others[] = {from[0].outer, from[1].inner, from[1].outer};
    for (int32_t i = 0; i < COUNT_OF(others); i++) leg = box_union(leg, (Box){others[i], others[i]});
    const float width =
        max_float(vec_distance(from[0].inner, from[0].outer), vec_distance(from[1].inner, from[1].outer));
    for (int32_t i = 0; i < count; i++) {
        if (!box_overlaps(leg, boxes[i])) continue;
        /* The box of a long leg says little. */
        const Vec2 center = box_center(boxes[i]);
        if (vec_length(segment_offset(from[0].inner, from[1].inner, center)) <=
            width + vec_distance(center, boxes[i].high))
            return true;
    }
    return false;
}

/* Something may stand between the corridor's edges and touch neither. */
static bool leg_is_unbroken(const CorridorStation *from, const Terrain *terrain)
{
    const float width =
        max_float(vec_distance(from[0].inner, from[0].outer), vec_distance(from[1].inner, from[1].outer));
    const int32_t gaps = (int32_t)(width / terrain->radius) + 1;
    for (int32_t i = 0; i <= gaps; i++) {
        const float side = (float)i / (float)gaps;
        if (!line_is_clear(terrain, from, offset_point(from, side), offset_point(from + 1, side))) return false;
    }
    return true;
}

static bool crossings_have_changed(const Level *level, uint64_t changes_seen)
{
    for (uint64_t number = changes_seen; number < level_change_count(level); number++) {
        const LevelChangeType type = level_change(level, number).type;
        if (type == CHANGE_CROSSING || type == CHANGE_ANYTHING) return true;
    }
    return false;
}

bool corridor_is_clear(Corridor corridor, const Terrain *terrain, int32_t first, uint64_t changes_seen)
{
    const uint64_t changes = level_change_count(terrain->level) - changes_seen;
    if (changes == 0) return true;
    Box boxes[CHANGES_TO_LOOK_AT] = {level_bounds(terrain->level)};
    const bool few = changes <= CHANGES_TO_LOOK_AT;
    const int32_t count = few ? (int32_t)changes : 1;
    for (int32_t i = 0; few && i < count; i++)
        boxes[i] = box_grow(level_change_box(terrain->level, changes_seen + (uint64_t)i), terrain->radius);
    for (int32_t leg = max_int(first, 0); leg + 1 < corridor.count; leg++) {
        const CorridorStation *from = &corridor.stations[leg];
        if (from->crosses ? crossings_have_changed(terrain->level, changes_seen)
                          : leg_is_near(from, boxes, count) && !leg_is_unbroken(from, terrain))
            return false;
    }
    return true;
}
