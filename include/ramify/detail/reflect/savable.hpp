// Which types can be turned into bytes, and how. writer.hpp and reader.hpp do it.
#pragma once

#include <ramify/detail/reflect/shape.hpp>

namespace ramify::detail {

// Stands in for `out` and `in` when the signature of save() or load() is checked.
struct any_archive {
    any_archive(const any_archive&) = delete;
    void operator()(auto&&... /*unused*/) {}
};

// In order of preference. A `container` is emptied and filled again, and `parts` are fixed in number.
enum class saved_form { none, hooks, bytes, nullable, container, parts };

template <class T, int Depth = 0>
consteval saved_form saved_form_of();

template <class T>
concept Savable = saved_form_of<std::remove_cvref_t<T>>() != saved_form::none;

// Saved as exactly its sizeof(T) bytes.
template <class T>
concept SavedAsBytes = saved_form_of<std::remove_cvref_t<T>>() == saved_form::bytes;

// What a container is filled from: a map's pairs have constant keys.
template <class T>
struct fillable : std::type_identity<T> {};
template <class K, class V>
struct fillable<std::pair<const K, V>> : std::type_identity<std::pair<K, V>> {};
template <class R>
using element_t = typename fillable<std::ranges::range_value_t<R>>::type;

template <class T>
concept Refillable = requires(T& all, element_t<T> one) {
    all.clear();
    all.insert(all.end(), std::move(one));
};

// Whether a T can be read without one to read into.
template <class T, int Depth>
consteval bool made_from_bytes() {
    constexpr saved_form form = saved_form_of<T, Depth>();
    return form == saved_form::bytes || (form != saved_form::none && std::default_initializable<T>);
}

template <class T>
concept Readable = made_from_bytes<T, 0>();

// The form of a T that is made of these parts.
template <class T, int Depth, class... Parts>
consteval saved_form form_from(parts<Parts...> /*unused*/) {
    if (std::is_trivially_copyable_v<T> && ((saved_form_of<Parts, Depth>() == saved_form::bytes) && ...)) {
        return saved_form::bytes;
    }
    return ((saved_form_of<Parts, Depth>() != saved_form::none) && ...) ? saved_form::parts : saved_form::none;
}

template <class T, int Depth>
consteval saved_form saved_form_of() {
    // An address means nothing to another process, and a type that contains itself needs hooks.
    if constexpr (Depth == nesting_limit || HasShape<T, shape::pointer, shape::view>) {
        return saved_form::none;
    } else if constexpr (requires(const T& saved, T& loaded, any_archive& archive) {
                             saved.save(archive);
                             loaded.load(archive);
                         }) {
        return saved_form::hooks;
    } else if constexpr (HasShape<T, shape::nullable>) {
        using content = std::remove_cvref_t<decltype(*std::declval<T&>())>;
        return made_from_bytes<content, Depth + 1>() ? saved_form::nullable : saved_form::none;
    } else if constexpr (HasShape<T, shape::container> && Refillable<T>) {
        return made_from_bytes<element_t<T>, Depth + 1>() ? saved_form::container : saved_form::none;
    } else if constexpr (Product<T> || HasShape<T, shape::array>) {
        return form_from<T, Depth + 1>(part_types<T>());
    } else {
        return std::is_trivially_copyable_v<T> ? saved_form::bytes : saved_form::none;
    }
}

// An array or a plain struct, whose parts can be visited even if it is saved as bytes.
template <class T>
concept HasParts = HasShape<T, shape::array, shape::fields>;

// A container whose elements are saved in one piece.
template <class R>
concept Block = std::ranges::contiguous_range<R> && SavedAsBytes<element_t<R>>;

}  // namespace ramify::detail
