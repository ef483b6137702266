#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace support {

/// An empty folder that lasts as long as this object.
class Scratch {
public:
    Scratch() { std::filesystem::create_directory(folder_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(folder_); }

    std::string path(const std::string& name) const { return folder_ / name; }
    bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& bytes) const {
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }

    std::string read(const std::string& name) const {
        std::ostringstream bytes;
        bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
        return bytes.str();
    }

private:
    static inline int made_ = 0;
    std::filesystem::path folder_ = std::filesystem::temp_directory_path() /
                                    ("ramify test " + std::to_string(getpid()) + '-' + std::to_string(++made_));
};

}  // namespace support
