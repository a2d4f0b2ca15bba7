/* Keeps ticks inside `budget_ms`: first by demoting the farthest, then by putting off the background's renewals. */
#ifndef THRONG_TIERS_BUDGET_H
#define THRONG_TIERS_BUDGET_H

#include "crowd/store/crowd.h"

enum { BUDGET_HISTORY = 6 };

typedef struct TickBudget {
    double limit_ms; /* 0 for none */
    double history[BUDGET_HISTORY];
    int32_t recorded;
    int32_t quota; /* background agents renewed in one tick */
    int64_t demoted, skipped;
} TickBudget;

void budget_set(TickBudget *budget, Crowd *crowd, double limit_ms);
/* After each tick. */
void budget_record(TickBudget *budget, double tick_ms);
/* Before each tick's review of the tiers. */
void budget_enforce(TickBudget *budget, Crowd *crowd);
bool budget_is_shedding(const TickBudget *budget, const Crowd *crowd);

#endif
