/* Optimal reciprocal collision avoidance, after van den Berg, Guy, Lin and Manocha (2011). Each neighbour rules out a
 * half-plane of velocities, and of those that are left the agent takes the nearest to its preferred one. */
#include "motion/physics/nearest_neighbors.h"
#include "motion/physics/orca.h"

static const float HORIZON = 1.5F;      /* s: later collisions are ignored */
static const float SIGHT = 2.5F;        /* m beyond both bodies, up to a brisk walk; it grows with speed from there */
static const float BRISK = 1.5F;        /* m/s */
static const float MOST_SIGHTS = 6;     /* times SIGHT, for the fastest */
static const float MARGIN = 0.07F;      /* m: gap aimed for */
static const float PARTING = 0.15F;     /* s in which an overlap is to be undone */
static const float WALL_REACH = 0.25F;  /* m: walls count from this gap on */
static const float WALL_HORIZON = 0.2F; /* s */
static const float INSISTENCE = 0.2F;   /* share of the preferred velocity that someone hemmed in pushes on with */
static const float VEER_AT_STANDERS = 0.15F; /* any more, and a walker wedges itself between two of them */

_Static_assert(MOST_NEIGHBORS + 2 <= ORCA_MOST_PLANES, "a plane for each neighbour, and a wall on either side");

WIDE_INLINE void add_plane(OrcaProgram *program, Mask present, Wide x, Wide y, Wide limit)
{
    OrcaPlane *plane = &program->planes[program->count++];
    wide_store(plane->x, wide_pick(present, x, wide(1)));
    wide_store(plane->y, wide_only(present, y));
    wide_store(plane->limit, wide_pick(present, limit, wide(ORCA_NO_LIMIT)));
}

/* Half between equals. It is all of it toward a proxy, someone who avoids nobody, or a body, whose rank is 1. */
WIDE_INLINE Wide share_of_effort(const PhysicsPass *pass, const SteeredBlock *self, const WideNeighbor *other)
{
    const float *rank = pass->store->now.rank;
    Wide share = wide_clamp(0.5F + gather_column(rank, other->indices) - wide_load(rank + self->block), 0, 1);
    if (!pass->profiles->avoiding[THRONG_AVOIDANCE_NONE] && !pass->has_proxies) return share;
    for (int lane = 0; lane < LANES; lane++)
        if (!pass->store->now.slot[other->indices[lane]] ||
            model_at_index(pass, other->indices[lane]) == THRONG_AVOIDANCE_NONE)
            share[lane] = 1;
    return share;
}

/* The relative velocities that collide within the horizon form a cone, cut off by a circle. The plane touches that
 * shape at the point nearest to the present relative velocity, and is then shifted by this agent's share. */
WIDE_INLINE void add_neighbor_plane(OrcaProgram *program, const SteeredBlock *self, const WideNeighbor *other,
                                    Wide share)
{
    const Wide vx = self->vx - other->vx;
    const Wide vy = self->vy - other->vy;
    const Wide both = self->radius + other->radius + MARGIN;
    const Wide squared = other->dx * other->dx + other->dy * other->dy;
    const Mask apart = wide_above(squared, both * both);
    const Wide rate = wide_pick(apart, wide(1 / HORIZON), wide(1 / PARTING));

    const Wide off_x = vx - other->dx * rate; /* from the circle's centre */
    const Wide off_y = vy - other->dy * rate;
    const Wide off = wide_max(wide_length(off_x, off_y), wide(1e-9F));
    const Mask on_leg = apart & wide_above(off_x * other->dx + off_y * other->dy, -both * off);

    const Wide tangent = wide_sqrt(wide_positive(squared - both * both));
    const Wide leg = wide_pick(wide_below(other->dx * off_y, other->dy * off_x), -tangent, tangent);
    const Wide scale = 1 / wide_pick(on_leg, squared, off);
    const Wide x = wide_pick(on_leg, -other->dy * leg - other->dx * both, off_x) * scale;
    const Wide y = wide_pick(on_leg, other->dx * leg - other->dy * both, off_y) * scale;
    const Wide change = wide_pick(on_leg, -(vx * x + vy * y), both * rate - off);
    add_plane(program, other->present, x, y, self->vx * x + self->vy * y + share * change);
}

WIDE_INLINE void add_wall_planes(OrcaProgram *program, const PhysicsPass *pass, const SteeredBlock *self)
{
    WallBeside walls[2];
    if (!find_walls_beside(walls, pass, self, WALL_REACH)) return;
    for (const WallBeside *wall = walls; wall < walls + 2; wall++)
        add_plane(program, wall->present, wall->away_x, wall->away_y, wall->gap * (-1 / WALL_HORIZON));
    program->hard_count = program->count;
}

/* Left to itself ORCA brings a symmetric meeting to a standstill, so whoever is held up tries to the right. */
WIDE_INLINE void set_preferred_velocity(OrcaProgram *program, const SteeredBlock *self, Wide veer)
{
    const Wide squared = self->preferred_vx * self->preferred_vx + self->preferred_vy * self->preferred_vy;
    const Wide made = (self->vx * self->preferred_vx + self->vy * self->preferred_vy) / wide_max(squared, wide(1e-9F));
    const Wide right = veer * wide_clamp(1 - made, 0, 1);
    wide_store(program->preferred_vx, self->preferred_vx - self->preferred_vy * right);
    wide_store(program->preferred_vy, self->preferred_vy + self->preferred_vx * right);
    wide_store(program->speed, self->speed);
}

/* A jam is one of ORCA's resting states, which only pushing gets it out of: a little, and more once blocked. */
WIDE_INLINE void decide(const Columns *c, const SteeredBlock *self, const OrcaProgram *program)
{
    float x[LANES];
    float y[LANES];
    WIDE_NAME(orca_solve)(program, x, y);
    const Wide half_pace = 0.5F * wide_length(self->preferred_vx, self->preferred_vy) + 1e-9F;
    const Wide impatience = wide_clamp(wide_load(c->stall + self->block) * (1.0F / STALL_BLOCKED) - 1, 0, 1);
    const Wide push = (INSISTENCE + (1 - INSISTENCE) * impatience) *
                      wide_positive(1 - wide_length(wide_load(x), wide_load(y)) / half_pace);
    store_target_velocities(c, self, wide_load(x) + push * self->preferred_vx,
                            wide_load(y) + push * self->preferred_vy);
}

WIDE_INLINE Wide sight_at(Wide speed) { return SIGHT * wide_clamp(speed * (1 / BRISK), 1, MOST_SIGHTS); }

void WIDE_NAME(orca_row)(const PhysicsPass *pass, int32_t row_index)
{
    const Columns *c = &pass->store->now;
    const GridRow *row = &pass->grid->rows.items[row_index];
    Sweep sweep;
    sweep_begin(&sweep, pass->grid, row_index, sight_at(wide(row->fastest))[0] + row->widest, 1, false);
    for (int32_t block = row->first; block < row_end(row); block += LANES) {
        const SteeredBlock self = load_steered(pass, row_index, block, THRONG_AVOIDANCE_ORCA);
        if (!wide_any(self.lanes)) continue;
        NearestNeighbors found;
        sweep_to_block(&sweep, block);
        find_neighbors(&found, c, &sweep, &self, self.radius + sight_at(self.speed));

        OrcaProgram program;
        program.count = program.hard_count = 0;
        add_wall_planes(&program, pass, &self);
        WideNeighbor other;
        Wide veer = wide(0);
        for (int nth = 0; load_neighbor(&other, &found, c, &self, nth); nth++) {
            add_neighbor_plane(&program, &self, &other, share_of_effort(pass, &self, &other));
            const Mask stands = wide_below(wide_abs(other.vx) + wide_abs(other.vy), wide(WALKING_SPEED));
            veer = wide_max(veer, wide_only(other.present, wide_pick(stands, wide(VEER_AT_STANDERS), wide(1))));
        }
        set_preferred_velocity(&program, &self, veer);
        decide(c, &self, &program);
    }
}
