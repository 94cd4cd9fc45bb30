const seasons = document.querySelectorAll(".seasons button");
for (const button of seasons) {
  button.addEventListener("click", () => {
    for (const other of seasons) other.setAttribute("aria-pressed", other === button);
    document.querySelector(".wall").dataset.season = button.value;
  });
}

document.querySelector("#review")?.addEventListener("click", () => {
  const size = document.querySelector("#order").elements.size.value;
  for (const line of document.querySelectorAll("[data-size]")) line.hidden = line.dataset.size !== size;
  document.querySelector("dialog").showModal();
});

// Close without submitting, which a sandboxed frame may refuse.
document.querySelector("dialog button")?.addEventListener("click", (event) => {
  event.preventDefault();
  event.currentTarget.closest("dialog").close();
});
