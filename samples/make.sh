#!/bin/sh
# Makes the recordings in this folder with the espeak-ng speech synthesiser.
set -eu
cd "$(dirname "$0")"

# say FILE WORD WORDS-A-MINUTE PITCH
say() { espeak-ng -v en-gb -s "$3" -p "$4" -w "$1" "$2"; }

say lights-1.wav lights 150 45
say lights-2.wav lights 175 60
say music-1.wav music 150 45
say music-2.wav music 175 60

say question.wav lights 230 35 # faster and lower than either example
say untaught.wav window 160 50
