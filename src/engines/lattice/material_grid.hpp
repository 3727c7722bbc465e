#pragma once

#include "device/buffer.hpp"
#include "engine/engine.hpp"
#include "engines/lattice/materials.hpp"

namespace motes::lattice {

/// Host copy of the painted materials.
struct HostMaterialGrid {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> material_ids;
    std::vector<Angle> angle;
    std::vector<std::uint8_t> depth;
    /// Sorted IDs of all materials ever painted for which MaterialTraits::uses_exchange_pass is true.
    std::vector<std::uint8_t> exchange_material_ids;
};

/// Owns the per-cell material arrays and keeps their boundary data up to date.
template <class Real> class MaterialGrid {
public:
    /// Every stock starts full. Cells of `host_grid` outside the grid are retained, and restored when the grid grows.
    MaterialGrid(Stream& stream, const Parameters& parameters, const std::vector<Material>& materials,
                 const HostMaterialGrid& host_grid);

    static std::size_t estimate_memory(const Parameters& parameters);

    const MaterialGridView& get_view() const { return view_; }
    const InteractionView<Real>& get_interactions() const { return interactions_; }
    const MaterialTables<Real>& get_tables() const { return tables_; }
    const std::vector<std::uint8_t>& get_exchange_material_ids() const { return uncropped_.exchange_material_ids; }
    HostMaterialGrid download_grid() const { return overlay_on(uncropped_); }

    /// Returns false only if no cell has a material with `needs_cell_total`.
    bool may_need_cell_totals() const { return may_need_cell_totals_; }

    void set_edges(Edges edges);
    void paint_shape(const Shape& shape, std::uint8_t material_id, Angle angle);
    void refill_stock();

    std::uint8_t get_material_id(int x, int y) const {
        return material_ids_.download_range(view_.get_index(x, y), 1).front();
    }
    Real get_stock(int x, int y) const { return stock_.download_range(view_.get_index(x, y), 1).front(); }

    FieldList get_fields();

    /// Recomputes everything that is derived from the fields.
    void rebuild_derived_data();

private:
    HostMaterialGrid overlay_on(const HostMaterialGrid& base) const;
    void update_boundaries(CellRect changed);
    void set_exchange_pass(bool is_enabled);

    Stream* stream_;
    MaterialTables<Real> tables_;
    Buffer<MaterialTraits> traits_;
    Buffer<Reaction<Real>> reactions_;
    Buffer<ChannelCoefficients<Real>> coefficient_table_;
    Buffer<std::uint8_t> material_ids_;
    Buffer<Real> stock_;
    Buffer<Angle> angle_;
    Buffer<std::uint8_t> depth_;
    Buffer<std::uint8_t> blocked_steps_;
    Buffer<std::uint8_t> boundary_material_id_;
    Buffer<std::uint8_t> refracting_steps_;
    Buffer<BoundaryNormals> boundary_normals_;
    Buffer<Real> exchange_planes_; ///< The `incoming` and `outgoing` planes, allocated on first use.
    MaterialGridView view_;
    InteractionView<Real> interactions_;
    bool may_need_cell_totals_ = false;
    /// This copy is empty unless the grid has shrunk. Only its cells outside the grid are up to date.
    HostMaterialGrid uncropped_;
};

} // namespace motes::lattice
