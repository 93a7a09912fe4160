"""The one error that is meant for the user's eyes."""


class UserError(ValueError):
    """Carries a plain-text sentence that names the cause and, where there is one, the way out."""
