// Finds the fields that a key can leave out, and those that are resources.
//
// Roles for the fields say which states cover which. They are right if covering is a simulation: whenever A covers B,
// A is a goal if B is, and for each edge of B it has one that is no worse and whose child covers B's child. Staying put
// counts as an edge of value zero. A can then follow every finish of B, for as good a value and in no more moves.
//
// Fields get their roles one after the other. Each time, the condition is tested on pairs of sampled states that differ
// in the field, and some of those pairs are followed all the way to a goal. If the sample is the whole space, that is a
// proof.
#pragma once

#include <algorithm>
#include <array>
#include <ramify/inspect/detail/suggest/state_sample.hpp>

namespace ramify::detail {

struct field_evidence {
    std::uint64_t pairs = 0;     // that differ in the field, of which one state covers the other
    std::uint64_t followed = 0;  // of those, to a goal
    bool refuted = false;        // the field has to stay in the key
};

template <class V>
class field_search {
    using arc = typename state_sample<V>::arc;
    using field_list = std::vector<std::size_t>;

public:
    field_roles roles;
    std::vector<field_evidence> evidence;
    bool exhaustive;

    field_search(audit_context<V>& context, state_sample<V>& sample, const field_layout& layout, std::uint64_t work)
        : roles(layout.fields.size(), field_role::key),
          evidence(roles.size()),
          exhaustive(sample.complete),
          context_(context),
          sample_(sample),
          layout_(layout),
          work_(work) {
        for (std::uint32_t at = 0; at < sample.size(); ++at) {
            if (!sample.nodes[at].on_frontier || sample.goal(at)) states_.push_back({0, 0, 0, at});
        }
        for (std::size_t field = 0; field < roles.size(); ++field) {
            for (keyed_state& each : states_) each.key += hash_of_field(each.node, field);
        }
        for (bool changed = true; changed;) changed = try_each_field() || try_whole_members();
    }

private:
    static constexpr std::uint64_t enough_followed = 30;

    // The key is a sum over the fields, so that one of them can be taken out of it.
    struct keyed_state {
        std::uint64_t key;
        std::uint64_t other_resources;  // their hash
        std::int64_t last_resource;
        std::uint32_t node;
        auto operator<=>(const keyed_state&) const = default;
    };
    struct state_pair {
        std::uint32_t covering, covered;
    };

    // A test of new roles for some fields.
    struct test {
        field_list fields;
        field_roles roles;
        std::vector<field_evidence> evidence = std::vector<field_evidence>(fields.size());
        std::vector<state_pair> can_finish{}, others{};
        bool all_pairs = true;
    };

    enum class verdict { accepted, refuted, too_few_pairs };

    [[nodiscard]] std::uint64_t hash_of_field(std::uint32_t node, std::size_t field) const {
        return mix(mix(1, field), static_cast<std::uint64_t>(sample_.fields(node)[field]));
    }

    bool try_each_field() {
        bool changed = false;
        for (std::size_t field = 0; field < roles.size() && !context_.limits.reached(context_.work); ++field) {
            if (roles[field] != field_role::key) continue;
            verdict last = try_role({field}, field_role::ignored);
            bool refuted = last == verdict::refuted;
            for (const field_role role : {field_role::more, field_role::less}) {
                if (!refuted || layout_.fields[field].reversal == '\0') break;
                last = try_role({field}, role);
                refuted = last == verdict::refuted;
            }
            evidence[field].refuted = refuted;
            changed = changed || last == verdict::accepted;
        }
        return changed;
    }

    // Fields that always change together, as in a record of the path, can be ignored only together.
    bool try_whole_members() {
        std::vector<field_list> undecided;
        for (const auto& member : layout_.members) {
            field_list fields;
            for (std::size_t field = member.first; field < member.end; ++field) {
                if (roles[field] == field_role::key && !evidence[field].refuted) fields.push_back(field);
            }
            if (!fields.empty()) undecided.push_back(std::move(fields));
        }
        for (std::size_t i = 0; i < undecided.size(); ++i) {
            for (std::size_t j = i + 1; j-- > 0 && !context_.limits.reached(context_.work);) {
                field_list fields = undecided[i];
                if (j != i) fields.insert(fields.end(), undecided[j].begin(), undecided[j].end());
                if (fields.size() > 1 && try_role(fields, field_role::ignored) == verdict::accepted) return true;
            }
        }
        return false;
    }

    // Those of the fields that lack evidence stay in the key, and the rest are tested again without them.
    verdict try_role(const field_list& fields, field_role role) {
        test trying{fields, roles};
        for (const std::size_t field : fields) trying.roles[field] = role;
        if (!holds_for_one_step(trying) || !holds_along_walks(trying)) return verdict::refuted;
        field_list supported;
        for (std::size_t i = 0; i < fields.size(); ++i) {
            if (trying.evidence[i].followed >= (sample_.complete ? 1 : enough_followed)) supported.push_back(fields[i]);
        }
        if (supported.empty() || context_.limits.reached(context_.work)) return verdict::too_few_pairs;
        if (supported.size() < fields.size()) return try_role(supported, role);
        roles = trying.roles;
        exhaustive = exhaustive && trying.all_pairs;
        for (std::size_t i = 0; i < fields.size(); ++i) evidence[fields[i]] = trying.evidence[i];
        for (keyed_state& each : states_) each.key = key_without(each, fields);
        return verdict::accepted;
    }

    [[nodiscard]] std::uint64_t key_without(keyed_state state, const field_list& fields) const {
        for (const std::size_t field : fields) state.key -= hash_of_field(state.node, field);
        return state.key;
    }

    // The keys are sorted a slice at a time, since most tests fail in the first.
    bool holds_for_one_step(test& trying) {
        field_list resources;  // the tested one comes last, so that neighbours tend to differ in it alone
        for (std::size_t field = 0; field < roles.size(); ++field) {
            if (is_resource(roles[field])) resources.push_back(field);
        }
        if (is_resource(trying.roles[trying.fields[0]])) resources.push_back(trying.fields[0]);
        std::array<std::vector<keyed_state>, 32> slices;
        for (const keyed_state& each : states_) {
            const std::uint64_t key = key_without(each, trying.fields);
            slices[static_cast<std::size_t>(key % slices.size())].push_back({key, 0, 0, each.node});
        }
        for (auto& slice : slices) {
            // Several resources make so many pairs that a share of the keys is enough.
            if (!sample_.complete && resources.size() > 1 && trying.evidence[0].pairs > work_ / 10) break;
            for (keyed_state& each : slice) {
                for (const std::size_t field : resources) {
                    each.other_resources = mix(each.other_resources, static_cast<std::uint64_t>(each.last_resource));
                    each.last_resource = sample_.fields(each.node)[field];
                }
            }
            std::sort(slice.begin(), slice.end());
            if (!holds_in_slice(trying, slice, resources.size() <= 1)) return false;
        }
        return true;
    }

    // Simulation is transitive. So if the states of a key are in a `total_order`, only neighbours need be compared.
    // Otherwise a proof needs all pairs, as far as the work allows, and a sample takes a neighbour and two at random.
    bool holds_in_slice(test& trying, const std::vector<keyed_state>& slice, bool total_order) {
        const auto affordable = static_cast<std::size_t>(16 * work_ / states_.size());
        const std::size_t most = total_order ? 1 : sample_.complete ? 8 + affordable : 3;
        for (std::size_t i = 0, first = 0; i < slice.size(); ++i) {
            if (slice[i].key != slice[first].key) first = i;
            const bool all = total_order || i - first <= most;
            trying.all_pairs = trying.all_pairs && all;
            for (std::size_t back = 1; back <= std::min(i - first, most); ++back) {
                const std::size_t j = all || back <= most / 2 ? i - back : first + context_.random_below(i - first);
                if (!holds_for(trying, {slice[i].node, slice[j].node}) ||
                    !holds_for(trying, {slice[j].node, slice[i].node}))
                    return false;
            }
        }
        return true;
    }

    bool holds_for(test& trying, state_pair pair) {
        if (!covers(trying.roles, sample_.fields(pair.covering), sample_.fields(pair.covered))) return true;
        if (!count(trying, pair, &field_evidence::pairs)) return true;
        const bool tells = sample_.can_finish(pair.covered) && !sample_.arcs_from(pair.covered).empty();
        if (sample_.complete && tells) count(trying, pair, &field_evidence::followed);
        if (!sample_.complete) (tells ? trying.can_finish : trying.others).push_back(pair);
        return simulates(trying.roles, pair);
    }

    // Counts a pair for each tested field in which it differs, and returns whether there is any.
    bool count(test& trying, state_pair pair, std::uint64_t field_evidence::* counter) const {
        bool any = false;
        for (std::size_t i = 0; i < trying.fields.size(); ++i) {
            if (sample_.fields(pair.covering)[trying.fields[i]] == sample_.fields(pair.covered)[trying.fields[i]])
                continue;
            ++(trying.evidence[i].*counter);
            any = true;
        }
        return any;
    }

    // As far as the arcs of the two states are known.
    [[nodiscard]] bool simulates(const field_roles& under, state_pair pair) const {
        if (sample_.goal(pair.covered) && !sample_.goal(pair.covering)) return false;
        if (sample_.nodes[pair.covering].on_frontier) return true;
        return std::ranges::all_of(sample_.arcs_from(pair.covered),
                                   [&](const arc& out) { return matching_child(under, pair.covering, out) != absent; });
    }

    [[nodiscard]] std::uint32_t matching_child(const field_roles& under, std::uint32_t at, const arc& other) const {
        for (const arc& own : sample_.arcs_from(at)) {
            if (!context_.improves(other.edge, own.edge) &&
                covers(under, sample_.fields(own.to), sample_.fields(other.to)))
                return own.to;
        }
        return !context_.improves(other.edge, V{}) && covers(under, sample_.fields(at), sample_.fields(other.to))
                   ? at
                   : absent;
    }

    // A field may matter only many moves later, where the sample has few pairs.
    bool holds_along_walks(test& trying) {
        const std::size_t most_walks = 4 * enough_followed + 10 * trying.fields.size();
        for (auto* pairs : {&trying.can_finish, &trying.others}) {
            const std::uint64_t end = context_.work_end(work_ / 20);
            for (std::size_t i = 0; i < std::min(pairs->size(), most_walks) && !context_.must_stop(end); ++i) {
                std::swap((*pairs)[i], (*pairs)[i + context_.random_below(pairs->size() - i)]);
                if (!holds_along_walk(trying.roles, (*pairs)[i])) return false;
                if (pairs == &trying.can_finish) count(trying, (*pairs)[i], &field_evidence::followed);
            }
        }
        return true;
    }

    // The covered state goes to a goal if it knows the way, with some detours, and then on at random. The other
    // follows.
    bool holds_along_walk(const field_roles& under, state_pair pair) {
        constexpr int most_detours = 20;
        for (int random_steps = 0; pair.covering != pair.covered && random_steps < most_detours + 10;) {
            if (!sample_.expand(pair.covering) || !sample_.expand(pair.covered)) return true;
            if (!simulates(under, pair)) return false;
            const auto choices = sample_.arcs_from(pair.covered);
            if (choices.empty()) return true;
            const arc* next = &choices[context_.random_below(choices.size())];
            const std::uint32_t best =
                sample_.can_finish(pair.covered) ? sample_.best_finish[pair.covered].via : absent;
            if (best != absent &&
                (random_steps >= most_detours || !sample_.can_finish(next->to) || context_.random_below(2) == 0)) {
                next = &sample_.arcs[best];
            } else {
                ++random_steps;
            }
            pair = {matching_child(under, pair.covering, *next), next->to};
        }
        return true;
    }

    audit_context<V>& context_;
    state_sample<V>& sample_;
    const field_layout& layout_;
    std::uint64_t work_;
    std::vector<keyed_state> states_;  // those that were expanded, and the goals
};

}  // namespace ramify::detail
