/* Links from point to point, which take one at a time: ladders, jumps and portals. */
#ifndef THRONG_LINKS_POINT_LINKS_H
#define THRONG_LINKS_POINT_LINKS_H

#include "behavior/links/links.h"

/* Each tick. */
void point_link_move(Links *links, Link *link);
/* Once a steering step. */
void point_link_step(Links *links, Link *link);

#endif
