#include "nav/routes/corridor_builder.h"

enum { LEFT, RIGHT };
enum { INNER, OUTER };
enum { MOST_RETREATS = 3, WORK_PER_SOUNDING = 8, WORK_PER_CHECK = 4 };

/* In metres. */
static const float LEAST_SPACING = 0.5F, MOST_SPACING = 3;
static const float GROUND_STEP = 0.25F;
static const float WIDEST_STREET = 12, SHORTEST_STREET = 3, LONGEST_JUNCTION = 25;
static const float COMFORT = 0.9F;       /* between a body and a corner, where there is space for it */
static const float DOOR_COMFORT = 0.25F; /* below this, lanes merge in the middle */
static const float SPREAD = 0.5F;        /* between the inner and the outer lane at a corner */
static const float FAN_INSIDE = 0.2F;
static const float LEAST_LOOK = 0.25F;

static const float FAN_RADIANS = 0.3F;
/* Metres sideways for each metre forward. */
static const float ROOM_SLOPE = 0.4F;
static const float WISH_SLOPES[] = {0.2F, 0.27F};
/* Where the two lanes lie in a street: 0 is its middle, and 1 its right side. */
static const float STREET_SHARES[] = {0.25F, 0.75F};

void surveyor_begin(Surveyor *surveyor)
{
    surveyor->stations.count = surveyor->soundings.count = surveyor->leg = surveyor->fanned = 0;
    surveyor->leg_done = 0;
    surveyor->checking = false;
}

/* Ground that is dearer than the way's own bounds the corridor as a wall does. */
static float room_on_ground(const Terrain *terrain, Vec2 point, Vec2 direction, float room)
{
    const Vec2 end = vec_along(point, direction, room);
    if (level_ground_is_uniform(terrain->level, box_union((Box){point, point}, (Box){end, end}))) return room;
    const float cost = terrain_cost(terrain, point);
    for (int32_t step = 0; (float)step * GROUND_STEP < room; step++)
        if (terrain_cost(terrain, vec_along(point, direction, (float)(step + 1) * GROUND_STEP)) > cost)
            return (float)step * GROUND_STEP;
    return room;
}

static void measure(Sounding *sounding, Workshop *workshop, const Terrain *terrain, Vec2 heading)
{
    const SideWalls flanks =
        level_side_walls(terrain->level, sounding->point, heading, WIDEST_STREET + terrain->radius);
    sounding->right = vec_right(heading);
    sounding->street = true;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        const Vec2 wall = side == LEFT ? flanks.left : flanks.right;
        const float to_wall = max_float(vec_length(wall) - terrain->radius, 0);
        const Vec2 direction = vec_scale(sounding->right, side == LEFT ? -1 : 1);
        sounding->room[side] = room_on_ground(terrain, sounding->point, direction, to_wall);
        const bool alongside = sounding->room[side] < to_wall || fabsf(vec_dot(vec_unit(wall), heading)) < 0.5F;
        sounding->street = sounding->street && alongside;
    }
    const float half_width = 0.5F * (sounding->room[LEFT] + sounding->room[RIGHT]);
    sounding->street = sounding->street && 2 * half_width < WIDEST_STREET - 0.01F;
    for (int32_t lane = INNER; lane <= OUTER; lane++)
        sounding->wish[lane] = max_float(sounding->room[RIGHT] - half_width * (1 - STREET_SHARES[lane]), 0);
    workshop->work += WORK_PER_SOUNDING;
}

/* A turn gets a fan of soundings, so that lanes go round it in arcs. Returns whether the fan is complete. */
static bool sound_turn(Surveyor *surveyor, Workshop *workshop, const Terrain *terrain, const Vec2 *turn)
{
    Sounding *sounding = &surveyor->soundings.items[surveyor->soundings.count - 1];
    const float before = vec_angle(vec_sub(turn[0], turn[-1]));
    const float bend = angle_wrap(vec_angle(vec_sub(turn[1], turn[0])) - before);
    const int32_t count = (int32_t)(fabsf(bend) / FAN_RADIANS) + 1;
    measure(sounding, workshop, terrain,
            vec_from_angle(before + bend * ((float)surveyor->fanned + 0.5F) / (float)count));
    /* On the inside of a fan, lanes would fold over themselves. */
    if (count > 1) {
        float *inside = &sounding->room[bend > 0 ? RIGHT : LEFT];
        *inside = min_float(*inside, FAN_INSIDE);
    }
    surveyor->fanned = (surveyor->fanned + 1) % count;
    return surveyor->fanned == 0;
}

/* Soundings lie closer together where walls are near. The way's two ends have no room, so all lanes meet there.
 * Returns whether that was the last. */
static bool sound(Surveyor *surveyor, Workshop *workshop, const Terrain *terrain, const Points *way)
{
    Sounding *sounding = &surveyor->soundings.items[surveyor->soundings.count++];
    const Vec2 *turn = &way->items[surveyor->leg];
    const bool last = surveyor->leg + 1 == way->count;
    const Vec2 line = last ? vec(0, 0) : vec_sub(turn[1], turn[0]);
    *sounding = (Sounding){.point = vec_along(*turn, vec_unit(line), surveyor->leg_done)};
    if (surveyor->soundings.count > 1)
        sounding->along = sounding[-1].along + vec_distance(sounding[-1].point, sounding->point);
    if (last) return true;
    if (surveyor->leg_done > 0) measure(sounding, workshop, terrain, vec_unit(line));
    else if (surveyor->leg > 0 && !sound_turn(surveyor, workshop, terrain, turn)) return false;

    const float spacing =
        clamp_float(min_float(sounding->room[LEFT], sounding->room[RIGHT]), LEAST_SPACING, MOST_SPACING);
    const float leg_left = vec_length(line) - surveyor->leg_done;
    surveyor->leg_done += min_float(spacing, 0.5F * leg_left);
    if (leg_left <= spacing) {
        surveyor->leg++;
        surveyor->leg_done = 0;
    }
    return false;
}

/* A door or a pair of pillars makes no street. */
static void forget_short_streets(Sounding *soundings, int32_t count)
{
    for (int32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && soundings[end].street == soundings[first].street) end++;
        if (soundings[first].street && soundings[end - 1].along - soundings[first].along >= SHORTEST_STREET) continue;
        for (Sounding *sounding = &soundings[first]; sounding < &soundings[end]; sounding++) {
            sounding->street = false;
            sounding->wish[INNER] = sounding->wish[OUTER] = 0;
        }
    }
}

static void bridge(Sounding *before, const Sounding *after)
{
    const float length = after->along - before->along;
    if (length <= 0 || length > LONGEST_JUNCTION) return;
    for (Sounding *between = before + 1; between < after; between++) {
        const float share = (between->along - before->along) / length;
        for (int32_t lane = INNER; lane <= OUTER; lane++)
            between->wish[lane] = before->wish[lane] + share * (after->wish[lane] - before->wish[lane]);
    }
}

/* People hold their side across a junction. */
static void bridge_junctions(Sounding *soundings, int32_t count)
{
    for (int32_t i = 0, before = -1; i < count; i++) {
        if (!soundings[i].street) continue;
        if (before >= 0) bridge(&soundings[before], &soundings[i]);
        before = i;
    }
}

/* Between the lanes and the walls. */
static float margin_of(const Sounding *sounding)
{
    const float width = sounding->room[LEFT] + sounding->room[RIGHT];
    return clamp_float(0.2F * width, min_float(0.5F * width, DOOR_COMFORT), COMFORT);
}

/* Nobody wishes to go right, only to swerve back at once. */
static void limit_slopes(Sounding *sounding, const Sounding *neighbour)
{
    const float distance = fabsf(sounding->along - neighbour->along);
    const float rightmost = max_float(neighbour->room[RIGHT] - margin_of(neighbour), 0);
    for (int32_t side = LEFT; side <= RIGHT; side++)
        sounding->room[side] = min_float(sounding->room[side], neighbour->room[side] + ROOM_SLOPE * distance);
    for (int32_t lane = INNER; lane <= OUTER; lane++)
        sounding->wish[lane] =
            min_float(sounding->wish[lane], min_float(neighbour->wish[lane], rightmost) + WISH_SLOPES[lane] * distance);
}

static void choose_lanes(Sounding *sounding)
{
    const float leftmost = margin_of(sounding) - sounding->room[LEFT];
    const float rightmost = sounding->room[RIGHT] - margin_of(sounding);
    const float spread = min_float(SPREAD, 0.4F * (rightmost - leftmost));
    sounding->lane[INNER] = clamp_float(sounding->wish[INNER], leftmost, rightmost - spread);
    sounding->lane[OUTER] = clamp_float(sounding->wish[OUTER], leftmost + spread, rightmost);
}

static void place_station(Surveyor *surveyor, int32_t index)
{
    const Sounding *sounding = &surveyor->soundings.items[index];
    const float share = 1 - (float)sounding->retreats / MOST_RETREATS;
    const float inner = share * sounding->lane[INNER];
    const float outer = share * sounding->lane[OUTER];
    surveyor->stations.items[index] =
        (Station){.inner = vec_along(sounding->point, sounding->right, inner),
                  .outer = vec_along(sounding->point, sounding->right, outer),
                  .room = share * max_float(min_float(sounding->room[LEFT] + inner, sounding->room[RIGHT] - outer), 0)};
}

static void lay_lanes(Surveyor *surveyor)
{
    Sounding *soundings = surveyor->soundings.items;
    const int32_t count = surveyor->soundings.count;
    forget_short_streets(soundings, count);
    bridge_junctions(soundings, count);
    for (int32_t i = 1; i < count; i++) limit_slopes(&soundings[i], &soundings[i - 1]);
    for (int32_t i = count - 1; i > 0; i--) limit_slopes(&soundings[i - 1], &soundings[i]);
    for (int32_t i = 0; i < count; i++) {
        choose_lanes(&soundings[i]);
        place_station(surveyor, i);
    }
    surveyor->stations.count = count;
    surveyor->leg = 0;
    surveyor->checking = true;
}

/* Lanes that meet something draw back toward the way, which is known to be clear. */
static void check_leg(Surveyor *surveyor, const Terrain *terrain)
{
    const int32_t leg = surveyor->leg++;
    Sounding *ends = &surveyor->soundings.items[leg];
    if (ends[0].retreats + ends[1].retreats == 2 * MOST_RETREATS) return;
    if (corridor_leg_is_clear(&surveyor->stations.items[leg], terrain)) return;
    const int32_t end = ends[0].retreats < ends[1].retreats ? 0 : 1;
    ends[end].retreats++;
    place_station(surveyor, leg + end);
    surveyor->leg = max_int(leg + end - 1, 0);
}

static void finish_stations(Station *stations, int32_t count)
{
    stations[count - 1].look = 2 * LEAST_LOOK;
    for (int32_t i = count - 2; i >= 0; i--) {
        Station *station = &stations[i];
        const float length = 0.5F * (vec_distance(station[0].inner, station[1].inner) +
                                     vec_distance(station[0].outer, station[1].outer));
        station->distance_left = station[1].distance_left + length;
        station->look = min_float(LEAST_LOOK + station->room, station[1].look + 0.5F * length);
    }
    for (int32_t i = 0; i + 1 < count; i++) stations[i].room = min_float(stations[i].room, stations[i + 1].room);
}

bool surveyor_step(Surveyor *surveyor, Workshop *workshop, const Terrain *terrain, const Points *way)
{
    if (!surveyor->checking) {
        const int32_t count = surveyor->soundings.count + 1;
        if (!ARRAY_RESERVE(workshop->memory, surveyor->soundings, count) ||
            !ARRAY_RESERVE(workshop->memory, surveyor->stations, count))
            workshop->starved = true;
        else if (sound(surveyor, workshop, terrain, way)) lay_lanes(surveyor);
        return false;
    }
    workshop->work += WORK_PER_CHECK;
    check_leg(surveyor, terrain);
    if (surveyor->leg + 1 < surveyor->stations.count) return false;
    finish_stations(surveyor->stations.items, surveyor->stations.count);
    return true;
}

void surveyor_free(Surveyor *surveyor, Memory *memory)
{
    ARRAY_FREE(memory, surveyor->stations);
    ARRAY_FREE(memory, surveyor->soundings);
}
