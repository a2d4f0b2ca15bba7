/* Checks the traits that the host gives, and converts them to metres. */
#ifndef THRONG_READERS_READ_TRAITS_H
#define THRONG_READERS_READ_TRAITS_H

#include "world/readers/reader.h"

/* `def` may be NULL. The caller releases the traits, which on failure are empty. */
ThrongStatus read_traits(const Reader *reader, const ThrongTraitsDef *def, Traits *out_traits);

/* What the host's value of a trait is divided by. */
static inline double trait_scale(const Reader *reader, ThrongTraitKey key)
{
    return TRAIT_SPECS[key].unit == TRAIT_UNIT_LENGTH ? reader->units->meter : 1;
}

/* A radius in the range that the trait allows. */
static inline ThrongStatus read_radius(const Reader *reader, double value, float *out_metres)
{
    const TraitSpec *spec = &TRAIT_SPECS[THRONG_TRAIT_RADIUS];
    return read_length(reader, spec->key, value, spec->least, spec->most, out_metres);
}

/* A trait's value in the scene's unit. */
static inline double trait_out(const Reader *reader, ThrongTraitKey key, float value)
{
    return value * trait_scale(reader, key);
}

#endif
