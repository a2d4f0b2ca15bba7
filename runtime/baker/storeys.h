/* Gathers pieces into as few storeys as may be. */
#pragma once

#include "pieces.h"

struct Storey {
    std::vector<int> pieces;
    double z; /* the height of most of it */
    size_t area;
};

/* The ground comes first, and then the rest from the lowest. */
std::vector<Storey> gather_storeys(const Ground &ground, const Pieces &pieces, Budget &budget);
