find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(motes_headless INTERFACE)
target_link_libraries(motes_headless INTERFACE motes_simulation_thread motes_engines)

add_library(motes_test_support STATIC support/cuda_emulator.cpp support/monte_carlo_reference.cpp)
target_link_libraries(motes_test_support PUBLIC motes_headless)

add_executable(motes_tests
    support/state_comparison.cpp
    contract/display_contract_test.cpp
    contract/engine_contract_test.cpp
    contract/history_contract_test.cpp
    unit/device/cuda_errors_test.cpp
    unit/engines/cyclone_test.cpp
    unit/engines/forces_test.cpp
    unit/engines/lattice_axes_test.cpp
    unit/engines/lattice_matter_test.cpp
    unit/engines/lattice_motion_test.cpp
    unit/engines/lattice_transport_test.cpp
    unit/engines/lattice_walls_test.cpp
    unit/engines/planet_heat_test.cpp
    unit/engines/planet_materials_test.cpp
    unit/engines/planet_motion_test.cpp
    unit/engines/wells_test.cpp
    unit/history/keyframe_cache_test.cpp
    unit/history/saved_past_test.cpp
    unit/history/workspace_test.cpp
    unit/scene/scene_reader_test.cpp
    unit/schema/shapes_test.cpp
    unit/state/snapshot_test.cpp
    unit/storage/files_test.cpp
)
target_link_libraries(motes_tests PRIVATE motes_test_support GTest::gmock GTest::gtest_main rapidcheck)
target_precompile_headers(motes_tests PRIVATE ${motes_standard_headers} "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
# Optimizing the assertions takes longer than it saves. The engines' code keeps the flags of the build.
set(test_optimization -O1)
if(MOTES_SANITIZERS)
    set(test_optimization -O0)
endif()
target_compile_options(motes_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${test_optimization}>)
gtest_discover_tests(motes_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

target_sources(motes_tests PRIVATE unit/device/stream_test.cpp)
if(NOT motes_no_cuda_reason)
    target_sources(motes_tests PRIVATE unit/device/test_kernels.cu)
endif()

add_executable(motes_bench bench/gpu.cpp bench/limits.cpp bench/operations.cpp bench/rewind.cpp bench/time_scene.cpp)
target_link_libraries(motes_bench PRIVATE motes_test_support)
target_precompile_headers(motes_bench REUSE_FROM motes_precompiled)

# Neither program links SDL or OpenGL, so both can be copied to a bare GPU host.
set_target_properties(motes_tests motes_bench PROPERTIES MOTES_STATIC ON)

# Always compiled, so that it stays correct; linked only where there is libFuzzer.
add_library(motes_fuzz_readers OBJECT fuzz/readers.cpp)
target_link_libraries(motes_fuzz_readers PUBLIC motes_headless)
if(MOTES_SANITIZERS MATCHES "fuzzer")
    add_executable(motes_fuzz)
    target_link_libraries(motes_fuzz PRIVATE motes_fuzz_readers)
    target_link_options(motes_fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(MOTES_PROGRAM)
    find_program(MOTES_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/build/python/bin REQUIRED NO_CACHE)
    file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py e2e/test_*.py golden/test_*.py)
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE "\\.py$" "" name ${script})
        string(REPLACE / . name ${name})
        add_test(NAME ${name} COMMAND ${MOTES_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${script})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT MOTES=$<TARGET_FILE:motes> TIMEOUT 900)
    endforeach()
endif()
