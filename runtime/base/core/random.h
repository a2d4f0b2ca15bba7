/* Hashing, and random numbers hashed from a seed and a counter, so that no draw depends on who drew before. */
#ifndef THRONG_CORE_RANDOM_H
#define THRONG_CORE_RANDOM_H

#include <stdint.h>
#include <string.h>

/* Folds a value into a hash, through the SplitMix64 finaliser. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t bits = hash + 0x9E3779B97F4A7C15U * (value + 1);
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

static inline uint64_t hash_double(uint64_t hash, double value)
{
    const double signless_zero = value + 0.0;
    uint64_t bits;
    memcpy(&bits, &signless_zero, sizeof bits);
    return hash_mix(hash, bits);
}

static inline uint64_t hash_words(uint64_t hash, const uint64_t *values, int32_t count)
{
    for (int32_t i = 0; i < count; i++) hash = hash_mix(hash, values[i]);
    return hash;
}

static inline uint64_t hash_floats(uint64_t hash, const float *values, int32_t count)
{
    for (int32_t i = 0; i < count; i++) hash = hash_double(hash, values[i]);
    return hash;
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 0x100000001B3U;
    return hash_mix(hash, 0);
}

/* From 0 up to, but not including, 1. */
static inline float hash_unit(uint64_t hash) { return (float)(hash >> 40U) * 0x1p-24F; }

typedef struct Random {
    uint64_t seed, counter;
} Random;

static inline uint64_t random_bits(Random *random) { return hash_mix(random->seed, random->counter++); }
static inline float random_unit(Random *random) { return hash_unit(random_bits(random)); }
static inline float random_between(Random *random, float low, float high)
{
    return low + (high - low) * random_unit(random);
}

#endif
