#include "grid/input.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace grid {
namespace {

struct Header {
    int width = 0;
    int height = 0;
    std::size_t lines = 0;
};

/// Reads as far as the line "map". Lines that it does not know are taken for a title.
Header read_header(const common::Text& text) {
    Header header;
    for (const common::Line& line : text.lines) {
        ++header.lines;
        const std::string lowered = common::lower(line.text);
        const auto words = common::words(lowered, " \t:=");
        if (words.size() == 1 && words[0] == "map") {
            if (header.height == 0) line.refuse("the header does not give the height");
            if (header.width == 0) line.refuse("the header does not give the width");
            return header;
        }
        if (words.size() != 2) continue;
        if (words[0] == "height") header.height = line.to_number(words[1], "the height", 1, max_side);
        if (words[0] == "width") header.width = line.to_number(words[1], "the width", 1, max_side);
        if (words[0] == "type" && words[1] != "octile") line.refuse("only maps of type octile can be read");
    }
    text.refuse("is not a map, which begins with the lines \"type octile\", \"height H\", \"width W\" and \"map\"");
}

std::optional<Terrain> terrain_of(char letter) {
    switch (std::toupper(static_cast<unsigned char>(letter))) {
        case '.':
        case 'G':
        case 'S':
            return Terrain::land;
        case 'W':
            return Terrain::water;
        case '@':
        case 'O':
        case 'T':
            return Terrain::wall;
        default:
            return std::nullopt;
    }
}

void read_row(const common::Line& line, std::size_t width, std::vector<Terrain>& terrain) {
    const std::string_view row = common::trim(line.text);
    for (std::size_t x = 0; x < row.size(); ++x) {
        const auto kind = terrain_of(row[x]);
        if (!kind)
            line.refuse("a cell must be one of . G S W @ O T, but the row goes on " + common::quote(row.substr(x)));
        terrain.push_back(*kind);
    }
    if (row.size() == width) return;
    line.refuse(std::string("the row is too ") + (row.size() < width ? "short" : "long") + ": it has " +
                common::to_text(row.size()) + " cells, and the width is " + common::to_text(width));
}

using Fields = std::vector<std::string_view>;

/// A comma separates fields only where nothing else does, since it may be the decimal mark of the length.
Fields split_fields(std::string_view text) {
    const Fields fields = common::words(text, " \t;\"");
    const bool commas = fields.size() < 9 || fields[0].ends_with(',') || fields[1] == ",";
    return commas ? common::words(text, " \t;\",") : fields;
}

bool is_number(std::string_view word) { return common::to_number<double>(word).has_value(); }

Query read_query(const common::Line& line, const Fields& fields, const Map& map) {
    if (fields.size() < 9) {
        line.refuse("a query has nine fields (bucket, map, width, height, start x, start y, goal x, goal y, length), " +
                    ("not " + common::to_text(fields.size())));
    }
    const auto field = fields.end() - 7;  // from the end, since the name of the map may have spaces in it
    const int width = line.to_number(field[0], "the width", 1, max_side);
    const int height = line.to_number(field[1], "the height", 1, max_side);
    if (width != map.width() || height != map.height()) {
        line.refuse("the query is for a map of " + common::to_text(width) + " by " + common::to_text(height) +
                    ", but this one is " + common::to_text(map.width()) + " by " + common::to_text(map.height()));
    }
    const auto coordinate = [&](std::string_view word, const std::string& what, int size) {
        return static_cast<std::uint16_t>(line.to_number(word, "to lie within the map, " + what, 0, size - 1));
    };
    return {{coordinate(field[2], "start x", width), coordinate(field[3], "start y", height)},
            {coordinate(field[4], "goal x", width), coordinate(field[5], "goal y", height)}};
}

}  // namespace

Map read_map(const common::Text& text) {
    const Header header = read_header(text);
    const auto height = static_cast<std::size_t>(header.height);
    std::vector<Terrain> terrain;
    for (std::size_t y = 0; header.lines + y < text.lines.size(); ++y) {
        const common::Line& line = text.lines[header.lines + y];
        if (y == height) line.refuse("the map has more rows than its height of " + common::to_text(height));
        read_row(line, static_cast<std::size_t>(header.width), terrain);
    }
    if (const std::size_t rows = text.lines.size() - header.lines; rows < height) {
        text.lines.back().refuse("the map ends after " + common::to_text(rows) + " of its " + common::to_text(height) +
                                 " rows");
    }
    return {header.width, header.height, std::move(terrain)};
}

std::vector<Query> read_queries(const common::Text& text, const Map& map) {
    std::vector<Query> queries;
    for (const common::Line& line : text.lines) {
        const Fields fields = split_fields(line.text);
        if (fields.empty() || fields[0].starts_with('#') || common::lower(fields[0]) == "version") continue;
        const bool title = queries.empty() && !is_number(fields[0]) && std::ranges::count_if(fields, is_number) < 4;
        if (!title) queries.push_back(read_query(line, fields, map));
    }
    if (queries.empty()) text.refuse("has no queries in it");
    return queries;
}

}  // namespace grid
