// How a depth-first search knows that it has been somewhere: the cycle check, which looks among the states on its path,
// and a transposition table if one is asked for.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/hash_chains.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/detail/store/pareto_set.hpp>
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
    struct path_entry {
        visit seen;
        std::uint64_t hash;
    };

    revisits(memory_budget& memory, buffer<path_entry>& path) : path_(&path), chains_(memory), table_(memory) {}

    void start(Context& search, std::size_t table_size) {
        test_ = dominance_test<model>::of(search.model, search);
        on_ = test_.merging();
        path_->clear();
        const std::size_t share = search.limits.threads() > 1 ? 3 : 2;  // the other workers will take as much again
        const std::size_t wanted =
            std::min(table_size, memory_budget::unlimited / sizeof(table_entry)) * sizeof(table_entry);
        const std::size_t affordable = table_.size() + search.memory.room_for(wanted) / share / sizeof(table_entry);
        table_size_ = on_ ? std::bit_floor(std::min(table_size, affordable)) : 0;
        path_changed();
        clear_table();
    }

    [[nodiscard]] std::size_t table_size() const { return table_size_; }
    void clear_table() { ++generation_; }
    void path_changed() { readiness_ = readiness::stale; }

    // Shortens the path to so many states, and gets ready for it to grow to `deepest`. It can be interrupted.
    void rewind(std::size_t depth, std::size_t deepest) {
        if (!on_) return;
        if (deepest > ready_for_) path_changed();
        if (readiness_ != readiness::ready) prepare(depth, deepest);
        while (path_->size() > depth) leave();
    }

    RAMIFY_INLINE void leave() {
        if (!on_) return;
        path_->pop();
        chains_.pop();
    }

    // Adds the state to the path, unless a visit that is as good is known.
    RAMIFY_INLINE bool enter(const state& s, const value& g) {
        if (!on_) return true;
        const std::uint64_t hash = test_.items->hash(s);
        if (chains_.any(hash, [&](std::uint32_t depth) { return covers((*path_)[depth].seen, s, g); })) return false;
        if (table_size_ > 0 && !enter_table(s, g, hash)) return false;
        path_->add(visit_of(s, g), hash);
        chains_.push(hash);

        return true;
    }

private:
    enum class readiness { stale, preparing, ready };

    struct table_entry {
        std::optional<visit> seen;
        std::uint32_t generation = 0;
    };

    static constexpr std::size_t slice = 1 << 15;  // entries between two chances to be interrupted

    // Indexes the path, and fills the table when it is first needed.
    [[gnu::noinline]] void prepare(std::size_t depth, std::size_t deepest) {
        if (readiness_ == readiness::stale) {
            path_->truncate(std::min(path_->size(), depth));
            chains_.reset(deepest);
            ready_for_ = 2 * deepest;
            readiness_ = readiness::preparing;
        }
        while (chains_.size() < path_->size()) {
            chains_.push((*path_)[chains_.size()].hash);
            if (chains_.size() % slice == 0) allow_interruption();
        }
        if (table_.size() < table_size_) table_.make_room(table_size_ - table_.size());
        while (table_.size() < table_size_) {
            table_.fill_to(std::min(table_size_, table_.size() + slice));
            if (table_.size() < table_size_) allow_interruption();
        }
        readiness_ = readiness::ready;
    }

    [[nodiscard]] visit visit_of(const state& s, const value& g) const {
        if constexpr (model::has_dominance) {
            return {s, g};
        } else {
            return {test_.items->key(s), g};
        }
    }

    [[gnu::noinline]] bool covers(const visit& old, const state& s, const value& g) const {
        if constexpr (model::has_dominance) {
            return test_.items->alike(old.what, s) &&
                   test_.replaces(arrival<model>{old.what, old.g}, arrival<model>{s, g});
        } else {
            return !model::order::improves(g, old.g) &&
                   same_key<typename model::stored_key>(old.what, test_.items->key(s)) && test_.counts_hit(true);
        }
    }

    // One entry for each hash; the newcomer always takes it.
    [[gnu::noinline]] bool enter_table(const state& s, const value& g, std::uint64_t hash) {
        table_entry& entry = table_[static_cast<std::size_t>(hash) & (table_size_ - 1)];
        if (entry.generation == generation_ && entry.seen && covers(*entry.seen, s, g)) return false;
        entry = {visit_of(s, g), generation_};
        return true;
    }

    dominance_test<model> test_;
    buffer<path_entry>* path_;
    hash_chains chains_;  // of the path
    buffer<table_entry> table_;
    std::size_t table_size_ = 0;
    std::size_t ready_for_ = 0;     // a length of the path
    std::uint32_t generation_ = 0;  // of the entries that count
    readiness readiness_ = readiness::stale;
    bool on_ = true;
};

}  // namespace ramify::detail
