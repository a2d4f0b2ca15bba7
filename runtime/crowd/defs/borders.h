/* The edges of the ground that a kind may walk. Fields and routes keep inside them; this keeps jostling inside too. */
#ifndef THRONG_DEFS_BORDERS_H
#define THRONG_DEFS_BORDERS_H

#include "crowd/defs/profiles.h"

/* m: with less clearance than this, a step may have crossed a border. */
#define BORDER_NEAR 0.1F

static inline bool has_borders(const Profile *profile) { return mask_is_restricted(&profile->mask); }

/* Roughly how far one can go from there, up to `most`, before coming to a border. */
float border_clearance(const Things *things, const Profile *profile, Vec2 point, float most);

/* Where a step ends if it slides along a border instead of crossing it. An agent whose preferred velocity points across
 * may cross: a field knows of corners and seams that are not worth stopping at. */
Vec2 border_keep(const Things *things, const Profile *profile, Vec2 from, Vec2 to, Vec2 preferred);

#endif
