/* Reviews decide which auto agents, those whose tier is not fixed, belong in the mid tier. They work on a list of
 * sort keys, each a distance and a slot. */
#include "crowd/tiers/tiers.h"

#include "base/core/sort.h"
#include "crowd/defs/model.h"
#include "crowd/tiers/tier_moves.h"

static const float FOCUS_JUMP = 3; /* m: a focus that moves this far gets its review at once */
/* Hysteresis. When the mid tier is full, one who is in it counts as nearer: by this share of the distance, or by enough
 * metres that a focus which paces to and fro does not swap agents back and forth. */
static const float HYSTERESIS_SHARE = 0.33F;
static const float LEAST_HYSTERESIS = 4;
static const float REMOTE = 20; /* m beyond the reach of the mid tier */
static const float RECOVERY = 1.02F;
static const float FARTHEST = 4 * THRONG_MAX_LEVEL_METERS; /* m that anybody can be from a focus */

enum {
    REVIEW_TICKS = 2 * STEER_TICKS,
    CANDIDATE = 1 << SLOT_BITS /* marks the key of a background agent */,
    FETCH_AHEAD = 6
};

static Location locate(const Tiers *tiers, Vec2 point)
{
    return tiers->floors ? floors_locate(tiers->floors, point) : (Location){.real = point};
}

static float squared_distance_to(const Tiers *tiers, int32_t focus, Location location)
{
    const float above = location.z - tiers->focus_heights[focus];
    return vec_distance_squared(tiers->foci[focus], location.real) + above * above;
}

float tiers_focus_distance(const Tiers *tiers, Vec2 point)
{
    const Location location = locate(tiers, point);
    float least = INFINITY;
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1)
        least = min_float(least, squared_distance_to(tiers, __builtin_ctzll(bits), location));
    return sqrtf(least);
}

static float promote_reach(const Tiers *tiers)
{
    return min_float(tiers_promote_distance(tiers), 0.9F * tiers->shed_reach);
}
static float demote_reach(const Tiers *tiers) { return min_float(tiers_demote_distance(tiers), tiers->shed_reach); }

/* Hysteresis for `nearest`: whoever is in the mid tier stays while among this many. */
static int32_t nearest_kept(const Tiers *tiers) { return tiers->nearest + tiers->nearest / 8; }

void tiers_set_nearest(Tiers *tiers, int32_t nearest)
{
    if (tiers->nearest == nearest) return;
    tiers->nearest = nearest;
    tiers->nearest_promote = tiers->nearest_demote = nearest ? INFINITY : 0;
    tiers->review_due = true;
}

/* How many auto agents the mid tier can hold. */
static int32_t mid_capacity(const Tiers *tiers)
{
    const int32_t fixed = tiers->counts[THRONG_TIER_MID] - tiers->auto_counts[THRONG_TIER_MID];
    return clamp_int(tiers->max_mid - fixed, 0, tiers->shed_capacity);
}

int32_t tiers_mid_vacancies(const Tiers *tiers) { return mid_capacity(tiers) - tiers->auto_counts[THRONG_TIER_MID]; }

int32_t tiers_hero_vacancies(const Crowd *crowd)
{
    return max_int(0, crowd->tiers.max_hero - crowd->tiers.counts[THRONG_TIER_HERO]);
}

ThrongTier tier_at_spawn(const Crowd *crowd, ThrongTier wanted, Vec2 at)
{
    const Tiers *tiers = &crowd->tiers;
    if (wanted != THRONG_TIER_AUTO) return wanted;
    const float distance = tiers->focus_bits ? tiers_focus_distance(tiers, at) : 0;
    /* Many newcomers make the last review's distances too long. */
    const bool among_nearest = tiers->counts[THRONG_TIER_MID] < nearest_kept(tiers);
    const bool near = distance <= promote_reach(tiers) && (distance <= tiers->promote || among_nearest);
    return near && tiers_mid_vacancies(tiers) > 0 ? THRONG_TIER_MID : THRONG_TIER_BACKGROUND;
}

bool tiers_is_remote(const Crowd *crowd, const Agent *agent, Vec2 at)
{
    const Tiers *tiers = &crowd->tiers;
    const float reach = isfinite(tiers->nearest_demote) ? tiers_demote_distance(tiers) : tiers->demote;
    return agent->tier == THRONG_TIER_BACKGROUND && tiers->focus_bits &&
           tiers_focus_distance(tiers, at) > reach + REMOTE;
}

static int32_t slot_of(uint64_t key) { return (int32_t)(key % CANDIDATE); }

static void move_and_set_hysteresis(Crowd *crowd, int32_t slot, ThrongTier to)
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

/* Moves the agents of the keys from `first` to before `end`. */
static void move_all(Crowd *crowd, int32_t first, int32_t end, ThrongTier to)
{
    const uint64_t *keys = crowd->tiers.keys.items;
    for (int32_t i = first - FETCH_AHEAD; i < end; i++) {
        if (i + FETCH_AHEAD < end) fetch_agent(crowd, slot_of(keys[i + FETCH_AHEAD]));
        if (i >= first) move_and_set_hysteresis(crowd, slot_of(keys[i]), to);
    }
}

/* Of the keys from `first` on, keeps those of auto agents. */
static void keep_auto_agents(Crowd *crowd, int32_t first)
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

static void demote_out_of_reach(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    tiers->keys.count = 0;
    const float reach = demote_reach(tiers);
    if (reach == INFINITY || !reserve_keys(crowd, crowd_column_count(crowd))) return;
    const Columns *c = &crowd->store.now;
    for (int32_t index = crowd->store.used - 1; index >= 0; index--)
        if (c->slot[index] && tiers_focus_distance(tiers, column_position(c, index)) > reach)
            tiers->keys.items[tiers->keys.count++] = (uint64_t)c->slot[index];
    keep_auto_agents(crowd, 0);
    move_all(crowd, 0, tiers->keys.count, THRONG_TIER_BACKGROUND);
}

typedef struct CandidateScan {
    Crowd *crowd;
    int32_t focus; /* -1 without any */
    float reach;
    int32_t end; /* of the keys, at the most */
} CandidateScan;

static bool is_nearest_focus(const Tiers *tiers, int32_t focus, Location location)
{
    const float own = squared_distance_to(tiers, focus, location);
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1) {
        const int32_t other = __builtin_ctzll(bits);
        const float squared = squared_distance_to(tiers, other, location);
        if (squared < own || (squared == own && other < focus)) return false;
    }
    return true;
}

static bool list_candidate(void *context, const BackgroundAgent *background_agent, Vec2 position)
{
    const CandidateScan *scan = context;
    Tiers *tiers = &scan->crowd->tiers;
    const Location location = locate(tiers, position);
    const float distance = scan->focus < 0 ? 0 : sqrtf(squared_distance_to(tiers, scan->focus, location));
    if (scan->focus >= 0 && (distance > scan->reach || !is_nearest_focus(tiers, scan->focus, location))) return true;
    const bool all_auto = tiers->auto_counts[THRONG_TIER_BACKGROUND] == tiers->counts[THRONG_TIER_BACKGROUND];
    if (!all_auto && tier_fixed_for(&scan->crowd->agents[background_agent->slot]) != THRONG_TIER_AUTO) return true;
    if (!reserve_keys(scan->crowd, 1)) return false;
    tiers->keys.items[tiers->keys.count++] = sort_key(distance, background_agent->slot + CANDIDATE);
    return tiers->keys.count < scan->end;
}

/* Adds keys for the background's auto agents within reach of a focus; without a focus, for as many as there are
 * vacancies. */
static void list_candidates(Crowd *crowd, float reach)
{
    Tiers *tiers = &crowd->tiers;
    if (tiers->auto_counts[THRONG_TIER_BACKGROUND] == 0 || mid_capacity(tiers) == 0) return;
    reach = min_float(reach, FARTHEST);
    const Box everywhere = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS);
    const int32_t vacant = min_int(tiers_mid_vacancies(tiers), crowd->population);
    if (!tiers->focus_bits && vacant > 0)
        background_visit(&crowd->background, crowd->tick, everywhere, list_candidate,
                         &(CandidateScan){crowd, -1, 0, tiers->keys.count + vacant});
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1) {
        CandidateScan scan = {crowd, __builtin_ctzll(bits), reach, INT32_MAX};
        const Box near = box_around(tiers->foci[scan.focus], reach);
        if (!crowd->floors) background_visit(&crowd->background, crowd->tick, near, list_candidate, &scan);
        for (int32_t surface = 0; crowd->floors && surface < floors_surface_count(crowd->floors); surface++) {
            const Box box = surface_box(crowd->floors, surface, near);
            if (!box_is_empty(box)) background_visit(&crowd->background, crowd->tick, box, list_candidate, &scan);
        }
    }
}

/* Replaces the keys with those of everybody in the columns, and returns the greatest distance among the auto agents.
 * It reads few records, as each is a cache miss. */
static float list_column_agents(Crowd *crowd, bool with_hysteresis)
{
    Tiers *tiers = &crowd->tiers;
    const Columns *c = &crowd->store.now;
    const float most_hysteresis = with_hysteresis && tiers->focus_bits ? tiers->demote - tiers->promote : 0;
    float farthest = 0;
    tiers->keys.count = 0;
    for (int32_t index = 0; index < crowd->store.used; index++) {
        const int32_t slot = c->slot[index];
        if (!slot) continue;
        float distance = tiers->focus_bits ? tiers_focus_distance(tiers, column_position(c, index)) : (float)slot;
        if (tiers->without_hysteresis == 0 || crowd->agents[slot].has_hysteresis)
            distance -= min_float(most_hysteresis, max_float(LEAST_HYSTERESIS, HYSTERESIS_SHARE * distance));
        if (distance > farthest && tier_is_auto_mid(&crowd->agents[slot])) farthest = distance;
        tiers->keys.items[tiers->keys.count++] = sort_key(distance, slot);
    }
    return farthest;
}

/* Lists the agents of the columns, and then the candidates. A candidate beyond the farthest of the mid tier can only
 * fill a vacancy, so the search widens only until there are enough. */
static void list_mid_and_candidates(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    const int32_t vacant = tiers_mid_vacancies(tiers);
    float reach = list_column_agents(crowd, true) + 1;
    const int32_t column_agents = tiers->keys.count;
    for (bool enough = false; !enough; reach *= 1.25F) {
        tiers->keys.count = column_agents;
        list_candidates(crowd, min_float(reach, promote_reach(tiers)));
        enough = !tiers->focus_bits || tiers->keys.count - column_agents >= vacant ||
                 reach >= min_float(promote_reach(tiers), FARTHEST);
    }
}

/* Drops the keys of the agents of the columns who are nearer than every candidate. */
static void drop_uncontested(Tiers *tiers)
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

/* Sorts the keys, and drops that many of the farthest auto agents, demoting those in the mid tier. Returns the key of
 * the nearest that it dropped. */
static uint64_t drop_farthest(Crowd *crowd, int32_t excess)
{
    Tiers *tiers = &crowd->tiers;
    uint64_t *keys = tiers->keys.items;
    const int32_t end = tiers->keys.count;
    sort_float_keys(keys, keys + end, end);
    int32_t first_demoted = end;
    uint64_t nearest = 0;
    while (excess > 0 && tiers->keys.count > 0) {
        const uint64_t key = keys[--tiers->keys.count];
        const uint64_t soon = keys[max_int(tiers->keys.count - 2 * FETCH_AHEAD, 0)];
        if (!(soon & CANDIDATE)) fetch_agent(crowd, slot_of(soon));
        if (!(key & CANDIDATE) && !tier_is_auto_mid(&crowd->agents[slot_of(key)])) continue;
        if (!(key & CANDIDATE)) keys[--first_demoted] = key;
        nearest = key;
        excess--;
    }
    move_all(crowd, first_demoted, end, THRONG_TIER_BACKGROUND);
    return nearest;
}

static void give_all_hysteresis(Crowd *crowd)
{
    const Columns *c = &crowd->store.now;
    for (int32_t index = 0; crowd->tiers.without_hysteresis > 0 && index < crowd->store.used; index++)
        if (c->slot[index] && tier_is_auto_mid(&crowd->agents[c->slot[index]]))
            move_and_set_hysteresis(crowd, c->slot[index], THRONG_TIER_MID);
}

/* Returns how many it has promoted, and leaves their keys at the start of the list. */
static int32_t fill_mid_tier(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    const int32_t vacant = tiers_mid_vacancies(tiers);
    const bool contested = vacant < 0 || (tiers->focus_bits && vacant < tiers->auto_counts[THRONG_TIER_BACKGROUND]);
    /* While there are many vacancies, the mid tier is seldom worth listing. */
    const bool seems_short = contested && vacant <= tiers->auto_counts[THRONG_TIER_MID] / 4;
    tiers->keys.count = 0;
    if (!seems_short) list_candidates(crowd, promote_reach(tiers));
    if (seems_short || tiers->keys.count > vacant) {
        if (!reserve_keys(crowd, crowd_column_count(crowd))) return 0;
        list_mid_and_candidates(crowd);
        const int32_t excess = tiers->keys.count - crowd_column_count(crowd) - vacant;
        if (vacant >= 0) drop_uncontested(tiers);
        if (excess > 0) drop_farthest(crowd, excess);
        if (excess > 0 && tiers->focus_bits) give_all_hysteresis(crowd);
    }
    int32_t promoted = 0;
    for (int32_t i = 0; i < tiers->keys.count; i++)
        if (tiers->keys.items[i] & CANDIDATE) tiers->keys.items[promoted++] = tiers->keys.items[i];
    move_all(crowd, 0, promoted, THRONG_TIER_MID);
    return promoted;
}

/* Lists everybody who is or could be in the columns, from the nearest on, until there are that many or more. */
static void list_nearest(Crowd *crowd, int32_t count, float reach)
{
    Tiers *tiers = &crowd->tiers;
    const Columns *c = &crowd->store.now;
    for (bool enough = false; !enough; reach *= 1.25F) {
        tiers->keys.count = 0;
        for (int32_t index = 0; index < crowd->store.used; index++) {
            const float distance = tiers_focus_distance(tiers, column_position(c, index));
            tiers->keys.items[tiers->keys.count] = sort_key(distance, c->slot[index]);
            tiers->keys.count += c->slot[index] && distance <= reach;
        }
        list_candidates(crowd, reach);
        enough = tiers->keys.count >= count || reach >= FARTHEST;
    }
    sort_float_keys(tiers->keys.items, tiers->keys.items + tiers->keys.count, tiers->keys.count);
}

/* Of the listed agent with that many nearer. */
static float listed_distance(const Crowd *crowd, int32_t rank)
{
    const Tiers *tiers = &crowd->tiers;
    if (rank >= tiers->keys.count) return INFINITY;
    return tiers_focus_distance(tiers, crowd_position(crowd, slot_of(tiers->keys.items[rank])));
}

/* Where the search begins changes only what it costs. */
static void measure_nearest(Crowd *crowd, bool foci_are_steady)
{
    Tiers *tiers = &crowd->tiers;
    const int32_t bodies = crowd->bodies.count;
    const int32_t all = crowd_column_count(crowd) + tiers->auto_counts[THRONG_TIER_BACKGROUND];
    const float last = isfinite(tiers->nearest_demote) ? tiers->nearest_demote : FARTHEST;
    const bool is_small = all <= nearest_kept(tiers) + bodies;
    tiers->keys.count = 0;
    if (tiers->focus_bits && all > tiers->nearest + bodies && mid_capacity(tiers) > 0 &&
        tiers->auto_counts[THRONG_TIER_MID] + tiers->auto_counts[THRONG_TIER_BACKGROUND] > 0 &&
        reserve_keys(crowd, crowd_column_count(crowd)))
        list_nearest(crowd, nearest_kept(tiers) + bodies + 1,
                     is_small                             ? FARTHEST
                     : foci_are_steady && last < FARTHEST ? last + 1
                                                          : tiers->demote + 1);
    tiers->nearest_promote = listed_distance(crowd, tiers->nearest + bodies);
    tiers->nearest_demote = max_float(listed_distance(crowd, nearest_kept(tiers) + bodies),
                                      tiers->nearest_promote + (tiers->demote - tiers->promote));
}

static bool has_a_focus_jumped(const Tiers *tiers)
{
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1)
        if (vec_distance(tiers->foci[__builtin_ctzll(bits)], tiers->reviewed_foci[__builtin_ctzll(bits)]) > FOCUS_JUMP)
            return true;
    return false;
}

int32_t tiers_review(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    const bool steady = !tiers->review_due && !has_a_focus_jumped(tiers);
    if (crowd->tick % REVIEW_TICKS != 0 && steady) return 0;
    tiers->review_due = false;
    memcpy(tiers->reviewed_foci, tiers->foci, sizeof tiers->foci);
    const bool waiting = tiers->misplaced > 0 || tiers->auto_counts[THRONG_TIER_HERO] > 0;
    for (int32_t slot = 1; waiting && slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && !crowd->agents[slot].body) tier_follow_request(crowd, slot);
    if (tiers->nearest) measure_nearest(crowd, steady);
    if (tiers->focus_bits && tiers->auto_counts[THRONG_TIER_MID] > 0) demote_out_of_reach(crowd);
    return fill_mid_tier(crowd);
}

int32_t tiers_promoted(const Tiers *tiers, int32_t index) { return slot_of(tiers->keys.items[index]); }

int32_t tiers_shed(Crowd *crowd, int32_t count)
{
    Tiers *tiers = &crowd->tiers;
    tiers->keys.count = 0;
    count = min_int(count, tiers->auto_counts[THRONG_TIER_MID]);
    if (count == 0 || !reserve_keys(crowd, crowd_column_count(crowd))) return 0;
    list_column_agents(crowd, false);
    const int32_t nearest = slot_of(drop_farthest(crowd, count));
    /* Around a focus, a distance keeps others out at no cost; without one, only a count can. */
    if (tiers->focus_bits) tiers->shed_reach = tiers_focus_distance(tiers, crowd_position(crowd, nearest));
    else tiers->shed_capacity = tiers->auto_counts[THRONG_TIER_MID];
    return count;
}

void tiers_recover(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    tiers->shed_reach = tiers->shed_reach * RECOVERY + 0.1F;
    const bool all_back = tiers->nearest && tiers->auto_counts[THRONG_TIER_BACKGROUND] == 0;
    if (0.9F * tiers->shed_reach >= tiers_demote_distance(tiers) || all_back || !tiers->focus_bits)
        tiers->shed_reach = INFINITY;
    if (tiers->shed_capacity < crowd->population && !tiers->focus_bits)
        tiers->shed_capacity = (int32_t)((float)tiers->shed_capacity * RECOVERY * RECOVERY) + 32;
    else tiers->shed_capacity = INT32_MAX;
}
