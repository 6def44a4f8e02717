"""The benchmark behind `make speed`. Each figure stands beside a baseline from the same run."""
