// States, keys, moves and values as bytes and back, for checkpoints and MPI. Numbers are in the machine's own order.
// A container is a 64-bit count and its elements, an optional a flag and its value, anything else its parts in turn.
#pragma once

#include <ramify/detail/key.hpp>
#include <ramify/detail/model.hpp>
#include <ramify/detail/savable.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <memory>
#include <new>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify::detail {

// Calls visit(part) for each element of an array or a tuple, or each field of a struct.
template <class T, class Visit>
void each_part(const T& whole, Visit visit) {
    const auto all = [&](const auto&... part) { (visit(part), ...); };
    if constexpr (FixedRange<T>) {
        for (const auto& part : whole) visit(part);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        std::apply(all, whole);
    } else {
        with_fields(whole, all);
    }
}

template <class T>
concept HasParts = FixedRange<T> || Transparent<T>;

template <class R>
concept Block = std::ranges::contiguous_range<R> && SavedAsBytes<element_t<R>>;

// What `out` is in save(out). It takes things apart, and hands `Self` the pieces that are saved as bytes.
template <class Self>
class saver {
public:
    saver() = default;
    saver(const saver&) = delete;
    saver& operator=(const saver&) = delete;

    template <class... Things>
    void operator()(const Things&... things) {
        static_assert((Savable<Things> && ...),
                      "ramify: out was given a pointer, or something that needs a save(out) and load(in) of its own");
        (put(things), ...);
    }

protected:
    template <class T>
    void put(const T& thing) {
        constexpr saved_form form = saved_form_of<T>();
        auto& self = static_cast<Self&>(*this);
        if constexpr (form == saved_form::hooks) {
            thing.save(self);
        } else if constexpr (form == saved_form::bytes) {
            self.put_bytes(thing);
        } else if constexpr (form == saved_form::optional) {
            put(static_cast<bool>(thing));
            if (thing) put(*thing);
        } else if constexpr (form == saved_form::container) {
            put(static_cast<std::uint64_t>(std::ranges::distance(thing)));
            self.put_elements(thing);
        } else if constexpr (form != saved_form::none) {
            each_part(thing, [&](const auto& part) { put(part); });
        }
    }

    template <class R>
    void put_each(const R& range) {
        for (const auto& each : range) put<std::ranges::range_value_t<R>>(each);
    }
};

// Appends to `bytes`, which its owner may empty at any time.
class writer : public saver<writer> {
public:
    explicit writer(std::vector<std::byte>& bytes) : bytes_(bytes) {}

    void raw(const void* data, std::size_t size) {
        if (size == 0) return;
        bytes_.resize(bytes_.size() + size);
        std::memcpy(std::to_address(bytes_.end()) - size, data, size);
    }

private:
    friend saver;

    void put_bytes(const auto& thing) { raw(std::addressof(thing), sizeof thing); }

    template <class R>
    void put_elements(const R& range) {
        if constexpr (Block<R>) {
            raw(std::ranges::data(range), std::ranges::size(range) * sizeof(element_t<R>));
        } else {
            put_each(range);
        }
    }

    std::vector<std::byte>& bytes_;
};

// A hash of what a writer would be given, which depends neither on padding nor on the order of an unordered container.
class digest : public saver<digest> {
public:
    void raw(const void* data, std::size_t size) { hash_ = mix_bytes(hash_ + size, data, size); }
    [[nodiscard]] std::uint64_t value() const { return hash_; }

private:
    friend saver;

    template <class T>
    void put_bytes(const T& thing) {
        if constexpr (std::has_unique_object_representations_v<T>) {
            raw(std::addressof(thing), sizeof thing);
        } else if constexpr (std::floating_point<T>) {
            put(std::bit_cast<std::uint64_t>(static_cast<double>(thing)));
        } else if constexpr (HasParts<T>) {
            each_part(thing, [&](const auto& part) { put(part); });
        } else if constexpr (requires { std::hash<T>{}(thing); }) {
            put(std::hash<T>{}(thing));
        } else {  // where padding cannot be told from data, all is left out
#if __has_builtin(__builtin_clear_padding)
            T copy = thing;
            __builtin_clear_padding(std::addressof(copy));
            raw(std::addressof(copy), sizeof copy);
#endif
        }
    }

    template <class R>
    void put_elements(const R& range) {
        if constexpr (requires { typename R::hasher; }) {
            std::uint64_t sum = 0;
            for (const auto& each : range) {
                digest one;
                one(each);
                sum += one.value();
            }
            put(sum);
        } else {
            put_each(range);
        }
    }

    std::uint64_t hash_ = 0x13198A2E03707344;
};

// What `in` is in load(in). Whatever the bytes are, it stays inside them and allocates in proportion to them.
class reader {
public:
    explicit reader(std::span<const std::byte> bytes) : rest_(bytes) {}
    reader(const reader&) = delete;
    reader& operator=(const reader&) = delete;

    template <class... Things>
    void operator()(Things&&... things) {
        static_assert(
            ((std::is_lvalue_reference_v<Things> && !std::is_const_v<std::remove_reference_t<Things>>) && ...),
            "ramify: in takes variables to fill, so load(in) is not const");
        static_assert((Savable<Things> && ...),
                      "ramify: in was given a pointer, or something that needs a save(out) and load(in) of its own");
        (get(things), ...);
    }

    template <class T>
    [[nodiscard]] T read() {
        if constexpr (SavedAsBytes<T>) {
            alignas(T) std::array<std::byte, sizeof(T)> bytes;
            raw(bytes.data(), sizeof(T));
            T& thing = *std::launder(reinterpret_cast<T*>(bytes.data()));
            check_flags(thing);  // before it is copied
            return std::move(thing);
        } else {
            T thing{};
            (*this)(thing);
            return thing;
        }
    }

    void raw(void* data, std::size_t size) {
        if (size > left()) damaged();
        if (size > 0) std::memcpy(data, rest_.data(), size);
        rest_ = rest_.subspan(size);
    }

    // Reads how many things follow, each of at least `least_bytes`.
    [[nodiscard]] std::size_t count(std::size_t least_bytes = 1) {
        const auto things = read<std::uint64_t>();
        if (things > left() / least_bytes) damaged();
        return static_cast<std::size_t>(things);
    }

    [[nodiscard]] std::size_t left() const { return rest_.size(); }

private:
    [[noreturn]] static void damaged() { fail("the saved data is damaged, or load() does not read what save() wrote"); }

    // Merely looking at a bool that is neither 0 nor 1 is undefined.
    template <class T>
    static void check_flags(const T& thing) {
        if constexpr (std::same_as<T, bool>) {
            if (*reinterpret_cast<const unsigned char*>(&thing) > 1) damaged();
        } else if constexpr (HasParts<T>) {
            each_part(thing, [](const auto& part) { check_flags(part); });
        }
    }

    template <class T>
    void get(T& thing) {
        constexpr saved_form form = saved_form_of<T>();
        if constexpr (form == saved_form::hooks) {
            thing.load(*this);
        } else if constexpr (form == saved_form::bytes) {
            raw(std::addressof(thing), sizeof thing);
            check_flags(thing);
        } else if constexpr (form == saved_form::optional) {
            get_optional(thing);
        } else if constexpr (form == saved_form::container) {
            get_elements(thing);
        } else if constexpr (form != saved_form::none) {
            each_part(thing, [&]<class Part>(const Part& part) {
                // A reference to a bit-field is one to a copy, which it would be no use to fill.
                if (form == saved_form::fields && !inside(thing, part)) {
                    fail("a struct with bit-fields or references needs save(out) and load(in)");
                }
                get(const_cast<Part&>(part));
            });
        }
    }

    static bool inside(const auto& whole, const auto& part) {
        const auto address = [](const auto& of) { return reinterpret_cast<std::uintptr_t>(std::addressof(of)); };
        return address(part) - address(whole) < sizeof whole;
    }

    template <class T>
    void get_optional(T& thing) {
        using content = std::remove_cvref_t<decltype(*thing)>;
        thing.reset();
        if (!read<bool>()) return;
        if constexpr (is_optional<T>) {
            thing.emplace(read<content>());
        } else {
            thing = std::make_unique<content>(read<content>());
        }
    }

    template <class R>
    void get_elements(R& range) {
        using element = element_t<R>;
        const std::size_t size = count(SavedAsBytes<element> ? sizeof(element) : 1);
        if constexpr (requires { range.max_size(); }) {
            if (size > range.max_size()) damaged();
        }
        range.clear();
        if constexpr (Block<R> && std::default_initializable<element> && requires { range.resize(size); }) {
            range.resize(size);
            raw(std::ranges::data(range), size * sizeof(element));
            for (const element& each : range) check_flags(each);
        } else {
            for (std::size_t i = 0; i < size; ++i) range.insert(range.end(), read<element>());
        }
    }

    std::span<const std::byte> rest_;
};

// ---- The state that drivers see ----

template <class Model>
inline constexpr bool can_save = (Model::has_save || Savable<typename Model::given_state>) &&
                                 (!Model::move_only || std::default_initializable<typename Model::given_state>) &&
                                 (Model::rule_facts::memory == history::none || Readable<typename Model::move>);

template <class Model>
inline constexpr bool saved_as_bytes =
    !Model::has_save && std::same_as<typename Model::state, typename Model::user_state> &&
    SavedAsBytes<typename Model::user_state>;

template <class Model, class Out>
void save_user_state(const Model& model, Out& out, const typename Model::given_state& s) {
    if constexpr (Model::has_save) {
        model.caller().template call<save_hook>(s, out);
    } else {
        out(s);
    }
}

// What a state is read into: a copy of the start where there can be one, since a state needs no default constructor.
template <class Model>
typename Model::given_state blank_state([[maybe_unused]] const Model& model) {
    if constexpr (Model::move_only) {
        return {};
    } else {
        return model.start_state();
    }
}

template <class Model>
typename Model::user_state load_user_state(const Model& model, reader& in) {
    using user_state = typename Model::user_state;
    if constexpr (!Model::has_save && SavedAsBytes<user_state>) {
        return in.read<user_state>();
    } else {
        auto s = blank_state(model);
        if constexpr (Model::has_save) {
            model.caller().template call<load_hook>(s, in);
        } else {
            in(s);
        }
        return s;
    }
}

// `out` is a writer or a digest.
template <class Model, class Out>
void save_state(const Model& model, Out& out, const typename Model::state& s) {
    if constexpr (std::same_as<Out, digest>) out(model.hash(s));  // in case the digest cannot see into the state
    save_user_state(model, out, Model::view(s));
    if constexpr (Model::rule_facts::memory != history::none) {
        out(static_cast<bool>(s.last));
        if (!s.last) return;
        out(*s.last);
        if constexpr (Model::rule_facts::memory == history::state) save_user_state(model, out, s.previous.value());
    }
}

template <class Model>
typename Model::state load_state(const Model& model, reader& in) {
    auto s = Model::begin_at(load_user_state(model, in));
    if constexpr (Model::rule_facts::memory != history::none) {
        if (!in.read<bool>()) return s;
        s.last = in.read<typename Model::move>();
        if constexpr (Model::rule_facts::memory == history::state) s.previous = load_user_state(model, in);
    }
    return s;
}

}  // namespace ramify::detail
