/* How far the users of a field may stray from its shortest ways, so that each has a line of its own. A walker has a
 * lane: it passes every corner at that share of the room beside it. On open ground it meanders a little as well. */
#ifndef THRONG_EIKONAL_LEEWAY_H
#define THRONG_EIKONAL_LEEWAY_H

#include "base/core/maths.h"

/* Of a square of cells. From the lowest byte up: x and y of the next corner, from the square's centre; the room beside
 * that corner, negative if it is passed with the corner on the left; and flags. The first three are signed. */
typedef uint32_t Leeway;

static const Leeway NO_LEEWAY = 0;

enum { FEWEST_TO_SPREAD = 12 }; /* without a whole field, since that costs looks at the walls */
enum { LEEWAY_CELLS = 4, LEEWAY_ROOM_BYTE = 2 };

#define LEEWAY_UNIT 0.125F       /* m */
#define LEEWAY_OPEN (1U << 24U)  /* no wall or other ground lies in the squares around */
#define LEAST_BERTH 0.15F        /* m between a body and a corner, in the innermost lane */
#define ROOM_USED 0.88F          /* the outermost lane keeps off the far wall */
#define STEEPEST_BERTH 0.985F    /* the sine of the widest angle between a heading and the corner that it rounds */
#define BEHIND_CORNER 0.1F       /* the sine of the angle by which a heading may seem to cut its corner */
#define MEANDER 0.07F            /* rad at most, for each metre of spread */
#define MEANDER_SPREAD 2.0F      /* m, beyond which it grows no more */
#define LANE_HASH 0x9E3779B9U    /* times a slot, is its lane as a share of 2^32: evenly spread for any run of slots */
#define MEANDER_HASH 0xC13FA9A9U /* likewise its phase */
#define MEANDER_RATE (UINT32_MAX / (50 * THRONG_TICKS_PER_SECOND)) /* of the phase, a tick */

/* m: how widely so many spread where there is room. Somebody alone takes the shortest way. */
static inline float spread_of(int32_t users) { return 0.35F * sqrtf((float)max_int(users - 1, 0)); }

static inline float leeway_metres(Leeway leeway, uint32_t byte)
{
    return (float)(int8_t)(leeway >> 8 * byte) * LEEWAY_UNIT;
}

/* Who walks, and among how many. */
typedef struct OwnLine {
    uint32_t slot, tick;
    float radius, spread;
} OwnLine;

static inline float line_lane(const OwnLine *line) { return (float)(line->slot * LANE_HASH >> 8U) * 0x1p-24F; }

/* From the centre of the body. `room` is signed as in a Leeway. */
static inline float line_berth(const OwnLine *line, float room)
{
    const float lane = line_lane(line);
    const float width = clamp_float(ROOM_USED * fabsf(room) - 2 * (line->radius + LEAST_BERTH), 0, line->spread);
    return line->radius + LEAST_BERTH + width * (room > 0 ? lane : 1 - lane);
}

static inline Vec2 line_meander(const OwnLine *line, Vec2 heading)
{
    const int32_t phase = (int32_t)(line->slot * MEANDER_HASH + line->tick * MEANDER_RATE);
    const float turn = (fabsf((float)phase) * 0x1p-30F - 1) * MEANDER * min_float(line->spread, MEANDER_SPREAD);
    return vec_turn(vec(1 - 0.5F * turn * turn, turn), heading);
}

/* The heading, unless that would pass the corner at that offset too closely: then the tangent to the line's berth. */
static inline Vec2 line_round_corner(const OwnLine *line, Vec2 heading, Vec2 corner, float room)
{
    const float side = room > 0 ? 1 : -1;
    const float distance = vec_length(corner);
    const float aside = side * vec_cross(heading, corner);
    const float berth = line_berth(line, room);
    if (room == 0 || vec_dot(heading, corner) <= 0 || aside <= -BEHIND_CORNER * distance ||
        aside >= min_float(berth, STEEPEST_BERTH * distance))
        return heading;
    const float sine = min_float(berth / distance, STEEPEST_BERTH);
    return vec_turn(vec(sqrtf(1 - sine * sine), -side * sine), vec_scale(corner, 1 / distance));
}

#endif
