AC_INIT([square], [1])
AM_INIT_AUTOMAKE([foreign])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_PROG_CC
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
