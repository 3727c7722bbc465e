#include "kernels/device/cuda_entry.cuh"
#include "kernels/planet/generation.hpp"
#include "kernels/planet/gravity.hpp"
#include "kernels/planet/move.hpp"
#include "kernels/planet/paint.hpp"
#include "kernels/planet/shade.hpp"
#include "kernels/planet/update.hpp"

namespace motes {

template const void* get_cuda_entry<ForEachCellKernel<planet::UpdateCell>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::MoveCell<planet::ProposeMove>>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::MoveCell<planet::AcceptMove>>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::MoveCell<planet::SwapCells>>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::ComputeGravityField>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::FillDefaultValues>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::GeneratePlanet>>();
template const void* get_cuda_entry<ForEachIndexKernel<planet::CountRowMaterials>>();
template const void* get_cuda_entry<ForEachIndexKernel<planet::SumMaterialCounts>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::PaintShape>>();
template const void* get_cuda_entry<ForEachCellKernel<planet::ShadePixel>>();

} // namespace motes
