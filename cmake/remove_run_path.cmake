# Run as a script, with BINARY set.
file(RPATH_REMOVE FILE ${BINARY})
