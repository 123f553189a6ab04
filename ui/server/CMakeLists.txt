# Its flags matter: they change the layout of the library's classes.
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

strop_layer(server USES ui page LINKS PkgConfig::httplib Threads::Threads)
target_compile_definitions(strop_server PRIVATE STROP_VERSION="${PROJECT_VERSION}")
