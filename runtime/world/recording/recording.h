/* A recording that has been checked from end to end, so that playing it cannot fail. */
#ifndef THRONG_RECORDING_RECORDING_H
#define THRONG_RECORDING_RECORDING_H

#include "base/core/units.h"
#include "world/recording/frames.h"

#include <stdatomic.h>

enum {
    MOST_FRAMES_PER_KEY = 256, /* bounds the work of a seek */
    MOST_RECORDED_KINDS = 65536,
    MOST_RECORDED_TICKS = 1000000000
};

/* Where a frame lies in the bytes. */
typedef struct FrameEntry {
    int32_t tick;
    int32_t key; /* the index of the key frame that it builds on, which may be its own */
    int32_t start, size;
} FrameEntry;

/* An obstacle, area or goal, as it was for a while. */
typedef struct RecordedThing {
    ThrongThing type;
    const char *name, *floor;
    double cost, speed, direction[2], carry[2];
    bool open;
    int32_t from_tick, until_tick; /* INT32_MAX if it lasts */
    int32_t first_shape, shape_count;
} RecordedThing;

/* The floors, seams and links, from one tick until the next layout's. A flat level has none. */
typedef struct RecordedLayout {
    int32_t tick, floor_count, seam_count, link_count;
    ThrongFloorDef *floors;
    ThrongSeamDef *seams;
    ThrongLinkDef *links;
} RecordedLayout;

/* A def's pointer to some of the recording's shapes. */
typedef struct ShapesUser {
    const ThrongShape **shapes;
    int32_t first;
} ShapesUser;

/* It never changes, so worlds on different threads may share it. */
struct ThrongRecording {
    Memory memory;
    atomic_int users;
    uint8_t *bytes;
    int32_t version, rate;
    Units units;
    double x, y, w, h; /* the level */
    const char *notes;
    ARRAY(const char *) kinds;
    ARRAY(FrameEntry) frames;
    ARRAY(RecordedThing) things;
    ARRAY(ThrongShape) shapes;
    ARRAY(double) points;
    ARRAY(RecordedLayout) layouts;
    ARRAY(ShapesUser) shape_users;
    ARRAY(void *) blocks; /* that the layouts point to */
    int32_t most_people;
    Box extent; /* m from the origin: where anybody's body ever reaches */
};

static inline int32_t recording_ticks(const ThrongRecording *recording)
{
    return recording->frames.items[recording->frames.count - 1].tick;
}

/* Copies the bytes. The caller is its first user. */
ThrongStatus recording_open(const Memory *allocator, const uint8_t *bytes, size_t count,
                            ThrongRecording **out_recording, Error *error);
void recording_retain(ThrongRecording *recording);
/* The last user frees it. NULL is fine. */
void recording_release(ThrongRecording *recording);

/* `bytes` must be whole, with every checksum right. Fills a recording that is empty but for them and its memory. */
ThrongStatus recording_parse(ThrongRecording *recording, size_t byte_count, Error *error);

/* The last frame at or before that tick. */
int32_t recording_frame_at(const ThrongRecording *recording, double tick);

/* The last layout at or before that tick, or -1. */
int32_t recording_layout_at(const ThrongRecording *recording, double tick);

/* `before` is the frame before it, unless it is a key frame. `out_frame` has capacity for `most_people`. */
void recording_decode(const ThrongRecording *recording, int32_t index, const RecordedFrame *before,
                      RecordedFrame *out_frame);

#endif
