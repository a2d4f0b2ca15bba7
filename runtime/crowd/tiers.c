/* Reviews: which of those whose tier is not fixed belong in the mid tier. */
#include "base/sort.h"
#include "crowd/model.h"
#include "crowd/tier_moves.h"

static const float FOCUS_JUMP = 3; /* m: a focus that moves this far gets its review at once */
/* When places are short, one who has a place counts as nearer: by this share of the distance, or by enough metres that
 * a focus which paces to and fro does not take the place back. */
static const float TENURE_SHARE = 0.33F;
static const float LEAST_TENURE = 4;
static const float RECOVERY = 1.02F;

enum { REVIEW_TICKS = 2 * STEER_TICKS };

float tiers_focus_distance(const Tiers *tiers, Vec2 point)
{
    float least = INFINITY;
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1)
        least = min_float(least, vec_distance_squared(tiers->foci[__builtin_ctzll(bits)], point));
    return sqrtf(least);
}

static float promote_reach(const Tiers *tiers) { return min_float(tiers->promote, 0.9F * tiers->shed_reach); }
static float demote_reach(const Tiers *tiers) { return min_float(tiers->demote, tiers->shed_reach); }

/* For those whose tier is not fixed. */
static int32_t mid_places(const Tiers *tiers)
{
    const int32_t fixed = tiers->counts[THRONG_TIER_MID] - tiers->free_counts[THRONG_TIER_MID];
    return clamp_int(tiers->max_mid - fixed, 0, tiers->shed_places);
}

int32_t tiers_mid_vacancies(const Tiers *tiers) { return mid_places(tiers) - tiers->free_counts[THRONG_TIER_MID]; }

int32_t tiers_hero_room(const Crowd *crowd)
{
    return max_int(0, crowd->tiers.max_hero - crowd->tiers.counts[THRONG_TIER_HERO]);
}

ThrongTier tier_at_birth(const Crowd *crowd, ThrongTier wanted, Vec2 at)
{
    const Tiers *tiers = &crowd->tiers;
    if (wanted != THRONG_TIER_AUTO) return wanted;
    const bool near = !tiers->focus_bits || tiers_focus_distance(tiers, at) <= promote_reach(tiers);
    return near && tiers_mid_vacancies(tiers) > 0 ? THRONG_TIER_MID : THRONG_TIER_BACKGROUND;
}

static bool is_free_mid(const Agent *agent)
{
    return !agent->body && agent->tier == THRONG_TIER_MID && tier_fixed_for(agent) == THRONG_TIER_AUTO;
}

static void demote_the_far(Crowd *crowd)
{
    const float reach = demote_reach(&crowd->tiers);
    const Columns *c = &crowd->store.now;
    for (int32_t lane = crowd->store.used - 1; lane >= 0; lane--) {
        const int32_t slot = c->slot[lane];
        if (slot && tiers_focus_distance(&crowd->tiers, lane_position(c, lane)) > reach &&
            is_free_mid(&crowd->agents[slot]))
            tier_move(crowd, slot, THRONG_TIER_BACKGROUND);
    }
}

typedef struct Scan {
    Crowd *crowd;
    int32_t focus; /* -1 without any */
    int32_t most;
} Scan;

static bool is_nearest_focus(const Tiers *tiers, int32_t focus, Vec2 point)
{
    const float own = vec_distance_squared(tiers->foci[focus], point);
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1) {
        const int32_t other = __builtin_ctzll(bits);
        const float squared = vec_distance_squared(tiers->foci[other], point);
        if (squared < own || (squared == own && other < focus)) return false;
    }
    return true;
}

static bool list_stroller(void *context, const Stroller *stroller, Vec2 position)
{
    const Scan *scan = context;
    Tiers *tiers = &scan->crowd->tiers;
    const float distance = scan->focus < 0 ? 0 : vec_distance(tiers->foci[scan->focus], position);
    if (scan->focus >= 0 && (distance > promote_reach(tiers) || !is_nearest_focus(tiers, scan->focus, position)))
        return true;
    if (tier_fixed_for(&scan->crowd->agents[stroller->slot]) != THRONG_TIER_AUTO) return true;
    return ARRAY_PUSH(scan->crowd->memory, tiers->keys, sort_key(distance, stroller->slot)) &&
           tiers->keys.count < scan->most;
}

static void list_near_strollers(Crowd *crowd, int32_t most)
{
    Tiers *tiers = &crowd->tiers;
    tiers->keys.count = 0;
    if (tiers->free_counts[THRONG_TIER_BACKGROUND] == 0 || most <= 0) return;
    const Box everywhere = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS);
    if (!tiers->focus_bits)
        background_visit(&crowd->background, crowd->tick, everywhere, list_stroller, &(Scan){crowd, -1, most});
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1) {
        Scan scan = {crowd, __builtin_ctzll(bits), most};
        background_visit(&crowd->background, crowd->tick, box_around(tiers->foci[scan.focus], promote_reach(tiers)),
                         list_stroller, &scan);
    }
}

/* Adds the free of the mid tier to the list, and sorts it nearest first. NULL when memory runs out. */
static const uint64_t *rank_with_mid(Crowd *crowd, bool with_tenure)
{
    Tiers *tiers = &crowd->tiers;
    if (!ARRAY_RESERVE(crowd->memory, tiers->keys,
                       2 * ((int64_t)tiers->keys.count + tiers->free_counts[THRONG_TIER_MID]) + 1))
        return NULL;
    const Columns *c = &crowd->store.now;
    const bool all_free = tiers->free_counts[THRONG_TIER_MID] == crowd_lanes_in_use(crowd);
    for (int32_t lane = 0; lane < crowd->store.used; lane++) {
        const int32_t slot = c->slot[lane];
        if (!slot || (!all_free && !is_free_mid(&crowd->agents[slot]))) continue;
        float distance = tiers->focus_bits ? tiers_focus_distance(tiers, lane_position(c, lane)) : (float)slot;
        if (with_tenure && crowd->agents[slot].has_tenure)
            distance -= min_float(tiers->demote - tiers->promote, max_float(LEAST_TENURE, TENURE_SHARE * distance));
        tiers->keys.items[tiers->keys.count++] = sort_key(distance, slot);
    }
    return sort_keys_by_value(tiers->keys.items, tiers->keys.items + tiers->keys.count, tiers->keys.count);
}

static void share_out_places(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    const int32_t places = mid_places(tiers);
    const int32_t vacant = tiers_mid_vacancies(tiers);
    list_near_strollers(crowd, tiers->focus_bits && places > 0 ? INT32_MAX : vacant);
    const bool short_of_places = tiers->keys.count > vacant;
    const uint64_t *keys = short_of_places ? rank_with_mid(crowd, tiers->focus_bits != 0) : tiers->keys.items;
    if (!keys) return;
    for (int32_t i = tiers->keys.count - 1; i >= 0; i--) {
        const int32_t slot = (int32_t)(uint32_t)keys[i];
        tier_move(crowd, slot, i < places ? THRONG_TIER_MID : THRONG_TIER_BACKGROUND);
        crowd->agents[slot].has_tenure = i < places && tiers->focus_bits;
    }
}

static bool has_a_focus_jumped(const Tiers *tiers)
{
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1)
        if (vec_distance(tiers->foci[__builtin_ctzll(bits)], tiers->reviewed_foci[__builtin_ctzll(bits)]) > FOCUS_JUMP)
            return true;
    return false;
}

void tiers_review(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    if (crowd->tick % REVIEW_TICKS != 0 && !tiers->review_due && !has_a_focus_jumped(tiers)) return;
    tiers->review_due = false;
    memcpy(tiers->reviewed_foci, tiers->foci, sizeof tiers->foci);
    const bool waiting = tiers->misplaced > 0 || tiers->free_counts[THRONG_TIER_HERO] > 0;
    for (int32_t slot = 1; waiting && slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && !crowd->agents[slot].body) tier_follow_wish(crowd, slot);
    if (tiers->focus_bits && tiers->free_counts[THRONG_TIER_MID] > 0) demote_the_far(crowd);
    share_out_places(crowd);
}

int32_t tiers_shed(Crowd *crowd, int32_t count)
{
    Tiers *tiers = &crowd->tiers;
    tiers->keys.count = 0;
    const uint64_t *keys = tiers->free_counts[THRONG_TIER_MID] > 0 ? rank_with_mid(crowd, false) : NULL;
    if (!keys) return 0;
    const int32_t kept = max_int(0, tiers->keys.count - count);
    /* Around a focus, a distance holds the line at no cost; without one, only a number can. */
    if (tiers->focus_bits)
        tiers->shed_reach = tiers_focus_distance(tiers, crowd_position(crowd, (int32_t)(uint32_t)keys[kept]));
    else tiers->shed_places = kept;
    for (int32_t i = kept; i < tiers->keys.count; i++)
        tier_move(crowd, (int32_t)(uint32_t)keys[i], THRONG_TIER_BACKGROUND);
    return tiers->keys.count - kept;
}

void tiers_recover(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    tiers->shed_reach = tiers->shed_reach * RECOVERY + 0.1F;
    if (0.9F * tiers->shed_reach >= tiers->demote || !tiers->focus_bits) tiers->shed_reach = INFINITY;
    if (tiers->shed_places < crowd->population && !tiers->focus_bits)
        tiers->shed_places = (int32_t)((float)tiers->shed_places * RECOVERY * RECOVERY) + 32;
    else tiers->shed_places = INT32_MAX;
}
