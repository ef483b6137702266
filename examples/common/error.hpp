#pragma once

#include <stdexcept>
#include <string>

namespace common {

/// Something that the user gave cannot be used. `Program::run` prints it and exits with status 2.
class InputError : public std::runtime_error {
public:
    /// For a fault on the command line, or one whose place the caller will add with `Line::parse`.
    explicit InputError(const std::string& cause) : std::runtime_error(cause) {}

    /// Reads "FILE:LINE: cause", or "FILE: cause" for line 0, which stands for the whole file.
    InputError(const std::string& file, int line, const std::string& cause)
        : std::runtime_error(file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause) {}
};

}  // namespace common
