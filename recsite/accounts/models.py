from django.contrib.auth.models import AbstractUser
from django.db import models


class Account(AbstractUser):
    left_out = models.BooleanField(
        "leave out of rebuilds", default=False, help_text="For fake accounts: their profile informs nobody's answers."
    )
    research_consent = models.BooleanField(default=False, editable=False)
