#include "motion/orders/spot_dealing.h"

#include "base/core/sort.h"
#include "crowd/store/entries.h"

static const float SLICE_REACH = 20; /* m */

/* A whole deal's work grows with the crowd, and so does the time between two. */
enum { FEWEST_TICKS = 3, UNHURRIED_TICKS = 15, THRONG_USERS = 1024, MOST_TICKS = 60, CLAIMS_PER_TICK = 100 };
/* A large crowd is dealt a slice at a time. While there are newcomers, one slice in some is of holders. */
enum { LARGE_CROWD = 4000, SLICE = 160, TICKS_PER_SLICE = 2, SLICES_PER_REVIEW = 15 };
enum { SMALL_DEAL = 120, SLOTS_PER_EARLY_CLAIM = 256 };

void spot_dealer_free(SpotDealer *dealer, Memory *memory)
{
    spot_layout_free(&dealer->layout, memory);
    ARRAY_FREE(memory, dealer->claimants);
    ARRAY_FREE(memory, dealer->survey);
    ARRAY_FREE(memory, dealer->survey_index);
    ARRAY_FREE(memory, dealer->batch);
    ARRAY_FREE(memory, dealer->takers);
    ARRAY_FREE(memory, dealer->ranking);
    ARRAY_FREE(memory, dealer->vacancies);
}

/* ---- A whole deal ---- */

static bool reserve_for_claims(SpotDealer *dealer, Memory *memory, int32_t claims)
{
    return ARRAY_RESERVE(memory, dealer->claimants, claims) && ARRAY_RESERVE(memory, dealer->batch, claims) &&
           ARRAY_RESERVE(memory, dealer->takers, claims) && ARRAY_RESERVE(memory, dealer->vacancies, claims);
}

/* Even in a steady crowd the first deal may come late, and small ones should not allocate then. */
static bool reserve_for_small_deals(SpotDealer *dealer, Crowd *crowd)
{
    Memory *memory = crowd->memory;
    const int32_t small = clamp_int(crowd->slot_capacity / SLOTS_PER_EARLY_CLAIM, SMALL_DEAL, LARGE_CROWD);
    const int32_t claims = min_int(crowd->slot_capacity, small);
    return reserve_for_claims(dealer, memory, claims) && ARRAY_RESERVE(memory, dealer->ranking, 2 * claims) &&
           spot_layout_reserve(&dealer->layout, memory, claims) &&
           ARRAY_RESERVE(memory, crowd->targets_to_deal, claims) &&
           ARRAY_RESERVE(memory, crowd->claim_links, crowd->slot_capacity);
}

/* The largest come first, and so stand deepest: they could push their way there, and the small could not. */
static uint64_t size_key(const Crowd *crowd, int32_t slot)
{
    return sort_key(-standing_radius(&crowd->agents[slot]), slot);
}

/* Into the batch, keyed by size. Returns whether anything has changed since the last deal. */
static bool list_claimants(Deal *deal)
{
    const Crowd *crowd = deal->crowd;
    bool changed = false;
    for (int32_t slot = deal->target->first_claimant; slot; slot = crowd->claim_links.items[slot].next) {
        const Agent *agent = &crowd->agents[slot];
        if (!order_claims_spot(&agent->order)) continue;
        changed |= !order_deal_is_current(&agent->order);
        deal->dealer->batch.items[deal->count++] = size_key(crowd, slot);
    }
    return changed;
}

/* Returns whether it is done, which it is not when memory runs out. */
static bool deal_whole(Deal *deal)
{
    SpotDealer *dealer = deal->dealer;
    Memory *memory = deal->crowd->memory;
    if (!reserve_for_claims(dealer, memory, deal->target->claims)) return false;
    if (!list_claimants(deal)) return true;
    sort_keys(dealer->batch.items, deal->count);
    const float widest = standing_radius(&deal->crowd->agents[(uint32_t)dealer->batch.items[0]]);
    return spot_layout_begin(&dealer->layout, memory, deal->count, widest) && deal_listed(deal);
}

/* ---- A large crowd's slices ---- */

/* Copies the claims, so that the agents' records are read only once, and draws one that is due: a newcomer's or a
 * holder's, as preferred. Returns its slot, or 0. */
static int32_t survey_claims(const Deal *deal, bool prefers_newcomers, float *out_widest)
{
    SpotDealer *dealer = deal->dealer;
    Crowd *crowd = deal->crowd;
    uint64_t drawn = UINT64_MAX;
    dealer->survey.count = 0;
    for (int32_t slot = deal->target->first_claimant; slot; slot = crowd->claim_links.items[slot].next) {
        Agent *agent = &crowd->agents[slot];
        Order *order = &agent->order;
        if (!order_claims_spot(order)) continue;
        const bool inside = order->spot_claim == SPOT_INSIDE;
        if (inside && !order_deal_is_current(order)) mark_dealt(deal, order);
        const SurveyedClaim claim = {slot,
                                     order_is_dealt(order) ? order->spot : crowd_position(crowd, slot),
                                     standing_radius(agent),
                                     .dealt = order_is_dealt(order),
                                     .due = !order_deal_is_current(order),
                                     .is_new = !order->dealt_among,
                                     .shows_way = order_has_inside(order) ? inside : order->phase == PHASE_HOLDING};
        dealer->survey_index.items[slot] = dealer->survey.count;
        dealer->survey.items[dealer->survey.count++] = claim;
        *out_widest = max_float(*out_widest, claim.radius);
        if (!claim.due) continue;
        /* The first to a point stand deepest, so the nearest go first. */
        const float chance = claim.is_new && !order_has_inside(order)
                                 ? vec_distance(claim.at, target_nearest(deal->crowd, deal->target, claim.at))
                                 : (float)(hash_mix((uint64_t)crowd->tick, (uint64_t)slot) >> 48U);
        const uint64_t lot = sort_key((claim.is_new == prefers_newcomers ? -1 : 1) / (1 + chance), slot);
        if (lot < drawn) drawn = lot;
    }
    return drawn == UINT64_MAX ? 0 : (int32_t)(uint32_t)drawn;
}

/* Into the batch: those who are due as the drawn one is, and nearest to it; and one who shows the way in. */
static void list_slice(Deal *deal, int32_t drawn)
{
    const SpotDealer *dealer = deal->dealer;
    const Order *order = &deal->crowd->agents[drawn].order;
    const Vec2 middle = order_is_dealt(order) ? order->spot : crowd_position(deal->crowd, drawn);
    const Vec2 entrance = target_nearest(deal->crowd, deal->target, middle);
    uint64_t *keys = dealer->batch.items;
    uint64_t farthest = sort_key(SLICE_REACH * SLICE_REACH, 0);
    uint64_t guide = UINT64_MAX;
    for (int32_t i = 0; i < dealer->survey.count; i++) {
        const SurveyedClaim *claim = &dealer->survey.items[i];
        const uint64_t way =
            claim->shows_way ? sort_key(vec_distance_squared(claim->at, entrance), claim->slot) : guide;
        if (way < guide) guide = way;
        if (!claim->due || claim->is_new != !order->dealt_among) continue;
        keys[deal->count] = sort_key(vec_distance_squared(claim->at, middle), claim->slot);
        if (keys[deal->count] > farthest || ++deal->count < 2 * SLICE) continue;
        sort_keys(keys, deal->count);
        deal->count = SLICE;
        farthest = keys[SLICE - 1];
    }
    sort_keys(keys, deal->count);
    deal->count = min_int(deal->count, SLICE);
    for (int32_t i = 0; i < deal->count; i++)
        if ((uint32_t)keys[i] == (uint32_t)guide) guide = UINT64_MAX;
    if (guide < UINT64_MAX) keys[deal->count++] = guide;
    for (int32_t i = 0; i < deal->count; i++) keys[i] = size_key(deal->crowd, (int32_t)(uint32_t)keys[i]);
    sort_keys(keys, deal->count);
}

static bool take_other_spots(const Deal *deal, float widest)
{
    SpotDealer *dealer = deal->dealer;
    Memory *memory = deal->crowd->memory;
    if (!spot_layout_begin(&dealer->layout, memory, dealer->survey.count, widest)) return false;
    for (int32_t i = 0; i < deal->count; i++)
        dealer->survey.items[dealer->survey_index.items[(uint32_t)dealer->batch.items[i]]].dealt = false;
    for (int32_t i = 0; i < dealer->survey.count; i++) {
        const SurveyedClaim *claim = &dealer->survey.items[i];
        if (claim->dealt && !spot_layout_take(&dealer->layout, memory, claim->at, claim->radius)) return false;
    }
    return true;
}

/* Returns whether nobody was due. */
static bool deal_slice(Deal *deal, uint64_t turn)
{
    SpotDealer *dealer = deal->dealer;
    Crowd *crowd = deal->crowd;
    if (!reserve_for_claims(dealer, crowd->memory, 2 * SLICE) ||
        !ARRAY_RESERVE(crowd->memory, dealer->survey, deal->target->claims) ||
        !ARRAY_RESERVE(crowd->memory, dealer->survey_index, crowd->slot_capacity))
        return false;
    const bool reviews = turn % SLICES_PER_REVIEW == 0;
    float widest = 0;
    const int32_t drawn = survey_claims(deal, !reviews, &widest);
    if (!drawn) return true;
    const Order *order = &crowd->agents[drawn].order;
    /* Round a point nobody waits for a review, and frequent ones would keep the crowd from settling. */
    if (order->dealt_among && !order_has_inside(order) && !reviews) return false;
    deal->is_slice = true;
    const bool attacks = order->within > 0 || order->verb == VERB_CHASE;
    deal->skips_crowd = !order->dealt_among || !attacks || turn % 2 == 0;
    list_slice(deal, drawn);
    if (take_other_spots(deal, widest)) deal_listed(deal);
    return false;
}

/* ---- Turns ---- */

/* Returns whether it is done. A large crowd that walls hem in needs a whole deal to find the ways round them. */
static bool deal_in_turn(Deal deal)
{
    const Target *target = deal.target;
    const uint64_t clock = (uint64_t)deal.crowd->tick + target->hash % MOST_TICKS;
    const bool large = target->claims > LARGE_CROWD;
    /* Somebody of the background would not set out for its spot any sooner. A throng that has room asks well ahead. */
    const Agent *first = &deal.crowd->agents[target->first_claimant];
    const bool unhurried =
        target->first_claimant && (first->tier == THRONG_TIER_BACKGROUND ||
                                   (target->users >= THRONG_USERS && target_has_room(target, agent_radius(first))));
    const int32_t fewest = unhurried ? UNHURRIED_TICKS : FEWEST_TICKS;
    const int32_t ticks = min_int(fewest + target->claims / CLAIMS_PER_TICK, MOST_TICKS);
    if (clock % (uint64_t)(large ? TICKS_PER_SLICE : ticks) != 0) return false;
    if (!target_exists(deal.crowd, target)) return true;
    if (!large) return deal_whole(&deal);
    Deal slice = deal;
    return deal_slice(&slice, clock / TICKS_PER_SLICE) ||
           (slice.hemmed_in && clock % (uint64_t)ticks < TICKS_PER_SLICE && deal_whole(&deal));
}

/* A target that is listed needlessly comes to no harm, so a snapshot need not hold the list. */
void spots_deal(SpotDealer *dealer, Crowd *crowd, const Targets *targets, const Fields *fields)
{
    if (targets->by_hash.capacity > 0) reserve_for_small_deals(dealer, crowd); /* a deal will try again */
    uint64_t *hashes = crowd->targets_to_deal.items;
    sort_keys(hashes, crowd->targets_to_deal.count);
    int32_t kept = 0;
    for (int32_t i = 0; i < crowd->targets_to_deal.count; i++) {
        Target *target = table_find(&targets->by_hash, hashes[i]);
        if (!target || !target->listed || (kept > 0 && hashes[kept - 1] == hashes[i])) continue;
        target->listed = !deal_in_turn((Deal){dealer, crowd, fields, .target = target});
        if (target->listed) hashes[kept++] = hashes[i];
    }
    crowd->targets_to_deal.count = kept;
}
