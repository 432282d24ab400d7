"""Writes altered copies of recordings as WAV files.

    alter.py HOW FOLDER < paths

The paths are a JSON list. For each, the JSON answer lists the files made from it.
"""
import json
import subprocess
import sys

import numpy as np
import soundfile
from scipy.signal import butter, resample_poly, sosfilt

how, folder = sys.argv[1:]
random = np.random.default_rng(1)


def altered(path):
    """Yields samples, their rate and their encoding."""
    x, rate = soundfile.read(path)
    if how == "wav":
        yield x, rate, "PCM_16"
    elif how == "noise":  # white, 10 dB below the recording
        yield x + random.standard_normal(len(x)) * np.sqrt(np.mean(x * x) / 10), rate, "FLOAT"
    elif how == "telephone":
        y = sosfilt(butter(4, [300, 3400], "band", fs=8000, output="sos"), resample_poly(x, 8000, rate))
        yield y / abs(y).max() / 2, 8000, "ULAW"
    elif how == "slices":
        for start in range(0, len(x) - rate + 1, rate):
            yield x[start:start + rate], rate, "PCM_16"
    else:  # a tempo
        sox = subprocess.run(["sox", "-R", "-V1", path, "-t", "f32", "-", "tempo", "-s", how], check=True, stdout=subprocess.PIPE)
        yield np.frombuffer(sox.stdout, np.float32), rate, "PCM_16"


made = []
for path in json.load(sys.stdin):
    made.append([])
    for clip in altered(path):
        made[-1].append(f"{folder}/{len(made)}-{len(made[-1])}.wav")
        soundfile.write(made[-1][-1], *clip)
json.dump(made, sys.stdout)
