// The theme follows the system until someone picks one.
import { h } from "./dom.js";

const key = "afterword.theme";

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(key) ?? "system";
}

export function themePicker() {
  const options = [["system", "System theme"], ["light", "Light"], ["dark", "Dark"]];
  const picker = h("select", { id: "theme", "aria-label": "Theme" }, options.map(([value, label]) => h("option", { value }, label)));
  picker.value = localStorage.getItem(key) ?? "system";
  picker.addEventListener("change", () => {
    localStorage.setItem(key, picker.value);
    applyTheme();
  });
  return picker;
}
