#!/bin/bash
# Usage: unshare -rn networks.sh PYTHON here|elsewhere ADVERTISER...
# Runs a browser and then an advertiser, in network namespaces that reach nothing else.
# The advertiser's machine has a bridge like Docker's, which comes before its own network.
set -eu
python=$1 where=$2
shift 2

unshare -n sleep 60 >/dev/null 2>&1 &
other=$!
trap 'kill $other' EXIT
until [ "$(readlink /proc/$other/ns/net)" != "$(readlink /proc/self/ns/net)" ]; do sleep 0.01; done

ip link add name docker0 type veth peer name container0
ip link add name lan0 type veth peer name lan1 netns $other
ip address add 172.17.0.1/16 dev docker0
ip address add 192.0.2.7/24 dev lan0
for link in lo docker0 container0 lan0; do ip link set $link up; done
nsenter -t $other -n sh -c 'ip address add 192.0.2.1/24 dev lan1; ip link set lan1 up; ip link set lo up'
ip route add default via 192.0.2.1

enter=()
if [ "$where" = elsewhere ]; then enter=(nsenter -t $other -n); fi
"${enter[@]}" "$python" -I "$(dirname "$0")/browse.py" | {
	read -r _
	# The advertiser stops when its input ends, which is once it has been seen.
	exec 3>&1
	{ read -r added && echo "$added" >&3; } | "$@" >&2
	cat
}
