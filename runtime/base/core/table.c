#include "base/core/table.h"

static uint32_t place_of(const Table *table, uint64_t hash)
{
    uint32_t at = (uint32_t)hash & (table->capacity - 1);
    while (table->entries[at].item && table->entries[at].hash != hash) at = (at + 1) & (table->capacity - 1);
    return at;
}

void *table_find(const Table *table, uint64_t hash)
{
    return table->count ? table->entries[place_of(table, hash)].item : NULL;
}

static bool grow(Table *table, Memory *memory)
{
    Table grown = {.capacity = table->capacity ? 2 * table->capacity : 64, .count = table->count};
    grown.entries = NEW(memory, TableEntry, grown.capacity);
    if (!grown.entries) return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].item) grown.entries[place_of(&grown, table->entries[i].hash)] = table->entries[i];
    memory_free(memory, table->entries);
    *table = grown;
    return true;
}

bool table_add(Table *table, Memory *memory, uint64_t hash, void *item)
{
    if (2 * (table->count + 1) > table->capacity && !grow(table, memory)) return false;
    table->entries[place_of(table, hash)] = (TableEntry){hash, item};
    table->count++;
    return true;
}

void table_remove(Table *table, uint64_t hash)
{
    const uint32_t wrap = table->capacity - 1;
    uint32_t at = place_of(table, hash);
    table->entries[at].item = NULL;
    table->count--;
    /* The rest of the run may have been pushed past this entry. */
    for (at = (at + 1) & wrap; table->entries[at].item; at = (at + 1) & wrap) {
        const TableEntry entry = table->entries[at];
        table->entries[at].item = NULL;
        table->entries[place_of(table, entry.hash)] = entry;
    }
}

void table_free(Table *table, Memory *memory)
{
    for (uint32_t i = 0; i < table->capacity; i++) memory_free(memory, table->entries[i].item);
    memory_free(memory, table->entries);
    *table = (Table){0};
}
