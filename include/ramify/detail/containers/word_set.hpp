// A set of keys that fit in a machine word, for when only membership matters. The keys are in the table itself, so a
// look-up misses the cache once, where id_table misses twice. Linear probing, from a multiple of four slots.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/hash_range.hpp>
#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/containers/prefetch.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// A key that is nothing but up to 8 bytes.
template <class Key>
concept WordKey = sizeof(Key) <= 8 && HashedAsBytes<Key>;

class word_set {
public:
    // One to one, so it can stand for the key, and its top bits say where that belongs.
    template <WordKey Key>
    static std::uint64_t scramble(const Key& key) {
        std::uint64_t word = 0;
        std::memcpy(&word, &key, sizeof key);
        word *= 0x9E3779B97F4A7C15;
        return (word ^ word >> 32) * 0xD6E8FEB86659FD93;
    }

    explicit word_set(memory_budget& memory) : slots_(memory), old_(memory), memory_(&memory) {}

    void start(std::size_t expected) {
        old_.clear();
        slots_.assign_zeros(slots_for(expected));
        shift_ = 64 - std::countr_zero(slots_.size());
        has_zero_ = false;
    }

    // Gets ready to hold `count` words. If it is interrupted, call it again before using the set.
    void make_room(std::size_t count) {
        while (!old_.empty() || count > slots_.size() / 4 * 3) grow(count);
    }

    void prefetch(std::uint64_t word, bool to_write = false) const { detail::prefetch(&slots_[home(word)], to_write); }

    // Without a branch. Never true for a word that is missing, and seldom false for one that is there.
    [[nodiscard]] bool has_at_home(std::uint64_t word) const {
        const std::uint64_t* four = &slots_[home(word)];
        return std::min(std::min(four[0] ^ word, four[1] ^ word), std::min(four[2] ^ word, four[3] ^ word)) <
               std::uint64_t{word != 0};
    }

    // Whether the word is new.
    bool insert(std::uint64_t word) {
        if (word == 0) return !std::exchange(has_zero_, true);  // zero marks a free slot
        return std::exchange(slots_[slot_for(word)], word) == 0;
    }

    // Whether insert() would keep to the part of the table that belongs to this range.
    [[nodiscard]] bool stays_within(std::uint64_t word, const hash_range& range) const {
        for (std::size_t at = home(word); at < slots_.size() && range.covers(at / 4, shift_ + 2); at += 4) {
            if (slots_[at + 3] == 0) return true;
        }
        return false;
    }

    // Calls visit(key as a number) for each word. The factors undo those of scramble().
    void each_key(auto visit) const {
        if (has_zero_) visit(std::uint64_t{0});
        for (const buffer<std::uint64_t>* words : {&slots_, &old_}) {
            for (std::uint64_t word : *words) {
                word *= 0xCFEE444D8B59A89B;
                if (word != 0) visit((word ^ word >> 32) * 0xF1DE83E19937733D);
            }
        }
    }

private:
    [[nodiscard]] std::size_t slot_for(std::uint64_t word) const {
        std::size_t at = home(word);
        const std::uint64_t* four = &slots_[at];
        const auto passed = [&](std::size_t i) { return std::size_t{four[i] != 0} & std::size_t{four[i] != word}; };
        at += passed(0) * (1 + passed(1) * (1 + passed(2)));
        while (slots_[at] != 0 && slots_[at] != word) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    static std::size_t slots_for(std::size_t count) {
        return std::bit_ceil(std::max<std::size_t>(count / 3 * 4 + 4, 64));
    }

    [[nodiscard]] std::size_t home(std::uint64_t word) const {
        return static_cast<std::size_t>(word >> shift_) / 4 * 4;
    }

    [[gnu::noinline]] void grow(std::size_t count) {
        if (old_.empty()) {
            old_.assign_zeros(slots_for(count));
            old_.swap(slots_);
            shift_ = 64 - std::countr_zero(slots_.size());
        }
        while (!old_.empty()) {
            if (old_.back() != 0) insert(old_.back());
            old_.pop();
            if (old_.size() % 16384 == 1) allow_interruption();
        }
        old_ = buffer<std::uint64_t>(*memory_);
    }

    buffer<std::uint64_t> slots_;
    buffer<std::uint64_t> old_;  // what has yet to be moved over, while growing
    memory_budget* memory_;
    int shift_ = 0;
    bool has_zero_ = false;
};

}  // namespace ramify::detail
