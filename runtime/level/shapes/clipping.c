#include "level/shapes/clipping.h"

#include <stdlib.h>

#include "level/shapes/shapes.h"

static const double HAIR = 1e-4;       /* m: edges that are nearer to each other are one */
static const float THINNEST = 1e-3F;   /* m */
static const float DISC_ERROR = 0.01F; /* m by which a disc's polygon may fall short */
enum { FEWEST_DISC_CORNERS = 16, MOST_DISC_CORNERS = 256 };

/* ---- Lists of shapes ---- */

static void add_coordinates(ShapeList *list, double x, double y)
{
    list->failed |= !ARRAY_PUSH(list->memory, list->coordinates, x + (double)list->shift.x * list->units->meter) ||
                    !ARRAY_PUSH(list->memory, list->coordinates, y + (double)list->shift.y * list->units->meter);
}

static void add_corners(ShapeList *list, ThrongShapeType type, const Vec2 *corners, int32_t count)
{
    enum { MOST_CHECKED = 4 };
    const int32_t first = list->coordinates.count;
    for (int32_t i = 0; i < count; i++)
        add_coordinates(list, units_x_out(list->units, corners[i].x), units_y_out(list->units, corners[i].y));
    if (list->failed) return;
    const ThrongShape shape = {type, count, .points = list->coordinates.items + first};
    /* Far from the origin, rounding can take a sliver's area. */
    PieceList trial = {(Piece[1]){{0}}, (Vec2[MOST_CHECKED]){{0}}, 0, 0};
    Error unused;
    if (count <= MOST_CHECKED && shape_add_pieces(&shape, list->units, &unused, &trial) != THRONG_OK)
        list->coordinates.count = first;
    else list->failed |= !ARRAY_PUSH(list->memory, list->shapes, shape);
}

void shape_list_add_line(ShapeList *list, Vec2 from, Vec2 to)
{
    if (vec_distance(from, to) > THINNEST) add_corners(list, THRONG_SHAPE_LINE, (Vec2[]){from, to}, 2);
}

void shape_list_add_shape(ShapeList *list, const ThrongShape *shape)
{
    ThrongShape moved = *shape;
    moved.x += (double)list->shift.x * list->units->meter;
    moved.y += (double)list->shift.y * list->units->meter;
    for (size_t i = 0; shape_has_points(shape) && i < (size_t)shape->point_count; i++)
        add_coordinates(list, shape->points[2 * i], shape->points[2 * i + 1]);
    list->failed |= !ARRAY_PUSH(list->memory, list->shapes, moved);
}

void shape_list_add_piece(ShapeList *list, const Piece *piece)
{
    const Units *units = list->units;
    if (piece->corner_count > 1)
        add_corners(list, piece->corner_count == 2 ? THRONG_SHAPE_LINE : THRONG_SHAPE_POLYGON, piece->corners,
                    piece->corner_count);
    else if (piece->radius > 0)
        shape_list_add_shape(list, &(ThrongShape){THRONG_SHAPE_CIRCLE, .x = units_x_out(units, piece->corners->x),
                                                  .y = units_y_out(units, piece->corners->y),
                                                  .radius = units_length_out(units, piece->radius)});
}

ThrongStatus shape_list_finish(ShapeList *list, Error *error, Region **out_region)
{
    *out_region = NULL;
    ThrongStatus status = list->failed ? FAIL_MEMORY(error) : THRONG_OK;
    for (int32_t i = 0, used = 0; status == THRONG_OK && i < list->shapes.count; i++) {
        ThrongShape *shape = &list->shapes.items[i];
        if (!shape_has_points(shape)) continue;
        shape->points = list->coordinates.items + used;
        used += 2 * shape->point_count;
    }
    if (status == THRONG_OK && list->shapes.count > 0)
        status = region_create(list->memory, list->units, list->shapes.items, list->shapes.count, error, out_region);
    ARRAY_FREE(list->memory, list->shapes);
    ARRAY_FREE(list->memory, list->coordinates);
    return status;
}

/* ---- The sweep ---- */

void clipper_add_polygon(Clipper *clipper, int32_t layer, const Vec2 *corners, int32_t count)
{
    double area = 0;
    for (int32_t i = 1; i + 1 < count; i++)
        area += vec_cross(vec_sub(corners[i], corners[0]), vec_sub(corners[i + 1], corners[0]));
    for (int32_t i = 0; i < count; i++) {
        const Vec2 from = corners[i];
        const Vec2 to = corners[(i + 1) % count];
        if (from.y == to.y) continue;
        const Vec2 top = from.y < to.y ? from : to;
        const ClipEdge edge = {top.x,
                               top.y,
                               max_float(from.y, to.y),
                               ((double)to.x - from.x) / ((double)to.y - from.y),
                               layer,
                               (from.y < to.y) == (area < 0) ? 1 : -1,
                               .right = -1};
        clipper->out->failed |= !ARRAY_PUSH(clipper->out->memory, clipper->edges, edge);
    }
}

void clipper_add_box(Clipper *clipper, int32_t layer, Box box)
{
    clipper_add_polygon(clipper, layer, quad_of_box(box).corners, 4);
}

void clipper_add_piece(Clipper *clipper, int32_t layer, const Piece *piece)
{
    if (piece->corner_count > 2) clipper_add_polygon(clipper, layer, piece->corners, piece->corner_count);
    if (piece->radius == 0) return;
    Vec2 corners[MOST_DISC_CORNERS];
    const int32_t needed = 4 * (int32_t)(PI / 4 * sqrtf(piece->radius / (2 * DISC_ERROR)) + 1);
    const int32_t count = clamp_int(needed, FEWEST_DISC_CORNERS, MOST_DISC_CORNERS);
    for (int32_t i = 0; i < count; i++)
        corners[i] = vec_along(piece->corners[0], vec_from_angle(2 * PI * (float)i / (float)count), piece->radius);
    clipper_add_polygon(clipper, layer, corners, count);
}

static double x_at(const ClipEdge *edge, double y) { return edge->x + edge->slope * (y - edge->top); }

/* A total order, so that any sort gives the same. */
static int compare_tops(const void *first, const void *second)
{
    const ClipEdge *a = first;
    const ClipEdge *b = second;
    const double keys[][2] = {{a->top, b->top},       {a->x, b->x},         {a->slope, b->slope},
                              {a->bottom, b->bottom}, {a->layer, b->layer}, {a->winding, b->winding}};
    for (int32_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* A slab of the plane, in which no edge begins, ends or crosses another. */
typedef struct Slab {
    Clipper *clipper;
    int32_t *active; /* edges, from left to right */
    int32_t count;
    double top, bottom;
} Slab;

static void close_trapezoid(const Slab *slab, ClipEdge *left)
{
    if (left->right < 0) return;
    const ClipEdge *right = &slab->clipper->edges.items[left->right];
    const double ys[] = {left->right_top, slab->top};
    left->right = -1;
    Vec2 corners[4];
    for (int32_t i = 0; i < 2; i++) {
        corners[i] = vec((float)x_at(left, ys[i]), (float)ys[i]);
        corners[3 - i] = vec(max_float((float)x_at(right, ys[i]), corners[i].x), (float)ys[i]);
    }
    if (max_float(corners[3].x - corners[0].x, corners[2].x - corners[1].x) > THINNEST && ys[1] - ys[0] > HAIR)
        add_corners(slab->clipper->out, THRONG_SHAPE_POLYGON, corners, 4);
}

/* The order changes little from slab to slab. The slab then ends where two neighbours first cross. */
static void sort_slab(Slab *slab)
{
    const ClipEdge *edges = slab->clipper->edges.items;
    const double y = fmin(slab->top + HAIR, (slab->top + slab->bottom) / 2);
    for (int32_t i = 1; i < slab->count; i++) {
        const int32_t edge = slab->active[i];
        int32_t at = i;
        for (; at > 0 && x_at(&edges[slab->active[at - 1]], y) > x_at(&edges[edge], y); at--)
            slab->active[at] = slab->active[at - 1];
        slab->active[at] = edge;
    }
    for (int32_t i = 1; i < slab->count; i++) {
        const ClipEdge *left = &edges[slab->active[i - 1]];
        const ClipEdge *right = &edges[slab->active[i]];
        if (x_at(left, slab->bottom) <= x_at(right, slab->bottom) + HAIR) continue;
        slab->bottom = y + (x_at(right, y) - x_at(left, y)) / (left->slope - right->slope);
    }
}

static bool coincide(const Slab *slab, const ClipEdge *a, const ClipEdge *b)
{
    return fabs(x_at(a, slab->top) - x_at(b, slab->top)) < HAIR &&
           fabs(x_at(a, slab->bottom) - x_at(b, slab->bottom)) < HAIR;
}

/* A trapezoid goes on for as long as it has the same two sides. */
static void fill_slab(const Slab *slab, ClipRule *rule)
{
    ClipEdge *edges = slab->clipper->edges.items;
    int32_t windings[CLIP_LAYERS] = {0};
    ClipEdge *left = NULL;
    for (int32_t i = 0; i < slab->count; i++) {
        ClipEdge *edge = &edges[slab->active[i]];
        edge->goes_on = false;
        windings[edge->layer] += edge->winding;
        if (i + 1 < slab->count && coincide(slab, edge, &edges[slab->active[i + 1]])) continue;
        uint32_t layers = 0;
        for (uint32_t layer = 0; layer < CLIP_LAYERS; layer++)
            if (slab->clipper->even_odd >> layer & 1U ? windings[layer] % 2 : windings[layer]) layers |= 1U << layer;
        if (rule(layers) == (left != NULL)) continue;
        if (left && left->right != slab->active[i]) {
            close_trapezoid(slab, left);
            left->right = slab->active[i];
            left->right_top = slab->top;
        }
        if (left) left->goes_on = true;
        left = left ? NULL : edge;
    }
    for (int32_t i = 0; i < slab->count; i++)
        if (!edges[slab->active[i]].goes_on) close_trapezoid(slab, &edges[slab->active[i]]);
}

static void drop_ended_edges(Slab *slab)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < slab->count; i++) {
        ClipEdge *edge = &slab->clipper->edges.items[slab->active[i]];
        if (edge->bottom > slab->top) slab->active[kept++] = slab->active[i];
        else close_trapezoid(slab, edge);
    }
    slab->count = kept;
}

void clipper_run(Clipper *clipper, ClipRule *rule)
{
    const ClipEdge *edges = clipper->edges.items;
    const int32_t count = clipper->edges.count;
    Slab slab = {clipper, NEW(clipper->out->memory, int32_t, count + 1), .count = 0};
    clipper->out->failed |= !slab.active;
    if (count > 0) qsort(clipper->edges.items, (size_t)count, sizeof *edges, compare_tops);
    for (int32_t next = 0; !clipper->out->failed && (next < count || slab.count > 0);) {
        if (slab.count == 0) slab.top = edges[next].top;
        while (next < count && edges[next].top <= slab.top) slab.active[slab.count++] = next++;
        slab.bottom = next < count ? edges[next].top : INFINITY;
        for (int32_t i = 0; i < slab.count; i++) slab.bottom = fmin(slab.bottom, edges[slab.active[i]].bottom);
        sort_slab(&slab);
        fill_slab(&slab, rule);
        slab.top = slab.bottom;
        drop_ended_edges(&slab);
    }
    memory_free(clipper->out->memory, slab.active);
    ARRAY_FREE(clipper->out->memory, clipper->edges);
}

/* ---- Quadrilaterals ---- */

Quad quad_make(Vec2 a, Vec2 b, Vec2 c, Vec2 d)
{
    return vec_cross(vec_sub(c, a), vec_sub(d, b)) > 0 ? (Quad){{a, b, c, d}} : (Quad){{a, d, c, b}};
}

Quad quad_shifted(Quad quad, Vec2 shift)
{
    for (int32_t i = 0; i < 4; i++) quad.corners[i] = vec_add(quad.corners[i], shift);
    return quad;
}

Box quad_bounds(const Quad *quad)
{
    Box box = box_around(quad->corners[0], 0);
    for (int32_t i = 1; i < 4; i++) box = box_union(box, box_around(quad->corners[i], 0));
    return box;
}

static float side_depth(const Quad *quad, int32_t side, Vec2 point)
{
    const Vec2 from = quad->corners[side];
    return vec_cross(vec_unit(vec_sub(quad->corners[(side + 1) % 4], from)), vec_sub(point, from));
}

bool quad_is_convex(const Quad *quad)
{
    for (int32_t side = 0; side < 4; side++)
        if (side_depth(quad, side, quad->corners[(side + 2) % 4]) < THINNEST) return false;
    return true;
}

float quad_depth(const Quad *quad, Vec2 point)
{
    float depth = INFINITY;
    for (int32_t side = 0; side < 4; side++) depth = min_float(depth, side_depth(quad, side, point));
    return depth;
}

bool quad_clip_line(const Quad *quad, Vec2 from, Vec2 to, float inset, float out_shares[2])
{
    out_shares[0] = 0;
    out_shares[1] = 1;
    for (int32_t side = 0; side < 4; side++) {
        const float first = side_depth(quad, side, from) - inset;
        const float second = side_depth(quad, side, to) - inset;
        if (first <= 0 && second <= 0) return false;
        if (first < 0) out_shares[0] = max_float(out_shares[0], first / (first - second));
        if (second < 0) out_shares[1] = min_float(out_shares[1], first / (first - second));
    }
    return out_shares[0] < out_shares[1];
}
