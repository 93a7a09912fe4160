"""The controls and views of the shape calculator and the blocks page."""
