add_library(tessera_assets INTERFACE)
add_library(tessera::assets ALIAS tessera_assets)
target_include_directories(tessera_assets INTERFACE include)
