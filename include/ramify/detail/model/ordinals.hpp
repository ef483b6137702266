// Numbers the children of one state. A path is played again without a bound, so a child's ordinal must not depend on
// which others bound_after() has cut. For a model with that hook, it is therefore each call of emit.wants that uses up
// an ordinal, and the child of that move gets it whenever it is emitted.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <ramify/detail/model/optional.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/error.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Move>
class reserving_ordinals {
public:
    std::uint32_t count = 0;

    // Call when a move has been asked about.
    RAMIFY_INLINE void reserve(const Move& how, bool wanted) {
        ++count;
        if (!wanted) return;
        if (last_is_ == status::wanted) [[unlikely]] {
            if (comparable<Move>()) earlier_ = appended(std::move(earlier_), *last_, last_ordinal_);
        }
        last_ = how;
        last_ordinal_ = count - 1;
        last_is_ = status::wanted;
    }

    // The ordinal that was reserved for a move that is being emitted, if there is one.
    RAMIFY_INLINE plain_optional<std::uint32_t> claim(const Move& how) {
        if (earlier_) [[unlikely]] {
            if (const auto found = take_out(*earlier_, how)) return found;
        }
        if (last_is_ == status::none || !same(*last_, how)) return {};
        if (last_is_ == status::emitted) fail("under bound_after, a wanted move has one child");
        last_is_ = comparable<Move>() ? status::emitted : status::none;
        return last_ordinal_;
    }

private:
    enum class status : std::uint32_t { none, wanted, emitted };
    using list = std::vector<std::pair<Move, std::uint32_t>>;

    // Moves that cannot be compared are taken to be emitted right after they are asked about.
    static bool same([[maybe_unused]] const Move& a, [[maybe_unused]] const Move& b) {
        if constexpr (comparable<Move>()) {
            return same_key(a, b);
        } else {
            return true;
        }
    }

    // It takes no references, so that its caller can stay in registers.
    [[gnu::noinline]] static std::unique_ptr<list> appended(std::unique_ptr<list> earlier, Move how,
                                                            std::uint32_t ordinal) {
        if (!earlier) earlier = std::make_unique<list>();
        earlier->emplace_back(std::move(how), ordinal);
        return earlier;
    }

    [[gnu::noinline]] static plain_optional<std::uint32_t> take_out(list& earlier, const Move how) {
        const auto found = std::ranges::find_if(earlier, [&](const auto& each) { return same(each.first, how); });
        if (found == earlier.end()) return {};
        const std::uint32_t ordinal = found->second;
        earlier.erase(found);
        return ordinal;
    }

    status last_is_ = status::none;
    std::uint32_t last_ordinal_ = 0;
    maybe<Move> last_{};
    std::unique_ptr<list> earlier_;  // wanted, and not yet emitted when another move was
};

// Without bound_after(), nothing is reserved.
struct plain_ordinals {
    std::uint32_t count = 0;

    static void reserve(const auto& /*how*/, bool /*wanted*/) {}
    static plain_optional<std::uint32_t> claim(const auto& /*how*/) { return {}; }
};

}  // namespace ramify::detail
