"""What the server does beside drawing pages: live frames and long jobs."""
