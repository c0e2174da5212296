import { createRoot } from "react-dom/client";

export function mount(App) {
  createRoot(document.getElementById("app")).render(<App />);
}
