// The audit's type-erased model, with what suggest needs besides: the fields of its states, numbers for its moves, and
// a key and a dominance that can be changed at run time.
#pragma once

#include <array>
#include <ramify/detail/containers/general.hpp>
#include <ramify/inspect/detail/erased_model_impl.hpp>
#include <ramify/inspect/detail/suggest/integer_fields.hpp>

namespace ramify::detail {

class model_parts {
public:
    field_layout layout;  // empty if the state cannot be taken apart
    bool has_comparable_moves = false;
    field_roles roles;  // unless empty, these take the place of the model's own key and dominance

    virtual ~model_parts() = default;

    virtual void read_fields(state_id s, std::int64_t* out) const = 0;
    // For an edge of the last expansion. Moves are numbered in the order in which they are first met.
    virtual std::uint32_t move_number(std::uint32_t ordinal) = 0;
};

template <class Problem>
class open_model final : public erased_model_impl<Problem>, public model_parts {
    using base = erased_model_impl<Problem>;
    using state = typename Problem::state_type;
    using move = typename Problem::move_type;

public:
    std::vector<move> moves;  // by number

    explicit open_model(Problem problem) : base(std::move(problem)) {
        layout = field_layout::of<state>();
        has_comparable_moves = compares_moves;
        this->info.has_dominance = true;
    }

    void read_fields([[maybe_unused]] state_id s, [[maybe_unused]] std::int64_t* out) const override {
        if constexpr (field_count > 0) read_integers(this->user_state_of(s), out);
    }

    std::uint32_t move_number([[maybe_unused]] std::uint32_t ordinal) override {
        if constexpr (compares_moves) {
            const move& how = this->move_of(ordinal);
            std::uint64_t hash = 0;
            if constexpr (Hashable<move>) hash = hash_of(how);
            for (;; ++hash) {
                const auto [entry, added] = move_numbers_.try_emplace(hash, static_cast<std::uint32_t>(moves.size()));
                if (added) moves.push_back(how);
                if (added || detail::same_key<move>(moves[entry->second], how)) return entry->second;
            }
        }
        return 0;
    }

    [[nodiscard]] std::uint64_t key_hash(state_id s) const override {
        if (roles.empty()) return base::key_hash(s);
        return hash_of(key_of(s));
    }
    [[nodiscard]] bool same_key(state_id a, state_id b) const override {
        return roles.empty() ? base::same_key(a, b) : key_of(a) == key_of(b);
    }
    [[nodiscard]] bool dominates(state_id a, state_id b) const override {
        return roles.empty() ? base::dominates(a, b) : covers(roles, fields_of(a).data(), fields_of(b).data());
    }

private:
    static constexpr std::size_t field_count = integer_field_count<state>();
    static constexpr bool compares_moves = traits<Problem>::has_moves && comparable<move>();
    using row = std::array<std::int64_t, std::max<std::size_t>(field_count, 1)>;

    [[nodiscard]] row fields_of(state_id s) const {
        row fields{};
        read_fields(s, fields.data());
        return fields;
    }

    [[nodiscard]] row key_of(state_id s) const {
        row fields = fields_of(s);
        for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = roles[i] == field_role::key ? fields[i] : 0;
        return fields;
    }

    hash_map<std::uint64_t, std::uint32_t> move_numbers_;
};

}  // namespace ramify::detail
