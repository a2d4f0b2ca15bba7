/* Ground that changes people's pace, carries them, or lets them go only one way: flights, and areas that say so. */
#ifndef THRONG_LINKS_GROUND_EFFECTS_H
#define THRONG_LINKS_GROUND_EFFECTS_H

#include "behavior/links/links.h"

/* At the end of each tick. Paces change once a steering step. */
void ground_effects_tick(Links *links);

#endif
