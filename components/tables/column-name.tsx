import { KeyRound } from "lucide-react";
import { Badge } from "@/components/ui/badge";

export function ColumnName({ name, isKey }: { name: string; isKey: boolean }) {
  return (
    <>
      {name}{" "}
      {isKey && (
        <Badge tone="info" icon={KeyRound}>
          Key
        </Badge>
      )}
    </>
  );
}
