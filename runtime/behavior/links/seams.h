/* Takes people over seams, and shows those beside one to the other side. */
#ifndef THRONG_LINKS_SEAMS_H
#define THRONG_LINKS_SEAMS_H

#include "behavior/links/links.h"

/* Once a steering step, before the background is planned: moves whoever has passed a seam to the other side. */
void seams_cross(Links *links);
/* Just before a sort. */
void seams_add_proxies(Links *links);

/* For a body that the game has moved: takes it over at once, if it has passed one. */
void seams_cross_body(Links *links, int32_t slot);

#endif
