// The entries of the table of explore, and its errors.
#pragma once

#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/settings.hpp>

#include <cstddef>
#include <utility>

namespace ramify::detail {

inline constexpr const char* no_look_up = "states cannot be looked up when `duplicates` is switched off";

inline void require_kept(keep kept, keep needed) {
    if (kept < needed) fail(needed == keep::paths ? "explore was not told to keep paths" : "explore kept only counts");
}

template <class Model>
struct table_entry {
    const typename Model::given_state& state;
    typename Model::value value;
};

// Visits the states that an engine lists, in the order of their ids.
template <class Model, class States>
class table_iterator {
public:
    using value_type = table_entry<Model>;
    using difference_type = std::ptrdiff_t;

    table_iterator() = default;
    table_iterator(const States& all, node_id id) : all_(&all), id_(id) {
        while (id_ < all.id_count() && !all.listed(id_)) ++id_;
    }

    value_type operator*() const { return {Model::view(all_->state_of(id_)), all_->value_at(id_)}; }
    table_iterator& operator++() { return *this = table_iterator(*all_, id_ + 1); }
    table_iterator operator++(int) { return std::exchange(*this, table_iterator(*all_, id_ + 1)); }
    bool operator==(const table_iterator&) const = default;

private:
    const States* all_ = nullptr;
    node_id id_ = 0;
};

}  // namespace ramify::detail
