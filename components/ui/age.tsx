import { useEffect, useState } from "react";
import { formatAge, formatTime } from "@/lib/format/times";

/** How long ago something was, kept current. */
export function Age({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <span title={formatTime(since)} className="tabular-nums">
      {formatAge(now - since)}
    </span>
  );
}
