// Makes a state's children under the model's rules, counting each cut and noting what heuristic ones may have lost.
#pragma once

#include <ramify/detail/model/model.hpp>
#include <ramify/detail/model/ordinals.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/pruning.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// Whether the switches are read, or known to stand as they do by default.
enum class switching { read, defaults };

struct keep_all {
    bool operator()(const auto&... /*unused*/) const { return true; }
};

template <class Model>
class expander {
    using state = typename Model::state;
    using user_state = typename Model::user_state;
    using value = typename Model::value;
    using move = typename Model::move;
    using rule_list = typename Model::rule_list;

public:
    static constexpr std::size_t rule_count = std::tuple_size_v<rule_list>;

    // Everything that expanding changes, in one piece so that it can be put back.
    struct totals {
        std::array<stats::pruning, rule_count + 3> prunings;
        std::uint64_t generated = 0;
        typename Model::best_value lost;  // the best that a heuristic rule may have thrown away
    };
    totals counts;

    explicit expander(const Model& model) : model_(model), rules_(model.rules()) {
        any_rule([&](const auto& rule, stats::pruning& entry) {
            entry = {rule.name, rule.exact, rule.exact};
            return false;
        });
        duplicates().name = "duplicates";
        bound().name = "bound";
        dominance().name = "dominance";
    }

    stats::pruning& duplicates() { return counts.prunings[rule_count]; }
    stats::pruning& bound() { return counts.prunings[rule_count + 1]; }
    stats::pruning& dominance() { return counts.prunings[rule_count + 2]; }

    // The model's own rules are off unless they are exact and `rules_on`, or are named in the options.
    void set_switches(const options& chosen, bool rules_on) {
        detail::set_switches(counts.prunings, chosen, rules_on ? 0 : rule_count);
        note_switches();
    }

    // Call after changing a switch in `counts`.
    void note_switches() {
        at_defaults_ =
            !any_rule([](const auto& /*rule*/, const stats::pruning& entry) { return entry.on != entry.exact; });
    }

    // Calls work(a constant of type `switching`). A loop that is compiled for the default switches reads none.
    template <class Work>
    RAMIFY_INLINE void with_switches(Work work) {
        if constexpr (rule_count > 0) {
            if (!at_defaults_) return work(std::integral_constant<switching, switching::read>{});
        }
        work(std::integral_constant<switching, switching::defaults>{});
    }

    // Calls sink(state&& child, value, move, ordinal) for the children that the rules let through. The ordinal numbers
    // them. Under bound_after(), keep(evaluation) says whether a child is worth building.
    template <switching Switching = switching::read, class Sink, class Keep = keep_all>
    RAMIFY_INLINE void children(const state& s, const value& g, Sink sink, Keep keep = {}) {
        std::conditional_t<Model::has_bound_after, reserving_ordinals<move>, plain_ordinals> numbers;
        const auto edges = [&](auto wants, auto take) RAMIFY_INLINE { model_.edges(s, g, wants, take); };
        const auto worth_building = [&](const move& how, const auto&... edge) RAMIFY_INLINE {
            const bool wanted = passes(keep, s, g, how, edge...);
            numbers.reserve(how, wanted);
            return wanted;
        };
        allowed<Switching>(
            s, g, edges, worth_building, [&](const move& how, const value& edge, auto make) RAMIFY_INLINE {
                const plain_optional<std::uint32_t> reserved = numbers.claim(how);
                std::uint32_t ordinal = reserved || !Model::has_bound_after ? *reserved : numbers.count++;
                if constexpr (!Model::template has<successors_hook>) {  // then make() has all the work still to do
                    if (!passes(keep, s, g, how, edge)) return;
                }
                state&& child = Model::child(s, how, make);
                const value total = Model::add(g, edge);
                if (!survives<Switching>(child, total)) return;
                if (!Model::has_bound_after) ordinal = numbers.count++;
                sink(std::move(child), total, how, ordinal);
            });
        counts.generated += numbers.count;
    }

    // Calls sink(move, value after it) for the moves that the rules allow, without applying them.
    template <switching Switching = switching::read, class Sink, class Keep = keep_all>
    RAMIFY_INLINE void moves(const state& s, const value& g, Sink sink, Keep keep = {}) {
        const auto edges = [&](auto wants, auto take) RAMIFY_INLINE { model_.moves(s, g, wants, take); };
        allowed<Switching>(s, g, edges, keep_all{},
                           [&](const move& how, const value& edge, auto /*make*/) RAMIFY_INLINE {
                               if (passes(keep, s, g, how, edge)) return sink(how, Model::add(g, edge));
                               ++counts.generated;
                           });
    }

    // Applies the rules about states to a child that was made in place. False if one drops it.
    template <switching Switching = switching::read>
    RAMIFY_INLINE bool admits(state& child, const value& g) {
        const bool kept = survives<Switching>(child, g);
        counts.generated += kept;
        return kept;
    }

private:
    static constexpr bool small_move = std::is_trivially_copyable_v<move> && sizeof(move) <= 16 && comparable<move>();
    static constexpr bool remembers_approval = Model::rule_facts::any(rule_kind::skip_move) && small_move;

    RAMIFY_INLINE static bool is([[maybe_unused]] const auto& noted, [[maybe_unused]] const move& how) {
        if constexpr (requires { *noted; }) {
            return noted && same_key(*noted, how);
        } else {
            return false;
        }
    }

    // Asks bound_after(), if there is one and the edge's value is known.
    template <class Keep, class... Edge>
    RAMIFY_INLINE bool passes([[maybe_unused]] Keep& keep, [[maybe_unused]] const state& s,
                              [[maybe_unused]] const value& g, [[maybe_unused]] const move& how,
                              [[maybe_unused]] const Edge&... edge) const {
        if constexpr (Model::has_bound_after && !std::same_as<Keep, keep_all> &&
                      (!Model::valued || sizeof...(Edge) > 0)) {
            return keep(model_.evaluate_after(s, how, Model::add(g, value{edge...})));
        } else {
            return true;
        }
    }

    // Calls visit(rule, its entry) in order until one returns true.
    template <class Visit>
    RAMIFY_INLINE bool any_rule([[maybe_unused]] Visit visit) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) RAMIFY_INLINE {
            return (visit(std::get<I>(rules_), counts.prunings[I]) || ...);
        }(std::make_index_sequence<rule_count>{});
    }

    // The same over the rules of one kind that are on.
    template <switching Switching, rule_kind Kind, class Visit>
    RAMIFY_INLINE bool any_active([[maybe_unused]] Visit visit) {
        return any_rule(
            [&]<class Rule>([[maybe_unused]] const Rule& rule, [[maybe_unused]] stats::pruning& entry) RAMIFY_INLINE {
                if constexpr (Rule::kind != Kind || (Switching == switching::defaults && !Rule::exact)) {
                    return false;
                } else {
                    return (Switching == switching::defaults || entry.on) && visit(rule, entry);
                }
            });
    }

    // Calls a rule with the history that it asks for. There must be one: see `applies`.
    template <class Rule, class Self, class... Rest>
    RAMIFY_INLINE decltype(auto) ask(const Rule& rule, Self& s, const Rest&... rest) const {
        constexpr history wanted = history_of<typename Model::problem_type, Rule>();
        const auto& caller = model_.caller();
        // NOLINTBEGIN(bugprone-unchecked-optional-access)
        if constexpr (wanted == history::none) {
            return caller.invoke(rule.function, Model::view(s), rest...);
        } else if constexpr (wanted == history::move) {
            return caller.invoke(rule.function, std::as_const(*s.last), Model::view(s), rest...);
        } else if constexpr (Model::has_moves) {
            return caller.invoke(rule.function, std::as_const(*s.previous), std::as_const(*s.last), Model::view(s),
                                 rest...);
        } else {
            return caller.invoke(rule.function, std::as_const(*s.previous), Model::view(s), rest...);
        }
        // NOLINTEND(bugprone-unchecked-optional-access)
    }

    template <class Rule, class... Rest>
    RAMIFY_INLINE bool holds(const Rule& rule, const state& s, const Rest&... rest) const {
        return static_cast<bool>(ask(rule, s, rest...));
    }

    // A rule about the past says nothing at a start.
    template <class Rule>
    RAMIFY_INLINE bool applies(const Rule& rule, const state& s, const move& how) const {
        if constexpr (history_of<typename Model::problem_type, Rule>() != history::none) {
            if (!s.last) [[unlikely]] {
                return false;
            }
        }
        return holds(rule, s, how);
    }

    [[gnu::noinline]] void note_loss(const state& s, const value& g) {
        const auto eval = model_.evaluate(s, g);
        if (!eval.dead) counts.lost.add(eval.f);
    }

    template <switching Switching>
    RAMIFY_INLINE bool skipped(const state& s, const move& how, bool& heuristic_hit) {
        return any_active<Switching, rule_kind::skip_move>([&](const auto& rule, stats::pruning& entry) RAMIFY_INLINE {
            if (!applies(rule, s, how)) return false;
            ++entry.hits;
            heuristic_hit = heuristic_hit || !rule.exact;
            return true;
        });
    }

    // Passes on to `take` those of `edges` that skip_move and force_move allow.
    // emit.wants also asks worth_building(move [, edge]).
    template <switching Switching, class Edges, class Worth, class Take>
    RAMIFY_INLINE void allowed(const state& s, const value& g, Edges edges, Worth worth_building, Take take) {
        if constexpr (Model::rule_facts::any(rule_kind::force_move)) {
            if (any_active<Switching, rule_kind::force_move>(keep_all{}) && forced<Switching>(s, g, edges, take))
                return;
        }
        bool heuristic_hit = false;
        only_if<remembers_approval, maybe<move>> approved;  // so that the rules are not asked twice
        const auto wants = [&](const move& how, const auto&... edge) RAMIFY_INLINE {
            if (skipped<Switching>(s, how, heuristic_hit) || !worth_building(how, edge...)) return false;
            approved = how;
            return true;
        };
        edges(wants, [&](const move& how, const value& edge, auto make) RAMIFY_INLINE {
            if (is(approved, how) || !skipped<Switching>(s, how, heuristic_hit)) take(how, edge, make);
        });
        if (heuristic_hit) note_loss(s, g);
    }

    // Takes the first move that a force_move rule picks, if there is one.
    template <switching Switching, class Edges, class Take>
    [[gnu::noinline]] bool forced(const state& s, const value& g, Edges edges, Take take) {
        stats::pruning* picked_by = nullptr;
        bool taken = false;
        bool others = false;
        bool heuristic_hit = false;  // a heuristic rule has vetoed a move that qualified
        const auto wants = [&](const move& how) {
            const auto vetoing = [&](const auto& rule, stats::pruning& /*unused*/) {
                if (!applies(rule, s, how)) return false;
                heuristic_hit = heuristic_hit || !rule.exact;
                return true;
            };
            const auto picking = [&](const auto& rule, stats::pruning& entry) {
                picked_by = &entry;
                return applies(rule, s, how);
            };
            const bool picked = !taken && any_active<Switching, rule_kind::force_move>(picking) &&
                                !any_active<Switching, rule_kind::skip_move>(vetoing);
            others = others || !picked;
            return picked;
        };
        edges(wants, [&](const move& how, const value& edge, auto make) RAMIFY_INLINE {
            if (!wants(how)) return;
            taken = true;
            take(how, edge, make);
        });
        if (taken && others) {
            ++picked_by->hits;
            if (!picked_by->exact || heuristic_hit) note_loss(s, g);
        }
        return taken;
    }

    // Applies the rules about states to a new child.
    template <switching Switching>
    RAMIFY_INLINE bool survives(state& child, const value& g) {
        any_active<Switching, rule_kind::rewrite>(
            [&]<class Rule>(const Rule& rule, stats::pruning& entry) RAMIFY_INLINE {
                if constexpr (Rule::exact) {
                    entry.hits += rewritten(rule, child);
                } else if (const state before = child; rewritten(rule, child)) {
                    ++entry.hits;
                    note_loss(before, g);
                }
                return false;
            });
        const auto drops = [&](const auto& rule, stats::pruning& entry) RAMIFY_INLINE {
            if (!holds(rule, child)) return false;
            ++entry.hits;
            if (!rule.exact) note_loss(child, g);
            return true;
        };
        return !any_active<Switching, rule_kind::drop_state>(drops);
    }

    // Runs a rewrite, and tells whether it changed anything.
    template <class Rule>
    RAMIFY_INLINE bool rewritten(const Rule& rule, state& child) const {
        using answer = std::remove_cvref_t<decltype(ask(rule, child))>;
        using function = decltype(rule.function);
        if constexpr (!std::same_as<answer, user_state> && requires { &function::operator(); }) {
            static_assert(!hooks<typename Model::problem_type>::template accepts<function, const user_state&>(),
                          "ramify: a rewrite takes the state by reference and changes it, or returns the new state");
        }
        if constexpr (std::same_as<answer, bool>) {
            return ask(rule, child);
        } else {
            static_assert(comparable<user_state>(),
                          "ramify: a rewrite of this state must return whether it changed it");
            const user_state before = Model::view(child);
            if constexpr (std::is_void_v<answer>) {
                ask(rule, child);
            } else {
                Model::view(child) = ask(rule, child);
            }
            return !same_key(before, Model::view(child));
        }
    }

    const Model& model_;
    [[no_unique_address]] rule_list rules_;
    bool at_defaults_ = true;
};

}  // namespace ramify::detail
