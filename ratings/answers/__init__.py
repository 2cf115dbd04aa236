"""What the server can say to someone from the current snapshot and their stored profile."""
