#include "nav/routes/corridor_builder.h"

enum { LEFT, RIGHT };
enum { INNER, OUTER };
enum { MOST_RETREATS = 3, WORK_PER_SAMPLE = 8, WORK_PER_CHECK = 4 };

/* In metres. */
static const float LEAST_SPACING = 0.5F, MOST_SPACING = 3;
static const float GROUND_STEP = 0.25F;
static const float WIDEST_STREET = 12, SHORTEST_STREET = 3, LONGEST_JUNCTION = 25;
static const float MARGIN = 0.9F;       /* between a body and a corner, where there is space for it */
static const float DOOR_MARGIN = 0.25F; /* below this, the edges meet in the middle */
static const float SPREAD = 0.5F;       /* between the inner and the outer edge at a corner */
static const float FAN_INSIDE = 0.2F;
static const float LEAST_LOOK_AHEAD = 0.25F;
static const float BY_GATE = 3; /* along the way */

static const float FAN_RADIANS = 0.3F;
/* Metres sideways for each metre forward. */
static const float CLEARANCE_SLOPE = 0.4F;
static const float PREFERRED_SLOPES[] = {0.2F, 0.27F};
/* Where the two edges lie in a street: 0 is its middle, and 1 its right side. */
static const float STREET_SHARES[] = {0.25F, 0.75F};

void corridor_builder_begin(CorridorBuilder *builder)
{
    builder->stations.count = builder->samples.count = builder->leg = builder->fanned = 0;
    builder->leg_done = 0;
    builder->checking = false;
}

/* Ground that is dearer than the way's own bounds the corridor as a wall does. */
static float clearance_on_ground(const Terrain *terrain, Vec2 point, Vec2 direction, float clearance)
{
    const Vec2 end = vec_along(point, direction, clearance);
    if (terrain_is_uniform(terrain, box_union((Box){point, point}, (Box){end, end}))) return clearance;
    const float cost = terrain_cost(terrain, point);
    for (int32_t step = 0; (float)step * GROUND_STEP < clearance; step++)
        if (terrain_cost(terrain, vec_along(point, direction, (float)(step + 1) * GROUND_STEP)) > cost)
            return (float)step * GROUND_STEP;
    return clearance;
}

static void measure(CorridorSample *sample, TileContext *context, const Terrain *terrain, Vec2 heading)
{
    const Terrain own = terrain_shunning_tolls(terrain, !sample->by_gate);
    const SideWalls walls =
        view_side_walls(terrain->level, terrain_view(&own), sample->point, heading, WIDEST_STREET + terrain->radius);
    sample->right = vec_right(heading);
    sample->street = true;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        const Vec2 wall = side == LEFT ? walls.left : walls.right;
        const float to_wall = max_float(vec_length(wall) - terrain->radius, 0);
        const Vec2 direction = vec_scale(sample->right, side == LEFT ? -1 : 1);
        sample->clearance[side] = clearance_on_ground(terrain, sample->point, direction, to_wall);
        const bool alongside = sample->clearance[side] < to_wall || fabsf(vec_dot(vec_unit(wall), heading)) < 0.5F;
        sample->street = sample->street && alongside;
    }
    const float half_width = 0.5F * (sample->clearance[LEFT] + sample->clearance[RIGHT]);
    sample->street = sample->street && 2 * half_width < WIDEST_STREET - 0.01F;
    for (int32_t edge = INNER; edge <= OUTER; edge++)
        sample->preferred[edge] = max_float(sample->clearance[RIGHT] - half_width * (1 - STREET_SHARES[edge]), 0);
    context->work += WORK_PER_SAMPLE;
}

/* A turn gets a fan of samples, so that the edges go round it in arcs. Returns whether the fan is complete. */
static bool sample_turn(CorridorBuilder *builder, TileContext *context, const Terrain *terrain, const Vec2 *turn)
{
    CorridorSample *sample = &builder->samples.items[builder->samples.count - 1];
    const float before = vec_angle(vec_sub(turn[0], turn[-1]));
    const float bend = angle_wrap(vec_angle(vec_sub(turn[1], turn[0])) - before);
    const int32_t count = (int32_t)(fabsf(bend) / FAN_RADIANS) + 1;
    measure(sample, context, terrain, vec_from_angle(before + bend * ((float)builder->fanned + 0.5F) / (float)count));
    /* On the inside of a fan, the edges would fold over themselves. */
    if (count > 1) {
        float *inside = &sample->clearance[bend > 0 ? RIGHT : LEFT];
        *inside = min_float(*inside, FAN_INSIDE);
    }
    builder->fanned = (builder->fanned + 1) % count;
    return builder->fanned == 0;
}

/* Whether the way touches a gate with a toll within BY_GATE of the point, which is on that leg. */
static bool is_by_gate(const Terrain *terrain, const Polyline *way, int32_t leg, Vec2 point)
{
    if (!level_has_gates(terrain->level)) return false;
    const Terrain by_gates = terrain_shunning_tolls(terrain, true);
    if (!terrain_is_open(&by_gates, point)) return true;
    for (int32_t step = -1; step <= 1; step += 2) {
        Vec2 from = point;
        float left = BY_GATE;
        for (int32_t i = leg + (step > 0); i >= 0 && i < way->count && left > 0; i += step) {
            const Vec2 to = vec_add(from, vec_limit(vec_sub(way->items[i], from), left));
            if (terrain_toll(terrain, from, to, TOLL_SLACK) > 0) return true;
            left -= vec_distance(from, way->items[i]);
            from = to;
        }
    }
    return false;
}

/* Samples lie closer together where walls are near. The way's two ends have no clearance, so both edges meet there.
 * Returns whether that was the last. */
static bool add_sample(CorridorBuilder *builder, TileContext *context, const Terrain *terrain, const Polyline *way)
{
    CorridorSample *sample = &builder->samples.items[builder->samples.count++];
    const Vec2 *turn = &way->items[builder->leg];
    const bool last = builder->leg + 1 == way->count;
    const Vec2 line = last ? vec(0, 0) : vec_sub(turn[1], turn[0]);
    *sample = (CorridorSample){.point = vec_along(*turn, vec_unit(line), builder->leg_done)};
    if (builder->samples.count > 1) sample->along = sample[-1].along + vec_distance(sample[-1].point, sample->point);
    sample->by_gate = is_by_gate(terrain, way, builder->leg, sample->point);
    if (last) return true;
    if (builder->leg_done > 0) measure(sample, context, terrain, vec_unit(line));
    else if (builder->leg > 0 && !sample_turn(builder, context, terrain, turn)) return false;

    const float spacing =
        clamp_float(min_float(sample->clearance[LEFT], sample->clearance[RIGHT]), LEAST_SPACING, MOST_SPACING);
    const float leg_left = vec_length(line) - builder->leg_done;
    builder->leg_done += min_float(spacing, 0.5F * leg_left);
    if (leg_left <= spacing) {
        builder->leg++;
        builder->leg_done = 0;
    }
    return false;
}

/* A door or a pair of pillars makes no street. */
static void forget_short_streets(CorridorSample *samples, int32_t count)
{
    for (int32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && samples[end].street == samples[first].street) end++;
        if (samples[first].street && samples[end - 1].along - samples[first].along >= SHORTEST_STREET) continue;
        for (CorridorSample *sample = &samples[first]; sample < &samples[end]; sample++) {
            sample->street = false;
            sample->preferred[INNER] = sample->preferred[OUTER] = 0;
        }
    }
}

static void bridge(CorridorSample *before, const CorridorSample *after)
{
    const float length = after->along - before->along;
    if (length <= 0 || length > LONGEST_JUNCTION) return;
    for (CorridorSample *between = before + 1; between < after; between++) {
        const float share = (between->along - before->along) / length;
        for (int32_t edge = INNER; edge <= OUTER; edge++)
            between->preferred[edge] =
                before->preferred[edge] + share * (after->preferred[edge] - before->preferred[edge]);
    }
}

/* People hold their side across a junction. */
static void bridge_junctions(CorridorSample *samples, int32_t count)
{
    for (int32_t i = 0, before = -1; i < count; i++) {
        if (!samples[i].street) continue;
        if (before >= 0) bridge(&samples[before], &samples[i]);
        before = i;
    }
}

/* Between the corridor's edges and the walls. */
static float margin_of(const CorridorSample *sample)
{
    const float width = sample->clearance[LEFT] + sample->clearance[RIGHT];
    return clamp_float(0.2F * width, min_float(0.5F * width, DOOR_MARGIN), MARGIN);
}

/* An offset changes gradually, so that nobody moves right only to swerve back at once. */
static void limit_slopes(CorridorSample *sample, const CorridorSample *neighbour)
{
    const float distance = fabsf(sample->along - neighbour->along);
    const float rightmost = max_float(neighbour->clearance[RIGHT] - margin_of(neighbour), 0);
    for (int32_t side = LEFT; side <= RIGHT; side++)
        sample->clearance[side] =
            min_float(sample->clearance[side], neighbour->clearance[side] + CLEARANCE_SLOPE * distance);
    for (int32_t edge = INNER; edge <= OUTER; edge++)
        sample->preferred[edge] = min_float(sample->preferred[edge], min_float(neighbour->preferred[edge], rightmost) +
                                                                         PREFERRED_SLOPES[edge] * distance);
}

static void choose_offsets(CorridorSample *sample)
{
    const float leftmost = margin_of(sample) - sample->clearance[LEFT];
    const float rightmost = sample->clearance[RIGHT] - margin_of(sample);
    const float spread = min_float(SPREAD, 0.4F * (rightmost - leftmost));
    sample->offset[INNER] = clamp_float(sample->preferred[INNER], leftmost, rightmost - spread);
    sample->offset[OUTER] = clamp_float(sample->preferred[OUTER], leftmost + spread, rightmost);
}

static void place_station(CorridorBuilder *builder, int32_t index)
{
    const CorridorSample *sample = &builder->samples.items[index];
    const float share = 1 - (float)sample->retreats / MOST_RETREATS;
    const float inner = share * sample->offset[INNER];
    const float outer = share * sample->offset[OUTER];
    builder->stations.items[index] = (CorridorStation){
        .inner = vec_along(sample->point, sample->right, inner),
        .outer = vec_along(sample->point, sample->right, outer),
        .clearance = share * max_float(min_float(sample->clearance[LEFT] + inner, sample->clearance[RIGHT] - outer), 0),
        .by_gate = sample->by_gate};
}

static void place_stations(CorridorBuilder *builder)
{
    CorridorSample *samples = builder->samples.items;
    const int32_t count = builder->samples.count;
    forget_short_streets(samples, count);
    bridge_junctions(samples, count);
    for (int32_t i = 1; i < count; i++) limit_slopes(&samples[i], &samples[i - 1]);
    for (int32_t i = count - 1; i > 0; i--) limit_slopes(&samples[i - 1], &samples[i]);
    for (int32_t i = 0; i < count; i++) {
        choose_offsets(&samples[i]);
        place_station(builder, i);
    }
    builder->stations.count = count;
    builder->leg = 0;
    builder->checking = true;
}

/* Edges that meet something draw back toward the way, which is known to be clear. */
static void check_leg(CorridorBuilder *builder, const Terrain *terrain)
{
    const int32_t leg = builder->leg++;
    CorridorSample *ends = &builder->samples.items[leg];
    if (ends[0].retreats + ends[1].retreats == 2 * MOST_RETREATS) return;
    if (corridor_leg_is_clear(&builder->stations.items[leg], terrain)) return;
    const int32_t end = ends[0].retreats < ends[1].retreats ? 0 : 1;
    ends[end].retreats++;
    place_station(builder, leg + end);
    builder->leg = max_int(leg + end - 1, 0);
}

static void finish_stations(CorridorStation *stations, int32_t count)
{
    stations[count - 1].look_ahead = 2 * LEAST_LOOK_AHEAD;
    for (int32_t i = count - 2; i >= 0; i--) {
        CorridorStation *station = &stations[i];
        const float length = 0.5F * (vec_distance(station[0].inner, station[1].inner) +
                                     vec_distance(station[0].outer, station[1].outer));
        station->distance_left = station[1].distance_left + length;
        station->look_ahead = min_float(LEAST_LOOK_AHEAD + station->clearance, station[1].look_ahead + 0.5F * length);
    }
    for (int32_t i = 0; i + 1 < count; i++)
        stations[i].clearance = min_float(stations[i].clearance, stations[i + 1].clearance);
}

bool corridor_builder_step(CorridorBuilder *builder, TileContext *context, const Terrain *terrain, const Polyline *way)
{
    if (!builder->checking) {
        const int32_t count = builder->samples.count + 1;
        if (!ARRAY_RESERVE(context->memory, builder->samples, count) ||
            !ARRAY_RESERVE(context->memory, builder->stations, count))
            context->out_of_memory = true;
        else if (add_sample(builder, context, terrain, way)) place_stations(builder);
        return false;
    }
    context->work += WORK_PER_CHECK;
    check_leg(builder, terrain);
    if (builder->leg + 1 < builder->stations.count) return false;
    finish_stations(builder->stations.items, builder->stations.count);
    return true;
}

void corridor_builder_free(CorridorBuilder *builder, Memory *memory)
{
    ARRAY_FREE(memory, builder->stations);
    ARRAY_FREE(memory, builder->samples);
}
