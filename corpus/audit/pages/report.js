for (const button of document.querySelectorAll(".player")) {
  const player = new Player(button);
  const flac = Uint8Array.from(atob(player.audio.src.split(",")[1]), (letter) => letter.charCodeAt(0));
  const kept = button.dataset.kept?.split(",").map(Number);
  player.draw(flac.buffer, kept).then((seconds) => {
    if (!kept) return;
    // The published clip lies under the stretch that it was cut from, so that the two can be compared by eye.
    const [start, end] = kept.map((time) => 100 * Math.min(time / seconds, 1));
    Object.assign(button.nextElementSibling.style, { marginLeft: `${start}%`, width: `${end - start}%` });
  });
}
