// Small models for the audit's tests. Each is correct until it is given one of its slips.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <ramify/problem.hpp>
#include <tuple>
#include <vector>

namespace models {

enum class Slip {
    none,
    // Knapsack
    bound_forgets_an_item,
    key_forgets_an_item,
    dominance_reversed,
    skips_an_exact_fit,
    forces_dense_items,
    rewrite_takes_too_much,
    rewrite_gives_room,
    twins_broken_both_ways,
    // Walker
    bound_one_too_high,
    dead_end_in_a_corner,
    bound_after_ignores_north,
    bound_after_sees_a_dead_end,
    key_forgets_the_key,
    rank_with_wrong_stride,
    rank_from_one,
    never_turns_left,
    predecessors_skip_a_direction,
    predecessors_pass_the_door,
    drops_the_edge_row,
    // Lights
    undo_forgets_the_count,
    undo_forgets_the_hash,
    undo_remembers_one_move,
    hash_forgets_the_old_colour,
    key_after_forgets_the_turn,
    score_after_has_the_wrong_sign,
    stage_counts_down,
};

// Maximising, with dominance and rules of every kind. A move says whether the next item is taken.
struct Knapsack {
    using value_type = int;
    using move_type = bool;
    static constexpr auto sense = ramify::maximise;

    struct Item {
        int weight, worth;
        bool operator==(const Item&) const = default;
    };
    struct Shelf {
        std::vector<Item> items;
        Slip slip;

        [[nodiscard]] int sum(std::size_t from, int Item::* field) const {
            int total = 0;
            for (; from < items.size(); ++from) total += items[from].*field;
            return total;
        }
    };

    std::size_t next = 0;
    int room = 0;

    void successors(const Shelf& shelf, auto&& emit) const {
        if (goal(shelf)) return;
        const Item item = shelf.items[next];
        if (item.weight <= room) emit(Knapsack{next + 1, room - item.weight}, item.worth, true);
        emit(Knapsack{next + 1, room}, 0, false);
    }
    [[nodiscard]] bool goal(const Shelf& shelf) const { return next == shelf.items.size(); }
    [[nodiscard]] int bound(const Shelf& shelf) const {
        return shelf.sum(next + (shelf.slip == Slip::bound_forgets_an_item ? 1 : 0), &Item::worth);
    }
    [[nodiscard]] std::size_t key(const Shelf& shelf) const {
        return shelf.slip == Slip::key_forgets_an_item ? next / 2 : next;
    }
    [[nodiscard]] bool dominates(const Shelf& shelf, const Knapsack& other) const {
        return shelf.slip == Slip::dominance_reversed ? room <= other.room : room >= other.room;
    }

    [[nodiscard]] bool second_twin(const Shelf& shelf) const {
        return next > 0 && shelf.items[next - 1] == shelf.items[next];
    }

    static auto prunings() {
        // Of two equal items of which one is taken, either rule keeps one way. Together they keep neither.
        const auto first_twin = [](const Shelf& shelf, bool took, const Knapsack& k, bool take) {
            return k.second_twin(shelf) && !took && take;
        };
        const auto last_twin = [](const Shelf& shelf, bool took, const Knapsack& k, bool take) {
            return shelf.slip == Slip::twins_broken_both_ways && k.second_twin(shelf) && took && !take &&
                   shelf.items[k.next].weight > k.room;
        };
        const auto too_heavy = [](const Shelf& shelf, const Knapsack& k, bool take) {
            return take && shelf.items[k.next].weight + (shelf.slip == Slip::skips_an_exact_fit ? 1 : 0) > k.room;
        };
        const auto all_fit = [](const Shelf& shelf, const Knapsack& k, bool take) {
            const Item item = shelf.items[k.next];
            if (shelf.slip == Slip::forces_dense_items) return take && item.worth > item.weight;
            return take && shelf.sum(k.next, &Item::weight) <= k.room && !k.second_twin(shelf);
        };
        const auto spare_room = [](const Shelf& shelf, Knapsack& k) {
            const int needed = shelf.sum(k.next + (shelf.slip == Slip::rewrite_takes_too_much ? 1 : 0), &Item::weight);
            k.room = shelf.slip == Slip::rewrite_gives_room ? std::max(k.room, needed) : std::min(k.room, needed);
        };
        return std::tuple{ramify::skip_move("first-twin", ramify::exact, first_twin),
                          ramify::skip_move("last-twin", ramify::exact, last_twin),
                          ramify::skip_move("too-heavy", ramify::exact, too_heavy),
                          ramify::force_move("all-fit", ramify::exact, all_fit),
                          ramify::rewrite("spare-room", ramify::exact, spare_room)};
    }
};

// Minimising, with cycles. The way to the far corner leads through a door, whose key lies in another corner.
struct Walker {
    using move_type = int;  // east, south, west, north

    struct Hall {
        int size;
        Slip slip;
    };

    int x = 0, y = 0;
    bool has_key = false;

    // The wall is the row before the last, and its door is at x = 1.
    [[nodiscard]] bool possible(const Hall& hall) const {
        return std::min(x, y) >= 0 && std::max(x, y) < hall.size && (y != hall.size - 2 || (x == 1 && has_key));
    }
    [[nodiscard]] bool at_key(const Hall& hall) const { return x == hall.size - 1 && y == 0; }
    [[nodiscard]] Walker moved(int way) const {
        return {x + (way == 0) - (way == 2), y + (way == 1) - (way == 3), has_key};
    }

    void successors(const Hall& hall, auto&& emit) const {
        for (const int way : {0, 1, 2, 3}) {
            Walker next = moved(way);
            next.has_key = has_key || next.at_key(hall);
            if (next.possible(hall)) emit(next, way);
        }
    }
    void predecessors(const Hall& hall, auto&& emit) const {
        for (int way = hall.slip == Slip::predecessors_skip_a_direction ? 1 : 0; way < 4; ++way) {
            Walker before = moved(way ^ 2);
            if (before.possible(hall)) emit(before, way);
            before.has_key = false;
            if ((at_key(hall) || hall.slip == Slip::predecessors_pass_the_door) && before.possible(hall))
                emit(before, way);
        }
    }

    [[nodiscard]] bool goal(const Hall& hall) const { return x == hall.size - 1 && y == hall.size - 1; }
    [[nodiscard]] std::optional<int> bound(const Hall& hall) const {
        if (hall.slip == Slip::dead_end_in_a_corner && x == 0 && y == hall.size - 1) return std::nullopt;
        return 2 * (hall.size - 1) - x - y + (hall.slip == Slip::bound_one_too_high && !goal(hall) ? 1 : 0);
    }
    [[nodiscard]] std::optional<int> bound_after(const Hall& hall, int way) const {
        if (hall.slip == Slip::bound_after_sees_a_dead_end && has_key && way == 2) return std::nullopt;
        return (hall.slip == Slip::bound_after_ignores_north && way == 3 ? *this : moved(way)).bound(hall);
    }
    [[nodiscard]] auto key(const Hall& hall) const {
        return std::tuple{x, y, has_key && hall.slip != Slip::key_forgets_the_key};
    }
    [[nodiscard]] int rank(const Hall& hall) const {
        const int stride = hall.size - (hall.slip == Slip::rank_with_wrong_stride ? 1 : 0);
        return 2 * (y * stride + x) + std::get<2>(key(hall)) + (hall.slip == Slip::rank_from_one ? 1 : 0);
    }
    static int ranks(const Hall& hall) { return 2 * hall.size * hall.size; }

    static auto prunings() {
        const auto turns_back = [](const Hall& hall, int last, const Walker& w, int way) {
            if (hall.slip == Slip::never_turns_left) return way == (last + 3) % 4;
            return way == (last ^ 2) && !w.at_key(hall);
        };
        const auto outside = [](const Hall& hall, const Walker& w) {
            return w.y >= hall.size - (hall.slip == Slip::drops_the_edge_row ? 1 : 0);
        };
        return std::tuple{ramify::skip_move("no-return", ramify::exact, turns_back),
                          ramify::drop_state("outside", ramify::exact, outside)};
    }
};

// Changed in place, with a hash and a score that are kept up move by move. A move steps one lamp to its next colour.
struct Lights {
    using move_type = std::size_t;

    std::array<int, 3> colours{};
    int turn = 0;
    int brightness = 0;
    std::uint64_t hash = 0;
    int scratch = 0;  // a correct undo need not restore this

    bool operator==(const Lights& other) const { return colours == other.colours && turn == other.turn; }

    static std::uint64_t code(std::size_t lamp, int colour) {
        return static_cast<std::uint64_t>(colour) << (8 + 4 * lamp);
    }
    [[nodiscard]] int next_colour(std::size_t lamp) const { return (colours[lamp] + 1) % 3; }

    void moves(auto&& emit) const {
        for (std::size_t lamp = 0; turn < 6 && lamp < colours.size(); ++lamp) emit(lamp);
    }

    struct Undo {
        std::size_t lamp;
        int colour;
        std::uint64_t hash;
    };

    Undo apply(Slip slip, std::size_t lamp) {
        const Undo before{lamp, colours[lamp], hash};
        hash = hash_after(slip, lamp);
        brightness += next_colour(lamp) - colours[lamp];
        scratch = slip == Slip::hash_forgets_the_old_colour ? 0 : colours[lamp];
        colours[lamp] = next_colour(lamp);
        ++turn;
        return before;
    }
    void undo(Slip slip, const Undo& before) {
        const int colour = slip == Slip::undo_remembers_one_move ? scratch : before.colour;
        if (slip != Slip::undo_forgets_the_count) brightness += colour - colours[before.lamp];
        if (slip != Slip::undo_forgets_the_hash) hash = before.hash;
        colours[before.lamp] = colour;
        --turn;
    }

    [[nodiscard]] std::uint64_t hash_after(Slip slip, std::size_t lamp) const {
        const std::uint64_t old = slip == Slip::hash_forgets_the_old_colour ? 0 : code(lamp, colours[lamp]);
        return (hash + 1) ^ old ^ code(lamp, next_colour(lamp));
    }

    [[nodiscard]] bool goal() const { return colours == std::array{2, 1, 2}; }
    [[nodiscard]] std::uint64_t key() const { return hash; }
    [[nodiscard]] int score() const { return brightness; }
    [[nodiscard]] int stage(Slip slip) const { return slip == Slip::stage_counts_down ? 6 - turn : turn; }
    [[nodiscard]] std::uint64_t key_after(Slip slip, std::size_t lamp) const {
        return hash_after(slip, lamp) - (slip == Slip::key_after_forgets_the_turn ? 1 : 0);
    }
    [[nodiscard]] int score_after(Slip slip, std::size_t lamp) const {
        const int change = next_colour(lamp) - colours[lamp];
        return slip == Slip::score_after_has_the_wrong_sign ? brightness - change : brightness + change;
    }
};

}  // namespace models
