/* The values in a scene's named columns. An agent's value follows its kind, or else the column's default, until a call
 * overrides it. */
#ifndef THRONG_STORE_NAMED_COLUMNS_H
#define THRONG_STORE_NAMED_COLUMNS_H

#include "crowd/store/crowd.h"

/* Its place in the list, or -1. */
int32_t named_column_find(const NamedColumnList *columns, const Name *name);

/* Takes the values of `own` as overrides, if it is not NULL, and draws all that are not overridden. */
void named_columns_draw(Crowd *crowd, int32_t slot, const ColumnValues *own);
/* For when the columns have been declared anew, or loaded. */
void named_columns_draw_all(Crowd *crowd);
/* `columns` has a bit for each place in the list. The agent then needs named_columns_draw. */
void named_columns_unset(Crowd *crowd, int32_t slot, uint64_t columns);

void named_column_add(NamedColumn *column, const int32_t *slots, int32_t count, float amount);

#endif
