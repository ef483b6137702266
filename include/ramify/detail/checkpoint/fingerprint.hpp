// Tells one problem from another. It is part of the file format, so it rests on nothing that a release, a compiler or
// a standard library could change: not on the hash of keys, the names of types or the bytes of padding.
#pragma once

#include <ramify/detail/checkpoint/file.hpp>
#include <ramify/detail/serial/serial.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace ramify::detail {

class stable_digest : public saver<stable_digest> {
public:
    bool rounding = false;  // for computed numbers, whose last digits are up to the compiler
    std::size_t bytes = 0;

    [[gnu::noinline]] void raw(const void* data, std::size_t size) {
        sum_.add_words(data, size);
        sum_.add(size);
        bytes += size;
    }
    void text(std::string_view words) { raw(words.data(), words.size()); }
    [[nodiscard]] std::uint64_t value() const { return sum_.value(); }

private:
    friend saver;

    // A class whose padding cannot be told from its data is left out.
    template <class T>
    void put_bytes(const T& thing) {
        if constexpr (std::has_unique_object_representations_v<T>) {
            raw(std::addressof(thing), sizeof thing);
        } else if constexpr (std::floating_point<T>) {
            const auto exact = static_cast<double>(thing);
            put(std::bit_cast<std::uint64_t>((rounding ? static_cast<double>(static_cast<float>(exact)) : exact) + 0));
        } else if constexpr (HasParts<T>) {
            each_part(thing, [&](const auto& part) { put(part); });
        }
    }

    template <class R>
    void put_elements(const R& range) {
        if constexpr (requires { typename R::hasher; }) {  // equal sets may list their members in any order
            std::uint64_t sum = 0;
            for (const auto& each : range) {
                stable_digest one;
                one.rounding = rounding;
                one(each);
                sum += one.value();
                bytes += one.bytes;
            }
            put(sum);
        } else {
            put_each(range);
        }
    }

    checksum sum_;
};

// How far a search may go. The sample goes no further, since the hooks may not be meant for what lies beyond.
struct horizon {
    bool seeks_goal = true;
    std::size_t depth = 0;  // 0 for any
    double radius = std::numeric_limits<double>::infinity();
};

// Digests what can be seen of a problem: its form, starts, targets and cutoff, and how the first states behave.
template <class Context>
class problem_digest {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    [[gnu::cold, gnu::noinline]] static std::uint64_t of(Context& search, const horizon& within) {
        problem_digest self(search, within);
        self.add_form();
        self.add_ends();
        const auto counts = search.rules.counts;
        try {
            self.add_sample();
        } catch (const error&) {  // NOLINT(bugprone-empty-catch): it is for the search to say, if it gets there
        }
        search.rules.counts = counts;
        return self.sum_.value();
    }

private:
    static constexpr std::size_t most_states = 256;
    static constexpr std::size_t most_bytes = std::size_t{1} << 20;

    struct sampled {
        state s;
        value g;
        std::size_t depth;
    };

    problem_digest(Context& search, const horizon& within) : search_(search), within_(within) {}

    void add_form() {
        static constexpr std::array<std::uint64_t, 13> form{saved_as_bytes<model> ? sizeof(state) : 0,
                                                            SavedAsBytes<value> ? sizeof(value) : 0,
                                                            std::floating_point<value>,
                                                            std::is_signed_v<value>,
                                                            model::valued,
                                                            model::maximising,
                                                            model::has_goal,
                                                            model::has_bound,
                                                            model::has_estimate,
                                                            model::has_score,
                                                            model::has_dominance,
                                                            model::has_stage,
                                                            model::has_niche};
        sum_(form);
        if constexpr (model::has_rank) sum_(std::uint64_t{search_.model.ranks()});
    }

    void add_ends() {
        const model& hooks = search_.model;
        if constexpr (model::has_targets) {
            for (const auto& target : hooks.targets()) add_state(target);
        }
        sum_(hooks.cutoff(), hooks.incumbent() != nullptr ? hooks.incumbent()->value : std::nullopt);
        const std::size_t before = sum_.bytes;
        for (std::uint32_t i = 0; i < hooks.start_count(); ++i) {
            const state start = hooks.start(i);
            add_state(model::view(start));
        }
        const std::size_t each = (sum_.bytes - before) / std::max(hooks.start_count(), 1U) + 1;
        room_ = std::clamp<std::size_t>(most_bytes / each, 4, most_states);
    }

    void add_state([[maybe_unused]] const typename model::given_state& s) {
        if constexpr (can_save<model>) save_user_state(search_.model, sum_, s);
    }

    // Breadth first.
    void add_sample() {
        sum_.rounding = true;
        queue_ = std::make_unique<std::optional<sampled>[]>(room_);
        for (std::uint32_t i = 0; i < search_.model.start_count(); ++i) meet(search_.model.start(i), {}, 0);
        for (std::size_t next = 0; next < size_; ++next) {
            const sampled& parent = *queue_[next];
            sum_(std::uint64_t{next});
            search_.rules.children(parent.s, parent.g, [&](state&& child, const value& g, const auto&, auto) {
                meet(std::move(child), g, parent.depth + 1);
            });
        }
    }

    [[gnu::cold, gnu::noinline]] void meet(state&& s, const value& g, std::size_t depth) {
        const model& hooks = search_.model;
        if constexpr (Savable<typename model::stored_key>) sum_(hooks.key(s));
        if constexpr (!Savable<typename model::stored_key> || model::has_dominance) add_state(model::view(s));
        sum_(g);
        if (within_.seeks_goal) {
            const auto ahead = hooks.judge(s, g);
            const bool ends = ahead.dead || hooks.goal(s);
            sum_(ahead.h, ahead.dead, ends);
            if (ends) return;
        }
        if constexpr (Number<value>) {
            if (std::abs(static_cast<double>(g)) + (model::valued ? 0 : 1) > within_.radius) return;
        }
        if (size_ == room_ || (depth > 0 && depth == within_.depth)) return;
        for (std::size_t i = 0; i < size_; ++i) {
            if (hooks.alike(queue_[i]->s, s) && hooks.dominates(queue_[i]->s, s)) return;
        }
        queue_[size_++].emplace(sampled{std::move(s), g, depth});
    }

    Context& search_;
    horizon within_;
    stable_digest sum_;
    std::unique_ptr<std::optional<sampled>[]> queue_;
    std::size_t size_ = 0;
    std::size_t room_ = 0;
};

}  // namespace ramify::detail
