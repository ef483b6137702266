// How many threads add states to one table, with no lock, and with the outcome that one thread would have had.
//
// Each thread owns a range of hashes. Parts of a round leave their new states in outboxes, addressed to the owners.
//   1. Each owner reads its mail in the order of the parts, and refuses a state that an earlier one makes needless.
//   2. The accepted states are counted, which gives each its id, and are moved into place.
//   3. Each owner enters its states in the table. A probe that would leave the owner's range waits until all are done.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/hash_range.hpp>
#include <ramify/detail/id_table.hpp>
#include <ramify/detail/key.hpp>
#include <ramify/detail/team.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace ramify::detail {

struct ticket {
    enum class stage : std::uint8_t { pending, refused, entered };

    std::uint64_t place;  // a hash, or a rank
    std::uint32_t index;  // in the outbox
    stage reached;
};

class alignas(64) outbox {
public:
    buffer<std::uint64_t> places;  // to be filled before address()
    buffer<node_id> ids;           // for each place; no_node if it was refused
    std::atomic<std::size_t> refused = 0;
    node_id first_id = 0;

    explicit outbox(meter& memory) : places(memory), ids(memory), tickets_(memory), ends_(memory) {}

    // Sorts the places by owner. Ranks that share a cache line of bits must have one owner.
    [[gnu::noinline]] void address(std::size_t owners, bool ranks) {
        const auto owner = [=](std::uint64_t place) { return owner_of(ranks ? mix(0, place >> 9) : place, owners); };
        refused = 0;
        ids.fill_to(places.size());
        tickets_.fill_to(places.size());
        ends_.assign_zeros(owners + 1);
        for (const std::uint64_t place : places) ++ends_[owner(place) + 1];
        for (std::size_t i = 1; i < owners; ++i) ends_[i] += ends_[i - 1];
        for (std::uint32_t i = 0; i < places.size(); ++i) {
            tickets_[ends_[owner(places[i])]++] = {places[i], i, ticket::stage::pending};
        }
    }

    std::span<ticket> to(std::size_t owner) {
        return {tickets_.begin() + (owner == 0 ? 0 : ends_[owner - 1]), tickets_.begin() + ends_[owner]};
    }

    [[gnu::noinline]] void number() {
        for (std::size_t i = 0; i < places.size(); ++i) {
            ids[tickets_[i].index] = tickets_[i].reached == ticket::stage::pending;
        }
        node_id next = first_id;
        for (std::size_t i = 0; i < places.size(); ++i) {
            const node_id accepted = ids[i];
            ids[i] = accepted != 0 ? next : no_node;
            next += accepted;
        }
    }

private:
    buffer<ticket> tickets_;
    buffer<std::uint32_t> ends_;
};

class handover {
public:
    using outboxes = std::span<outbox* const>;

    handover(team& threads, meter& memory) : team_(&threads), memory_(&memory) {}

    [[nodiscard]] std::size_t owners() const { return team_->size(); }
    void release() { desks_.clear(); }

    // Step 1. outdoes(owner, earlier part, its index, later part, its index) is asked about equal places.
    // Returns how many are accepted, and gives each outbox its first id.
    template <class Outdoes>
    std::size_t judge(outboxes boxes, std::size_t first_id, Outdoes outdoes) {
        set_up_desks();
        team_->each(owners(), [&](std::size_t owner) { judge_mail(boxes, owner, outdoes); });
        std::size_t accepted = 0;
        for (outbox* box : boxes) {
            box->first_id = static_cast<node_id>(first_id + accepted);
            accepted += box->places.size() - box->refused;
        }
        return accepted;
    }

    // Step 3: calls enter(owner, id, place). `table` has prefetch(place) and stays_within(place, hash_range).
    template <class Table, class Enter>
    void enter(outboxes boxes, const Table& table, Enter enter) {
        std::atomic<bool> left_over = false;
        const auto enter_mail = [&](std::size_t owner, const hash_range* range) {
            for (outbox* box : boxes) {
                const std::span<ticket> mail = box->to(owner);
                for (std::size_t i = 0, fetched = 0; i < mail.size(); ++i) {
                    while (fetched < std::min(i + 24, mail.size())) table.prefetch(mail[fetched++].place);
                    if (mail[i].reached != ticket::stage::pending) continue;
                    if (range != nullptr && !table.stays_within(mail[i].place, *range)) [[unlikely]] {
                        left_over = true;
                        continue;
                    }
                    enter(owner, box->ids[mail[i].index], mail[i].place);
                    mail[i].reached = ticket::stage::entered;
                }
            }
        };
        team_->each(owners(), [&](std::size_t owner) {
            const hash_range range = range_of(owner, owners());
            enter_mail(owner, &range);
        });
        for (std::size_t owner = 0; left_over && owner < owners(); ++owner) enter_mail(owner, nullptr);
    }

    // Builds an index again, or the rest of it, as id_table::make_room would. hash_of(id) is empty for a state that is
    // not to be found; put_back(id, hash) enters one. False if interrupted() asked for a pause.
    template <class HashOf, class PutBack, class Interrupted>
    bool rebuild(id_table& index, std::size_t stored, std::size_t more, HashOf hash_of, PutBack put_back,
                 Interrupted interrupted) {
        for (std::size_t first = index.first_missing(stored, more); first < stored;) {
            const std::size_t count = std::min(stored - first, owners() * rebuild_stretch);
            set_up_desks();
            team_->each(owners(), [&](std::size_t part) {
                outbox& box = *own_boxes_[part];
                box.places.clear();
                box.ids.clear();
                for (std::size_t id = first + count * part / owners(); id < first + count * (part + 1) / owners();
                     ++id) {
                    if (const auto hash = hash_of(static_cast<node_id>(id))) {
                        box.places.push(*hash);
                        box.ids.push(static_cast<node_id>(id));
                    }
                }
                box.address(owners(), false);
            });
            enter(own_boxes_, index,
                  [&](std::size_t /*owner*/, node_id id, std::uint64_t hash) { put_back(id, hash); });
            index.holds_up_to(first += count, stored);
            if (first < stored && interrupted()) return false;
        }
        return true;
    }

private:
    static constexpr std::size_t rebuild_stretch = 1 << 14;

    // An owner's scratch: a chained hash table of what it has accepted in this round.
    struct desk {
        struct entry {
            std::uint64_t place;
            std::uint32_t index;
            std::uint32_t part;
            std::uint32_t older;  // 1 + the position of the previous entry in its chain, or 0
        };

        outbox box;
        buffer<std::uint32_t> newest;
        buffer<entry> accepted;

        explicit desk(meter& memory) : box(memory), newest(memory), accepted(memory) {}
    };

    void set_up_desks() {
        if (desks_.size() == owners()) return;
        desks_.clear();
        own_boxes_.resize(owners());
        for (outbox*& box : own_boxes_) box = &desks_.emplace_back(std::make_unique<desk>(*memory_))->box;
    }

    template <class Outdoes>
    void judge_mail(outboxes boxes, std::size_t owner, Outdoes& outdoes) {
        desk& own = *desks_[owner];
        std::size_t count = 0;
        for (outbox* box : boxes) count += box->to(owner).size();
        own.newest.assign_zeros(std::bit_ceil(4 * count + 1));
        own.accepted.clear();
        own.accepted.make_room(count);
        for (std::uint32_t part = 0; part < boxes.size(); ++part) {
            std::size_t refused = 0;
            for (ticket& next : boxes[part]->to(owner)) {
                std::uint32_t& newest =
                    own.newest[static_cast<std::size_t>(mix(0, next.place)) & (own.newest.size() - 1)];
                std::uint32_t at = newest;
                for (; at != 0; at = own.accepted[at - 1].older) {
                    const desk::entry& earlier = own.accepted[at - 1];
                    if (earlier.place == next.place && outdoes(owner, earlier.part, earlier.index, part, next.index))
                        break;
                }
                if (at != 0) {
                    next.reached = ticket::stage::refused;
                    ++refused;
                } else {
                    own.accepted.add(next.place, next.index, part, newest);
                    newest = static_cast<std::uint32_t>(own.accepted.size());
                }
            }
            boxes[part]->refused += refused;
        }
    }

    team* team_;
    meter* memory_;
    std::vector<std::unique_ptr<desk>> desks_;
    std::vector<outbox*> own_boxes_;
};

}  // namespace ramify::detail
