"""An event's bytes: lines, links and batches. Nothing here does I/O."""
