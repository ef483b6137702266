// What a checkpoint needs of the file system: to replace a file safely, and to lock its name.
#pragma once

#include <array>
#include <cerrno>
#include <cstdio>
#include <ramify/error.hpp>
#include <string>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>

// Declared here, since windows.h would define many macros.
extern "C" __declspec(dllimport) int __stdcall MoveFileExA(const char*, const char*, unsigned long);

#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace ramify::detail {

struct lock_attempt {
    int descriptor;  // negative if no lock was taken
    bool busy;       // because another has it
};

#ifndef _WIN32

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

// A new file with the owner, group and mode of `model`, if that exists. Only root may set the owner.
[[gnu::cold]] inline std::FILE* create_like(const char* path, const char* model) {
    std::FILE* const stream = std::fopen(path, "wbx");
    struct stat old{};
    if (stream == nullptr || stat(model, &old) != 0) return stream;
    const int made = fileno(stream);
    const bool same_group = fchown(made, old.st_uid, old.st_gid) == 0 || fchown(made, getuid(), old.st_gid) == 0;
    static_cast<void>(fchmod(made, old.st_mode & (same_group ? 0777 : 0707)));
    return stream;
}

// Waits until what was written is on the disk. A file system that cannot do that answers EINVAL.
inline bool write_through(std::FILE* stream) {
    return std::fflush(stream) == 0 && (fsync(fileno(stream)) == 0 || errno == EINVAL);
}

// A crash leaves either the old file or the new. Neither may be open.
[[gnu::cold]] inline bool replace_file(const std::string& from, const char* to) {
    if (std::rename(from.c_str(), to) != 0) return false;
    if (std::FILE* folder = std::fopen(from.substr(0, from.rfind('/') + 1).append(".").c_str(), "r")) {
        fsync(fileno(folder));
        std::fclose(folder);
    }
    return true;
}

[[gnu::cold]] inline lock_attempt lock_file(const char* name) {
    for (int attempt = 0; attempt < 100; ++attempt) {  // On some file systems the inode numbers never match.
        // NFS locks only a file that is open for writing. Elsewhere reading will do, as for another user's file.
        int opened = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (opened < 0) opened = open(name, O_RDONLY | O_CLOEXEC);
        if (opened < 0) return {-1, false};
        const bool busy = flock(opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        // The last holder may have removed the file between our opening it and locking it.
        struct stat held{};
        struct stat named{};
        if (!busy && fstat(opened, &held) == 0 && stat(name, &named) == 0 && held.st_ino == named.st_ino)
            return {opened, false};
        close(opened);
        if (busy) return {-1, true};
    }
    return {-1, false};
}

inline void unlock_file(const char* name, int descriptor) {
    unlink(name);
    close(descriptor);
}

#else

inline std::string follow_links(std::string path) { return path; }

inline std::FILE* create_like(const char* path, const char* /*model*/) { return std::fopen(path, "wb"); }

inline bool write_through(std::FILE* stream) { return std::fflush(stream) == 0 && _commit(_fileno(stream)) == 0; }

inline bool replace_file(const std::string& from, const char* to) {
    constexpr unsigned long replace_existing = 1;
    constexpr unsigned long wait_for_the_disk = 8;
    errno = EACCES;  // the usual cause, for the message
    return MoveFileExA(from.c_str(), to, replace_existing | wait_for_the_disk) != 0;
}

// Nobody else can open the file, and the system deletes it when it is closed.
inline lock_attempt lock_file(const char* name) {
    int opened = -1;
    const bool refused = _sopen_s(&opened, name, _O_CREAT | _O_RDWR | _O_TEMPORARY | _O_NOINHERIT, _SH_DENYRW,
                                  _S_IREAD | _S_IWRITE) == EACCES;
    return {opened, refused && _access(name, 0) == 0};
}

inline void unlock_file(const char* /*name*/, int descriptor) { _close(descriptor); }

#endif

// Keeps two searches from using one checkpoint at the same time. The lock is on FILE.lock, since each save replaces
// FILE itself. The system releases it if the process is killed.
class file_lock {
public:
    file_lock() = default;
    file_lock(const file_lock&) = delete;
    file_lock& operator=(const file_lock&) = delete;
    ~file_lock() {
        if (descriptor_ >= 0) unlock_file(name_.c_str(), descriptor_);
    }

    // Where no lock can be made, as in a folder that is read-only, it does without.
    void take(const std::string& path) {
        name_ = path + ".lock";
        const lock_attempt attempt = lock_file(name_.c_str());
        descriptor_ = attempt.descriptor;
        if (attempt.busy) fail("is in use by another search");
    }

private:
    std::string name_;
    int descriptor_ = -1;
};

}  // namespace ramify::detail
