/* Every byte that a world holds comes through its Memory, on the thread that calls the world. */
#ifndef THRONG_CORE_MEMORY_H
#define THRONG_CORE_MEMORY_H

#include "throng.h"

typedef struct Memory {
    ThrongAllocate *allocate; /* NULL uses the C library */
    ThrongRelease *release;
    void *context;
    size_t bytes;
    uint64_t allocations;
    bool refused; /* a request has failed since its owner last looked */
} Memory;

/* Zeroed and aligned to 64 bytes, or NULL. */
void *memory_take(Memory *memory, size_t count, size_t item_size);

/* The same, but not zeroed. */
void *memory_take_scratch(Memory *memory, size_t count, size_t item_size);

/* For a block of which most will be used, in no order: it asks for huge pages. */
void *memory_take_dense(Memory *memory, size_t count, size_t item_size);

/* NULL is fine. */
void memory_free(Memory *memory, const void *block);

/* Makes `*items` hold at least `needed`, keeping its contents and zeroing the rest. On failure nothing changes. */
bool memory_reserve(Memory *memory, void *items, int32_t *capacity, int64_t needed, size_t item_size);

/* The same, but the rest is not zeroed. A large block then grows with no copy, and touches no page early. */
bool memory_extend(Memory *memory, void *items, int32_t *capacity, int64_t needed, size_t item_size);

/* Has the same allocator and counts of its own, for another thread. Either may free what the other took. */
static inline Memory memory_branch(const Memory *memory)
{
    return (Memory){memory->allocate, memory->release, .context = memory->context};
}

/* Moves a branch's counts back. Its bytes have wrapped if it freed more than it took. */
static inline void memory_merge(Memory *memory, Memory *branch)
{
    memory->bytes += branch->bytes;
    memory->allocations += branch->allocations;
    memory->refused |= branch->refused;
    *branch = memory_branch(memory);
}

#define NEW(memory, Type, count) ((Type *)memory_take(memory, (size_t)(count), sizeof(Type)))
#define NEW_SCRATCH(memory, Type, count) ((Type *)memory_take_scratch(memory, (size_t)(count), sizeof(Type)))

/* A growing array; all zeros is an empty one. */
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        int32_t count, capacity;                                                                                       \
    }

#define ARRAY_RESERVE(memory, array, needed)                                                                           \
    ((int64_t)(needed) <= (array).capacity ||                                                                          \
     memory_reserve(memory, &(array).items, &(array).capacity, needed, sizeof(__typeof__(*(array).items))))

#define ARRAY_EXTEND(memory, array, needed)                                                                            \
    ((int64_t)(needed) <= (array).capacity ||                                                                          \
     memory_extend(memory, &(array).items, &(array).capacity, needed, sizeof(__typeof__(*(array).items))))

/* False when memory runs out. */
#define ARRAY_PUSH(memory, array, item)                                                                                \
    (ARRAY_RESERVE(memory, array, (array).count + 1) ? ((array).items[(array).count++] = (item), true) : false)

#define ARRAY_FREE(memory, array)                                                                                      \
    (memory_free(memory, (array).items), (array).items = NULL, (array).count = (array).capacity = 0)

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

#endif
