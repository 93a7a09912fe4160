"""The training lab: residual networks, transfer learning, augmentation and voting."""
