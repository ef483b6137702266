#pragma once

#include <ramify/detail/explore/table_parts.hpp>
#include <ramify/mpi/detail/driver.hpp>
#include <ramify/mpi/detail/flood.hpp>
#include <ramify/mpi/detail/sweep.hpp>
#include <ramify/search/explore.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify {

namespace detail::distributed {

struct explore_spec;

// What a rank knows of the state that it was asked about.
template <class Value>
struct table_answer {
    std::uint64_t hash = 0;
    std::optional<Value> value{};
    far_link last{};
};

// Every state that explore reached, each on the rank that owns it. Copies share one table.
template <class Session>
class shared_table {
    using model = typename Session::model;
    using user_state = typename model::given_state;
    using value_type = typename model::value;
    using states = typename Session::engine_type;

public:
    using entry = table_entry<model>;
    using iterator = table_iterator<model, states>;

    // How many states were reached by all ranks, whatever was kept.
    [[nodiscard]] std::size_t size() const { return size_; }

    // Only the states of this rank.
    [[nodiscard]] iterator begin() const { return {kept(keep::values).engine(), 0}; }
    [[nodiscard]] iterator end() const { return {kept(keep::values).engine(), session_->engine().id_count()}; }

    // All ranks must make these three calls together, about the same state.

    [[nodiscard]] bool contains(const user_state& s) const { return value(s).has_value(); }

    [[nodiscard]] std::optional<value_type> value(const user_state& s) const {
        std::optional<value_type> found;
        kept(keep::values).ranks().surely([&] { found = look_up(s).value; });
        return found;
    }

    // A best line from a start to the state; empty if it was not reached.
    [[nodiscard]] typename Session::context_type::line_type path(const user_state& s) const {
        typename Session::context_type::line_type line;
        kept(keep::paths).ranks().surely([&] {
            if (const table_answer<value_type> found = look_up(s); found.value) session_->trace(found.last, line);
        });
        return line;
    }

private:
    friend explore_spec;

    [[nodiscard]] Session& kept(keep needed) const {
        require_kept(keep_, needed);
        return *session_;
    }

    [[nodiscard]] table_answer<value_type> look_up(const user_state& given) const {
        auto& search = session_->search();
        if (!search.rules.duplicates().on) fail(no_look_up);
        const auto s = model::begin_at(given);
        states& own = session_->engine();
        table_answer<value_type> mine{search.model.hash(s)};
        if (const node_id id = own.find(s); id != no_node) {
            mine.value = own.value_at(id);
            if (keep_ == keep::paths) mine.last = own.link_of(id);
        }
        const auto all = gather(session_->ranks(), mine);
        if (std::ranges::any_of(all, [&](const auto& each) { return each.hash != mine.hash; }))
            fail("all ranks must ask the table about the same state");
        return all[owner_of(mine.hash, all.size())];
    }

    std::shared_ptr<Session> session_;
    std::size_t size_ = 0;
    keep keep_ = keep::counts;
};

template <class Session>
struct shared_exploration {
    std::vector<std::size_t> layers;  // how many states lie at each number of moves
    shared_table<Session> table;
    ramify::stopped stopped = ramify::stopped::finished;
    ramify::stats stats;
};

struct explore_spec : detail::explore_spec {
    static constexpr bool solves = false;
    static constexpr bool scores = false;
    template <class Context>
    using engine = std::conditional_t<Context::model_type::valued || Context::model_type::has_dominance,
                                      sweep<Context, false>, flood<Context>>;
    template <class Problem, class Session>
    using result = shared_exploration<Session>;

    static void describe(digest& into, const settings& own) {
        if (is_nan(own.radius)) fail("the radius is NaN");
        into(own.keep, own.radius);
    }

    template <class Session>
    static void write(shared_exploration<Session>& into, const std::shared_ptr<Session>& done, const settings& own) {
        std::vector<std::size_t>& layers = into.layers;
        for (const std::vector<std::uint64_t>& part : gather(done->ranks(), done->engine().layers())) {
            layers.resize(std::max(layers.size(), part.size()));
            for (std::size_t depth = 0; depth < part.size(); ++depth) layers[depth] += part[depth];
        }
        while (!layers.empty() && layers.back() == 0) layers.pop_back();
        into.table.size_ = std::accumulate(layers.begin(), layers.end(), std::size_t{0});
        into.table.keep_ = own.keep;
        if (own.keep != keep::counts) into.table.session_ = done;  // otherwise the memory can go
    }
};

}  // namespace detail::distributed

namespace mpi {

// ramify::explore with the states shared out among the ranks. All of them call it, and all get the layers.
inline constexpr detail::distributed::driver<detail::distributed::explore_spec> explore;

// What it returns, for a problem or a bare state.
template <class Problem>
using exploration_for =
    typename detail::distributed::session<detail::distributed::explore_spec, detail::problem_t<Problem>>::result_type;

}  // namespace mpi

}  // namespace ramify
