#!/bin/sh
# Makes the recordings for docs/howto/voice-command.md with espeak-ng and sox.
set -eu
cd "$(dirname "$0")"

# say FILE TEXT WORDS-A-MINUTE PITCH
say() { espeak-ng -v en-gb -m -s "$3" -p "$4" --stdout "$2" | sox -D -V1 - "$1" gain -3 rate 16000; }

for word in "hey engram" "turn on" "turn off" "the lights" "the fan"; do
	name=$(echo "$word" | tr ' ' -)
	say "$name-1.flac" "$word" 150 45
	say "$name-2.flac" "$word" 175 60
done

say command.flac "turn on the lights" 165 50

pause='<break time="2s"/>'
say evening.flac "turn on the fan $pause
	hey engram turn on the lights $pause
	hey engram do not turn off the lights $pause
	hey engram turn off the fan" 165 50
