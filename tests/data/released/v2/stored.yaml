# How each file in stored/ was decided, and a time at which it was at rest.
standalone: {mode: standalone, preset: default, time: "2027-01-08T14:15:36Z"}
karmada-default: {mode: karmada, preset: default, time: "2027-01-08T14:30:16Z"}
karmada: {mode: karmada, preset: karmada, time: "2027-01-08T14:20:16Z"}
