"""The controls and views of the detection pages."""
