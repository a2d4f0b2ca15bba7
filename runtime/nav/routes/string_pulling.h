/* Pulls a way from the mesh taut against the exact walls, a step at a time, never making it dearer. */
#ifndef THRONG_ROUTES_STRING_PULLING_H
#define THRONG_ROUTES_STRING_PULLING_H

#include "nav/graph/tile.h"

typedef struct Shortener {
    Points way;  /* at least two */
    Points next; /* what this pass has made of it so far */
    int32_t pass, turn;
} Shortener;

/* The caller has filled `way`, from its end to its start. */
void shortener_begin(Shortener *shortener);
/* Returns whether it is done. Then `way` runs from start to end. */
bool shortener_step(Shortener *shortener, Workshop *workshop, const Terrain *terrain);
void shortener_free(Shortener *shortener, Memory *memory);

#endif
