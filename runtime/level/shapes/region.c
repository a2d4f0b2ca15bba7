#include "level/shapes/region.h"

#include "level/shapes/region_pieces.h"

enum { MOST_REDRAWS = 32 };

/* Makes an empty region with room for the counts in `sizes`. */
static Region *allocate_region(Memory *memory, const Region *sizes)
{
    if (sizes->list.corner_count > INT32_MAX) return NULL;
    const size_t size = sizeof(Region) + (size_t)sizes->shape_count * sizeof(ThrongShape) +
                        (size_t)sizes->coordinate_count * sizeof(double) +
                        (size_t)sizes->list.piece_count * sizeof(Piece) +
                        (size_t)sizes->list.corner_count * sizeof(Vec2) + bvh_size(sizes->list.piece_count);
    Region *region = memory_take(memory, 1, size);
    if (!region) return NULL;
    region->memory = memory;
    region->references = 1;
    region->shapes = (ThrongShape *)(region + 1);
    region->coordinates = (double *)(region->shapes + sizes->shape_count);
    region->list.pieces = (Piece *)(region->coordinates + sizes->coordinate_count);
    region->list.corners = (Vec2 *)(region->list.pieces + sizes->list.piece_count);
    region->bvh.order = (uint64_t *)(region->list.corners + sizes->list.corner_count);
    return region;
}

static int64_t coordinates_of(const ThrongShape *shape)
{
    return shape_has_points(shape) ? 2 * (int64_t)shape->point_count : 0;
}

static void keep_shape(Region *region, const ThrongShape *shape)
{
    ThrongShape *kept = &region->shapes[region->shape_count++];
    *kept = *shape;
    kept->points = NULL;
    kept->point_count = 0;
    if (!shape_has_points(shape)) return;
    kept->point_count = shape->point_count;
    kept->points = memcpy(region->coordinates + region->coordinate_count, shape->points,
                          (size_t)coordinates_of(shape) * sizeof(double));
    region->coordinate_count += coordinates_of(shape);
}

static Region *summarise(Region *region)
{
    double area = 0;
    double length = 0;
    for (int32_t i = 0; i < region->list.piece_count; i++) {
        const Piece *piece = &region->list.pieces[i];
        region->bounds = i == 0 ? piece->bounds : box_union(region->bounds, piece->bounds);
        region->hash = hash_double(hash_mix(region->hash, (uint64_t)piece->corner_count), piece->radius);
        for (int32_t k = 0; k < piece->corner_count; k++)
            region->hash = hash_double(hash_double(region->hash, piece->corners[k].x), piece->corners[k].y);
        area += piece->area;
        length += piece_perimeter(piece);
    }
    region->area = (float)area;
    region->length = (float)length;
    region->bvh = bvh_build(region->bvh.order, region->list.pieces, (int32_t)region->list.piece_count, region->bounds);
    return region;
}

static ThrongStatus name_shape(Error *error, ThrongStatus status, int32_t index, int32_t count)
{
    if (status == THRONG_ERROR_MEMORY) return status;
    if (count == 1) error_prefix(error, "shape");
    else error_prefix(error, "shape[%d]", index + 1);
    return status;
}

ThrongStatus region_create(Memory *memory, const Units *units, const ThrongShape *shapes, int32_t count, Error *error,
                           Region **out_region)
{
    if (count < 1 || !shapes) return FAIL(error, THRONG_ERROR_INVALID, "shape: there must be at least one");
    Region sizes = {.shape_count = count};
    for (int32_t i = 0; i < count; i++) {
        const ThrongStatus status = shape_measure(&shapes[i], units, error, &sizes.list);
        if (status != THRONG_OK) return name_shape(error, status, i, count);
        sizes.coordinate_count += coordinates_of(&shapes[i]);
    }
    Region *region = allocate_region(memory, &sizes);
    if (!region) return FAIL_MEMORY(error);
    for (int32_t i = 0; i < count; i++) {
        keep_shape(region, &shapes[i]);
        const ThrongStatus status = shape_add_pieces(&shapes[i], units, error, &region->list);
        if (status == THRONG_OK) continue;
        region_release(region);
        return name_shape(error, status, i, count);
    }
    *out_region = summarise(region);
    return THRONG_OK;
}

Region *region_create_point(Memory *memory, Vec2 point)
{
    Region *region = allocate_region(memory, &(Region){.list = {.piece_count = 1, .corner_count = 1}});
    if (!region) return NULL;
    piece_list_add(&region->list, &point, 1, 0);
    return summarise(region);
}

Region *region_create_union(Memory *memory, Region *const *parts, int32_t count)
{
    Region sizes = {0};
    for (int32_t i = 0; i < count; i++) {
        sizes.shape_count += parts[i]->shape_count;
        sizes.coordinate_count += parts[i]->coordinate_count;
        sizes.list.piece_count += parts[i]->list.piece_count;
        sizes.list.corner_count += parts[i]->list.corner_count;
    }
    Region *region = allocate_region(memory, &sizes);
    if (!region) return NULL;
    for (int32_t i = 0; i < count; i++) {
        const PieceList *list = &parts[i]->list;
        for (int32_t k = 0; k < parts[i]->shape_count; k++) keep_shape(region, &parts[i]->shapes[k]);
        for (const Piece *piece = list->pieces; piece < list->pieces + list->piece_count; piece++)
            piece_list_add(&region->list, piece->corners, piece->corner_count, piece->radius);
    }
    summarise(region);
    float weight = 0;
    for (int32_t i = 0; i < count; i++) weight = max_float(weight, parts[i]->crowd_weight);
    region_set_crowd_weight(region, weight);
    return region;
}

void region_set_crowd_weight(Region *region, float weight)
{
    region->crowd_weight = weight;
    if (weight > 0) region->hash = hash_double(region->hash, weight);
}

float region_crowd_weight(const Region *region) { return region->crowd_weight; }

Region *region_retain(Region *region)
{
    region->references++;
    return region;
}

void region_release(Region *region)
{
    if (region && --region->references == 0) memory_free(region->memory, region);
}

const ThrongShape *region_shapes(const Region *region, int32_t *out_count)
{
    *out_count = (int32_t)region->shape_count;
    return region->shapes;
}

uint64_t region_hash(const Region *region) { return region->hash; }
Box region_bounds(const Region *region) { return region->bounds; }
float region_area(const Region *region) { return region->area; }

bool region_equal(const Region *a, const Region *b)
{
    if (a == b) return true;
    if (a->hash != b->hash || a->list.piece_count != b->list.piece_count) return false;
    for (int32_t i = 0; i < a->list.piece_count; i++) {
        const Piece *p = &a->list.pieces[i];
        const Piece *q = &b->list.pieces[i];
        if (p->corner_count != q->corner_count || p->radius != q->radius) return false;
    }
    return memcmp(a->list.corners, b->list.corners, (size_t)a->list.corner_count * sizeof(Vec2)) == 0;
}

/* Of the first `count` pieces. */
static bool any_contains(const Region *region, int64_t count, Vec2 point)
{
    uint32_t node = 1;
    for (const Piece *piece; (piece = bvh_next(&region->bvh, (Box){point, point}, &node));)
        if (piece < region->list.pieces + count && piece_contains(piece, point)) return true;
    return false;
}

bool region_contains(const Region *region, Vec2 point)
{
    return box_contains(region->bounds, point) && any_contains(region, region->list.piece_count, point);
}

Vec2 region_nearest(const Region *region, Vec2 point) { return bvh_nearest(&region->bvh, point); }

/* By area; failing that by length; failing that, all alike. */
static int32_t random_piece(const Region *region, Random *random)
{
    const int32_t count = (int32_t)region->list.piece_count;
    if (region->length == 0) return (int32_t)(random_bits(random) % (uint64_t)count);
    double left = random_unit(random) * (region->area > 0 ? region->area : region->length);
    for (int32_t i = 0; i < count - 1; i++) {
        left -= region->area > 0 ? region->list.pieces[i].area : piece_perimeter(&region->list.pieces[i]);
        if (left < 0) return i;
    }
    return count - 1;
}

Vec2 region_random_point(const Region *region, Random *random)
{
    for (int32_t draw = 0;; draw++) {
        const int32_t index = random_piece(region, random);
        const Vec2 point = piece_random_point(&region->list.pieces[index], random);
        /* An overlap belongs to its first piece, or it would be drawn twice as often. */
        if (draw == MOST_REDRAWS || index == 0 || !any_contains(region, index, point)) return point;
    }
}

bool region_joins(const Region *region, Vec2 a, Vec2 b)
{
    enum { LONGEST_CHAIN = 64 };
    static const float SEAM = 0.5F; /* m */
    const Piece *joined[LONGEST_CHAIN];
    int32_t count = 0;
    for (int32_t last = -1; last < count; last++) {
        const Box box = box_grow(last < 0 ? box_around(a, 0) : joined[last]->bounds, SEAM);
        if (box_contains(box, b)) return true;
        uint32_t node = 1;
        for (const Piece *piece; count < LONGEST_CHAIN && (piece = bvh_next(&region->bvh, box, &node));) {
            int32_t known = 0;
            while (known < count && joined[known] != piece) known++;
            if (known == count) joined[count++] = piece;
        }
    }
    return false;
}
