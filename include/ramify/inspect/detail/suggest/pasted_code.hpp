// Writes suggestions as members to paste into the state. The library cannot know the names of a struct's members, so
// the code binds them to names of its own.
#pragma once

#include <cctype>
#include <ramify/inspect/detail/suggest/integer_fields.hpp>
#include <ramify/inspect/detail/text.hpp>
#include <string>
#include <vector>

namespace ramify::detail {

using code_list = std::vector<std::string>;

inline std::string with_separator(const code_list& items, std::string_view separator = ", ") {
    return listed(items, separator, [](const std::string& item) { return item; });
}

inline std::string binding_code(const field_layout& layout, std::string_view object) {
    code_list names;
    for (std::size_t i = 0; i < layout.members.size(); ++i) names.push_back(field_layout::member_name(i));
    return joined({"const auto& [", with_separator(names), "] = ", object, ";"});
}

inline std::string hook_code(std::string_view name, const field_layout& layout, const code_list& parts) {
    const std::string value = parts.size() == 1 ? parts[0] : joined({"std::tuple{", with_separator(parts), "}"});
    if (parts.empty()) return joined({"auto ", name, "() const { return 0; }\n"});
    return joined({"auto ", name, "() const {\n    ", binding_code(layout, "*this"), "\n    return ", value, ";\n}\n"});
}

inline std::string field_code(const field_layout& layout, const field_roles& roles) {
    code_list key;
    code_list resources;
    for (std::size_t i = 0; i < layout.members.size(); ++i) {
        const field_layout::member& member = layout.members[i];
        code_list kept;
        for (std::size_t at = member.first; at < member.end; ++at) {
            const field_layout::field& field = layout.fields[at];
            if (roles[at] == field_role::key) kept.push_back(field.name);
            if (roles[at] == field_role::more) resources.push_back(field.name);
            if (roles[at] == field_role::less) resources.push_back(field.reversal + field.name);
        }
        if (member.copyable && kept.size() == member.end - member.first) kept = {field_layout::member_name(i)};
        key.insert(key.end(), kept.begin(), kept.end());
    }
    return hook_code("key", layout, key) + (resources.empty() ? "" : hook_code("resource", layout, resources));
}

// How a rule can name the moves of one type.
template <class Move>
struct move_code {
    static constexpr bool is_text = std::convertible_to<const Move&, std::string_view> && !std::is_pointer_v<Move>;
    static constexpr bool is_struct = integer_field_count<Move>() > 0;
    static constexpr bool possible = Index<Move> || is_text || is_struct;

    static std::string literal([[maybe_unused]] const Move& move) {
        if constexpr (std::same_as<Move, char>) {
            if (std::isalnum(static_cast<unsigned char>(move)) != 0) return {'\'', move, '\''};
        }
        if constexpr (std::is_enum_v<Move>) {
            return joined({"move_type(", number(move), ")"});
        } else if constexpr (Index<Move>) {
            return number(move);
        } else if constexpr (is_text) {
            return joined({"\"", escaped(move, "\"\\\n\t", {"\\\"", "\\\\", "\\n", "\\t"}), "\""});
        } else if constexpr (is_struct) {
            code_list numbers;
            list_numbers(move, numbers);
            return joined({"fields{", with_separator(numbers), "}"});
        } else {
            return {};
        }
    }

    // The beginning of the rule, after which `last` and `next` can be compared with a literal.
    static std::string opening(bool has_instance) {
        const std::string head = has_instance ? "[](const auto& /*instance*/, " : "[](";
        if (!is_struct) return head + "const move_type& last, const auto&, const move_type& next) {\n";
        const field_layout layout = field_layout::of<Move>();
        const std::string all =
            listed(layout.fields, ", ", [](const auto& each) { return "std::int64_t(" + each.name + ')'; });
        return joined({head, "const move_type& a, const auto&, const move_type& b) {\n",
                       "        using fields = std::array<std::int64_t, ", std::to_string(layout.fields.size()),
                       ">;\n        const auto of = [](const move_type& move) { ", binding_code(layout, "move"),
                       " return fields{", all, "}; };\n        const fields last = of(a), next = of(b);\n"});
    }

private:
    static std::string number(Index auto value) { return std::to_string(static_cast<std::int64_t>(value)); }

    template <class T>
    static void list_numbers(const T& value, code_list& numbers) {
        if constexpr (Index<T>) {
            numbers.push_back(number(value));
        } else {
            each_part(value, [&](const auto& part) { list_numbers(part, numbers); });
        }
    }
};

// The tests joined by ||, a few to a line.
inline std::string any_of_code(const code_list& tests) {
    constexpr std::size_t line_width = 80;
    code_list lines;
    for (const std::string& test : tests) {
        if (lines.empty() || lines.back().size() + test.size() > line_width) {
            lines.push_back(test);
        } else {
            lines.back() += " || " + test;
        }
    }
    return with_separator(lines, " ||\n            ");
}

// `pairs` is sorted by its first moves.
template <class Move>
std::string pair_code(const auto& pairs, bool is_exact, bool has_instance) {
    std::string code =
        joined({"static auto prunings() {\n    const auto redundant = ", move_code<Move>::opening(has_instance)});
    for (std::size_t i = 0; i < pairs.size();) {
        const std::string last = move_code<Move>::literal(pairs[i].first);
        code_list tests;
        for (; i < pairs.size() && move_code<Move>::literal(pairs[i].first) == last; ++i)
            tests.push_back("next == " + move_code<Move>::literal(pairs[i].second));
        code += joined({"        if (last == ", last, ") return ", any_of_code(tests), ";\n"});
    }
    return joined({code,
                   "        return false;\n    };\n    return std::tuple{ramify::skip_move(\"move-pairs\", ramify::",
                   is_exact ? "exact" : "heuristic", ", redundant)};\n}\n"});
}

}  // namespace ramify::detail
