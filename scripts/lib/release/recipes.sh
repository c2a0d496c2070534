# shellcheck shell=bash
# How each library of a release is built. recipe_<package> runs in the unpacked source, and leaves
# archives in $prefix/lib and headers in $prefix/include. $needed lists the prefixes that it needs.

declare system processor triple toolchain prefix needed

# A change to one of these builds every library anew.
# shellcheck disable=SC2034 # for need_library
readonly RECIPE_HELPERS=(common_flags archive headers with_cmake with_configure prepare_lua)

# In the order of linking: each comes before those that it needs.
libraries_of() {
  case $1 in
    linux-*) echo mimalloc libisal libedit ncurses curl mbedtls ;;
    darwin-*) echo libedit ncurses utf8proc curl mbedtls ;;
    win32-*) echo curl ;;
  esac
  echo lua-cjson lua-luv lua5.4 libuv1 libgit2 http-parser pcre2 libzip zlib libzstd sqlite3 \
    libyaml libmd
}

needs_of() {
  case $1 in
    curl) if [[ $system != Windows ]]; then echo mbedtls; fi ;;
    libedit) echo ncurses ;;
    lua-cjson) echo lua5.4 ;;
    lua-luv) echo lua5.4 libuv1 ;;
    libgit2) echo http-parser pcre2 zlib ;;
    libzip) echo zlib ;;
  esac
}

# Lets the linker drop what is not used, and keeps this machine's paths out of the binary.
common_flags() {
  echo "-O2 -DNDEBUG -ffunction-sections -fdata-sections -ffile-prefix-map=$PWD=. -w"
}

# archive NAME [FLAG | SOURCE]…: for a library that needs no configuring.
archive() {
  local name=$1 flags sources=() argument
  shift
  read -ra flags <<<"$(common_flags)"
  for argument; do
    if [[ $argument == -* ]]; then flags+=("$argument"); else sources+=("$argument"); fi
  done
  for argument in $needed; do flags+=("-I$argument/include"); done
  printf '%s\n' "${sources[@]}" | xargs -P "$CORES" -I {} "$toolchain/cc" "${flags[@]}" -c {} -o {}.o
  "$toolchain/ar" rcs "$prefix/lib/lib$name.a" "${sources[@]/%/.o}"
}

headers() { cp "$@" "$prefix/include"; }

with_cmake() {
  PKG_CONFIG_LIBDIR=/nonexistent cmake -S . -B built --toolchain "$toolchain/toolchain.cmake" \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="$(common_flags) ${defines:-}" -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_PREFIX_PATH="${needed// /;}" "$@"
  cmake --build built --parallel "$CORES" --target install
}

with_configure() {
  ./configure --host="$triple" --prefix="$prefix" CC="$toolchain/cc" AR="$toolchain/ar" \
    RANLIB="$toolchain/ranlib" CFLAGS="$(common_flags)" "$@"
}

recipe_mimalloc() {
  archive mimalloc -Iinclude -DMI_MALLOC_OVERRIDE -DMI_LIBC_MUSL=1 -DMI_SKIP_COLLECT_ON_EXIT \
    -ftls-model=local-exec -fno-builtin-malloc src/static.c
  headers include/mimalloc.h
}

recipe_libisal() {
  local arch=()
  if [[ $processor == aarch64 ]]; then
    arch=(arch=aarch64 AS="$toolchain/cc -D__ASSEMBLY__")
    # musl has no kernel headers, but gives the same constants.
    mkdir include/asm
    echo '#include <sys/auxv.h>' >include/asm/hwcap.h
  fi
  make -j "$CORES" -f Makefile.unx lib units="igzip crc" host_cpu="$processor" DEBUG= \
    CC="$toolchain/cc" AR="$toolchain/ar" "${arch[@]}"
  cp bin/isa-l.a "$prefix/lib/libisal.a"
  cp -R include "$prefix/include/isa-l"
}

# Debian's patches touch the inputs of autoconf, but only to link with Debian's own libraries.
# Apple's curses.h is of another ncurses than ours.
recipe_libedit() {
  with_configure --disable-shared --disable-examples LDFLAGS="-L$needed/lib" \
    CPPFLAGS="-I$needed/include -D__STDC_ISO_10646__=201103L" ac_cv_header_{curses,ncurses}_h=no
  make -j "$CORES" -C src install ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=:
}

# Only the part that reads terminfo. A container may lack that database, so the common terminals are
# built in. A Mac has it, in folders with hexadecimal names.
recipe_ncurses() {
  local database='--with-fallbacks=xterm,xterm-256color,screen,screen-256color,tmux-256color,linux'
  if [[ $system == Darwin ]]; then database=cf_cv_mixedcase=no; fi
  with_configure --with-build-cc=cc --with-termlib --with-ospeed=int --disable-{widec,stripping} \
    --without-{ada,cxx,debug,gpm,manpages,progs,shared,tests} "$database" \
    --with-default-terminfo-dir=/usr/share/terminfo \
    --with-terminfo-dirs=/etc/terminfo:/lib/terminfo:/usr/share/terminfo
  make -C include
  make -j "$CORES" -C ncurses ../lib/libtinfo.a
  cp lib/libtinfo.a "$prefix/lib"
  headers include/{termcap,ncurses_dll}.h
}

recipe_lua-cjson() {
  archive cjson lua_cjson.c strbuf.c fpconv.c
  echo 'int luaopen_cjson(struct lua_State *L);' >"$prefix/include/lua-cjson.h"
}

recipe_lua-luv() {
  archive luv src/luv.c
  mkdir "$prefix/include/luv"
  cp src/*.h "$prefix/include/luv"
}

# Debian's patch wants the name of a folder of modules, and the engine loads none from disk.
prepare_lua() {
  echo '#define DEB_HOST_MULTIARCH "none"' >src/lua5.4-deb-multiarch.h
  rm src/lua.c src/luac.c
}

recipe_lua5.4() {
  local flags=(-DLUA_COMPAT_5_3)
  if [[ $system != Windows ]]; then flags+=(-DLUA_USE_POSIX); fi
  prepare_lua
  archive lua "${flags[@]}" src/*.c
  headers src/{lua,luaconf,lualib,lauxlib,lua5.4-deb-multiarch}.h
}

# With a section of its own, MinGW would write an empty table of 2.6 MB into the binary.
recipe_libuv1() {
  defines=-fno-data-sections with_cmake -DLIBUV_BUILD_SHARED=OFF -DBUILD_TESTING=OFF
}

recipe_libgit2() {
  defines=-DPCRE2_STATIC with_cmake -DUSE_{HTTPS,SSH,NTLMCLIENT,GSSAPI,ICONV}=OFF \
    -DBUILD_{TESTS,CLI}=OFF -DUSE_HTTP_PARSER=http-parser -DREGEX_BACKEND=pcre2
}

recipe_http-parser() {
  archive http_parser http_parser.c
  headers http_parser.h
}

recipe_pcre2() {
  with_cmake -DPCRE2_SUPPORT_JIT=ON -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF
  rm "$prefix/lib/libpcre2-posix.a"
}

# Without the definition, MinGW's file offsets end at 2 GiB.
recipe_libzip() {
  defines=-D_FILE_OFFSET_BITS=64 with_cmake -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF \
    -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF
}

recipe_zlib() {
  archive z {adler32,crc32,deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c
  headers zlib.h zconf.h
}

recipe_libzstd() {
  archive zstd lib/{common,compress,decompress}/*.c lib/decompress/*.S
  headers lib/{zstd,zstd_errors}.h
}

recipe_sqlite3() {
  make -f Makefile.linux-gcc sqlite3.c TOP=. BCC=cc
  archive sqlite3 -fno-strict-aliasing -DSQLITE_{ENABLE_FTS5,OMIT_LOAD_EXTENSION,OMIT_SHARED_CACHE} \
    -DSQLITE_DEFAULT_MEMSTATUS=0 -DHAVE_USLEEP sqlite3.c
  headers sqlite3.h
}

recipe_libyaml() {
  archive yaml -Iinclude -DYAML_DECLARE_STATIC -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 \
    "-DYAML_VERSION_STRING=\"$(version_of libyaml)\"" src/*.c
  headers include/yaml.h
}

recipe_libmd() {
  echo '#define HAVE_UNISTD_H 1' >config.h
  archive md -I. -Iinclude -DSHA2_UNROLL_TRANSFORM src/sha1.c src/sha2.c src/sha256hl.c
  headers include/sha1.h include/sha2.h
}

recipe_utf8proc() {
  archive utf8proc -DUTF8PROC_STATIC utf8proc.c
  headers utf8proc.h
}

# Each call to a model has a thread of its own. What no client of an HTTPS server needs is left out.
recipe_mbedtls() {
  {
    printf '#define MBEDTLS_THREADING_%s\n' C PTHREAD
    printf '#undef MBEDTLS_%s\n' SELF_TEST SSL_{PROTO_DTLS,CONTEXT_SERIALIZATION} \
      SSL_DTLS_{ANTI_REPLAY,CLIENT_PORT_REUSE,CONNECTION_ID,HELLO_VERIFY} \
      {ARIA,CAMELLIA,CCM,CMAC,DEBUG,DES,DHM,ECJPAKE,LMS,PKCS5,PKCS7,PKCS12,RIPEMD160,SHA3,SSL_SRV}_C \
      KEY_EXCHANGE_{PSK,DHE_PSK,ECDHE_PSK,RSA_PSK,DHE_RSA,ECDH_ECDSA,ECDH_RSA}_ENABLED \
      ECP_DP_{BP256R1,BP384R1,BP512R1,CURVE448,SECP192K1,SECP192R1,SECP224K1,SECP224R1,SECP256K1}_ENABLED
  } >>include/mbedtls/mbedtls_config.h
  archive mbedtls -Os -Iinclude -Ilibrary library/*.c
  cp -R include/mbedtls include/psa "$prefix/include"
}

# The engine finds the system's certificates as it runs. On a Mac, curl's IPv6 needs frameworks that
# only Apple's SDK has.
recipe_curl() {
  local archive=$needed/lib/libmbedtls.a options
  # shellcheck disable=SC2191 # no index is meant
  options=(-DCURL_USE_MBEDTLS=ON -DMBED{TLS,X509,CRYPTO}_LIBRARY="$archive" -DCURL_CA_{BUNDLE,PATH}=none)
  case $system in
    Windows) options=(-DCURL_USE_SCHANNEL=ON) ;;
    Darwin) options+=(-DENABLE_IPV6=OFF) ;;
  esac
  defines=-Os with_cmake "${options[@]}" -DHTTP_ONLY=ON \
    -DBUILD_{CURL_EXE,EXAMPLES,TESTING,LIBCURL_DOCS,MISC_DOCS}=OFF \
    -DCURL_{BROTLI,ZLIB,ZSTD,USE_LIBPSL,USE_LIBSSH2,USE_OPENSSL,USE_PKGCONFIG}=OFF -DUSE_{LIBIDN2,NGHTTP2}=OFF \
    -DCURL_DISABLE_{ALTSVC,AWS,COOKIES,DOH,HSTS,MIME,NETRC,NTLM,WEBSOCKETS}=ON \
    -DENABLE_{CURL_MANUAL,UNIX_SOCKETS}=OFF -DPICKY_COMPILER=OFF
}
