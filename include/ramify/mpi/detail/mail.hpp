// States on their way to the ranks that own them. There is a box for each rank; once one is full, all are exchanged.
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/model/saving.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/mpi/detail/channel.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace ramify::detail::distributed {

// What every rank says, by rank.
template <class T>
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

// Mixed once more, so that the states of one rank still spread over the whole of its table.
inline rank_id owner_of(std::uint64_t hash, std::size_t ranks) {
    return static_cast<rank_id>((mix(hash, 0xA0761D6478BD642F) >> 32) * ranks >> 32);
}

// What is going to one rank. Plain data is copied straight in.
class box {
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

    template <class T>
    RAMIFY_INLINE void put([[maybe_unused]] const T& field) {
        if constexpr (std::is_empty_v<T>) {
            return;
        } else if constexpr (SavedAsBytes<T>) {
            put_bytes(&field, sizeof field);
        } else {
            put_written([&](writer& out) { out(field); });
        }
    }

    RAMIFY_INLINE void put_bytes(const void* data, std::size_t size) {
        const std::size_t at = used_;
        if (bytes_.size() - at < size) [[unlikely]] {
            grow(at + size);
        }
        used_ = at + size;
        std::memcpy(bytes_.data() + at, data, size);
    }

private:
    void put_written(const auto& write) {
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

// What came from one rank, to be taken out in the order in which it was put in.
class letter {
public:
    letter(message contents, rank_id sender) : rest_(contents), sender_(sender) {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    [[nodiscard]] rank_id sender() const { return sender_; }

    template <class Model>
    RAMIFY_INLINE typename Model::state take_state([[maybe_unused]] const Model& model) {
        if constexpr (saved_as_bytes<Model> && std::is_trivially_copyable_v<typename Model::state>) {
            return take_bytes<typename Model::state>();
        } else {
            return take_read([&](reader& in) { return load_state(model, in); });
        }
    }

    template <class T>
    RAMIFY_INLINE T take() {
        if constexpr (std::is_empty_v<T>) {
            return {};
        } else if constexpr (SavedAsBytes<T> && std::is_trivially_copyable_v<T>) {
            return take_bytes<T>();
        } else {
            return take_read([](reader& in) { return in.read<T>(); });
        }
    }

private:
    template <class T>
    RAMIFY_INLINE T take_bytes() {
        if (rest_.size() < sizeof(T)) fail("load() must read just what save() wrote");
        std::array<std::byte, sizeof(T)> bytes;
        std::memcpy(bytes.data(), rest_.data(), sizeof(T));
        rest_ = rest_.subspan(sizeof(T));
        return std::bit_cast<T>(bytes);
    }

    auto take_read(const auto& read) {
        reader in(rest_);
        auto taken = read(in);
        rest_ = rest_.last(in.left());
        return taken;
    }

    message rest_;
    rank_id sender_;
};

class mail {
public:
    explicit mail(channel& ranks) : ranks_(&ranks), boxes_(ranks.size()), out_(ranks.size()), in_(ranks.size()) {}

    // Chooses the size of a box, and returns about how much memory the boxes take, coming and going.
    std::size_t fit(std::size_t memory_limit) {
        constexpr std::size_t batch = 256 << 10;
        constexpr std::size_t worth_a_message = 4 << 10;
        const std::size_t count = boxes_.size();
        box_size_ = std::min(std::max(batch / count, worth_a_message), memory_limit / 16 / count + 1);
        return 2 * count * (box_size_ + box_size_ / 8);
    }

    [[nodiscard]] bool full() const { return full_; }

    // fill(box&) puts in one parcel.
    template <class Fill>
    RAMIFY_INLINE void post(rank_id to, Fill fill) {
        box& chosen = boxes_[to];
        fill(chosen);
        if (chosen.contents().size() >= box_size_) full_ = true;
    }

    // Sends the boxes, each with a copy of this rank's report, and gives the reports of all. Then call deliver().
    template <class Report>
    std::vector<Report> exchange(const Report& own) {
        report_.clear();
        writer out(report_);
        out(own);
        for (std::size_t peer = 0; peer < boxes_.size(); ++peer) {
            boxes_[peer].put_bytes(report_.data(), report_.size());
            boxes_[peer].put(static_cast<std::uint32_t>(report_.size()));
            out_[peer] = boxes_[peer].contents();
            boxes_[peer].clear();
        }
        full_ = false;
        std::vector<Report> reports;
        reports.reserve(boxes_.size());
        for (message each : ranks_->exchange(out_)) {
            const auto length = letter(each.last(sizeof(std::uint32_t)), 0).take<std::uint32_t>();
            each = each.first(each.size() - sizeof length);
            in_[reports.size()] = each.first(each.size() - length);
            reports.push_back(reader(each.last(length)).read<Report>());
        }
        return reports;
    }

    // take(letter&) takes out one parcel, and posts none. The order depends on nothing but what was sent.
    template <class Take>
    void deliver(Take take) {
        for (std::size_t peer = 0; peer < in_.size(); ++peer) {
            for (letter from(in_[peer], static_cast<rank_id>(peer)); !from.empty();) take(from);
        }
    }

private:
    channel* ranks_;
    std::vector<box> boxes_;
    std::vector<message> out_;
    std::vector<message> in_;
    std::vector<std::byte> report_;
    std::size_t box_size_ = 1;
    bool full_ = false;
};

}  // namespace ramify::detail::distributed
