"""Other tools' files as rrl's problems and examples."""
