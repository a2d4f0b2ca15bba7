/* The columns, lane by lane as they lie, and the grid that orders them. */
#include "crowd/defs/defs_save.h"
#include "crowd/defs/model.h"
#include "crowd/store/crowd_save.h"

#include <string.h>

#define MOST_WIDTH 5.001 /* m of radius */
#define MOST_PACE 200    /* m/s of its own */

static const Saved GRID[] = {
    SAVED_IN(Grid, sorted, 0, MOST_COUNT), SAVED_IN(Grid, widest, 0, MOST_WIDTH), SAVED_IN(Grid, fastest, 0, MOST_PACE),
    SAVED_IN(Grid, slack, 0, INFINITY),    SAVED_IN(Grid, drift, 0, INFINITY),    SAVED(Grid, stale),
};

static const Saved ROW[] = {
    SAVED_IN(GridRow, count, 0, MOST_COUNT),
    SAVED_IN(GridRow, widest, 0, MOST_WIDTH),
    SAVED_IN(GridRow, fastest, 0, MOST_PACE),
    SAVED_AS("rest", GridRow, idle_ticks, 0, ROW_ASLEEP),
    SAVED_IN(GridRow, contacts, NO_CONTACT_LIST, MOST_COUNT),
    SAVED(GridRow, has_hero),
};

/* Generation, speed and response follow from the slot: see seat_agents and tiers_archive. */
static void archive_lanes(Archive *archive, const Columns *c, int32_t lanes)
{
#define COLUMN(tag, member, low, high) ARCHIVE_VALUES(archive, tag, c->member, lanes, low, high)
    COLUMN("pose.x", pose.x, -MOST_METRES, PADDING_POSITION);
    COLUMN("pose.y", pose.y, -MOST_METRES, PADDING_POSITION);
    COLUMN("pose.vx", pose.vx, -MOST_SPEED, MOST_SPEED);
    COLUMN("pose.vy", pose.vy, -MOST_SPEED, MOST_SPEED);
    COLUMN("pose.heading", pose.heading, -1e3, 1e3);
    COLUMN("pose.turn", pose.turn, -1e3, 1e3);
    COLUMN("pose.stride", pose.stride, -1e8, 1e8);
    COLUMN("wish_x", preferred_vx, -MOST_SPEED, MOST_SPEED);
    COLUMN("wish_y", preferred_vy, -MOST_SPEED, MOST_SPEED);
    COLUMN("want_x", target_vx, -MOST_SPEED, MOST_SPEED);
    COLUMN("want_y", target_vy, -MOST_SPEED, MOST_SPEED);
    COLUMN("facing", facing, -1e3, 1e3);
    COLUMN("radius", radius, 0, MOST_WIDTH);
    COLUMN("mass", mass, NO_CONTACT_MASS, BODY_MASS);
    COLUMN("firmness", stiffness_scale, 0, 1);
    COLUMN("rank", rank, -1, MOST_FLOAT);
    COLUMN("room", clearance, -MOST_FLOAT, MOST_FLOAT);
    COLUMN("stall", stall, -1, MOST_COUNT);
    COLUMN("guide", mode, MODE_ASLEEP - LONGEST_SLEEP, MOST_COUNT);
    COLUMN("profile", profile, 0, MOST_COUNT);
    COLUMN("slot", slot, 0, MOST_COUNT);
#undef COLUMN
}

static bool lane_fits_agent(const Columns *c, int32_t lane, const Agent *agent)
{
    const int32_t mode = c->mode[lane];
    const bool guided =
        agent->body ? mode == MODE_BODY : mode == MODE_ORDER || mode <= MODE_ROAMING || mode == agent->order.field;
    return guided && agent->tier != THRONG_TIER_BACKGROUND && c->profile[lane] == agent->profile->id &&
           c->radius[lane] > 0 && max_float(c->pose.x[lane], c->pose.y[lane]) <= MOST_METRES;
}

static bool lane_is_vacant(const Columns *c, int32_t lane)
{
    const float least = min_float(c->pose.x[lane], c->pose.y[lane]);
    const float most = max_float(c->pose.x[lane], c->pose.y[lane]);
    return c->profile[lane] == 0 &&
           (c->mode[lane] == MODE_PADDING ? least > PADDING_POSITION / 2
                                          : c->mode[lane] == MODE_PROXY && most <= MOST_METRES);
}

/* The records are then read in their own order, which the processor can foresee. */
static void seat_agents(Archive *archive, Crowd *crowd, int32_t lanes)
{
    const Columns *c = &crowd->store.now;
    for (int32_t lane = 0; lane < lanes; lane++) {
        const int32_t slot = c->slot[lane];
        if (slot ? slot >= crowd->slot_count || crowd->entries[slot] != NO_ENTRY : !lane_is_vacant(c, lane)) {
            archive_require(archive, false, "lane %d is at odds with slot %d", lane, slot);
            return;
        }
        if (!slot) continue;
        crowd->entries[slot] = lane;
        c->generation[lane] = (int32_t)crowd->generations[slot];
    }
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const int32_t lane = crowd->entries[slot];
        if (lane == NO_ENTRY || (crowd->agents[slot].profile && lane_fits_agent(c, lane, &crowd->agents[slot])))
            continue;
        archive_require(archive, false, "lane %d is at odds with slot %d", lane, slot);
        return;
    }
}

static void lay_out_grid(Archive *archive, Grid *grid, const Columns *c, int32_t lanes)
{
    if (!archive_require(archive, grid->sorted <= lanes && (grid->stale || grid->sorted == lanes),
                         "it has sorted other lanes than there are"))
        return;
    int32_t first = 0;
    for (GridRow *row = grid->rows.items; row < grid->rows.items + grid->row_count; row++) {
        const int32_t end = first + padded_count(row->count);
        if (!archive_require(archive, end <= grid->sorted, "its rows have more lanes than were sorted")) return;
        archive_require(archive, row->contacts <= row_contact_capacity(row), "a row has too many contacts");
        row->first = first;
        for (int32_t lane = row_end(row); lane < end; lane++)
            archive_require(archive, c->mode[lane] == MODE_PADDING, "lane %d lies between two rows", lane);
        first = end;
    }
    archive_require(archive, first == grid->sorted, "its rows have fewer lanes than were sorted");
    const int32_t *bands = grid->bands.items;
    bool in_order = grid->bands.count > 0 && bands[0] == 0 &&
                    bands[grid->bands.count - 1] == (grid->bands.count > 1 || first > 0 ? grid->row_count : 0);
    for (int32_t i = 1; i < grid->bands.count; i++) in_order &= bands[i - 1] < bands[i];
    archive_require(archive, in_order, "its bands do not cover its rows");
}

static const Saved CONTACT[] = {SAVED(Contact, block), SAVED(Contact, other)};

/* Returns how many there are. With `listed`, copies the rows' lists into it or out of it. */
static int64_t copy_contacts(Archive *archive, const Grid *grid, Contact *listed)
{
    int64_t count = 0;
    for (const GridRow *row = grid->rows.items; row < grid->rows.items + grid->row_count; row++) {
        Contact *own = row_contacts(grid, row);
        bool sound = true;
        for (int32_t i = 0; listed && i < row->contacts; i++) {
            if (!archive->loading) listed[count + i] = own[i];
            const Contact contact = own[i] = listed[count + i];
            sound &= contact.block >= row->first && contact.block < row_end(row) && contact.block % LANES == 0 &&
                     contact.other >= 0 && contact.other < grid->sorted;
        }
        if (archive->loading) archive_require(archive, sound, "a contact is of a lane that does not exist");
        count += max_int(row->contacts, 0);
    }
    return count;
}

static void archive_contacts(Archive *archive, const Grid *grid)
{
    if (!archive_ok(archive)) return;
    const int64_t wanted = copy_contacts(archive, grid, NULL);
    const int32_t count = archive_open_list(archive, "contacts", (int32_t)wanted, INT32_MAX);
    archive_require(archive, count == wanted, "the rows have other contacts than are listed");
    Contact *listed = SCRATCH(archive, Contact, count);
    if (!archive->loading) copy_contacts(archive, grid, listed);
    ARCHIVE_RECORDS(archive, listed, count, CONTACT);
    if (archive_loaded(archive)) copy_contacts(archive, grid, listed);
    archive_close(archive);
}

static void archive_grid(Archive *archive, Grid *grid, const Columns *c, int32_t lanes)
{
    archive_open(archive, "grid");
    ARCHIVE_RECORD(archive, grid, GRID);
    const int32_t rows = archive_open_list(archive, "rows", grid->row_count, grid->row_count);
    ARCHIVE_RECORDS(archive, grid->rows.items, rows, ROW);
    archive_close(archive);
    ARCHIVE_VALUE_ARRAY(archive, "bands", grid->bands, 0, grid->row_count);
    if (archive_loaded(archive)) lay_out_grid(archive, grid, c, lanes);
    ARCHIVE_VALUES(archive, "sorted_x", grid->sorted_x, grid->sorted, -MOST_METRES, PADDING_POSITION);
    ARCHIVE_VALUES(archive, "hero_lanes", grid->hero_lanes, grid->sorted / LANES, 0, 0);
    archive_contacts(archive, grid);
    archive_close(archive);
}

void columns_archive(Archive *archive, Crowd *crowd)
{
    ColumnStore *store = &crowd->store;
    Grid *grid = &crowd->grid;
    const int32_t lanes = archive_open_list(archive, "lanes", store->used, 4 * THRONG_MAX_AGENTS);
    if (archive->loading) archive_have(archive, grid_reserve(grid, store, crowd->memory, lanes, 0));
    archive_lanes(archive, &store->now, lanes);
    if (archive_loaded(archive)) seat_agents(archive, crowd, lanes);
    archive_grid(archive, grid, &store->now, lanes);
    /* A sleeping row writes no pose, and counts on both being alike. */
    for (int32_t column = 0; column < POSE_COLUMNS && archive_loaded(archive); column++)
        memcpy(store->spare.all[column], store->now.all[column], (size_t)lanes * sizeof(float));
    if (archive_loaded(archive))
        for (store->used = grid->sorted; store->used < lanes;) {
            store->used++;
            grid_add_newcomer(grid, store);
        }
    archive_close(archive);
}
