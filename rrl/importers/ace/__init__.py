"""Reads the .kb, .s and .bg files of ACE and TILDE as an ordinary bias, tests and examples."""
