/* A tour of throng.h in the town, for suites that make trouble along the way. It computes nothing in floating point by
 * itself, so it also runs where that traps. */
#ifndef THRONG_TESTS_TOUR_H
#define THRONG_TESTS_TOUR_H

#include "support/ledger.h"
#include "support/town.h"

typedef enum Leg {
    LEG_LEVEL,
    LEG_CROWD,
    LEG_COMPANY,
    LEG_TIERS,
    LEG_FILMS,
    LEG_OVERLAYS,
    LEG_SNAPSHOTS,
    LEG_FLOORS, /* on a host's job system */
    LEG_LINKS,
    LEG_SEATS,
    LEG_COUNT
} Leg;

typedef struct Tour {
    Leg leg;
    int32_t threads;
    Ledger *ledger;        /* may refuse memory; once a call has said so, it refuses no more */
    int32_t hungry_ticks;  /* that are run before then, when it is a tick that says so */
    long opening_requests; /* made before the leg began */
    int32_t complaints;    /* calls that said so */
    bool went_short;       /* a tick was among them, so the run is no longer the same */
    uint64_t digest;       /* of the last hash, and the bits of what was read */
} Tour;

/* Makes a world, plays the leg, and checks that the world still works and then gives back all that it took. */
void tour_play(Tour *tour);

#endif
