/* String pulling: makes a way from the mesh taut against the exact walls, a step at a time, never making it dearer. */
#ifndef THRONG_ROUTES_STRING_PULLING_H
#define THRONG_ROUTES_STRING_PULLING_H

#include "nav/graph/tile.h"

typedef struct StringPuller {
    Polyline way;  /* at least two */
    Polyline next; /* what this pass has made of it so far */
    int32_t pass, turn;
} StringPuller;

/* The caller has filled `way`, from its start to its end. */
void string_puller_begin(StringPuller *puller);
/* Returns whether it is done. Then `way` runs from start to end. */
bool string_puller_step(StringPuller *puller, TileContext *context, const Terrain *terrain);
void string_puller_free(StringPuller *puller, Memory *memory);

#endif
