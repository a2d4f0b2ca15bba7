#include "player/marks.h"

#include "player/screen.h"
#include "throng.h"

#include <math.h>

enum { BATCH_VERTICES = 3 * 1024, MOST_CORNERS = 8, LEAST_SIDES = 8, MOST_SIDES = 360 };

static const double TURN = 6.283185307179586;
static const double ROUNDNESS = 0.15; /* pixels by which a circle's side may stray from it */

/* In pixels. */
typedef struct Corner {
    double at[2];
    double opacity;
} Corner;

typedef struct Polygon {
    Corner corners[MOST_CORNERS];
    int count;
} Polygon;

typedef struct Plotter {
    SDL_Renderer *renderer;
    double size[2];
    double left, top, scale;
    double density;
    double feather; /* pixels over which an edge fades; oversampling needs none */
    SDL_Color color;
    double opacity;
    int count;
    SDL_Vertex vertices[BATCH_VERTICES];
} Plotter;

static void flush(Plotter *plotter)
{
    if (plotter->count > 0) SDL_RenderGeometry(plotter->renderer, NULL, plotter->vertices, plotter->count, NULL, 0);
    plotter->count = 0;
}

/* Keeps the part where sign * (coordinate - limit) is not negative. */
static Polygon cut(const Polygon *polygon, int axis, double limit, double sign)
{
    Polygon kept = {.count = 0};
    for (int i = 0; i < polygon->count && kept.count < MOST_CORNERS; i++) {
        Corner a = polygon->corners[i];
        Corner b = polygon->corners[(i + 1) % polygon->count];
        double depth_a = sign * (a.at[axis] - limit);
        double depth_b = sign * (b.at[axis] - limit);
        if (depth_a >= 0) kept.corners[kept.count++] = a;
        if ((depth_a >= 0) == (depth_b >= 0) || kept.count == MOST_CORNERS) continue;
        double share = depth_a / (depth_a - depth_b);
        kept.corners[kept.count++] =
            (Corner){{a.at[0] + (b.at[0] - a.at[0]) * share, a.at[1] + (b.at[1] - a.at[1]) * share},
                     a.opacity + (b.opacity - a.opacity) * share};
    }
    return kept;
}

static bool is_on_screen(const Plotter *plotter, const Polygon *polygon)
{
    for (int i = 0; i < polygon->count; i++)
        for (int axis = 0; axis < 2; axis++)
            if (!(polygon->corners[i].at[axis] >= 0 && polygon->corners[i].at[axis] <= plotter->size[axis]))
                return false;
    return true;
}

/* A convex one. It is cut to the screen first, since SDL's software renderer overflows on far corners. */
static void fill(Plotter *plotter, Polygon polygon)
{
    for (int axis = 0; axis < 2 && !is_on_screen(plotter, &polygon); axis++) {
        Polygon half = cut(&polygon, axis, 0, 1);
        polygon = cut(&half, axis, plotter->size[axis], -1);
    }
    for (int i = 2; i < polygon.count; i++) {
        if (plotter->count == BATCH_VERTICES) flush(plotter);
        const Corner *triangle[] = {&polygon.corners[0], &polygon.corners[i - 1], &polygon.corners[i]};
        for (int k = 0; k < 3; k++) {
            SDL_Color color = plotter->color;
            color.a = (Uint8)(plotter->opacity * triangle[k]->opacity * SDL_ALPHA_OPAQUE);
            plotter->vertices[plotter->count++] =
                (SDL_Vertex){{(float)triangle[k]->at[0], (float)triangle[k]->at[1]}, color, {0, 0}};
        }
    }
}

static Corner corner_at(const Plotter *plotter, double x, double y)
{
    return (Corner){{(x - plotter->left) * plotter->scale, (y - plotter->top) * plotter->scale}, 1};
}

/* One end of a stroke: a point, and a unit vector across the stroke there. */
typedef struct Nib {
    Corner center;
    double across[2];
} Nib;

static Corner beside(Nib nib, double offset, double opacity)
{
    return (Corner){{nib.center.at[0] + nib.across[0] * offset, nib.center.at[1] + nib.across[1] * offset}, opacity};
}

/* The strip between two offsets, whose opacity runs from the first's to the second's. */
static void strip(Plotter *plotter, Nib a, Nib b, const double offsets[2], const double opacities[2])
{
    if (offsets[0] == offsets[1]) return;
    fill(plotter, (Polygon){{beside(a, offsets[0], opacities[0]), beside(b, offsets[0], opacities[0]),
                             beside(b, offsets[1], opacities[1]), beside(a, offsets[1], opacities[1])},
                            4});
}

static void stroke(Plotter *plotter, Nib a, Nib b, double width)
{
    double solid = fmax(width * plotter->density - plotter->feather, 0) / 2;
    strip(plotter, a, b, (double[]){-solid - plotter->feather, -solid}, (double[]){0, 1});
    strip(plotter, a, b, (double[]){-solid, solid}, (double[]){1, 1});
    strip(plotter, a, b, (double[]){solid, solid + plotter->feather}, (double[]){1, 0});
}

static void draw_line(Plotter *plotter, const ThrongMark *mark)
{
    Corner from = corner_at(plotter, mark->x, mark->y);
    Corner to = corner_at(plotter, mark->x2, mark->y2);
    double length = hypot(to.at[0] - from.at[0], to.at[1] - from.at[1]);
    if (!(length > 0)) return;
    double x = (from.at[1] - to.at[1]) / length;
    double y = (to.at[0] - from.at[0]) / length;
    stroke(plotter, (Nib){from, {x, y}}, (Nib){to, {x, y}}, mark->width);
}

static void draw_circle(Plotter *plotter, const ThrongMark *mark)
{
    Corner center = corner_at(plotter, mark->x, mark->y);
    bool filled = mark->shape == THRONG_MARK_DISC;
    double radius = fmax(mark->radius * plotter->scale - (filled ? plotter->feather / 2 : 0), 0);
    int sides = (int)fmin(fmax(TURN * sqrt(radius / (8 * ROUNDNESS)), LEAST_SIDES), MOST_SIDES);
    Nib before = {{{center.at[0] + radius, center.at[1]}, 1}, {1, 0}};
    for (int side = 1; side <= sides; side++) {
        Nib nib = {center, {cos(TURN * side / sides), sin(TURN * side / sides)}};
        nib.center = beside(nib, radius, 1);
        if (filled) {
            fill(plotter, (Polygon){{center, before.center, nib.center}, 3});
            strip(plotter, before, nib, (double[]){0, plotter->feather}, (double[]){1, 0});
        } else {
            stroke(plotter, before, nib, mark->width);
        }
        before = nib;
    }
}

static void draw_mark(Plotter *plotter, const ThrongMark *mark)
{
    plotter->color = host_color(mark->color);
    plotter->opacity = fmin(fmax(mark->opacity, 0), 1);
    Corner first = corner_at(plotter, mark->x, mark->y);
    Corner second = corner_at(plotter, mark->x2, mark->y2);
    switch (mark->shape) {
    case THRONG_MARK_LINE: draw_line(plotter, mark); break;
    case THRONG_MARK_RING:
    case THRONG_MARK_DISC: draw_circle(plotter, mark); break;
    case THRONG_MARK_TRIANGLE:
        fill(plotter, (Polygon){{first, second, corner_at(plotter, mark->x3, mark->y3)}, 3});
        break;
    case THRONG_MARK_BOX:
        fill(plotter,
             (Polygon){{first, corner_at(plotter, mark->x2, mark->y), second, corner_at(plotter, mark->x, mark->y2)},
                       4});
        break;
    default: break;
    }
}

int marks_draw(lua_State *lua)
{
    const Screen *screen = screen_check(lua, 1);
    const ThrongMark *marks = host_check_address(lua, 2);
    int count = luaL_checkint(lua, 3);
    SDL_Point size = screen_pixels(screen);
    Plotter plotter;
    SDL_memset(&plotter, 0, offsetof(Plotter, vertices));
    plotter.renderer = screen->renderer;
    plotter.size[0] = size.x;
    plotter.size[1] = size.y;
    plotter.left = luaL_checknumber(lua, 4);
    plotter.top = luaL_checknumber(lua, 5);
    plotter.scale = luaL_checknumber(lua, 6);
    plotter.density = screen_density(screen);
    plotter.feather = screen->oversampling > 1 ? 0 : 1;
    SDL_SetRenderDrawBlendMode(screen->renderer, SDL_BLENDMODE_BLEND);
    for (int i = 0; i < count; i++) draw_mark(&plotter, &marks[i]);
    flush(&plotter);
    return 0;
}
