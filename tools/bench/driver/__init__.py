"""What `tools/benchmark` runs: it drives `strop` and `strop_bench`, and writes the tables."""
