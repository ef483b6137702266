// For tests that look at the memory of the whole process. They belong in a *_plain_test.cpp, away from sanitizers.
#pragma once

#include <sys/resource.h>

#include <cstddef>
#include <cstdio>

#include "peak.hpp"

namespace support {

// False, and says so, if the sizes cannot be read.
inline bool process_can_be_weighed() {
    if (Peak().works()) return true;
    std::puts("SKIPPED: the memory of the process, which needs Linux");
    return false;
}

// As `ulimit -v` would, lets the process map only so many more bytes.
class AddressLimit {
public:
    explicit AddressLimit(std::size_t more) {
        getrlimit(RLIMIT_AS, &before_);
        const rlimit lower{process_size("VmSize:") + more, before_.rlim_max};
        setrlimit(RLIMIT_AS, &lower);
    }
    AddressLimit(const AddressLimit&) = delete;
    AddressLimit& operator=(const AddressLimit&) = delete;
    AddressLimit(AddressLimit&&) = delete;
    AddressLimit& operator=(AddressLimit&&) = delete;
    ~AddressLimit() { setrlimit(RLIMIT_AS, &before_); }

private:
    rlimit before_{};
};

}  // namespace support
