#include "world/save/floors_save.h"

#include "crowd/floors/floor_layout.h"
#include "level/walls/gates.h"
#include "level/walls/level_save.h"

#define FARTHEST (2.0 * THRONG_MAX_LEVEL_METERS)

#define SAVED_SURFACE(Type)                                                                                            \
    SAVED_REFERENCE(Type, surface.name, CATALOG_NAMES), SAVED(Type, surface.hash),                                     \
        SAVED_IN(Type, surface.slot.box, -FARTHEST, FARTHEST),                                                         \
        SAVED_IN(Type, surface.slot.shift, -FARTHEST, FARTHEST),                                                       \
        SAVED_REFERENCE_AS("walls", Type, surface.walls[WALL_OFF_GROUND], CATALOG_REGIONS),                            \
        SAVED_REFERENCE_AS("edge", Type, surface.walls[WALL_EDGE], CATALOG_REGIONS)

#define SAVED_END(tag, end)                                                                                            \
    SAVED_AS(tag ".x", Link, ends[end].x, -1e17, 1e17), SAVED_AS(tag ".y", Link, ends[end].y, -1e17, 1e17),            \
        SAVED_AS(tag ".x2", Link, ends[end].x2, -1e17, 1e17), SAVED_AS(tag ".y2", Link, ends[end].y2, -1e17, 1e17),    \
        SAVED_REFERENCE_AS(tag ".floor", Link, ends[end].floor, CATALOG_NAMES)

static const Saved FLOOR[] = {
    SAVED_SURFACE(Floor),
    SAVED_REFERENCE(Floor, ground, CATALOG_REGIONS),
    SAVED_IN(Floor, z, -1e11, 1e11),
    SAVED(Floor, even_odd),
};

static const Saved HEIGHTS[] = {
    SAVED_IN(HeightGrid, columns, 1, THRONG_MAX_HEIGHTS),
    SAVED_IN(HeightGrid, rows, 1, THRONG_MAX_HEIGHTS),
    SAVED_IN(HeightGrid, x, -1e17, 1e17),
    SAVED_IN(HeightGrid, y, -1e17, 1e17),
    SAVED_IN(HeightGrid, cell, 1e-10, 1e11),
};

static const Saved SEAM[] = {
    SAVED_IN(SeamDef, a, -FARTHEST, FARTHEST),     SAVED_IN(SeamDef, b, -FARTHEST, FARTHEST),
    SAVED_REFERENCE(SeamDef, left, CATALOG_NAMES), SAVED_REFERENCE(SeamDef, right, CATALOG_NAMES),
    SAVED_IN(SeamDef, depth, 0.49, 8.01),
};

static const Saved LINK[] = {
    SAVED_SURFACE(Link),
    SAVED_IN(Link, type, 0, THRONG_LINK_TYPE_COUNT - 1),
    SAVED_END("from", 0),
    SAVED_END("to", 1),
    SAVED_REFERENCE(Link, shape, CATALOG_REGIONS),
    SAVED_REFERENCE(Link, floors, CATALOG_LISTS),
    SAVED_REFERENCE(Link, by, CATALOG_LISTS),
    SAVED_IN(Link, capacity, 0, MOST_RIDERS),
    SAVED_IN(Link, speed, 0, 50.01),
    SAVED_IN(Link, duration, 0, 3600),
    SAVED_IN(Link, cost, 0, MOST_TOLL),
    SAVED_IN(Link, pass, PASS_OF_ALL, LAST_PASS),
    SAVED(Link, declared),
    SAVED(Link, open),
    SAVED(Link, declared_open),
    SAVED(Link, both_ways),
    SAVED(Link, scripted),
    SAVED_IN(Link, car.offset, -FARTHEST, FARTHEST),
    SAVED(Link, car.z),
    SAVED_IN(Link, car.step, -FARTHEST, FARTHEST),
    SAVED(Link, car.climb),
    SAVED_IN(Link, car.stop, 0, THRONG_MAX_LIFT_FLOORS - 1),
    SAVED_IN(Link, car.direction, -1, 1),
    SAVED(Link, car.until),
    SAVED_IN(Link, car.stage, 0, CAR_LOADING),
    SAVED_IN(Link, car.wait, 0, 1e15),
};

static const Saved RIDER[] = {
    SAVED_IN(Rider, agent, 1, 0x1p46),
    SAVED(Rider, target),
    SAVED(Rider, since),
    SAVED_IN(Rider, from, 0, THRONG_MAX_LIFT_FLOORS - 1),
    SAVED_IN(Rider, to, 0, THRONG_MAX_LIFT_FLOORS - 1),
    SAVED_IN(Rider, place, 0, MOST_RIDERS),
    SAVED_IN(Rider, stage, RIDE_WAITING, RIDE_RIDING),
    SAVED(Rider, finished),
};

static void retain(Region *region)
{
    if (region) region_retain(region);
}

static void retain_regions(const Floors *floors)
{
    for (int32_t i = 0; i < floors_surface_count(floors); i++) {
        for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++) retain(floors_surface(floors, i)->walls[wall]);
        retain(surface_link(floors, i) ? surface_link(floors, i)->shape : floors->floors.items[i].ground);
    }
}

/* A floor's hash stands for its heights. */
static void archive_heights(Archive *archive, Floor *floor)
{
    HeightGrid grid = floor->heights ? *floor->heights : (HeightGrid){.references = 1};
    const int32_t count = archive_open_list(archive, "heights", grid.columns * grid.rows, THRONG_MAX_HEIGHTS);
    if (count > 0) ARCHIVE_RECORD(archive, &grid, HEIGHTS);
    if (count > 0 && archive_loaded(archive) &&
        archive_require(archive, (int64_t)grid.columns * grid.rows == count && grid.cell > 0, "they are no grid")) {
        floor->heights = memory_take(archive->memory, 1, sizeof grid + (size_t)count * sizeof(float));
        if (archive_have(archive, floor->heights != NULL) && floor->heights) *floor->heights = grid;
    }
    if (floor->heights) ARCHIVE_VALUES(archive, "values", floor->heights->values, count, -1e11, 1e11);
    archive_close(archive);
}

static void archive_parts(Archive *archive, Floors *floors)
{
    archive_open(archive, "parts");
    for (int32_t i = 0; i < floors_surface_count(floors) && archive_ok(archive); i++) {
        Link *link = surface_link(floors, i);
        archive_open_item(archive, i);
        if (link) ARCHIVE_ARRAY(archive, "riders", link->car.riders, RIDER);
        else if (!archive->hashing) archive_heights(archive, &floors->floors.items[i]);
        archive_close(archive);
    }
    archive_close(archive);
}

static bool def_is_sound(const Profiles *profiles, const Link *link)
{
    const bool is_lift = link->type == THRONG_LINK_LIFT;
    const GatePass *pass = &profiles->passes[link->pass];
    return is_lift == (link->shape != NULL) && (!is_lift || (link->capacity > 0 && region_area(link->shape) > 0)) &&
           ((!is_lift && link->type != THRONG_LINK_ESCALATOR) || link->speed > 0.04F) && link->pass != NO_PASS &&
           !link->by == (link->pass == PASS_OF_ALL) && (!link->by || pass->gates == 0 || pass->tags == link->by);
}

static bool car_is_sound(const Link *link)
{
    const Car *car = &link->car;
    for (const Rider *rider = car->riders.items; rider < car->riders.items + car->riders.count; rider++)
        if (max_int(rider->from, rider->to) >= link->stop_count) return false;
    return car->stop < link->stop_count;
}

static void check_floors(Archive *archive, Crowd *crowd, Box plane)
{
    Floors *floors = crowd->floors;
    archive_require(archive,
                    floors->floors.count > 0 && floors->floors.count <= THRONG_MAX_FLOORS &&
                        max_int(floors->links.count, floors->seam_defs.count) <= THRONG_MAX_LINKS,
                    "there are too few or too many");
    for (int32_t i = 0; i < floors_surface_count(floors); i++)
        archive_require(archive, floors_surface(floors, i)->name, "surface %d has no name", i);
    for (int32_t i = 0; i < floors_surface_count(floors) && archive_ok(archive); i++) {
        const Link *link = surface_link(floors, i);
        archive_require(archive, floors_surface_named(floors, floors_surface(floors, i)->name) == i,
                        "surface %d has another's name, or is out of order", i);
        if (link && archive_require(archive, def_is_sound(&crowd->profiles, link), "link %d lacks a part", i) &&
            link->by)
            profiles_count_gate(&crowd->profiles, link->pass, link->by, 1);
    }
    floors->plane = plane;
    if (!archive_ok(archive) || !archive_accept(archive, floors_lay_out(floors, archive->error))) return;
    archive_require(archive, box_equal(plane, floors->plane), "they do not fit the level");
    for (int32_t i = 0; i < floors->links.count; i++)
        archive_require(archive, car_is_sound(&floors->links.items[i]), "link %d has no such stop", i);
}

void floors_archive(Archive *archive, Crowd *crowd, Box plane)
{
    bool has_floors = crowd->floors != NULL;
    if (has_floors || archive->loading) ARCHIVE_VALUE(archive, "has_floors", has_floors, 0, 0);
    if (has_floors && archive_loaded(archive)) {
        crowd->tiers.floors = crowd->floors = NEW(archive->memory, Floors, 1);
        if (crowd->floors) *crowd->floors = (Floors){archive->memory, .units = crowd->units};
        archive_have(archive, crowd->floors != NULL);
    }
    Floors *floors = crowd->floors;
    if (!floors) return;
    archive_open(archive, "floors");
    bounds_archive(archive, &floors->bounds);
    ARCHIVE_ARRAY(archive, "floors", floors->floors, FLOOR);
    ARCHIVE_ARRAY(archive, "links", floors->links, LINK);
    if (archive->loading) retain_regions(floors);
    ARCHIVE_ARRAY(archive, "seams", floors->seam_defs, SEAM);
    archive_parts(archive, floors);
    if (archive_loaded(archive)) check_floors(archive, crowd, plane);
    archive_close(archive);
}

void floors_archive_handles(Archive *archive, Crowd *crowd)
{
    const Floors *floors = crowd->floors;
    if (!floors || archive->hashing) return;
    const int32_t count = SURFACE_WALLS * floors_surface_count(floors);
    int32_t *handles = SCRATCH(archive, int32_t, count);
    for (int32_t i = 0; handles && i < count; i++)
        handles[i] = floors_surface(floors, i / SURFACE_WALLS)->handles[i % SURFACE_WALLS];
    if (handles) ARCHIVE_VALUES(archive, "floor_handles", handles, count, 0, MOST_COUNT);
    const ArchiveClaims claims = archive_claims(archive, "obstacle", crowd->level->obstacles.count);
    for (int32_t i = 0; handles && i < count && archive_loaded(archive); i++) {
        Surface *surface = floors_surface(floors, i / SURFACE_WALLS);
        const Region *walls = surface->walls[i % SURFACE_WALLS];
        if (!walls) continue;
        archive_require(archive, level_has_obstacle(crowd->level, handles[i], walls, true, NO_PASS),
                        "surface %d has no place in the level", i / SURFACE_WALLS);
        archive_claim(archive, &claims, handles[i]);
        surface->handles[i % SURFACE_WALLS] = handles[i];
    }
}
