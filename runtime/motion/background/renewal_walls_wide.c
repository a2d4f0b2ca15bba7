/* The passes of a renewal that look at the cell's walls. */
#include "motion/background/renewal_batch.h"
#include "motion/background/renewal_step.h"

static const float CLEARANCE = 0.01F;    /* m that a step keeps from a wall, so that rounding cannot creep into it */
static const float LEAST_HEADWAY = 0.6F; /* share of its step that has to be left after sliding */
static const float GLANCING = 0.25F, SHORTENED = 0.85F; /* likewise, between which it is stretched again */
static const float MOST_GAIN = 1.02F;                   /* in speed, from being eased off a wall */
static const float LEAST_WALL_GAP = 0.1F;               /* m between a body and the side of its street */
static const float MOST_WALL_GAP = 3;  /* m: with a wall on one side only, each keeps some distance up to this */
static const float MOST_SWERVE = 0.9F; /* the tangent of the angle by which a corner turns anyone from their field */

/* m between two looks at the field. */
WIDE_INLINE float look_step(const RenewalBatch *batch) { return max_float(1, 0.8F * (float)batch->rounds); }

typedef struct SideDistances {
    Wide left, right; /* m */
} SideDistances;

WIDE_INLINE SideDistances cast_sideways(const RenewalBatch *batch, int32_t i)
{
    const Wide right_x = -wide_load(batch->direction_y + i);
    const Wide right_y = wide_load(batch->direction_x + i);
    SideDistances sides = {wide(WIDEST_STREET), wide(WIDEST_STREET)};
    for (const CachedWall *edge = batch->wall_cache->edges;
         edge < batch->wall_cache->edges + batch->wall_cache->edge_count; edge++) {
        if (!edge_lines_a_street(edge)) continue;
        const Wide dx = edge->from.x - wide_load(batch->x + i);
        const Wide dy = edge->from.y - wide_load(batch->y + i);
        const Wide slant = right_x * edge->span.y - right_y * edge->span.x;
        const Mask crosses = wide_above(wide_abs(slant), wide(1e-3F));
        const Wide inverse = 1 / wide_pick(crosses, slant, wide(1));
        const Wide distance = (dx * edge->span.y - dy * edge->span.x) * inverse;
        const Wide along = (dx * right_y - dy * right_x) * inverse;
        const Mask hits = crosses & wide_below(wide_abs(along - 0.5F), wide(0.5F));
        const Mask on_right = wide_above(distance, wide(0));
        sides.right = wide_pick(hits & on_right, wide_min(sides.right, distance), sides.right);
        sides.left = wide_pick(hits & ~on_right, wide_min(sides.left, -distance), sides.left);
    }
    return sides;
}

/* For those whose street the wall cache cannot measure. */
WIDE_INLINE void ask_the_level(const RenewalBatch *batch, int32_t first, uint32_t lanes, SideDistances *sides)
{
    for (; lanes; lanes &= lanes - 1) {
        const int32_t n = __builtin_ctz(lanes);
        const int32_t i = first + n;
        const BackgroundAgent *background_agent = batch_agent(batch, i);
        if (!batch->wall_cache->cluttered && !renewal_avoids_areas(batch->crowd, background_agent)) continue;
        const Vec2 right = vec_right(vec(batch->direction_x[i], batch->direction_y[i]));
        sides->left[n] =
            renewal_distance_to_side(batch->crowd, background_agent, batch_position(batch, i), vec_scale(right, -1));
        sides->right[n] = renewal_distance_to_side(batch->crowd, background_agent, batch_position(batch, i), right);
    }
}

/* How far across a street each keeps, from 0 on the left to 1. */
WIDE_INLINE Wide share_across(const RenewalBatch *batch, int32_t i)
{
    return wide_random(~(WideBits)wide_load_int(batch->slot + i));
}

/* Fields draw everyone to the inside of each corner, so each has an offset of their own to go back to. */
void WIDE_NAME(renewal_find_offsets)(RenewalBatch *batch)
{
    for (int32_t i = 0; i < batch->count; i += LANES) {
        const Mask plain = wide_below(wide_from_int(wide_load_int(batch->code + i)), wide(FLOW_HEADINGS));
        SideDistances sides = cast_sideways(batch, i);
        if (batch->wall_cache->cluttered || batch->wall_cache->has_area_border)
            ask_the_level(batch, i, wide_bits(plain), &sides);
        const Wide share = share_across(batch, i);
        const Wide margin = wide_load(batch->radius + i) + LEAST_WALL_GAP;
        const Wide width = sides.left + sides.right;
        const Mask in_street = wide_below(wide_max(sides.left, sides.right), wide(WIDEST_STREET));
        const Wide to_offset = 0.5F * (sides.right - sides.left) + (share - 0.5F) * wide_positive(width - 2 * margin);
        const Wide wall_gap = margin + share * MOST_WALL_GAP;
        const Wide to_wall_gap = wide_positive(wall_gap - sides.left) - wide_positive(wall_gap - sides.right);
        wide_store(batch->offset_error + i, wide_only(plain, wide_pick(in_street, to_offset, to_wall_gap)));
    }
}

void WIDE_NAME(renewal_round_corners)(RenewalBatch *batch)
{
    const WallCache *wall_cache = batch->wall_cache;
    for (int32_t i = 0; i < batch->count; i += LANES) {
        const Wide direction_x = wide_load(batch->direction_x + i);
        const Wide direction_y = wide_load(batch->direction_y + i);
        const Wide share = share_across(batch, i);
        Wide to_right = wide(0);
        for (const CachedCorner *corner = wall_cache->corners; corner < wall_cache->corners + wall_cache->corner_count;
             corner++) {
            const Wide dx = corner->at.x - wide_load(batch->x + i);
            const Wide dy = corner->at.y - wide_load(batch->y + i);
            const Wide ahead = dx * direction_x + dy * direction_y;
            const Mask on_right = wide_above(corner->inward.y * direction_x - corner->inward.x * direction_y, wide(0));
            const Wide side = wide_pick(on_right, wide(1), wide(-1));
            const Wide passes_at = side * (dy * direction_x - dx * direction_y);
            const Wide lacks = wide_positive(corner->room * wide_pick(on_right, 1 - share, share) - passes_at);
            const Mask nears =
                wide_above(wide_min(ahead, passes_at + 1), wide(0)) & wide_below(ahead, wide(CORNER_SIGHT));
            to_right -= wide_only(nears, side * lacks / wide_max(ahead, wide(1)));
        }
        const Mask plain = wide_below(wide_from_int(wide_load_int(batch->code + i)), wide(FLOW_HEADINGS));
        to_right = wide_only(plain, wide_clamp(to_right, -MOST_SWERVE, MOST_SWERVE));
        const Wide scale = 1 / wide_length(wide(1), to_right);
        wide_store(batch->direction_x + i, (direction_x - direction_y * to_right) * scale);
        wide_store(batch->direction_y + i, (direction_y + direction_x * to_right) * scale);
    }
}

typedef struct WideSteps {
    Wide x, y, radius;
    Wide dx, dy;
} WideSteps;

/* A wall is convex, so it lies wholly behind the tangent at its nearest point. A step that crosses no such tangent
 * touches no wall anywhere along its length. */
typedef struct Tangent {
    Wide normal_x, normal_y;
    Wide gap; /* m that the body may come nearer */
} Tangent;

WIDE_INLINE Wide intrusion(const Tangent *tangent, const WideSteps *steps)
{
    return -(steps->dx * tangent->normal_x + steps->dy * tangent->normal_y) - tangent->gap;
}

WIDE_INLINE void push_out(const Tangent *tangents, int32_t count, WideSteps *steps)
{
    for (const Tangent *tangent = tangents; tangent < tangents + count; tangent++) {
        const Wide excess = wide_positive(intrusion(tangent, steps));
        steps->dx += tangent->normal_x * excess;
        steps->dy += tangent->normal_y * excess;
    }
}

/* Returns the lanes whose steps then touch none of the listed walls. A coarse field leads into the wall before a
 * corner, so where there is no door to miss, those who lose much of their step walk on along the wall at their full
 * pace. */
WIDE_INLINE Mask slide(const RenewalBatch *batch, WideSteps *steps, Wide length)
{
    const WallCache *wall_cache = batch->wall_cache;
    const CachedWall *end = wall_cache->edges + wall_cache_count(wall_cache, batch->rounds);
    Tangent tangents[WALL_CACHE_EDGES];
    int32_t count = 0;
    const Wide reach = steps->radius + MOST_GAIN * length + CLEARANCE;
    for (const CachedWall *edge = wall_cache->edges; edge < end; edge++) {
        const Wide dx = steps->x - edge->from.x;
        const Wide dy = steps->y - edge->from.y;
        const Wide along = wide_clamp((dx * edge->span.x + dy * edge->span.y) * edge->inverse_square, 0, 1);
        const Wide away_x = dx - along * edge->span.x;
        const Wide away_y = dy - along * edge->span.y;
        tangents[count] = (Tangent){away_x, away_y, wide(edge->radius)};
        const Wide most = reach + edge->radius;
        count += wide_any(wide_below(away_x * away_x + away_y * away_y, most * most));
    }
    for (Tangent *tangent = tangents; tangent < tangents + count; tangent++) {
        const Wide distance = wide_max(wide_length(tangent->normal_x, tangent->normal_y), wide(1e-6F));
        const Wide inverse = 1 / distance;
        *tangent = (Tangent){tangent->normal_x * inverse, tangent->normal_y * inverse,
                             distance - tangent->gap - steps->radius - CLEARANCE};
    }
    push_out(tangents, count, steps);
    const Wide left = wide_length(steps->dx, steps->dy);
    const Mask glances = wide_above(left, GLANCING * length) & wide_below(left, SHORTENED * length);
    if (!wall_cache->has_doors && wide_any(glances)) {
        const Wide stretch = wide_pick(glances, length / wide_max(left, wide(1e-6F)), wide(1));
        steps->dx *= stretch;
        steps->dy *= stretch;
        WideSteps pushed = *steps;
        push_out(tangents, count, &pushed);
        steps->dx = wide_pick(glances, pushed.dx, steps->dx);
        steps->dy = wide_pick(glances, pushed.dy, steps->dy);
    }
    Wide worst = wide(0);
    for (const Tangent *tangent = tangents; tangent < tangents + count; tangent++)
        worst = wide_max(worst, intrusion(tangent, steps));
    return wide_below(worst, wide(0.5F * CLEARANCE));
}

static bool field_leads_on(const RenewalBatch *batch, int32_t i, Vec2 step, float length)
{
    const Vec2 direction = vec(batch->direction_x[i], batch->direction_y[i]);
    const int32_t looks = (int32_t)(length / look_step(batch)) + 1;
    for (int32_t look = 1; look <= looks; look++) {
        const Vec2 point = vec_along(batch_position(batch, i), step, (float)look / (float)looks);
        const int32_t code = flow_rough_code(&batch->maps[batch->field[i]], point);
        if (code_agrees(batch, code, direction)) continue;
        /* A short step from a plain heading cannot miss much. */
        const bool harmless = code == CODE_BLOCKED || (code >= CODE_NEAR_SIDE && code < CODE_NEAR_PASSAGE);
        if (!harmless || looks > 1 || batch->code[i] >= FLOW_HEADINGS) return false;
    }
    return true;
}

static bool keeps_to_allowed_areas(const RenewalBatch *batch, int32_t i, Vec2 end)
{
    const Crowd *crowd = batch->crowd;
    const AreaMask *mask = &crowd->profiles.by_id.items[batch_agent(batch, i)->profile]->mask;
    return level_allows(crowd->level, mask, end) &&
           !level_line_is_avoided(crowd->level, mask, batch_position(batch, i), end);
}

/* The steps of those in `walled` after sliding, in the order of that list. */
typedef struct Slides {
    float dx[RENEWAL_BATCH], dy[RENEWAL_BATCH], length[RENEWAL_BATCH];
    uint8_t fine[RENEWAL_BATCH / LANES], bent[RENEWAL_BATCH / LANES], listed[RENEWAL_BATCH / LANES]; /* bits */
    const uint8_t *codes[RENEWAL_BATCH]; /* at the end of each step */
} Slides;

static void slide_all(const RenewalBatch *batch, Slides *slides)
{
    const Vec2 middle = box_center(batch->box);
    const float least_headway = batch->wall_cache->has_doors ? LEAST_HEADWAY : GLANCING;
    const float listed_within =
        batch->wall_cache->cluttered ? 0 : batch->box.high.x - middle.x + wall_cache_margin(batch->rounds) - CLEARANCE;
    for (int32_t first = 0; first < batch->walled.count; first += LANES) {
        const uint8_t *indices = batch->walled.indices + first;
        const Wide preferred_dx = batch_gather(batch->vx, indices) * batch->seconds;
        const Wide preferred_dy = batch_gather(batch->vy, indices) * batch->seconds;
        const Wide length = wide_length(preferred_dx, preferred_dy);
        WideSteps steps = {batch_gather(batch->x, indices), batch_gather(batch->y, indices),
                           batch_gather(batch->radius, indices), preferred_dx, preferred_dy};
        const Mask clear = slide(batch, &steps, length);
        const Wide most = MOST_GAIN * length;
        const Mask gets_on =
            wide_above(steps.dx * preferred_dx + steps.dy * preferred_dy, least_headway * length * length) &
            wide_below(steps.dx * steps.dx + steps.dy * steps.dy, most * most);
        const Wide farthest =
            wide_max(wide_abs(steps.x - middle.x), wide_abs(steps.y - middle.y)) + most + steps.radius;
        const Wide bend = wide_abs(steps.dx - preferred_dx) + wide_abs(steps.dy - preferred_dy);
        int32_t fields[LANES];
        for (int32_t n = 0; n < LANES; n++) fields[n] = batch->field[indices[n]];
        find_codes(batch->maps, fields, steps.x + steps.dx, steps.y + steps.dy, slides->codes + first);
        for (int32_t n = 0; n < LANES; n++) prefetch(slides->codes[first + n]);
        wide_store(slides->dx + first, steps.dx);
        wide_store(slides->dy + first, steps.dy);
        wide_store(slides->length + first, length);
        slides->fine[first / LANES] = (uint8_t)wide_bits(clear & gets_on);
        slides->bent[first / LANES] = (uint8_t)wide_bits(wide_above(bend, wide(0)));
        slides->listed[first / LANES] = (uint8_t)wide_bits(wide_below(farthest, wide(listed_within)));
    }
}

static bool slide_will_do(const RenewalBatch *batch, const Slides *slides, int32_t n)
{
    const int32_t i = batch->walled.indices[n];
    const Vec2 step = {slides->dx[n], slides->dy[n]};
    if (!bit_at(slides->fine, n)) return false;
    if (batch->code[i] == CODE_HOLDING ? bit_at(slides->bent, n) && !bit_at(batch->companions, i)
                                       : !field_leads_on(batch, i, step, slides->length[n]))
        return false;
    const Vec2 end = vec_add(batch_position(batch, i), step);
    if (bit_at(slides->listed, n)) return !batch->wall_cache->has_area_border || keeps_to_allowed_areas(batch, i, end);
    return level_sweep(batch->crowd->level, batch_position(batch, i), end, batch->radius[i]) == 1 &&
           keeps_to_allowed_areas(batch, i, end);
}

/* Those of a block for whom slide_will_do is sure to hold: a short step, to where the field leads the same way. */
WIDE_INLINE uint32_t plain_slides(const RenewalBatch *batch, const Slides *slides, int32_t first)
{
    if (batch->wall_cache->has_area_border) return 0;
    const uint8_t *indices = batch->walled.indices + first;
    Wide onward_x;
    Wide onward_y;
    find_headings(batch->pass, slides->codes + first, &onward_x, &onward_y);
    const Wide cosine =
        onward_x * batch_gather(batch->direction_x, indices) + onward_y * batch_gather(batch->direction_y, indices);
    const Mask leads_on = wide_above(cosine, wide(batch->least_cosine)) &
                          wide_below(wide_load(slides->length + first), wide(look_step(batch)));
    return wide_bits(leads_on) & slides->fine[first / LANES] & slides->listed[first / LANES];
}

void WIDE_NAME(renewal_keep_off_walls)(RenewalBatch *batch)
{
    BatchList *walled = &batch->walled;
    memset(walled->indices + walled->count, walled->indices[0], LANES);
    Slides slides;
    slide_all(batch, &slides);
    BatchList doubtful;
    BatchList bent;
    doubtful.count = bent.count = 0;
    for (int32_t first = 0; first < walled->count; first += LANES) {
        const uint32_t present = (1U << (uint32_t)min_int(walled->count - first, LANES)) - 1;
        list_add_block(&doubtful, first, ~plain_slides(batch, &slides, first) & present);
        list_add_block(&bent, first, slides.bent[first / LANES] & present);
    }
    for (int32_t n = 0; n < doubtful.count; n++)
        if (!slide_will_do(batch, &slides, doubtful.indices[n]))
            list_add(&batch->traced, walled->indices[doubtful.indices[n]]);
    /* Tracing will overrule this for some. */
    const float per_second = 1 / batch->seconds;
    for (const uint8_t *n = bent.indices; n < bent.indices + bent.count; n++) {
        batch->vx[walled->indices[*n]] = slides.dx[*n] * per_second;
        batch->vy[walled->indices[*n]] = slides.dy[*n] * per_second;
    }
}
