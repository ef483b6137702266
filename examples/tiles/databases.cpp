#include "tiles/databases.hpp"

namespace tiles {
namespace {

/// Tiles are grouped by their goal cells: the outer row on the blank's side, and the left and the right of the rest.
/// With the blank in a corner, that is 3, 6 and 6 tiles.
unsigned group_of(unsigned home, unsigned blank_home, unsigned side) {
    const unsigned outer_row = blank_home / 4 < 2 ? 0 : side - 1;
    if (home / 4 == outer_row) return 0;
    return home % 4 < 2 ? 1 : 2;
}

/// The mirror must leave the blank's home where it is. If neither diagonal does, each cell is its own image.
unsigned image_of(unsigned cell, unsigned blank_home, unsigned side) {
    if (blank_home / 4 == blank_home % 4) return cell % 4 * 4 + cell / 4;
    if (blank_home / 4 + blank_home % 4 == side - 1) return (side - 1 - cell % 4) * 4 + side - 1 - cell / 4;
    return cell;
}

}  // namespace

Databases::Databases(const Tiles& goal, unsigned threads) : side_(side_of(goal.size())) {
    const Where homes = cells_of(goal);
    for (const unsigned tile : goal) {
        const unsigned image = mirror_cell_[homes[tile]] = image_of(homes[tile], homes[0], side_);
        mirror_tile_[tile] = goal[image / 4 * side_ + image % 4];
        group_of_[tile] = group_of(homes[tile], homes[0], side_);
        if (tile != 0) databases_[group_of_[tile]].members.push_back(tile);
    }
    for (Database& database : databases_) {
        database.group = std::make_shared<const Group>(static_cast<unsigned>(database.members.size()), side_);
        // Every move can be taken back, so the distance from the goal equals the distance to it.
        const auto from_home = ramify::problem(database.pattern(homes), *database.group);
        database.table = ramify::explore(from_home, {.keep = ramify::keep::values}, {.threads = threads}).table;
    }
}

Databases::Estimate Databases::estimate(const Tiles& tiles) const {
    const Where where = cells_of(tiles);
    Where images{};
    for (const unsigned tile : tiles) images[mirror_tile_[tile]] = mirror_cell_[where[tile]];
    const View plain = view_of(where);
    const View mirrored = view_of(images);
    return {plain, mirrored, std::max(total(plain), total(mirrored))};
}

Databases::View Databases::view_of(const Where& where) const {
    View view{};
    std::ranges::transform(databases_, view.begin(),
                           [&](const Database& database) { return database.look_up(database.pattern(where)); });
    return view;
}

Pattern Databases::Database::pattern(const Where& where) const {
    std::vector<unsigned> places;
    for (const unsigned tile : members) places.push_back(where[tile]);
    return group->pattern(places, where[0]);
}

}  // namespace tiles
