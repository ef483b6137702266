#pragma once

#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace support {

// An empty folder for one test. It is in memory if it can be, since thousands of saves would each wait for a disk.
struct Folder {
    std::string path =
        (access("/dev/shm", W_OK) == 0 ? "/dev/shm" : std::filesystem::temp_directory_path()) / "ramify-XXXXXX";
    std::string file;

    Folder() {
        REQUIRE(mkdtemp(path.data()) != nullptr);
        file = path + "/run.ckpt";
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(path); }
};

}  // namespace support
