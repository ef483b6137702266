#include "common/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <system_error>

namespace common {
namespace {

/// Empty if the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
    std::string converted(3 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = converted.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = converted.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;  // this system lacks the encoding
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left > 0) return std::nullopt;
    converted.resize(converted.size() - out_left);
    return converted;
}

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

std::optional<std::string> decode(std::string_view bytes) {
    if (is_utf16(bytes)) return to_utf8(std::string(bytes), "UTF-16");
    if (auto text = to_utf8(std::string(bytes), "UTF-8")) return text;
    return to_utf8(std::string(bytes), "WINDOWS-1252");
}

bool is_binary(char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n' && c != '\r'; }

constexpr const char* not_text = "is a binary file, not text";

[[noreturn]] void refuse_size(const std::string& file, std::size_t max_mebibytes) {
    throw InputError(file, 0, "is larger than the limit of " + to_text(max_mebibytes) + " MiB");
}

/// Stops as soon as it can tell that the input is no use, since a stream may have no end.
std::string read_bytes(std::istream& stream, const std::string& file, std::size_t max_mebibytes) {
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (stream) {
        stream.read(block.data(), block.size());
        const std::string_view fresh(block.data(), static_cast<std::size_t>(stream.gcount()));
        bytes += fresh;
        if (!is_utf16(bytes) && fresh.find('\0') != std::string_view::npos) throw InputError(file, 0, not_text);
        if (bytes.size() > max_mebibytes << 20) refuse_size(file, max_mebibytes);
    }
    if (stream.bad()) throw InputError(file, 0, "cannot be read");
    return bytes;
}

}  // namespace

// FNV-1a, which is the same on every system.
std::uint64_t Text::digest() const {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const Line& line : lines) {
        for (const char c : line.text + '\n') hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    }
    return hash;
}

Text read_text(const std::string& path, std::size_t max_mebibytes) {
    if (path == "-") return decode_text("standard input", read_bytes(std::cin, "standard input", max_mebibytes));
    if (path.empty()) throw InputError("the name of the file is empty");
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) throw InputError(path, 0, "is a folder, not a file");
    if (std::filesystem::is_regular_file(path, ignored) && std::filesystem::file_size(path) > max_mebibytes << 20) {
        refuse_size(path, max_mebibytes);
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw InputError(path, 0, "cannot be opened: " + std::generic_category().message(errno));
    return decode_text(path, read_bytes(stream, path, max_mebibytes));
}

Text decode_text(const std::string& file, std::string_view bytes) {
    Text text{file, {}};
    auto decoded = decode(bytes);
    if (decoded && decoded->ends_with('\x1a')) decoded->pop_back();  // the end-of-file mark of DOS
    if (!decoded || std::ranges::any_of(*decoded, is_binary)) text.refuse(not_text);

    const std::string content = plain(*decoded);
    std::string_view rest = content;
    for (int number = 1; !rest.empty(); ++number) {
        const auto line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(line.size());
        if (rest.starts_with('\r')) rest.remove_prefix(1);
        if (rest.starts_with('\n')) rest.remove_prefix(1);
        const auto last = line.find_last_not_of(" \t");
        if (last == std::string_view::npos || line.starts_with("```")) continue;
        if (text.lines.size() == max_lines) text.refuse("is longer than the limit of " + to_text(max_lines) + " lines");
        text.lines.push_back({file, number, std::string(line.substr(0, last + 1))});
    }
    if (text.lines.empty()) text.refuse("is empty");
    return text;
}

}  // namespace common
