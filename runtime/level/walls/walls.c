/* Exact queries against the walls, and moving bodies along them. */
#include "level/walls/walls.h"

#include "base/core/prefetch.h"
#include "level/walls/nearby.h"

#define EXACT_CLEARANCE 0.6F /* m */
#define LEAST_STRIDE 0.4F    /* m */
#define SHORT_STEP 0.4F      /* radii */
enum { MOST_SLIDES = 4, MOST_PUSHES = 8, MOST_RINGS = 24 };

static inline __attribute__((always_inline)) IndexScan scan_walls(const Level *level, LevelView view, Vec2 from,
                                                                  Vec2 to, float reach)
{
    return index_scan_start(&level->indexes[INDEX_WALLS], view, (Wall){from, to, reach});
}

/* Of length 1, away from the wall, even for a point on it. */
static Vec2 wall_normal(const Wall *wall, Vec2 point)
{
    Vec2 normal = vec_unit(segment_offset(wall->a, wall->b, point));
    if (normal.x == 0 && normal.y == 0) normal = vec_unit(vec_right(vec_sub(wall->a, wall->b)));
    return normal.x == 0 && normal.y == 0 ? vec(1, 0) : normal;
}

typedef struct NearestWall {
    Wall wall;
    float distance;
    bool found; /* within reach */
} NearestWall;

static inline void keep_nearer(NearestWall *nearest, const Wall *wall, Vec2 point)
{
    const float distance = wall_distance(wall, point);
    if (distance < nearest->distance) *nearest = (NearestWall){*wall, distance, true};
}

static __attribute__((noinline)) NearestWall nearest_wall_by_scan(const Level *level, LevelView view, Vec2 point,
                                                                  float reach)
{
    NearestWall nearest = {.distance = reach};
    IndexScan scan = scan_walls(level, view, point, point, reach);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) keep_nearer(&nearest, &entry->wall, point);
    return nearest;
}

static inline NearestWall nearest_listed_wall(const Level *level, LevelView view, const IndexCell *cell, Vec2 point,
                                              float reach)
{
    NearestWall nearest = {.distance = reach};
    const IndexEntry *entries = level->indexes[INDEX_QUADS].entries.items;
    for (int32_t number = cell->first; number; number = entries[number].next) {
        if (!entry_is_in(&entries[number], view)) continue;
        const Wall wall = quad_nearest_wall(&entries[number], point);
        keep_nearer(&nearest, &wall, point);
    }
    return nearest;
}

static NearestWall nearest_wall(const Level *level, LevelView view, Vec2 point, float reach)
{
    const NearbyWalls nearby = nearby_walls(&level->indexes[INDEX_QUADS], point);
    return reach <= nearby.reach ? nearest_listed_wall(level, view, nearby.cell, point, reach)
                                 : nearest_wall_by_scan(level, view, point, reach);
}

bool view_is_open(const Level *level, LevelView view, Vec2 point)
{
    if (!box_contains(level->bounds, point)) return false;
    const LevelIndex *index = &level->indexes[INDEX_PIECES];
    const IndexCell *cell = &index->cells[cell_grid_at(&index->grid, point)];
    if (view == VIEW_LIVE && cell->live_filling) return false;
    for (int32_t number = cell->first; number;) {
        const IndexEntry *entry = &index->entries.items[number];
        if (entry_is_in(entry, view) && box_contains(entry->bounds, point) &&
            (entry->fills_bounds || piece_contains(entry->piece, point)))
            return false;
        number = entry->next;
    }
    return true;
}

bool view_fits_again(const Level *level, LevelView view, Vec2 center, float radius, RecentWalls *recent)
{
    const float reach = radius - 2 * level->slop;
    for (int32_t i = 0; i < min_int(recent->count, RECENT_WALLS); i++)
        if (wall_distance(&recent->walls[i], center) < 0.9F * reach) return false; /* beyond any rounding */
    const NearestWall nearest = nearest_wall(level, view, center, reach);
    if (nearest.found) recent->walls[recent->count++ % RECENT_WALLS] = nearest.wall;
    return !nearest.found && view_is_open(level, view, center);
}

bool view_fits(const Level *level, LevelView view, Vec2 center, float radius)
{
    return view_is_open(level, view, center) && !nearest_wall(level, view, center, radius - 2 * level->slop).found;
}

bool level_is_open(const Level *level, Vec2 point) { return view_is_open(level, VIEW_LIVE, point); }
bool level_fits(const Level *level, Vec2 center, float radius) { return view_fits(level, VIEW_LIVE, center, radius); }

/* The share of `step` at which a point, starting from the origin outside a disc, enters it; above 1 if never. */
static float disc_entry(Vec2 center, float radius, Vec2 step)
{
    const float along = vec_dot(center, step);
    const float length_squared = vec_dot(step, step);
    const float across = vec_cross(center, step);
    const float inside = radius * radius * length_squared - across * across;
    return along <= 0 || inside < 0 ? INFINITY : max_float((along - sqrtf(inside)) / length_squared, 0);
}

/* The same for all that is within `radius` of a wall. */
static float wall_entry(const Wall *wall, float radius, Vec2 step)
{
    const float reach = wall->radius + radius;
    const float ends = min_float(disc_entry(wall->a, reach, step), disc_entry(wall->b, reach, step));
    const Vec2 edge = vec_sub(wall->b, wall->a);
    const float length = vec_length(edge);
    const float side = vec_cross(edge, wall->a);
    const float closing = side < 0 ? -vec_cross(edge, step) : vec_cross(edge, step);
    if (closing <= 0) return ends;
    const float share = (fabsf(side) - reach * length) / closing;
    const float along = vec_dot(vec_sub(vec_scale(step, max_float(share, 0)), wall->a), edge);
    return along >= 0 && along <= length * length ? min_float(max_float(share, 0), ends) : ends;
}

/* A body stops where it touches a wall, but only a wall that it would sink into by more than the slop stops it. So it
 * slides past the seams between abutting walls. The wall is relative to the body. */
static float wall_stop(const Wall *wall, float radius, float slop, Vec2 step)
{
    const Vec2 origin = {0, 0};
    const Vec2 offset = segment_offset(wall->a, wall->b, origin);
    const float approach = -vec_dot(offset, step);
    if (approach <= 0) return INFINITY;
    const float length = vec_length(offset);
    const float distance = length - wall->radius;
    /* A wall is convex, so it lies wholly behind the tangent at its nearest point. */
    if (approach <= max_float(distance - radius + slop, 1e-6F) * length) return INFINITY;
    if (distance < radius - slop) return 0;
    if (wall_path_distance(wall, origin, step) >= radius - slop) return INFINITY;
    return distance <= radius ? 0 : min_float(wall_entry(wall, radius, step), 1 - 1e-6F);
}

static Wall wall_relative(const Wall *wall, Vec2 origin)
{
    return (Wall){vec_sub(wall->a, origin), vec_sub(wall->b, origin), wall->radius};
}

typedef struct WallHit {
    Wall wall;
    float share;
    int32_t walls_tried;
    bool found;
} WallHit;

static inline void keep_sooner(WallHit *hit, const Level *level, const Wall *wall, Vec2 from, Vec2 step, float radius)
{
    const Wall relative = wall_relative(wall, from);
    const float share = wall_stop(&relative, radius, level->slop, step);
    if (share < hit->share) *hit = (WallHit){*wall, share, hit->walls_tried, true};
}

static __attribute__((noinline)) WallHit sweep_by_scan(const Level *level, LevelView view, Vec2 from, Vec2 step,
                                                       float radius, float early)
{
    WallHit hit = {.share = 1};
    IndexScan scan = scan_walls(level, view, from, vec_add(from, step), radius);
    const Box reach = wall_bounds(&scan.reach);
    for (const IndexEntry *entry; hit.share >= early && (entry = index_scan_next(&scan)); hit.walls_tried++)
        if (box_overlaps(wall_bounds(&entry->wall), reach)) keep_sooner(&hit, level, &entry->wall, from, step, radius);
    return hit;
}

/* Goes along the path from list to list, and stops looking at a hit before `early`. */
static WallHit sweep_body(const Level *level, LevelView view, Vec2 from, Vec2 step, float radius, float early)
{
    const LevelIndex *index = &level->indexes[INDEX_QUADS];
    const float wide = radius + 2 * level->slop; /* so that rounding rules out no wall */
    const float length = vec_length(step);
    const Vec2 heading = vec_scale(step, 1 / max_float(length, 1e-20F));
    WallHit hit = {.share = 1};
    for (float done = 0; done < hit.share * length && hit.share >= early; hit.walls_tried += done < length) {
        const float half = min_float((length - done) / 2, NEARBY_METRES - wide);
        const Vec2 middle = vec_along(from, heading, done + half);
        NearbyWalls nearby = nearby_walls(index, middle);
        if (nearby.reach == 0 || wide > NEARBY_METRES - LEAST_STRIDE)
            return sweep_by_scan(level, view, from, step, radius, early);
        nearby.reach += view == VIEW_LIVE && !nearby.cell->live_nearby ? index->grid.cell : 0;
        const float ahead = min_float(length - done - half, nearby.reach - wide);
        for (int32_t number = nearby.cell->first; number; number = index->entries.items[number].next) {
            const IndexEntry *entry = &index->entries.items[number];
            if (!entry_is_in(entry, view)) continue;
            hit.walls_tried++;
            uint32_t lanes = quad_lanes_in_way(entry, middle, vec_scale(heading, ahead), wide, ahead);
            for (; lanes; lanes &= lanes - 1, hit.walls_tried++) {
                const Wall wall = quad_wall(entry, __builtin_ctz(lanes));
                keep_sooner(&hit, level, &wall, from, step, radius);
            }
        }
        done = ahead < nearby.reach - wide ? length : done + half + ahead;
    }
    return hit;
}

/* The share of `step` at which a ray meets the wall; outside 0 to 1 if it does not. */
static inline float ray_share(const Wall *absolute, Vec2 from, Vec2 step)
{
    const Wall wall = wall_relative(absolute, from);
    if (wall.radius > 0) return disc_entry(wall.a, wall.radius, step);
    if (vec_cross(step, wall.a) * vec_cross(step, wall.b) > 0) return INFINITY;
    const Vec2 edge = vec_sub(wall.b, wall.a);
    return vec_cross(step, edge) != 0 ? vec_cross(wall.a, edge) / vec_cross(step, edge) : INFINITY;
}

static WallHit cast_ray(const Level *level, LevelView view, Vec2 from, Vec2 step)
{
    WallHit hit = {.share = 1};
    IndexScan scan = scan_walls(level, view, from, vec_add(from, step), 0);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) {
        const float share = ray_share(&entry->wall, from, step);
        if (share >= 0 && share <= hit.share) hit = (WallHit){.wall = entry->wall, .share = share, .found = true};
    }
    return hit;
}

static bool was_in_sight(const Level *level, LevelView view, uint64_t changes, Vec2 from, Vec2 to)
{
    IndexScan scan = scan_walls(level, view, from, to, 0);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) {
        if (entry->owner == EDGE_OBSTACLE || level->obstacles.items[entry->owner].since > changes) continue;
        const float share = ray_share(&entry->wall, from, vec_sub(to, from));
        if (share >= 0 && share <= 1) return false;
    }
    return true;
}

bool level_was_in_sight(const Level *level, uint64_t changes, Vec2 from, Vec2 to)
{
    return was_in_sight(level, VIEW_LIVE, changes, from, to);
}

static float charge_work(WallHit hit, Work *work)
{
    *work -= WORK_QUERY / 2 + hit.walls_tried * WORK_DISTANCE * 2;
    return hit.share;
}

float view_sweep(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius, Work *work)
{
    return charge_work(sweep_body(level, view, from, vec_sub(to, from), radius, 0), work);
}

bool view_is_clear(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius, Work *work)
{
    return charge_work(sweep_body(level, view, from, vec_sub(to, from), radius, 1), work) >= 1;
}

float view_cast(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius)
{
    const Vec2 step = vec_sub(to, from);
    if (radius <= 2 * level->slop) return cast_ray(level, view, from, step).share;
    return sweep_body(level, view, from, step, radius, 0).share;
}

float level_sweep(const Level *level, Vec2 from, Vec2 to, float radius)
{
    return view_cast(level, VIEW_LIVE, from, to, radius);
}

bool level_raycast(const Level *level, Vec2 from, Vec2 to, Vec2 *out_point, Vec2 *out_normal)
{
    const Vec2 step = vec_sub(to, from);
    if (!level_is_open(level, from)) {
        *out_point = from;
        *out_normal = vec_unit(vec_sub(from, to));
        return true;
    }
    const WallHit hit = cast_ray(level, VIEW_LIVE, from, step);
    if (!hit.found) return false;
    *out_point = vec_along(from, step, hit.share);
    const Vec2 outward =
        hit.wall.radius > 0 ? vec_sub(*out_point, hit.wall.a) : vec_right(vec_sub(hit.wall.b, hit.wall.a));
    *out_normal = vec_unit(vec_dot(outward, step) > 0 ? vec_sub(vec(0, 0), outward) : outward);
    return true;
}

bool view_in_sight(const Level *level, LevelView view, Vec2 from, Vec2 to)
{
    return view_is_open(level, view, from) && !cast_ray(level, view, from, vec_sub(to, from)).found;
}

bool level_in_sight(const Level *level, Vec2 from, Vec2 to) { return view_in_sight(level, VIEW_LIVE, from, to); }
bool level_is_visible(const Level *level, Vec2 from, Vec2 to) { return view_in_sight(level, VIEW_OPAQUE, from, to); }

float level_cast(const Level *level, Vec2 from, Vec2 to, float radius)
{
    return view_is_open(level, VIEW_OPAQUE, from) ? view_cast(level, VIEW_OPAQUE, from, to, radius) : 0;
}

bool view_passes_through(const Level *level, LevelView view, Vec2 from, Vec2 to)
{
    const Wall *entered = NULL;
    IndexScan scan = scan_walls(level, view, from, to, 0);
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));) {
        const Wall *wall = &entry->wall;
        if (wall->radius > 0 ? wall_path_distance(wall, from, to) > 0 : !segments_cross(wall->a, wall->b, from, to))
            continue;
        if (entry->thin || (wall->radius > 0 && wall_distance(wall, to) > 0)) return true;
        if (entered && vec_distance_squared(entered->a, wall->a) + vec_distance_squared(entered->b, wall->b) > 0)
            return true;
        entered = wall;
    }
    return false;
}

static Vec2 slide(const Level *level, Vec2 from, Vec2 wanted, float radius)
{
    Vec2 step = wanted;
    Vec2 last_normal = {0, 0};
    for (int32_t slides = 0; slides < MOST_SLIDES; slides++) {
        const WallHit hit = sweep_body(level, VIEW_LIVE, from, step, radius, 0);
        from = vec_along(from, step, hit.share);
        if (!hit.found) break;
        const Vec2 normal = wall_normal(&hit.wall, from);
        step = vec_scale(step, 1 - hit.share);
        step = vec_along(step, normal, -vec_dot(step, normal));
        const bool wedged = hit.share == 0 && vec_dot(step, last_normal) < -level->slop;
        if (wedged || vec_dot(step, wanted) <= 0) break;
        last_normal = normal;
    }
    return from;
}

/* Rounding would otherwise let a body that is pressed against a wall creep into it. */
static void ease_out(const Level *level, float radius, Vec2 *point, NearestWall *nearest)
{
    /* No farther than the nearest wall is, so that it cannot cross another. */
    const float push = min_float(radius - nearest->distance, 0.9F * fabsf(nearest->distance));
    const Vec2 eased = vec_along(*point, wall_normal(&nearest->wall, *point), push);
    const NearestWall there = nearest_wall(level, VIEW_LIVE, eased, radius + EXACT_CLEARANCE);
    if (there.distance <= nearest->distance) return;
    *point = eased;
    *nearest = there;
}

static __attribute__((noinline)) Vec2 move_near_walls(const Level *level, Vec2 from, Vec2 to, float radius,
                                                      float *out_clearance)
{
    const float reach = radius + EXACT_CLEARANCE;
    NearestWall nearest = nearest_wall(level, VIEW_LIVE, to, reach);
    if (nearest.distance - radius < vec_distance(from, to)) {
        const Vec2 wanted = vec_sub(to, from);
        const Vec2 end = slide(level, from, wanted, radius);
        if (vec_distance_squared(end, vec_add(from, wanted)) > 0) {
            to = end;
            nearest = nearest_wall(level, VIEW_LIVE, to, reach);
        }
    }
    if (nearest.found && nearest.distance < radius - level->slop) ease_out(level, radius, &to, &nearest);
    if (nearest.distance < radius - 2 * level->slop) {
        const NearestWall before = nearest_wall(level, VIEW_LIVE, from, reach);
        if (before.distance > nearest.distance) {
            to = from;
            nearest = before;
        }
    }
    *out_clearance = max_float(nearest.distance - radius, 0);
    return to;
}

static int32_t count_listed_walls(const Level *level, const IndexCell *cell, Vec2 point, float reach)
{
    const IndexEntry *entries = level->indexes[INDEX_QUADS].entries.items;
    Int4 counts = {0};
    for (int32_t number = cell->first; number; number = entries[number].next) {
        const IndexEntry *entry = &entries[number];
        const float within = reach + entry->radius;
        if (entry_is_in(entry, VIEW_LIVE))
            counts -= (quad_offsets(&entry->quad, point).distance_squared < within * within) &
                      ((Int4){0, 1, 2, 3} < entry->wall_count);
    }
    return counts[0] + counts[1] + counts[2] + counts[3];
}

Vec2 level_move(const Level *level, Vec2 from, Vec2 to, float radius, float *out_clearance)
{
    const LevelIndex *index = &level->indexes[INDEX_QUADS];
    const NearbyWalls nearby = nearby_walls(index, to);
    const float reach = nearby.reach + (nearby.cell->live_nearby || nearby.reach == 0 ? 0 : index->grid.cell);
    if (reach < radius + EXACT_CLEARANCE) return move_near_walls(level, from, to, radius, out_clearance);
    const NearestWall nearest = nearest_listed_wall(level, VIEW_LIVE, nearby.cell, to, reach);
    const float clearance = nearest.distance - radius;
    const float step = vec_distance(from, to);
    /* A short step beside one wall alone can pass through nothing, and needs no sweep. */
    if (step > clearance &&
        (step > min_float(SHORT_STEP * radius, EXACT_CLEARANCE / 2) || clearance < -step - 2 * level->slop ||
         count_listed_walls(level, nearby.cell, to, radius + 2 * step + 2 * level->slop) != 1))
        return move_near_walls(level, from, to, radius, out_clearance);
    *out_clearance = max_float(clearance, 0);
    return clearance < 0 ? vec_along(to, wall_normal(&nearest.wall, to), -clearance) : to;
}

void level_prefetch_cell(const Level *level, Vec2 point)
{
    prefetch(nearby_walls(&level->indexes[INDEX_QUADS], point).cell);
}

void level_prefetch_walls(const Level *level, Vec2 point)
{
    const LevelIndex *index = &level->indexes[INDEX_QUADS];
    prefetch(&index->entries.items[nearby_walls(index, point).cell->first]);
}

void level_prefetch_pieces(const Level *level, Vec2 point)
{
    const LevelIndex *index = &level->indexes[INDEX_PIECES];
    const IndexCell *cell = &index->cells[cell_grid_at(&index->grid, point)];
    if (cell->first && !cell->live_filling) prefetch(&index->entries.items[cell->first]);
}

/* Pushes a body that is in the open off the walls that it overlaps. Returns whether it then fits. */
static bool push_clear(const Level *level, LevelView view, float radius, Vec2 *point)
{
    if (!view_is_open(level, view, *point)) return false;
    for (int32_t pushes = 0; pushes < MOST_PUSHES; pushes++) {
        const NearestWall nearest = nearest_wall(level, view, *point, radius - level->slop);
        if (!nearest.found) return view_is_open(level, view, *point);
        *point = vec_along(*point, wall_normal(&nearest.wall, *point), radius - nearest.distance);
    }
    return false;
}

static bool free_spot_since(const Level *level, LevelView view, uint64_t changes, Vec2 point, float radius, float reach,
                            Vec2 *out_spot)
{
    const float spacing = max_float(max_float(radius / 2, reach / MOST_RINGS), level->slop);
    float least = reach;
    bool found = false;
    for (int32_t ring = 0; ring <= MOST_RINGS && (float)ring * spacing <= least; ring++) {
        const int32_t count = max_int(8 * ring, 1);
        for (int32_t i = 0; i < count; i++) {
            Vec2 spot = vec_along(point, vec_from_angle(2 * PI * (float)i / (float)count), (float)ring * spacing);
            if (!push_clear(level, view, radius, &spot) || vec_distance(spot, point) > least) continue;
            if (changes > 0 && !was_in_sight(level, view, changes, point, spot)) continue;
            least = vec_distance(spot, point);
            *out_spot = spot;
            found = true;
        }
    }
    return found;
}

bool view_free_spot(const Level *level, LevelView view, Vec2 point, float radius, float reach, Vec2 *out_spot)
{
    if (view_fits(level, view, point, radius)) {
        *out_spot = point;
        return true;
    }
    /* A centre that lies on a wall has no side yet. */
    const bool keeps_side = view_is_open(level, view, point) && !nearest_wall(level, view, point, level->slop).found;
    return free_spot_since(level, view, keeps_side ? level->version : 0, point, radius, reach, out_spot);
}

bool level_free_spot(const Level *level, Vec2 point, float radius, float reach, Vec2 *out_spot)
{
    return view_free_spot(level, VIEW_LIVE, point, radius, reach, out_spot);
}

bool level_free_spot_since(const Level *level, uint64_t changes, Vec2 point, float radius, float reach, Vec2 *out_spot)
{
    return free_spot_since(level, VIEW_LIVE, changes, point, radius, reach, out_spot);
}

void view_visit_walls(const Level *level, LevelView view, Box box, WallVisitor *visit, void *context)
{
    const Vec2 middle = box_center(box);
    const Vec2 half = vec_sub(box.high, middle);
    IndexScan scan = scan_walls(level, view, middle, middle, max_float(half.x, half.y));
    for (const IndexEntry *entry; (entry = index_scan_next(&scan));)
        if (box_overlaps(wall_bounds(&entry->wall), box))
            visit(context, entry->wall.a, entry->wall.b, entry->wall.radius);
}

void level_visit_walls(const Level *level, Box box, WallVisitor *visit, void *context)
{
    view_visit_walls(level, VIEW_LIVE, box, visit, context);
}
