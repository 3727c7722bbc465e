#include "engines/planet/tools.hpp"

#include "base/error.hpp"
#include "device/launch.hpp"
#include "graphics/stencil.hpp"
#include "kernels/planet/paint.hpp"
#include "schema/shapes.hpp"

namespace motes::planet {
namespace {

constexpr double default_amount_kelvin = 25;
constexpr double default_radius = 8;

/// Marks the 4-connected region of equal rank that contains (x, y) in the `proposal` plane, which is unused between
/// ticks. Returns the rows that were written. Flood fill is sequential, so it runs on the host.
CellRect mark_region(PlanetState& state, int x, int y) {
    enum Mark : std::uint8_t { excluded, unvisited, visited };
    const PlanetView& world = state.world;
    const int rank = get_rank(Int16Scalar(state.download_row(&world.at("cell", x, y), 1).front())).value();
    std::vector<Mark> marks;
    marks.reserve(world.size * world.size);
    const auto get_mark = [&](Int16Scalar cell) { return get_rank(cell).value() == rank ? unvisited : excluded; };
    state.download_plane(world["cell"], get_mark, [&](const std::vector<Mark>& chunk) { marks.append_range(chunk); });
    const auto get_row = [&](int row) { return std::span(marks).subspan(row * world.size, world.size); };

    CellRect written_rows{0, y, world.size, y + 1};
    for (std::vector seeds{std::pair(x, y)}; !seeds.empty();) {
        auto [left, row] = seeds.back();
        seeds.pop_back();
        const std::span row_marks = get_row(row);
        if (row_marks[left] != unvisited) {
            continue;
        }
        while (left > 0 && row_marks[left - 1] == unvisited) {
            --left;
        }
        for (int column = left; column < world.size && row_marks[column] == unvisited; ++column) {
            row_marks[column] = visited;
            for (const int next_row : {max(row - 1, 0), min(row + 1, world.size - 1)}) {
                const std::span next_marks = get_row(next_row);
                if (next_marks[column] == unvisited && (column == left || next_marks[column - 1] != unvisited)) {
                    seeds.emplace_back(column, next_row);
                }
            }
        }
        written_rows = {0, min(written_rows.top, row), world.size, max(written_rows.bottom, row + 1)};
    }

    std::vector<std::int16_t> mask_row(world.size);
    for (int row = written_rows.top; row < written_rows.bottom; ++row) {
        std::ranges::transform(get_row(row), mask_row.begin(), [](Mark mark) { return mark == visited; });
        state.upload_row(&world.at("proposal", 0, row), mask_row);
    }
    return written_rows;
}

Brush make_material_brush(const MaterialRegistry& registry, int rank) {
    return {.rank = rank, .temperature = registry.get_table().transitions[rank].temperature};
}

void apply_brush(PlanetState& state, const Action& action, Random random, Brush brush) {
    if (const auto only = get_value_or<std::string>(action.values, "only", "anything"); only != "anything") {
        brush.filter_rank = state.registry.find_rank(only);
    }
    const bool is_fill = get_value_or<std::string>(action.values, "shape", "") == "fill";
    for (Shape shape : make_shapes(action.values, random)) {
        const CellRect cells = shape.get_bounds().intersect(state.world.get_bounds());
        if (!is_fill) {
            for_each_cell(state.stream, cells, PaintShape{state.world, brush, shape});
        } else if (!cells.empty()) {
            shape = {Shape::Kind::box, Vec2(0.0), Vec2(state.world.size), 0, shape.density, shape.random};
            const CellRect rows = mark_region(state, cells.left, cells.top);
            for_each_cell(state.stream, rows, PaintShape{state.world, brush, shape, state.world["proposal"]});
        }
    }
}

void paint_material(PlanetState& state, const Action& action, Random random) {
    apply_brush(state, action, random, make_material_brush(state.registry, state.registry.find_rank(action.tool)));
}

void erase_cells(PlanetState& state, const Action& action, Random random) {
    apply_brush(state, action, random, make_material_brush(state.registry, state.registry.get_table().vacuum));
}

template <int Sign> void change_temperature(PlanetState& state, const Action& action, Random random) {
    const int amount = from_kelvin(get_value_or(action.values, "amount", default_amount_kelvin));
    apply_brush(state, action, random, {.temperature = Sign * amount});
}

void paint_picture(PlanetState& state, const Action& action, Random /*random*/) {
    std::vector<Rgb> colors(state.registry.size());
    for (int rank = 0; rank < state.registry.size(); ++rank) {
        colors[state.registry.get_id(rank)] = parse_hex_color(state.registry.get_keys(rank).color);
    }
    paint_image(state.stream, action, state.world.get_bounds(), colors, [&](int id, const Shape& cells) {
        const Brush brush = make_material_brush(state.registry, state.registry.get_rank(id));
        for_each_cell(state.stream, state.world.get_bounds(), PaintShape{state.world, brush, cells});
    });
}

} // namespace

ToolTable<PlanetState> create_tool_table(const std::vector<Material>& materials) {
    Setting only{.name = "only",
                 .type = Setting::Type::choice,
                 .default_value = "anything",
                 .choices = {"anything", "vacuum"},
                 .help = "Touch only this material.",
                 .label = "Replace"};
    only.choices.append_range(get_names(materials));
    const Setting amount{.name = "amount",
                         .default_value = default_amount_kelvin,
                         .max = max_kelvin,
                         .unit = "K",
                         .help = "The change each time. It stops at 0 and 4000 K.",
                         .is_logarithmic = true};

    ToolTable<PlanetState> table;
    const auto add_brush = [&](Tool tool, ToolTable<PlanetState>::Handler handler) {
        tool.settings.insert(tool.settings.begin(), only);
        tool.default_radius = default_radius;
        tool.supports_fill = true;
        table.add_tool(std::move(tool), handler);
    };
    for (const Material& material : materials) {
        const MaterialKeys keys = get_material_schema().read_values(material.values);
        const std::string group = keys.group.empty() ? MaterialKeys().group : keys.group;
        add_brush({.name = material.name, .help = keys.help, .color = parse_hex_color(keys.color), .group = group},
                  paint_material);
    }
    only.label = "Only";
    add_brush({.name = "erase", .help = "Leaves vacuum.", .color = {0.1F, 0.1F, 0.13F}}, erase_cells);
    add_brush({.name = "heat", .help = "Warms.", .settings = {amount}, .color = {1, 0.4F, 0.2F}},
              change_temperature<1>);
    add_brush({.name = "cool", .help = "Chills.", .settings = {amount}, .color = {0.4F, 0.75F, 1}},
              change_temperature<-1>);
    table.add_tool(make_picture_tool(), paint_picture);
    return table;
}

} // namespace motes::planet
