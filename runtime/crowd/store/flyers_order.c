/* Sorting flyers by where they are, and finding them by it. They cross a row in a few ticks, so each sort starts anew.
 */
#include "base/core/sort.h"
#include "crowd/store/flyers.h"

static const float LEAST_ROW = 2; /* m */

enum { FEW = 32 }; /* flyers of one kind; looking at each of so many is quicker than a search among the rest */

void flyers_sort(Flyers *flyers, Box bounds)
{
    FlyerOrder *order = &flyers->order;
    order->reach = 0;
    order->rare_count = 0;
    for (int32_t index = 0; index < flyers->count; index++) {
        order->reach = max_float(order->reach, flyers->items[index].reach);
        if (flyers->items[index].kind->flyers <= FEW) order->rare[order->rare_count++] = index;
    }
    order->origin = bounds.low;
    order->rows_per_metre = 1 / max_float(order->reach, LEAST_ROW);
    order->steps_per_metre = (float)(1U << (uint32_t)STEP_BITS) / (bounds.high.x - bounds.low.x);
    for (int32_t index = 0; index < flyers->count; index++) {
        const Vec2 at = flyers->poses[index].position;
        flyers->sorting[index] = flyers_key(order, flyers_row(order, at.y), at.x) | (uint32_t)index;
    }
    order->keys = sort_keys_by_value(flyers->sorting, flyers->sorting + flyers->count, flyers->count);
    for (int32_t place = 0; place < flyers->count; place++) {
        const uint32_t index = (uint32_t)order->keys[place];
        const FlightPose *pose = &flyers->poses[index];
        order->x[place] = pose->position.x;
        order->y[place] = pose->position.y;
        order->z[place] = pose->altitude;
        order->vx[place] = pose->velocity.x;
        order->vy[place] = pose->velocity.y;
        order->vz[place] = pose->climb;
        order->kind[place] = (float)flyers->items[index].kind->number;
    }
    order->stale = false;
}

int32_t flyers_seek(const Flyers *flyers, uint64_t key)
{
    const uint64_t *keys = flyers->order.keys;
    int32_t low = 0;
    for (int32_t high = flyers->count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (keys[middle] < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

static bool are_rare(const NameList *kinds)
{
    for (int32_t i = 0; kinds && i < kinds->count; i++)
        if (kinds->names[i]->kind && kinds->names[i]->kind->flyers > FEW) return false;
    return kinds != NULL;
}

static bool visit_one(const Flyers *flyers, int32_t index, Box box, AgentVisitor *visit, void *context)
{
    const Vec2 at = flyers->poses[index].position;
    return !box_contains(box, at) || visit(context, flyers->items[index].slot, at);
}

static bool visit_flyers(const Flyers *flyers, Box box, const NameList *kinds, AgentVisitor *visit, void *context)
{
    const FlyerOrder *order = &flyers->order;
    if (flyers->count == 0) return true;
    if (order->stale || are_rare(kinds)) {
        for (int32_t i = 0; i < (order->stale ? flyers->count : order->rare_count); i++)
            if (!visit_one(flyers, order->stale ? i : order->rare[i], box, visit, context)) return false;
        return true;
    }
    const int32_t lowest = (int32_t)(order->keys[flyers->count - 1] >> (32U + STEP_BITS));
    for (int32_t row = flyers_row(order, box.low.y); row <= min_int(flyers_row(order, box.high.y), lowest); row++) {
        const uint64_t end = flyers_key(order, row, box.high.x) + NEXT_STEP;
        for (int32_t place = flyers_seek(flyers, flyers_key(order, row, box.low.x));
             place < flyers->count && order->keys[place] < end; place++)
            if (!visit_one(flyers, (int32_t)(uint32_t)order->keys[place], box, visit, context)) return false;
    }
    return true;
}

static bool are_all_aloft(const NameList *kinds)
{
    for (int32_t i = 0; kinds && i < kinds->count; i++) {
        const Kind *kind = kinds->names[i]->kind;
        if (kind && kind->grounded) return false;
    }
    return kinds != NULL;
}

bool crowd_visit_all(const Crowd *crowd, Box box, const NameList *kinds, AgentVisitor *visit, void *context)
{
    const bool ground_is_empty = !crowd->flyers.waiting && are_all_aloft(kinds);
    return (ground_is_empty || crowd_visit(crowd, box, visit, context)) &&
           visit_flyers(&crowd->flyers, box, kinds, visit, context);
}
