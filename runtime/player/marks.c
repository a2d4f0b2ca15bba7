#include "player/marks.h"

#include "player/screen.h"
#include "throng.h"

#include <math.h>

enum { BATCH_VERTICES = 3 * 1024, MOST_CORNERS = 8, LEAST_SIDES = 8, MOST_SIDES = 360 };

static const double TURN = 6.283185307179586;
static const double ROUNDNESS = 0.15; /* pixels by which a circle's side may stray from it */

/* In pixels. */
typedef struct MarkVertex {
    double at[2];
    double opacity;
} MarkVertex;

typedef struct MarkPolygon {
    MarkVertex corners[MOST_CORNERS];
    int count;
} MarkPolygon;

typedef struct MarkPainter {
    SDL_Renderer *renderer;
    double size[2];
    double left, top, scale;
    double density;
    double feather; /* pixels over which an edge fades; oversampling needs none */
    SDL_Color color;
    double opacity;
    int count;
    SDL_Vertex vertices[BATCH_VERTICES];
} MarkPainter;

static void flush(MarkPainter *painter)
{
    if (painter->count > 0) SDL_RenderGeometry(painter->renderer, NULL, painter->vertices, painter->count, NULL, 0);
    painter->count = 0;
}

/* Keeps the part where sign * (coordinate - limit) is not negative. */
static MarkPolygon cut(const MarkPolygon *polygon, int axis, double limit, double sign)
{
    MarkPolygon kept = {.count = 0};
    for (int i = 0; i < polygon->count && kept.count < MOST_CORNERS; i++) {
        MarkVertex a = polygon->corners[i];
        MarkVertex b = polygon->corners[(i + 1) % polygon->count];
        double depth_a = sign * (a.at[axis] - limit);
        double depth_b = sign * (b.at[axis] - limit);
        if (depth_a >= 0) kept.corners[kept.count++] = a;
        if ((depth_a >= 0) == (depth_b >= 0) || kept.count == MOST_CORNERS) continue;
        double share = depth_a / (depth_a - depth_b);
        kept.corners[kept.count++] =
            (MarkVertex){{a.at[0] + (b.at[0] - a.at[0]) * share, a.at[1] + (b.at[1] - a.at[1]) * share},
                         a.opacity + (b.opacity - a.opacity) * share};
    }
    return kept;
}

static bool is_on_screen(const MarkPainter *painter, const MarkPolygon *polygon)
{
    for (int i = 0; i < polygon->count; i++)
        for (int axis = 0; axis < 2; axis++)
            if (!(polygon->corners[i].at[axis] >= 0 && polygon->corners[i].at[axis] <= painter->size[axis]))
                return false;
    return true;
}

/* A convex one. It is cut to the screen first, since SDL's software renderer overflows on far corners. */
static void fill(MarkPainter *painter, MarkPolygon polygon)
{
    for (int axis = 0; axis < 2 && !is_on_screen(painter, &polygon); axis++) {
        MarkPolygon half = cut(&polygon, axis, 0, 1);
        polygon = cut(&half, axis, painter->size[axis], -1);
    }
    for (int i = 2; i < polygon.count; i++) {
        if (painter->count == BATCH_VERTICES) flush(painter);
        const MarkVertex *triangle[] = {&polygon.corners[0], &polygon.corners[i - 1], &polygon.corners[i]};
        for (int k = 0; k < 3; k++) {
            SDL_Color color = painter->color;
            color.a = (Uint8)(painter->opacity * triangle[k]->opacity * SDL_ALPHA_OPAQUE);
            painter->vertices[painter->count++] =
                (SDL_Vertex){{(float)triangle[k]->at[0], (float)triangle[k]->at[1]}, color, {0, 0}};
        }
    }
}

static MarkVertex corner_at(const MarkPainter *painter, double x, double y)
{
    return (MarkVertex){{(x - painter->left) * painter->scale, (y - painter->top) * painter->scale}, 1};
}

/* One end of a stroke: a point, and a unit vector across the stroke there. */
typedef struct StrokeEnd {
    MarkVertex center;
    double across[2];
} StrokeEnd;

static MarkVertex beside(StrokeEnd end, double offset, double opacity)
{
    return (MarkVertex){{end.center.at[0] + end.across[0] * offset, end.center.at[1] + end.across[1] * offset},
                        opacity};
}

/* The strip between two offsets, whose opacity runs from the first's to the second's. */
static void strip(MarkPainter *painter, StrokeEnd a, StrokeEnd b, const double offsets[2], const double opacities[2])
{
    if (offsets[0] == offsets[1]) return;
    fill(painter, (MarkPolygon){{beside(a, offsets[0], opacities[0]), beside(b, offsets[0], opacities[0]),
                                 beside(b, offsets[1], opacities[1]), beside(a, offsets[1], opacities[1])},
                                4});
}

static void stroke(MarkPainter *painter, StrokeEnd a, StrokeEnd b, double width)
{
    double solid = fmax(width * painter->density - painter->feather, 0) / 2;
    strip(painter, a, b, (double[]){-solid - painter->feather, -solid}, (double[]){0, 1});
    strip(painter, a, b, (double[]){-solid, solid}, (double[]){1, 1});
    strip(painter, a, b, (double[]){solid, solid + painter->feather}, (double[]){1, 0});
}

static void draw_line(MarkPainter *painter, const ThrongMark *mark)
{
    MarkVertex from = corner_at(painter, mark->x, mark->y);
    MarkVertex to = corner_at(painter, mark->x2, mark->y2);
    double length = hypot(to.at[0] - from.at[0], to.at[1] - from.at[1]);
    if (!(length > 0)) return;
    double x = (from.at[1] - to.at[1]) / length;
    double y = (to.at[0] - from.at[0]) / length;
    stroke(painter, (StrokeEnd){from, {x, y}}, (StrokeEnd){to, {x, y}}, mark->width);
}

static void draw_circle(MarkPainter *painter, const ThrongMark *mark)
{
    MarkVertex center = corner_at(painter, mark->x, mark->y);
    bool filled = mark->shape == THRONG_MARK_DISC;
    double radius = fmax(mark->radius * painter->scale - (filled ? painter->feather / 2 : 0), 0);
    int sides = (int)fmin(fmax(TURN * sqrt(radius / (8 * ROUNDNESS)), LEAST_SIDES), MOST_SIDES);
    StrokeEnd before = {{{center.at[0] + radius, center.at[1]}, 1}, {1, 0}};
    for (int side = 1; side <= sides; side++) {
        StrokeEnd end = {center, {cos(TURN * side / sides), sin(TURN * side / sides)}};
        end.center = beside(end, radius, 1);
        if (filled) {
            fill(painter, (MarkPolygon){{center, before.center, end.center}, 3});
            strip(painter, before, end, (double[]){0, painter->feather}, (double[]){1, 0});
        } else {
            stroke(painter, before, end, mark->width);
        }
        before = end;
    }
}

static void draw_mark(MarkPainter *painter, const ThrongMark *mark)
{
    painter->color = api_color(mark->color);
    painter->opacity = fmin(fmax(mark->opacity, 0), 1);
    MarkVertex first = corner_at(painter, mark->x, mark->y);
    MarkVertex second = corner_at(painter, mark->x2, mark->y2);
    switch (mark->shape) {
    case THRONG_MARK_LINE: draw_line(painter, mark); break;
    case THRONG_MARK_RING:
    case THRONG_MARK_DISC: draw_circle(painter, mark); break;
    case THRONG_MARK_TRIANGLE:
        fill(painter, (MarkPolygon){{first, second, corner_at(painter, mark->x3, mark->y3)}, 3});
        break;
    case THRONG_MARK_BOX:
        fill(painter,
             (MarkPolygon){
                 {first, corner_at(painter, mark->x2, mark->y), second, corner_at(painter, mark->x, mark->y2)}, 4});
        break;
    default: break;
    }
}

int marks_draw(lua_State *lua)
{
    const Screen *screen = screen_check(lua, 1);
    const ThrongMark *marks = api_check_address(lua, 2);
    int count = luaL_checkint(lua, 3);
    SDL_Point size = screen_pixels(screen);
    MarkPainter painter;
    SDL_memset(&painter, 0, offsetof(MarkPainter, vertices));
    painter.renderer = screen->renderer;
    painter.size[0] = size.x;
    painter.size[1] = size.y;
    painter.left = luaL_checknumber(lua, 4);
    painter.top = luaL_checknumber(lua, 5);
    painter.scale = luaL_checknumber(lua, 6);
    painter.density = screen_density(screen);
    painter.feather = screen->oversampling > 1 ? 0 : 1;
    SDL_SetRenderDrawBlendMode(screen->renderer, SDL_BLENDMODE_BLEND);
    for (int i = 0; i < count; i++) draw_mark(&painter, &marks[i]);
    flush(&painter);
    return 0;
}
