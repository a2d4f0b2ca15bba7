#include "crowd/floors/floor_walls.h"

#include "crowd/floors/floor_layout.h"
#include "level/shapes/clipping.h"
#include "level/shapes/shapes.h"

static const float OVERLAP =
    0.02F; /* m by which shapes that meet at a seam overlap, so that rounding leaves no sliver */

static ShapeList shape_list(const Floors *floors, Vec2 shift)
{
    return (ShapeList){floors->memory, &floors->units, .shift = shift};
}

static const Seam *seam_of(const Floors *floors, const Surface *surface, int32_t index)
{
    return &floors->seams.items[surface->first_seam + index];
}

static bool is_of_flight(const Floors *floors, const Seam *seam)
{
    return max_int(seam->surface, seam->other) >= floors->floors.count;
}

/* Real, and from a little before the seam. */
static Quad real_apron(const Floors *floors, const Seam *seam)
{
    Quad apron = seam->apron;
    for (Vec2 *corner = apron.corners; corner < apron.corners + 4; corner++)
        if (vec_dot(vec_sub(*corner, seam->a), seam->onward) < OVERLAP)
            *corner = vec_along(*corner, seam->onward, -OVERLAP);
    return quad_shifted(apron, vec_scale(floors_surface(floors, seam->surface)->slot.shift, -1));
}

static void add_region(Clipper *clipper, int32_t layer, const Region *region)
{
    int32_t count;
    const Piece *pieces = region_pieces(region, &count);
    for (int32_t i = 0; i < count; i++) clipper_add_piece(clipper, layer, &pieces[i]);
}

static void add_outline(ShapeList *list, const Quad *quad)
{
    for (int32_t i = 0; i < 4; i++) shape_list_add_line(list, quad->corners[i], quad->corners[(i + 1) % 4]);
}

/* ---- Walls ---- */

enum { LAYER_SLOT, LAYER_GROUND, LAYER_HOLES, LAYER_APRONS };

static bool is_wall(uint32_t layers)
{
    const bool ground = (layers & 1U << LAYER_GROUND) && !(layers & 1U << LAYER_HOLES);
    return (layers & 1U << LAYER_SLOT) && !ground && !(layers & 1U << LAYER_APRONS);
}

/* Bridges the gap where a flight ends just short of its floor. */
static void add_landing(const Floors *floors, const Seam *seam, Clipper *clipper)
{
    const Floor *floor = &floors->floors.items[seam->surface];
    const Vec2 a = vec_sub(seam->a, floor->surface.slot.shift);
    const Vec2 b = vec_sub(seam->b, floor->surface.slot.shift);
    if (floor_distance(floor, vec_lerp(a, b, 0.5F)) < OVERLAP / 2) return;
    const Vec2 back = vec_scale(seam->onward, -(LONGEST_LANDING + OVERLAP));
    clipper_add_polygon(clipper, LAYER_APRONS, quad_make(a, b, vec_add(b, back), vec_add(a, back)).corners, 4);
}

/* Nobody walks under a flight or over its well, so on each of its floors only its end is open. */
static void add_flight_end(const Floors *floors, const Seam *seam, Clipper *clipper)
{
    const Quad apron = real_apron(floors, seam);
    clipper_add_polygon(clipper, LAYER_APRONS, apron.corners, 4);
    const Link *link = surface_link(floors, seam->other);
    if (!link) return;
    add_landing(floors, seam, clipper);
    clipper_add_polygon(clipper, LAYER_HOLES, flight_footprint(link).corners, 4);
    const Quad own = quad_shifted(seam->apron, vec_scale(clipper->out->shift, -1));
    for (int32_t i = 0; i < 4; i++) {
        const Vec2 middle = vec_lerp(seam->apron.corners[i], seam->apron.corners[(i + 1) % 4], 0.5F);
        if (vec_dot(vec_sub(middle, seam->a), seam->onward) > OVERLAP)
            shape_list_add_line(clipper->out, own.corners[i], own.corners[(i + 1) % 4]);
    }
}

static ThrongStatus fill_off_ground(Floors *floors, int32_t number, Error *error)
{
    Surface *surface = floors_surface(floors, number);
    const Link *link = surface_link(floors, number);
    const Floor *floor = number < floors->floors.count ? &floors->floors.items[number] : NULL;
    ShapeList list = shape_list(floors, surface->slot.shift);
    Clipper clipper = {&list, .even_odd = floor && floor->even_odd ? 1U << LAYER_GROUND : 0};
    const Box room = surface_room(floors, number);
    clipper_add_box(&clipper, LAYER_SLOT, room);
    if (floor && floor->ground) add_region(&clipper, LAYER_GROUND, floor->ground);
    else if (floor) clipper_add_box(&clipper, LAYER_GROUND, floors->bounds);
    else if (link_is_flight(link)) clipper_add_polygon(&clipper, LAYER_GROUND, flight_footprint(link).corners, 4);
    else if (link->shape) add_region(&clipper, LAYER_GROUND, link->shape);
    else clipper_add_box(&clipper, LAYER_GROUND, surface->bounds);
    if (floor) {
        const Box outer = box_grow(box_union(room, floors->bounds), 1);
        const Box inner = floors->bounds;
        clipper_add_box(&clipper, LAYER_HOLES, (Box){outer.low, {outer.high.x, inner.low.y}});
        clipper_add_box(&clipper, LAYER_HOLES, (Box){{outer.low.x, inner.high.y}, outer.high});
        clipper_add_box(&clipper, LAYER_HOLES, (Box){outer.low, {inner.low.x, outer.high.y}});
        clipper_add_box(&clipper, LAYER_HOLES, (Box){{inner.high.x, outer.low.y}, outer.high});
    }
    for (int32_t i = 0; i < surface->seam_count; i++)
        if (is_of_flight(floors, seam_of(floors, surface, i)))
            add_flight_end(floors, seam_of(floors, surface, i), &clipper);
    clipper_run(&clipper, is_wall);
    return shape_list_finish(&list, error, &surface->walls[WALL_OFF_GROUND]);
}

ThrongStatus surface_make_walls(Floors *floors, int32_t number, Error *error)
{
    Surface *surface = floors_surface(floors, number);
    TRY(fill_off_ground(floors, number, error));
    ShapeList list = shape_list(floors, surface->slot.shift);
    const Quad edge = quad_of_box(number == GROUND_FLOOR         ? floors->bounds
                                  : surface_link(floors, number) ? surface->bounds
                                                                 : box_common(surface->bounds, floors->bounds));
    add_outline(&list, &edge);
    return shape_list_finish(&list, error, &surface->walls[WALL_EDGE]);
}

/* Whether all that its walls are made from is the same. */
static bool is_as_before(const Floors *floors, const Surface *surface, const Floors *old, const Surface *before)
{
    if (surface->hash != before->hash || !box_equal(surface->bounds, before->bounds) ||
        !vec_is_zero(vec_sub(surface->slot.shift, before->slot.shift)) || !box_equal(floors->bounds, old->bounds) ||
        surface->seam_count != before->seam_count)
        return false;
    for (int32_t i = 0; i < surface->seam_count; i++) {
        const Seam *seam = seam_of(floors, surface, i);
        const Seam *former = seam_of(old, before, i);
        if (floors_surface(floors, seam->other)->hash != floors_surface(old, former->other)->hash) return false;
    }
    return true;
}

ThrongStatus floors_make_walls(Floors *floors, const Floors *old, Error *error)
{
    for (int32_t i = 0; i < floors_surface_count(floors); i++) {
        Surface *surface = floors_surface(floors, i);
        const Surface *before = floors_namesake(old, surface);
        if (!before || !is_as_before(floors, surface, old, before)) TRY(surface_make_walls(floors, i, error));
        else
            for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++)
                surface->walls[wall] = before->walls[wall] ? region_retain(before->walls[wall]) : NULL;
    }
    return THRONG_OK;
}

/* ---- Things ---- */

enum { LAYER_THING, LAYER_KEPT, LAYER_CUT };

static bool is_kept(uint32_t layers) { return layers == (1U << LAYER_THING | 1U << LAYER_KEPT); }

typedef struct Fit {
    const Floors *floors;
    const Surface *surface;
    Fitting fitting;
    ShapeList list;
} Fit;

/* Past a seam between floors, the ground is of a piece with this side's, and so are its obstacles. */
static bool cuts(const Fit *fit, const Seam *seam, Box real)
{
    const Vec2 shift = fit->surface->slot.shift;
    return (fit->fitting == FIT_GROUND || is_of_flight(fit->floors, seam)) &&
           box_overlaps(box_grow(seam->bounds, -OVERLAP), box_shifted(real, shift));
}

static bool is_cut(const Fit *fit, Box real)
{
    for (int32_t i = 0; i < fit->surface->seam_count; i++)
        if (cuts(fit, seam_of(fit->floors, fit->surface, i), real)) return true;
    return !box_contains(fit->surface->bounds, real.low) || !box_contains(fit->surface->bounds, real.high);
}

/* Leaves out what lies in any apron. One that lies on a seam stays. */
static void add_line_outside_aprons(Fit *fit, Vec2 from, Vec2 to)
{
    const Vec2 shift = fit->surface->slot.shift;
    const Box box = box_union(box_around(from, 0), box_around(to, 0));
    for (float done = 0; done < 1;) {
        float gap[2] = {1, 1};
        for (int32_t i = 0; i < fit->surface->seam_count; i++) {
            const Seam *seam = seam_of(fit->floors, fit->surface, i);
            float shares[2];
            if (cuts(fit, seam, box) &&
                quad_clip_line(&seam->apron, vec_add(from, shift), vec_add(to, shift), OVERLAP, shares) &&
                shares[1] > done && shares[0] < gap[0])
                gap[0] = shares[0], gap[1] = shares[1];
        }
        if (gap[0] > done) shape_list_add_line(&fit->list, vec_lerp(from, to, done), vec_lerp(from, to, gap[0]));
        done = gap[1];
    }
}

/* Adds the part within the quad. With `is_own`, that is the surface's bounds; else it is another's apron. */
static void add_part(Fit *fit, const Piece *piece, const Quad *kept, bool is_own)
{
    float shares[2];
    if (piece->corner_count == 2 && quad_clip_line(kept, piece->corners[0], piece->corners[1], 0, shares)) {
        const Vec2 from = vec_lerp(piece->corners[0], piece->corners[1], shares[0]);
        const Vec2 to = vec_lerp(piece->corners[0], piece->corners[1], shares[1]);
        if (is_own) add_line_outside_aprons(fit, from, to);
        else shape_list_add_line(&fit->list, from, to);
    }
    Clipper clipper = {.out = &fit->list};
    clipper_add_piece(&clipper, LAYER_THING, piece);
    clipper_add_polygon(&clipper, LAYER_KEPT, kept->corners, 4);
    for (int32_t i = 0; i < fit->surface->seam_count; i++) {
        const Seam *seam = seam_of(fit->floors, fit->surface, i);
        if (cuts(fit, seam, box_grow(piece->bounds, 2 * OVERLAP)))
            clipper_add_polygon(&clipper, LAYER_CUT, real_apron(fit->floors, seam).corners, 4);
    }
    clipper_run(&clipper, is_kept);
}

/* Returns whether it has added any. */
static bool add_copies(Fit *fit, const Region *real)
{
    const int32_t before = fit->list.shapes.count;
    for (int32_t i = 0; fit->fitting == FIT_WALL && i < fit->surface->seam_count; i++) {
        const Seam *twin = &fit->floors->seams.items[seam_of(fit->floors, fit->surface, i)->twin];
        const Quad apron = real_apron(fit->floors, twin);
        fit->list.shift = floors_surface(fit->floors, twin->surface)->slot.shift;
        uint32_t node = 1;
        for (const Piece *piece; (piece = bvh_next(region_bvh(real), quad_bounds(&apron), &node));)
            add_part(fit, piece, &apron, false);
    }
    fit->list.shift = fit->surface->slot.shift;
    return fit->list.shapes.count > before;
}

static ThrongStatus finish_like(ShapeList *list, const Region *region, Error *error, Region **out_region)
{
    TRY(shape_list_finish(list, error, out_region));
    if (*out_region) region_set_crowd_weight(*out_region, region_crowd_weight(region));
    return THRONG_OK;
}

static void add_shapes(ShapeList *list, const Region *region)
{
    int32_t count;
    const ThrongShape *shapes = region_shapes(region, &count);
    for (int32_t i = 0; i < count; i++) shape_list_add_shape(list, &shapes[i]);
}

ThrongStatus region_move(const Floors *floors, const Region *region, Vec2 shift, Error *error, Region **out_region)
{
    ShapeList list = shape_list(floors, shift);
    add_shapes(&list, region);
    return finish_like(&list, region, error, out_region);
}

ThrongStatus surface_fit_region(const Floors *floors, int32_t surface, Region *real, Fitting fitting, Error *error,
                                Region **out_region)
{
    const Surface *own = floors_surface(floors, surface);
    Fit fit = {floors, own, fitting, shape_list(floors, own->slot.shift)};
    const bool has_copies = add_copies(&fit, real);
    int32_t count;
    const Piece *pieces = region_pieces(real, &count);
    bool any_cut = false;
    for (int32_t i = 0; i < count && !any_cut; i++) any_cut = is_cut(&fit, pieces[i].bounds);
    if (!any_cut && !has_copies && !fit.list.failed && vec_is_zero(own->slot.shift)) {
        shape_list_finish(&fit.list, error, out_region);
        *out_region = region_retain(real);
        return THRONG_OK;
    }
    const Quad bounds = quad_of_box(own->bounds);
    if (!any_cut) add_shapes(&fit.list, real);
    for (int32_t i = 0; any_cut && i < count; i++) {
        if (is_cut(&fit, pieces[i].bounds)) add_part(&fit, &pieces[i], &bounds, true);
        else shape_list_add_piece(&fit.list, &pieces[i]);
    }
    /* A region is never empty. What is wholly cut away becomes a speck in the wall. */
    if (fit.list.shapes.count == 0) {
        const Vec2 corner = own->bounds.low;
        shape_list_add_piece(&fit.list, &(Piece){&corner, 1, .radius = OVERLAP});
    }
    return finish_like(&fit.list, real, error, out_region);
}
