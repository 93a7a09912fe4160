"""The controls and views of the filter pages."""
