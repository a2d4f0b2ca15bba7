/* Puts instance records in order from top to bottom. Those that are level keep their order. */
#ifndef THRONG_DRAW_DEPTH_SORT_H
#define THRONG_DRAW_DEPTH_SORT_H

#include "throng.h"

/* `keys` is scratch, for twice as many as there are records. */
void records_sort_by_y(ThrongInstance *to, const ThrongInstance *records, int32_t count, uint64_t *keys);

/* The first `upper` records are sorted, and so are the `lower` after them, for which `scratch` has room. Only those
 * that overlap are moved. */
void records_merge_by_y(ThrongInstance *records, int32_t upper, int32_t lower, ThrongInstance *scratch);

#endif
