"""Terms, rules and trees as plain data, Prolog text, and example files."""
