#include "nav/fields/field_tables_save.h"

#define FARTHEST (2.0 * THRONG_MAX_LEVEL_METERS)

static const Saved TABLE[] = {
    SAVED_IN(FieldTable, age, 0, TABLE_OLD_TICKS),
    SAVED_IN(FieldTable, debounce, -TABLE_REST_TICKS, INT32_MAX),
    SAVED_IN(FieldTable, asked_rows, 0, MOST_COUNT),
    SAVED(FieldTable, has_goal),
    SAVED(FieldTable, outdated),
};

static const Saved GOAL[] = {SAVED_IN(NavGoal, stop, 0, 100), SAVED_IN(NavGoal, reach, 0, 100),
                             SAVED_IN(NavGoal, through, 0, 100)};

static const Saved ROW[] = {
    SAVED_IN(TableRow, x, -FARTHEST, FARTHEST),
    SAVED_IN(TableRow, y, -FARTHEST, FARTHEST),
    SAVED_IN(TableRow, first, 0, MOST_COUNT),
    SAVED_IN(TableRow, portal_count, -1, MOST_TILE_NODES),
    SAVED_IN(TableRow, first_step, GOAL_NOT_SEEDED, MOST_COUNT),
    SAVED_IN(TableRow, step_count, 0, MOST_COUNT),
    SAVED(TableRow, layout),
    SAVED(TableRow, contents),
    SAVED(TableRow, served),
    SAVED(TableRow, asked),
};

static const Saved STEP[] = {
    SAVED_IN(GoalStep, cost, 0, INFINITY),
    SAVED_IN(GoalStep, next, NO_NODE, MOST_TILE_NODES),
    SAVED_IN(GoalStep, end, -FARTHEST, FARTHEST),
};

static const Saved QUEUE[] = {SAVED_IN(WayQueue, first, 0, MOST_COUNT), SAVED_IN(WayQueue, baked, 0, MOST_COUNT)};

static const Saved REQUEST[] = {
    SAVED_IN(WayRequest, field, 0, MOST_COUNT),
    SAVED_IN(WayRequest, from, -FARTHEST, FARTHEST),
    SAVED(WayRequest, restarted),
};

static bool rows_are_in_range(const GoalTable *table)
{
    bool in_range = table->flags.count == table->costs.count;
    for (int32_t i = 0; i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        in_range &= row->first + row->portal_count <= table->costs.count &&
                    (row->first_step < 0 ||
                     (row->portal_count >= 0 && row->first_step + row->step_count <= table->steps.count));
    }
    return in_range;
}

static void archive_goal_table(Archive *archive, const char *name, GoalTable *table, const Region *goal)
{
    archive_open(archive, name);
    ARCHIVE_RECORD(archive, &table->goal, GOAL);
    ARCHIVE_ARRAY(archive, "rows", table->rows, ROW);
    ARCHIVE_VALUE_ARRAY(archive, "costs", table->costs, 0, INFINITY);
    ARCHIVE_VALUE_ARRAY(archive, "flags", table->flags, 0, PORTAL_CLOSED | PORTAL_EXIT);
    ARCHIVE_ARRAY(archive, "steps", table->steps, STEP);
    if (archive_loaded(archive) && archive_require(archive, rows_are_in_range(table), "a row lies outside the table")) {
        table->goal.region = goal;
        archive_have(archive, table->rows.count == 0 || goal_table_index(table, archive->memory));
    }
    archive_close(archive);
}

void field_table_archive(Archive *archive, Field *field)
{
    bool exists = field->table != NULL;
    archive_open(archive, "table");
    ARCHIVE_VALUE(archive, "exists", exists, 0, 0);
    if (exists && archive_loaded(archive)) {
        field->table = NEW(archive->memory, FieldTable, 1);
        archive_have(archive, field->table != NULL);
    }
    if (field->table) ARCHIVE_RECORD(archive, field->table, TABLE);
    /* Its costs show in the hash through those who follow them. */
    if (field->table && !archive->hashing) {
        archive_goal_table(archive, "current", &field->table->current, field->spec.goal);
        archive_goal_table(archive, "previous", &field->table->previous, field->spec.goal);
    }
    archive_close(archive);
}

static void archive_queue(Archive *archive, const Fields *fields, WayQueue *queue)
{
    ARCHIVE_RECORD(archive, queue, QUEUE);
    ARCHIVE_ARRAY(archive, "requests", queue->requests, REQUEST);
    if (!archive_loaded(archive)) return;
    bool in_range = queue->first <= queue->requests.count;
    for (int32_t i = 0; i < queue->requests.count; i++)
        in_range &= queue->requests.items[i].field < fields->fields.count;
    archive_require(archive, in_range, "a request is for no field");
}

void field_tables_archive(Archive *archive, Fields *fields, SavedTiles *saved)
{
    static const char *const NAMES[URGENCIES] = {"near", "far", "renewals"};
    FieldTables *tables = &fields->tables;
    archive_open(archive, "tables");
    ARCHIVE_VALUE(archive, "credit", tables->credit, -0x1p53, 0.5);
    for (int32_t i = 0; i < URGENCIES; i++) {
        archive_open(archive, NAMES[i]);
        archive_queue(archive, fields, &tables->queues[i]);
        archive_close(archive);
    }
    if (!archive->hashing) {
        if (!archive->loading) tile_cache_describe(archive, &tables->cache, INT64_MAX, 0, saved);
        saved_tiles_archive(archive, saved, fields->level);
    }
    archive_close(archive);
}
