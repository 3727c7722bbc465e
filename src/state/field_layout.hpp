#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace motes {

enum class ScalarType : std::uint8_t { uint8, int16, uint16, int32, int64, float32, float64, text };

/// The C++ type of each ScalarType, in the same order.
using ScalarTypes =
    std::tuple<std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::int64_t, float, double, char>;

template <class T, std::size_t Index = 0> consteval ScalarType get_scalar_type() {
    if constexpr (std::is_same_v<T, std::tuple_element_t<Index, ScalarTypes>>) {
        return static_cast<ScalarType>(Index);
    } else {
        return get_scalar_type<T, Index + 1>();
    }
}

/// Calls `function` with a zero of the C++ type of `type`.
void visit_scalar_type(ScalarType type, const auto& function) {
    std::apply([&](auto... zeros) { ((get_scalar_type<decltype(zeros)>() == type ? function(zeros) : void()), ...); },
               ScalarTypes{});
}

std::size_t get_scalar_bytes(ScalarType type);

/// The sizes of an array's dimensions, outermost first. It is empty for a single number.
using FieldShape = std::vector<std::size_t>;

struct FieldLayout {
    std::string name;
    ScalarType type = ScalarType::uint8;
    FieldShape shape;

    /// Saturates instead of overflowing, because a layout can come from a file.
    std::size_t get_byte_count() const;

    /// Returns the type and shape, for example "float32 540 960".
    std::string format_type() const;

    bool operator==(const FieldLayout&) const = default;
};

template <class T> FieldLayout make_layout(std::string name, FieldShape shape) {
    return {std::move(name), get_scalar_type<T>(), std::move(shape)};
}

/// Parses a name, a space and the result of `format_type`. Throws InputError.
FieldLayout parse_field_layout(const std::string& line);

} // namespace motes
