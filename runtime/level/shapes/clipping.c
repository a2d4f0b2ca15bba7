#include "level/shapes/clipping.h"

#include "base/core/sort.h"
#include "level/shapes/quadrilateral.h"

static const double HAIR = 1e-4;       /* m: edges that are nearer to each other are one */
static const float DISC_ERROR = 0.01F; /* m by which a disc's polygon may fall short */
enum { FEWEST_DISC_CORNERS = 16, MOST_DISC_CORNERS = 256 };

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
    if (max_float(corners[3].x - corners[0].x, corners[2].x - corners[1].x) > THINNEST_SHAPE && ys[1] - ys[0] > HAIR)
        shape_list_add_polygon(slab->clipper->out, corners, 4);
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
    sort_items(clipper->edges.items, count, sizeof *edges, compare_tops);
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
