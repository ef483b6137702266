// Data on its way to other ranks. There is a send buffer for each rank; once one is full, all are exchanged.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <ramify/detail/model/saving.hpp>
#include <ramify/mpi/detail/channel.hpp>
#include <type_traits>
#include <vector>

namespace ramify::detail::distributed {

// What every rank says, by rank.
template <Readable T>
std::vector<T> gather(channel& ranks, const T& own) {
    std::vector<std::byte> bytes;
    writer out(bytes);
    out(own);
    std::vector<T> all;
    all.reserve(ranks.size());
    const std::vector<message> copies(ranks.size(), bytes);
    for (const message each : ranks.exchange(copies)) all.push_back(reader(each).read<T>());
    return all;
}

inline bool on_any_rank(channel& ranks, bool own) { return std::ranges::count(gather(ranks, int{own}), 1) > 0; }

// Reads a field if it was `Sent`. Otherwise the receiver has `known` it all along.
template <bool Sent, class T>
T read_or([[maybe_unused]] reader& in, [[maybe_unused]] const auto& known) {
    if constexpr (Sent) {
        return in.read<T>();
    } else {
        return static_cast<T>(known);
    }
}

// What is going to one rank, as a `reader` expects it. Plain data is copied straight in, and an empty field is left
// out.
class send_buffer {
public:
    [[nodiscard]] message contents() const { return {bytes_.data(), used_}; }
    void clear() { used_ = 0; }

    template <class Model>
    RAMIFY_INLINE void put_state([[maybe_unused]] const Model& model, const typename Model::state& s) {
        if constexpr (saved_as_bytes<Model>) {
            put_bytes(&s, sizeof s);
        } else {
            put_written([&](writer& out) { save_state(model, out, s); });
        }
    }

    template <Savable T>
    RAMIFY_INLINE void put([[maybe_unused]] const T& field) {
        if constexpr (!SavedAsBytes<T>) {
            put_written([&](writer& out) { out(field); });
        } else if constexpr (!std::is_empty_v<T>) {
            put_bytes(&field, sizeof field);
        }
    }

private:
    RAMIFY_INLINE void put_bytes(const void* data, std::size_t size) {
        if (bytes_.size() - used_ < size) [[unlikely]] {
            grow(used_ + size);
        }
        std::memcpy(bytes_.data() + std::exchange(used_, used_ + size), data, size);
    }

    void put_written(const std::invocable<writer&> auto& write) {
        scratch_.clear();
        writer out(scratch_);
        write(out);
        if (!scratch_.empty()) put_bytes(scratch_.data(), scratch_.size());
    }

    [[gnu::noinline]] void grow(std::size_t needed) {
        bytes_.reserve(needed + needed / 8 + 1024);
        bytes_.resize(bytes_.capacity());
    }

    std::vector<std::byte> bytes_;
    std::vector<std::byte> scratch_;
    std::size_t used_ = 0;
};

class send_buffers {
public:
    explicit send_buffers(channel& ranks) : ranks_(&ranks), buffers_(ranks.size()), out_(ranks.size()) {}

    // Chooses when a buffer is full, and returns about how much memory the send and receive buffers take.
    std::size_t fit(std::size_t memory_limit, std::size_t most_states) {
        const std::size_t in_all = std::min<std::size_t>(256 << 10, most_states / 64);  // small beside a bit a state
        constexpr std::size_t worth_a_message = 4 << 10;
        const std::size_t count = buffers_.size();
        full_at_ = std::min(std::max(in_all / count, worth_a_message), memory_limit / 16 / count + 1);
        return 2 * count * (full_at_ + full_at_ / 8);
    }

    [[nodiscard]] bool full() const { return full_; }
    send_buffer& operator[](rank_id to) { return buffers_[to]; }

    RAMIFY_INLINE void put(rank_id to, const Savable auto&... fields) {
        (buffers_[to].put(fields), ...);
        if (buffers_[to].contents().size() >= full_at_) full_ = true;
    }

    // On all ranks. Calls take(reader&, sender) until all that came is read, in an order that depends on nothing but
    // what was sent. It must put nothing into the buffers.
    void exchange(std::invocable<reader&, rank_id> auto take) {
        std::ranges::transform(buffers_, out_.begin(), &send_buffer::contents);
        for (send_buffer& each : buffers_) each.clear();
        full_ = false;
        rank_id sender = 0;
        for (const message each : ranks_->exchange(out_)) {
            for (reader in(each); in.left() > 0;) take(in, sender);
            ++sender;
        }
    }

private:
    channel* ranks_;
    std::vector<send_buffer> buffers_;
    std::vector<message> out_;
    std::size_t full_at_ = 1;
    bool full_ = false;
};

}  // namespace ramify::detail::distributed
