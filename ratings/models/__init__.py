from ratings.models.film import Film

__all__ = ["Film"]
