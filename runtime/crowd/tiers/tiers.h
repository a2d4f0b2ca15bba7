/* Level of detail: heroes decide on every tick, the mid tier ten times a second, and the background twice. */
#ifndef THRONG_TIERS_TIERS_H
#define THRONG_TIERS_TIERS_H

#include "crowd/store/crowd.h"

/* The tier for a newcomer who asks for that one. */
ThrongTier tier_at_spawn(const Crowd *crowd, ThrongTier wanted, Vec2 at);
int32_t tiers_mid_vacancies(const Tiers *tiers);
/* How many more heroes there is room for. */
int32_t tiers_hero_vacancies(const Crowd *crowd);

void tiers_set_nearest(Tiers *tiers, int32_t nearest);
/* Metres from a focus within which agents are promoted, and beyond which they are demoted, but for the budget. */
static inline float tiers_promote_distance(const Tiers *tiers)
{
    return max_float(tiers->promote, tiers->nearest_promote);
}
static inline float tiers_demote_distance(const Tiers *tiers)
{
    return max_float(tiers->demote, tiers->nearest_demote);
}

/* Promotes and demotes around the foci, when that is due. Before the sort. Returns how many it has promoted, whose
 * slots tiers_promoted then gives. */
int32_t tiers_review(Crowd *crowd);
int32_t tiers_promoted(const Tiers *tiers, int32_t index);
/* Demotes about that many of the farthest, and keeps others from taking their place. Returns how many went. */
int32_t tiers_shed(Crowd *crowd, int32_t count);
/* Lets some of those who were shed back into the mid tier. */
void tiers_recover(Crowd *crowd);

/* Whether it is in the background, and so far from every focus that nobody can tell whom it stands on. */
bool tiers_is_remote(const Crowd *crowd, const Agent *agent, Vec2 at);

/* In metres; infinite when there is no focus. */
float tiers_focus_distance(const Tiers *tiers, Vec2 point);

#endif
