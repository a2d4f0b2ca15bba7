/* The cache of the columns as they lie, and of the grid that orders them. The agents' poses come from the state. */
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
    SAVED_IN(GridRow, idle_ticks, 0, ROW_ASLEEP),
    SAVED_IN(GridRow, contacts, NO_CONTACT_LIST, MOST_COUNT),
    SAVED(GridRow, has_hero),
};

#define SAVED_COLUMN(member, least, most)                                                                              \
    {                                                                                                                  \
#member, offsetof(Columns, member), sizeof(float), VALUE_TYPE(*MEMBER_OF(Columns, member)), .low = (least),    \
                                                                                                    .high = (most)     \
    }

/* Generation, speed and response follow from the slot. */
static const Saved COLUMNS[] = {
    SAVED_COLUMN(pose.turn, -1e3, 1e3),
    SAVED_COLUMN(preferred_vx, -MOST_SPEED, MOST_SPEED),
    SAVED_COLUMN(preferred_vy, -MOST_SPEED, MOST_SPEED),
    SAVED_COLUMN(target_vx, -MOST_SPEED, MOST_SPEED),
    SAVED_COLUMN(target_vy, -MOST_SPEED, MOST_SPEED),
    SAVED_COLUMN(veer, -MOST_SPEED, MOST_SPEED),
    SAVED_COLUMN(shoulders, 0, MOST_WIDTH),
    SAVED_COLUMN(facing, -1e3, 1e3),
    SAVED_COLUMN(radius, 0, MOST_WIDTH),
    SAVED_COLUMN(mass, NO_CONTACT_MASS, BODY_MASS),
    SAVED_COLUMN(stiffness_scale, 0, 1),
    SAVED_COLUMN(rank, 0, 1),
    SAVED_COLUMN(clearance, -MOST_FLOAT, MOST_FLOAT),
    SAVED_COLUMN(stall, 0, MOST_COUNT),
    SAVED_COLUMN(avoided, INT32_MIN, INT32_MAX),
    SAVED_COLUMN(mode, MODE_ASLEEP - LONGEST_SLEEP, MOST_COUNT),
    SAVED_COLUMN(profile, 0, MOST_COUNT),
    SAVED_COLUMN(slot, 0, MOST_COUNT),
};

/* Of padding and proxies. */
static const Saved VACANT_POSE[] = {
    SAVED_IN(AgentMotion, position, -MOST_METRES, PADDING_POSITION),
    SAVED_IN(AgentMotion, velocity, -MOST_SPEED, MOST_SPEED),
    SAVED_IN(AgentMotion, heading, -1e3, 1e3),
    SAVED_IN(AgentMotion, stride, -1e8, 1e8),
};

/* Also makes the member describe one value of the column. */
static uint32_t *column_of(const Columns *c, Saved *member)
{
    uint32_t *values = c->all[member->offset / sizeof(void *)];
    member->offset = 0;
    return values;
}

typedef struct ColumnSource {
    const int32_t *entries;
    const uint32_t *values;
} ColumnSource;

static void get_by_slot(void *source, int32_t slot, void *out_record)
{
    const ColumnSource *column = source;
    const int32_t index = column->entries[slot];
    memcpy(out_record, index >= 0 ? column->values + index : &(uint32_t){0}, sizeof(uint32_t));
}

/* By slot, since kernels of different widths leave different things in the padding. */
static void hash_columns(Archive *archive, const Crowd *crowd)
{
    for (int32_t i = 0; i < COUNT_OF(COLUMNS) && crowd_column_count(crowd) > 0; i++) {
        Saved member = COLUMNS[i];
        ColumnSource source = {crowd->entries, column_of(&crowd->store.now, &member)};
        archive_gather(archive, get_by_slot, &source, crowd->slot_count, member.size, &member, 1);
    }
}

typedef struct VacantSource {
    const Columns *columns;
    int32_t next;
} VacantSource;

static void get_vacant_pose(void *source, int32_t number, void *out_record)
{
    (void)number;
    VacantSource *vacant = source;
    const Columns *c = vacant->columns;
    int32_t index = vacant->next;
    while (c->slot[index]) index++;
    *(AgentMotion *)out_record = (AgentMotion){column_position(c, index), column_velocity(c, index),
                                               c->pose.heading[index], c->pose.stride[index]};
    vacant->next = index + 1;
}

static inline void put_pose(const PoseColumns *pose, int32_t index, const AgentMotion *motion)
{
    pose->x[index] = motion->position.x;
    pose->y[index] = motion->position.y;
    pose->vx[index] = motion->velocity.x;
    pose->vy[index] = motion->velocity.y;
    pose->heading[index] = motion->heading;
    pose->stride[index] = motion->stride;
}

static bool index_fits_agent(const Columns *c, int32_t index, const Agent *agent)
{
    const int32_t mode = c->mode[index];
    const bool mode_fits =
        agent->body ? mode == MODE_BODY : mode == MODE_ORDER || mode <= MODE_ROAMING || mode == agent->order.field;
    return mode_fits && agent->tier != THRONG_TIER_BACKGROUND && c->profile[index] == agent->profile->id &&
           c->radius[index] > 0;
}

static bool index_is_vacant(const Columns *c, int32_t index)
{
    const float least = min_float(c->pose.x[index], c->pose.y[index]);
    const float most = max_float(c->pose.x[index], c->pose.y[index]);
    return c->profile[index] == 0 &&
           (c->mode[index] == MODE_PADDING ? least > PADDING_POSITION / 2
                                           : c->mode[index] == MODE_PROXY && most <= MOST_METRES);
}

static void fill_indexes(Archive *archive, Crowd *crowd, int32_t used, const AgentMotion *poses, int32_t pose_count)
{
    const Columns *c = &crowd->store.now;
    int32_t taken = 0;
    for (int32_t index = 0; index < used; index++) {
        const int32_t slot = c->slot[index];
        if (!slot && taken < pose_count) {
            put_pose(&c->pose, index, &poses[taken++]);
            if (index_is_vacant(c, index)) continue;
        } else if (slot && slot < crowd->slot_count && crowd->entries[slot] == NO_ENTRY) {
            crowd->entries[slot] = index;
            continue;
        }
        archive_require(archive, false, "index %d is at odds with slot %d", index, slot);
        return;
    }
}

/* By slot, so that the records are read in an order which the processor can foresee. */
static void place_agents(Archive *archive, Crowd *crowd, const AgentMotion *motions)
{
    const Columns *c = &crowd->store.now;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const int32_t index = crowd->entries[slot];
        if (index < 0) continue;
        if (!crowd->agents[slot].profile || !index_fits_agent(c, index, &crowd->agents[slot])) {
            archive_require(archive, false, "index %d is at odds with slot %d", index, slot);
            return;
        }
        put_pose(&c->pose, index, &motions[slot - 1]);
        c->generation[index] = (int32_t)crowd->generations[slot];
        crowd_set_pace(crowd, slot);
    }
}

static void archive_poses(Archive *archive, Crowd *crowd, int32_t used, const AgentMotion *motions)
{
    const int32_t count = archive_open_list(archive, "vacant", used - crowd_column_count(crowd), used);
    VacantSource source = {&crowd->store.now, 0};
    const AgentMotion *poses = ARCHIVE_GATHER(archive, AgentMotion, get_vacant_pose, &source, count, VACANT_POSE);
    archive_close(archive);
    if (poses) fill_indexes(archive, crowd, used, poses, count);
    if (archive_loaded(archive)) place_agents(archive, crowd, motions);
}

static void lay_out_grid(Archive *archive, Grid *grid, const Columns *c, int32_t used)
{
    if (!archive_require(archive, grid->sorted <= used, "it has sorted other indexes than there are")) return;
    int32_t first = 0;
    for (GridRow *row = grid->rows.items; row < grid->rows.items + grid->row_count; row++) {
        const int32_t end = first + padded_count(row->count);
        if (!archive_require(archive, end <= grid->sorted, "its rows have more indexes than were sorted")) return;
        archive_require(archive, row->contacts <= row_contact_capacity(row), "a row has too many contacts");
        row->first = first;
        for (int32_t index = row_end(row); index < end; index++)
            archive_require(archive, c->mode[index] == MODE_PADDING, "index %d lies between two rows", index);
        first = end;
    }
    archive_require(archive, first == grid->sorted, "its rows have fewer indexes than were sorted");
    const int32_t *bands = grid->bands.items;
    bool in_order = grid->bands.count > 0 && bands[0] == 0 &&
                    bands[grid->bands.count - 1] == (grid->bands.count > 1 || first > 0 ? grid->row_count : 0);
    for (int32_t i = 1; i < grid->bands.count; i++) in_order &= bands[i - 1] < bands[i];
    archive_require(archive, in_order, "its bands do not cover its rows");
}

static const Saved CONTACT[] = {SAVED(Contact, block), SAVED(Contact, first), SAVED(Contact, all_picks)};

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
                     contact.first >= 0 && contact.first < grid->sorted;
            for (int lane = 0; lane < LANES; lane++)
                sound &= contact.picks[lane] == NO_PICK ||
                         contact.picks[lane] < min_int(grid->sorted - contact.first, NO_PICK);
        }
        if (archive->loading) archive_require(archive, sound, "a contact is of an index that does not exist");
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
    Contact *listed = archive_scratch_records(archive, (size_t)count, sizeof(Contact));
    if (!archive->loading) copy_contacts(archive, grid, listed);
    ARCHIVE_RECORDS(archive, listed, count, CONTACT);
    if (archive_loaded(archive)) copy_contacts(archive, grid, listed);
    archive_close(archive);
}

static void archive_grid(Archive *archive, Grid *grid, const Columns *c, int32_t used)
{
    archive_open(archive, "grid");
    ARCHIVE_RECORD(archive, grid, GRID);
    const int32_t rows = archive_open_list(archive, "rows", grid->row_count, grid->row_count);
    ARCHIVE_RECORDS(archive, grid->rows.items, rows, ROW);
    archive_close(archive);
    ARCHIVE_VALUE_ARRAY(archive, "bands", grid->bands, 0, grid->row_count);
    if (archive_loaded(archive)) lay_out_grid(archive, grid, c, used);
    ARCHIVE_VALUES(archive, "sorted_x", grid->sorted_x, grid->sorted, -MOST_METRES, PADDING_POSITION);
    ARCHIVE_VALUES(archive, "hero_lanes", grid->hero_lanes, grid->sorted / LANES, 0, 0);
    archive_contacts(archive, grid);
    archive_close(archive);
}

uint64_t crowd_layout(uint64_t stamp)
{
    const float constants[] = {ROW_HEIGHT,       ROW_ASLEEP,   CONTACTS_PER_AGENT, LANES,
                               PAIR_LANES,       COLUMN_COUNT, PADDING_POSITION,   MODE_ASLEEP,
                               LONGEST_SLEEP,    STEER_TICKS,  CLEARANCE_CAP,      CHUNK_SIZE,
                               TICK_SHIFT,       TURN_STEPS,   SUBCELLS_PER_SIDE,  LEAST_CELL_METRES,
                               MOST_CELLS_ACROSS};
    return hash_floats(stamp, constants, COUNT_OF(constants));
}

void columns_archive(Archive *archive, Crowd *crowd, const AgentMotion *motions)
{
    if (archive->hashing) {
        hash_columns(archive, crowd);
        return;
    }
    ColumnStore *store = &crowd->store;
    Grid *grid = &crowd->grid;
    const int32_t used = archive_open_list(archive, "columns", store->used, 4 * THRONG_MAX_AGENTS);
    if (archive->loading) archive_have(archive, grid_reserve(grid, store, crowd->memory, used, 0));
    for (int32_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        Saved member = COLUMNS[i];
        uint32_t *values = column_of(&store->now, &member);
        archive_records(archive, values, used, member.size, &member, 1);
    }
    archive_poses(archive, crowd, used, motions);
    archive_grid(archive, grid, &store->now, used);
    /* A sleeping row writes no pose, and counts on both being alike. */
    for (int32_t column = 0; column < POSE_COLUMNS && archive_loaded(archive); column++)
        memcpy(store->spare.all[column], store->now.all[column], (size_t)used * sizeof(float));
    if (archive_loaded(archive))
        for (store->used = grid->sorted; store->used < used;) {
            store->used++;
            grid_add_newcomer(grid, store);
        }
    archive_close(archive);
}

void columns_insert_saved(Archive *archive, Crowd *crowd, const AgentMotion *motions)
{
    if (!archive_have(archive, crowd_reserve_columns(crowd, 0))) return;
    const Columns *c = &crowd->store.now;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || crowd->entries[slot] != NO_ENTRY) continue;
        const int32_t index = crowd_open_index(crowd, slot, &motions[slot - 1]);
        crowd_refresh(crowd, slot);
        /* Or else it would seem to be under way again, and be reported as blocked a second time. */
        if (agent->order.phase == PHASE_BLOCKED) c->stall[index] = STALL_BLOCKED;
        if (!agent->body) continue;
        c->mode[index] = MODE_BODY;
        c->mass[index] = BODY_MASS;
    }
}
