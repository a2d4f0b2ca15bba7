/* Cuts the ground at seams into pieces, none of which overlaps itself from above. */
#pragma once

#include "seam.h"

/* A floor's own ground may reach this far into the ends of a seam's rectangle, in metres. It is then cut away. */
constexpr double RECTANGLE_TRIM = 0.15;

struct Pieces {
    std::vector<std::vector<int>> cells; /* of each piece */
    std::vector<int> of_cell;            /* NONE for a cell that is removed */
    std::vector<Seam> seams;

    int beside(const Seam &seam, int side) const { return of_cell[seam.cells[side][0]]; }
};

Pieces cut_into_pieces(Ground &ground, Budget &budget);
[[noreturn]] void refuse_as_too_tight(const Ground &ground, int cell);
