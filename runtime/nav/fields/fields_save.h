/* The fields' part of a snapshot's cache. A field is saved as its inputs, and a job as the work that it has done. */
#ifndef THRONG_FIELDS_FIELDS_SAVE_H
#define THRONG_FIELDS_FIELDS_SAVE_H

#include "level/walls/level_save.h"
#include "nav/fields/fields.h"

/* In the archive's scratch. */
typedef struct SavedFields SavedFields;

/* Folds in the constants that it depends on. */
uint64_t fields_layout(uint64_t stamp);
/* Loads into new Fields, which nobody holds yet, and leaves them unsolved. Only loading returns anything. */
SavedFields *fields_archive(Archive *archive, Fields *fields);
/* Whether a field has that id, which is then held once more. */
bool fields_retain_saved(Fields *fields, FieldId id);
/* Solves them and replays their jobs, or shares with `old`, which may be NULL, whatever is the same there. */
void fields_rebuild(Archive *archive, Fields *fields, const SavedFields *work, const Fields *old);
/* Before either is destroyed or used: leaves to `keeper` whatever the two share, and the solutions that snapshots stand
 * on. */
void fields_unshare(Fields *keeper, Fields *other);
/* For a save: has the present solutions kept for a while after they are replaced. False when memory runs out. */
bool fields_note_save(Fields *fields);

#endif
