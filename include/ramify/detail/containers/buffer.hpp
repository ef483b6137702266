// A growing array for everything that a search stores. Unlike std::vector it is counted against the memory limit,
// and a large one of plain data grows in small steps without a copy, so that growth needs neither twice the memory
// nor a long pause. If it cannot grow it throws out_of_memory and is unchanged.
#pragma once

#include <ramify/detail/containers/chunk.hpp>
#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/platform/compiler.hpp>

#include <cstddef>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class T>
class buffer {
public:
    explicit buffer(memory_budget& memory) : memory_(&memory) {}
    buffer(const buffer&) = delete;
    buffer& operator=(const buffer&) = delete;
    buffer(buffer&& other) noexcept : memory_(other.memory_) { swap(other); }
    buffer& operator=(buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~buffer() { release(); }

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - data_); }
    [[nodiscard]] std::size_t capacity() const { return static_cast<std::size_t>(limit_ - data_); }
    [[nodiscard]] bool empty() const { return end_ == data_; }
    T* begin() { return data_; }
    T* end() { return end_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] const T* end() const { return end_; }
    T& operator[](std::size_t i) { return data_[i]; }
    const T& operator[](std::size_t i) const { return data_[i]; }
    T& back() { return end_[-1]; }
    [[nodiscard]] const T& back() const { return end_[-1]; }

    // After this, so many more elements can be added without fail.
    RAMIFY_INLINE void make_room(std::size_t more = 1) {
        if (static_cast<std::size_t>(limit_ - end_) < more) [[unlikely]] {
            grow(size() + more);
        }
    }

    // For one of very many buffers, most of which stay tiny: the first block is smaller than it would be.
    void begin_small() {
        if (data_ == nullptr) adopt(chunk::make(*memory_, 4 * sizeof(T), alignof(T)), 0);
    }

    // Builds T{args...} in place. The arguments must not be part of this buffer.
    template <class... Args>
    RAMIFY_INLINE T& add(Args&&... args) {
        if (end_ == limit_) [[unlikely]] {
            grow(size() + 1);
        }
        ::new (static_cast<void*>(end_)) T{std::forward<Args>(args)...};
        return *end_++;
    }

    // The element must not be part of this buffer.
    RAMIFY_INLINE T& push(T&& element) {
        make_room();
        std::construct_at(end_, std::move(element));
        return *end_++;
    }
    T& push(const T& element) { return push(T(element)); }

    // For threads that fill one buffer: after make_room, each builds its own elements past the end, and then they are
    // all counted at once.
    void build_at(std::size_t index, T&& element) { std::construct_at(data_ + index, std::move(element)); }
    void count_built(std::size_t count) { end_ += count; }

    void pop() { std::destroy_at(--end_); }
    void clear() { truncate(0); }
    void truncate(std::size_t count) {
        std::destroy(data_ + count, end_);
        end_ = data_ + count;
    }

    // Adds default elements until there are at least `count`.
    void fill_to(std::size_t count) {
        if (count <= size()) return;
        make_room(count - size());
        std::uninitialized_value_construct(end_, data_ + count);
        end_ = data_ + count;
    }

    // Replaces the contents by zeros. The old block goes before a new one comes; if that fails, this is left empty.
    void assign_zeros(std::size_t count)
        requires std::is_trivially_copyable_v<T>
    {
        const bool fresh = count > capacity();
        if (fresh) {
            if (count > most) throw out_of_memory{};
            const std::size_t more = chunk::round_up(count * sizeof(T)) - bytes_;
            if (more > memory_->room_for(more)) over_memory_limit();
            release();
            adopt(chunk::make(*memory_, count * sizeof(T), alignof(T)), 0);
        }
        if (count > 0 && !(fresh && chunk::mapped(bytes_)))
            std::memset(static_cast<void*>(data_), 0, count * sizeof(T));
        end_ = data_ + count;
    }

    void swap(buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(end_, other.end_);
        std::swap(limit_, other.limit_);
        std::swap(bytes_, other.bytes_);
        std::swap(memory_, other.memory_);
    }

private:
    static constexpr std::size_t most = std::numeric_limits<std::size_t>::max() / 4 / sizeof(T);
    static constexpr bool relocatable =
        std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

    [[nodiscard]] chunk held() const { return {static_cast<void*>(data_), bytes_}; }

    void adopt(chunk room, std::size_t count) {
        data_ = static_cast<T*>(room.data);
        end_ = data_ + count;
        limit_ = data_ + room.bytes / sizeof(T);
        bytes_ = room.bytes;
    }

    void release() {
        if (data_ == nullptr) return;
        clear();
        chunk::release(*memory_, held(), alignof(T));
        adopt({}, 0);
    }

    [[gnu::noinline]] void grow(std::size_t needed) {
        if (needed > most) throw out_of_memory{};
        const chunk old = held();
        if constexpr (relocatable) {
            adopt(chunk::grow(*memory_, old, size() * sizeof(T), needed * sizeof(T), alignof(T)), size());
        } else {
            buffer larger(*memory_);
            larger.adopt(chunk::make(*memory_, chunk::doubled(old, needed * sizeof(T)), alignof(T)), 0);
            larger.end_ = std::uninitialized_move(data_, end_, larger.data_);
            swap(larger);
        }
    }

    T* data_ = nullptr;
    T* end_ = nullptr;
    T* limit_ = nullptr;
    std::size_t bytes_ = 0;
    memory_budget* memory_;
};

}  // namespace ramify::detail
