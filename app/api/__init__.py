"""An agent's calls over HTTP, for many scopes at once, behind bearer keys."""
