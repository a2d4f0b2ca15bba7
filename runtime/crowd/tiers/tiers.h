/* Who gets how much attention: heroes every tick, the mid tier ten times a second, the background twice. */
#ifndef THRONG_TIERS_TIERS_H
#define THRONG_TIERS_TIERS_H

#include "crowd/store/crowd.h"

/* The tier for a newcomer who wants that one. */
ThrongTier tier_at_birth(const Crowd *crowd, ThrongTier wanted, Vec2 at);
int32_t tiers_mid_vacancies(const Tiers *tiers);
/* How many more heroes there is room for. */
int32_t tiers_hero_room(const Crowd *crowd);

/* Moves the agent to the tier that its pin, its wish or a feature fixes, or leaves it to the next review.
 * A move that finds no memory waits for a later review too. */
void tier_follow_wish(Crowd *crowd, int32_t slot);
void tier_set_wanted(Crowd *crowd, int32_t slot, ThrongTier wanted);
/* Keeps the agent out of the background, for a feature that needs its lane. Calls are counted. */
void tier_require_mid(Crowd *crowd, int32_t slot, bool required);
/* After this succeeds, that many agents can move to that tier without allocating. */
bool tiers_reserve(Crowd *crowd, int32_t count, ThrongTier to);

/* Promotes and demotes around the foci, when that is due. Before the sort. */
void tiers_review(Crowd *crowd);
/* Finds the heroes' lanes. After the sort. */
void tiers_mark_heroes(Crowd *crowd);
/* Demotes about that many of the farthest, and keeps others from taking their place. Returns how many went. */
int32_t tiers_shed(Crowd *crowd, int32_t count);
/* Lets some of them back. */
void tiers_recover(Crowd *crowd);

void tiers_freeze(Crowd *crowd, ThrongTier tier, bool frozen);

/* Whether it is in the background, and so far from every focus that nobody can tell whom it stands on. */
bool tiers_is_remote(const Crowd *crowd, const Agent *agent, Vec2 at);

/* In metres; infinite when there is no focus. */
float tiers_focus_distance(const Tiers *tiers, Vec2 point);

#endif
