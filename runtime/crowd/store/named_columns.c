#include "crowd/store/named_columns.h"

_Static_assert(THRONG_MAX_COLUMNS <= 64, "a set of named columns is 64 bits");

int32_t named_column_find(const NamedColumnList *columns, const Name *name)
{
    for (int32_t i = 0; i < columns->count; i++)
        if (columns->items[i].name == name) return i;
    return -1;
}

static const TraitRange *range_for(const ColumnValues *values, const NamedColumn *column)
{
    for (int32_t i = 0; values && i < values->count; i++)
        if (values->items[i].column == column->name) return &values->items[i].range;
    return NULL;
}

static float draw(const Crowd *crowd, int32_t slot, const NamedColumn *column, TraitRange range)
{
    if (range.low == range.high) return range.low;
    const uint64_t bits = hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), column->name->hash);
    return min_float(range.low + (range.high - range.low) * hash_unit(bits), range.high);
}

void named_columns_draw(Crowd *crowd, int32_t slot, const ColumnValues *own)
{
    const ColumnValues *inherited = crowd->agents[slot].profile->kind->traits.columns;
    for (int32_t i = 0; i < crowd->named_columns.count; i++) {
        NamedColumn *column = &crowd->named_columns.items[i];
        const TraitRange *range = range_for(own, column);
        if (range) column->overridden.items[slot] = true;
        else if (column->overridden.items[slot]) continue;
        else range = range_for(inherited, column);
        column->values.items[slot] = draw(crowd, slot, column, range ? *range : column->default_range);
    }
}

void named_columns_draw_all(Crowd *crowd)
{
    for (int32_t slot = 1; crowd->named_columns.count > 0 && slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile) named_columns_draw(crowd, slot, NULL);
}

void named_columns_unset(Crowd *crowd, int32_t slot, uint64_t columns)
{
    for (; columns; columns &= columns - 1)
        crowd->named_columns.items[__builtin_ctzll(columns)].overridden.items[slot] = false;
}

void named_column_add(NamedColumn *column, const int32_t *slots, int32_t count, float amount)
{
    float *values = column->values.items;
    bool *overridden = column->overridden.items;
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = slots[i];
        values[slot] = clamp_float(values[slot] + amount, -MOST_IN_COLUMN, MOST_IN_COLUMN);
        overridden[slot] = true;
    }
}
