# What format 2 adds to v1/extension-points.yaml.
never async:
  judge_running: [Binding, Targets]
  review_move: [CycleState, Binding, Targets]
  hand_over: [CycleState, Binding, Targets, str]
