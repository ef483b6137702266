// Starts MPI when it is first needed and ends it with the program, unless the program does that itself.
#pragma once

#include <ramify/mpi/detail/channel.hpp>

#include <memory>

namespace ramify::detail::distributed {

class runtime {
public:
    runtime(const runtime&) = delete;
    runtime& operator=(const runtime&) = delete;

    static runtime& started() {
        if (mpi_has_ended()) fail("MPI has been finalised");
        static runtime only;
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

    std::shared_ptr<channel> world_;  // only if MPI was started here. It lasts, so that a rank can take its leave
};

}  // namespace ramify::detail::distributed
