"""Object detection: the third week of the course."""
