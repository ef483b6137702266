// Implements the type-erased model for one problem type, and holds the states that its ids stand for:
//
//     id   0 1 2 ...                           2^31 + 0 1 2 ...
//          stored_: a stack, freed by scopes   children_: replaced by each expansion
#pragma once

#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/replay.hpp>
#include <ramify/inspect/detail/hook_checks.hpp>

namespace ramify::detail {

// What audit, suggest and draw require of a model, in the form that a driver states it.
struct inspect_requirements {
    static constexpr bool knows_value_so_far = true;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::move_only, "audit, suggest and draw need a state that can be copied");
        return {};
    }
};

template <class Problem>
class erased_model_impl : public erased_model<typename Problem::value_type> {
    using typed = model<Problem>;
    using state = typename typed::state;
    using user_state = typename typed::user_state;
    using value = typename typed::value;
    using key_type = typename typed::key_type;

    // A model whose edges come from `list_`. The drivers' own expander runs on it, so rules act exactly as in a search.
    struct listed_model : typed {
        erased_model_impl* owner;

        void edges(const state& /*unused*/, const value& /*unused*/, auto /*wants*/, auto take) const {
            owner->emit_listed_edges(take);
        }
        static value add(const value& g, const value& /*unused*/) { return g; }
        static typename typed::evaluation evaluate(const state& /*unused*/, const value& /*unused*/) { return {}; }
    };

    static constexpr std::size_t rule_count = expander<listed_model>::rule_count;
    static_assert(rule_count <= 60, "ramify: at most 60 prunings can be inspected");

public:
    explicit erased_model_impl(Problem problem) : model_{typed(std::move(problem)), this} {
        const state first = model_.start(0);
        this->info = {.maximising = typed::maximising,
                      .valued = typed::valued,
                      .has_goal = typed::has_goal,
                      .has_bound = typed::has_bound,
                      .has_dominance = typed::has_dominance,
                      .has_score_or_stage = typed::has_score || typed::has_stage,
                      .starts = model_.start_count(),
                      .state_bytes = std::max(sizeof(state), fingerprint{}.add(typed::view(first)).bytes),
                      .prunings = {expander_.counts.prunings.begin(), expander_.counts.prunings.end()},
                      .rewrites = rules_of(rule_kind::rewrite)};
        if constexpr (typed::has_rank) this->info.ranks = model_.ranks();
    }
    erased_model_impl(const erased_model_impl&) = delete;

    // Rebuilds the user's states and moves along a path, leaving out its first `skipped` steps.
    line<user_state, typename typed::move> replay(const ordinal_path& path, std::size_t skipped = 0) {
        const typename erased_model<value>::scope temporary(*this);
        line<user_state, typename typed::move> rebuilt;
        erased_expansion<value> out;
        reached_state<value> here{store_start(path.start), {}};
        for (std::size_t i = 0;; ++i) {
            if (i >= skipped) rebuilt.path.push_back(typed::view(at(here.state)));
            if (i == path.steps.size()) return rebuilt;
            const auto [ordinal, prunings] = path.steps[i];
            expand(here, prunings & this->info.rewrites, out);
            if (ordinal >= out.children.size()) fail(impure);
            if (typed::has_moves && i >= skipped) rebuilt.moves.push_back(list_.edges[ordinal].how);
            here = {store(out.children[ordinal].state), saturated_sum(here.g, out.children[ordinal].edge)};
        }
    }

    state_id store_start(std::uint32_t index) override { return push(model_.start(index)); }
    state_id store(state_id child) override { return push(std::move(children_[child - first_child])); }

    void expand(const reached_state<value>& from, pruning_set on, erased_expansion<value>& out) override {
        if (model_.terminal(stored_[from.state])) {
            list_.clear();
        } else {
            list_.fill(model_, typed::view(stored_[from.state]), from.g);
        }
        this->reads_so_far = list_.read_so_far;
        children_.clear();
        out.children.clear();
        out.pruned.clear();
        out.edges = list_.emitted;
        out.complete = list_.complete();
        out.negative_edge = forbidden_negative_edge();
        if (!out.complete) return;

        for (std::size_t i = 0; i < rule_count; ++i) expander_.counts.prunings[i].on = (on >> i & 1) != 0;
        // Only rules about moves read a state's history. Without them it is dropped, so that more states are identical.
        const bool keep_history = (on & (rules_of(rule_kind::skip_move) | rules_of(rule_kind::force_move))) != 0;
        pruned_by_.assign(list_.edges.size(), absent);
        expander_.children(stored_[from.state], from.g, [&](state&& next, const auto&... /*unused*/) {
            const value edge = checked_weight(list_.edges[ordinal_].weight);
            out.children.push_back({first_child + static_cast<state_id>(children_.size()), edge, ordinal_});
            children_.push_back(keep_history ? std::move(next) : typed::begin_at(std::move(typed::view(next))));
        });
        list_pruned_edges(out);
    }

    [[nodiscard]] bool goal(state_id s) const override { return model_.goal(at(s)); }
    [[nodiscard]] std::optional<value> bound(state_id s) const override {
        const auto evaluated = model_.typed::evaluate(at(s), {});
        return evaluated.dead ? std::nullopt : std::optional<value>(evaluated.h);
    }
    [[nodiscard]] value estimate(state_id s, const value& h) const override { return model_.estimate(at(s), {h, h}); }
    [[nodiscard]] std::size_t rank([[maybe_unused]] state_id s) const override {
        if constexpr (typed::has_rank) return model_.rank(at(s));
        return 0;
    }
    [[nodiscard]] std::uint64_t key_hash(state_id s) const override { return model_.hash(at(s)); }
    [[nodiscard]] bool same_key(state_id a, state_id b) const override { return model_.alike(at(a), at(b)); }
    [[nodiscard]] bool dominates(state_id a, state_id b) const override { return model_.dominates(at(a), at(b)); }

    // A state with private contents cannot be hashed in full. Its own == decides, and without one it is never merged.
    [[nodiscard]] std::uint64_t state_hash(state_id s) const override {
        const fingerprint contents = contents_of(at(s));
        return contents.whole ? contents.hash : mix(contents.hash, key_hash(s));
    }
    [[nodiscard]] bool identical(state_id a, state_id b) const override {
        if (contents_of(at(a)).whole) return same_key(a, b);
        if constexpr (Hashable<user_state> && !has_history) return same_key(a, b) && detail::same_key(at(a), at(b));
        return false;
    }

    [[nodiscard]] std::optional<std::uint64_t> hash_without_key([[maybe_unused]] state_id s) const override {
        if constexpr (may_store_key) {
            const key_type key = model_.key(at(s));
            fingerprint rest;
            const auto add = [&]<class Field>(const Field& field) {
                if constexpr (std::same_as<Field, key_type>) {
                    if (field == key) return;
                }
                rest.add(field);
            };
            with_fields(typed::view(at(s)), [&](const auto&... fields) { (add(fields), ...); });
            return rest.hash;
        }
        return std::nullopt;
    }
    [[nodiscard]] bool equal([[maybe_unused]] state_id a, [[maybe_unused]] state_id b) const override {
        if constexpr (may_store_key) return detail::same_key(typed::view(at(a)), typed::view(at(b)));
        return false;
    }

    std::optional<hook_mismatch> check_hooks(const reached_state<value>& where, std::uint64_t seed,
                                             std::uint64_t& work) override {
        return hook_checks<typed>(model_, seed, work).run(at(where.state), where.g);
    }

protected:
    [[nodiscard]] const user_state& user_state_of(state_id s) const { return typed::view(at(s)); }
    // Of the last expansion.
    [[nodiscard]] const typename typed::move& move_of(std::uint32_t ordinal) const { return list_.edges[ordinal].how; }

private:
    static constexpr state_id first_child = state_id{1} << 31;
    static constexpr bool has_history = !std::same_as<state, user_state>;
    static constexpr bool may_store_key = std::integral<key_type> && Transparent<user_state> &&
                                          field_count<user_state>() > 1 &&
                                          std::equality_comparable<user_state>&& Hashable<user_state>;

    static constexpr pruning_set rules_of([[maybe_unused]] rule_kind kind) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return ((pruning_set{std::tuple_element_t<I, typename typed::rule_list>::kind == kind} << I) | ... | 0U);
        }(std::make_index_sequence<rule_count>{});
    }

    [[nodiscard]] const state& at(state_id s) const {
        return s < first_child ? stored_[s] : children_[s - first_child];
    }
    [[nodiscard]] std::size_t stored() const override { return stored_.size(); }
    void truncate(std::size_t count) override {
        while (stored_.size() > count) stored_.pop_back();
    }
    state_id push(state&& s) {
        stored_.push_back(std::move(s));
        return static_cast<state_id>(stored_.size() - 1);
    }

    static fingerprint contents_of(const state& s) {
        if constexpr (has_history) {
            fingerprint contents = fingerprint{}.add(s.now).add(s.previous).add(static_cast<bool>(s.last));
            return s.last ? contents.add(*s.last) : contents;
        } else {
            return fingerprint{}.add(s);
        }
    }

    // Throws for a NaN or an infinity as the model's add() does, but lets a negative edge through for a finding to
    // show.
    static value checked_weight(const value& given) {
        if constexpr (typed::valued) return checked_sum(value{}, given);
        return typed::add({}, given);
    }

    [[nodiscard]] std::uint32_t forbidden_negative_edge() const {
        if constexpr (typed::valued && !typed::maximising && !typed::has_bound) {
            for (std::uint32_t i = 0; list_.complete() && i < list_.edges.size(); ++i) {
                if (list_.edges[i].weight < value{}) return i;
            }
        }
        return absent;
    }

    void emit_listed_edges(auto take) {
        for (ordinal_ = 0; ordinal_ < list_.edges.size(); ++ordinal_) {
            auto& each = list_.edges[ordinal_];
            take(each.how, each.weight, [&]() -> user_state { return std::move(each.next); });
            pruned_by_[ordinal_] = take_hit();
        }
    }

    // Resets the expander's hit counts, and returns the rule that has pruned something since the last call, if any.
    std::uint32_t take_hit() {
        std::uint32_t rule = absent;
        for (std::uint32_t i = 0; i != rule_count; ++i) {
            const bool hit = std::exchange(expander_.counts.prunings[i].hits, 0) > 0;
            if (hit && (this->info.rewrites >> i & 1) == 0) rule = i;
        }
        return rule;
    }

    // An edge with neither a child nor a hit was pruned by a force_move, which counts its one hit after all the edges.
    void list_pruned_edges(erased_expansion<value>& out) {
        const std::uint32_t forced_by = take_hit();
        for (std::uint32_t i = 0, next = 0; i < pruned_by_.size(); ++i) {
            if (next < out.children.size() && out.children[next].ordinal == i) {
                ++next;
            } else {
                out.pruned.push_back({i, pruned_by_[i] != absent ? pruned_by_[i] : forced_by});
            }
        }
    }

    listed_model model_;
    expander<listed_model> expander_{model_};
    std::vector<state> stored_;
    std::vector<state> children_;
    edge_list<typed> list_;                 // the edges of the last expansion
    std::vector<std::uint32_t> pruned_by_;  // for each of them, the rule that pruned it
    std::uint32_t ordinal_ = 0;             // the one that the expander is looking at
};

}  // namespace ramify::detail
