// Additive pattern databases.
//
// The tiles are split into three groups. For each, `ramify::explore` tabulates the fewest moves of its own tiles that
// bring the group home. No move counts in two groups, so the three numbers add up to a bound. The board mirrored in a
// diagonal needs just as many moves, which gives a second bound from the same tables.
#pragma once

#include <ramify/search/explore.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "tiles/board.hpp"
#include "tiles/pattern.hpp"

namespace tiles {

class Databases {
    static constexpr unsigned groups = 3;

public:
    struct Part {
        Pattern pattern;
        std::uint16_t moves;
    };
    using View = std::array<Part, groups>;

    struct Estimate {
        View plain;
        View mirrored;
        int moves;
    };

    /// Builds the databases. 0 threads means one for each core.
    explicit Databases(const Tiles& goal, unsigned threads = 1);

    unsigned side() const { return side_; }

    Estimate estimate(const Tiles& tiles) const;

    Estimate after(Estimate estimate, unsigned tile, unsigned from, unsigned to) const {
        slide(estimate.plain, tile, from, to);
        slide(estimate.mirrored, mirror_tile_[tile], mirror_cell_[from], mirror_cell_[to]);
        estimate.moves = std::max(total(estimate.plain), total(estimate.mirrored));
        return estimate;
    }

private:
    using Where = std::array<unsigned, cells>;

    struct Database {
        Tiles members;
        std::shared_ptr<const Group> group;  // the table refers to it, so it must not move
        decltype(ramify::explore(ramify::problem(Pattern{}, *group)).table) table;

        Pattern pattern(const Where& where) const;
        Part look_up(Pattern pattern) const { return {pattern, static_cast<std::uint16_t>(*table.value(pattern))}; }
    };

    static int total(const View& view) { return view[0].moves + view[1].moves + view[2].moves; }

    /// The other groups see only the blank moving within its region, which changes nothing.
    void slide(View& view, unsigned tile, unsigned from, unsigned to) const {
        const Database& database = databases_[group_of_[tile]];
        Part& part = view[group_of_[tile]];
        part = database.look_up(database.group->slid(part.pattern, from, to));
    }

    View view_of(const Where& where) const;

    unsigned side_;
    std::array<Database, groups> databases_;
    std::array<unsigned, cells> group_of_{};     ///< by tile
    std::array<unsigned, cells> mirror_cell_{};  ///< each cell's image
    std::array<unsigned, cells> mirror_tile_{};  ///< for each tile, the one whose home is the image of its own
};

}  // namespace tiles
