// The children of one state, gathered before any of them is looked at. `emit` then only appends to an array, which is
// so short that the user's hook is compiled as one piece, however often it calls `emit`.
#pragma once

#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/model/optional.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <span>
#include <utility>

namespace ramify::detail {

template <class Context>
class child_list {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    struct child {
        [[no_unique_address]] typename model::state state;
        value g;
        std::uint32_t ordinal;
        std::uint64_t code = 0;  // its hash or rank, once a store has worked that out

        child(typename model::state&& s, const value& so_far, std::uint32_t number)
            : state(std::move(s)), g(so_far), ordinal(number) {}
    };

    explicit child_list(memory_budget& memory) : children_(memory) {}

    // Counts an expansion. The children last until the next call. If the store has a quick_test(), the children that it
    // finds needless are left out, and counted as duplicates.
    template <class Store = nothing<>>
    RAMIFY_FLATTEN std::span<child> gather(Context& search, const state& s, const value g,
                                           [[maybe_unused]] Store* store = nullptr) {
        typename model::parent_state parent = s;
        children_.clear();
        if constexpr (requires { store->quick_test(); }) {
            std::uint64_t needless = 0;
            search.expand(
                parent, g,
                [&, is_needless = store->quick_test()](state&& next, const value& total, std::uint32_t ordinal) {
                    std::uint64_t code = 0;
                    if (is_needless(next, total, code)) return void(++needless);
                    children_.add(std::move(next), total, ordinal).code = code;
                });
            search.rules.duplicates().hits += needless;
        } else {
            search.expand(parent, g, [&](state&& next, const value& total, std::uint32_t ordinal) RAMIFY_INLINE {
                children_.add(std::move(next), total, ordinal);
            });
        }
        return {children_.begin(), children_.end()};
    }

    // As context::expand. Only small children are gathered, since a large one may be pruned without ever being moved.
    template <class Visit>
    RAMIFY_INLINE void expand(Context& search, const state& s, const value& g, Visit visit) {
        if constexpr (model::small_state) {
            for (child& each : gather(search, s, g)) visit(std::move(each.state), each.g, each.ordinal);
        } else {
            search.expand(s, g, visit);
        }
    }

private:
    buffer<child> children_;
};

}  // namespace ramify::detail
