"""Config files: their sections, and how they are found, read and recorded."""
