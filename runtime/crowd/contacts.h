/* Contacts between bodies. Each row lists who may touch its blocks, and keeps the list for a steering step. Part of
 * move_wide.c. */
#ifndef THRONG_CROWD_CONTACTS_H
#define THRONG_CROWD_CONTACTS_H

#include "crowd/couples.h"
#include "crowd/sweep.h"

/* A search looks at where everyone will be after this many ticks, late in the list's life, since to miss those who are
 * parting does no harm. It adds the travel of the rest, and this many metres for changes of speed. */
static const float SEARCH_AHEAD = 2.75F;
static const float SEARCH_MARGIN = 0.005F;

enum { SEARCH_GROUPS = 8 }; /* of eight candidates, to a 64-bit set */

/* Two on the very same spot have no line between them, so they part along one drawn from their slots. */
static __attribute__((noinline)) void part_twins(const Columns *c, Contact contact, uint32_t lanes, float *dx, float *dy)
{
    for (; lanes; lanes &= lanes - 1) {
        const int32_t lane = __builtin_ctz(lanes);
        const int32_t mine = c->slot[contact.block + lane];
        const int32_t theirs = c->slot[contact.other];
        const uint64_t pair = hash_mix((uint64_t)min_int(mine, theirs), (uint64_t)max_int(mine, theirs));
        const Vec2 line = vec_scale(vec_from_angle(2 * PI * hash_unit(pair)), mine < theirs ? 1e-3F : -1e-3F);
        dx[lane] = line.x;
        dy[lane] = line.y;
    }
}

/* Between where both would be after this tick at their present velocities. The pushes add up in `next`'s velocity. */
WIDE_INLINE void push_off(const Columns *c, const Pose *next, Contact contact)
{
    const int32_t block = contact.block;
    const int32_t other = contact.other;
    const Wide toward_x = c->pose.vx[other] - wide_load(c->pose.vx + block);
    const Wide toward_y = c->pose.vy[other] - wide_load(c->pose.vy + block);
    Wide dx = wide_load(c->pose.x + block) - c->pose.x[other] - toward_x * TICK_SECONDS;
    Wide dy = wide_load(c->pose.y + block) - c->pose.y[other] - toward_y * TICK_SECONDS;
    Wide squared = dx * dx + dy * dy;
    const uint32_t offset = (uint32_t)min_int((other - block) & INT32_MAX, LANES);
    const uint32_t twins = wide_bits(wide_below(squared, wide(1e-10F))) & ~(1U << offset);
    if (__builtin_expect(twins != 0, 0)) {
        float twin_x[LANES];
        float twin_y[LANES];
        wide_store(twin_x, dx);
        wide_store(twin_y, dy);
        part_twins(c, contact, twins, twin_x, twin_y);
        dx = wide_load(twin_x);
        dy = wide_load(twin_y);
        squared = dx * dx + dy * dy;
    }
    const Wide both = wide_load(c->radius + block) + SKIN + c->radius[other];
    const Mask touching = wide_below(squared, both * both) & wide_above(squared, wide(0));
    const Wide distance = wide_sqrt(squared);
    const Wide closing = toward_x * dx + toward_y * dy;
    const Wide depth = wide_positive((both - distance) * distance + closing * (VISCOSITY * TICK_SECONDS));
    const Wide share = c->mass[other] / (squared * (wide_load(c->mass + block) + c->mass[other]));
    const Wide push = wide_only(touching, depth * share);
    wide_store(next->vx + block, wide_load(next->vx + block) + push * dx);
    wide_store(next->vy + block, wide_load(next->vy + block) + push * dy);
}

static __attribute__((noinline)) void push_off_all(const Store *store, const Contact *contacts, int32_t count)
{
    const Columns c = store->now;
    const Pose next = store->spare.pose;
    for (int32_t i = 0; i < count; i++) push_off(&c, &next, contacts[i]);
}

/* Ghosts, bodies, shadows and the frozen do not move by themselves. */
WIDE_INLINE Mask live_lanes(const Columns *c, int32_t block)
{
    return wide_above(wide_load(c->response + block), wide(0));
}

WIDE_INLINE Mask solid_lanes(const Columns *c, int32_t block)
{
    return live_lanes(c, block) & wide_above(wide_load(c->mass + block), wide(PHANTOM_MASS));
}

WIDE_INLINE Mask positions_ahead(const Columns *c, int32_t first)
{
    const float seconds = SEARCH_AHEAD * TICK_SECONDS;
    return couple_position(wide_load(c->pose.x + first) + wide_load(c->pose.vx + first) * seconds,
                           wide_load(c->pose.y + first) + wide_load(c->pose.vy + first) * seconds);
}

/* A bit for each of the eight candidates from `first` that is within `reach` and its own radius of some lane other than
 * itself. Here the candidates are the lanes and the block is broadcast, so the answer needs no further sifting. */
WIDE_INLINE uint32_t sift(const Columns *c, int32_t block, const Mask each[LANES], int32_t first, float reach,
                          bool own_row)
{
    static const int32_t ITSELF[4 * LANES] = {[2 * LANES - 1] = INT32_MAX};
    const int32_t *itself = ITSELF + (2 * LANES - 1) - clamp_int(block - first, -LANES, LANES);
    const Mask positions = positions_ahead(c, first);
    Mask least = wide_whole(INT32_MAX);
    for (int lane = 0; lane < LANES; lane++) {
        const Mask offset = wide_couple_sub(positions, each[lane]);
        const Mask squared = wide_couple_dot(offset, offset);
        least = wide_least(least, own_row ? squared | wide_load_whole(itself - lane) : squared);
    }
    return wide_bits(wide_less(least, couple_squared_reach(wide_load(c->radius + first) + reach)));
}

typedef struct Listing {
    const Store *store;
    Contact *contacts;
    int32_t count, capacity;
    bool whole; /* none has had to make room for others */
} Listing;

WIDE_INLINE void list_contacts(Listing *list, int32_t block, const int32_t *firsts, uint64_t near)
{
    for (; near; near &= near - 1) {
        if (__builtin_expect(list->count == list->capacity, 0)) {
            push_off_all(list->store, list->contacts, list->count);
            list->count = 0;
            list->whole = false;
        }
        const uint32_t bit = (uint32_t)__builtin_ctzll(near);
        list->contacts[list->count++] = (Contact){block, firsts[bit / LANES] + (int32_t)(bit % LANES)};
    }
}

WIDE_INLINE void search_block(Listing *list, const Columns *c, const Sweep *sweep, int32_t block, float reach)
{
    int32_t own[LANES];
    wide_store_whole(own, positions_ahead(c, block));
    Mask each[LANES];
    for (int lane = 0; lane < LANES; lane++) each[lane] = wide_whole(own[lane]);
    int32_t firsts[SEARCH_GROUPS];
    uint32_t groups = 0;
    uint64_t near = 0;
    for (const Window *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        for (int32_t lane = window->from; lane < window->to; lane += LANES) {
            if (groups == SEARCH_GROUPS) {
                list_contacts(list, block, firsts, near);
                near = groups = 0;
            }
            const uint32_t bits = window->row == sweep->row ? sift(c, block, each, lane, reach, true)
                                                            : sift(c, block, each, lane, reach, false);
            near |= (uint64_t)(bits & lanes_before(lane, window->to)) << groups * LANES;
            firsts[groups++] = lane;
        }
    list_contacts(list, block, firsts, near);
}

/* m, to which a candidate's radius adds. */
WIDE_INLINE float contact_reach(const Row *row)
{
    return row->widest + SKIN + SEARCH_MARGIN + 2 * row->fastest * ((STEER_TICKS - SEARCH_AHEAD) * TICK_SECONDS);
}

/* The rows that anyone in this one could touch before the next search. */
WIDE_INLINE void sweep_for_contacts(Sweep *sweep, const Grid *grid, int32_t index)
{
    const float strayed = grid_strayed(grid) + grid->fastest * (SEARCH_AHEAD * TICK_SECONDS);
    sweep_begin(sweep, grid, index, contact_reach(&grid->rows.items[index]) + 2 * strayed, 1, true);
}

/* Leaves in the spare pose's velocity what contacts push each lane of the row by. */
WIDE_INLINE void sum_contacts(const Store *store, Row *row, Sweep *sweep, bool searches)
{
    const size_t bytes = (size_t)padded_lanes(row->count) * sizeof(float);
    memset(store->spare.pose.vx + row->first, 0, bytes);
    memset(store->spare.pose.vy + row->first, 0, bytes);
    Listing list = {store, row_contacts(sweep->grid, row), row->contacts, row_contact_capacity(row), true};
    if (searches || row->contacts == NO_CONTACT_LIST) {
        const Columns c = store->now;
        const float reach = contact_reach(row);
        list.count = 0;
        for (int32_t block = row->first, end = row_end(row); block < end; block += LANES) {
            if (!wide_any(solid_lanes(&c, block))) continue;
            sweep_to_block(sweep, block);
            search_block(&list, &c, sweep, block, reach);
        }
        row->contacts = list.whole ? list.count : NO_CONTACT_LIST;
    }
    push_off_all(store, list.contacts, list.count);
}

#endif
