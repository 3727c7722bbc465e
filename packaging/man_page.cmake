# Writes `page` and `page`.gz, with the option lists from the --help output of `program`.
execute_process(COMMAND ${program} --help OUTPUT_VARIABLE window_help COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${program} run --help OUTPUT_VARIABLE run_help COMMAND_ERROR_IS_FATAL ANY)
foreach(help window_help run_help)
    string(REPLACE "-" "\\-" ${help} "${${help}}")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/motes.1.in ${page} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${page}.gz PATHS ${page} FORMAT raw COMPRESSION GZip)
