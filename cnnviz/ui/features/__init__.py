"""The controls and views of the feature-map pages."""
