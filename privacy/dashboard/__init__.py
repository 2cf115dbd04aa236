"""The staff dashboard, inside the admin."""
