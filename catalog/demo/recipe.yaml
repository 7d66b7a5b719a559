# The demo. Its voices are synthetic (see synthesise.py), and their genders and ages are invented.
name: demo
license: cc0-1.0
description: >-
  SYNTHETIC SPEECH, made with espeak-ng to show what Aswat does. No person's voice is in it,
  the speakers' details are invented, and it is of no use for training.
sources:
  - path: commands  # one command in each file: trimmed, never split
    pattern: "{label}/{speaker}.opus"
    dialect: msa
  - path: talk  # one long, noisy recording: cut at its pauses and denoised
    pattern: "{speaker}.opus"
    dialect: msa
speakers: speakers.csv
labels:
  open_door: افتح الباب  # vowel marks are added
  close_door: أغلق الباب
  light_on: شَغِّلِ الضَّوْءَ  # marks that you type are kept
  light_off: أَطْفِئِ الضَّوْءَ
  stop: تَوَقَّفْ
