// The sentences in which suggest gives its evidence and its savings.
#pragma once

#include <ramify/inspect/detail/suggest/field_search.hpp>
#include <ramify/inspect/detail/suggest/pair_search.hpp>
#include <ramify/inspect/detail/suggest/savings.hpp>
#include <ramify/inspect/detail/text.hpp>
#include <string>

namespace ramify::detail {

inline std::string field_text(const field_layout& layout, std::size_t field) {
    return joined({"field ", std::to_string(field), " (", layout.fields[field].name, ")"});
}

inline std::string evidence_text(const field_evidence& evidence) {
    return joined({"  evidence: ", counted(evidence.pairs, "pair"), " of states, ", with_commas(evidence.followed),
                   " followed to a goal\n"});
}

inline std::string saving_text(const search_cost& before, const search_cost& after) {
    const auto depth = [](const search_cost& cost) { return cost.whole ? absent : cost.expanded.size(); };
    const std::size_t layers = std::min(depth(before), depth(after));
    const std::string part = layers == absent ? "" : " in the first " + counted(layers, "move");
    return joined({"  saving:   ", with_commas(before.expanded_beside(after)), " expansions become ",
                   with_commas(after.expanded_beside(before)), part, "\n"});
}

template <class V>
std::string fields_text(const field_layout& layout, const field_search<V>& found, const savings<V>& saved) {
    std::string text;
    for (std::size_t field = 0; field < found.roles.size(); ++field) {
        if (found.roles[field] == field_role::ignored)
            text += joined(
                {"The key can leave out ", field_text(layout, field), ".\n", evidence_text(found.evidence[field])});
    }
    if (!text.empty()) text += saving_text(saved.as_written, saved.with_key);
    const auto claim = [&](std::size_t field) {
        return joined(
            {found.roles[field] == field_role::more ? "More" : "Less", " is better in ", field_text(layout, field)});
    };
    for (const auto& [fields, before, after] : saved.taken) {
        for (const std::size_t field : fields)
            text += joined({claim(field), ".\n", evidence_text(found.evidence[field])});
        text += saving_text(before, after);
    }
    for (const auto& each : saved.too_slow) {
        for (const std::size_t field : each.fields)
            text += claim(field) + " too, but comparing it costs more than it saves.\n";
    }
    return text;
}

// Names the fields that were neither accepted nor refuted.
template <class V>
std::string undecided_text(const field_search<V>& found) {
    std::vector<std::size_t> fields;
    for (std::size_t field = 0; field < found.roles.size(); ++field) {
        if (found.roles[field] == field_role::key && !found.evidence[field].refuted) fields.push_back(field);
    }
    if (fields.empty() || found.exhaustive) return {};
    const std::string numbers = listed(fields, ", ", [](std::size_t field) { return std::to_string(field); });
    return joined({"There is too little evidence about ",
                   fields.size() == found.roles.size() ? "any field"
                   : fields.size() == 1                ? "field " + numbers
                                                       : "fields " + numbers,
                   ".\n"});
}

template <class V, class Move>
std::string pairs_text(const pair_search<V>& found, const std::vector<Move>& moves) {
    constexpr std::array kinds{" undo each other:", " equal one move:", " commute:"};
    constexpr std::size_t most_shown = 5;  // of each kind; the code to paste has them all
    std::array<std::string, kinds.size()> lists;
    std::array<std::size_t, kinds.size()> counts{};
    std::uint64_t skipped = 0;
    std::uint64_t least = endless;
    for (const auto& [numbers, each] : found.redundant) {
        const auto kind = static_cast<std::size_t>(each.kind);
        if (++counts[kind] <= most_shown) {
            lists[kind] += escaped(joined(
                {" (", value_text<Move>(moves[numbers.first]), ", ", value_text<Move>(moves[numbers.second]), ")"}));
        }
        skipped += each.states;
        least = std::min(least, each.states);
    }
    std::string text;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (counts[i] > most_shown) lists[i] += joined({" and ", counted(counts[i] - most_shown, "other pair")});
        if (counts[i] > 0) text += joined({"Moves that", kinds[i], lists[i], "\n"});
    }
    return joined({text, "  evidence: each pair at ", counted(least, "state"), " or more\n  saving:   ",
                   with_commas(skipped), " of ", with_commas(found.played), " children are not generated\n"});
}

}  // namespace ramify::detail
