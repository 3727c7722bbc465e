#include "device/cuda.hpp"

#include "base/format.hpp"
#include "device/cuda_errors.hpp"
#include "device/stream.hpp"

#include <array>
#include <cuda_runtime_api.h>
#include <new>
#include <set>
#include <utility>

namespace motes {
namespace {

void check_result(cudaError_t result, std::string_view operation, std::string_view kernel_name = {}) {
    if (result != cudaSuccess) {
        throw DeviceError(
            format_text("CUDA failed while {}{}: {}", operation, kernel_name, explain_cuda_error(result)));
    }
}

void check_allocation(cudaError_t result) {
    if (result == cudaErrorMemoryAllocation) {
        throw std::bad_alloc();
    }
    check_result(result, "allocating memory");
}

class CudaEvent final : public Event {
public:
    CudaEvent() { check_result(cudaEventCreateWithFlags(&handle_, cudaEventDisableTiming), "creating an event"); }
    ~CudaEvent() override { cudaEventDestroy(handle_); }

    void record_position(cudaStream_t stream) { check_result(cudaEventRecord(handle_, stream), "recording an event"); }
    void wait() override { check_result(cudaEventSynchronize(handle_), "waiting for an event"); }

private:
    cudaEvent_t handle_ = nullptr;
};

class CudaStream final : public Stream {
public:
    explicit CudaStream(std::shared_ptr<Device> device) : Stream(std::move(device)) {
        check_result(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "creating a stream");
    }

    ~CudaStream() override {
        cudaStreamSynchronize(handle_); // A download may still write to the staging buffers.
        cudaStreamDestroy(handle_);
    }

    void enqueue_zero(void* memory, std::size_t byte_count) override {
        check_result(cudaMemsetAsync(memory, 0, byte_count, handle_), "clearing memory");
    }

    void enqueue_upload(const MemoryCopy& copy) override {
        check_result(enqueue_copy(copy, cudaMemcpyHostToDevice), "copying to the GPU");
    }

    void enqueue_download(const MemoryCopy& copy) override {
        check_result(enqueue_copy(copy, cudaMemcpyDeviceToHost), "copying from the GPU");
    }

    void enqueue_kernel(const KernelLaunch& launch) override {
        if (launch.dynamic_shared_bytes > 0 && configured_kernels_.insert(launch.cuda_entry).second) {
            raise_shared_memory_limit(launch);
        }
        std::array<void*, 1> arguments{const_cast<std::byte*>(launch.arguments.data())};
        check_result(cudaLaunchKernel(launch.cuda_entry, dim3(launch.grid_size.x, launch.grid_size.y),
                                      dim3(launch.block_size.x, launch.block_size.y), arguments.data(),
                                      launch.dynamic_shared_bytes, handle_),
                     "launching the kernel ", launch.name);
        last_kernel_name_ = launch.name;
    }

    std::unique_ptr<Event> record_event() override {
        auto event = std::make_unique<CudaEvent>();
        event->record_position(handle_);
        return event;
    }

    void synchronize() override {
        check_result(cudaStreamSynchronize(handle_), "running the commands up to the kernel ", last_kernel_name_);
    }

private:
    cudaError_t enqueue_copy(const MemoryCopy& copy, cudaMemcpyKind kind) {
        return copy.row_count == 1
                   ? cudaMemcpyAsync(copy.destination, copy.source, copy.row_bytes, kind, handle_)
                   : cudaMemcpy2DAsync(copy.destination, copy.destination_pitch, copy.source, copy.source_pitch,
                                       copy.row_bytes, copy.row_count, kind, handle_);
    }

    /// A kernel can use more than 48 KiB only on request.
    void raise_shared_memory_limit(const KernelLaunch& launch) const {
        cudaFuncAttributes attributes{};
        check_result(cudaFuncGetAttributes(&attributes, launch.cuda_entry), "loading the kernel ", launch.name);
        const std::size_t max_bytes = get_device().get_limits().max_block_shared_bytes - attributes.sharedSizeBytes;
        check_result(cudaFuncSetAttribute(launch.cuda_entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          static_cast<int>(max_bytes)),
                     "configuring the kernel ", launch.name);
    }

    cudaStream_t handle_ = nullptr;
    const char* last_kernel_name_ = "(none)";
    std::set<const void*> configured_kernels_;
};

class CudaDevice final : public Device {
public:
    CudaDevice(CpuConfig cpu_config, DeviceLimits limits, std::string gpu_description)
        : Device(cpu_config, limits), gpu_description_(std::move(gpu_description)) {}

    bool is_cpu() const override { return false; }
    std::string get_description() const override { return "CUDA, " + gpu_description_; }

    std::size_t get_free_bytes() const override {
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        check_result(cudaMemGetInfo(&free_bytes, &total_bytes), "measuring memory");
        return free_bytes;
    }

    void* allocate_memory(std::size_t byte_count) override {
        void* memory = nullptr;
        check_allocation(cudaMalloc(&memory, byte_count));
        return memory;
    }

    // These calls fail only after an earlier error, which the next checked call reports. cudaFree is not guaranteed to
    // wait by itself.
    void release_memory(void* memory) noexcept override {
        cudaDeviceSynchronize();
        cudaFree(memory);
    }

    std::shared_ptr<void> allocate_pinned(std::size_t byte_count) override {
        void* memory = nullptr;
        check_allocation(cudaMallocHost(&memory, byte_count));
        return {memory, cudaFreeHost};
    }

    std::shared_ptr<Stream> create_stream() override { return std::make_shared<CudaStream>(shared_from_this()); }

private:
    std::string gpu_description_;
};

int get_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    check_result(cudaDeviceGetAttribute(&value, attribute, 0), "reading the GPU's limits");
    return value;
}

} // namespace

CudaDeviceList find_cuda_devices() {
    int driver_version = 0;
    if (cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version == 0) {
        return {{}, "no NVIDIA driver was found; install one if this machine has an NVIDIA GPU", true};
    }
    CudaDeviceList gpus;
    int gpu_count = 0;
    cudaError_t result = cudaGetDeviceCount(&gpu_count);
    for (int index = 0; result == cudaSuccess && index < gpu_count; ++index) {
        cudaDeviceProp gpu{};
        result = cudaGetDeviceProperties(&gpu, index);
        gpus.descriptions.push_back(format_text("{}, {} MiB", gpu.name, gpu.totalGlobalMem >> 20U));
    }
    if (result == cudaErrorNoDevice) {
        return {{}, "the NVIDIA driver found no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES", true};
    }
    if (result != cudaSuccess) {
        return {{}, explain_cuda_error(result)};
    }
    return gpus;
}

std::shared_ptr<Device> create_cuda_device(CpuConfig cpu_config) {
    const CudaDeviceList gpus = find_cuda_devices();
    if (gpus.is_absent) {
        throw NoCudaError(gpus.unavailable_reason);
    }
    if (gpus.descriptions.empty()) {
        throw DeviceError(gpus.unavailable_reason);
    }
    const DeviceLimits limits{get_attribute(cudaDevAttrMultiProcessorCount),
                              static_cast<std::size_t>(get_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
                              static_cast<std::size_t>(get_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor))};
    return std::make_shared<CudaDevice>(cpu_config, limits, gpus.descriptions.front());
}

} // namespace motes
