include(GNUInstallDirs)

set(man_page ${PROJECT_BINARY_DIR}/motes.1)
add_custom_command(OUTPUT ${man_page}.gz DEPENDS motes packaging/motes.1.in
    COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:motes> -Dversion=${PROJECT_VERSION} -Dpage=${man_page}
            -P ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake)
add_custom_target(motes_man_page ALL DEPENDS ${man_page}.gz)

install(TARGETS motes)
install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/motes.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES packaging/motes.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES assets/motes.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES /usr/share/doc/fonts-dejavu-core/copyright TYPE DOC RENAME copyright.dejavu OPTIONAL) # Motes embeds this font.
install(DIRECTORY docs TYPE DOC PATTERN "*.sh" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Motes contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Physics sandbox with five engines")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Light, tornadoes, planets, orbits and marbles, with rewinding and video.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot detect these dependencies, which Motes loads or executes at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ffmpeg, libegl1, libgl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "zenity | kdialog")
include(CPack)
