/* Who has asked for a spot at each target, and which spot it holds. */
#ifndef THRONG_ORDERS_SPOT_CLAIMS_H
#define THRONG_ORDERS_SPOT_CLAIMS_H

#include "crowd/store/crowd.h"

/* Asks for a spot at the next deal, or to have the one that it has reviewed. Without memory it does nothing. */
void spot_ask(Crowd *crowd, int32_t slot);
void spot_release(Crowd *crowd, int32_t slot);
/* Lists a claim that has been loaded. False when memory runs out. */
bool spot_restore_claim(Crowd *crowd, int32_t slot);

void spot_give(Crowd *crowd, int32_t slot, Vec2 spot, SpotClaim claim);
/* Swaps spots with whoever stands in its way. */
void spot_swap(Crowd *crowd, int32_t slot);

#endif
