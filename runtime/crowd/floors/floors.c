#include "crowd/floors/floors.h"

#include "level/shapes/region_pieces.h"

#include <string.h>

static const float SEAM_SLACK = 0.01F; /* m: someone who stands on a seam has not passed it */

static void surface_release(Surface *surface)
{
    for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++) region_release(surface->walls[wall]);
}

static void floor_release(Floor *floor, Memory *memory)
{
    surface_release(&floor->surface);
    region_release(floor->ground);
    if (floor->heights && --floor->heights->references == 0) memory_free(memory, floor->heights);
}

void link_release(Link *link, Memory *memory)
{
    surface_release(&link->surface);
    region_release(link->shape);
    memory_free(memory, link->stops);
    ARRAY_FREE(memory, link->car.riders);
}

void floors_destroy(Floors *floors)
{
    if (!floors) return;
    Memory *memory = floors->memory;
    for (int32_t i = 0; i < floors->floors.count; i++) floor_release(&floors->floors.items[i], memory);
    for (int32_t i = 0; i < floors->links.count; i++) link_release(&floors->links.items[i], memory);
    ARRAY_FREE(memory, floors->floors);
    ARRAY_FREE(memory, floors->links);
    ARRAY_FREE(memory, floors->seam_defs);
    ARRAY_FREE(memory, floors->seams);
    ARRAY_FREE(memory, floors->slots);
    ARRAY_FREE(memory, floors->slot_surfaces);
    ARRAY_FREE(memory, floors->crossings);
    memory_free(memory, floors);
}

Rider *link_rider(const Link *link, ThrongAgentId agent)
{
    for (int32_t i = 0; i < link->car.riders.count; i++)
        if (link->car.riders.items[i].agent == agent) return &link->car.riders.items[i];
    return NULL;
}

/* The index of the link with that name, or of the first that would follow it. */
static int32_t link_index(const Floors *floors, const Name *name)
{
    int32_t low = 0;
    for (int32_t high = floors->links.count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        const Name *own = floors->links.items[middle].surface.name;
        if (own == name) return middle;
        if (strcmp(own->text, name->text) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

int32_t floors_surface_named(const Floors *floors, const Name *name)
{
    if (!floors || !name) return NO_SURFACE;
    for (int32_t i = 0; i < floors->floors.count; i++)
        if (floors->floors.items[i].surface.name == name) return i;
    const int32_t index = link_index(floors, name);
    const bool found = index < floors->links.count && floors->links.items[index].surface.name == name;
    return found ? floors->floors.count + index : NO_SURFACE;
}

/* Adds `change` to the numbers of the surfaces from `first` on. */
static void renumber(Floors *floors, int32_t first, int32_t change)
{
    for (int32_t i = 0; i < floors->slot_surfaces.count; i++)
        floors->slot_surfaces.items[i] += floors->slot_surfaces.items[i] >= first ? change : 0;
    for (int32_t i = 0; i < floors->seams.count; i++) {
        Seam *seam = &floors->seams.items[i];
        seam->surface += seam->surface >= first ? change : 0;
        seam->other += seam->other >= first ? change : 0;
    }
}

Link *floors_insert_link(Floors *floors, Name *name)
{
    if (!ARRAY_RESERVE(floors->memory, floors->links, floors->links.count + 1)) return NULL;
    const int32_t index = link_index(floors, name);
    Link *link = &floors->links.items[index];
    memmove(link + 1, link, (size_t)(floors->links.count++ - index) * sizeof *link);
    *link = (Link){.surface.name = name};
    renumber(floors, link_surface(floors, link), 1);
    return link;
}

void floors_drop_link(Floors *floors, Link *link)
{
    link_release(link, floors->memory);
    memmove(link, link + 1, (size_t)(floors->links.items + --floors->links.count - link) * sizeof *link);
    renumber(floors, link_surface(floors, link), -1);
}

/* ---- Heights ---- */

static float grid_height(const HeightGrid *grid, const Units *units, Vec2 real)
{
    const float x =
        clamp_float((float)((units_x_out(units, real.x) - grid->x) / grid->cell) - 0.5F, 0, (float)(grid->columns - 1));
    const float y =
        clamp_float((float)((units_y_out(units, real.y) - grid->y) / grid->cell) - 0.5F, 0, (float)(grid->rows - 1));
    const int32_t columns[] = {(int32_t)x, min_int((int32_t)x + 1, grid->columns - 1)};
    const int32_t rows[] = {(int32_t)y, min_int((int32_t)y + 1, grid->rows - 1)};
    float heights[2];
    for (int32_t i = 0; i < 2; i++) {
        const float *row = grid->values + (ptrdiff_t)rows[i] * grid->columns;
        heights[i] = row[columns[0]] + (x - (float)columns[0]) * (row[columns[1]] - row[columns[0]]);
    }
    return heights[0] + (y - (float)rows[0]) * (heights[1] - heights[0]);
}

/* From 0 at a flight's first edge to 1 at its second. */
static float flight_share(const Link *link, Vec2 real)
{
    const float from = max_float(vec_dot(vec_sub(real, link->edges[0][0]), link->inward[0]), 0);
    const float to = max_float(vec_dot(vec_sub(real, link->edges[1][0]), link->inward[1]), 0);
    return from > 0 ? from / (from + to) : 0;
}

static Vec2 flight_span(const Link *link)
{
    return vec_sub(vec_lerp(link->edges[1][0], link->edges[1][1], 0.5F),
                   vec_lerp(link->edges[0][0], link->edges[0][1], 0.5F));
}

Vec2 flight_axis(const Link *link) { return vec_unit(flight_span(link)); }
float flight_run(const Link *link) { return vec_length(flight_span(link)); }

float flight_length(const Link *link) { return vec_length(vec(flight_run(link), link->stops[1].z - link->stops[0].z)); }

float surface_height(const Floors *floors, int32_t surface, Vec2 real)
{
    const Link *link = surface_link(floors, surface);
    if (link && !link_is_flight(link)) return link->car.z;
    if (link) return link->stops[0].z + flight_share(link, real) * (link->stops[1].z - link->stops[0].z);
    const Floor *floor = &floors->floors.items[surface];
    return units_length_in(&floors->units,
                           floor->z + (floor->heights ? grid_height(floor->heights, &floors->units, real) : 0));
}

/* ---- From the plane ---- */

const Seam *surface_seam_passed(const Floors *floors, int32_t surface, Vec2 point)
{
    const Surface *own = floors_surface(floors, surface);
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count; i++) {
        const Seam *seam = &floors->seams.items[i];
        if (box_contains(seam->bounds, point) && vec_dot(vec_sub(point, seam->a), seam->onward) > SEAM_SLACK &&
            quad_depth(&seam->apron, point) >= 0)
            return seam;
    }
    return NULL;
}

bool floors_is_by_seam(const Floors *floors, Vec2 point, float radius)
{
    static const float LANDING = 1; /* m */
    const Surface *own = floors_surface(floors, floors_surface_at(floors, point));
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count; i++) {
        const Seam *seam = &floors->seams.items[i];
        const float kept_free = radius + (surface_link(floors, seam->other) ? LANDING : 0);
        if (quad_depth(&seam->apron, point) >= 0 || vec_length(segment_offset(seam->a, seam->b, point)) < kept_free)
            return true;
    }
    return false;
}

Location floors_locate(const Floors *floors, Vec2 point)
{
    if (!floors) return (Location){GROUND_FLOOR, point, 0};
    const int32_t own = floors_surface_at(floors, point);
    const Seam *seam = surface_seam_passed(floors, own, point);
    const Vec2 real = vec_sub(point, surface_shift(floors, own));
    const int32_t surface = seam ? seam->other : own;
    return (Location){surface, real, surface_height(floors, surface, real)};
}

int32_t location_floor(const Floors *floors, Location location)
{
    const Link *link = floors ? surface_link(floors, location.surface) : NULL;
    if (!link) return location.surface;
    if (link_is_flight(link)) return link->stops[flight_share(link, location.real) > 0.5F].floor;
    const Stop *nearest = link->stops;
    for (const Stop *stop = link->stops; stop < link->stops + link->stop_count; stop++)
        if (fabsf(stop->z - location.z) < fabsf(nearest->z - location.z)) nearest = stop;
    return nearest->floor;
}

const char *location_name(const Floors *floors, Location location)
{
    return floors ? floors_surface(floors, location.surface)->name->text : "ground";
}

/* ---- Into the plane ---- */

float floor_distance(const Floor *floor, Vec2 real)
{
    if (!floor->ground) return 0;
    if (!floor->even_odd) return vec_distance(region_nearest(floor->ground, real), real);
    int32_t count;
    const Piece *pieces = region_pieces(floor->ground, &count);
    bool inside = false;
    for (int32_t i = 0; i < count; i++)
        inside ^= box_contains(pieces[i].bounds, real) && piece_contains(&pieces[i], real);
    float least = inside ? 0 : INFINITY;
    for (int32_t i = 0; i < count; i++)
        if (vec_distance(box_clamp(pieces[i].bounds, real), real) < least)
            least = min_float(least, piece_outline_distance(&pieces[i], real, real));
    return least;
}

/* Whether the outline of `edge` lies in the piece, or passes within that many metres of it. */
static bool outline_is_near(const Piece *edge, const Piece *piece, float within)
{
    if (!box_overlaps(box_grow(edge->bounds, within), piece->bounds)) return false;
    if (piece_contains(piece, edge->corners[0])) return true;
    for (int32_t i = 0; i < piece_wall_count(piece); i++) {
        const Wall wall = piece_wall(piece, i);
        if (piece_outline_distance(edge, wall.a, wall.b) <= within + piece->radius) return true;
    }
    return false;
}

bool floor_is_near(const Floor *floor, const Region *real, float within)
{
    if (!floor->ground) return true;
    int32_t count;
    int32_t edge_count;
    const Piece *pieces = region_pieces(real, &count);
    const Piece *edges = region_pieces(floor->ground, &edge_count);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        if (floor_distance(floor, piece->corners[0]) <= within + piece->radius) return true;
        for (int32_t i = 0; i < edge_count; i++)
            if (outline_is_near(&edges[i], piece, within)) return true;
    }
    return false;
}

/* `miss_weight` is what a metre beside a floor counts, against one above or below it. */
static int32_t nearest_surface(const Floors *floors, Vec2 real, float z, bool flights, float miss_weight)
{
    int32_t nearest = GROUND_FLOOR;
    float least = INFINITY;
    for (int32_t i = 0; i < (flights ? floors_surface_count(floors) : floors->floors.count); i++) {
        const Link *link = surface_link(floors, i);
        float distance = surface_is_ground(floors, i) ? fabsf(surface_height(floors, i, real) - z) : INFINITY;
        if (distance >= least) continue;
        const Quad footprint = link ? flight_footprint(link) : (Quad){0};
        distance += link ? (quad_depth(&footprint, real) > 0 ? 0 : INFINITY)
                         : miss_weight * floor_distance(&floors->floors.items[i], real);
        nearest = distance < least ? i : nearest;
        least = min_float(distance, least);
    }
    return nearest;
}

int32_t floors_surface_near(const Floors *floors, Vec2 real, float z, bool flights)
{
    return nearest_surface(floors, real, z, flights, 1);
}

int32_t floors_surface_under(const Floors *floors, int32_t surface, Vec2 real, float z)
{
    static const float BESIDE = 100;
    const Link *link = surface_link(floors, surface);
    if (isnan(z)) z = link ? link->stops[0].z : units_length_in(&floors->units, floors->floors.items[surface].z);
    if (!link && !floors->floors.items[surface].heights) return surface;
    return nearest_surface(floors, real, z, link != NULL && link_is_flight(link), BESIDE);
}

Vec2 surface_point(const Floors *floors, int32_t surface, Vec2 real)
{
    const Surface *own = floors_surface(floors, surface);
    const Vec2 point = vec_add(box_clamp(own->bounds, real), own->slot.shift);
    const Seam *seam = surface_seam_passed(floors, surface, point);
    return seam ? vec_add(point, seam->shift) : point;
}
