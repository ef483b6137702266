#include "tiles/patterns.hpp"

namespace tiles {
namespace {

/// By their homes: the outer row on the blank's side, and the left and the right of the rest. With the blank in a
/// corner, that is 3, 6 and 6 tiles.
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

Group empty_group(unsigned side) {
    Group group;
    for (unsigned cell = 0; cell < cells; ++cell) {
        for (const Direction direction : directions) {
            if (!can_go(cell, direction, side)) continue;
            group.neighbours[cell] |= static_cast<std::uint16_t>(1U << neighbour(cell, direction));
        }
    }
    return group;
}

}  // namespace

Patterns::Patterns(const Tiles& goal) : side_(side_of(goal.size())) {
    const auto homes = cells_of(goal);
    for (const unsigned tile : goal) {
        const unsigned image = mirror_[homes[tile]] = image_of(homes[tile], homes[0], side_);
        twins_[tile] = goal[image / 4 * side_ + image % 4];
    }

    unsigned first = 0;
    for (unsigned number = 0; number < groups; ++number) {
        Group group = empty_group(side_);
        Pattern home{0};
        for (const unsigned tile : goal) {
            if (tile == 0 || group_of(homes[tile], homes[0], side_) != number) continue;
            slots_[tile] = {number, first + group.size};
            home.places |= homes[tile] << 4 * group.size++;
        }
        // Every move can be taken back, so the way out from home is as long as the way there.
        const auto found = ramify::explore(ramify::problem(home, Group(group)), {.keep = ramify::keep::values});
        databases_[number] = {found.table, 4 * first, (1U << 4 * group.size) - 1};
        first += group.size;
    }
}

Patterns::Estimate Patterns::estimate(const Tiles& tiles) const {
    const auto where = cells_of(tiles);
    std::array<View, 2> views{};
    for (unsigned tile = 1; tile < tiles.size(); ++tile) {
        views[0].places |= nibble_at(slots_[tile].index, where[tile]);
        views[1].places |= nibble_at(slots_[twins_[tile]].index, mirror_[where[tile]]);
    }
    for (View& view : views) {
        for (unsigned group = 0; group < groups; ++group) view.needed[group] = databases_[group].needed(view.places);
    }
    return {views, std::max(views[0].total(), views[1].total())};
}

}  // namespace tiles
