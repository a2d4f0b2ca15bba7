#include "crowd/tiers/budget.h"

#include "crowd/tiers/tiers.h"

static const double SHED_TO = 0.8; /* of the limit */
static const double RECOVER_UNDER = 0.75;
static const double NEAREST_SHARE = 0.15; /* of the limit: demoting those who fit in it would save little, and show */
static const double RENEWAL_COST = 1;     /* of one background agent, in ticks of an agent of the columns */

enum { HALF = BUDGET_HISTORY / 2, LEAST_QUOTA = 256 };

void budget_set(TickBudget *budget, Crowd *crowd, double limit_ms)
{
    if (limit_ms == budget->limit_ms && budget->quota) return;
    budget->limit_ms = limit_ms;
    budget->recorded = 0;
    budget->quota = crowd->tiers.shed_capacity = INT32_MAX;
    crowd->tiers.shed_reach = INFINITY;
}

void budget_record(TickBudget *budget, double tick_ms)
{
    if (budget->recorded < BUDGET_HISTORY) budget->history[budget->recorded++] = tick_ms;
}

static double peak(const double *ms) { return fmax(ms[0], fmax(ms[1], ms[2])); }

static void shed(TickBudget *budget, Crowd *crowd, double tick_ms)
{
    const double kept = SHED_TO * budget->limit_ms / tick_ms;
    const int32_t renewed = min_int(budget->quota, crowd->background.count / crowd->background.segment_ticks);
    const int32_t mid = crowd->tiers.auto_counts[THRONG_TIER_MID];
    const double agents_that_fit = (crowd_column_count(crowd) + RENEWAL_COST * renewed) * budget->limit_ms / tick_ms;
    const double excess = mid - fmax(floor(kept * mid), floor(NEAREST_SHARE * agents_that_fit));
    const int32_t demoted = excess > 0 ? tiers_shed(crowd, (int32_t)excess) : 0;
    budget->demoted += demoted;
    /* A few may be over their share on every round, and must not keep the renewals from being put off. */
    if (demoted > NEAREST_SHARE * mid || crowd->background.count == 0) return;
    budget->quota = max_int(LEAST_QUOTA, (int32_t)(kept * renewed));
}

static void recover(TickBudget *budget, Crowd *crowd)
{
    if (budget->quota == INT32_MAX) tiers_recover(crowd);
    else if (budget->quota > 2 * (crowd->background.count / crowd->background.segment_ticks)) budget->quota = INT32_MAX;
    else budget->quota += budget->quota / 8;
}

void budget_enforce(TickBudget *budget, Crowd *crowd)
{
    if (budget->limit_ms == 0 || budget->recorded < HALF) return;
    /* One slow tick may be the operating system's doing. Three in a row are not, nor are two whole rounds of the
     * schedule with one in each. */
    const double *ms = budget->history;
    const bool whole = budget->recorded == BUDGET_HISTORY;
    const double cost = whole ? fmin(peak(ms), peak(ms + HALF)) : fmin(ms[0], fmin(ms[1], ms[2]));
    if (cost > budget->limit_ms) shed(budget, crowd, cost);
    else if (!whole) return;
    else if (cost < RECOVER_UNDER * budget->limit_ms) recover(budget, crowd);
    budget->recorded = 0;
}

bool budget_is_shedding(const TickBudget *budget, const Crowd *crowd)
{
    return budget->quota < INT32_MAX || crowd->tiers.shed_capacity < INT32_MAX || isfinite(crowd->tiers.shed_reach);
}
