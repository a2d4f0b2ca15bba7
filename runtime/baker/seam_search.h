/* Picks the place at which to cut a way between two cells that cannot share a floor. */
#pragma once

#include "seam.h"

#include <functional>
#include <map>
#include <optional>

class SeamSearch
{
  public:
    /* A seam costs its length in metres, and this much more where the way is level, since stairs and ramps are where
     * one storey ends. */
    static constexpr double LEVEL_COST = 30;

    SeamSearch(const Ground &ground, Budget &budget);

    /* The cheapest seam that the path crosses, and that `fits`. */
    std::optional<Seam> find(const std::vector<int> &path, double most_cost,
                             const std::function<bool(const Seam &)> &fits);

    /* Makes the place of a seam that has not worked cost more. */
    void discourage(const Seam &seam);
    bool is_last_resort(const Seam &seam) const;

  private:
    const Ground &ground;
    Budget &budget;
    std::map<long, int> areas; /* cells, by their height in decimetres */
    std::vector<uint8_t> failures;

    std::vector<std::pair<double, int>> rank_places(const std::vector<int> &path) const;
    std::vector<Vec2> directions_across(const std::vector<int> &path, int place, double limit);
};
