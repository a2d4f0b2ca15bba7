/* The floors of a level, and the links and seams between them.
 *
 * Each floor and each link has a surface: a slot of the level's plane, which lies clear of all others. So no kernel
 * knows of floors, and only what speaks to the host converts. A level that is flat has no Floors at all. */
#ifndef THRONG_FLOORS_FLOORS_H
#define THRONG_FLOORS_FLOORS_H

#include "crowd/defs/names.h"
#include "level/shapes/quadrilateral.h"
#include "level/shapes/region.h"
#include "level/walls/crossing.h"

enum { NO_SURFACE = -1, GROUND_FLOOR = 0, MOST_RIDERS = 200 /* of a lift */ };

/* In the scene's unit, as the host gave it. It is shared by reference count. */
typedef struct HeightGrid {
    int32_t references, columns, rows;
    double x, y, cell;
    float values[];
} HeightGrid;

typedef enum SurfaceWall {
    WALL_OFF_GROUND, /* all that is not its ground */
    WALL_EDGE,       /* round it, for eyes and flyers too */
    SURFACE_WALLS
} SurfaceWall;

/* What floors and links have alike. */
typedef struct Surface {
    Name *name;
    uint64_t hash; /* of its def */
    PlaneSlot slot;
    Box bounds; /* real, with a margin of wall */
    int32_t first_seam, seam_count;
    Region *walls[SURFACE_WALLS];   /* in the plane, or NULL */
    int32_t handles[SURFACE_WALLS]; /* of those in the level, or 0 */
} Surface;

typedef struct Floor {
    Surface surface;
    Region *ground; /* real; NULL for all of the level */
    HeightGrid *heights;
    double z; /* in the scene's unit */
    bool even_odd;
} Floor;

/* As the host gave it. */
typedef struct LinkEnd {
    double x, y, x2, y2;
    Name *floor;
} LinkEnd;

/* Snapshots hold these numbers. */
typedef enum RideStage {
    RIDE_NONE,
    RIDE_WAITING, /* for its turn; it walks on while there is room ahead */
    RIDE_CALLED,  /* it has its turn, and walks up to its place */
    RIDE_RIDING
} RideStage;

/* Someone who takes a lift or a link from point to point, or waits to. */
typedef struct Rider {
    ThrongAgentId agent;
    uint64_t target;  /* the hash of where it was going when it came */
    uint32_t since;   /* the tick at which it came, or was called, or set off */
    int32_t from, to; /* stops */
    int32_t place;    /* in the car */
    uint8_t stage;    /* RideStage */
    bool finished;    /* its script has */
} Rider;

/* Where a lift stops, or an end of a link from point to point. */
typedef struct Stop {
    int32_t floor;
    Vec2 at; /* in the plane */
    float z;
} Stop;

/* Snapshots hold these numbers. */
typedef enum CarStage { CAR_IDLE, CAR_MOVING, CAR_UNLOADING, CAR_LOADING } CarStage;

/* What carries riders. A link from point to point has one too, which takes one person. */
typedef struct Car {
    Vec2 offset; /* real, from where its slot has it */
    float z;
    Vec2 step; /* these two in the last tick */
    float climb;
    int32_t stop;      /* that it is at, or makes for */
    int32_t direction; /* through the list of stops: 1, -1, or 0 while nobody has a claim on it */
    uint32_t until;    /* the tick at which its doors give up waiting */
    uint8_t stage;     /* CarStage */
    ARRAY(Rider) riders;
    float wait; /* the metres that ways count for its queue */
} Car;

typedef struct Link {
    Surface surface;
    ThrongLinkType type;
    LinkEnd ends[2];
    Region *shape; /* a lift's; real */
    const NameList *floors, *by;
    int32_t capacity;
    float speed, duration, cost; /* m/s, s and m */
    uint8_t pass;
    bool open, declared_open, both_ways, scripted;
    uint64_t declared; /* the hash that the last scene gave it; 0 for one that a call has made */
    Car car;

    /* Laid out from the above. A flight is a stair, a ramp or an escalator. */
    Stop *stops; /* by z for a lift; a flight has the middles of its edges */
    int32_t stop_count;
    Vec2 edges[2][2]; /* a flight's, real; the first points of the two lie on one side */
    Vec2 inward[2];   /* and the unit normal of each */
} Link;

/* As the host gave it, in metres. */
typedef struct SeamDef {
    Vec2 a, b;
    Name *left, *right;
    float depth;
} SeamDef;

/* One surface's side of a seam, in the plane. */
typedef struct Seam {
    Vec2 a, b, onward;
    Quad apron; /* past it: this surface's copy of the other's ground */
    Box bounds; /* of that */
    Vec2 shift; /* to the same place on the other */
    int32_t surface, other, twin;
} Seam;

typedef struct Floors {
    Memory *memory;
    Units units;
    Box bounds, plane; /* of the level as the host sees it, and of all slots */
    ARRAY(Floor) floors;
    ARRAY(Link) links; /* in order of name */
    ARRAY(SeamDef) seam_defs;
    /* Laid out from the above. Surfaces are numbered with the floors first, and then the links. */
    ARRAY(Seam) seams; /* by surface */
    ARRAY(PlaneSlot) slots;
    ARRAY(int32_t) slot_surfaces;
    ARRAY(Crossing) crossings; /* scratch */
} Floors;

/* NULL is fine. */
void floors_destroy(Floors *floors);
void link_release(Link *link, Memory *memory);

/* Adds a link that has only its name, and no slot. Those after it move up. NULL when memory runs out. */
Link *floors_insert_link(Floors *floors, Name *name);
/* For one that has no seams, and whose slot is not listed. */
void floors_drop_link(Floors *floors, Link *link);

static inline int32_t floors_surface_count(const Floors *floors) { return floors->floors.count + floors->links.count; }

/* NULL for a floor. */
static inline Link *surface_link(const Floors *floors, int32_t surface)
{
    return surface >= floors->floors.count ? &floors->links.items[surface - floors->floors.count] : NULL;
}

static inline int32_t link_surface(const Floors *floors, const Link *link)
{
    return floors->floors.count + (int32_t)(link - floors->links.items);
}

static inline Surface *floors_surface(const Floors *floors, int32_t surface)
{
    return surface < floors->floors.count ? &floors->floors.items[surface].surface
                                          : &surface_link(floors, surface)->surface;
}

static inline bool link_is_flight(const Link *link) { return link->type <= THRONG_LINK_ESCALATOR; }

/* Whether people walk on it, and are not carried in a car. */
static inline bool surface_is_ground(const Floors *floors, int32_t surface)
{
    return surface < floors->floors.count || link_is_flight(surface_link(floors, surface));
}

/* The one whose slot holds that point of the plane. */
static inline int32_t floors_surface_at(const Floors *floors, Vec2 point)
{
    return floors->slot_surfaces.items[plane_slot_at(floors->slots.items, floors->slots.count, point)];
}

/* From real to plane coordinates. That of a link from point to point changes as its rider moves. */
static inline Vec2 surface_shift(const Floors *floors, int32_t surface)
{
    const Link *link = surface_link(floors, surface);
    return link ? vec_sub(link->surface.slot.shift, link->car.offset)
                : floors->floors.items[surface].surface.slot.shift;
}

/* The part of a real box that lies on the surface, in the plane. It may be empty. */
static inline Box surface_box(const Floors *floors, int32_t surface, Box real)
{
    const Surface *own = floors_surface(floors, surface);
    return box_common(box_shifted(real, surface_shift(floors, surface)), box_shifted(own->bounds, own->slot.shift));
}

/* These three take NULL, for a flat level. This one gives NULL for a point of a floor. */
static inline Link *floors_link_at(const Floors *floors, Vec2 point)
{
    return floors ? surface_link(floors, floors_surface_at(floors, point)) : NULL;
}

static inline Vec2 floors_real_position(const Floors *floors, Vec2 point)
{
    return floors ? vec_sub(point, surface_shift(floors, floors_surface_at(floors, point))) : point;
}

static inline bool floors_on_one_surface(const Floors *floors, Vec2 a, Vec2 b)
{
    return !floors || floors_surface_at(floors, a) == floors_surface_at(floors, b);
}

/* NULL for someone who neither takes it nor waits to. */
Rider *link_rider(const Link *link, ThrongAgentId agent);

/* NO_SURFACE for none. */
int32_t floors_surface_named(const Floors *floors, const Name *name);

/* That of these floors, which may be NULL, with the same name as another's. NULL for none. */
static inline const Surface *floors_namesake(const Floors *floors, const Surface *surface)
{
    const int32_t number = floors_surface_named(floors, surface->name);
    return floors && number != NO_SURFACE ? floors_surface(floors, number) : NULL;
}

/* In metres, at a real point. */
float surface_height(const Floors *floors, int32_t surface, Vec2 real);

static inline Quad flight_footprint(const Link *link)
{
    return quad_make(link->edges[0][0], link->edges[0][1], link->edges[1][1], link->edges[1][0]);
}

/* A unit vector, from its first edge to its second. */
Vec2 flight_axis(const Link *link);
/* In metres: seen from above, and along the slope. */
float flight_run(const Link *link);
float flight_length(const Link *link);

/* The seam of that surface past which the point of the plane lies, or NULL. */
const Seam *surface_seam_passed(const Floors *floors, int32_t surface, Vec2 point);

/* Whether a body there would stand past a seam or on it, or before the end of a flight. */
bool floors_is_by_seam(const Floors *floors, Vec2 point, float radius);

/* Where a point of the plane really is. */
typedef struct Location {
    int32_t surface; /* past a seam, that beyond it */
    Vec2 real;
    float z;
} Location;

/* It takes NULL. */
Location floors_locate(const Floors *floors, Vec2 point);
/* For a link, that of its nearer end. */
int32_t location_floor(const Floors *floors, Location location);
/* "ground" for NULL. */
const char *location_name(const Floors *floors, Location location);

/* Of the floors, and with `flights` those too: the one that comes nearest to a real point in space. */
int32_t floors_surface_near(const Floors *floors, Vec2 real, float z, bool flights);

/* For a point that says no floor, and belongs on that surface. That is the nearest floor if it is a link; and if the
 * floor is uneven, whichever lies under the point nearest to that height, or with NaN to the floor's own. */
int32_t floors_surface_under(const Floors *floors, int32_t surface, Vec2 real, float z);

/* From a real point to the floor's ground, as seen from above. */
float floor_distance(const Floor *floor, Vec2 real);
/* Whether any of a real region comes within that many metres of it. */
bool floor_is_near(const Floor *floor, const Region *real, float within);

/* A real point of the surface, in the plane. One past a seam goes over it, and one far off stays in the slot. */
Vec2 surface_point(const Floors *floors, int32_t surface, Vec2 real);

#endif
