#include "crowd/stroll.h"

#include "crowd/aim.h"
#include "crowd/model.h"
#include "crowd/stroll_step.h"

static const float SLIGHT_TURN = 0.15F; /* rad: a lesser one needs no easing */

enum { TASK_STROLLERS = 2048 };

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

/* Starts each new segment where the old one has got to. Over the whole chunk and without a branch, so that the compiler
 * can take several at a time. */
static void advance(const Segments *restrict old, Segments *restrict next, float *restrict room, int64_t tick)
{
    for (int32_t i = 0; i < CHUNK_SIZE; i++) {
        const Vec2 at = segment_position(old, i, tick);
        const float walked = vec_length(segment_velocity(old, i)) * seconds_walked(old, i, tick);
        const float stride = old->stride[i] + walked;
        next->x[i] = at.x;
        next->y[i] = at.y;
        next->stride[i] = stride - STRIDE_WRAP * (float)(int32_t)(stride * (1 / STRIDE_WRAP));
        next->heading[i] = old->heading[i];
        next->start[i] = (uint32_t)tick;
        room[i] -= walked;
    }
}

static void advance_and_count(const Crowd *crowd, Chunk *chunk)
{
    const Background background = crowd->background; /* a copy, as a store of a byte might change any of it */
    Segments *next = &chunk->segments[!chunk->current];
    advance(&chunk->segments[chunk->current], next, chunk->room, crowd->tick);
    uint32_t leavers = 0;
    for (int32_t i = 0, count = chunk->count, cell = chunk->cell; i < count; i++) {
        const int32_t plot = plot_index(&background, plot_of(&background, vec(next->x[i], next->y[i])));
        if (plot / PLOTS == cell) background.crowding[plot] += background.crowding[plot] < UINT8_MAX;
        else leavers |= 1U << (uint32_t)i;
    }
    next->ticks = background.segment_ticks;
    chunk->leavers = leavers;
    chunk->news = 0;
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
    renewal->heading = vec_unit(aim.wish);
    renewal->pace = vec_length(aim.wish);
    if (agent->gait != GAIT_FIELD || agent->field == NO_FIELD) return;
    const FlowMap *map = &fields_maps(crowd->fields)[agent->field];
    renewal->code = flow_code(map, renewal->position);
    if (renewal->code < FLOW_HEADINGS) renewal->map = map;
}

static bool holds_its_course(Vec2 before, Vec2 after)
{
    return fabsf(vec_cross(before, after)) < SLIGHT_TURN * vec_dot(before, after);
}

static void set_course(const Segments *old, Segments *next, int32_t i, Vec2 velocity, Vec2 wish)
{
    next->vx[i] = velocity.x;
    next->vy[i] = velocity.y;
    next->turn[i] = 0;
    if (holds_its_course(segment_velocity(old, i), velocity)) return;
    const float before = segment_heading(old, i);
    const Vec2 facing = vec_dot(velocity, velocity) > 0 ? velocity : wish;
    next->heading[i] = vec_dot(facing, facing) > 0 ? vec_angle(facing) : before;
    next->turn[i] = angle_wrap(next->heading[i] - before);
}

static void renew_chunk(const Crowd *crowd, Chunk *chunk, const FlowMap *maps)
{
    const Segments *old = &chunk->segments[chunk->current];
    Segments *next = &chunk->segments[!chunk->current];
    /* A loop of their own, so that the fields' cache misses overlap. */
    uint8_t codes[CHUNK_SIZE];
    const int32_t count = chunk->count;
    for (int32_t i = 0; i < count; i++)
        codes[i] =
            chunk->guide[i] >= 0 ? flow_code(&maps[chunk->guide[i]], vec(next->x[i], next->y[i])) : FLOW_HEADINGS;
    for (int32_t i = 0; i < count; i++) {
        Renewal renewal = {.position = {next->x[i], next->y[i]},
                           .velocity = segment_velocity(old, i),
                           .slot = chunk->slot[i],
                           .radius = chunk->radius[i],
                           .mask = &crowd->profiles.by_id.items[chunk->profile[i]]->mask,
                           .code = codes[i],
                           .room = &chunk->room[i],
                           .sidestep = &chunk->sidestep[i]};
        if (codes[i] < FLOW_HEADINGS) {
            renewal.map = &maps[chunk->guide[i]];
            renewal.heading = crowd->flow_headings[codes[i]];
            renewal.pace = chunk->speed[i];
        } else {
            ask_the_record(crowd, chunk, i, &renewal);
        }
        set_course(old, next, i, stroll_step(crowd, &renewal), renewal.heading);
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
            advance_and_count(crowd, &chunks[at]);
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
