#include "schema/shapes.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "schema/schema.hpp"

#include <algorithm>

namespace motes {
namespace {

enum class ShapeType : std::uint8_t { disc, line, box, ellipse, dots, fill };

struct ShapeArguments {
    ShapeType type = ShapeType::disc;
    Vec2 at{0.0};
    Vec2 from{0.0};
    Vec2 to{0.0};
    double radius = 0;
    double density = 1;
    int dot_count = 1;
};

const Schema<ShapeArguments>& get_shape_schema() {
    using S = ShapeArguments;
    static const Schema<S> schema{
        make_field(&S::type, "shape", {"disc", "line", "box", "ellipse", "dots", "fill"})
            .set_help("What to cover. Not every engine can fill."),
        make_field(&S::at, "at")
            .set_range(-max_coordinate, max_coordinate)
            .set_help("The centre of a disc, or where a fill starts."),
        make_field(&S::from, "from")
            .set_range(-max_coordinate, max_coordinate)
            .set_help("One end of a line, or corner of any other shape."),
        make_field(&S::to, "to")
            .set_range(-max_coordinate, max_coordinate)
            .set_help("The other end or corner, inclusive."),
        make_field(&S::radius, "radius").set_range(0, max_coordinate).set_help("Of a disc, a line or each dot."),
        make_field(&S::density, "density").set_range(0, 1).set_help("The share of the shape's cells to fill."),
        make_field(&S::dot_count, "dots")
            .set_range(1, 1e6)
            .set_help("How many discs the dots shape scatters at random."),
    };
    return schema;
}

std::vector<std::string> get_required_keys(ShapeType type) {
    switch (type) {
    case ShapeType::disc:
    case ShapeType::fill: return {"at"};
    case ShapeType::dots: return {"from", "to", "dots"};
    default: return {"from", "to"};
    }
}

/// Returns how far from its axis, along a row, a line can cover a cell. For other shapes it returns infinity.
double get_row_half_width(const Shape& shape) {
    const Vec2 direction = shape.to - shape.from;
    if (shape.kind != Shape::Kind::line || direction.y == 0) {
        return INFINITY;
    }
    return (shape.radius + 1) * std::hypot(direction.x, direction.y) / std::abs(direction.y);
}

} // namespace

const SettingList& get_shape_settings() {
    return get_shape_schema().get_settings();
}

Setting make_point_setting(std::string name, std::string help, bool is_required) {
    return {.name = std::move(name),
            .type = Setting::Type::point,
            .default_value = Vec2(0.0),
            .min = -max_coordinate,
            .max = max_coordinate,
            .help = std::move(help),
            .is_required = is_required};
}

void validate_shape(const ValueMap& arguments) {
    const ShapeType type = get_shape_schema().read_values(arguments).type;
    const std::vector<std::string> required_keys = get_required_keys(type);
    const bool takes_radius = type != ShapeType::box && type != ShapeType::ellipse && type != ShapeType::fill;
    for (const std::string key : {"at", "from", "to", "dots", "radius"}) {
        const bool is_key_required = std::ranges::contains(required_keys, key);
        if (is_key_required != arguments.contains(key) && (key != "radius" || !takes_radius)) {
            throw InputError(format_text("shape '{}' needs {}{}", get_value_or<std::string>(arguments, "shape", "disc"),
                                         join_text(required_keys, ", "),
                                         is_key_required ? "" : ", and takes no " + key));
        }
    }
}

CellRect get_row_bounds(const Shape& shape, int y) {
    const CellRect bounds = shape.get_bounds();
    const double half_width = get_row_half_width(shape);
    if (half_width >= bounds.width()) {
        return {bounds.left, y, bounds.right, y + 1};
    }
    const Vec2 direction = shape.to - shape.from;
    const double center = shape.from.x + direction.x * (y - shape.from.y) / direction.y;
    const auto clamp_column = [&](double x) {
        return static_cast<int>(std::clamp<double>(x, bounds.left, bounds.right));
    };
    return {clamp_column(std::floor(center - half_width)), y, clamp_column(std::ceil(center + half_width)), y + 1};
}

double estimate_cell_count(const Shape& shape) {
    const CellRect bounds = shape.get_bounds();
    return bounds.height() * std::min<double>(bounds.width(), 2 * get_row_half_width(shape) + 2);
}

std::vector<Shape> make_shapes(const ValueMap& arguments, Random random) {
    const ShapeArguments parsed = get_shape_schema().read_values(arguments);
    Shape shape{Shape::Kind::line, parsed.from, parsed.to, parsed.radius, parsed.density, random.derive_stream(0)};
    switch (parsed.type) {
    case ShapeType::fill:
    case ShapeType::disc: shape.from = shape.to = parsed.at; break;
    case ShapeType::line: break;
    case ShapeType::box: shape.kind = Shape::Kind::box; break;
    case ShapeType::ellipse: shape.kind = Shape::Kind::ellipse; break;
    case ShapeType::dots: {
        std::vector<Shape> dots;
        for (int dot_index = 1; dot_index <= parsed.dot_count; ++dot_index) {
            const Random dot_random = random.derive_stream(static_cast<std::uint64_t>(dot_index));
            shape.from = shape.to =
                parsed.from + (parsed.to - parsed.from) * Vec2(dot_random.get_uniform(0), dot_random.get_uniform(1));
            dots.push_back(shape);
        }
        return dots;
    }
    }
    return {shape};
}

} // namespace motes
