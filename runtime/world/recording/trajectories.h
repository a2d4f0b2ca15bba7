/* Frames as the rows of text that PedPy loads. */
#ifndef THRONG_RECORDING_TRAJECTORIES_H
#define THRONG_RECORDING_TRAJECTORIES_H

#include "base/core/units.h"
#include "world/recording/frames.h"

void trajectories_write_header(ChunkWriter *writer, int32_t rate);
/* Leaves bodies out. */
void trajectories_write_frame(ChunkWriter *writer, const Units *units, const RecordedFrame *frame, int32_t number);

#endif
