// The ranks of one search, working through a layer in rounds. In a round each expands states until a box is full;
// then all exchange the children, and with them a report. From the reports every rank works out the same totals, best
// value and bound, so all take the same decisions. An engine has:
//
//   open()             the best value so far plus bound among this rank's states that have not been dealt with,
//                      which must cover the children of the whole layer
//   receive(letter&)   takes in one state
//   store()            the round's last has been received
//   crowded(), thin()  if it likes: asks for a chore that all ranks must join, and does the one with the least number
//
// A limit may end a round anywhere. That loses states but no proof, since only a bound that was agreed is ever given.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/storage/memory.hpp>
#include <ramify/detail/storage/resident.hpp>
#include <ramify/mpi/detail/mail.hpp>
#include <ramify/options.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

template <class Value>
struct round_report {
    bool more = false;  // of this layer
    std::uint64_t layer = 0;
    std::uint64_t expanded = 0;
    std::uint64_t generated = 0;
    std::uint64_t bytes = 0;
    std::optional<Value> solution;
    std::optional<Value> open;
    std::optional<std::int64_t> crowded;
};

template <class Context>
class crew {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using best_value = typename model::best_value;
    using report = round_report<value>;

public:
    Context& search;
    channel& ranks;
    distributed::mail mail;
    std::function<void()> on_better;  // set on all ranks or on none
    std::uint64_t states_sent = 0;
    std::size_t least_memory = 0;  // the lowest limit of any rank

    crew(Context& context, channel& all) : search(context), ranks(all), mail(all) {}

    void begin(const options& chosen, bool solving) {
        chosen_ = paced_ = chosen;
        // Nodes and the gap are judged by all together. Progress makes the budget pause ten times a second.
        paced_.node_limit = options{}.node_limit;
        paced_.gap = 0;
        paced_.progress = [](const progress& /*unused*/) {};
        search.budget.begin(paced_);
        if constexpr (may_own_memory<model>) search.budget.watch_process(search.memory);
        solving_ = solving;
        if (!solving) return;
        solution_ = search.solution;
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) {
            const auto ahead = search.model.judge(search.model.start(i), value{});
            if (!ahead.dead) open_.add(ahead.f);
        }
    }

    void accept_limits(std::uint64_t node_limit, std::size_t memory_limit) {
        node_limit_ = node_limit;
        least_memory = memory_limit;
        search.memory.add(mail.fit(memory_limit));
    }

    [[nodiscard]] rank_id owner(const state& s) const { return owner_of(search.model.hash(s), ranks.size()); }

    RAMIFY_INLINE void send(rank_id to, const state& s, const auto&... fields) {
        states_sent += to != ranks.rank();
        mail.post(to, [&](box& into) RAMIFY_INLINE {
            into.put_state(search.model, s);
            (into.put(fields), ...);
        });
    }

    // Calls offer(index) for this rank's part of the starts. Only memory can interrupt that.
    template <class Engine, class Offer>
    void take_starts(Engine& engine, Offer offer) {
        const std::size_t count = search.model.start_count();
        std::size_t next = ranks.rank();
        do {
            for (; next < count && !mail.full(); next += ranks.size()) offer(static_cast<std::uint32_t>(next));
            exchange(engine, next < count, 0);
            deliver(engine);
        } while (total_.more);
        if (take_news() && on_better) on_better();
    }

    // Calls expand(index) for the `count` states that this rank has of a layer. False if no rank had any.
    template <class Engine, class Expand>
    bool take_layer(Engine& engine, std::size_t count, Expand expand) {
        std::size_t next = 0;
        do {
            budget& limits = search.budget;
            limits.resume();
            for (const std::uint64_t last = limits.expanded + allowance();
                 next < count && !mail.full() && limits.expanded < last; ++next) {
                if (limits.due()) attend(true);
                expand(next);
            }
            exchange(engine, next < count, count);
            narrow(total_.open);  // first, since taking the states in may stop this rank alone
            deliver(engine);
            decide();
            if constexpr (requires { engine.crowded(); }) {
                if (total_.more && total_.crowded) engine.thin(*total_.crowded);
            }
        } while (total_.more);
        return total_.layer > 0;
    }

    // For a rank that is waiting, or has nothing to expand.
    void look_up() {
        search.budget.resume();
        if (search.budget.due()) attend(false);
    }

    // For make_room(): it does not return if time is up.
    auto interruption() {
        return [this] {
            if (search.budget.out_of_time()) throw halt{*search.budget.reason()};
            return false;
        };
    }

    // The one rule behind every proof: could anything still open, or lost, beat the best solution? All ranks give the
    // same answer between a round and their next expansion.
    [[nodiscard]] bool proved() const { return !open_ || !search.could_win(*open_); }
    [[nodiscard]] std::optional<value> bound() const {
        if (!solving_) return std::nullopt;
        return proved() ? search.solution : model::limited ? std::optional(*open_) : std::nullopt;
    }

    // After a limit, some rank may know a solution that it has not reported.
    void share_solutions() {
        best_value best;
        for (const std::optional<value>& each : gather(ranks, search.solution)) {
            if (each) best.add(*each);
        }
        adopt(best);
    }

    // Whether there is a better solution than at the last call.
    bool take_news() { return std::exchange(improved_, false); }

private:
    static constexpr std::uint64_t longest_round = 1 << 14;  // expansions, so that news of a solution gets round

    static std::optional<value> to_optional(const best_value& best) {
        return best ? std::optional(*best) : std::nullopt;
    }

    // An equal part of what the node limit leaves. The remainder goes round, so that it reaches whoever has work.
    std::uint64_t allowance() {
        const std::uint64_t left = node_limit_ - total_.expanded;
        const bool one_more = (ranks.rank() + ++rounds_) % ranks.size() < left % ranks.size();
        return std::min(left / ranks.size() + one_more, longest_round);
    }

    template <class Engine>
    void exchange(Engine& engine, bool more, std::size_t layer) {
        best_value open = engine.open();
        open.add(search.rules.counts.lost);
        own_ = {more,
                layer,
                search.budget.expanded,
                search.rules.counts.generated,
                search.memory.used(),
                search.solution,
                to_optional(open),
                std::nullopt};
        if constexpr (requires { engine.crowded(); }) own_.crowded = engine.crowded();
        add_up(mail.exchange(own_));
    }

    template <class Engine>
    void deliver(Engine& engine) {
        mail.deliver([&](letter& from) RAMIFY_INLINE { engine.receive(from); });
        engine.store();
    }

    void add_up(const std::vector<report>& reports) {
        best_value solution;
        best_value open;
        total_ = {};
        for (const report& each : reports) {
            total_.more = total_.more || each.more;
            total_.layer += each.layer;
            total_.expanded += each.expanded;
            total_.generated += each.generated;
            total_.bytes += each.bytes;
            if (each.solution) solution.add(*each.solution);
            if (each.open) open.add(*each.open);
            if (each.crowded) total_.crowded = std::min(*each.crowded, total_.crowded.value_or(*each.crowded));
        }
        total_.open = to_optional(open);
        adopt(solution);
    }

    void adopt(const best_value& solution) {
        if (!solution) return;
        search.record(*solution);
        if (solution_ && !model::order::improves(*solution, *solution_)) return;
        solution_ = *solution;
        improved_ = true;
    }

    // A bound stays true, so the tightest is kept.
    void narrow(const std::optional<value>& open) {
        if (open && (!open_ || !model::order::better(*open_, *open))) return;
        open_ = {};
        if (open) open_.add(*open);
    }

    void decide() {
        if (take_news() && on_better) on_better();
        if (total_.layer == 0) return;
        if (total_.more && total_.expanded >= node_limit_) throw halt{stopped::node_limit};
        const auto best = to_double(solution_);
        const auto limit = to_double(bound());
        if (chosen_.gap > 0 && best && limit && std::abs(*best - *limit) <= chosen_.gap * std::abs(*best))
            throw halt{stopped::gap};
        look_up();
    }

    // The clock never ends a round, so that a search repeats exactly. In a long one, ranks look in on each other.
    [[gnu::noinline]] void attend(bool busy) {
        budget& limits = search.budget;
        if (limits.reason()) throw halt{*limits.reason()};
        if (limits.report_due()) {
            if (chosen_.progress) {
                chosen_.progress({total_.expanded + limits.expanded - own_.expanded,
                                  total_.generated + search.rules.counts.generated - own_.generated, total_.bytes,
                                  limits.seconds(), to_double(search.solution), to_double(bound())});
            }
            if (busy && ranks.meetings == meetings_seen_) ranks.look_in();
            meetings_seen_ = ranks.meetings;
        }
        limits.resume();
    }

    options chosen_;
    options paced_;  // as the budget sees them
    std::uint64_t node_limit_ = 0;
    std::uint64_t rounds_ = 0;
    std::uint64_t meetings_seen_ = 0;
    report own_;    // in the last round
    report total_;  // likewise
    std::optional<value> solution_;
    best_value open_;
    bool solving_ = false;
    bool improved_ = false;
};

}  // namespace ramify::detail::distributed
