// The one part of an inspection that knows the problem's types.
#pragma once

#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/model.hpp>
#include <ramify/detail/reflect/fingerprint.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/inspect/detail/edge_list.hpp>
#include <ramify/inspect/detail/hook_checks.hpp>
#include <ramify/inspect/detail/subject.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace ramify::detail {

// The refusal of audit and draw.
struct inspector {
    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::move_only, "audit and draw need a state that can be copied");
        return {};
    }
};

template <class Problem>
class specimen final : public subject<typename Problem::value_type> {
    using base_model = model<Problem>;
    using state = typename base_model::state;
    using user_state = typename base_model::user_state;
    using value = typename base_model::value;
    using move = typename base_model::move;
    using expansion = typename subject<value>::expansion;

    // Shows the expander the listed edges, so that the rules act exactly as they do in a search.
    struct listed_model : base_model {
        specimen* owner;

        template <bool Forward>
        void edges(const state& /*unused*/, const value& /*unused*/, auto /*wants*/, auto take) const {
            owner->offer_edges(take);
        }
        static value add(const value& g, const value& /*unused*/) { return g; }
        static typename base_model::prospect judge(const state& /*unused*/, const value& /*unused*/) { return {}; }
    };

    static constexpr std::size_t rule_count = expander<listed_model>::rule_count;
    static_assert(rule_count <= 60, "ramify: at most 60 prunings can be inspected");

public:
    explicit specimen(Problem problem) : model_{base_model(std::move(problem)), this} {
        const state first = model_.start(0);
        const auto& table = rules_.counts.prunings;
        this->facts = {.maximising = base_model::maximising,
                       .valued = base_model::valued,
                       .has_goal = base_model::has_goal,
                       .has_bound = base_model::has_bound,
                       .has_dominance = base_model::has_dominance,
                       .for_beams = base_model::has_score || base_model::has_stage,
                       .starts = model_.start_count(),
                       .state_bytes = std::max(sizeof(state), fingerprint{}.add(base_model::view(first)).bytes),
                       .prunings = {table.begin(), table.end()},
                       .rewrites = rules_of(rule_kind::rewrite)};
        if constexpr (base_model::has_rank) this->facts.ranks = model_.ranks();
    }

    // The states and moves of a route, from its `first` state on.
    line<user_state, move> play(const route& way, std::size_t first = 0) {
        line<user_state, move> played;
        const std::size_t before = kept();
        expansion out;
        state_id here = start(way.start);
        value g{};
        for (std::size_t i = 0;; ++i) {
            if (i >= first) played.path.push_back(base_model::view(at(here)));
            if (i == way.steps.size()) break;
            const route::step step = way.steps[i];
            expand(here, g, step.rules & this->facts.rewrites, out);
            if (step.ordinal >= out.children.size()) fail(impure);
            if (base_model::has_moves && i >= first) played.moves.push_back(list_.edges[step.ordinal].how);
            g = saturated_sum(g, out.children[step.ordinal].edge);
            here = keep(out.children[step.ordinal].state);
        }
        keep_only(before);
        return played;
    }

    state_id start(std::uint32_t index) override {
        kept_.push_back(model_.start(index));
        return static_cast<state_id>(kept_.size() - 1);
    }
    state_id keep(state_id made) override {
        kept_.push_back(std::move(made_[made - first_child]));
        return static_cast<state_id>(kept_.size() - 1);
    }
    [[nodiscard]] std::size_t kept() const override { return kept_.size(); }
    void keep_only(std::size_t count) override {
        while (kept_.size() > count) kept_.pop_back();
    }

    void expand(state_id s, const value& g, rule_set on, expansion& out) override {
        list_.out_of(model_, base_model::view(kept_[s]), g);
        this->reads_so_far = list_.read_so_far;
        made_.clear();
        out.children.clear();
        out.edges = list_.emitted;
        out.whole = list_.whole();
        out.negative = forbidden_edge();
        cut_by_.assign(list_.edges.size(), absent);
        for (std::size_t i = 0; i < rule_count; ++i) rules_.counts.prunings[i].on = (on >> i & 1) != 0;
        const bool remember = (on & (rules_of(rule_kind::skip_move) | rules_of(rule_kind::force_move))) != 0;
        if (out.whole) {
            rules_.children(kept_[s], g, [&](state&& next, const auto&... /*unused*/) {
                const value edge = worth_of(list_.edges[offered_].worth);
                out.children.push_back({first_child + static_cast<state_id>(made_.size()), edge, offered_});
                made_.push_back(remember ? std::move(next) : base_model::begin_at(std::move(base_model::view(next))));
            });
        }
        list_cuts(out);
    }

    [[nodiscard]] bool goal(state_id s) const override { return model_.goal(at(s)); }
    [[nodiscard]] std::optional<value> bound(state_id s) const override {
        const auto ahead = model_.base_model::judge(at(s), {});
        return ahead.dead ? std::nullopt : std::optional<value>(ahead.h);
    }
    [[nodiscard]] value estimate(state_id s, const value& h) const override { return model_.estimate(at(s), {h, h}); }
    [[nodiscard]] std::size_t rank([[maybe_unused]] state_id s) const override {
        if constexpr (base_model::has_rank) return model_.rank(at(s));
        return 0;
    }

    [[nodiscard]] std::uint64_t key_hash(state_id s) const override { return model_.hash(at(s)); }
    [[nodiscard]] bool same_key(state_id a, state_id b) const override { return model_.alike(at(a), at(b)); }
    [[nodiscard]] bool dominates(state_id a, state_id b) const override { return model_.dominates(at(a), at(b)); }

    [[nodiscard]] std::uint64_t print(state_id s) const override {
        const fingerprint taken = print_of(at(s));
        return taken.whole ? taken.hash : mix(taken.hash, key_hash(s));
    }
    [[nodiscard]] bool same_state(state_id a, state_id b) const override {
        if (print_of(at(a)).whole) return same_key(a, b);
        if constexpr (Hashable<user_state> && !remembers) return same_key(a, b) && detail::same_key(at(a), at(b));
        return false;
    }

    [[nodiscard]] std::optional<std::uint64_t> print_without_key([[maybe_unused]] state_id s) const override {
        if constexpr (may_store_key) {
            const key_type key = model_.key(at(s));
            fingerprint rest;
            const auto add = [&]<class Field>(const Field& field) {
                if constexpr (std::same_as<Field, key_type>) {
                    if (field == key) return;
                }
                rest.add(field);
            };
            with_fields(base_model::view(at(s)), [&](const auto&... fields) { (add(fields), ...); });
            return rest.hash;
        }
        return std::nullopt;
    }
    [[nodiscard]] bool equal([[maybe_unused]] state_id a, [[maybe_unused]] state_id b) const override {
        if constexpr (may_store_key) return detail::same_key(base_model::view(at(a)), base_model::view(at(b)));
        return false;
    }

    std::optional<flaw> check_hooks(state_id s, const value& g, std::uint64_t luck, std::uint64_t& work) override {
        return hook_checks<base_model>(model_, luck, work).at(at(s), g);
    }

private:
    using key_type = typename base_model::key_type;

    static constexpr state_id first_child = state_id{1} << 31;
    static constexpr bool remembers = !std::same_as<state, user_state>;
    static constexpr bool may_store_key = std::integral<key_type> && Transparent<user_state> &&
                                          field_count<user_state>() > 1 &&
                                          std::equality_comparable<user_state>&& Hashable<user_state>;

    static constexpr rule_set rules_of([[maybe_unused]] rule_kind kind) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return ((rule_set{std::tuple_element_t<I, typename base_model::rule_list>::kind == kind} << I) | ... | 0U);
        }(std::make_index_sequence<rule_count>{});
    }

    [[nodiscard]] const state& at(state_id s) const { return s < first_child ? kept_[s] : made_[s - first_child]; }

    static fingerprint print_of(const state& s) {
        if constexpr (remembers) {
            fingerprint taken = fingerprint{}.add(s.now).add(s.previous).add(static_cast<bool>(s.last));
            return s.last ? taken.add(*s.last) : taken;
        } else {
            return fingerprint{}.add(s);
        }
    }

    // Unlike the model's add(), this lets a negative edge through, so that a finding can show it.
    static value worth_of(const value& given) {
        if constexpr (base_model::valued) return checked_sum(value{}, given);
        return base_model::add({}, given);
    }

    [[nodiscard]] std::uint32_t forbidden_edge() const {
        if constexpr (base_model::valued && !base_model::maximising && !base_model::has_bound) {
            for (std::uint32_t i = 0; list_.whole() && i < list_.edges.size(); ++i) {
                if (list_.edges[i].worth < value{}) return i;
            }
        }
        return absent;
    }

    void offer_edges(auto take) {
        for (offered_ = 0; offered_ < list_.edges.size(); ++offered_) {
            auto& each = list_.edges[offered_];
            take(each.how, each.worth, [&]() -> user_state { return std::move(each.next); });
            cut_by_[offered_] = last_hit();
        }
    }

    // The rule that has cut something since the last call.
    std::uint32_t last_hit() {
        std::uint32_t found = absent;
        for (std::uint32_t i = 0; i != rule_count; ++i) {
            const bool hit = std::exchange(rules_.counts.prunings[i].hits, 0) > 0;
            if (hit && (this->facts.rewrites >> i & 1) == 0) found = i;
        }
        return found;
    }

    // A force_move counts its hit after all the edges.
    void list_cuts(expansion& out) {
        const std::uint32_t forced_by = last_hit();
        out.cuts.clear();
        for (std::uint32_t i = 0, next = 0; out.whole && i < cut_by_.size(); ++i) {
            if (next < out.children.size() && out.children[next].ordinal == i) {
                ++next;
            } else {
                out.cuts.push_back({i, cut_by_[i] != absent ? cut_by_[i] : forced_by});
            }
        }
    }

    listed_model model_;
    expander<listed_model> rules_{model_};
    std::vector<state> kept_;
    std::vector<state> made_;  // the children of the last expansion
    edge_list<base_model> list_;
    std::uint32_t offered_ = 0;  // the edge that the expander is looking at
    std::vector<std::uint32_t> cut_by_;
};

}  // namespace ramify::detail
