// This process among all that mpirun started. Either call starts MPI, if the program has not.
#pragma once

#include <memory>
#include <ramify/detail/platform/exit_deadline.hpp>
#include <ramify/mpi/detail/channel.hpp>

namespace ramify::detail::distributed {

// Starts MPI when it is first needed and ends it with the program, unless the program does that itself.
class runtime {
public:
    runtime(const runtime&) = delete;
    runtime& operator=(const runtime&) = delete;

    static runtime& started() {
        if (mpi_has_ended()) fail("MPI has been finalised");
        static runtime only;
        // Ending MPI waits for the other ranks, which may be waiting for this one in a call of their own.
        [[maybe_unused]] static const bool limited = only.world_ && limit_failed_exit();
        return only;
    }

    [[nodiscard]] std::shared_ptr<channel> channel_on(MPI_Comm comm) const {
        return world_ && comm == MPI_COMM_WORLD ? world_ : std::make_shared<channel>(comm);
    }

private:
    runtime() {
        int running = 0;
        MPI_Initialized(&running);
        if (running != 0) return;
        int granted = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
        world_ = std::make_shared<channel>(MPI_COMM_WORLD);
    }

    ~runtime() {
        if (!world_ || mpi_has_ended()) return;
        world_->leave();
        world_.reset();
        MPI_Finalize();
    }

    std::shared_ptr<channel> world_;  // only if MPI was started here. It lasts, so that a rank can say that it has left
};

inline int ask_world(int (*query)(MPI_Comm, int*)) {
    runtime::started();
    int answer = 0;
    query(MPI_COMM_WORLD, &answer);
    return answer;
}

}  // namespace ramify::detail::distributed

namespace ramify::mpi {

// From 0 to size() - 1.
inline int rank() { return detail::distributed::ask_world(MPI_Comm_rank); }
inline int size() { return detail::distributed::ask_world(MPI_Comm_size); }

}  // namespace ramify::mpi
