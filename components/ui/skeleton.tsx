const LINE_WIDTHS = ["w-1/4", "w-3/5", "w-2/5", "w-1/2", "w-1/3"];

export function Skeleton() {
  return (
    <div role="status" aria-label="Loading" className="divide-y rounded-lg border">
      {LINE_WIDTHS.map((width) => (
        <div key={width} className="p-3">
          <div className={`h-2.5 rounded-full bg-line motion-safe:animate-pulse ${width}`} />
        </div>
      ))}
    </div>
  );
}
