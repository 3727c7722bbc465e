#include "kernels/device/cuda_entry.cuh"
#include "kernels/lattice/boundary.hpp"
#include "kernels/lattice/ledger_kernels.hpp"
#include "kernels/lattice/paint.hpp"
#include "kernels/lattice/passes.hpp"
#include "kernels/lattice/shade.hpp"

namespace motes {

using namespace lattice;

template const void* get_cuda_entry<ForEachCellKernel<ClassifyBoundaries>>();
template const void* get_cuda_entry<ReduceBlockSums>();
template const void* get_cuda_entry<ForEachIndexKernel<AccumulateLedger>>();

#define MOTES_INSTANTIATE_KERNELS(Real)                                                                                \
    template const void* get_cuda_entry<SumCellsKernel<CellPass<GatherPass, Real>>>();                                 \
    template const void* get_cuda_entry<SumCellsKernel<CellPass<ExchangePass, Real>>>();                               \
    template const void* get_cuda_entry<SumCellsKernel<CellPass<CollidePass, Real>>>();                                \
    template const void* get_cuda_entry<SumCellsKernel<InjectLight<Real>>>();                                          \
    template const void* get_cuda_entry<ForEachCellKernel<PaintMaterial<Real>>>();                                     \
    template const void* get_cuda_entry<ForEachCellKernel<RefillStock<Real>>>();                                       \
    template const void* get_cuda_entry<ForEachCellKernel<ShadePixel<Real>>>();                                        \
    template const void* get_cuda_entry<ForEachCellKernel<SumDirections<Real>>>()

MOTES_INSTANTIATE_KERNELS(float);
MOTES_INSTANTIATE_KERNELS(double);

} // namespace motes
