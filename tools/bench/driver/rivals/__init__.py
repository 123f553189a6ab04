"""Scripts that have another compiler tune a case. They run in the environment build/tuners."""
