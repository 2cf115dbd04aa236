"""Becoming a member."""

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied, ValidationError

from recsite.accounts.locks import Lock
from recsite.accounts.models import Account, Invitation, fold_name

TAKEN = {"name": ["That name is taken."]}


def sign_up(name: str, salt: bytes, password_lock: Lock, recovery_lock: Lock, invitation: str = "") -> Account:
    """The invitation is checked before the name, so outsiders learn nothing of who belongs to a private site."""
    if settings.SIGN_UP == "closed":
        raise PermissionDenied("This site is not taking new members.")
    locks = password_lock.columns("password") | recovery_lock.columns("recovery")
    try:
        with transaction.atomic():
            if settings.SIGN_UP == "invitation":
                _spend(invitation)
            if Account.objects.filter(username__iexact=name).exists():
                raise ValidationError(TAKEN)
            return Account.objects.create(
                username=name, folded_name=fold_name(name), password=make_password(None), salt=salt, **locks
            )
    except IntegrityError:
        raise ValidationError(TAKEN) from None


def _spend(code: str) -> None:
    valid = Invitation.objects.filter(code=code.lower(), used=False, expires_at__gt=timezone.now())
    if not valid.update(used=True):
        raise ValidationError({"invitation": ["This invitation is unknown, used or out of date. Ask for a new one."]})
