set(motes_isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND motes_isas avx2 avx512)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        set(motes_simd_flags -mstringop-strategy=vector_loop) # Otherwise a few vectors are cleared with a slow `rep stos`.
    endif()
    set(motes_avx2_flags -march=x86-64-v3)
    set(motes_avx512_flags -march=x86-64-v4 -mprefer-vector-width=512)
endif()

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)

# Parsing the standard library is otherwise a third of the build.
set(motes_standard_headers <algorithm> <chrono> <filesystem> <format> <functional> <future> <map> <memory> <optional>
                           <ranges> <span> <string> <variant> <vector> <glm/vec2.hpp> <glm/vec3.hpp>)
list(TRANSFORM motes_standard_headers REPLACE "<(.+)>" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
add_library(motes_precompiled OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_precompile_headers(motes_precompiled PRIVATE ${motes_standard_headers})

# Adds the static library motes_NAME. Each of SIMD_SOURCES is compiled once per instruction set, and CUDA_SOURCES only
# in a build with CUDA.
function(motes_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;SIMD_SOURCES;CUDA_SOURCES;DEPENDS")
    add_library(motes_${name} STATIC ${module_SOURCES})
    target_link_libraries(motes_${name} PUBLIC ${module_DEPENDS})
    target_precompile_headers(motes_${name} REUSE_FROM motes_precompiled)
    if(NOT motes_no_cuda_reason)
        target_sources(motes_${name} PRIVATE ${module_CUDA_SOURCES})
    endif()
    if(NOT module_SIMD_SOURCES)
        return()
    endif()
    foreach(isa IN LISTS motes_isas)
        set(objects motes_${name}_${isa})
        add_library(${objects} OBJECT ${module_SIMD_SOURCES})
        target_compile_definitions(${objects} PRIVATE MOTES_ISA=${isa})
        target_compile_options(${objects} PRIVATE ${motes_${isa}_flags} ${motes_simd_flags})
        target_link_libraries(${objects} PRIVATE ${module_DEPENDS})
        target_sources(motes_${name} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()
endfunction()

# Adds the interface library `target` for pkg-config packages. A program with the property MOTES_STATIC links them
# statically, so that it can be copied to a bare GPU host.
function(motes_find_libraries target)
    pkg_check_modules(${target} REQUIRED ${ARGN})
    set(archives ${${target}_STATIC_LIBRARIES})
    list(REMOVE_ITEM archives m pthread)
    list(TRANSFORM archives REPLACE "(.+)" "-l:lib\\1.a")
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${${target}_INCLUDE_DIRS})
    target_link_libraries(${target} INTERFACE
        "$<IF:$<BOOL:$<TARGET_PROPERTY:MOTES_STATIC>>,${archives},${${target}_LINK_LIBRARIES}>")
endfunction()

# Builds the engine in each named subdirectory, and writes engine_list.hpp for the registry in `target`.
function(motes_register_engines target)
    foreach(name IN LISTS ARGN)
        add_subdirectory(${name})
        target_link_libraries(${target} PUBLIC motes_${name})
        string(APPEND includes "#include \"engines/${name}/descriptor.hpp\"\n")
        string(APPEND descriptors " ${name}::create_descriptor(),")
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/engine_list.hpp
         CONTENT "${includes}#define MOTES_ENGINE_DESCRIPTORS${descriptors}\n")
endfunction()
