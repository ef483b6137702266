// Makes a state's children under the model's rules, counting each cut and noting what heuristic ones may have lost.
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/model/model.hpp>
#include <ramify/detail/model/switches.hpp>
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

// For when they do not stand so. Without rules that cannot happen, and nothing needs compiling twice.
template <class Model>
inline constexpr switching other_switches = Model::rule_facts::count > 0 ? switching::read : switching::defaults;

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
    struct tally {
        std::array<stats::pruning, rule_count + 3> prunings;
        std::uint64_t generated = 0;
        typename Model::best_value lost;  // the best that a heuristic rule may have thrown away
    };
    tally counts;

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

    bool at_defaults() {
        return !any_rule([](const auto& /*unused*/, const stats::pruning& entry) { return entry.on != entry.exact; });
    }

    // Calls sink(state&& child, value, move, ordinal). The ordinal counts the children that the rules let through.
    template <switching Switching = switching::read, bool Forward = true, class Sink>
    RAMIFY_INLINE void children(const state& s, const value& g, Sink sink) {
        std::uint32_t ordinal = 0;
        const auto edges = [&](auto wants, auto take)
                               RAMIFY_INLINE { model_.template edges<Forward>(s, g, wants, take); };
        allowed<Switching>(s, g, edges, [&](const move& how, const value& edge, auto make) RAMIFY_INLINE {
            state child = Model::child(s, how, make);
            const value total = Model::add(g, edge);
            if (!survives<Switching>(child, total)) return;
            sink(std::move(child), total, how, ordinal++);
        });
        counts.generated += ordinal;
    }

    // Calls sink(move, value after it) for the moves that the rules allow, without applying them.
    template <switching Switching = switching::read, class Sink>
    RAMIFY_INLINE void moves(const state& s, const value& g, Sink sink) {
        const auto edges = [&](auto wants, auto take) RAMIFY_INLINE { model_.moves(s, g, wants, take); };
        allowed<Switching>(s, g, edges, [&](const move& how, const value& edge, auto /*make*/) RAMIFY_INLINE {
            sink(how, Model::add(g, edge));
        });
    }

    // Turns `s` into each child in turn, calls sink(value, move), and turns it back.
    template <switching Switching = switching::read, class Sink>
    RAMIFY_INLINE void children_in_place(state& s, const value& g, Sink sink) {
        moves<Switching>(s, g, [&](const move& how, const value& total) RAMIFY_INLINE {
            auto done = model_.apply(s, how);
            if (survives<Switching>(s, total)) {
                ++counts.generated;
                sink(total, how);
            }
            model_.undo(s, std::move(done));
        });
    }

private:
    static constexpr bool remembers_approval = Model::rule_facts::any(rule_kind::skip_move) &&
                                               std::is_trivially_copyable_v<move> && sizeof(move) <= 16 &&
                                               Hashable<move>;

    RAMIFY_INLINE static bool is([[maybe_unused]] const auto& approved, [[maybe_unused]] const move& how) {
        if constexpr (remembers_approval) {
            return approved && same_key(*approved, how);
        } else {
            return false;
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
        static_assert(std::constructible_from<bool, decltype(ask(rule, s, rest...))>,
                      "ramify: skip_move, force_move and drop_state return bool");
        return static_cast<bool>(ask(rule, s, rest...));
    }

    // A rule about the past says nothing at a start.
    template <class Rule>
    RAMIFY_INLINE bool applies(const Rule& rule, const state& s, const move& how) const {
        if constexpr (history_of<typename Model::problem_type, Rule>() != history::none) {
            if (!s.last) return false;
        }
        return holds(rule, s, how);
    }

    [[gnu::noinline]] void lose(const state& s, const value& g) {
        const auto ahead = model_.judge(s, g);
        if (!ahead.dead) counts.lost.add(ahead.f);
    }

    template <switching Switching>
    RAMIFY_INLINE bool skipped(const state& s, const move& how, bool& guessed) {
        return any_active<Switching, rule_kind::skip_move>([&](const auto& rule, stats::pruning& entry) RAMIFY_INLINE {
            if (!applies(rule, s, how)) return false;
            ++entry.hits;
            guessed = guessed || !rule.exact;
            return true;
        });
    }

    // Passes on to `take` those of `edges` that skip_move and force_move allow.
    template <switching Switching, class Edges, class Take>
    RAMIFY_INLINE void allowed(const state& s, const value& g, Edges edges, Take take) {
        if constexpr (Model::rule_facts::any(rule_kind::force_move)) {
            const auto always = [](const auto&... /*unused*/) { return true; };
            if (any_active<Switching, rule_kind::force_move>(always) && forced<Switching>(s, g, edges, take)) return;
        }
        bool guessed = false;
        only_if<remembers_approval, maybe<move>> approved;  // so that a move is not judged twice
        const auto wants = [&](const move& how) RAMIFY_INLINE {
            if (skipped<Switching>(s, how, guessed)) return false;
            approved = how;
            return true;
        };
        edges(wants, [&](const move& how, const value& edge, auto make) RAMIFY_INLINE {
            if (is(approved, how) || !skipped<Switching>(s, how, guessed)) take(how, edge, make);
        });
        if (guessed) lose(s, g);
    }

    // Takes the first move that a force_move rule picks, if there is one.
    template <switching Switching, class Edges, class Take>
    [[gnu::noinline]] bool forced(const state& s, const value& g, Edges edges, Take take) {
        stats::pruning* picked_by = nullptr;
        bool taken = false;
        bool others = false;
        bool guessed = false;  // a heuristic rule has vetoed a move that qualified
        const auto wants = [&](const move& how) {
            const auto vetoing = [&](const auto& rule, stats::pruning& /*unused*/) {
                if (!applies(rule, s, how)) return false;
                guessed = guessed || !rule.exact;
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
            if (!picked_by->exact || guessed) lose(s, g);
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
                    lose(before, g);
                }
                return false;
            });
        const auto drops = [&](const auto& rule, stats::pruning& entry) RAMIFY_INLINE {
            if (!holds(rule, child)) return false;
            ++entry.hits;
            if (!rule.exact) lose(child, g);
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
};

}  // namespace ramify::detail
