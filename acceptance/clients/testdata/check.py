"""Tries a streamed route, a stored code and a refusal through the generated client."""

import json
from pathlib import Path

from engram import Client, models
from engram.api.codes import get_code
from engram.api.networks import get_network
from engram.api.recognition import stream
from engram.types import File

api = Client("http://localhost:8080")
with Path("samples/lights-2.wav").open("rb") as sound:
    lines = stream.sync("home", client=api, body=File(sound)).splitlines()
assert models.DetectionLine.from_dict(json.loads(lines[0])).word == "lights", lines
assert get_code.sync("pets", "cat", client=api).hex_ == "c3a5f00f96693cc3"
assert get_network.sync("absent", client=api).status == 404
