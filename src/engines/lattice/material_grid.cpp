#include "engines/lattice/material_grid.hpp"

#include "base/format.hpp"
#include "device/launch.hpp"
#include "kernels/lattice/boundary.hpp"
#include "kernels/lattice/paint.hpp"

#include <algorithm>

namespace motes::lattice {
namespace {

std::size_t compute_cell_count(const Parameters& parameters) {
    return static_cast<std::size_t>(parameters.get_padded_width()) * parameters.height;
}

template <class T>
void copy_rows(const std::vector<T>& source, int source_pitch, std::vector<T>& destination, int destination_pitch,
               CellRect cells) {
    for (std::ptrdiff_t y = 0; y < cells.bottom; ++y) {
        std::copy_n(source.begin() + y * source_pitch, cells.right, destination.begin() + y * destination_pitch);
    }
}

/// The field of `host_grid.material_ids` must be restored first: it sets the size of `host_grid`.
template <class T>
Field make_host_grid_field(const char* name, HostMaterialGrid& host_grid, std::vector<T>& plane, FieldOptions options) {
    const auto get_shape = [&] {
        return FieldShape{static_cast<std::size_t>(host_grid.height), static_cast<std::size_t>(host_grid.width)};
    };
    const auto write_chunks = [=, &host_grid, &plane](const FieldShape& shape, const ChunkSource& source) {
        if (static_cast<void*>(&plane) == &host_grid.material_ids) {
            host_grid.height = static_cast<int>(std::min<std::size_t>(shape[0], max_grid_size));
            host_grid.width = static_cast<int>(std::min<std::size_t>(shape[1], max_grid_size));
        }
        if (shape != get_shape()) {
            reject_field(name, format_text("has the shape {}, expected {}", shape, get_shape()));
        }
        plane = receive_values<T>(source, shape[0] * shape[1]);
    };
    return {make_layout<T>(name, get_shape()), options, [&plane](const ChunkSink& sink) { send_values(sink, plane); },
            write_chunks, 2};
}

} // namespace

template <class Real>
MaterialGrid<Real>::MaterialGrid(Stream& stream, const Parameters& parameters, const std::vector<Material>& materials,
                                 const HostMaterialGrid& host_grid)
    : stream_(&stream), tables_(materials, parameters), traits_(stream, tables_.traits),
      reactions_(stream, tables_.reactions), coefficient_table_(stream, tables_.coefficient_table),
      material_ids_(stream, compute_cell_count(parameters)), stock_(stream, material_ids_.size()),
      angle_(stream, material_ids_.size()), depth_(stream, material_ids_.size()),
      blocked_steps_(stream, material_ids_.size()), boundary_material_id_(stream, material_ids_.size()),
      refracting_steps_(stream, material_ids_.size()), boundary_normals_(stream, material_ids_.size()),
      view_{.traits = traits_.data(),
            .width = parameters.width,
            .height = parameters.height,
            .pitch = parameters.get_padded_width(),
            .edges = parameters.edges,
            .material_ids = material_ids_.data(),
            .angle = angle_.data(),
            .depth = depth_.data(),
            .blocked_steps = blocked_steps_.data(),
            .boundary_material_id = boundary_material_id_.data(),
            .refracting_steps = refracting_steps_.data(),
            .boundary_normals = boundary_normals_.data()},
      interactions_{.reactions = reactions_.data(),
                    .coefficient_table = coefficient_table_.data(),
                    .channel_count = Axes(parameters).get_channel_count(),
                    .cell_count = material_ids_.size(),
                    .stock = stock_.data()},
      uncropped_{.exchange_material_ids = host_grid.exchange_material_ids} {
    set_exchange_pass(!get_exchange_material_ids().empty());
    set_edges(parameters.edges);
    if (host_grid.material_ids.empty()) {
        return;
    }
    const auto upload_plane = [&]<class T>(const std::vector<T>& host_plane, Buffer<T>& plane) {
        std::vector<T> cropped(plane.size());
        copy_rows(host_plane, host_grid.width, cropped, view_.pitch,
                  view_.get_cell_bounds().intersect({0, 0, host_grid.width, host_grid.height}));
        plane.upload(cropped);
    };
    upload_plane(host_grid.material_ids, material_ids_);
    upload_plane(host_grid.angle, angle_);
    upload_plane(host_grid.depth, depth_);
    if (host_grid.width > parameters.width || host_grid.height > parameters.height) {
        uncropped_ = overlay_on(host_grid);
    }
    refill_stock();
    rebuild_derived_data();
}

template <class Real> std::size_t MaterialGrid<Real>::estimate_memory(const Parameters& parameters) {
    const auto channel_count = static_cast<std::size_t>(Axes(parameters).get_channel_count());
    const std::size_t real_plane_count = channel_count > 1 ? 1 + 2 * channel_count : 1;
    return compute_cell_count(parameters) *
           (5 * sizeof(std::uint8_t) + real_plane_count * sizeof(Real) + sizeof(Angle) + sizeof(BoundaryNormals));
}

template <class Real> HostMaterialGrid MaterialGrid<Real>::overlay_on(const HostMaterialGrid& base) const {
    HostMaterialGrid combined{.width = std::max(base.width, view_.width),
                              .height = std::max(base.height, view_.height),
                              .exchange_material_ids = get_exchange_material_ids()};
    const auto combine_plane = [&]<class T>(std::vector<T> HostMaterialGrid::* member, const Buffer<T>& plane) {
        std::vector<T>& values = combined.*member;
        values.resize(static_cast<std::size_t>(combined.width) * combined.height);
        copy_rows(base.*member, base.width, values, combined.width, {0, 0, base.width, base.height});
        copy_rows(plane.download_range(0, plane.size()), view_.pitch, values, combined.width, view_.get_cell_bounds());
    };
    combine_plane(&HostMaterialGrid::material_ids, material_ids_);
    combine_plane(&HostMaterialGrid::angle, angle_);
    combine_plane(&HostMaterialGrid::depth, depth_);
    return combined;
}

template <class Real> void MaterialGrid<Real>::rebuild_derived_data() {
    may_need_cell_totals_ =
        std::ranges::any_of(material_ids_.download_range(0, material_ids_.size()),
                            [&](std::uint8_t material_id) { return tables_.traits[material_id].needs_cell_total; });
    update_boundaries(view_.get_cell_bounds());
    set_exchange_pass(!get_exchange_material_ids().empty());
}

template <class Real> void MaterialGrid<Real>::set_exchange_pass(bool is_enabled) {
    const std::size_t value_count =
        is_enabled || interactions_.channel_count > 1 ? interactions_.cell_count * interactions_.channel_count : 0;
    reserve_buffer(*stream_, exchange_planes_, 2 * value_count);
    interactions_.incoming = value_count == 0 ? nullptr : exchange_planes_.data();
    interactions_.outgoing = value_count == 0 ? nullptr : exchange_planes_.data() + value_count;
}

template <class Real> void MaterialGrid<Real>::set_edges(Edges edges) {
    view_.edges = edges;
    const auto [left, top, right, bottom] = view_.get_cell_bounds();
    for (const CellRect side : {CellRect{left, top, right, 1}, CellRect{left, bottom - 1, right, bottom},
                                CellRect{left, top, 1, bottom}, CellRect{right - 1, top, right, bottom}}) {
        for_each_cell(*stream_, side, ClassifyBoundaries{view_});
    }
}

template <class Real> void MaterialGrid<Real>::paint_shape(const Shape& shape, std::uint8_t material_id, Angle angle) {
    const CellRect changed = shape.get_bounds().expand(cut_margin).intersect(view_.get_cell_bounds());
    may_need_cell_totals_ = may_need_cell_totals_ || tables_.traits[material_id].needs_cell_total;
    std::vector<std::uint8_t>& ids = uncropped_.exchange_material_ids;
    if (tables_.traits[material_id].uses_exchange_pass() && !std::ranges::binary_search(ids, material_id)) {
        set_exchange_pass(true);
        ids.insert(std::ranges::lower_bound(ids, material_id), material_id);
    }
    if (!changed.empty()) {
        for_each_cell(*stream_, changed, PaintMaterial<Real>{view_, interactions_, shape, material_id, angle});
        update_boundaries(changed);
    }
}

template <class Real> void MaterialGrid<Real>::refill_stock() {
    for_each_cell(*stream_, view_.get_cell_bounds(), RefillStock<Real>{view_, interactions_});
}

template <class Real> void MaterialGrid<Real>::update_boundaries(CellRect changed) {
    const CellRect expanded = changed.expand(1);
    const CellRect clipped = expanded.intersect(view_.get_cell_bounds());
    for_each_cell(*stream_, clipped, ClassifyBoundaries{view_});
    if (view_.edges == Edges::wrap && (clipped.width() < expanded.width() || clipped.height() < expanded.height())) {
        set_edges(Edges::wrap); // Cells on the opposite edge are neighbors too.
    }
}

template <class Real> FieldList MaterialGrid<Real>::get_fields() {
    const auto max_material_id = static_cast<double>(tables_.traits.size() - 1);
    const auto make_plane_field = [&](const char* name, auto* plane, FieldOptions options) {
        return make_grid_field(name, *stream_, plane, view_.width, view_.height, view_.pitch, options);
    };
    return {
        make_plane_field("kind", material_ids_.data(), {.max = max_material_id}),
        make_plane_field("stock", stock_.data(), {.min = 0}),
        make_plane_field("angle", angle_.data(), {}),
        make_plane_field("depth", depth_.data(), {}),
        make_host_grid_field("uncropped_kind", uncropped_, uncropped_.material_ids, {.max = max_material_id}),
        make_host_grid_field("uncropped_angle", uncropped_, uncropped_.angle, {}),
        make_host_grid_field("uncropped_depth", uncropped_, uncropped_.depth, {}),
        make_vector_field<std::uint8_t>("staged_kinds", uncropped_.exchange_material_ids,
                                        {.min = 1, .max = max_material_id}),
    };
}

template class MaterialGrid<float>;
template class MaterialGrid<double>;

} // namespace motes::lattice
