"""From the concepts of a glossary to the terms of a pack."""
