"""Drives a server with the wyoming package, as Home Assistant does, and prints its answers.

Usage: client.py tcp://HOST:PORT FILE...   Each file holds 16-bit mono samples at 16 kHz.
"""

import asyncio
import sys
from pathlib import Path

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncClient
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.wake import Detect, Detection, NotDetected

RATE, WIDTH, CHANNELS = 16_000, 2, 1
CHUNK_BYTES = 320
PATIENCE_SECONDS = 60


async def ask(uri: str, events: list[Event]) -> Event:
    """Sends events on a connection of their own, and returns the first answer."""
    async with asyncio.timeout(PATIENCE_SECONDS), AsyncClient.from_uri(uri) as client:
        for event in events:
            await client.write_event(event)
        answer = await client.read_event()
    if answer is None:
        sys.exit("the server hung up")
    return answer


def audio_events(samples: bytes) -> list[Event]:
    chunks = [
        AudioChunk(RATE, WIDTH, CHANNELS, samples[first : first + CHUNK_BYTES]).event()
        for first in range(0, len(samples), CHUNK_BYTES)
    ]
    return [AudioStart(RATE, WIDTH, CHANNELS).event(), *chunks, AudioStop().event()]


async def main(uri: str, recordings: list[bytes]) -> None:
    info = Info.from_event(await ask(uri, [Describe().event()]))
    asr = next(program for program in info.asr if program.installed)
    languages = sorted({code for m in asr.models if m.installed for code in m.languages})
    wake_words = [model.name for model in info.wake[0].models]
    print(f"speech to text: {asr.name} in {', '.join(languages)}")
    print(f"wake words: {', '.join(wake_words)}")

    for samples in recordings:
        audio = audio_events(samples)
        answer = await ask(uri, [Detect(names=wake_words).event(), *audio])
        if NotDetected.is_type(answer.type):
            print("not detected", end="; ")
        else:
            print(f"detected {Detection.from_event(answer).name}", end="; ")
        answer = await ask(uri, [Transcribe(language=languages[0]).event(), *audio])
        transcript = Transcript.from_event(answer)
        print(f"transcript {transcript.text!r} in {transcript.language}")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], [Path(name).read_bytes() for name in sys.argv[2:]]))
