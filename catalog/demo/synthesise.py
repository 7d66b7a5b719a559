"""Makes the demo's sample with espeak-ng. No person's voice is in it.

python catalog/demo/synthesise.py
"""

import csv
import io
import subprocess
from pathlib import Path

import numpy as np
import soundfile
import soxr

FOLDER = Path(__file__).parent
RATE = 16000
COMMANDS = {
    "open_door": "اِفْتَحِ البَاب",
    "close_door": "أَغْلِقِ البَاب",
    "light_on": "شَغِّلِ الضَّوْء",
    "light_off": "أَطْفِئِ الضَّوْء",
    "stop": "تَوَقَّفْ",
}
# Name, espeak-ng's variant, words a minute, and the sheet's invented gender and age.
VOICES = [
    ("voice1", "m1", 140, "male", 24),
    ("voice2", "f1", 150, "أنثى", 31),
    ("voice3", "m2", 130, "ذكر", 45),
    ("voice4", "f2", 140, "female", 22),
    ("voice5", "m3", 155, "M", 58),
    ("voice6", "f3", 135, "F", 37),
    ("voice7", "m4", 145, "male", 19),
    ("voice8", "f4", 150, "female", 63),
]
TALK = [
    "السَّلَامُ عَلَيْكُمْ وَرَحْمَةُ الله",
    "هَذَا صَوْتٌ صَنَعَهُ الحَاسُوب",
    "ذَهَبْتُ إِلَى السُّوقِ فِي الصَّبَاح",
    "كَانَ الجَوُّ حَارًّا وَالشَّارِعُ مُزْدَحِمًا",
    "اِشْتَرَيْتُ خُبْزًا وَتَمْرًا وَحَلِيبًا",
    "ثُمَّ جَلَسْتُ مَعَ أَصْدِقَائِي فِي المَقْهَى",
    "شَرِبْنَا الشَّايَ وَتَحَدَّثْنَا طَوِيلًا",
    "وَرَجَعْتُ إِلَى البَيْتِ قَبْلَ الغُرُوب",
]


def speak(text: str, variant: str, speed: int, pause_seconds: float) -> np.ndarray:
    command = ["espeak-ng", "--stdout", "-v", f"ar+{variant}", "-s", str(speed), "-a", "60", text]
    samples, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    return np.pad(soxr.resample(np.trim_zeros(samples), rate, RATE), round(pause_seconds * RATE))


def save(samples: np.ndarray, snr_db: float, name: str, rng: np.random.Generator) -> None:
    room = np.convolve(rng.standard_normal(len(samples)), 0.8 ** np.arange(30), "same")
    noise = room / room.std() * samples[samples != 0].std() / 10 ** (snr_db / 20)
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(FOLDER / name, samples + noise, RATE, format="OGG", subtype="OPUS")


def main() -> None:
    rng = np.random.default_rng(0)
    for name, variant, speed, *_ in VOICES:
        for label, text in COMMANDS.items():
            save(speak(text, variant, speed, 0.5), rng.uniform(15, 45), f"commands/{label}/{name}.opus", rng)
    talk = np.concatenate([speak(text, "m7", 140, rng.uniform(0.4, 0.7)) for text in TALK])
    save(talk, 10, "talk/narrator.opus", rng)
    with (FOLDER / "speakers.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(name, gender, age) for name, _, _, gender, age in VOICES]
        csv.writer(file, lineterminator="\n").writerows([("speaker", "gender", "age"), *rows, ("narrator", "male", 50)])


if __name__ == "__main__":
    main()
