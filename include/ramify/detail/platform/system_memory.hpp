// What the operating system says about memory. It needs Linux; elsewhere it knows nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ramify/detail/platform/floating.hpp>
#include <ramify/detail/platform/system_file.hpp>
#include <string_view>

#ifdef __linux__
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ramify::detail {

// In bytes.
struct process_size {
    double mapped = 0;    // address space
    double data = 0;      // the part of that which `ulimit -d` counts
    double resident = 0;  // without files, such as the program itself

    static process_size now() {
        const system_file status("", "/proc/self/status");
        const auto bytes = [&](std::string_view label) { return 1024 * status.number_after(label).value_or(0); };
        return {bytes("VmSize:"), bytes("VmData:"), bytes("RssAnon:")};
    }

    // What `ulimit -v` and `ulimit -d` leave a process of this size.
    [[nodiscard]] double room_under_ulimit() const {
        double room = unbounded;
#ifdef __linux__
        for (const auto& [resource, used] : {std::pair{RLIMIT_AS, mapped}, {RLIMIT_DATA, data}}) {
            if (rlimit most{}; getrlimit(resource, &most) == 0 && most.rlim_cur != RLIM_INFINITY) {
                room = std::min(room, static_cast<double>(most.rlim_cur) - used);
            }
        }
#endif
        return room;
    }
};

// The names of a control group's files, which differ between its two versions.
struct cgroup_names {
    const char* label;  // in /proc/self/cgroup, before the path of the group
    const char* mount;
    const char* limit;
    const char* usage;
    const char* cache;  // in memory.stat: files that the system would drop before it kills
};

// The least that the process's control group, or any above it, has left.
[[gnu::cold]] inline double room_in_cgroups(const char* root, const cgroup_names& names) {
    double room = unbounded;
    cgroup group(root, names.label, names.mount);
    for (bool more = true; more; more = group.go_up()) {
        const std::optional<double> limit = group.number_in(names.limit);
        if (!limit) continue;
        const double cache = group.number_in("/memory.stat", names.cache).value_or(0);
        room = std::min(room, *limit - group.number_in(names.usage).value_or(0) + cache);
    }
    return room;
}

// How many more bytes the process can have before it is refused them or killed. `root` is where the files are.
[[gnu::cold]] inline double available_memory(const char* root = "") {
    double room = process_size::now().room_under_ulimit();
    if (const auto free = system_file(root, "/proc/meminfo").number_after("MemAvailable:")) {
        room = std::min(room, 1024 * *free);
    }
    constexpr cgroup_names version_1{":memory:", "/sys/fs/cgroup/memory", "/memory.limit_in_bytes",
                                     "/memory.usage_in_bytes", "total_inactive_file "};
    constexpr cgroup_names version_2{"0::", "/sys/fs/cgroup", "/memory.max", "/memory.current", "inactive_file "};
    return std::max(0.0, std::min({room, room_in_cgroups(root, version_1), room_in_cgroups(root, version_2)}));
}

// glibc keeps the pages of what has been freed, unless it is asked for them.
inline void return_freed_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

// Whether a word is the address of memory that this process is using. Small words are taken for numbers.
inline bool is_address([[maybe_unused]] std::uintptr_t word) {
#ifdef __linux__
    const auto page = static_cast<std::uintptr_t>(getpagesize());
    unsigned char resident = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return word > UINT32_MAX && mincore(reinterpret_cast<void*>(word / page * page), 1, &resident) == 0 &&
           resident != 0;
#else
    return false;
#endif
}

}  // namespace ramify::detail
