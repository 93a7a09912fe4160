"""Controls and views of the style pages."""
