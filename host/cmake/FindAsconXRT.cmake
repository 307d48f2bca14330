# Finds XRT's native API as AsconXRT::coreutil: under $XILINX_XRT, in /opt/xilinx/xrt or in the system.
# XRT's own package files are missing or wrong in several distributions.
set(_xrt_places HINTS ENV XILINX_XRT PATHS /opt/xilinx/xrt)
find_path(XRT_INCLUDE_DIR xrt/xrt_kernel.h ${_xrt_places} PATH_SUFFIXES include xrt)
find_library(XRT_LIBRARY xrt_coreutil ${_xrt_places} PATH_SUFFIXES lib)
find_library(XRT_UUID_LIBRARY uuid)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(AsconXRT
    REQUIRED_VARS XRT_LIBRARY XRT_INCLUDE_DIR XRT_UUID_LIBRARY
    REASON_FAILURE_MESSAGE "On Debian, install libxrt-dev and uuid-dev.")

if(AsconXRT_FOUND AND NOT TARGET AsconXRT::coreutil)
    add_library(AsconXRT::coreutil UNKNOWN IMPORTED)
    set_target_properties(AsconXRT::coreutil PROPERTIES
        IMPORTED_LOCATION "${XRT_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${XRT_INCLUDE_DIR}"
        INTERFACE_LINK_LIBRARIES "${XRT_UUID_LIBRARY}")
endif()
