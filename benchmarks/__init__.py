"""Speed and accuracy against peers and baselines. Run `make bench`, or `python -m benchmarks NAME...`."""
