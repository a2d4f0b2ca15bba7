/* An allocator that keeps accounts, and fails on request. Its context is a Ledger. */
#ifndef THRONG_TESTS_LEDGER_H
#define THRONG_TESTS_LEDGER_H

#include "throng.h"

#include <pthread.h>
#include <stddef.h>

typedef struct Ledger {
    pthread_t owner;
    long requests, blocks;
    size_t bytes;
    long fail_from, fail_to; /* these requests, counted from 1, get NULL */
} Ledger;

/* The test fails if another thread than this one allocates or releases. */
Ledger ledger_open(void);
void *ledger_allocate(void *context, size_t size);
void ledger_release(void *context, void *block, size_t size);
void ledger_assert_empty(const Ledger *ledger);

/* The defaults, but for a world that allocates through the ledger and has that many threads. */
ThrongWorldDef ledger_world_def(Ledger *ledger, int32_t threads);

#endif
