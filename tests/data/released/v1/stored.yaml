# How each file in stored/ was decided, and when it was saved.
standalone: {mode: standalone, preset: default, time: "2026-12-26T08:57:25Z"}
karmada-default: {mode: karmada, preset: default, time: "2026-12-26T08:57:47Z"}
karmada: {mode: karmada, preset: karmada, time: "2026-12-26T08:54:21Z"}
