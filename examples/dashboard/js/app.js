// Both periods are in the markup; the switch shows one of them.
const periods = document.querySelectorAll("[data-show]");
for (const button of periods) {
  button.addEventListener("click", () => {
    for (const other of periods) other.setAttribute("aria-pressed", other === button);
    for (const part of document.querySelectorAll("[data-range]")) {
      part.hidden = part.dataset.range !== button.dataset.show;
    }
  });
}

document.querySelector("#faults")?.addEventListener("click", (event) => {
  event.currentTarget.setAttribute("aria-pressed", document.body.classList.toggle("faults-only"));
});

document.querySelector("#open-windows")?.addEventListener("click", () => {
  document.querySelector("#windows").showModal();
});

// Close without submitting, which a sandboxed frame may refuse.
document.querySelector("dialog button")?.addEventListener("click", (event) => {
  event.preventDefault();
  event.currentTarget.closest("dialog").close();
});
