// A checkpoint with a file for each rank, which only that rank touches. It is saved by a two-phase commit: each rank
// writes FILE.rankN.new, and only when all have done so does each rename it to FILE.rankN. The files of one save have
// the same stamp. Wherever the ranks are killed, there is a stamp that each has under one of the two names.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <ramify/detail/checkpoint/checkpointer.hpp>
#include <ramify/mpi/detail/rounds.hpp>
#include <string>

namespace ramify::detail {

// A shard is saved as the ordinary engine is, but with a line that has been traced through all ranks.
template <distributed::ShardEngine E>
struct engine_format<E> : engine_format<typename E::local_type> {
    static void save_line(archive& file, const E& engine, const auto& /*search*/, line_kind /*kind*/) {
        for (auto at = engine.line.rbegin(); at != engine.line.rend(); ++at) file.number(std::uint64_t{*at} + 1);
        file.number(0);
    }

    static void work(archive& file, E& engine, auto& search) {
        file(engine.depth, engine.in_layer);
        if constexpr (requires { engine.crowded_at; }) file(engine.crowded_at, engine.collect_at);
        engine_format<typename E::local_type>::work(file, engine, search);
    }
};

namespace distributed {

// `Run` is a search_state. All ranks make each call together.
template <class Run>
class checkpoint_set {
public:
    // Locks this rank's name, and finds the newest save that all ranks have, if any. It changes no file.
    checkpoint_set(channel& ranks, const checkpoint& where, const checkpoint_heading& heading)
        : ranks_(&ranks), heading_(heading) {
        paths_[committed] = follow_links(where.file + ".rank" + std::to_string(ranks.rank()));
        paths_[pending] = paths_[committed] + ".new";
        stamps own{};
        naming(committed, [&] {
            if (!(where.period.count() >= 0)) fail("the period must be zero or more");
            lock_.take(paths_[committed]);
        });
        for (const std::size_t which : {committed, pending}) {
            archive file(paths_[which]);
            naming(which, [&] { own[which] = file.begin_loading() ? pass_heading(file, 0) : 0; });
        }
        const std::vector<stamps> all = gather(ranks, own);
        for (const std::uint64_t stamp : {all[0][pending], all[0][committed]}) {
            const auto has_it = [&](const stamps& each) { return each[committed] == stamp || each[pending] == stamp; };
            if (stamp == 0 || !std::ranges::all_of(all, has_it)) continue;
            to_load_ = own[committed] == stamp ? committed : pending;
            return;
        }
        if (std::ranges::all_of(all, [](const stamps& each) { return each[committed] == 0; })) return;
        const auto missing = std::ranges::find(all, stamps{});
        const std::string cause = missing == all.end()
                                      ? "the files of the ranks are not from the same save"
                                      : "the file of rank " + std::to_string(missing - all.begin()) + " is missing";
        throw error(about_checkpoint(where.file, cause.c_str()));
    }

    // Loads that save, and makes sure that the next can be written. Returns whether the search has finished.
    bool load(Run& run) {
        bool finished = false;
        if (to_load_) {
            naming(*to_load_, [&] {
                archive file(paths_[*to_load_]);
                archive::require(file.begin_loading());
                pass_heading(file, 0);
                finished = checkpointer<Run>::pass_search(file, run, false);
            });
        }
        if (to_load_ == pending) commit();
        if (!finished) naming(pending, [&] { archive(paths_[pending]).begin_saving(); });
        return finished;
    }

    // Returns why the save has failed on some rank, or nothing. The last good set of files then stays.
    std::string save(Run& run) {
        const auto now = std::chrono::system_clock::now().time_since_epoch().count();
        const std::uint64_t stamp = gather(*ranks_, static_cast<std::uint64_t>(now) | 1).front();
        std::string failure;
        try {
            archive file(paths_[pending]);
            file.begin_saving();
            pass_heading(file, stamp);
            checkpointer<Run>::pass_search(file, run, run.phase == phase::finished);
            file.commit();
        } catch (const std::exception& cause) {
            failure = about_checkpoint(paths_[pending], cause.what());
        }
        failure = std::ranges::max(gather(*ranks_, failure));
        if (failure.empty()) commit();
        return failure;
    }

private:
    static constexpr std::size_t committed = 0;
    static constexpr std::size_t pending = 1;
    using stamps = std::array<std::uint64_t, 2>;  // of a rank's two files; 0 if there is no such file

    // Adds the name of a file to the errors of `work`.
    void naming(std::size_t which, const std::invocable auto& work) const {
        try {
            work();
        } catch (const error& cause) {
            throw error(about_checkpoint(paths_[which], cause.what()));
        }
    }

    // Writes the stamp, or returns the one that it reads.
    std::uint64_t pass_heading(archive& file, std::uint64_t stamp) const {
        if (file.number(archive::newest_version) > archive::newest_version)
            fail("was written by a newer release of ramify");
        if (const std::uint64_t size = file.number(ranks_->size()); size != ranks_->size())
            throw error("was written by " + std::to_string(size) + " ranks, not " + std::to_string(ranks_->size()));
        if (file.number(ranks_->rank()) != ranks_->rank()) fail("belongs to another rank");
        stamp = file.number(stamp);
        heading_.pass(file);
        return stamp;
    }

    // If this fails the search must end, since its next save would replace a file that the set needs.
    void commit() const {
        if (!replace_file(paths_[pending], paths_[committed].c_str()))
            throw error(about_checkpoint(paths_[committed], "cannot be replaced"));
    }

    channel* ranks_;
    checkpoint_heading heading_;
    std::array<std::string, 2> paths_;
    std::optional<std::size_t> to_load_;
    file_lock lock_;
};

}  // namespace distributed

}  // namespace ramify::detail
