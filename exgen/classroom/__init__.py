"""Marking a class: who handed in what, their marks, their feedback and the report."""
