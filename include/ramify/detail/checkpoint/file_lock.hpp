// Keeps two searches from using one checkpoint at the same time.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ramify/error.hpp>
#include <string>

namespace ramify::detail {

// The file that a name leads to, which need not exist yet. Renaming a draft onto a link would replace the link.
[[gnu::cold]] inline std::string follow_links(std::string path) {
    constexpr int most_links = 40;
    std::array<char, 4096> target{};
    for (int links = 0; links < most_links; ++links) {
        const auto size = readlink(path.c_str(), target.data(), target.size());
        if (size <= 0) break;
        path.resize(target[0] == '/' ? 0 : path.rfind('/') + 1);
        path.append(target.data(), static_cast<std::size_t>(size));
    }
    return path;
}

// The lock is on FILE.lock, since each save replaces FILE itself. The system releases it if the process is killed.
class file_lock {
public:
    file_lock() = default;
    file_lock(const file_lock&) = delete;
    file_lock& operator=(const file_lock&) = delete;

    ~file_lock() {
        if (descriptor_ < 0) return;
        unlink(name_.c_str());
        close(descriptor_);
    }

    // Where no lock can be made, as in a folder that is read-only, it does without.
    [[gnu::cold]] void take(const std::string& path) {
        name_ = path + ".lock";
        while (descriptor_ < 0) {
            // NFS locks only a file that is open for writing. Elsewhere reading will do, as for another user's file.
            int opened = open(name_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
            if (opened < 0) opened = open(name_.c_str(), O_RDONLY | O_CLOEXEC);
            if (opened < 0) return;
            const bool busy = flock(opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
            if (!busy && still_named(opened)) {
                descriptor_ = opened;
            } else {
                close(opened);
            }
            if (busy) fail("is in use by another search");
        }
    }

private:
    // The last holder may have removed the file between our opening it and locking it.
    [[nodiscard]] bool still_named(int opened) const {
        struct stat held{};
        struct stat named{};
        return fstat(opened, &held) == 0 && stat(name_.c_str(), &named) == 0 && held.st_ino == named.st_ino;
    }

    std::string name_;
    int descriptor_ = -1;
};

}  // namespace ramify::detail
