// One rank's share of a bit for each index that a model's rank() can give. Each run of as many indices as there are
// ranks is dealt out among them, beginning at a hashed one, so that neither is a bit wasted nor does a pattern matter.
// A wide layer can be kept as bits too, instead of as states.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/memory.hpp>
#include <ramify/mpi/detail/mail.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace ramify::detail::distributed {

class dealt_bits {
public:
    dealt_bits(meter& memory, const channel& ranks)
        : seen_(memory), this_layer_(memory), next_layer_(memory), parts_(ranks.size()), own_(ranks.rank()) {}

    void start(std::size_t indices) { seen_.assign_zeros(indices / parts_ / 64 + 1); }

    [[nodiscard]] rank_id owner(std::size_t index) const {
        const std::size_t turned = index % parts_ + owner_of(bit_for(index), parts_);
        return static_cast<rank_id>(turned < parts_ ? turned : turned - parts_);
    }

    [[nodiscard]] std::size_t bit_for(std::size_t index) const { return index / parts_; }
    void prefetch(std::size_t bit) const { detail::prefetch(&seen_[bit / 64]); }

    // Whether it is new.
    bool insert(std::size_t bit) {
        const std::uint64_t mask = std::uint64_t{1} << bit % 64;
        if ((seen_[bit / 64] & mask) != 0) return false;
        seen_[bit / 64] |= mask;
        if (keeping_) next_layer_[bit / 64] |= mask;
        return true;
    }

    // The children of a layer of this size are kept here if that is worth a pass over all the bits.
    void begin_layer(std::size_t size) {
        this_layer_.swap(next_layer_);
        cursor_ = 0;
        keeping_ = false;
        if (size <= seen_.size() / 8) return;
        if (next_layer_.empty()) next_layer_.assign_zeros(seen_.size());
        keeping_ = true;
    }

    [[nodiscard]] bool keeping() const { return keeping_; }

    // The next index of a layer that was kept here. Once all are taken, its bits are clear for the layer after next.
    std::size_t take() {
        while (this_layer_[cursor_] == 0) ++cursor_;
        std::uint64_t& word = this_layer_[cursor_];
        const std::size_t bit = 64 * cursor_ + static_cast<std::size_t>(std::countr_zero(word));
        word &= word - 1;
        return bit * parts_ + (own_ + parts_ - owner_of(bit, parts_)) % parts_;
    }

private:
    buffer<std::uint64_t> seen_;
    buffer<std::uint64_t> this_layer_;
    buffer<std::uint64_t> next_layer_;
    std::size_t parts_;
    std::size_t own_;
    std::size_t cursor_ = 0;
    bool keeping_ = false;
};

}  // namespace ramify::detail::distributed
