"""PocketSphinx with a grammar of digits. Reads paths as JSON, and writes what it hears in each."""

import json
import sys

import soundfile
from pocketsphinx import Decoder

GRAMMAR = """#JSGF V1.0;
grammar digits;
public <number> = (zero | one | two | three | four | five | six | seven | eight | nine)+;
"""


def hear(decoder: Decoder, path: str) -> str:
    """Return the digits in a recording at 16 kHz."""
    samples, _ = soundfile.read(path, dtype="int16")
    decoder.start_utt()
    decoder.process_raw(samples.tobytes(), full_utt=True)
    decoder.end_utt()
    hypothesis = decoder.hyp()
    return hypothesis.hypstr if hypothesis else ""


def main() -> None:
    """Hear every recording."""
    decoder = Decoder(lm=None, loglevel="FATAL")
    decoder.add_jsgf_string("digits", GRAMMAR)
    decoder.activate_search("digits")
    json.dump([hear(decoder, path) for path in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
