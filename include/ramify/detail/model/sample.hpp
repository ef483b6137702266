// The first states of a problem, breadth first. Checks that would cost too much on every state are made on these.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/reflect/hash.hpp>
#include <vector>

namespace ramify::detail {

// How far a search may go. A sample goes no further, since the hooks may not be meant for what lies beyond.
struct horizon {
    bool seeks_goal = true;
    std::size_t depth = 0;  // 0 for any
    double radius = unbounded;

    template <class Settings>
    static horizon of([[maybe_unused]] const Settings& settings) {
        if constexpr (requires { settings.radius; }) {
            return {.seeks_goal = false, .radius = settings.radius};
        } else if constexpr (requires { settings.depth; }) {
            return {.depth = settings.depth};
        } else {
            return {};
        }
    }
};

// Whether copying one plain field of `other` into `key` gives an equal key with another hash.
template <class Key>
bool hashes_ignored_field([[maybe_unused]] const Key& key, [[maybe_unused]] const Key& other) {
    bool found = false;
    if constexpr (HasShape<Key, shape::fields> && HasOwnEquals<Key> && std::copy_constructible<Key>) {
        each_part(other, [&]<class Field>(const Field& field) {
            const auto address = [](const auto& of) { return reinterpret_cast<std::uintptr_t>(std::addressof(of)); };
            const std::uintptr_t offset = address(field) - address(other);
            if (!std::is_trivially_copyable_v<Field> || offset >= sizeof(Key)) return;  // a bit-field lies elsewhere
            Key mixed = key;
            std::memcpy(reinterpret_cast<std::byte*>(std::addressof(mixed)) + offset, std::addressof(field),
                        sizeof field);
            found = found || (same_key(mixed, key) && hash_of(mixed) != hash_of(key));
        });
    } else if constexpr (Product<Key> && !HasOwnHash<Key> && !HasOwnEquals<Key>) {
        with_parts(key, [&](const auto&... own) {
            with_parts(other, [&](const auto&... others) { found = (hashes_ignored_field(own, others) || ...); });
        });
    }
    return found;
}

template <class Context>
class sample {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    struct entry {
        state s;
        value g;
        std::size_t depth;
    };

    // Hears of all that is done in taking a sample.
    struct no_listener {
        void expand(std::size_t /*index*/) {}
        void meet(const state& /*s*/, const value& /*g*/) {}
        void evaluate(const typename model::evaluation& /*eval*/, bool /*ends*/) {}
    };

    std::vector<entry> states;  // those that were expanded

    // Throws if the keys of these states show that their == and their hash disagree.
    template <class Listener = no_listener>
    [[gnu::cold]] sample(Context& search, const horizon& within, std::size_t most, Listener listener = {})
        : search_(&search), within_(within), most_(most) {
        states.reserve(most);
        const auto counts = search.rules.counts;
        try {
            for (std::uint32_t i = 0; i < search.model.start_count(); ++i)
                meet({search.model.start(i), {}, 0}, listener);
            for (std::size_t next = 0; next < states.size(); ++next) {
                listener.expand(next);
                const entry& parent = states[next];
                search.rules.children(parent.s, parent.g, [&](state&& child, const value& g, const auto&, auto) {
                    meet({std::move(child), g, parent.depth + 1}, listener);
                });
            }
        } catch (const error&) {  // NOLINT(bugprone-empty-catch): it is for the search to say, if it gets there
        }
        search.rules.counts = counts;
        if (mistake_ != nullptr) fail(mistake_);
    }

private:
    template <class Listener>
    [[gnu::cold, gnu::noinline]] void meet(entry&& next, Listener& listener) {
        const model& hooks = search_->model;
        listener.meet(next.s, next.g);
        if constexpr (model::compared_by_user) check_key(next.s);
        if (within_.seeks_goal) {
            const auto eval = hooks.evaluate(next.s, next.g);
            const bool ends = eval.dead || hooks.goal(next.s);
            listener.evaluate(eval, ends);
            if (ends) return;
        }
        if constexpr (Number<value>) {
            if (std::abs(static_cast<double>(next.g)) + (model::valued ? 0 : 1) > within_.radius) return;
        }
        if (states.size() == most_ || (next.depth > 0 && next.depth == within_.depth)) return;
        for (const entry& old : states) {
            if (hooks.alike(old.s, next.s) && hooks.dominates(old.s, next.s)) return;
        }
        states.push_back(std::move(next));
    }

    void check_key(const state& s) {
        const model& hooks = search_->model;
        if (!hooks.alike(s, s)) mistake_ = unequal_to_itself;
        bool disagree = !states.empty() && hashes_ignored_field(hooks.key(states[0].s), hooks.key(s));
        for (const entry& old : states)
            disagree = disagree || (hooks.alike(old.s, s) && hooks.hash(old.s) != hooks.hash(s));
        if (disagree)
            mistake_ = "two keys are equal by their ==, but hash differently: return a key() without what == ignores";
    }

    Context* search_;
    horizon within_;
    std::size_t most_;
    const char* mistake_ = nullptr;
};

}  // namespace ramify::detail
