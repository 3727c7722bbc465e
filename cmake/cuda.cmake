include(${CMAKE_CURRENT_LIST_DIR}/nvcc.cmake)

# Returns the architecture of the first installed GPU, or the oldest that nvcc 13 supports.
function(motes_get_default_architecture result_variable)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE output ERROR_QUIET)
    set(${result_variable} 75)
    if(output MATCHES "^([0-9]+)\\.([0-9])" AND "${CMAKE_MATCH_1}${CMAKE_MATCH_2}" GREATER 75)
        set(${result_variable} ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
    return(PROPAGATE ${result_variable})
endfunction()

string(TOUPPER "${MOTES_CUDA}" cuda_mode)
set(motes_no_cuda_reason "")
if(cuda_mode STREQUAL "OFF")
    set(motes_no_cuda_reason "MOTES_CUDA was OFF")
elseif(NOT cuda_mode MATCHES "^(AUTO|ON)$")
    message(FATAL_ERROR "MOTES_CUDA is '${MOTES_CUDA}', expected AUTO, ON or OFF")
else()
    motes_find_nvcc(motes_nvcc motes_no_cuda_reason)
endif()

if(motes_no_cuda_reason AND cuda_mode STREQUAL "ON")
    message(FATAL_ERROR "MOTES_CUDA is ON, but ${motes_no_cuda_reason}. MOTES_CUDA=ON ./dev build downloads a suitable nvcc.")
elseif(motes_no_cuda_reason)
    message(NOTICE "Building for the CPU only: ${motes_no_cuda_reason}")
else()
    if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        motes_get_default_architecture(CMAKE_CUDA_ARCHITECTURES)
    endif()
    set(CMAKE_CUDA_COMPILER ${motes_nvcc} CACHE FILEPATH "The CUDA compiler")
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    set(CMAKE_CUDA_STANDARD 23)
    set(CMAKE_CUDA_STANDARD_REQUIRED ON)
    set(CMAKE_CUDA_RUNTIME_LIBRARY None)
    enable_language(CUDA)
    # find_package(CUDAToolkit) can return another toolkit's runtime, which does not match this compiler.
    find_library(motes_cudart libcudart_static.a NO_CACHE REQUIRED NO_DEFAULT_PATH
                 PATHS ${CMAKE_CUDA_COMPILER_LIBRARY_ROOT}/lib ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
    message(NOTICE "Building with CUDA ${CMAKE_CUDA_COMPILER_VERSION} for architectures: ${CMAKE_CUDA_ARCHITECTURES}")
    add_compile_definitions(MOTES_WITH_CUDA)
    # A host function called from a kernel is only a warning, and the kernel silently does nothing.
    # 20012 is about GLM's defaulted constructors.
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Werror;all-warnings;-diag-suppress=20012>")
endif()

# Adds the CUDA device to `target`, or the stub that explains its absence.
function(motes_add_cuda_runtime target)
    # Written in every build, so that clang-tidy can check cuda_absent.cpp.
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/no_cuda_reason.hpp @ONLY
         CONTENT "#define MOTES_NO_CUDA_REASON R\"reason(@motes_no_cuda_reason@)reason\"\n")
    if(motes_no_cuda_reason)
        target_sources(${target} PRIVATE cuda_absent.cpp)
        return()
    endif()
    list(GET CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES 0 cuda_include_directory)
    target_sources(${target} PRIVATE cuda_device.cpp cuda_errors.cpp)
    # Static, so that the program starts with or without a driver.
    target_link_libraries(${target} PRIVATE ${motes_cudart} ${CMAKE_DL_LIBS} rt)
    target_include_directories(${target} SYSTEM PRIVATE ${cuda_include_directory})
    list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
    set_source_files_properties(cuda_errors.cpp PROPERTIES COMPILE_DEFINITIONS "MOTES_CUDA_ARCHITECTURES=\"${architectures}\"")
endfunction()
