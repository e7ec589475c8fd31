"""Decodes and encodes each value that standard input lists."""

import json
import sys
from importlib import import_module
from typing import Any


def round_trip(case: Any) -> str | None:
    protocol = import_module(case["module"])
    value = json.loads(case["json"])
    if "type" in case:
        decoded = protocol.decode(getattr(protocol, case["type"]), value)
    else:
        decoded = getattr(protocol, case["decoder"])(value)
    if decoded.kind != "ok":
        return None
    return json.dumps(protocol.encode(decoded.message))


json.dump([round_trip(case) for case in json.load(sys.stdin.buffer)], sys.stdout)
