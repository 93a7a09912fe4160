"""The controls and views of the face pages."""
