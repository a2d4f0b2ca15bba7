#include "crowd/stroll.h"

#include "crowd/aim.h"
#include "crowd/model.h"

static const float LEAST_PACE = 0.5F; /* of their speed: flow then grows with density, so strollers cannot jam */
static const float SPREADING = 0.35F; /* sideways share of the pace per person and m² of difference left to right */
static const float MOST_DRIFT = 0.3F; /* sideways share of the pace */
static const float WANDER = 0.16F;    /* likewise, of a slow sway that keeps two from sharing a line for long */
static const float MOST_BERTH = 1.2F; /* m: each keeps its own distance from walls, up to this */
static const float STEADINESS = 0.3F; /* share of the last velocity that is kept */

enum { TASK_STROLLERS = 2048, WANDER_TICKS = 128 };

/* Cells that touch never share a phase, so a renewal may read the plots around its own. */
static int32_t first_column(const Background *background, int32_t row)
{
    return (background->phase + 2 * row) % background->segment_ticks;
}

int32_t stroll_plan(Background *background, int32_t quota, bool *out_cut_short)
{
    background->due.count = background->tasks.count = 0;
    *out_cut_short = false;
    if (background->count == 0) return 0;
    int32_t planned = 0;
    int32_t next_task = 0;
    int32_t row = background->cursor;
    for (; row < background->rows && planned < quota; row++)
        for (int32_t column = first_column(background, row); column < background->columns;
             column += background->segment_ticks) {
            const int32_t cell = row * background->columns + column;
            if (background->cells[cell].count == 0) continue;
            if (planned >= next_task) {
                background->tasks.items[background->tasks.count++] = background->due.count;
                next_task = planned + TASK_STROLLERS;
            }
            background->due.items[background->due.count++] = cell;
            planned += background->cells[cell].count;
        }
    *out_cut_short = row < background->rows;
    background->cursor = *out_cut_short ? row : 0;
    if (!*out_cut_short) background->phase = (background->phase + 1) % background->segment_ticks;
    background->tasks.items[background->tasks.count] = background->due.count;
    return background->tasks.count;
}

/* Starts each new segment where the old one has got to, and counts heads. */
static void advance_chunk(const Crowd *crowd, Chunk *chunk)
{
    const Background *background = &crowd->background;
    const Segments *old = &chunk->segments[chunk->current];
    Segments *next = &chunk->segments[!chunk->current];
    uint32_t leavers = 0;
    for (int32_t i = 0; i < chunk->count; i++) {
        const Vec2 at = segment_position(old, i, crowd->tick);
        const float walked = vec_length(segment_velocity(old, i)) * seconds_walked(old, i, crowd->tick);
        const float stride = old->stride[i] + walked;
        next->x[i] = at.x;
        next->y[i] = at.y;
        next->stride[i] = stride > STRIDE_WRAP ? stride - STRIDE_WRAP : stride;
        next->heading[i] = old->heading[i];
        next->start[i] = (uint32_t)crowd->tick;
        chunk->room[i] -= walked;
        const int32_t plot = plot_index(background, plot_of(background, at));
        if (plot / PLOTS == chunk->cell) background->crowding[plot] += background->crowding[plot] < UINT8_MAX;
        else leavers |= 1U << (uint32_t)i;
    }
    next->ticks = background->segment_ticks;
    chunk->leavers = leavers;
    chunk->news = 0;
}

static float density_at(const Background *background, Vec2 point)
{
    const float heads = background->crowding[plot_index(background, plot_of(background, point))];
    return heads * background->plots_per_metre * background->plots_per_metre;
}

static Vec2 clear_end(const Level *level, Vec2 from, Vec2 to, float radius)
{
    float room;
    const Vec2 slid = level_move(level, from, to, radius, &room);
    /* The slide may have bent round a corner, which its chord would cut. */
    const Vec2 along_wall = vec_lerp(from, slid, level_sweep(level, from, slid, radius));
    if (vec_distance_squared(from, along_wall) > 0.01F * vec_distance_squared(from, to)) return along_wall;
    const Vec2 first_part = level_move(level, from, vec_lerp(from, to, 0.2F), radius, &room);
    return vec_lerp(from, first_part, level_sweep(level, from, first_part, radius - 5e-3F));
}

Vec2 stroll_clear_velocity(const Crowd *crowd, Vec2 from, Vec2 velocity, float radius)
{
    if (vec_dot(velocity, velocity) == 0) return velocity;
    const float seconds = background_seconds(&crowd->background);
    const Vec2 to = vec_along(from, velocity, seconds);
    if (level_sweep(crowd->level, from, to, radius) == 1) return velocity;
    const Vec2 step = vec_sub(clear_end(crowd->level, from, to, radius), from);
    return vec_limit(vec_scale(step, 1 / seconds), vec_length(velocity));
}

typedef struct Renewal {
    Vec2 position, velocity, wish;
    int32_t slot;
    float radius;
    float *room;
    bool in_the_open; /* on its field's plain headings, with nothing to thread */
} Renewal;

/* Sideways, as a share of the pace: away from the more crowded side, off the walls, and a slow sway. */
static float drift_of(const Crowd *crowd, const Renewal *renewal, Vec2 heading, float berth)
{
    const Background *background = &crowd->background;
    const Vec2 aside = vec_scale(vec_right(heading), 1 / background->plots_per_metre);
    const float crowding = density_at(background, vec_sub(renewal->position, aside)) -
                           density_at(background, vec_add(renewal->position, aside));
    const uint64_t spell = (uint64_t)(crowd->tick + renewal->slot) / WANDER_TICKS;
    const float sway = WANDER * (2 * hash_unit(hash_mix((uint64_t)renewal->slot << 32U, spell)) - 1);
    const float drift = clamp_float(SPREADING * crowding + sway, -MOST_DRIFT, MOST_DRIFT);
    if (*renewal->room >= berth) return drift;

    const float reach = renewal->radius + berth;
    const Flanks walls = level_flanks(crowd->level, renewal->position, heading, reach);
    const float off_walls = (vec_length(walls.right) - vec_length(walls.left)) / berth;
    return off_walls == 0 ? drift : clamp_float(off_walls, -MOST_DRIFT, MOST_DRIFT);
}

static Vec2 choose_velocity(const Crowd *crowd, const Renewal *renewal)
{
    const Background *background = &crowd->background;
    const float pace = vec_length(renewal->wish);
    if (pace <= WALKING_SPEED) return vec(0, 0);
    const Vec2 heading = vec_scale(renewal->wish, 1 / pace);
    const float plot_side = 1 / background->plots_per_metre;
    const float itself = background->plots_per_metre * background->plots_per_metre;
    const float around = density_at(background, renewal->position) +
                         density_at(background, vec_along(renewal->position, heading, plot_side));
    const float speed = pace * max_float(LEAST_PACE, pace_in_crowd(0.5F * max_float(around - itself, 0)));

    const float berth = MOST_BERTH * (0.15F + 0.85F * hash_unit(hash_mix(1, (uint64_t)renewal->slot)));
    if (*renewal->room < max_float(berth, pace * background_seconds(background))) {
        level_move(crowd->level, renewal->position, renewal->position, renewal->radius, renewal->room);
        *renewal->room = min_float(*renewal->room, MOST_ROOM);
    }
    Vec2 velocity = vec_scale(heading, speed);
    if (renewal->in_the_open) {
        const float drift = drift_of(crowd, renewal, heading, berth);
        velocity = vec_scale(vec_along(velocity, vec_right(velocity), drift), 1 - 0.5F * drift * drift);
        if (vec_dot(renewal->velocity, heading) > 0)
            velocity = vec_limit(vec_lerp(velocity, renewal->velocity, STEADINESS), pace);
    }
    if (*renewal->room > pace * background_seconds(background)) return velocity;
    return stroll_clear_velocity(crowd, renewal->position, velocity, renewal->radius);
}

static void ask_the_record(const Crowd *crowd, Chunk *chunk, int32_t i, Renewal *renewal)
{
    Agent *agent = &crowd->agents[renewal->slot];
    const Walker walker = {agent, renewal->slot, renewal->position, renewal->velocity, renewal->radius, chunk->speed[i],
                           0};
    const Aim aim = aim_agent(crowd, &walker);
    agent->steps++;
    chunk->guide[i] = aim.plain ? agent->field : GUIDE_ORDER;
    if (aim.news) chunk->news |= 1U << (uint32_t)i;
    renewal->wish = aim.wish;
}

static void renew_chunk(const Crowd *crowd, Chunk *chunk, const FlowMap *maps)
{
    const Segments *old = &chunk->segments[chunk->current];
    Segments *next = &chunk->segments[!chunk->current];
    for (int32_t i = 0; i < chunk->count; i++) {
        Renewal renewal = {.position = {next->x[i], next->y[i]},
                           .velocity = segment_velocity(old, i),
                           .slot = chunk->slot[i],
                           .radius = chunk->radius[i],
                           .room = &chunk->room[i]};
        const uint8_t code = chunk->guide[i] >= 0 ? flow_code(&maps[chunk->guide[i]], renewal.position) : FLOW_HEADINGS;
        renewal.in_the_open = code < FLOW_HEADINGS;
        if (renewal.in_the_open) renewal.wish = vec_scale(crowd->flow_headings[code], chunk->speed[i]);
        else ask_the_record(crowd, chunk, i, &renewal);

        const Vec2 velocity = choose_velocity(crowd, &renewal);
        next->vx[i] = velocity.x;
        next->vy[i] = velocity.y;
        if (vec_dot(velocity, velocity) == 0)
            next->heading[i] =
                vec_dot(renewal.wish, renewal.wish) > 0 ? vec_angle(renewal.wish) : segment_heading(old, i);
    }
}

void stroll_work(Crowd *crowd, int32_t task)
{
    const Background *background = &crowd->background;
    const FlowMap *maps = fields_maps(crowd->fields);
    Chunk *chunks = background->chunks.items;
    for (int32_t due = background->tasks.items[task]; due < background->tasks.items[task + 1]; due++) {
        const size_t cell = (size_t)background->due.items[due];
        memcpy(background->crowding + cell * PLOTS, background->mid + cell * PLOTS, PLOTS);
        for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = chunks[at].next)
            advance_chunk(crowd, &chunks[at]);
        for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = chunks[at].next)
            renew_chunk(crowd, &chunks[at], maps);
    }
}

void stroll_publish(Crowd *crowd)
{
    Background *background = &crowd->background;
    Chunk *chunks = background->chunks.items;
    background->leavers.count = 0;
    for (int32_t due = 0; due < background->due.count; due++)
        for (int32_t at = background->cells[background->due.items[due]].chunk; at != NO_CHUNK; at = chunks[at].next) {
            Chunk *chunk = &chunks[at];
            chunk->current = !chunk->current;
            for (uint32_t bits = chunk->news; bits; bits &= bits - 1)
                crowd->newsworthy.items[crowd->newsworthy.count++] = crowd_id(crowd, chunk->slot[__builtin_ctz(bits)]);
            for (uint32_t bits = chunk->leavers; bits; bits &= bits - 1)
                background->leavers.items[background->leavers.count++] = chunk->slot[__builtin_ctz(bits)];
        }
    for (int32_t i = 0; i < background->leavers.count; i++) {
        const Stroller stroller = background_take(background, background->leavers.items[i], crowd->lane_of);
        background_put(background, &stroller, crowd->lane_of);
    }
}
