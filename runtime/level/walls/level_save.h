/* The level's part of a snapshot. A field is saved as its inputs, and a job as the work that it has done. */
#ifndef THRONG_WALLS_LEVEL_SAVE_H
#define THRONG_WALLS_LEVEL_SAVE_H

#include "base/archive/archive.h"
#include "nav/fields/fields.h"

void regions_archive(Archive *archive, const Units *units);

/* Loading leaves the mask in the archive's scratch. */
void mask_archive(Archive *archive, AreaMask *mask);

/* Loading makes the level, which is the caller's to destroy even after a failure. */
void level_archive(Archive *archive, Level **level);
/* Whether that is what the handle stands for. */
bool level_has_obstacle(const Level *level, int32_t handle, const Region *region, bool solid);
bool level_has_area(const Level *level, int32_t handle, const Region *region);

/* In the archive's scratch. */
typedef struct SavedWork SavedWork;

/* Loads into new Fields, which nobody holds yet, and leaves them unsolved. */
SavedWork *fields_archive(Archive *archive, Fields *fields);
/* Whether a field has that id, which is then held once more. */
bool fields_hold_again(Fields *fields, FieldId id);
/* Solves them and replays their jobs, or borrows from `old`, which may be NULL, whatever is the same there. */
void fields_rebuild(Archive *archive, Fields *fields, const SavedWork *work, const Fields *old);
/* Before either is destroyed or used: leaves to `keeper` whatever the two share. */
void fields_end_loans(const Fields *keeper, Fields *other);

/* Forgets the level's past, but for what fields were solved on and for the versions from `oldest` on. */
void fields_prune_history(Fields *fields, uint64_t oldest);
bool level_history_is_long(const Level *level);

#endif
