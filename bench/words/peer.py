"""The tuned MFCC + DTW peer, in process. Reads a job as JSON and writes its result as JSON.

    peer.py errors < trials   how many first candidates are wrong
    peer.py times  < trials   the seconds that each clip takes, once it is in memory
"""
import functools
import json
import sys
import time

import soundfile

import dtw

features = functools.cache(dtw.features)


def taught(trial):
    vocabulary = {}
    for recording in trial["Teach"]:
        vocabulary.setdefault(recording["Word"], []).append(features(recording["Path"]))
    return vocabulary


def errors(trials):
    wrong = 0
    for trial in trials:
        vocabulary = taught(trial)
        wrong += sum(dtw.classify(features(r["Path"]), vocabulary) != r["Word"] for r in trial["Test"])
    return wrong


def times(trials):
    seconds = []
    for trial in trials:
        vocabulary = taught(trial)
        dtw.classify(features(trial["Test"][0]["Path"]), vocabulary)  # compiles it
        for recording in trial["Test"]:
            samples, rate = soundfile.read(recording["Path"], dtype="float32")
            began = time.perf_counter()
            dtw.classify(dtw.features(samples, rate), vocabulary)
            seconds.append(time.perf_counter() - began)
    return seconds


json.dump({"errors": errors, "times": times}[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
