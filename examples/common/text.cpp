#include "common/text.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

namespace common {
namespace {

constexpr const char* not_text = "is binary, or text in another encoding: save it as UTF-8";

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t'; }

/// The text of one line.
std::string decode(std::string_view bytes) {
    namespace conv = boost::locale::conv;
    if (std::ranges::any_of(bytes, is_control)) throw InputError("has a control character: save it as plain text");
    try {
        return plain(conv::utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size(), conv::stop));
    } catch (const conv::conversion_error&) {
        throw InputError(not_text);
    }
}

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
        if (fresh.find('\0') != std::string_view::npos) throw InputError(file, 0, not_text);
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
    if (bytes.ends_with('\x1a')) bytes.remove_suffix(1);  // the end-of-file mark of DOS
    for (int number = 1; !bytes.empty(); ++number) {
        Line line{file, number, std::string(bytes.substr(0, bytes.find_first_of("\r\n")))};
        bytes.remove_prefix(line.text.size());
        if (bytes.starts_with('\r')) bytes.remove_prefix(1);
        if (bytes.starts_with('\n')) bytes.remove_prefix(1);
        line.text = line.parse(decode);
        const std::size_t end = line.text.find_last_not_of(" \t") + 1;
        line.end_tabs = static_cast<std::size_t>(std::ranges::count(std::string_view(line.text).substr(end), '\t'));
        line.text.erase(end);
        if (line.text.empty() || line.text.starts_with("```")) continue;
        if (text.lines.size() == max_lines) text.refuse("is longer than the limit of " + to_text(max_lines) + " lines");
        text.lines.push_back(std::move(line));
    }
    if (text.lines.empty()) text.refuse("is empty");
    return text;
}

}  // namespace common
