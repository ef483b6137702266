#pragma once

#include <ramify/mpi/detail/driver.hpp>
#include <ramify/mpi/detail/layers.hpp>
#include <ramify/search/explore.hpp>

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

// Every state that explore reached, each on the rank that owns it. Copies share one table.
template <class Session>
class shared_table {
    using model = typename Session::model;
    using user_state = typename model::given_state;

public:
    using entry = table_entry<model>;
    using iterator = typename state_table<typename Session::context_type>::iterator;

    shared_table() = default;
    shared_table(std::shared_ptr<Session> session, std::size_t size, keep kept)
        : session_(kept == keep::counts ? nullptr : std::move(session)), size_(size), keep_(kept) {}

    // How many states were reached by all ranks, whatever was kept.
    [[nodiscard]] std::size_t size() const { return size_; }

    // Only the states of this rank.
    [[nodiscard]] iterator begin() const { return kept(keep::values).run.result.table.begin(); }
    [[nodiscard]] iterator end() const { return kept(keep::values).run.result.table.end(); }

    // All ranks must make these three calls together, about the same state.

    [[nodiscard]] bool contains(const user_state& s) const { return value(s).has_value(); }

    [[nodiscard]] std::optional<typename model::value> value(const user_state& s) const {
        std::optional<typename model::value> found;
        kept(keep::values).ranks->surely([&] { found = look_up(s).value; });
        return found;
    }

    // A best line from a start to the state; empty if it was not reached.
    [[nodiscard]] typename Session::context_type::line_type path(const user_state& s) const {
        typename Session::context_type::line_type line;
        auto& run = kept(keep::paths).run;
        session_->ranks->surely([&] {
            const answer found = look_up(s);
            if (found.value) replay(run.search(), trace(*session_->ranks, found.last, run.engine.link_of()), line);
        });
        return line;
    }

private:
    // What a rank knows of the state that it was asked about.
    struct answer {
        std::uint64_t hash = 0;
        std::optional<typename model::value> value{};
        link last{};
    };

    [[nodiscard]] Session& kept(keep needed) const {
        require_kept(keep_, needed);
        return *session_;
    }

    [[nodiscard]] answer look_up(const user_state& given) const {
        auto& run = session_->run;
        if (!run.search().rules.duplicates().on) fail(no_look_up);
        const auto s = model::begin_at(given);
        answer own{run.search().model.hash(s), run.result.table.value(given)};
        if (own.value && keep_ == keep::paths) own.last = run.engine.link_at(run.engine.layers.find(s));
        const auto all = gather(*session_->ranks, own);
        if (std::ranges::any_of(all, [&](const answer& each) { return each.hash != own.hash; }))
            fail("all ranks must ask the table about the same state");
        return all[run.search().model.owner(s)];
    }

    std::shared_ptr<Session> session_;  // empty if only counts are kept, so that the memory can go
    std::size_t size_ = 0;
    keep keep_ = keep::counts;
};

struct explore_spec : shard_spec<detail::explore_spec> {
    template <class Context>
    using engine = layered_engine<explorer<Context>, false>;
    template <class Problem, class Session>
    using result = exploration_with<shared_table<Session>>;

    template <class Session>
    static exploration_with<shared_table<Session>> join(Session& done) {
        std::vector<std::size_t> layers;
        for (const std::vector<std::size_t>& part : gather(*done.ranks, done.run.result.layers)) {
            layers.resize(std::max(layers.size(), part.size()));
            for (std::size_t depth = 0; depth < part.size(); ++depth) layers[depth] += part[depth];
        }
        const std::size_t size = std::accumulate(layers.begin(), layers.end(), std::size_t{0});
        return {layers, {done.shared_from_this(), size, done.run.settings.keep}, {}, done.run.result.stats};
    }
};

}  // namespace ramify::detail::distributed

namespace ramify::mpi {

// ramify::explore with the states shared out among the ranks. All of them call it, and all get the layers.
inline constexpr detail::distributed::driver<detail::distributed::explore_spec> explore;

// What it returns, for a problem or a bare state.
template <class Problem>
using exploration_for =
    typename detail::distributed::session<detail::distributed::explore_spec, detail::problem_t<Problem>>::result_type;

}  // namespace ramify::mpi
