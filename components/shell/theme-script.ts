export const THEME_STORAGE_KEY = "weir-theme";
export const DARK_SYSTEM_QUERY = "(prefers-color-scheme: dark)";

/** Runs before the first paint, so that a dark page never flashes white. */
export const THEME_SCRIPT = `{
  const chosen = localStorage.getItem("${THEME_STORAGE_KEY}");
  const isDark = chosen === "dark" || (chosen !== "light" && matchMedia("${DARK_SYSTEM_QUERY}").matches);
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}`;
