#!/bin/sh
# Makes the simulated accelerometer recordings for docs/howto/gestures.md with awk.
set -eu
cd "$(dirname "$0")"

# record FILE SEED MOVE:SECONDS:SIZE...
record() {
	file=$1 seed=$2
	shift 2
	echo "$@" | awk -v state="$seed" '
		# The generator is written out, since rand() differs from one awk to another.
		function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
		function noise() { return 0.2 * (uniform() + uniform() - 1) }
		BEGIN { turn = 8 * atan2(1, 1); print "time,ax,ay,az,battery" }
		{
			for (i = 1; i <= NF; i++) {
				split($i, part, ":")
				move = part[1]; rows = int(50 * part[2]); hurry = 0.1 * (uniform() - 0.5)
				for (row = 0; row < rows; row++) {
					p = row / rows
					p += hurry * sin(turn * p / 2)
					size = part[3] * sin(turn * p / 2)
					x = y = z = 0
					if (move == "circle") { x = sin(turn * p); z = cos(turn * p) }
					if (move == "shake") { x = sin(3 * turn * p); y = 0.3 * cos(3 * turn * p) }
					if (move == "flick") { y = sin(turn * p); z = -sin(2 * turn * p) / 2 }
					if (move == "lift") { z = sin(turn * p); x = -0.4 }
					printf "%.2f,%.2f,%.2f,%.2f,87\n", 0.02 * moment++,
						size * x + noise(), size * y + noise(), 9.81 + size * z + noise()
				}
			}
		}' >"$file"
}

seed=1000
for move in circle shake flick; do
	record $move-1.csv $((seed += 77777)) rest:0.5 $move:1.0:6 rest:0.5
	record $move-2.csv $((seed += 77777)) rest:0.3 $move:1.2:5 rest:0.6
	record $move-3.csv $((seed += 77777)) rest:0.7 $move:0.9:7 rest:0.4
done
record question.csv 123456 rest:0.8 circle:1.1:5.5 rest:0.4
record session.csv 654321 rest:1.4 shake:1.1:6 rest:1.5 lift:1.3:4 rest:1.5 flick:0.95:6.5 rest:1 circle:1.15:6 rest:1.5
