#include "crowd/floors/floor_layout.h"

#include "level/shapes/geometry.h"

/* In metres. */
static const float WALL_MARGIN = 3.5F; /* round a floor's ground: more than a point in a wall is moved by */
static const float FLOOR_MARGIN = 4;   /* and round that, so that nobody senses those of the next slot */
static const float LINK_MARGIN = 2;    /* each of the two, round a link */
static const float APRON = 1.6F;       /* past each edge of a flight, */
static const float LEAST_APRON = 1.2F; /* or less, so that flights above each other have room on one floor */
static const float LEAST_EDGE = 0.1F;
static const float TALLEST_PLANE = 8000; /* it grows wider instead */

static Vec2 box_size(Box box) { return vec_sub(box.high, box.low); }
static bool box_holds(Box box, Box other) { return box_contains(box, other.low) && box_contains(box, other.high); }

/* ---- Links ---- */

static ThrongStatus make_stop(const Floors *floors, const char *key, const Name *floor, Vec2 real, Error *error,
                              Stop *out_stop)
{
    const int32_t surface = floors_surface_named(floors, floor);
    if (surface == NO_SURFACE || surface_link(floors, surface))
        return FAIL(error, THRONG_ERROR_UNKNOWN_NAME, "%s: no floor is named '%s'", key, floor ? floor->text : "");
    if (!box_contains(box_grow(floors->bounds, 1e-2F), real))
        return FAIL(error, THRONG_ERROR_NO_ROOM, "%s: %g, %g is off the map", key, units_x_out(&floors->units, real.x),
                    units_y_out(&floors->units, real.y));
    *out_stop = (Stop){surface, real, surface_height(floors, surface, real)};
    return THRONG_OK;
}

static ThrongStatus shape_flight(const Floors *floors, Link *link, Error *error)
{
    Vec2(*edges)[2] = link->edges;
    for (int32_t i = 0; i < 2; i++) {
        const char *key = i ? "to" : "from";
        edges[i][0] = units_point_in(&floors->units, link->ends[i].x, link->ends[i].y);
        edges[i][1] = units_point_in(&floors->units, link->ends[i].x2, link->ends[i].y2);
        for (int32_t k = 0; k < 3; k++)
            TRY(make_stop(floors, key, link->ends[i].floor,
                          k < 2 ? edges[i][k] : vec_lerp(edges[i][0], edges[i][1], 0.5F), error, &link->stops[i]));
        if (vec_distance(edges[i][0], edges[i][1]) < LEAST_EDGE)
            return FAIL(error, THRONG_ERROR_INVALID, "%s: must be an edge, whose two points lie apart", key);
    }
    if (segments_cross(edges[0][0], edges[1][0], edges[0][1], edges[1][1])) {
        const Vec2 first = edges[1][0];
        edges[1][0] = edges[1][1];
        edges[1][1] = first;
    }
    const Quad footprint = flight_footprint(link);
    if (!quad_is_convex(&footprint) || flight_run(link) < LEAST_EDGE)
        return FAIL(error, THRONG_ERROR_INVALID,
                    "to: must lie across from 'from', with ground between the two edges as seen from above");
    for (int32_t i = 0; i < 2; i++) {
        const Vec2 normal = vec_right(vec_unit(vec_sub(edges[i][1], edges[i][0])));
        link->inward[i] = vec_scale(normal, vec_dot(normal, vec_sub(edges[1 - i][0], edges[i][0])) > 0 ? 1 : -1);
    }
    link->surface.bounds = box_grow(quad_bounds(&footprint), APRON + LINK_MARGIN);
    return THRONG_OK;
}

static ThrongStatus shape_lift(const Floors *floors, Link *link, Error *error)
{
    const Vec2 middle = region_middle(link->shape);
    for (int32_t i = 0; i < link->stop_count; i++) {
        Stop stop;
        TRY(make_stop(floors, "floors", link->floors->names[i], middle, error, &stop));
        int32_t at = i;
        for (; at > 0 && link->stops[at - 1].z > stop.z; at--) link->stops[at] = link->stops[at - 1];
        link->stops[at] = stop;
        for (int32_t k = 0; k < i; k++)
            if (link->floors->names[k] == link->floors->names[i])
                return FAIL(error, THRONG_ERROR_INVALID, "floors: '%s' is given twice", link->floors->names[i]->text);
    }
    link->surface.bounds = box_grow(region_bounds(link->shape), LINK_MARGIN);
    return THRONG_OK;
}

static ThrongStatus shape_by_type(const Floors *floors, Link *link, Error *error)
{
    const bool is_lift = link->type == THRONG_LINK_LIFT;
    link->stop_count = !is_lift ? 2 : link->floors && link->shape ? link->floors->count : 0;
    if (link->stop_count < 2 || link->stop_count > THRONG_MAX_LIFT_FLOORS)
        return FAIL(error, THRONG_ERROR_INVALID, "floors: a lift stops at 2 to %d floors, not %d",
                    THRONG_MAX_LIFT_FLOORS, link->stop_count);
    link->stops = NEW(floors->memory, Stop, link->stop_count);
    if (!link->stops) return FAIL_MEMORY(error);
    if (is_lift) return shape_lift(floors, link, error);
    if (link_is_flight(link)) return shape_flight(floors, link, error);
    for (int32_t i = 0; i < 2; i++)
        TRY(make_stop(floors, i ? "to" : "from", link->ends[i].floor,
                      units_point_in(&floors->units, link->ends[i].x, link->ends[i].y), error, &link->stops[i]));
    link->surface.bounds = box_around(link->stops[0].at, LINK_MARGIN);
    return THRONG_OK;
}

static ThrongStatus shape_link(const Floors *floors, Link *link, Error *error)
{
    const ThrongStatus status = shape_by_type(floors, link, error);
    if (status != THRONG_OK) error_prefix(error, "links.%s.", link->surface.name->text);
    return status;
}

/* What the floor's bounds must hold: an end that misses its floor leads nowhere, but must not lead into another slot.
 */
static Box room_for_end(const Link *link, int32_t stop)
{
    const Box end = link_is_flight(link)
                        ? box_union(box_around(link->edges[stop][0], 0), box_around(link->edges[stop][1], 0))
                        : box_around(link->stops[stop].at, 0);
    return box_grow(end, APRON + 1);
}

static void shift_stops(const Floors *floors, Link *link)
{
    for (Stop *stop = link->stops; stop < link->stops + link->stop_count; stop++)
        stop->at = vec_add(stop->at, floors->floors.items[stop->floor].surface.slot.shift);
}

/* ---- Slots ---- */

Box surface_room(const Floors *floors, int32_t surface)
{
    const Box box =
        box_grow(floors_surface(floors, surface)->bounds, surface_link(floors, surface) ? LINK_MARGIN : FLOOR_MARGIN);
    return (Box){{floorf(box.low.x), floorf(box.low.y)}, {ceilf(box.high.x), ceilf(box.high.y)}};
}

static bool keeps_slot(const Floors *floors, int32_t surface)
{
    PlaneSlot *slot = &floors_surface(floors, surface)->slot;
    const Box room = surface_room(floors, surface);
    if (slot->box.low.y < floors->floors.items[GROUND_FLOOR].surface.slot.box.high.y) return false;
    /* A link that is dragged about takes its slot along. */
    if (!box_holds(slot->box, box_shifted(room, slot->shift)) && surface_link(floors, surface))
        slot->shift = vec_sub(slot->box.low, room.low);
    return box_holds(slot->box, box_shifted(room, slot->shift));
}

static void close_shelf(const Floors *floors, float top, float bottom)
{
    for (int32_t i = 1; i < floors_surface_count(floors); i++) {
        Box *box = &floors_surface(floors, i)->slot.box;
        if (box->low.y == top && box->high.x > box->low.x) box->high.y = bottom;
    }
}

/* The first band of at least that height, from `top` on, that no slot reaches into. Returns where it ends. */
static float find_free_band(const Floors *floors, float height, float *top)
{
    for (;;) {
        const Box *next = NULL;
        for (int32_t i = 1; i < floors_surface_count(floors); i++) {
            const Box *box = &floors_surface(floors, i)->slot.box;
            if (box->high.x > box->low.x && box->high.y > *top && (!next || box->low.y < next->low.y)) next = box;
        }
        if (!next) return INFINITY;
        if (*top + height <= next->low.y) return next->low.y;
        *top = next->high.y;
    }
}

static PlaneSlot slot_at(Box room, Vec2 corner)
{
    const Vec2 shift = vec_sub(corner, room.low);
    return (PlaneSlot){box_shifted(room, shift), shift};
}

/* As text is read. */
static bool comes_before(Box a, Box b) { return a.low.y < b.low.y || (a.low.y == b.low.y && a.low.x < b.low.x); }

/* The ground keeps its real coordinates. New slots first fill the last shelf. New shelves take the room of those that
 * have gone, or else the plane would grow with every link that a game makes and removes. */
static void find_slots(Floors *floors, bool keep)
{
    const Box ground = surface_room(floors, GROUND_FLOOR);
    floors->floors.items[GROUND_FLOOR].surface.slot = (PlaneSlot){.box = ground};
    Box last = ground;
    float area = 0;
    for (int32_t i = 1; i < floors_surface_count(floors); i++) {
        PlaneSlot *slot = &floors_surface(floors, i)->slot;
        if (!keep || !keeps_slot(floors, i)) *slot = (PlaneSlot){0};
        else if (comes_before(last, slot->box)) last = slot->box;
        area += box_size(surface_room(floors, i)).x * box_size(surface_room(floors, i)).y;
    }
    const float right = max_float(ground.high.x, ground.low.x + area / TALLEST_PLANE);
    Vec2 corner = vec(last.high.x, last.low.y); /* of the next slot on the shelf that is being filled */
    float bottom = last.high.y;
    float band_top = ground.high.y;
    float band_end = box_equal(last, ground) ? -INFINITY : INFINITY; /* the ground has no shelf */
    for (int32_t i = 1; i < floors_surface_count(floors); i++) {
        PlaneSlot *slot = &floors_surface(floors, i)->slot;
        if (slot->box.high.x > slot->box.low.x) continue;
        const Box room = surface_room(floors, i);
        if (corner.x + box_size(room).x > right || corner.y + box_size(room).y > band_end) {
            close_shelf(floors, corner.y, bottom);
            band_end = find_free_band(floors, box_size(room).y, &band_top);
            corner = vec(ground.low.x, band_top);
            bottom = band_top;
        }
        *slot = slot_at(room, corner);
        corner.x = slot->box.high.x;
        bottom = max_float(bottom, slot->box.high.y);
    }
    close_shelf(floors, corner.y, bottom);
    floors->plane = floors->floors.items[GROUND_FLOOR].surface.bounds;
    for (int32_t i = 1; i < floors_surface_count(floors); i++) {
        const Surface *surface = floors_surface(floors, i);
        floors->plane = box_union(floors->plane, box_shifted(surface->bounds, surface->slot.shift));
    }
}

static bool plane_fits(Box plane)
{
    return box_holds(box_around(vec(0, 0), THRONG_MAX_LEVEL_METERS), plane) &&
           max_float(box_size(plane).x, box_size(plane).y) <= THRONG_MAX_LEVEL_METERS;
}

/* A change of the plane costs as much as all the level, so it grows by a share of what the links take. */
static Box plane_with_room(const Floors *floors)
{
    Box plane = floors->plane;
    float area = 0;
    for (int32_t i = 0; i < floors->links.count; i++) {
        const Vec2 size = box_size(floors->links.items[i].surface.slot.box);
        area += size.x * size.y;
    }
    plane.high.y += floorf(0.5F * area / box_size(plane).x);
    return plane_fits(plane) ? plane : floors->plane;
}

static bool reserve_slots(Floors *floors)
{
    return ARRAY_RESERVE(floors->memory, floors->slots, floors_surface_count(floors)) &&
           ARRAY_RESERVE(floors->memory, floors->slot_surfaces, floors_surface_count(floors));
}

static bool list_slots(Floors *floors)
{
    const int32_t count = floors_surface_count(floors);
    if (!reserve_slots(floors)) return false;
    PlaneSlot *slots = floors->slots.items;
    int32_t *surfaces = floors->slot_surfaces.items;
    floors->slots.count = floors->slot_surfaces.count = count;
    for (int32_t i = 0; i < count; i++) {
        const PlaneSlot slot = floors_surface(floors, i)->slot;
        int32_t at = i;
        for (; at > 0 && !comes_before(slots[at - 1].box, slot.box); at--) {
            slots[at] = slots[at - 1];
            surfaces[at] = surfaces[at - 1];
        }
        slots[at] = slot;
        surfaces[at] = i;
    }
    return true;
}

/* ---- Seams ---- */

/* One side of a seam, in real coordinates. */
typedef struct SeamSide {
    int32_t surface;
    Vec2 far[2]; /* corners of its apron, across from the seam's ends */
} SeamSide;

/* A first round only counts each surface's. */
static void add_seam(Floors *floors, Vec2 a, Vec2 b, const SeamSide sides[2])
{
    Surface *surfaces[] = {floors_surface(floors, sides[0].surface), floors_surface(floors, sides[1].surface)};
    int32_t places[2];
    for (int32_t i = 0; i < 2; i++) places[i] = surfaces[i]->first_seam + surfaces[i]->seam_count++;
    for (int32_t i = 0; floors->seams.count > 0 && i < 2; i++) {
        const Vec2 shift = surfaces[i]->slot.shift;
        const Vec2 normal = vec_right(vec_unit(vec_sub(b, a)));
        const Quad apron = quad_shifted(quad_make(a, b, sides[i].far[1], sides[i].far[0]), shift);
        floors->seams.items[places[i]] =
            (Seam){vec_add(a, shift),
                   vec_add(b, shift),
                   vec_scale(normal, vec_dot(normal, vec_sub(sides[i].far[0], a)) > 0 ? 1 : -1),
                   apron,
                   quad_bounds(&apron),
                   vec_sub(surfaces[1 - i]->slot.shift, shift),
                   sides[i].surface,
                   sides[1 - i].surface,
                   places[1 - i]};
    }
}

static void add_flight_seams(Floors *floors, int32_t surface)
{
    const Link *link = surface_link(floors, surface);
    const float share = clamp_float(0.49F * flight_run(link), LEAST_APRON, APRON) / flight_run(link);
    for (int32_t end = 0; end < 2; end++) {
        const Vec2 *edge = link->edges[end];
        SeamSide sides[] = {{.surface = link->stops[end].floor}, {.surface = surface}};
        for (int32_t i = 0; i < 2; i++) {
            sides[0].far[i] = share < 1 ? vec_lerp(edge[i], link->edges[1 - end][i], share)
                                        : vec_along(edge[i], link->inward[end], LEAST_APRON);
            sides[1].far[i] = vec_along(edge[i], link->inward[end], -APRON);
        }
        add_seam(floors, edge[0], edge[1], sides);
    }
}

static void add_seams(Floors *floors)
{
    for (const SeamDef *def = floors->seam_defs.items; def < floors->seam_defs.items + floors->seam_defs.count; def++) {
        const Vec2 right = vec_scale(vec_right(vec_unit(vec_sub(def->b, def->a))), def->depth);
        const SeamSide sides[] = {
            {floors_surface_named(floors, def->left), {vec_add(def->a, right), vec_add(def->b, right)}},
            {floors_surface_named(floors, def->right), {vec_sub(def->a, right), vec_sub(def->b, right)}}};
        add_seam(floors, def->a, def->b, sides);
    }
    for (int32_t i = floors->floors.count; i < floors_surface_count(floors); i++)
        if (surface_is_ground(floors, i)) add_flight_seams(floors, i);
}

static bool list_seams(Floors *floors)
{
    add_seams(floors);
    int32_t count = 0;
    for (int32_t i = 0; i < floors_surface_count(floors); i++) {
        Surface *surface = floors_surface(floors, i);
        surface->first_seam = count;
        count += surface->seam_count;
        surface->seam_count = 0;
    }
    if (!ARRAY_RESERVE(floors->memory, floors->seams, count)) return false;
    floors->seams.count = count;
    add_seams(floors);
    return true;
}

static ThrongStatus check_seam(const Floors *floors, const SeamDef *def, Error *error)
{
    Stop unused;
    TRY(make_stop(floors, "left", def->left, def->a, error, &unused));
    TRY(make_stop(floors, "right", def->right, def->b, error, &unused));
    if (def->left == def->right) return FAIL(error, THRONG_ERROR_INVALID, "right: must be another floor than 'left'");
    if (vec_distance(def->a, def->b) < 1e-2F) return FAIL(error, THRONG_ERROR_INVALID, "x2: the seam has no length");
    return THRONG_OK;
}

static ThrongStatus shape_surfaces(Floors *floors, Error *error)
{
    for (int32_t i = 0; i < floors->floors.count; i++) {
        Floor *floor = &floors->floors.items[i];
        const Box box = floor->ground && i != GROUND_FLOOR ? box_common(region_bounds(floor->ground), floors->bounds)
                                                           : floors->bounds;
        if (box.low.x >= box.high.x || box.low.y >= box.high.y)
            return FAIL(error, THRONG_ERROR_NO_ROOM, "floors.%s.shape: lies off the map", floor->surface.name->text);
        floor->surface.bounds = box_grow(box, WALL_MARGIN);
    }
    for (Link *link = floors->links.items; link < floors->links.items + floors->links.count; link++) {
        TRY(shape_link(floors, link, error));
        for (int32_t i = 0; i < link->stop_count; i++) {
            Box *bounds = &floors->floors.items[link->stops[i].floor].surface.bounds;
            *bounds = box_union(*bounds, room_for_end(link, i));
        }
    }
    for (int32_t i = 0; i < floors->seam_defs.count; i++) {
        const ThrongStatus status = check_seam(floors, &floors->seam_defs.items[i], error);
        if (status != THRONG_OK) return error_prefix(error, "seams[%d].", i + 1), status;
    }
    return THRONG_OK;
}

ThrongStatus floors_lay_out(Floors *floors, Error *error)
{
    const Box had = floors->plane;
    TRY(shape_surfaces(floors, error));
    find_slots(floors, true);
    if (!plane_fits(floors->plane)) find_slots(floors, false);
    if (!plane_fits(floors->plane))
        return FAIL(error, THRONG_ERROR_LIMIT,
                    "floors: laid side by side, they and the links would not fit a square of %g",
                    units_length_out(&floors->units, THRONG_MAX_LEVEL_METERS));
    if (had.high.x > had.low.x)
        floors->plane = box_holds(had, floors->plane) && plane_fits(had) ? had : plane_with_room(floors);
    for (int32_t i = 0; i < floors->links.count; i++) shift_stops(floors, &floors->links.items[i]);
    return list_slots(floors) && list_seams(floors) ? THRONG_OK : FAIL_MEMORY(error);
}

ThrongStatus link_lay_out(Floors *floors, Link *link, Error *error, bool *out_fits)
{
    TRY(shape_link(floors, link, error));
    *out_fits = true;
    for (int32_t i = 0; i < link->stop_count; i++)
        *out_fits &= box_holds(floors->floors.items[link->stops[i].floor].surface.bounds, room_for_end(link, i));
    shift_stops(floors, link);

    Surface *surface = &link->surface;
    const Box room = surface_room(floors, link_surface(floors, link));
    const Box last = floors->slots.items[floors->slots.count - 1].box;
    surface->slot = slot_at(room, vec(last.high.x, last.low.y));
    if (floors->slots.count > 1 && surface->slot.box.high.y <= last.high.y &&
        box_holds(floors->plane, box_shifted(surface->bounds, surface->slot.shift)))
        surface->slot.box.high.y = last.high.y;
    else surface->slot = slot_at(room, vec(floors->slots.items[0].box.low.x, last.high.y));
    *out_fits &= box_holds(floors->plane, box_shifted(surface->bounds, surface->slot.shift));
    return reserve_slots(floors) ? THRONG_OK : FAIL_MEMORY(error);
}

void link_list_slot(Floors *floors, const Link *link)
{
    floors->slots.items[floors->slots.count++] = link->surface.slot;
    floors->slot_surfaces.items[floors->slot_surfaces.count++] = link_surface(floors, link);
}
