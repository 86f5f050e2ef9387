# shellcheck shell=bash disable=SC2154
# `./dev cross`, which reads this file and lends it its variables and functions. For each platform it
# builds the libraries that we need from Debian's sources, then the project as anyone would, and runs
# the tests in an emulator. Only the tools are installed; the rest stays in build/cross/.

cross=$root/build/cross
source_packages=(fmtlib mbedtls pugixml utf8proc)

# Fetches those sources, and the C library for ARM: the cross compiler's lacks iconv's code pages.
# apt gets lists of its own, so the system's settings stay as they are.
fetch_packages() {
  [[ ! -d $cross/debian ]] || return 0
  local state=$cross/apt release package
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$state"
    -o APT::Architecture=arm64 -o "APT::Sandbox::User=$(id -un)")
  say "fetching Debian's ${source_packages[*]} and libc6"
  rm -rf "$state"
  mkdir -p "$state/lists/partial" "$state/debian"
  # shellcheck disable=SC2016 # The fields are apt's.
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' "Release: $release" | sort -u |
    sed 's/.*/deb [arch=arm64] &\ndeb-src &/' >"$state/sources.list"
  "${apt[@]}" update >&2 || true
  for package in "${source_packages[@]}"; do
    (cd "$state" && "${apt[@]}" source --download-only "$package" &&
      dpkg-source --no-check -x "$package"_*.dsc "debian/$package") >/dev/null ||
      fail "apt's mirrors did not give the sources of $package"
  done
  (cd "$state" && "${apt[@]}" download libc6 && dpkg-deb -x libc6_*.deb debian/libc6) ||
    fail "apt's mirrors did not give libc6 for arm64"
  mv "$state/debian" "$cross/debian"
  rm -rf "$state"
}

# cross_cmake SOURCE FOLDER [SETTING...] configures so that nothing of this system's is found.
cross_cmake() {
  cmake -S "$1" -B "$2" -G Ninja -Wno-dev --no-warn-unused-cli \
    --toolchain "$root/tests/cross/$platform.cmake" -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_FIND_ROOT_PATH=$libraries" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY -DCMAKE_PREFIX_PATH=/usr \
    "${@:3}" >/dev/null || fail "CMake failed on $1"
}

# install_library SOURCE [SETTING...]
install_library() {
  local folder=$libraries/build/${1##*/}
  cross_cmake "$1" "$folder" "-DCMAKE_INSTALL_PREFIX=$libraries/usr" -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  cmake --build "$folder" -j "$jobs" --target install >"$folder/log" 2>&1 ||
    fail "could not build ${1##*/}; see $folder/log"
}

install_libraries() {
  [[ ! -f $libraries/complete ]] || return 0
  say "building the libraries that ccscript needs, for $platform"
  mkdir -p "$libraries"
  cp -r --parents /usr/include/{CLI,nlohmann,xxhash.h} /usr/share/cmake/{CLI11,nlohmann_json} "$libraries"
  install_library "$cross/debian/fmtlib" -DFMT_DOC=OFF -DFMT_TEST=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1
  install_library "$cross/debian/mbedtls" -DENABLE_PROGRAMS=OFF -DENABLE_TESTING=OFF \
    -DMBEDTLS_FATAL_WARNINGS=OFF
  install_library "$cross/debian/pugixml" -DCMAKE_CXX_FLAGS_RELEASE=-O1
  install_library "$cross/debian/utf8proc"
  install_library /usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O0
  touch "$libraries/complete"
}

# Wine gets a home of its own. Its server stays up, which saves seconds for each program.
start_wine() {
  export WINEPREFIX=$cross/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  mkdir -p "$WINEPREFIX"
  trap 'wineserver --kill || true' EXIT
  wineserver --persistent &>/dev/null || true # It may be running already.
  wine wineboot --init &>"$cross/wine.log" </dev/null || fail "Wine does not start; see $cross/wine.log"
}

# Sets the caller's variables for the functions below.
choose_platform() { platform=$1 preset=cross/$1 libraries=$cross/$1-libraries; }

# -O1 is quicker to build than the release preset.
cross_configure() {
  install_libraries
  cross_cmake "$root" "$cross/$platform" -DCMAKE_{EXE,MODULE}_LINKER_FLAGS=-s \
    '-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG' "-DCMAKE_PROJECT_INCLUDE=$root/tests/cross/fast_plugin.cmake"
}

# test_programs NAME... builds and runs each NAME_tests.
test_programs() {
  local names="$*"
  build "${@/%/_tests}"
  ctest --test-dir "$cross/$platform" -j "$jobs" --output-on-failure --no-tests=error \
    -R "^((.*/)?(${names// /|})|scripts/.*|ags_objects)\$" || fail "the tests failed on $platform"
}

test_commands() {
  build ccs agscc ccs-player ccs_packages ccscript_ags_compat
  "$root/tests/cross/commands.sh" "$native_ccs" "$cross/$platform/bin" ||
    fail "the commands failed on $platform"
  say "$platform passed; its commands are in build/cross/$platform/bin/"
}

# copy_zlib TRIPLET: Debian has it ready for MinGW.
copy_zlib() {
  install -Dpm644 -t "$libraries/usr/include" "/usr/$1"/include/{zconf,zlib}.h
  install -Dpm644 -t "$libraries/usr/lib" "/usr/$1/lib/libz.a"
}

# check_plugin FILE: a player has only Windows' own DLLs, and AGS's engine looks for plain names.
check_plugin() {
  local headers imports exports
  headers=$(x86_64-w64-mingw32-objdump -p "$1")
  imports=$(sed -n 's/.*DLL Name: //p' <<<"$headers" | sort | xargs)
  exports=$(sed -n '/^\[Ordinal\/Name/,/^$/s/^\t.*\] //p' <<<"$headers" | xargs)
  [[ $imports == 'KERNEL32.dll msvcrt.dll' ]] || fail "$1 needs $imports"
  [[ $exports =~ ^(AGS_[A-Za-z0-9]+ ?)+$ ]] || fail "$1 exports $exports"
}

# Both the native ccs and ccs.exe get both plugins.
deliver_plugins() {
  local plugin folder
  for plugin in "$cross"/{windows32/lib/ccscript/windows-x86,windows/lib/ccscript/windows-x64}; do
    check_plugin "$plugin/agsccscript.dll"
    for folder in "$root/build/release" "$cross/windows"; do
      folder=$folder/lib/ccscript/${plugin##*/}
      [[ $folder != "$plugin" ]] || continue
      install -D -t "$folder" "$plugin/agsccscript.dll"
      install -D -t "$folder/debug" "$plugin/debug/agsccscript.dll"
    done
  done
  say "the plugins for AGS's Windows engines are in build/release/lib/ccscript/"
}

need_windows_tools() {
  # Debian's 32-bit Wine is a package of another architecture.
  local wine32=wine32:i386:/usr/lib/wine/wine
  if ! is_installed $wine32 && have dpkg; then
    say "letting apt install packages for i386"
    as_root dpkg --add-architecture i386
  fi
  need g++-mingw-w64-{i686-posix:i686,x86-64-posix:x86_64}-w64-mingw32-g++-posix libz-mingw-w64-dev \
    wine:wine wine64 $wine32
}

# The engine that comes with AGS's Editor has 32 bits. Only the plugin is shipped for those.
cross_windows() {
  local platform preset libraries
  local on_both=(scripts support library saves plugin)
  need_windows_tools
  start_wine

  choose_platform windows32
  copy_zlib i686-w64-mingw32
  cross_configure
  build agsccscript agsccscript_debug
  # Sizes in damaged objects can wrap with 32 bits.
  test_programs "${on_both[@]}" linker

  choose_platform windows
  copy_zlib x86_64-w64-mingw32
  cross_configure
  build agsccscript agsccscript_debug
  # Projects have code pages, for which Windows has code of its own.
  test_programs "${on_both[@]}" packages project
  test_commands
  deliver_plugins
}

cross_arm() {
  local platform preset libraries
  need g++-aarch64-linux-gnu:aarch64-linux-gnu-g++ qemu-user:qemu-aarch64
  export QEMU_SET_ENV=GCONV_PATH=$cross/debian/libc6/usr/lib/aarch64-linux-gnu/gconv
  choose_platform arm
  cross_configure
  test_programs scripts packages support
  test_commands
}

task_cross() {
  local platform native_ccs=${CCS_NATIVE-}
  (($# > 0)) || set -- windows arm
  for platform in "$@"; do
    [[ $platform == windows || $platform == arm ]] || fail "'$platform' is neither windows nor arm"
  done
  export LC_ALL=C.UTF-8 # Wine takes the encoding of file names from it.
  need "${build_packages[@]}" googletest dpkg-dev:dpkg-source
  fetch_packages
  if [[ -z $native_ccs ]]; then
    task_build
    native_ccs=$root/build/$preset/bin/ccs
  fi
  for platform in "$@"; do "cross_$platform"; done
}
