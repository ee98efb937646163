import { useSyncExternalStore } from "react";

/** Below Tailwind's `md`, where the sidebar becomes a bar. */
const NARROW = "(width < 48rem)";

function subscribe(onChange: () => void) {
  const media = matchMedia(NARROW);
  media.addEventListener("change", onChange);
  return () => media.removeEventListener("change", onChange);
}

export const useIsNarrow = () =>
  useSyncExternalStore(
    subscribe,
    () => matchMedia(NARROW).matches,
    () => false,
  );
