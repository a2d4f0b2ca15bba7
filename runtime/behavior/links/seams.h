/* Takes people over seams, and shows those beside one to the other side. */
#ifndef THRONG_LINKS_SEAMS_H
#define THRONG_LINKS_SEAMS_H

#include "behavior/links/links.h"

/* Moves whoever has passed a seam to the other side. The columns must be sorted next. */
void seams_cross(Links *links);
/* Between that and the sort. */
void seams_add_proxies(Links *links);

/* For a body that the game has moved: takes it over at once, if it has passed one. */
void seams_cross_body(Links *links, int32_t slot);

#endif
