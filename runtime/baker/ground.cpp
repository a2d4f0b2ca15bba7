/* Recast makes the voxels. Its later stages would erode them, and mind no overlap from above. */
#include "ground.h"

#include <Recast.h>
#include <new>

namespace
{

constexpr double CELLS[] = {0.1, 0.125, 0.15, 0.2, 0.25}; /* metres; the first that fits is taken */
constexpr double MOST_COLUMNS = 6e6, MOST_SIDE = 60000, MOST_VOXELS = 4e7, MOST_RISE = 800;
constexpr size_t MOST_CELLS = 12000000;
constexpr int MARGIN = 3; /* of empty columns round the mesh */
constexpr unsigned char FACES_DOWN = 1, FACES_UP = RC_WALKABLE_AREA;

struct Extent {
    Box plan;
    double low = HUGE_VAL, high = -HUGE_VAL;
    double area = 0, upward_area = 0, edges = 0; /* of all triangles, seen from above */
};

Extent measure(const Mesh &mesh)
{
    Extent extent;
    for (const Triangle &triangle : mesh.triangles) {
        Box box;
        for (int corner : triangle) {
            Vec3 point = mesh.points[corner];
            box.add(point.plan());
            extent.low = std::min(extent.low, point.z);
            extent.high = std::max(extent.high, point.z);
        }
        extent.plan.add(box.low);
        extent.plan.add(box.high);
        extent.edges += cell_width(box.high - box.low);
        double area = mesh.normal(triangle).z / 2;
        extent.area += std::abs(area);
        extent.upward_area += std::max(area, 0.0);
    }
    return extent;
}

double pick_cell(const Extent &extent, double wanted)
{
    Vec2 size = extent.plan.high - extent.plan.low;
    auto fits = [&](double cell) {
        double columns = size.x / cell + 2 * MARGIN, rows = size.y / cell + 2 * MARGIN;
        return columns * rows <= MOST_COLUMNS && std::max(columns, rows) <= MOST_SIDE &&
               extent.upward_area / (cell * cell) <= MOST_CELLS &&
               extent.area / (cell * cell) + extent.edges / cell <= MOST_VOXELS;
    };
    if (extent.high - extent.low > MOST_RISE) {
        refuse("the mesh is too tall: %.0f m, and the limit is %.0f. If it is not in metres, give the map's 'tile'",
               extent.high - extent.low, MOST_RISE);
    }
    for (double cell : CELLS) {
        if (fits(wanted > 0 ? wanted : cell)) return wanted > 0 ? wanted : cell;
    }
    refuse("the mesh is too large for cells of %g m: it spans %.0f by %.0f m, with %.0f square metres of faces. If it "
           "is not in metres, give the map's 'tile'; or else a larger 'cell'",
           wanted > 0 ? wanted : *std::rbegin(CELLS), size.x, size.y, extent.area);
}

/* In Recast's axes, and from the field's corner, since it works in floats. */
void rasterize(const Mesh &mesh, Vec3 corner, double slope, int climb, rcContext &context, rcHeightfield &field)
{
    /* From the top down, each span goes near the head of its column's list. */
    std::vector<std::pair<float, int>> order;
    order.reserve(mesh.triangles.size());
    for (const Triangle &t : mesh.triangles) {
        order.emplace_back(-std::min({mesh.points[t[0]].z, mesh.points[t[1]].z, mesh.points[t[2]].z}), order.size());
    }
    std::sort(order.begin(), order.end());
    double least_rise = std::cos(slope * PI / 180) - 1e-4;
    for (auto [depth, index] : order) {
        const Triangle &triangle = mesh.triangles[index];
        Vec3 normal = mesh.normal(triangle);
        bool is_gentle = std::abs(normal.z) > least_rise * std::sqrt(dot(normal, normal));
        unsigned char area = !is_gentle ? RC_NULL_AREA : normal.z > 0 ? FACES_UP : FACES_DOWN;
        float points[3][3];
        for (int i = 0; i < 3; i++) {
            Vec3 point = mesh.points[triangle[i]] - corner;
            points[i][0] = point.x;
            points[i][1] = point.z;
            points[i][2] = point.y;
        }
        if (!rcRasterizeTriangle(&context, points[0], points[1], points[2], area, field, climb)) throw std::bad_alloc();
    }
}

/* Turns spans into cells. Heights here are in voxels. */
struct Linker {
    const rcHeightfield &field;
    int headroom, climb;
    Ground &ground;
    std::vector<const rcSpan *> spans = {}; /* of each cell */

    static int ceiling(const rcSpan *span) { return span->next ? int(span->next->smin) : 1 << 20; }

    bool has_room(const rcSpan *from, int floor, int roof) const
    {
        return std::min(ceiling(from), roof) - std::max(int(from->smax), floor) >= headroom;
    }

    void add_cells(double base, double voxel)
    {
        for (int column = 0; column < ground.columns * ground.rows; column++) {
            ground.starts.push_back(ground.cells.size());
            uint16_t x = column % ground.columns, y = column / ground.columns;
            for (const rcSpan *span = field.spans[column]; span; span = span->next) {
                if (span->area == RC_NULL_AREA) continue;
                if (spans.size() == MOST_CELLS) {
                    refuse("the mesh has too much ground: the limit is %zu cells; give a larger 'cell'", MOST_CELLS);
                }
                float z = base + span->smax * voxel;
                ground.cells.push_back({x, y, z, {NONE, NONE, NONE, NONE}, span->area == FACES_UP, false});
                spans.push_back(span);
            }
        }
        ground.starts.push_back(ground.cells.size());
    }

    int column_beside(int index, int side) const
    {
        return ground.column_of(index) + SIDE_X[side] + SIDE_Y[side] * ground.columns;
    }

    /* Both columns are sorted, so one pass over the two finds every step. */
    void link(int column, int side)
    {
        int beside = column + SIDE_X[side] + SIDE_Y[side] * ground.columns;
        int a = ground.starts[column], a_end = ground.starts[column + 1];
        if (a == a_end) return;
        for (int b = ground.starts[beside]; a < a_end && b < ground.starts[beside + 1];) {
            int rise = int(spans[b]->smax) - int(spans[a]->smax);
            if (std::abs(rise) <= climb && has_room(spans[a], spans[b]->smax, ceiling(spans[b]))) {
                ground.cells[a].links[side] = b;
                ground.cells[b++].links[side + 2] = a++;
            } else if (rise > 0) {
                a++;
            } else {
                b++;
            }
        }
    }

    bool is_over_drop(int index, int side) const
    {
        if (ground.cells[index].links[side] != NONE) return false;
        int floor = -(1 << 20), lowest = int(spans[index]->smax) - climb;
        for (const rcSpan *span = field.spans[column_beside(index, side)]; floor < lowest; span = span->next) {
            if (has_room(spans[index], floor, span ? int(span->smin) : 1 << 20)) return true;
            if (!span) break;
            floor = span->smax;
        }
        return false;
    }

    /* A ledge runs through the cells that have a drop at a side or at a corner. */
    void remove_ledges()
    {
        std::vector<uint8_t> drops(spans.size());
        std::vector<int> ledges;
        for (size_t i = 0; i < spans.size(); i++) {
            for (int side = 0; side < 4; side++) drops[i] |= is_over_drop(i, side) << side;
        }
        for (size_t i = 0; i < spans.size(); i++) {
            int found = drops[i];
            for (int side = 0; side < 4; side++) {
                int other = ground.cells[i].links[side], across = side % 2 ? 0b0101 : 0b1010;
                if (other != NONE) found |= drops[other] & across;
            }
            if (found) ledges.push_back(i);
        }
        for (int index : ledges) ground.remove(index);
    }
};

} // namespace

void Ground::remove(int index)
{
    Cell &cell = cells[index];
    cell.is_removed = true;
    for (int side = 0; side < 4; side++) {
        if (cell.links[side] != NONE) cells[cell.links[side]].links[side ^ 2] = NONE;
        cell.links[side] = NONE;
    }
}

Ground find_ground(const Mesh &mesh, const ThrongBakerJob &job)
{
    Extent extent = measure(mesh);
    double cell = pick_cell(extent, job.cell), voxel = 0.01 * std::max(1.0, std::ceil((extent.high - extent.low) / 80));
    /* Walls at round coordinates pass through the middles of columns, and floors at round heights come out exact. */
    auto start = [&](double low) { return (std::floor(low / cell) - MARGIN + 0.5) * cell; };
    Vec2 origin = {start(extent.plan.low.x), start(extent.plan.low.y)}, size = (extent.plan.high - origin) * (1 / cell);
    double base = (std::floor(extent.low / voxel) - 2) * voxel;
    Ground ground = {int(size.x) + MARGIN, int(size.y) + MARGIN, origin, cell, job.height, job.step, {}, {}};

    rcContext context(false);
    rcHeightfield field;
    const float low[3] = {0, 0, 0};
    const float high[3] = {float(ground.columns * cell), float(RC_SPAN_MAX_HEIGHT * voxel), float(ground.rows * cell)};
    if (!rcCreateHeightfield(&context, field, ground.columns, ground.rows, low, high, cell, voxel))
        throw std::bad_alloc();
    /* Rounding takes a voxel from the headroom, and a slope counts at its highest point in each column. */
    int headroom = std::max(1, int(std::ceil(job.height / voxel - 1e-6)) - 1);
    int climb = std::max(job.step / voxel + 1e-6, std::ceil(cell * std::tan(job.slope * PI / 180) / voxel));
    rasterize(mesh, {origin.x, origin.y, base + voxel / 4}, job.slope, climb, context, field);
    rcFilterLowHangingWalkableObstacles(&context, climb, field);
    rcFilterWalkableLowHeightSpans(&context, headroom - 1, field);

    Linker linker = {field, headroom, climb, ground};
    linker.add_cells(base, voxel);
    for (int column = 0; column < ground.columns * ground.rows; column++) {
        linker.link(column, 0);
        linker.link(column, 1);
    }
    linker.remove_ledges();
    return ground;
}
