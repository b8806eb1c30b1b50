#!/bin/sh
# Succeeds if the environment points at simtools' production database.
case ${SIMTOOLS_DB_SERVER-} in *db.zeuthen.desy.de*) exit 0 ;; esac
case ${SIMTOOLS_DB_API_USER-} in *simpipe*) exit 0 ;; esac
exit 1
