// A plain struct of integers and arrays of them, seen as one row of numbered fields:
//
//     struct { int left; std::array<int, 2> stock; bool open; }
//     member       0         1                       2
//     field        0         1, 2                    3
#pragma once

#include <cstdint>
#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/reflect/shape.hpp>
#include <span>
#include <string>
#include <vector>

namespace ramify::detail {

// 0 unless T is an integer, an enumerator or an array of such.
template <class T>
consteval std::size_t integer_count() {
    if constexpr (std::is_array_v<T>) {
        return std::extent_v<T> * integer_count<std::remove_extent_t<T>>();
    } else if constexpr (HasShape<T, shape::array>) {
        return std::tuple_size_v<T> * integer_count<typename T::value_type>();
    } else {
        return Index<T> && sizeof(T) <= sizeof(std::int64_t);
    }
}

// 0 unless T is such a struct, or a pair or tuple of the same.
template <class T>
consteval std::size_t integer_field_count() {
    if constexpr (HasShape<T, shape::fields, shape::tuple>) {
        return []<class... Members>(parts<Members...>) {
            return ((integer_count<Members>() > 0) && ...) ? (integer_count<Members>() + ... + 0) : 0;
        }(part_types<T>());
    } else {
        return 0;
    }
}

// Writes the fields as numbers that are ordered as they are, and returns the end.
template <class T>
std::int64_t* read_integers(const T& value, std::int64_t* out) {
    if constexpr (!Index<T>) {
        each_part(value, [&](const auto& part) { out = read_integers(part, out); });
    } else if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof *out) {
        *out++ = static_cast<std::int64_t>(value ^ T{1} << 63);
    } else {
        *out++ = static_cast<std::int64_t>(value);
    }
    return out;
}

// How code can refer to the fields, once the members have been bound to the names m0, m1 and so on.
struct field_layout {
    struct field {
        std::string name;  // such as m1[0]
        char
            reversal;  // the operator that reverses its order without overflow; 0 for an enumerator, which is no amount
    };
    struct member {
        std::size_t first, end;  // its fields
        bool copyable;           // a built-in array is not
    };

    std::vector<field> fields;
    std::vector<member> members;

    template <class T>
    static field_layout of() {
        field_layout layout;
        if constexpr (integer_field_count<T>() > 0)
            [&]<class... Members>(parts<Members...>) { (layout.add_member<Members>(), ...); }(part_types<T>());
        return layout;
    }

    static std::string member_name(std::size_t index) { return 'm' + std::to_string(index); }

private:
    template <class T>
    void add_member() {
        const std::size_t first = fields.size();
        add_fields<T>(member_name(members.size()));
        members.push_back({first, fields.size(), !std::is_array_v<T>});
    }

    template <class T>
    void add_fields(const std::string& name) {
        if constexpr (Index<T>) {
            fields.push_back({name, std::is_enum_v<T> ? '\0' : std::same_as<T, bool> ? '!' : '~'});
        } else {
            using element = std::ranges::range_value_t<T>;
            for (std::size_t i = 0; i < integer_count<T>() / integer_count<element>(); ++i)
                add_fields<element>(name + '[' + std::to_string(i) + ']');
        }
    }
};

// What a search does with a field: it compares only states that agree in the key, ignores the field, or prefers more or
// less of it.
enum class field_role : char { key, ignored, more, less };
using field_roles = std::vector<field_role>;

inline bool is_resource(field_role role) { return role == field_role::more || role == field_role::less; }

// Whether a state with the fields `a` would make one with `b` needless.
inline bool covers(const field_roles& roles, const std::int64_t* a, const std::int64_t* b) {
    for (std::size_t i = 0; i < roles.size(); ++i) {
        if (a[i] != b[i] && roles[i] != field_role::ignored &&
            roles[i] != (a[i] > b[i] ? field_role::more : field_role::less))
            return false;
    }
    return true;
}

}  // namespace ramify::detail
