/* Solutions that a snapshot stands on, kept after the fields have moved on, so that a restore across a change of the
 * level need not solve them again. They are no part of the state: a restore without them comes to the same bits. */
#ifndef THRONG_FIELDS_SAVED_SOLUTIONS_H
#define THRONG_FIELDS_SAVED_SOLUTIONS_H

#include "nav/eikonal/solution.h"

enum { SOLUTIONS_PER_FIELD = 4 };

typedef struct SavedSolution {
    uint64_t field; /* the hash of its spec */
    uint64_t key;   /* and of all that it was solved from */
    FieldSolution solution;
} SavedSolution;

/* The oldest first. It holds no more than it was given room for. */
typedef ARRAY(SavedSolution) SavedSolutions;

/* Takes the solution over. In its place it leaves the one that it has no more room for, or none. */
void saved_solutions_keep(SavedSolutions *saved, Memory *memory, uint64_t field, uint64_t key, FieldSolution *solution);
/* NULL if none has the key. */
SavedSolution *saved_solutions_find(const SavedSolutions *saved, uint64_t key);
/* For a field that is gone. */
void saved_solutions_drop(SavedSolutions *saved, Memory *memory, uint64_t field);
void saved_solutions_free(SavedSolutions *saved, Memory *memory);

#endif
