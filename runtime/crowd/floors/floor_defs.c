#include "crowd/floors/floor_defs.h"

ThrongFloorDef floors_floor_def(const Floors *floors, int32_t index)
{
    const Floor *floor = floors ? &floors->floors.items[index] : NULL;
    ThrongFloorDef def = {.name = "ground"};
    if (floor) def = (ThrongFloorDef){.name = floor->surface.name->text, floor->z, floor->even_odd, .heights = NULL};
    if (floor && floor->ground) def.shapes = region_shapes(floor->ground, &def.shape_count);
    if (floor && floor->heights) {
        const HeightGrid *grid = floor->heights;
        def.heights = grid->values;
        def.columns = grid->columns;
        def.rows = grid->rows;
        def.grid_x = grid->x;
        def.grid_y = grid->y;
        def.cell = grid->cell;
    }
    return def;
}

ThrongSeamDef floors_seam_def(const Floors *floors, int32_t index)
{
    const SeamDef *seam = &floors->seam_defs.items[index];
    const Units *units = &floors->units;
    return (ThrongSeamDef){.x = units_x_out(units, seam->a.x),
                           units_y_out(units, seam->a.y),
                           units_x_out(units, seam->b.x),
                           units_y_out(units, seam->b.y),
                           seam->left->text,
                           seam->right->text,
                           units_length_out(units, seam->depth)};
}

static ThrongLinkEnd end_out(const LinkEnd *end)
{
    return (ThrongLinkEnd){end->x, end->y, end->x2, end->y2, {.name = name_text(end->floor)}};
}

ThrongLinkDef floors_link_def(const Floors *floors, int32_t index)
{
    const Link *link = &floors->links.items[index];
    const Units *units = &floors->units;
    ThrongLinkDef def = {
        .type = link->type,
        .name = link->surface.name->text,
        .from = end_out(&link->ends[0]),
        .to = end_out(&link->ends[1]),
        .floors = link->floors ? link->floors->texts : NULL,
        .capacity = link->capacity,
        .speed = units_length_out(units, link->speed),
        .duration = link->duration,
        .cost = units_length_out(units, link->cost),
        .by = link->by ? link->by->texts : NULL,
        .open = link->open,
        .both_ways = link->both_ways,
        .scripted = link->scripted,
    };
    if (link->shape) def.shapes = region_shapes(link->shape, &def.shape_count);
    return def;
}

uint64_t floors_seams_hash(const Floors *floors)
{
    uint64_t hash = 0;
    for (const SeamDef *seam = floors->seam_defs.items; seam < floors->seam_defs.items + floors->seam_defs.count;
         seam++)
        hash = hash_floats(hash_mix(hash_mix(hash, seam->left->hash), seam->right->hash),
                           (float[]){seam->a.x, seam->a.y, seam->b.x, seam->b.y, seam->depth}, 5);
    return hash;
}
