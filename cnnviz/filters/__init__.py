"""Convolution, padding, stride and pooling: the first week of the course."""
