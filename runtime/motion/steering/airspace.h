/* Where one flyer may go: clear of what is taller than it, and over the ground that its areas allow. */
#ifndef THRONG_STEERING_AIRSPACE_H
#define THRONG_STEERING_AIRSPACE_H

#include "crowd/flyers/flyer_store.h"

#define WALL_MARGIN 0.8F /* m: kept to walls and over roofs, beyond its radius */

enum { SEARCH_STEPS = 9 };

/* Radians: a search for a clear way goes round by so much at a time, and by SEARCH_STEPS to either side. */
#define SEARCH_ANGLE 0.35F

typedef struct Airspace {
    const Skyline *skyline;
    const AreaMask *mask; /* NULL if it has none, or is over barred ground, which it may cross to get out */
    Vec2 position;
    float altitude;
    bool is_astray; /* over barred ground */
} Airspace;

Airspace airspace_of(const Flyers *flyers, const Flyer *flyer, const FlightPose *pose);

/* Whether it can go straight there, keeping `clearance` from walls or at least coming no nearer. */
bool airspace_is_clear(const Airspace *air, Vec2 to, float clearance);

/* The nearest point, roughly, of the ground that the profile allows. False if there is none. */
bool airspace_way_back(const Airspace *air, const Things *things, const Profile *profile, Vec2 *out_point);

#endif
