pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
motes_add_module(render
    SOURCES offscreen.cpp pipeline.cpp renderer.cpp
    DEPENDS motes_graphics PkgConfig::epoxy ${CMAKE_DL_LIBS})
