// Every page works without this. It remembers where the pages are, and disarms the second half of a double click.
localStorage.setItem("home", document.querySelector(".brand").pathname);

// A slow double click sends a form, and then presses whatever the next page puts under the pointer.
const SAME_SPOT_PIXELS = 4;
const DOUBLE_CLICK_MS = 1500;
const earlier = JSON.parse(sessionStorage.getItem("pressed"));
const openedAt = Date.now();
sessionStorage.removeItem("pressed");

document.addEventListener("click", (click) => {
  if (!click.detail) return; // the keyboard
  const unmoved = earlier && Math.hypot(click.clientX - earlier.x, click.clientY - earlier.y) <= SAME_SPOT_PIXELS;
  if (unmoved && Date.now() - openedAt < DOUBLE_CLICK_MS) {
    click.preventDefault();
  } else if (click.target.matches("form[method=post] button")) {
    sessionStorage.setItem("pressed", JSON.stringify({ x: click.clientX, y: click.clientY }));
  }
});

// "Tick all" and "Untick all"
for (const button of document.querySelectorAll("[data-tick]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    for (const box of button.closest("fieldset").querySelectorAll("[type=checkbox]")) box.checked = button.dataset.tick === "all";
  });
}
