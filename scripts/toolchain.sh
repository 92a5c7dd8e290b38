# shellcheck shell=bash
# Source this from the checkout's root. It names the system, and points builds at what
# scripts/install puts there.

if [[ $OSTYPE == darwin* ]]; then
  system=macos
else
  # shellcheck source=/dev/null
  system=$(. /etc/os-release 2>/dev/null && echo "$ID-${VERSION_ID-}" || echo unknown)
fi

case $system in
  macos)
    # Homebrew keeps these two out of its usual folders.
    if brew=$(brew --prefix 2>/dev/null); then
      export PKG_CONFIG_PATH=$brew/opt/libpq/lib/pkgconfig:$brew/opt/sqlite/lib/pkgconfig
    fi
    ;;
  ubuntu-22.04)
    # Its own Boost and CMake are too old, so it builds with conda-forge's.
    export CMAKE_PREFIX_PATH=$PWD/build/conda-portable
    export PATH=$CMAKE_PREFIX_PATH/bin:$PATH
    ;;
esac

# Ninja would start more compilers than there are cores, and each may take gigabytes.
if [[ ! ${CMAKE_BUILD_PARALLEL_LEVEL-} ]]; then
  CMAKE_BUILD_PARALLEL_LEVEL=$(nproc 2>/dev/null || sysctl -n hw.ncpu)
  export CMAKE_BUILD_PARALLEL_LEVEL
fi
