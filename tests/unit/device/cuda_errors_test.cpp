#ifdef MOTES_WITH_CUDA

#include "device/cuda_errors.hpp"

#include <gmock/gmock.h>

namespace motes::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// These constants are values of cudaError_t.
constexpr int no_kernel_image_for_device = 209;
constexpr int launch_timeout = 702;

TEST(CudaErrors, NonDriverErrorsDoNotMentionDriver) {
    EXPECT_THAT(explain_cuda_error(no_kernel_image_for_device),
                AllOf(HasSubstr("compute capability"), Not(HasSubstr("driver"))));
    EXPECT_THAT(explain_cuda_error(launch_timeout), AllOf(HasSubstr("watchdog"), Not(HasSubstr("driver"))));
}

} // namespace
} // namespace motes::testing

#endif
