/* A solved field as its readers see it: a code for each cell. */
#ifndef THRONG_EIKONAL_FLOW_MAP_H
#define THRONG_EIKONAL_FLOW_MAP_H

#include "nav/eikonal/leeway.h"

typedef enum Flow {
    FLOW_ONWARD,     /* with a direction */
    FLOW_NEAR,       /* with a direction, and the goal is at most about FLOW_NEAR_METRES away by this way */
    FLOW_AT_GOAL,    /* inside the goal, or as near as the body can get to one that lies in or against a wall */
    FLOW_PENDING,    /* not solved yet, or not for ground that has been cleared since */
    FLOW_UNREACHABLE /* as the level stood when the field was solved */
} Flow;

#define FLOW_NEAR_METRES 3.0F

/* The common case of fields_flow, for the inner loop: one byte a cell, row by row. A code below FLOW_HEADINGS is
 * FLOW_ONWARD at the angle code * 2 pi / FLOW_HEADINGS; for any other, ask fields_flow. */
enum { FLOW_HEADINGS = 240 };

/* The codes that follow the headings. */
enum {
    CODE_SIDE = FLOW_HEADINGS,         /* plus 0 to 3: the next node lies east, south, west or north */
    CODE_PASSAGE = CODE_SIDE + 4,      /* the next node is off the grid, or connected to this one */
    CODE_NEAR_SIDE = CODE_PASSAGE + 1, /* the same two, near the goal */
    CODE_NEAR_PASSAGE = CODE_NEAR_SIDE + 4,
    CODE_LAST = CODE_NEAR_PASSAGE + 1, /* in the goal, or one straight step from it */
    CODE_CUT_OFF,
    CODE_BLOCKED,
    CODE_PENDING
};

typedef struct FlowMap {
    const uint8_t *codes; /* never NULL: an unsolved field has one cell, and a scale of 0 */
    /* The same, but with headings beside walls and corners too, which serve a body that slides along walls. Four bytes
     * may be read at any cell of either. */
    const uint8_t *rough;
    const Leeway *leeways; /* by square, row by row; never NULL */
    float spread;          /* m; see spread_of */
    Vec2 origin;
    float cells_per_metre;
    int32_t width, height;
} FlowMap;

static inline int32_t flow_cell(const FlowMap *map, Vec2 point)
{
    const int32_t column = clamp_int((int32_t)((point.x - map->origin.x) * map->cells_per_metre), 0, map->width - 1);
    const int32_t row = clamp_int((int32_t)((point.y - map->origin.y) * map->cells_per_metre), 0, map->height - 1);
    return row * map->width + column;
}

/* The heading that the field gives at a point, bent to a line of the walker's own. */
static inline Vec2 flow_own_line(const FlowMap *map, const OwnLine *line, Vec2 point, Vec2 heading)
{
    const int32_t cell = flow_cell(map, point);
    const int32_t column = cell % map->width / LEEWAY_CELLS;
    const int32_t row = cell / map->width / LEEWAY_CELLS;
    const Leeway leeway = map->leeways[row * ((map->width - 1) / LEEWAY_CELLS + 1) + column];
    if (line->spread == 0 || map->cells_per_metre == 0) return heading;
    const Vec2 center =
        vec_along(map->origin, vec((float)column + 0.5F, (float)row + 0.5F), LEEWAY_CELLS / map->cells_per_metre);
    const Vec2 corner = vec_add(vec_sub(center, point), vec(leeway_metres(leeway, 0), leeway_metres(leeway, 1)));
    const Vec2 round = line_round_corner(line, heading, corner, leeway_metres(leeway, LEEWAY_ROOM_BYTE));
    return round.x == heading.x && (leeway & LEEWAY_OPEN) ? line_meander(line, heading) : round;
}

static inline Vec2 flow_heading(int32_t code) { return vec_from_angle((float)code * (2 * PI / FLOW_HEADINGS)); }
static inline uint8_t flow_code(const FlowMap *map, Vec2 point) { return map->codes[flow_cell(map, point)]; }
static inline uint8_t flow_rough_code(const FlowMap *map, Vec2 point) { return map->rough[flow_cell(map, point)]; }

#endif
