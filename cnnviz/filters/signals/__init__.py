"""Convolution in one and three dimensions: signals, CT volumes and video."""
