/* Lays a corridor along a taut way, a step at a time: it measures the clearance on either side, then shifts its two
 * edges away from corners and over to the right of streets. */
#ifndef THRONG_ROUTES_CORRIDOR_BUILDER_H
#define THRONG_ROUTES_CORRIDOR_BUILDER_H

#include "nav/graph/tile.h"
#include "nav/routes/corridor.h"

/* What is known at one point of the way. Offsets are in metres to the right of it. */
typedef struct CorridorSample {
    Vec2 point, right;
    float along;
    float clearance[2]; /* to the left and to the right */
    float preferred[2]; /* the offsets that keep the inner and the outer edge to their side of a street */
    float offset[2];    /* the offsets that they get */
    bool street, by_gate;
    int32_t retreats; /* toward the way, for edges that met something */
} CorridorSample;

typedef struct CorridorBuilder {
    ARRAY(CorridorStation) stations;
    ARRAY(CorridorSample) samples;
    int32_t leg;    /* of the way while sampling, then of the corridor while checking */
    float leg_done; /* metres */
    int32_t fanned; /* samples so far at the turn that begins the leg */
    bool checking;
} CorridorBuilder;

void corridor_builder_begin(CorridorBuilder *builder);
/* Returns whether `stations` is done. */
bool corridor_builder_step(CorridorBuilder *builder, TileContext *context, const Terrain *terrain, const Polyline *way);
void corridor_builder_free(CorridorBuilder *builder, Memory *memory);

#endif
