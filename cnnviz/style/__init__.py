"""Neural style transfer on VGG-16, and the Gram matrices behind it."""
