#include "world/recording/recorded_floors.h"

#include "crowd/floors/floor_defs.h"
#include "world/recording/recorded_shapes.h"

#include <string.h>

enum { LEAST_FLOOR_BYTES = 13, LEAST_SEAM_BYTES = 44, LEAST_LINK_BYTES = 96, LEAST_NAME_BYTES = 2 };
enum { LINK_OPEN = 1, LINK_BOTH_WAYS = 2, LINK_FOR_ALL = 4, LINK_FLAGS = 7 };

/* ---- Writing ---- */

uint64_t recorded_floors_hash(const Floors *floors)
{
    uint64_t hash = floors ? floors_seams_hash(floors) : 0;
    for (int32_t i = 0; floors && i < floors->floors.count; i++)
        hash =
            hash_mix(hash_mix(hash, floors->floors.items[i].surface.name->hash), floors->floors.items[i].surface.hash);
    return hash;
}

uint64_t recorded_links_hash(const Floors *floors)
{
    uint64_t hash = 0;
    for (int32_t i = 0; floors && i < floors->links.count; i++) {
        const Link *link = &floors->links.items[i];
        hash = hash_mix(hash_mix(hash_mix(hash, link->surface.name->hash), link->surface.hash), link->open);
    }
    return hash;
}

static void put_numbers(ChunkWriter *writer, const double *numbers, int32_t count)
{
    for (int32_t i = 0; i < count; i++) put_f64(writer, numbers[i]);
}

static void put_floor(ChunkWriter *writer, const ThrongFloorDef *def)
{
    put_text(writer, def->name);
    put_f64(writer, def->z);
    put_varint(writer, def->even_odd);
    put_shapes(writer, def->shapes, def->shape_count);
    put_varint(writer, (uint32_t)def->columns);
    if (!def->heights) return;
    put_varint(writer, (uint32_t)def->rows);
    put_numbers(writer, (double[]){def->grid_x, def->grid_y, def->cell}, 3);
    for (int32_t i = 0; i < def->columns * def->rows; i++) {
        uint32_t bits;
        memcpy(&bits, &def->heights[i], sizeof bits);
        put_u32(writer, bits);
    }
}

void put_floors(ChunkWriter *writer, const Floors *floors)
{
    put_varint(writer, floors ? (uint32_t)floors->floors.count : 0);
    for (int32_t i = 0; floors && i < floors->floors.count; i++) {
        const ThrongFloorDef def = floors_floor_def(floors, i);
        put_floor(writer, &def);
    }
    put_varint(writer, floors ? (uint32_t)floors->seam_defs.count : 0);
    for (int32_t i = 0; floors && i < floors->seam_defs.count; i++) {
        const ThrongSeamDef def = floors_seam_def(floors, i);
        put_numbers(writer, (double[]){def.x, def.y, def.x2, def.y2, def.depth}, 5);
        put_text(writer, def.left);
        put_text(writer, def.right);
    }
}

static void put_names(ChunkWriter *writer, const char *const *names)
{
    uint32_t count = 0;
    while (names && names[count]) count++;
    put_varint(writer, count);
    for (uint32_t i = 0; i < count; i++) put_text(writer, names[i]);
}

static void put_end(ChunkWriter *writer, const ThrongLinkEnd *end)
{
    put_numbers(writer, (double[]){end->x, end->y, end->x2, end->y2}, 4);
    put_text(writer, end->floor.name);
}

void put_links(ChunkWriter *writer, const Floors *floors)
{
    put_varint(writer, floors ? (uint32_t)floors->links.count : 0);
    for (int32_t i = 0; floors && i < floors->links.count; i++) {
        const ThrongLinkDef def = floors_link_def(floors, i);
        put_text(writer, def.name);
        put_varint(writer, def.type);
        put_varint(writer, (uint32_t)(def.open * LINK_OPEN + def.both_ways * LINK_BOTH_WAYS + !def.by * LINK_FOR_ALL));
        put_varint(writer, (uint32_t)def.capacity);
        put_numbers(writer, (double[]){def.speed, def.duration, def.cost}, 3);
        put_end(writer, &def.from);
        put_end(writer, &def.to);
        put_shapes(writer, def.shapes, def.shape_count);
        put_names(writer, def.floors);
        put_names(writer, def.by);
    }
}

/* ---- Reading ---- */

/* Zeroed, and freed with the recording. NULL when memory runs out, or for nothing. */
static void *new_block(ThrongRecording *recording, int32_t count, size_t item_size)
{
    if (count == 0 || !ARRAY_RESERVE(&recording->memory, recording->blocks, recording->blocks.count + 1)) return NULL;
    return recording->blocks.items[recording->blocks.count++] =
               memory_take(&recording->memory, (size_t)count, item_size);
}

static const char *take_name(ChunkReader *reader)
{
    const char *name = take_text(reader);
    if (!*name) reader_refuse(reader, "a name is empty");
    return name;
}

static bool take_shapes_for(ThrongRecording *recording, ChunkReader *reader, const ThrongShape **shapes,
                            int32_t *out_count)
{
    const ShapesUser user = {shapes, recording->shapes.count};
    return take_shapes(recording, reader, out_count) &&
           (*out_count == 0 || ARRAY_PUSH(&recording->memory, recording->shape_users, user));
}

static bool take_heights(ThrongRecording *recording, ChunkReader *reader, ThrongFloorDef *def)
{
    def->columns = take_count(reader, sizeof(float));
    if (def->columns == 0) return true;
    def->rows = take_count(reader, sizeof(float) * (size_t)def->columns);
    def->grid_x = take_f64(reader);
    def->grid_y = take_f64(reader);
    def->cell = take_f64(reader);
    if (def->rows == 0 || def->cell <= 0) reader_refuse(reader, "a grid of heights is empty");
    if (reader->fault) return true;
    float *heights = new_block(recording, def->columns * def->rows, sizeof(float));
    for (int32_t i = 0; heights && i < def->columns * def->rows; i++) {
        const uint32_t bits = take_u32(reader);
        memcpy(&heights[i], &bits, sizeof bits);
        if (!isfinite(heights[i])) reader_refuse(reader, "a height is not finite");
    }
    def->heights = heights;
    return heights != NULL;
}

/* It begins as a copy of the last. */
static RecordedLayout *add_layout(ThrongRecording *recording, int32_t tick)
{
    const int32_t count = recording->layouts.count;
    RecordedLayout layout = count > 0 ? recording->layouts.items[count - 1] : (RecordedLayout){0};
    layout.tick = tick;
    return ARRAY_PUSH(&recording->memory, recording->layouts, layout) ? &recording->layouts.items[count] : NULL;
}

bool take_floors(ThrongRecording *recording, ChunkReader *reader, int32_t tick)
{
    RecordedLayout *layout = add_layout(recording, tick);
    if (!layout) return false;
    layout->floor_count = take_count(reader, LEAST_FLOOR_BYTES);
    if (layout->floor_count > THRONG_MAX_FLOORS) reader_refuse(reader, "there are over 256 floors");
    ThrongFloorDef *floors = layout->floors = new_block(recording, layout->floor_count, sizeof *floors);
    for (int32_t i = 0; i < layout->floor_count && !reader->fault; i++) {
        if (!floors) return false;
        floors[i].size = sizeof *floors;
        floors[i].name = take_name(reader);
        floors[i].z = take_f64(reader);
        floors[i].even_odd = take_up_to(reader, 1, "a floor's rule for holes is unknown");
        if (!take_shapes_for(recording, reader, &floors[i].shapes, &floors[i].shape_count) ||
            !take_heights(recording, reader, &floors[i]))
            return false;
    }
    layout->seam_count = take_count(reader, LEAST_SEAM_BYTES);
    ThrongSeamDef *seams = layout->seams = new_block(recording, layout->seam_count, sizeof *seams);
    for (int32_t i = 0; i < layout->seam_count && !reader->fault; i++) {
        if (!seams) return false;
        seams[i].size = sizeof *seams;
        double *numbers[] = {&seams[i].x, &seams[i].y, &seams[i].x2, &seams[i].y2, &seams[i].depth};
        for (int32_t k = 0; k < COUNT_OF(numbers); k++) *numbers[k] = take_f64(reader);
        seams[i].left = take_name(reader);
        seams[i].right = take_name(reader);
    }
    return true;
}

/* NULL when memory runs out. */
static const char *const *take_names(ThrongRecording *recording, ChunkReader *reader)
{
    static const char *const NONE[] = {NULL};
    const int32_t count = take_count(reader, LEAST_NAME_BYTES);
    if (count == 0) return NONE;
    const char **names = (const char **)new_block(recording, count + 1, sizeof *names);
    for (int32_t i = 0; names && i < count; i++) names[i] = take_name(reader);
    return names;
}

static void take_end(ChunkReader *reader, bool is_lift, ThrongLinkEnd *end)
{
    double *numbers[] = {&end->x, &end->y, &end->x2, &end->y2};
    for (int32_t i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = take_f64(reader);
    const char *floor = is_lift ? take_text(reader) : take_name(reader);
    end->floor.name = *floor ? floor : NULL;
}

static bool take_link(ThrongRecording *recording, ChunkReader *reader, ThrongLinkDef *def)
{
    def->size = sizeof *def;
    def->name = take_name(reader);
    def->type = (ThrongLinkType)take_up_to(reader, THRONG_LINK_TYPE_COUNT - 1, "a link's type is unknown");
    const uint32_t flags = (uint32_t)take_up_to(reader, LINK_FLAGS, "a link's flags are unknown");
    def->open = flags & LINK_OPEN;
    def->both_ways = flags & LINK_BOTH_WAYS;
    def->capacity = take_up_to(reader, INT32_MAX, "a lift's capacity is out of range");
    def->speed = take_f64(reader);
    def->duration = take_f64(reader);
    def->cost = take_f64(reader);
    take_end(reader, def->type == THRONG_LINK_LIFT, &def->from);
    take_end(reader, def->type == THRONG_LINK_LIFT, &def->to);
    if (!take_shapes_for(recording, reader, &def->shapes, &def->shape_count)) return false;
    const char *const *floors = take_names(recording, reader);
    const char *const *by = take_names(recording, reader);
    def->floors = floors && *floors ? floors : NULL;
    def->by = flags & LINK_FOR_ALL ? NULL : by;
    return floors && by;
}

bool take_links(ThrongRecording *recording, ChunkReader *reader, int32_t tick)
{
    RecordedLayout *layout = add_layout(recording, tick);
    if (!layout) return false;
    layout->link_count = take_count(reader, LEAST_LINK_BYTES);
    layout->links = new_block(recording, layout->link_count, sizeof *layout->links);
    for (int32_t i = 0; i < layout->link_count && !reader->fault; i++)
        if (!layout->links || !take_link(recording, reader, &layout->links[i])) return false;
    return true;
}
