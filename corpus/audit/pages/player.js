"use strict";

const RATE = 16000, WINDOW = 512, RANGE_DB = 70;
const COLOURS = [[13, 18, 38], [30, 62, 110], [22, 140, 140], [140, 210, 110], [253, 245, 190]];

/** A button that shows a sound's spectrogram, from 0 to 8 kHz, and plays it. */
class Player {
  static current = null;

  constructor(button) {
    this.button = button;
    this.audio = button.querySelector("audio");
    this.canvas = button.querySelector("canvas");
    const cursor = button.querySelector(".cursor");
    const follow = () => {
      cursor.style.left = `${(100 * this.audio.currentTime) / this.audio.duration}%`;
      if (!this.audio.paused) requestAnimationFrame(follow);
    };
    this.audio.onplay = () => { button.classList.add("playing"); follow(); };
    this.audio.onpause = this.audio.onemptied = () => button.classList.remove("playing");
    button.onclick = () => this.toggle();
  }

  toggle() {
    const wasPlaying = !this.audio.paused;
    Player.current?.audio.pause();
    if (wasPlaying) return;
    Player.current = this;
    this.audio.currentTime = 0;
    this.audio.play().catch(() => {}); // refused until the first key or click, or overtaken by the next clip
  }

  clear() {
    URL.revokeObjectURL(this.audio.src);
    this.audio.removeAttribute("src");
    this.audio.load();
    this.canvas.width = 1;
  }

  /** `kept` is the stretch, in seconds, that was published; the rest is dimmed. Resolves to the sound's length. */
  async draw(flac, kept) {
    const source = this.audio.src;
    const samples = (await new OfflineAudioContext(1, 1, RATE).decodeAudioData(flac)).getChannelData(0);
    if (source !== this.audio.src) return;
    const width = Math.min(900, Math.ceil(samples.length / 48)), height = WINDOW / 2;
    const columns = Array.from({ length: width }, (_, x) => spectrum(samples, Math.round((x * samples.length) / width)));
    const top = Math.max(...columns.map((column) => Math.max(...column)));
    const image = new ImageData(width, height);
    columns.forEach((column, x) => {
      const time = (x * samples.length) / width / RATE;
      const alpha = !kept || (time >= kept[0] && time <= kept[1]) ? 255 : 110;
      column.forEach((level, bin) => {
        const shade = Math.max(0, 1 + (level - top) / RANGE_DB) * (COLOURS.length - 1.001);
        const low = COLOURS[Math.floor(shade)], high = COLOURS[Math.floor(shade) + 1];
        const at = 4 * ((height - 1 - bin) * width + x);
        for (let c = 0; c < 3; c++) image.data[at + c] = low[c] + (high[c] - low[c]) * (shade % 1);
        image.data[at + 3] = alpha;
      });
    });
    Object.assign(this.canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
    return samples.length / RATE;
  }
}

const COSINES = Float32Array.from({ length: WINDOW }, (_, n) => Math.cos((2 * Math.PI * n) / WINDOW));
const REVERSED = Array.from({ length: WINDOW }, (_, n) => parseInt([...(n + WINDOW).toString(2).slice(1)].reverse().join(""), 2));

/** Decibels in each bin of a Hann window around a sample. Browsers offer an FFT only for sound as it plays. */
function spectrum(samples, centre) {
  const re = new Float32Array(WINDOW), im = new Float32Array(WINDOW);
  for (let n = 0; n < WINDOW; n++) re[REVERSED[n]] = (samples[centre - WINDOW / 2 + n] ?? 0) * (1 - COSINES[n]);
  for (let half = 1; half < WINDOW; half *= 2) {
    for (let k = 0; k < half; k++) {
      const turn = (k * WINDOW) / half / 2, cos = COSINES[turn], sin = COSINES[turn + WINDOW / 4];
      for (let a = k; a < WINDOW; a += 2 * half) {
        const b = a + half, r = re[b] * cos - im[b] * sin, i = re[b] * sin + im[b] * cos;
        re[b] = re[a] - r; im[b] = im[a] - i; re[a] += r; im[a] += i;
      }
    }
  }
  return re.slice(0, WINDOW / 2).map((r, bin) => 10 * Math.log10(r * r + im[bin] * im[bin] + 1e-12));
}
