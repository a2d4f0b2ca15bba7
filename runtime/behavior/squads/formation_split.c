/* Rows and columns are halved along the same axis, until the parts are small enough to match exactly. */
#include "behavior/squads/formation_split.h"

#include "base/core/sort.h"

enum { MOST_IN_PART = 48 };

/* The low half of each key is a row's or a column's number. */
typedef struct Part {
    const MatchProblem *pairing;
    uint64_t *rows, *columns;
    int32_t count;
} Part;

static int32_t number_of(uint64_t key) { return (int32_t)(uint32_t)key; }

static Part part_of(Part whole, int32_t first, int32_t count)
{
    return (Part){whole.pairing, whole.rows + first, whole.columns + first, count};
}

static double cost_in_part(const void *context, int32_t row, int32_t column)
{
    const Part *part = context;
    return part->pairing->cost(part->pairing->context, number_of(part->rows[row]), number_of(part->columns[column]));
}

static void sort_along_longer_side(Part part)
{
    const MatchProblem *pairing = part.pairing;
    Box box = box_around(pairing->column_place(pairing->context, number_of(part.columns[0])), 0);
    for (int32_t i = 1; i < part.count; i++)
        box = box_union(box, box_around(pairing->column_place(pairing->context, number_of(part.columns[i])), 0));
    /* Slightly askew, so that a cut along a rank divides it at one point, and for both alike. */
    const Vec2 axis = box.high.x - box.low.x > box.high.y - box.low.y ? vec(1, 0.01F) : vec(0.01F, 1);
    for (int32_t i = 0; i < part.count; i++) {
        const int32_t row = number_of(part.rows[i]);
        const int32_t column = number_of(part.columns[i]);
        part.rows[i] = sort_key(vec_dot(pairing->row_place(pairing->context, row), axis), row);
        part.columns[i] = sort_key(vec_dot(pairing->column_place(pairing->context, column), axis), column);
    }
    sort_keys(part.rows, part.count);
    sort_keys(part.columns, part.count);
}

static void match_part(MatchColumn *columns, Part part) /* NOLINT(misc-no-recursion): it halves */
{
    if (part.count > MOST_IN_PART) {
        sort_along_longer_side(part);
        match_part(columns, part_of(part, 0, part.count / 2));
        match_part(columns, part_of(part, part.count / 2, part.count - part.count / 2));
        return;
    }
    MatchColumn matched[MOST_IN_PART];
    match_rows(matched, part.count, cost_in_part, &part);
    for (int32_t i = 0; i < part.count; i++)
        columns[number_of(part.columns[i])].row = number_of(part.rows[matched[i].row]);
}

/* Lets the row in this column change places with whoever gives the two the most. A price is what its row pays. */
static bool trade(MatchColumn *columns, const MatchProblem *pairing, int32_t own)
{
    const int32_t row = columns[own].row;
    int32_t best = own;
    double most = 0.5 * pairing->least_concern;
    for (int32_t i = 0; i < pairing->count; i++) {
        const double after =
            pairing->cost(pairing->context, row, i) + pairing->cost(pairing->context, columns[i].row, own);
        if (columns[own].price + columns[i].price - after <= most) continue;
        most = columns[own].price + columns[i].price - after;
        best = i;
    }
    const int32_t other = columns[best].row;
    columns[own] = (MatchColumn){.row = other, .price = pairing->cost(pairing->context, other, own)};
    columns[best] = (MatchColumn){.row = row, .price = pairing->cost(pairing->context, row, best)};
    return best != own;
}

/* Returns whether anyone has moved. */
static bool settle_concerns(MatchColumn *columns, const MatchProblem *pairing)
{
    for (int32_t i = 0; i < pairing->count; i++) columns[i].price = pairing->cost(pairing->context, columns[i].row, i);
    for (bool ever = false;; ever = true) {
        bool traded = false;
        for (int32_t i = 0; i < pairing->count; i++)
            if (pairing->row_sort(pairing->context, columns[i].row)) traded |= trade(columns, pairing, i);
        if (!traded) return ever;
    }
}

/* Each sort shares out anew the columns that it has won. */
static void match_sorts(MatchColumn *columns, Part whole)
{
    const MatchProblem *pairing = whole.pairing;
    for (int32_t i = 0; i < whole.count; i++)
        whole.columns[i] = (uint64_t)pairing->row_sort(pairing->context, columns[i].row) << 32U | (uint32_t)i;
    sort_keys(whole.columns, whole.count);
    for (int32_t first = 0, end = 0; first < whole.count; first = end) {
        for (; end < whole.count && whole.columns[end] >> 32U == whole.columns[first] >> 32U; end++)
            whole.rows[end] = (uint32_t)columns[number_of(whole.columns[end])].row;
        match_part(columns, part_of(whole, first, end - first));
    }
}

void match_places(MatchColumn *columns, uint64_t *keys, const MatchProblem *pairing)
{
    if (pairing->count <= MOST_MATCHED_EXACTLY) {
        match_rows(columns, pairing->count, pairing->cost, pairing->context);
        return;
    }
    const Part whole = {pairing, keys, keys + pairing->count, pairing->count};
    for (int32_t i = 0; i < whole.count; i++) keys[i] = keys[whole.count + i] = (uint32_t)i;
    match_part(columns, whole);
    if (pairing->row_sort && settle_concerns(columns, pairing)) match_sorts(columns, whole);
}
