/* Grows goals' tables where their users ask, by a counted amount of work a tick. */
#ifndef THRONG_FIELDS_TABLE_REQUESTS_H
#define THRONG_FIELDS_TABLE_REQUESTS_H

#include "nav/fields/field_cache.h"

/* For any user of a field that is on its table. It asks again if the table no longer serves there. */
void table_requests_report(Fields *fields, FieldId id, Vec2 from);

/* Once a tick: follows the level, and serves requests. `at_once` allows far more work. */
void table_requests_work(Fields *fields, bool at_once);

#endif
