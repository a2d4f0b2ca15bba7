#include "behavior/squads/formation.h"

static const float WEDGE_DEPTH = 0.866F; /* of the spacing, between ranks: neighbours then make equal triangles */

Formation *formation_retain(Formation *formation)
{
    formation->users++;
    return formation;
}

void formation_release(Formation *formation, Memory *memory)
{
    if (formation && --formation->users == 0) memory_free(memory, formation);
}

void formations_free(FormationList *list, Memory *memory)
{
    for (int32_t i = 0; i < list->count; i++) formation_release(list->items[i], memory);
    ARRAY_FREE(memory, *list);
}

bool formation_has_role(const Formation *formation, const Name *role)
{
    for (int32_t i = 0; role && i < formation->slot_count; i++)
        if (formation->slots[i].role == role) return true;
    return false;
}

static void add_rank(FormationLayout *layout, int32_t count, Vec2 middle, float pitch)
{
    for (int32_t i = 0; i < count; i++)
        layout->slots[layout->count++] =
            (FormationSlot){vec(middle.x, middle.y + pitch * ((float)i - 0.5F * (count - 1))), NULL};
}

/* Ranks of that width from `middle` back, until there are `total` slots. */
static void add_ranks(FormationLayout *layout, int32_t total, int32_t width, Vec2 middle, float spacing)
{
    for (; layout->count < total; middle.x -= spacing)
        add_rank(layout, min_int(width, total - layout->count), middle, spacing);
}

/* A last rank that is short is spread out, so that the flanks stay straight. */
static void add_wedge(FormationLayout *layout, int32_t total, float spacing)
{
    for (int32_t rank = 0; layout->count < total; rank++) {
        const int32_t count = min_int(rank + 1, total - layout->count);
        const float wingman = total == 2 ? 0.5F * spacing * rank : 0;
        add_rank(layout, count, vec(-WEDGE_DEPTH * spacing * rank, wingman), spacing * rank / max_int(count - 1, 1));
    }
}

static void add_ring(FormationLayout *layout, int32_t count, float spacing, float least_radius)
{
    const float radius = max_float(count > 1 ? 0.5F * spacing / vec_from_angle(PI / count).y : 0, least_radius);
    for (int32_t i = 0; i < count; i++)
        layout->slots[layout->count++] = (FormationSlot){vec_scale(vec_from_angle(2 * PI * i / count), radius), NULL};
}

static int32_t nearest_slot(const FormationLayout *layout, Vec2 point)
{
    int32_t nearest = 0;
    for (int32_t i = 1; i < layout->count; i++)
        if (vec_distance_squared(layout->slots[i].at, point) < vec_distance_squared(layout->slots[nearest].at, point))
            nearest = i;
    return nearest;
}

static void add_lead(FormationLayout *layout)
{
    layout->lead = layout->count;
    layout->slots[layout->count++] = (FormationSlot){0};
}

/* Those for whom the designer has no slot fall in behind. */
static void lay_out_own(const Formation *formation, int32_t members, float spacing, bool led, FormationLayout *layout)
{
    Box box = {formation->slots[0].at, formation->slots[0].at};
    for (; layout->count < formation->slot_count; layout->count++) {
        const FormationSlot slot = layout->slots[layout->count] = formation->slots[layout->count];
        box = box_union(box, box_around(slot.at, 0));
    }
    if (led) {
        layout->lead = nearest_slot(layout, vec(0, 0));
        if (vec_length(layout->slots[layout->lead].at) > 0.5F * spacing) add_lead(layout);
        box = box_union(box, box_around(vec(0, 0), 0));
    }
    const int32_t width = formation->width ? formation->width : (int32_t)((box.high.y - box.low.y) / spacing) + 1;
    add_ranks(layout, members, width, vec(box.low.x - spacing, 0.5F * (box.low.y + box.high.y)), spacing);
}

static int32_t width_of(const Formation *formation, int32_t members)
{
    if (formation->width) return formation->width;
    if (formation->pattern == THRONG_PATTERN_BOX) return (int32_t)ceilf(sqrtf((float)members));
    return formation->pattern == THRONG_PATTERN_LINE ? members : 1;
}

/* Moves the anchor from the middle of the front rank to the leader's slot, or else to the centre. */
static void place_anchor(FormationLayout *layout, bool led)
{
    Vec2 anchor = vec(0, 0);
    if (led) {
        layout->lead = nearest_slot(layout, anchor);
        anchor = layout->slots[layout->lead].at;
    }
    for (int32_t i = 0; !led && i < layout->count; i++)
        anchor = vec_along(anchor, layout->slots[i].at, 1.0F / layout->count);
    for (int32_t i = 0; i < layout->count; i++) layout->slots[i].at = vec_sub(layout->slots[i].at, anchor);
}

void formation_lay_out(const Formation *formation, int32_t members, float spacing, bool led, FormationLayout *layout)
{
    layout->count = 0;
    layout->lead = NO_FORMATION_SLOT;
    if (members == 0) return;
    if (formation->pattern == THRONG_PATTERN_SLOTS) {
        lay_out_own(formation, members, spacing, led, layout);
    } else if (formation->pattern == THRONG_PATTERN_CIRCLE) {
        if (led) add_lead(layout);
        add_ring(layout, members - led, spacing, led ? spacing : 0);
    } else {
        if (formation->pattern == THRONG_PATTERN_WEDGE) add_wedge(layout, members, spacing);
        else add_ranks(layout, members, width_of(formation, members), vec(0, 0), spacing);
        place_anchor(layout, led);
    }
}
