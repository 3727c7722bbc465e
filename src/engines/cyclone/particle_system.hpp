#pragma once

#include "device/buffer.hpp"
#include "device/launch.hpp"
#include "engines/cyclone/cpu_stepper.hpp"
#include "state/field.hpp"

#include <climits>

namespace motes::cyclone {

/// Owns the particles in device memory, and their stepper.
/// The particles are undefined until `InitializeParticles` has run.
struct ParticleSystem {
    /// A field is converted to and from id order in batches of this many particles.
    static constexpr int batch_size = 32 * ParticleView::chunk_size;

    Stream* stream;
    int count;
    Buffer<float> values{*stream, 6 * compute_pitch(count)};
    Buffer<std::int32_t> ids{*stream, compute_pitch(count)};
    Buffer<Vec3> packed{*stream, static_cast<std::size_t>(min(count, batch_size))}; ///< One batch, in id order.
    Buffer<int> invalid_count{*stream, 1};
    ParticleView view{Vec3Arrays::make_view(values.data(), ids.size()),
                      Vec3Arrays::make_view(values.data() + 3 * ids.size(), ids.size()), ids.data(), count};
    std::unique_ptr<Stepper> stepper = stream->get_device().is_cpu()
                                           ? create_cpu_stepper(stream->get_cpu_config(), view)
                                           : create_gpu_stepper(*stream, view);

    /// Returns a multiple of `tile_size` that is not a power of two, so that the arrays do not share cache sets.
    static std::size_t compute_pitch(int size) { return divide_up<std::size_t>(size, 1024) * 1024 + 2 * tile_size; }

    /// Returns a field of shape [id, 3] for `vectors`, which is a member of `view`. Restoring it limits the
    /// magnitude of x and z to `xz_limit`, and that of every component to `limit`.
    Field make_field(const std::string& name, Vec3Arrays vectors, float xz_limit, double limit);

    /// Enqueues `function(view, index)` for at least the `id_count` ids that start at `first_id` and wrap around to 0.
    template <class Function>
    void for_each_particle(const Function& function, int first_id = 0, int id_count = INT_MAX) {
        constexpr int chunk_size = ParticleView::chunk_size;
        const bool wraps = id_count > count - first_id;
        const int start = wraps ? 0 : first_id / chunk_size * chunk_size;
        const int end = wraps ? count : min(divide_up(first_id + id_count, chunk_size) * chunk_size, count);
        const ForEachParticle<Function> adapter{view, start, function};
        if (!stream->get_device().is_cpu()) {
            for_each_index(*stream, end - start, adapter);
            return;
        }
        // One thread takes a whole chunk, so that accesses by id stay in its cache.
        stream->get_cpu_config().parallel_for(divide_up(end - start, chunk_size), [&](int chunk_index) {
            const int chunk_end = min((chunk_index + 1) * chunk_size, end - start);
            for (int index = chunk_index * chunk_size; index < chunk_end; ++index) {
                adapter(index);
            }
        });
    }
};

} // namespace motes::cyclone
