"""Terms, the bias, the compiler of tests, and the files that hold examples and policies."""
