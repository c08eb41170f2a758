"""The language bias: which tests a tree may use, as declared or derived, and the refinements that follow."""
