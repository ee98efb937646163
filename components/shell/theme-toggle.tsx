import { Monitor, Moon, Sun } from "lucide-react";
import { useEffect, useState } from "react";
import { Segmented } from "@/components/ui/toggles";
import { DARK_SYSTEM_QUERY, THEME_STORAGE_KEY } from "./theme-script";

const THEMES = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
] as const;

type Theme = (typeof THEMES)[number]["value"];

export function ThemeToggle() {
  // Null until mounted: the server cannot know the choice.
  const [theme, setTheme] = useState<Theme | null>(null);

  useEffect(() => {
    const stored = localStorage.getItem(THEME_STORAGE_KEY);
    setTheme(stored === "light" || stored === "dark" ? stored : "system");
  }, []);

  useEffect(() => {
    if (theme === null) return;
    const system = matchMedia(DARK_SYSTEM_QUERY);
    function apply() {
      const isDark = theme === "system" ? system.matches : theme === "dark";
      document.documentElement.dataset.theme = isDark ? "dark" : "light";
    }
    apply();
    system.addEventListener("change", apply);
    return () => system.removeEventListener("change", apply);
  }, [theme]);

  function choose(chosen: Theme) {
    localStorage.setItem(THEME_STORAGE_KEY, chosen);
    setTheme(chosen);
  }

  return (
    <Segmented
      label="Theme"
      iconsOnly
      options={THEMES}
      value={theme ?? "system"}
      onChange={choose}
    />
  );
}
