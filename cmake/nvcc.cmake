# Finds an nvcc that compiles C++23 with the host compiler. ./dev runs this file as a script, to decide whether to
# download one: cmake -DCMAKE_CXX_COMPILER=PATH -P cmake/nvcc.cmake exits with status 0 if one is found.

cmake_policy(VERSION 4.4)

# Sets `path_variable` to the first suitable nvcc. If there is none, sets `reason_variable` to the first one's error.
function(motes_find_nvcc path_variable reason_variable)
    if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
        set(candidates ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX})
    else()
        cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST directories)
        list(PREPEND directories $ENV{CUDA_HOME}/bin $ENV{CUDA_PATH}/bin)
        list(APPEND directories /usr/local/cuda/bin)
        list(APPEND directories ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../build/nvcc/nvidia/cu13/bin)
        list(TRANSFORM directories APPEND /nvcc OUTPUT_VARIABLE candidates)
    endif()

    set(errors "")
    foreach(nvcc IN LISTS candidates)
        if(NOT IS_EXECUTABLE ${nvcc})
            continue()
        endif()
        execute_process(COMMAND ${nvcc} -std=c++23 -ccbin ${CMAKE_CXX_COMPILER} -arch=sm_120
                                -c ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe.cu -o /dev/null
                        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
        if(status EQUAL 0)
            cmake_path(NORMAL_PATH nvcc)
            set(${path_variable} ${nvcc})
            return(PROPAGATE ${path_variable})
        endif()
        string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" message "${output}")
        string(REGEX REPLACE "[ \t;]+" " " message "${message}")
        if(NOT message)
            set(message "exit status: ${status}")
        endif()
        list(APPEND errors "${nvcc} failed (${message})")
    endforeach()
    list(APPEND errors "no nvcc was found")
    list(GET errors 0 ${reason_variable})
    return(PROPAGATE ${reason_variable})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    motes_find_nvcc(nvcc reason)
    if(NOT nvcc)
        message(NOTICE "${reason}")
        cmake_language(EXIT 1)
    endif()
endif()
