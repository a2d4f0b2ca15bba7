#include "world/readers/read_columns.h"

#include "crowd/store/named_columns.h"

#include <float.h>

static ThrongStatus check_column_count(const Reader *reader, int32_t count, const void *items)
{
    TRY(check_count(reader, "columns", count, items));
    if (count <= THRONG_MAX_COLUMNS) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_LIMIT, "columns: a world holds at most %d, not %d", THRONG_MAX_COLUMNS,
                count);
}

static ThrongStatus read_range(const Reader *reader, const ThrongColumn *given, TraitRange *out_range)
{
    TRY(check_range(reader->error, given->name, given->value, -MOST_IN_COLUMN, MOST_IN_COLUMN));
    *out_range = (TraitRange){(float)given->value.low, (float)given->value.high};
    return THRONG_OK;
}

static ThrongStatus stage_column(const Reader *reader, const ThrongColumn *given, NamedColumnList *staged)
{
    NamedColumn column = {.name = names_add(reader->names, given->name)};
    if (!column.name) return FAIL_MEMORY(reader->error);
    if (named_column_find(staged, column.name) >= 0)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: is given twice", given->name);
    if (trait_set_add(&(TraitSet){0}, given->name) || strcmp(given->name, "tier") == 0)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: is a key of agents already", given->name);
    TRY(read_range(reader, given, &column.default_range));
    staged->items[staged->count++] = column;
    const bool has_room =
        named_column_find(&reader->crowd->named_columns, column.name) >= 0 ||
        named_column_reserve(&staged->items[staged->count - 1], reader->memory, reader->crowd->slot_capacity);
    return has_room ? THRONG_OK : FAIL_MEMORY(reader->error);
}

ThrongStatus columns_stage(const Reader *reader, const ThrongSceneDef *scene, NamedColumnList *staged)
{
    TRY(check_column_count(reader, scene->column_count, scene->columns));
    if (!ARRAY_RESERVE(reader->memory, *staged, scene->column_count)) return FAIL_MEMORY(reader->error);
    for (int32_t i = 0; i < scene->column_count; i++) {
        if (!scene->columns[i].name || !*scene->columns[i].name)
            return FAIL(reader->error, THRONG_ERROR_INVALID, "columns[%d]: needs a name", i + 1);
        TRY_UNDER(reader->error, stage_column(reader, &scene->columns[i], staged), "columns.");
    }
    return THRONG_OK;
}

uint64_t columns_hash(uint64_t hash, const NamedColumnList *columns)
{
    for (const NamedColumn *column = columns->items; columns->count && column < columns->items + columns->count;
         column++)
        hash = hash_double(hash_double(hash_mix(hash, column->name->hash), column->default_range.low),
                           column->default_range.high);
    return hash;
}

bool columns_commit(Crowd *crowd, NamedColumnList *staged)
{
    const NamedColumnList old = crowd->named_columns;
    const bool changed = columns_hash(0, &old) != columns_hash(0, staged);
    for (int32_t i = 0; i < staged->count; i++) {
        const int32_t kept = named_column_find(&old, staged->items[i].name);
        if (kept < 0) continue;
        old.items[kept].default_range = staged->items[i].default_range;
        staged->items[i] = old.items[kept];
        old.items[kept] = (NamedColumn){0};
    }
    crowd->named_columns = *staged;
    *staged = old;
    return changed;
}

static ThrongStatus find_column(const Reader *reader, const NamedColumnList *columns, const char *text,
                                int32_t *out_column)
{
    if (!text) return FAIL(reader->error, THRONG_ERROR_INVALID, "column: must not be NULL");
    *out_column = named_column_find(columns, names_find(reader->names, text));
    if (*out_column >= 0) return THRONG_OK;
    return FAIL(reader->error, THRONG_ERROR_UNKNOWN_NAME, "no column is named '%s'", text);
}

ThrongStatus read_column(const Reader *reader, const char *text, int32_t *out_column)
{
    return find_column(reader, &reader->crowd->named_columns, text, out_column);
}

uint64_t column_values_hash(const ColumnValues *values)
{
    uint64_t hash = 0;
    for (const ColumnValue *value = values->items; value < values->items + values->count; value++)
        hash = hash_double(hash_double(hash_mix(hash, value->column->hash), value->range.low), value->range.high);
    return hash;
}

ColumnValues *column_values_new(Memory *memory, int32_t count)
{
    ColumnValues *values = memory_take(memory, 1, sizeof(ColumnValues) + (size_t)count * sizeof(ColumnValue));
    if (values) *values = (ColumnValues){{1, 0}, count};
    return values;
}

ThrongStatus read_column_values(const Reader *reader, const ThrongColumn *given, int32_t count,
                                ColumnValues **out_values)
{
    TRY(check_column_count(reader, count, given));
    if (count == 0) return THRONG_OK;
    const NamedColumnList *staged = reader->declarations->staged_columns;
    const NamedColumnList *columns = staged ? staged : &reader->crowd->named_columns;
    ColumnValues *values = *out_values = column_values_new(reader->memory, count);
    if (!values) return FAIL_MEMORY(reader->error);
    for (int32_t i = 0; i < count; i++) {
        int32_t column;
        TRY(find_column(reader, columns, given[i].name, &column));
        values->items[i].column = columns->items[column].name;
        TRY(read_range(reader, &given[i], &values->items[i].range));
    }
    values->shared.hash = column_values_hash(values);
    return THRONG_OK;
}

ThrongStatus read_column_amounts(const Reader *reader, const ThrongColumnAmount *given, int32_t count, double most,
                                 ColumnAmount *out_amounts)
{
    TRY(check_column_count(reader, count, given));
    for (int32_t i = 0; i < count; i++) {
        TRY(read_column(reader, given[i].column, &out_amounts[i].column));
        TRY(check_number(reader->error, given[i].column, given[i].amount, -most, most));
        out_amounts[i].amount = (float)fmax(fmin(given[i].amount, FLT_MAX), -FLT_MAX);
    }
    return THRONG_OK;
}
