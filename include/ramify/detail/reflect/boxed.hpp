// Drivers copy states. One that cannot be copied is put in a box that its copies share, and is never changed again.
// Hooks and paths show what is in the box.
#pragma once

#include <ramify/detail/reflect/key.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify::detail {

// A std::vector claims that it can be copied whatever it holds, and so does a struct around it: hence the look inside.
template <class T, int Room = 4>
consteval bool copies() {
    if constexpr (Room == 0 || !std::is_copy_constructible_v<T> || std::is_trivially_copyable_v<T>) {
        return std::is_copy_constructible_v<T>;
    } else {
        return all_types(part_types<T>(),
                         []<class Part>() { return copies<std::remove_all_extents_t<Part>, Room - 1>(); });
    }
}

template <class S>
class boxed {
public:
    boxed(S&& s) : content_(std::make_shared<S>(std::move(s))) {}  // NOLINT(google-explicit-constructor)

    // A box that does not keep the state alive, for a look-up.
    static boxed around(const S& s) { return boxed({std::shared_ptr<void>(), std::addressof(s)}, 0); }

    operator const S&() const { return *content_; }  // NOLINT(google-explicit-constructor)

    bool operator==(const boxed& other) const
        requires std::equality_comparable<S>
    {
        return *content_ == *other.content_;
    }

private:
    boxed(std::shared_ptr<const S> content, int /*unused*/) : content_(std::move(content)) {}

    std::shared_ptr<const S> content_;
};

// Lets the box be the key of a state that has no key() but a hash of its own. A smart pointer is left out, since its
// hash is that of an address.
template <std::equality_comparable S>
    requires(HasOwnHash<S> && !requires { typename S::element_type; })
std::size_t hash_value(const boxed<S>& box) {
    return hash_of<S>(box);
}

// What a problem and the drivers hold for a state.
template <class S>
using held_t = std::conditional_t<copies<S>(), S, boxed<S>>;

// What a hook is given for an argument.
template <class Arg, class Plain = std::remove_cvref_t<Arg>>
struct unboxed : std::type_identity<Arg&&> {};
template <class Arg, class S>
struct unboxed<Arg, boxed<S>> : std::type_identity<const S&> {};

template <class Arg>
using unboxed_t = typename unboxed<Arg>::type;

// Reads like a const std::vector<S>.
template <class S>
class boxed_path : std::vector<boxed<S>> {
    using boxes = std::vector<boxed<S>>;

public:
    using value_type = S;

    struct iterator {
        using value_type = S;
        using difference_type = std::ptrdiff_t;

        const S& operator*() const { return *at; }
        iterator& operator++() { return *this = {at + 1}; }
        iterator& operator--() { return *this = {at - 1}; }
        iterator operator++(int) { return {at++}; }
        iterator operator--(int) { return {at--}; }
        bool operator==(const iterator&) const = default;

        const boxed<S>* at = nullptr;
    };

    using boxes::assign, boxes::clear, boxes::empty, boxes::push_back, boxes::reserve, boxes::size;

    const S& operator[](std::size_t index) const { return at(index); }
    [[nodiscard]] const S& at(std::size_t index) const { return boxes::at(index); }
    [[nodiscard]] const S& front() const { return at(0); }
    [[nodiscard]] const S& back() const { return at(size() - 1); }
    [[nodiscard]] iterator begin() const { return {boxes::data()}; }
    [[nodiscard]] iterator end() const { return {boxes::data() + size()}; }
};

}  // namespace ramify::detail
