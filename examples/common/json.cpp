#include "common/json.hpp"

#include <nlohmann/json.hpp>

namespace common {

Json::Json(std::string_view value)
    : text_(nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::object(const Members& members) {
    std::vector<std::string> texts;
    texts.reserve(members.size());
    for (const auto& [name, value] : members) texts.push_back(Json(name).text_ + ": " + value.text_);
    return enclose('{', texts, '}');
}

Json Json::enclose(char open, const std::vector<std::string>& texts, char close) {
    Json enclosed;
    enclosed.text_ = open + join(texts, ", ") + close;
    return enclosed;
}

}  // namespace common
