"""The use cases behind `Runtime`, as plain functions."""
