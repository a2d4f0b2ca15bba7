#include "nav/fields/saved_solutions.h"

#include <string.h>

enum { MOST_BYTES = 32 << 20 };

static FieldSolution take(SavedSolutions *saved, SavedSolution *entry)
{
    const FieldSolution solution = entry->solution;
    memmove(entry, entry + 1, (size_t)(saved->items + --saved->count - entry) * sizeof *entry);
    return solution;
}

/* The one that must go before the field may add another of so many bytes, or NULL. */
static SavedSolution *first_to_go(const SavedSolutions *saved, uint64_t field, size_t bytes)
{
    SavedSolution *oldest_own = NULL;
    int32_t own = 0;
    for (int32_t i = 0; i < saved->count; i++) {
        bytes += saved->items[i].solution.bytes;
        if (saved->items[i].field == field && own++ == 0) oldest_own = &saved->items[i];
    }
    if (own >= SOLUTIONS_PER_FIELD) return oldest_own;
    return saved->count > 0 && (bytes > MOST_BYTES || saved->count == saved->capacity) ? saved->items : NULL;
}

void saved_solutions_keep(SavedSolutions *saved, Memory *memory, uint64_t field, uint64_t key, FieldSolution *solution)
{
    if (!saved->items || solution->bytes > MOST_BYTES) return;
    const SavedSolution entry = {field, key, *solution};
    *solution = (FieldSolution){0};
    SavedSolution *going = saved_solutions_find(saved, key);
    for (; going || (going = first_to_go(saved, field, entry.solution.bytes)); going = NULL) {
        solution_free(solution, memory);
        *solution = take(saved, going);
    }
    saved->items[saved->count++] = entry;
}

SavedSolution *saved_solutions_find(const SavedSolutions *saved, uint64_t key)
{
    for (int32_t i = 0; i < saved->count; i++)
        if (saved->items[i].key == key) return &saved->items[i];
    return NULL;
}

void saved_solutions_drop(SavedSolutions *saved, Memory *memory, uint64_t field)
{
    for (int32_t i = saved->count - 1; i >= 0; i--) {
        if (saved->items[i].field != field) continue;
        FieldSolution solution = take(saved, &saved->items[i]);
        solution_free(&solution, memory);
    }
}

void saved_solutions_free(SavedSolutions *saved, Memory *memory)
{
    for (int32_t i = 0; i < saved->count; i++) solution_free(&saved->items[i].solution, memory);
    ARRAY_FREE(memory, *saved);
}
