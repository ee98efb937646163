import { Sentence } from "@/components/ui/sentence";

/** The lines after the first quote the expression and point into it, so they keep their spacing. */
export function TransformProblem({ message }: { message: string }) {
  const [sentence = "", ...excerpt] = message.split("\n");
  return (
    <div role="alert" className="mt-1.5 text-bad sm:ml-17">
      <Sentence text={sentence} />
      {excerpt.length > 0 && <pre className="code overflow-x-auto">{excerpt.join("\n")}</pre>}
    </div>
  );
}
