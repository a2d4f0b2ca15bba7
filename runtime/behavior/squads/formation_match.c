/* The Hungarian method, by shortest augmenting paths. A row's own price is implied by the column that it holds. */
#include "behavior/squads/formation_match.h"

#include <math.h>

enum { NONE = -1 };

typedef struct Match {
    MatchColumn *columns;
    int32_t count;
    MatchCost *cost;
    const void *context;
} Match;

/* Offers every column not yet reached to a row, who would give up `via` for it. Returns the nearest of them. */
static int32_t offer(const Match *match, int32_t row, int32_t via, double so_far)
{
    int32_t nearest = NONE;
    for (int32_t i = 0; i < match->count; i++) {
        MatchColumn *column = &match->columns[i];
        if (column->reached) continue;
        const double distance = so_far + match->cost(match->context, row, i) - column->price;
        if (distance < column->distance) {
            column->distance = distance;
            column->via = via;
        }
        if (nearest == NONE || column->distance < match->columns[nearest].distance) nearest = i;
    }
    return nearest;
}

static void add_row(const Match *match, int32_t row)
{
    MatchColumn *columns = match->columns;
    for (int32_t i = 0; i < match->count; i++) {
        columns[i].distance = INFINITY;
        columns[i].reached = false;
    }
    int32_t last = offer(match, row, NONE, 0);
    while (columns[last].row != NONE) {
        MatchColumn *held = &columns[last];
        held->reached = true;
        const double paid = match->cost(match->context, held->row, last) - held->price;
        last = offer(match, held->row, last, held->distance - paid);
    }
    for (int32_t i = 0; i < match->count; i++)
        if (columns[i].reached) columns[i].price += columns[i].distance - columns[last].distance;
    for (; columns[last].via != NONE; last = columns[last].via) columns[last].row = columns[columns[last].via].row;
    columns[last].row = row;
}

void match_rows(MatchColumn *columns, int32_t count, MatchCost *cost, const void *context)
{
    const Match match = {columns, count, cost, context};
    for (int32_t i = 0; i < count; i++) columns[i] = (MatchColumn){.row = NONE};
    for (int32_t row = 0; row < count; row++) add_row(&match, row);
}
