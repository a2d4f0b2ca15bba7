#include "level/grain.h"

/* In cells. */
#define ALLOWANCE 12e6F        /* of all fields */
#define MASKED_ALLOWANCE 48e6F /* coarse cells can lose a narrow strip of allowed ground */
#define DRAFT_ALLOWANCE 2e6F   /* of all that are waiting */
#define LARGEST_DRAFT 3e5F

#define MOST_WALLS_PER_CELL 0.5F /* on average; more take longer to find passages among than the cells save */

/* Few, since each size class needs a raster for each. */
static const int32_t GRAINS[] = {1, 2, 3, 4, 6, 8, 12, MOST_COARSENESS};

static float cell_count(const Level *level, int32_t coarseness)
{
    const Grid grid = raster_grid(level->bounds, coarseness);
    return (float)grid_size(&grid);
}

static int32_t finest_within(const Level *level, Demand *demand, float cells)
{
    if (demand->walls == 0 && cell_count(level, 1) > cells) demand->walls = level_wall_count(level);
    int32_t i = 0;
    while (i + 1 < COUNT_OF(GRAINS) && cell_count(level, GRAINS[i]) > cells &&
           MOST_WALLS_PER_CELL * cell_count(level, GRAINS[i + 1]) >= (float)demand->walls)
        i++;
    return GRAINS[i];
}

int32_t grain_to_keep(const Level *level, Demand *demand, const Question *question, int32_t holders)
{
    /* Half is shared evenly, and half by holders, who each pay for coarse cells with more looks at the exact walls. */
    const float share = (1 / (float)demand->fields + (float)holders / (float)demand->holders) / 2;
    const bool masked = question->mask.only_count + question->mask.avoid_count > 0;
    return finest_within(level, demand, share * (masked ? MASKED_ALLOWANCE : ALLOWANCE));
}

int32_t grain_to_draft(const Level *level, Demand *demand)
{
    const float cells = DRAFT_ALLOWANCE / (float)max_int(demand->waiting, 1);
    return cell_count(level, 1) <= cells ? 1 : finest_within(level, demand, min_float(cells, LARGEST_DRAFT));
}
