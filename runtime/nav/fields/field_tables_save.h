/* Goal tables in a snapshot's cache. They are saved whole, and the tiles by where they lie. */
#ifndef THRONG_FIELDS_FIELD_TABLES_SAVE_H
#define THRONG_FIELDS_FIELD_TABLES_SAVE_H

#include "nav/fields/field_cache.h"
#include "nav/graph/tile_cache_save.h"

void field_table_archive(Archive *archive, Field *field);
/* After the fields. Loading leaves the tiles to be rebuilt from `saved`. */
void field_tables_archive(Archive *archive, Fields *fields, SavedTiles *saved);

#endif
