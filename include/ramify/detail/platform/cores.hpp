// How many threads can run at once.
#pragma once

#include <algorithm>
#include <cmath>
#include <ramify/detail/platform/system_file.hpp>
#include <utility>

#if defined(__linux__)
#include <sched.h>
#elif !defined(RAMIFY_NO_THREADS)
#include <thread>
#endif

namespace ramify::detail {

// The processor time that control groups allow, in cores, but at most `cores`. `root` is where the files are.
[[gnu::cold]] inline double cores_under_quota(double cores, const char* root = "") {
    for (const auto& [label, version_2] : {std::pair{"0::", true}, {":cpu,cpuacct:", false}, {":cpu:", false}}) {
        cgroup group(root, label, version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
        for (bool more = true; more; more = group.go_up()) {
            const auto quota = group.number_in(version_2 ? "/cpu.max" : "/cpu.cfs_quota_us");
            const auto period = version_2 ? group.number_in("/cpu.max", " ") : group.number_in("/cpu.cfs_period_us");
            if (quota && period > 0) cores = std::min(cores, *quota / *period);  // a quota of -1 reads as a huge one
        }
    }
    return cores;
}

#ifndef RAMIFY_NO_THREADS
// The quota is read only once, since a program may begin thousands of searches in a second.
[[gnu::cold]] inline unsigned usable_cores() {
#if defined(__linux__)
    static const double quota = std::ceil(cores_under_quota(CPU_SETSIZE));
    cpu_set_t allowed;  // The call fails only on a machine with more cores than this set can hold.
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    return static_cast<unsigned>(std::min<double>(cores, quota));
#else
    return std::thread::hardware_concurrency();
#endif
}
#else
inline unsigned usable_cores() { return 1; }
#endif

}  // namespace ramify::detail
