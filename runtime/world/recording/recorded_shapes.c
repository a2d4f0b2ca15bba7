#include "world/recording/recorded_shapes.h"

enum { LEAST_SHAPE_BYTES = 25, POINT_BYTES = 16 };

static void put_shape(ChunkWriter *writer, const ThrongShape *shape)
{
    put_varint(writer, shape->type);
    if (shape->type == THRONG_SHAPE_RECT || shape->type == THRONG_SHAPE_CIRCLE) {
        put_f64(writer, shape->x);
        put_f64(writer, shape->y);
        put_f64(writer, shape->type == THRONG_SHAPE_RECT ? shape->w : shape->radius);
        if (shape->type == THRONG_SHAPE_RECT) put_f64(writer, shape->h);
        return;
    }
    put_f64(writer, shape->type == THRONG_SHAPE_LINE ? shape->width : 0);
    put_varint(writer, (uint32_t)shape->point_count);
    for (int32_t i = 0; i < 2 * shape->point_count; i++) put_f64(writer, shape->points[i]);
}

void put_shapes(ChunkWriter *writer, const ThrongShape *shapes, int32_t count)
{
    put_varint(writer, (uint32_t)count);
    for (int32_t i = 0; i < count; i++) put_shape(writer, &shapes[i]);
}

void take_rect(ChunkReader *reader, double *x, double *y, double *w, double *h)
{
    *x = take_f64(reader);
    *y = take_f64(reader);
    *w = take_f64(reader);
    *h = take_f64(reader);
    if (*w <= 0 || *h <= 0) reader_refuse(reader, "a rectangle is empty");
}

static bool take_shape(ThrongRecording *recording, ChunkReader *reader)
{
    ThrongShape shape = {.type = (ThrongShapeType)take_up_to(reader, THRONG_SHAPE_LINE, "a shape's type is unknown")};
    if (shape.type == THRONG_SHAPE_RECT) {
        take_rect(reader, &shape.x, &shape.y, &shape.w, &shape.h);
    } else if (shape.type == THRONG_SHAPE_CIRCLE) {
        shape.x = take_f64(reader);
        shape.y = take_f64(reader);
        shape.radius = take_f64(reader);
        if (shape.radius <= 0) reader_refuse(reader, "a circle is empty");
    } else {
        shape.width = take_f64(reader);
        shape.point_count = take_count(reader, POINT_BYTES);
        if (shape.width < 0 || shape.point_count < (shape.type == THRONG_SHAPE_LINE ? 2 : 3))
            reader_refuse(reader, "an outline is empty");
        if (shape.point_count > THRONG_MAX_SHAPE_POINTS) reader_refuse(reader, "an outline has over 100000 points");
        for (int32_t i = 0; i < 2 * shape.point_count && !reader->fault; i++)
            if (!ARRAY_PUSH(&recording->memory, recording->points, take_f64(reader))) return false;
    }
    return ARRAY_PUSH(&recording->memory, recording->shapes, shape);
}

bool take_shapes(ThrongRecording *recording, ChunkReader *reader, int32_t *out_count)
{
    *out_count = take_count(reader, LEAST_SHAPE_BYTES);
    for (int32_t i = 0; i < *out_count && !reader->fault; i++)
        if (!take_shape(recording, reader)) return false;
    return true;
}

void find_shape_points(ThrongRecording *recording)
{
    int32_t passed = 0;
    for (int32_t i = 0; i < recording->shapes.count; i++) {
        ThrongShape *shape = &recording->shapes.items[i];
        if (shape->point_count > 0) shape->points = recording->points.items + passed;
        passed += 2 * shape->point_count;
    }
    for (int32_t i = 0; i < recording->shape_users.count; i++)
        *recording->shape_users.items[i].shapes = recording->shapes.items + recording->shape_users.items[i].first;
}
