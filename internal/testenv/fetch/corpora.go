package main

const (
	openSLR     = "https://www.openslr.org/resources/"
	rawGitHub   = "https://raw.githubusercontent.com/"
	videoHashes = rawGitHub + "facebook/ThreatExchange/3de9f4cc4c7311560dd621eebb2983ca6ca6409c/vpdq/sample-hashes/"
)

// repository returns the download of some files in a GitHub repository's latest commit.
func repository(name, wanted string) []download {
	return []download{{url: "https://github.com/" + name + "/archive/HEAD.tar.gz", wanted: wanted}}
}

var corpora = []corpus{
	{
		name:      "markers",
		evidence:  "codes/tag36h11.hex",
		credit:    "AprilRobotics/apriltag, BSD-2-Clause",
		arrange:   markers,
		downloads: []download{{url: rawGitHub + "AprilRobotics/apriltag/HEAD/tag36h11.c"}},
	},
	{
		name:      "glyphs",
		evidence:  "codes/font8x8.csv",
		credit:    "dhepper/font8x8, public domain",
		arrange:   glyphs,
		downloads: []download{{url: rawGitHub + "dhepper/font8x8/HEAD/font8x8_basic.h"}},
	},
	{
		name:     "videos",
		evidence: "codes/video-original.csv",
		credit:   "facebook/ThreatExchange, BSD",
		arrange:  videos,
		downloads: []download{
			{url: videoHashes + originalVideo},
			{url: videoHashes + logoVideo},
			{url: videoHashes + otherVideo},
		},
	},
	{
		name:      "digits",
		evidence:  "digits/*.wav",
		credit:    "Free Spoken Digit Dataset, Jakobovski and contributors, CC BY-SA 4.0",
		arrange:   digits,
		downloads: repository("Jakobovski/free-spoken-digit-dataset", `recordings/[^/]+\.wav`),
	},
	{
		name:      "digit-strings",
		evidence:  "digit-strings/*.flac",
		credit:    "AN4, Carnegie Mellon University, BSD-style",
		arrange:   digitStrings,
		downloads: repository("cmusphinx/an4", `etc/an4_\w+\.transcription|cen\d-[^/]+\.wav`),
	},
	{
		name:     "commands",
		evidence: "commands/*.flac",
		credit:   "Arabic Speech Commands, Ghandoura, Hjabo and Al Dakkak, CC BY 4.0",
		arrange:  commands,
		downloads: repository("abdulkaderghandoura/arabic-speech-commands-dataset",
			`dataset/[^/]+/0000000[1-8]_NO_0[1-5]\.wav|background_noise/[^/]+\.wav`),
	},
	{
		name:      "wakewords",
		evidence:  "wakewords/*/*.flac",
		credit:    "Picovoice/wake-word-benchmark, Apache-2.0",
		arrange:   wakeWords,
		downloads: repository("Picovoice/wake-word-benchmark", `audio/(alexa|computer|smart mirror)/[^/]+\.(wav|flac)`),
	},
	{
		name:     "speech-commands",
		evidence: "short-words/*.flac",
		credit:   "Speech Commands, Warden and Google, CC BY 4.0 (2.4 GB)",
		arrange:  speechCommands,
		downloads: []download{{
			url:    "https://storage.googleapis.com/download.tensorflow.org/data/speech_commands_v0.02.tar.gz",
			sha256: "af14739ee7dc311471de98f5f9d2c9191b18aedfe957f4a6ff791c709868ff58",
			wanted: `\w+/` + testSpeakers + `\w+_nohash_0\.wav|(bed|cat|happy|_background_noise_)/\w+\.wav`,
		}},
	},
	{
		name:      "noise",
		evidence:  "background/noise/rain-*.flac",
		credit:    "ESC-10, Piczak, CC BY 3.0",
		arrange:   noise,
		downloads: repository("karolpiczak/ESC-50", `meta/esc50\.csv|audio/[^/]+\.wav`),
	},
	{
		name:     "background-speech",
		evidence: "background/speech/*.flac",
		credit:   "LibriSpeech, Panayotov and others, CC BY 4.0 (6.3 GB)",
		arrange:  backgroundSpeech,
		downloads: []download{{
			url:    openSLR + "12/train-clean-100.tar.gz",
			sha256: "d4ddd1d5a6ab303066f14971d768ee43278a5f2a0aa43dc716b0e64ecbbbf6e2",
			wanted: `\d+-\d+-0000\.flac`,
		}},
	},
	{
		name:     "training-librispeech",
		evidence: "training/speech/librispeech/*.opus",
		credit:   "LibriSpeech, Panayotov and others, CC BY 4.0",
		arrange:  libriSpeech,
		downloads: []download{{
			url:    openSLR + "12/dev-clean.tar.gz",
			sha256: "76f87d090650617fca0cac8f88b9416e0ebf80350acb97b343a85fa903728ab3",
			wanted: `\d+-\d+(-\d+\.flac|\.trans\.txt)`,
		}},
	},
	{
		name:     "training-speechocean",
		evidence: "training/speech/speechocean762/*.opus",
		credit:   "speechocean762, Zhang and others, CC BY 4.0",
		arrange:  speechOcean,
		downloads: []download{{
			url:    openSLR + "101/speechocean762.tar.gz",
			sha256: "876c34b828c2ebcc35ba2ff1ba5947d50e6b0162fc4a4af91db0942422b3bdd5",
			wanted: `(train|test)/text|SPEAKER\d+/\d+\.WAV`,
		}},
	},
	{
		name:     "training-rooms",
		evidence: "training/rooms/*.flac",
		credit:   "MIT IR Survey, Traer and McDermott, CC BY 4.0",
		arrange:  rooms,
		downloads: []download{
			{url: "https://mcdermottlab.mit.edu/Reverb/IRMAudio/Audio.zip", wanted: `h\d+_[^/]+\.wav`},
		},
	},
}
