/* Finds a pointer by a 64-bit hash of its contents. All zeros is an empty table. */
#ifndef THRONG_CORE_TABLE_H
#define THRONG_CORE_TABLE_H

#include "base/core/memory.h"

typedef struct TableEntry {
    uint64_t hash;
    void *item; /* NULL in an empty entry */
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    uint32_t capacity, count;
} Table;

void *table_find(const Table *table, uint64_t hash);
/* The hash must be new. False when memory runs out. */
bool table_add(Table *table, Memory *memory, uint64_t hash, void *item);
/* The hash must be there. */
void table_remove(Table *table, uint64_t hash);
/* Frees the items too, as plain blocks. */
void table_free(Table *table, Memory *memory);

#endif
