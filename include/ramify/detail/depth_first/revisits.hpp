// How a depth-first search knows that it has been somewhere: the states on its path, and a table if one is asked for.
#pragma once

#include <ramify/detail/reflect/key.hpp>
#include <ramify/detail/storage/buffer.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace ramify::detail {

template <class Context>
class revisits {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    struct visit {
        std::conditional_t<model::has_dominance, state, typename model::stored_key> what;
        value g;
    };
    // The path is a chained hash table that grows and shrinks like a stack.
    struct path_entry {
        visit seen;
        std::uint64_t hash;
        std::uint32_t older;  // 1 + the depth of the previous entry in the same chain, or 0
    };

    bool table_in_use = true;

    revisits(meter& memory, buffer<path_entry>& path) : path_(path), newest_(memory), table_(memory) {}

    void start(Context& search, std::size_t table_size) {
        search_ = &search;
        on_ = search.rules.duplicates().on || (model::has_dominance && search.rules.dominance().on);
        path_.clear();
        newest_.clear();
        const std::size_t share = search.budget.threads() > 1 ? 3 : 2;  // other threads will take as much again
        const std::size_t room =
            search.memory.room_for(std::min(table_size, meter::unlimited / sizeof(table_entry)) * sizeof(table_entry));
        const std::size_t affordable = table_.size() + room / share / sizeof(table_entry);
        table_size_ = on_ ? std::bit_floor(std::min(table_size, affordable)) : 0;
        forget();
    }

    [[nodiscard]] std::size_t table_size() const { return table_size_; }

    // Empties the table.
    void forget() { ++pass_; }

    void path_changed() { newest_.clear(); }

    // Shortens the path to `depth` states, and gets ready for it to reach `deepest`. False if the budget
    // interrupted that; then call again.
    bool rewind(std::size_t depth, std::size_t deepest) {
        if (!on_) return true;
        if (newest_.empty()) path_.truncate(std::min(path_.size(), depth));
        while (path_.size() > depth) leave();
        if (newest_.size() < 2 * deepest) {
            newest_.assign_zeros(std::bit_ceil(3 * deepest));
            unlinked_ = path_.size();
        }
        return (unlinked_ == 0 || link_path()) && (table_.size() >= table_size_ || fill_table());
    }

    // Adds the state to the path, unless a visit that is as good is known.
    bool enter(const state& s, const value& g) {
        if (!on_) return true;
        const std::uint64_t hash = search_->model.hash(s);
        std::uint32_t& head = newest(hash);
        for (std::uint32_t at = head; at != 0; at = path_[at - 1].older) {
            if (path_[at - 1].hash == hash && covers(path_[at - 1].seen, s, g)) return false;
        }
        if (table_size_ > 0 && table_in_use && !enter_table(s, g, hash)) return false;
        path_.add(visit_of(s, g), hash, head);
        head = static_cast<std::uint32_t>(path_.size());
        return true;
    }

    void leave() {
        if (!on_) return;
        newest(path_.back().hash) = path_.back().older;
        path_.pop();
    }

private:
    struct table_entry {
        std::optional<visit> seen;
        std::uint32_t pass = 0;
    };

    static constexpr std::size_t long_chore = 1 << 15;  // entries

    [[gnu::noinline]] bool link_path() {
        while (unlinked_ > 0) {
            const auto at = static_cast<std::uint32_t>(path_.size() - unlinked_--);
            path_[at].older = std::exchange(newest(path_[at].hash), at + 1);
            if (path_.size() > long_chore && search_->budget.out_of_time()) return false;
        }
        return true;
    }

    [[gnu::noinline]] bool fill_table() {
        table_.make_room(table_size_ - table_.size());
        do {
            table_.fill_to(std::min(table_size_, table_.size() + long_chore));
        } while (table_.size() < table_size_ && !search_->budget.out_of_time(true));
        return table_.size() == table_size_;
    }

    std::uint32_t& newest(std::uint64_t hash) { return newest_[static_cast<std::size_t>(hash) & (newest_.size() - 1)]; }

    [[nodiscard]] visit visit_of(const state& s, const value& g) const {
        if constexpr (model::has_dominance) {
            return {s, g};
        } else {
            return {search_->model.key(s), g};
        }
    }

    [[gnu::noinline]] bool covers(const visit& old, const state& s, const value& g) {
        const model& rules = search_->model;
        if (model::order::improves(g, old.g)) return false;
        bool twins = true;
        if constexpr (model::has_dominance) {
            if (!rules.alike(old.what, s) || !rules.dominates(old.what, s)) return false;
            twins = search_->rules.duplicates().on && rules.dominates(s, old.what);
            if (!twins && !search_->rules.dominance().on) return false;
        } else {
            if (!same_key<typename model::stored_key>(old.what, rules.key(s))) return false;
        }
        ++(twins ? search_->rules.duplicates() : search_->rules.dominance()).hits;
        return true;
    }

    // One entry for each hash; the newcomer always takes it.
    [[gnu::noinline]] bool enter_table(const state& s, const value& g, std::uint64_t hash) {
        table_entry& entry = table_[static_cast<std::size_t>(hash) & (table_size_ - 1)];
        if (entry.pass == pass_ && entry.seen && covers(*entry.seen, s, g)) return false;
        entry = {visit_of(s, g), pass_};
        return true;
    }

    Context* search_ = nullptr;
    buffer<path_entry>& path_;  // NOLINT(cppcoreguidelines-avoid-const-or-ref-data-members)
    buffer<std::uint32_t> newest_;
    buffer<table_entry> table_;
    std::size_t table_size_ = 0;
    std::size_t unlinked_ = 0;  // entries at the end of the path that are not yet in their chains
    std::uint32_t pass_ = 0;
    bool on_ = true;
};

}  // namespace ramify::detail
