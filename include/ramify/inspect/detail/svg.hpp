// The pieces of SVG that the charts are made of.
#pragma once

#include <ramify/inspect/detail/text.hpp>
#include <string>
#include <string_view>

namespace ramify::detail {

struct svg_shapes {
    static constexpr int margin = 16;
    static constexpr std::string_view centred = R"( text-anchor="middle" fill="#555")";

    static int width_of(std::string_view words) { return static_cast<int>(utf8_length(words) * 15 / 2); }

    static std::string attribute(std::string_view name, int value) {
        return joined({" ", name, "=\"", std::to_string(value), "\""});
    }

    static std::string text(int x, int y, std::string_view words, std::string_view style = {}) {
        return joined({"<text", attribute("x", x), attribute("y", y), style, ">", xml_escaped(words), "</text>\n"});
    }

    static std::string box(int x, int y, int width, int height, std::string_view fill) {
        return joined({"<rect", attribute("x", x), attribute("y", y), attribute("width", width),
                       attribute("height", height), " fill=\"", fill, "\"/>\n"});
    }

    // A self-contained file, with a white background and the title at the top.
    static std::string document(int width, int height, std::string_view title, std::string_view content) {
        return joined({R"(<svg xmlns="http://www.w3.org/2000/svg" role="img")", attribute("width", width),
                       attribute("height", height), R"( viewBox="0 0 )", std::to_string(width), " ",
                       std::to_string(height), R"(" font-family="sans-serif" font-size="12">)", "\n<title>",
                       xml_escaped(title), "</title>\n", box(0, 0, width, height, "#fff"),
                       text(margin, 28, title, R"( font-size="16" font-weight="bold")"), content, "</svg>\n"});
    }
};

}  // namespace ramify::detail
