/* The state of the named columns and of the knocks. A world that has neither saves and hashes nothing for them. */
#include "crowd/store/crowd_save.h"
#include "crowd/store/named_columns.h"

/* Stands for a value that follows the kind, which saves a flag for each agent. */
#define INHERITED INFINITY

static const Saved NAMED_COLUMN[] = {
    SAVED_REFERENCE(NamedColumn, name, CATALOG_NAMES),
    SAVED_IN(NamedColumn, default_range.low, -MOST_IN_COLUMN, MOST_IN_COLUMN),
    SAVED_IN(NamedColumn, default_range.high, -MOST_IN_COLUMN, MOST_IN_COLUMN),
};

static const Saved OVERRIDE[] = {{"values", 0, sizeof(float), VALUE_FLOAT, .low = -MOST_IN_COLUMN, .high = INHERITED}};

static const Saved KNOCK[] = {
    SAVED(Knock, slot),
    SAVED_IN(Knock, velocity, -2 * MOST_KNOCK, 2 * MOST_KNOCK),
    SAVED_IN(Knock, step, -MOST_KNOCK, MOST_KNOCK),
};

static inline void get_override(void *source, int32_t index, void *out_record)
{
    const NamedColumn *column = source;
    *(float *)out_record = column->overridden.items[index + 1] ? column->values.items[index + 1] : INHERITED;
}

static void archive_overrides(Archive *archive, Crowd *crowd, NamedColumn *column)
{
    const float *values = ARCHIVE_GATHER(archive, float, get_override, column, crowd->slot_count - 1, OVERRIDE);
    if (!archive_loaded(archive) ||
        !archive_have(archive, named_column_reserve(column, crowd->memory, crowd->slot_capacity)))
        return;
    for (int32_t slot = 1; values && slot < crowd->slot_count; slot++) {
        column->overridden.items[slot] = values[slot - 1] <= MOST_IN_COLUMN && slot_is_alive(crowd, slot);
        if (column->overridden.items[slot]) column->values.items[slot] = values[slot - 1];
    }
}

void named_columns_archive(Archive *archive, Crowd *crowd)
{
    NamedColumnList *columns = &crowd->named_columns;
    if (!archive->loading && columns->count == 0) return;
    const int32_t count = archive_open_list(archive, "named_columns", columns->count, THRONG_MAX_COLUMNS);
    if (archive_have(archive, ARRAY_RESERVE(crowd->memory, *columns, count))) columns->count = count;
    for (int32_t i = 0; i < count && archive_ok(archive); i++) {
        NamedColumn *column = &columns->items[i];
        archive_open_item(archive, i);
        ARCHIVE_RECORD(archive, column, NAMED_COLUMN);
        archive_require(archive, column->name && named_column_find(columns, column->name) == i,
                        "its name is missing, or comes twice");
        archive_require(archive, column->default_range.low <= column->default_range.high, "its range is reversed");
        archive_overrides(archive, crowd, column);
        archive_close(archive);
    }
    archive_close(archive);
    if (archive_loaded(archive)) named_columns_draw_all(crowd);
}

void knocks_archive(Archive *archive, Crowd *crowd)
{
    Knocks *knocks = &crowd->knocks;
    if (!archive->loading && knocks->list.count == 0) return;
    ARCHIVE_ARRAY(archive, "knocks", knocks->list, KNOCK);
    if (!archive_loaded(archive) || knocks->list.count == 0 ||
        !archive_have(archive, knocks_reserve(knocks, crowd->memory, crowd->slot_count)))
        return;
    for (int32_t i = 0; i < knocks->list.count; i++) {
        const int32_t slot = knocks->list.items[i].slot;
        if (!archive_require(archive,
                             slot_is_alive(crowd, slot) && !crowd->agents[slot].body && !knock_of(knocks, slot),
                             "slot %d is knocked twice, or is no person's", slot))
            return;
        knocks->numbers.items[slot] = i + 1;
    }
}
