#include "base/core/memory.h"

#include "base/platform/system.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, MALLOC_HEADER = 64 };

/* Sits just before each block. */
typedef struct BlockHeader {
    void *start;
    size_t size;
} BlockHeader;

enum { SPARE = ALIGNMENT + sizeof(BlockHeader) };

static char *block_in(char *start)
{
    char *block = start + sizeof(BlockHeader);
    return block + (ALIGNMENT - (uintptr_t)block % ALIGNMENT) % ALIGNMENT;
}

static void *write_header(Memory *memory, char *start, size_t size)
{
    memory->bytes += size;
    memory->allocations++;
    const BlockHeader header = {start, size};
    memcpy(block_in(start) - sizeof header, &header, sizeof header);
    return block_in(start);
}

static void *take(Memory *memory, size_t count, size_t item_size, bool zeroed)
{
    if (item_size != 0 && count > (SIZE_MAX - SPARE) / item_size) return NULL;
    const size_t size = count * item_size + SPARE;

    /* calloc leaves large blocks untouched, so capacity that is never used costs no pages. */
    char *start = memory->allocate ? memory->allocate(memory->context, size) : zeroed ? calloc(1, size) : malloc(size);
    memory->refused |= !start;
    if (!start) return NULL;
    if (memory->allocate && zeroed) memset(start, 0, size);
    return write_header(memory, start, size);
}

void *memory_take(Memory *memory, size_t count, size_t item_size) { return take(memory, count, item_size, true); }

void *memory_take_scratch(Memory *memory, size_t count, size_t item_size)
{
    return take(memory, count, item_size, false);
}

void memory_free(Memory *memory, const void *block)
{
    if (!block) return;
    BlockHeader header;
    memcpy(&header, (const char *)block - sizeof header, sizeof header);
    memory->bytes -= header.size;
    if (memory->release) memory->release(memory->context, header.start, header.size);
    else free(header.start);
}

static int64_t grown_capacity(int32_t capacity, int64_t needed)
{
    const int64_t grown = (int64_t)capacity * 3 / 2 + 8;
    return grown < needed || grown > INT32_MAX ? needed : grown;
}

bool memory_reserve(Memory *memory, void *items, int32_t *capacity, int64_t needed, size_t item_size)
{
    if (needed <= *capacity) return true;
    if (needed > INT32_MAX) return false;
    const int64_t grown = grown_capacity(*capacity, needed);
    void *fresh = memory_take(memory, (size_t)grown, item_size);
    if (!fresh) return false;

    void *old;
    memcpy(&old, items, sizeof old);
    if (old) memcpy(fresh, old, (size_t)*capacity * item_size);
    memory_free(memory, old);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = (int32_t)grown;
    return true;
}

void *memory_take_dense(Memory *memory, size_t count, size_t item_size)
{
    char *block = memory_take(memory, count, item_size);
    if (block && !memory->allocate) pages_advise_huge(block, count * item_size);
    return block;
}

bool memory_extend(Memory *memory, void *items, int32_t *capacity, int64_t needed, size_t item_size)
{
    if (needed <= *capacity || needed > INT32_MAX || memory->allocate)
        return memory_reserve(memory, items, capacity, needed, item_size);
    const size_t grown = (size_t)grown_capacity(*capacity, needed);
    if (grown > SIZE_MAX / 2 / item_size) return false;
    char *block;
    memcpy(&block, items, sizeof block);
    BlockHeader old = {0};
    if (block) memcpy(&old, block - sizeof old, sizeof old);
    const size_t offset = block ? (size_t)(block - (char *)old.start) : 0;

    size_t size = grown * item_size + SPARE;
    /* A mapping of whole huge pages starts on one, and keeps them when it moves. */
    if (size > HUGE_PAGE_BYTES) size = ((size + MALLOC_HEADER) / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES - MALLOC_HEADER;
    char *start = realloc(old.start, size);
    memory->refused |= !start;
    if (!start) return false;
    pages_advise_huge(start, size);
    if (block_in(start) != start + offset) memmove(block_in(start), start + offset, (size_t)*capacity * item_size);
    memory->bytes -= old.size;
    block = write_header(memory, start, size);
    memcpy(items, &block, sizeof block);
    *capacity = (int32_t)grown;
    return true;
}
