#include "level/shapes/shape_list.h"

#include "level/shapes/shapes.h"

static void add_coordinates(ShapeList *list, double x, double y)
{
    list->failed |= !ARRAY_PUSH(list->memory, list->coordinates, x + (double)list->shift.x * list->units->meter) ||
                    !ARRAY_PUSH(list->memory, list->coordinates, y + (double)list->shift.y * list->units->meter);
}

static void add_corners(ShapeList *list, ThrongShapeType type, const Vec2 *corners, int32_t count)
{
    enum { MOST_CHECKED = 4 };
    const int32_t first = list->coordinates.count;
    for (int32_t i = 0; i < count; i++)
        add_coordinates(list, units_x_out(list->units, corners[i].x), units_y_out(list->units, corners[i].y));
    if (list->failed) return;
    const ThrongShape shape = {type, count, .points = list->coordinates.items + first};
    /* Far from the origin, rounding can take a sliver's area. */
    PieceList trial = {(Piece[1]){{0}}, (Vec2[MOST_CHECKED]){{0}}, 0, 0};
    Error unused;
    if (count <= MOST_CHECKED && shape_add_pieces(&shape, list->units, &unused, &trial) != THRONG_OK)
        list->coordinates.count = first;
    else list->failed |= !ARRAY_PUSH(list->memory, list->shapes, shape);
}

void shape_list_add_line(ShapeList *list, Vec2 from, Vec2 to)
{
    if (vec_distance(from, to) > THINNEST_SHAPE) add_corners(list, THRONG_SHAPE_LINE, (Vec2[]){from, to}, 2);
}

void shape_list_add_polygon(ShapeList *list, const Vec2 *corners, int32_t count)
{
    add_corners(list, THRONG_SHAPE_POLYGON, corners, count);
}

void shape_list_add_shape(ShapeList *list, const ThrongShape *shape)
{
    ThrongShape moved = *shape;
    moved.x += (double)list->shift.x * list->units->meter;
    moved.y += (double)list->shift.y * list->units->meter;
    for (size_t i = 0; shape_has_points(shape) && i < (size_t)shape->point_count; i++)
        add_coordinates(list, shape->points[2 * i], shape->points[2 * i + 1]);
    list->failed |= !ARRAY_PUSH(list->memory, list->shapes, moved);
}

void shape_list_add_piece(ShapeList *list, const Piece *piece)
{
    const Units *units = list->units;
    if (piece->corner_count > 1)
        add_corners(list, piece->corner_count == 2 ? THRONG_SHAPE_LINE : THRONG_SHAPE_POLYGON, piece->corners,
                    piece->corner_count);
    else if (piece->radius > 0)
        shape_list_add_shape(list, &(ThrongShape){THRONG_SHAPE_CIRCLE, .x = units_x_out(units, piece->corners->x),
                                                  .y = units_y_out(units, piece->corners->y),
                                                  .radius = units_length_out(units, piece->radius)});
}

ThrongStatus shape_list_finish(ShapeList *list, Error *error, Region **out_region)
{
    *out_region = NULL;
    ThrongStatus status = list->failed ? FAIL_MEMORY(error) : THRONG_OK;
    for (int32_t i = 0, used = 0; status == THRONG_OK && i < list->shapes.count; i++) {
        ThrongShape *shape = &list->shapes.items[i];
        if (!shape_has_points(shape)) continue;
        shape->points = list->coordinates.items + used;
        used += 2 * shape->point_count;
    }
    if (status == THRONG_OK && list->shapes.count > 0)
        status = region_create(list->memory, list->units, list->shapes.items, list->shapes.count, error, out_region);
    ARRAY_FREE(list->memory, list->shapes);
    ARRAY_FREE(list->memory, list->coordinates);
    return status;
}
