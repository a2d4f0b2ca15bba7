/* Rows and columns are halved along the same axis, until the parts are small enough to match exactly. */
#include "behavior/squads/formation_split.h"

#include "base/core/sort.h"

enum { MOST_IN_PART = 48 };

/* The low half of each key is a row's or a column's number. */
typedef struct MatchPart {
    const MatchProblem *problem;
    uint64_t *rows, *columns;
    int32_t count;
} MatchPart;

static int32_t number_of(uint64_t key) { return (int32_t)(uint32_t)key; }

static MatchPart part_of(MatchPart whole, int32_t first, int32_t count)
{
    return (MatchPart){whole.problem, whole.rows + first, whole.columns + first, count};
}

static double cost_in_part(const void *context, int32_t row, int32_t column)
{
    const MatchPart *part = context;
    return part->problem->cost(part->problem->context, number_of(part->rows[row]), number_of(part->columns[column]));
}

static void sort_along_longer_side(MatchPart part)
{
    const MatchProblem *problem = part.problem;
    Box box = box_around(problem->column_place(problem->context, number_of(part.columns[0])), 0);
    for (int32_t i = 1; i < part.count; i++)
        box = box_union(box, box_around(problem->column_place(problem->context, number_of(part.columns[i])), 0));
    /* Slightly askew, so that a cut along a rank divides it at one point, and for both alike. */
    const Vec2 axis = box.high.x - box.low.x > box.high.y - box.low.y ? vec(1, 0.01F) : vec(0.01F, 1);
    for (int32_t i = 0; i < part.count; i++) {
        const int32_t row = number_of(part.rows[i]);
        const int32_t column = number_of(part.columns[i]);
        part.rows[i] = sort_key(vec_dot(problem->row_place(problem->context, row), axis), row);
        part.columns[i] = sort_key(vec_dot(problem->column_place(problem->context, column), axis), column);
    }
    sort_keys(part.rows, part.count);
    sort_keys(part.columns, part.count);
}

static void match_part(MatchColumn *columns, MatchPart part) /* NOLINT(misc-no-recursion): it halves */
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
static bool trade(MatchColumn *columns, const MatchProblem *problem, int32_t own)
{
    const int32_t row = columns[own].row;
    int32_t best = own;
    double most = 0.5 * problem->least_priority_cost;
    for (int32_t i = 0; i < problem->count; i++) {
        const double after =
            problem->cost(problem->context, row, i) + problem->cost(problem->context, columns[i].row, own);
        if (columns[own].price + columns[i].price - after <= most) continue;
        most = columns[own].price + columns[i].price - after;
        best = i;
    }
    const int32_t other = columns[best].row;
    columns[own] = (MatchColumn){.row = other, .price = problem->cost(problem->context, other, own)};
    columns[best] = (MatchColumn){.row = row, .price = problem->cost(problem->context, row, best)};
    return best != own;
}

/* Returns whether anyone has moved. */
static bool settle_priorities(MatchColumn *columns, const MatchProblem *problem)
{
    for (int32_t i = 0; i < problem->count; i++) columns[i].price = problem->cost(problem->context, columns[i].row, i);
    for (bool ever = false;; ever = true) {
        bool traded = false;
        for (int32_t i = 0; i < problem->count; i++)
            if (problem->row_class(problem->context, columns[i].row)) traded |= trade(columns, problem, i);
        if (!traded) return ever;
    }
}

/* Each class shares out anew the columns that it has won. */
static void match_classes(MatchColumn *columns, MatchPart whole)
{
    const MatchProblem *problem = whole.problem;
    for (int32_t i = 0; i < whole.count; i++)
        whole.columns[i] = (uint64_t)problem->row_class(problem->context, columns[i].row) << 32U | (uint32_t)i;
    sort_keys(whole.columns, whole.count);
    for (int32_t first = 0, end = 0; first < whole.count; first = end) {
        for (; end < whole.count && whole.columns[end] >> 32U == whole.columns[first] >> 32U; end++)
            whole.rows[end] = (uint32_t)columns[number_of(whole.columns[end])].row;
        match_part(columns, part_of(whole, first, end - first));
    }
}

void match_places(MatchColumn *columns, uint64_t *keys, const MatchProblem *problem)
{
    if (problem->count <= MOST_MATCHED_EXACTLY) {
        match_rows(columns, problem->count, problem->cost, problem->context);
        return;
    }
    const MatchPart whole = {problem, keys, keys + problem->count, problem->count};
    for (int32_t i = 0; i < whole.count; i++) keys[i] = keys[whole.count + i] = (uint32_t)i;
    match_part(columns, whole);
    if (problem->row_class && settle_priorities(columns, problem)) match_classes(columns, whole);
}
