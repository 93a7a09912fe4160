"""Detection by classifying parts of a picture: sliding windows, then region proposals."""
