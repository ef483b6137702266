// The ranks work through a layer in rounds. In a round each expands states until a send buffer is full; then all
// exchange the children, and after them a report. From the reports every rank works out the same totals, bound and
// reason to stop, so all take the same decisions. Between rounds no state is on its way, and the search can be saved.
//
// A lack of memory, or a limit during a long loop, may end a round anywhere. That loses states but no proof, since only
// a bound that was agreed is ever given.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ramify/detail/run/limits.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <utility>

namespace ramify::detail::distributed {

// An ordinary engine that works on one shard.
template <class E>
concept ShardEngine = requires(E engine, std::size_t count, reader& in, line_kind kind, node_id id) {
    { engine.has_parent() } -> std::same_as<bool>;  // in this layer, on this rank
    engine.expand_up_to(count);                     // parents, and sends their children
    engine.receive(in);                             // one child
    engine.store_received();
    engine.open_here();       // as open(), for the states of this rank
    engine.share_line(kind);  // on all ranks: agrees on a line that is new on some
    { engine.link_at(id) } -> std::same_as<link>;
};

template <class Context>
class rounds {
    using model = typename Context::model_type;
    using value = typename model::value;
    using best_value = typename model::best_value;

public:
    struct report {
        bool more = false;  // parents in this layer
        bool save = false;  // a checkpoint is due
        stopped reason = stopped::finished;
        std::array<bool, 2> new_line{};  // by line_kind
        std::uint64_t expanded = 0;
        std::uint64_t generated = 0;
        std::size_t bytes = 0;
        std::optional<value> open{};
        std::optional<value> lost{};  // to heuristic rules
    };

    Context& search;
    channel& ranks;
    send_buffers out{ranks};
    report total;     // of all ranks, in the last round
    best_value open;  // the tightest that all have agreed on
    std::uint64_t states_sent = 0;
    std::uint64_t last_node = endless;  // the total of expansions at which the search stops
    double next_save = unbounded;
    std::function<void(const progress&)> on_progress;

    rounds(Context& own, channel& all) : search(own), ranks(all) {}

    RAMIFY_INLINE void send(rank_id to, const typename model::state& s, const Savable auto&... fields) {
        states_sent += to != ranks.rank();
        out[to].put_state(search.model, s);
        out.put(to, fields...);
    }

    // One round. Afterwards total.more tells whether the layer needs another.
    void run(ShardEngine auto& engine) {
        limits& own = search.limits;
        ranks.while_waiting = [this] { must_hurry(false); };  // only here can another rank be busy
        own.pause();                                          // so that the limits are looked at first
        for (const std::uint64_t last = own.expanded + allowance(); engine.has_parent();) {
            if (out.full() || own.expanded >= last || (own.due() && must_hurry(true))) break;
            engine.expand_up_to(last - own.expanded);
        }
        out.exchange([&](reader& in, rank_id /*sender*/) RAMIFY_INLINE { engine.receive(in); });
        engine.store_received();
        agree(engine, engine.has_parent(), engine.open_here());
    }

    // Exchanges the reports, and then the lines that are new.
    void agree(ShardEngine auto& engine, bool more, const best_value& own_open) {
        note_new_lines(true);
        must_hurry(false);
        own_ = {more,
                search.limits.seconds() >= next_save,
                search.limits.reason().value_or(stopped::finished),
                unshared_,
                search.limits.expanded,
                search.rules.counts.generated,
                search.memory.used(),
                to_optional(own_open),
                to_optional(search.rules.counts.lost)};
        add_up(gather(ranks, own_));
        for (const line_kind kind : {best_line, closest_line}) {
            if (total.new_line[kind]) engine.share_line(kind);
        }
        unshared_ = search.incumbent.is_new = {};
    }

    // Takes note of the lines that the engine has marked. It marks a child with a `local` link.
    void note_new_lines(bool local) {
        for (const line_kind kind : {best_line, closest_line}) {
            if (!std::exchange(search.incumbent.is_new[kind], false)) continue;
            unshared_[kind] = true;
            link& last = search.incumbent.ends[kind].from;
            if (local) last = to_global(ranks, last);
        }
    }

    // For an engine's share_line(), where values alone decide.
    void share_by_value(line_kind kind) {
        auto& best = search.incumbent;
        std::optional<value> own = kind == best_line ? best.solution : to_optional(best.closeness);
        adopt_best(ranks, own, best.ends[kind].from, model::order::better);
        if (own) kind == best_line ? best.record(*own) : best.closeness.add(*own);
    }

private:
    static constexpr std::uint64_t longest_round = 1 << 14;  // expansions, so that news of a solution gets round
    static constexpr double tick = 0.1;

    static std::optional<value> to_optional(const best_value& best) {
        return best ? std::optional(*best) : std::nullopt;
    }

    // Looks at the limits and, ten times a second, reports progress. A rank that is `busy` with a long round then
    // checks in with the others. Only a limit cuts a round short, and not the clock alone, so that a search repeats
    // exactly.
    [[gnu::noinline]] bool must_hurry(bool busy) {
        limits& own = search.limits;
        bool hurry = ranks.hurry = own.reached();
        if (const double now = own.seconds(); !hurry && now >= next_tick_) {
            next_tick_ = now + tick;
            if (on_progress) {
                on_progress({total.expanded + own.expanded - own_.expanded,
                             total.generated + search.rules.counts.generated - own_.generated, total.bytes, now,
                             to_double(search.incumbent.solution),
                             to_double(open ? search.prove(open).bound : std::nullopt)});
            }
            hurry = busy && ranks.meetings == meetings_seen_ && ranks.check_in();
            meetings_seen_ = ranks.meetings;
        }
        own.resume();
        own.pause_at_time(next_tick_);
        return hurry;
    }

    // An equal part of what the node limit leaves. The remainder goes round, so that it reaches whoever has work.
    std::uint64_t allowance() {
        const std::uint64_t left = last_node - total.expanded;
        const bool one_more = (ranks.rank() + ++count_) % ranks.size() < left % ranks.size();
        return std::min(left / ranks.size() + one_more, longest_round);
    }

    void add_up(const std::vector<report>& reports) {
        best_value now_open;
        total = {};
        for (const report& each : reports) {
            total.more |= each.more;
            total.save |= each.save;
            total.reason = std::max(total.reason, each.reason);
            for (const line_kind kind : {best_line, closest_line}) total.new_line[kind] |= each.new_line[kind];
            total.expanded += each.expanded;
            total.generated += each.generated;
            total.bytes += each.bytes;
            if (each.open) now_open.add(*each.open);
            if (each.lost) search.rules.counts.lost.add(*each.lost);
        }
        if (!now_open || (open && model::order::better(*open, *now_open))) open = now_open;  // a bound stays true
    }

    report own_;  // in the last round
    std::array<bool, 2> unshared_{};
    std::uint64_t count_ = 0;  // of rounds
    std::uint64_t meetings_seen_ = 0;
    double next_tick_ = tick;
};

// What the engines of all drivers add to the ordinary one, `Local`. One call of their advance() does one round.
template <class Local>
struct shard_engine : Local {
    using Local::Local;
    using local_type = Local;

    distributed::rounds<typename Local::context_type>* all = nullptr;
    choice_list line;         // the best or else the closest, as it was last traced
    std::uint32_t depth = 0;  // how many layers have been begun
    bool in_layer = false;    // some rank has parents left

    [[nodiscard]] auto open() const { return all->open; }
    [[nodiscard]] std::size_t length(line_kind /*kind*/) const { return line.size(); }
    void play(line_kind /*kind*/, line_visitor<typename Local::context_type>& visit) {
        play_choices(all->search, line, visit);
    }
};

}  // namespace ramify::detail::distributed
