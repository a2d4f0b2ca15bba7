#include "world/readers/read_floors.h"

#include "base/core/sort.h"
#include "crowd/floors/floor_defs.h"
#include "crowd/floors/floor_walls.h"
#include "level/walls/gates.h"
#include "world/readers/defs.h"

static const double FARTHEST = 1e5;        /* m up or down */
static const float ESCALATOR_SPEED = 0.5F; /* m/s */
static const float LIFT_SPEED = 1.5F;
static const float LADDER_SPEED = 0.5F;
static const float JUMP_SPEED = 4;
static const float RIDER_AREA = 0.4F;        /* m² of a lift's car for each */
static const float LEAST_RIDER_AREA = 0.25F; /* in which people of the usual size touch */

static ThrongStatus read_own_name(const Reader *reader, const char *text, Name **out_name)
{
    if (!text || !*text) return FAIL(reader->error, THRONG_ERROR_INVALID, "name: must be given");
    *out_name = names_add(reader->names, text);
    return *out_name ? THRONG_OK : FAIL_MEMORY(reader->error);
}

static ThrongStatus check_height(const Reader *reader, const char *key, double z)
{
    return check_number(reader->error, key, z, -FARTHEST * reader->units->meter, FARTHEST * reader->units->meter);
}

/* ---- Floors ---- */

static ThrongStatus read_heights(const Reader *reader, const ThrongFloorDef *def, Floor *floor)
{
    const double meter = reader->units->meter;
    TRY(check_number(reader->error, "heights.columns", def->columns, 1, THRONG_MAX_HEIGHTS));
    const int32_t most_rows = THRONG_MAX_HEIGHTS / def->columns;
    TRY(check_number(reader->error, "heights.rows", def->rows, 1, most_rows));
    TRY(check_number(reader->error, "heights.cell", def->cell, 1e-3 * meter, FARTHEST * meter));
    TRY(read_real_point(reader, "heights", def->grid_x, def->grid_y, &(Vec2){0}));
    const int32_t count = def->columns * def->rows;
    for (int32_t i = 0; i < count; i++) TRY(check_height(reader, "heights.values", def->heights[i]));
    floor->heights = memory_take(reader->memory, 1, sizeof(HeightGrid) + (size_t)count * sizeof(float));
    if (!floor->heights) return FAIL_MEMORY(reader->error);
    *floor->heights = (HeightGrid){1, def->columns, def->rows, def->grid_x, def->grid_y, def->cell};
    memcpy(floor->heights->values, def->heights, (size_t)count * sizeof(float));
    const double numbers[] = {def->columns, def->grid_x, def->grid_y, def->cell};
    for (int32_t i = 0; i < COUNT_OF(numbers); i++) floor->surface.hash = hash_double(floor->surface.hash, numbers[i]);
    floor->surface.hash = hash_floats(floor->surface.hash, def->heights, count);
    return THRONG_OK;
}

static ThrongStatus read_floor(const Reader *reader, const ThrongFloorDef *def, Floor *floor)
{
    TRY(check_height(reader, "z", def->z));
    floor->z = def->z;
    floor->even_odd = def->even_odd;
    if (def->shape_count != 0)
        TRY(region_create(reader->memory, reader->units, def->shapes, def->shape_count, reader->error, &floor->ground));
    if (floor->ground && region_area(floor->ground) == 0)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "shape: has no area");
    floor->surface.hash = hash_mix(hash_double(floor->ground ? region_hash(floor->ground) : 0, def->z), def->even_odd);
    return def->heights ? read_heights(reader, def, floor) : THRONG_OK;
}

static int compare_floors(const void *first, const void *second)
{
    const Floor *a = first;
    const Floor *b = second;
    return a->z != b->z ? (a->z < b->z ? -1 : 1) : strcmp(a->surface.name->text, b->surface.name->text);
}

static ThrongStatus add_ground(const Reader *reader, Floors *floors)
{
    Floor ground = {.surface.hash = hash_mix(hash_double(0, 0), false)};
    TRY(read_own_name(reader, "ground", &ground.surface.name));
    return ARRAY_PUSH(reader->memory, floors->floors, ground) ? THRONG_OK : FAIL_MEMORY(reader->error);
}

static ThrongStatus read_all_floors(const Reader *reader, const ThrongSceneDef *scene, Floors *floors)
{
    TRY(check_count(reader, "floors", scene->floor_count, scene->floors));
    TRY(add_ground(reader, floors));
    bool has_ground = false;
    for (int32_t i = 0; i < scene->floor_count; i++) {
        ThrongFloorDef def = DEFAULT_DEFS.floor;
        Name *name;
        TRY_UNDER(reader->error, def_read(&def, sizeof def, scene->floors, i, reader->error), "floors[%d].", i + 1);
        TRY_UNDER(reader->error, read_own_name(reader, def.name, &name), "floors[%d].", i + 1);
        const int32_t known = floors_surface_named(floors, name);
        if (known > GROUND_FLOOR || (known == GROUND_FLOOR && has_ground))
            return FAIL(reader->error, THRONG_ERROR_INVALID, "floors.%s: is given twice", def.name);
        has_ground |= known == GROUND_FLOOR;
        if (known == NO_SURFACE && floors->floors.count == THRONG_MAX_FLOORS)
            return FAIL(reader->error, THRONG_ERROR_LIMIT, "floors: a level has at most %d", THRONG_MAX_FLOORS);
        if (known == NO_SURFACE && !ARRAY_PUSH(reader->memory, floors->floors, ((Floor){.surface.name = name})))
            return FAIL_MEMORY(reader->error);
        Floor *floor = &floors->floors.items[known == GROUND_FLOOR ? GROUND_FLOOR : floors->floors.count - 1];
        TRY_UNDER(reader->error, read_floor(reader, &def, floor), "floors.%s.", def.name);
    }
    sort_items(floors->floors.items + 1, floors->floors.count - 1, sizeof(Floor), compare_floors);
    return THRONG_OK;
}

static ThrongStatus read_floor_name(const Reader *reader, const Floors *floors, const char *key, const char *text,
                                    Name **out_name)
{
    *out_name = text ? names_find(reader->names, text) : NULL;
    for (int32_t i = 0; i < floors->floors.count; i++)
        if (floors->floors.items[i].surface.name == *out_name) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_UNKNOWN_NAME, "%s: no floor is named '%s'", key, text ? text : "");
}

static ThrongStatus read_seam(const Reader *reader, const ThrongSceneDef *scene, int32_t index, Floors *floors)
{
    READ_DEF(ThrongSeamDef, def, DEFAULT_DEFS.seam, scene->seams, index, reader->error);
    SeamDef seam;
    TRY(read_real_point(reader, "x", def.x, def.y, &seam.a));
    TRY(read_real_point(reader, "x2", def.x2, def.y2, &seam.b));
    TRY(read_floor_name(reader, floors, "left", def.left, &seam.left));
    TRY(read_floor_name(reader, floors, "right", def.right, &seam.right));
    TRY(read_length(reader, "depth", def.depth, 0.4999, 8, &seam.depth));
    return ARRAY_PUSH(reader->memory, floors->seam_defs, seam) ? THRONG_OK : FAIL_MEMORY(reader->error);
}

/* ---- Links ---- */

static ThrongStatus check_on_floor(const Reader *reader, const char *key, const Floor *floor, Vec2 real)
{
    const float distance = floor_distance(floor, real);
    if (distance <= LONGEST_LANDING) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: its middle lies %.3g off the floor '%s'", key,
                units_length_out(reader->units, distance), floor->surface.name->text);
}

/* `out_at` gets its middle, and `out_z` the height there. */
static ThrongStatus read_end(const Reader *reader, const Floors *floors, const ThrongLinkEnd *given, Link *link,
                             int32_t end, Vec2 *out_at, float *out_z)
{
    const char *key = end ? "to" : "from";
    const bool is_edge = link_is_flight(link);
    LinkEnd *own = &link->ends[end];
    *own = (LinkEnd){given->x, given->y, is_edge ? given->x2 : given->x, is_edge ? given->y2 : given->y, NULL};
    Vec2 ends[2];
    TRY(read_real_point(reader, key, own->x, own->y, &ends[0]));
    TRY(read_real_point(reader, key, own->x2, own->y2, &ends[1]));
    *out_at = vec_lerp(ends[0], ends[1], 0.5F);
    int32_t surface = floors_surface_under(floors, GROUND_FLOOR, *out_at, NAN);
    if (given->floor.name) {
        TRY_UNDER(reader->error, read_floor_name(reader, floors, "floor", given->floor.name, &own->floor), "%s.", key);
        surface = floors_surface_named(floors, own->floor);
    } else if (floor_is_by_z(given->floor)) {
        TRY_UNDER(reader->error, check_height(reader, "z", given->floor.z), "%s.", key);
        surface = floors_surface_near(floors, *out_at, units_length_in(reader->units, given->floor.z), false);
    }
    own->floor = floors->floors.items[surface].surface.name;
    *out_z = surface_height(floors, surface, *out_at);
    return is_edge ? check_on_floor(reader, key, &floors->floors.items[surface], *out_at) : THRONG_OK;
}

static ThrongStatus read_ends(const Reader *reader, const Floors *floors, const ThrongLinkDef *def, Link *link)
{
    Vec2 at[2];
    float z[2];
    TRY(read_end(reader, floors, &def->from, link, 0, &at[0], &z[0]));
    TRY(read_end(reader, floors, &def->to, link, 1, &at[1], &z[1]));
    if (link_is_flight(link)) return THRONG_OK;
    const float length = vec_length(vec(vec_distance(at[0], at[1]), z[1] - z[0]));
    if (link->ends[0].floor == link->ends[1].floor && length < 0.1F)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "to: must be another place than 'from'");
    if (!(def->duration < 0)) TRY(check_number(reader->error, "duration", def->duration, 0, 3600));
    const float usual = link->type == THRONG_LINK_LADDER ? length / LADDER_SPEED
                        : link->type == THRONG_LINK_JUMP ? 0.3F + length / JUMP_SPEED
                                                         : 0;
    link->duration = def->duration < 0 ? min_float(usual, 3600) : (float)def->duration;
    link->both_ways = def->both_ways;
    link->scripted = def->scripted;
    return THRONG_OK;
}

static ThrongStatus read_lift(const Reader *reader, const Floors *floors, const ThrongLinkDef *def, Link *link)
{
    TRY(region_create(reader->memory, reader->units, def->shapes, def->shape_count, reader->error, &link->shape));
    if (region_area(link->shape) == 0) return FAIL(reader->error, THRONG_ERROR_INVALID, "shape: has no area");
    TRY(check_number(reader->error, "capacity", def->capacity, 0, MOST_RIDERS));
    const int32_t most = (int32_t)clamp_float(region_area(link->shape) / LEAST_RIDER_AREA + 0.01F, 1, MOST_RIDERS);
    if (def->capacity > most)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "capacity: a car of this shape holds at most %d, not %d", most,
                    def->capacity);
    link->capacity =
        def->capacity ? def->capacity : (int32_t)clamp_float(region_area(link->shape) / RIDER_AREA, 1, MOST_RIDERS);
    const char *served[THRONG_MAX_FLOORS + 1] = {0};
    for (int32_t i = 0, count = 0; i < floors->floors.count; i++)
        if (floor_distance(&floors->floors.items[i], box_center(region_bounds(link->shape))) == 0)
            served[count++] = floors->floors.items[i].surface.name->text;
    for (const char *const *text = def->floors; text && *text; text++) {
        Name *name;
        TRY(read_floor_name(reader, floors, "floors", *text, &name));
        TRY(check_on_floor(reader, "shape", &floors->floors.items[floors_surface_named(floors, name)],
                           box_center(region_bounds(link->shape))));
    }
    link->floors = names_add_list(reader->names, def->floors ? def->floors : served);
    return link->floors ? THRONG_OK : FAIL_MEMORY(reader->error);
}

static uint64_t link_hash(const Link *link)
{
    const float numbers[] = {link->speed, link->duration, link->cost};
    const uint64_t words[] = {link->type,
                              (uint64_t)link->capacity,
                              link->shape ? region_hash(link->shape) : 0,
                              link->floors ? link->floors->hash : 0,
                              link->by ? link->by->hash : 0,
                              link->declared_open,
                              link->both_ways,
                              link->scripted};
    uint64_t hash = hash_words(hash_floats(0, numbers, COUNT_OF(numbers)), words, COUNT_OF(words));
    for (const LinkEnd *end = link->ends; end < link->ends + 2 && end->floor; end++)
        hash = hash_double(
            hash_double(hash_double(hash_double(hash_mix(hash, end->floor->hash), end->x), end->y), end->x2), end->y2);
    return hash;
}

static ThrongStatus read_link(const Reader *reader, const Floors *floors, const ThrongLinkDef *def, Link *link)
{
    TRY(check_number(reader->error, "type", (int32_t)def->type, 0, THRONG_LINK_TYPE_COUNT - 1));
    link->type = def->type;
    link->open = link->declared_open = def->open;
    TRY(read_length(reader, "cost", def->cost, 0, INFINITY, &link->cost));
    link->cost = min_float(link->cost, MOST_TOLL);
    if (def->type == THRONG_LINK_LIFT || def->type == THRONG_LINK_ESCALATOR) {
        link->speed = def->type == THRONG_LINK_LIFT ? LIFT_SPEED : ESCALATOR_SPEED;
        if (def->speed != 0)
            TRY(read_length(reader, "speed", def->speed, 0.05, def->type == THRONG_LINK_LIFT ? 50 : 5, &link->speed));
    }
    link->by = def->by ? names_add_list(reader->names, def->by) : NULL;
    if (def->by && !link->by) return FAIL_MEMORY(reader->error);
    TRY(def->type == THRONG_LINK_LIFT ? read_lift(reader, floors, def, link) : read_ends(reader, floors, def, link));
    link->surface.hash = link_hash(link);
    return THRONG_OK;
}

/* Its def and its slot. */
static Link link_copy(const Link *link)
{
    Link copy = *link;
    copy.surface = (Surface){link->surface.name, link->surface.hash, .slot = link->surface.slot};
    copy.shape = link->shape ? region_retain(link->shape) : NULL;
    copy.stops = NULL;
    copy.car = (Car){0};
    copy.pass = NO_PASS;
    return copy;
}

static const Link *old_link(const Reader *reader, const Name *name)
{
    const int32_t surface = floors_surface_named(reader->crowd->floors, name);
    return surface == NO_SURFACE ? NULL : surface_link(reader->crowd->floors, surface);
}

static bool has_floor(const Floors *floors, const Name *name)
{
    const int32_t surface = floors_surface_named(floors, name);
    return surface != NO_SURFACE && !surface_link(floors, surface);
}

static bool has_its_floors(const Floors *floors, const Link *link)
{
    for (int32_t i = 0; link->floors && i < link->floors->count; i++)
        if (!has_floor(floors, link->floors->names[i])) return false;
    return link->floors || (has_floor(floors, link->ends[0].floor) && has_floor(floors, link->ends[1].floor));
}

/* A scene that says the same as the last leaves alone what calls have done to the link. */
static ThrongStatus add_link(const Reader *reader, const ThrongLinkDef *defs, int32_t index, bool from_scene,
                             Floors *floors)
{
    ThrongLinkDef def = DEFAULT_DEFS.link;
    Name *name;
    TRY_UNDER(reader->error, def_read(&def, sizeof def, defs, index, reader->error), "links[%d].", index + 1);
    TRY_UNDER(reader->error, read_own_name(reader, def.name, &name), "links[%d].", index + 1);
    if (floors_surface_named(floors, name) != NO_SURFACE)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "links.%s: %s", def.name,
                    has_floor(floors, name) ? "a floor has that name" : "is given twice");
    const Link *old = old_link(reader, name);
    Link *link = floors_insert_link(floors, name);
    if (!link) return FAIL_MEMORY(reader->error);
    const ThrongStatus status = read_link(reader, floors, &def, link);
    if (status != THRONG_OK) floors_drop_link(floors, link);
    TRY_UNDER(reader->error, status, "links.%s.", def.name);
    const uint64_t removed = declared_hash(reader->declarations, name, REMOVED_LINK);
    link->declared = from_scene ? hash_mix(name->hash, link->surface.hash) : old ? old->declared : removed;
    if (from_scene && !old && link->declared == removed) {
        reader->declarations->by_name.items[name->id].staged[REMOVED_LINK] = reader->declarations->staging;
        floors_drop_link(floors, link);
    }
    if (!old) return THRONG_OK;
    link->surface.slot = old->surface.slot;
    if (from_scene && old->declared_open == link->declared_open) link->open = old->open;
    if (from_scene && old->declared == link->declared && has_its_floors(floors, old)) {
        link_release(link, reader->memory);
        *link = link_copy(old);
    }
    return THRONG_OK;
}

static ThrongStatus keep_links(const Reader *reader, Floors *floors, bool declared_too, const Name *except)
{
    const Floors *old = reader->crowd->floors;
    for (const Link *link = old ? old->links.items : NULL; old && link < old->links.items + old->links.count; link++) {
        if ((link->declared && !declared_too) || link->surface.name == except ||
            floors_surface_named(floors, link->surface.name) != NO_SURFACE || !has_its_floors(floors, link))
            continue;
        Link *copy = floors_insert_link(floors, link->surface.name);
        if (!copy) return FAIL_MEMORY(reader->error);
        *copy = link_copy(link);
    }
    if (floors->links.count <= THRONG_MAX_LINKS) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_LIMIT, "links: a level has at most %d", THRONG_MAX_LINKS);
}

/* ---- All of them ---- */

static Floors *begin(const Reader *reader, Box bounds)
{
    Floors *floors = NEW(reader->memory, Floors, 1);
    if (floors) *floors = (Floors){reader->memory, *reader->units, .bounds = bounds};
    return floors;
}

static bool is_plain(const Floor *floor) { return !floor->ground && !floor->heights && floor->z == 0; }

static ThrongStatus finish(const Reader *reader, Floors *floors, ThrongStatus status, Floors **out_floors)
{
    *out_floors = NULL;
    if (status != THRONG_OK || (floors_surface_count(floors) == 1 && is_plain(floors->floors.items))) {
        floors_destroy(floors);
        return status;
    }
    for (Floor *floor = floors->floors.items; floor < floors->floors.items + floors->floors.count; floor++)
        if (reader->crowd->floors && has_floor(reader->crowd->floors, floor->surface.name))
            floor->surface.slot =
                floors_surface(reader->crowd->floors, floors_surface_named(reader->crowd->floors, floor->surface.name))
                    ->slot;
    *out_floors = floors;
    return THRONG_OK;
}

static ThrongStatus read_scene(const Reader *reader, const ThrongSceneDef *scene, Floors *floors)
{
    TRY(read_all_floors(reader, scene, floors));
    TRY(check_count(reader, "seams", scene->seam_count, scene->seams));
    TRY(check_count(reader, "links", scene->link_count, scene->links));
    if (max_int(scene->seam_count, scene->link_count) > THRONG_MAX_LINKS)
        return FAIL(reader->error, THRONG_ERROR_LIMIT, "%s: a level has at most %d",
                    scene->link_count > THRONG_MAX_LINKS ? "links" : "seams", THRONG_MAX_LINKS);
    for (int32_t i = 0; i < scene->seam_count; i++)
        TRY_UNDER(reader->error, read_seam(reader, scene, i, floors), "seams[%d].", i + 1);
    for (int32_t i = 0; i < scene->link_count; i++) TRY(add_link(reader, scene->links, i, true, floors));
    return keep_links(reader, floors, false, NULL);
}

ThrongStatus floors_read_scene(const Reader *reader, const ThrongSceneDef *scene, Box bounds, Floors **out_floors)
{
    *out_floors = NULL;
    if (!scene->floor_count && !scene->link_count && !scene->seam_count && !reader->crowd->floors) return THRONG_OK;
    Floors *floors = begin(reader, bounds);
    return floors ? finish(reader, floors, read_scene(reader, scene, floors), out_floors) : FAIL_MEMORY(reader->error);
}

/* `def` may be NULL. */
static ThrongStatus read_edit(const Reader *reader, const ThrongLinkDef *def, const Name *removed, Floors *floors)
{
    const Floors *old = reader->crowd->floors;
    if (!old) TRY(add_ground(reader, floors));
    if (old && (!ARRAY_RESERVE(reader->memory, floors->floors, old->floors.count) ||
                !ARRAY_RESERVE(reader->memory, floors->seam_defs, old->seam_defs.count)))
        return FAIL_MEMORY(reader->error);
    for (int32_t i = 0; old && i < old->floors.count; i++) {
        Floor floor = old->floors.items[i];
        floor.surface = (Surface){floor.surface.name, .hash = floor.surface.hash};
        if (floor.ground) region_retain(floor.ground);
        if (floor.heights) floor.heights->references++;
        floors->floors.items[floors->floors.count++] = floor;
    }
    for (int32_t i = 0; old && i < old->seam_defs.count; i++)
        floors->seam_defs.items[floors->seam_defs.count++] = old->seam_defs.items[i];
    if (def && old) floors->plane = old->plane;
    if (def) TRY(add_link(reader, def, 0, false, floors));
    return keep_links(reader, floors, true, removed);
}

static ThrongStatus edit(const Reader *reader, const ThrongLinkDef *def, const Name *removed, Floors **out_floors)
{
    Floors *floors = begin(reader, crowd_bounds(reader->crowd));
    return floors ? finish(reader, floors, read_edit(reader, def, removed, floors), out_floors)
                  : FAIL_MEMORY(reader->error);
}

ThrongStatus floors_read_link(const Reader *reader, const ThrongLinkDef *def, Floors **out_floors)
{
    if (!def) return FAIL(reader->error, THRONG_ERROR_INVALID, "def: must not be NULL");
    return edit(reader, def, NULL, out_floors);
}

ThrongStatus floors_read_new_link(const Reader *reader, const ThrongLinkDef *given, Link **out_link)
{
    Floors *floors = reader->crowd->floors;
    ThrongLinkDef def = DEFAULT_DEFS.link;
    *out_link = NULL;
    if (!floors || floors->links.count == THRONG_MAX_LINKS || !given ||
        def_read(&def, sizeof def, given, 0, &(Error){0}) != THRONG_OK || def.type <= THRONG_LINK_ESCALATOR ||
        find_link(reader, def.name))
        return THRONG_OK;
    TRY(add_link(reader, given, 0, false, floors));
    *out_link = find_link(reader, def.name);
    return THRONG_OK;
}

ThrongStatus floors_read_without(const Reader *reader, const Name *link, Floors **out_floors)
{
    return edit(reader, NULL, link, out_floors);
}

uint64_t floors_hash(const Floors *floors)
{
    if (!floors) return 0;
    const Box box = floors->bounds;
    uint64_t hash = hash_floats(0, (float[]){box.low.x, box.low.y, box.high.x, box.high.y}, 4);
    for (int32_t i = 0; i < floors_surface_count(floors); i++)
        hash = hash_mix(hash_mix(hash, floors_surface(floors, i)->name->hash), floors_surface(floors, i)->hash);
    return hash_mix(hash, floors_seams_hash(floors));
}

uint64_t floors_declared_hash(const Floors *floors)
{
    if (!floors) return 0;
    uint64_t hash = floors_seams_hash(floors);
    for (int32_t i = 0; i < floors->floors.count; i++) {
        const Floor *floor = &floors->floors.items[i];
        if (i != GROUND_FLOOR || !is_plain(floor)) hash += hash_mix(floor->surface.name->hash, floor->surface.hash);
    }
    for (int32_t i = 0; i < floors->links.count; i++) hash += floors->links.items[i].declared;
    return hash;
}

bool floors_are_alike(const Floors *a, const Floors *b)
{
    if (floors_hash(a) != floors_hash(b)) return false;
    for (int32_t i = 0; a && i < a->links.count; i++)
        if (a->links.items[i].open != b->links.items[i].open ||
            a->links.items[i].declared != b->links.items[i].declared)
            return false;
    return true;
}
