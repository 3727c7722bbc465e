#include "scene/toml_hints.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "schema/setting.hpp"

#include <cctype>

namespace motes {
namespace {

bool is_digit_at(std::string_view text, std::size_t index) {
    return index < text.size() && std::isdigit(static_cast<unsigned char>(text[index])) != 0;
}

/// `text` starts at the position where a value is expected.
std::string suggest_value_fix(std::string_view text) {
    const std::string_view token = trim_whitespace(text.substr(0, text.find_first_of(",]}#=")));
    if (token.empty() || token == "true" || token == "false" || std::string_view("\"'[{").contains(token.front())) {
        return "";
    }
    if (is_same_name(token, "true") || is_same_name(token, "false")) {
        return "write true and false in lower case";
    }
    if (parse_number(token)) {
        const bool has_decimal_comma =
            text.substr(token.size()).starts_with(',') && is_digit_at(text, token.size() + 1);
        return has_decimal_comma ? "write a decimal point, not a comma" : "";
    }
    return std::isalpha(static_cast<unsigned char>(token.front())) != 0
               ? format_text("put the text {} in double quotes", quote_text(token))
               : "";
}

} // namespace

std::string suggest_syntax_fix(std::string_view toml, std::size_t line_number) {
    auto lines = toml | std::views::split('\n') | std::views::drop(line_number - 1);
    const std::string_view line = lines.empty() ? std::string_view() : std::string_view(lines.front());
    if (trim_whitespace(line).contains('\r')) {
        return "the file's lines end in CR alone; save it with LF or CRLF line endings";
    }
    if (trim_whitespace(line).starts_with("```")) {
        return "remove the ``` lines of the Markdown code block";
    }
    if (line.contains("\u00a0")) {
        return "replace the no-break space with a plain one";
    }
    for (const std::string_view quote : {"“", "”", "„", "‘", "’", "«", "»"}) {
        if (line.contains(quote)) {
            return format_text("replace curly quotes such as {} with straight ones (\")", quote);
        }
    }
    for (std::size_t equals_index = line.find('='); equals_index != std::string_view::npos;
         equals_index = line.find('=', equals_index + 1)) {
        if (std::string fix = suggest_value_fix(trim_whitespace(line.substr(equals_index + 1))); !fix.empty()) {
            return fix;
        }
    }
    return "";
}

} // namespace motes
