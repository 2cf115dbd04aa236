"""Accounts: sign-in without the password, invitations and API tokens."""
