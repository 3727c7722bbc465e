#include "state/field_layout.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <sstream>

namespace motes {
namespace {

constexpr std::array<std::string_view, std::tuple_size_v<ScalarTypes>> scalar_type_names{
    "uint8", "int16", "uint16", "int32", "int64", "float32", "float64", "text"};

} // namespace

std::size_t get_scalar_bytes(ScalarType type) {
    std::size_t byte_count = 0;
    visit_scalar_type(type, [&](auto zero) { byte_count = sizeof zero; });
    return byte_count;
}

std::size_t FieldLayout::get_byte_count() const {
    std::size_t byte_count = get_scalar_bytes(type);
    for (const std::size_t size : shape) {
        if (__builtin_mul_overflow(byte_count, size, &byte_count)) {
            return std::numeric_limits<std::size_t>::max();
        }
    }
    return byte_count;
}

std::string FieldLayout::format_type() const {
    std::string text(scalar_type_names.at(std::to_underlying(type)));
    for (const std::size_t size : shape) {
        text += " " + std::to_string(size);
    }
    return text;
}

FieldLayout parse_field_layout(const std::string& line) {
    std::istringstream tokens(line);
    FieldLayout layout;
    std::string type_name;
    tokens >> layout.name >> type_name;
    for (std::size_t size = 0; tokens >> size;) {
        layout.shape.push_back(size);
    }
    const auto* match = std::ranges::find(scalar_type_names, type_name);
    if (match == scalar_type_names.end() || !tokens.eof()) {
        throw InputError("the save is damaged: expected a field's name, type and shape, but found " + quote_text(line));
    }
    layout.type = static_cast<ScalarType>(match - scalar_type_names.begin());
    return layout;
}

} // namespace motes
