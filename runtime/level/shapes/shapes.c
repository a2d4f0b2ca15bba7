#include "level/shapes/shapes.h"

#define FARTHEST 1e5 /* m from the level's centre; floats are a centimetre apart out there */

static ThrongStatus check_place(Error *error, const char *key, double value, double origin, const Units *units)
{
    return check_number(error, key, value, origin - FARTHEST * units->meter, origin + FARTHEST * units->meter);
}

static ThrongStatus check_size(Error *error, const char *key, double value, const Units *units)
{
    if (isfinite(value) && value <= 0)
        return FAIL(error, THRONG_ERROR_INVALID, "%s: must be greater than 0, not %g", key, value);
    return check_number(error, key, value, 0, 2 * FARTHEST * units->meter);
}

static ThrongStatus check_position(const ThrongShape *shape, const Units *units, Error *error)
{
    TRY(check_place(error, ".x", shape->x, units->origin_x, units));
    return check_place(error, ".y", shape->y, units->origin_y, units);
}

static ThrongStatus check_points(const ThrongShape *shape, int32_t fewest, const Units *units, Error *error)
{
    if (shape->point_count < fewest || shape->point_count > THRONG_MAX_SHAPE_POINTS)
        return FAIL(error, shape->point_count < fewest ? THRONG_ERROR_INVALID : THRONG_ERROR_LIMIT,
                    ".points: must hold from %d to %d points, not %d", fewest, THRONG_MAX_SHAPE_POINTS,
                    shape->point_count);
    if (!shape->points) return FAIL(error, THRONG_ERROR_INVALID, ".points: must not be NULL");
    for (int32_t i = 0; i < 2 * shape->point_count; i++) {
        if (check_place(error, "", shape->points[i], i % 2 ? units->origin_y : units->origin_x, units) == THRONG_OK)
            continue;
        error_prefix(error, ".points[%d]", i + 1);
        return THRONG_ERROR_INVALID;
    }
    return THRONG_OK;
}

ThrongStatus shape_measure(const ThrongShape *shape, const Units *units, Error *error, PieceList *sizes)
{
    sizes->piece_count++;
    switch (shape->type) {
    case THRONG_SHAPE_RECT:
        sizes->corner_count += 4;
        TRY(check_position(shape, units, error));
        TRY(check_size(error, ".w", shape->w, units));
        return check_size(error, ".h", shape->h, units);
    case THRONG_SHAPE_CIRCLE:
        sizes->corner_count++;
        TRY(check_position(shape, units, error));
        return check_size(error, ".radius", shape->radius, units);
    case THRONG_SHAPE_POLYGON:
        TRY(check_points(shape, 3, units, error));
        sizes->corner_count += shape->point_count + piece_tree_size(shape->point_count);
        return THRONG_OK;
    case THRONG_SHAPE_LINE:
        sizes->piece_count += 2 * (int64_t)shape->point_count - 4;
        sizes->corner_count += 5 * (int64_t)shape->point_count - 6;
        TRY(check_points(shape, 2, units, error));
        return check_number(error, ".width", shape->width, 0, FARTHEST * units->meter);
    default: return FAIL(error, THRONG_ERROR_INVALID, ".type: %d is not a type of shape", (int)shape->type);
    }
}

void piece_list_add(PieceList *list, const Vec2 *corners, int32_t count, float radius)
{
    Vec2 *kept = list->corners + list->corner_count;
    for (int32_t i = 0; i < count; i++) kept[i] = vec_add(corners[i], vec(0, 0)); /* no -0, so that bytes compare */
    list->corner_count += count + piece_tree_size(count);
    list->pieces[list->piece_count] = piece_make(kept, count, radius);
    piece_tree_build(&list->pieces[list->piece_count++], kept);
}

static Vec2 shape_point(const ThrongShape *shape, const Units *units, int32_t index)
{
    return units_point_in(units, shape->points[2 * (size_t)index], shape->points[2 * (size_t)index + 1]);
}

static bool same_point(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }

static double turn(Vec2 a, Vec2 b, Vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* Sides that only touch do not cross, so an outline may reach a hole through a slit. */
static bool sides_cross(const Wall *p, const Wall *q)
{
    return turn(p->a, p->b, q->a) * turn(p->a, p->b, q->b) < 0 && turn(q->a, q->b, p->a) * turn(q->a, q->b, p->b) < 0;
}

/* Returns -1 for none. */
static int32_t find_crossing_side(const Piece *piece, int32_t side)
{
    const Wall wall = piece_wall(piece, side);
    const Box box = wall_bounds(&wall);
    EACH_WALL_NEAR(i, piece, box) {
        const Wall other = piece_wall(piece, i);
        if (box_overlaps(wall_bounds(&other), box) && sides_cross(&wall, &other)) return i;
    }
    return -1;
}

static ThrongStatus check_simple(const Piece *piece, const Units *units, Error *error)
{
    int32_t side = 0;
    int32_t other = -1;
    for (; side < piece->corner_count && other < 0; side++) other = find_crossing_side(piece, side);
    if (other < 0) return THRONG_OK;
    const Vec2 p = piece->corners[side - 1];
    const Vec2 q = piece->corners[other];
    return FAIL(error, THRONG_ERROR_INVALID,
                ".points: the polygon crosses itself, between the sides that start at (%g, %g) and (%g, %g)",
                units_x_out(units, p.x), units_y_out(units, p.y), units_x_out(units, q.x), units_y_out(units, q.y));
}

/* Drops the corners that repeat or make no turn. Returns how many are left. */
static int32_t tidy_outline(const ThrongShape *shape, const Units *units, Vec2 *corners)
{
    int32_t count = 0;
    for (int32_t i = 0; i < shape->point_count; i++) {
        const Vec2 point = shape_point(shape, units, i);
        while (count >= 2 && turn(corners[count - 2], corners[count - 1], point) == 0) count--;
        if (count == 0 || !same_point(corners[count - 1], point)) corners[count++] = point;
    }
    while (count >= 3 && turn(corners[count - 2], corners[count - 1], corners[0]) == 0) count--;
    if (count >= 3 && turn(corners[count - 1], corners[0], corners[1]) == 0) corners[0] = corners[--count];
    return count;
}

static ThrongStatus add_polygon(const ThrongShape *shape, const Units *units, Error *error, PieceList *list)
{
    Vec2 *corners = list->corners + list->corner_count;
    const int32_t count = tidy_outline(shape, units, corners);
    if (count >= 3) {
        piece_list_add(list, corners, count, 0);
        const Piece *piece = &list->pieces[list->piece_count - 1];
        TRY(check_simple(piece, units, error));
        if (piece->area > 1e-5F * piece_perimeter(piece)) return THRONG_OK; /* more than rounding gives a line */
    }
    return FAIL(error, THRONG_ERROR_INVALID, ".points: the polygon has no area");
}

static ThrongStatus add_line(const ThrongShape *shape, const Units *units, Error *error, PieceList *list)
{
    const float half = units_length_in(units, shape->width) / 2;
    const int64_t before = list->piece_count;
    Vec2 from = shape_point(shape, units, 0);
    for (int32_t i = 1; i < shape->point_count; i++) {
        const Vec2 to = shape_point(shape, units, i);
        if (same_point(from, to)) continue;
        if (half > 0) {
            const Vec2 side = vec_scale(vec_right(vec_unit(vec_sub(to, from))), half);
            if (list->piece_count > before) piece_list_add(list, &from, 1, half);
            piece_list_add(
                list, (Vec2[]){vec_sub(from, side), vec_sub(to, side), vec_add(to, side), vec_add(from, side)}, 4, 0);
        } else {
            piece_list_add(list, (Vec2[]){from, to}, 2, 0);
        }
        from = to;
    }
    return list->piece_count > before ? THRONG_OK
                                      : FAIL(error, THRONG_ERROR_INVALID, ".points: the line has no length");
}

ThrongStatus shape_add_pieces(const ThrongShape *shape, const Units *units, Error *error, PieceList *list)
{
    if (shape->type == THRONG_SHAPE_POLYGON) return add_polygon(shape, units, error, list);
    if (shape->type == THRONG_SHAPE_LINE) return add_line(shape, units, error, list);
    const Vec2 low = units_point_in(units, shape->x, shape->y);
    if (shape->type == THRONG_SHAPE_CIRCLE) {
        piece_list_add(list, &low, 1, units_length_in(units, shape->radius));
    } else {
        const Vec2 high = units_point_in(units, shape->x + shape->w, shape->y + shape->h);
        piece_list_add(list, (Vec2[]){low, vec(high.x, low.y), high, vec(low.x, high.y)}, 4, 0);
    }
    return THRONG_OK;
}
