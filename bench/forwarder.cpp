// The least that any shim can cost: a static program that only becomes another.

#include <unistd.h>

int main(int /*argc*/, char** argv) { return ::execv(argv[1], argv + 1); }
