"""The vault, audits, the staff dashboard, the laboratory and the Python client."""
