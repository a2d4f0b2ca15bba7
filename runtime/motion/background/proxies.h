/* Stand-ins for background agents, so that the agents of the columns can avoid them. */
#ifndef THRONG_BACKGROUND_PROXIES_H
#define THRONG_BACKGROUND_PROXIES_H

#include "crowd/store/crowd.h"

/* Before a sort: counts the agents of the columns into the density grid, and adds a proxy for each background agent
 * among them. A proxy has an index in the columns but no slot, and lasts until the next sort. */
void proxies_add(Crowd *crowd);

#endif
