"""A course on convolutional networks that you can touch."""
