"""The controls and views of the training pages."""
