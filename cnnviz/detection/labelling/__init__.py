"""Boxes as training labels: the localisation vector, the YOLO grid, and anchors by k-means."""
