#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* Sits just before each block. */
typedef struct Header {
    void *start;
    size_t size;
} Header;

void *memory_take(Memory *memory, size_t count, size_t item_size)
{
    const size_t spare = ALIGNMENT + sizeof(Header);
    if (item_size != 0 && count > (SIZE_MAX - spare) / item_size) return NULL;
    const size_t size = count * item_size + spare;

    /* calloc leaves large blocks untouched, so capacity that is never used costs no pages. */
    char *start = memory->allocate ? memory->allocate(memory->context, size) : calloc(1, size);
    if (!start) return NULL;
    if (memory->allocate) memset(start, 0, size);
    memory->bytes += size;
    memory->allocations++;

    char *block = start + sizeof(Header);
    block += (ALIGNMENT - (uintptr_t)block % ALIGNMENT) % ALIGNMENT;
    const Header header = {start, size};
    memcpy(block - sizeof header, &header, sizeof header);
    return block;
}

void memory_free(Memory *memory, const void *block)
{
    if (!block) return;
    Header header;
    memcpy(&header, (const char *)block - sizeof header, sizeof header);
    memory->bytes -= header.size;
    if (memory->release) memory->release(memory->context, header.start, header.size);
    else free(header.start);
}

bool memory_reserve(Memory *memory, void *items, int32_t *capacity, int64_t needed, size_t item_size)
{
    if (needed <= *capacity) return true;
    if (needed > INT32_MAX) return false;
    int64_t grown = (int64_t)*capacity * 3 / 2 + 8;
    if (grown < needed || grown > INT32_MAX) grown = needed;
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
