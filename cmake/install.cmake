# The program, and the libraries that know no Spiral. Nothing that is installed holds the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries os sched policies subjects explore threads graph bench reports tool)
set(public_headers
  sched/engine.h sched/events.h sched/execute.h sched/query.h policies/parse.h policies/policies.h
  sim/explore/explain.h sim/explore/gate.h sim/explore/suite.h
  sim/graph/capture.h sim/graph/graph_files.h sim/graph/measure.h sim/graph/study.h
  reports/explanation.h reports/gate.h reports/study.h tool/gtest.h tool/tool.h)

set_target_properties(hopacsota PROPERTIES EXPORT_NAME program)
install(TARGETS hopacsota EXPORT hopacsota)
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs" FILES_MATCHING PATTERN *.md)
# What those pages link to.
install(DIRECTORY examples TYPE DOC PATTERN build EXCLUDE)
install(FILES fixtures/departures.tsv DESTINATION "${CMAKE_INSTALL_DOCDIR}/fixtures")
install(FILES core/codegen/c/hazards.h DESTINATION "${CMAKE_INSTALL_DOCDIR}/core/codegen/c")
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

set(header_folder "${CMAKE_INSTALL_INCLUDEDIR}/hopacsota")
set(pending ${public_headers})
set(installed "")
while(pending)
  list(POP_FRONT pending header)
  if(NOT header IN_LIST installed)
    list(APPEND installed ${header})
    get_filename_component(folder ${header} DIRECTORY)
    install(FILES ${header} DESTINATION "${header_folder}/${folder}")
    file(STRINGS ${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"(.*)\".*" "\\1")
    list(APPEND pending ${includes})
  endif()
endwhile()

add_library(hopacsota_all INTERFACE)
add_library(hopacsota::hopacsota ALIAS hopacsota_all)
set_target_properties(hopacsota_all PROPERTIES EXPORT_NAME hopacsota)
install(TARGETS hopacsota_all EXPORT hopacsota)
foreach(name IN LISTS libraries)
  add_library(hopacsota::${name} ALIAS hopacsota_${name})
  set_target_properties(hopacsota_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(hopacsota_${name} INTERFACE cxx_std_20)
  target_link_libraries(hopacsota_all INTERFACE hopacsota_${name})
  install(TARGETS hopacsota_${name} EXPORT hopacsota INCLUDES DESTINATION "${header_folder}")
endforeach()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/hopacsota")
write_basic_package_version_file(hopacsota-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT hopacsota NAMESPACE hopacsota:: FILE hopacsota-targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/hopacsota-config.cmake cmake/threads_test.cmake "${PROJECT_BINARY_DIR}/hopacsota-config-version.cmake"
        DESTINATION "${package_folder}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hopacsota project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Parallel, deterministic partial evaluator for the Spiral language")
set(CPACK_PACKAGE_DESCRIPTION "Compiles Spiral to F# or C, checks that no schedule changes the output, and measures a
build's parallelism. The engine is included as a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS elfutils)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc, libboost-context-dev, libfmt-dev, libmd-dev, libpugixml-dev, libtbb-dev, \
libutf8proc-dev, nlohmann-json3-dev, robin-map-dev")
include(CPack)
