"""Self-checking, as the site and the terminal share it: problems, previews, help and progress."""
