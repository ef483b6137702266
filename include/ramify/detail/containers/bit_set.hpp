// A bit for each rank. It remembers which blocks of bits were written, so that emptying it for another search takes
// time in proportion to the last search and not to the ranks.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/prefetch.hpp>
#include <ramify/detail/platform/atomics.hpp>

namespace ramify::detail {

class bit_set {
public:
    // Types of their own, so that the compiler knows that writing them changes nothing else.
    enum class word : std::uint64_t {};
    enum class flag : std::uint8_t {};

    explicit bit_set(memory_budget& memory) : words_(memory), written_(memory) {}

    // Leaves so many bits, none of them set.
    void reset(std::size_t bits) {
        if (words_.size() == bits / 64 + 1 && words_.size() > block_words && !written_.empty()) return clear_written();
        written_.clear();
        words_.assign_zeros(bits / 64 + 1);
        if (words_.size() > block_words) written_.assign_zeros(words_.size() / block_words + 1);
    }

    // Makes sure that there is such a bit. Only a set that was reset to none can grow.
    void extend(std::size_t bit) { words_.fill_to(bit / 64 + 1); }

    [[nodiscard]] std::size_t word_count() const { return words_.size(); }
    [[nodiscard]] std::uint64_t word_at(std::size_t index) const { return static_cast<std::uint64_t>(words_[index]); }
    [[nodiscard]] bool test(std::size_t bit) const { return (word_at(bit / 64) >> bit % 64 & 1) != 0; }
    void prefetch(std::size_t bit) const { detail::prefetch(&words_[bit / 64]); }

    // After expect_writers(), threads may write different words at once.
    RAMIFY_INLINE void set_word(std::size_t index, std::uint64_t bits) {
        words_[index] = word{bits};
        if (!written_.empty()) written_[index / block_words] = flag{1};
    }

    // Returns whether the bit is new.
    RAMIFY_INLINE bool insert(std::size_t bit) {
        const std::uint64_t before = word_at(bit / 64);
        set_word(bit / 64, before | mask_of(bit));
        return (before & mask_of(bit)) == 0;
    }

    void erase(std::size_t bit) { words_[bit / 64] = word{word_at(bit / 64) & ~mask_of(bit)}; }

    // Sets bits in as few instructions as can be. If `Shared`, several threads may do so at once.
    template <bool Shared>
    struct writer {
        word* words;

        [[nodiscard]] bool test(std::size_t bit) const {
            return (static_cast<std::uint64_t>(words[bit / 64]) >> bit % 64 & 1) != 0;
        }

        RAMIFY_INLINE void set(std::size_t bit) const {
            if constexpr (Shared) {
                auto* target = reinterpret_cast<std::uint64_t*>(&words[bit / 64]);
                if ((load_relaxed(*target) & mask_of(bit)) != 0) return;
                or_relaxed(*target, mask_of(bit));
            } else {
                words[bit / 64] = word{static_cast<std::uint64_t>(words[bit / 64]) | mask_of(bit)};
            }
        }
    };

    // Call before writers set bits: they do not say which blocks they write.
    void expect_writers() { written_.clear(); }

    template <bool Shared>
    writer<Shared> make_writer() {
        return {words_.begin()};
    }

    // Calls visit(bit) for each bit of a word that is set.
    template <class Visit>
    static void each_in(std::size_t index, std::uint64_t bits, Visit visit) {
        for (; bits != 0; bits &= bits - 1) visit(64 * index + static_cast<unsigned>(std::countr_zero(bits)));
    }

private:
    static constexpr std::size_t block_words = 256;

    static std::uint64_t mask_of(std::size_t bit) { return std::uint64_t{1} << bit % 64; }

    void clear_written() {
        for (std::size_t block = 0; block < written_.size(); ++block) {
            if (std::exchange(written_[block], flag{}) == flag{}) continue;
            const std::size_t first = block * block_words;
            std::fill(words_.begin() + first, words_.begin() + std::min(first + block_words, words_.size()), word{});
        }
    }

    buffer<word> words_;
    buffer<flag> written_;  // for each block; empty if there is only one, or if any may have been written
};

}  // namespace ramify::detail
