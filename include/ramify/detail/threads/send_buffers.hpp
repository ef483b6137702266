// Where one part of a round lists its children for the threads that own them.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/hash_range.hpp>
#include <ramify/detail/containers/prefetch.hpp>
#include <ramify/detail/platform/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ramify::detail {

struct child_reference {
    std::uint64_t code;   // a hash, or a rank
    std::uint32_t index;  // of the child, in its part
};

class alignas(64) send_buffers {
public:
    explicit send_buffers(memory_budget& memory) : memory_(&memory) {}

    // See hash_range.hpp for `scattered`.
    void open(std::size_t owners, bool scattered) {
        grow_to(lists_, owners, [&] { return list_type(*memory_); });
        for (buffer<child_reference>& list : lists_) list.clear();
        owners_ = owners;
        scattered_ = scattered;
    }

    RAMIFY_INLINE void send(std::uint64_t code, std::size_t index) {
        buffer<child_reference>& list =
            lists_[scattered_ ? scattered_owner_of(code, owners_) : owner_of(code, owners_)];
        prefetch_to_append(list.end());
        list.add(code, static_cast<std::uint32_t>(index));
    }

    void send_from(const auto& batch, std::size_t first) {
        for (std::size_t i = first; i < batch.size(); ++i) send(batch[i].code, i);
    }

    [[nodiscard]] std::span<const child_reference> to(std::size_t owner) const {
        return {lists_[owner].begin(), lists_[owner].end()};
    }

private:
    // Each on a cache line of its own, since those of two threads may lie side by side.
    struct alignas(64) list_type : buffer<child_reference> {
        using buffer::buffer;
    };

    std::vector<list_type> lists_;
    std::size_t owners_ = 1;
    bool scattered_ = false;
    memory_budget* memory_;
};

}  // namespace ramify::detail
