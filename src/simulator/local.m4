dnl The simulator, if Valgrind is there.
