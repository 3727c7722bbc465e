#include "device/buffer.hpp"
#include "device/cuda.hpp"
#include "device/launch.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/unit/device/test_kernels.hpp"

#include <gmock/gmock.h>
#include <numeric>

namespace motes::testing {
namespace {

using ::testing::ElementsAre;

std::vector<int> make_sequence(int count) {
    std::vector<int> values(count);
    std::ranges::iota(values, 0);
    return values;
}

std::vector<int> record_index_order(Stream& stream, int count) {
    const Buffer<int> counter(stream, 1);
    const Buffer<int> indices(stream, count);
    for_each_index(stream, count, AppendIndex{counter.data(), indices.data()});
    return indices.download_range(0, count);
}

class DeviceContract : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() == "OnCpu") {
            stream = create_cpu_device({.thread_count = 2})->create_stream();
        } else if (GetParam() == "OnEmulator") {
            stream = std::make_shared<CudaEmulator>()->create_stream();
        } else if (const CudaDeviceList gpus = find_cuda_devices(); gpus.descriptions.empty()) {
            GTEST_SKIP() << "CUDA was not run: " << gpus.unavailable_reason;
        } else {
            stream = create_cuda_device()->create_stream();
        }
    }

    std::shared_ptr<Stream> stream;
};

TEST_P(DeviceContract, BlocksTransposeThroughAllOfSharedMemory) {
    constexpr int side = 5 * TransposeKernel::tile_side;
    const Buffer<int> input(*stream, make_sequence(side * side));
    const Buffer<int> output(*stream, input.size());
    // The margin is for the kernel's static shared memory and its alignment.
    const std::size_t shared_bytes = stream->get_device().get_limits().max_block_shared_bytes - 1024;
    const int tile_offset =
        static_cast<int>(shared_bytes / sizeof(int)) - TransposeKernel::block_size.get_thread_count();
    launch_kernel(*stream, {5, 5}, TransposeKernel{input.data(), output.data(), tile_offset}, shared_bytes);
    std::vector<int> expected = make_sequence(side * side);
    std::ranges::transform(expected, expected.begin(), [](int index) { return index % side * side + index / side; });
    EXPECT_EQ(output.download_range(0, output.size()), expected);
}

TEST_P(DeviceContract, WarpCollectivesMatchSerialLoops) {
    std::vector<float> values;
    for (const int index : make_sequence(WarpCollectivesKernel::block_size.get_thread_count())) {
        values.push_back(static_cast<float>(index * index % 101 - 40)); // Sums of small integers are exact.
    }
    const Buffer<float> input(*stream, values);
    const Buffer<WarpResult> output(*stream, values.size());
    launch_kernel(*stream, {1}, WarpCollectivesKernel{input.data(), output.data()});
    const std::vector<WarpResult> results = output.download_range(0, values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::span warp = std::span(values).subspan(index - index % warp_size, warp_size);
        std::uint32_t negative_lanes = 0;
        for (int lane = 0; lane < warp_size; ++lane) {
            negative_lanes |= warp[lane] < 0 ? 1U << lane : 0;
        }
        EXPECT_THAT(results[index], ::testing::FieldsAre(negative_lanes, std::ranges::min(warp),
                                                         std::accumulate(warp.begin(), warp.end(), 0.0F)))
            << index;
    }
}

TEST_P(DeviceContract, ForEachIndexVisitsEveryIndexOnce) {
    for (const int count : {1, 255, 256, 257, 10'007}) {
        std::vector<int> indices = record_index_order(*stream, count);
        std::ranges::sort(indices);
        EXPECT_EQ(indices, make_sequence(count));
    }
}

TEST_P(DeviceContract, CommandsRunInOrderAndUploadsCopyTheirSource) {
    std::vector values{1, 2, 3};
    Buffer<int> buffer(*stream, values);
    std::ranges::fill(values, 0);
    PinnedBuffer<int> pinned;
    const std::span downloaded = pinned.resize_uninitialized(stream->get_device(), 3);
    buffer.enqueue_download(downloaded);
    const std::unique_ptr<Event> event = stream->record_event();
    buffer.fill_zero();
    event->wait();
    EXPECT_THAT(downloaded, ElementsAre(1, 2, 3));
    EXPECT_THAT(buffer.download_range(0, 3), ElementsAre(0, 0, 0));
}

INSTANTIATE_TEST_SUITE_P(Contract, DeviceContract, ::testing::Values("OnCpu", "OnEmulator", "OnCudaGpu"),
                         [](const auto& test) { return test.param; });

TEST(CudaEmulator, DownloadIsIncompleteUntilAwaited) {
    const std::shared_ptr<Stream> stream = std::make_shared<CudaEmulator>()->create_stream();
    const Buffer<int> buffer(*stream, std::vector{7});
    std::array<int, 2> values{};
    buffer.enqueue_download(std::span(values).first(1));
    const std::unique_ptr<Event> event = stream->record_event();
    buffer.enqueue_download(std::span(values).last(1));
    EXPECT_THAT(values, ElementsAre(0, 0));
    event->wait();
    EXPECT_THAT(values, ElementsAre(7, 0));
    stream->synchronize();
    EXPECT_THAT(values, ElementsAre(7, 7));
}

TEST(CudaEmulator, ThreadsRunInShuffledOrder) {
    EXPECT_FALSE(std::ranges::is_sorted(record_index_order(*std::make_shared<CudaEmulator>()->create_stream(), 200)));
}

TEST(CudaEmulator, OversizedLaunchIsRejectedByName) {
    const std::shared_ptr<Stream> stream = std::make_shared<CudaEmulator>()->create_stream();
    EXPECT_THAT(
        [&] {
            launch_kernel(*stream, {1}, TransposeKernel{}, CudaEmulator::default_limits.max_block_shared_bytes + 1);
        },
        ::testing::ThrowsMessage<std::logic_error>(::testing::HasSubstr("test.transpose")));
}

} // namespace
} // namespace motes::testing
