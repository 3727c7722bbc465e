if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
   AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    message(FATAL_ERROR "Motes needs GCC 16 or newer, or Clang 22 with its libstdc++, but ${CMAKE_CXX_COMPILER} is "
                        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and delete ${PROJECT_BINARY_DIR}.")
endif()

find_program(MOTES_CCACHE ccache)
if(MOTES_CCACHE)
    # ccache needs this sloppiness to cache files that use a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${MOTES_CCACHE}
        CACHE STRING "Prefix of C++ compile commands")
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${MOTES_CCACHE} CACHE STRING "Prefix of CUDA compile commands")
endif()

# No contraction and no fast-math: every instruction set and device must round alike.
set(motes_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd -pthread
                -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(MOTES_WERROR)
    list(APPEND motes_flags -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(APPEND motes_flags -Wno-pass-failed) # A loop that is not vectorized is still correct.
else()
    list(APPEND motes_flags -fpch-preprocess) # For ccache.
endif()
if(MOTES_SANITIZERS)
    list(APPEND motes_flags -O1 -g1 -fsanitize=${MOTES_SANITIZERS} -fno-sanitize-recover=all)
    add_compile_definitions(_GLIBCXX_ASSERTIONS MOTES_SANITIZED)
    add_link_options(-fsanitize=${MOTES_SANITIZERS})
else()
    # The programs must start on systems with an older libstdc++. The symbols are hidden because OpenGL drivers load
    # the system's copy into the same process.
    add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${motes_flags}>")

# With GCC the runtime is linked statically: see configure_openmp_wait_policy in src/device/cpu.cpp.
function(motes_use_openmp target)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # The header is compiled without OpenMP.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE ${OpenMP_CXX_FLAGS})
        target_link_libraries(${target} PRIVATE libgomp.a ${CMAKE_DL_LIBS})
    else()
        target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX)
    endif()
endfunction()
