// A best-first search under any set of prunings. Unlike a driver it can begin in the middle of a path, merge only the
// very same states when keys are not trusted, and say what it cut.
#pragma once

#include <ramify/inspect/detail/atlas.hpp>
#include <ramify/inspect/detail/lab.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class V>
class trial {
    using place = typename lab<V>::place;

public:
    struct plan {
        rule_set rules;
        std::uint64_t allowance;
        std::optional<V> to_beat{};
        std::uint32_t width = 0;  // if not 0, a beam: it finds a solution sooner, and proves nothing
        double window = 0;        // if not 0, equal keys merge only if their values are this close
        bool drawn = false;       // keeps all that it cuts, and merges only what a driver would
    };
    struct node : place {
        std::uint32_t parent;
        std::uint32_t ordinal;  // or which seed it is
        std::uint32_t depth;
        std::uint32_t next = absent;    // with the same hash
        std::uint32_t cut_by = absent;  // a pruning
        bool expanded = false;
    };

    std::vector<node> nodes;
    std::uint32_t best = absent;
    bool complete = false;            // under these prunings, nothing is better
    std::optional<way_out> negative;  // the first such edge that no bound() allows for

    trial(lab<V>& shared, const std::vector<place>& seeds, const plan& chosen)
        : lab_(shared), scope_(shared), plan_(chosen) {
        const bool knew = lab_.model.reads_so_far;
        search(seeds);
        if (knew != lab_.model.reads_so_far && !by_key_) search(seeds);
    }

    [[nodiscard]] route route_to(std::uint32_t at, const std::vector<route>& seeds) const {
        std::vector<route::step> back;
        for (; nodes[at].parent != absent; at = nodes[at].parent) back.push_back({nodes[at].ordinal, plan_.rules});
        route way = seeds[nodes[at].ordinal];
        way.steps.insert(way.steps.end(), back.rbegin(), back.rend());
        return way;
    }

    // A node that would be kept instead of this place.
    std::uint32_t rival_of(const place& at) {
        const auto head = heads_.find(hash_of(at));
        return head == heads_.end() ? absent : cover_of(at, head->second);
    }

private:
    struct entry {
        V priority;
        std::uint32_t depth, id;
    };

    void search(const std::vector<place>& seeds) {
        const std::uint64_t end = lab_.deadline(plan_.allowance);
        nodes.clear();
        open_.clear();
        heads_.clear();
        negative.reset();
        best = absent;
        to_beat_ = plan_.to_beat;
        for (std::uint32_t i = 0; i < seeds.size(); ++i) offer({seeds[i], absent, i, 0});
        complete = plan_.width == 0;
        for (std::uint32_t at = select(); at != absent; at = select()) {
            if (lab_.past(end)) {
                complete = false;
                return;
            }
            expand(at);
        }
    }

    [[nodiscard]] auto later() const {
        return [this, layered = plan_.width > 0 || !limited_](const entry& a, const entry& b) {
            if (layered && a.depth != b.depth) return a.depth > b.depth;
            if (a.priority < b.priority) return lab_.facts.maximising;
            if (b.priority < a.priority) return !lab_.facts.maximising;
            return a.depth != b.depth ? a.depth < b.depth : a.id > b.id;
        };
    }

    std::uint32_t select() {
        while (!open_.empty()) {
            std::pop_heap(open_.begin(), open_.end(), later());
            const entry top = open_.back();
            open_.pop_back();
            if (nodes[top.id].cut_by != absent) continue;
            if (plan_.width > 0) {
                in_layer_ = std::exchange(layer_, top.depth) == top.depth ? in_layer_ + 1 : 1;
                if (in_layer_ <= plan_.width) return top.id;
            } else if (!limited_ || beats(top.priority)) {
                return top.id;
            } else if (!plan_.drawn) {
                break;
            } else if (bounded_ && !lab_.model.goal(nodes[top.id].state)) {
                nodes[top.id].cut_by = index_of(lab_.facts.bound());
            }
        }
        return absent;
    }

    void expand(std::uint32_t at) {
        nodes[at].expanded = true;
        const node parent = nodes[at];
        lab_.expand(parent, plan_.rules, out_);
        complete = complete && out_.whole;
        if (out_.negative != absent && !negative) negative = {at, out_.negative};
        for (const auto& each : out_.children)
            offer({{each.state, saturated_sum(parent.g, each.edge)}, at, each.ordinal, parent.depth + 1});
        if (!plan_.drawn) return;
        if (negative) fail("an edge is negative, which needs a bound() that allows for it");
        for (const auto& each : out_.cuts)
            nodes.push_back({{absent, parent.g}, at, each.ordinal, parent.depth + 1, absent, each.pruning});
    }

    [[nodiscard]] bool beats(const V& value) const { return !to_beat_ || lab_.improves(value, *to_beat_); }

    // A goal counts whatever the bound says of it, so that a trial that starts at one always succeeds.
    void offer(node fresh) {
        const bool solves = beats(fresh.g) && lab_.model.goal(fresh.state);
        std::optional<V> h = V{};
        if (limited_) h = bounded_ ? lab_.model.bound(fresh.state) : lab_.floor(fresh.state);
        if (!solves && (!h || (limited_ && !beats(saturated_sum(fresh.g, *h))))) return cut(fresh, lab_.facts.bound());

        const auto id = static_cast<std::uint32_t>(nodes.size());
        if (by_key_ || !plan_.drawn) {
            std::uint32_t& head = heads_.try_emplace(hash_of(fresh), absent).first->second;
            if (const std::uint32_t rival = cover_of(fresh, head); rival != absent && !solves)
                return cut(fresh, plan_.drawn ? merged_by(nodes[rival], fresh) : 0);
            retire_covered(fresh, head);
            fresh.next = std::exchange(head, id);
        }
        if (solves) {
            best = id;
            to_beat_ = fresh.g;
        }
        if (h) {
            const V ahead = plan_.width > 0 ? lab_.model.estimate(fresh.state, *h) : *h;
            open_.push_back({saturated_sum(fresh.g, ahead), fresh.depth, id});
            std::push_heap(open_.begin(), open_.end(), later());
        }
        if (fresh.parent != absent) fresh.state = lab_.model.keep(fresh.state);
        nodes.push_back(fresh);
    }

    static std::uint32_t index_of(rule_set one) { return static_cast<std::uint32_t>(std::countr_zero(one)); }

    void cut(node lost, rule_set by) {
        lost.cut_by = index_of(by);
        if (plan_.drawn) nodes.push_back(lost);
    }

    // ---- Merging ----

    [[nodiscard]] std::uint64_t hash_of(const place& at) const {
        return by_key_ ? lab_.model.key_hash(at.state) : lab_.print(at);
    }

    bool covers(const place& a, const place& b) {
        lab_.count_comparison();
        if (lab_.improves(b.g, a.g)) return false;
        if (!by_key_) return lab_.same(a, b);
        if (plan_.window > 0 && distance_between(a.g, b.g) > plan_.window) return false;
        return lab_.model.same_key(a.state, b.state) && lab_.stands_in(a.state, b.state, plan_.rules);
    }

    std::uint32_t cover_of(const place& at, std::uint32_t head) {
        while (head != absent && !covers(nodes[head], at)) head = nodes[head].next;
        return head;
    }

    void retire_covered(const place& fresh, std::uint32_t& head) {
        for (std::uint32_t* link = &head; *link != absent;) {
            node& old = nodes[*link];
            if (covers(fresh, old)) {
                if (!old.expanded) old.cut_by = index_of(merged_by(fresh, old));
                *link = old.next;
            } else {
                link = &old.next;
            }
        }
    }

    [[nodiscard]] rule_set merged_by(const place& kept, const place& lost) const {
        const bool twins = (plan_.rules & lab_.facts.duplicates()) != 0 && lab_.model.dominates(lost.state, kept.state);
        return twins ? lab_.facts.duplicates() : lab_.facts.dominance();
    }

    lab<V>& lab_;
    typename lab<V>::scope scope_;
    plan plan_;
    bool by_key_ = (plan_.rules & lab_.facts.merging()) != 0;
    bool bounded_ = (plan_.rules & lab_.facts.bound()) != 0;
    bool limited_ = !lab_.facts.maximising || (bounded_ && lab_.facts.has_bound);  // a priority is also a limit
    std::optional<V> to_beat_;
    std::vector<entry> open_;
    first_by_hash heads_;
    typename lab<V>::expansion out_;
    std::uint32_t layer_ = absent;
    std::uint32_t in_layer_ = 0;
};

}  // namespace ramify::detail
