#include "support/ledger.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#define ALIGNED_ALLOC(size) _aligned_malloc(size, 64)
#define ALIGNED_FREE _aligned_free
#else
static void *aligned_block(size_t size)
{
    void *block = NULL;
    return posix_memalign(&block, 64, size) == 0 ? block : NULL;
}
#define ALIGNED_ALLOC aligned_block
#define ALIGNED_FREE free
#endif

static Ledger *ledger_of(void *context)
{
    Ledger *ledger = context;
    if (!pthread_equal(ledger->owner, pthread_self())) ck_abort_msg("a worker called the allocator");
    return ledger;
}

Ledger ledger_open(void) { return (Ledger){.owner = pthread_self()}; }

void *ledger_allocate(void *context, size_t size)
{
    Ledger *ledger = ledger_of(context);
    ledger->requests++;
    if (ledger->requests >= ledger->fail_from && ledger->requests <= ledger->fail_to) return NULL;
    void *block = ALIGNED_ALLOC(size);
    if (!block) return NULL;
    ledger->blocks++;
    ledger->bytes += size;
    return memset(block, 0xA5, size); /* a host's allocator need not clear what it hands out */
}

void ledger_release(void *context, void *block, size_t size)
{
    Ledger *ledger = ledger_of(context);
    ledger->blocks--;
    ledger->bytes -= size;
    ALIGNED_FREE(block);
}

void ledger_assert_empty(const Ledger *ledger)
{
    ck_assert_msg(ledger->blocks == 0 && ledger->bytes == 0, "%ld blocks of %zu bytes leaked, failing from request %ld",
                  ledger->blocks, ledger->bytes, ledger->fail_from);
}

ThrongWorldDef ledger_world_def(Ledger *ledger, int32_t threads)
{
    ThrongWorldDef def;
    throng_world_def_init(&def, sizeof def);
    def.threads = threads;
    def.allocate = ledger_allocate;
    def.release = ledger_release;
    def.allocator_context = ledger;
    return def;
}
