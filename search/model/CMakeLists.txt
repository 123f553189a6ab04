# Only the header: the library is opened when a search needs it.
find_path(STROP_XGBOOST_HEADERS xgboost/c_api.h REQUIRED)

strop_layer(model USES lower LINKS ${CMAKE_DL_LIBS})
target_include_directories(strop_model SYSTEM PRIVATE ${STROP_XGBOOST_HEADERS})
