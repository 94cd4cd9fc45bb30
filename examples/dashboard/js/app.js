// With data bound, Python answers the period switch. Without, both periods' samples are in the markup.
const periods = document.querySelectorAll("[data-nb-input=period]");
for (const button of periods) {
  button.addEventListener("click", () => {
    if (document.querySelector("[data-nb-state]")) return;
    for (const other of periods) other.setAttribute("aria-pressed", other === button);
    for (const part of document.querySelectorAll("[data-range]")) {
      part.hidden = part.dataset.range !== button.value;
    }
  });
}

document.querySelector("#faults")?.addEventListener("click", (event) => {
  const only = document.body.classList.toggle("faults-only");
  event.currentTarget.setAttribute("aria-pressed", only);
  window.notebook?.set("faults", only || "");
});

document.querySelector("#open-windows")?.addEventListener("click", () => {
  document.querySelector("#windows").showModal();
});

// Close without submitting, which a sandboxed frame may refuse.
document.querySelector("dialog .button")?.addEventListener("click", (event) => {
  event.preventDefault();
  event.currentTarget.closest("dialog").close();
});
