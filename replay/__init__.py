"""Reading history: replay, snapshots, verification, audit and the gate."""
