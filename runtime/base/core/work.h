/* Slow jobs are measured in work units, each about a nanosecond. They are counted and never timed, so that the tick on
 * which a job ends is the same on every machine. */
#ifndef THRONG_CORE_WORK_H
#define THRONG_CORE_WORK_H

#include <stdint.h>

/* What is left to spend. A job stops at the end of the step that uses it up. */
typedef int64_t Work;

enum {
    WORK_STEP = 12,     /* moving on to the next row, piece or obstacle */
    WORK_CORNER = 4,    /* one corner of an outline */
    WORK_DISTANCE = 10, /* a distance to one wall */
    WORK_NODE = 28,     /* one visit of the solver */
    WORK_QUERY = 120    /* a short query of the level */
};

/* The position of a job that iterates over obstacles or areas. All zeros is the start. */
typedef struct WorkCursor {
    int32_t slot, piece, part, step;
} WorkCursor;

#endif
