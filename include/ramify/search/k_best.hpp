#pragma once

#include <ramify/detail/driver.hpp>
#include <ramify/detail/ranking.hpp>
#include <ramify/detail/survey.hpp>
#include <ramify/result.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify {

namespace detail {

template <class Context>
struct ranked_paths {
    struct valued_line : Context::line_type {
        typename Context::value value{};
    };

    // `optimal`: these are the k best or, if there are fewer, all that there are.
    ramify::status status = ramify::status::unknown;
    ramify::stopped stopped = ramify::stopped::finished;
    std::vector<valued_line> lines;  // the best first
    std::size_t proved = 0;          // so many of the first lines are sure of their places
    ramify::stats stats;

    explicit operator bool() const { return !lines.empty(); }
};

// Ranks the routes of the graph so far, and grows it to twice the size, until nothing outside it could be among the
// best. So a hook is asked about each state only once, and an infinite space does no harm.
template <class Context>
class path_ranker {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    using result_type = ranked_paths<Context>;

    explicit path_ranker(meter& memory) : graph_(memory), ranking_(memory, graph_) {}

    void start(Context& search, std::size_t k) {
        if (k == 0) fail("k_best needs a k of at least 1");
        search_ = &search;
        k_ = k;
        kept_ = {};
        fresh_ = {};
        phase_ = phase::growing;
        rank_at_ = 0;
        graph_.start(search);
    }

    bool advance() {
        while (!kept_.final) {
            if (phase_ == phase::growing && !grow()) return false;
            if (!rank()) return false;
        }
        return true;
    }

    // Copies only the lines that are new, so that many short runs cost no more than a long one.
    void report(result_type& result, bool /*started*/) {
        const listing& best = fresh_.lines.size() > kept_.lines.size() ? fresh_ : kept_;
        if (std::exchange(shown_, best.serial) != best.serial) result.lines.clear();
        result.lines.insert(result.lines.end(), best.lines.begin() + std::ssize(result.lines), best.lines.end());
        result.proved = best.proved;
        if (best.final) {
            result.status = result ? status::optimal : status::infeasible;
        } else {
            result.status = result ? status::feasible : status::unknown;
        }
    }

    static void keep_alive(result_type& /*unused*/, const std::shared_ptr<void>& /*unused*/) {}

private:
    enum class phase { growing, ready_to_rank, ranking };

    struct listing {
        std::vector<typename result_type::valued_line> lines{};
        std::size_t proved = 0;
        bool final = false;
        std::uint64_t serial = 0;
    };

    // Whether no path outside the graph is better than this.
    [[nodiscard]] bool safe(const value& total) const {
        const auto reach = graph_.reach();
        return graph_.exhausted() || (reach && !model::order::improves(*reach, total));
    }

    [[nodiscard]] bool time_to_rank() const {
        if (graph_.exhausted() || (kept_.lines.size() == k_ && safe(kept_.lines.back().value))) return true;
        return graph_.solved() && search_->budget.expanded >= rank_at_;
    }

    bool grow() {
        for (graph_.look_ahead(); !time_to_rank(); graph_.look_ahead()) {
            if (search_->budget.due() || !graph_.grow()) return false;
        }
        rank_at_ = 2 * search_->budget.expanded;
        phase_ = phase::ready_to_rank;
        return true;
    }

    bool rank() {
        // If memory runs out below, the ranking must begin again.
        if (std::exchange(phase_, phase::ready_to_rank) != phase::ranking) {
            fresh_ = {.serial = ++rankings_};
            if (graph_.solved()) ranking_.start();
        }
        while (graph_.solved() && fresh_.lines.size() < k_) {
            if (const auto next = ranking_.next_value(); !next || !graph_.counts(*next)) break;
            if (const auto found = ranking_.step()) list(*found);
            if (search_->budget.out_of_time()) {
                phase_ = phase::ranking;
                return false;
            }
        }
        fresh_.final = graph_.exhausted() || fresh_.proved == k_;
        kept_ = std::exchange(fresh_, {});
        phase_ = phase::growing;
        return true;
    }

    void list(const typename ranking<Context>::route& found) {
        auto& line = fresh_.lines.emplace_back();
        graph_.play(found.edges, line);
        line.value = found.total;
        if (safe(found.total)) fresh_.proved = fresh_.lines.size();
    }

    Context* search_ = nullptr;
    survey<Context> graph_;
    ranking<Context> ranking_;
    listing kept_;   // of the last ranking that came to its end
    listing fresh_;  // of the one under way
    std::size_t k_ = 1;
    std::uint64_t rank_at_ = 0;  // expansions
    std::uint64_t rankings_ = 0;
    std::uint64_t shown_ = 0;  // the serial of the listing in the result
    phase phase_ = phase::growing;
};

struct k_best_spec : goal_seeker {
    static constexpr std::string_view name = "k_best";
    using settings = std::size_t;
    template <class Context>
    using engine = path_ranker<Context>;
};

}  // namespace detail

// k_best(problem, k): the k best paths that visit no key twice.
inline constexpr detail::driver<detail::k_best_spec> k_best;

}  // namespace ramify
