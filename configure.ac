AC_PREREQ([2.69])
AC_INIT([ttkit], [0.2.0])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([build-config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install pkg-config])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [EXTRA_CFLAGS="-Werror"])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [EXTRA_CFLAGS="$EXTRA_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"])
AC_SUBST([EXTRA_CFLAGS])

dnl TTKIT_REQUIRE(PREFIX, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([TTKIT_REQUIRE],
	 [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing $3"])])
TTKIT_REQUIRE([PCRE2], [libpcre2-8], [libpcre2-dev])
TTKIT_REQUIRE([YAML], [yaml-0.1], [libyaml-dev])
TTKIT_REQUIRE([JSON], [json-c], [libjson-c-dev])
TTKIT_REQUIRE([EXPAT], [expat], [libexpat1-dev])
TTKIT_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
TTKIT_REQUIRE([DEFLATE], [libdeflate], [libdeflate-dev])
TTKIT_REQUIRE([XXHASH], [libxxhash], [libxxhash-dev])
AC_DEFINE([PCRE2_CODE_UNIT_WIDTH], [8], [Patterns and texts are bytes.])

dnl iniparser 4.1 has no pkg-config file.
AC_CHECK_HEADERS([iniparser/iniparser.h iniparser.h], [has_iniparser=yes; break])
AC_CHECK_LIB([iniparser], [iniparser_load], [:], [has_iniparser=no])
AS_IF([test "$has_iniparser" != yes], [missing="$missing libiniparser-dev"])
AS_IF([test -n "$missing"],
      [AC_MSG_ERROR([required libraries are missing; Debian calls them:$missing
If they are in a folder of your own, name it in PKG_CONFIG_PATH, CPPFLAGS and LDFLAGS.])])

dnl TTKIT_OPTIONAL(PREFIX, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([TTKIT_OPTIONAL], [
	AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [do not read files through $2])])
	AS_IF([test "$with_$2" != no], [
		PKG_CHECK_MODULES([$1], [$2],
			[AC_DEFINE([HAVE_$1], [1], [Define to 1 to read files through $2.])],
			[AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([$2 is missing: install $3])],
			       [AC_MSG_WARN([building without $2: install $3 to have it])])])
	])
])
TTKIT_OPTIONAL([CFITSIO], [cfitsio], [libcfitsio-dev])
TTKIT_OPTIONAL([HDF5], [hdf5], [libhdf5-dev])
TTKIT_OPTIONAL([ARCHIVE], [libarchive], [libarchive-dev])
TTKIT_OPTIONAL([LZMA], [liblzma], [liblzma-dev])
TTKIT_OPTIONAL([LZ4], [liblz4], [liblz4-dev])
TTKIT_OPTIONAL([ZSTD], [libzstd], [libzstd-dev])
AM_CONDITIONAL([HAVE_ARCHIVE], [test -n "$ARCHIVE_LIBS"])

dnl bzip2 has no pkg-config file.
AC_ARG_WITH([libbz2], [AS_HELP_STRING([--without-libbz2], [do not read files through libbz2])])
AS_IF([test "$with_libbz2" != no], [
	AC_CHECK_HEADER([bzlib.h], [AC_CHECK_LIB([bz2], [BZ2_bzDecompress], [BZIP2_LIBS=-lbz2])])
	AS_IF([test -n "$BZIP2_LIBS"],
	      [AC_DEFINE([HAVE_BZIP2], [1], [Define to 1 to read files through libbz2.])],
	      [test "$with_libbz2" = yes], [AC_MSG_ERROR([libbz2 is missing: install libbz2-dev])],
	      [AC_MSG_WARN([building without libbz2: install libbz2-dev to have it])])
])

dnl ISA-L is not linked.  It is loaded for large gzip files, where it is installed.
AC_CHECK_HEADERS([isa-l/igzip_lib.h], [AC_SEARCH_LIBS([dlopen], [dl])])

dnl Loading these as shared libraries would take longer than comparing two small files.
CORE_LIBS="$PCRE2_LIBS -liniparser $YAML_LIBS $JSON_LIBS $EXPAT_LIBS $LZ4_LIBS"
CORE_LIBS="$CORE_LIBS $ZLIB_LIBS $DEFLATE_LIBS $LZMA_LIBS $ZSTD_LIBS $BZIP2_LIBS"
AC_ARG_ENABLE([static-libs],
	      [AS_HELP_STRING([--disable-static-libs], [link every library dynamically])])
AS_IF([test "$enable_static_libs" != no], [
	AC_MSG_CHECKING([whether the libraries can be linked statically])
	saved_LIBS=$LIBS
	LIBS="-Wl,-Bstatic,--whole-archive $CORE_LIBS -Wl,--no-whole-archive,-Bdynamic -lm -pthread"
	AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])],
		       [AC_MSG_RESULT([yes]); CORE_LIBS="-Wl,-Bstatic $CORE_LIBS -Wl,-Bdynamic"],
		       [AC_MSG_RESULT([no])])
	LIBS=$saved_LIBS
])
AC_SUBST([CORE_LIBS])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
		  [AC_MSG_WARN([cmocka is missing: install libcmocka-dev for 'make check'])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
