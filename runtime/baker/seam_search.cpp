#include "seam_search.h"

#include <unordered_map>

namespace
{

constexpr int ANGLES = 64;       /* in half a turn */
constexpr int ANGLE_SPREAD = 11; /* of them, on each side of a seam's */
constexpr double SPACING = 0.2;  /* metres between the places that are tried */
constexpr double BEST_RISE = 0.6, RISE_COST = 3, FAILURE_COST = 4, FAILURE_REACH = 0.3;
constexpr int MOST_FAILURES = 2;

long decimetres(double z) { return std::lround(z * 10); }

Vec2 direction_at(int angle)
{
    static const auto DIRECTIONS = [] {
        std::array<Vec2, ANGLES> all = {};
        /* Rounded, so that the C library's last bits do not count. */
        auto rounded = [](double value) { return std::round(value * 1e9) / 1e9; };
        for (int i = 0; i < ANGLES; i++)
            all[i] = {rounded(std::cos(i * PI / ANGLES)), rounded(std::sin(i * PI / ANGLES))};
        return all;
    }();
    return DIRECTIONS[angle];
}

/* Cells make lengths too rough to tell the shortest. Between two walls, though, they grow with the secant of the angle
 * from the square one. This measures how little they do; a line that gets past a wall's end counts for no more. */
double skew(const double *lengths, int angle)
{
    double widths[2 * ANGLE_SPREAD + 1], sum = 0;
    for (int i = -ANGLE_SPREAD; i <= ANGLE_SPREAD; i++) {
        widths[i + ANGLE_SPREAD] = lengths[(angle + i + ANGLES) % ANGLES] * direction_at(std::abs(i)).x;
    }
    std::sort(std::begin(widths), std::end(widths));
    double usual = std::min(widths[ANGLE_SPREAD], lengths[angle] + 1);
    for (double width : widths) sum += std::min(std::abs(width - usual), 1.5);
    /* Most buildings follow the axes. */
    return angle % (ANGLES / 2) == 0 ? 0.8 * sum : sum;
}

/* An odd number of times. */
bool is_crossed(const Seam &seam, const std::unordered_map<int, int> &places)
{
    bool is_odd = false;
    for (size_t i = 0; i < seam.cells[LEFT].size(); i++) {
        auto left = places.find(seam.cells[LEFT][i]), right = places.find(seam.cells[RIGHT][i]);
        is_odd ^= left != places.end() && right != places.end() && std::abs(left->second - right->second) == 1;
    }
    return is_odd;
}

} // namespace

SeamSearch::SeamSearch(const Ground &ground, Budget &budget)
    : ground(ground), budget(budget), failures(ground.cells.size())
{
    for (const Cell &cell : ground.cells) {
        if (!cell.is_removed) areas[decimetres(cell.z)]++;
    }
}

/* Places along the path with their costs, from the cheapest. The best lie a little above or below the largest storey
 * that it passes, which leaves room on the stairs for a second seam. */
std::vector<std::pair<double, int>> SeamSearch::rank_places(const std::vector<int> &path) const
{
    int count = path.size();
    auto z_at = [&](int place) { return ground.cells[path[std::clamp(place, 0, count - 1)]].z; };
    auto rise_about = [&](int place, double metres) {
        int reach = std::ceil(metres / ground.cell);
        return double(std::abs(z_at(place + reach) - z_at(place - reach)));
    };
    auto area_at = [&](int index) { return areas.at(decimetres(ground.cells[index].z)); };
    int widest = *std::max_element(path.begin(), path.end(), [&](int a, int b) { return area_at(a) < area_at(b); });
    std::vector<std::pair<double, int>> places;
    for (int place = 0; place < count; place += std::max(1, int(SPACING / ground.cell))) {
        double off_storey = std::abs(z_at(place) - ground.cells[widest].z);
        double levelness = 0.6 * std::max(0.0, 1 - rise_about(place, 2.5)) + (rise_about(place, 0.5) < 0.02 ? 0.4 : 0);
        double cost = RISE_COST * std::abs(off_storey - BEST_RISE) + LEVEL_COST * levelness;
        places.emplace_back(cost + FAILURE_COST * failures[path[place]], place);
    }
    std::sort(places.begin(), places.end());
    return places;
}

/* The directions in which a seam through that place would be shortest, and under the limit; the squarest comes first.
 */
std::vector<Vec2> SeamSearch::directions_across(const std::vector<int> &path, int place, double limit)
{
    int cell = path[place];
    Vec2 centre = ground.cells[cell].centre();
    Vec2 before = ground.cells[path[std::max(place - 3, 0)]].centre() - centre;
    Vec2 after = ground.cells[path[std::min<int>(place + 3, path.size() - 1)]].centre() - centre;
    auto crosses = [&](int angle) {
        return cross(direction_at(angle), before) * cross(direction_at(angle), after) < 0;
    };
    double lengths[ANGLES], least = limit;
    for (int angle = 0; angle < ANGLES; angle++) {
        double &length = lengths[angle] = distance_to_wall(ground, cell, direction_at(angle), 1.5 * least);
        length += distance_to_wall(ground, cell, direction_at(angle) * -1, 1.5 * least - length);
        budget.spend(std::min(length, 1.5 * least));
        if (crosses(angle)) least = std::min(least, length);
    }
    std::vector<std::pair<double, int>> ranked;
    for (int angle = 0; angle < ANGLES; angle++) {
        if (crosses(angle) && lengths[angle] < std::min(limit, 1.2 * least + 1))
            ranked.emplace_back(skew(lengths, angle), angle);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<Vec2> directions(ranked.size());
    for (size_t i = 0; i < ranked.size(); i++) directions[i] = direction_at(ranked[i].second);
    return directions;
}

std::optional<Seam> SeamSearch::find(const std::vector<int> &path, double most_cost,
                                     const std::function<bool(const Seam &)> &fits)
{
    std::unordered_map<int, int> places;
    for (size_t i = 0; i < path.size(); i++) places[path[i]] = i;
    budget.spend(20.0 * path.size());
    std::optional<Seam> best;
    for (auto [cost, place] : rank_places(path)) {
        if (cost >= most_cost) break;
        double limit = std::min<double>((most_cost - cost) / ground.cell, ground.columns + ground.rows);
        std::vector<Vec2> directions = directions_across(path, place, limit);
        for (size_t rank = 0; rank < directions.size(); rank++) {
            Seam seam = seam_through(ground, path[place], directions[rank]);
            budget.spend(20 * seam.length);
            /* A seam that is askew has less room for its rectangles. */
            double whole = cost + seam.length * ground.cell + (rank > 0 ? 2 : 0);
            if (whole >= most_cost) break;
            if (!is_crossed(seam, places) || !fits(seam)) continue;
            most_cost = whole;
            best = std::move(seam);
            break;
        }
    }
    return best;
}

void SeamSearch::discourage(const Seam &seam)
{
    for (int side : {LEFT, RIGHT}) {
        for (int index : apron_cells(ground, seam, side, std::max(FAILURE_REACH, 1.5 * ground.cell))) {
            if (failures[index] < UINT8_MAX) failures[index]++;
        }
    }
}

bool SeamSearch::is_last_resort(const Seam &seam) const
{
    auto has_failed = [&](int index) { return failures[index] >= MOST_FAILURES; };
    return std::any_of(seam.cells[LEFT].begin(), seam.cells[LEFT].end(), has_failed);
}
