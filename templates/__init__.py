"""Jinja templates and static files, installed as `exgen.templates`."""
