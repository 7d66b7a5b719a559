for (const button of document.querySelectorAll(".player")) {
  const player = new Player(button);
  const flac = Uint8Array.from(atob(player.audio.src.split(",")[1]), (letter) => letter.charCodeAt(0));
  player.draw(flac.buffer, button.dataset.kept?.split(",").map(Number));
}
