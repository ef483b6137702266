// Tries out saving on the first states, so that what cannot be saved is refused before any work is put into it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ramify/detail/model/sample.hpp>
#include <ramify/detail/model/saving.hpp>
#include <ramify/detail/platform/system_memory.hpp>
#include <vector>

namespace ramify::detail {

// Looks for an address in the classes that are saved as their bytes although their members cannot be seen.
class address_finder : public saver<address_finder> {
public:
    std::uintptr_t found = 0;
    bool may_be_padding = false;  // which may hold an old address

private:
    friend saver;

    template <class T>
    void put_bytes(const T& thing) {
        if constexpr (Composite<T> && !HasShape<T, shape::container>) {
            each_part(thing, [&](const auto& part) { put(part); });
        } else if constexpr (!HasShape<T, shape::scalar> && (!from_library<T>() || std::ranges::range<T>)) {
            T copy = thing;
            may_be_padding = !clear_padding(copy) || may_be_padding;
            for (std::size_t at = 0; found == 0 && at + sizeof found <= sizeof copy; at += sizeof found) {
                std::uintptr_t word = 0;
                std::memcpy(&word, reinterpret_cast<const std::byte*>(std::addressof(copy)) + at, sizeof word);
                if (is_address(word)) found = word;
            }
        }
    }

    void put_elements(const auto& range) { put_each(range); }
};

// A number can look like an address by chance, but not in every state.
template <class Context>
void refuse_addresses(Context& search, const sample<Context>& first) {
    std::uintptr_t last = 0;
    for (const auto& each : first.states) {
        address_finder finder;
        save_user_state(search.model, finder, Context::model_type::view(each.s));
        if (finder.found == 0 && each.depth == 0) continue;  // a start may point at nothing yet
        if (finder.found == 0 || (finder.may_be_padding && last != 0 && finder.found != last)) return;
        last = finder.found;
    }
    if (last != 0) fail("the state holds a pointer, so it cannot be saved as it is: give it save(out) and load(in)");
}

// A state that has been loaded must be the same key, and have the same children in the same order.
template <class Context>
void check_round_trips(Context& search, const sample<Context>& first) {
    using model = typename Context::model_type;
    const auto counts = search.rules.counts;
    const auto behaviour = [&](const typename model::state& s, const typename model::value& g) {
        std::uint64_t hash = search.model.hash(s);
        search.rules.children(
            s, g, [&](auto&& child, const auto&, const auto&, auto) { hash = mix(hash, search.model.hash(child)); });
        return hash;
    };
    std::vector<std::byte> bytes;
    for (const auto& each : first.states) {
        bytes.clear();
        writer out(bytes);
        save_state(search.model, out, each.s);
        reader in(bytes);
        if (behaviour(load_state(search.model, in), each.g) == behaviour(each.s, each.g)) continue;
        fail(
            "the state cannot be saved: once loaded it has another key or other children, as when save(out) leaves "
            "something out, or successors goes through an unordered container");
    }
    search.rules.counts = counts;
}

}  // namespace ramify::detail
