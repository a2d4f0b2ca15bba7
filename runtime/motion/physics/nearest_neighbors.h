/* For kernels that avoid only the nearest few: finds each lane's own neighbours, and the walls beside it. */
#ifndef THRONG_PHYSICS_NEAREST_NEIGHBORS_H
#define THRONG_PHYSICS_NEAREST_NEIGHBORS_H

#include "crowd/columns/sweep.h"
#include "motion/physics/model_lanes.h"

enum { MOST_NEIGHBORS = 10, MOST_CANDIDATES = 1024 };

#define NO_NEIGHBOR 1e30F

/* The agents of a block that a model steers. */
typedef struct SteeredBlock {
    int32_t block;
    Mask lanes;
    Wide x, y, vx, vy, preferred_vx, preferred_vy, radius, speed;
} SteeredBlock;

typedef struct NearestNeighbors {
    /* Nearest first. A key is a measure of distance whose lowest bits are an index of `candidates`. */
    Wide keys[MOST_NEIGHBORS];
    int32_t candidates[MOST_CANDIDATES];
} NearestNeighbors;

/* One neighbour for each lane. Where there is none, the figures are finite and mean nothing. */
typedef struct WideNeighbor {
    Mask present;
    int32_t indices[LANES];
    Wide dx, dy; /* from the lane to its neighbour */
    Wide vx, vy, radius;
} WideNeighbor;

WIDE_INLINE SteeredBlock load_steered(const PhysicsPass *pass, int32_t row, int32_t block, ThrongAvoidance model)
{
    const Columns *c = &pass->store->now;
    const Mask due = wide_mask(due_lanes(&pass->schedule, row, block));
    const Mask lanes = due & lanes_of_model(pass, block, model) & wide_above(wide_load(c->response + block), wide(0));
    return (SteeredBlock){
        .block = block,
        .lanes = lanes,
        .x = wide_pick(lanes, wide_load(c->pose.x + block), wide(OUT_OF_SIGHT)),
        .y = wide_load(c->pose.y + block),
        .vx = wide_load(c->pose.vx + block),
        .vy = wide_load(c->pose.vy + block),
        .preferred_vx = wide_load(c->preferred_vx + block),
        .preferred_vy = wide_load(c->preferred_vy + block),
        .radius = wide_load(c->radius + block),
        .speed = wide_load(c->speed + block),
    };
}

WIDE_INLINE void store_target_velocities(const Columns *c, const SteeredBlock *self, Wide x, Wide y)
{
    wide_store(c->target_vx + self->block, wide_pick(self->lanes, x, wide_load(c->target_vx + self->block)));
    wide_store(c->target_vy + self->block, wide_pick(self->lanes, y, wide_load(c->target_vy + self->block)));
}

WIDE_INLINE void insert_key(Wide keys[MOST_NEIGHBORS], Wide key)
{
    for (int k = 0; k < MOST_NEIGHBORS; k++) {
        const Wide farther = wide_max(keys[k], key);
        keys[k] = wide_min(keys[k], key);
        key = farther;
    }
}

/* Among those whose near edge is within `sight` of a lane's centre. Two on the very same spot do not see each other. */
WIDE_INLINE void find_neighbors(NearestNeighbors *found, const Columns *c, const Sweep *sweep, const SteeredBlock *self,
                                Wide sight)
{
    Wide keys[MOST_NEIGHBORS];
    for (int k = 0; k < MOST_NEIGHBORS; k++) keys[k] = wide(NO_NEIGHBOR);
    int32_t count = 0;
    for (const SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t other = window->from; other < window->to && count < MOST_CANDIDATES; other++) {
            const Wide dx = c->pose.x[other] - self->x;
            const Wide dy = c->pose.y[other] - self->y;
            const Wide distance = wide_length(dx, dy);
            const Wide edge = wide_max(distance - c->radius[other], wide(1e-3F));
            const Mask seen = wide_below(edge, sight) & wide_above(distance, wide(0));
            const Wide key = (Wide)(((Mask)edge & -MOST_CANDIDATES) | count);
            insert_key(keys, wide_pick(seen, key, wide(NO_NEIGHBOR)));
            found->candidates[count] = other;
            count += wide_any(seen);
        }
    memcpy(found->keys, keys, sizeof keys);
}

WIDE_INLINE Wide gather_column(const float *column, const int32_t at[LANES])
{
    return (Wide){column[at[0]], column[at[1]], column[at[2]], column[at[3]],
                  column[at[4]], column[at[5]], column[at[6]], column[at[7]]};
}

/* Each lane's nth nearest, from 0. False when no lane has so many. */
WIDE_INLINE bool load_neighbor(WideNeighbor *other, const NearestNeighbors *found, const Columns *c,
                               const SteeredBlock *self, int nth)
{
    if (nth == MOST_NEIGHBORS) return false;
    other->present = wide_below(found->keys[nth], wide(NO_NEIGHBOR));
    if (!wide_any(other->present)) return false;
    const Mask number = (Mask)found->keys[nth] & (MOST_CANDIDATES - 1) & other->present;
    for (int lane = 0; lane < LANES; lane++) other->indices[lane] = found->candidates[number[lane]];
    other->dx = wide_pick(other->present, gather_column(c->pose.x, other->indices) - self->x, wide(1));
    other->dy = wide_only(other->present, gather_column(c->pose.y, other->indices) - self->y);
    other->vx = gather_column(c->pose.vx, other->indices);
    other->vy = gather_column(c->pose.vy, other->indices);
    other->radius = gather_column(c->radius, other->indices);
    return true;
}

/* The nearest wall on one side of each lane. */
typedef struct WallBeside {
    Mask present;
    Wide away_x, away_y; /* a unit vector */
    Wide gap;            /* m from the body's edge */
} WallBeside;

/* To the left and right of the preferred velocity, within `reach` of the body's edge. False when no lane has any. */
WIDE_INLINE bool find_walls_beside(WallBeside walls[2], const PhysicsPass *pass, const SteeredBlock *self, float reach)
{
    const Columns *c = &pass->store->now;
    uint32_t near = wide_bits(self->lanes & wide_below(wide_load(c->clearance + self->block), wide(reach)));
    walls[0] = walls[1] = (WallBeside){0};
    for (; near; near &= near - 1) {
        const int32_t lane = __builtin_ctz(near);
        const Vec2 preferred = vec(self->preferred_vx[lane], self->preferred_vy[lane]);
        const SideWalls side_walls = level_side_walls(
            pass->level, column_position(c, self->block + lane),
            vec_dot(preferred, preferred) > 0 ? vec_unit(preferred) : vec(1, 0), self->radius[lane] + reach + 0.01F);
        for (int side = 0; side < 2; side++) {
            const Vec2 offset = side ? side_walls.right : side_walls.left;
            const Vec2 toward = vec_unit(offset);
            walls[side].gap[lane] = max_float(vec_length(offset) - self->radius[lane], 0);
            walls[side].present[lane] = -(walls[side].gap[lane] < reach);
            walls[side].away_x[lane] = -toward.x;
            walls[side].away_y[lane] = -toward.y;
        }
    }
    return wide_any(walls[0].present | walls[1].present);
}

#endif
