/* Contacts between bodies. Part of move_wide.c.
 *
 * Each row lists who may touch its agents, and keeps the list for a steering step. */
#ifndef THRONG_PHYSICS_CONTACTS_H
#define THRONG_PHYSICS_CONTACTS_H

#include "base/core/random.h"
#include "crowd/columns/sweep.h"

/* A search looks at where everyone will be after this many ticks, late in the list's life, since to miss those who are
 * parting does no harm. It adds the travel of the rest, and this many metres for changes of speed. */
static const float SEARCH_AHEAD = 2.75F;
static const float SEARCH_MARGIN = 0.005F;

enum { MOST_CANDIDATE_GROUPS = 128 }; /* whose results are turned into contacts together, in one loop */

/* Two on the very same spot have no line between them, so they part along one drawn from their slots. */
static __attribute__((noinline)) void separate_coincident(const Columns *c, const Contact *contacts, uint32_t lanes,
                                                          float *dx, float *dy)
{
    for (; lanes; lanes &= lanes - 1) {
        const int32_t lane = __builtin_ctz(lanes);
        const Contact *contact = &contacts[lane / LANES];
        const int32_t mine = c->slot[contact->block + lane % LANES];
        const int32_t theirs = c->slot[contact->first + contact->picks[lane % LANES]];
        const uint64_t pair = hash_mix((uint64_t)min_int(mine, theirs), (uint64_t)max_int(mine, theirs));
        const Vec2 line = vec_scale(vec_from_angle(2 * PI * hash_unit(pair)), mine < theirs ? 1e-3F : -1e-3F);
        dx[lane] = line.x;
        dy[lane] = line.y;
    }
}

/* Works on where both would be after this tick at their present velocities. The pushes add up in the spare velocity. */
WIDE_INLINE void add_pushes(const ColumnStore *store, const Columns *c, const PoseColumns *next,
                            const Contact *contacts, int32_t count)
{
    int32_t blocks[WIDE_BLOCKS];
    int32_t others[WIDE_BLOCKS];
    const uint8_t *pick_bytes[WIDE_BLOCKS];
    for (int i = 0; i < WIDE_BLOCKS; i++) {
        blocks[i] = contacts[min_int(i, count - 1)].block;
        others[i] = contacts[min_int(i, count - 1)].first;
        pick_bytes[i] = contacts[min_int(i, count - 1)].picks;
    }
    const WideInt listed = wide_load_bytes(pick_bytes);
    const Mask apart = wide_mask((1U << (uint32_t)(count * LANES)) - 1) & wide_less(listed, wide_int(NO_PICK));
    const WideInt picks = listed & (PAIR_LANES - 1);
    const Wide toward_x = wide_look_up_blocks(c->pose.vx, others, picks) - wide_load_blocks(c->pose.vx, blocks);
    const Wide toward_y = wide_look_up_blocks(c->pose.vy, others, picks) - wide_load_blocks(c->pose.vy, blocks);
    Wide dx =
        wide_load_blocks(c->pose.x, blocks) - wide_look_up_blocks(c->pose.x, others, picks) - toward_x * TICK_SECONDS;
    Wide dy =
        wide_load_blocks(c->pose.y, blocks) - wide_look_up_blocks(c->pose.y, others, picks) - toward_y * TICK_SECONDS;
    Wide squared = dx * dx + dy * dy;
    const uint32_t coincident = wide_bits(apart & wide_below(squared, wide(1e-10F)));
    if (__builtin_expect(coincident != 0, 0)) {
        float line_x[WIDE_LANES];
        float line_y[WIDE_LANES];
        wide_store(line_x, dx);
        wide_store(line_y, dy);
        separate_coincident(&store->now, contacts, coincident, line_x, line_y);
        dx = wide_load(line_x);
        dy = wide_load(line_y);
        squared = dx * dx + dy * dy;
    }
    const Wide both = wide_load_blocks(c->radius, blocks) - wide_load_blocks(c->shoulders, blocks) + SKIN +
                      wide_look_up_blocks(c->radius, others, picks);
    const Mask touching = apart & wide_below(squared, both * both);
    const Wide distance = wide_sqrt(squared);
    const Wide closing = toward_x * dx + toward_y * dy;
    const Wide depth = wide_positive((both - distance) * distance + closing * (VISCOSITY * TICK_SECONDS));
    const Wide mass = wide_look_up_blocks(c->mass, others, picks);
    const Wide push = wide_only(touching, depth * (mass / (squared * (wide_load_blocks(c->mass, blocks) + mass))));
    wide_add_to_blocks(next->vx, blocks, push * dx);
    wide_add_to_blocks(next->vy, blocks, push * dy);
}

static __attribute__((noinline)) void add_all_pushes(const ColumnStore *store, const Contact *contacts, int32_t count)
{
    const Columns c = store->now;
    const PoseColumns next = store->spare.pose;
    for (; count >= WIDE_BLOCKS; count -= WIDE_BLOCKS, contacts += WIDE_BLOCKS)
        add_pushes(store, &c, &next, contacts, WIDE_BLOCKS);
    if (count > 0) add_pushes(store, &c, &next, contacts, 1);
}

/* Padding, bodies, proxies and the frozen do not move by themselves. */
WIDE_INLINE Mask live_lanes(const Columns *c, int32_t block)
{
    return wide_above(wide_load(c->response + block), wide(0));
}

WIDE_INLINE Mask solid_lanes(const Columns *c, int32_t block)
{
    return live_lanes(c, block) & wide_above(wide_load(c->mass + block), wide(NO_CONTACT_MASS));
}

WIDE_INLINE WideInt positions_ahead(const Columns *c, ptrdiff_t first)
{
    const float seconds = SEARCH_AHEAD * TICK_SECONDS;
    return packed_position(wide_load(c->pose.x + first) + wide_load(c->pose.vx + first) * seconds,
                           wide_load(c->pose.y + first) + wide_load(c->pose.vy + first) * seconds);
}

/* A block that looks for contacts. */
typedef struct BroadPhaseQuery {
    BlockExtent extent;
    WideInt each[LANES]; /* each lane's packed position, broadcast */
} BroadPhaseQuery;

/* For each lane of a block, a bit for each of PAIR_LANES candidates. */
typedef uint16_t CandidateBits __attribute__((vector_size(LANES * sizeof(uint16_t)), aligned(2), may_alias));
typedef uint8_t CandidatePicks __attribute__((vector_size(LANES)));

/* Those who are within `reach` and their own radius. The candidates fill the lanes here, and the block's agents are
 * broadcast. */
WIDE_INLINE void broad_phase(const Columns *c, const BroadPhaseQuery *query, ptrdiff_t first, float reach,
                             uint16_t out_near[LANES])
{
    uint32_t near[LANES] = {0};
    for (ptrdiff_t at = 0; at < PAIR_LANES; at += WIDE_LANES) {
        const WideInt positions = positions_ahead(c, first + at);
        const WideInt squared_reach = packed_squared_reach(wide_load(c->radius + first + at) + reach);
        for (int lane = 0; lane < LANES; lane++) {
            const WideInt offset = wide_packed16_sub(query->each[lane], positions);
            near[lane] |= wide_bits(wide_less(wide_packed16_dot(offset, offset), squared_reach)) << at;
        }
    }
    /* One by one, which beats putting a vector together. */
    for (int lane = 0; lane < LANES; lane++) ((volatile uint16_t *)out_near)[lane] = (uint16_t)near[lane];
}

typedef struct ContactList {
    const ColumnStore *store;
    Contact *contacts;
    int32_t count, capacity;
    bool complete; /* the list has not overflowed */
} ContactList;

/* Up to PAIR_LANES candidates of one block. */
typedef struct CandidateGroup {
    uint16_t near[LANES];
    int32_t block, first, end;
} CandidateGroup;

/* Groups that have been through the broad phase and are not yet listed. */
typedef struct ContactCandidates {
    CandidateGroup groups[MOST_CANDIDATE_GROUPS];
    int32_t count;
} ContactCandidates;

WIDE_INLINE bool has_any_candidate(CandidateBits bits)
{
    typedef uint64_t Halves __attribute__((vector_size(sizeof bits)));
    return (((Halves)bits)[0] | ((Halves)bits)[1]) != 0;
}

/* The number of each lane's lowest bit, or NO_PICK. */
WIDE_INLINE CandidatePicks first_candidates(CandidateBits bits)
{
    CandidateBits below = (bits - 1) & ~bits;
    below -= below >> 1U & 0x5555U;
    below = (below & 0x3333U) + (below >> 2U & 0x3333U);
    below = (below + (below >> 4U)) & 0x0F0FU;
    return __builtin_convertvector(below + (below >> 8U), CandidatePicks);
}

/* Drops those past a group's end, and each agent from its own candidates; then the groups that have nobody. */
WIDE_INLINE int32_t prune_groups(CandidateGroup *groups, int32_t count)
{
    static const uint16_t ITSELF[PAIR_LANES + 2 * LANES] = {[LANES] = 1, 2,   4,    8,    16,   32,   64,    128,
                                                            256,         512, 1024, 2048, 4096, 8192, 16384, 32768};
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t block = groups[i].block;
        const int32_t first = groups[i].first;
        const uint16_t present = (uint16_t)((1U << (uint32_t)min_int(groups[i].end - first, PAIR_LANES)) - 1);
        const CandidateBits itself =
            *(const CandidateBits *)(ITSELF + LANES + clamp_int(block - first, -LANES, PAIR_LANES));
        const CandidateBits near = *(const CandidateBits *)groups[i].near & present & ~itself;
        *(CandidateBits *)groups[kept].near = near;
        groups[kept].block = block;
        groups[kept].first = first;
        kept += has_any_candidate(near);
    }
    return kept;
}

/* Each round lists the first candidate of every lane. No branch could foresee which groups have more. */
static __attribute__((noinline)) void list_contacts(ContactList *list, ContactCandidates *candidates)
{
    CandidateGroup *groups = candidates->groups;
    Contact *contact = list->contacts + list->count;
    const Contact *end = list->contacts + list->capacity;
    for (int32_t count = prune_groups(groups, candidates->count); count > 0;) {
        int32_t kept = 0;
        for (int32_t i = 0; i < count; i++, contact++) {
            if (__builtin_expect(contact == end, 0)) {
                add_all_pushes(list->store, list->contacts, list->capacity);
                contact = list->contacts;
                list->complete = false;
            }
            const CandidateBits near = *(const CandidateBits *)groups[i].near;
            const CandidatePicks picks = first_candidates(near);
            memcpy(contact->picks, &picks, sizeof picks);
            contact->block = groups[kept].block = groups[i].block;
            contact->first = groups[kept].first = groups[i].first;
            *(CandidateBits *)groups[kept].near = near & (near - 1);
            kept += has_any_candidate(near & (near - 1));
        }
        count = kept;
    }
    list->count = (int32_t)(contact - list->contacts);
    candidates->count = 0;
}

WIDE_INLINE void search_block(ContactList *list, ContactCandidates *candidates, const Columns *c, Sweep *sweep,
                              const BroadPhaseQuery *query, float reach)
{
    int32_t count = candidates->count;
    for (SweepWindow *window = sweep->windows, *end = window + sweep->count; window < end; window++) {
        sweep_slide(sweep, window, query->extent);
        for (int32_t first = window->from, to = window->to; first < to; first += PAIR_LANES, count++) {
            if (__builtin_expect(count == MOST_CANDIDATE_GROUPS, 0)) {
                candidates->count = count;
                list_contacts(list, candidates);
                count = 0;
            }
            CandidateGroup *group = &candidates->groups[count];
            broad_phase(c, query, first, reach, group->near);
            group->block = query->extent.block;
            group->first = first;
            group->end = to;
        }
    }
    candidates->count = count;
}

WIDE_INLINE void search_row(ContactList *list, const Columns *c, Sweep *sweep, float reach)
{
    ContactCandidates candidates;
    candidates.count = 0;
    for (int32_t first = sweep->row->first, end = row_end(sweep->row); first < end; first += WIDE_LANES) {
        const uint32_t solid = wide_bits(solid_lanes(c, first));
        int32_t positions[WIDE_LANES];
        wide_store_int(positions, positions_ahead(c, first));
        __asm__("" : "+m"(positions)); /* to broadcast them from memory, which beats a shuffle */
        for (uint32_t at = 0; at < WIDE_LANES; at += LANES) {
            if (!(solid >> at & UINT8_MAX)) continue;
            BroadPhaseQuery query;
            query.extent = sweep_extent(sweep, first + (int32_t)at);
            for (uint32_t lane = 0; lane < LANES; lane++) query.each[lane] = wide_int(positions[at + lane]);
            search_block(list, &candidates, c, sweep, &query, reach);
        }
    }
    list_contacts(list, &candidates);
}

/* m, to which a candidate's radius adds. */
WIDE_INLINE float contact_reach(const GridRow *row)
{
    return row->widest + SKIN + SEARCH_MARGIN + 2 * row->fastest * ((STEER_TICKS - SEARCH_AHEAD) * TICK_SECONDS);
}

/* The rows that anyone in this one could touch before the next search. */
WIDE_INLINE void sweep_for_contacts(Sweep *sweep, const Grid *grid, int32_t row_index)
{
    const float strayed = grid_displacement(grid) + grid->fastest * (SEARCH_AHEAD * TICK_SECONDS);
    sweep_begin(sweep, grid, row_index, contact_reach(&grid->rows.items[row_index]) + 2 * strayed, 1, true);
}

/* Sums the contacts' pushes on each agent of the row into the spare pose's velocity. */
WIDE_INLINE void sum_contacts(const ColumnStore *store, GridRow *row, Sweep *sweep, bool searches)
{
    const size_t bytes = (size_t)padded_count(row->count) * sizeof(float);
    memset(store->spare.pose.vx + row->first, 0, bytes);
    memset(store->spare.pose.vy + row->first, 0, bytes);
    ContactList list = {store, row_contacts(sweep->grid, row), row->contacts, row_contact_capacity(row), true};
    if (searches || row->contacts == NO_CONTACT_LIST) {
        const Columns c = store->now;
        list.count = 0;
        search_row(&list, &c, sweep, contact_reach(row));
        row->contacts = list.complete ? list.count : NO_CONTACT_LIST;
    }
    add_all_pushes(store, list.contacts, list.count);
}

#endif
