#include "nav/fields/resolution.h"

#define MASKED_SHARES 4.0F /* coarse cells can lose a narrow strip of allowed ground */
#define SMALL_DEMAND 4e6F  /* cells: while all goals together ask for no more, each gets the finest field */
#define SMALL_FIELD 5e5F
#define SMALL_FIELD_USED_ONCE 1e5F
/* For each user. So many cost as much to solve as a minute's walk by a table does; but while the world runs, every
 * field that is solved holds up others. */
#define USER_CELLS_AT_ONCE 2e4F
#define CROWD_USER_CELLS 2.5e3F
#define USER_CELLS 1.0e3F    /* small companies are many, and their fields would come after they had no more need */
#define WAYPOINT_CELLS 60.0F /* cost as much to solve as one waypoint and the nodes that it is connected to */
#define EXACT_READER_CELLS 500.0F /* cost as much as some seconds of one person querying the exact walls */
#define BRIEF_CELLS 5e4F          /* are solved in a few ticks, at a small share of each */
#define BRIEF_USERS 8             /* query the walls as much in a brief field's life as one does in another's */
#define FACING 0.6F               /* the cosine of the widest angle at which a wall is across from another */
enum { SAMPLES = 192, FEWEST_USERS = 4, CROWD_USERS = 256 };

/* Few, since each size class needs a raster for each. */
static const int32_t COARSENESS[RESOLUTIONS] = {1, 2, 3, 4, 6, 8, 12, MOST_COARSENESS};

static float cell_count(const Level *level, int32_t coarseness)
{
    const CellGrid grid = raster_grid(level->bounds, coarseness);
    return (float)cell_grid_size(&grid);
}

/* From a point of this wall to the nearest that faces it, or at least `reach` long. */
static Vec2 gap_across(const Level *level, const Wall *wall, Random *random, float reach)
{
    Vec2 at = vec_lerp(wall->a, wall->b, random_unit(random));
    Vec2 outward = wall->radius > 0 ? vec_from_angle(2 * PI * random_unit(random))
                                    : vec_unit(vec_right(vec_sub(wall->b, wall->a)));
    const float margin = wall->radius + 10 * level->slop;
    if (!level_is_open(level, vec_along(at, outward, margin))) outward = vec_scale(outward, -1);
    at = vec_along(at, outward, margin);
    Vec2 gap = {2 * reach, 0};
    if (!level_is_open(level, at)) return gap;
    IndexScan scan = index_scan_start(&level->indexes[INDEX_WALLS], VIEW_LIVE, (Wall){at, at, reach});
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) {
        const Vec2 offset = segment_offset(entry->wall.a, entry->wall.b, at);
        const float distance = vec_length(offset);
        if (vec_dot(offset, outward) < -FACING * distance && distance - entry->wall.radius < vec_length(gap))
            gap = vec_scale(offset, 1 - entry->wall.radius / distance);
    }
    return gap;
}

/* Streets that are narrow for the cells need waypoints, so coarser is not always smaller. The walls are sampled. */
static void estimate_sizes(const Level *level, ResolutionSizes *sizes)
{
    *sizes = (ResolutionSizes){.version = level->version};
    const float finest = raster_grid(level->bounds, 1).cell;
    for (int32_t resolution = 0; resolution < RESOLUTIONS; resolution++)
        sizes->cells[resolution] = cell_count(level, COARSENESS[resolution]);
    const int32_t slots = level->obstacles.count;
    for (int32_t sample = 0; sample < SAMPLES; sample++) {
        Random random = {(uint64_t)sample, 0};
        const float place = ((float)sample + random_unit(&random)) / SAMPLES;
        const LevelObstacle *obstacle = &level->obstacles.items[min_int((int32_t)(place * (float)slots), slots - 1)];
        if (!(obstacle->views & VIEW_LIVE)) continue;
        int32_t pieces;
        const Piece *piece = region_pieces(obstacle->region, &pieces);
        piece += random_bits(&random) % (uint64_t)pieces;
        const Wall wall = piece_wall(piece, (int32_t)(random_bits(&random) % (uint64_t)piece_wall_count(piece)));
        const float walls = (float)slots * (float)pieces * (float)piece_wall_count(piece) / SAMPLES;
        const float length = vec_distance(wall.a, wall.b) + 2 * PI * wall.radius;
        sizes->wall_metres += walls * length;
        const Vec2 gap = gap_across(level, &wall, &random, passages_widest_gap(MOST_COARSENESS * finest, USUAL_RADIUS));
        for (int32_t resolution = 0; resolution < RESOLUTIONS; resolution++) {
            const float cell = finest * (float)COARSENESS[resolution];
            if (!passages_are_needed(cell, USUAL_RADIUS, vec_length(gap), gap)) continue;
            sizes->cells[resolution] += WAYPOINT_CELLS * walls * (1 + length / (4 * cell));
            sizes->narrow_metres[resolution] += walls * length;
        }
    }
}

/* In cells, with what its users pay in streets that only this resolution finds narrow. */
static float cost_of(const ResolutionSizes *sizes, int32_t resolution, int32_t users)
{
    const float narrow =
        (sizes->narrow_metres[resolution] - sizes->narrow_metres[0]) / max_float(sizes->wall_metres, 1);
    return sizes->cells[resolution] + EXACT_READER_CELLS * narrow * (float)users;
}

/* A crowd's table would cost more on every tick than a field that is over its share does once. */
bool resolution_needs_field(int32_t users, bool must) { return must || users >= CROWD_USERS; }

/* The finest resolution that costs no more than so many cells, or else the cheapest. */
static int32_t finest_within(const ResolutionSizes *sizes, int32_t users, float cells)
{
    int32_t best = 0;
    for (int32_t resolution = 1; resolution < RESOLUTIONS && cost_of(sizes, best, users) > cells; resolution++)
        if (cost_of(sizes, resolution, users) < cost_of(sizes, best, users)) best = resolution;
    return best;
}

int32_t resolution_for(const Level *level, const FieldDemand *demand, const FieldSpec *spec, int32_t users,
                       FieldUse use)
{
    const bool must = use == USE_WHOLE_ONLY;
    const float finest = cell_count(level, 1);
    const float all = finest * (float)demand->fields;
    if (finest <= SMALL_FIELD && all <= min_float(SMALL_DEMAND, (float)demand->allowance) &&
        (finest <= SMALL_FIELD_USED_ONCE || use != USE_UNTRIED || region_area(spec->goal) > 0))
        return 1;
    if (!must && users < FEWEST_USERS) return 0;
    /* Half is shared evenly, and half by users, who each pay for coarse cells with more queries of the exact walls. */
    const float share = (1 / (float)demand->fields + (float)users / (float)demand->users) / 2;
    float cells = share * (float)demand->allowance * (mask_is_restricted(&spec->mask) ? MASKED_SHARES : 1);
    const float running = users >= CROWD_USERS ? CROWD_USER_CELLS : USER_CELLS;
    if (!must) cells = min_float(cells, (demand->at_once ? USER_CELLS_AT_ONCE : running) * (float)users);
    ResolutionSizes *sizes = demand->sizes;
    if (finest <= cells && resolution_needs_field(users, must)) return 1;
    if (sizes->version != level->version) estimate_sizes(level, sizes);
    const int32_t best = finest_within(sizes, users, cells);
    return resolution_needs_field(users, must) || cost_of(sizes, best, users) <= cells ? COARSENESS[best] : 0;
}

int32_t resolution_for_brief_use(const Level *level, const FieldDemand *demand, int32_t users)
{
    if (cell_count(level, 1) <= BRIEF_CELLS) return 1;
    if (demand->sizes->version != level->version) estimate_sizes(level, demand->sizes);
    return COARSENESS[finest_within(demand->sizes, users / BRIEF_USERS, BRIEF_CELLS)];
}
