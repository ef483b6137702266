// How much the resident memory of this process grows at most, from some moment on. It needs Linux.
#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <string>

namespace support {

/// One of the sizes in /proc/self/status, such as "VmRSS:", in bytes; 0 if it is not there.
inline std::size_t process_size(const std::string& name) {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != name) {
    }
    std::size_t kib = 0;
    status >> kib;
    return kib << 10;
}

class Peak {
public:
    [[nodiscard]] bool works() const { return works_; }
    // Without the pages of the program itself, which the system brings in and drops as it likes.
    [[nodiscard]] std::size_t growth() const {
        const std::size_t peak = process_size("VmHWM:") - std::max(process_size("RssFile:"), files_before_);
        return peak - std::min(peak, before_);
    }

private:
    bool works_ = static_cast<bool>(std::ofstream("/proc/self/clear_refs") << "5" << std::flush);  // forgets the peak
    std::size_t files_before_ = process_size("RssFile:");
    std::size_t before_ = process_size("VmHWM:") - files_before_;
};

}  // namespace support
