// All that ranks say to each other, and how they stop together.
//
// Every exchange begins with a meeting, at which each rank hands each other one a notice of the same size. So a rank
// that cannot go on, wherever it is, need only attend one more meeting and say why: that is the one which the others
// come to next, wherever they are. Nothing between a meeting and its messages can throw.
#pragma once

#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/result.hpp>

// The old C++ bindings would need a library of their own.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace ramify::detail::distributed {

using rank_id = std::uint16_t;
using message = std::span<const std::byte>;

// Thrown on one rank to stop the search on all, in the middle of a round.
struct halt {
    stopped reason;
};

inline bool mpi_has_ended() {
    int ended = 0;
    MPI_Finalized(&ended);
    return ended != 0;
}

class channel {
public:
    std::function<void()> while_waiting;  // called whenever another rank says that it is still busy
    bool hurry = false;                   // this rank asks the busy ones to cut their work short
    std::uint64_t bytes_sent = 0;
    std::uint64_t meetings = 0;

    // Works on a copy of the communicator, so that its messages never meet the user's.
    explicit channel(MPI_Comm given) {
        if (given == MPI_COMM_NULL) fail("the communicator is MPI_COMM_NULL");
        int between_groups = 0;
        MPI_Comm_test_inter(given, &between_groups);
        if (between_groups != 0) fail("a search cannot run on an intercommunicator");
        MPI_Comm_rank(given, &rank_);
        MPI_Comm_size(given, &size_);
        if (size_ > std::numeric_limits<rank_id>::max()) fail("a search runs on at most 65535 ranks");
        told_.resize(size());
        heard_.resize(size());
        received_.resize(size());
        requests_.resize(2 * size());
        MPI_Comm_dup(given, &comm_);
        MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
    }
    channel(const channel&) = delete;
    channel& operator=(const channel&) = delete;
    ~channel() {
        if (!mpi_has_ended()) MPI_Comm_free(&comm_);
    }

    [[nodiscard]] rank_id rank() const { return static_cast<rank_id>(rank_); }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(size_); }

    // Runs `work` on every rank. A limit on any gives its reason on all; an exception on any is thrown on all.
    // The functions that communicate may be called only from within it.
    std::optional<stopped> together(const std::invocable auto& work) {
        if (mpi_has_ended()) fail("MPI has been finalised");
        if (departed_) throw_departed();
        std::exception_ptr own;
        try {
            work();
            meet({});
            return std::nullopt;
        } catch (const bad_news&) {
            return conclude(own);
        } catch (const halt& limit) {
            announce({.kind = news::halted, .reason = limit.reason});
        } catch (const out_of_memory&) {
            announce({.kind = news::halted, .reason = stopped::memory_limit});
        } catch (...) {
            own = std::current_exception();
            announce({.kind = news::failed});
        }
        return conclude(own);
    }

    // The same, for work that no limit is meant to stop.
    void surely(const std::invocable auto& work) {
        if (together(work)) throw out_of_memory{};
    }

    // Sends out[r] to rank r, and gives what each rank sent here. That is valid until the next exchange.
    std::span<const message> exchange(std::span<const message> out) {
        make_room(out);
        int count = 0;
        const auto request = [&] { return &requests_[static_cast<std::size_t>(count++)]; };
        for (std::size_t peer = 0; peer < size(); ++peer) {
            std::byte* const start = incoming_.data() + peer * slot();
            received_[peer] = peer == rank() ? out[peer] : message(start, heard_[peer].bytes);
            if (peer == rank() || received_[peer].empty()) continue;
            MPI_Irecv(start, static_cast<int>(heard_[peer].bytes), MPI_BYTE, static_cast<int>(peer), 0, comm_,
                      request());
        }
        for (std::size_t turn = 1; turn < size(); ++turn) {  // not all to the same rank at once
            const std::size_t peer = (rank() + turn) % size();
            if (out[peer].empty()) continue;
            MPI_Isend(out[peer].data(), static_cast<int>(out[peer].size()), MPI_BYTE, static_cast<int>(peer), 0, comm_,
                      request());
            bytes_sent += out[peer].size();
        }
        MPI_Waitall(count, requests_.data(), MPI_STATUSES_IGNORE);
        return received_;
    }

    // For a rank in the middle of long work: it hears of a failure, and the others go on waiting. True if it must
    // hurry.
    bool check_in() {
        announce({.kind = news::busy});
        if (worst().kind > news::busy) throw bad_news{};
        return std::ranges::any_of(heard_, &notice::hurry);
    }

    // The program is ending on this rank. Ranks that go on to search get an error, instead of waiting for it.
    void leave() {
        if (!departed_) announce({.kind = news::left});
    }

private:
    enum class news : std::uint16_t { ready, busy, halted, left, failed };  // the later, the more it matters

    struct notice {
        news kind = news::ready;
        bool hurry = false;
        stopped reason = stopped::finished;
        std::uint32_t bytes = 0;    // of the message that follows
        std::uint32_t largest = 0;  // of the sender's messages
        std::uint32_t room = 0;     // for a message to the sender
    };

    struct bad_news {};  // some other rank cannot go on

    enum class fault { contract, memory, other };
    struct failure {
        fault kind = fault::other;
        std::array<char, 2048> text{};
    };

    [[nodiscard]] std::size_t slot() const { return incoming_.size() / size(); }
    [[nodiscard]] const notice& worst() const { return *std::ranges::max_element(heard_, {}, &notice::kind); }

    void announce(notice own, std::span<const message> out = {}) {
        own.hurry = hurry;
        std::ranges::fill(told_, own);
        for (std::size_t peer = 0; peer < out.size(); ++peer)
            told_[peer].bytes = static_cast<std::uint32_t>(out[peer].size());
        MPI_Alltoall(told_.data(), sizeof(notice), MPI_BYTE, heard_.data(), sizeof(notice), MPI_BYTE, comm_);
        bytes_sent += (size() - 1) * sizeof(notice);
        ++meetings;
        const auto gone = std::ranges::find(heard_, news::left, &notice::kind);
        if (gone != heard_.end()) departed_ = gone - heard_.begin();
    }

    void meet(const notice& own, std::span<const message> out = {}) {
        for (announce(own, out); worst().kind != news::ready; announce(own, out)) {
            if (worst().kind > news::busy) throw bad_news{};
            if (while_waiting) while_waiting();
        }
    }

    // Meets until every rank has room for the largest message. Growing may fail, so another meeting follows it.
    void make_room(std::span<const message> out) {
        std::size_t largest = 0;
        for (std::size_t peer = 0; peer < size(); ++peer) {
            if (peer != rank()) largest = std::max(largest, out[peer].size());
        }
        if (largest > std::size_t{1} << 30) fail("the children of one state take more than 1 GiB to send");
        for (;;) {
            meet({.largest = static_cast<std::uint32_t>(largest), .room = static_cast<std::uint32_t>(slot())}, out);
            const std::size_t needed = std::ranges::max(heard_, {}, &notice::largest).largest;
            if (needed <= std::ranges::min(heard_, {}, &notice::room).room) return;
            if (needed <= slot()) continue;
            incoming_ = std::vector<std::byte>();
            incoming_.resize(size() * (needed + needed / 8 + 1024));
        }
    }

    static failure failure_of(const std::exception_ptr& thrown) {
        const auto of = [](fault kind, std::string_view text) {
            failure made{kind};
            text.copy(made.text.data(), made.text.size() - 1);
            return made;
        };
        try {
            std::rethrow_exception(thrown);
        } catch (const error& broken) {
            return of(fault::contract, broken.what());
        } catch (const std::bad_alloc&) {
            return {fault::memory};
        } catch (const std::exception& other) {
            return of(fault::other, other.what());
        } catch (...) {
            return of(fault::other, "an exception that is no std::exception");
        }
    }

    [[noreturn]] void throw_departed() const {
        throw error("rank " + std::to_string(departed_.value_or(0)) + " has left the program: every rank must search");
    }

    // After a meeting with bad news. A rank that failed throws what it caught; the rest, what the first of those says.
    stopped conclude(const std::exception_ptr& own) {
        if (departed_) own ? std::rethrow_exception(own) : throw_departed();
        if (worst().kind == news::halted) return worst().reason;
        const auto failed_rank = static_cast<int>(&worst() - heard_.data());
        failure told = own ? failure_of(own) : failure{};
        MPI_Bcast(&told, sizeof told, MPI_BYTE, failed_rank, comm_);
        if (own) std::rethrow_exception(own);
        if (told.kind == fault::memory) throw std::bad_alloc();
        const std::string text = "on rank " + std::to_string(failed_rank) + ": " + told.text.data();
        if (told.kind == fault::contract) throw error(text);
        throw std::runtime_error(text);
    }

    MPI_Comm comm_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 1;
    std::vector<notice> told_;
    std::vector<notice> heard_;
    std::vector<std::byte> incoming_;  // an equal slot for each rank
    std::vector<message> received_;
    std::vector<MPI_Request> requests_;
    std::optional<std::ptrdiff_t> departed_;  // once a rank has left there are no more meetings
};

}  // namespace ramify::detail::distributed
