#include "level/walls/skyline.h"

#include "level/walls/level_state.h"

#include <string.h>

typedef struct SkylineCells {
    int32_t left, top, right, bottom;
} SkylineCells;

static int32_t cell_along(const Skyline *skyline, float metres)
{
    return (int32_t)clamp_float(metres * skyline->cells_per_metre, 0, SKYLINE_SIDE - 1);
}

static inline SkylineCells cells_under(const Skyline *skyline, Box box)
{
    const Vec2 low = vec_sub(box.low, skyline->bounds.low);
    const Vec2 high = vec_sub(box.high, skyline->bounds.low);
    return (SkylineCells){cell_along(skyline, low.x), cell_along(skyline, low.y), cell_along(skyline, high.x),
                          cell_along(skyline, high.y)};
}

void level_set_height(Level *level, int32_t obstacle, float height)
{
    level->obstacles.items[obstacle].height = height;
}

static void raise_cells(Skyline *skyline, Box box, float height)
{
    const SkylineCells cells = cells_under(skyline, box);
    for (int32_t row = cells.top; row <= cells.bottom; row++)
        for (int32_t column = cells.left; column <= cells.right; column++)
            skyline->heights[row][column] = max_float(skyline->heights[row][column], height);
}

void skyline_update(Skyline *skyline, const Level *level)
{
    if (skyline->level && skyline->changes == level_change_count(level)) return;
    memset(skyline, 0, sizeof *skyline);
    const Vec2 size = vec_sub(level->bounds.high, level->bounds.low);
    skyline->level = level;
    skyline->changes = level_change_count(level);
    skyline->bounds = level->bounds;
    skyline->cells_per_metre = SKYLINE_SIDE / max_float(size.x, size.y);
    for (int32_t i = 0; i < level->obstacles.count; i++) {
        const LevelObstacle *obstacle = &level->obstacles.items[i];
        if (i == EDGE_OBSTACLE || !(obstacle->views & VIEW_LIVE)) continue;
        int32_t count;
        const Piece *pieces = region_pieces(obstacle->region, &count);
        for (int32_t piece = 0; piece < count; piece++) raise_cells(skyline, pieces[piece].bounds, obstacle->height);
    }
}

static bool may_rise_above(const Skyline *skyline, Box box, float altitude)
{
    const SkylineCells cells = cells_under(skyline, box);
    for (int32_t row = cells.top; row <= cells.bottom; row++)
        for (int32_t column = cells.left; column <= cells.right; column++)
            if (skyline->heights[row][column] > altitude) return true;
    return false;
}

bool skyline_is_open(const Skyline *skyline, Box box, float altitude)
{
    return box_contains(skyline->bounds, box.low) && box_contains(skyline->bounds, box.high) &&
           !may_rise_above(skyline, box, altitude);
}

float skyline_roof(const Skyline *skyline, Vec2 point)
{
    if (!may_rise_above(skyline, (Box){point, point}, 0)) return 0;
    const Level *level = skyline->level;
    const LevelIndex *index = &level->indexes[INDEX_PIECES];
    float roof = 0;
    for (int32_t number = index->cells[cell_grid_at(&index->grid, point)].first; number;) {
        const IndexEntry *entry = &index->entries.items[number];
        const float height = level->obstacles.items[entry->owner].height;
        if ((entry->views & VIEW_LIVE) && height > roof && piece_contains(entry->piece, point)) roof = height;
        number = entry->next;
    }
    return roof;
}

bool skyline_is_clear(const Skyline *skyline, Vec2 from, Vec2 to, float altitude, float clearance)
{
    const Box inside = box_union(box_grow(skyline->bounds, -clearance), (Box){from, from});
    if (!box_contains(box_common(inside, skyline->bounds), to)) return false;
    const Wall path = {from, to, clearance};
    if (!may_rise_above(skyline, wall_bounds(&path), altitude)) return true;
    const Level *level = skyline->level;
    IndexScan scan = index_scan_start(&level->indexes[INDEX_WALLS], VIEW_LIVE, path);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) {
        if (level->obstacles.items[entry->owner].height <= altitude) continue;
        const float least = wall_path_distance(&entry->wall, from, to);
        if (least < clearance && least < wall_distance(&entry->wall, from)) return false;
    }
    return true;
}
