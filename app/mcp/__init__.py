"""The tools that an agent gets over the Model Context Protocol."""
