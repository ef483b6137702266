// Tells one problem from another. What goes into these digests, and in which order, is part of the file format.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/model/sample.hpp>
#include <ramify/detail/model/saving.hpp>
#include <ramify/detail/reflect/digest.hpp>

namespace ramify::detail {

// The data of a problem. Its states are taken as they are, since save() may leave out what is the same in all of them.
struct instance_digest {
    std::uint64_t value;
    bool whole;  // the problem has no data that this leaves out

    template <class Model>
    [[gnu::cold]] static instance_digest of(const Model& model) {
        using state = typename Model::given_state;
        digest sum;
        bool whole = false;
        if constexpr (hooks<typename Model::problem_type>::has_instance) {
            whole = add_visible(sum, model.caller().instance()) && !hooks<typename Model::problem_type>::captures;
        }
        for (std::uint32_t i = 0; i < model.start_count(); ++i) {
            const auto start = model.start(i);
            whole &= add_visible<state>(sum, Model::view(start));
        }
        if constexpr (Model::has_targets) {
            sum.in_any_order(model.targets(), [&](digest& one, const state& each) { whole &= add_visible(one, each); });
        }
        whole &= add_visible(sum, model.cutoff());
        if (model.incumbent() != nullptr) whole &= add_visible(sum, model.incumbent()->value);
        return {sum.value(), whole};
    }
};

// Digests what can be seen of a problem: its form, starts, targets and cutoff, and how the first states behave.
template <class Context>
class problem_digest {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    explicit problem_digest(Context& search) : search_(search) {}

    [[nodiscard]] std::uint64_t result() const { return sum_.value(); }

    // The types, the hooks and the targets.
    void add_form() {
        static constexpr std::array<std::uint64_t, 13> form{saved_as_bytes<model> ? sizeof(state) : 0,
                                                            SavedAsBytes<value> ? sizeof(value) : 0,
                                                            std::floating_point<value>,
                                                            std::is_signed_v<value>,
                                                            model::valued,
                                                            model::maximising,
                                                            model::has_goal,
                                                            model::has_bound,
                                                            model::has_estimate,
                                                            model::has_score,
                                                            model::has_dominance,
                                                            model::has_stage,
                                                            model::has_niche};
        sum_(form);
        if constexpr (model::has_rank) sum_(std::uint64_t{search_.model.ranks()});
        if constexpr (model::has_targets) {
            for (const auto& target : search_.model.targets()) add_state(target);
        }
    }

    // The starts come first, and the larger they are, the smaller the sample is.
    [[gnu::cold]] sample<Context> add_sample(const horizon& within, bool cutoff_as_incumbent = false) {
        const model& hooks = search_.model;
        const std::optional<value> known = hooks.incumbent() != nullptr ? hooks.incumbent()->value : std::nullopt;
        cutoff_as_incumbent ? sum_(known, hooks.cutoff()) : sum_(hooks.cutoff(), known);
        const std::size_t before = sum_.bytes;
        for (std::uint32_t i = 0; i < hooks.start_count(); ++i) {
            const state start = hooks.start(i);
            add_state(model::view(start));
        }
        const std::size_t each = (sum_.bytes - before) / std::max(hooks.start_count(), 1U) + 1;
        sum_.rounding = true;
        return {search_, within, std::clamp<std::size_t>(most_bytes / each, 4, most_states), listener{this}};
    }

private:
    static constexpr std::size_t most_states = 256;
    static constexpr std::size_t most_bytes = std::size_t{1} << 20;

    struct listener {
        problem_digest* self;

        void expand(std::size_t index) { self->sum_(std::uint64_t{index}); }
        void evaluate(const typename model::evaluation& eval, bool ends) {
            self->sum_(eval.h, static_cast<bool>(eval.dead), ends);
        }
        void meet(const state& s, const value& g) {
            if constexpr (Savable<typename model::stored_key>) self->sum_(self->search_.model.key(s));
            if constexpr (!Savable<typename model::stored_key> || model::has_dominance) self->add_state(model::view(s));
            self->sum_(g);
        }
    };

    void add_state([[maybe_unused]] const typename model::given_state& s) {
        if constexpr (can_save<model>) save_user_state(search_.model, sum_, s);
    }

    Context& search_;
    digest sum_;
};

}  // namespace ramify::detail
