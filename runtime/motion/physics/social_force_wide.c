/* The social force model of Helbing and Molnár (1995), with their figures. Everyone carries an elliptical potential
 * that reaches ahead of them, and walls repel too. */
#include "motion/physics/nearest_neighbors.h"

static const float RELAXATION = 0.5F;    /* s */
static const float TOP_SPEED = 1.3F;     /* times the agent's own */
static const float PERSON_ENERGY = 2.1F; /* m²/s² */
static const float PERSON_RANGE = 0.3F;  /* m */
static const float LOOK_AHEAD = 2.0F;    /* s */
static const float WALL_ENERGY = 10.0F;  /* m²/s² */
static const float WALL_RANGE = 0.2F;    /* m */
static const float VIEW_EDGE = -0.1736F; /* the cosine of half of the 200° field of view */
static const float UNSEEN = 0.5F;        /* the weight of those outside it */

/* Not the paper's: */
static const float SIGHT = 3.5F;       /* m beyond both bodies */
static const float WALL_REACH = 0.55F; /* m from the body's edge */
static const float CREEP = 0.2F;       /* least share of the preferred speed: walking backward makes a jam tremble */
static const float SLIDE = 1.5F;       /* sideways speed against forward speed, at most */
static const float KEEP_RIGHT = 0.7F;  /* share of a push back that also pushes right, or opposing streams lock */

typedef struct WideForce {
    Wide x, y; /* m/s² */
} WideForce;

/* e to the power of -x, within 0.2% for x from -1 to 8. */
WIDE_INLINE Wide decay(Wide x)
{
    const Wide part = wide_clamp(x, -1, 40) * (1.0F / 16);
    Wide power = 1 + part * (1 + part * (1.0F / 2 + part * (1.0F / 6 + part * (1.0F / 24 + part * (1.0F / 120)))));
    for (int doubling = 0; doubling < 4; doubling++) power *= power;
    return 1 / power;
}

/* The paper's people are points. Here its figures hold for the default radius, and other bodies shift the distances. */
WIDE_INLINE void add_neighbor_force(WideForce *force, const SteeredBlock *self, const WideNeighbor *other, Wide ex,
                                    Wide ey)
{
    const Wide near_x = -other->dx; /* from the ellipse's two foci */
    const Wide near_y = -other->dy;
    const Wide far_x = near_x - other->vx * LOOK_AHEAD;
    const Wide far_y = near_y - other->vy * LOOK_AHEAD;
    const Wide near = wide_max(wide_length(near_x, near_y), wide(1e-3F));
    const Wide far = wide_max(wide_length(far_x, far_y), wide(1e-3F));
    const Wide step_squared = (other->vx * other->vx + other->vy * other->vy) * (LOOK_AHEAD * LOOK_AHEAD);
    const Wide minor = 0.5F * wide_sqrt(wide_max((near + far) * (near + far) - step_squared, wide(1e-4F)));

    const Wide bulk = self->radius + other->radius - 2 * DEFAULT_RADIUS;
    const Wide slope = decay((minor - bulk) * (1 / PERSON_RANGE)) * (PERSON_ENERGY / PERSON_RANGE);
    const Wide scale = wide_only(other->present, slope * (near + far) / (4 * minor));
    const Wide x = (near_x / near + far_x / far) * scale;
    const Wide y = (near_y / near + far_y / far) * scale;
    const Mask unseen = wide_below(-(x * ex + y * ey), wide_length(x, y) * VIEW_EDGE);
    const Wide weight = wide_pick(unseen, wide(UNSEEN), wide(1));
    force->x += x * weight;
    force->y += y * weight;
}

/* Only sideways: at full strength the posts of a narrow door would turn back someone who fits through it. */
WIDE_INLINE void add_wall_forces(WideForce *force, const PhysicsPass *pass, const SteeredBlock *self, Wide ex, Wide ey)
{
    WallBeside walls[2];
    if (!find_walls_beside(walls, pass, self, WALL_REACH)) return;
    for (const WallBeside *wall = walls; wall < walls + 2; wall++) {
        const Wide slope = decay((wall->gap + DEFAULT_RADIUS) * (1 / WALL_RANGE)) * (WALL_ENERGY / WALL_RANGE);
        const Wide right = wide_only(wall->present, slope * (wall->away_y * ex - wall->away_x * ey));
        force->x -= ey * right;
        force->y += ex * right;
    }
}

/* The target velocity is that at which the forces balance. They fade with the preferred speed, or nobody could stop
 * beside another. */
WIDE_INLINE void decide(const Columns *c, const SteeredBlock *self, WideForce force, Wide pace, Wide ex, Wide ey)
{
    const Wide seconds = RELAXATION * pace / wide_max(self->speed, pace + 1e-9F);
    const Wide onward = (force.x * ex + force.y * ey) * seconds;
    const Wide aside = (force.y * ex - force.x * ey) * seconds + KEEP_RIGHT * wide_positive(-onward);
    const Wide forward = wide_max(pace + onward, pace * CREEP);
    const Wide most_aside = SLIDE * wide_min(forward, pace);
    const Wide right = wide_min(wide_max(aside, -most_aside), most_aside);
    const Wide top = TOP_SPEED * self->speed;
    const Wide scale = top / wide_max(wide_length(forward, right), top + 1e-9F);
    store_target_velocities(c, self, (ex * forward - ey * right) * scale, (ey * forward + ex * right) * scale);
}

void WIDE_NAME(social_force_row)(const PhysicsPass *pass, int32_t row_index)
{
    const Columns *c = &pass->store->now;
    const GridRow *row = &pass->grid->rows.items[row_index];
    Sweep sweep;
    sweep_begin(&sweep, pass->grid, row_index, SIGHT + row->widest, 1, false);
    for (int32_t block = row->first; block < row_end(row); block += LANES) {
        const SteeredBlock self = load_steered(pass, row_index, block, THRONG_AVOIDANCE_SOCIAL_FORCE);
        const Wide pace = wide_length(self.preferred_vx, self.preferred_vy);
        const Mask walking = self.lanes & wide_above(pace, wide(WALKING_SPEED));
        if (!wide_any(walking)) continue;
        NearestNeighbors found;
        sweep_to_block(&sweep, block);
        find_neighbors(&found, c, &sweep, &self, self.radius + SIGHT);

        const Wide ex = wide_only(walking, self.preferred_vx / pace);
        const Wide ey = wide_only(walking, self.preferred_vy / pace);
        WideForce force = {wide(0), wide(0)};
        WideNeighbor other;
        for (int nth = 0; load_neighbor(&other, &found, c, &self, nth); nth++)
            add_neighbor_force(&force, &self, &other, ex, ey);
        add_wall_forces(&force, pass, &self, ex, ey);

        decide(c, &self, force, pace, ex, ey);
    }
}
