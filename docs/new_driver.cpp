// A driver of one's own, as architecture.md describes it. This one is greedy: it follows the child with the best bound,
// and never goes back.
#include <iostream>
#include <optional>
#include <ramify/detail/run/driver.hpp>
#include <vector>

namespace ramify::detail {

template <class Context>
class greedy_engine {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

    struct open_state {
        state s;
        value g;  // the value so far
        value f;  // plus the bound
        link from;
    };

public:
    explicit greedy_engine(memory_budget& memory) : links_(memory) {}

    void start(Context& search, no_settings /*unused*/) {
        search_ = &search;
        links_.clear();
        next_.reset();
        lost_ = {};
        search.each_open_start(
            [&](state&& s, link from, const auto& eval) { offer({std::move(s), {}, eval.f, from}); });
    }

    bool advance() {
        Context& search = *search_;
        while (next_) {
            if (search.limits.due()) return false;
            const auto id = static_cast<node_id>(links_.size());
            links_.push(next_->from);  // if this is interrupted, nothing has changed
            const open_state parent = *std::exchange(next_, std::nullopt);
            search.expand(parent.s, parent.g, [&](state&& child, const value& g, std::uint32_t ordinal) {
                const link from{id, ordinal};
                const auto eval = search.model.evaluate(child, g);
                if (search.incumbent.prunes(eval) || !search.incumbent.test_goal(child, g, eval, {from})) return;
                offer({std::move(child), g, eval.f, from});
            });
        }
        return true;
    }

    // What has been thrown away is still open. So the session claims an optimum only if none of it could have won.
    typename model::best_value open() const {
        auto best = lost_;
        if (next_) best.add(next_->f);
        return best;
    }

    std::size_t length(line_kind kind) const { return length_of(search_->incumbent.ends[kind].from, link_of()); }
    void play(line_kind kind, line_visitor<Context>& visit) {
        std::vector<std::uint32_t> choices;
        play_choices(*search_, choices_of(search_->incumbent.ends[kind].from, link_of(), choices), visit);
    }

private:
    void offer(open_state other) {
        if (!next_) return void(next_ = std::move(other));
        if (model::order::better(other.f, next_->f)) std::swap(other, *next_);
        lost_.add(other.f);
    }

    auto link_of() const {
        return [this](node_id id) { return links_[id]; };
    }

    Context* search_ = nullptr;
    buffer<link> links_;  // of the expanded states
    std::optional<open_state> next_;
    typename model::best_value lost_;
};

struct greedy_spec : driver_spec {
    static constexpr std::string_view name = "greedy";
    template <class Context>
    using engine = greedy_engine<Context>;
};

}  // namespace ramify::detail

constexpr ramify::detail::driver<ramify::detail::greedy_spec> greedy;

struct Change {  // pay 30 with the fewest coins of 25, 10 and 1
    int left = 30;

    void successors(auto&& emit) const {
        for (const int coin : {25, 10, 1}) {
            if (coin <= left) emit(Change{left - coin});
        }
    }
    bool goal() const { return left == 0; }
    int bound() const { return (left + 24) / 25; }
};

int main() {
    const auto found = greedy(Change{});
    std::cout << *found.value << ' ' << found.status << ' ' << *found.bound << '\n';  // prints: 6 feasible 2
}
