/* Reviews: which of those whose tier is not fixed belong in the mid tier. */
#include "crowd/tiers/tiers.h"

#include "base/core/sort.h"
#include "crowd/defs/model.h"
#include "crowd/tiers/tier_moves.h"

static const float FOCUS_JUMP = 3; /* m: a focus that moves this far gets its review at once */
/* When places are short, one who has a place counts as nearer: by this share of the distance, or by enough metres that
 * a focus which paces to and fro does not take the place back. */
static const float TENURE_SHARE = 0.33F;
static const float LEAST_TENURE = 4;
static const float REMOTE = 20; /* m beyond the reach of the mid tier */
static const float RECOVERY = 1.02F;

enum { REVIEW_TICKS = 2 * STEER_TICKS, CANDIDATE = 1 << SLOT_BITS /* marks a stroller's key */, FETCH_AHEAD = 6 };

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
    const int32_t fixed = tiers->counts[THRONG_TIER_MID] - tiers->auto_counts[THRONG_TIER_MID];
    return clamp_int(tiers->max_mid - fixed, 0, tiers->shed_capacity);
}

int32_t tiers_mid_vacancies(const Tiers *tiers) { return mid_places(tiers) - tiers->auto_counts[THRONG_TIER_MID]; }

int32_t tiers_hero_vacancies(const Crowd *crowd)
{
    return max_int(0, crowd->tiers.max_hero - crowd->tiers.counts[THRONG_TIER_HERO]);
}

ThrongTier tier_at_spawn(const Crowd *crowd, ThrongTier wanted, Vec2 at)
{
    const Tiers *tiers = &crowd->tiers;
    if (wanted != THRONG_TIER_AUTO) return wanted;
    const bool near = !tiers->focus_bits || tiers_focus_distance(tiers, at) <= promote_reach(tiers);
    return near && tiers_mid_vacancies(tiers) > 0 ? THRONG_TIER_MID : THRONG_TIER_BACKGROUND;
}

bool tiers_is_remote(const Crowd *crowd, const Agent *agent, Vec2 at)
{
    const Tiers *tiers = &crowd->tiers;
    return agent->tier == THRONG_TIER_BACKGROUND && tiers->focus_bits &&
           tiers_focus_distance(tiers, at) > tiers->demote + REMOTE;
}

static int32_t slot_of(uint64_t key) { return (int32_t)(key % CANDIDATE); }

static void move_with_tenure(Crowd *crowd, int32_t slot, ThrongTier to)
{
    tier_move(crowd, slot, to);
    tier_remove_from_counts(crowd, slot);
    crowd->agents[slot].has_hysteresis = to == THRONG_TIER_MID && crowd->tiers.focus_bits;
    tier_add_to_counts(crowd, slot);
}

static void fetch_agent(const Crowd *crowd, int32_t slot)
{
    prefetch(&crowd->agents[slot]);
    prefetch(&crowd->agents[slot].numbers);
    prefetch(&crowd->agents[slot].tier);
    prefetch(&crowd->entries[slot]);
    prefetch(&crowd->generations[slot]);
}

/* The listed keys from `first` to before `end`. */
static void move_all(Crowd *crowd, int32_t first, int32_t end, ThrongTier to)
{
    const uint64_t *keys = crowd->tiers.keys.items;
    for (int32_t i = first - FETCH_AHEAD; i < end; i++) {
        if (i + FETCH_AHEAD < end) fetch_agent(crowd, slot_of(keys[i + FETCH_AHEAD]));
        if (i >= first) move_with_tenure(crowd, slot_of(keys[i]), to);
    }
}

/* Keeps those of the keys from `first` on whose tier is not fixed. */
static void keep_the_free(Crowd *crowd, int32_t first)
{
    Tiers *tiers = &crowd->tiers;
    int32_t kept = first;
    for (int32_t i = first; i < tiers->keys.count; i++) {
        const Agent *agent = &crowd->agents[slot_of(tiers->keys.items[i])];
        tiers->keys.items[kept] = tiers->keys.items[i];
        kept += !agent->body && tier_fixed_for(agent) == THRONG_TIER_AUTO;
    }
    tiers->keys.count = kept;
}

/* With room to sort them, and to spare, so that a steady crowd does not allocate. */
static bool reserve_keys(Crowd *crowd, int32_t more)
{
    const int64_t needed = 2 * ((int64_t)crowd->tiers.keys.count + more) + 1;
    return needed <= crowd->tiers.keys.capacity || ARRAY_EXTEND(crowd->memory, crowd->tiers.keys, 2 * needed);
}

static void demote_the_far(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    tiers->keys.count = 0;
    if (!reserve_keys(crowd, crowd_column_count(crowd))) return;
    const float reach = demote_reach(tiers);
    const Columns *c = &crowd->store.now;
    for (int32_t lane = crowd->store.used - 1; lane >= 0; lane--)
        if (c->slot[lane] && tiers_focus_distance(tiers, column_position(c, lane)) > reach)
            tiers->keys.items[tiers->keys.count++] = (uint64_t)c->slot[lane];
    keep_the_free(crowd, 0);
    move_all(crowd, 0, tiers->keys.count, THRONG_TIER_BACKGROUND);
}

typedef struct Scan {
    Crowd *crowd;
    int32_t focus; /* -1 without any */
    float reach;
    int32_t end; /* of the keys, at the most */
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

static bool list_stroller(void *context, const BackgroundAgent *background_agent, Vec2 position)
{
    const Scan *scan = context;
    Tiers *tiers = &scan->crowd->tiers;
    const float distance = scan->focus < 0 ? 0 : vec_distance(tiers->foci[scan->focus], position);
    if (scan->focus >= 0 && (distance > scan->reach || !is_nearest_focus(tiers, scan->focus, position))) return true;
    const bool all_free = tiers->auto_counts[THRONG_TIER_BACKGROUND] == tiers->counts[THRONG_TIER_BACKGROUND];
    if (!all_free && tier_fixed_for(&scan->crowd->agents[background_agent->slot]) != THRONG_TIER_AUTO) return true;
    if (!reserve_keys(scan->crowd, 1)) return false;
    tiers->keys.items[tiers->keys.count++] = sort_key(distance, background_agent->slot + CANDIDATE);
    return tiers->keys.count < scan->end;
}

/* Adds the free within reach of a focus to the keys; without a focus, as many as there are vacancies. */
static void list_candidates(Crowd *crowd, float reach)
{
    Tiers *tiers = &crowd->tiers;
    if (tiers->auto_counts[THRONG_TIER_BACKGROUND] == 0 || mid_places(tiers) == 0) return;
    const Box everywhere = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS);
    const int32_t vacant = min_int(tiers_mid_vacancies(tiers), crowd->population);
    if (!tiers->focus_bits && vacant > 0)
        background_visit(&crowd->background, crowd->tick, everywhere, list_stroller,
                         &(Scan){crowd, -1, 0, tiers->keys.count + vacant});
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1) {
        Scan scan = {crowd, __builtin_ctzll(bits), reach, INT32_MAX};
        background_visit(&crowd->background, crowd->tick, box_around(tiers->foci[scan.focus], reach), list_stroller,
                         &scan);
    }
}

/* Makes the keys those of everybody in the columns, fixed or not, and returns the greatest distance among the free. It
 * reads few records, as each is a cache miss. */
static float list_holders(Crowd *crowd, bool with_tenure)
{
    Tiers *tiers = &crowd->tiers;
    const Columns *c = &crowd->store.now;
    const float most_tenure = with_tenure && tiers->focus_bits ? tiers->demote - tiers->promote : 0;
    float farthest = 0;
    tiers->keys.count = 0;
    for (int32_t lane = 0; lane < crowd->store.used; lane++) {
        const int32_t slot = c->slot[lane];
        if (!slot) continue;
        float distance = tiers->focus_bits ? tiers_focus_distance(tiers, column_position(c, lane)) : (float)slot;
        if (tiers->without_hysteresis == 0 || crowd->agents[slot].has_hysteresis)
            distance -= min_float(most_tenure, max_float(LEAST_TENURE, TENURE_SHARE * distance));
        if (distance > farthest && tier_is_free_mid(&crowd->agents[slot])) farthest = distance;
        tiers->keys.items[tiers->keys.count++] = sort_key(distance, slot);
    }
    return farthest;
}

/* Lists holders and then candidates. No stroller beyond the farthest holder can have a place but a vacant one. */
static void list_rivals(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    const int32_t vacant = tiers_mid_vacancies(tiers);
    float reach = list_holders(crowd, true) + 1;
    const int32_t holders = tiers->keys.count;
    for (bool enough = false; !enough; reach *= 1.25F) {
        tiers->keys.count = holders;
        list_candidates(crowd, min_float(reach, promote_reach(tiers)));
        enough = !tiers->focus_bits || tiers->keys.count - holders >= vacant ||
                 reach >= min_float(promote_reach(tiers), 4 * THRONG_MAX_LEVEL_METERS);
    }
}

/* Drops the keys of the holders who are nearer than every candidate. */
static void pass_over_the_safe(Tiers *tiers)
{
    uint64_t nearest = UINT64_MAX;
    for (int32_t i = tiers->keys.count - 1; i >= 0 && tiers->keys.items[i] & CANDIDATE; i--)
        nearest = tiers->keys.items[i] < nearest ? tiers->keys.items[i] : nearest;
    int32_t kept = 0;
    for (int32_t i = 0; i < tiers->keys.count; i++) {
        tiers->keys.items[kept] = tiers->keys.items[i];
        kept += tiers->keys.items[i] >= nearest;
    }
    tiers->keys.count = kept;
}

/* Sorts the keys, and leaves out so many of the farthest who are free, demoting those who held a place. Returns the key
 * of the nearest of them. */
static uint64_t turn_away(Crowd *crowd, int32_t excess)
{
    Tiers *tiers = &crowd->tiers;
    uint64_t *keys = tiers->keys.items;
    const int32_t end = tiers->keys.count;
    sort_float_keys(keys, keys + end, end);
    int32_t losers = end;
    uint64_t nearest = 0;
    while (excess > 0 && tiers->keys.count > 0) {
        const uint64_t key = keys[--tiers->keys.count];
        const uint64_t soon = keys[max_int(tiers->keys.count - 2 * FETCH_AHEAD, 0)];
        if (!(soon & CANDIDATE)) fetch_agent(crowd, slot_of(soon));
        if (!(key & CANDIDATE) && !tier_is_free_mid(&crowd->agents[slot_of(key)])) continue;
        if (!(key & CANDIDATE)) keys[--losers] = key;
        nearest = key;
        excess--;
    }
    move_all(crowd, losers, end, THRONG_TIER_BACKGROUND);
    return nearest;
}

static void grant_tenure(Crowd *crowd)
{
    const Columns *c = &crowd->store.now;
    for (int32_t lane = 0; crowd->tiers.without_hysteresis > 0 && lane < crowd->store.used; lane++)
        if (c->slot[lane] && tier_is_free_mid(&crowd->agents[c->slot[lane]]))
            move_with_tenure(crowd, c->slot[lane], THRONG_TIER_MID);
}

static void share_out_places(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    const int32_t vacant = tiers_mid_vacancies(tiers);
    const bool contested = vacant < 0 || (tiers->focus_bits && vacant < tiers->auto_counts[THRONG_TIER_BACKGROUND]);
    /* While many places are vacant, the holders are seldom worth listing. */
    const bool seems_short = contested && vacant <= tiers->auto_counts[THRONG_TIER_MID] / 4;
    tiers->keys.count = 0;
    if (!seems_short) list_candidates(crowd, promote_reach(tiers));
    if (seems_short || tiers->keys.count > vacant) {
        if (!reserve_keys(crowd, crowd_column_count(crowd))) return;
        list_rivals(crowd);
        const int32_t excess = tiers->keys.count - crowd_column_count(crowd) - vacant;
        if (vacant >= 0) pass_over_the_safe(tiers);
        if (excess > 0) turn_away(crowd, excess);
        if (excess > 0 && tiers->focus_bits) grant_tenure(crowd);
    }
    int32_t winners = 0;
    for (int32_t i = 0; i < tiers->keys.count; i++)
        if (tiers->keys.items[i] & CANDIDATE) tiers->keys.items[winners++] = tiers->keys.items[i];
    move_all(crowd, 0, winners, THRONG_TIER_MID);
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
    const bool waiting = tiers->misplaced > 0 || tiers->auto_counts[THRONG_TIER_HERO] > 0;
    for (int32_t slot = 1; waiting && slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && !crowd->agents[slot].body) tier_follow_request(crowd, slot);
    if (tiers->focus_bits && tiers->auto_counts[THRONG_TIER_MID] > 0) demote_the_far(crowd);
    share_out_places(crowd);
}

int32_t tiers_shed(Crowd *crowd, int32_t count)
{
    Tiers *tiers = &crowd->tiers;
    tiers->keys.count = 0;
    count = min_int(count, tiers->auto_counts[THRONG_TIER_MID]);
    if (count == 0 || !reserve_keys(crowd, crowd_column_count(crowd))) return 0;
    list_holders(crowd, false);
    const int32_t nearest = slot_of(turn_away(crowd, count));
    /* Around a focus, a distance holds the line at no cost; without one, only a number can. */
    if (tiers->focus_bits) tiers->shed_reach = tiers_focus_distance(tiers, crowd_position(crowd, nearest));
    else tiers->shed_capacity = tiers->auto_counts[THRONG_TIER_MID];
    return count;
}

void tiers_recover(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    tiers->shed_reach = tiers->shed_reach * RECOVERY + 0.1F;
    if (0.9F * tiers->shed_reach >= tiers->demote || !tiers->focus_bits) tiers->shed_reach = INFINITY;
    if (tiers->shed_capacity < crowd->population && !tiers->focus_bits)
        tiers->shed_capacity = (int32_t)((float)tiers->shed_capacity * RECOVERY * RECOVERY) + 32;
    else tiers->shed_capacity = INT32_MAX;
}
