# The libraries that a release takes from its host. All others travel with it.
set(glibc_libraries "^ld-linux" "^lib(c|m|dl|rt|anl|util|pthread|resolv)\\.so")
