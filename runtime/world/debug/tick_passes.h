/* The passes of a tick that are timed, for the statistics and the timing overlay. */
#ifndef THRONG_DEBUG_TICK_PASSES_H
#define THRONG_DEBUG_TICK_PASSES_H

typedef enum TickPass {
    PASS_ADMIT,
    PASS_SORT,
    PASS_FOLLOW,
    PASS_AVOID,
    PASS_MOVE,
    PASS_BACKGROUND,
    PASS_FLIGHT,
    PASS_REPORT,
    PASS_COUNT
} TickPass;

#endif
