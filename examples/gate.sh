#!/usr/bin/env bash
# A CI step. It fails if a case that passed in baseline.json fails now, as after an upgrade or a change to the cases.
# Make the baseline once, and commit it:  dripstone gate --save-baseline baseline.json
set -euo pipefail

dripstone verify
dripstone gate --baseline baseline.json --junit gate.xml
