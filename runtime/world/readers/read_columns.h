/* Checks what the host says of named columns: a scene's list of them, values for them, and amounts. */
#ifndef THRONG_READERS_READ_COLUMNS_H
#define THRONG_READERS_READ_COLUMNS_H

#include "world/readers/reader.h"

/* Fills an empty list, with room for the values of those that are new. The caller frees it, even after a failure. */
ThrongStatus columns_stage(const Reader *reader, const ThrongSceneDef *scene, NamedColumnList *staged);
/* The staged list takes the place of the crowd's, and the values of the columns that stay. Returns whether the agents
 * need named_columns_draw_all. */
bool columns_commit(Crowd *crowd, NamedColumnList *staged);
/* Folds in the names and the defaults. */
uint64_t columns_hash(uint64_t hash, const NamedColumnList *columns);

/* The place in the crowd's list of a column that exists. */
ThrongStatus read_column(const Reader *reader, const char *text, int32_t *out_column);

/* With one user, and all else to be filled in. NULL when memory runs out. */
ColumnValues *column_values_new(Memory *memory, int32_t count);
uint64_t column_values_hash(const ColumnValues *values);

/* With none given it leaves NULL. The caller releases the values, even after a failure. */
ThrongStatus read_column_values(const Reader *reader, const ThrongColumn *given, int32_t count,
                                ColumnValues **out_values);

typedef struct ColumnAmount {
    int32_t column;
    float amount;
} ColumnAmount;

/* `out_amounts` has room for THRONG_MAX_COLUMNS. Amounts must be within `most` of 0. */
ThrongStatus read_column_amounts(const Reader *reader, const ThrongColumnAmount *given, int32_t count, double most,
                                 ColumnAmount *out_amounts);

#endif
