// A group of buttons in which exactly one is pressed.
function choose(selector, onChoice) {
  const buttons = document.querySelectorAll(selector);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      onChoice(button.value);
    });
  }
}

choose(".chips button", (stage) => {
  for (const pot of document.querySelectorAll("[data-stage]")) {
    pot.hidden = stage !== "all" && pot.dataset.stage !== stage;
  }
});

choose(".tiles button", (glaze) => {
  document.querySelector("#preview").setAttribute("class", glaze);
  for (const note of document.querySelectorAll("[data-glaze]")) note.hidden = note.dataset.glaze !== glaze;
});

for (const button of document.querySelectorAll(".book[aria-pressed]")) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") === "false");
  });
}
