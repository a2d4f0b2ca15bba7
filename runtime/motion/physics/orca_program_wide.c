/* Planes are taken one at a time: if the best velocity so far violates the next, the new best lies on that plane's
 * edge. Each lane solves its own program, and a step is skipped when no lane needs it. */
#include "base/simd/wide.h"
#include "motion/physics/orca.h"

static const float PARALLEL = 1e-5F;  /* the sine of an angle that counts as none */
static const float TOLERANCE = 1e-5F; /* m/s */
static const float FAR_ALONG = 1e6F;  /* a preferred speed this high asks only for a direction */

typedef struct WidePlane {
    Wide x, y, limit;
} WidePlane;

typedef struct WideVelocity {
    Wide x, y;
} WideVelocity;

WIDE_INLINE Wide violation(const WidePlane *plane, WideVelocity v)
{
    return plane->limit - (plane->x * v.x + plane->y * v.y);
}

WIDE_INLINE WideVelocity pick_velocity(Mask mask, WideVelocity yes, WideVelocity no)
{
    return (WideVelocity){wide_pick(mask, yes.x, no.x), wide_pick(mask, yes.y, no.y)};
}

/* The best velocity on the edge of plane `last` that keeps within those before it. Returns where there is one. */
WIDE_INLINE Mask best_on_edge(const WidePlane *planes, int32_t last, WideVelocity preferred, Wide speed,
                              WideVelocity *out)
{
    const WidePlane edge = planes[last];
    const Wide chord = speed * speed - edge.limit * edge.limit;
    Mask infeasible = wide_below(chord, wide(0));
    Wide high = wide_sqrt(wide_positive(chord));
    Wide low = -high;
    for (const WidePlane *plane = planes; plane < planes + last; plane++) {
        const Wide rate = plane->y * edge.x - plane->x * edge.y;
        const Wide needed = plane->limit - edge.limit * (plane->x * edge.x + plane->y * edge.y);
        const Mask rises = wide_above(rate, wide(PARALLEL));
        const Mask falls = wide_below(rate, wide(-PARALLEL));
        const Wide crossing = needed / wide_pick(rises | falls, rate, wide(1));
        low = wide_pick(rises, wide_max(low, crossing), low);
        high = wide_pick(falls, wide_min(high, crossing), high);
        infeasible |= ~(rises | falls) & wide_above(needed, wide(TOLERANCE));
    }
    const Wide along = wide_min(wide_max(preferred.y * edge.x - preferred.x * edge.y, low), high);
    *out = (WideVelocity){edge.x * edge.limit - edge.y * along, edge.y * edge.limit + edge.x * along};
    return ~(infeasible | wide_above(low, high));
}

/* Returns those of `lanes` that have no answer. They keep the best for the planes before the one that failed. */
WIDE_INLINE Mask best_within(const WidePlane *planes, int32_t count, WideVelocity preferred, Wide speed, Mask lanes,
                             WideVelocity *out)
{
    const Wide scale = speed / wide_max(wide_length(preferred.x, preferred.y), speed + 1e-9F);
    WideVelocity best = {preferred.x * scale, preferred.y * scale};
    Mask failed = {0};
    for (int32_t i = 0; i < count; i++) {
        const Mask broken = lanes & ~failed & wide_above(violation(&planes[i], best), wide(0));
        if (!wide_any(broken)) continue;
        WideVelocity on_edge;
        const Mask found = best_on_edge(planes, i, preferred, speed, &on_edge);
        best = pick_velocity(broken & found, on_edge, best);
        failed |= broken & ~found;
    }
    *out = best;
    return failed;
}

/* The velocities that violate `plane` no more than they violate `worst`. */
WIDE_INLINE WidePlane no_worse_than(const WidePlane *plane, const WidePlane *worst)
{
    const Wide x = plane->x - worst->x;
    const Wide y = plane->y - worst->y;
    const Wide length = wide_length(x, y);
    const Wide scale = 1 / wide_max(length, wide(PARALLEL));
    const Wide limit = (plane->limit - worst->limit) * scale;
    return (WidePlane){x * scale, y * scale, wide_pick(wide_above(length, wide(PARALLEL)), limit, wide(ORCA_NO_LIMIT))};
}

/* The same method in three dimensions, the third being the worst violation. */
static WideVelocity least_violation(const OrcaProgram *program, const WidePlane *planes, Mask lanes, WideVelocity best)
{
    WidePlane bounds[ORCA_MOST_PLANES];
    memcpy(bounds, planes, (size_t)program->hard_count * sizeof *planes);
    Wide worst = wide(0);
    for (int32_t i = program->hard_count; i < program->count; i++) {
        const Mask deeper = lanes & wide_above(violation(&planes[i], best), worst + TOLERANCE);
        if (!wide_any(deeper)) continue;
        for (int32_t j = program->hard_count; j < i; j++) bounds[j] = no_worse_than(&planes[j], &planes[i]);
        WideVelocity eased;
        const WideVelocity inward = {planes[i].x * FAR_ALONG, planes[i].y * FAR_ALONG};
        const Mask failed = best_within(bounds, i, inward, wide_load(program->speed), deeper, &eased);
        /* Only rounding makes it fail, as the best so far is within the bounds. */
        best = pick_velocity(deeper & ~failed, eased, best);
        worst = wide_pick(deeper, violation(&planes[i], best), worst);
    }
    return best;
}

void WIDE_NAME(orca_solve)(const OrcaProgram *program, float out_x[LANES], float out_y[LANES])
{
    WidePlane planes[ORCA_MOST_PLANES];
    for (int32_t i = 0; i < program->count; i++) {
        const OrcaPlane *plane = &program->planes[i];
        planes[i] = (WidePlane){wide_load(plane->x), wide_load(plane->y), wide_load(plane->limit)};
    }
    const WideVelocity preferred = {wide_load(program->preferred_vx), wide_load(program->preferred_vy)};
    WideVelocity best;
    const Mask failed = best_within(planes, program->count, preferred, wide_load(program->speed), ~(Mask){0}, &best);
    if (wide_any(failed)) best = least_violation(program, planes, failed, best);
    wide_store(out_x, best.x);
    wide_store(out_y, best.y);
}
