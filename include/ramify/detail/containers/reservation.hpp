// For what a search builds for its result, in the standard containers: a share of the memory limit, and growth that
// fails as a buffer's does.
#pragma once

#include <ramify/detail/containers/memory_budget.hpp>

#include <cstddef>
#include <new>
#include <utility>

namespace ramify::detail {

class reservation {
public:
    explicit reservation(memory_budget& memory) : memory_(&memory) {}
    reservation(const reservation&) = delete;
    reservation& operator=(const reservation&) = delete;
    reservation(reservation&& other) noexcept
        : memory_(other.memory_),
          bytes_(std::exchange(other.bytes_, 0)),
          promised_(std::exchange(other.promised_, 0)) {}
    reservation& operator=(reservation&& other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(bytes_, other.bytes_);
        std::swap(promised_, other.promised_);
        return *this;
    }
    ~reservation() {
        if (bytes_ == 0) return;
        memory_->promised -= promised_;
        memory_->remove(bytes_);
    }

    // For what is yet to be built.
    void at_least(std::size_t bytes) {
        if (bytes <= bytes_) return;
        memory_->add(bytes - bytes_);
        memory_->promised += bytes - bytes_;
        promised_ += bytes - bytes_;
        bytes_ = bytes;
    }

    // For a vector or a path that has no room to spare. The bytes stay counted wherever it goes.
    template <class Items>
    void reserve(Items& items, std::size_t count) {
        constexpr std::size_t each = sizeof(typename Items::value_type);
        if (count <= items.size()) return;
        if (count > memory_->room() / each) over_memory_limit();
        const std::size_t bytes = (count - items.size()) * each + overhead;
        memory_->add(bytes, [&] {
            try {
                items.reserve(count);
                return true;
            } catch (const std::bad_alloc&) {
                return false;
            }
        });
        bytes_ += bytes;
    }

private:
    static constexpr std::size_t overhead = 2 * sizeof(void*);  // of the allocator, for each block

    memory_budget* memory_;
    std::size_t bytes_ = 0;
    std::size_t promised_ = 0;  // of those
};

}  // namespace ramify::detail
