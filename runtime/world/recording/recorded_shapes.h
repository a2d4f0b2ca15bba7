/* Lists of shapes in a recording. */
#ifndef THRONG_RECORDING_RECORDED_SHAPES_H
#define THRONG_RECORDING_RECORDED_SHAPES_H

#include "world/recording/recording.h"

void put_shapes(ChunkWriter *writer, const ThrongShape *shapes, int32_t count);

/* Adds them to the recording's. False when memory runs out; a fault is left in the input. */
bool take_shapes(ThrongRecording *recording, ChunkReader *reader, int32_t *out_count);
void take_rect(ChunkReader *reader, double *x, double *y, double *w, double *h);

/* Points each shape to its points, and each def to its shapes, once their arrays have stopped growing. */
void find_shape_points(ThrongRecording *recording);

#endif
