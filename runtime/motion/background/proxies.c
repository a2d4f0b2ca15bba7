/* Where the tiers mingle. Background agents feel the others only as density, and the others avoid them one-sidedly. */
#include "motion/background/proxies.h"

#include "crowd/defs/model.h"
#include "crowd/store/entries.h"

static const float PROXY_MASS = 1e-6F; /* a background agent that walks through someone does not shove them */

enum { FEW_PROXIES = 4096 };

static void count_columns(Crowd *crowd)
{
    enum { AT_ONCE = 64 };
    Background *background = &crowd->background;
    const Background layout = *background; /* a copy, as a store to a byte might otherwise change any of it */
    const Columns c = crowd->store.now;
    const int32_t packed = background_packed_count(background);
    for (int32_t first = 0, used = crowd->store.used; first < used; first += AT_ONCE) {
        const int32_t count = min_int(used - first, AT_ONCE);
        int32_t subcells[AT_ONCE];
        int32_t indices[AT_ONCE];
        int32_t listed = 0;
        for (int32_t index = first; index < first + count; index++) {
            subcells[listed] = subcell_index(&layout, subcell_of(&layout, column_position(&c, index)));
            indices[listed] = index;
            listed += c.slot[index] != 0;
        }
        for (int32_t i = 0; i < listed; i++) {
            layout.mid[subcells[i]] += layout.mid[subcells[i]] < UINT8_MAX;
            background_mark_mid(background, subcells[i] / SUBCELLS);
            if (layout.mid[subcells[i]] < packed) continue;
            /* One of them stands for all. */
            const Vec2 preferred = vec(c.preferred_vx[indices[i]], c.preferred_vy[indices[i]]);
            layout.streams[subcells[i]] =
                stream_of(vec_length(preferred) > WALKING_SPEED ? vec_unit(preferred) : vec(0, 0));
        }
    }
    for (int32_t i = 0, count = background->mid_cells.count; i < count; i++)
        background_mark_beside(background, background->mid_cells.items[i]);
}

static bool is_among_columns(const Background *background, Vec2 at)
{
    const float reach = 0.5F / background->subcells_per_metre;
    const Subcell low = subcell_of(background, vec(at.x - reach, at.y - reach));
    const Subcell high = subcell_of(background, vec(at.x + reach, at.y + reach));
    const uint8_t *mid = background->mid;
    return mid[subcell_index(background, low)] | mid[subcell_index(background, high)] |
           mid[subcell_index(background, (Subcell){low.column, high.row})] |
           mid[subcell_index(background, (Subcell){high.column, low.row})];
}

static void add_chunk_proxies(Crowd *crowd, int32_t chunk)
{
    const Background *background = &crowd->background;
    const BackgroundSegment *segments = segments_of(background, chunk);
    const Columns *c = &crowd->store.now;
    for (int32_t i = 0; i < background->chunks.items[chunk].count; i++) {
        const Vec2 at = segment_position(background, &segments[i], crowd->tick);
        if (!is_among_columns(background, at)) continue;
        const int32_t index =
            crowd_open_proxy(crowd, at, segments[i].velocity, background_agents_of(background, chunk)[i].radius);
        c->mass[index] = PROXY_MASS;
        c->rank[index] = 0.5F;
    }
}

void proxies_add(Crowd *crowd)
{
    Background *background = &crowd->background;
    while (background->mid_cells.count > 0) {
        const int32_t cell = background->mid_cells.items[--background->mid_cells.count];
        background->cells[cell].has_mid = false;
        memset(background->mid + (size_t)cell * SUBCELLS, 0, SUBCELLS);
    }
    if (background->count == 0) return;
    count_columns(crowd);

    int32_t most = 0;
    for (int32_t i = 0; i < background->mid_cells.count; i++)
        most += background->cells[background->mid_cells.items[i]].count;
    /* Few of those get one, so room is made for more only when it runs out. */
    int32_t room = min_int(most, 2 * crowd_column_count(crowd) + FEW_PROXIES);
    if (!crowd_reserve_columns(crowd, room)) return;
    const int32_t first = crowd->store.used;
    const BackgroundChunk *chunks = background->chunks.items;
    /* Each chunk is prefetched while the one before it gets its proxies. */
    int32_t fetched = NO_CHUNK;
    for (int32_t i = 0; i < background->mid_cells.count; i++)
        for (int32_t at = background->cells[background->mid_cells.items[i]].chunk; at != NO_CHUNK;
             at = chunks[at].next) {
            for (int32_t n = 0; n < chunks[at].count; n += 2) prefetch(segments_of(background, at) + n);
            if (room < most && crowd->store.used - first + 2 * CHUNK_SIZE > room) {
                room = min_int(most, 2 * room);
                if (!crowd_reserve_columns(crowd, room)) return;
            }
            if (fetched != NO_CHUNK) add_chunk_proxies(crowd, fetched);
            fetched = at;
        }
    if (fetched != NO_CHUNK) add_chunk_proxies(crowd, fetched);
}
