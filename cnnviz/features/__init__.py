"""What a network sees: feature maps, receptive fields, and the inputs that excite a unit."""
